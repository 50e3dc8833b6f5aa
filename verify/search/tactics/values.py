"""What everyone knows of the elementary functions: exp(0) = 1, √4 = 2, log(exp(x)) = x, …

To a solver these functions are unknowns. A step that fails is tried again with `evident`, so that
no countermodel rests on exp(−0) being 7.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import isqrt

from verify.search.tactics.elementary import certified, cos, cosh, exp, log, power, sqrt
from verify.search.tactics.language import eq
from verify.trusted.errors import Rejected
from verify.trusted.expr import rational_value
from verify.trusted.kernel.elementary import FUNCTIONS, to_expr
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term

_EFFORT = 300


def evident(formulas: Iterable[Term]) -> list[Theorem]:
    """The values that bear on these formulas. The solver sees for itself that −0 is 0."""
    terms = (term for formula in formulas for term in subterms(formula))
    applied = (t for t in terms if t.op == "apply" and not t.loose and not t.sort.parts)
    theorems = []
    for law, *conditions in dict.fromkeys(law for term in applied for law in _laws(*term.args)):
        with suppress(Rejected):
            theorems.append(certified(law, conditions, _EFFORT))
    return theorems


def _laws(function: Term, x: Term, *rest: Term) -> Iterator[tuple[Term, ...]]:
    """Each is an equation, and then any condition of it."""
    inner, *within = x.args if x.op == "apply" else [x]
    if function == power:
        yield eq(power(x, 0), 1), x > 0
        yield eq(power(x, 1), x), x > 0
        yield (eq(power(1, *rest), 1),)
    elif function == log:
        yield (eq(log(1), 0),)
        yield from [(eq(log(x), *within),)] if inner == exp else []
    elif function in FUNCTIONS.values():
        yield (eq(function(0), int(function in (exp, cos, cosh))),)
    if function == exp and inner == log:
        yield eq(exp(x), *within), within[0] > 0
    if function == sqrt:
        root = _root(x)
        yield (eq(sqrt(root * root), root),)


def _root(square: Term) -> Fraction:
    """The square root, if it is a fraction. Any other answer only wastes a true equation."""
    with suppress(Rejected):
        if (value := rational_value(to_expr(square))) is not None and value > 0:
            return Fraction(isqrt(value.numerator), isqrt(value.denominator))
    return Fraction(1)
