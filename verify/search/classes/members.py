"""Members of a family in floating point. They choose what is worth proving, and prove nothing."""

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from verify.search.calculus.algebra import RELATIONS
from verify.search.cells import Member
from verify.search.regions import ParameterRange
from verify.search.tactics import derived
from verify.search.tactics.elementary import pi, to_term
from verify.search.tactics.language import all_of
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import Term, body_at, variable

Values: TypeAlias = Mapping[Term, Any]
"""A number, or an array of them, for each variable."""

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "neg": np.negative, "abs": np.abs},
    **{"max": np.maximum, "min": np.minimum, "if": np.where, "not": np.logical_not},
    **{name: getattr(np, name) for name in ("sqrt", "tanh", "cosh", "sinh", "sin", "cos")},
    **{"atan": np.arctan, "erf": np.vectorize(math.erf), "power": np.float_power},
    "/": lambda top, bottom: top / np.where(np.abs(bottom) < 1e-300, np.nan, bottom),
    "exp": lambda value: np.exp(np.minimum(value, 600)),
    "log": lambda value: np.log(np.where(value > 0, value, np.nan)),
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
    "implies": lambda premise, conclusion: np.logical_or(np.logical_not(premise), conclusion),
    **{"true": lambda: np.True_, "false": lambda: np.False_},
}
_ROUNDING = 1e-11
_SIZES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 0.99, 1, 1.5, 2, 3, 5, 8, 12)
_GRID = (0, *_SIZES, *(-size for size in _SIZES))
_CLASSES = (2, 2, 3, 3, 4, 5, 8, 20, 100)
_DRAWS, _CROWD = 3_000, 600


def value(term: Term, values: Values, grid: Sequence[float] = _GRID) -> Any:
    """NaN where it is undefined. A ∀ ranges over the grid, and needs numbers for the `values`."""
    done: dict[Term, Any] = dict(values)

    def of(node: Term) -> Any:
        if node not in done:
            done[node] = work_out(node)
        return done[node]

    def work_out(node: Term) -> Any:
        if node.op == "number" or node == pi:
            return np.float64(math.pi if node == pi else node.value)
        if node.op == "forall":
            names: list[Term] = []
            while node.op == "forall":
                names.append(variable(f"{len(values) + len(names)}·"))
                node = body_at(node, names[-1])
            axes = np.meshgrid(*[np.array(grid, float)] * len(names), sparse=True)
            return np.all(value(node, {**values, **dict(zip(names, axes, strict=True))}, grid))
        if derived.is_defined(node):
            return of(rules.unfold(node).formula.args[1])
        head, args = (
            (node.args[0].name, node.args[1:]) if node.op == "apply" else (node.op, node.args)
        )
        if head in RELATIONS:
            return _compare(head, *map(of, args))
        if head == "^":
            return of(args[0]) ** node.exponent
        if head not in _FUNCTIONS:
            raise Rejected(f"{node} has no numerical value")
        return _FUNCTIONS[head](*map(of, args))

    with np.errstate(all="ignore"):
        return of(term)


def _compare(relation: str, left: Any, right: Any) -> Any:
    """Sides that agree up to rounding are equal. A strict relation may hold by a hair near 0."""
    size = np.abs(left) + np.abs(right)
    slack = _ROUNDING * (size / 100 if relation in "<>" else 100 * (1 + size))
    equal = (np.abs(left - right) <= slack) & np.isfinite(size)
    gap: Any = np.where(equal, 0, left - right)
    return RELATIONS[relation](gap, 0)


class Sample:
    """One member, and the scores near which its formulas change."""

    def __init__(self, member: Member) -> None:
        self.values = {variable(name): value(to_term(at), {}) for name, at in member.items()}
        self.marks: dict[Term, float] = {}

    def __call__(self, term: Term) -> float:
        return float(value(term, self.values))

    def mark(self, points: Iterable[Term]) -> None:
        self.marks |= {point: at for point in points if math.isfinite(at := self(point))}

    def holds(self, formula: Term) -> bool:
        steps = (0, -0.05, 0.05, -0.002, 0.002)
        near = {at + step * (abs(at) or 1) for at in self.marks.values() for step in steps}
        return bool(value(formula, self.values, sorted({*_GRID, *near})))


def crowd(within: ParameterRange, members: Sequence[Member], formula: Term) -> Values:
    """Many members of the range: these, and others at round values and at the formula's numbers."""
    if not within.parameters:
        return {}
    draw = random.Random(0).choice
    given = all_of(*map(to_term, within.conditions))
    numbers = {float(n.value) for t in (given, formula) for n in subterms(t) if n.op == "number"}
    near = sorted(
        {sign * n + step for n in numbers for sign in (1, -1) for step in (0, -0.001, 0.001)}
    )
    known = [Sample(member).values for member in members]
    columns = {}
    for name in map(variable, within.parameters):
        own = [values[name] for values in known]
        pool = (
            [*_CLASSES, *own] if name.name in within.whole else [*_GRID, *near, *own, 0, 0, 50, -50]
        )
        columns[name] = np.array(own + [draw(pool) for _ in range(_DRAWS)], float)
    table = np.array(list(columns.values()))[
        :, np.broadcast_to(value(given, columns), len(known) + _DRAWS)
    ]
    distinct = list(dict.fromkeys(map(tuple, table.T)))[: len(known) + _CROWD]
    return dict(zip(columns, np.array(distinct).T, strict=True))
