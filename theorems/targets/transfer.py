"""A bound between the regrets is a bound between the excess risks: `regret_transfer`."""

from theorems.analysis.notions import expectation, natural
from theorems.analysis.root_means import mean_below_root
from theorems.analysis.sums import K
from theorems.multiclass.definitions import C, Psi, simplex
from theorems.multiclass.risks.bayes_rule import posterior_parts
from theorems.multiclass.risks.distributions import class_posterior, classifier, f_X
from theorems.multiclass.risks.distributions import finite_surrogate_risk, h_X, q_X
from theorems.sources import ZHANG
from theorems.symbols import P, c, s, x
from theorems.targets.concrete import best_rival, optimum_below
from theorems.targets.notions import L, N, bounded_surrogate, regret_bound, rule
from theorems.targets.risks import excess_surrogate, excess_target, surrogate_excess
from theorems.targets.risks import surrogate_regrets, target_excess, target_regrets
from verify.logic import Proof, all_of, between, claim, define, eq, forall, lemma, power

_posterior, _finite = class_posterior(K, q_X), finite_surrogate_risk(K, C, Psi, P, q_X, f_X)
_follows_rule = forall(x, rule(f_X(x), h_X(x)))
well_posed = [natural(N), bounded_surrogate(K, C, Psi)]
decided_by_rule = [_posterior, _finite, classifier(N, h_X), _follows_rule]

excess_risk_bounded = define(
    "excess_risk_bounded",
    [K, N, L, C, Psi, rule, c, s],
    forall(
        [P, q_X, f_X, h_X],
        target_excess <= c * power(surrogate_excess, 1 / s),
        where=decided_by_rule,
    ),
    "Under every distribution, decisions that follow the rule have an excess target risk of at"
    " most c times the s-th root of the excess surrogate risk.",
    tex=r"\Delta \mathcal{L}_{#1, #2, #3} \leq #7 \, \Delta R_{#1, #4, #5}^{1 / #8}"
    r" \text{ under } #6",
)
_bound = regret_bound(K, N, L, C, Psi, rule, c, s)


@lemma(
    "targets.regrets-at-point",
    given=[*well_posed, _posterior, _finite, classifier(N, h_X)],
    then=all_of(simplex(K, q_X(x)), C(f_X(x)), target_regrets(x) >= 0, surrogate_regrets(x) >= 0),
)
def regrets_at_point(p: Proof) -> None:
    """Both regrets are defined at each point, and neither is negative."""
    p.use(posterior_parts())
    p.have(C(f_X(x)), by=finite_surrogate_risk)
    p.use(best_rival(q=q_X(x), k=h_X(x)))
    p.use(optimum_below(q=q_X(x), f=f_X(x)))


@claim(
    "targets.regret-transfer",
    given=[*well_posed, c >= 0, s >= 1, _bound],
    then=excess_risk_bounded(K, N, L, C, Psi, rule, c, s),
    source=f"{ZHANG}, for the 0-1 loss",
)
def regret_transfer(p: Proof) -> None:
    """If the target regret is at most c times the s-th root of the surrogate regret, with s ≥ 1,
    then the same bound holds between the excess risks under every distribution. Each excess risk
    is the mean of its regret, and a root is concave, so this is Jensen's inequality."""
    p.fix(P, q_X, f_X, h_X)
    p.use(excess_target())
    p.use(excess_surrogate())
    p.have((1 / s > 0) & (1 / s <= 1), by=s >= 1, only=True)
    ours, theirs = target_regrets(x), surrogate_regrets(x)
    with p.proving(forall(x, (theirs >= 0) & between(0, ours, c * power(theirs, 1 / s)))):
        p.use(regrets_at_point())
        p.use(p.at(_bound, q_X(x), f_X(x), h_X(x)))
    p.use(mean_below_root(U=target_regrets, V=surrogate_regrets, r=1 / s))
    roots = (power(mean, 1 / s) for mean in (surrogate_excess, expectation(P, surrogate_regrets)))
    p.show(by=p.times(c, p.have(eq(*roots))))
