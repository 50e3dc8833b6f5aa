"""The way into SymPy for a formula that is to be factored.

SymPy takes exp(n·x) for the n-th power of exp(x), and stores all n coefficients. That can fill the
memory, in native code that no time limit stops.
"""

import math
from typing import Any

_MOST_TO_FACTOR = 10_000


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
    """About the largest numerator once it is multiplied out, or anything past the limit."""
    if value.is_Rational:
        return abs(int(value.p))
    if value.is_Pow and value.exp.is_Integer and value.exp > 0:
        return int(min(_numerators(value.base), _MOST_TO_FACTOR + 1) ** min(int(value.exp), 64))
    if value.is_Add or value.is_Mul:
        return (sum if value.is_Add else math.prod)(map(_numerators, value.args))
    return 1
