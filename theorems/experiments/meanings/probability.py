"""The notions of probability estimation, from the set of η at which a score is optimal."""

from theorems.analysis.notions import convex, left_slope, right_slope, strictly_convex
from theorems.definitions import H, calibrated, minimiser
from theorems.probability import notions
from verify.experiments import calculus
from verify.experiments.evaluate import call, remembered
from verify.experiments.numbers import HALF, ONE, ZERO, Number, compare, rationals, sign
from verify.experiments.piecewise import RealFunction, tabulate
from verify.experiments.registry import meaning
from verify.experiments.sweep import Unsweepable, ValueRange, sweep
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, grade_of, meter
from verify.experiments.values import rational

_GRID = rationals("-1 0 1 2")


def _optimal_for(loss_and_score: tuple[RealFunction, Number]) -> list[ValueRange]:
    phi, score = loss_and_score
    spans = list(sweep(lambda eta: call(minimiser, phi, eta, score), ZERO, ONE))
    if any(span.value not in (CERTAIN, -CERTAIN) for span in spans):
        raise Unsuitable
    return [span for span in spans if span.value > 0]


@meaning(notions.plateau)
def plateau(phi: RealFunction, t: Number) -> bool:
    return len(remembered(_optimal_for, (phi, rational(t)))) > 1


def _plateaus(phi: RealFunction) -> list[tuple[Number, Number, Number]]:
    """Each score that is optimal on an interval of η, with the interval's ends.

    Where φ is convex and falls at 0, such a score is a break of φ or its mirror image.
    """
    try:
        table = tabulate(phi)
    except Unsweepable:
        meter.estimated = True
        if call(strictly_convex, phi) <= 0 or any(call(notions.kink, phi, t) > 0 for t in _GRID):
            raise Unsuitable from None
        return []
    if call(convex, phi) < CERTAIN or table.beside(ZERO, 1).derivative()(ZERO) >= 0:
        raise Unsuitable
    found = []
    for score in sorted({side * point for point in table.breaks for side in (1, -1)}):
        if len(spans := remembered(_optimal_for, (phi, score))) > 1:
            found.append((score, spans[0].low, spans[-1].high))
    return found


@meaning(notions.on_plateau)
def on_plateau(phi: RealFunction, eta: Number) -> Grade:
    grades = (
        min(compare("<=", low, eta), compare("<=", eta, high), call(notions.plateau_score, phi, t))
        for t, low, high in remembered(_plateaus, phi)
    )
    return max(grades, default=-CERTAIN)


@meaning(notions.invertible)
def invertible(phi: RealFunction, eta: Number) -> bool:
    plateaus = remembered(_plateaus, phi)
    if sign(eta) < 0 or sign(eta - 1) > 0:
        raise Unsuitable
    return not any(sign(eta - low) >= 0 >= sign(eta - high) for _, low, high in plateaus)


@meaning(notions.bottoms_out, costly=True)
def bottoms_out(phi: RealFunction) -> Grade:
    try:
        tabulate(phi)
    except Unsweepable:
        # Far out, rounding hides that a smooth loss is still falling.
        still_falling = all(sign(phi(t + HALF) - phi(t)) < 0 for t in (ZERO, ONE, 10 * ONE))
        if still_falling:
            return -SAMPLED
        raise Unsuitable from None
    try:
        floor = calculus.infimum(lambda _: CERTAIN, phi)
    except Undecided:
        return -CERTAIN
    grades = [span.value for span in sweep(lambda t: compare("<=", phi(t), floor))]
    if any(grade not in (CERTAIN, -CERTAIN) for grade in grades):
        raise Unsuitable
    return grade_of(CERTAIN in grades)


@meaning(notions.H_slope)
def h_slope(phi: RealFunction, eta: Number) -> Number:
    right, left = (calculus.one_sided(call(H, phi), eta, side)[1] for side in (1, -1))
    if right is None or left is None or compare("=", left, right) <= 0:
        raise Undecided
    return right


@meaning(notions.link)
def link(phi: RealFunction, t: Number) -> Number:
    """η has an optimal score up to t where its conditional risk does not fall after t."""
    if min(call(convex, phi), call(calibrated, phi)) < CERTAIN:
        raise Unsuitable
    plus, minus = call(right_slope, phi, rational(t)), call(left_slope, phi, -t)
    spans = sweep(lambda eta: 0 < eta < 1 and eta * plus >= (1 - eta) * minus, ZERO, ONE)
    return max((span.high for span in spans if span.value), default=ZERO)
