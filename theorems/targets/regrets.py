"""The least risks at one point, and how large and how small a target regret can be."""

from theorems.analysis.extrema import over_reals, over_vectors
from theorems.analysis.notions import natural
from theorems.analysis.subsequences import common_radius
from theorems.analysis.sums import K, each, label, sum_nonnegative, sum_term, total, z
from theorems.multiclass.definitions import C, M, Psi, f, inner, q, simplex, surrogate, y
from theorems.multiclass.geometry.simplex import inner_shift
from theorems.multiclass.risks.bayes_rule import inner_size
from theorems.multiclass.surrogates.loss_sets import start
from theorems.multiclass.surrogates.optima import inner_constant
from theorems.symbols import b, c, delta, j, k, t
from theorems.targets.notions import L, N, bounded_surrogate, least_surrogate_risk
from theorems.targets.notions import least_target_risk, target_regret
from verify.logic import Proof, between, eq, exists, forall, if_else, lam, lemma

_least_cost, _least_loss = least_target_risk(K, N, L, q), least_surrogate_risk(K, C, Psi, q)
_costs, _losses = lam(j, inner(K, q, L(j))), lam(f, inner(K, q, Psi(f)))
above_floor = forall([f, y], Psi(f, y) >= b, where=[C(f), label(K, y)])


@lemma(
    "targets.least-cost",
    given=[label(N, j), each(_costs(j) <= _costs(k), N)],
    then=eq(_least_cost, _costs(j)),
)
def least_cost(p: Proof) -> None:
    """A decision that no other beats has the least target risk."""
    for bound in (over_reals.inf_lower, over_reals.inf_greatest):
        p.use(bound(D=label(N), g=_costs, s=j, b=_costs(j)))
    p.show(by=least_target_risk)


@lemma(
    "targets.costs-bounded",
    given=natural(N),
    then=exists(M, M > 0, forall([q, k], abs(_costs(k)) <= M, where=[simplex(K, q), label(N, k)])),
)
def costs_bounded(p: Proof) -> None:
    """One number bounds the mean cost of every decision under all label probabilities."""
    sizes = lam(j, abs(total(K, lam(y, abs(L(j, y))))))
    p.use(sum_nonnegative(K=N, g=sizes))
    p.take(total(N, sizes) + 1)
    with p.proving(p.goal.args[1]):
        p.use(inner_size(z=L(k)))
        p.use(sum_term(K=N, g=sizes, a=k))


_positive_regrets = each(
    (target_regret(K, N, L, k, q) <= 0) | (target_regret(K, N, L, k, q) >= t), N
)


@lemma(
    "targets.regret-gap",
    given=natural(N),
    then=exists(t, t > 0, _positive_regrets),
)
def regret_gap(p: Proof) -> None:
    """Among finitely many decisions, the positive regrets stay away from 0."""
    regret = target_regret(K, N, L, k, q)
    clears = lam([k, t], (regret <= 0) | (regret >= t))
    with p.proving(each(exists(delta, delta > 0, forall(t, clears(k, t), where=t <= delta)), N)):
        p.show(witness=[if_else(regret > 0, regret, 1)])
    p.obtain(t, common_radius(K=N, B=clears))
    p.show(witness=[t])


@lemma(
    "targets.least-loss-greatest",
    given=[C(start), forall(f, c <= _losses(f), where=C(f))],
    then=between(c, _least_loss, _losses(start)),
)
def least_loss_between(p: Proof) -> None:
    """The least surrogate risk lies between any lower bound and any value."""
    for bound in (over_vectors.inf_lower, over_vectors.inf_greatest):
        p.use(bound(D=C, g=_losses, s=start, b=c))
    p.show(by=least_surrogate_risk)


@lemma(
    "targets.least-loss-floor",
    given=[above_floor, simplex(K, q), C(start)],
    then=between(b, _least_loss, _losses(start)),
)
def least_loss_floor(p: Proof) -> None:
    """A floor of the surrogate is a floor of its risks."""
    p.use(inner_constant(z=lam(y, b), c=b))
    with p.proving(forall(f, b <= _losses(f), where=C(f))):
        p.use(inner_shift(z=lam(y, b), v=Psi(f), c=0))
    p.use(least_loss_between(c=b))


@lemma(
    "targets.nonnegative-is-bounded", given=surrogate(K, C, Psi), then=bounded_surrogate(K, C, Psi)
)
def nonnegative_is_bounded(p: Proof) -> None:
    """A nonnegative surrogate is bounded below."""
    p.show(witness=[0], by=surrogate)


@lemma(
    "targets.lowered-mean",
    given=simplex(K, q),
    then=eq(inner(K, q, lam(y, z(y) - b)), inner(K, q, z) - b),
)
def lowered_mean(p: Proof) -> None:
    """Taking a constant from every loss takes it from their mean."""
    p.use(inner_shift(z=lam(y, z(y) - b), v=z, c=-b))
    p.use(inner_shift(v=lam(y, z(y) - b), c=b))
