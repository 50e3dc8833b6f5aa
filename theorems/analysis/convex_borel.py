"""A convex function on the line keeps a measurable function measurable."""

from theorems.analysis.convexity import slopes_ordered, supporting_line, three_points
from theorems.analysis.expectation import measurability
from theorems.analysis.notions import convex, left_slope, measurable
from theorems.foundations import monotone_measurable
from theorems.symbols import U, c, g, s, t, x
from verify.logic import Proof, Q, between, eq, forall, functions, lam, lemma, maximum


@lemma(
    "analysis.convex-above-tangent",
    given=[convex(g), eq(c, left_slope(g, 0)), between(0, s, t) | between(t, s, 0)],
    then=g(s) - c * s <= g(t) - c * t,
)
def above_tangent(p: Proof) -> None:
    """A convex function draws away from a supporting line on both sides."""
    above = p.use(supporting_line(t=0, d=c, u=s), by=slopes_ordered(t=0))
    p.use(supporting_line(t=0, d=c, u=t), by=slopes_ordered(t=0))
    with p.case(eq(s, 0)):
        p.show()
    for side, low, high in ((s > 0, Q(0), t), (s < 0, t, Q(0))):
        with p.case(side):
            chord = p.use(three_points(a=low, t=s, b=high))
            products = [p.times(above, t - s), p.times(p.goal, s)]
            p.show(
                by=[chord, above, side, between(0, s, t) | between(t, s, 0), *products], only=True
            )


@lemma(
    "analysis.convex-measurable", given=[convex(g), measurable(U)], then=measurable(lam(x, g(U(x))))
)
def convex_measurable(p: Proof) -> None:
    """A convex function is Borel: it is a line plus two monotone functions."""
    p.idea("Subtract a tangent at 0. What is left grows with the distance from 0, on either side.")
    p.let(c, left_slope(g, 0))
    excess = lam(t, g(t) - c * t)
    right, left = lam(t, excess(maximum(t, 0))), lam(t, excess(-maximum(t, 0)))
    with p.proving(forall([s, t], right(s) <= right(t), where=s <= t)):
        p.use(above_tangent(s=maximum(s, 0), t=maximum(t, 0)))
    with p.proving(forall([s, t], left(s) <= left(t), where=s <= t)):
        p.use(above_tangent(s=-maximum(s, 0), t=-maximum(t, 0)))
    p.idea("Each side is monotone, and so measurable.")
    measurability(p, lam(x, -U(x)))
    halves = functions("g1 g2")
    for name, half, score in zip(halves, (right, left), (U, lam(x, -U(x))), strict=True):
        p.use(monotone_measurable(g=half, U=score))
        p.obtain(
            name,
            measurable(lam(x, name(score(x)))) & forall(t, eq(name(t), half(t))),
            witness=[half],
        )
    p.idea("The two sides and the tangent add up to g.")
    rebuilt = lam(x, halves[0](U(x)) + halves[1](-U(x)) + c * U(x) - g(0))
    measurability(p, rebuilt)
    with p.proving(forall(x, eq(rebuilt(x), g(U(x))))) as agree:
        for side in (U(x) >= 0, U(x) < 0):
            with p.case(side):
                p.show()
    p.same(measurable(rebuilt), measurable(lam(x, g(U(x)))), by=agree)
