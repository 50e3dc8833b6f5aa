"""Terms to SymPy and back. Whatever is simplified here is proved equal by whoever uses it."""

from typing import Any

import sympy

from verify.read.symbolic import from_sympy, to_sympy
from verify.search.degrees import can_factor, factored
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel import elementary
from verify.trusted.kernel.terms import REAL, Term, substitute, variable

_FUNCTIONS = (*elementary.FUNCTIONS.values(), elementary.POWER)


def symbol(name: Term) -> Any:
    return sympy.Symbol(name.name, real=True)


def lifted(term: Term) -> Any:
    """An elementary term, in SymPy."""
    return to_sympy(elementary.to_expr(term))


def written(value: Any) -> Expr:
    try:
        return from_sympy(sympy.sympify(value, strict=True))
    except InputError as error:
        raise Rejected(str(error)) from None


def lowered(value: Any) -> Term:
    return to_term(written(value))


def neat(value: Any) -> Any:
    """In lowest terms, if that is no longer."""
    return min(factored(value), value, key=sympy.count_ops)


class Unknowns:
    """A symbol for each number that is not elementary, such as a score or a sum."""

    def __init__(self) -> None:
        self._names: dict[Term, Term] = {}

    def lift(self, term: Term) -> Any:
        return lifted(self._named(term))

    def lower(self, value: Any) -> Term:
        return substitute(lowered(value), {name: term for term, name in self._names.items()})

    def _named(self, term: Term) -> Term:
        if term.op == "apply" and term.sort == REAL and term.args[0] not in _FUNCTIONS:
            return self._names.setdefault(term, variable(f"n{len(self._names)}·"))
        return Term(term.op, tuple(map(self._named, term.args)), term.data) if term.args else term


def cancelled(value: Any, symbols: set[Any]) -> Any:
    """With these symbols drawn out of sums, powers and logarithms, so that they can cancel."""

    def step(node: Any) -> Any:
        if node.is_Add:
            expanded = sympy.factor_terms(sympy.expand_mul(node, deep=False))
            return min(expanded, node, key=sympy.count_ops)
        if node.is_Pow and node.base.is_number and not node.exp.is_number:
            return sympy.exp(sympy.expand(node.exp * sympy.log(node.base)))
        if node.is_Pow:
            return sympy.powdenest(
                sympy.expand_power_base(node, force=True, deep=False), force=True
            )
        if isinstance(node, sympy.exp):
            return sympy.expand_power_exp(sympy.exp(sympy.expand(node.args[0])), deep=False)
        return sympy.expand_log(node, force=True) if isinstance(node, sympy.log) else node

    return sympy.bottom_up(value, lambda node: step(node) if node.has(*symbols) else node)


def roots(value: Any, x: Any) -> list[Any]:
    """The zeros of the factors that are linear in x, or in an exponential of x."""
    if not can_factor(value):
        return []
    found = []
    for factor in sympy.Mul.make_args(factored(sympy.together(value).as_numer_denom()[0])):
        base = factor.base if factor.is_Pow else factor
        for inner in [x, *sorted(base.atoms(sympy.exp, sympy.log), key=str)]:
            rest, varying = sympy.expand(base).as_independent(x, as_Add=True)
            if varying == 0 or (slope := sympy.cancel(varying / inner)).has(x):
                continue
            if inner == x:
                found.append(neat(-rest / slope))
            elif rest != 0:
                inverse = sympy.log if isinstance(inner, sympy.exp) else sympy.exp
                found += roots(inner.args[0] - inverse(-rest / slope), x)
    return found
