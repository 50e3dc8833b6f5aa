"""For the 0-1 target, calibration of a rule is the calibration of the multiclass theory: see
`argmax_rule` and `predictor_calibrates_rule`."""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import natural
from theorems.analysis.subsequences import always
from theorems.analysis.sums import K, argmax, each, label, z
from theorems.multiclass.definitions import C, Psi, argmax_calibrated, calibrated_by, f, inner
from theorems.multiclass.definitions import least_risk, loss_set, minimising, pred, q, simplex, y
from theorems.multiclass.geometry.simplex import likeliest_exists, simplex_size
from theorems.multiclass.risks.bayes_rule import largest_entry
from theorems.multiclass.risks.distributions import largest, mistake
from theorems.multiclass.surrogates.argmax import common_gap
from theorems.multiclass.surrogates.loss_sets import loss_set_bound, loss_set_member
from theorems.multiclass.surrogates.loss_sets import scores_greatest, start
from theorems.multiclass.surrogates.optima import inner_single
from theorems.symbols import a, b, delta, g, j, k, m, n
from theorems.targets.concrete import optimum_below
from theorems.targets.consistency import F_n, misleading_sequence
from theorems.targets.notions import L, bounded_surrogate, least_surrogate_risk, rule
from theorems.targets.notions import rule_calibrated, target_regret
from theorems.targets.regrets import least_cost, least_loss_between
from verify.logic import Proof, Term, define, eq, forall, iff, implies, lam, lemma

zero_one_target = define(
    "zero_one_target",
    [K, L],
    forall([k, y], eq(L(k, y), mistake(y, k)), where=[label(K, k), label(K, y)]),
    "The decisions are the labels, and a wrong one costs 1.",
    tex=r"#2 \text{ is the 0-1 loss on } [#1]",
    transparent=True,
)

_set = loss_set(K, C, Psi)
_optimum = least_risk(K, _set, q)
_bounded, _zero_one = bounded_surrogate(K, C, Psi), zero_one_target(K, L)
zero_one_setting = [natural(K), _zero_one, _bounded]
_calibrated = rule_calibrated(K, K, L, C, Psi, rule)


@lemma(
    "targets.zero-one-regret",
    given=[_zero_one, simplex(K, q), label(K, b)],
    then=eq(target_regret(K, K, L, b, q), largest(K, q) - q(b))
    & iff(target_regret(K, K, L, b, q) > 0, ~argmax(K, q, b)),
)
def zero_one_regret(p: Proof) -> None:
    """The regret of a label is the probability that it gives up against a likeliest one."""
    with p.proving(each(eq(inner(K, q, L(k)), 1 - q(k))), fix=[j]) as costs:
        p.use(inner_single(z=L(j), a=j, c=1))
        p.show(by=p.times(q(j), p.have(eq(L(j, j), 0))))
    p.obtain(a, likeliest_exists())
    p.use(least_cost(N=K, j=a), by=[costs, argmax])
    p.show(by=[costs(a), costs(b), largest_entry(), argmax])


@lemma(
    "targets.optimum-on-hull",
    given=[_bounded, simplex(K, q), C(start)],
    then=eq(least_surrogate_risk(K, C, Psi, q), _optimum),
)
def optimum_on_hull(p: Proof) -> None:
    """The least surrogate risk is the infimum over the set S."""
    least = least_surrogate_risk(K, C, Psi, q)
    p.use(simplex_size())
    with p.proving(forall(f, least <= inner(K, q, Psi(f)), where=C(f))):
        p.use(optimum_below())
    p.use(scores_greatest(c=least))
    with p.proving(forall(z, least <= inner(K, q, z), where=_set(z))):
        p.use(loss_set_bound(c=least))
    with p.proving(forall(f, _optimum <= inner(K, q, Psi(f)), where=C(f))):
        p.use(loss_set_member(z=Psi(f)))
        p.use(over_vectors.inf_lower(D=_set, g=inner(K, q), s=Psi(f), b=least))
        p.show(by=least_risk)
    p.use(least_loss_between(c=_optimum))


def _on_labels(formula: Term) -> Term:
    return forall([f, k], formula, where=[C(f), label(K, k)])


@lemma(
    "targets.argmax-calibrates-rule",
    given=[
        *zero_one_setting,
        _on_labels(implies(rule(f, k), argmax(K, f, k))),
        argmax_calibrated(K, C, Psi),
    ],
    then=_calibrated,
)
def argmax_calibrates_rule(p: Proof) -> None:
    """If predicting the greatest score is calibrated, so is any rule that does it."""
    p.fix(q)
    gaps = p.obtain(delta, common_gap())
    p.take(delta)
    with p.proving(p.goal.args[1], fix=[f, b]):
        p.use(zero_one_regret())
        p.use(optimum_on_hull(f0=f))
        p.show(by=[gaps(b), p.have(argmax(K, f, b))])


@lemma(
    "targets.rule-calibrates-argmax",
    given=[*zero_one_setting, _on_labels(implies(argmax(K, f, k), rule(f, k))), _calibrated],
    then=argmax_calibrated(K, C, Psi),
)
def rule_calibrates_argmax(p: Proof) -> None:
    """And conversely, if the rule allows every way to break a tie."""
    p.fix(q, b)
    p.use(zero_one_regret())
    apart = p.obtain(delta, p.at(_calibrated, q))
    p.take(delta)
    with p.proving(p.goal.args[1]):
        p.use(optimum_on_hull(f0=f))
        p.use(apart(f, b))


@lemma(
    "targets.argmax-rule",
    given=[*zero_one_setting, _on_labels(iff(rule(f, k), argmax(K, f, k)))],
    then=iff(_calibrated, argmax_calibrated(K, C, Psi)),
)
def argmax_rule(p: Proof) -> None:
    """The rule that takes any greatest score is calibrated exactly if argmax is."""
    p.have(_on_labels(implies(rule(f, k), argmax(K, f, k))))
    p.have(_on_labels(implies(argmax(K, f, k), rule(f, k))))
    p.show(by=[argmax_calibrates_rule(), rule_calibrates_argmax()])


_predicted = pred(Psi(f))
_follows_predictor = _on_labels(implies(rule(f, k) & label(K, _predicted), eq(k, _predicted)))


@lemma(
    "targets.predictor-calibrates-rule",
    given=[*zero_one_setting, calibrated_by(K, _set, pred), _follows_predictor],
    then=_calibrated,
)
def predictor_calibrates_rule(p: Proof) -> None:
    """A rule that follows a calibrated predictor is calibrated, since the losses of a misleading
    sequence would be a minimising sequence along which the predictor is always wrong."""
    p.by_contradiction()
    p.obtain([q, F_n, g], misleading_sequence(N=K))
    losses = lam(n, Psi(F_n(n)))
    with p.proving(always(_set(losses(n)))):
        p.use(loss_set_member(f=F_n(n), z=losses(n)))
    p.use(optimum_on_hull(f0=F_n(0)), by=naturals.zero)
    p.have(minimising(K, _set, q, losses), by=minimising)
    right = p.obtain(m, p.at(calibrated_by(K, _set, pred), losses, q))
    p.obtain(n, naturals.archimedean(b=m))
    p.use(zero_one_regret(b=g(n)))
    p.have(label(K, pred(losses(n))), by=[p.use(right(n)), argmax])
    p.use(p.at(_follows_predictor, F_n(n), g(n)))
