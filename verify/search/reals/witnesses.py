"""Witnesses as people like to read them, and a last look for one in the formula as typed."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from verify.read.limits import within_limits
from verify.search.reals.points import Point, magnitude, position, simplest
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, num
from verify.trusted.reals.check import truth_at

_DIGITS = (0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50)
_GRID = [Fraction(p, q) for q, p in product((1, 2, 10), (1, -1, 3, -3, 100, -100))]
_MOST_GRID_POINTS = 150


def simplified(formula: Expr, point: Point) -> dict[str, Expr]:
    """A simple point at which the formula fails as it does at this one."""
    witness = {name: point[name].expr for name in sorted(formula.variables)}
    truth = truth_at(formula, witness)
    for name in witness:
        for value in _roundings(position(point[name])):
            with suppress(Rejected):
                if value == point[name].rational or (
                    truth_at(formula, {**witness, name: num(value)}) is truth
                ):
                    witness[name] = num(value)
                    break
    return {name: within_limits(value) for name, value in witness.items()}


def _roundings(value: Fraction) -> Iterator[Fraction]:
    yield Fraction(0)
    size = math.floor(magnitude(value) * math.log10(2))
    for digits in _DIGITS:
        margin = abs(value) / 2 / 10**digits
        if abs(size) < 3 and (simple := simplest(value - margin, value + margin)).denominator < 100:
            yield simple
        yield round(value, digits - size)


def on_grid(formula: Expr) -> dict[str, Expr] | None:
    """A point of a small grid at which the formula fails. It serves those too large to expand."""
    names = sorted(formula.variables)
    values = list(dict.fromkeys([Fraction(0), *_GRID]))[: 19 if len(names) < 3 else 5]
    for row in islice(product(values, repeat=len(names)), _MOST_GRID_POINTS):
        witness = dict(zip(names, map(num, row), strict=True))
        with suppress(Rejected):
            if not truth_at(formula, witness):
                return witness
    return None
