"""Exchanging two labels, which is how the symmetry of S is used."""

from theorems.analysis.notions import greatest_lower_bound, inf_vectors, natural
from theorems.analysis.sums import K, argmax, argmin, each, exchange, label, sum_change_two
from theorems.analysis.sums import sum_equal, sum_swapped, swapped, z
from theorems.multiclass.definitions import S, agree, closure, inner, least_risk, nonnegative
from theorems.multiclass.definitions import normal, q, simplex, symmetric, v
from theorems.multiclass.geometry.simplex import closure_lower, simplex_size
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import a, b, j, k, m, w
from verify.logic import Proof, eq, exists, forall, iff, implies, lam, lemma, ne, some, together

_SOURCE = bartlett("Admissibility")
_labels = [label(K, a), label(K, b)]
_exchanged = swapped(q, a, b)


@lemma("multiclass.swap-simplex", given=[simplex(K, q), *_labels], then=simplex(K, _exchanged))
def swap_simplex(p: Proof) -> None:
    """Probabilities stay probabilities when two are exchanged."""
    p.use(sum_swapped(g=q, h=_exchanged), by=simplex)
    p.show(by=simplex)


@lemma(
    "multiclass.swap-across",
    given=[natural(K), *_labels],
    then=eq(inner(K, _exchanged, z), inner(K, q, swapped(z, a, b)))
    & eq(inner(K, _exchanged, swapped(z, a, b)), inner(K, q, z)),
)
def swap_across(p: Proof) -> None:
    """To exchange two probabilities is as good as to exchange the two losses."""
    for left, right in ((z, swapped(z, a, b)), (swapped(z, a, b), z)):
        after, before = lam(k, _exchanged(k) * left(k)), lam(k, q(k) * right(k))
        with p.proving(each(eq(after(k), before(exchange(a, b, k))))):
            p.let(j, exchange(a, b, k))
            equal = p.have(eq(_exchanged(k), q(j))), p.have(eq(left(k), right(j)))
            p.have(eq(after(k), before(j)), by=equal, only=True)
            p.rewrite(p.have(eq(after(k), before(j))), p.have(eq(j, exchange(a, b, k))))
        p.use(sum_swapped(g=before, h=after))
    p.show(by=inner)


@lemma(
    "multiclass.swap-difference",
    given=[natural(K), *_labels],
    then=eq(inner(K, _exchanged, z) - inner(K, q, z), (q(a) - q(b)) * (z(b) - z(a))),
)
def swap_difference(p: Proof) -> None:
    """What exchanging two probabilities does to the conditional risk."""
    after, before = lam(k, _exchanged(k) * z(k)), lam(k, q(k) * z(k))
    with p.proving(each(implies(eq(_exchanged(k), q(k)), eq(after(k), before(k))))):
        p.show(by=p.times(eq(_exchanged(k), q(k)), z(k)))
    with p.case(eq(a, b)):
        p.use(sum_equal(g=after, h=before))
        p.show(by=[inner, p.times(q(a) - q(b), z(b) - z(a))])
    with p.case(ne(a, b)):
        p.use(sum_change_two(g=after, h=before))
        moved = [p.times(eq(_exchanged(x), q(y)), z(x)) for x, y in ((a, b), (b, a))]
        p.show(by=[inner, *moved])


@lemma(
    "multiclass.swap-optimum",
    given=[natural(K), symmetric(K, S), *_labels],
    then=eq(least_risk(K, S, _exchanged), least_risk(K, S, q)),
)
def swap_optimum(p: Proof) -> None:
    """Over a symmetric set, exchanging two probabilities leaves the optimum as it is."""
    values = [lam(w, exists(z, S(z), eq(w, inner(K, side, z)))) for side in (_exchanged, q)]
    for first, second in (values, values[::-1]):
        with p.proving(forall(w, second(w), where=first(w))):
            p.obtain(v, p.have(first(w)))
            p.use(swap_across(z=v))
            p.show(witness=[swapped(v, a, b)], by=p.at(symmetric(K, S), v, a, b))
    lowest = [some(m, greatest_lower_bound(side, m)) for side in values]
    with p.proving(forall(w, iff(values[0](w), values[1](w)))) as alike:
        p.show(by=[p.at(forall(w, y(w), where=x(w)), w) for x, y in (values, values[::-1])])
    p.rewrite(lowest[0], p.have(eq(*values), by=alike, only=True))
    p.show(by=[least_risk, inf_vectors])


_optimal = [nonnegative(K, S), symmetric(K, S), closure(K, S, z), normal(K, S, z, q)]


@lemma("multiclass.swap-order", given=[*_optimal, *_labels, z(a) < z(b)], then=q(a) >= q(b))
def swap_order(p: Proof) -> None:
    """At an optimal point, a label of smaller loss is at least as likely."""
    p.use(simplex_size())
    p.use(closure_lower(q=_exchanged), by=swap_simplex())
    p.show(by=[swap_optimum(), swap_difference(), p.times(q(a) - q(b), z(b) - z(a))])


@lemma(
    "multiclass.swap-tie",
    given=[symmetric(K, S), normal(K, S, z, q), *_labels, eq(z(a), z(b))],
    then=normal(K, S, z, _exchanged),
)
def swap_tie(p: Proof) -> None:
    """Where two losses are equal, exchanging their probabilities gives another normal."""
    p.use(simplex_size())
    p.show(
        by=[swap_simplex(), swap_optimum(), swap_difference(), p.times(q(a) - q(b), z(b) - z(a))]
    )


swap = together(
    "multiclass.swap",
    "Over a symmetric S, exchanging two class probabilities keeps the optimal risk, and changes the"
    " risk of z by a product of two differences. So an optimal z orders the labels against their"
    " probabilities, and a tie in z brings a second normal. Every argument from symmetry below"
    " comes down to this.",
    [swap_optimum, swap_difference, swap_order, swap_tie],
    source=_SOURCE,
)


@lemma(
    "multiclass.unique-least",
    given=[*_optimal, label(K, b), each(eq(k, b) | (z(b) < z(k)))],
    then=argmax(K, q, b),
)
def unique_least(p: Proof) -> None:
    """A label whose loss is strictly the least is likeliest under every normal."""
    with p.proving(each(q(k) <= q(b))):
        p.show(by=swap_order(a=b, b=k))
    p.show(by=argmax)


@lemma(
    "multiclass.single-normal",
    given=[*_optimal, forall(v, agree(K, v, q), where=normal(K, S, z, v)), argmin(K, z, b)],
    then=argmax(K, q, b),
)
def single_normal(p: Proof) -> None:
    """Where there is only one normal, every label of least loss is likeliest under it."""
    only = p.have(forall(v, agree(K, v, q), where=normal(K, S, z, v)))
    p.have(label(K, b), by=argmin)
    with p.proving(each(q(k) <= q(b)), fix=[a]):
        with p.case(eq(z(a), z(b))):
            p.use(swap_tie())
            p.show(by=p.at(p.use(only(_exchanged)).formula, a))
        p.show(by=[argmin, swap_order(a=b, b=a)])
    p.show(by=argmax)


shortcuts = together(
    "multiclass.admissibility-shortcuts",
    "For a symmetric S, the condition of admissibility holds of itself at a point with a unique"
    " least coordinate, and at a point with a single normal. Only corners at which losses tie"
    " need to be looked at. Convexity is not needed.",
    [unique_least, single_normal],
    source=several(_SOURCE, TEWARI_BARTLETT),
)
