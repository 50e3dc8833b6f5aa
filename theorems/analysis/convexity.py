"""The one-sided slopes of a convex function, and when they make a derivative."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import convex, has_derivative, left_slope, right_slope, subgradient
from theorems.symbols import a, b, c, d, delta, epsilon, g, r, s, t, u
from verify.logic import Proof, Term, all_of, eq, exists, forall, iff, lam, lemma, minimum


def chord(start: Term, end: Term) -> Term:
    return (g(end) - g(start)) / (end - start)


_left, _right = left_slope(g, t), right_slope(g, t)
_before = {"D": lam(u, u < t), "g": lam(u, chord(t, u))}
_after = {"D": lam(u, u > t), "g": lam(u, chord(t, u))}


@lemma(
    "analysis.three-points",
    given=[convex(g), a <= t, t <= b],
    then=(b - a) * g(t) <= (b - t) * g(a) + (t - a) * g(b),
)
def three_points(p: Proof) -> None:
    """A convex function lies below its chord, with the fractions cleared."""
    with p.case(a < b):
        p.solve(s, eq(s * (b - a), b - t))
        p.have((s >= 0) & (s <= 1))
        p.have(eq(s * a + (1 - s) * b, t))
        below = p.have(g(t) <= s * g(a) + (1 - s) * g(b), by=p.at(convex(g), a, b, s))
        p.show(by=below)


@lemma("analysis.chords", given=[convex(g), a < t, t < b], then=chord(t, a) <= chord(t, b))
def chords_increase(p: Proof) -> None:
    """A chord to the left of a point is no steeper than one to its right."""
    p.use(three_points())


@lemma(
    "analysis.slopes",
    given=convex(g),
    then=all_of(
        _left <= _right,
        forall(a, chord(t, a) <= _left, where=a < t),
        forall(b, _right <= chord(t, b), where=b > t),
    ),
)
def slopes(p: Proof) -> None:
    """The one-sided slopes lie between the chords on either side, in order."""
    with p.proving(forall(a, (chord(t, a) <= _left) & (chord(t, a) <= _right), where=a < t)) as low:
        p.use(
            over_reals.sup_upper(**_before, s=a, b=chord(t, t + 1)),
            by=chords_increase(a=..., b=t + 1),
        )
        p.use(over_reals.inf_greatest(**_after, s=t + 1, b=chord(t, a)), by=chords_increase(b=...))
        p.show(by=[left_slope, right_slope])
    with p.proving(forall(b, _right <= chord(t, b), where=b > t)):
        p.use(
            over_reals.inf_lower(**_after, s=b, b=chord(t, t - 1)),
            by=chords_increase(a=t - 1, b=...),
        )
        p.show(by=right_slope)
    p.use(over_reals.sup_least(**_before, s=t - 1, b=_right), by=low)
    p.show(by=left_slope)


@lemma("analysis.slopes-ordered", given=convex(g), then=_left <= _right)
def slopes_ordered(p: Proof) -> None:
    """The left slope is at most the right one."""
    p.use(slopes())


@lemma(
    "analysis.supporting-line",
    given=[convex(g), _left <= d, d <= _right],
    then=g(u) >= g(t) + d * (u - t),
)
def supporting_line(p: Proof) -> None:
    """A line whose slope is between the one-sided slopes lies below the graph."""
    p.use(slopes())
    with p.case(u < t):
        p.show(by=p.have(chord(t, u) <= d))
    with p.case(u > t):
        p.show(by=p.have(chord(t, u) >= d))


@lemma(
    "analysis.right-slope-approach",
    given=_right < c,
    then=exists(u, u > t, g(u) < g(t) + c * (u - t)),
)
def right_approach(p: Proof) -> None:
    """To the right, the graph dips below any line that is steeper than the right slope."""
    p.obtain(u, over_reals.inf_approach(**_after, s=t + 1, b=c), by=right_slope)
    p.show(witness=[u])


@lemma(
    "analysis.left-slope-approach",
    given=c < _left,
    then=exists(u, u < t, g(u) < g(t) + c * (u - t)),
)
def left_approach(p: Proof) -> None:
    """To the left, the graph dips below any line that is less steep than the left slope."""
    p.obtain(u, over_reals.sup_approach(**_before, s=t - 1, b=c), by=left_slope)
    p.show(witness=[u])


@lemma(
    "analysis.subgradients",
    given=convex(g),
    then=iff(subgradient(g, t, d), (_left <= d) & (d <= _right)),
)
def subgradients(p: Proof) -> None:
    """The subgradients are the numbers between the one-sided slopes."""
    p.show(by=[subgradient, supporting_line(), left_approach(c=d), right_approach(c=d)])


@lemma(
    "analysis.below-line-between",
    given=[convex(g), g(u) < g(t) + c * (u - t), ((t < s) & (s <= u)) | ((u <= s) & (s < t))],
    then=g(s) < g(t) + c * (s - t),
)
def below_line_between(p: Proof) -> None:
    """Once the graph is below a line through one of its points, it is below it all the way."""
    at_u, at_s = (g(end) < g(t) + c * (end - t) for end in (u, s))
    scaled = [p.times(at_u, s - t), p.times(at_s, u - t)]
    p.show(by=[three_points(a=t, t=s, b=u), three_points(a=u, t=s, b=t), *scaled])


@lemma(
    "analysis.derivative-is-slope",
    given=[convex(g), has_derivative(g, t, d)],
    then=eq(_left, d) & eq(_right, d),
)
def derivative_is_slope(p: Proof) -> None:
    """Where a convex function is differentiable, both slopes are its derivative."""
    p.use(slopes_ordered())
    for slope, side in ((_right, 1), (_left, -1)):
        with p.proving(~(side * (slope - d) > 0)):
            near = p.obtain(delta, p.at(has_derivative(g, t, d), side * (slope - d) / 2))
            step = side * delta / 2
            p.use(supporting_line(d=slope, u=t + step))
            p.have(g(t + step) - g(t) - d * step <= (slope - d) * step / 2, by=near(step))


@lemma(
    "analysis.slope-is-derivative",
    given=[convex(g), eq(_left, d), eq(_right, d)],
    then=has_derivative(g, t, d),
)
def slope_is_derivative(p: Proof) -> None:
    """Where the two slopes of a convex function agree, it is differentiable."""
    p.fix(epsilon)
    p.obtain(b, right_approach(c=d + epsilon))
    p.obtain(a, left_approach(c=d - epsilon))
    with p.proving(
        forall(
            r,
            abs(g(t + r) - g(t) - d * r) <= epsilon * abs(r),
            where=abs(r) < minimum(b - t, t - a),
        )
    ):
        p.use(supporting_line(u=t + r))
        with p.case(r > 0):
            p.use(below_line_between(u=b, s=t + r, c=d + epsilon))
        with p.case(r < 0):
            p.use(below_line_between(u=a, s=t + r, c=d - epsilon))
    p.show(witness=[minimum(b - t, t - a)])
