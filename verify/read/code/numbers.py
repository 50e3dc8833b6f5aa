"""The value of a formula to many digits, and the stand-ins for floats that are not finite."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import mpmath

from verify.trusted.expr import Expr, var

INFINITY, MINUS_INFINITY, NAN = var("inf"), -var("inf"), var("nan")

precise = mpmath.mp.clone()
precise.dps = 80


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
