"""One-sided limits, at points and at ±∞, read from asymptotic expansions."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals import signs
from verify.trusted.reals.constants import constant_form
from verify.trusted.reals.elementary import Evaluation, Oracle, constant_signs
from verify.trusted.reals.forms import Form
from verify.trusted.reals.series import Expansion, TooShort
from verify.trusted.reals.signs import Signs

_LENGTHS = (1, 2, 4, 8, 16, 24)
Answer = TypeVar("Answer")


def _read(
    ask: Callable[[Expansion], Answer], name: str, point: Form | None, side: int, oracle: Oracle
) -> Answer:
    if side not in (-1, 1):
        raise Rejected("a side is -1 or 1")
    for length in _LENGTHS:
        try:
            return ask(Expansion(name, point, side, oracle, length))
        except TooShort:
            continue
    raise Rejected("a limit could not be found")


def form_limit(
    form: Form, name: str, point: Form | None, side: int, oracle: Oracle
) -> Form | float:
    """The limit, or ±math.inf, of a form that is defined all the way to the point."""

    def ask(expansion: Expansion) -> Form | float:
        series = expansion.of(form)
        if expansion.is_unbounded(series):
            return math.inf * expansion.sign(series.terms[0][1])
        return expansion.parts(series)[1]

    return _read(ask, name, point, side, oracle)


@lru_cache(maxsize=4096)
def eventual_signs(form: Form, name: str, point: Form | None, side: int) -> Signs:
    """The sign that a form in one variable keeps near the point, on that side."""
    if not form.variables:
        return constant_signs(form)

    def sign_of(part: Form) -> Signs:
        def ask(expansion: Expansion) -> int:
            series = expansion.of(part)
            if not series.terms and series.error is not None:
                raise TooShort
            return expansion.sign(series.terms[0][1]) if series.terms else 0

        return signs.only(_read(ask, name, point, side, constant_signs))

    return signs.multiply(sign_of(form.numerator), sign_of(form.denominator))


def limit(term: Expr, variable: str, point: Expr | None, side: int) -> Expr | float:
    """The limit from the right (side 1) or the left (side -1), or at side * ∞ if point is None.

    The answer is an exact constant or ±math.inf. Rejected if the term is undefined there, or if
    the limit cannot be found.
    """
    if not term.variables <= {variable}:
        raise Rejected(f"`{term}` has a variable other than {variable}")
    at = None if point is None else constant_form(point)
    form = Evaluation(lambda part: eventual_signs(part, variable, at, side)).form(term)
    value = form_limit(form, variable, at, side, constant_signs)
    return value.expr if isinstance(value, Form) else value
