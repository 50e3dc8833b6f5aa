"""A label of probability 0 can be added or dropped, and no other becomes tempting."""

from theorems.analysis import naturals
from theorems.analysis.notions import inf_vectors, natural
from theorems.analysis.sums import K, argmax, each, exchange, label, last_label, sum_equal, sum_step
from theorems.analysis.sums import swapped, z
from theorems.multiclass.definitions import S, agree, inner, least_risk, q, simplex, symmetric
from theorems.multiclass.geometry.exchange import swap_across, swap_optimum, swap_simplex
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.multiclass.geometry.tempting import reliable, tempting
from theorems.symbols import a, b, c, epsilon, j, k, n
from verify.logic import Proof, all_of, eq, forall, functions, if_else, iff, implies, lam, lemma, ne

(padded,) = functions("r")


_padding = [natural(n), agree(n, q, padded), eq(padded(n), 0)]


@lemma(
    "multiclass.padded-risk",
    given=_padding,
    then=all_of(
        iff(simplex(n + 1, padded), simplex(n, q)),
        forall(z, eq(inner(n + 1, padded, z), inner(n, q, z))),
        eq(least_risk(n + 1, S, padded), least_risk(n, S, q)),
    ),
)
def padded_risk(p: Proof) -> None:
    """A last label of probability 0 adds nothing to any conditional risk."""
    with p.proving(forall(z, eq(inner(n + 1, padded, z), inner(n, q, z)))) as alike:
        long, short = lam(k, padded(k) * z(k)), lam(k, q(k) * z(k))
        with p.proving(each(eq(long(k), short(k)), n)):
            p.show(by=p.times(eq(q(k), padded(k)), z(k)))
        p.use(sum_equal(K=n, g=long, h=short))
        p.show(by=[inner, sum_step(g=long), p.times(padded(n), z(n))])
    p.same(inf_vectors(S, inner(n + 1, padded)), inf_vectors(S, inner(n, q)), by=alike)
    p.use(sum_equal(K=n, g=q, h=padded))
    p.have(
        iff(simplex(n + 1, padded), simplex(n, q)),
        by=[simplex, sum_step(g=padded), last_label(k=...), naturals.successor()],
    )
    p.show(by=least_risk)


@lemma(
    "multiclass.padded-tempting",
    given=_padding,
    then=iff(tempting(n + 1, S, S, padded, b), tempting(n, S, S, q, b)),
)
def padded_tempting(p: Proof) -> None:
    """Nor does it change which labels are tempting."""
    p.use(padded_risk())
    sides = tempting(n + 1, S, S, padded, b), tempting(n, S, S, q, b)
    for first, second in (sides, sides[::-1]):
        with p.proving(implies(first, second), fix=[epsilon]):
            p.obtain(z, p.at(first, epsilon))
            p.show(witness=[z], by=last_label(k=...))


@lemma(
    "multiclass.padded-likeliest",
    given=[*_padding, simplex(n, q), label(n, b)],
    then=iff(argmax(n + 1, padded, b), argmax(n, q, b)),
)
def padded_likeliest(p: Proof) -> None:
    """Nor which are likeliest."""
    p.show(by=[argmax, last_label(k=...), simplex_entry(K=n, a=b)])


@lemma(
    "multiclass.reliable-down", given=[natural(n), reliable(n + 1, S, S)], then=reliable(n, S, S)
)
def reliable_down(p: Proof) -> None:
    """What holds of n + 1 coordinates holds of the first n: give the last label probability 0."""
    p.fix(q, b)
    longer = lam(k, if_else(k < n, q(k), 0))
    for fact in (padded_risk, padded_tempting, padded_likeliest):
        p.use(fact(r=longer))
    p.use(p.at(reliable(n + 1, S, S), longer, b))


@lemma(
    "multiclass.swap-tempting",
    given=[natural(K), symmetric(K, S), label(K, a), label(K, c), tempting(K, S, S, q, b)],
    then=tempting(K, S, S, swapped(q, a, c), exchange(a, c, b)),
)
def swap_tempting(p: Proof) -> None:
    """In a symmetric set, a tempting label stays so when two labels exchange their names."""
    p.fix(epsilon)
    p.obtain(z, p.at(tempting(K, S, S, q, b), epsilon))
    p.use(swap_across(b=c))
    p.use(swap_optimum(b=c))
    p.use(p.at(symmetric(K, S), z, a, c))
    p.show(witness=[swapped(z, a, c)])


@lemma(
    "multiclass.unused-label",
    given=[
        natural(n),
        symmetric(n + 1, S),
        reliable(n, S, S),
        simplex(n + 1, q),
        label(n + 1, a),
        label(n + 1, b),
        ne(a, b),
        eq(q(a), 0),
        tempting(n + 1, S, S, q, b),
    ],
    then=argmax(n + 1, q, b),
)
def unused_label(p: Proof) -> None:
    """If another label has probability 0, move it to the end and drop it."""
    moved = swapped(q, a, n)
    p.use(naturals.successor())
    p.use(swap_simplex(K=n + 1, b=n))
    p.use(swap_tempting(K=n + 1, c=n))
    p.let(j, exchange(a, n, b))
    p.have(label(n, j), by=[last_label(k=a), last_label(k=b)])
    p.use(padded_risk(q=moved, r=moved))
    for fact in (padded_tempting, padded_likeliest):
        p.use(fact(q=moved, r=moved, b=j))
    p.use(p.at(reliable(n, S, S), moved, j))
    top = p.have(each(moved(k) <= moved(j), n + 1), by=argmax(n + 1, moved, j))
    with p.proving(each(q(k) <= q(b), n + 1)):
        known = [label(n + 1, k), label(n + 1, a), natural(n), eq(j, exchange(a, n, b))]
        p.show(by=[top(exchange(a, n, k)), *known], only=True)
    p.show(by=argmax(n + 1, q, b).args[0])
