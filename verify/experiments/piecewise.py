"""Functions of one real variable that are rational between finitely many breaks."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from verify.experiments.numbers import ZERO, Number, is_ball, is_exact, sign, to_fraction
from verify.experiments.sweep import UNIT, Germ, Unsweepable, ValueRange, sweep
from verify.experiments.truth import Undecided, meter
from verify.search.tactics.language import eq, if_else, lam
from verify.trusted.kernel.terms import Term, as_term, variable

RealFunction = Callable[[Number], Number]


def _horner(polynomial: Any, t: Number) -> Number:
    if type(t) is fmpq:
        return polynomial(t)
    if polynomial.degree() < 1:
        return polynomial[0]
    if type(t) is Germ and t.bottom is UNIT:
        return Germ(polynomial(t.top), UNIT, t.cell)
    value = ZERO
    for coefficient in reversed(polynomial.coeffs()):
        value = value * t + coefficient
    return value


def _polynomial_term(polynomial: Any, t: Term) -> Term:
    total = None
    for degree, coefficient in enumerate(polynomial.coeffs()):
        if coefficient:
            size = to_fraction(coefficient if total is None else abs(coefficient))
            unit = t if degree == 1 else t**degree if degree else None
            part = as_term(size) if unit is None else {1: unit, -1: -unit}.get(size, size * unit)  # type: ignore[call-overload]
            total = part if total is None else total + part if coefficient > 0 else total - part
    return as_term(0) if total is None else total


class RationalPiece(NamedTuple):
    """A quotient of polynomials."""

    top: Any
    bottom: Any = UNIT

    @staticmethod
    def of(value: Number) -> RationalPiece:
        """The piece that a sweep found on an interval."""
        if type(value) is Germ:
            return RationalPiece(value.top, value.bottom)
        if not is_exact(value):
            raise Unsweepable
        return RationalPiece(fmpq_poly([value]))

    def __call__(self, t: Number) -> Number:
        if self.bottom is UNIT:
            return _horner(self.top, t)
        if not sign(bottom := _horner(self.bottom, t)):
            raise Undecided
        return _horner(self.top, t) / bottom

    def derivative(self) -> RationalPiece:
        top, bottom = self
        if bottom is UNIT:
            return RationalPiece(top.derivative())
        return RationalPiece(top.derivative() * bottom - top * bottom.derivative(), bottom**2)

    def limit(self, t: Number | None) -> Number | None:
        """The limit at t, or at either infinity for None. It is None if it is infinite."""
        top, bottom = self
        if t is not None:
            return top(t) / bottom(t) if bottom(t) else None
        degree = bottom.degree()
        return None if top.degree() > degree else top[degree] / bottom[degree]

    def term(self, t: Term) -> Term:
        top = _polynomial_term(self.top, t)
        return top if self.bottom is UNIT else top / _polynomial_term(self.bottom, t)


def polynomial(*coefficients: Number) -> RationalPiece:
    """The polynomial with these coefficients, the constant first."""
    return RationalPiece(fmpq_poly(list(coefficients)))


class Piecewise:
    """A value at each break, and a piece before, between and after them."""

    def __init__(
        self, breaks: Sequence[Number], values: Sequence[Number], pieces: Sequence[RationalPiece]
    ) -> None:
        self.breaks, self.values, self.pieces = tuple(breaks), tuple(values), tuple(pieces)

    def locate(self, t: Number) -> tuple[int, bool]:
        """How many breaks lie below t, and whether t is the next."""
        breaks = self.breaks
        if type(t) is fmpq:
            index = bisect_left(breaks, t)
            return index, index < len(breaks) and breaks[index] == t
        index = bisect_left(breaks, 0, key=lambda point: -sign(t - point))
        return index, is_ball(t) and index < len(breaks) and not sign(t - breaks[index])

    def __call__(self, t: Number) -> Number:
        index, on_break = self.locate(t)
        return self.values[index] if on_break else self.pieces[index](t)

    def beside(self, t: Number, side: int) -> RationalPiece:
        """The piece just left of t, or for side = 1 just right of it."""
        index, on_break = self.locate(t)
        return self.pieces[index + (on_break and side > 0)]

    def intervals(self) -> Iterator[ValueRange]:
        return map(ValueRange, (None, *self.breaks), (*self.breaks, None), self.pieces)

    def term(self) -> Term:
        t = variable("t")
        body = self.pieces[-1].term(t)
        for index in reversed(range(len(self.breaks))):
            point, value, piece = self.breaks[index], self.values[index], self.pieces[index]
            at = to_fraction(point)
            if piece.limit(point) == value:
                body = if_else(t <= at, piece.term(t), body)
                continue
            if self.pieces[index + 1].limit(point) != value:
                body = if_else(eq(t, at), to_fraction(value), body)
            body = if_else(t < at, piece.term(t), body)
        return lam(t, body)


def tabulate(function: RealFunction, low: Number = None, high: Number = None) -> Piecewise:
    """A function as a Piecewise that agrees with it on [low, high], or else Unsweepable."""
    if isinstance(function, Piecewise):
        return function
    breaks, values = [], []
    pieces = [] if low is None else [polynomial()]
    for span in sweep(function, low, high):
        if span.value is None or (span.is_point and not is_exact(span.value)):
            raise Unsweepable
        if span.is_point:
            breaks.append(span.low)
            values.append(span.value)
            continue
        piece = RationalPiece.of(span.value)
        meter.spend()
        idle = breaks and pieces[-1] == piece and piece.limit(breaks[-1]) == values[-1]
        if idle and span.low is not low:
            del breaks[-1], values[-1]
        else:
            pieces.append(piece)
    return Piecewise(breaks, values, pieces if high is None else [*pieces, polynomial()])
