"""The operations that keep a function convex: sums, maxima, powers and rising compositions."""

from theorems.analysis.notions import convex, nondecreasing
from theorems.analysis.tangents import convex_from_tangents, tangent_slopes
from theorems.symbols import a, b, c, d, g, h, r, s, t, u, w
from verify.logic import Proof, eq, forall, functions, if_else, lam, lemma, maximum, ne, power

(F,) = functions("F")
_mean = w * c + (1 - w) * d
_sum = forall(s, eq(F(s), a * g(s) + b * h(s)))


@lemma("calculus.convex-sum", given=[convex(g), convex(h), a >= 0, b >= 0, _sum], then=convex(F))
def convex_sum(p: Proof) -> None:
    """A nonnegative combination of convex functions is convex."""
    p.fix(c, d, w)
    first, second = (p.use(p.at(convex(part), c, d, w)) for part in (g, h))
    values = [p.use(p.at(_sum, point)) for point in (c, d, _mean)]
    scaled = [p.times(values[0], w), p.times(values[1], 1 - w)]
    p.show(by=[p.times(first, a), p.times(second, b), *scaled])


_larger = forall(s, eq(F(s), maximum(g(s), h(s))))


@lemma("calculus.convex-maximum", given=[convex(g), convex(h), _larger], then=convex(F))
def convex_maximum(p: Proof) -> None:
    """The larger of two convex functions is convex."""
    p.fix(c, d, w)
    for part in (g, h):
        p.use(p.at(convex(part), c, d, w))
        ends = [p.times(part(c) <= F(c), w), p.times(part(d) <= F(d), 1 - w)]
        p.have(part(_mean) <= w * F(c) + (1 - w) * F(d), by=ends)


_composed = forall(s, eq(F(s), g(h(s))))


@lemma(
    "calculus.convex-composition",
    given=[convex(g), nondecreasing(g), convex(h), _composed],
    then=convex(F),
)
def convex_composition(p: Proof) -> None:
    """A rising convex function of a convex function is convex."""
    p.fix(c, d, w)
    p.use(p.at(convex(h), c, d, w))
    p.use(p.at(nondecreasing(g), h(_mean), w * h(c) + (1 - w) * h(d)))
    p.use(p.at(convex(g), h(c), h(d), w))
    values = [p.use(p.at(_composed, point)) for point in (c, d, _mean)]
    p.show(by=[p.times(values[0], w), p.times(values[1], 1 - w)])


_power = lam(s, power(maximum(0, s), r))
_slope = lam(s, if_else(s > 0, r * power(s, r - 1), 0))


@lemma("calculus.convex-power", given=r >= 1, then=convex(_power) & nondecreasing(_power))
def convex_power(p: Proof) -> None:
    """A power of the positive part, with an exponent of at least 1, is convex and never falls."""
    with p.proving(tangent_slopes(_power, _slope), fix=[t, u]):
        p.inequality(p.goal, where=r >= 1)
    p.use(convex_from_tangents(g=_power, h=_slope))
    with p.proving(nondecreasing(_power), fix=[t, u]):
        p.inequality(p.goal, where=[r >= 1, t <= u])


@lemma(
    "calculus.bounded-not-convex",
    given=[forall(s, g(s) <= c), ne(g(a), g(b))],
    then=~convex(g),
)
def bounded_not_convex(p: Proof) -> None:
    """A function that is bounded above, and is not constant, is not convex."""
    p.by_contradiction()
    for low, high in ((a, b), (b, a)):
        with p.case(g(low) < g(high)):
            # The line from the lower point through the higher one passes the bound at u.
            share = (g(high) - g(low)) / (c + 1 - g(low))
            p.have(g(high) <= c)
            scale = p.obtain(w, eq(w * (c + 1 - g(low)), g(high) - g(low)), witness=[share])
            p.have(
                (w > 0) & (w < 1), by=[p.times(w, c + 1 - g(low)), p.times(1 - w, c + 1 - g(low))]
            )
            p.obtain(u, eq(w * u + (1 - w) * low, high), witness=[low + (high - low) / w])
            p.use(p.at(convex(g), u, low, w))
            p.show(by=[scale, p.times(w, g(u) <= c)])
