"""From the scores of a surrogate to its set S of loss vectors, and back."""

from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import inf_vectors, natural, unit
from theorems.analysis.sums import K, exchange, swapped, z
from theorems.multiclass.definitions import C, Psi, T, agree, convex_set, equivariant, f, hull
from theorems.multiclass.definitions import inner, least_risk, loss_set, loss_vectors, mixture
from theorems.multiclass.definitions import nonnegative, q, simplex, surrogate, symmetric, v, y
from theorems.multiclass.geometry.simplex import inner_agree, inner_mixture, least_greatest
from theorems.multiclass.geometry.simplex import least_lower, simplex_size
from theorems.symbols import a, b, c, k, w
from verify.logic import Proof, between, eq, forall, functions, lam, lemma

_vectors, _set = loss_vectors(K, C, Psi), loss_set(K, C, Psi)
_optimum = least_risk(K, _set, q)


@lemma("multiclass.loss-set-member", given=[C(f), agree(K, z, Psi(f))], then=_set(z))
def loss_set_member(p: Proof) -> None:
    """The loss vector of any scores is in S."""
    p.have(_vectors(z), witness=[f])
    p.show(by=[loss_set, hull])


@lemma("multiclass.loss-set-convex", then=convex_set(_set))
def loss_set_convex(p: Proof) -> None:
    """S is convex."""
    p.fix(z, v, w)
    p.have(hull(_vectors, z) & hull(_vectors, v), by=loss_set)
    with p.proving(hull(_vectors, mixture(w, z, v)), fix=[T]):
        for end in (z, v):
            p.use(p.at(hull(_vectors, end), T))
        p.show(by=p.at(convex_set(T), z, v, w))
    p.show(by=loss_set)


@lemma(
    "multiclass.loss-set-least",
    given=[convex_set(T), forall([f, v], T(v), where=[C(f), agree(K, v, Psi(f))]), _set(z)],
    then=T(z),
)
def loss_set_least(p: Proof) -> None:
    """S lies in any convex set that holds the loss vectors."""
    holds = p.have(forall([f, v], T(v), where=[C(f), agree(K, v, Psi(f))]))
    with p.proving(forall(v, T(v), where=_vectors(v))):
        p.obtain(f, p.have(_vectors(v)))
        p.use(holds(f, v))
    p.have(hull(_vectors, z), by=loss_set)
    p.use(p.at(hull(_vectors, z), T))


@lemma(
    "multiclass.mixture-bound",
    given=[unit(w), c <= a, c <= b],
    then=c <= w * a + (1 - w) * b,
)
def mixture_bound(p: Proof) -> None:
    """A mean of two numbers is at least their least."""
    p.show(by=[p.times(w, c <= a), p.times(1 - w, c <= b)])


@lemma(
    "multiclass.loss-set-bound",
    given=[natural(K), forall(f, c <= inner(K, q, Psi(f)), where=C(f)), _set(z)],
    then=c <= inner(K, q, z),
)
def loss_set_bound(p: Proof) -> None:
    """A linear bound on the loss vectors, with weights of any sign, holds throughout S."""
    above = lam(z, c <= inner(K, q, z))
    first, second = functions("z1 z2")
    with p.proving(convex_set(above), fix=[first, second, w]):
        p.use(inner_mixture(z=first, v=second))
        p.use(mixture_bound(a=inner(K, q, first), b=inner(K, q, second)))
    with p.proving(forall([f, v], above(v), where=[C(f), agree(K, v, Psi(f))])):
        p.use(inner_agree(z=v, v=Psi(f)))
    p.use(loss_set_least(T=above))


@lemma("multiclass.loss-set-nonnegative", given=surrogate(K, C, Psi), then=nonnegative(K, _set))
def loss_set_nonnegative(p: Proof) -> None:
    """Nonnegative losses have a nonnegative S."""
    p.fix(z, y)
    above = lam(z, z(y) >= 0)
    first, second = functions("z1 z2")
    with p.proving(convex_set(above), fix=[first, second, w]):
        p.use(mixture_bound(a=first(y), b=second(y), c=0))
    p.use(loss_set_least(T=above), by=surrogate)


@lemma("multiclass.loss-set-symmetric", given=equivariant(K, C, Psi), then=symmetric(K, _set))
def loss_set_symmetric(p: Proof) -> None:
    """A surrogate that treats all labels alike has a symmetric S."""
    p.fix(z, a, b)
    mirrored = lam(z, _set(swapped(z, a, b)))
    first, second = functions("z1 z2")
    with p.proving(convex_set(mirrored), fix=[first, second, w]):
        ends = swapped(first, a, b), swapped(second, a, b)
        p.use(loss_set_convex())
        p.use(p.at(convex_set(_set), *ends, w))
        mixed, moved = mixture(w, *ends), swapped(mixture(w, first, second), a, b)
        with p.proving(forall(k, eq(mixed(k), moved(k)))) as alike:
            p.show(by=[p.times(w, eq(e(k), e.args[1](exchange(a, b, k)))) for e in ends])
        p.same(_set(mixed), _set(moved), by=alike)
    with p.proving(forall([f, v], mirrored(v), where=[C(f), agree(K, v, Psi(f))])):
        p.use(p.at(equivariant(K, C, Psi), f, a, b))
        p.use(loss_set_member(f=swapped(f, a, b), z=swapped(v, a, b)))
    p.use(loss_set_least(T=mirrored))


@lemma(
    "multiclass.scores-lower",
    given=[surrogate(K, C, Psi), simplex(K, q), C(f)],
    then=between(0, _optimum, inner(K, q, Psi(f))),
)
def scores_lower(p: Proof) -> None:
    """No scores beat the optimal conditional risk."""
    p.use(least_lower(S=_set, z=Psi(f)), by=[loss_set_nonnegative(), loss_set_member(z=Psi(f))])


(start,) = functions("f0")


@lemma(
    "multiclass.scores-greatest",
    given=[natural(K), C(start), forall(f, c <= inner(K, q, Psi(f)), where=C(f))],
    then=c <= _optimum,
)
def scores_greatest(p: Proof) -> None:
    """A lower bound on the conditional risk of all scores is one on the optimum."""
    with p.proving(forall(z, c <= inner(K, q, z), where=_set(z))):
        p.use(loss_set_bound())
    p.use(least_greatest(S=_set, v=Psi(start)), by=loss_set_member(f=start, z=Psi(start)))


@lemma(
    "multiclass.scores-infimum",
    given=[surrogate(K, C, Psi), simplex(K, q), C(start)],
    then=eq(inf_vectors(C, lam(f, inner(K, q, Psi(f)))), _optimum),
)
def scores_infimum(p: Proof) -> None:
    """Taking the convex hull does not change the optimal conditional risk."""
    risks = lam(f, inner(K, q, Psi(f)))
    with p.proving(forall(f, _optimum <= risks(f), where=C(f))):
        p.use(scores_lower())
    p.use(over_vectors.inf_greatest(D=C, g=risks, s=start, b=_optimum))
    with p.proving(forall(f, inf_vectors(C, risks) <= risks(f), where=C(f))):
        p.use(over_vectors.inf_lower(D=C, g=risks, s=f, b=_optimum))
    p.use(scores_greatest(c=inf_vectors(C, risks)), by=simplex_size())
