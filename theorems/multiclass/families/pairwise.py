"""When pairwise and one-versus-all losses are regular, and so when pairwise ones are calibrated."""

from theorems.analysis import naturals
from theorems.analysis.notions import A, natural, nonincreasing
from theorems.analysis.sums import K, argmax, each, exchange, label, sum_below, sum_linear
from theorems.analysis.sums import sum_swapped, sum_term, swapped, total, z
from theorems.definitions import loss
from theorems.multiclass.definitions import C, argmax_calibrated, equivariant, f, surrogate
from theorems.multiclass.definitions import unconstrained, v, ww, y
from theorems.multiclass.families.notions import SOURCE, difference, everywhere, rounded, separable
from theorems.multiclass.families.notions import steep, u
from theorems.multiclass.families.regular import bends_little, by_sum, first, keeps_order, kinkless
from theorems.multiclass.families.regular import parted, parts_at, parts_ties, regular
from theorems.multiclass.families.regular import regular_calibrated, second
from theorems.multiclass.families.separable import OVA, separable_apart, separable_nonnegative
from theorems.multiclass.surrogates.methods import without, ww_apart, ww_equivariant, ww_nonnegative
from theorems.symbols import a, b, c, delta, epsilon, g, h, k, m, phi, r, s, t
from verify.logic import Proof, Term, claim, eq, forall, lam, lemma, minimum

_WW = ww(K, phi)
only_zero = lam(t, eq(t, 0))
pairwise_parts = [loss(phi), nonincreasing(phi), rounded(phi, everywhere)]
separable_parts = [
    loss(u),
    loss(h),
    nonincreasing(difference),
    rounded(u, everywhere),
    rounded(h, everywhere),
]
steep_on_top = steep(difference, A) & forall([f, b], A(f(b)), where=[C(f), argmax(K, f, b)])
moves = (parted(t), parted(-t), f)


def _term_bends(summand: Term) -> Term:
    up, down, now = (summand(scores) for scores in moves)
    return each(up(k) + down(k) <= 2 * now(k) + r * (1 + now(k)))


@lemma(
    "multiclass.sum-bend",
    given=[natural(K), each(v(k) + g(k) <= 2 * z(k) + r * (1 + z(k)))],
    then=total(K, v) + total(K, g) <= 2 * total(K, z) + r * (K + total(K, z)),
)
def sum_bend(p: Proof) -> None:
    """Bounds on second differences add up."""
    both = lam(k, v(k) + g(k))
    p.use(sum_below(z=both, g=z, h=z, a=2 + r, b=0, c=r))
    p.use(sum_linear(z=both, g=v, h=g, a=1, b=1, c=0))


def _add_up(p: Proof, summand: Term) -> None:
    up, down, now = map(summand, moves)
    p.use(sum_bend(v=up, g=down, z=now))


@lemma(
    "multiclass.bend-rate",
    given=[K >= 0, s > 0, t >= 0, eq(s * (K + 1), epsilon), c >= 0],
    then=s * t * (K + 1 + c) <= epsilon * t * (1 + c),
)
def bend_rate(p: Proof) -> None:
    """A rate of ε/(K + 1) for each of K + 1 terms gives a rate of ε for their sum."""
    rate = p.times(eq(s * (K + 1), epsilon), t * (1 + c))
    p.show(by=[rate, p.times(s, t), p.times(K, c), p.times(s * t, K * c)])


@lemma(
    "multiclass.pairwise-gap",
    given=[natural(K), nonincreasing(phi), label(K, a), label(K, b), f(a) <= f(b)],
    then=_WW(f, a) - _WW(f, b) >= phi(0) - phi(f(b) - f(a)),
)
def pairwise_gap(p: Proof) -> None:
    """A higher score has a smaller pairwise loss against every label."""
    lower, higher = (lam(k, phi(f(at) - f(k))) for at in (a, b))
    gaps = lam(k, lower(k) - higher(k))
    with p.proving(each(gaps(k) >= 0)):
        p.show(by=p.at(nonincreasing(phi), f(a) - f(k), f(b) - f(k)))
    p.use(sum_term(g=gaps))
    p.use(sum_linear(z=gaps, g=lower, h=higher, a=1, b=-1, c=0))
    p.show(by=[ww_apart(y=a), ww_apart(y=b)])


@lemma("multiclass.pairwise-regular", given=[natural(K), *pairwise_parts], then=regular(K, _WW))
def pairwise_regular(p: Proof) -> None:
    """A pairwise loss is regular if φ never rises and has no convex kink."""
    p.use(ww_nonnegative())
    p.use(ww_equivariant())
    with p.proving(keeps_order(K, _WW), fix=[f, a, b]):
        p.show(by=[pairwise_gap(), p.at(nonincreasing(phi), 0, f(b) - f(a))])
    with p.proving(kinkless(K, _WW), fix=[epsilon]):
        p.use(naturals.nonnegative(n=K))
        p.obtain(m, (m > 0) & eq(m * (K + 1), epsilon), witness=[epsilon / (K + 1)])
        bends = p.obtain(delta, p.at(rounded(phi, everywhere), m / 2))
        p.take(delta / 2)
        with p.proving(bends_little(_WW, epsilon, delta / 2)):
            summand = lam(f, without(lam(k, phi(f(y) - f(k))), y))
            p.let(r, m * t)
            p.have(r >= 0, by=p.times(m, t))
            with p.proving(_term_bends(summand)):
                margin, up = f(y) - f(k), parted(t)
                bent = bends(margin, up(y) - up(k) - margin, 2 * t)
                p.show(by=[bent, p.times(eq(r, m * t), phi(margin))])
            _add_up(p, summand)
            p.have(_WW(f, y) >= 0, by=surrogate)
            p.use(bend_rate(s=m, c=_WW(f, y)))
            unfolded = p.have(eq(_WW(f, y), total(K, summand(f))), by=ww)
            p.show(by=[ww, p.times(unfolded, r), p.times(eq(r, m * t), K + 1 + _WW(f, y))])


@lemma(
    "multiclass.pairwise-parts-ties",
    given=[natural(K), nonincreasing(phi), steep(phi, only_zero)],
    then=parts_ties(K, C, _WW),
)
def pairwise_parts_ties(p: Proof) -> None:
    """It parts ties if φ falls at 0."""
    falls = p.obtain([c, delta], p.have(steep(phi, only_zero)))
    p.take(c, delta)
    with p.proving(parts_at(_WW, c, delta)):
        up = parted(t)
        p.have(f(a) <= f(b), by=argmax)
        p.use(pairwise_gap(f=up))
        p.show(by=[falls(0, t), p.at(nonincreasing(phi), t, up(b) - up(a))])


@lemma("multiclass.separable-regular", given=[natural(K), *separable_parts], then=regular(K, OVA))
def separable_regular(p: Proof) -> None:
    """A one-versus-all loss is regular if u − h never rises and neither part has a convex kink."""
    p.use(separable_nonnegative(C=unconstrained))
    p.idea(
        "The loss is u − h of the own score plus a symmetric sum, which gives the order and the"
        " symmetry."
    )
    with p.proving(keeps_order(K, OVA), fix=[f, a, b]):
        falls = p.at(nonincreasing(difference), f(a), f(b))
        p.show(by=[separable_apart(y=a), separable_apart(y=b), falls])
    with p.proving(equivariant(K, unconstrained, OVA), fix=[f, a, b]):
        moved = swapped(f, a, b)
        p.use(sum_swapped(g=lam(k, h(f(k))), h=lam(k, h(moved(k)))))
        with p.proving(each(eq(OVA(moved, k), swapped(OVA(f), a, b, k))), fix=[y]):
            p.show(by=[separable_apart(f=moved), separable_apart(y=exchange(a, b, y))])
    p.idea("Each of the K terms bends little over a short step, and so does their sum.")
    with p.proving(kinkless(K, OVA), fix=[epsilon]):
        p.use(naturals.nonnegative(n=K))
        p.obtain(m, (m > 0) & eq(m * (K + 1), epsilon), witness=[epsilon / (K + 1)])
        own = p.obtain(first, p.at(rounded(u, everywhere), m))
        other = p.obtain(second, p.at(rounded(h, everywhere), m))
        p.take(minimum(first, second))
        with p.proving(bends_little(OVA, epsilon, minimum(first, second))):
            summand = lam(f, without(lam(k, h(f(k))), y))
            p.let(r, m * t)
            p.have(r >= 0, by=p.times(m, t))
            with p.proving(_term_bends(summand)):
                bent = other(f(k), parted(t)(k) - f(k), t)
                p.show(by=[bent, p.times(eq(r, m * t), h(f(k)))])
            _add_up(p, summand)
            up, down, now = (u(scores(y)) for scores in moves)
            bent = own(f(y), parted(t)(y) - f(y), t)
            p.have(up + down <= 2 * now + r * (1 + now), by=[bent, p.times(eq(r, m * t), now)])
            p.have(OVA(f, y) >= 0, by=surrogate)
            p.use(bend_rate(s=m, c=OVA(f, y)))
            unfolded = p.have(eq(OVA(f, y), now + total(K, summand(f))), by=separable)
            p.show(by=[separable, p.times(unfolded, r), p.times(eq(r, m * t), K + 1 + OVA(f, y))])


@lemma(
    "multiclass.separable-parts-ties",
    given=[natural(K), nonincreasing(difference), steep_on_top],
    then=parts_ties(K, C, OVA),
)
def separable_parts_ties(p: Proof) -> None:
    """It parts ties if u − h falls wherever the top score may be."""
    falls = p.obtain([c, delta], p.have(steep(difference, A)))
    p.take(c, delta)
    with p.proving(parts_at(OVA, c, delta)):
        up = parted(t)
        p.have((f(a) <= f(b)) & A(f(b)), by=argmax)
        for at in (a, b):
            p.use(separable_apart(f=up, y=at))
        p.show(by=[falls(f(b), t), p.at(nonincreasing(difference), up(a), f(b))])


@claim(
    "multiclass.pairwise",
    given=[natural(K), *pairwise_parts, steep(phi, only_zero), by_sum(K, C)],
    then=argmax_calibrated(K, C, _WW),
    source=SOURCE,
)
def pairwise(p: Proof) -> None:
    """The Weston–Watkins construction is calibrated if φ, convex or not, never rises, falls at 0
    and has no convex kink. The hinge fails only by its kink.
    """
    p.use(pairwise_regular())
    p.use(pairwise_parts_ties())
    p.use(regular_calibrated(Psi=_WW))
