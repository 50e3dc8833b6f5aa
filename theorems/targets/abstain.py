"""The Crammer–Singer hinge is calibrated for a target that may abstain: `abstain`."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.powers import power_one
from theorems.analysis.sums import K, argmax, argmax_exists, each, greatest_among, label, last_label
from theorems.analysis.sums import small_naturals, sum_pair
from theorems.losses.named import hinge
from theorems.multiclass.definitions import cs, f, inner, q, simplex, unconstrained, y
from theorems.multiclass.examples.crammer_singer import hinge_lower, hinge_not_calibrated
from theorems.multiclass.examples.crammer_singer import hinge_optimum
from theorems.multiclass.geometry.simplex import likeliest_exists, simplex_entry, simplex_size
from theorems.multiclass.risks.distributions import mistake
from theorems.multiclass.surrogates.loss_sets import scores_infimum
from theorems.multiclass.surrogates.methods import cs_nonnegative, cs_upper
from theorems.multiclass.surrogates.optima import inner_constant, inner_single, inner_single_lower
from theorems.sources import RAMASWAMY_TEWARI_AGARWAL
from theorems.symbols import HALF, a, b, i, j, k, s, t
from theorems.targets.concrete import bound_calibrates
from theorems.targets.notions import always_decides, least_surrogate_risk, regret_bound
from theorems.targets.notions import rule_calibrated, surrogate_regret, target_calibrated
from theorems.targets.notions import target_regret
from theorems.targets.regrets import least_cost, nonnegative_is_bounded
from theorems.targets.votes import some_rule
from verify.logic import Proof, Q, Term, all_of, between, define, eq, exists, if_else, lam, lemma
from verify.logic import minimum, ne, power, strictly_between, together, variables

(tau,) = variables("tau")

abstain_cost = define(
    "abstain_cost",
    [K, k, y],
    if_else(eq(k, K), HALF, mistake(y, k)),
    "The decision K abstains, and costs ½. Any other names a label, and costs 1 if it is wrong.",
    tex=r"L^{\mathrm{abstain}}_{#1}(#2, #3)",
    transparent=True,
)
leads = define(
    "leads",
    [K, tau, f, a],
    label(K, a) & each(eq(k, a) | (f(a) - f(k) > tau)),
    "The score of label a exceeds every other by more than τ.",
    tex=r"#4 \text{ leads } #3 \text{ by more than } #2 \text{ in } [#1]",
)
abstain_rule = define(
    "abstain_rule",
    [K, tau, f, k],
    leads(K, tau, f, k) | (eq(k, K) & ~exists(a, leads(K, tau, f, a))),
    "Predict the label that leads by more than τ, and abstain if none does.",
    tex=r"#4 = \mathrm{lead}_{#1, #2}(#3)",
)

_hinged, _costs, _rule = cs(K, hinge), abstain_cost(K), abstain_rule(K, tau)
_problem = (K, K + 1, _costs, unconstrained, _hinged)
_setting = [natural(K), K >= 2, strictly_between(0, tau, 1)]
_target = target_regret(K, K + 1, _costs)
_regret = surrogate_regret(K, unconstrained, _hinged, f, q)
_likeliest = [K >= 2, simplex(K, q), argmax(K, q, a)]
_least_cost = minimum(HALF, 1 - q(a))


def _cost_of(decision: Term) -> Term:
    return if_else(eq(decision, K), HALF, 1 - q(decision))


@lemma(
    "targets.abstain-regret",
    given=[*_likeliest, label(K + 1, b)],
    then=eq(_target(b, q), _cost_of(b) - _least_cost)
    & eq(least_surrogate_risk(K, unconstrained, _hinged, q), 2 * _least_cost),
)
def abstain_regret(p: Proof) -> None:
    """The least target risk is min(½, 1 − max q), and the least hinge risk is twice that."""
    p.use(simplex_size())
    with p.proving(each(eq(inner(K, q, _costs(k)), _cost_of(k)), K + 1), fix=[j]) as costs:
        with p.case(eq(j, K)):
            p.use(inner_constant(z=_costs(j), c=HALF))
        with p.case(ne(j, K)):
            p.use(inner_single(z=_costs(j), a=j, c=1), by=last_label(n=K, k=j))
            p.show(by=p.times(q(j), p.have(eq(_costs(j, j), 0))))
    top = p.have(label(K, a) & each(q(k) <= q(a)), by=argmax)
    best = p.let(j, if_else(q(a) > HALF, a, K))
    with p.proving(each(_least_cost <= inner(K, q, _costs(k)), K + 1)):
        p.show(by=[costs(k), last_label(n=K), top])
    p.have(label(K + 1, j) & eq(inner(K, q, _costs(j)), _least_cost), by=[best, costs(j)])
    p.use(least_cost(N=K + 1, L=_costs))
    p.use(cs_nonnegative(phi=hinge))
    p.use(scores_infimum(C=unconstrained, Psi=_hinged, f0=q))
    p.show(by=[costs(b), hinge_optimum(), least_surrogate_risk])


@lemma(
    "targets.lead-risk",
    given=[
        K >= 2,
        simplex(K, q),
        label(K, b),
        t >= 0,
        each(eq(k, b) | (f(b) - f(k) >= t)),
        label(K, j),
        ne(j, b),
        eq(f(b) - f(j), t),
    ],
    then=inner(K, q, _hinged(f)) >= q(b) * hinge(t) + (1 - q(b)) * (1 + t),
)
def lead_risk(p: Proof) -> None:
    """If label b leads by t, its loss is at least max(1 − t, 0), and every other loss is at
    least 1 + t."""
    p.use(simplex_size())
    with p.proving(each(_hinged(f, k) >= if_else(eq(k, b), hinge(t), 1 + t))):
        p.show(by=[cs_upper(phi=hinge, y=k, a=b), cs_upper(phi=hinge, y=k, a=j)])
    p.use(inner_single_lower(z=_hinged(f), a=b, b=hinge(t), c=1 + t))


_ahead = all_of(
    label(K, b),
    label(K, j),
    ne(j, b),
    eq(f(b) - f(j), t),
    t >= 0,
    each(eq(k, b) | (f(b) - f(k) >= t)),
)


@lemma("targets.top-two", given=[natural(K), K >= 2], then=exists([b, j, t], _ahead))
def top_two(p: Proof) -> None:
    """Some label b has the greatest score, and leads the runner-up j by t ≥ 0."""
    p.obtain(b, argmax_exists(z=f))
    other = if_else(eq(b, 0), 1, 0)
    p.obtain(j, greatest_among(A=lam(k, ne(k, b)), z=f, b=other), by=small_naturals)
    p.show(witness=[b, j, f(b) - f(j)], by=argmax)


@lemma(
    "targets.abstain-pointwise",
    given=[*_setting, simplex(K, q), label(K + 1, i), _rule(f, i)],
    then=(_target(i, q) >= 0) & (2 * if_else(eq(i, K), 1 - tau, tau) * _target(i, q) <= _regret),
)
def abstain_pointwise(p: Proof) -> None:
    """A wrong prediction has a hinge regret of at least 2τ times its target regret, and a wrong
    abstention of at least 2(1 − τ) times."""
    p.obtain(a, likeliest_exists())
    p.use(abstain_regret(b=i))
    p.obtain([b, j, t], top_two())
    risk = inner(K, q, _hinged(f))
    lead = p.use(lead_risk())
    p.have(between(0, q(b), q(a)) & (q(a) <= 1), by=[argmax, simplex_entry(), simplex_entry(a=b)])
    p.use(hinge_lower())
    p.idea(
        "A prediction has a lead above τ. That costs hinge risk unless its label has a majority."
    )
    with p.case(ne(i, K)):
        # The label that leads is b, and its lead is more than τ.
        p.have(leads(K, tau, f, i), by=abstain_rule)
        p.have(eq(i, b) & (t > tau), by=leads)
        with p.case(q(b) > HALF):
            p.have(q(a) <= q(b), by=[sum_pair(g=q), simplex])
            p.show(by=p.times(tau, p.have(eq(_target(i, q), 0))))
        with p.case(q(b) <= HALF):
            products = [p.times(q(b), hinge(t) >= 1 - t), p.times(t > tau, 1 - 2 * q(b))]
            p.have(risk >= 1 + tau * (1 - 2 * q(b)), by=[lead, *products])
            regret = p.have(eq(_target(i, q), 1 - q(b) - _least_cost))
            p.show(by=[p.times(tau, regret), p.times(1 - tau, _least_cost <= HALF)])
    p.idea(
        "An abstention has a lead of at most τ. That costs hinge risk if some label has a majority."
    )
    with p.case(eq(i, K)):
        # No label leads, so the lead of b is at most τ.
        p.have(~leads(K, tau, f, i), by=leads)
        p.have(~leads(K, tau, f, b), by=abstain_rule)
        p.have(t <= tau, by=leads)
        with p.case(q(a) <= HALF):
            p.show(by=p.times(1 - tau, p.have(eq(_target(i, q), 0))))
        with p.case(q(a) > HALF):
            products = [p.times(t, q(b) <= q(a)), p.times(t <= tau, 2 * q(a) - 1)]
            p.have(
                risk >= 1 - tau * (2 * q(a) - 1),
                by=[lead, p.times(q(b), hinge(t) >= 1 - t), *products],
            )
            p.show(by=p.times(1 - tau, p.have(eq(_target(i, q), q(a) - HALF))))


_constant = 1 / (2 * minimum(tau, 1 - tau))


@lemma("targets.abstain-bound", given=_setting, then=regret_bound(*_problem, _rule, _constant, 1))
def abstain_bound(p: Proof) -> None:
    """So the target regret is at most the hinge regret over 2·min(τ, 1 − τ)."""
    p.fix(q, f, i)
    p.let(t, _target(i, q))
    p.let(s, _regret)
    p.use(abstain_pointwise())
    factor = 2 * if_else(eq(i, K), 1 - tau, tau)
    below = p.have((t >= 0) & (factor * t <= s), by=p.times(factor, eq(t, _target(i, q))))
    p.have((s >= 0) & (t <= _constant * s), by=[below, strictly_between(0, tau, 1)], only=True)
    p.show(by=p.times(_constant, p.have(eq(power(_regret, Q(1) / 1), s), by=power_one(t=_regret))))


@lemma(
    "targets.abstain-calibrated",
    given=_setting,
    then=always_decides(K + 1, unconstrained, _rule) & rule_calibrated(*_problem, _rule),
)
def abstain_calibrated(p: Proof) -> None:
    """The rule always has a decision, and is calibrated."""
    with p.proving(p.goal.args[0], fix=[f]):
        with p.case(exists(a, leads(K, tau, f, a))):
            p.obtain(a, leads(K, tau, f, a))
            p.show(witness=[a], by=[abstain_rule, leads])
        with p.case(~exists(a, leads(K, tau, f, a))):
            p.show(witness=[K], by=abstain_rule)
    p.use(cs_nonnegative(phi=hinge))
    p.use(nonnegative_is_bounded(C=unconstrained, Psi=_hinged))
    p.use(abstain_bound())
    p.have(_constant >= 0, by=strictly_between(0, tau, 1), only=True)
    names = {"N": K + 1, "L": _costs, "C": unconstrained, "Psi": _hinged, "rule": _rule}
    p.use(bound_calibrates(**names, c=_constant, s=1), by=naturals.successor(n=K))


@lemma(
    "targets.abstain-only",
    given=[natural(K), K >= 3],
    then=target_calibrated(*_problem) & ~target_calibrated(K, K, mistake, unconstrained, _hinged),
)
def abstain_only(p: Proof) -> None:
    """From three labels on, the same loss is not calibrated for the 0-1 target."""
    p.use(abstain_calibrated(tau=HALF))
    p.have(p.goal.args[0], witness=[abstain_rule(K, HALF)])
    p.use(cs_nonnegative(phi=hinge))
    p.use(nonnegative_is_bounded(C=unconstrained, Psi=_hinged))
    p.use(some_rule(L=mistake, C=unconstrained, Psi=_hinged))
    p.use(hinge_not_calibrated())


abstain = together(
    "targets.abstain",
    "Let abstaining cost ½. Minimise the Crammer–Singer hinge, predict the top label if it leads by"
    " more than τ, and abstain otherwise. For every K, the target regret is then at most the hinge"
    " regret over 2·min(τ, 1 − τ). So a loss that is not calibrated for the 0-1 target is"
    " calibrated for another.",
    [abstain_bound, abstain_calibrated, abstain_only],
    source=RAMASWAMY_TEWARI_AGARWAL,
)
