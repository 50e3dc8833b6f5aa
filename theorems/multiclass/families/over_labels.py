"""Sums and maxima over all labels, or over the labels other than the true one.

These are the rules by which a typed formula is shown to treat all labels alike, and is brought
into the form of a family.
"""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import natural, nondecreasing, sup
from theorems.analysis.sums import K, each, exchange, greatest_among, label, small_labels
from theorems.analysis.sums import small_naturals, sum_change_one, sum_linear, sum_single
from theorems.analysis.sums import sum_swapped, total, z
from theorems.multiclass.definitions import f, y
from theorems.multiclass.surrogates.methods import without
from theorems.symbols import a, b, c, g, h, i, j, k
from verify.logic import Proof, Term, all_of, eq, exists, forall, if_else, lam, lemma, maximum, ne

classes = [natural(K), K >= 2]


def sum_others(terms: Term, true: Term = y) -> Term:
    return total(K, without(terms, true))


def max_others(terms: Term, true: Term = y) -> Term:
    return sup(lam(k, label(K, k) & ne(k, true)), terms)


def _attains(value: Term, *conditions: Term) -> Term:
    """Some label that meets the conditions has this value of g, and none has more."""
    among = lam(k, all_of(label(K, k), *conditions))
    return exists(j, among(j), eq(value, g(j)), forall(k, g(k) <= value, where=among(k)))


@lemma("multiclass.max-others-attained", given=classes, then=_attains(max_others(g), ne(k, y)))
def others_attained(p: Proof) -> None:
    """The maximum over the other labels is attained."""
    rival = if_else(eq(y, 0), 1, 0)
    p.obtain(j, greatest_among(A=lam(k, ne(k, y)), z=g, b=rival), by=small_naturals)
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=lam(k, label(K, k) & ne(k, y)), s=j, b=g(j)))
    p.show(witness=[j])


@lemma(
    "multiclass.max-apart",
    given=[*classes, label(K, y)],
    then=eq(sup(label(K), g), maximum(g(y), max_others(g))),
)
def max_apart(p: Proof) -> None:
    """The maximum over all labels is that of the true label and the others."""
    p.obtain(j, others_attained())
    greatest = maximum(g(y), g(j))
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=label(K), s=if_else(g(y) < g(j), j, y), b=greatest))


@lemma(
    "multiclass.sum-apart",
    given=[natural(K), label(K, y)],
    then=eq(total(K, g), g(y) + sum_others(g)),
)
def sum_apart(p: Proof) -> None:
    """The sum over all labels is the term of the true label and those of the others."""
    p.use(sum_change_one(h=without(g, y), a=y))


_moved, _image = lam(k, g(exchange(a, b, k))), exchange(a, b, y)


@lemma(
    "multiclass.others-swapped",
    given=[*classes, label(K, a), label(K, b), label(K, y)],
    then=all_of(
        eq(total(K, _moved), total(K, g)),
        eq(sum_others(_moved), sum_others(g, _image)),
        eq(sup(label(K), _moved), sup(label(K), g)),
        eq(max_others(_moved), max_others(g, _image)),
    ),
)
def others_swapped(p: Proof) -> None:
    """No sum or maximum changes when two labels exchange their names."""
    p.use(sum_swapped(h=_moved))
    p.have(
        eq(sum_others(_moved), sum_others(g, _image)), by=[sum_apart(g=_moved), sum_apart(y=_image)]
    )
    with p.proving(eq(max_others(_moved), max_others(g, _image))):
        after = p.obtain(i, others_attained(g=_moved))
        before = p.obtain(j, others_attained(y=_image))
        p.show(by=[after(exchange(a, b, j)), before(exchange(a, b, i))])
    p.show(by=[max_apart(g=_moved), max_apart(y=_image)])


@lemma(
    "multiclass.others-linear",
    given=[natural(K), label(K, y), each(eq(z(k), a * g(k) + b * h(k) + c))],
    then=eq(sum_others(z), a * sum_others(g) + b * sum_others(h) + c * (K - 1)),
)
def others_linear(p: Proof) -> None:
    """Sums over the other labels are linear."""
    p.use(sum_linear())
    own = p.have(eq(z(y), a * g(y) + b * h(y) + c))
    parts = [p.use(sum_apart(g=terms)) for terms in (z, g, h)]
    p.show(by=[own, p.times(parts[1], a), p.times(parts[2], b)])


@lemma(
    "multiclass.max-rising",
    given=[*classes, nondecreasing(g)],
    then=eq(max_others(lam(k, g(f(k)))), g(max_others(f))),
)
def max_rising(p: Proof) -> None:
    """A function that never falls is greatest at the greatest score."""
    values = p.obtain(i, others_attained(g=lam(k, g(f(k)))))
    scores = p.obtain(j, others_attained(g=f))
    p.show(by=[values(j), scores(i), p.at(nondecreasing(g), f(i), f(j))])


@lemma(
    "multiclass.one-other",
    given=[eq(K, 2), label(K, y)],
    then=all_of(label(K, 1 - y), eq(sum_others(g), g(1 - y)), eq(max_others(g), g(1 - y))),
)
def one_other(p: Proof) -> None:
    """With two classes there is one other label."""
    p.have(natural(K) & label(K, 1 - y), by=[small_naturals, small_labels(k=y)])
    with p.proving(each(eq(k, y) | eq(k, 1 - y))):
        p.show(by=[small_labels(), small_labels(k=y)])
    p.use(sum_single(g=without(g, y), a=1 - y, c=0))
    p.obtain(j, others_attained())
