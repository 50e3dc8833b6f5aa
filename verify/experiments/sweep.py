"""Evaluating a function at every real number at once, if it is rational piece by piece.

The function is called on a Germ, which stands for all t just right of a point. Arithmetic builds
rational functions of t, and each comparison shortens the interval to where its answer holds. The
sweep then goes on from the end of that interval. Any code that computes and compares will do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from verify.experiments.truth import Undecided, meter

UNIT, IDENTITY = fmpq_poly([1]), fmpq_poly([0, 1])
_HIGHEST_DEGREE = 24
_GRID = 2**64  # an irrational root is enclosed between neighbouring multiples of 1/_GRID


class Opaque(Exception):
    """The function of this cell's sweep is not rational piece by piece."""

    def __init__(self, cell: SweepCell) -> None:
        self.cell = cell


class Unsweepable(Exception):
    """What a sweep raises when its own function proves opaque."""


def real_roots(polynomial: Any) -> list[tuple[Any, Any]]:
    """A pair of rationals around each real root. They are equal if the root is rational."""
    if polynomial.degree() == 1:
        root = -polynomial[0] / polynomial[1]
        return [(root, root)]
    if polynomial.degree() == 2 and polynomial[1] ** 2 < 4 * polynomial[0] * polynomial[2]:
        return []
    meter.spend(2)
    roots = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots += real_roots(factor)
            continue
        meter.spend(5 * factor.degree())
        for root, _ in factor.complex_roots():
            if root.imag.is_zero():
                below = (root.real.mid().fmpq() * _GRID).floor()
                roots.append((fmpq(below - 1, _GRID), fmpq(below + 2, _GRID)))
    return sorted(roots)


class SweepCell:
    """The open interval on which every comparison so far has had one answer. None is infinite."""

    __slots__ = ("high", "low", "resume")

    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = low, high
        self.resume = high  # beyond `high` if an irrational root lies between them

    def sign(self, polynomial: Any) -> int:
        meter.spend()
        low, degree = self.low, polynomial.degree()
        if degree == 1:  # the usual case
            slope = polynomial[1]
            root, rising = -polynomial[0] / slope, 1 if slope.p > 0 else -1
            if low is not None and root <= low:
                return rising
            if self.high is None or root < self.high:
                self.high = self.resume = root
            return -rising
        for start, end in real_roots(polynomial) if degree > 0 else ():
            if low is None or end > low:
                if low is not None and start <= low:
                    raise Opaque(self)
                if self.high is None or start < self.high:
                    self.high, self.resume = start, end
                break
        if low is None:
            value = polynomial[degree] * (-1) ** degree
        else:
            value = polynomial(low + 1 if self.high is None else (low + self.high) / 2)
        return 1 if value.p > 0 else -1


def _germ(top: Any, bottom: Any, cell: SweepCell) -> Any:
    if bottom is not UNIT:
        meter.spend()
        common = top.gcd(bottom)
        top, bottom = top // common, bottom // common
        if bottom.degree() == 0:
            top, bottom = top / bottom[0], UNIT
    degree = top.degree()
    if degree > _HIGHEST_DEGREE:
        raise Opaque(cell)
    return top[0] if bottom is UNIT and degree < 1 else Germ(top, bottom, cell)


class Germ:
    """top(t)/bottom(t) for t in a cell. It is never constant: a constant is a plain rational."""

    __slots__ = ("bottom", "cell", "top")

    def __init__(self, top: Any, bottom: Any, cell: SweepCell) -> None:
        self.top, self.bottom, self.cell = top, bottom, cell

    def sign(self) -> int:
        above = self.cell.sign(self.top)
        return above if self.bottom is UNIT else above * self.cell.sign(self.bottom)

    def _require_same_sweep(self, other: Any) -> None:
        if type(other) is not Germ:
            raise Opaque(self.cell)
        if other.cell is not self.cell:
            # The outer sweep gives way, so that the inner quantifier stays exact.
            raise Opaque(min(self.cell, other.cell, key=_open_cells.index))

    def __add__(self, other: Any) -> Any:
        if type(other) is fmpq or type(other) is int:
            shift = other if self.bottom is UNIT else self.bottom * other
            return Germ(self.top + shift, self.bottom, self.cell)
        self._require_same_sweep(other)
        if self.bottom is other.bottom:
            return _germ(self.top + other.top, self.bottom, self.cell)
        top = self.top * other.bottom + other.top * self.bottom
        return _germ(top, self.bottom * other.bottom, self.cell)

    def __mul__(self, other: Any) -> Any:
        if type(other) is fmpq or type(other) is int:
            return Germ(self.top * other, self.bottom, self.cell) if other else fmpq(0)
        self._require_same_sweep(other)
        bottom = self.bottom if other.bottom is UNIT else self.bottom * other.bottom
        return _germ(self.top * other.top, bottom, self.cell)

    def __rtruediv__(self, other: Any) -> Any:
        self.sign()  # keeps the zeros of the divisor out of the cell
        return _germ(self.bottom, self.top, self.cell) * other

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __neg__(self) -> Germ:
        return Germ(-self.top, self.bottom, self.cell)

    def __sub__(self, other: Any) -> Any:
        if type(other) is fmpq and self.bottom is UNIT:
            return Germ(self.top - other if other else self.top, UNIT, self.cell)
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __pow__(self, exponent: int) -> Any:
        if exponent < 0:
            return (1 / self) ** -exponent
        bottom = UNIT if self.bottom is UNIT else self.bottom**exponent
        return _germ(self.top**exponent, bottom, self.cell)

    def __abs__(self) -> Germ:
        return self if self.sign() > 0 else -self

    def _against(self, other: Any) -> int:
        gap = self - other
        return gap.sign() if type(gap) is Germ else (gap > 0) - (gap < 0)

    def __lt__(self, other: Any) -> bool:
        return self._against(other) < 0

    def __le__(self, other: Any) -> bool:
        return self._against(other) <= 0

    def __gt__(self, other: Any) -> bool:
        return self._against(other) > 0

    def __ge__(self, other: Any) -> bool:
        return self._against(other) >= 0

    def __eq__(self, other: object) -> bool:
        return self._against(other) == 0

    __radd__, __rmul__ = __add__, __mul__
    __hash__ = None  # type: ignore[assignment]


class ValueRange(NamedTuple):
    """An open interval, or the point low = high, with the function's value there."""

    low: Any
    high: Any
    value: Any  # None where it is undecided
    skipped: bool = False  # a sliver around an irrational number, which was not evaluated

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low is self.high

    def inside(self) -> Any:
        """A simple rational of the span."""
        low, high = self.low, self.high
        if self.is_point:
            return low
        if low is None or high is None:
            if low is None and high is None:
                return fmpq(0)
            return fmpq(high.ceil() - 1 if low is None else low.floor() + 1)
        scale = 1
        while (found := fmpq((low * scale).floor() + 1, scale)) >= high:
            scale *= 2
        return found


_open_cells: list[SweepCell] = []


def _value(function: Callable[[Any], Any], argument: Any) -> Any:
    meter.spend()
    try:
        value = function(argument)
    except Undecided:
        return None
    if type(value) is Germ and not (type(argument) is Germ and value.cell is argument.cell):
        raise Opaque(value.cell)
    return value


def just_after(function: Callable[[Any], Any], cell: SweepCell) -> Any:
    """The function on a cell, which shrinks to fit."""
    _open_cells.append(cell)
    try:
        return _value(function, Germ(IDENTITY, UNIT, cell))
    except Opaque as opaque:
        if opaque.cell is cell:
            raise Unsweepable from None
        raise
    finally:
        _open_cells.pop()


def sweep(
    function: Callable[[Any], Any], low: Any = None, high: Any = None
) -> Iterator[ValueRange]:
    """The spans of [low, high] from left to right, points and intervals by turns."""
    for end in (low, high):
        if type(end) is Germ:
            raise Opaque(end.cell)
        if end is not None and type(end) is not fmpq:
            raise Unsweepable
    if low is not None:
        yield ValueRange(low, low, _value(function, low))
    while low is None or high is None or low < high:
        cell = SweepCell(low, high)
        value = just_after(function, cell)
        yield ValueRange(low, cell.high, value)
        if cell.high is None:
            return
        low = cell.high
        yield ValueRange(low, low, _value(function, low))
        if cell.resume > low:
            yield ValueRange(low, cell.resume, None, skipped=True)
            low = cell.resume
            yield ValueRange(low, low, _value(function, low))
