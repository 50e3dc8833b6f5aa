"""The Ψ-risk can be minimised one point at a time, and over S in place of the scores."""

from theorems.analysis.expectation import averaged, dominated, pointwise
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import expectation, integrable, measurable
from theorems.analysis.simple_functions import W, X, above, discrete, value
from theorems.analysis.sums import K, each
from theorems.foundations import constant_mean, linearity
from theorems.multiclass.definitions import C, Psi, f, inner, least_risk, loss_set, q, surrogate
from theorems.multiclass.risks.bayes_rule import inner_measurable, mean_by_inner, posterior_parts
from theorems.multiclass.risks.distributions import class_posterior, f_X, finite_surrogate_risk
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, q_X, reached_risks
from theorems.multiclass.risks.distributions import surrogate_risk
from theorems.multiclass.risks.selection import optimum_on_grid, weights_shift
from theorems.multiclass.surrogates.hinge_order import cs_order, llw_order, ww_order
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import scores_greatest, scores_infimum, scores_lower
from theorems.multiclass.surrogates.loss_sets import start
from theorems.multiclass.surrogates.methods import methods_symmetric
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import P, epsilon, k, w, x
from verify.logic import Proof, between, eq, exists, forall, lam, lemma, some, together, variables

_set = loss_set(K, C, Psi)
_posterior = class_posterior(K, q_X)
_finite, _risk = finite_surrogate_risk(K, C, Psi, P, q_X), surrogate_risk(K, Psi, P, q_X)
_setting = [surrogate(K, C, Psi), C(start), _posterior]
incurred = lam(x, inner(K, q_X(x), Psi(f_X(x))))
optima = lam(x, least_risk(K, _set, q_X(x)))


@lemma("multiclass.surrogate-risk-mean", then=eq(_risk(f_X), expectation(P, incurred)))
def surrogate_risk_is_mean(p: Proof) -> None:
    """Given X, the mean loss of the scores f is ⟨q, Ψ(f)⟩."""
    p.show(by=[surrogate_risk, mean_by_inner(cost=lam(x, Psi(f_X(x))))])


@lemma(
    "multiclass.discrete-scores",
    given=[*_setting, discrete(W), above(W, q_X, 0, 1), epsilon > 0],
    then=exists(
        f_X,
        discrete(f_X),
        forall(x, C(f_X(x)) & between(0, incurred(x), least_risk(K, _set, W(x)) + epsilon)),
    ),
)
def discrete_scores(p: Proof) -> None:
    """Nearly optimal scores for each point of a grid serve all the probabilities just below it."""
    p.use(posterior_parts())
    good = lam([q, f], C(f) & (inner(K, q, Psi(f)) < least_risk(K, _set, q) + epsilon))
    (choose,) = variables("choose", Psi.sort)
    chosen = lam(q, some(f, good(q, f)))
    with p.proving(forall(q, good(q, chosen(q)))):
        p.have(exists(f, good(q, f)), by=scores_greatest(c=least_risk(K, _set, q) + epsilon))
    serves = p.obtain(choose, forall(q, good(q, choose(q))), witness=[chosen])
    scores = lam(x, choose(W(x)))
    p.take(scores)
    with p.proving(discrete(scores), fix=[value]):
        p.use(p.at(discrete(W), lam(q, value(choose(q)))))
    with p.proving(p.goal.args[1]):
        p.use(serves(W(x)))
        p.use(scores_lower(q=q_X(x), f=scores(x)))
        p.use(weights_shift(r=q_X(x), q=W(x), z=Psi(scores(x)), c=0), by=surrogate)


@lemma(
    "multiclass.nearly-optimal",
    given=[*_setting, epsilon > 0],
    then=exists(
        f_X, _finite(f_X), integrable(P, optima), _risk(f_X) <= expectation(P, optima) + 2 * epsilon
    ),
)
def nearly_optimal(p: Proof) -> None:
    """Some measurable scores come as close as one likes to the mean of the conditional optimum."""
    p.use(posterior_parts())
    inhabited = [loss_set_nonnegative(), loss_set_member(f=start, z=Psi(start))]
    p.obtain(W, optimum_on_grid(S=_set, v=Psi(start)), by=inhabited)
    close = p.obtain(f_X, discrete_scores())
    for entry in (lam(f, f(k)), lam(f, Psi(f, k))):
        with p.proving(each(measurable(lam(x, entry(f_X(x)))))):
            p.use(p.at(discrete(f_X), entry))
    p.use(inner_measurable(cost=lam(x, Psi(f_X(x)))))
    on_grid = lam(x, least_risk(K, _set, W(x)))
    ceiling = lam(x, 1 * on_grid(x) + 1 * epsilon)
    p.use(linearity(a=1, U=on_grid, b=1, V=lam(x, epsilon)), by=constant_mean(c=epsilon))
    p.use(dominated(U=incurred, V=ceiling), by=close)
    averaged(p, expectation(P, incurred) <= expectation(P, on_grid) + epsilon, by=close)
    p.show(witness=[f_X], by=[surrogate_risk_is_mean(), finite_surrogate_risk])


@lemma(
    "multiclass.above-optima",
    given=[surrogate(K, C, Psi), _posterior, _finite(f_X), integrable(P, optima)],
    then=expectation(P, optima) <= _risk(f_X),
)
def above_optima(p: Proof) -> None:
    """No scores do better than that mean."""
    p.use(posterior_parts())
    p.have(forall(x, C(f_X(x))) & integrable(P, incurred), by=finite_surrogate_risk)
    with pointwise(p, expectation(P, optima) <= expectation(P, incurred)):
        p.use(scores_lower(q=q_X(x), f=f_X(x)))
    p.use(surrogate_risk_is_mean())


_optimum = optimal_surrogate_risk(K, C, Psi, P, q_X)


@lemma(
    "multiclass.optimal-mean",
    given=_setting,
    then=integrable(P, optima) & eq(_optimum, expectation(P, optima)),
)
def optimal_is_mean(p: Proof) -> None:
    """The optimal Ψ-risk is the mean of the optimal conditional risk."""
    mean, reached = expectation(P, optima), {"D": reached_risks, "g": lam(w, w)}
    p.obtain(X, nearly_optimal(epsilon=1))
    with p.proving(forall(w, mean <= w, where=reached_risks(w))):
        p.obtain(f_X, p.have(reached_risks(w)))
        p.use(above_optima())
    p.have(reached_risks(_risk(X)), witness=[X])
    p.use(over_reals.inf_greatest(**reached, s=_risk(X), b=mean))
    with p.proving(~(mean < _optimum)):
        p.obtain(f_X, nearly_optimal(epsilon=(_optimum - mean) / 3))
        p.have(reached_risks(_risk(f_X)), witness=[f_X])
        p.use(over_reals.inf_lower(**reached, s=_risk(f_X), b=mean))
        p.show(by=optimal_surrogate_risk)
    p.show(by=optimal_surrogate_risk)


inner_risk = together(
    "multiclass.inner-risk",
    "At a point with class probabilities q, scores f have the conditional risk ⟨q, Ψ(f)⟩. Its"
    " infimum is that of a linear function over the convex set S, and the optimal Ψ-risk is the"
    " mean of this infimum. So S is all that matters of a surrogate. The three methods have a"
    " symmetric S, and with the hinge the label of least loss is the one of greatest score.",
    [
        surrogate_risk_is_mean,
        scores_infimum,
        optimal_is_mean,
        methods_symmetric,
        ww_order,
        cs_order,
        llw_order,
    ],
    source=several(bartlett("General Framework; Ψ-risk; Consistency"), TEWARI_BARTLETT),
)
