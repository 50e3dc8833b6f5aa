"""The methods of Weston and Watkins, Crammer and Singer, and Lee, Lin and Wahba, for any φ."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import natural
from theorems.analysis.sums import K, each, exchange, greatest_among, label, small_naturals
from theorems.analysis.sums import sum_change_one, sum_nonnegative, sum_swapped, swapped, total
from theorems.definitions import loss
from theorems.multiclass.definitions import cs, equivariant, f, llw, loss_set, sum_to_zero
from theorems.multiclass.definitions import surrogate, symmetric, unconstrained, ww, y
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric
from theorems.symbols import a, b, c, i, j, k, phi
from verify.logic import Proof, Term, all_of, eq, exists, if_else, lam, lemma, ne
from verify.trusted.kernel.terms import TermLike

_WW, _CS, _LLW = ww(K, phi), cs(K, phi), llw(K, phi)
_moved = swapped(f, a, b)


def ww_set(size: TermLike, margin_loss: Term) -> Term:
    return loss_set(size, unconstrained, ww(size, margin_loss))


def cs_set(size: TermLike, margin_loss: Term) -> Term:
    return loss_set(size, unconstrained, cs(size, margin_loss))


def llw_set(size: TermLike, margin_loss: Term) -> Term:
    return loss_set(size, sum_to_zero(size), llw(size, margin_loss))


def without(terms: Term, omitted: TermLike) -> Term:
    """The terms of a sum over all labels but one."""
    return lam(k, if_else(eq(k, omitted), 0, terms(k)))


@lemma(
    "multiclass.ww-apart",
    given=[natural(K), label(K, y)],
    then=eq(_WW(f, y), total(K, lam(k, phi(f(y) - f(k)))) - phi(0)),
)
def ww_apart(p: Proof) -> None:
    """The Weston–Watkins loss is a sum over all labels, less the term of the true one."""
    terms = lam(k, phi(f(y) - f(k)))
    p.use(sum_change_one(g=terms, h=without(terms, y), a=y))
    p.show(by=ww)


@lemma(
    "multiclass.llw-apart",
    given=[natural(K), label(K, y)],
    then=eq(_LLW(f, y), total(K, lam(k, phi(-f(k)))) - phi(-f(y))),
)
def llw_apart(p: Proof) -> None:
    """So is the Lee–Lin–Wahba loss."""
    terms = lam(k, phi(-f(k)))
    p.use(sum_change_one(g=terms, h=without(terms, y), a=y))
    p.show(by=llw)


@lemma(
    "multiclass.cs-attained",
    given=[natural(K), K >= 2],
    then=exists(
        j,
        label(K, j),
        ne(j, y),
        eq(_CS(f, y), phi(f(y) - f(j))),
        each(eq(k, y) | (phi(f(y) - f(k)) <= _CS(f, y))),
    ),
)
def cs_attained(p: Proof) -> None:
    """The Crammer–Singer loss is the loss against some other label, and no other gives more."""
    terms, rivals = lam(k, phi(f(y) - f(k))), lam(k, label(K, k) & ne(k, y))
    rival = if_else(eq(y, 0), 1, 0)
    p.obtain(j, greatest_among(A=lam(k, ne(k, y)), z=terms, b=rival), by=small_naturals)
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=rivals, g=terms, s=j, b=terms(j)))
    p.show(witness=[j], by=cs)


@lemma(
    "multiclass.cs-upper",
    given=[natural(K), K >= 2, label(K, a), ne(a, y)],
    then=phi(f(y) - f(a)) <= _CS(f, y),
)
def cs_upper(p: Proof) -> None:
    """It is at least the loss against any one other label."""
    p.obtain(j, cs_attained())


@lemma(
    "multiclass.cs-value",
    given=[natural(K), K >= 2, each(eq(k, y) | eq(phi(f(y) - f(k)), c))],
    then=eq(_CS(f, y), c),
)
def cs_value(p: Proof) -> None:
    """If the loss is the same against every other label, that is its value."""
    p.obtain(j, cs_attained())


@lemma(
    "multiclass.ww-nonnegative",
    given=[natural(K), loss(phi)],
    then=surrogate(K, unconstrained, _WW),
)
def ww_nonnegative(p: Proof) -> None:
    """A nonnegative φ gives a nonnegative Weston–Watkins loss."""
    p.fix(f, y)
    p.use(sum_nonnegative(g=without(lam(k, phi(f(y) - f(k))), y)))
    p.show(by=ww)


@lemma(
    "multiclass.cs-nonnegative",
    given=[natural(K), K >= 2, loss(phi)],
    then=surrogate(K, unconstrained, _CS),
)
def cs_nonnegative(p: Proof) -> None:
    """A nonnegative φ gives a nonnegative Crammer–Singer loss."""
    p.fix(f, y)
    p.obtain(j, cs_attained())


@lemma(
    "multiclass.llw-nonnegative",
    given=[natural(K), loss(phi)],
    then=surrogate(K, sum_to_zero(K), _LLW),
)
def llw_nonnegative(p: Proof) -> None:
    """A nonnegative φ gives a nonnegative Lee–Lin–Wahba loss."""
    p.fix(f, y)
    p.use(sum_nonnegative(g=without(lam(k, phi(-f(k))), y)))
    p.show(by=llw)


@lemma("multiclass.ww-equivariant", given=natural(K), then=equivariant(K, unconstrained, _WW))
def ww_equivariant(p: Proof) -> None:
    """The Weston–Watkins loss treats all labels alike."""
    p.fix(f, a, b)
    with p.proving(each(eq(_WW(_moved, k), swapped(_WW(f), a, b, k))), fix=[y]):
        p.let(j, exchange(a, b, y))
        before, after = lam(k, phi(f(j) - f(k))), lam(k, phi(_moved(y) - _moved(k)))
        p.use(sum_swapped(g=before, h=after))
        p.show(by=[ww_apart(f=_moved), ww_apart(y=j)])


@lemma(
    "multiclass.cs-equivariant", given=[natural(K), K >= 2], then=equivariant(K, unconstrained, _CS)
)
def cs_equivariant(p: Proof) -> None:
    """The Crammer–Singer loss treats all labels alike."""
    p.fix(f, a, b)
    with p.proving(each(eq(_CS(_moved, k), swapped(_CS(f), a, b, k))), fix=[y]):
        p.let(c, exchange(a, b, y))
        p.obtain(i, cs_attained(f=_moved))
        p.obtain(j, cs_attained(y=c))
        p.use(cs_upper(y=c, a=exchange(a, b, i)))
        p.use(cs_upper(f=_moved, a=exchange(a, b, j)))


@lemma("multiclass.llw-equivariant", given=natural(K), then=equivariant(K, sum_to_zero(K), _LLW))
def llw_equivariant(p: Proof) -> None:
    """The Lee–Lin–Wahba loss treats all labels alike."""
    p.fix(f, a, b)
    p.use(sum_swapped(g=f, h=_moved))
    p.use(sum_swapped(g=lam(k, phi(-f(k))), h=lam(k, phi(-_moved(k)))))
    with p.proving(each(eq(_LLW(_moved, k), swapped(_LLW(f), a, b, k))), fix=[y]):
        p.let(j, exchange(a, b, y))
        p.show(by=[llw_apart(f=_moved), llw_apart(y=j)])


@lemma(
    "multiclass.methods-symmetric",
    given=[natural(K), K >= 2],
    then=all_of(*(symmetric(K, method(K, phi)) for method in (ww_set, cs_set, llw_set))),
)
def methods_symmetric(p: Proof) -> None:
    """Whatever φ is, each of the three methods has a symmetric S."""
    p.use(loss_set_symmetric(C=unconstrained, Psi=_WW), by=ww_equivariant())
    p.use(loss_set_symmetric(C=unconstrained, Psi=_CS), by=cs_equivariant())
    p.use(loss_set_symmetric(C=sum_to_zero(K), Psi=_LLW), by=llw_equivariant())
