"""Whether a statement holds at a point, and a search for a point where it does not."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

from verify.stress.oracle import Opinion, required
from verify.stress.oracle.arithmetic import FINEST, FLOATS, NoValue
from verify.stress.oracle.formulas import read, switches, variables
from verify.stress.oracle.line import GRID, minima, simplest, zeros

_SIZES = (*map(Fraction, ("1", "2", "1/2", "3", "1/3", "10", "100", "1e6", "1e-3", "1e-12")),)
_PLAIN = (Fraction(0), *_SIZES, *(-size for size in _SIZES))
_LINES = 12  # along which a statement in several variables is searched
_OFFSETS = (0, Fraction(1, 10**9), -Fraction(1, 10**9))
_MOST_PLACES = 8


def implication(statement: str, conditions: list[str]) -> str:
    given = " and ".join(f"({condition})" for condition in conditions)
    return f"not ({given}) or ({statement})" if conditions else statement


def judge_proof(formula: str) -> tuple[Opinion, str]:
    """A proved formula is defined and true at every point."""
    truth, finest = read(formula), read(formula, FINEST)
    for point in _points(formula):
        if _fails(truth, point) and _fails(finest, point):
            at = ", ".join(f"{name} = {value}" for name, value in point.items())
            return Opinion.DISAGREES, f"it is false or undefined at {at}"
    return Opinion.AGREES, ""


def judge_witness(formula: str, witness: Mapping[str, str], *, undefined: bool = False) -> Opinion:
    """The formula is false at the witness or, with `undefined`, has no value there."""
    try:
        point = {name: read(value, FINEST)({}) for name, value in witness.items()}
        return required(not read(formula, FINEST)(point) and not undefined)
    except NoValue:
        return required(undefined)
    except ArithmeticError:
        return Opinion.UNSURE


def _fails(truth: Callable[[Mapping[str, Any]], bool], point: Mapping[str, Fraction]) -> bool:
    try:
        return not truth(point)
    except ArithmeticError as error:
        return isinstance(error, NoValue)


def _points(formula: str) -> Iterator[dict[str, Fraction]]:
    """Plain points, and along lines through them, where the sides of a comparison meet or close."""
    names, random = variables(formula), Random(formula)
    if not names:
        yield {}
        return
    gaps = [read(switch, FLOATS) for switch in dict.fromkeys(switches(formula))]
    for line in range(_LINES if names[1:] else 1):
        moving = names[line % len(names)]
        base = {name: random.choice(_PLAIN[:6] + _PLAIN[11:14]) for name in names}
        places = [*_PLAIN, *base.values()]
        for gap in gaps:
            along = _along(gap, {name: float(value) for name, value in base.items()}, moving)
            values = list(map(along, GRID))
            near = minima(lambda x, f=along: abs(f(x)), GRID, list(map(abs, values)))  # type: ignore[misc]
            roots = sorted(zeros(along, GRID, values), key=abs)[:_MOST_PLACES]
            between = [(a + b) / 2 for a in roots for b in roots if a < b]
            for place in (*near, *roots):
                places += [Fraction(place), *(simplest(place) + step for step in _OFFSETS)]
            places += map(Fraction, between)
        yield from ({**base, moving: place} for place in dict.fromkeys(places))


def _along(gap: Callable[..., float], base: dict[str, float], name: str) -> Callable[..., float]:
    def value(place: float) -> float:
        with suppress(ArithmeticError):
            return gap({**base, name: place})
        return math.nan

    return value
