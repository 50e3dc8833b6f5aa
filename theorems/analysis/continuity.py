"""A convex function on ℝ is continuous, and has a minimiser if it rises on both sides."""

from theorems.analysis.compactness import extreme_value
from theorems.analysis.convexity import slopes_ordered, supporting_line, three_points
from theorems.analysis.notions import continuous_on, convex, right_slope
from theorems.analysis.tangents import continuous_from_lipschitz
from theorems.analysis.turning import slopes_increase
from theorems.symbols import a, b, c, d, g, r, s, t, u, v
from verify.logic import Proof, between, eq, exists, forall, lam, lemma


@lemma("analysis.convex-continuous", given=convex(g), then=continuous_on(g, a, b))
def convex_continuous(p: Proof) -> None:
    """A convex function on ℝ is continuous: on an interval its slopes are bounded."""
    p.let(c, 1 + abs(right_slope(g, a - 1)) + abs(right_slope(g, b + 1)))
    with p.proving(forall([s, t], g(t) - g(s) <= c * abs(s - t), where=between(a, t, b))) as fall:
        slope = right_slope(g, t)
        p.use(slopes_increase(s=a - 1))
        p.use(slopes_increase(s=t, t=b + 1))
        bounded = p.have(abs(slope) <= c, by=slopes_ordered)
        line = p.use(supporting_line(u=s, d=slope), by=slopes_ordered)
        p.show(by=[bounded, line], only=True)
    inside = [a <= s, s <= b, a <= t, t <= b]
    with p.proving(forall([s, t], abs(g(s) - g(t)) <= c * abs(s - t), where=inside)):
        p.have(eq(abs(t - s), abs(s - t)))
        p.show(by=[fall(s, t), fall(t, s)])
    p.use(continuous_from_lipschitz())


@lemma(
    "analysis.rising-outwards",
    given=[convex(g), g(t) <= g(s), ((t < s) & (s <= u)) | ((u <= s) & (s < t))],
    then=g(s) <= g(u),
)
def rising_outwards(p: Proof) -> None:
    """Once a convex function has stopped falling, it does not fall further on."""
    scaled = [p.times(g(t) <= g(s), u - s), p.times(p.goal, s - t)]
    p.show(by=[three_points(a=t, t=s, b=u), three_points(a=u, t=s, b=t), *scaled])


_has_minimiser = exists(s, forall(u, g(s) <= g(u)))


@lemma(
    "analysis.valley",
    given=[convex(g), a < t, t < b, g(t) <= g(a), g(t) <= g(b)],
    then=_has_minimiser,
)
def valley(p: Proof) -> None:
    """A convex function with a value no greater than one on either side has a minimiser."""
    least = p.obtain(s, extreme_value(), by=convex_continuous())
    with p.proving(forall(u, g(s) <= g(u))):
        p.show(by=[least, rising_outwards(s=a), rising_outwards(s=b)])
    p.show(witness=[s])


_grows = forall(u, g(u) >= c * abs(u) - d)


@lemma("analysis.coercive", given=[convex(g), c > 0, _grows], then=_has_minimiser)
def coercive(p: Proof) -> None:
    """A convex function that grows at least like |u| has a minimiser."""
    p.solve(r, (r > 0) & eq(c * r, abs(g(0) + d) + 1))
    for end in (r, -r):
        p.have(eq(abs(end), r))
        p.have(g(0) <= g(end), by=p.at(_grows, end))
    p.use(valley(a=-r, t=0, b=r))


@lemma(
    "analysis.convex-combination",
    given=[convex(g), r >= 0, s >= 0],
    then=convex(lam(v, r * g(c * v) + s * g(d * v))),
)
def convex_combination(p: Proof) -> None:
    """A nonnegative combination of two stretched copies of a convex function is convex."""
    p.fix(a, b, t)
    mean, products = t * a + (1 - t) * b, []
    for weight, stretch in ((r, c), (s, d)):
        below = p.have(
            g(stretch * mean) <= t * g(stretch * a) + (1 - t) * g(stretch * b),
            by=p.at(convex(g), stretch * a, stretch * b, t),
        )
        products.append(p.times(below, weight))
    p.show(by=products)
