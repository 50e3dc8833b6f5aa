"""Infima, limits and slopes: exact for what can be swept, and otherwise estimated."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise

from flint import fmpq

from verify.experiments.numbers import (
    ZERO,
    Number,
    compare,
    estimate,
    is_exact,
    lesser,
    middle,
    rationals,
    sign,
)
from verify.experiments.piecewise import Piecewise, RationalPiece, RealFunction, tabulate
from verify.experiments.sweep import (
    Germ,
    Opaque,
    SweepCell,
    Unsweepable,
    ValueRange,
    just_after,
    real_roots,
    sweep,
)
from verify.experiments.truth import CERTAIN, Grade, Undecided, meter

_STEP, _DIFFERENCE = fmpq(1, 2**60), fmpq(1, 2**22)
_FAR = fmpq(2**40)
_GRID = rationals("-1000 -60 -16 -8 -4 -3 -2 -1 -1/2 -1/4 0 1/4 1/2 1 2 3 4 8 16 60 1000")
_GOLDEN = (3 - 5**0.5) / 2
_NARROWINGS = 52


def infimum(domain: Callable[[Number], Grade], function: RealFunction) -> Number:
    """Undecided if the domain is empty or the function is not bounded below on it."""

    def restricted(t: Number) -> Number:
        return function(t) if belongs(domain, t) else False

    try:
        return least([low for span in sweep(restricted) for low in _lows(span)])
    except Unsweepable:
        return estimate(least(list(_estimated_lows(domain, function))))


def least(values: list[Number]) -> Number:
    if not values:
        raise Undecided
    return reduce(lesser, values)


def belongs(domain: Callable[[Number], Grade], t: Number) -> bool:
    grade = domain(t)
    if not grade:
        raise Undecided
    meter.estimated |= abs(grade) < CERTAIN
    return grade > 0


def _lows(span: ValueRange) -> list[Number]:
    """Values and limits of a span, among which is its infimum."""
    if span.skipped or span.value is False:
        return []
    if span.value is None:
        raise Undecided
    sliver = any(end is not None and end.q >= 2**48 for end in span[:2])
    if type(span.value) is not Germ:
        return [estimate(span.value) if sliver else span.value]
    piece, lows = RationalPiece.of(span.value), []
    slope = piece.derivative()
    turns = [
        (start, end)
        for start, end in (real_roots(slope.top) if slope.top.degree() > 0 else ())
        if (span.low is None or span.low < start) and (span.high is None or end < span.high)
    ]
    first = ValueRange(span.low, turns[0][0] if turns else span.high, None).inside()
    last = ValueRange(turns[-1][1] if turns else span.low, span.high, None).inside()
    for end, falls in ((span.low, slope(first) > 0), (span.high, slope(last) < 0)):
        if falls:
            if (limit := piece.limit(end)) is None:
                raise Undecided
            lows.append(estimate(limit) if sliver else limit)
    return lows + [piece(start) if start == end else estimate(piece(start)) for start, end in turns]


def _estimated_lows(domain: Callable[[Number], Grade], function: RealFunction) -> Iterator[Number]:
    """On each interval of the domain: the best of a grid, refined by golden sections."""

    def height(t: Number) -> Number:
        meter.spend(3)
        value = function(t)
        if type(value) is Germ:
            raise Opaque(value.cell)
        return value

    try:
        spans = [span for span in sweep(lambda t: belongs(domain, t)) if span.value]
    except Unsweepable:
        raise Undecided from None
    for span in spans:
        if span.is_point:
            yield height(span.low)
            continue
        low = -_FAR if span.low is None else span.low + _STEP
        high = _FAR if span.high is None else span.high - _STEP
        grid = sorted({low, high, span.inside(), *(t for t in _GRID if low < t < high)})
        heights = list(map(height, grid))
        best = min(range(len(grid)), key=heights.__getitem__)
        if best in (0, len(grid) - 1) and abs(grid[best]) == _FAR:
            if compare("=", estimate(height(grid[best] / 2)), heights[best]) <= 0:
                raise Undecided
        else:
            yield _refine(height, grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)])
        yield heights[best]


def _refine(height: RealFunction, start: Number, end: Number) -> Number:
    def at(share: float) -> Number:
        return height(start + (end - start) * fmpq(*share.as_integer_ratio()))

    near, far, inner = 0.0, 1.0, _GOLDEN
    best = at(inner)
    for _ in range(_NARROWINGS):
        probe = inner + _GOLDEN * (far - inner)
        if (value := at(probe)) < best:
            near, inner, best = inner, probe, value
        else:
            near, far = probe, near
    return best


def one_sided(function: RealFunction, t: Number, side: int) -> tuple[Number | None, Number | None]:
    """The limits of a function and of its derivative from one side of t. None is infinite."""
    try:
        if isinstance(function, Piecewise) or type(t) is Germ:
            piece = tabulate(function).beside(t, side)
            if not is_exact(t):
                return piece(t), piece.derivative()(t)
            return piece.limit(t), piece.derivative().limit(t)
        found = just_after(lambda h: function(t + side * h), SweepCell(ZERO, None))
        if found is None:
            raise Undecided
        piece = RationalPiece.of(found)
        slope = piece.derivative().limit(ZERO)
        return piece.limit(ZERO), None if slope is None else side * slope
    except Unsweepable:
        meter.spend(12)
        step = side * _DIFFERENCE
        near, first, second = (middle(function(t + h)) for h in (side * _STEP, step, 2 * step))
        # The slope at t of the parabola through three points beside it.
        return estimate(near), estimate((4 * first - 3 * near - second) / (2 * step))


def limit_at(function: RealFunction, side: int) -> Number | None:
    """The limit at +∞, or for side = −1 at −∞. It is None if it is infinite."""
    try:
        found = just_after(lambda t: function(-side * t), SweepCell(None, None))
        if found is None:
            raise Undecided
        return RationalPiece.of(found).limit(None)
    except Unsweepable:
        meter.estimated = True
        for distance in (_FAR, _FAR**8):
            meter.spend(6)
            far, farther = function(side * distance), function(side * 2 * distance)
            if abs(farther) > _FAR / 2**20:
                return None
            if abs(far - farther) < _STEP * 2**20:
                return estimate(farther)
        raise Undecided from None


def signs(piece: RationalPiece, low: Number | None, high: Number | None) -> set[int]:
    """The signs that a piece takes on the intervals into which its zeros cut (low, high)."""
    if piece.top.degree() < 1 and piece.bottom.degree() < 1:
        return {sign(piece(ZERO))}
    spans = sweep(lambda t: sign(piece(t)), low, high)
    return {span.value for span in spans if not (span.is_point or span.skipped)}


def chord_slopes(function: RealFunction, grid: list[Number]) -> list[Number]:
    meter.spend(3 * len(grid))
    points = [(t, function(t)) for t in grid]
    return [(v - u) / (t - s) for (s, u), (t, v) in pairwise(points)]
