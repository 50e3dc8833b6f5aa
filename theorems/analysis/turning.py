"""How the slopes of a convex function change along the line, and where it stops falling."""

from theorems.analysis.convexity import below_line_between, left_approach, right_approach
from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import convex, inf, left_slope, right_slope
from theorems.symbols import a, b, c, d, g, m, r, s, t, u
from verify.logic import Claim, Proof, eq, exists, forall, lam, lemma, maximum, minimum
from verify.logic import strictly_between

_left, _right = left_slope(g), right_slope(g)


@lemma("analysis.slopes-increase", given=[convex(g), s < t], then=_right(s) <= _left(t))
def slopes_increase(p: Proof) -> None:
    """The slopes of a convex function increase from point to point."""
    p.use(supporting_line(t=s, d=_right(s), u=t), by=slopes_ordered)
    p.use(supporting_line(t=t, d=_left(t), u=s), by=slopes_ordered)
    p.show(by=p.times(t - s, _right(s) - _left(t)))


@lemma(
    "analysis.slopes-monotone",
    given=[convex(g), s <= t],
    then=(_left(s) <= _left(t)) & (_right(s) <= _right(t)),
)
def slopes_monotone(p: Proof) -> None:
    """Each one-sided slope is nondecreasing."""
    p.show(by=[slopes_increase(), slopes_ordered])


@lemma(
    "analysis.turning-point",
    given=[convex(g), _right(a) < 0, _right(b) >= 0],
    then=exists(m, _left(m) <= 0, _right(m) >= 0, forall(t, _right(t) < 0, where=t < m)),
)
def turning_point(p: Proof) -> None:
    """A convex function that falls somewhere, but not everywhere, has a least minimiser."""
    p.idea("Let m be the infimum of the points at which the right slope is nonnegative.")
    rising = {"D": lam(t, _right(t) >= 0), "g": lam(t, t)}
    p.let(m, inf(rising["D"], rising["g"]))
    p.have(forall(t, a <= t, where=_right(t) >= 0), by=slopes_monotone(s=..., t=a))
    with p.proving(forall(t, _right(t) < 0, where=t < m)) as before:
        p.show(by=over_reals.inf_lower(**rising, s=t, b=a))
    p.idea(
        "If the right slope at m were negative, the function would still be falling a little"
        " beyond m."
    )
    with p.proving(~(_right(m) < 0)):
        p.obtain(u, right_approach(t=m, c=0))
        gap = p.solve(r, eq(r * _right(m), g(u) - g(m)))
        p.have(r > 0, by=p.times(r, _right(m)))
        p.obtain(s, over_reals.inf_approach(**rising, s=b, b=minimum(u, m + r)))
        p.use(supporting_line(t=m, d=_right(m), u=s), by=slopes_ordered)
        p.use(supporting_line(t=s, d=_right(s), u=u), by=slopes_ordered)
        p.show(by=[gap, p.times(_right(s), u - s), p.times(_right(m), m + r - s)])
    p.idea("If the left slope were positive, it would already be rising a little before m.")
    with p.proving(~(_left(m) > 0)):
        p.obtain(u, left_approach(t=m, c=0))
        p.solve(r, eq(r * _left(m), g(m) - g(u)))
        p.have(r > 0, by=p.times(r, _left(m)))
        p.let(s, (maximum(u, m - r) + m) / 2)
        p.use(supporting_line(t=m, d=_left(m), u=s), by=slopes_ordered)
        p.use(supporting_line(t=s, d=_right(s), u=u), by=slopes_ordered)
        p.show(by=[before(s), p.times(_right(s), u - s), p.times(_left(m), s - m + r)])
    p.show(witness=[m])


def _slope_of_parabola(name: str, side: int) -> Claim:
    slope, approach = (_right, right_approach) if side > 0 else (_left, left_approach)
    near = strictly_between(0, u, r)
    error = g(t + side * u) - g(t) - side * d * u

    @lemma(
        f"analysis.{name}-slope-value",
        given=[convex(g), r > 0, c > 0, forall(u, abs(error) <= c * u**2, where=near)],
        then=eq(slope(t), d),
    )
    def slope_value(p: Proof) -> None:
        """A line that fits a convex function to second order on one side has its slope there."""
        close = p.have(forall(u, abs(error) <= c * u**2, where=near))
        p.let(m, side * (slope(t) - d))
        p.solve(b, eq(b * c, abs(m) / 4))
        with p.case(m > 0):
            p.obtain(s, (s > 0) & (s < r) & (s <= b), by=p.times(b, c), witness=[minimum(b, r / 2)])
            p.use(supporting_line(d=slope(t), u=t + side * s), by=slopes_ordered)
            p.have(c * s <= m / 4, by=p.times(c, s <= b))
            p.show(
                by=[
                    close(s),
                    p.times(s, c * s <= m / 4),
                    p.times(s, m),
                    p.times(s, eq(m, side * (slope(t) - d))),
                ]
            )
        with p.case(m < 0):
            line = d + side * m / 2
            p.obtain(a, approach(c=line))
            p.obtain(
                s,
                (s > 0) & (s < r) & (s <= b) & (s <= side * (a - t)),
                by=p.times(b, c),
                witness=[minimum(b, r / 2, side * (a - t))],
            )
            p.use(below_line_between(u=a, s=t + side * s, c=line))
            p.have(c * s <= -m / 4, by=p.times(c, s <= b))
            p.show(by=[close(s), p.times(s, c * s <= -m / 4), p.times(s, m)])

    return slope_value


right_slope_value, left_slope_value = _slope_of_parabola("right", 1), _slope_of_parabola("left", -1)
