"""A function whose second derivative is not positive lies below its tangents: `below_tangent`."""

from theorems.analysis.notions import has_derivative
from theorems.calculus.mean_value import mean_value
from theorems.symbols import a, b, c, g, h, s, t
from verify.logic import Proof, between, eq, forall, functions, lemma, maximum, minimum

(u,) = functions("u")
_bends_down = forall(
    t,
    has_derivative(g, t, h(t)) & has_derivative(h, t, u(t)) & (u(t) <= 0),
    where=between(minimum(a, b), t, maximum(a, b)),
)


@lemma("targets.below-tangent", given=_bends_down, then=g(b) - g(a) <= h(a) * (b - a))
def below_tangent(p: Proof) -> None:
    """If the second derivative is at most 0 between two points, the tangent at one is above the
    function at the other."""
    bends = p.have(_bends_down)
    for low, high in ((a, b), (b, a)):
        with p.case(low < high):
            # The chord has the slope at some c, and the slope falls from left to right.
            p.obtain(c, mean_value(a=low, b=high))
            left, right = (a, c) if low == a else (c, a)
            p.obtain(s, mean_value(g=h, h=u, a=left, b=right))
            p.use(bends(s))
            falls = p.have(h(right) <= h(left), by=p.times(u(s), right - left))
            p.show(by=p.times(falls, high - low))
    with p.case(eq(a, b)):
        p.show(by=p.times(h(a), b - a))
