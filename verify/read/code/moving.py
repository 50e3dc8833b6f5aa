"""Operations that only rearrange their data, such as gather and scatter.

The framework's own code is run on numbers that stand for the formulas, so its rules of indexing
need not be repeated here.
"""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.read.code import scalars
from verify.read.code.arrays import UNKNOWN_INDEX, Formulas, each, formulas, indices
from verify.read.code.numbers import NAN
from verify.read.code.source import Refusal
from verify.trusted.expr import ZERO, Expr, num


class Tokens:
    def __init__(self) -> None:
        self._formulas: list[Expr] = []

    def issue(self, values: Any) -> NDArray[np.int32]:
        array, first = formulas(values), len(self._formulas)
        self._formulas += array.flat
        return np.arange(first, len(self._formulas), dtype=np.int32).reshape(array.shape)

    def _redeem(self, tokens: Any) -> Formulas:
        return formulas(formulas(self._formulas)[tokens])

    def moved(self, move: Callable[[list[Any]], Any], places: Sequence[Formulas]) -> Formulas:
        """What `move` makes of the tokens, given these arrays of indices.

        An index that depends on the scores, as an argmax does, is tried at each of its values.
        """
        plain = [indices(each(_known_or_zero, array)) for array in places]
        start = np.array(move(plain))
        result, taken = self._redeem(start), np.zeros(start.shape, dtype=bool)
        for array, known in zip(places, plain, strict=True):
            for at, index in ((at, x) for at, x in np.ndenumerate(array) if x.variables):
                reached = np.zeros(start.shape, dtype=bool)
                for value in sorted(_values(index) - {0}):
                    known[at] = value
                    with suppress(IndexError, RuntimeError):  # It is out of range.
                        tokens = np.array(move(plain))
                        new = self._redeem(tokens)
                        changed = (tokens != start) & (new != np.array(NAN))
                        equal = scalars.compare("eq", index, num(value))
                        chosen = each(scalars.where, equal, new, result)
                        result, reached = np.where(changed, chosen, result), reached | changed
                if (reached & taken).any():
                    raise Refusal(UNKNOWN_INDEX)
                known[at], taken = 0, taken | reached
        return result


def _known_or_zero(index: Expr) -> Expr:
    if index.variables and index.is_condition:
        raise Refusal(UNKNOWN_INDEX)
    return ZERO if index.variables else index


def _values(index: Expr) -> set[int]:
    """All that a formula for a whole number may equal, and perhaps more."""
    if index.op == "num":
        return {int(index.value)}
    if index.op in ("piecewise", "max", "min"):
        return set().union(*(_values(part) for part in index.args if not part.is_condition))
    if index.op not in ("add", "sub", "mul"):
        raise Refusal(UNKNOWN_INDEX)
    return {getattr(operator, index.op)(*pair) for pair in product(*map(_values, index.args))}
