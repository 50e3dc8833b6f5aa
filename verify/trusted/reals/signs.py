"""Sets of possible signs, and their arithmetic."""

from typing import TypeAlias

Signs: TypeAlias = frozenset[int]

NEGATIVE, NULL, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NONPOSITIVE, NONNEGATIVE, NONZERO = NEGATIVE | NULL, POSITIVE | NULL, NEGATIVE | POSITIVE
ANY = NONZERO | NULL


def only(sign: int) -> Signs:
    return frozenset([sign])


def multiply(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def add(a: Signs, b: Signs) -> Signs:
    if any(x * y < 0 for x in a for y in b):
        return ANY
    return frozenset(x or y for x in a for y in b)


def power(a: Signs, exponent: int) -> Signs:
    """For a nonzero exponent, where the power is defined."""
    return frozenset(x if exponent % 2 else abs(x) for x in a if x or exponent > 0)


def is_strict(a: Signs) -> bool:
    return a in (NEGATIVE, POSITIVE)
