"""Exact constants, and rational bounds on them."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import arb, fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, num, rational_value
from verify.trusted.reals import constants
from verify.trusted.reals.intervals import Interval, enclose, enclose_tightly, interval

Q: TypeAlias = fmpq
"""FLINT's `fmpq`, which is many times faster than `Fraction`."""
Extended: TypeAlias = Expr | float
"""An exact constant, or ±math.inf."""
Bounds: TypeAlias = tuple[Q | None, Q | None]
"""A lower and an upper bound. None is no bound."""

BITS = 256
# Bounds are rounded outward to within 2^±1100, past the range of floats: exp(-10**18) is a cheap
# ball, but no memory holds it as a fraction.
_RANGE = 1100
_HUGE = fmpq(2) ** _RANGE


def rational(value: Fraction | int) -> Q:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Q) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _below(end: arb) -> Q | None:
    if not end.is_finite():
        return None
    mantissa, exponent = end.man_exp()
    if mantissa == 0:
        return fmpq(0)
    size = exponent + mantissa.bit_length()
    if size > _RANGE:
        return _HUGE if mantissa > 0 else None
    if size < -_RANGE:
        return fmpq(0) if mantissa > 0 else -1 / _HUGE
    return mantissa * fmpq(2) ** int(exponent)


def _rounded(found: Interval) -> Bounds:
    negated = _below(found.high.neg(exact=True))
    return _below(found.low), None if negated is None else -negated


def bounds_on(term: Expr, variable: str, low: Fraction, high: Fraction | None) -> Bounds:
    """Bounds on the values of `term` from `low` to `high`, which is None for +∞."""
    if not term.variables:
        return bounds(term)
    return _rounded(enclose(term, {variable: interval(low, high)}, BITS))


def tight_bounds_on(term: Expr, variable: str, low: Fraction, high: Fraction | None) -> Bounds:
    """`bounds_on`, narrowed by Taylor's theorem at several times the cost."""
    return _rounded(enclose_tightly(term, {variable: interval(low, high)}, BITS))


@lru_cache(maxsize=4096)
def bounds(constant: Extended) -> Bounds:
    if isinstance(constant, float):
        return (_HUGE, None) if constant > 0 else (None, -_HUGE)
    exact = rational_value(constant)
    if exact is None:
        return _rounded(enclose(constant, {}, BITS))
    return rational(exact), rational(exact)


def finite_bounds(constant: Expr) -> tuple[Q, Q]:
    low, high = bounds(constant)
    if low is None or high is None:
        raise Rejected(f"{constant} is too large")
    return low, high


def compare(a: Extended, b: Extended) -> int:
    """The sign of a − b. Rejected if it cannot be told."""
    if a == b:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return 1 if a == math.inf or b == -math.inf else -1
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    if a_low is not None and b_high is not None and a_low > b_high:
        return 1
    if b_low is not None and a_high is not None and b_low > a_high:
        return -1
    return constants.sign(a - b)


def at_most(a: Extended, b: Extended) -> bool:
    """True only if a ≤ b is certain."""
    try:
        return compare(a, b) <= 0
    except Rejected:
        return False


def tidy(constant: Expr) -> Expr:
    """The same constant, written more simply where that is possible."""
    exact = rational_value(constant)
    if exact is not None:
        return num(exact)
    try:
        return min(constants.simplify(constant), constant, key=lambda form: len(str(form)))
    except Rejected:
        return constant


def negated(value: Extended) -> Extended:
    return -value if isinstance(value, float) else tidy(-value)


def show(value: Extended) -> str:
    return ("∞" if value > 0 else "-∞") if isinstance(value, float) else str(tidy(value))


def float_below(value: Q) -> float:
    """A float that is at most the value, as is the shortest decimal that it is printed as."""
    exact = min(fraction(value), Fraction(2**1023))
    nearest = float(exact)
    while nearest > exact or Fraction(repr(nearest)) > exact:
        nearest = math.nextafter(nearest, -math.inf)
    return nearest


def float_above(value: Q) -> float:
    if value > 2**1023:
        raise Rejected("the value is too large for a float")
    return 0.0 - float_below(-value)
