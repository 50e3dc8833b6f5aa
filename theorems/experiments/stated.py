"""Read a closed form out of a proved statement, so that no experiment has a copy of its own."""

from collections.abc import Callable, Mapping
from typing import Any

from verify.logic import Claim, Term
from verify.read.symbolic import to_sympy
from verify.search.tactics.derived import is_defined
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import substitute


def right_side(within: Claim | Term, left: Term) -> Term | None:
    """What a claim, with its parts, or a formula first sets equal or equivalent to `left`."""
    formulas = (
        [part.conclusion for part in within.parts or [within]]
        if isinstance(within, Claim)
        else [within]
    )
    equations = (term for whole in formulas for term in subterms(whole) if term.op == "=")
    return next((term.args[1] for term in equations if term.args[0] == left), None)


def stated(within: Claim | Term, left: Term) -> Term:
    """`right_side`, where there must be one."""
    found = right_side(within, left)
    if found is None:
        raise LookupError(f"{within} gives no value to {left}")
    return found


def _unfolded(term: Term) -> Term:
    if is_defined(term):
        return _unfolded(rules.unfold(term).formula.args[1])
    return Term(term.op, tuple(map(_unfolded, term.args)), term.data) if term.args else term


def formula(term: Term, parameters: Mapping[Term, Term] | None = None) -> Expr:
    """The term as an elementary formula, with values for its parameters."""
    return to_expr(_unfolded(substitute(term, parameters or {})))


def curve(value: Expr, variable: Term) -> Callable[[Any], Any]:
    """The formula as a function of a NumPy array."""
    import numpy as np
    import sympy

    return np.vectorize(
        sympy.lambdify(to_sympy(formula(variable)), to_sympy(value), "math"), otypes=[float]
    )
