"""Hypotheses that the sources leave to context, each with a loss that shows why it is needed."""

from theorems.analysis.elementary import exp_increasing, exp_positive, exp_zero, log_increasing
from theorems.analysis.elementary import log_one
from theorems.analysis.naturals import constant_limit
from theorems.analysis.notions import convex, everywhere_differentiable, has_derivative, unit
from theorems.analysis.powers import power_one
from theorems.analysis.strict_convexity import exp_convex, exp_derivative, exp_vanishes
from theorems.analysis.tangents import convex_from_tangents, derivative_from_remainder
from theorems.analysis.tangents import tangent_slopes
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.bayes.surrogate import setting
from theorems.calibration.convex import convex_criterion
from theorems.calibration.minimisers import h_attained, minimiser_attains, plus_infinity_minimises
from theorems.calibration.optimal_risk import h_minus_lower, h_order, h_symmetric
from theorems.consistency.costs import lugosi_vayatis_lemma, regular_cost
from theorems.definitions import H, bayes_risk, calibrated, conditional_risk, excess_phi_risk, loss
from theorems.definitions import minimiser, optimal_phi_risk, phi_risk, risk
from theorems.losses.exponential import exponential_excess
from theorems.psi.equivalence import minimising, reaches_bayes_risk
from theorems.psi.nonconvex import staircase, staircase_h
from theorems.rates.power import positive_minimisers, zhang, zhang_bound, zhang_condition
from theorems.separable.bounds import ell
from theorems.sources import bartlett, dhillon
from theorems.symbols import HALF, P, alpha, c, d, eta, n, phi, s, t, x
from verify.logic import TRUE, Proof, Q, between, eq, exists, exp, forall, lam, lemma, log, power
from verify.logic import refutation, some

_law = some(P, TRUE)
_stairs, _sixteenth = staircase(10), Q(1, 16)


@lemma("rates.staircase-gain", given=unit(eta), then=between(0, H(_stairs, eta), 2))
def staircase_gain(p: Proof) -> None:
    """The staircase loss with φ(0) = 10 has H ≤ 2."""
    p.have(loss(_stairs), by=staircase)
    p.show(by=[staircase_h(m=10), staircase_h(m=10, eta=1 - eta), h_symmetric(phi=_stairs)])


@refutation(
    "rates.zhang-needs-convexity",
    given=[*setting, positive_minimisers, c > 0, s >= 1, zhang_condition],
    then=zhang_bound,
    source=dhillon("§3.2 (14)–(15)"),
    needed_by=(zhang, "φ is convex"),
)
def zhang_needs_convexity(p: Proof) -> None:
    """Without convexity, φ(0) says nothing of what the wrong sign costs. A staircase loss with a
    spike of height 10 at 0 meets the other hypotheses with c = 1/16 and s = 1. Where the label is
    always 1, the score −1 has the excess risk 1, and the bound would be 3/8."""
    certain, wrong = lam(x, 1), lam(x, -1)
    p.counterexample(phi=_stairs, eta_X=certain, P=_law, f=wrong, c=_sixteenth, s=1)
    p.idea(
        "The staircase has a best score of the right sign, and its spike makes φ(0) − H at least"
        " 8. So the hypotheses hold."
    )
    p.have(loss(_stairs) & eq(_stairs(0), 10) & eq(_stairs(-1), 3), by=staircase)
    best = exists(alpha, alpha > 0, minimiser(_stairs, eta, alpha))
    either = best | plus_infinity_minimises(_stairs, eta)
    with p.proving(forall(eta, either, where=[eta > HALF, eta <= 1])):
        p.use(staircase_h(m=10))
        for score, here in ((1, eta <= Q(3, 4)), (2, eta >= Q(3, 4))):
            with p.case(here):
                p.have(
                    best,
                    witness=[score],
                    by=[minimiser_attains(phi=_stairs, alpha=score), staircase],
                )
    gain = _stairs(0) - H(_stairs, eta)
    with p.proving(
        forall(eta, power(abs(HALF - eta), 1) <= power(_sixteenth, 1) * gain, where=unit(eta))
    ):
        p.show(by=[staircase_gain(), power_one(t=abs(HALF - eta)), power_one(t=_sixteenth)])
    p.idea("Now compute both excess risks of the constant score −1.")
    p.use(constant_risks(P=_law, eta=1, alpha=-1))
    p.use(constant_phi_risks(phi=_stairs, P=_law, eta=1, alpha=-1))
    p.use(staircase_h(m=10, eta=1))
    p.use(power_one(t=excess_phi_risk(_stairs, _law, certain, wrong)))


@refutation(
    "calibration.convex-needs-descent",
    given=[loss(phi), convex(phi), everywhere_differentiable(phi)],
    then=calibrated(phi),
    source=bartlett("closing remarks"),
    needed_by=(convex_criterion, "the derivative at 0 is negative"),
)
def needs_descent(p: Proof) -> None:
    """Being differentiable does not make a convex loss calibrated. For φ = α² the score 0 is best
    at every η, so H = H⁻ = 0."""
    square = lam(alpha, alpha**2)
    p.counterexample(phi=square)
    p.have(loss(square))
    p.use(convex_from_tangents(g=square, h=lam(t, 2 * t)), by=tangent_slopes)
    with p.proving(everywhere_differentiable(square), fix=[t]):
        p.use(derivative_from_remainder(g=square, d=2 * t, r=1, c=1))
    p.show(by=[p.at(calibrated(square), 1), h_order(phi=square, eta=1)])


@refutation(
    "calibration.convex-needs-convexity",
    given=[loss(phi), has_derivative(phi, 0, d), d < 0],
    then=calibrated(phi),
    source=bartlett("closing remarks"),
    needed_by=(convex_criterion, "φ is convex"),
)
def needs_convexity(p: Proof) -> None:
    """Nor does a negative derivative at 0 make a loss calibrated, if it is not convex. The loss
    (α − 1)²(α + 2)² has the derivative −4 at 0, but vanishes at the wrong margin −2."""
    wells = lam(alpha, (alpha - 1) ** 2 * (alpha + 2) ** 2)
    p.counterexample(phi=wells, d=-4)
    p.have(loss(wells))
    p.use(derivative_from_remainder(g=wells, t=0, d=-4, r=1, c=6))
    p.use(h_minus_lower(phi=wells, eta=1, alpha=-2))
    p.show(by=[p.at(calibrated(wells), 1), h_order(phi=wells, eta=1)])


@refutation(
    "consistency.lv-lemma-needs-negation",
    given=[*regular_cost, *minimising(ell)],
    then=reaches_bayes_risk,
    source=dhillon("§3.2 (20)–(21)"),
    needed_by=(lugosi_vayatis_lemma, "the increasing cost is applied to −Y f(X)"),
)
def needs_negation(p: Proof) -> None:
    """Applied to the margin itself, an increasing cost rewards errors. At η = ¾ the mean of
    exp(Y f) is least at f = −½·log 3, which has the wrong sign."""
    likely, best = Q(3, 4), -log(3) / 2
    chance, score = lam(x, likely), lam(x, best)
    p.counterexample(ell=exp, eta_X=chance, P=_law, f=lam(n, score))
    p.have(loss(exp), by=exp_positive(t=...))
    with p.proving(everywhere_differentiable(exp), fix=[t]):
        p.use(exp_derivative())
    p.have(forall([s, t], exp(s) < exp(t), where=s < t), by=exp_increasing(s=..., t=...))
    least = conditional_risk(exp, likely, best)
    with p.proving(forall(alpha, conditional_risk(exp, likely, alpha) >= least)):
        bound = p.use(exponential_excess(eta=likely, alpha=-alpha))
        p.show(by=[bound, exponential_excess(eta=likely, alpha=-best)])
    p.use(h_attained(phi=exp, eta=likely, b=least, t=best))
    p.have(best < 0, by=[log_increasing(s=1, t=3), log_one])
    p.use(constant_risks(P=_law, eta=likely, alpha=best))
    p.use(constant_phi_risks(phi=exp, P=_law, eta=likely, alpha=best))
    p.use(
        constant_limit(a=phi_risk(exp, _law, chance, score), b=optimal_phi_risk(exp, _law, chance))
    )
    p.use(constant_limit(a=risk(_law, chance, score), b=bayes_risk(_law, chance)))
    p.show(by=[exp_convex, exp_vanishes, exp_zero])
