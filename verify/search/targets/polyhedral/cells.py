"""Piecewise-linear formulas, and the cell around a point on which they are linear."""

import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from verify.trusted.expr import (
    CONNECTIVES,
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Expr,
    all_of,
    num,
    rational_value,
)

Vector: TypeAlias = tuple[Fraction, ...]
Affine: TypeAlias = tuple[Fraction, ...]
"""A slope for each score, and then the constant."""

_LINEAR = ("num", "var", "add", "sub", "neg", "abs", "max", "min", "piecewise")


@lru_cache(maxsize=10_000)
def is_piecewise_linear(formula: Expr) -> bool:
    """Whether it is so as written, with rational coefficients."""
    op, args = formula.op, formula.args
    if rational_value(formula) is not None:
        return True
    if not all(map(is_piecewise_linear, args)):
        return False
    if op == "mul":
        return not (args[0].variables and args[1].variables)
    if op == "div":
        return bool(rational_value(args[1]))
    if op == "pow":
        return rational_value(args[1]) == 1
    return op in (*_LINEAR, *RELATIONS, *CONNECTIVES)


def where_defined(formula: Expr) -> Expr:
    """Where no `piecewise` that is reached runs out of branches."""
    if not any(part.op == "piecewise" and part.args[-1] != TRUE for part in formula.walk()):
        return TRUE
    if formula.op != "piecewise":
        first, *rest = formula.args
        later = all_of(*map(where_defined, rest))
        if formula.op in ("and", "or"):
            tail = where_defined(formula.with_args(*rest) if rest[1:] else rest[0])
            later = (first if formula.op == "or" else ~first) | tail
        return where_defined(first) & later
    defined = FALSE
    for value, test in reversed(formula.branches):
        defined = where_defined(test) & ((test & where_defined(value)) | (~test & defined))
    return defined


def mean(weights: Iterable[Fraction | int], values: Iterable[Fraction]) -> Fraction:
    return sum((w * v for w, v in zip(weights, values, strict=True) if w and v), Fraction(0))


def value_at(form: Affine, point: Vector) -> Fraction:
    return mean(form[:-1], point) + form[-1]


def combination(weights: Sequence[Fraction], forms: Sequence[Affine]) -> Affine:
    return tuple(mean(weights, column) for column in zip(*forms, strict=True))


class Cell:
    """A convex set around a point, on which each formula asked about is as it is at the point.

    Its closure is where no form in `walls` is negative. A segment from the point to anywhere in the
    closure lies in the cell, but for its far end.
    """

    def __init__(self, scores: Sequence[str], point: Vector) -> None:
        self.scores, self.point = tuple(scores), point
        self.walls: dict[Affine, None] = {}
        self._forms: dict[Expr, Affine] = {}

    def value(self, term: Expr) -> Fraction:
        return value_at(self.form(term), self.point)

    def form(self, term: Expr) -> Affine:
        if term not in self._forms:
            self._forms[term] = self._linearised(term)
        return self._forms[term]

    def _linearised(self, term: Expr) -> Affine:
        op, args = term.op, term.args
        if op == "var":
            return tuple(Fraction(name == term.name) for name in (*self.scores, None))
        if (number := rational_value(term)) is not None:
            return (Fraction(0),) * len(self.scores) + (number,)
        if op == "piecewise":
            taken = (value for value, test in term.branches if self.holds(test))
            return self.form(next(taken))
        forms = [self.form(argument) for argument in args]
        first, last = forms[0], forms[-1]
        if op in ("add", "sub"):
            return tuple(map(getattr(operator, op), first, last))
        if op == "mul":
            return _scaled(last, first[-1]) if args[1].variables else _scaled(first, last[-1])
        if op in ("div", "neg", "pow"):
            return _scaled(first, 1 / last[-1] if op == "div" else -1 if op == "neg" else 1)
        if op == "abs":
            forms.append(_scaled(first, -1))
        chosen = (min if op == "min" else max)(forms, key=lambda form: value_at(form, self.point))
        for other in forms:
            self._side(chosen, other, -1 if op == "min" else 1)
        return chosen

    def holds(self, condition: Expr) -> bool:
        """Its truth at the point. The cell shrinks to where the same reason applies."""
        op, args = condition.op, condition.args
        if op in RELATIONS:
            left, right = map(self.form, args)
            gap = value_at(left, self.point) - value_at(right, self.point)
            truth: bool = getattr(operator, op)(gap, 0)
            if op in ("eq", "ne"):
                signs = [sign for sign in (1, -1) if sign * gap >= 0]
            else:
                signs = [1 if truth == (op in ("gt", "ge")) else -1]
            for sign in signs:
                self._side(left, right, sign)
            return truth
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, args))
        return not self.holds(args[0]) if op == "not" else op == "true"

    def _side(self, left: Affine, right: Affine, sign: int) -> None:
        wall = tuple(map(operator.sub, *((left, right) if sign > 0 else (right, left))))
        if any(wall[:-1]):
            self.walls[wall] = None


def _scaled(form: Affine, factor: Fraction | int) -> Affine:
    return tuple(entry and entry * factor for entry in form)


def linear_formula(weights: Iterable[Fraction | int], terms: Iterable[Expr]) -> Expr:
    """The weighted sum as a person would write it."""
    total = None
    for weight, term in zip(weights, terms, strict=True):
        if weight:
            size = Fraction(weight) if total is None else abs(Fraction(weight))
            scaled = term if size == 1 else -term if size == -1 else num(size) * term
            part = num(size) if term == ONE else scaled
            total = part if total is None else total + part if weight > 0 else total - part
    return ZERO if total is None else total
