"""With the hinge, each of the three methods puts its least loss on the greatest score."""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, argmax_exists, argmin, each, label, sum_below
from theorems.analysis.sums import sum_linear, sum_term, z
from theorems.losses.named import hinge
from theorems.multiclass.definitions import cs, f, llw, sum_to_zero, ww, y
from theorems.multiclass.surrogates.methods import cs_attained, cs_upper, llw_apart, ww_apart
from theorems.symbols import a, b, j, k
from verify.logic import Proof, Term, forall, iff, implies, lam, lemma

_WW, _CS, _LLW = ww(K, hinge), cs(K, hinge), llw(K, hinge)


def _ahead(losses: Term, top: Term, other: Term) -> Term:
    return (losses(top) <= losses(other)) & implies(f(other) < f(top), losses(top) < losses(other))


def _tops_ahead(losses: Term) -> Term:
    return forall([a, b], _ahead(losses, a, b), where=[argmax(K, f, a), label(K, b)])


def _same_labels(losses: Term) -> Term:
    return iff(argmin(K, losses, y), argmax(K, f, y))


@lemma("multiclass.same-order", given=[natural(K), K > 0, _tops_ahead(z)], then=_same_labels(z))
def same_order(p: Proof) -> None:
    """If a greatest score has a least loss, and any smaller score a greater one, then argmin of
    the losses is argmax of the scores."""
    with p.case(argmax(K, f, y)):
        with p.proving(each(z(y) <= z(k))):
            p.use(p.at(_tops_ahead(z), y, k))
        p.show(by=[argmin, argmax])
    with p.case(argmin(K, z, y)):
        p.obtain(a, argmax_exists(z=f))
        p.use(p.at(_tops_ahead(z), a, y), by=argmin)
        p.have(label(K, a) & each(f(k) <= f(a)), by=argmax(K, f, a))
        p.have(label(K, y) & (z(y) <= z(a)), by=argmin(K, z, y))
        p.have(argmax(K, f, y), by=argmax)


@lemma("multiclass.ww-order", given=[natural(K), K >= 2], then=_same_labels(_WW(f)))
def ww_order(p: Proof) -> None:
    """For Weston–Watkins with the hinge, the labels of least loss are those of greatest score."""
    with p.proving(_tops_ahead(_WW(f))):
        p.have(label(K, a) & (f(b) <= f(a)), by=argmax)
        high, low = (lam(k, hinge(f(at) - f(k))) for at in (a, b))
        gap = lam(k, low(k) - high(k))
        p.use(sum_linear(z=gap, g=low, h=high, a=1, b=-1, c=0))
        p.use(sum_term(g=gap))
        p.show(by=[ww_apart(phi=hinge, y=a), ww_apart(phi=hinge, y=b)])
    p.use(same_order(z=_WW(f)))


@lemma("multiclass.cs-order", given=[natural(K), K >= 2], then=_same_labels(_CS(f)))
def cs_order(p: Proof) -> None:
    """So they are for Crammer–Singer."""
    with p.proving(_tops_ahead(_CS(f))):
        p.obtain(j, cs_attained(phi=hinge, y=a))
        p.have(label(K, a) & (f(b) <= f(a)) & (f(j) <= f(a)), by=argmax)
        p.show(by=cs_upper(phi=hinge, y=b))
    p.use(same_order(z=_CS(f)))


@lemma(
    "multiclass.llw-order",
    given=[natural(K), K >= 2, sum_to_zero(K, f)],
    then=_same_labels(_LLW(f)),
)
def llw_order(p: Proof) -> None:
    """And for Lee–Lin–Wahba, where the greatest score is not negative."""
    with p.proving(_tops_ahead(_LLW(f))):
        p.have(label(K, a) & each(f(k) <= f(a)), by=argmax)
        p.use(sum_below(z=f, g=f, h=f, a=0, b=0, c=f(a)))
        p.have(f(a) >= 0, by=p.times(f(a), K))
        p.show(by=[llw_apart(phi=hinge, y=a), llw_apart(phi=hinge, y=b)])
    p.use(same_order(z=_LLW(f)))
