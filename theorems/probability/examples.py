"""What the optimal scores of the named losses say about η."""

from theorems.analysis.convexity import derivative_is_slope
from theorems.analysis.elementary import exp_increasing, exp_negative, exp_positive, log_increasing
from theorems.analysis.elementary import log_odds
from theorems.analysis.notions import convex, has_derivative, unit
from theorems.analysis.tangents import convex_from_tangents, derivative_from_remainder
from theorems.analysis.tangents import tangent_slopes
from theorems.analysis.turning import left_slope_value
from theorems.definitions import calibrated, conditional_risk, loss, minimiser
from theorems.losses.exponential import exponential_calibrated, exponential_convex
from theorems.losses.exponential import exponential_derivative, exponential_minimisers
from theorems.losses.exponential import exponential_slope
from theorems.losses.hinge import hinge_calibrated, hinge_convex, hinge_derivative, hinge_minimisers
from theorems.losses.logistic import logistic_calibrated, logistic_convex, logistic_derivative
from theorems.losses.logistic import logistic_minimisers, logistic_slope
from theorems.losses.method import falls_at_zero
from theorems.losses.named import exponential, hinge, logistic, modified_huber, squared
from theorems.losses.named import squared_hinge
from theorems.losses.quadratic import Quadratic, of_huber, of_squared, of_squared_hinge
from theorems.probability.invertibility import beta_range, beta_without_kinks
from theorems.probability.link import link_formula, link_monotone, link_recovers, shared_optimum
from theorems.probability.notions import SOURCE, alpha0, beta, bottoms_out, gamma, invertible, kink
from theorems.probability.thresholds import bottom_at, differentiable_loss, no_bottom
from theorems.symbols import HALF, alpha, b, eta, t, u
from verify.logic import Claim, Proof, Q, Term, all_of, between, define, eq, exp, forall, if_else
from verify.logic import iff, lam, lemma, log, maximum, strictly_between, together


def _thresholds(named: Term, width: Term | int) -> Term:
    """α₀ = 1, and γ = β = width."""
    return all_of(
        bottoms_out(named), eq(alpha0(named), 1), eq(gamma(named), width), eq(beta(named), width)
    )


@lemma(
    "probability.hinge-thresholds",
    then=_thresholds(hinge, HALF) & forall(eta, ~invertible(hinge, eta), where=unit(eta)),
)
def hinge_thresholds(p: Proof) -> None:
    """The hinge has α₀ = 1 and γ = β = ½. Its optimal score is invertible nowhere."""
    p.use(hinge_convex())
    p.use(hinge_calibrated())
    p.use(bottom_at(phi=hinge, m=1))
    p.use(left_slope_value(g=hinge, t=1, d=-1, r=1, c=1))
    p.use(derivative_is_slope(g=hinge, t=-1, d=-1), by=hinge_derivative(t=-1))
    p.have(eq(gamma(hinge), HALF), by=gamma)
    p.use(beta_range(phi=hinge))
    with p.proving(forall(eta, ~invertible(hinge, eta), where=unit(eta))):
        p.let(t, if_else(eta > HALF, 1, -1))
        for other in (HALF + t / 4, HALF + t / 2):
            optimal = [hinge_minimisers(alpha=t), hinge_minimisers(eta=other, alpha=t)]
            p.use(p.at(invertible(hinge, eta), t, other), by=optimal)


def _quadratic_thresholds(name: str, named: Term, facts: Quadratic) -> Claim:
    @lemma(f"probability.{name}-thresholds", then=_thresholds(named, 0))
    def thresholds(p: Proof) -> None:
        """This quadratic loss has α₀ = 1 and γ = β = 0."""
        p.use(facts.convex())
        p.use(facts.calibrated())
        p.use(bottom_at(phi=named, m=1))
        slope = lam(t, facts.derivative.conclusion.args[-1])
        p.use(differentiable_loss(phi=named, h=slope), by=facts.derivative)

    return thresholds


@lemma(
    "probability.exponential-thresholds",
    then=~bottoms_out(exponential) & eq(beta(exponential), 0),
)
def exponential_thresholds(p: Proof) -> None:
    """The exponential loss has α₀ = ∞ and β = 0."""
    p.use(no_bottom(phi=exponential), by=exp_increasing(s=..., t=...))
    facts = [exponential_convex, exponential_calibrated, exponential_derivative]
    p.use(differentiable_loss(phi=exponential, h=exponential_slope), by=facts)


@lemma(
    "probability.logistic-thresholds",
    given=b > 0,
    then=~bottoms_out(logistic(b)) & eq(beta(logistic(b)), 0),
)
def logistic_thresholds(p: Proof) -> None:
    """So has the logistic loss."""
    with p.proving(forall(u, logistic(b, u + 1) < logistic(b, u))):
        later, now = -b * (u + 1), -b * u
        p.use(log_increasing(s=1 + exp(later), t=1 + exp(now)), by=exp_positive)
        p.use(exp_increasing(s=later, t=now))
    p.use(no_bottom(phi=logistic(b)))
    facts = [logistic_convex(), logistic_calibrated(), logistic_derivative(t=...)]
    p.use(differentiable_loss(phi=logistic(b), h=logistic_slope), by=facts)


both_hinges = define(
    "both_hinges",
    [alpha],
    maximum(1 - alpha, 0) ** 2 + maximum(1 - alpha, 0),
    "The sum of the hinge and the squared hinge.",
    tex=r"\varphi_{\mathrm{both}}(#1)",
    transparent=True,
)


@lemma(
    "probability.both-hinges-derivative",
    given=t < 1,
    then=has_derivative(both_hinges, t, 2 * t - 3),
)
def both_derivative(p: Proof) -> None:
    """Below 1, the sum of the two hinges is a parabola."""
    p.use(derivative_from_remainder(g=both_hinges, d=2 * t - 3, r=1 - t, c=1))


@lemma(
    "probability.both-hinges-thresholds",
    then=all_of(
        loss(both_hinges),
        convex(both_hinges),
        calibrated(both_hinges),
        _thresholds(both_hinges, Q(1, 6)),
    ),
)
def both_thresholds(p: Proof) -> None:
    """The sum of the hinge and the squared hinge has α₀ = 1 and γ = β = 1/6."""
    slopes = lam(t, if_else(t < 1, 2 * t - 3, 0))
    p.have(tangent_slopes(both_hinges, slopes), by=tangent_slopes)
    p.use(convex_from_tangents(g=both_hinges, h=slopes))
    p.use(falls_at_zero(phi=both_hinges, d=-3), by=both_derivative(t=0))
    p.use(bottom_at(phi=both_hinges, m=1))
    p.use(left_slope_value(g=both_hinges, t=1, d=-1, r=1, c=1))
    p.use(derivative_is_slope(g=both_hinges, t=-1, d=-5), by=both_derivative(t=-1))
    p.have(eq(gamma(both_hinges), Q(1, 6)), by=gamma)
    with p.proving(forall(t, ~kink(both_hinges, t), where=t < 1)):
        p.use(derivative_is_slope(g=both_hinges, d=2 * t - 3), by=both_derivative())
    p.use(beta_without_kinks(phi=both_hinges))


_best = Q(3, 2) * (2 * eta - 1)


@lemma(
    "probability.both-hinges-minimiser",
    given=between(Q(1, 6), eta, Q(5, 6)),
    then=iff(minimiser(both_hinges, eta, alpha), eq(alpha, _best)),
)
def both_minimiser(p: Proof) -> None:
    """Between its two plateaus, its optimal score is 3(2η − 1)/2."""
    risk = conditional_risk(both_hinges, eta)
    p.have(eq(risk(_best), 2 - _best**2))
    with p.proving(forall(u, eq(u, _best) | (risk(u) > 2 - _best**2))):
        for piece in (u < -1, between(-1, u, 1), u > 1):
            with p.case(piece):
                p.show(by=[piece, between(Q(1, 6), eta, Q(5, 6))], only=True)
    with p.case(eq(alpha, _best)):
        p.have(minimiser(both_hinges, eta, alpha), by=minimiser)
    with p.case(minimiser(both_hinges, eta, alpha)):
        p.show(by=p.at(minimiser(both_hinges, eta, alpha), _best))


examples = together(
    "probability.examples",
    "The hinge says nothing of η but its side of ½. The differentiable losses reveal all of it, and"
    " a loss that reaches 0 at an angle reveals the middle of its range.",
    [
        hinge_thresholds,
        _quadratic_thresholds("squared", squared, of_squared),
        _quadratic_thresholds("squared-hinge", squared_hinge, of_squared_hinge),
        _quadratic_thresholds("modified-huber", modified_huber, of_huber),
        exponential_thresholds,
        logistic_thresholds,
        both_thresholds,
        both_minimiser,
    ],
    source=SOURCE,
)


@lemma(
    "probability.squared-link",
    given=[unit(eta), minimiser(squared, eta, t)],
    then=eq(eta, (1 + t) / 2),
)
def squared_link(p: Proof) -> None:
    """For the squared loss the link is linear."""
    p.use(of_squared.minimisers(alpha=t))


@lemma(
    "probability.inverse-log-odds",
    given=[strictly_between(0, eta, 1), eq(t, log(eta / (1 - eta)))],
    then=eq(eta, 1 / (1 + exp(-t))),
)
def inverse_log_odds(p: Proof) -> None:
    """The sigmoid inverts the log-odds."""
    odds = p.have(eq((1 - eta) * exp(t), eta), by=log_odds(s=t, t=eta))
    p.show(by=[odds, exp_negative(), exp_positive(t=-t)], only=True)


@lemma(
    "probability.exponential-link",
    given=[unit(eta), minimiser(exponential, eta, t)],
    then=eq(eta, 1 / (1 + exp(-(2 * t)))),
)
def exponential_link(p: Proof) -> None:
    """For the exponential loss it is the sigmoid of twice the score."""
    p.use(inverse_log_odds(t=2 * t), by=exponential_minimisers(alpha=t))


@lemma(
    "probability.logistic-link",
    given=[b > 0, unit(eta), minimiser(logistic(b), eta, t)],
    then=eq(eta, 1 / (1 + exp(-(b * t)))),
)
def logistic_link(p: Proof) -> None:
    """For the logistic loss it is the sigmoid of b times the score."""
    p.use(inverse_log_odds(t=b * t), by=logistic_minimisers(alpha=t))


link = together(
    "probability.link",
    "If α* is invertible, a predictor of optimal φ-risk determines η through a nondecreasing link,"
    " which the slopes of the loss give.",
    [link_monotone, link_recovers, link_formula, squared_link, exponential_link, logistic_link],
    source=SOURCE,
)


@lemma(
    "probability.hinge-shares", then=minimiser(hinge, Q(3, 5), 1) & minimiser(hinge, Q(9, 10), 1)
)
def hinge_shares(p: Proof) -> None:
    """Under the hinge, the score 1 is optimal both for η = 3/5 and for η = 9/10."""
    p.show(by=hinge_minimisers)


non_identifiable = together(
    "probability.non-identifiable",
    "Where two probabilities share an optimal score, no function of the score estimates both.",
    [shared_optimum, hinge_shares],
    source=SOURCE,
)
