"""The way into SymPy for a formula that is to be factored, expanded or solved.

SymPy takes exp(n·x) for the n-th power of exp(x), and stores all n coefficients. That can fill the
memory, in native code that no time limit stops.
"""

import math
from typing import Any

from verify.read.symbolic import to_sympy
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr

_MOST_TO_SOLVE, _MOST_TO_FACTOR = 250, 10_000


def of_low_degree(term: Expr) -> Any:
    """The SymPy form of a term that is to be solved or simplified, or else Rejected."""
    value = to_sympy(term)
    if _degree(value) > _MOST_TO_SOLVE:
        raise Rejected("an exponent is too large for SymPy")
    return value


def factored(value: Any) -> Any:
    """A SymPy value in factors, or as it is if its degree is too high."""
    import sympy

    return sympy.factor(value) if can_factor(value) else value


def can_factor(value: Any) -> bool:
    return _degree(value) <= _MOST_TO_FACTOR


def _degree(value: Any) -> int:
    import sympy

    powers = value.atoms(sympy.Pow, sympy.exp, sympy.tanh, sympy.cosh, sympy.sinh)
    return max((_numerators(power.args[-1]) for power in powers), default=1)


def _numerators(value: Any) -> int:
    """About the largest numerator once it is multiplied out, or anything past the limits."""
    if value.is_Rational:
        return abs(int(value.p))
    if value.is_Pow and value.exp.is_Integer and value.exp > 0:
        return int(min(_numerators(value.base), _MOST_TO_FACTOR + 1) ** min(int(value.exp), 64))
    if value.is_Add or value.is_Mul:
        return (sum if value.is_Add else math.prod)(map(_numerators, value.args))
    return 1
