"""Spaces with a reproducing kernel, and the Rademacher average of a ball in one (`kernel_ball`)."""

from theorems.analysis import naturals
from theorems.analysis.elementary import square_root
from theorems.analysis.euclidean import dot, u
from theorems.analysis.notions import natural
from theorems.oracle.selection import G, f0
from theorems.sample.massart import best_scale, every_scale
from theorems.sample.notions import X, binary, blank
from theorems.sample.sauer import each_trace, has_trace, trace, traces
from theorems.sample.signs import ONES, F, both_signs, bounding, changed_sign, correlation
from theorems.sample.signs import dot_empty, dot_last, for_all_signs, ones, over_signs, rademacher
from theorems.sample.signs import sigma, sign_empty, sign_mean, sign_step, with_sign
from theorems.sources import ZHANG, dhillon, several
from theorems.symbols import POINT, RANDOM, U, V, a, b, c, f, m, n, r, s, t, x
from verify.logic import REAL, Proof, all_of, claim, define, eq, exists, forall, function, lam
from verify.logic import lemma, sqrt, variables

(inner,) = variables("inner", function(RANDOM, RANDOM, REAL))
(K,) = variables("K", function(POINT, RANDOM))
radius, kappa = variables("lambda kappa")
_plus = lam([U, c, V, x], U(x) + c * V(x))
_LAWS = [
    forall([U, c, V], G(_plus(U, c, V)), where=[G(U), G(V)]),
    forall(
        [f, U, c, V],
        eq(inner(f, _plus(U, c, V)), inner(f, U) + c * inner(f, V)),
        where=[G(f), G(U), G(V)],
    ),
    forall([U, V], eq(inner(U, V), inner(V, U)) & (inner(U, U) >= 0), where=[G(U), G(V)]),
    forall(x, G(K(x))),
    forall([f, x], eq(inner(f, K(x)), f(x)), where=G(f)),
]
reproducing_kernel = define(
    "reproducing_kernel",
    [G, inner, K],
    all_of(*_LAWS),
    "G is a vector space of predictors with an inner product, and the inner product of a member"
    " with K(x, ·) is its value at x. The space need not be complete: it may be the finite"
    " combinations of the K(x, ·), or their whole Hilbert space.",
    tex=r"#3 \text{ is a reproducing kernel of } (#1, #2)",
)
space = reproducing_kernel(G, inner, K)
bounded_kernel = [space, kappa >= 0, forall(x, K(x, x) <= kappa**2)]
ball = lam([radius, f], G(f) & (inner(f, f) <= radius**2))


@lemma("kernel.laws", given=space, then=all_of(*_LAWS))
def laws(p: Proof) -> None:
    """The definition of a reproducing kernel."""
    p.show(by=reproducing_kernel)


@lemma(
    "kernel.section",
    given=[space, G(f)],
    then=all_of(
        G(K(x)), eq(inner(f, K(x)), f(x)), eq(inner(K(x), K(x)), K(x, x)), inner(f, f) >= 0
    ),
)
def section(p: Proof) -> None:
    """K(x, ·) has the squared norm K(x, x)."""
    p.use(laws())
    member = p.use(p.at(_LAWS[3], x))
    values = [p.use(p.at(_LAWS[4], one, x)) for one in (f, K(x))]
    p.show(by=[member, *values, p.use(p.at(_LAWS[2], f, f))], only=True)


_sum = _plus(U, c, V)


@lemma(
    "kernel.square",
    given=[space, G(U), G(V)],
    then=all_of(
        G(_sum),
        inner(_sum, _sum) >= 0,
        eq(inner(_sum, _sum), inner(U, U) + 2 * c * inner(U, V) + c**2 * inner(V, V)),
    ),
)
def square(p: Proof) -> None:
    """The square of a sum."""
    p.use(laws())
    facts = [p.use(p.at(_LAWS[0], U, c, V))]
    whole, first, second = (p.use(p.at(_LAWS[1], one, U, c, V)) for one in (_sum, U, V))
    swaps = [p.use(p.at(_LAWS[2], *pair)) for pair in ((_sum, U), (_sum, V), (V, U))]
    products = [p.times(second, c), *(p.times(swap.formula.args[0], c) for swap in swaps[1:])]
    p.show(by=[*facts, whole, first, second, *swaps, *products], only=True)


is_zero = lam(U, all_of(G(U), forall(f, eq(inner(f, U), 0), where=G(f)), forall(x, eq(U(x), 0))))


@lemma("kernel.zero", given=space, then=exists(U, is_zero(U)))
def zero(p: Proof) -> None:
    """The space holds the function 0."""
    p.use(laws())
    one = K(blank[0](0))
    p.use(p.at(_LAWS[3], blank[0](0)))
    p.take(_plus(one, -1, one))
    p.use(p.at(_LAWS[0], one, -1, one))
    with p.proving(p.goal.args[1]):
        p.show(by=p.use(p.at(_LAWS[1], f, one, -1, one)), only=True)
    p.have(p.goal.args[2], only=True)


@lemma(
    "kernel.values",
    given=[*bounded_kernel, radius >= 0, ball(radius, f)],
    then=abs(f(x)) <= kappa * radius,
)
def ball_values(p: Proof) -> None:
    """On the ball of radius λ, every score is at most κλ in size: Cauchy–Schwarz."""
    facts = p.use(section())
    size = p.use(p.at(bounded_kernel[2], x))
    with p.proving(lam([t, a, b], every_scale)(abs(f(x)), radius**2, kappa**2)):
        hints = [p.use(square(U=f, V=K(x), c=side)) for side in (s, -s)]
        hints += [p.times(s, s), p.times(size, s**2), p.times(facts.formula.args[2], s**2)]
        hints += [p.times(facts.formula.args[1], s), p.have(ball(radius, f))]
        p.show(by=[facts, size, *hints], only=True)
    signs = (radius**2 >= 0) & (kappa**2 >= 0) & (kappa * radius >= 0)
    p.have(signs, by=[radius >= 0, kappa >= 0], only=True)
    p.have(radius**2 * kappa**2 <= (kappa * radius) ** 2, only=True)
    p.use(best_scale(t=abs(f(x)), a=radius**2, b=kappa**2, c=kappa * radius))


# The conjugate of the squared norm, at U + s·Σ σ(k)·K(X(k), ·), is at least F(σ).
_gain = lam([n, U, sigma, f], 2 * inner(f, U) + 2 * s * dot(n, sigma, trace(f, X)) - inner(f, f))
_capped = lam([n, U, sigma, t], forall(f, _gain(n, U, sigma, f) <= t, where=G(f)))
_below = lam([n, U, F], for_all_signs(forall(t, F(sigma) <= t, where=_capped(n, U, sigma, t))))
_growth = (s * kappa) ** 2
_holds = lam(
    n, forall([U, F], sign_mean(n, F) <= inner(U, U) + n * _growth, where=[G(U), _below(n, U, F)])
)


@lemma("kernel.second-moment", given=[*bounded_kernel, natural(n)], then=_holds(n))
def second_moment(p: Proof) -> None:
    """Each sign adds at most s²κ² to the mean squared norm, as the cross terms cancel."""
    p.use(ones)
    p.use(laws())
    with p.proving(_holds(0)):
        with p.proving(_capped(0, U, ONES, inner(U, U))):
            empty = p.use(dot_empty(sigma=ONES, u=trace(f, X)))
            p.show(by=[p.use(square(U=f, V=U, c=-1)), empty, p.times(empty, s)], only=True)
        p.show(by=[p.use(p.use(p.at(_below(0, U, F), ONES))(inner(U, U))), sign_empty()], only=True)
    with p.proving(forall(m, _holds(m + 1), where=[natural(m), _holds(m)]), fix=[m, U, F]):
        p.idea(
            "The last sign adds ±s times the kernel's section at the last point. Apply the"
            " induction to each."
        )
        point, halves = K(X(m)), [lam(sigma, F(with_sign(sigma, m, side))) for side in (1, -1)]
        length = p.use(section(f=U, x=X(m))).formula.args[2]
        size = p.have(inner(point, point) <= kappa**2, by=[length, bounded_kernel[2]], only=True)
        facts = [size, p.times(s, s), p.times(size, s**2)]
        for side, half in zip((1, -1), halves, strict=True):
            moved = _plus(U, side * s, point)
            facts.append(p.use(square(V=point, c=side * s)))
            with p.proving(_below(m, moved, half), fix=[sigma, t]):
                longer = with_sign(sigma, m, side)
                with p.proving(_capped(m + 1, U, longer, t)):
                    hints = [p.use(dot_last(n=m, c=side, u=trace(f, X)))]
                    hints.append(p.use(p.at(_LAWS[4], f, X(m))))
                    hints += [p.times(hint, s) for hint in hints]
                    hints.append(p.use(p.at(_LAWS[1], f, U, side * s, point)))
                    p.show(by=[*hints, p.use(p.at(_capped(m, moved, sigma, t), f))], only=True)
                p.have(binary(side), only=True)
                p.use(changed_sign(n=m, c=side))
                p.use(p.use(p.at(_below(m + 1, U, F), longer))(t))
            facts.append(p.use(p.at(_holds(m), moved, half)))
        p.idea("In the mean of the two, the cross terms cancel.")
        p.have(for_all_signs(eq(*[both_signs(F, m, sigma)] * 2)), only=True)
        p.show(by=[*facts, p.use(sign_step(n=m, F1=halves[0], F2=halves[1]))], only=True)
    p.use(naturals.induction(A=_holds))


_vectors = traces(ball(radius), X)


@claim(
    "sample.kernel-ball",
    given=[*bounded_kernel, radius >= 0, natural(n), n >= 1],
    then=rademacher(n, _vectors) / n <= radius * kappa / sqrt(n),
    source=several(dhillon("§3"), ZHANG),
)
def kernel_ball(p: Proof) -> None:
    """If K(x, x) ≤ κ² everywhere, the ball of radius λ in the kernel's space has a Rademacher
    complexity of at most λκ/√n. This holds on every n points, and so in the mean."""
    p.obtain(f0, zero())
    origin = p.use(p.at(is_zero(f0).args[1], f0))
    p.have(inner(f0, f0) <= radius**2, by=[origin, p.times(radius, radius)], only=True)
    p.use(has_trace(G=ball(radius), f=f0))
    average, best = rademacher(n, _vectors), correlation(_vectors)
    p.idea(
        "For each scale s, 2s times the best correlation is at most λ² plus a squared norm, whose"
        " mean is known."
    )
    with p.proving(lam([t, a, b], every_scale)(average, radius**2, n * kappa**2)):
        gain = lam(sigma, 2 * s * best(sigma) - radius**2)
        with p.proving(_below(n, f0, gain), fix=[sigma, t]):
            level = p.obtain(r, eq(2 * s * r, t + radius**2), witness=[(t + radius**2) / (2 * s)])
            with each_trace(p, ball(radius), dot(n, sigma, u) <= r) as members:
                hints = [
                    p.use(p.at(one, f)) for one in (_capped(n, f0, sigma, t), is_zero(f0).args[1])
                ]
                hints += [p.have(ball(radius, f)), p.times(p.goal, s)]
                p.show(by=[*hints, level, s > 0], only=True)
            with bounding(p, best(sigma), r, u, trace(f0, X)) as least:
                p.use(members(u))
            p.show(by=[least, level, s > 0, p.times(least, s)], only=True)
        found = p.use(p.use(second_moment())(f0, gain))
        with over_signs(p, 2 * s * sign_mean(n, best) - radius**2 <= sign_mean(n, gain)) as linear:
            p.show(only=True)
        named = p.have(eq(sign_mean(n, best), average), by=rademacher, only=True)
        p.show(by=[found, p.rewrite(linear, named), origin], only=True)
    p.idea("Choose the best s.")
    root, bound = (
        p.have((sqrt(n) > 0) & eq(sqrt(n) ** 2, n), by=[square_root(t=n), n >= 1], only=True),
        radius * kappa * sqrt(n),
    )
    sizes = [radius**2 >= 0, n * kappa**2 >= 0, bound >= 0, radius**2 * (n * kappa**2) <= bound**2]
    p.have(all_of(*sizes), by=[root, radius >= 0, kappa >= 0], only=True)
    found = p.use(best_scale(t=average, a=radius**2, b=n * kappa**2, c=bound))
    p.show(by=[found, root], only=True)
