"""Class probabilities, the conditional risk ⟨q, z⟩, and its infimum over a set."""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always
from theorems.analysis.sums import K, argmax, argmax_exists, each, label, small_labels
from theorems.analysis.sums import small_naturals, small_sums, sum_below, sum_empty, sum_equal
from theorems.analysis.sums import sum_linear, sum_term, total, z
from theorems.multiclass.definitions import S, agree, closure, inner, least_risk, minimising
from theorems.multiclass.definitions import mixture, nonnegative, q, simplex, v
from theorems.symbols import a, c, epsilon, h, k, m, n, w
from verify.logic import Proof, all_of, between, eq, exists, forall, iff, lam, lemma


@lemma(
    "multiclass.simplex-entry",
    given=[simplex(K, q), label(K, a)],
    then=natural(K) & between(0, q(a), 1),
)
def simplex_entry(p: Proof) -> None:
    """A probability lies in [0, 1]."""
    p.show(by=[simplex, sum_term(g=q)])


@lemma("multiclass.simplex-size", given=simplex(K, q), then=natural(K) & (K >= 1))
def simplex_size(p: Proof) -> None:
    """There is at least one class."""
    p.show(by=[simplex, sum_empty(g=q), naturals.cases(n=K)])


@lemma(
    "multiclass.likeliest-positive",
    given=[simplex(K, q), argmax(K, q, a)],
    then=label(K, a) & (q(a) > 0),
)
def likeliest_positive(p: Proof) -> None:
    """A likeliest label has positive probability."""
    p.show(by=[simplex, argmax, sum_below(z=q, g=q, h=q, a=0, b=0, c=0)])


@lemma(
    "multiclass.likeliest-exists",
    given=simplex(K, q),
    then=exists(a, argmax(K, q, a), label(K, a), q(a) > 0),
)
def likeliest_exists(p: Proof) -> None:
    """Some label is likeliest."""
    p.obtain(a, argmax_exists(z=q), by=simplex_size())
    p.show(witness=[a], by=likeliest_positive())


@lemma(
    "multiclass.inner-shift",
    given=[simplex(K, q), each(z(k) <= v(k) + c)],
    then=inner(K, q, z) <= inner(K, q, v) + c,
)
def inner_shift(p: Proof) -> None:
    """If no loss rises by more than c, neither does the conditional risk."""
    p.have(natural(K) & each(q(k) >= 0), by=simplex)
    with p.proving(each(q(k) * z(k) <= q(k) * v(k) + c * q(k))):
        p.show(by=p.times(q(k), z(k) <= v(k) + c))
    p.use(sum_below(z=lam(k, q(k) * z(k)), g=lam(k, q(k) * v(k)), h=q, a=1, b=c, c=0))
    p.show(by=[inner, p.times(p.have(eq(total(K, q), 1), by=simplex), c)])


@lemma(
    "multiclass.inner-agree",
    given=[natural(K), agree(K, z, v)],
    then=eq(inner(K, q, z), inner(K, q, v)),
)
def inner_agree(p: Proof) -> None:
    """The conditional risk depends on the K losses alone."""
    with p.proving(each(eq(q(k) * z(k), q(k) * v(k)))):
        p.show(by=p.times(q(k), eq(z(k), v(k))))
    p.use(sum_equal(g=lam(k, q(k) * z(k)), h=lam(k, q(k) * v(k))))
    p.show(by=inner)


@lemma(
    "multiclass.inner-term",
    given=[simplex(K, q), each(z(k) >= 0), label(K, a)],
    then=between(0, q(a) * z(a), inner(K, q, z)),
)
def inner_term(p: Proof) -> None:
    """The conditional risk is at least the share of any one label."""
    with p.proving(each(q(k) * z(k) >= 0)):
        p.show(by=[simplex, p.times(q(k), z(k))])
    p.use(sum_term(g=lam(k, q(k) * z(k))), by=simplex)
    p.show(by=inner)


@lemma(
    "multiclass.inner-mixture",
    given=natural(K),
    then=eq(inner(K, q, mixture(w, z, v)), w * inner(K, q, z) + (1 - w) * inner(K, q, v)),
)
def inner_mixture(p: Proof) -> None:
    """The conditional risk is linear in the losses."""
    mixed, first, second = (lam(k, q(k) * losses(k)) for losses in (mixture(w, z, v), z, v))
    with p.proving(each(eq(mixed(k), w * first(k) + (1 - w) * second(k)))):
        p.show(by=p.times(q(k), eq(mixture(w, z, v, k), w * z(k) + (1 - w) * v(k))))
    p.use(sum_linear(z=mixed, g=first, h=second, a=w, b=1 - w, c=0))
    unfolded = [
        p.have(eq(inner(K, q, losses), total(K, terms)), by=inner)
        for losses, terms in ((z, first), (v, second))
    ]
    p.show(by=[inner, *(p.times(w, fact) for fact in unfolded)])


@lemma(
    "multiclass.inner-small",
    then=eq(inner(2, q, z), q(0) * z(0) + q(1) * z(1))
    & eq(inner(3, q, z), q(0) * z(0) + q(1) * z(1) + q(2) * z(2)),
)
def inner_small(p: Proof) -> None:
    """The conditional risk for two and for three classes, written out."""
    p.show(by=[inner, small_sums(g=lam(k, q(k) * z(k)))])


@lemma(
    "multiclass.simplex-small",
    then=all_of(
        iff(simplex(2, q), all_of(q(0) >= 0, q(1) >= 0, eq(q(0) + q(1), 1))),
        iff(simplex(3, q), all_of(q(0) >= 0, q(1) >= 0, q(2) >= 0, eq(q(0) + q(1) + q(2), 1))),
    ),
)
def simplex_small(p: Proof) -> None:
    """The simplex for two and for three classes, written out."""
    p.show(by=[simplex, small_sums(g=q), small_labels, small_naturals])


@lemma(
    "multiclass.least-lower",
    given=[nonnegative(K, S), simplex(K, q), S(z)],
    then=between(0, least_risk(K, S, q), inner(K, q, z)),
)
def least_lower(p: Proof) -> None:
    """The optimal conditional risk is nonnegative, and no point of S beats it."""
    p.obtain(a, likeliest_exists())
    with p.proving(forall(v, inner(K, q, v) >= 0, where=S(v))):
        p.use(inner_term(z=v), by=nonnegative)
    for bound in (over_vectors.inf_lower, over_vectors.inf_greatest):
        p.use(bound(D=S, g=inner(K, q), s=z, b=0))
    p.show(by=least_risk)


@lemma(
    "multiclass.least-greatest",
    given=[S(v), forall(z, c <= inner(K, q, z), where=S(z))],
    then=c <= least_risk(K, S, q),
)
def least_greatest(p: Proof) -> None:
    """A lower bound throughout S is one for the optimal conditional risk."""
    p.use(over_vectors.inf_greatest(D=S, g=inner(K, q), s=v, b=c))
    p.show(by=least_risk)


@lemma("multiclass.in-closure", given=S(z), then=closure(K, S, z))
def in_closure(p: Proof) -> None:
    """A set lies in its closure."""
    p.fix(epsilon)
    p.show(witness=[z])


@lemma(
    "multiclass.closure-lower",
    given=[nonnegative(K, S), simplex(K, q), closure(K, S, z)],
    then=least_risk(K, S, q) <= inner(K, q, z),
)
def closure_lower(p: Proof) -> None:
    """No point of the closure beats the optimal conditional risk either."""
    p.by_contradiction()
    p.let(epsilon, (least_risk(K, S, q) - inner(K, q, z)) / 2)
    p.obtain(v, p.at(closure(K, S, z), epsilon))
    p.use(inner_shift(z=v, v=z, c=epsilon))
    p.use(least_lower(z=v))


@lemma(
    "multiclass.minimising-if-close",
    given=[
        nonnegative(K, S),
        simplex(K, q),
        tends_to(h, 0),
        always(S(Z(n)) & (inner(K, q, Z(n)) <= least_risk(K, S, q) + 2 * h(n))),
    ],
    then=minimising(K, S, q, Z),
)
def minimising_if_close(p: Proof) -> None:
    """A sequence in S is minimising if its excess risk is bounded by a null sequence."""
    with p.proving(tends_to(lam(n, inner(K, q, Z(n))), least_risk(K, S, q)), fix=[epsilon]):
        p.obtain(m, p.at(tends_to(h, 0), epsilon / 2))
        p.take(m)
        p.fix(n)
        p.use(least_lower(z=Z(n)))
    p.show(by=minimising)
