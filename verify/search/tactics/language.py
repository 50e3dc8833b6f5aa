"""The words in which statements and definitions are written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.trusted.kernel.terms import (
    REAL,
    Sort,
    Term,
    TermLike,
    as_term,
    bind,
    constant,
    function,
    make,
    variable,
)

TRUE, FALSE = make("true"), make("false")


def Q(numerator: int, denominator: int = 1) -> Term:
    """An exact rational number."""
    return as_term(Fraction(numerator, denominator))


def variables(names: str, sort: Sort = REAL) -> list[Term]:
    return [variable(name, sort) for name in names.split()]


def functions(names: str) -> list[Term]:
    """Variables for functions from the reals to the reals."""
    return variables(names, function(REAL, REAL))


def eq(left: TermLike, right: TermLike) -> Term:
    return make("=", left, right)


def ne(left: TermLike, right: TermLike) -> Term:
    return ~eq(left, right)


def iff(left: Term, right: Term) -> Term:
    return make("=", left, right)


def implies(premise: Term, conclusion: Term) -> Term:
    return make("implies", premise, conclusion)


def all_of(*formulas: Term) -> Term:
    return make("and", *formulas) if formulas[1:] else as_term(formulas[0]) if formulas else TRUE


def any_of(*formulas: Term) -> Term:
    return make("or", *formulas) if formulas[1:] else as_term(formulas[0]) if formulas else FALSE


def between(low: TermLike, value: TermLike, high: TermLike) -> Term:
    """low ≤ value ≤ high"""
    return make("<=", low, value) & make("<=", value, high)


def strictly_between(low: TermLike, value: TermLike, high: TermLike) -> Term:
    return make("<", low, value) & make("<", value, high)


def if_else(condition: Term, then: TermLike, otherwise: TermLike) -> Term:
    return make("if", condition, then, otherwise)


def maximum(first: TermLike, *rest: TermLike) -> Term:
    return make("max", first, maximum(*rest)) if rest else as_term(first)


def minimum(first: TermLike, *rest: TermLike) -> Term:
    return make("min", first, minimum(*rest)) if rest else as_term(first)


def listed(terms: Term | Sequence[Term]) -> list[Term]:
    return list(terms) if isinstance(terms, list | tuple) else [as_term(terms)]  # type: ignore[arg-type]


def _bind_all(op: str, bound: Term | Sequence[Term], body: Term) -> Term:
    names = listed(bound)
    return bind(op, names[0], body, *names[1:]) if names else body


def forall(bound: Term | Sequence[Term], body: Term, *, where: Term | Sequence[Term] = ()) -> Term:
    conditions = listed(where)
    body = implies(all_of(*conditions), body) if conditions else as_term(body)
    return _bind_all("forall", bound, body)


def exists(bound: Term | Sequence[Term], *conditions: Term) -> Term:
    return _bind_all("exists", bound, all_of(*conditions))


def lam(bound: Term | Sequence[Term], body: TermLike) -> Term:
    """The function that takes `bound` to `body`."""
    return _bind_all("lambda", bound, as_term(body))


def some(var: Term, *conditions: Term) -> Term:
    """A value that meets the conditions, if there is one."""
    return bind("choice", var, all_of(*conditions))


@dataclass(frozen=True)
class Definition:
    """How a constant is explained and printed. None of this bears on what it means."""

    constant: Term
    parameters: tuple[Term, ...]
    description: str
    tex: str | None  # LaTeX with #1, #2, … for the arguments
    transparent: bool  # every step unfolds it unasked


DEFINITIONS: dict[Term, Definition] = {}


def define(
    name: str,
    parameters: Sequence[Term],
    body: TermLike,
    description: str = "",
    *,
    tex: str | None = None,
    transparent: bool = False,
) -> Term:
    """Name a term. The body may mention no variable but the parameters."""
    value = lam(parameters, body)
    named = constant(name, value.sort, value)
    DEFINITIONS[named] = Definition(named, tuple(parameters), description, tex, transparent)
    return named


def primitive(
    name: str, parameters: Sequence[Term], sort: Sort, description: str, *, tex: str | None = None
) -> Term:
    """A notion without a definition, which foundations or axioms then describe."""
    named = constant(name, function(*(parameter.sort for parameter in parameters), sort))
    DEFINITIONS[named] = Definition(named, tuple(parameters), description, tex, False)
    return named
