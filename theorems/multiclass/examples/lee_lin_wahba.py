"""Lee–Lin–Wahba with the hinge is calibrated for every number of classes."""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, argmin, argmin_exists, each, label, sum_above
from theorems.analysis.sums import sum_below, sum_linear, sum_single, sum_term, total, z
from theorems.losses.named import hinge
from theorems.multiclass.definitions import agree, calibrated_set, convex_set, f, inner, least_risk
from theorems.multiclass.definitions import llw, pred, q, simplex, sum_to_zero, v, y
from theorems.multiclass.geometry.simplex import least_greatest, likeliest_exists
from theorems.multiclass.geometry.simplex import likeliest_positive, simplex_entry, simplex_size
from theorems.multiclass.geometry.tempting import least_predictor
from theorems.multiclass.risks.bayes_rule import largest_entry, posterior_parts
from theorems.multiclass.risks.distributions import bayes_error, error, f_X, h_X, largest
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, q_X, surrogate_risk
from theorems.multiclass.risks.transfer import by_argmax, conditional_bound, gap_calibrates
from theorems.multiclass.risks.transfer import risk_transfer
from theorems.multiclass.surrogates.hinge_order import llw_order
from theorems.multiclass.surrogates.loss_sets import loss_set_least, loss_set_member, mixture_bound
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.multiclass.surrogates.methods import llw_apart, llw_nonnegative, llw_set
from theorems.multiclass.surrogates.optima import inner_single
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import P, a, k, s, t, w
from verify.logic import Proof, Term, all_of, eq, exists, forall, functions, if_else, lam, lemma
from verify.logic import together

_LLW, _scores, _set = llw(K, hinge), sum_to_zero(K), llw_set(K, hinge)
_method = {"C": _scores, "Psi": _LLW}
u, first, second = functions("u u1 u2")


def _slacks(slack: Term, losses: Term) -> Term:
    """Each loss is the sum of the other labels' slacks, which are at least 1 on average."""
    entries = each((slack(k) >= 0) & eq(losses(k), total(K, slack) - slack(k)))
    return (total(K, slack) >= K) & entries


_has_slacks = lam(z, exists(u, _slacks(u, z)))


@lemma("multiclass.llw-slacks", given=[natural(K), _set(z)], then=_has_slacks(z))
def llw_slacks(p: Proof) -> None:
    """Scores have the slacks u = (1 + f)₊, and a mixture has the mixture of the slacks."""
    p.idea(
        "The conditions on the slacks are linear, so the vectors that have slacks form a convex"
        " set."
    )
    ends = functions("z1 z2")
    with p.proving(convex_set(_has_slacks), fix=[*ends, w]):
        known = [
            p.obtain(slack, p.have(_has_slacks(end)))
            for slack, end in zip((first, second), ends, strict=True)
        ]
        mixed = lam(k, w * first(k) + (1 - w) * second(k))
        p.use(sum_linear(z=mixed, g=first, h=second, a=w, b=1 - w, c=0))
        p.use(mixture_bound(a=total(K, first), b=total(K, second), c=K))
        p.take(mixed)
        with p.proving(p.goal.args[1]):
            p.use(mixture_bound(a=first(k), b=second(k), c=0))
            shares = [
                p.times(weight, eq(end(k), total(K, slack) - slack(k)))
                for weight, end, slack in zip((w, 1 - w), ends, (first, second), strict=True)
            ]
            p.show(by=[*known, *shares])
    p.idea(
        "That set has every loss vector, since the scores add up to 0. So it contains their hull."
    )
    with p.proving(forall([f, v], _has_slacks(v), where=[_scores(f), agree(K, v, _LLW(f))])):
        slack = lam(k, hinge(-f(k)))
        p.use(sum_above(z=slack, g=f, h=f, a=1, b=0, c=1))
        p.show(witness=[slack], by=llw_apart(phi=hinge, y=...))
    p.use(loss_set_least(**_method, T=_has_slacks))


_formula = K * (1 - q(a))


@lemma(
    "multiclass.llw-lower",
    given=[simplex(K, q), argmax(K, q, a), _set(z), argmin(K, z, t)],
    then=inner(K, q, z) >= _formula + q(a) - q(t),
)
def llw_lower(p: Proof) -> None:
    """The risk is (1 − max q)·Σu + Σ(max q − q)·u, and the greatest slack is at least 1."""
    p.idea(
        "The slacks add up to at least K, so the greatest is at least 1. It belongs to the label"
        " of least loss."
    )
    p.use(simplex_size())
    p.obtain(u, llw_slacks())
    p.let(s, total(K, u))
    p.have(all_of(label(K, a), each(q(k) <= q(a))), by=argmax)
    p.have(label(K, t) & each(u(k) <= u(t)), by=argmin)
    p.use(sum_below(z=u, g=u, h=u, a=0, b=0, c=u(t)))
    p.have(u(t) >= 1, by=p.times(u(t) >= 1, K))
    p.idea("Each term of the second sum is nonnegative. Keep only that of this label.")
    regrets, terms = lam(k, (q(a) - q(k)) * u(k)), lam(k, q(k) * z(k))
    with p.proving(each(regrets(k) >= 0)):
        p.show(by=p.times(q(k) <= q(a), u(k)))
    p.use(sum_term(g=regrets, a=t))
    p.idea("What is left of the risk is (1 − max q)·Σu, and Σu ≥ K.")
    rest = lam(k, s * q(k) - q(a) * u(k))
    p.use(sum_linear(z=rest, g=q, h=u, a=s, b=-q(a), c=0))
    with p.proving(each(eq(terms(k), 1 * regrets(k) + 1 * rest(k) + 0))):
        p.show(by=p.times(q(k), eq(z(k), s - u(k))))
    p.use(sum_linear(z=terms, g=regrets, h=rest, a=1, b=1, c=0))
    p.have(eq(total(K, q), 1), by=simplex)
    p.use(simplex_entry())
    products = [
        p.times(eq(total(K, q), 1), s),
        p.times(eq(s, total(K, u)), q(a)),
        p.times(s >= K, q(a) <= 1),
        p.times(u(t) >= 1, q(t) <= q(a)),
    ]
    p.show(by=[inner, *products])


_best = lam(k, if_else(eq(k, a), K - 1, -1))
_optimum = least_risk(K, _set, q)


@lemma(
    "multiclass.llw-optimum",
    given=[simplex(K, q), argmax(K, q, a)],
    then=all_of(eq(_optimum, _formula), _scores(_best), eq(inner(K, q, _LLW(_best)), _optimum)),
)
def llw_optimum(p: Proof) -> None:
    """The optimal conditional risk is K(1 − max q). It is attained by the score K − 1 on a
    likeliest label, and −1 on the others."""
    p.use(simplex_size())
    p.use(likeliest_positive())
    p.use(sum_single(g=_best, c=-1))
    p.use(sum_single(g=lam(k, hinge(-_best(k))), c=0))
    with p.proving(each(eq(_LLW(_best, k), if_else(eq(k, a), 0, K))), fix=[y]):
        p.use(llw_apart(phi=hinge, f=_best))
    p.use(inner_single(z=_LLW(_best), c=K))
    p.have(eq(inner(K, q, _LLW(_best)), _formula), by=p.times(q(a), _LLW(_best, a)))
    p.use(scores_lower(**_method, f=_best), by=llw_nonnegative(phi=hinge))
    with p.proving(forall(z, _formula <= inner(K, q, z), where=_set(z))):
        p.obtain(t, argmin_exists())
        p.show(by=[llw_lower(), argmin, argmax])
    member = loss_set_member(**_method, f=_best, z=_LLW(_best))
    p.use(least_greatest(S=_set, v=_LLW(_best), c=_formula), by=member)


@lemma(
    "multiclass.llw-gap-on-set",
    given=[simplex(K, q), _set(z), argmin(K, z, t)],
    then=largest(K, q) - q(t) <= inner(K, q, z) - _optimum,
)
def llw_gap_on_set(p: Proof) -> None:
    """Throughout S, the excess conditional risk is at least the excess error of a least loss."""
    p.obtain(a, likeliest_exists())
    p.show(by=[llw_lower(), llw_optimum(), largest_entry()])


@lemma(
    "multiclass.llw-gap",
    given=[K >= 2, simplex(K, q), _scores(f), argmax(K, f, t)],
    then=largest(K, q) - q(t) <= inner(K, q, _LLW(f)) - _optimum,
)
def llw_gap(p: Proof) -> None:
    """If t has the greatest score, the excess conditional risk is at least max q − q(t)."""
    p.use(simplex_size())
    p.use(llw_gap_on_set(z=_LLW(f)), by=[loss_set_member(**_method, z=_LLW(f)), llw_order(y=t)])


@lemma("multiclass.llw-calibrated", given=[natural(K), K >= 2], then=calibrated_set(K, _set))
def llw_calibrated(p: Proof) -> None:
    """The set S of its loss vectors is calibrated."""
    p.obtain(pred, least_predictor())
    p.use(gap_calibrates(S=_set), by=llw_gap_on_set)
    p.show(witness=[pred])


@lemma(
    "multiclass.llw-risk-bound",
    given=[K >= 2, *by_argmax(_scores, _LLW)],
    then=error(K, P, q_X, h_X) - bayes_error(K, P, q_X)
    <= surrogate_risk(K, _LLW, P, q_X, f_X) - optimal_surrogate_risk(K, _scores, _LLW, P, q_X),
)
def llw_risk_bound(p: Proof) -> None:
    """Under every distribution, the excess error of predicting the greatest score is at most the
    excess Ψ-risk."""
    p.use(posterior_parts())
    p.use(llw_nonnegative(phi=hinge))
    with p.proving(conditional_bound(K, _scores, _LLW, lam(s, 1 * (s - 0)))):
        p.use(llw_gap())
    p.use(risk_transfer(**_method, delta=1, epsilon=0))


llw_claim = together(
    "multiclass.llw",
    "Lee–Lin–Wahba with the hinge is calibrated for every K. Its best scores single out a likeliest"
    " label, and scores that put another label on top pay at least the probability given up. So the"
    " excess error is at most the excess Ψ-risk, as for the hinge on two classes.",
    [llw_calibrated, llw_optimum, llw_gap, llw_risk_bound],
    source=several(bartlett("Different behaviors, with a bound added"), TEWARI_BARTLETT),
)
