"""Look for the evidence on whether scores determine probabilities."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.search.losses import derive
from verify.search.losses.refine import ROUNDING, Finding, Refiner, simplest
from verify.search.losses.settle import settle
from verify.trusted.expr import apply, num, to_json
from verify.trusted.losses.numbers import fraction, rational, tidy
from verify.trusted.losses.probability import raw_link

_LONGEST = 400


def find_probabilities(refiner: Refiner) -> Iterator[Finding]:
    yield {"rule": "convex"}
    yield {"rule": "smooth"}
    for _ in range(40):
        found = _widest_range(refiner)
        if found is None:
            return
        scores = refiner.best_scores(rational(found[0]), ROUNDING * refiner.scale)
        for score in scores[:1]:
            questions = [
                (num(sign * theta), score.cost(num(theta))) for theta in found for sign in (1, -1)
            ]
            if all(not isinstance(v, float) and settle(refiner, t, tidy(v)) for t, v in questions):
                yield {
                    "rule": "witness",
                    "score": score.to_json(),
                    "thetas": [str(theta) for theta in found],
                    "mesh": refiner.mesh.to_json(),
                }
                return


def _widest_range(refiner: Refiner) -> tuple[Fraction, Fraction] | None:
    """Two values of θ inside the widest range over which one landmark is the best score so far."""
    above = refiner.mesh.above
    landmarks = {score.above for score in refiner.curve.landmarks}
    knots = [-1, *above.knots, 1]
    ranges = []
    for index, line in enumerate(above.lines):
        # Where φ(−t) < φ(t) the score is optimal for θ < 0, if at all.
        side = (fmpq(-1), fmpq(0)) if line.gain < 0 else (fmpq(0), fmpq(1))
        low, high = max(side[0], knots[index]), min(side[1], knots[index + 1])
        if line in landmarks and high - low > fmpq(1, 10**30):
            ranges.append((fraction(fmpq(low)), fraction(fmpq(high))))
    if not ranges:
        return None
    low, high = max(ranges, key=lambda pair: pair[1] - pair[0])
    fifth = (high - low) / 5
    first, second = (simplest(1 + low + k * fifth, 1 + low + (k + 1) * fifth) - 1 for k in (1, 3))
    return first, second


def find_link(refiner: Refiner) -> Iterator[Finding]:
    curve = refiner.curve
    formulas: list[object] = []
    for index, piece in enumerate(curve.pieces):
        right, left = piece.slopes
        if index and curve.lemmas.hold((right >= 0) & (left > 0), piece.conditions):
            formulas.append(None)
            continue
        raw = raw_link(curve, index)
        # A logarithm that outlives differentiation does not cancel from the quotient.
        simple = len(str(raw)) <= _LONGEST and all(node.op != "log" for node in raw.walk())
        forms = derive.simpler(raw, None) if simple else [raw]
        formula = next(
            form
            for form in forms
            if form == raw
            or curve.lemmas.hold(apply("eq", form * (left - right), left), piece.conditions)
        )
        formulas.append(to_json(formula))
    yield {"rule": "slopes", "formulas": formulas}
