"""Losses that treat all labels alike, folded back into one formula."""

from collections.abc import Sequence
from functools import reduce
from typing import TypeAlias

from verify.read.code.simplifying import normal
from verify.read.multiclass import expand
from verify.trusted.errors import InputError
from verify.trusted.expr import REDUCTIONS, Expr, apply, var

_INDICES = "jklm"
_TRUE_SCORE = Expr("score", name="y")
_Signed: TypeAlias = tuple[bool, Expr]


def symmetric_loss(losses: Sequence[Expr], names: Sequence[str]) -> Expr | None:
    """The loss in f[y] and f[j], if it is that for every label."""
    folded = _Folder(list(names[1:])).fold(losses[0].substitute({names[0]: _TRUE_SCORE}))
    if folded.variables:
        return None
    try:
        scores, written = expand(folded, len(losses))
    except InputError:
        return None
    renamed = dict(zip(map(str, scores), map(var, names), strict=True))
    pairs = zip(written, losses, strict=True)
    return folded if all(normal(a.substitute(renamed)) == normal(b) for a, b in pairs) else None


def _summands(node: Expr, plus: bool = True) -> list[_Signed]:
    if node.op not in ("add", "sub"):
        return [(plus, node)]
    return _summands(node.args[0], plus) + _summands(node.args[1], plus == (node.op == "add"))


class _Folder:
    def __init__(self, others: list[str]) -> None:
        self._others = others

    def fold(self, node: Expr) -> Expr:
        """From the leaves up, so that a sum over all classes is gone before one around it."""
        if node.op in ("add", "sub"):
            parts = [(plus, self.fold(part)) for plus, part in _summands(node)]
            (plus, first), *rest = self._gathered("sum", parts)
            start = first if plus else -first
            return reduce(
                lambda done, part: done + part[1] if part[0] else done - part[1], rest, start
            )
        args = [self.fold(part) for part in node.args]
        if node.op != "max":
            return node.with_args(*args)
        args = [part for _, part in self._gathered("max", [(True, part) for part in args])]
        return apply("max", *args) if args[1:] else args[0]

    def _gathered(self, op: str, parts: list[_Signed]) -> list[_Signed]:
        """With each set of parts that differ only in their class made into one."""
        second = self._others[0]
        for plus, part in list(parts):
            used = {node.name for node in part.walk() if node.op in REDUCTIONS}
            index = next((name for name in _INDICES if name not in used), None)
            if part.variables != {second} or index is None:
                continue
            alike = [(plus, part.substitute({second: var(name)})) for name in self._others]
            if all(member in parts for member in alike):
                own = plus, part.substitute({second: _TRUE_SCORE})
                scope, alike = ("all", [own, *alike]) if own in parts else ("others", alike)
                body = part.substitute({second: Expr("score", name=index)})
                place = min(map(parts.index, alike))
                parts = [other for other in parts if other not in alike]
                parts.insert(place, (plus, Expr(f"{op}_{scope}", (body,), name=index)))
        return parts
