"""From inequalities between risks to the notions of `notions`, with no infimum left to handle.

`by_pairs` and `bound_by_pairs` compare a decision with one rival at a time. `bound_calibrates`
says that a regret bound makes a rule calibrated, and `constant_at_least` that one case bounds
its constant from below.
"""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_log
from theorems.analysis.extrema import over_reals, over_vectors
from theorems.analysis.notions import natural
from theorems.analysis.powers import log_power, power_exp, power_monotone, power_one
from theorems.analysis.sums import K, argmin, argmin_exists, each, induction_up_to, label
from theorems.analysis.sums import last_label, no_label, sum_above, total, z
from theorems.multiclass.definitions import C, M, Psi, f, inner, q, simplex
from theorems.symbols import a, b, c, delta, g, i, j, k, n, s, t, w
from theorems.targets.notions import L, N, bounded_surrogate, least_surrogate_risk
from theorems.targets.notions import least_target_risk, regret_bound, rule, rule_calibrated
from theorems.targets.notions import surrogate_regret, target_regret
from verify.logic import BOOL, REAL, Proof, Q, Term, eq, exists, forall, function, implies, lam
from verify.logic import lemma, log, minimum, power, variables

(B,) = variables("B", function(REAL, REAL, BOOL))
bounded, optimum = bounded_surrogate(K, C, Psi), least_surrogate_risk(K, C, Psi, q)
excess = surrogate_regret(K, C, Psi, f, q)
advantage = inner(K, q, L(k)) - inner(K, q, L(j))
"""What the rival j saves over the decision k."""
setting = K, N, L, C, Psi, rule
_risks, _costs = lam(f, inner(K, q, Psi(f))), lam(j, inner(K, q, L(j)))


@lemma("targets.mean-above", given=[simplex(K, q), each(z(k) >= b)], then=inner(K, q, z) >= b)
def mean_above(p: Proof) -> None:
    """A mean is at least any lower bound on its terms."""
    p.have(natural(K) & each(q(k) >= 0), by=simplex)
    with p.proving(each(q(k) * z(k) >= b * q(k))):
        p.show(by=p.times(q(k), z(k) >= b))
    p.use(sum_above(z=lam(k, q(k) * z(k)), g=q, h=q, a=b, b=0, c=0))
    p.show(by=[inner, p.times(p.have(eq(total(K, q), 1), by=simplex), b)])


@lemma(
    "targets.optimum-below",
    given=[bounded, simplex(K, q), C(f)],
    then=optimum <= inner(K, q, Psi(f)),
)
def optimum_below(p: Proof) -> None:
    """No scores beat the least surrogate risk."""
    floor = p.obtain(b, p.have(bounded))
    with p.proving(forall(g, b <= _risks(g), where=C(g))):
        p.have(each(Psi(g, k) >= b), by=floor)
        p.use(mean_above(z=Psi(g)))
    p.use(over_vectors.inf_lower(D=C, g=_risks, s=f))
    p.show(by=least_surrogate_risk)


@lemma(
    "targets.optimum-above",
    given=[C(f), forall(g, b <= inner(K, q, Psi(g)), where=C(g))],
    then=b <= optimum,
)
def optimum_above(p: Proof) -> None:
    """A lower bound on the risk of all scores is one on the least risk."""
    p.use(over_vectors.inf_greatest(D=C, g=_risks, s=f))
    p.show(by=least_surrogate_risk)


@lemma(
    "targets.best-rival",
    given=[natural(N), label(N, k)],
    then=exists(j, label(N, j), eq(target_regret(K, N, L, k, q), advantage))
    & forall(j, advantage <= target_regret(K, N, L, k, q), where=label(N, j)),
)
def best_rival(p: Proof) -> None:
    """The target regret is the most that a rival saves."""
    p.obtain(a, argmin_exists(K=N, z=_costs), by=naturals.nonnegative(n=k))
    p.have(label(N, a) & forall(j, _costs(a) <= _costs(j), where=label(N, j)), by=argmin)
    p.use(over_reals.inf_lower(D=label(N), g=_costs, s=a, b=_costs(a)))
    p.use(over_reals.inf_greatest(D=label(N), g=_costs, s=a, b=_costs(a)))
    p.have(eq(least_target_risk(K, N, L, q), _costs(a)), by=least_target_risk)
    p.have(p.goal.args[0], witness=[a])


def _uniform(size: Term) -> Term:
    return exists(delta, delta > 0, forall(i, exists(t, t >= delta, B(i, t)), where=label(size, i)))


@lemma(
    "targets.common-margin",
    given=[natural(M), forall(i, exists(t, t > 0, B(i, t)), where=label(M, i))],
    then=_uniform(M),
)
def common_margin(p: Proof) -> None:
    """Finitely many positive margins have a positive lower bound."""
    holds = lam(n, _uniform(n))
    p.have(holds(0), witness=[1], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1)), M), fix=[n]):
        earlier = p.obtain(a, p.have(holds(n)))
        p.obtain(b, (b > 0) & B(n, b))
        p.take(minimum(a, b))
        with p.proving(p.goal.args[1]):
            p.use(last_label(k=i))
            with p.case(eq(i, n)):
                p.show(witness=[b])
            with p.case(label(n, i)):
                p.obtain(t, earlier(i))
                p.show(witness=[t])
    p.use(induction_up_to(K=M, A=holds))


_apart = forall(f, excess >= delta, where=[C(f), rule(f, k)])
_each_pair = forall(
    [q, k, j],
    exists(delta, delta > 0, _apart),
    where=[simplex(K, q), label(N, k), label(N, j), advantage > 0],
)


@lemma("targets.by-pairs", given=[natural(N), _each_pair], then=rule_calibrated(*setting))
def by_pairs(p: Proof) -> None:
    """A rule is calibrated if each decision stays away from optimal wherever a rival beats it."""
    p.fix(q)
    wrong = target_regret(K, N, L, k, q) > 0
    margin = lam([k, delta], implies(wrong, _apart))
    with p.proving(forall(k, exists(t, t > 0, margin(k, t)), where=label(N, k))):
        with p.case(wrong):
            p.obtain(j, label(N, j) & (advantage > 0), by=best_rival())
            p.obtain(delta, p.at(_each_pair, q, k, j))
            p.show(witness=[delta])
        with p.case(~wrong):
            p.show(witness=[1])
    common = p.obtain(a, common_margin(M=N, B=margin))
    p.take(a)
    with p.proving(p.goal.args[1]):
        p.obtain(t, common(k))


_each_bound = forall(
    [q, f, k, j],
    advantage <= c * power(excess, 1 / s),
    where=[simplex(K, q), C(f), label(N, k), rule(f, k), label(N, j)],
)


@lemma("targets.bound-by-pairs", given=[natural(N), _each_bound], then=regret_bound(*setting, c, s))
def bound_by_pairs(p: Proof) -> None:
    """A bound on what each rival saves is a bound on the regret."""
    p.fix(q, f, k)
    p.obtain(j, label(N, j) & eq(target_regret(K, N, L, k, q), advantage), by=best_rival())
    p.use(p.at(_each_bound, q, f, k, j))


@lemma(
    "targets.is-a-root",
    given=[t > 0, s > 0],
    then=exists(delta, delta > 0, eq(power(delta, 1 / s), t)),
)
def is_a_root(p: Proof) -> None:
    """A positive number is the s-th root of another."""
    logs = p.use(log_power())
    p.have(eq(1 / s * log(power(t, s)), log(t)), by=[logs, s > 0], only=True)
    p.show(witness=[power(t, s)], by=[power_exp(t=power(t, s), s=1 / s), exp_log()])


@lemma("targets.room", given=[t > 0, c >= 0], then=exists(a, a > 0, c * a < t))
def room_for(p: Proof) -> None:
    """A small enough number stays below t when it is multiplied by c."""
    p.show(witness=[t / (c + 1)])


@lemma(
    "targets.bound-calibrates",
    given=[natural(N), bounded, c >= 0, s > 0, regret_bound(*setting, c, s)],
    then=rule_calibrated(*setting),
)
def bound_calibrates(p: Proof) -> None:
    """A rule with a regret bound is calibrated."""
    p.have(1 / s > 0)
    with p.proving(_each_pair):
        p.obtain(a, room_for(t=advantage))
        p.obtain(delta, is_a_root(t=a))
        p.take(delta)
        with p.proving(_apart):
            p.use(optimum_below())
            p.use(best_rival())
            p.use(p.at(regret_bound(*setting, c, s), q, f, k))
            p.by_contradiction()
            p.use(power_monotone(a=excess, b=delta, s=1 / s))
            p.show(by=p.times(c, p.have(power(excess, 1 / s) <= a)))
    p.use(by_pairs())


_comes_within = forall(delta, exists(f, C(f), rule(f, k), excess < w + delta), where=delta > 0)


@lemma(
    "targets.constant-at-least",
    given=[
        natural(N),
        bounded,
        simplex(K, q),
        label(N, k),
        label(N, j),
        _comes_within,
        c >= 0,
        regret_bound(*setting, c, 1),
    ],
    then=advantage <= c * w,
)
def constant_at_least(p: Proof) -> None:
    """If the rule takes k at surrogate regrets that come down to w, a linear bound holds at w."""
    p.by_contradiction()
    p.obtain(a, room_for(t=advantage - c * w))
    p.obtain(f, p.at(_comes_within, a))
    p.use(optimum_below())
    p.use(best_rival())
    p.use(p.at(regret_bound(*setting, c, 1), q, f, k))
    p.use(power_one(t=excess))
    p.show(by=p.times(c, p.have(power(excess, 1 / Q(1)) < w + a)))
