"""Look for the evidence on whether scores determine probabilities."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from verify.search.losses.refine import ROUNDING, Finding, Refiner, simplest
from verify.search.losses.settle import settle
from verify.search.losses.witness import exact_zeros
from verify.search.wording import readable
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, apply, num, to_json
from verify.trusted.losses.curve import Arc, Score
from verify.trusted.losses.numbers import bounds, fraction, rational, tidy
from verify.trusted.losses.probability import raw_link
from verify.trusted.reals.constants import constant_form
from verify.trusted.reals.elementary import Evaluation, Open, Undefined
from verify.trusted.reals.forms import variable
from verify.trusted.reals.region import Region
from verify.trusted.reals.signs import POSITIVE


def find_probabilities(refiner: Refiner) -> Iterator[Finding]:
    yield {"rule": "convex"}
    yield {"rule": "smooth"}
    for _ in range(40):
        found = _widest_range(refiner)
        if found is None:
            break
        for score in refiner.best_scores(rational(found[0]), ROUNDING * refiner.scale)[:1]:
            for finding in _shared(refiner, score, found):
                yield finding
                return
    for score in _flat_scores(refiner):
        for thetas in ((Fraction(1, 8), Fraction(1, 4)), (Fraction(3, 4), Fraction(7, 8))):
            yield from _shared(refiner, score, thetas)


def _shared(refiner: Refiner, score: Score, thetas: tuple[Fraction, Fraction]) -> Iterator[Finding]:
    """The finding that this score is optimal at both values of θ, if the mesh bears it out."""
    questions = [(num(k * theta), score.cost(num(theta))) for theta in thetas for k in (1, -1)]
    if all(not isinstance(v, float) and settle(refiner, t, tidy(v)) for t, v in questions):
        yield {
            "rule": "witness",
            "score": score.to_json(),
            "thetas": [str(theta) for theta in thetas],
            "mesh": refiner.mesh.to_json(),
        }


def _flat_scores(refiner: Refiner) -> Iterator[Score]:
    """Where φ(t) and φ(−t) are both stationary, as in a double well."""
    curve = refiner.curve
    for piece in curve.pieces:
        if piece.smooth and not piece.straight:
            right, left = piece.slopes
            for at in exact_zeros(right, piece) if right.variables else ():
                low, high = bounds(left.substitute({curve.name: at}))
                if low is not None and high is not None and low <= 0 <= high:
                    yield curve.point(at)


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
        forms = [raw]
        with suppress(Rejected, Open, Undefined):
            forms.insert(0, _simpler(raw, piece))
        formula = next(
            form
            for form in forms
            if form == raw
            or curve.lemmas.hold(apply("eq", form * (left - right), left), piece.conditions)
        )
        formulas.append(to_json(formula))
    yield {"rule": "slopes", "formulas": formulas}


def _simpler(term: Expr, piece: Arc) -> Expr:
    region, score = Region(), variable(piece.name)
    for side, end in ((1, piece.low), (-1, piece.high)):
        if end is not None:
            region = region.assume((score - constant_form(end)) * side, POSITIVE)
    neat = readable(Evaluation(region.signs).form(term), region.signs)
    return min(neat, term, key=lambda formula: len(str(formula)))
