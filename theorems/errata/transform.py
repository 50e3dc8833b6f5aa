"""Statements about ψ and the excess risk bound that do not hold as printed."""

from theorems.analysis.expectation import mean_of_constant
from theorems.analysis.extrema import over_predictors
from theorems.analysis.naturals import constant_limit
from theorems.analysis.notions import convex, inf_predictors, measurable, tends_to, unit
from theorems.analysis.tangents import convex_from_tangents, tangent_slopes
from theorems.bayes.margins import margin_error, margin_error_is_mean, risk_below_margin_error
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.bayes.surrogate import setting
from theorems.bayes.zero_one import excess_in_unit
from theorems.calibration.minimisers import h_attained
from theorems.calibration.optimal_risk import h_minus_lower
from theorems.definitions import H, calibrated, excess_phi_risk, excess_risk, finite_risk, loss
from theorems.definitions import optimal_phi_risk, phi_risk, posterior, psi
from theorems.losses.hinge import hinge_calibrated, hinge_convex, hinge_h, hinge_psi
from theorems.losses.named import hinge
from theorems.psi.bound import excess_risk_bound
from theorems.psi.convex import convex_formula
from theorems.psi.equivalence import equivalence, fs, minimising, vanish_together
from theorems.psi.transform import properties
from theorems.sources import bartlett, dhillon
from theorems.symbols import HALF, P, alpha, epsilon, eta, eta_X, f, g, m, n, phi, t, theta, x
from verify.logic import TRUE, Proof, all_of, eq, forall, iff, implies, lam, lemma, refutation, some

_any_law = some(P, TRUE)
_printed_psi = lam(theta, phi(0) - H(phi, (1 + theta) / 2))
_reversed = lam(alpha, (1 + alpha) ** 2)
_transform_slide = bartlett("The ψ transform, and the theorem after it")


@lemma(
    "errata.reversed-square",
    given=unit(eta),
    then=convex(_reversed) & eq(H(_reversed, eta), 4 * eta * (1 - eta)),
)
def reversed_square(p: Proof) -> None:
    """(1 + α)² is convex, and has the same H as the squared loss."""
    slope = lam(t, 2 * (1 + t))
    p.use(convex_from_tangents(g=_reversed, h=slope), by=tangent_slopes)
    p.use(h_attained(phi=_reversed, b=4 * eta * (1 - eta), t=1 - 2 * eta))


@refutation(
    "errata.psi-convex-definition",
    given=[*setting, convex(phi)],
    then=_printed_psi(excess_risk(P, eta_X, f)) <= excess_phi_risk(phi, P, eta_X, f),
    source=_transform_slide,
    corrected_by=[convex_formula],
)
def convex_definition(p: Proof) -> None:
    """The slides define ψ(θ) as φ(0) − H((1 + θ)/2) for every convex loss, and state the excess
    risk bound with it. That formula needs a loss that does not rise into 0. For (1 + α)² it gives
    θ², and where the label is always 1 the score −1 has no excess φ-risk and always errs."""
    p.counterexample(phi=_reversed, eta_X=lam(x, 1), P=_any_law, f=lam(x, -1))
    p.use(constant_risks(P=_any_law, eta=1, alpha=-1))
    p.use(constant_phi_risks(phi=_reversed, P=_any_law, eta=1, alpha=-1))
    p.use(reversed_square(eta=1))


@refutation(
    "errata.psi-convex-sequences",
    given=[loss(phi), convex(phi)],
    then=iff(calibrated(phi), vanish_together(_printed_psi)),
    source=_transform_slide,
    corrected_by=[convex_formula, equivalence],
)
def convex_sequences(p: Proof) -> None:
    """With the same definition, the slides say that a convex loss is calibrated exactly when
    ψ(θₙ) → 0 is the same as θₙ → 0. The loss (1 + α)² meets that condition, with θ² for ψ, and is
    not calibrated."""
    p.counterexample(phi=_reversed)
    printed = lam(theta, _reversed(0) - H(_reversed, (1 + theta) / 2))
    with p.proving(vanish_together(printed), fix=[g]):
        squares, itself = tends_to(lam(n, printed(g(n))), 0), tends_to(g, 0)
        for known, wanted, radius in ((squares, itself, epsilon**2), (itself, squares, epsilon)):
            with p.proving(implies(known, wanted), fix=[epsilon]):
                late = p.obtain(m, p.at(known, radius))
                p.take(m)
                p.fix(n)
                value = p.have(eq(printed(g(n)), g(n) ** 2), by=reversed_square(eta=(1 + g(n)) / 2))
                p.show(by=[p.use(late(n)), value, unit(g(n)), epsilon > 0], only=True)
    p.use(reversed_square(eta=1))
    p.use(h_minus_lower(phi=_reversed, eta=1, alpha=-1))
    p.show(by=p.at(calibrated(_reversed), 1))


_least_margin_error = inf_predictors(measurable, margin_error(P, eta_X))
_toss, _abstain = lam(x, HALF), lam(x, 0)
_ties = dhillon("§1 with §3.1")


@lemma(
    "errata.abstaining",
    then=all_of(
        posterior(_toss),
        finite_risk(hinge, P, _toss, _abstain),
        eq(excess_phi_risk(hinge, P, _toss, _abstain), 0),
        eq(margin_error(P, _toss, _abstain), 1),
        eq(inf_predictors(measurable, margin_error(P, _toss)), HALF),
    ),
)
def abstaining(p: Proof) -> None:
    """If the label is a coin toss, the score 0 is optimal for the hinge. Its margin is never
    positive, while that of the score 1 is positive half of the time."""
    p.use(constant_phi_risks(phi=hinge, eta=HALF, alpha=0))
    p.use(hinge_h(eta=HALF))
    for score in (0, 1):
        p.use(constant_risks(eta=HALF, alpha=score))
        mean = p.use(margin_error_is_mean(eta_X=_toss, f=lam(x, score)))
        p.use(mean_of_constant(U=mean.formula.args[0].args[2], c=1 - score * HALF))
    with p.proving(forall(f, margin_error(P, _toss, f) >= HALF, where=measurable(f))):
        p.use(risk_below_margin_error(eta_X=_toss))
        p.use(excess_in_unit(eta_X=_toss))
    least = {"D": measurable, "g": margin_error(P, _toss), "s": lam(x, 1), "b": HALF}
    p.use(over_predictors.inf_lower(**least))
    p.use(over_predictors.inf_greatest(**least))


@refutation(
    "errata.ties-as-errors",
    given=setting,
    then=psi(phi, margin_error(P, eta_X, f) - _least_margin_error)
    <= excess_phi_risk(phi, P, eta_X, f),
    source=_ties,
    corrected_by=[excess_risk_bound],
)
def ties_as_errors(p: Proof) -> None:
    """The survey defines the risk as the probability that Y f(X) ≤ 0, and states the excess risk
    bound for it. A score of 0 then errs under both labels. With the hinge and η = ½, that score
    has the excess risk ½ and no excess φ-risk. The bound holds once ties go to a fixed label."""
    p.counterexample(phi=hinge, eta_X=_toss, P=_any_law, f=_abstain)
    p.use(abstaining(P=_any_law))
    p.use(hinge_psi(theta=HALF))


@refutation(
    "errata.ties-consistency",
    given=[loss(phi), calibrated(phi), *minimising(phi)],
    then=tends_to(lam(n, margin_error(P, eta_X, fs(n))), _least_margin_error),
    source=_ties,
    corrected_by=[equivalence],
)
def ties_consistency(p: Proof) -> None:
    """For that risk, the survey also states that calibration gives consistency. The same score,
    repeated, has the optimal hinge risk at every step, and its risk stays at 1."""
    law = _any_law
    p.counterexample(phi=hinge, eta_X=_toss, P=law, f=lam(n, _abstain))
    p.use(abstaining(P=law))
    p.use(
        constant_limit(
            a=phi_risk(hinge, law, _toss, _abstain), b=optimal_phi_risk(hinge, law, _toss)
        )
    )
    least = inf_predictors(measurable, margin_error(law, _toss))
    p.use(constant_limit(a=margin_error(law, _toss, _abstain), b=least))
    p.show(by=[hinge_calibrated, hinge_convex])


@refutation(
    "errata.psi-range",
    given=[loss(phi), unit(theta)],
    then=(psi(phi, theta) >= 0) & (psi(phi, theta) < 1),
    source=dhillon("§3.1, Definition 1"),
    corrected_by=[properties],
)
def range_below_one(p: Proof) -> None:
    """The survey says that ψ maps [0, 1] into [0, 1), probably a slip for [0, ∞). The hinge has
    ψ(1) = 1, and ψ(1) can be any nonnegative number."""
    p.counterexample(phi=hinge, theta=1)
    p.show(by=[hinge_psi(theta=1), hinge_convex])
