"""Making a value for one variable, so that the conditions on it hold."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from flint import fmpq

from verify.experiments.evaluate import compiled, judge, name_of, once_per_term
from verify.experiments.numbers import Number, is_exact, rationals
from verify.experiments.operations import Values
from verify.experiments.piecewise import Piecewise
from verify.experiments.registry import MODEL
from verify.experiments.sweep import Unsweepable, ValueRange, sweep
from verify.experiments.truth import CERTAIN, Grade, Undecided, Unsupported
from verify.experiments.values import Collection, Naturals
from verify.search.tactics.language import DEFINITIONS
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, REAL, Sort, Term, variable

_Option = TypeVar("_Option")
# Simplest first: a failing case shrinks towards the front.
NUMBERS = rationals("0 1 1/2 -1 2 -1/2 1/4 3/4 -2 3 1/3 2/3 3/2 -3 1/10 9/10 -1/4 5 1/1000 -7 100")
_SCALES = rationals(f"1 1/10 1/200 30 1/{10**12} {10**30}")
NEAR = fmpq(1, 1000)
_NO_VARIABLE = variable("")  # in a scene
_KEY = attrgetter("key")
_RELATIONS = ("<", "<=", ">", ">=", "=")


@once_per_term
def conjuncts(formula: Term) -> tuple[Term, ...]:
    """The parts of a conjunction, found also within transparent definitions."""
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in conjuncts(arg))
    head, *arguments = formula.args if formula.op == "apply" else [formula]
    definition = DEFINITIONS.get(head)
    if definition and definition.transparent and head not in MODEL.meanings:
        body = head.unfolded(*arguments)
        return conjuncts(body) if body.op == "and" else (formula,)
    return (formula,)


@functools.cache
def _uses(formula: Term, var: Term) -> frozenset[Term]:
    applications = (t for t in subterms(formula) if t.op == "apply" and var in t.args[1:])
    return frozenset(t.args[0] for t in applications)


@once_per_term
def _mentioned(formula: Term) -> frozenset[int]:
    """The keys of its variables and constants, and of those that define them."""
    named = [t for t in subterms(formula) if t.op in ("variable", "constant")]
    beneath = (_mentioned(t.definition) for t in named if t.definition is not None)
    return frozenset(map(_KEY, named)).union(*beneath)


@functools.cache
def _names(free: frozenset[tuple[str, Sort]]) -> frozenset[str]:
    return frozenset(name for name, _ in free)


@once_per_term
def _compared_with(formula: Term, var: Term) -> tuple[Term, ...]:
    pairs = [t.args for t in subterms(formula) if t.op in _RELATIONS and var in t.args]
    return tuple(side for pair in pairs for side in pair if not side.loose and side.free)


@dataclass(slots=True)
class ValueBuilder:
    """What a generator may look at. All its choices go through `pick`."""

    choose: Callable[[int], int]  # a whole number below the one given
    formula: Term  # the statement, or the quantifier's body
    hypotheses: Sequence[Term]
    values: Values  # of the variables that have one so far
    variable: Term = _NO_VARIABLE
    plain: bool = False  # the case is wanted for a disproof, so its values should have terms
    wide: bool = False  # there will be enough cases for unusual numbers too

    @property
    def name(self) -> str:
        return name_of(self.variable).partition("·")[0]

    def pick(self, options: Sequence[_Option]) -> _Option:
        """One of the options, which are best listed simplest first."""
        return options[self.choose(len(options))] if len(options) > 1 else options[0]

    def mentions(self, *wanted: Term) -> bool:
        """Whether the formula has one of these variables, or uses one of these constants."""
        return not _mentioned(self.formula).isdisjoint(map(_KEY, wanted))

    def passed_to(self, *notions: Term) -> bool:
        """Whether the variable is anywhere an argument of one of these."""
        return not _uses(self.formula, self.variable).isdisjoint(notions)

    def given(self, notion: Term) -> tuple[Term, ...] | None:
        """The arguments of a hypothesis that applies this notion to the variable."""
        for hypothesis in self.hypotheses:
            if hypothesis.args[:1] == (notion,) and self.variable in hypothesis.args[1:]:
                return hypothesis.args[1:]
        return None

    def value(self, term: Term) -> Any:
        """The value of a term, or None while one of its variables has none."""
        return compiled(term)(self.values) if _names(term.free) <= self.values.keys() else None

    def assign(self, var: Term, value: Any) -> None:
        """In a scene, give a variable its value, if the statement has that variable."""
        if self.mentions(var):
            self.values[name_of(var)] = value

    def about(self, var: Term) -> ValueBuilder:
        shared = self.choose, self.formula, self.hypotheses, self.values
        return ValueBuilder(*shared, var, self.plain, self.wide)

    def conditions(self) -> list[Term]:
        """The hypotheses on the variable in which every other variable has a value."""
        own, valued = self.variable.data, {*self.values, name_of(self.variable)}
        return [h for h in self.hypotheses if own in h.free and _names(h.free) <= valued]

    def grade(self, conditions: Sequence[Term], value: Any) -> Grade:
        values, grade = {**self.values, name_of(self.variable): value}, CERTAIN
        for condition in conditions:
            if (grade := min(grade, judge(condition, values))) <= 0:
                break
        return grade

    def collections(self) -> list[tuple[Term, Collection]]:
        """Hypotheses that put the variable in a set with listed members, complete ones first."""
        found = []
        for condition in self.conditions():
            if condition.op == "apply" and condition.args[-1] == self.variable:
                with suppress(Undecided):
                    if isinstance(value := self.value(_without_last(condition)), Collection):
                        found.append((condition, value))
        return sorted(found, key=lambda pair: not pair[1].complete)

    def landmarks(self) -> list[Number]:
        """Where something happens: breaks of functions, other reals, sides of relations."""
        found = []
        for value in self.values.values():
            if isinstance(value, Piecewise):
                found += [side * point for point in value.breaks for side in (1, -1)]
                found += [-p.top[1] / (2 * p.top[2]) for p in value.pieces if p.top[2]]
            elif is_exact(value):
                found += [value, -value]
        for side in _compared_with(self.formula, self.variable):
            try:
                value = None if self.variable.data in side.free else self.value(side)
            except (Undecided, Unsupported):
                continue
            if value is not None and (is_exact(value) or not self.plain):
                found.insert(0, value)
        return found

    def solve(self, condition: Callable[[Number], Grade]) -> Number | None:
        """A real that meets a condition, often at or near an end of where it holds."""
        try:
            spans = [span for span in sweep(condition) if span.value and span.value > 0]
        except Unsweepable:
            return None
        if not spans:
            raise Undecided
        usual = [t for t in (*self._usual(), *self.landmarks()) if any(within(s, t) for s in spans)]
        return self.pick([*usual, *(t for span in spans for t in notable(span, NEAR))])

    def _usual(self) -> Sequence[Number]:
        """The numbers of common use or, in a wide search, at times some of any size."""
        if not (self.wide and self.pick((False, True))):
            return NUMBERS
        top, bottom = 1 + self.choose(200), self.pick((1, 10, 7, 100, 10**4))
        return [side * fmpq(top, bottom) * scale for scale in _SCALES for side in (1, -1)]

    def generate(self) -> Any:
        """A value for the variable. It meets the conditions, where they could be solved."""
        sort = self.variable.sort
        for _, generator in MODEL.generators.get(sort, ()):
            if (value := generator(self)) is not None:
                return value
        for _, listed in self.collections():
            conditions = self.conditions()
            offered = list(listed.members)
            if self.wide and isinstance(listed, Naturals):
                offered += [(10 + self.choose(50)) * fmpq(scale) for scale in (1, 1, 1000)]
            members = [m for m in offered if self.grade(conditions, m) > 0]
            if members:
                return self.pick(members)
            if listed.complete:
                raise Undecided
        if sort == REAL:
            conditions = self.conditions()
            solved = self.solve(lambda t: self.grade(conditions, t)) if conditions else None
            return self.pick([*self._usual(), *self.landmarks()]) if solved is None else solved
        if sort == BOOL or sort in MODEL.elements:
            return self.pick(MODEL.elements.get(sort, (CERTAIN, -CERTAIN)))
        raise Unsupported(f"nothing generates values of sort {sort}")


@once_per_term
def _without_last(application: Term) -> Term:
    return application.args[0](*application.args[1:-1])


def within(span: ValueRange, t: Number) -> bool:
    low, high = span.low, span.high
    if low is high:
        return low is None or bool(low == t)
    return bool((low is None or low < t) and (high is None or t < high))


def notable(span: ValueRange, near: Number) -> Iterator[Number]:
    """A point inside a span, and points near its ends."""
    yield (inside := span.inside())
    if not span.is_point:
        yield inside - 1 / near if span.low is None else span.low + (inside - span.low) * near
        yield inside + 1 / near if span.high is None else span.high - (span.high - inside) * near
