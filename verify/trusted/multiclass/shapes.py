"""What the family conditions ask of a function of one variable, decided piece by piece.

A function is split into closed pieces on which it equals a smooth formula, so it is continuous. A
continuous quantity is bounded on a piece once its limits at the open ends are, which is how
constants such as a curvature bound are shown to exist without being computed.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, apply, num
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.surrogate import InX, X
from verify.trusted.multiclass.terms import tidy
from verify.trusted.pieces import Piece, ranges
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.constants import Number, sign
from verify.trusted.reals.limits import limit
from verify.trusted.schema import read

End = Fraction | None
"""An end of a closed range. None is infinite."""
_BRANCHING = ("abs", "max", "min", "piecewise")


_Part = Piece[Expr | None]


def _derivative(piece: _Part, order: int) -> Expr:
    slope = derivative(piece.formula, X.name)
    return slope if order == 1 else derivative(slope, X.name)


def _meets(piece: _Part, low: End, high: End) -> bool:
    return (low is None or piece.high is None or sign(piece.high - low) >= 0) and (
        high is None or piece.low is None or sign(piece.low - high) <= 0
    )


def _tails(piece: _Part, low: End, high: End) -> list[int]:
    """The directions in which both the piece and the range are infinite."""
    ends = ((-1, piece.low, low), (1, piece.high, high))
    return [side for side, own, wanted in ends if own is None and wanted is None]


class Shape:
    """A continuous function of x: on the line, or on 0 < x < 1 if x is a probability."""

    def __init__(self, term: Expr, lemmas: Lemmas, probability: bool = False) -> None:
        if not term.variables <= {X.name}:
            raise Rejected(f"{term} is not a function of {X} alone")
        self.term, self._lemmas = term, lemmas
        self._ends = (ZERO, ONE) if probability else (None, None)
        cuts: tuple[Expr, ...] = ()
        formulas: tuple[Expr, ...] = (term,)
        if any(node.op in _BRANCHING and node.variables for node in term.walk()):
            found = lemmas.pieces(term, X.name, *self._ends)
            cuts, formulas = read(tuple[tuple[Number, ...], tuple[InX, ...]], found)
        ends = ranges([self._ends[0], *cuts, self._ends[1]])
        self._pieces = [Piece(*own, formula) for own, formula in zip(ends, formulas, strict=True)]
        for piece in self._pieces:
            _derivative(piece, 1)  # Rejects a formula that is not smooth.
            self._require(apply("eq", term, piece.formula), piece, closed=True)

    def _require(self, statement: Expr, piece: _Part, *more: Expr, closed: bool) -> None:
        conditions = []
        if piece.low is not None:
            conditions.append(
                piece.low <= X if closed and piece.low != self._ends[0] else piece.low < X
            )
        if piece.high is not None:
            conditions.append(
                piece.high >= X if closed and piece.high != self._ends[1] else piece.high > X
            )
        self._lemmas.require(statement, [*conditions, *more])

    def _require_slope(self, piece: _Part) -> None:
        """The derivative is continuous up to the piece's ends."""
        slope = _derivative(piece, 1)
        self._require(apply("eq", slope, slope), piece, closed=True)

    def _bends(self, low: End, high: End) -> Iterator[int]:
        """The sign of the slope's jump at each break point in the range."""
        for left, right in pairwise(self._pieces):
            if right.low is not None and _meets(Piece(right.low, right.low, ZERO), low, high):
                jump = _derivative(right, 1) - _derivative(left, 1)
                yield sign(jump.substitute({X.name: right.low}))

    def at(self, point: Fraction) -> Expr:
        return self.term.substitute({X.name: point})

    def require_bounded_below(self) -> None:
        for piece, end, side in zip(
            (self._pieces[0], self._pieces[-1]), self._ends, (-1, 1), strict=True
        ):
            if limit(piece.formula, X.name, end, side if end is None else -side) == -math.inf:
                raise Rejected(f"{self.term} is not bounded below")

    def require_nonincreasing(self) -> None:
        for piece in self._pieces:
            self._require(_derivative(piece, 1) <= 0, piece, closed=False)

    def require_convex(self) -> None:
        if any(bend < 0 for bend in self._bends(None, None)):
            raise Rejected(f"{self.term} has a concave kink")
        for piece in self._pieces:
            self._require_slope(piece)
            self._require(_derivative(piece, 2) >= 0, piece, closed=False)

    def require_steep(self, low: End, high: End) -> None:
        """The slope is at most some -c < 0 over the range, and a little to its right."""
        inside = [] if low is None else [num(low) <= X]
        inside += [] if high is None else [num(high) >= X]
        for piece in self._pieces:
            ends_there = low is not None and piece.high is not None and not sign(piece.high - low)
            if ends_there or not _meets(piece, low, high):
                continue
            self._require_slope(piece)
            self._require(_derivative(piece, 1) < 0, piece, *inside, closed=True)
            for side in _tails(piece, low, high):
                slope = limit(_derivative(piece, 1), X.name, None, side)
                if (sign(slope) if isinstance(slope, Expr) else slope) >= 0:
                    raise Rejected(f"{self.term} flattens out")

    def require_rounded(self, low: End, high: End) -> None:
        """Over the range: no convex kink, and g'' <= M * (1 + |g|) in the tails."""
        if any(bend > 0 for bend in self._bends(low, high)):
            raise Rejected(f"{self.term} has a convex kink")
        for piece in self._pieces:
            if _meets(piece, low, high):
                self._require_slope(piece)
            for side in _tails(piece, low, high):
                curvature = tidy(_derivative(piece, 2))
                if math.inf == limit(
                    _derivative(piece, 2), X.name, None, side
                ) and math.inf == limit(curvature / (1 + abs(piece.formula)), X.name, None, side):
                    raise Rejected(f"the curvature of {self.term} outgrows it")
