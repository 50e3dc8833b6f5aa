"""The value of a term. Each term is compiled once, to a function of its variables' values.

A real is a Number, a formula a Grade, and a function a callable of one argument. A constant has
its registered meaning or, failing that, the value of its definition.
"""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from flint import arb, fmpq

from verify.experiments import numbers
from verify.experiments.operations import Code, Values, operation, unknown_if_undecided
from verify.experiments.registry import MODEL, Meaning
from verify.experiments.sweep import Unsweepable, sweep
from verify.experiments.truth import (
    CERTAIN,
    SAMPLED,
    Grade,
    Undecided,
    Unsuitable,
    Unsupported,
    at_most,
    grade_of,
    meter,
)
from verify.experiments.values import key_of, to_term
from verify.search.tactics.language import eq, forall
from verify.trusted.kernel import elementary
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import (
    BINDERS,
    BOOL,
    REAL,
    Sort,
    Term,
    body_at,
    substitute,
    variable,
)

_Result = TypeVar("_Result")


_BUILT_IN = {
    **{c: Meaning(numbers.ELEMENTARY[name], 1, False) for name, c in elementary.FUNCTIONS.items()},
    elementary.POWER: Meaning(numbers.power, 2, False),
    elementary.PI: Meaning(lambda: arb.pi(), 0, False),
}
_serial = itertools.count()


def name_of(var: Term) -> str:
    return var.name


def once_per_term(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """A cache by identity, for one term or two. Equal terms may name their bound variables
    differently, and generators go by names, so sharing would make a search depend on others."""
    known: dict[object, tuple[object, _Result]] = {}

    @functools.wraps(function)
    def cached(term: Term, other: Term | None = None) -> _Result:
        key = id(term) if other is None else (id(term), id(other))
        if (found := known.get(key)) is None:
            terms = (term,) if other is None else (term, other)
            found = known[key] = terms, function(*terms)
        return found[1]

    return cached


def fresh(hint: str, sort: Sort) -> Term:
    """A new variable. Those with one hint sort in the order in which they were made."""
    return variable(f"{hint}·{next(_serial):09}", sort)


def evaluate(term: Term, values: Values | None = None) -> Any:
    return compiled(term)(values or {})


def judge(formula: Term, values: Values) -> Grade:
    """The grade of a formula, which is not CERTAIN if an estimate went into it."""
    meter.estimated = False
    grade: Grade = compiled(formula)(values)
    return at_most(SAMPLED, grade) if meter.estimated else grade


def call(constant: Term, *arguments: Any) -> Any:
    """A constant at some values: for one meaning that builds on another."""
    value = _notion(constant).start()
    for argument in arguments:
        value = value(argument)
    return value


class Closure:
    """The value of a λ."""

    __slots__ = ("body", "captured", "name", "source")

    def __init__(self, source: Term, name: str, body: Code, captured: Values) -> None:
        self.source, self.name, self.body, self.captured = source, name, body, captured

    def __call__(self, argument: Any) -> Any:
        return self.body({**self.captured, self.name: argument})

    def __hash__(self) -> int:
        return hash((self.source.key, key_of(self.captured.values())))

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Closure) and self.source == other.source
        return same and self.captured == other.captured  # type: ignore[attr-defined]

    def term(self) -> Term:
        free = [variable(*data) for data in self.source.free]
        known = {var: to_term(self.captured[name_of(var)], var.sort) for var in free}
        return substitute(self.source, {v: t for v, t in known.items() if t is not None})


class Partial:
    """A constant that waits for more arguments."""

    __slots__ = ("arguments", "notion")

    def __init__(self, notion: _Notion, arguments: tuple[Any, ...]) -> None:
        self.notion, self.arguments = notion, arguments

    def __call__(self, argument: Any) -> Any:
        arguments = (*self.arguments, argument)
        if len(arguments) < self.notion.arity:
            return Partial(self.notion, arguments)
        return self.notion.at(arguments)

    def __hash__(self) -> int:
        return hash((self.notion, key_of(self.arguments)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partial)
            and self.notion is other.notion
            and self.arguments == other.arguments
        )

    def term(self) -> Term:
        term = self.notion.constant
        for argument in self.arguments:
            sort = term.sort.parts[0]
            term = term(
                found if (found := to_term(argument, sort)) is not None else fresh("c", sort)
            )
        return term


COMPILERS: dict[str, Callable[[Term], Code]] = {}
"""For ∀ and ∃, whose search builds on this module and is entered here by the package."""


class _Notion:
    """How one constant is computed."""

    def __init__(self, constant: Term) -> None:
        self.constant = constant
        self.meaning = _BUILT_IN.get(constant) or MODEL.meanings.get(constant)
        name, sort, definition = constant.name, constant.sort, constant.definition
        if self.meaning is None and definition is None:
            raise Unsupported(f"{name} has no definition, and no meaning is registered for it")
        self.parameters: list[Term] = []
        while sort.parts and (self.meaning is None or len(self.parameters) < self.meaning.arity):
            self.parameters.append(fresh("p", sort.parts[0]))
            sort = sort.parts[1]
        self.arity, self.is_formula = len(self.parameters), sort == BOOL
        self.names = list(map(name_of, self.parameters))
        self.body = None if definition is None else definition(*self.parameters)
        self.code: Code | None = None  # of the body, which a meaning may never need
        if self.meaning is not None:
            costly = self.meaning.costly
        else:
            costly = any(
                part.op in BINDERS for part in subterms(constant.unfolded(*self.parameters))
            )
        self.at = functools.partial(remembered, self._compute) if costly else self._compute

    def start(self) -> Any:
        return Partial(self, ()) if self.arity else self.at(())

    def _compute(self, arguments: tuple[Any, ...]) -> Any:
        meter.steps += 1
        if self.meaning is not None:
            try:
                value = self.meaning.function(*arguments)
                return grade_of(value) if type(value) is bool else value
            except (Unsuitable, Unsweepable):
                pass
        if self.body is None:
            raise Undecided
        self.code = self.code or compiled(self.body)
        return self.code(dict(zip(self.names, arguments, strict=True)))


_notion = functools.cache(_Notion)


def remembered(function: Callable[[Any], Any], argument: Any) -> Any:
    """function(argument), computed once in a search unless it holds a Germ or a ball."""
    key = key_of(argument) if type(argument) is tuple else argument
    try:
        known = meter.memo.setdefault((function, key), [])
    except (TypeError, ValueError):
        return function(argument)
    if not known:
        was, meter.estimated = meter.estimated, False
        try:
            known[:] = function(argument), meter.estimated
        finally:
            meter.estimated |= was
    meter.estimated |= known[1]
    return known[0]


@once_per_term
def compiled(term: Term) -> Code:
    op = term.op
    if op in COMPILERS:
        return COMPILERS[op](term)
    if op == "=" and term.args[0].sort.parts:
        point = fresh("x", term.args[0].sort.parts[0])
        return compiled(forall(point, eq(term.args[0](point), term.args[1](point))))
    if op in ("lambda", "choice"):
        var = fresh(term.hint, term.bound_sort)
        inner, name = compiled(body_at(term, var)), name_of(var)
        if op == "choice":
            return functools.partial(_choose, var, inner)
        free = sorted(data[0] for data in term.free)
        return lambda values: Closure(term, name, inner, {key: values[key] for key in free})
    if op in ("apply", "constant"):
        code = _application(term)
        return unknown_if_undecided(code) if term.sort == BOOL else code
    if op == "variable":
        return operator.itemgetter(name_of(term))
    if op in ("number", "true", "false"):
        number = term.value
        value = fmpq(number.numerator, number.denominator) if op == "number" else None
        fixed = grade_of(op == "true") if value is None else value
        return lambda _: fixed
    return operation(term, [compiled(arg) for arg in term.args])


def _application(term: Term) -> Code:
    head, *arguments = term.args or [term]
    codes = [compiled(argument) for argument in arguments]
    if head.op != "constant":
        start = compiled(head)
    elif len(codes) < (notion := _notion(head)).arity:
        return lambda values: Partial(notion, tuple([code(values) for code in codes]))
    else:
        start, codes = _passing(notion.at, codes[: notion.arity]), codes[notion.arity :]

    if len(codes) == 1:
        return lambda values: start(values)(codes[0](values))

    def apply_all(values: Values) -> Any:
        value = start(values)
        for code in codes:
            value = value(code(values))
        return value

    return apply_all if codes else start


def _passing(function: Callable[[tuple[Any, ...]], Any], codes: list[Code]) -> Code:
    """Short argument lists are written out, since this is the evaluator's busiest path."""
    match codes:
        case [a]:
            return lambda values: function((a(values),))
        case [a, b]:
            return lambda values: function((a(values), b(values)))
        case [a, b, c]:
            return lambda values: function((a(values), b(values), c(values)))
    return lambda values: function(tuple([code(values) for code in codes]))


def _choose(var: Term, condition: Code, values: Mapping[str, Any]) -> Any:
    """A choice has a definite value only where exactly one meets its condition."""
    if var.sort != REAL:
        raise Unsupported(f"it chooses a value of sort {var.sort}")
    try:
        spans = list(sweep(lambda t: condition({**values, name_of(var): t})))
    except Unsweepable:
        raise Undecided from None
    found = [span for span in spans if span.value != -CERTAIN]
    if len(found) != 1 or not found[0].is_point or found[0].value != CERTAIN:
        raise Undecided
    return found[0].low
