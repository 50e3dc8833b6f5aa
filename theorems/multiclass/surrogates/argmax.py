"""If predicting the greatest score is calibrated, then the set S is calibrated.

S holds mixtures of loss vectors, which no scores need have. So the gap that calibration gives for
scores is first put in a linear form, which mixing preserves.
"""

from theorems.analysis.notions import natural
from theorems.analysis.subsequences import common_radius
from theorems.analysis.sums import K, argmax, argmax_exists, each, label, sum_below, sum_linear
from theorems.analysis.sums import sum_term, swapped, total, z
from theorems.multiclass.definitions import C, Psi, agree, argmax_calibrated, calibrated_set
from theorems.multiclass.definitions import convex_set, equivariant, f, inner, least_risk, loss_set
from theorems.multiclass.definitions import mixture, q, simplex, surrogate, v
from theorems.multiclass.geometry.exchange import swap_across, swap_optimum, swap_simplex
from theorems.multiclass.geometry.simplex import inner_agree, inner_mixture, least_lower
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.geometry.tempting import calibrated_iff_reliable, favoured_exchange
from theorems.multiclass.geometry.tempting import reliable, tempting
from theorems.multiclass.surrogates.loss_sets import loss_set_least, loss_set_member
from theorems.multiclass.surrogates.loss_sets import loss_set_nonnegative, loss_set_symmetric
from theorems.multiclass.surrogates.loss_sets import mixture_bound
from theorems.symbols import a, b, delta, epsilon, k, t, w
from verify.logic import Proof, Term, eq, exists, forall, if_else, lam, lemma

_set = loss_set(K, C, Psi)
_optimum = least_risk(K, _set, q)
_setting = [surrogate(K, C, Psi), equivariant(K, C, Psi), simplex(K, q), label(K, b)]


def _costs(top: Term, gap: Term) -> Term:
    """Unless the label is likeliest, scores that put it on top miss the optimum by the gap."""
    misses = inner(K, q, Psi(f)) >= _optimum + gap
    return forall(f, misses, where=[~argmax(K, q, top), C(f), argmax(K, f, top)])


def _excesses(losses: Term) -> Term:
    """For each label, the excess risk once b has taken its probability, if that is greater."""
    risk = if_else(q(b) <= q(k), inner(K, swapped(q, k, b), losses), inner(K, q, losses))
    return lam(k, risk - _optimum)


_separated = lam(z, delta <= total(K, _excesses(z)))


@lemma(
    "multiclass.common-gap",
    given=[simplex(K, q), argmax_calibrated(K, C, Psi)],
    then=exists(delta, delta > 0, each(_costs(k, delta))),
)
def common_gap(p: Proof) -> None:
    """One gap serves for all unlikely labels."""
    p.use(simplex_size())
    with p.proving(
        each(exists(delta, delta > 0, forall(t, _costs(k, t), where=t <= delta))), fix=[b]
    ):
        with p.case(argmax(K, q, b)):
            p.show(witness=[1])
        with p.case(~argmax(K, q, b)):
            p.obtain(delta, p.at(argmax_calibrated(K, C, Psi), q, b))
            p.show(witness=[delta])
    p.use(common_radius(B=lam([k, t], _costs(k, t))))


@lemma(
    "multiclass.scores-separated",
    given=[*_setting, ~argmax(K, q, b), each(_costs(k, delta)), C(f), agree(K, z, Psi(f))],
    then=_separated(z),
)
def scores_separated(p: Proof) -> None:
    """For any scores, the exchange of b with the label on top shows the gap."""
    p.idea(
        "Exchanging two probabilities leaves the optimum as it is, so every term of the sum is"
        " nonnegative."
    )
    p.use(simplex_size())
    p.use(loss_set_member())
    p.use(loss_set_nonnegative())
    p.use(loss_set_symmetric())
    with p.proving(each(_excesses(z)(k) >= 0), fix=[a]):
        p.use(least_lower(S=_set, q=swapped(q, a, b)), by=swap_simplex())
        p.show(by=[swap_optimum(S=_set), least_lower(S=_set)])
    p.idea("It is enough to bound the term of the label t with the top score.")
    p.obtain(t, argmax_exists(z=f))
    top = p.have(label(K, t) & each(f(k) <= f(t)), by=argmax(K, f, t))
    costs = p.have(each(_costs(k, delta)))
    with p.proving(delta <= _excesses(z)(t)):
        p.idea(
            "If t is less likely than b, these scores already predict wrongly. If not, they do"
            " once t and b are exchanged."
        )
        with p.case(q(t) < q(b)):
            p.have(~argmax(K, q, t), by=[argmax, q(t) < q(b), label(K, b)], only=True)
            p.use(costs(t, f))
            p.use(inner_agree(v=Psi(f)))
        with p.case(q(b) <= q(t)):
            moved = swapped(f, t, b)
            p.use(p.at(equivariant(K, C, Psi), f, t, b))
            p.have(argmax(K, moved, b), by=[argmax, top, label(K, b)], only=True)
            p.use(costs(b, moved))
            p.use(inner_agree(z=Psi(moved), v=swapped(z, t, b)))
            p.use(swap_across(a=t))
    p.use(sum_term(g=_excesses(z), a=t))


@lemma("multiclass.separated-convex", given=natural(K), then=convex_set(_separated))
def separated_convex(p: Proof) -> None:
    """That bound is linear in the losses."""
    p.fix(z, v, w)
    mixed, first, second = map(_excesses, (mixture(w, z, v), z, v))
    with p.proving(each(eq(mixed(k), w * first(k) + (1 - w) * second(k) + 0))):
        for weights, condition in ((swapped(q, k, b), q(b) <= q(k)), (q, q(b) > q(k))):
            with p.case(condition):
                p.use(inner_mixture(q=weights))
                ends = ((first, z), (second, v))
                p.show(
                    by=[p.times(w, eq(e(k), inner(K, weights, at) - _optimum)) for e, at in ends]
                )
    p.use(sum_linear(z=mixed, g=first, h=second, a=w, b=1 - w, c=0))
    p.use(mixture_bound(a=total(K, first), b=total(K, second), c=delta))


@lemma(
    "multiclass.argmax-suffices",
    given=[
        natural(K),
        K >= 2,
        surrogate(K, C, Psi),
        equivariant(K, C, Psi),
        argmax_calibrated(K, C, Psi),
    ],
    then=calibrated_set(K, _set),
)
def argmax_suffices(p: Proof) -> None:
    """If a surrogate treats all labels alike, and predicting its greatest score is calibrated, then
    its set S is calibrated."""
    p.use(loss_set_nonnegative())
    p.use(loss_set_symmetric())
    with p.proving(reliable(K, _set, _set), fix=[q, b]):
        p.by_contradiction()
        p.obtain(delta, common_gap())
        small = (epsilon > 0) & (2 * epsilon * K < delta)
        p.have(exists(epsilon, small), witness=[delta / (3 * K)], by=[delta > 0, K >= 2], only=True)
        p.obtain(epsilon, small)
        p.obtain(z, p.at(tempting(K, _set, _set, q, b), epsilon))
        with p.proving(forall([f, v], _separated(v), where=[C(f), agree(K, v, Psi(f))])):
            p.use(scores_separated(z=v))
        p.use(loss_set_least(T=_separated), by=separated_convex())
        with p.proving(each(_excesses(z)(k) <= 2 * epsilon), fix=[a]):
            p.show(by=favoured_exchange(S=_set))
        p.use(sum_below(z=_excesses(z), g=z, h=z, a=0, b=0, c=2 * epsilon))
    p.show(by=calibrated_iff_reliable(S=_set))
