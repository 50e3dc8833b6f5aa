"""Arrays of formulas, and the operations on them that every framework has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.read.code import scalars
from verify.read.code.constants import constant
from verify.read.code.numbers import MINUS_INFINITY
from verify.read.code.source import Line, Refusal
from verify.trusted.expr import FALSE, ONE, TRUE, ZERO, Expr, num

Formulas: TypeAlias = NDArray[Any]
Axes: TypeAlias = int | Sequence[int] | None
UNKNOWN_INDEX = "a mask or an index depends on the scores: use `where` or `maximum`"


@dataclass
class Trace:
    """What a call returned, and the user's line at which each formula first appeared."""

    value: Formulas = field(default_factory=lambda: formulas(0))
    origins: dict[Expr, Line | None] = field(default_factory=dict)
    cuts: list[Line | None] = field(default_factory=list)
    """Where a value that depends on the scores was cut off from its gradient."""

    def record(self, values: Formulas, line: Line | None) -> None:
        for formula in values.flat:
            self.origins.setdefault(formula, line)


def formulas(value: Any) -> Formulas:
    """Numbers, or an array of them, as exact formulas."""
    array = np.asarray(value)
    exact = [x if isinstance(x, Expr) else constant(x) for x in array.flat]
    return np.array(exact, dtype=object).reshape(array.shape)


def varies(values: Formulas) -> bool:
    """Whether any of them depends on the scores."""
    return any(formula.variables - {"inf", "nan"} for formula in values.flat)


def indices(values: Formulas) -> NDArray[Any]:
    """The whole numbers or truth values that these formulas are."""
    if varies(values):
        raise Refusal(UNKNOWN_INDEX)
    plain = [x == TRUE if x.is_condition else int(x.value) for x in values.flat]
    return np.array(plain, dtype=None if plain else int).reshape(values.shape)


def each(operation: Callable[..., Expr], *operands: Any) -> Formulas:
    spread = np.frompyfunc(operation, len(operands), 1)
    return np.asarray(spread(*map(formulas, operands)), dtype=object)


def converted(values: Formulas, kind: str) -> Formulas:
    """As the dtype of this kind: `b` for truth values, `f` for floats, otherwise whole numbers."""

    def whole(x: Expr) -> Expr:
        x = scalars.number(x)
        if x.op == "piecewise":
            return scalars.where(x.args[1], whole(x.args[0]), whole(x.args[2]))
        if x.op != "num":
            raise Refusal("a value that depends on the scores is rounded to a whole number")
        return num(int(x.value))

    return each({"b": scalars.truth, "f": scalars.number}.get(kind, whole), values)


def clip(values: Any, low: Any = None, high: Any = None) -> Formulas:
    raised = formulas(values) if low is None else each(scalars.maximum, values, low)
    return raised if high is None else each(scalars.minimum, raised, high)


def _balanced(combine: Callable[[Expr, Expr], Expr], empty: Expr, parts: Sequence[Expr]) -> Expr:
    if len(parts) < 2:
        return combine(empty, parts[0]) if parts else empty
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return combine(*(_balanced(combine, empty, half) for half in halves))


def total(parts: Sequence[Expr]) -> Expr:
    """The constants are added last, so that one example's does not pass for another's."""
    groups = ([x for x in parts if bool(x.variables) == varying] for varying in (True, False))
    return scalars.add(*(_balanced(scalars.add, ZERO, group) for group in groups))


_greatest = partial(_balanced, scalars.maximum, MINUS_INFINITY)
_least = partial(_balanced, scalars.minimum, MINUS_INFINITY.args[0])


def _position(relation: str, best: Expr, parts: Sequence[Expr]) -> Expr:
    found = num(len(parts) - 1)
    for k in reversed(range(len(parts) - 1)):
        found = scalars.where(scalars.compare(relation, parts[k], best), num(k), found)
    return found


def _mean(parts: Sequence[Expr]) -> Expr:
    return scalars.div(total(parts), num(len(parts)))


def _variance(parts: Sequence[Expr], correction: int = 0) -> Expr:
    squares = [scalars.power(scalars.sub(x, _mean(parts)), num(2)) for x in parts]
    return scalars.div(total(squares), num(len(parts) - correction))


REDUCTIONS: dict[str, Callable[..., Expr]] = {
    "sum": total,
    "mean": _mean,
    "prod": partial(_balanced, scalars.mul, ONE),
    "max": _greatest,
    "min": _least,
    "all": partial(_balanced, scalars.both, TRUE),
    "any": partial(_balanced, scalars.either, FALSE),
    "argmax": lambda parts: _position("ge", _greatest(parts), parts),
    "argmin": lambda parts: _position("le", _least(parts), parts),
    "logsumexp": lambda parts: scalars.log(total([scalars.exp(x) for x in parts])),
    "var": _variance,
    "std": lambda parts, **options: scalars.sqrt(_variance(parts, **options)),
}


def reduced(name: str, values: Any, axes: Axes, keep: bool = False, **options: int) -> Formulas:
    """One of the `REDUCTIONS` over these axes, or over all for None."""
    array = formulas(values)
    listed = range(array.ndim) if axes is None or not array.ndim else np.atleast_1d(axes)
    gone = [int(axis) % array.ndim for axis in listed]
    last = np.moveaxis(array, gone, range(-len(gone), 0))
    shape = last.shape[: array.ndim - len(gone)]
    result = formulas(
        [REDUCTIONS[name]([*last[(*at, ...)].flat], **options) for at in np.ndindex(shape)]
    )
    return np.expand_dims(result.reshape(shape), gone) if keep else result.reshape(shape)


def log_softmax(values: Any, axis: Axes) -> Formulas:
    return each(scalars.sub, values, reduced("logsumexp", values, axis, keep=True))


def softmax(values: Any, axis: Axes) -> Formulas:
    powers = each(scalars.exp, values)
    return each(scalars.div, powers, reduced("sum", powers, axis, keep=True))


def _along(change: Callable[[list[Expr]], Iterable[Expr]], values: Formulas, axis: int) -> Formulas:
    return np.apply_along_axis(lambda row: formulas([*change([*row])]), axis, values)


def running_sums(values: Formulas, axis: int) -> Formulas:
    return _along(lambda row: accumulate(row, scalars.add), values, axis)


def ascending(values: Formulas, axis: int) -> Formulas:
    """Sorted by exchanges, each a minimum and a maximum."""

    def sort(row: list[Expr]) -> list[Expr]:
        for end in reversed(range(len(row))):
            for k in range(end):
                pair = row[k : k + 2]
                row[k : k + 2] = scalars.minimum(*pair), scalars.maximum(*pair)
        return row

    return _along(sort, values, axis)


def sorting_order(values: Formulas, axis: int) -> Formulas:
    """The positions of the entries in ascending order, with ties in their own order."""

    def order(row: list[Expr]) -> list[Expr]:
        ranks = [
            total([scalars.compare("le" if j < i else "lt", x, own) for j, x in enumerate(row)])
            for i, own in enumerate(row)
        ]
        return [_position("eq", num(k), ranks) for k in range(len(row))]

    return _along(order, values, axis)


def matrix_product(left: Any, right: Any) -> Formulas:
    a, b = formulas(left), formulas(right)
    if b.ndim == 1:
        return reduced("sum", each(scalars.mul, a, b), -1)
    return reduced(
        "sum", each(scalars.mul, a[..., None], b if a.ndim == 1 else b[..., None, :, :]), -2
    )
