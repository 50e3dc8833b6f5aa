"""Exact questions about formulas without variables."""

from typing import Annotated

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, rational_value
from verify.trusted.reals.algebraic import AlgebraicSystem
from verify.trusted.reals.elementary import Evaluation, constant_signs
from verify.trusted.reals.forms import Form
from verify.trusted.reals.signs import NONZERO
from verify.trusted.solver import unsatisfiable


def constant_form(term: Expr) -> Form:
    if term.variables:
        raise Rejected(f"`{term}` is not a constant")
    return Evaluation(constant_signs).form(term)


def sign(term: Expr) -> int:
    """-1, 0 or 1. Rejected if the constant is undefined, or cannot be told from 0."""
    form = constant_form(term)
    if len(possible := constant_signs(form)) == 1:
        return min(possible)
    # Roots give one number many spellings, such as √2 + √3 and √(5 + 2√6).
    if unsatisfiable(AlgebraicSystem([(form, NONZERO)]).text):
        return 0
    raise Rejected(f"the sign of `{term}` could not be settled")


def simplify(term: Expr) -> Expr:
    """An equal constant in normal form: a rational is a single number."""
    return constant_form(term).expr


def is_number(term: Expr) -> bool:
    """Whether it is a constant that has a value."""
    return rational_value(term) is not None or constant_form(term) is not None


Number = Annotated[Expr, is_number]
