"""Generated losses, other real functions, and sets of reals.

They aim at where proofs break: kinks and jumps at 0, flat stretches, infima that are not attained.
"""

from collections.abc import Callable
from itertools import pairwise

from flint import fmpq_poly

from theorems import definitions
from theorems.analysis import notions
from theorems.multiclass.families import rounded
from theorems.oracle.variance import strongly_convex_within
from theorems.probability.notions import bregman, link
from theorems.smoothness.notions import smooth
from theorems.symbols import SET, alpha, phi, s, t
from verify.experiments.draft import Draft
from verify.experiments.evaluate import evaluate
from verify.experiments.numbers import ONE, ZERO, Number, greater, rationals
from verify.experiments.piecewise import Piece, Piecewise, RealFunction, polynomial, tabulate
from verify.experiments.registry import generator
from verify.experiments.values import Collection
from verify.logic import FALSE, REAL, TRUE, between, eq, exp, function, lam, log, minimum

_SIZES = rationals("1 2 1/2 3 1/10")
_MARGINS = rationals("1 1/2 2 3")
_KNOTS = rationals("0 1 -1 1/2 2 -1/2 -2 1/1000")
_HEIGHTS = rationals("0 1 2 1/2 3")
_SMOOTH = [lam(alpha, exp(-alpha)), lam(alpha, log(1 + exp(-alpha)))]
_SETS = [TRUE, between(0, t, 1), t > 0, t <= 1, (t > -1) & (t < 2), abs(t) >= 1, t >= 0, FALSE]
Family = Callable[[Draft], RealFunction]


def _hinges(floor: Number, parts: list[tuple[Number, int, Number, int]]) -> Piecewise:
    """floor + Σ weight · max(0, side · (t − knot))^power, which is convex."""
    return tabulate(
        lambda t: sum((w * greater(side * (t - k), ZERO) ** n for w, side, k, n in parts), floor)
    )


def _falling_parts(draft: Draft, sides: tuple[int, ...]) -> list[tuple[Number, int, Number, int]]:
    parts = [(draft.pick(_SIZES), -1, draft.pick(_MARGINS), draft.pick((1, 2)))]
    for _ in range(draft.pick((0, 1, 2))):
        side = draft.pick(sides)
        knot = draft.pick(_MARGINS if side > 0 else _KNOTS[1:])
        parts.append((draft.pick(_SIZES), side, knot, draft.pick((1, 2))))
    return parts


def falling_at_zero(draft: Draft) -> RealFunction:
    """Convex, and differentiable at 0 with a negative slope."""
    return _hinges(draft.pick((ZERO, ONE)), _falling_parts(draft, (-1, 1)))


def decreasing(draft: Draft) -> RealFunction:
    return _hinges(ZERO, _falling_parts(draft, (-1,)))


def any_convex(draft: Draft) -> RealFunction:
    parts = [
        (draft.pick(_SIZES), draft.pick((-1, 1)), draft.pick(_KNOTS), draft.pick((1, 2)))
        for _ in range(draft.pick((1, 2, 0, 3)))
    ]
    return _hinges(draft.pick((ZERO, ONE)), parts)


def parabola(draft: Draft) -> RealFunction:
    size, centre = draft.pick(_SIZES), draft.pick((*_MARGINS, *_KNOTS[:3]))
    return Piecewise((), (), [polynomial(size * centre**2, -2 * size * centre, size)])


def never_bottoming(draft: Draft) -> RealFunction:
    """Convex and decreasing, with an infimum that is not attained."""
    if not draft.plain and draft.pick((False, True)):
        return evaluate(draft.pick(_SMOOTH))  # type: ignore[no-any-return]
    slope = draft.pick(_SIZES)
    tail = Piece(fmpq_poly([1]), fmpq_poly([1, slope]))
    return Piecewise([ZERO], [ONE], [polynomial(1, -slope, draft.pick((0, 1))), tail])


def rounded_hinge(draft: Draft) -> RealFunction:
    """With no kink, so that each score stands for one probability."""
    return _hinges(ZERO, [(draft.pick(_SIZES), -1, draft.pick(_MARGINS), 2)])


def _broken_line(draft: Draft, *, jumps: bool, falling: bool = False) -> Piecewise:
    breaks = sorted({draft.pick(_KNOTS) for _ in range(draft.pick((2, 1, 3)))})
    heights = [draft.pick(_HEIGHTS) for _ in range((1 + jumps) * len(breaks))]
    heights = sorted(heights, reverse=True) if falling else heights
    before, after = heights[:: 1 + jumps], heights[jumps :: 1 + jumps]
    rise = draft.pick((ZERO, ONE))
    pieces = [polynomial(before[0] + rise * breaks[0], -rise)]
    for (a, b), start, end in zip(pairwise(breaks), after, before[1:], strict=False):
        slope = (end - start) / (b - a)
        pieces.append(polynomial(start - slope * a, slope))
    values = [draft.pick(pair) if jumps else pair[0] for pair in zip(before, after, strict=True)]
    return Piecewise(breaks, values, [*pieces, polynomial(after[-1])])


def zigzag(draft: Draft) -> RealFunction:
    return _broken_line(draft, jumps=False)


def jumping(draft: Draft) -> RealFunction:
    return _broken_line(draft, jumps=True)


def staircase(draft: Draft) -> RealFunction:
    return _broken_line(draft, jumps=draft.pick((False, True)), falling=True)


def line(draft: Draft) -> RealFunction:
    return Piecewise((), (), [polynomial(draft.pick(_KNOTS[:4]), draft.pick(_KNOTS[:5]))])


def _mirrored(g: RealFunction) -> RealFunction:
    if isinstance(g, Piecewise):
        return tabulate(lambda t: g(-t))
    return evaluate(lam(t, phi(-t)), {"phi": g})  # type: ignore[no-any-return]


def rising(draft: Draft) -> RealFunction:
    return _mirrored(staircase(draft))


def converging(draft: Draft) -> RealFunction:
    limit, distance = draft.pick(_KNOTS[:4]), draft.pick(_KNOTS[1:5])
    return tabulate(lambda n: limit + distance / (1 + abs(n)))


_CALIBRATED: list[Family] = [*[falling_at_zero, decreasing] * 4, parabola, never_bottoming]
_CONVEX: list[Family] = [*[falling_at_zero, any_convex] * 5, parabola, never_bottoming]
_NOT_CONVEX: list[Family] = [staircase, zigzag, jumping] * 3


_NEED_SMOOTHNESS = (bregman, link, rounded, smooth, strongly_convex_within)


def _families(draft: Draft) -> list[Family]:
    if draft.given(notions.strictly_convex):
        return [parabola, never_bottoming]
    if draft.mentions(*_NEED_SMOOTHNESS):
        return [rounded_hinge, parabola, rounded_hinge, parabola, falling_at_zero]
    if draft.given(notions.nonincreasing) or draft.given(notions.nondecreasing):
        return [decreasing] if draft.given(notions.convex) else [decreasing, staircase]
    if draft.given(notions.convex):
        return _CALIBRATED if draft.given(definitions.calibrated) else _CONVEX
    if draft.given(definitions.calibrated):
        return [*_CALIBRATED, *[staircase] * 4]
    if draft.name.startswith(("phi", "ell")) or draft.passed_to(definitions.loss):
        return [*_CONVEX, *_NOT_CONVEX]
    if draft.name == "h" and draft.mentions(notions.natural):
        return [lambda _: Piecewise((), (), [polynomial(0, 1)]), line, converging]
    if draft.passed_to(notions.tends_to):
        return [converging, converging, staircase]
    return [line, any_convex, zigzag, rising, jumping, converging, parabola, staircase]


@generator(function(REAL, REAL))
def real_function(draft: Draft) -> RealFunction | None:
    if draft.collections():
        return None
    found = draft.pick(_families(draft))(draft)
    # Some sources write a loss ℓ of minus the margin.
    return _mirrored(found) if draft.name == "ell" or draft.given(notions.nondecreasing) else found


@generator(function(REAL, REAL, REAL))
def function_of_two(draft: Draft) -> Callable[[Number], RealFunction]:
    bodies = [s + t, (s - t) ** 2, s * abs(1 - t) + (1 - s) * abs(1 + t), abs(t), s * t]
    if draft.name == "K":  # a kernel
        bodies = [notions.indicator(eq(s, t)), 1 + minimum(s, t), s * t]
    return evaluate(lam([s, t], draft.pick(bodies)))  # type: ignore[no-any-return]


@generator(SET)
def set_of_reals(draft: Draft) -> Callable[[Number], int]:
    if not draft.plain and draft.pick((False, False, True)):
        return Collection(_KNOTS[: draft.pick((1, 2, 4))])
    return evaluate(lam(t, draft.pick(_SETS)))  # type: ignore[no-any-return]
