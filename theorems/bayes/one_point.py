"""Distributions that look like one point or two, on which risks are plain arithmetic."""

from theorems.analysis.expectation import measurable_choice, measurable_constant
from theorems.analysis.notions import expectation, indicator, integrable, measurable, unit
from theorems.bayes.surrogate import excess_is_mean, optimal_is_mean, phi_risk_is_mean
from theorems.bayes.zero_one import bayes_rule, excess_error, excess_is_mean_error, risk_is_mean
from theorems.definitions import H, bayes_risk, conditional_risk, excess_phi_risk, excess_risk
from theorems.definitions import finite_risk, loss, optimal_phi_risk, phi_risk, posterior, risk
from theorems.foundations import constant_mean, two_points, x1, x2
from theorems.symbols import P, U, a, alpha, b, eta, eta_X, f, phi, s, t, u, v, w, x
from verify.logic import Proof, Term, all_of, eq, exists, forall, if_else, lam, lemma, minimum

_eta, _score = lam(x, eta), lam(x, alpha)


@lemma(
    "bayes.constant-risks",
    given=unit(eta),
    then=all_of(
        posterior(_eta),
        measurable(_score),
        eq(risk(P, _eta, _score), if_else(alpha > 0, 1 - eta, eta)),
        eq(bayes_risk(P, _eta), minimum(eta, 1 - eta)),
    ),
)
def constant_risks(p: Proof) -> None:
    """The risk and the Bayes risk, where neither η nor the score depends on X."""
    for value in (eta, alpha):
        p.use(measurable_constant(c=value))
    p.use(risk_is_mean(eta_X=_eta, f=_score))
    p.use(bayes_rule(eta_X=_eta))
    p.use(constant_mean(c=eta * indicator(alpha <= 0) + (1 - eta) * indicator(alpha > 0)))
    p.use(constant_mean(c=minimum(eta, 1 - eta)))


@lemma(
    "bayes.constant-phi-risks",
    given=[loss(phi), unit(eta)],
    then=all_of(
        finite_risk(phi, P, _eta, _score),
        eq(phi_risk(phi, P, _eta, _score), conditional_risk(phi, eta, alpha)),
        eq(optimal_phi_risk(phi, P, _eta), H(phi, eta)),
    ),
)
def constant_phi_risks(p: Proof) -> None:
    """There the φ-risk is the conditional risk, and the optimal φ-risk is H."""
    for value in (eta, alpha):
        p.use(measurable_constant(c=value))
    p.use(phi_risk_is_mean(eta_X=_eta, f=_score))
    p.use(optimal_is_mean(eta_X=_eta))
    for value in (conditional_risk(phi, eta, alpha), H(phi, eta)):
        p.use(constant_mean(c=value))


separated = [measurable(U), U(x1) > 0, U(x2) <= 0]


def _either(one: Term, other: Term) -> Term:
    return lam(x, if_else(U(x) > 0, one, other))


_errors = excess_error(s, a), excess_error(t, b)
_risks = conditional_risk(phi, s, a), conditional_risk(phi, t, b)
_regrets = _risks[0] - H(phi, s), _risks[1] - H(phi, t)


@lemma(
    "bayes.two-points",
    given=[loss(phi), *separated, unit(w), unit(s), unit(t)],
    then=exists(
        [P, eta_X, f],
        posterior(eta_X),
        finite_risk(phi, P, eta_X, f),
        eq(excess_risk(P, eta_X, f), w * _errors[0] + (1 - w) * _errors[1]),
        eq(excess_phi_risk(phi, P, eta_X, f), w * _regrets[0] + (1 - w) * _regrets[1]),
    ),
)
def two_point_risks(p: Proof) -> None:
    """Two points that a measurable function tells apart can carry any two posteriors s and t and
    any two scores a and b. The excess risks are then mixtures."""
    p.idea(
        "Put the weights w and 1 − w on the two points. The mean of a function with two values is"
        " then their mixture."
    )
    mixture = p.obtain(P, two_points())
    means = eq(expectation(P, _either(u, v)), w * u + (1 - w) * v)
    with p.proving(
        forall([u, v], all_of(measurable(_either(u, v)), integrable(P, _either(u, v)), means))
    ) as step:
        p.use(measurable_choice(W=U, U=lam(x, u), V=lam(x, v)), by=measurable_constant(c=...))
        p.use(mixture(_either(u, v)))
    p.idea("Let the posterior and the score take two values each.")
    chance, score = _either(s, t), _either(a, b)
    incurred = lam(x, conditional_risk(phi, chance(x), score(x)))
    regular = p.have(posterior(chance) & measurable(score), by=[step(s, t), step(a, b)])
    same = p.same(integrable(P, incurred), integrable(P, _either(*_risks)))
    finite = p.have(
        finite_risk(phi, P, chance, score), by=[regular, same, step(*_risks)], only=True
    )
    facts = [regular, finite, step(*_errors), step(*_regrets)]
    p.idea("Both excess risks are means of such functions.")
    facts.append(p.use(excess_is_mean_error(eta_X=chance, f=score)))
    facts.append(p.use(excess_is_mean(eta_X=chance, f=score)))
    for function, values in (
        (lam(x, excess_error(chance(x), score(x))), _errors),
        (lam(x, incurred(x) - H(phi, chance(x))), _regrets),
    ):
        facts.append(p.same(expectation(P, function), expectation(P, _either(*values))))
    p.show(witness=[P, chance, score], by=facts, only=True)
