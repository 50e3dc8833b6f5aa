"""Newton's method, to look for counterexamples that samples miss: shallow dips and needles."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb_mat

from verify.search.reals.context import Context, goal_key
from verify.search.reals.plans import Counterexample
from verify.search.reals.points import (
    Point,
    has_sign,
    lies_in,
    position,
    sign_of,
    to_rational,
    value_at,
)
from verify.trusted.reals.forms import Form, lift
from verify.trusted.reals.intervals import precision
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import ANY, NONNEGATIVE, POSITIVE

_STARTS = 2
_STEPS = 40
_BITS = 256
_LARGEST = 60
_DAMPINGS = (0, Fraction(1, 100), 1, 30, 10**4)


def descend(context: Context, goal: Sign) -> None:
    """Raise a counterexample if one lies downhill from the best sample points."""
    attempt = "descend", goal_key(goal)
    if attempt in context.tried or goal.wanted not in (POSITIVE, NONNEGATIVE):
        return
    context.tried.add(attempt)
    points = context.points(goal.region, goal.form)
    for target in _targets(goal.form):
        values = [(value_at(target, point), point) for point in points]
        starts = [(value.mid(), point) for value, point in values if value is not None]
        for _, start in sorted(starts, key=lambda pair: pair[0])[:_STARTS]:
            for point in _newton(context, goal, target, start):
                if has_sign(goal.form, point, ANY - goal.wanted):
                    raise Counterexample(point)


def _targets(form: Form) -> Iterator[Form]:
    """The form, and what is least at the tip of a spike: a negated exponent or a denominator."""
    if form.size <= _LARGEST:
        yield form
    for key in form.top:
        exponent = sum((a.argument * q for a, q in key if a.kind == "exp"), lift(0))
        if exponent.size > 2:
            yield -exponent
    if len(form.bottom) > 3:
        yield from (base for base, n in form.factors.powers if n < 0 and 3 < base.size < _LARGEST)


def _newton(context: Context, goal: Sign, target: Form, point: Point) -> Iterator[Point]:
    """Points of the region at which the target is less and less."""
    names = sorted(target.variables)
    slopes = [target.derivative(name) for name in names]
    rows = [[*(slope.derivative(name) for name in names), slope] for slope in slopes]
    height = value_at(target, point, 100)
    for _ in range(_STEPS):
        context.work.spend(1 + sum(form.size for row in rows for form in row) / 60)
        values = [[value_at(form, point, 60) for form in row] for row in rows]
        if height is None or any(value is None for row in values for value in row):
            return
        for step in _steps(values):
            moved = {
                **point,
                **{n: lift(position(point[n]) - d) for n, d in zip(names, step, strict=True)},
            }
            lower = value_at(target, moved, 100) if lies_in(goal.region, moved) else None
            with precision(_BITS):
                if lower is not None and sign_of(height - lower) == 1:
                    point, height = moved, lower
                    break
        else:
            return
        yield point


def _steps(values: list[list[object]]) -> Iterator[list[Fraction]]:
    """Newton's step, and then steps that are damped more and more."""
    for damping in _DAMPINGS:
        with precision(_BITS):
            hessian = arb_mat([row[:-1] for row in values]).mid()
            gradient = arb_mat([row[-1:] for row in values]).mid()
            size = sum(abs(entry) for entry in (*hessian.entries(), *gradient.entries()))
            for i in range(len(values)):
                hessian[i, i] += size * damping.numerator / damping.denominator
            solved = hessian.solve(gradient, nonstop=True).entries()
        step = [to_rational(entry) if entry.is_finite() else None for entry in solved]
        if None not in step:
            yield [part for part in step if part is not None]
