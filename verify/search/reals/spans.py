"""Open intervals of one variable, and the points that cut them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from verify.search.reals.points import ACCURACY, between, position
from verify.trusted.reals.forms import Form, variable
from verify.trusted.reals.region import Region
from verify.trusted.reals.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE

CLOSE = Fraction(1, 2 ** (ACCURACY - 40))


class Zero(NamedTuple):
    near: Fraction
    exact: Form | None = None


def coincide(a: Fraction, b: Fraction) -> bool:
    return abs(a - b) <= CLOSE * abs(a)


class Span:
    """The open interval low < name < high between two constants. None is an infinite end."""

    def __init__(self, name: str, low: Form | None, high: Form | None) -> None:
        self.name, self.low, self.high = name, low, high
        self.start, self.stop = (None if end is None else position(end) for end in (low, high))

    @cached_property
    def region(self) -> Region:
        region = Region()
        for end, side in ((self.low, 1), (self.high, -1)):
            if end is not None:
                region = region.assume((variable(self.name) - end) * side, POSITIVE)
        return region

    def holds(self, x: Fraction) -> bool:
        return (self.start is None or (self.start < x and not coincide(self.start, x))) and (
            self.stop is None or (x < self.stop and not coincide(self.stop, x))
        )

    def covers(self, other: Span) -> bool:
        return (self.start is None or (other.start is not None and self.start <= other.start)) and (
            self.stop is None or (other.stop is not None and other.stop <= self.stop)
        )

    def inner_points(self, cuts: Iterable[Zero] = ()) -> list[Fraction]:
        """A simple point in each of the parts that the cuts leave."""
        ends = [self.start, *(cut.near for cut in cuts), self.stop]
        return [between(low, high) for low, high in pairwise(ends)]

    def room(self, x: Fraction, cuts: Iterable[Zero]) -> Fraction:
        """The distance from x to the nearest end or other cut, but no more than 1 + |x|."""
        others = [self.start, self.stop, *(cut.near for cut in cuts)]
        return min([1 + abs(x), *(abs(x - y) for y in others if y is not None and y != x)])


def span_of(region: Region, name: str) -> Span:
    """The interior of the bounds on a variable, which are constants."""
    bounds = region.bounds(name)
    lows = [point for point, known in bounds if known <= NONNEGATIVE]
    highs = [point for point, known in bounds if known <= NONPOSITIVE]
    return Span(name, max(lows, key=position, default=None), min(highs, key=position, default=None))


def merged(zeros: Iterable[Zero]) -> list[Zero]:
    kept: list[Zero] = []
    for zero in sorted(zeros, key=lambda zero: zero.near):
        if not kept or not coincide(kept[-1].near, zero.near):
            kept.append(zero)
        elif kept[-1].exact is None:
            kept[-1] = zero
    return kept
