"""Risks for any target. Each excess risk is the mean of the regret at X: see `excess_target` and
`excess_surrogate`."""

from theorems.analysis import naturals
from theorems.analysis.expectation import bounded, measurable_constant, pointwise
from theorems.analysis.extrema import over_predictors, over_reals
from theorems.analysis.notions import expectation, inf_predictors, integrable, measurable, natural
from theorems.analysis.root_means import mean_of_combination
from theorems.analysis.simple_functions import X, measurable_argmin, measurable_cases
from theorems.analysis.sums import K, argmin
from theorems.foundations import constant_mean
from theorems.multiclass.definitions import C, M, Psi, f, inner, least_risk, loss_set, q, simplex
from theorems.multiclass.definitions import surrogate, y
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.risks.bayes_rule import inner_measurable, mean_by_inner, posterior_parts
from theorems.multiclass.risks.distributions import class_posterior, classifier, f_X
from theorems.multiclass.risks.distributions import finite_surrogate_risk, h_X, label_mean
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, q_X, reached_risks
from theorems.multiclass.risks.distributions import surrogate_risk
from theorems.multiclass.risks.inner_risk import incurred, nearly_optimal, surrogate_risk_is_mean
from theorems.multiclass.surrogates.loss_sets import scores_greatest, scores_lower, start
from theorems.symbols import RANDOM, P, U, b, epsilon, j, k, w, x
from theorems.targets.concrete import optimum_below
from theorems.targets.notions import L, N, bounded_surrogate, least_surrogate_risk, surrogate_regret
from theorems.targets.notions import target_regret
from theorems.targets.regrets import above_floor, costs_bounded, least_cost, least_loss_between
from theorems.targets.regrets import least_loss_floor, lowered_mean
from verify.logic import TRUE, Proof, Term, define, eq, exists, forall, lam, lemma, some, variables

target_risk = define(
    "target_risk",
    [K, L, P, q_X, h_X],
    label_mean(K, P, q_X, lam(x, L(h_X(x)))),
    "The mean cost L(h(X), Y) of the decisions h.",
    tex=r"\mathcal{L}^{#1, #2}_{#3, #4}(#5)",
)
optimal_target_risk = define(
    "optimal_target_risk",
    [K, N, L, P, q_X],
    inf_predictors(classifier(N), target_risk(K, L, P, q_X)),
    "The least mean cost of any measurable choice among the N decisions.",
    tex=r"\mathcal{L}^{#1, #2, #3 \ast}_{#4, #5}",
)

(other,) = variables("g_X", RANDOM)
_posterior, _bounded = class_posterior(K, q_X), bounded_surrogate(K, C, Psi)
_cost, _least_cost = target_risk(K, L, P, q_X), optimal_target_risk(K, N, L, P, q_X)
_finite, _risk = finite_surrogate_risk(K, C, Psi, P, q_X), surrogate_risk(K, Psi, P, q_X)
_optimum = optimal_surrogate_risk(K, C, Psi, P, q_X)
_costs = lam([k, x], inner(K, q_X(x), L(k)))
_optima = lam(x, least_surrogate_risk(K, C, Psi, q_X(x)))

target_excess, surrogate_excess = _cost(h_X) - _least_cost, _risk(f_X) - _optimum
target_regrets = lam(x, target_regret(K, N, L, h_X(x), q_X(x)))
surrogate_regrets = lam(x, surrogate_regret(K, C, Psi, f_X(x), q_X(x)))


def _paid(decisions: Term) -> Term:
    return lam(x, _costs(decisions(x), x))


@lemma("targets.costs-measurable", given=_posterior, then=measurable(_costs(j)))
def costs_measurable(p: Proof) -> None:
    """The conditional cost of each decision is measurable."""
    p.use(inner_measurable(cost=lam(x, L(j))), by=measurable_constant)


@lemma(
    "targets.risk-mean",
    given=[natural(N), _posterior, classifier(N, h_X)],
    then=integrable(P, _paid(h_X)) & eq(_cost(h_X), expectation(P, _paid(h_X))),
)
def target_risk_is_mean(p: Proof) -> None:
    """The target risk is the mean of the conditional cost of the decision, and is finite."""
    p.use(posterior_parts())
    p.use(measurable_cases(K=N, F=_costs, U=h_X), by=costs_measurable(j=...))
    p.obtain(M, costs_bounded())
    p.use(bounded(U=_paid(h_X), c=M))
    p.show(by=[target_risk, mean_by_inner(cost=lam(x, L(h_X(x))))])


@lemma(
    "targets.excess-target",
    given=[natural(N), _posterior, classifier(N, h_X)],
    then=integrable(P, target_regrets) & eq(target_excess, expectation(P, target_regrets)),
)
def excess_target(p: Proof) -> None:
    """The excess target risk is the mean of the target regret."""
    # A best decision can be chosen measurably at each point, and no other choice beats it.
    p.have(N > 0, by=naturals.nonnegative(n=h_X(some(x, TRUE))))
    chosen = p.obtain(other, measurable_argmin(K=N, F=_costs), by=costs_measurable(j=...))
    p.have(classifier(N, other), by=argmin)
    p.use(target_risk_is_mean(h_X=other))
    with p.proving(forall(U, _cost(other) <= _cost(U), where=classifier(N, U))):
        p.use(target_risk_is_mean(h_X=U))
        with pointwise(p, expectation(P, _paid(other)) <= expectation(P, _paid(U))):
            p.show(by=[chosen(x), argmin])
    for bound in (over_predictors.inf_lower, over_predictors.inf_greatest):
        p.use(bound(D=classifier(N), g=_cost, s=other, b=_cost(other)))
    with p.proving(forall(x, eq(target_regrets(x), _paid(h_X)(x) - _paid(other)(x)))):
        p.use(least_cost(q=q_X(x), j=other(x)), by=[chosen(x), argmin])
    p.use(target_risk_is_mean())
    p.use(mean_of_combination(W=target_regrets, a=1, U=_paid(h_X), b=-1, V=_paid(other)))
    p.show(by=optimal_target_risk)


_lowered = lam([f, y], Psi(f, y) - b)
_lowered_set = loss_set(K, C, _lowered)


@lemma(
    "targets.lowered-optimum",
    given=[above_floor, simplex(K, q), C(start)],
    then=eq(least_risk(K, _lowered_set, q), least_surrogate_risk(K, C, Psi, q) - b),
)
def lowered_optimum(p: Proof) -> None:
    """Taking the floor from every loss takes it from the optimum."""
    lowered, least = least_risk(K, _lowered_set, q), least_surrogate_risk(K, C, Psi, q)
    p.use(simplex_size())
    p.have(surrogate(K, C, _lowered), by=surrogate)
    both = (lowered + b <= inner(K, q, Psi(f))) & (least - b <= inner(K, q, _lowered(f)))
    with p.proving(forall(f, both, where=C(f))):
        p.use(lowered_mean(z=Psi(f)))
        p.use(scores_lower(Psi=_lowered))
        p.use(least_loss_floor(f0=f))
    p.use(least_loss_between(c=lowered + b))
    p.use(scores_greatest(Psi=_lowered, c=least - b))


@lemma(
    "targets.nearly-optimal",
    given=[_bounded, C(start), _posterior, epsilon > 0],
    then=exists(
        f_X,
        _finite(f_X),
        integrable(P, _optima),
        _risk(f_X) <= expectation(P, _optima) + 2 * epsilon,
    ),
)
def nearly_least(p: Proof) -> None:
    """Measurable scores come as close as one likes to the mean of the conditional optimum. This
    is known of a nonnegative surrogate, and the floor can be taken from this one."""
    p.use(posterior_parts())
    p.obtain(b, p.at(_bounded))
    p.have(surrogate(K, C, _lowered), by=surrogate)
    p.obtain(f_X, nearly_optimal(Psi=_lowered))
    p.use(constant_mean(c=b))
    lowered_optima = lam(x, least_risk(K, _lowered_set, q_X(x)))
    lowered_losses = lam(x, inner(K, q_X(x), _lowered(f_X(x))))
    with p.proving(forall(x, eq(_optima(x), lowered_optima(x) + b))):
        p.use(lowered_optimum(q=q_X(x)))
    with p.proving(forall(x, eq(incurred(x), lowered_losses(x) + b))):
        p.use(lowered_mean(q=q_X(x), z=Psi(f_X(x))))
    p.have(integrable(P, lowered_losses), by=finite_surrogate_risk)
    for own, lowered in ((_optima, lowered_optima), (incurred, lowered_losses)):
        p.use(mean_of_combination(W=own, a=1, U=lowered, b=1, V=lam(x, b)))
    means = [surrogate_risk_is_mean(), surrogate_risk_is_mean(Psi=_lowered)]
    p.show(witness=[f_X], by=[finite_surrogate_risk, *means])


@lemma(
    "targets.optimal-mean",
    given=[_bounded, C(start), _posterior],
    then=integrable(P, _optima) & eq(_optimum, expectation(P, _optima)),
)
def optimum_is_mean(p: Proof) -> None:
    """The optimal surrogate risk is the mean of the least conditional one."""
    mean, reached = expectation(P, _optima), {"D": reached_risks, "g": lam(w, w)}
    p.use(posterior_parts())
    p.obtain(X, nearly_least(epsilon=1))
    with p.proving(forall(w, mean <= w, where=reached_risks(w))):
        p.obtain(f_X, p.have(reached_risks(w)))
        p.have(forall(x, C(f_X(x))) & integrable(P, incurred), by=finite_surrogate_risk)
        with pointwise(p, mean <= expectation(P, incurred)):
            p.use(optimum_below(q=q_X(x), f=f_X(x)))
        p.use(surrogate_risk_is_mean())
    p.have(reached_risks(_risk(X)), witness=[X])
    p.use(over_reals.inf_greatest(**reached, s=_risk(X), b=mean))
    with p.proving(~(mean < _optimum)):
        p.obtain(f_X, nearly_least(epsilon=(_optimum - mean) / 3))
        p.have(reached_risks(_risk(f_X)), witness=[f_X])
        p.use(over_reals.inf_lower(**reached, s=_risk(f_X), b=mean))
        p.show(by=optimal_surrogate_risk)
    p.show(by=optimal_surrogate_risk)


@lemma(
    "targets.excess-surrogate",
    given=[_bounded, _posterior, _finite(f_X)],
    then=integrable(P, surrogate_regrets) & eq(surrogate_excess, expectation(P, surrogate_regrets)),
)
def excess_surrogate(p: Proof) -> None:
    """The excess surrogate risk is the mean of the surrogate regret."""
    p.have(forall(x, C(f_X(x))) & integrable(P, incurred), by=finite_surrogate_risk)
    p.use(optimum_is_mean(f0=f_X(some(x, TRUE))))
    p.use(mean_of_combination(W=surrogate_regrets, a=1, U=incurred, b=-1, V=_optima))
    p.use(surrogate_risk_is_mean())
