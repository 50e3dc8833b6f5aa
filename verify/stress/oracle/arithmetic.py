"""Two arithmetics: floats to find where to look, and fractions with mpmath to judge."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import mpmath

_EXACT_VALUES: dict[tuple[str, int | Fraction], int] = {
    **{(name, 0): 0 for name in ("tanh", "sinh", "atan", "erf")},
    **{("exp", 0): 1, ("cosh", 0): 1, ("log", 1): 0},
}
_LARGEST_ARGUMENT = 10**100  # of exp, whose value holds it as an exponent
_LARGEST_EXACT_POWER = 200
_GUARD_DIGITS = 10


class NoValue(ArithmeticError):
    """The formula has no value at this point."""


class TooClose(ArithmeticError):
    """A rounded number cannot be told from zero."""


def _is_zero(value: Any) -> bool:
    return isinstance(value, Fraction) and not value


class Floats:
    pi: Any = math.pi

    def number(self, value: Fraction) -> Any:
        return float(value)

    def sign(self, value: Any) -> int:
        return int(value > 0) - int(value < 0)

    def binary(self, operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        return operation

    def function(self, name: str, value: Any) -> Any:
        return getattr(math, name)(value)

    def power(self, base: Any, exponent: Any) -> Any:
        return base**exponent


class Precise(Floats):
    """A value stays a Fraction for as long as it can, so that a tie is known to be one."""

    def __init__(self, digits: int) -> None:
        self.context = mpmath.mp.clone()
        self.context.dps = digits + _GUARD_DIGITS
        self.pi = +self.context.pi
        self._noise = self.context.mpf(10) ** -digits

    def number(self, value: Fraction) -> Any:
        return value

    def rounded(self, value: Any) -> Any:
        if isinstance(value, Fraction):
            return self.context.mpf(value.numerator) / value.denominator
        return value

    def sign(self, value: Any) -> int:
        if not (value or isinstance(value, Fraction)):
            raise TooClose
        return super().sign(value)

    def binary(self, operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        cancels = operation in (operator.add, operator.sub)

        def apply(left: Any, right: Any) -> Any:
            if isinstance(left, Fraction) and isinstance(right, Fraction):
                return operation(left, right)
            if not cancels and (_is_zero(left) or _is_zero(right)):  # No divisor is zero.
                return Fraction(0)
            left = self.rounded(left)
            result = operation(left, self.rounded(right))
            return result * 0 if cancels and abs(result) < self._noise * abs(left) else result

        return apply

    def function(self, name: str, value: Any) -> Any:
        if isinstance(value, Fraction):
            if (name, value) in _EXACT_VALUES:
                return Fraction(_EXACT_VALUES[name, value])
            if name == "sqrt":
                root = Fraction(*map(math.isqrt, value.as_integer_ratio()))
                if root * root == value:
                    return root
        if name in ("exp", "cosh", "sinh") and abs(value) > _LARGEST_ARGUMENT:
            raise OverflowError
        return getattr(self.context, name)(self.rounded(value))

    def power(self, base: Any, exponent: Any) -> Any:
        exact = isinstance(exponent, Fraction)
        if exact and exponent.denominator == 1 and abs(exponent) <= _LARGEST_EXACT_POWER:
            return base ** int(exponent)
        if isinstance(base, Fraction) and base == 1:
            return base
        if abs(exponent) > _LARGEST_ARGUMENT:
            raise OverflowError
        return self.rounded(base) ** self.rounded(exponent)


FLOATS, PRECISE, FINEST = Floats(), Precise(120), Precise(600)
