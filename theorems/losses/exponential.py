"""The exponential loss."""

from theorems.analysis.elementary import exp_above_tangent, exp_increasing, exp_log, exp_near_zero
from theorems.analysis.elementary import exp_negative, exp_positive, exp_sum, exp_zero, log_odds
from theorems.analysis.elementary import means, square_root
from theorems.analysis.notions import convex, has_derivative, nonincreasing, unit
from theorems.analysis.tangents import derivative_from_tangents, strict_tangents
from theorems.calibration.minimisers import h_attained, h_vanishes, minimiser_attains
from theorems.definitions import H, calibrated, conditional_risk, loss, minimiser, psi
from theorems.losses.method import falls_at_zero, infinite_scores
from theorems.losses.named import exponential
from theorems.psi.convex import psi_calibrated
from theorems.sources import ZHANG, dhillon, kim, several
from theorems.symbols import HALF, alpha, epsilon, eta, s, t, theta, u
from verify.logic import Proof, all_of, eq, exists, exp, forall, iff, lam, lemma, log, ne, sqrt
from verify.logic import strictly_between, together

exponential_slope = lam(t, -exp(-t))
_risk = conditional_risk(exponential, eta)
_least = 2 * sqrt(eta * (1 - eta))
_best = log(eta / (1 - eta)) / 2
_optimal = strictly_between(0, eta, 1) & eq(alpha, _best)


@lemma(
    "losses.exponential-tangents",
    given=ne(u, t),
    then=exponential(u) > exponential(t) + exponential_slope(t) * (u - t),
)
def exponential_tangents(p: Proof) -> None:
    """The exponential loss lies strictly above its tangents."""
    above = p.use(exp_above_tangent(t=t - u))
    p.show(by=[exp_sum(s=-t, t=t - u), exp_positive(t=-t), p.times(above, exp(-t))])


@lemma(
    "losses.exponential-convex",
    then=all_of(loss(exponential), convex(exponential), nonincreasing(exponential)),
)
def exponential_convex(p: Proof) -> None:
    """It is nonnegative, convex and nonincreasing."""
    p.use(strict_tangents(g=exponential, h=exponential_slope), by=exponential_tangents)
    p.have(loss(exponential), by=exp_positive)
    with p.proving(nonincreasing(exponential), fix=[s, t]):
        p.use(exp_increasing(s=-s, t=-t))


@lemma("losses.exponential-derivative", then=has_derivative(exponential, t, exponential_slope(t)))
def exponential_derivative(p: Proof) -> None:
    """Its derivative is −e⁻ᵗ."""
    p.use(strict_tangents(g=exponential, h=exponential_slope), by=exponential_tangents)
    p.use(exp_positive(t=-t))
    change = exponential_slope(t + u) - exponential_slope(t)
    with p.proving(forall(u, abs(change) <= 2 * exp(-t) * abs(u), where=abs(u) < HALF)):
        p.have(eq(-change, exp(-t) * (exp(-u) - 1)), by=exp_sum(s=-t, t=-u))
        p.have(abs(exp(-u) - 1) <= 2 * abs(u), by=exp_near_zero(t=-u))
    p.use(derivative_from_tangents(g=exponential, h=exponential_slope, r=HALF, c=2 * exp(-t)))


@lemma("losses.exponential-calibrated", then=calibrated(exponential))
def exponential_calibrated(p: Proof) -> None:
    """It is calibrated, since its slope at 0 is −1."""
    by = [exponential_convex, exponential_derivative(t=0), exp_zero]
    p.use(falls_at_zero(phi=exponential, d=-1), by=by)


@lemma(
    "losses.exponential-excess",
    given=unit(eta),
    then=(_risk(alpha) >= _least) & iff(eq(_risk(alpha), _least), _optimal),
)
def exponential_excess(p: Proof) -> None:
    """The two terms of the conditional risk have the product η(1 − η), so their sum is least
    where they are equal."""
    plus, minus = eta * exp(-alpha), (1 - eta) * exp(alpha)
    signs = [p.use(exp_positive(t=score)) for score in (alpha, -alpha)]
    inverse = p.use(exp_negative(t=alpha))
    same = p.have(eq(exponential(-alpha), exp(alpha)))
    total = p.have(eq(_risk(alpha), plus + minus), by=p.times(same, eta))
    compared = p.use(means(s=plus, t=minus, r=eta * (1 - eta)))
    balance = p.have(
        iff(eq(plus, minus), eq((1 - eta) * exp(2 * alpha), eta)),
        by=[*signs, inverse, exp_sum(s=alpha, t=alpha)],
        only=True,
    )
    odds = p.use(log_odds(s=2 * alpha, t=eta))
    p.show(by=[total, compared, balance, odds], only=True)


@lemma("losses.exponential-h", given=unit(eta), then=eq(H(exponential, eta), _least))
def exponential_h(p: Proof) -> None:
    """H(η) = 2√(η(1 − η))."""
    p.use(exponential_convex())
    with p.case(strictly_between(0, eta, 1)):
        p.use(h_attained(phi=exponential, b=_least, t=_best), by=exponential_excess(alpha=...))
    with p.proving(forall(epsilon, exists(t, exponential(t) < epsilon), where=epsilon > 0)):
        p.show(witness=[-log(epsilon / 2)], by=exp_log(t=epsilon / 2))
    p.use(h_vanishes(phi=exponential))
    p.show(by=square_root(t=0))


@lemma(
    "losses.exponential-psi",
    given=unit(theta),
    then=eq(psi(exponential, theta), 1 - sqrt(1 - theta**2)),
)
def exponential_psi(p: Proof) -> None:
    """ψ(θ) = 1 − √(1 − θ²)."""
    p.use(psi_calibrated(phi=exponential), by=[exponential_convex, exponential_calibrated])
    high = (1 + theta) / 2
    p.use(exponential_h(eta=high))
    roots = [p.use(square_root(t=square)) for square in (high * (1 - high), 1 - theta**2)]
    p.have(eq(2 * sqrt(high * (1 - high)), sqrt(1 - theta**2)), by=roots, only=True)
    p.show(by=exp_zero)


@lemma(
    "losses.exponential-minimisers",
    given=unit(eta),
    then=iff(minimiser(exponential, eta, alpha), _optimal),
)
def exponential_minimisers(p: Proof) -> None:
    """The best score is half the log-odds. Where the label is certain, no real score is best."""
    p.use(minimiser_attains(phi=exponential), by=exponential_convex)
    p.show(by=[exponential_h(), exponential_excess()])


exponential_loss = together(
    "losses.exponential",
    """The exponential loss of AdaBoost is calibrated, with ψ(θ) = 1 − √(1 − θ²). Its best score is
    half the log-odds of the label, and is infinite where the label is certain.""",
    [
        exponential_calibrated,
        exponential_minimisers,
        infinite_scores("exponential", exponential, exponential_convex, exponential_calibrated),
        exponential_h,
        exponential_psi,
    ],
    source=several(dhillon("§3.2"), kim("§4"), ZHANG),
)
