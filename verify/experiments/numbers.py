"""Real numbers: rationals where possible, and otherwise balls that hold the true value."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.experiments.sweep import Germ, Opaque
from verify.experiments.truth import CERTAIN, TIE, UNKNOWN, Grade, Undecided, meter

Number: TypeAlias = Any  # an fmpq, an arb or a Germ

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_NARROW = fmpq(1, 10**6)  # overlapping balls that are wider than this are no tie
_ESTIMATE_ERROR = fmpq(1, 10**9)
_LARGEST_POWER = 256
_HUGE = arb(2) ** 4096
_HOLDS_AT = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,)}


def rationals(text: str) -> tuple[Number, ...]:
    """The numbers in a text such as "0 1/2 -3"."""
    return tuple(map(fmpq, text.split()))


def to_fraction(value: Number) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def is_exact(value: object) -> bool:
    return type(value) is fmpq


def is_ball(value: object) -> bool:
    return type(value) is arb


def middle(value: Number) -> Number:
    """A rational at the centre of a number."""
    if type(value) is Germ:
        raise Opaque(value.cell)
    if type(value) is arb and not (value.is_finite() and abs(value) < _HUGE):
        raise Undecided
    if type(value) is arb:
        return ZERO if abs(value) * _HUGE < 1 else value.mid().fmpq()
    return value


def estimate(value: Number) -> Number:
    """A number found by a numerical method. It may support a claim, and never contradicts one."""
    meter.estimated = True
    centre = middle(value)
    return arb(centre, _ESTIMATE_ERROR * (1 + abs(centre)))


def sign(value: Number) -> int:
    if type(value) is fmpq:
        return (1 if value.p > 0 else -1) if value else 0
    if type(value) is Germ:
        return value.sign()
    if value > 0 or value < 0:
        return 1 if value > 0 else -1
    if value.is_zero():
        return 0
    raise Undecided


def compare(relation: str, left: Number, right: Number) -> Grade:
    gap = left - right
    try:
        return CERTAIN if sign(gap) in _HOLDS_AT[relation] else -CERTAIN
    except Undecided:
        if gap.is_finite() and gap.rad() < _NARROW * (1 + abs(left)):
            return TIE if 0 in _HOLDS_AT[relation] else -TIE
        return UNKNOWN


def divide(top: Number, bottom: Number) -> Number:
    if not sign(bottom):
        raise Undecided
    return top / bottom


def greater(left: Number, right: Number) -> Number:
    try:
        return left if sign(left - right) >= 0 else right
    except Undecided:
        return arb(left).max(arb(right))


def lesser(left: Number, right: Number) -> Number:
    return -greater(-left, -right)


def _elementary(name: str, domain: Callable[[Number], bool]) -> Callable[[Number], Number]:
    def at(value: Number) -> Number:
        if type(value) is Germ:
            raise Opaque(value.cell)
        if not domain(value):
            raise Undecided
        if name == "sqrt" and is_exact(value) and (value.p * value.q).is_square():
            return value.sqrt()
        ball = getattr(arb(value), name)()
        return middle(ball) if ball.is_exact() and ball.is_integer() else ball

    return at


def power(base: Number, exponent: Number) -> Number:
    if type(exponent) is Germ:
        raise Opaque(exponent.cell)
    if sign(base) <= 0:
        if sign(base) == 0 and sign(exponent) > 0:
            return ZERO
        raise Undecided
    if is_exact(exponent) and exponent.q == 1 and abs(exponent) <= _LARGEST_POWER:
        return base ** int(exponent.p)
    if type(base) is Germ:
        raise Opaque(base.cell)
    return ONE if is_exact(base) and base == 1 else arb(base) ** arb(exponent)


ELEMENTARY: dict[str, Callable[[Number], Number]] = {
    "log": _elementary("log", lambda value: sign(value) > 0),
    "sqrt": _elementary("sqrt", lambda value: sign(value) >= 0),
    **{n: _elementary(n, lambda _: True) for n in ("exp", "tanh", "cosh", "sinh", "atan", "erf")},
    **{n: _elementary(n, lambda _: True) for n in ("sin", "cos")},
}
