"""Whether the greatest score is a calibrated predictor, judged on a grid of scores."""

from collections.abc import Callable
from itertools import product

from theorems.experiments.meanings.surrogates import Surrogate
from theorems.experiments.meanings.vectors import Entries, Vector, centred, count, dot, read, tops
from theorems.multiclass import definitions
from verify.experiments.calculus import least
from verify.experiments.numbers import ZERO, Number, compare, rationals
from verify.experiments.registry import meaning
from verify.experiments.truth import SAMPLED, Grade, Undecided, Unsuitable, at_most, meter
from verify.experiments.values import Collection

_SCORES = rationals("0 1/16 -1/16 1 -1")  # a small step parts a tie, and a large one ends a hinge
_PROBABILITIES = {
    2: [rationals("1 0"), rationals("1/4 3/4"), rationals("3/5 2/5")],
    3: [rationals("1 0 0"), rationals("0 3/5 2/5"), rationals("9/20 7/20 1/5")],
}


@meaning(definitions.argmax_calibrated, costly=True)
def argmax_calibrated(
    size: Number, allowed: Callable[[Entries], Grade], losses: Surrogate
) -> Grade:
    if isinstance(allowed, Collection) and allowed.complete:
        raise Unsuitable
    if (labels := count(size)) not in _PROBABILITIES:
        raise Undecided
    grid = [Vector(entries) for entries in product(_SCORES, repeat=labels)]
    grid = [f if allowed(f) > 0 else centred(f, labels) for f in grid if ZERO in f.entries]
    table = [(tops(f.entries), read(size, losses(f))) for f in grid if allowed(f) > 0]
    grade = SAMPLED
    for q in _PROBABILITIES[labels]:
        meter.spend(len(table))
        likeliest = tops(q)
        right = least([dot(q, z) for best, z in table if best <= likeliest])
        wrong = least([dot(q, z) for best, z in table if not best <= likeliest])
        grade = min(grade, compare("<", right, wrong))
    return at_most(SAMPLED, grade)
