"""The way into SymPy for a formula that is to be factored, expanded or solved.

SymPy takes exp(n·x) for the n-th power of exp(x), and stores all n coefficients. That can fill the
memory, in native code that no time limit stops.
"""

import math
from typing import Any

from verify.read.symbolic import to_sympy
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr

_HIGHEST_DEGREE = 250


def of_low_degree(term: Expr) -> Any:
    """The SymPy form. Rejected if it is a polynomial of too high a degree in some power."""
    import sympy

    value = to_sympy(term)
    for node in value.atoms(sympy.Pow, sympy.exp, sympy.tanh, sympy.cosh, sympy.sinh):
        if _numerators(node.args[-1]) > _HIGHEST_DEGREE:
            raise Rejected("an exponent is too large for SymPy")
    return value


def _numerators(value: Any) -> int:
    """About the largest numerator once it is multiplied out, or anything past the limit."""
    if value.is_Rational:
        return abs(int(value.p))
    if value.is_Pow and value.exp.is_Integer and value.exp > 0:
        return int(min(_numerators(value.base), _HIGHEST_DEGREE + 1) ** min(int(value.exp), 64))
    if value.is_Add or value.is_Mul:
        return (sum if value.is_Add else math.prod)(map(_numerators, value.args))
    return 1
