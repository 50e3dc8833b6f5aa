"""The φ-risk can be minimised one point at a time."""

from theorems.analysis.expectation import averaged, integrability, measurability
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import expectation, integrable, measurable
from theorems.bayes.selection import h_measurable, incurred, least, selection
from theorems.bayes.zero_one import risk_is_mean
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_order
from theorems.definitions import excess_phi_risk, finite_risk, joint_mean, loss, minimiser
from theorems.definitions import optimal_phi_risk, phi_risk, posterior
from theorems.sources import bartlett, dhillon, lecture, several
from theorems.symbols import P, V, epsilon, eta_X, f, phi, x
from verify.logic import Proof, eq, exists, forall, lam, lemma, together

regret = lam(x, incurred(x) - least(x))
setting = [loss(phi), posterior(eta_X), finite_risk(phi, P, eta_X, f)]


@lemma("bayes.phi-risk-mean", then=eq(phi_risk(phi, P, eta_X, f), expectation(P, incurred)))
def phi_risk_is_mean(p: Proof) -> None:
    """The φ-risk is the mean of the conditional risk."""
    by_label = lam(x, eta_X(x) * phi(1 * f(x)) + (1 - eta_X(x)) * phi(-1 * f(x)))
    p.same(expectation(P, by_label), expectation(P, incurred))
    p.show(by=[phi_risk, joint_mean])


conditioning = together(
    "bayes.conditional-risk",
    "Conditioning on X writes each risk as the mean of a function of η(X) and f(X) alone. This"
    " reduces questions about distributions to questions about two numbers.",
    [phi_risk_is_mean, risk_is_mean],
    source=several(bartlett("Definitions and Facts"), dhillon("§3.2 (16)"), lecture("§2b")),
)


@lemma(
    "bayes.risk-measurable",
    given=[measurable(eta_X), measurable(lam(x, phi(f(x)))), measurable(lam(x, phi(-f(x))))],
    then=measurable(incurred),
)
def risk_measurable(p: Proof) -> None:
    """The conditional risk is measurable if the loss is, under each label."""
    spelt_out = lam(x, eta_X(x) * phi(f(x)) + (1 - eta_X(x)) * phi(-f(x)))
    measurability(p, spelt_out)
    p.same(measurable(spelt_out), measurable(incurred))


@lemma(
    "bayes.nearly-optimal",
    given=[loss(phi), posterior(eta_X), epsilon > 0],
    then=exists(
        f,
        finite_risk(phi, P, eta_X, f),
        integrable(P, least),
        phi_risk(phi, P, eta_X, f) <= expectation(P, least) + epsilon,
    ),
)
def nearly_optimal(p: Proof) -> None:
    """One measurable f comes within ε of H at every point."""
    p.obtain(f, selection())
    p.use(risk_measurable())
    p.use(h_measurable())
    integrability(p, P, least, bound=phi(0), by=h_order)
    close = p.have(forall(x, incurred(x) <= least(x) + epsilon))
    integrability(p, P, incurred, bound=phi(0) + epsilon, by=[close, h_order, h_lower])
    averaged(p, expectation(P, incurred) <= expectation(P, least) + epsilon, by=close)
    p.show(witness=[f], by=phi_risk_is_mean())


@lemma(
    "bayes.optimal-mean",
    given=[loss(phi), posterior(eta_X)],
    then=integrable(P, least) & eq(optimal_phi_risk(phi, P, eta_X), expectation(P, least)),
)
def optimal_is_mean(p: Proof) -> None:
    """The optimal φ-risk is the mean of H(η(X))."""
    finite, value, mean = finite_risk(phi, P, eta_X), phi_risk(phi, P, eta_X), expectation(P, least)
    optimum = optimal_phi_risk(phi, P, eta_X)
    p.obtain(V, nearly_optimal(epsilon=1))
    with p.proving(forall(f, mean <= value(f), where=finite(f))):
        averaged(p, mean <= expectation(P, incurred), by=h_lower)
        p.use(phi_risk_is_mean())
    p.use(over_predictors.inf_greatest(D=finite, g=value, s=V, b=mean))
    with p.proving(~(mean < optimum)):
        p.obtain(f, nearly_optimal(epsilon=(optimum - mean) / 2))
        p.use(over_predictors.inf_lower(D=finite, g=value, s=f, b=mean))
        p.show(by=optimal_phi_risk)
    p.show(by=optimal_phi_risk)


@lemma(
    "bayes.excess-phi-mean",
    given=setting,
    then=integrable(P, regret) & eq(excess_phi_risk(phi, P, eta_X, f), expectation(P, regret)),
)
def excess_is_mean(p: Proof) -> None:
    """The excess φ-risk is the mean of what the score loses against H at each point."""
    p.use(optimal_is_mean())
    p.use(phi_risk_is_mean())
    integrability(p, P, regret, bound=incurred, by=[h_lower, h_order])
    averaged(p, eq(expectation(P, regret), expectation(P, incurred) - expectation(P, least)))


@lemma(
    "bayes.pointwise-minimiser",
    given=[loss(phi), posterior(eta_X), forall(x, minimiser(phi, eta_X(x), f(x)))],
    then=integrable(P, incurred) & eq(phi_risk(phi, P, eta_X, f), optimal_phi_risk(phi, P, eta_X)),
)
def pointwise_minimiser(p: Proof) -> None:
    """A score that minimises the conditional risk at each point attains the optimal φ-risk."""
    with p.proving(forall(x, eq(incurred(x), least(x)))) as attained:
        p.use(
            h_greatest(eta=eta_X(x), b=incurred(x)), by=[minimiser(phi, eta_X(x), f(x)), minimiser]
        )
        p.use(h_lower(eta=eta_X(x), alpha=f(x)))
    for notion in (integrable, expectation):
        p.same(notion(P, incurred), notion(P, least), by=attained)
    p.use(optimal_is_mean())
    p.use(phi_risk_is_mean())


optimal = together(
    "bayes.optimal-phi-risk",
    "The infimum over all measurable f passes through the expectation, so the optimal φ-risk is"
    " the mean of H(η(X)), whether or not minimisers exist. The proof selects a nearly optimal"
    " score measurably.",
    [optimal_is_mean, excess_is_mean, pointwise_minimiser],
    source=bartlett("Definitions; Estimating Conditional Probabilities"),
)


@lemma("bayes.excess-phi-nonnegative", given=setting, then=excess_phi_risk(phi, P, eta_X, f) >= 0)
def excess_phi_nonnegative(p: Proof) -> None:
    """No f does better than the optimal φ-risk."""
    p.use(excess_is_mean())
    averaged(p, expectation(P, regret) >= 0, by=h_lower)
