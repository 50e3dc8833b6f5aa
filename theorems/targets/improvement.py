"""A rule is calibrated if, whatever it decides, better scores are at hand for every rival.

The hypothesis of `improvement` does not mention the distribution. It asks for a loss vector that
mixtures of scores can match, as `matched_scores` and `matched_hull` give.
"""

from theorems.analysis.notions import natural
from theorems.analysis.powers import power_one
from theorems.analysis.sums import K, each, label, sum_above, total, z
from theorems.multiclass.definitions import C, Psi, closure, f, inner, loss_set, q, simplex, v, y
from theorems.multiclass.geometry.simplex import inner_shift, simplex_size
from theorems.multiclass.surrogates.loss_sets import loss_set_bound
from theorems.symbols import a, b, c, delta, epsilon, h, j, k, w
from theorems.targets.concrete import advantage, best_rival, bound_by_pairs, bounded, by_pairs
from theorems.targets.concrete import excess, optimum, optimum_below, setting
from theorems.targets.notions import L, N, regret_bound, rule, rule_calibrated, target_regret
from verify.logic import Proof, Q, Term, define, eq, exists, forall, lam, lemma, power, together
from verify.logic import variables

(xi,) = variables("xi")

matched = define(
    "matched",
    [K, C, Psi, z, w],
    forall(q, w * optimum <= inner(K, q, z), where=simplex(K, q)),
    "Under no distribution is the mean of the losses z below w times the least surrogate risk.",
    tex=r"#4 \succeq_{#1} #5 \cdot #3(#2)",
)
_matched = matched(K, C, Psi)


@lemma(
    "targets.mean-of-sum",
    given=[simplex(K, q), each(z(k) >= a * v(k) + b * h(k))],
    then=inner(K, q, z) >= a * inner(K, q, v) + b * inner(K, q, h),
)
def mean_of_sum(p: Proof) -> None:
    """A linear bound on each loss is one on the mean."""
    p.have(natural(K) & each(q(k) >= 0), by=simplex)
    whole, first, second = (lam(k, q(k) * losses(k)) for losses in (z, v, h))
    with p.proving(each(whole(k) >= a * first(k) + b * second(k) + 0)):
        p.show(by=p.times(q(k), z(k) >= a * v(k) + b * h(k)))
    p.use(sum_above(z=whole, g=first, h=second, c=0))
    scaled = [
        p.times(factor, p.have(eq(inner(K, q, losses), total(K, terms)), by=inner))
        for factor, losses, terms in ((a, v, first), (b, h, second))
    ]
    p.show(by=[inner, *scaled])


_within = forall(delta, exists(f, C(f), each(Psi(f, k) <= z(k) + delta)), where=delta > 0)


@lemma("targets.matched-scores", given=[bounded, _within], then=_matched(z, 1))
def matched_scores(p: Proof) -> None:
    """The losses of some scores are matched, and so is a limit of such losses."""
    p.fix(q)
    p.by_contradiction()
    p.let(a, (optimum - inner(K, q, z)) / 2)
    p.obtain(f, p.at(_within, a))
    p.use(inner_shift(z=Psi(f), v=z, c=a))
    p.use(optimum_below())


_in_closed_hull = closure(K, loss_set(K, C, Psi), z)


@lemma("targets.matched-hull", given=[bounded, _in_closed_hull], then=_matched(z, 1))
def matched_hull(p: Proof) -> None:
    """Every point of the closed convex hull of the loss vectors is matched."""
    p.fix(q)
    p.by_contradiction()
    p.let(a, (optimum - inner(K, q, z)) / 2)
    p.obtain(v, p.at(_in_closed_hull, a))
    p.use(inner_shift(z=v, v=z, c=a))
    with p.proving(forall(f, optimum <= inner(K, q, Psi(f)), where=C(f))):
        p.use(optimum_below())
    p.use(loss_set_bound(z=v, c=optimum), by=simplex_size())


_taken = [C(f), label(N, k), rule(f, k)]
_remainder = lam(y, c * Psi(f, y) - (L(k, y) - L(j, y)))
_improvable = forall([f, k, j], _matched(_remainder, c), where=[*_taken, label(N, j)])


@lemma(
    "targets.mean-of-difference",
    given=simplex(K, q),
    then=inner(K, q, _remainder) <= c * inner(K, q, Psi(f)) - advantage,
)
def mean_of_difference(p: Proof) -> None:
    """The mean of c·Ψ(f) less what a rival saves, term by term."""
    saving = lam(y, L(k, y) - L(j, y))
    p.use(mean_of_sum(z=saving, v=L(k), h=L(j), a=1, b=-1))
    p.use(mean_of_sum(z=lam(y, -saving(y)), v=_remainder, h=Psi(f), a=1, b=-c))
    p.use(mean_of_sum(z=L(j), v=lam(y, -saving(y)), h=L(k), a=1, b=1))


@lemma(
    "targets.improvement-linear",
    given=[natural(N), bounded, _improvable],
    then=regret_bound(*setting, c, 1),
)
def improvement_linear(p: Proof) -> None:
    """If c·Ψ(f), less what any rival saves on each label, is still matched with weight c, then
    the target regret is at most c times the surrogate regret."""
    root = power(excess, 1 / Q(1))
    where = [simplex(K, q), *_taken, label(N, j)]
    with p.proving(forall([q, f, k, j], advantage <= c * root, where=where)):
        p.use(p.use(p.at(_improvable, f, k, j))(q))
        p.use(mean_of_difference())
        p.use(optimum_below())
        p.use(power_one(t=excess))
        p.show(by=p.times(c, p.have(eq(root, excess))))
    p.use(bound_by_pairs(s=1))


_stepped = lam(y, Psi(f, y) - epsilon * (L(k, y) - L(j, y)))
_small_steps = forall([f, k, j], _matched(_stepped, 1), where=[*_taken, label(N, j)])


@lemma(
    "targets.improvement-step",
    given=[natural(N), epsilon > 0, _small_steps],
    then=rule_calibrated(*setting),
)
def improvement_step(p: Proof) -> None:
    """The rule is calibrated if Ψ(f), less ε times what any rival saves, is still matched."""
    apart = forall(f, excess >= delta, where=[C(f), rule(f, k)])
    where = [simplex(K, q), label(N, k), label(N, j), advantage > 0]
    with p.proving(forall([q, k, j], exists(delta, delta > 0, apart), where=where)):
        p.have(epsilon * advantage > 0, by=p.times(epsilon, advantage))
        p.take(epsilon * advantage)
        saving = lam(y, L(k, y) - L(j, y))
        saved = p.use(mean_of_sum(z=saving, v=L(k), h=L(j), a=1, b=-1))
        with p.proving(p.goal.args[1]):
            p.use(p.use(p.at(_small_steps, f, k, j))(q))
            p.use(mean_of_sum(z=Psi(f), v=_stepped, h=saving, a=1, b=epsilon))
            p.show(by=p.times(epsilon, saved))
    p.use(by_pairs())


def _improves(slack: Term) -> Term:
    gain = Psi(f, y) - z(y) >= epsilon * (L(k, y) - L(j, y) - slack)
    better = exists(z, _in_closed_hull, forall(y, gain, where=label(K, y)))
    return forall([f, k, j], better, where=[*_taken, label(N, j)])


@lemma(
    "targets.improvement-regret",
    given=[natural(N), bounded, epsilon > 0, _improves(xi), simplex(K, q), *_taken],
    then=excess >= epsilon * (target_regret(K, N, L, k, q) - xi),
)
def improvement_regret(p: Proof) -> None:
    """If some mixture of scores gains ε·(L(k) − L(j) − ξ) on every label, for each rival j, then
    the surrogate regret is at least ε times the target regret less ξ."""
    regret = target_regret(K, N, L, k, q)
    p.obtain(j, label(N, j) & eq(regret, advantage), by=best_rival())
    p.obtain(z, p.at(_improves(xi), f, k, j))
    p.use(p.use(matched_hull())(q))
    saving = lam(y, L(k, y) - L(j, y))
    raised = lam(y, Psi(f, y) + epsilon * xi)
    p.use(mean_of_sum(z=raised, v=z, h=saving, a=1, b=epsilon))
    p.use(inner_shift(z=raised, v=Psi(f), c=epsilon * xi))
    saved = p.use(mean_of_sum(z=saving, v=L(k), h=L(j), a=1, b=-1))
    p.show(by=[p.times(epsilon, saved), p.times(epsilon, eq(regret, advantage))])


_every_slack = forall(xi, exists(epsilon, epsilon > 0, _improves(xi)), where=xi > 0)


@lemma(
    "targets.improvement-calibrates",
    given=[natural(N), bounded, _every_slack],
    then=rule_calibrated(*setting),
)
def improvement_calibrates(p: Proof) -> None:
    """The rule is calibrated if every slack ξ > 0 has such an ε."""
    apart = forall(f, excess >= delta, where=[C(f), rule(f, k)])
    where = [simplex(K, q), label(N, k), label(N, j), advantage > 0]
    with p.proving(forall([q, k, j], exists(delta, delta > 0, apart), where=where)):
        p.let(a, advantage / 2)
        p.obtain(epsilon, p.at(_every_slack, a))
        p.have(epsilon * a > 0, by=p.times(epsilon, a))
        p.take(epsilon * a)
        with p.proving(p.goal.args[1]):
            p.use(improvement_regret(xi=a))
            wide = p.have(target_regret(K, N, L, k, q) - a >= a, by=best_rival())
            p.show(by=p.times(epsilon, wide))
    p.use(by_pairs())


improvement = together(
    "targets.improvement",
    "Suppose that at all scores, and for every rival of the rule's decision, some mixture of"
    " scores is better on every label by ε times what the rival saves there, up to a slack ξ."
    " Then the surrogate regret is at least ε times the target regret less ξ. With no slack this"
    " is a linear regret bound, and the rule is calibrated if every slack has such an ε.",
    [improvement_regret, improvement_linear, improvement_calibrates],
    source="Supplied here",
)
