"""Between floats and exact formulas: reading a constant, and evaluating to many digits."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np

from verify.trusted.expr import FALSE, PI, TRUE, Expr, log, num, sqrt, var

INFINITY, MINUS_INFINITY, NAN = var("inf"), -var("inf"), var("nan")
_SHORT = 6
"""A decimal with no more digits than this was typed, and is taken as it stands."""

precise = mpmath.mp.clone()
precise.dps = 80


@lru_cache(maxsize=4096, typed=True)
def constant(value: Any) -> Expr:
    """The shortest decimal that gives this float or, if that is long, a simple constant that does.

    So float32(0.1) is 1/10, 0.3333333333333333 is 1/3, and 0.6931472 is log(2).
    """
    if isinstance(value, bool | np.bool_):
        return TRUE if value else FALSE
    if isinstance(value, int | np.integer):
        return num(int(value))
    if not math.isfinite(value):
        return NAN if math.isnan(value) else INFINITY if value > 0 else MINUS_INFINITY
    text = np.format_float_scientific(value, unique=True)
    if sum(map(str.isdigit, text.partition("e")[0])) > _SHORT and value != round(value):
        for formula in _guesses(float(value)):
            near = float(evaluate(formula, {}))
            # Python's own arithmetic, as in 1 - 0.7, is off in the last place.
            slack = 2**-52 * max(1, abs(near)) if near != round(near) else 0
            if type(value)(near) == value or abs(near - float(value)) <= slack:
                return formula
    return num(Fraction(text))


def _guesses(value: float) -> Iterator[Expr]:
    def simple(number: float, largest: int) -> Fraction:
        return Fraction(number).limit_denominator(largest)

    if abs(value) > 30:
        return
    yield num(simple(value, 1000))
    if ratio := simple(math.exp(-abs(value)), 100):
        yield log(ratio if value < 0 else 1 / ratio)
    if value > 0:
        yield sqrt(simple(value**2, 20))
    yield PI * simple(value / math.pi, 4)


_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{op: getattr(operator, op) for op in ("lt", "le", "gt", "ge", "eq", "ne")},
    **{"div": operator.truediv, "not": operator.not_, "max": max, "min": min},
    **{"and": lambda *parts: all(parts), "or": lambda *parts: any(parts)},
    **{"true": lambda: True, "false": lambda: False, "pi": lambda: +precise.pi},
}
_LARGEST_EXPONENT = 10**12


def evaluate(formula: Expr, values: Mapping[str, Any], known: dict[Expr, Any] | None = None) -> Any:
    """The value to 80 digits, or nan where it is undefined. `known` is shared between formulas."""
    found = {} if known is None else known

    def visit(node: Expr) -> Any:
        if node not in found:
            found[node] = compute(node)
        return found[node]

    def compute(node: Expr) -> Any:
        if node.op == "num":
            return precise.mpf(node.value.numerator) / node.value.denominator
        if node.op == "var":
            return precise.mpf(values[node.name])
        if node.op == "piecewise":
            return next((visit(then) for then, test in node.branches if visit(test)), precise.nan)
        parts = [visit(part) for part in node.args]
        if node.op in ("exp", "cosh", "sinh") and abs(parts[0]) > _LARGEST_EXPONENT:
            parts = [precise.sign(parts[0]) * _LARGEST_EXPONENT]
        if not node.is_condition and any(part != part for part in parts):
            return precise.nan
        try:
            value = (_OPERATIONS.get(node.op) or getattr(precise, node.op))(*parts)
        except ZeroDivisionError:
            return precise.nan
        if node.is_condition or (isinstance(value, precise.mpf) and precise.isfinite(value)):
            return value
        return precise.nan

    return visit(formula)
