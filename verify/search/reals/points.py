"""Exact points, and the values of forms there. These guide the search and prove nothing."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from verify.trusted.errors import Rejected
from verify.trusted.reals.balls import Valuation
from verify.trusted.reals.elementary import constant_signs, substitute
from verify.trusted.reals.forms import Form, lift
from verify.trusted.reals.intervals import Ball, ball, precision
from verify.trusted.reals.region import Region
from verify.trusted.reals.signs import Signs

Point: TypeAlias = Mapping[str, Form]
"""A constant for each variable."""

ACCURACY = 256
"""The bits to which an irrational position is known."""

_PRECISIONS = (128, 512, 2048)
_LARGEST_SHIFT = 20_000


def value_at(form: Form, point: Point, accuracy: int = 4) -> Ball | None:
    """A ball with this many good bits if they can be had, or None if the form has no value."""
    for bits in _PRECISIONS:
        if bits > accuracy:
            with precision(bits):
                balls = {name: _constant_ball(point[name]) for name in form.variables}
                value = Valuation(balls).of(form)
            if value.is_finite() and value.rel_accuracy_bits() >= accuracy:
                break
    return value if value.is_finite() else None


def _constant_ball(constant: Form) -> Ball:
    return Valuation().of(constant) if constant.rational is None else ball(constant.rational)


def sign_of(value: Ball | None) -> int | None:
    """None unless the ball is clear of 0."""
    return None if value is None else 1 if value > 0 else -1 if value < 0 else None


def exactly_at(form: Form, point: Point) -> Form:
    for name in sorted(form.variables):
        form = substitute(form, name, point[name], constant_signs)
    return form


def vanishes_at(form: Form, point: Point) -> bool:
    try:
        return exactly_at(form, point).is_zero
    except Rejected:
        return False


def has_sign(form: Form, point: Point, wanted: Signs) -> bool:
    """True only if the form has a value at the point, with one of these signs."""
    value = value_at(form, point)
    if value is None:
        return False
    if (sign := sign_of(value)) is not None:
        return sign in wanted
    return 0 in wanted and (value.is_zero() or vanishes_at(form, point))


def lies_in(region: Region, point: Point) -> bool:
    return all(has_sign(fact, point, known) for fact, known in region.facts.items())


def to_rational(value: Ball | None) -> Fraction | None:
    """The centre of a ball, unless it is absurdly large or small."""
    if value is None:
        return None
    mantissa, shift = map(int, value.mid().man_exp())
    return mantissa * Fraction(2) ** shift if abs(shift) < _LARGEST_SHIFT else None


def position(constant: Form) -> Fraction:
    """The constant, or a rational very near it."""
    if constant.rational is not None:
        return constant.rational
    near = to_rational(value_at(constant, {}, ACCURACY))
    if near is None:
        raise Rejected("a constant is out of reach")
    return near


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The rational in [low, high] with the least denominator."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest(-high, -low)
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    while (whole := -(-a // b)) * d > c:
        whole -= 1
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(whole * p + earlier_p, whole * q + earlier_q)


def between(low: Fraction | None, high: Fraction | None) -> Fraction:
    """A simple point well inside an interval: halfway in magnitude if the ends differ widely."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        assert high is not None
        return -between(-high, None if low is None else -low)
    if high is None:
        whole = math.floor(low)
        return Fraction(max(2 * whole + 1, whole * min(whole, 2**256) // 16))
    if low > 0 and high > 64 * low:
        return Fraction(2) ** ((magnitude(low) + magnitude(high)) // 2)
    margin = (high - low) * Fraction(2, 5)
    return simplest(low + margin, high - margin)


def magnitude(value: Fraction) -> int:
    """About log₂ of the absolute value."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def rational_point(values: Mapping[str, Fraction]) -> dict[str, Form]:
    return {name: lift(value) for name, value in values.items()}
