"""The set S of a surrogate is calibrated exactly if some rule is: `some_rule`.

A rule speaks only of scores, and a predictor of all mixtures of their losses. At a mixture, the
rule's decisions vote.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always
from theorems.analysis.sums import K, argmax, argmax_exists, label, sum_below, sum_linear
from theorems.analysis.sums import sum_single, total, z
from theorems.multiclass.definitions import C, Psi, agree, calibrated_set, convex_set, f, inner
from theorems.multiclass.definitions import least_risk, loss_set, minimising, mixture, pred, q
from theorems.multiclass.definitions import simplex, v
from theorems.multiclass.geometry.simplex import inner_agree, inner_mixture
from theorems.multiclass.surrogates.loss_sets import loss_set_least
from theorems.symbols import a, b, delta, g, h, k, m, n, t, w
from theorems.targets.concrete import optimum_below
from theorems.targets.notions import L, always_decides, bounded_surrogate, rule, rule_calibrated
from theorems.targets.notions import target_calibrated
from theorems.targets.zero_one import optimum_on_hull, predictor_calibrates_rule, zero_one_regret
from theorems.targets.zero_one import zero_one_setting
from verify.logic import Proof, Term, eq, exists, forall, functions, if_else, iff, implies, lam
from verify.logic import lemma, some

_set, _bounded = loss_set(K, C, Psi), bounded_surrogate(K, C, Psi)
_optimum, _calibrated = least_risk(K, _set, q), rule_calibrated(K, K, L, C, Psi, rule)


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
    given=[*zero_one_setting, K > 0, _decides, _calibrated],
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
    given=[*zero_one_setting, K > 0],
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
