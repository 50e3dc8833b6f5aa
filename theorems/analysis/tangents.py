"""How to see that a given function is convex or differentiable: from its tangents."""

from theorems.analysis.notions import continuous_on, convex, has_derivative, limit_at_minus_infinity
from theorems.analysis.notions import strictly_convex
from theorems.symbols import a, b, c, d, epsilon, g, h, r, s, t, u, w
from verify.logic import Proof, all_of, define, eq, forall, lam, lemma, minimum, ne

tangent_slopes = define(
    "tangent_slopes",
    [g, h],
    forall([t, u], g(u) >= g(t) + h(t) * (u - t)),
    "At each t, the line of slope h(t) through the graph of g lies below the graph.",
    tex=r"#2 \in \partial #1",
)
_mean = w * a + (1 - w) * b


@lemma("analysis.convex-from-tangents", given=tangent_slopes(g, h), then=convex(g))
def convex_from_tangents(p: Proof) -> None:
    """A function that has a supporting line at every point is convex."""
    p.fix(a, b, w)
    left, right = (p.use(p.at(tangent_slopes(g, h), _mean, end)) for end in (a, b))
    p.show(by=[p.times(left, w), p.times(right, 1 - w)])


_strict = forall([t, u], g(u) > g(t) + h(t) * (u - t), where=ne(u, t))


@lemma(
    "analysis.strict-tangents",
    given=_strict,
    then=all_of(tangent_slopes(g, h), convex(g), strictly_convex(g)),
)
def strict_tangents(p: Proof) -> None:
    """If each supporting line touches the graph only once, the function is strictly convex."""
    with p.proving(tangent_slopes(g, h), fix=[t, u]):
        p.show(by=p.at(_strict, t, u))
    p.use(convex_from_tangents())
    with p.proving(strictly_convex(g), fix=[a, b, w]):
        p.have((a < _mean) & (_mean < b), by=[p.times(a < b, w), p.times(a < b, 1 - w)])
        left, right = (p.use(p.at(_strict, _mean, end)) for end in (a, b))
        p.show(by=[p.times(left, w), p.times(right, 1 - w)])


_remainder = g(t + u) - g(t) - d * u
_second_order = forall(u, abs(_remainder) <= c * u**2, where=abs(u) < r)


@lemma(
    "analysis.derivative-from-remainder",
    given=[r > 0, c > 0, _second_order],
    then=has_derivative(g, t, d),
)
def derivative_from_remainder(p: Proof) -> None:
    """A line that is within a multiple of u² of the graph, at a distance u, is the tangent."""
    p.fix(epsilon)
    p.solve(s, (s > 0) & eq(c * s, epsilon))
    with p.proving(forall(u, abs(_remainder) <= epsilon * abs(u), where=abs(u) < minimum(r, s))):
        p.use(p.at(_second_order, u))
        small = p.have(c * abs(u) <= epsilon, by=p.times(abs(u) < s, c))
        p.have(c * u**2 <= epsilon * abs(u), by=small, only=True)
    p.show(witness=[minimum(r, s)])


_steady = forall(u, abs(h(t + u) - h(t)) <= c * abs(u), where=abs(u) < r)


@lemma(
    "analysis.derivative-from-tangents",
    given=[tangent_slopes(g, h), r > 0, c > 0, _steady],
    then=has_derivative(g, t, h(t)),
)
def derivative_from_tangents(p: Proof) -> None:
    """Where the slopes of the supporting lines change at a bounded rate, they are derivatives."""
    with p.proving(forall(u, abs(g(t + u) - g(t) - h(t) * u) <= c * u**2, where=abs(u) < r)):
        p.use(p.at(tangent_slopes(g, h), t, t + u))
        p.use(p.at(tangent_slopes(g, h), t + u, t))
        near = p.use(p.at(_steady, u))
        p.have((h(t + u) - h(t)) * u <= c * u**2, by=near, only=True)
    p.use(derivative_from_remainder(d=h(t)))


_mirrored = lam(s, g(-s))


@lemma("analysis.convex-mirrored", given=convex(g), then=convex(_mirrored))
def convex_mirrored(p: Proof) -> None:
    """The mirror image of a convex function is convex."""
    p.fix(a, b, w)
    p.use(p.at(convex(g), -a, -b, w))


@lemma(
    "analysis.derivative-mirrored",
    given=has_derivative(g, -t, d),
    then=has_derivative(_mirrored, t, -d),
)
def derivative_mirrored(p: Proof) -> None:
    """Mirroring a function changes the sign of its derivative."""
    p.fix(epsilon)
    near = p.obtain(r, p.at(has_derivative(g, -t, d), epsilon))
    error = abs(g(-(t + u)) - g(-t) - (-d) * u)
    with p.proving(forall(u, error <= epsilon * abs(u), where=abs(u) < r)):
        p.have(eq(abs(-u), abs(u)))
        p.show(by=near(-u))
    p.show(witness=[r])


_lipschitz = forall(
    [s, t], abs(g(s) - g(t)) <= c * abs(s - t), where=[a <= s, s <= b, a <= t, t <= b]
)


@lemma("analysis.continuous-from-lipschitz", given=[c > 0, _lipschitz], then=continuous_on(g, a, b))
def continuous_from_lipschitz(p: Proof) -> None:
    """A function that changes at a bounded rate on an interval is continuous there."""
    p.fix(t, epsilon)
    p.solve(r, (r > 0) & eq(c * r, epsilon))
    close = abs(s - t) < r
    with p.proving(forall(s, abs(g(s) - g(t)) < epsilon, where=[(a <= s) & (s <= b), close])):
        p.use(p.at(_lipschitz, s, t))
        p.show(by=p.times(close, c))
    p.show(witness=[r])


_fading = forall(t, abs(g(t) - a) * -t <= c, where=t <= -1)


@lemma("analysis.limit-from-decay", given=_fading, then=limit_at_minus_infinity(g, a))
def limit_from_decay(p: Proof) -> None:
    """A function that is within c/|t| of a number tends to it as t tends to −∞."""
    p.fix(epsilon)
    p.solve(r, eq(epsilon * r, -c))
    with p.proving(forall(t, abs(g(t) - a) < epsilon, where=t <= minimum(r - 1, -1))):
        p.use(p.at(_fading, t))
        p.show(by=[p.times(t < r, epsilon), p.times(p.goal, t)])
    p.show(witness=[minimum(r - 1, -1)])
