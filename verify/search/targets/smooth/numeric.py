"""Floating point, which only proposes: points, constants and directions."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from verify.trusted.kernel.terms import Term

Array: TypeAlias = NDArray[Any]
Points: TypeAlias = Mapping[Term, Array]
"""The values of each variable, at many points."""

_Table: TypeAlias = Mapping[str, Callable[..., Any]]
_SHARED: _Table = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq},
    **{"neg": operator.neg, "abs": abs, "power": operator.pow, "not": np.logical_not},
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
    "true": lambda: True,
    "false": lambda: False,
}
_NAMED = ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "sin", "cos")
_FLOATS: _Table = {
    **_SHARED,
    **{name: getattr(np, name) for name in _NAMED},
    **{"max": np.maximum, "min": np.minimum, "if": np.where, "atan": np.arctan},
    "number": lambda value: np.longdouble(value.numerator) / np.longdouble(value.denominator),
    "erf": np.vectorize(math.erf, otypes=[np.longdouble]),
    "pi": lambda: 4 * np.arctan(np.longdouble(1)),
}
_DIGITS: _Table = {
    **_SHARED,
    **{name: getattr(arb, name) for name in (*_NAMED, "atan", "erf")},
    **{"max": max, "min": min, "if": lambda test, a, b: a if test else b, "pi": arb.pi},
    "number": lambda value: arb(value.numerator) / value.denominator,
}


def _evaluate(
    terms: Sequence[Term], point: Mapping[Term, Any], table: _Table, finish: Callable[[Any], Any]
) -> list[Any]:
    done = dict(point)

    def visit(node: Term) -> Any:
        if node not in done:
            if node.op == "number":
                found = table["number"](node.value)
            elif node.op == "^":
                found = visit(node.args[0]) ** node.exponent
            elif node.op == "apply":
                found = table[node.args[0].name](*map(visit, node.args[1:]))
            else:
                found = table[node.name if node.op == "constant" else node.op](
                    *map(visit, node.args)
                )
            done[node] = finish(found)
        return done[node]

    return [visit(term) for term in terms]


def table(terms: Sequence[Term], points: Points) -> Array:
    """One row for each term, and one column for each point. What is undefined is nan."""
    size = max((len(column) for column in points.values()), default=1)
    with np.errstate(all="ignore"):
        rows = _evaluate(terms, points, _FLOATS, lambda found: found)
    return np.array([np.broadcast_to(row, size) for row in rows]).reshape(len(terms), size)


def values(term: Term, points: Points) -> Array:
    return np.asarray(table([term], points)[0])


def value(constant: Term) -> float:
    return float(values(constant, {})[0])


def digits(terms: Sequence[Term], point: Mapping[Term, arb]) -> list[arb]:
    """The values at one point, at FLINT's working precision."""
    return _evaluate(terms, point, _DIGITS, lambda x: x.mid() if isinstance(x, arb) else x)


def chosen(points: Points, which: Array | slice) -> Points:
    return {name: column[which] for name, column in points.items()}


def satisfying(conditions: Sequence[Term], points: Points) -> Points:
    return chosen(points, np.asarray(table(conditions, points).all(axis=0)))


def count(points: Points) -> int:
    return min(map(len, points.values()))


def mapped(formulas: Mapping[Term, Term], points: Points) -> Points:
    """The points, with each of these variables set to its formula."""
    return {**points, **dict(zip(formulas, table([*formulas.values()], points), strict=True))}


def agree(first: Array, second: Array) -> bool:
    """Whether they are equal, but for rounding, wherever both are of a moderate size."""
    usable = (abs(first) < 1e9) & (abs(second) < 1e9)
    return bool(usable.any()) and np.allclose(first[usable], second[usable], 1e-7, 1e-7)


def simple(number: float, tolerance: float = 1e-9, denominator: int = 1000) -> Fraction | None:
    """The simple fraction that it seems to be."""
    if not math.isfinite(number):
        return None
    near = Fraction(float(number)).limit_denominator(denominator)
    return near if abs(near - number) <= tolerance * max(1, abs(number)) else None


def rounded(number: float | Fraction, side: int, places: int = 2) -> Fraction:
    """To a few significant digits, upwards (side 1) or downwards (side -1)."""
    exact = number if isinstance(number, Fraction) else Fraction(float(number))
    if not exact:
        return exact
    size = math.log10(abs(exact.numerator)) - math.log10(exact.denominator)
    unit = Fraction(10) ** (math.floor(size) + 1 - places)
    return side * math.ceil(side * exact / unit) * unit
