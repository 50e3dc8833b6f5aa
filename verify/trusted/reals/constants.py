"""Exact questions about formulas without variables."""

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.elementary import Evaluation, constant_signs
from verify.trusted.reals.forms import Form


def constant_form(term: Expr) -> Form:
    if term.variables:
        raise Rejected(f"`{term}` is not a constant")
    return Evaluation(constant_signs).form(term)


def sign(term: Expr) -> int:
    """-1, 0 or 1. Rejected if the constant is undefined, or cannot be told from 0."""
    possible = constant_signs(constant_form(term))
    if len(possible) != 1:
        raise Rejected(f"the sign of `{term}` could not be settled")
    return min(possible)


def simplify(term: Expr) -> Expr:
    """An equal constant in normal form: a rational is a single number."""
    return constant_form(term).expr
