"""The one type for a function of one variable that is given piece by piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.constants import is_number, sign

_End = TypeVar("_End", bound=Expr | None, covariant=True)


@dataclass(frozen=True)
class Piece(Generic[_End]):
    """A formula that holds strictly between two exact constants. None is an infinite end."""

    low: _End
    high: _End
    formula: Expr

    def conditions(self, variable: Expr) -> list[Expr]:
        return between(variable, self.low, self.high)


def between(variable: Expr, low: Expr | None, high: Expr | None) -> list[Expr]:
    above = [] if low is None else [variable > low]
    return above if high is None else [*above, variable < high]


def ranges(ends: Sequence[_End]) -> list[tuple[_End, _End]]:
    """Each end with the next. Rejected unless they are numbers that rise, so none is empty."""
    finite = [end for end in ends if end is not None]
    if len(ends) < 2 or None in ends[1:-1] or not all(map(is_number, finite)):
        raise Rejected("the ends of the pieces are not numbers")
    if any(sign(high - low) <= 0 for low, high in pairwise(finite)):
        raise Rejected("the pieces are out of order")
    return list(pairwise(ends))
