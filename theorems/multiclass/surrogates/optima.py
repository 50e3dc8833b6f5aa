"""Tools for concrete surrogates: vectors with few distinct entries, and optimal scores."""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmin, each, label, small_labels, small_naturals, small_sums
from theorems.analysis.sums import sum_change_one, sum_linear, sum_padded, total, z
from theorems.multiclass.definitions import C, Psi, admissible, calibrated_set, equivariant, f
from theorems.multiclass.definitions import inner, least_risk, loss_set, normal, q, simplex
from theorems.multiclass.definitions import surrogate
from theorems.multiclass.geometry.admissibility import wrong_optimum
from theorems.multiclass.geometry.simplex import in_closure, inner_shift, likeliest_exists
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric, scores_greatest
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.symbols import a, b, c, k
from verify.logic import Proof, Term, all_of, eq, forall, functions, if_else, iff, implies, lam
from verify.logic import lemma
from verify.trusted.kernel.terms import TermLike

_set = loss_set(K, C, Psi)
(other,) = functions("f1")


def vector(*entries: TermLike, rest: TermLike = 0) -> Term:
    """The vector that begins with these entries, and has `rest` at every other place."""
    value = rest
    for place, entry in reversed(list(enumerate(entries))):
        value = if_else(eq(k, place), entry, value)
    return lam(k, value)


@lemma(
    "multiclass.three-labels",
    given=[natural(K), K >= 3, each(implies(k >= 3, eq(q(k), 0)))],
    then=iff(simplex(K, q), all_of(q(0) >= 0, q(1) >= 0, q(2) >= 0, eq(q(0) + q(1) + q(2), 1)))
    & forall(z, eq(inner(K, q, z), q(0) * z(0) + q(1) * z(1) + q(2) * z(2))),
)
def three_labels(p: Proof) -> None:
    """Probabilities that rest on the first three labels behave as if there were no others."""
    p.use(small_naturals())
    with p.proving(forall(z, eq(inner(K, q, z), q(0) * z(0) + q(1) * z(1) + q(2) * z(2)))):
        terms = lam(k, q(k) * z(k))
        with p.proving(each(implies(k >= 3, eq(terms(k), 0)))):
            p.show(by=p.times(q(k), z(k)))
        p.use(sum_padded(n=3, g=terms))
        p.show(by=[inner, small_sums(g=terms)])
    p.use(sum_padded(n=3, g=q))
    with p.proving(each(implies(all_of(q(0) >= 0, q(1) >= 0, q(2) >= 0), q(k) >= 0))):
        p.show(by=small_labels())
    p.show(by=[simplex, small_sums(g=q)])


@lemma(
    "multiclass.inner-single",
    given=[simplex(K, q), label(K, a), each(eq(k, a) | eq(z(k), c))],
    then=eq(inner(K, q, z), q(a) * z(a) + (1 - q(a)) * c),
)
def inner_single(p: Proof) -> None:
    """The conditional risk when all labels but one have the same loss."""
    terms, level = lam(k, q(k) * z(k)), lam(k, c * q(k))
    mass = p.have(natural(K) & eq(total(K, q), 1), by=simplex)
    with p.proving(each(eq(k, a) | eq(terms(k), level(k)))):
        p.show(by=p.times(q(k), eq(z(k), c)))
    p.use(sum_change_one(g=terms, h=level))
    p.use(sum_linear(z=level, g=q, h=q, a=c, b=0, c=0))
    p.show(by=[inner, mass, p.times(eq(total(K, q), 1), c)])


@lemma(
    "multiclass.inner-single-lower",
    given=[simplex(K, q), label(K, a), each(z(k) >= if_else(eq(k, a), b, c))],
    then=inner(K, q, z) >= q(a) * b + (1 - q(a)) * c,
)
def inner_single_lower(p: Proof) -> None:
    """The conditional risk when one label loses at least b, and the others at least c."""
    floor = lam(k, if_else(eq(k, a), b, c))
    p.use(inner_single(z=floor))
    p.use(inner_shift(z=floor, v=z, c=0))
    p.show(by=p.times(q(a), eq(floor(a), b)))


@lemma(
    "multiclass.inner-constant",
    given=[simplex(K, q), each(eq(z(k), c))],
    then=eq(inner(K, q, z), c),
)
def inner_constant(p: Proof) -> None:
    """A loss that is the same on every label is its own mean."""
    p.obtain(a, likeliest_exists())
    p.use(inner_single())
    p.show(by=p.times(q(a), eq(z(a), c)))


@lemma(
    "multiclass.scores-optimal",
    given=[
        surrogate(K, C, Psi),
        simplex(K, q),
        C(f),
        forall(other, inner(K, q, Psi(f)) <= inner(K, q, Psi(other)), where=C(other)),
    ],
    then=eq(inner(K, q, Psi(f)), least_risk(K, _set, q)),
)
def scores_optimal(p: Proof) -> None:
    """Scores that no others beat attain the optimum over S."""
    p.use(scores_lower())
    p.use(scores_greatest(f0=f, c=inner(K, q, Psi(f))), by=simplex_size())


@lemma(
    "multiclass.wrong-scores",
    given=[
        surrogate(K, C, Psi),
        equivariant(K, C, Psi),
        C(f),
        normal(K, _set, Psi(f), q),
        argmin(K, Psi(f), b),
        label(K, a),
        q(b) < q(a),
    ],
    then=~admissible(K, _set) & ~calibrated_set(K, _set),
)
def wrong_scores(p: Proof) -> None:
    """Optimal scores whose least loss is on an unlikely label rule out every predictor."""
    p.use(loss_set_member(z=Psi(f)))
    shape = [loss_set_nonnegative(), loss_set_symmetric(), in_closure(S=_set, z=Psi(f))]
    p.use(wrong_optimum(S=_set, z=Psi(f)), by=shape)
