"""For the 0-1 target, calibration of a rule is the calibration of the multiclass theory: see
`argmax_rule` and `some_rule`."""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always
from theorems.analysis.sums import (
    K,
    argmax,
    argmax_exists,
    each,
    label,
    sum_below,
    sum_linear,
    sum_single,
    total,
    z,
)
from theorems.multiclass.definitions import (
    C,
    Psi,
    agree,
    argmax_calibrated,
    calibrated_by,
    calibrated_set,
    convex_set,
    f,
    inner,
    least_risk,
    loss_set,
    minimising,
    mixture,
    pred,
    q,
    simplex,
    v,
    y,
)
from theorems.multiclass.geometry.simplex import (
    inner_agree,
    inner_mixture,
    likeliest_exists,
    simplex_size,
)
from theorems.multiclass.risks.bayes_rule import largest_entry
from theorems.multiclass.risks.distributions import largest, mistake
from theorems.multiclass.surrogates.argmax import common_gap
from theorems.multiclass.surrogates.loss_sets import (
    loss_set_bound,
    loss_set_least,
    loss_set_member,
    scores_greatest,
    start,
)
from theorems.multiclass.surrogates.optima import inner_single
from theorems.symbols import a, b, delta, g, h, j, k, m, n, t, w
from theorems.targets.concrete import optimum_below
from theorems.targets.consistency import F_n, misleading_sequence
from theorems.targets.notions import (
    L,
    always_decides,
    bounded_surrogate,
    least_surrogate_risk,
    rule,
    rule_calibrated,
    target_calibrated,
    target_regret,
)
from theorems.targets.regrets import least_cost, least_loss_between
from verify.logic import (
    Proof,
    Term,
    define,
    eq,
    exists,
    forall,
    functions,
    if_else,
    iff,
    implies,
    lam,
    lemma,
    some,
)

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
_setting = [natural(K), _zero_one, _bounded]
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
        *_setting,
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
    given=[*_setting, _on_labels(implies(argmax(K, f, k), rule(f, k))), _calibrated],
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
    given=[*_setting, _on_labels(iff(rule(f, k), argmax(K, f, k)))],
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
    given=[*_setting, calibrated_by(K, _set, pred), _follows_predictor],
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


def _excess(losses: Term) -> Term:
    return inner(K, q, losses) - _optimum


_apart = forall(
    [f, k], _excess(Psi(f)) >= delta, where=[C(f), label(K, k), rule(f, k), ~argmax(K, q, k)]
)
_unlikely = [simplex(K, q), _apart, label(K, k), ~argmax(K, q, k)]
# z pays the margin δ on each unlikely label, in proportion to the weight that v gives the label.
_pays = lam([z, v], forall([q, delta, k], delta * v(k) <= _excess(z), where=_unlikely))
_votes = lam([z, v], eq(total(K, v), 1) & _pays(z, v))
_voted = lam(z, exists(v, _votes(z, v)))


@lemma("targets.votes-mix", given=natural(K), then=convex_set(_voted))
def votes_mix(p: Proof) -> None:
    """A mixture of two loss vectors takes the mixture of their weights."""
    (other,) = functions("u")
    p.fix(z, other, w)
    p.obtain(g, _votes(z, g))
    p.obtain(h, _votes(other, h))
    p.take(mixture(w, g, h))
    p.use(sum_linear(z=mixture(w, g, h), a=w, b=1 - w, c=0))
    p.have(p.goal.args[0], by=[p.times(w, eq(total(K, g), 1)), p.times(1 - w, eq(total(K, h), 1))])
    with p.proving(p.goal.args[1]):
        paid = [p.use(p.at(_pays(*pair), q, delta, k)) for pair in ((z, g), (other, h))]
        weighted = [p.times(w, paid[0]), p.times(1 - w, paid[1])]
        mixed = p.have(eq(mixture(w, g, h, k), w * g(k) + (1 - w) * h(k)))
        p.show(by=[*weighted, p.times(delta, mixed), inner_mixture(v=other)])


_decides = always_decides(K, C, rule)
_answers = lam([z, k], forall([q, delta], delta <= K * _excess(z), where=[*_unlikely, delta > 0]))


@lemma(
    "targets.mixtures-decide",
    given=[natural(K), K > 0, _bounded, _decides, _set(z)],
    then=exists(k, label(K, k), _answers(z, k)),
)
def mixtures_decide(p: Proof) -> None:
    """A point of S is a mixture of losses of scores, and the rule's decisions at those scores vote
    with their weights. The winner has a K-th of the weight, and so pays a K-th of the margin."""
    (other,) = functions("u")
    with p.proving(forall([f, other], _voted(other), where=[C(f), agree(K, other, Psi(f))])):
        p.obtain(a, p.at(_decides, f))
        vote = lam(k, if_else(eq(k, a), 1, 0))
        p.take(vote)
        p.use(sum_single(g=vote, c=0))
        with p.proving(p.goal.args[1]):
            p.use(inner_agree(z=other, v=Psi(f)))
            p.use(optimum_on_hull(f0=f))
            p.show(by=[optimum_below(), p.at(_apart, f, k)])
    p.use(votes_mix())
    p.obtain(v, loss_set_least(T=_voted))
    p.obtain(b, argmax_exists(z=v))
    p.use(sum_below(z=v, g=v, h=v, a=0, b=0, c=v(b)), by=argmax)
    p.have(label(K, b), by=argmax)
    p.take(b)
    with p.proving(_answers(z, b)):
        paid = p.use(p.at(_pays(z, v), q, delta, b))
        p.show(by=[p.times(K, paid), p.times(delta, v(b) * K >= 1)])


@lemma(
    "targets.rule-calibrates-set",
    given=[*_setting, K > 0, _decides, _calibrated],
    then=calibrated_set(K, _set),
)
def rule_calibrates_set(p: Proof) -> None:
    """By that vote, a calibrated rule gives a calibrated predictor on all of S."""
    elected = lam([z, k], label(K, k) & _answers(z, k))
    winner = lam(z, some(k, elected(z, k)))
    with p.proving(forall(z, elected(z, winner(z)), where=_set(z))):
        p.use(mixtures_decide())
    wins = p.obtain(pred, forall(z, elected(z, pred(z)), where=_set(z)), witness=[winner])
    p.take(pred)
    p.fix(Z, q)
    apart = p.obtain(delta, p.at(_calibrated, q))
    with p.proving(_apart, fix=[f, b]):
        p.use(zero_one_regret())
        p.use(optimum_on_hull(f0=f))
        p.use(apart(f, b))
    converges = tends_to(lam(n, inner(K, q, Z(n))), _optimum)
    p.have(always(_set(Z(n))) & converges, by=minimising)
    p.obtain(t, eq(K * t, delta), witness=[delta / K])
    close = p.obtain(m, p.at(converges, t), by=p.times(K, t))
    p.take(m)
    p.fix(n)
    p.use(wins(Z(n)))
    p.use(close(n))
    p.show(by=[p.at(_answers(Z(n), pred(Z(n))), q, delta), p.times(K, _excess(Z(n)) < t)])


as_label = lam(z, if_else(label(K, pred(z)), pred(z), 0))


@lemma(
    "targets.some-rule",
    given=[*_setting, K > 0],
    then=iff(target_calibrated(K, K, L, C, Psi), calibrated_set(K, _set)),
)
def some_rule(p: Proof) -> None:
    """The set S of a surrogate is calibrated exactly if some rule is. S need not be symmetric."""
    with p.proving(implies(*p.goal.args)):
        p.obtain(rule, p.at(target_calibrated(K, K, L, C, Psi)))
        p.use(rule_calibrates_set())
    with p.proving(implies(*p.goal.args[::-1])):
        p.obtain(pred, p.at(calibrated_set(K, _set)))
        following = lam([f, k], eq(k, as_label(Psi(f))))
        with p.proving(always_decides(K, C, following), fix=[f]):
            p.show(witness=[as_label(Psi(f))], by=naturals.zero)
        p.use(predictor_calibrates_rule(rule=following))
        p.show(witness=[following])
