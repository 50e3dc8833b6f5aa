"""Uniform convergence over a multiple of the convex hull of a VC class (`vc_hull`)."""

from theorems.analysis import naturals
from theorems.analysis.elementary import square_root
from theorems.analysis.euclidean import dot, squared_norm, termwise, u
from theorems.analysis.expectation import measurability
from theorems.analysis.notions import measurable, natural, unit
from theorems.analysis.powers import log_power
from theorems.analysis.sums import each, sum_constant
from theorems.definitions import finite_risk, posterior
from theorems.oracle.selection import G, f0
from theorems.oracle.variance import bounded_losses, convex_class, lipschitz_within
from theorems.sample.averages import sampled
from theorems.sample.finite_class import B, L, confident, deviates_at_most, members
from theorems.sample.massart import massart
from theorems.sample.notions import X, binary, blank, of_sample
from theorems.sample.probability import probably
from theorems.sample.sauer import each_trace, has_trace, sauer, trace, traces, vc_class, vc_values
from theorems.sample.separable import bounded_by, separable, spans
from theorems.sample.signs import below_best, correlation, for_all_signs, rademacher
from theorems.sample.signs import rademacher_below, sigma, sign_mean
from theorems.sample.uniform import uniform_deviation
from theorems.sources import LUGOSI_VAYATIS, dhillon, several
from theorems.symbols import P, U, V, d, delta, eta_X, f, k, n, phi, r, w, x
from verify.logic import FALSE, Proof, claim, define, eq, exists, forall, lam, lemma, log, power
from verify.logic import sqrt, variables
from verify.search.tactics.hints import Hint

(radius,), (T,) = variables("lambda"), variables("T", G.sort)
_scaled = lam(x, radius * f0(x))
_holds_multiples = lam(T, forall(f0, T(_scaled), where=G(f0)))
scaled_hull = define(
    "scaled_hull",
    [G, radius, f],
    forall(T, T(f), where=[convex_class(T), _holds_multiples(T)]),
    "λ times the convex hull of G: what lies in every convex class that holds λ times each member.",
    tex=r"#3 \in #2 \cdot \mathrm{conv}\, #1",
)
hull = scaled_hull(G, radius)
measurable_vc_class = [vc_class(G, d), forall(f, measurable(f), where=G(f))]
_two_valued = forall([f, x], binary(f(x)), where=G(f))


@lemma(
    "sample.hull-bounded",
    given=[*measurable_vc_class, radius >= 0, hull(f)],
    then=bounded_by(f, radius),
)
def hull_bounded(p: Proof) -> None:
    """A member of the hull is measurable, and at most λ in size."""
    p.use(vc_values())
    small = lam(f, bounded_by(f, radius))
    with p.proving(_holds_multiples(small)):
        p.use(p.at(measurable_vc_class[1], f0))
        measurability(p, _scaled)
        with p.proving(p.goal.args[1]):
            p.show(by=[p.use(p.at(_two_valued, f0, x)), radius >= 0], only=True)
    with p.proving(convex_class(small), fix=[U, V, w]):
        measurability(p, p.goal.args[0].args[1])
        with p.proving(p.goal.args[1]):
            hints: list[Hint] = [p.at(small(one).args[1], x) for one in (U, V)]
            for share, one in ((w, U), (1 - w, V)):
                hints += [p.times(share, radius - one(x)), p.times(share, radius + one(x))]
            p.show(by=[*hints, unit(w)], only=True)
    p.use(p.at(hull(f), small))


@lemma(
    "sample.hull-finite",
    given=[
        *(posterior(eta_X), *measurable_vc_class),
        *(radius >= 0, lipschitz_within(phi, L, radius), hull(f)),
    ],
    then=finite_risk(phi, P, eta_X, f),
)
def hull_finite(p: Proof) -> None:
    """So it has a finite φ-risk."""
    p.use(hull_bounded())
    p.use(bounded_losses(B=radius))


@lemma("sample.hull-nonempty", given=hull(f), then=exists(f0, G(f0)))
def hull_nonempty(p: Proof) -> None:
    """The hull of the empty class is empty."""
    p.by_contradiction()
    nothing = lam(U, FALSE)
    p.have(convex_class(nothing), by=convex_class, only=True)
    p.use(p.at(hull(f), nothing))


_complexity = sqrt(2 * d * log(n + 1) / n)


@lemma(
    "sample.vc-average",
    given=[natural(n), n >= 1, vc_class(G, d), G(f0)],
    then=(_complexity >= 0) & (rademacher(n, traces(G, X)) <= n * _complexity),
)
def vc_average(p: Proof) -> None:
    """The lemmas of Sauer and Massart bound the Rademacher average of a VC class."""
    p.use(vc_values())
    root = p.use(square_root(t=n))
    with each_trace(p, G, squared_norm(n, u) <= sqrt(n) ** 2):
        squares = lam(k, f(X(k)) ** 2)
        with p.proving(each(eq(squares(k), 1), n)):
            p.show(by=p.use(p.at(_two_valued, f, X(k))), only=True)
        p.show(by=[p.use(sum_constant(K=n, g=squares, c=1)), root, squared_norm], only=True)
    p.use(has_trace(f=f0))
    p.use(sauer())
    found = p.use(massart(A=traces(G, X), u0=trace(f0, X), r=sqrt(n), N=power(n + 1, d)))
    p.use(log_power(t=n + 1, s=d))
    size = p.let(r, d * log(n + 1))
    signs = [p.use(naturals.nonnegative(n=d)), p.inequality(log(n + 1) >= 0, where=n >= 1)]
    p.have(r >= 0, by=[size, *signs, p.times(d, log(n + 1))], only=True)
    hints: list[Hint] = [root, square_root(t=2 * r), square_root(t=2 * r / n), r >= 0, n >= 1]
    same = p.have(
        eq(sqrt(n) * sqrt(2 * r), n * sqrt(2 * r / n)) & (sqrt(2 * r / n) >= 0), by=hints, only=True
    )
    same = p.rewrite(same, p.have(eq(2 * r / n, _complexity.args[1]), by=[size, n >= 1], only=True))
    logs = p.have(eq(2 * r, 2 * log(power(n + 1, d))))
    p.show(by=[found, p.rewrite(same, logs)], only=True)


@lemma(
    "sample.hull-average",
    given=[natural(n), vc_class(G, d), G(f0), radius >= 0, hull(U)],
    then=rademacher(n, traces(hull, X)) <= radius * rademacher(n, traces(G, X)),
)
def hull_average(p: Proof) -> None:
    """Its hull has at most λ times that average."""
    p.use(vc_values())
    with each_trace(p, G, each(abs(u(k)) <= 1, n)):
        p.fix(k)
        p.show(by=p.use(p.at(_two_valued, f, X(k))), only=True)
    best = correlation(traces(G, X))
    bound = 1 * dot(n, sigma, u) <= radius * best(sigma) + 0
    with p.proving(for_all_signs(forall(u, bound, where=traces(hull, X, u)))):
        below = p.use(below_best(A=traces(G, X), b=1))
        agreement = lam(f, dot(n, sigma, trace(f, X)))
        half_space = lam(f, agreement(f) <= radius * best(sigma))
        with p.proving(_holds_multiples(half_space), fix=[f]):
            p.use(has_trace())
            member = p.use(below(trace(f, X)))
            pulled = termwise(p, p.goal.args[0] <= radius * agreement(f))
            p.show(by=[member, pulled, radius >= 0, p.times(member, radius)], only=True)
        with p.proving(convex_class(half_space), fix=[f, V, w]):
            chord = p.goal.args[0] <= w * agreement(f) + (1 - w) * agreement(V)
            hints = [termwise(p, chord), p.times(half_space(f), w), p.times(half_space(V), 1 - w)]
            p.show(by=[*hints, half_space(f), half_space(V), unit(w)], only=True)
        with each_trace(p, hull, bound):
            p.show(by=p.use(p.at(hull(f), half_space)), only=True)
    p.use(has_trace(G=hull, f=U))
    found = rademacher_below(A=traces(hull, X), u0=trace(U, X), s=1, a=radius, F=best, c=0)
    named = p.have(eq(sign_mean(n, best), p.goal.args[1].args[1]), by=rademacher, only=True)
    p.show(by=p.rewrite(p.use(found), named), only=True)


hull_bound = 2 * L * radius * _complexity + B * sqrt(log(2 / delta) / (2 * n))


@claim(
    "sample.vc-hull",
    given=[
        *(*sampled, confident, *measurable_vc_class, radius >= 0, separable(P, hull)),
        *(lipschitz_within(phi, L, radius), lam(r, spans)(radius)),
    ],
    then=probably(delta, of_sample(deviates_at_most(hull_bound, hull))),
    source=several(dhillon("§3.2"), LUGOSI_VAYATIS),
)
def vc_hull(p: Proof) -> None:
    """Take a class of ±1-valued functions of VC dimension at most d. Let φ be L-Lipschitz on [−λ,
    λ], with values in an interval of length B there. With probability 1 − δ, throughout λ times the
    convex hull, the empirical φ-risk is within 2Lλ·√(2d·log(n + 1)/n) + B·√(log(2/δ)/2n) of the
    true one. The hull must have a countable dense part, so that the supremum is measurable."""
    inside = p.obtain(members, p.at(separable(P, hull))).formula.args[0]
    p.use(p.at(inside, 0), by=p.use(naturals.zero))
    p.obtain(f0, hull_nonempty(f=members(0)))
    with p.proving(forall(f, bounded_by(f, radius), where=hull(f))):
        p.use(hull_bounded())
    rate = radius * _complexity
    with p.proving(forall(X, rademacher(n, traces(hull, X)) <= n * rate)):
        base, whole = p.use(vc_average()), p.use(hull_average(U=members(0)))
        p.show(by=[base, whole, radius >= 0, p.times(base.formula.args[1], radius)], only=True)
    hints = [p.use(vc_average(X=blank[0])), p.times(radius, _complexity)]
    p.have(rate >= 0, by=[*hints, radius >= 0], only=True)
    found = p.use(uniform_deviation(G=hull, r=radius, rho=rate))
    p.rewrite(found, p.have(eq(2 * L * rate, 2 * L * radius * _complexity), only=True))
