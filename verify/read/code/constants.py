"""A float of the user's code as an exact constant."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from verify.read.code.numbers import INFINITY, MINUS_INFINITY, NAN, evaluate
from verify.trusted.expr import FALSE, PI, TRUE, Expr, log, num, sqrt

_SHORT = 6
"""A decimal with no more digits than this was typed, and is taken as it stands."""


@lru_cache(maxsize=4096, typed=True)
def constant(value: Any) -> Expr:
    """The shortest decimal that gives this float or, if that is long, a simple constant that does.

    So float32(0.1) is 1/10, 0.3333333333333333 is 1/3, and 0.6931472 is log(2).
    """
    if isinstance(value, bool | np.bool_):
        return TRUE if value else FALSE
    if isinstance(value, int | np.integer):
        return num(int(value))
    if not math.isfinite(value):
        return NAN if math.isnan(value) else INFINITY if value > 0 else MINUS_INFINITY
    text = np.format_float_scientific(value, unique=True)
    if sum(map(str.isdigit, text.partition("e")[0])) > _SHORT and value != round(value):
        for formula in _guesses(float(value)):
            near = float(evaluate(formula, {}))
            # Python's own arithmetic, as in 1 - 0.7, is off in the last place.
            slack = 2**-52 * max(1, abs(near)) if near != round(near) else 0
            if type(value)(near) == value or abs(near - float(value)) <= slack:
                return formula
    return num(Fraction(text))


def _guesses(value: float) -> Iterator[Expr]:
    def simple(number: float, largest: int) -> Fraction:
        return Fraction(number).limit_denominator(largest)

    if abs(value) > 30:
        return
    yield num(simple(value, 1000))
    if ratio := simple(math.exp(-abs(value)), 100):
        yield log(ratio if value < 0 else 1 / ratio)
    if value > 0:
        yield sqrt(simple(value**2, 20))
    yield PI * simple(value / math.pi, 4)
