"""What the family conditions ask of a function of one variable, decided piece by piece.

A function is split into closed pieces on which it equals a smooth formula, so it is continuous. A
continuous quantity is bounded on a closed piece once its limits at the infinite ends are, which is
how constants such as a curvature bound are shown to exist without being computed.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from verify.errors import Rejected
from verify.formulas.expr import ZERO, Expr, apply, num
from verify.multiclass.lemmas import Lemmas
from verify.multiclass.surrogate import X
from verify.multiclass.terms import tidy
from verify.reals.calculus import derivative
from verify.reals.constants import sign
from verify.reals.limits import limit

End = Fraction | None


@dataclass(frozen=True)
class _Piece:
    low: Expr | None
    high: Expr | None
    term: Expr
    closed: bool

    @property
    def conditions(self) -> list[Expr]:
        lower = [] if self.low is None else [self.low <= X]
        if self.high is None:
            return lower
        return [*lower, self.high >= X if self.closed else self.high > X]

    @property
    def open_ends(self) -> list[tuple[Expr | None, int]]:
        """The ends that the piece does not contain, as `limit` takes them."""
        lower: list[tuple[Expr | None, int]] = [(None, -1)] if self.low is None else []
        if self.high is None:
            return [*lower, (None, 1)]
        return lower if self.closed else [*lower, (self.high, -1)]

    def derivative(self, order: int) -> Expr:
        term = self.term
        for _ in range(order):
            term = derivative(term, X.name)
        return term


class Shape:
    """A continuous function of x: on the line, or on x < 0 if x is a log-probability."""

    def __init__(self, term: Expr, lemmas: Lemmas, negative_only: bool = False) -> None:
        self._term, self._lemmas = term, lemmas
        end = ZERO if negative_only else None
        cuts, formulas = lemmas.suggested_pieces(term, end)
        ends = [None, *cuts, end]
        finite = [point for point in ends if point is not None]
        if len(formulas) != len(cuts) + 1 or any(sign(b - a) <= 0 for a, b in pairwise(finite)):
            raise Rejected(f"the pieces of {term} are not in order")
        self._pieces = [
            _Piece(low, high, formula, closed=k < len(cuts))
            for k, ((low, high), formula) in enumerate(zip(pairwise(ends), formulas, strict=True))
        ]
        for piece in self._pieces:
            lemmas.require(apply("eq", term, piece.term), *piece.conditions)

    def _within(self, low: End, high: End) -> list[_Piece]:
        kept = []
        for piece in self._pieces:
            if low is not None and (piece.low is None or sign(piece.low - low) < 0):
                piece = replace(piece, low=num(low))
            if high is not None and (piece.high is None or sign(piece.high - high) > 0):
                piece = replace(piece, high=num(high), closed=True)
            if piece.low is None or piece.high is None or sign(piece.high - piece.low) > 0:
                kept.append(piece)
        return kept

    def _bends(self, low: End, high: End) -> Iterator[int]:
        """The sign of the slope's jump at each break point strictly between the ends."""
        for left, right in pairwise(self._within(low, high)):
            jump = right.derivative(1) - left.derivative(1)
            yield sign(jump.substitute({X.name: right.low or ZERO}))

    def _require_sign(self, piece: _Piece, order: int, relation: str) -> None:
        for lower in range(1, order):
            self._require_defined(piece, lower)
        self._lemmas.require(apply(relation, piece.derivative(order), 0), *piece.conditions)

    def _require_defined(self, piece: _Piece, order: int) -> None:
        term = piece.derivative(order)
        self._lemmas.require(apply("eq", term, term), *piece.conditions)

    def require_bounded_below(self) -> None:
        for piece in self._pieces:
            if any(limit(piece.term, X.name, *end) == -math.inf for end in piece.open_ends):
                raise Rejected(f"{self._term} is not bounded below")

    def require_nonincreasing(self) -> None:
        for piece in self._pieces:
            self._require_sign(piece, 1, "le")

    def require_convex(self) -> None:
        if any(bend < 0 for bend in self._bends(None, None)):
            raise Rejected(f"{self._term} has a concave kink")
        for piece in self._pieces:
            self._require_sign(piece, 2, "ge")

    def require_steep(self, low: End, high: End) -> None:
        """The slope is at most some -c < 0 between the ends."""
        for piece in self._within(low, high):
            self._require_sign(piece, 1, "lt")
            for end in piece.open_ends:
                slope = limit(piece.derivative(1), X.name, *end)
                if (sign(slope) if isinstance(slope, Expr) else slope) >= 0:
                    raise Rejected(f"{self._term} flattens out")

    def require_smooth(self, low: End, high: End, bounded_slope: bool = False) -> None:
        """Between the ends: no convex kink, and g'' <= C * (1 + |g|), as is |g'| if asked for."""
        if any(bend > 0 for bend in self._bends(low, high)):
            raise Rejected(f"{self._term} has a convex kink")
        for piece in self._within(low, high):
            for order in (1, 2):
                self._require_defined(piece, order)
                for end in piece.open_ends if order == 2 or bounded_slope else []:
                    growth = tidy(piece.derivative(order))
                    if isinstance(limit(growth, X.name, *end), Expr):
                        continue
                    if not isinstance(limit(growth / (1 + abs(piece.term)), X.name, *end), Expr):
                        raise Rejected(f"the derivatives of {self._term} outgrow it")
