"""A multiclass loss: `read_multiclass` reads it, and `expand` writes out one formula per label."""

import operator
import re
from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from verify.read.indices import index_of, worked_out
from verify.read.limits import within_limits
from verify.read.names import quoted, refuse_two_spellings
from verify.read.parser import as_multiclass, parse_multiclass, parse_term
from verify.trusted.errors import InputError
from verify.trusted.expr import (
    FALSE,
    REDUCTIONS,
    TRUE,
    ZERO,
    Expr,
    apply,
    num,
    piecewise,
    var,
)
from verify.trusted.multiclass.surrogate import MOST_OPERATIONS, require_classes


class Expansion(NamedTuple):
    scores: tuple[str, ...]
    """f1 … fK, and then any extra scores, such as the one for rejecting."""
    losses: tuple[Expr, ...]
    """One formula for each label."""


def read_multiclass(
    source: object,
    classes: int | None = None,
    parameters: Collection[str] = (),
    *,
    constants: Mapping[str, object] | None = None,
    probability: bool = False,
) -> Expr:
    """The loss for the true label y. Without `classes`, K stays a variable.

    Each of the `constants` has a value for each class, as a list or as text such as `1,2,4`.
    With `probability`, p stands for the softmax of the scores.
    """
    if classes is not None:
        require_classes(classes)
    if isinstance(source, Expr):
        return as_multiclass(within_limits(source), classes, parameters)
    if not isinstance(source, str):
        raise InputError(f"a multiclass loss is text, such as 'exp(-f[y])', not {quoted(source)}")
    if not isinstance(constants := {} if constants is None else constants, Mapping):
        raise InputError("constants maps each name to its values, as in {'w': [1, 2, 4]}")
    vectors = {name: _constant(name, values, classes) for name, values in constants.items()}
    refuse_two_spellings([*vectors, *parameters])
    if both := set(vectors).intersection(parameters):
        raise InputError(f"{quoted(min(both))} cannot be both a constant and a parameter")
    formula = parse_multiclass(source, classes, parameters, vectors, probability)
    if re.search(r"\brange\b", source) and not is_symmetric(formula, [*parameters, "K"]):
        raise InputError("range(K) counts from 0, but classes count from 1: write Sum(..., j)")
    return formula


def named_constants(definitions: Iterable[str]) -> dict[str, str]:
    """The `constants` that texts such as `w=1,2,4` give."""
    constants: dict[str, str] = {}
    for definition in definitions:
        name, sign, values = (part.strip() for part in definition.partition("="))
        if not sign or name in constants:
            raise InputError(f"{quoted(definition)} must give a new name its values: w=1,2,4")
        constants[name] = values
    return constants


def _constant(name: object, values: object, classes: int | None) -> tuple[Expr, ...]:
    if not isinstance(name, str) or not name.isidentifier() or name in ("f", "y", "K"):
        raise InputError(f"{quoted(name)} cannot name a constant: write it as w=1,2,4")
    if isinstance(values, str):
        values = values.strip().removeprefix("[").removesuffix("]").split(",")
    if not isinstance(values, Iterable):
        raise InputError(f"the constant {quoted(name)} needs a value for each class")
    entries = tuple(parse_term(str(value)) for value in values)
    if classes is None:
        raise InputError(f"{quoted(name)} has a value for each class: give the number of classes")
    if len(entries) != classes:
        raise InputError(f"{quoted(name)} has {len(entries)} values, for {classes} classes")
    return entries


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
        indexed = node.is_condition or not node.variables.isdisjoint(at)
        return worked_out(written) if indexed else written

    def _score(self, node: Expr, at: Mapping[str, int]) -> Expr:
        base, offset = index_of(node)
        k = at.get(base, 0) + offset
        if k < 1 or (k > self.classes and base not in ("", "K")):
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
