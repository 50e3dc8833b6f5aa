"""A multiclass loss: `read_multiclass` reads it, and `expand` writes out one formula per label.

Classes are numbered from 1. The name of a `score` is an index: `y`, a bound name, `K` or a
numeral, perhaps with an offset, as in `K + 1`. An index may also stand as a variable. A term of a
`max` over classes is left out if it is a `piecewise` on indices, none of whose conditions holds.
"""

import operator
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from verify.read.names import quoted
from verify.read.parser import as_multiclass, parse_multiclass, within_limits
from verify.trusted.errors import InputError
from verify.trusted.expr import (
    FALSE,
    REDUCTIONS,
    RELATIONS,
    TRUE,
    ZERO,
    Expr,
    apply,
    num,
    piecewise,
    rational_value,
    var,
)
from verify.trusted.multiclass.surrogate import MOST_OPERATIONS, require_classes


class Expansion(NamedTuple):
    scores: tuple[str, ...]
    """f1 … fK, and then any extra scores, such as the one for rejecting."""
    losses: tuple[Expr, ...]
    """One formula for each label."""


def read_multiclass(
    source: object, classes: int | None = None, parameters: Collection[str] = ()
) -> Expr:
    """The loss for the true label y. Without `classes`, K stays a variable."""
    if classes is not None:
        require_classes(classes)
    if isinstance(source, str):
        return parse_multiclass(source, classes, parameters)
    if not isinstance(source, Expr):
        raise InputError(f"a multiclass loss is text, such as 'exp(-f[y])', not {quoted(source)}")
    return as_multiclass(within_limits(source), classes, parameters)


def is_symmetric(formula: Expr, parameters: Collection[str] = ()) -> bool:
    """Whether the formula tells one class from another only through f[y] and `j != y`.

    With no `parameters`, this is exactly what a `Surrogate` takes. K counts as a parameter.
    """

    def within(node: Expr, bound: frozenset[str]) -> bool:
        if node.op == "score":
            return node.name in bound
        if node.op == "var":
            return node.name in parameters and node.name not in bound
        inner = bound | {node.name} if node.op in REDUCTIONS else bound
        return all(within(argument, inner) for argument in node.args)

    return within(formula, frozenset("y"))


def expand(formula: Expr, classes: int) -> Expansion:
    """The sums written out and the indices worked out. Nothing else is simplified."""
    require_classes(classes)
    writer = _Writer(classes)
    losses = [writer.term(formula, {"K": classes, "y": y}) for y in range(1, classes + 1)]
    count = classes + len(writer.extra)
    if stray := [k for k in writer.extra if k > count]:
        raise InputError(f"with {classes} classes there is no score f[{max(stray)}]")
    return Expansion(tuple(f"f{k}" for k in range(1, count + 1)), tuple(losses))


class _Writer:
    def __init__(self, classes: int) -> None:
        self.classes = classes
        self.extra: set[int] = set()
        self.operations = 0

    def term(self, node: Expr, at: Mapping[str, int]) -> Expr:
        written = self._optional(node, at)
        if written is None:
            raise InputError(
                f"{quoted(node)} has no value for y = {at['y']} with {self.classes} classes"
            )
        return written

    def _optional(self, node: Expr, at: Mapping[str, int]) -> Expr | None:
        """None for a maximum over no classes, or for branches that the indices all rule out."""
        self.operations += 1
        if self.operations > MOST_OPERATIONS:
            raise InputError(
                f"with {self.classes} classes the losses expand to more than"
                f" {MOST_OPERATIONS:,} operations: use fewer classes or fewer nested sums"
            )
        if node.op == "score":
            return self._score(node, at)
        if node.op == "var":
            return num(at[node.name]) if node.name in at else node
        if node.op in REDUCTIONS:
            return self._reduction(node, at)
        if node.op == "piecewise":
            return self._branches(node, at)
        written = node.with_args(*(self.term(argument, at) for argument in node.args))
        return written if node.variables.isdisjoint(at) else _worked_out(written)

    def _score(self, node: Expr, at: Mapping[str, int]) -> Expr:
        base, _, offset = node.name.partition(" ")
        fixed = base == "K" or base.isdecimal()
        k = (int(base) if base.isdecimal() else at[base]) + int(offset.replace(" ", "") or 0)
        if k < 1 or (k > self.classes and not fixed):
            raise InputError(
                f"{quoted(node)} asks for score {k}, but the classes are 1 to {self.classes}"
            )
        if k > self.classes:
            self.extra.add(k)
        return var(f"f{k}")

    def _reduction(self, node: Expr, at: Mapping[str, int]) -> Expr | None:
        body, is_sum = node.args[0], node.op.startswith("sum")
        write = self.term if is_sum else self._optional
        ks = [k for k in range(1, self.classes + 1) if k != at["y"] or node.op.endswith("all")]
        parts = [part for k in ks if (part := write(body, {**at, node.name: k})) is not None]
        if is_sum:
            return reduce(operator.add, [part for part in parts if part != ZERO] or [ZERO])
        flat = [leaf for part in parts for leaf in (part.args if part.op == "max" else [part])]
        return apply("max", *flat) if len(flat) > 1 else flat[0] if flat else None

    def _branches(self, node: Expr, at: Mapping[str, int]) -> Expr | None:
        kept: list[tuple[Expr, Expr]] = []
        for value, condition in node.branches:
            test = self.term(condition, at)
            if test == TRUE and not kept:
                return self._optional(value, at)
            if test != FALSE:
                kept.append((self.term(value, at), test))
            if test == TRUE:
                break
        return piecewise(*kept) if kept else None


def _worked_out(node: Expr) -> Expr:
    """The node's value if its arguments are numbers or truth values, and otherwise the node."""
    if node.op in ("and", "or"):
        neutral, decisive = (TRUE, FALSE) if node.op == "and" else (FALSE, TRUE)
        rest = [argument for argument in node.args if argument != neutral] or [neutral]
        return rest[0] if len(rest) == 1 or rest[0] == decisive else node.with_args(*rest)
    if node.op == "not":
        return {TRUE: FALSE, FALSE: TRUE}.get(node.args[0], node)
    values: list[Fraction] = [v for a in node.args if (v := rational_value(a)) is not None]
    if len(values) < len(node.args):
        return node
    if node.op in RELATIONS:
        return TRUE if getattr(operator, node.op)(*values) else FALSE
    if node.op in ("abs", "max", "min"):
        return num({"abs": abs(values[0]), "max": max(values), "min": min(values)}[node.op])
    value = rational_value(node)
    return node if value is None else num(value)
