"""A loss as the curve t ↦ (φ(t), φ(−t)) for t ≥ 0, cut into pieces that are proved smooth."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, apply, num, to_json, var
from verify.trusted.lemmas import Lemmas
from verify.trusted.losses.envelope import Line, line
from verify.trusted.losses.numbers import (
    Bounds,
    Extended,
    bounds,
    bounds_on,
    compare,
    finite_bounds,
    fraction,
    negated,
    show,
    tidy,
    tight_bounds_on,
)
from verify.trusted.pieces import between, ranges
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.constants import Number
from verify.trusted.reals.limits import limit

START, END = 1, -1
"""The two ends of a piece, as the direction that leads from each into the piece."""
Formula = Annotated[Expr, lambda term: not term.is_condition and len(term.variables) <= 1]
Layout = tuple[tuple[Number | None, tuple[Formula, Formula] | None], ...]
"""From t = 0 upward, each piece's upper end and, if they are known, its two smooth branches."""
Place = tuple[Number | None, Literal[-1, 0, 1]]
"""The `at` and `side` of a score."""


def risk(theta: Expr, right: Expr, left: Expr) -> Expr:
    """The conditional risk at η = (1 + θ)/2 of a score t, from φ(t) and φ(−t)."""
    return ((1 + theta) * right + (1 - theta) * left) / 2


@dataclass(frozen=True)
class Score:
    """A score t ≥ 0 or a limit of scores, with the exact values of φ(t) and φ(−t).

    `side` is 0 at the point, 1 just above it and −1 just below it. `at` is None at infinity.
    """

    at: Expr | None
    side: int
    right: Extended
    left: Extended

    @cached_property
    def below(self) -> Line:
        return line(bounds(self.right)[0] or fmpq(0), bounds(self.left)[0] or fmpq(0))

    @cached_property
    def above(self) -> Line | None:
        right, left = bounds(self.right)[1], bounds(self.left)[1]
        return None if right is None or left is None else line(right, left)

    def losses(self, sign: int = 1) -> tuple[Expr, Expr]:
        """φ(α) and φ(−α) for α = `sign`·t. Rejected if one is infinite."""
        if isinstance(self.right, float) or isinstance(self.left, float):
            raise Rejected("the score has an infinite risk")
        return (self.right, self.left) if sign > 0 else (self.left, self.right)

    def cost(self, theta: Expr) -> Extended:
        """The risk at η = (1 + θ)/2, for θ in [−1, 1]. A weight of zero cancels an infinity."""
        if theta in (ONE, num(-1)):
            return self.right if theta == ONE else self.left
        if isinstance(self.right, float) or isinstance(self.left, float):
            ends = ((ONE, self.right), (num(-1), self.left))
            return next((value for end, value in ends if compare(theta, end) == 0), math.inf)
        return risk(theta, self.right, self.left)

    def describe(self, sign: int) -> str:
        """The score t, or −t if `sign` is −1, in words."""
        if self.at is None:
            return f"scores tending to {'+∞' if sign > 0 else '-∞'}"
        place = show(self.at if sign > 0 else negated(self.at))
        if self.side == 0:
            return f"the score {place}"
        return f"scores tending to {place} from {'above' if self.side == sign else 'below'}"

    def to_json(self) -> list[object]:
        return [None if self.at is None else to_json(self.at), self.side]


class Arc:
    """A piece of the curve: an open interval of t, with φ(t) as `right` and φ(−t) as `left`.

    On a `smooth` piece both have the continuous derivatives `slopes`. Every other piece is known
    only through interval arithmetic on the whole formula.
    """

    def __init__(
        self, name: str, low: Expr, high: Expr | None, terms: tuple[Expr, Expr], smooth: bool
    ) -> None:
        self.name, self.low, self.high, self.terms, self.smooth = name, low, high, terms, smooth
        self.right, self.left = terms
        self._slopes = [derivative(term, name) for term in terms] if smooth else []
        self.straight = smooth and not any(slope.variables for slope in self._slopes)
        self.conditions = self.between(low, high)
        low_bounds = tuple(map(fraction, finite_bounds(low)))
        high_bounds = (None, None) if high is None else tuple(map(fraction, finite_bounds(high)))
        self.outer: tuple[Fraction, Fraction | None] = low_bounds[0], high_bounds[1]
        self.inner: tuple[Fraction, Fraction | None] = low_bounds[1], high_bounds[0]
        self._ends: dict[int, Score | None] = {}
        self._values: dict[Fraction, list[Bounds]] = {}

    @property
    def slopes(self) -> list[Expr]:
        if not self.smooth:
            raise Rejected("a break point of the loss has no closed form")
        return self._slopes

    def values(self, t: Fraction) -> list[Bounds]:
        """Bounds on φ(t) and φ(−t) at a point of the piece."""
        if t not in self._values:
            self._values[t] = [bounds_on(term, self.name, t, t) for term in self.terms]
        return self._values[t]

    def attained(self, t: Fraction) -> Line | None:
        """A line above the risk of a point of the piece."""
        (_, right), (_, left) = self.values(t)
        return None if right is None or left is None else line(right, left)

    def between(self, low: Expr, high: Expr | None) -> list[Expr]:
        return between(var(self.name), low, high)

    def limit(self, term: Expr, end: int) -> Extended:
        """The limit of `term` at one end, from inside the piece."""
        if not term.variables:
            return term
        point = self.low if end == START else self.high
        return limit(term, self.name, point, 1 if point is None else end)

    def end(self, end: int) -> Score | None:
        """The limit of scores at one end, if it can be found."""
        if end not in self._ends:
            try:
                right, left = (self.limit(term, end) for term in self.terms)
                self._ends[end] = Score(self.low if end == START else self.high, end, right, left)
            except Rejected:
                self._ends[end] = None
        return self._ends[end]

    def near(self, end: int, cut: Fraction | None) -> Iterator[list[Expr]]:
        """Ever smaller neighbourhoods of one end that all reach `cut`, as conditions.

        They come from a fixed list, so that a lemma about one is proved once for many cells.
        """
        yield self.conditions
        low, high = self.inner
        if cut is None:
            return
        for scale in (4, 16, 2**8, 2**16, 2**32, 2**64):
            if end == END and high is None:
                if low < scale < cut:
                    yield self.between(num(scale), None)
                continue
            step = Fraction(1 if high is None else high - low, scale)
            if end == START and cut < low + step:
                yield self.between(self.low, num(low + step))
            elif end == END and high is not None and cut > high - step:
                yield self.between(num(high - step), self.high)


class Curve:
    """A loss that is proved to be defined and nonnegative, with pieces that cover t > 0.

    A `signed` curve is a part of a loss, may be negative, and is only examined for convexity.
    """

    def __init__(self, loss: Expr, layout: Layout, lemmas: Lemmas, *, signed: bool = False) -> None:
        if len(loss.variables) > 1 or loss.is_condition:
            raise Rejected("a margin loss is a term in one variable")
        lemmas.require(apply("eq", loss, loss) if signed else loss >= 0)
        self.loss, self.lemmas = loss, lemmas
        self.name = min(loss.variables, default="x")
        self.terms = loss, loss.substitute({self.name: -var(self.name)})
        ends = ranges([ZERO, *(high for high, _ in layout)])
        if ends[-1][1] is not None:
            raise Rejected("the pieces do not reach infinity")
        self.pieces = [
            self._piece(low or ZERO, high, branches)
            for (low, high), (_, branches) in zip(ends, layout, strict=True)
        ]

    def _piece(self, low: Expr, high: Expr | None, branches: tuple[Expr, Expr] | None) -> Arc:
        rough = Arc(self.name, low, high, self.terms, smooth=False)
        if branches is None:
            return rough
        right, left = branches
        if not right.variables | left.variables <= {self.name}:
            raise Rejected("a branch has a stray variable")
        piece = Arc(self.name, low, high, (right, left), smooth=True)
        for whole, term, slope in zip(self.terms, piece.terms, piece.slopes, strict=True):
            same = whole == term or self.lemmas.hold(apply("eq", whole, term), piece.conditions)
            if not (same and self.defined(slope, piece.conditions)):
                return rough
        return piece

    def require_smooth(self) -> None:
        """A rule that looks only at the joints must know that nothing happens between them."""
        if not all(piece.smooth for piece in self.pieces):
            raise Rejected("a break point of the loss has no closed form")

    def defined(self, term: Expr, conditions: list[Expr]) -> bool:
        partial = any(node.op in ("div", "pow", "log", "sqrt") for node in term.walk())
        return not partial or self.lemmas.hold(apply("eq", term, term), conditions)

    def bend_bounds(self, piece: Arc, low: Fraction, high: Fraction | None) -> list[Bounds]:
        """Bounds on the second derivatives of φ(t) and φ(−t) on a part of a piece."""
        bends = [derivative(slope, self.name) for slope in piece.slopes]
        if not all(self.defined(bend, piece.conditions) for bend in bends):
            return [(None, None)] * 2
        return [tight_bounds_on(bend, self.name, low, high) for bend in bends]

    def point(self, at: Expr) -> Score:
        """The score `at`, which must not be negative."""
        right, left = (term.substitute({self.name: at}) for term in self.terms)
        return Score(at, 0, tidy(right), tidy(left))

    @cached_property
    def joints(self) -> list[Score]:
        """The score at the start of each piece."""
        return [self.point(piece.low) for piece in self.pieces]

    @cached_property
    def landmarks(self) -> list[Score]:
        """The joints, and every limit at an end of a smooth piece that can be found."""
        ends = [piece.end(end) for piece in self.pieces if piece.smooth for end in (START, END)]
        return [*self.joints, *(score for score in ends if score is not None)]

    def score(self, place: Place) -> Score:
        """The score that a certificate names."""
        at, side = place
        if side == 0 and at is not None and compare(at, ZERO) >= 0:
            return self.point(at)
        for score in self.landmarks:
            if (score.at, score.side) == (at, side):
                return score
        raise Rejected("the certificate names a score that is not on the curve")
