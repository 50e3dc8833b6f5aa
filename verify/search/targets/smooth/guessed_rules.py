"""Rules that may be calibrated, for a problem that has none or a wrong one.

Each estimates the cost of every decision from the scores, and takes the least.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from verify.search.calculus.algebra import ONE, ZERO, differentiate, tidy
from verify.search.tactics.elementary import exp, log, to_term
from verify.search.tactics.language import all_of
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.cells import unit
from verify.search.targets.smooth.charts import Surrogate
from verify.search.targets.smooth.descent import slopes
from verify.search.targets.smooth.numeric import Points
from verify.search.targets.smooth.rays import exact
from verify.search.targets.steps import dot
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import Term, as_term
from verify.trusted.reals.elementary import Evaluation, Open, Undefined
from verify.trusted.reals.region import Region


def guessed_rules(surrogate: Surrogate) -> Iterator[tuple[Expr, ...]]:
    found = []
    for estimate in (_by_first_order, _by_odds, _by_scores, _by_opposites):
        with suppress(Rejected, Open, Undefined):
            if (rule := _least(surrogate, estimate(surrogate))) not in found:
                found.append(rule)
                yield rule


def _trial(surrogate: Surrogate) -> Points:
    return numeric.chosen(surrogate.points, slice(20))


def _by_first_order(surrogate: Surrogate) -> list[Term]:
    """If the gradients of the losses differ only by constants, once each has its own weight, the
    first-order condition gives some means of the label, of which the costs may be sums."""
    names, points = surrogate.scores, _trial(surrogate)
    gradients = np.array([slopes(surrogate.losses, points, {name: 1}) for name in names])
    changes = np.hstack([*(gradients - gradients[:, :, :1])])
    if not np.isfinite(changes).all() or not changes.any():
        raise Rejected("the losses have no gradients to go by")
    vectors, sizes, _ = np.linalg.svd(changes)
    if sizes[1] > 1e-7 * sizes[0]:
        raise Rejected("the gradients do not change together")
    y = int(abs(vectors[:, 0]).argmax())
    weights = vectors[:, 0] / vectors[y, 0]
    # Each saving, plus the slopes in some direction, is a multiple of the weights.
    matrix = (gradients[:, :, 0] - np.outer(gradients[:, y, 0], weights)).T
    found = []
    for k in range(len(surrogate.costs)):
        saving = np.array(surrogate.saving(k, 0), dtype=float)
        direction = np.linalg.lstsq(matrix, saving[y] * weights - saving, rcond=1e-8)[0]
        rates = [x for rate in direction if (x := numeric.simple(rate, 1e-8, 2_000)) is not None]
        if len(rates) < len(names) or not np.allclose(
            matrix @ direction + saving, saving[y] * weights, atol=1e-6
        ):
            raise Rejected("the scores do not tell the cost of a decision")
        slope = dot(rates, [differentiate(surrogate.losses[y], name) for name in names])
        found.append(slope + surrogate.saving(k, 0)[y])
    return found


def _by_odds(surrogate: Surrogate) -> list[Term]:
    """With two labels and one score, the slopes of the two losses give the odds."""
    if len(surrogate.losses) != 2 or len(surrogate.scores) != 1:
        raise Rejected("the odds are not a ratio of two slopes")
    first, second = (differentiate(loss, surrogate.scores[0]) for loss in surrogate.losses)
    sign = 1 if np.median(numeric.values(second - first, _trial(surrogate))) > 0 else -1
    return [dot(row, [sign * second, -sign * first]) for row in surrogate.costs]


def _by_scores(surrogate: Surrogate) -> list[Term]:
    """The scores stand for the labels' probabilities, or for the decisions' merits."""
    if len(surrogate.scores) == len(surrogate.losses):
        return [dot(row, surrogate.scores) for row in surrogate.costs]
    if len(surrogate.scores) == len(surrogate.costs):
        return [-score for score in surrogate.scores]
    if len(surrogate.scores) == 1 and len(surrogate.costs) == 2:
        return [ZERO, -surrogate.scores[0]]
    raise Rejected("the scores stand for neither labels nor decisions")


def _by_opposites(surrogate: Surrogate) -> list[Term]:
    return [-cost for cost in _by_scores(surrogate)]


def _least(surrogate: Surrogate, costs: Sequence[Term]) -> tuple[Expr, ...]:
    """The first decision that costs no more than any later one."""
    pairs = combinations(range(len(costs)), 2)
    excess = {(k, j): _numerator(costs[j] - costs[k], _trial(surrogate)) for k, j in pairs}
    # One comparison follows from others by linear arithmetic only if all are in the same terms.
    logs = {pair: found for pair, top in excess.items() if (found := _logarithm(top)) is not None}
    excess = logs if len(logs) == len(excess) else excess
    rule, left = [], surrogate.points
    for k in range(len(costs)):
        tests = list(dict.fromkeys(_is_nonnegative(excess[k, j]) for j in range(k + 1, len(costs))))
        for test in tests[::-1] if len(surrogate.scores) == 1 else ():
            others = [other for other in tests if other != test]
            if others and numeric.values(test, numeric.satisfying(others, left)).all():
                tests = others
        rule.append(to_expr(all_of(*tests)))
        left = numeric.satisfying([~all_of(*tests)], left)
    return tuple(rule)


def _numerator(term: Term, points: Points) -> Term:
    """What has the term's sign, with no denominator."""
    top = to_term(Evaluation(Region().signs).form(to_expr(term)).numerator.expr)
    return shapes.normal(top if np.median(numeric.values(top * term, points)) >= 0 else -top)


def _logarithm(term: Term) -> Term | None:
    """For a difference of two exponentials, the difference of their logarithms."""
    parts = {atom: weight for atom, weight in shapes.combination(term).items() if weight}
    fits = all(atom == ONE or shapes.is_applied(atom, exp) for atom in parts)
    if len(parts) != 2 or not fits or not min(parts.values()) < 0 < max(parts.values()):
        return None
    low, high = sorted(parts, key=parts.__getitem__)
    below, above = (ZERO if atom == ONE else atom.args[1] for atom in (low, high))
    return above - below + exact(log(as_term(-parts[high] / parts[low])))


def _is_nonnegative(term: Term) -> Term:
    """The condition as one would write it, with whole coefficients and few minus signs."""
    parts = shapes.combination(unit(term))
    scale = math.lcm(*(weight.denominator for atom, weight in parts.items() if atom.free))
    constant = exact(-scale * shapes.combined({x: w for x, w in parts.items() if not x.free}))
    left, right = (
        shapes.combined({x: sign * scale * w for x, w in parts.items() if x.free and sign * w > 0})
        for sign in (1, -1)
    )
    if left == ZERO:
        return right <= exact(-constant)
    return left >= tidy(
        right + constant if numeric.value(constant) > 0 else right - exact(-constant)
    )
