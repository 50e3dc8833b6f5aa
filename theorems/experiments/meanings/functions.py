"""Generated losses, other real functions, and sets of reals.

They aim at where proofs break: kinks and jumps at 0, flat stretches, infima that are not attained.
"""

from collections.abc import Callable
from itertools import pairwise

from flint import fmpq_poly

from theorems import definitions
from theorems.analysis import notions
from theorems.multiclass.families.notions import rounded
from theorems.oracle.variance import strongly_convex_within
from theorems.probability.notions import bregman, link
from theorems.smoothness.notions import smooth
from theorems.symbols import SET, alpha, phi, s, t
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import evaluate
from verify.experiments.numbers import ONE, ZERO, Number, greater, rationals
from verify.experiments.piecewise import Piecewise, RationalPiece, RealFunction, polynomial
from verify.experiments.piecewise import tabulate
from verify.experiments.registry import generator
from verify.experiments.values import Collection
from verify.logic import FALSE, REAL, TRUE, between, eq, exp, function, lam, log, minimum

_SIZES = rationals("1 2 1/2 3 1/10")
_MARGINS = rationals("1 1/2 2 3")
_KNOTS = rationals("0 1 -1 1/2 2 -1/2 -2 1/1000")
_HEIGHTS = rationals("0 1 2 1/2 3")
_SMOOTH = [lam(alpha, exp(-alpha)), lam(alpha, log(1 + exp(-alpha)))]
_SETS = [TRUE, between(0, t, 1), t > 0, t <= 1, (t > -1) & (t < 2), abs(t) >= 1, t >= 0, FALSE]
Family = Callable[[ValueBuilder], RealFunction]


def _hinges(floor: Number, parts: list[tuple[Number, int, Number, int]]) -> Piecewise:
    """floor + Σ weight · max(0, side · (t − knot))^power, which is convex."""
    return tabulate(
        lambda t: sum((w * greater(side * (t - k), ZERO) ** n for w, side, k, n in parts), floor)
    )


def _falling_parts(
    builder: ValueBuilder, sides: tuple[int, ...]
) -> list[tuple[Number, int, Number, int]]:
    parts = [(builder.pick(_SIZES), -1, builder.pick(_MARGINS), builder.pick((1, 2)))]
    for _ in range(builder.pick((0, 1, 2))):
        side = builder.pick(sides)
        knot = builder.pick(_MARGINS if side > 0 else _KNOTS[1:])
        parts.append((builder.pick(_SIZES), side, knot, builder.pick((1, 2))))
    return parts


def falling_at_zero(builder: ValueBuilder) -> RealFunction:
    """Convex, and differentiable at 0 with a negative slope."""
    return _hinges(builder.pick((ZERO, ONE)), _falling_parts(builder, (-1, 1)))


def decreasing(builder: ValueBuilder) -> RealFunction:
    return _hinges(ZERO, _falling_parts(builder, (-1,)))


def any_convex(builder: ValueBuilder) -> RealFunction:
    parts = [
        (builder.pick(_SIZES), builder.pick((-1, 1)), builder.pick(_KNOTS), builder.pick((1, 2)))
        for _ in range(builder.pick((1, 2, 0, 3)))
    ]
    return _hinges(builder.pick((ZERO, ONE)), parts)


def parabola(builder: ValueBuilder) -> RealFunction:
    size, centre = builder.pick(_SIZES), builder.pick((*_MARGINS, *_KNOTS[:3]))
    return Piecewise((), (), [polynomial(size * centre**2, -2 * size * centre, size)])


def never_bottoming(builder: ValueBuilder) -> RealFunction:
    """Convex and decreasing, with an infimum that is not attained."""
    if not builder.plain and builder.pick((False, True)):
        return evaluate(builder.pick(_SMOOTH))  # type: ignore[no-any-return]
    slope = builder.pick(_SIZES)
    tail = RationalPiece(fmpq_poly([1]), fmpq_poly([1, slope]))
    return Piecewise([ZERO], [ONE], [polynomial(1, -slope, builder.pick((0, 1))), tail])


def rounded_hinge(builder: ValueBuilder) -> RealFunction:
    """With no kink, so that each score stands for one probability."""
    return _hinges(ZERO, [(builder.pick(_SIZES), -1, builder.pick(_MARGINS), 2)])


def _broken_line(builder: ValueBuilder, *, jumps: bool, falling: bool = False) -> Piecewise:
    breaks = sorted({builder.pick(_KNOTS) for _ in range(builder.pick((2, 1, 3)))})
    heights = [builder.pick(_HEIGHTS) for _ in range((1 + jumps) * len(breaks))]
    heights = sorted(heights, reverse=True) if falling else heights
    before, after = heights[:: 1 + jumps], heights[jumps :: 1 + jumps]
    rise = builder.pick((ZERO, ONE))
    pieces = [polynomial(before[0] + rise * breaks[0], -rise)]
    for (a, b), start, end in zip(pairwise(breaks), after, before[1:], strict=False):
        slope = (end - start) / (b - a)
        pieces.append(polynomial(start - slope * a, slope))
    values = [builder.pick(pair) if jumps else pair[0] for pair in zip(before, after, strict=True)]
    return Piecewise(breaks, values, [*pieces, polynomial(after[-1])])


def zigzag(builder: ValueBuilder) -> RealFunction:
    return _broken_line(builder, jumps=False)


def jumping(builder: ValueBuilder) -> RealFunction:
    return _broken_line(builder, jumps=True)


def staircase(builder: ValueBuilder) -> RealFunction:
    return _broken_line(builder, jumps=builder.pick((False, True)), falling=True)


def line(builder: ValueBuilder) -> RealFunction:
    return Piecewise((), (), [polynomial(builder.pick(_KNOTS[:4]), builder.pick(_KNOTS[:5]))])


def _mirrored(g: RealFunction) -> RealFunction:
    if isinstance(g, Piecewise):
        return tabulate(lambda t: g(-t))
    return evaluate(lam(t, phi(-t)), {"phi": g})  # type: ignore[no-any-return]


def rising(builder: ValueBuilder) -> RealFunction:
    return _mirrored(staircase(builder))


def converging(builder: ValueBuilder) -> RealFunction:
    limit, distance = builder.pick(_KNOTS[:4]), builder.pick(_KNOTS[1:5])
    return tabulate(lambda n: limit + distance / (1 + abs(n)))


_CALIBRATED: list[Family] = [*[falling_at_zero, decreasing] * 4, parabola, never_bottoming]
_CONVEX: list[Family] = [*[falling_at_zero, any_convex] * 5, parabola, never_bottoming]
_NOT_CONVEX: list[Family] = [staircase, zigzag, jumping] * 3


_NEED_SMOOTHNESS = (bregman, link, rounded, smooth, strongly_convex_within)


def _families(builder: ValueBuilder) -> list[Family]:
    if builder.given(notions.strictly_convex):
        return [parabola, never_bottoming]
    if builder.mentions(*_NEED_SMOOTHNESS):
        return [rounded_hinge, parabola, rounded_hinge, parabola, falling_at_zero]
    if builder.given(notions.nonincreasing) or builder.given(notions.nondecreasing):
        return [decreasing] if builder.given(notions.convex) else [decreasing, staircase]
    if builder.given(notions.convex):
        return _CALIBRATED if builder.given(definitions.calibrated) else _CONVEX
    if builder.given(definitions.calibrated):
        return [*_CALIBRATED, *[staircase] * 4]
    if builder.name.startswith(("phi", "ell")) or builder.passed_to(definitions.loss):
        return [*_CONVEX, *_NOT_CONVEX]
    if builder.name == "h" and builder.mentions(notions.natural):
        return [lambda _: Piecewise((), (), [polynomial(0, 1)]), line, converging]
    if builder.passed_to(notions.tends_to):
        return [converging, converging, staircase]
    return [line, any_convex, zigzag, rising, jumping, converging, parabola, staircase]


@generator(function(REAL, REAL))
def real_function(builder: ValueBuilder) -> RealFunction | None:
    if builder.collections():
        return None
    found = builder.pick(_families(builder))(builder)
    # Some sources write a loss ℓ of minus the margin.
    return (
        _mirrored(found) if builder.name == "ell" or builder.given(notions.nondecreasing) else found
    )


@generator(function(REAL, REAL, REAL))
def function_of_two(builder: ValueBuilder) -> Callable[[Number], RealFunction]:
    bodies = [s + t, (s - t) ** 2, s * abs(1 - t) + (1 - s) * abs(1 + t), abs(t), s * t]
    if builder.name == "K":  # a kernel
        bodies = [notions.indicator(eq(s, t)), 1 + minimum(s, t), s * t]
    return evaluate(lam([s, t], builder.pick(bodies)))  # type: ignore[no-any-return]


@generator(SET)
def set_of_reals(builder: ValueBuilder) -> Callable[[Number], int]:
    if not builder.plain and builder.pick((False, False, True)):
        return Collection(_KNOTS[: builder.pick((1, 2, 4))])
    return evaluate(lam(t, builder.pick(_SETS)))  # type: ignore[no-any-return]
