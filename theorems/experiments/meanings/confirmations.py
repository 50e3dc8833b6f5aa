"""How the kernel is shown the value of a notion at a generated loss or a one-point distribution.

Each tactic yields facts for a disproof, from the theory's own lemmas.
"""

from collections.abc import Iterator

from flint import fmpq

from theorems import definitions
from theorems.analysis import naturals, notions
from theorems.analysis.convexity import derivative_is_slope, slope_is_derivative
from theorems.analysis.expectation import measurable_constant
from theorems.analysis.tangents import convex_from_tangents, derivative_from_remainder
from theorems.analysis.turning import left_slope_value, right_slope_value
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.calibration.convex import convex_criterion
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.definitions import H, H_minus, conditional_risk, loss, psi_tilde, wrong_sign
from theorems.foundations import constant_mean
from theorems.psi.convex import psi_is_gap
from theorems.psi.transform import psi_between, psi_convex
from theorems.symbols import alpha, d, t, u
from verify.experiments.disproof import Disproof, enclosure
from verify.experiments.evaluate import judge
from verify.experiments.numbers import ONE, ZERO, is_exact, to_fraction
from verify.experiments.piecewise import Piecewise, tabulate
from verify.experiments.registry import confirmation
from verify.experiments.truth import Undecided
from verify.logic import TRUE, Claim, Q, Term, eq, exists, forall, lam, strictly_between
from verify.search.tactics.hints import Hint
from verify.trusted.kernel.terms import as_term

Facts = Iterator[Hint]
_RADIUS, _CURVATURE = Q(1, 10**6), Q(10**4)  # of the Taylor bound that fixes a slope


def _by_definition(disproof: Disproof, notion: Term, *arguments: Term) -> Hint:
    body, formula = notion.unfolded(*arguments), notion(*arguments)
    holds = disproof.value(formula) > 0
    return disproof.have(formula if holds else ~formula, notion, disproof.settle(body, holds))


def _good_score(disproof: Disproof, allowed: Term, risk: Term, optimum: Term) -> Term:
    """A score at the infimum, or very near it, or else the best of a grid."""
    for slack in (0, Q(1, 10**12)) if is_exact(disproof.value(optimum)) else ():
        least = to_fraction(disproof.value(optimum + slack))
        if (found := disproof.witness(exists(alpha, allowed, risk(alpha) <= least))) is not None:
            return found
    grid = [fmpq(n, 32) for n in range(-256, 257)] + [fmpq(-1000), fmpq(1000)]
    scores = [score for score in grid if judge(allowed, {"alpha": score}) > 0]
    return as_term(to_fraction(min(scores, key=disproof.value(risk))))


def _infimum(
    disproof: Disproof, optimum: Term, allowed: Term, greatest: Claim, lower: Claim
) -> Facts:
    _, phi, eta = optimum.args
    risk, (low, _) = conditional_risk(phi, eta), enclosure(disproof.value(optimum), 6)
    above = forall(alpha, low <= risk(alpha), where=() if allowed == TRUE else allowed)
    yield disproof.have(low <= optimum, greatest(phi=phi, eta=eta, b=low), disproof.settle(above))
    score = _good_score(disproof, allowed, risk, optimum)
    bound = lower(phi=phi, eta=eta, alpha=score)
    yield disproof.have(optimum <= risk(score), bound, disproof.settle(loss(phi)))
    yield from disproof.facts(risk(score))


@confirmation(H)
def optimal_risk(disproof: Disproof, phi: Term, eta: Term) -> Facts:
    return _infimum(disproof, H(phi, eta), TRUE, h_greatest, h_lower)


def _right_sign(disproof: Disproof, eta: Term) -> Term:
    return alpha > 0 if disproof.value(2 * eta >= 1) > 0 else alpha < 0


def _no_worse(disproof: Disproof, optimum: Term, rival: Term, matched: Term) -> Facts:
    _, phi, eta = optimum.args
    known = disproof.settle(loss(phi)), disproof.settle(matched)
    goal = forall(alpha, optimum <= conditional_risk(phi, eta, alpha))
    with disproof.proof.proving(goal, fix=[alpha]) as everywhere:
        bounds = [h_minus_lower(phi=phi, eta=eta, alpha=s) for s in (alpha, rival(alpha))]
        disproof.proof.show(by=[*bounds, known[0], known[1](alpha)], only=True)
    yield disproof.have(optimum <= H(phi, eta), h_greatest(phi=phi, eta=eta, b=optimum), everywhere)


@confirmation(H_minus)
def optimal_wrong_risk(disproof: Disproof, phi: Term, eta: Term) -> Facts:
    allowed = wrong_sign(eta, alpha)
    yield from _infimum(disproof, H_minus(phi, eta), allowed, h_minus_greatest, h_minus_lower)
    # No enclosure shows that H⁻ = H. A wrong-signed rival to every other score does.
    risk = conditional_risk(phi, eta)
    for rival in (lam(alpha, 0), lam(alpha, -alpha)):
        matched = forall(alpha, risk(rival(alpha)) <= risk(alpha), where=_right_sign(disproof, eta))
        if disproof.value(matched) > 0:
            yield from _no_worse(disproof, H_minus(phi, eta), rival, matched)
            break


def _is_convex(disproof: Disproof, g: Term) -> bool:
    return bool(disproof.value(notions.convex(g)) > 0)


@confirmation(notions.convex)
def convex(disproof: Disproof, g: Term) -> Facts:
    if not _is_convex(disproof, g):
        yield _by_definition(disproof, notions.convex, g)
        return
    table = tabulate(disproof.value(g))
    pieces = [piece.derivative() for piece in table.pieces]
    values = [piece(point) for piece, point in zip(pieces, table.breaks, strict=False)]
    slope = Piecewise(table.breaks, values, pieces).term()
    tangents = disproof.settle(forall([t, u], g(u) >= g(t) + slope(t) * (u - t)))
    lemma = convex_from_tangents(g=g, h=slope)
    yield disproof.have(
        notions.convex(g), lemma, convex_from_tangents.hypotheses[0].args[0], tangents
    )


def _slope(disproof: Disproof, slope: Term, lemma: Claim, side: int) -> Facts:
    _, g, point = slope.args
    value, _ = enclosure(disproof.value(slope), 0)
    error = abs(g(point + side * u) - g(point) - side * value * u)
    near = forall(u, error <= _CURVATURE * u**2, where=strictly_between(0, u, _RADIUS))
    known = disproof.settle(notions.convex(g)), disproof.settle(near)
    yield disproof.have(
        eq(slope, value), lemma(g=g, t=point, d=value, r=_RADIUS, c=_CURVATURE), *known
    )


@confirmation(notions.right_slope)
def right_slope(disproof: Disproof, g: Term, point: Term) -> Facts:
    return _slope(disproof, notions.right_slope(g, point), right_slope_value, 1)


@confirmation(notions.left_slope)
def left_slope(disproof: Disproof, g: Term, point: Term) -> Facts:
    return _slope(disproof, notions.left_slope(g, point), left_slope_value, -1)


@confirmation(notions.has_derivative)
def has_derivative(disproof: Disproof, g: Term, point: Term, slope: Term) -> Facts:
    if _is_convex(disproof, g):
        yield disproof.settle(notions.convex(g))
        yield from disproof.facts(notions.left_slope(g, point) - notions.right_slope(g, point))
        yield derivative_is_slope(g=g, t=point, d=...)
        yield slope_is_derivative(g=g, t=point, d=...)
    elif disproof.value(formula := notions.has_derivative(g, point, slope)) > 0:
        error = abs(g(point + u) - g(point) - slope * u)
        near = disproof.settle(forall(u, error <= _CURVATURE * u**2, where=abs(u) < _RADIUS))
        lemma = derivative_from_remainder(g=g, t=point, d=slope, r=_RADIUS, c=_CURVATURE)
        yield disproof.have(formula, lemma, near)


@confirmation(definitions.calibrated)
def calibrated(disproof: Disproof, phi: Term) -> Facts:
    formula = definitions.calibrated(phi)
    if disproof.value(formula) < 0:
        yield _by_definition(disproof, definitions.calibrated, phi)
        return
    premises = loss(phi), notions.convex(phi), exists(d, notions.has_derivative(phi, 0, d), d < 0)
    yield disproof.have(formula, convex_criterion(phi=phi), *map(disproof.settle, premises))


@confirmation(definitions.psi)
def psi(disproof: Disproof, phi: Term, theta: Term) -> Facts:
    yield disproof.settle(loss(phi))
    yield from disproof.facts(psi_tilde(phi, theta))
    yield psi_between(phi=phi, theta=theta)
    if _is_convex(disproof, phi):
        yield from disproof.facts(notions.convex(phi))
        yield psi_is_gap(phi=phi, theta=theta)
        return
    # Otherwise ψ is bounded from above, by a chord between two points at which it meets the gap.
    at = disproof.value(theta)
    touching = tabulate(disproof.value(definitions.psi(phi)), ZERO, ONE).breaks
    start = max((point for point in touching if point < at), default=at)
    end = min((point for point in touching if point > at), default=at)
    if start < at < end:
        s, t, w = map(to_fraction, (start, end, (end - at) / (end - start)))
        yield psi_convex(phi=phi, s=s, t=t, w=w)
        for point in (s, t):
            yield psi_between(phi=phi, theta=point)
            yield from disproof.facts(psi_tilde(phi, point))


def _constant(function: Term) -> Term:
    if function.op != "lambda" or function.args[0].loose:
        raise Undecided
    return function.args[0]


@confirmation(notions.measurable)
def measurable(_: Disproof, function: Term) -> Facts:
    yield measurable_constant(c=_constant(function))


@confirmation(notions.integrable)
@confirmation(notions.expectation)
def mean(_: Disproof, law: Term, function: Term) -> Facts:
    yield constant_mean(P=law, c=_constant(function))


@confirmation(definitions.risk)
@confirmation(definitions.bayes_risk)
def risk(_: Disproof, law: Term, eta: Term, f: Term | None = None) -> Facts:
    yield constant_risks(P=law, eta=_constant(eta), alpha=0 if f is None else _constant(f))


@confirmation(definitions.phi_risk)
@confirmation(definitions.optimal_phi_risk)
def phi_risk(disproof: Disproof, phi: Term, law: Term, eta: Term, f: Term | None = None) -> Facts:
    chance, score = _constant(eta), as_term(0) if f is None else _constant(f)
    yield disproof.settle(loss(phi))
    yield constant_phi_risks(phi=phi, P=law, eta=chance, alpha=score)
    yield from disproof.facts(H(phi, chance) if f is None else conditional_risk(phi, chance, score))


@confirmation(notions.natural)
def natural(disproof: Disproof, n: Term) -> Facts:
    """By the binary digits of n."""
    if disproof.value(notions.natural(n)) < 0:
        raise Undecided
    yield naturals.zero
    left = int(disproof.value(n))
    while left:
        yield (
            naturals.successor(n=left - 1)
            if left % 2
            else naturals.addition(m=left // 2, n=left // 2)
        )
        left = left - 1 if left % 2 else left // 2
