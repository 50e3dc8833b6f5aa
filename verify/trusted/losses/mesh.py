"""Cells that cover the curve, which bound the least risk F from below and from above."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, Expr, apply, num
from verify.trusted.losses.curve import END, START, Arc, Curve
from verify.trusted.losses.envelope import Envelope, Line, line
from verify.trusted.losses.numbers import (
    Bounds,
    Q,
    bounds,
    bounds_on,
    finite_bounds,
    rational,
    tight_bounds_on,
)

_ROUNDING = fmpq(1, 2**200)
# A cell that is narrower than this is cheaper to cut than to prove a lemma about.
_WIDE = 2
Cuts = tuple[tuple[Fraction, ...], ...]
"""For each piece, the centres of its cells and the cuts between them, in turn."""


@dataclass(frozen=True)
class MeshCell:
    """The scores of one piece from `low` to `high`, where None stands for the piece's own end.

    `convex` says that the loss is known to be convex.
    """

    curve: Curve
    piece: Arc
    low: Fraction | None
    centre: Fraction
    high: Fraction | None
    convex: bool

    @property
    def span(self) -> tuple[Fraction, Fraction | None]:
        start, end = self.piece.outer
        return start if self.low is None else self.low, end if self.high is None else self.high

    @property
    def ends(self) -> list[tuple[int, Fraction | None]]:
        """The ends of the piece that this cell touches, each with the cell's opposite cut."""
        options = ((START, self.low, self.high), (END, self.high, self.low))
        return [(end, opposite) for end, cut, opposite in options if cut is None]

    @cached_property
    def values(self) -> list[Bounds]:
        """Bounds on φ(t) and φ(−t) at the centre."""
        return self.piece.values(self.centre)

    @cached_property
    def slopes(self) -> list[Bounds]:
        """Bounds on the derivatives of φ(t) and φ(−t) throughout the cell."""
        if not self.piece.smooth:
            return [(None, None)] * 2
        return [self._slope(side) for side in (0, 1)]

    def _slope(self, side: int) -> Bounds:
        slope, name = self.piece.slopes[side], self.piece.name
        least, most = plain = bounds_on(slope, name, *self.span)
        # Terms that cancel leave a narrow cell with a slope that is vague even in its first digit.
        low, high = self.span
        if least is None or most is None or high is None or high - low > _WIDE:
            return plain
        vague = 4 * (most - least) > abs(most + least)
        return tight_bounds_on(slope, name, low, high) if vague else plain

    @cached_property
    def attained(self) -> dict[Fraction, Line]:
        """Lines above the risks of the centre and of the lower cut."""
        points = [t for t in (self.centre, self.low) if t is not None]
        return {t: risk for t in points if (risk := self.piece.attained(t)) is not None}

    @cached_property
    def corners(self) -> list[Line]:
        """Lines such that the risk of each score in the cell is above an average of them."""
        corners = {line(*pair) for pair in zip(self._minorant(0), self._minorant(1), strict=True)}
        return self._on_level_piece() or sorted(corners)

    def lowest(self, theta: Q) -> Q:
        return min(corner.at(theta) for corner in self.corners)

    @cached_property
    def least_gain(self) -> Q | None:
        """A lower bound on φ(−t) − φ(t) throughout the cell."""
        if not self.piece.smooth:
            return bounds_on(self.piece.left - self.piece.right, self.piece.name, *self.span)[0]
        (_, right), (left, _) = self.values
        (right_least, right_most), (left_least, left_most) = self.slopes
        if right is None or left is None or right_least is None or right_most is None:
            return None
        if left_least is None or left_most is None:
            return None
        tent = self.tent(left - right, (left_least - right_most, left_most - right_least))
        return None if tent is None else min(tent)

    def tent(self, value: Q | None, slope: Bounds) -> list[Q] | None:
        """The mean value theorem's lower bounds at the low end, the centre and the high end."""
        (low, high), (least, most) = self.span, slope
        if value is None or least is None or most is None or high is None:
            return None
        centre = rational(self.centre)
        before, after = centre - rational(low), rational(high) - centre
        return [value - before * most, value, value + after * least]

    def _minorant(self, side: int) -> list[Q]:
        """A function below φ(t) or φ(−t) that is linear on each side of the centre."""
        piece, centre = self.piece, self.centre
        if self.convex and piece.smooth:
            slope = bounds_on(piece.slopes[side], piece.name, centre, centre)  # The tangent.
        else:
            slope = self.slopes[side]
        tent = self.tent(self.values[side][0], slope)
        if tent is not None and self.convex and min(tent) >= 0:
            return tent
        if tent is not None and 100 * (2 * tent[1] - tent[0] - tent[2]) <= min(tent):
            return tent
        floor = self._floor(side)
        return tent if tent is not None and tent[0] + tent[2] > 2 * floor else [floor] * 3

    def _floor(self, side: int) -> Q:
        piece = self.piece
        floor = max(bounds_on(piece.terms[side], piece.name, *self.span)[0] or fmpq(0), fmpq(0))
        # Intervals lose too much on ∞ − ∞ and 0/0, but a monotone term lies between its ends.
        low, high = self.span
        bounded = high is not None and None not in self.slopes[side]
        if not piece.smooth or (bounded and high is not None and high - low < _WIDE):
            return floor
        first, last = self._least_at(START, side), self._least_at(END, side)
        if first is None or last is None or floor >= min(first, last) * (1 - _ROUNDING):
            return floor
        monotone = piece.slopes[side] >= 0 if first < last else piece.slopes[side] <= 0
        regions = piece.near(START, self.high) if self.low is None else piece.near(END, self.low)
        proved = any(self.curve.lemmas.hold(monotone, region) for region in regions)
        return min(first, last) if proved else floor

    def _least_at(self, end: int, side: int) -> Q | None:
        """A lower bound on φ(t) or φ(−t), or on its limit, at one end of the cell."""
        cut = self.low if end == START else self.high
        if cut is not None:
            return self.piece.values(cut)[side][0]
        score = self.piece.end(end)
        return None if score is None else bounds((score.right, score.left)[side])[0]

    def _on_level_piece(self) -> list[Line] | None:
        """Where φ(t) + φ(−t) is constant the curve is a segment, and needs no small cells."""
        total = _level(self.curve, self.piece)
        if total is None:
            return None
        right, left = (max(self._floor(side), min(self._minorant(side))) for side in (0, 1))
        return [line(right, total - right), line(total - left, left)]


@lru_cache(maxsize=256)
def _level(curve: Curve, piece: Arc) -> Q | None:
    """A lower bound on φ(t) + φ(−t), if that is proved constant on a curved piece."""
    if not piece.smooth or piece.straight:
        return None
    low, high = piece.inner
    width = Fraction(2) if high is None else high - low
    total = piece.right + piece.left
    points = [low + width / 3, low + width * 5 / 7]
    (a_low, a_high), (b_low, b_high) = (bounds_on(total, piece.name, t, t) for t in points)
    if a_low is None or a_high is None or b_low is None or b_high is None:
        return None
    if width <= 0 or a_low > b_high or b_low > a_high:
        return None
    flat = apply("eq", piece.slopes[0] + piece.slopes[1], 0)
    return a_low if curve.lemmas.hold(flat, piece.conditions) else None


class Mesh:
    """The cells of every piece, in order."""

    def __init__(self, curve: Curve, cells: Iterable[MeshCell]) -> None:
        self.curve, self.cells = curve, list(cells)

    @cached_property
    def above(self) -> Envelope:
        """An upper bound on F, from scores and limits of scores."""
        lines = [line for cell in self.cells for line in cell.attained.values()]
        return Envelope(lines + [s.above for s in self.curve.landmarks if s.above is not None])

    @cached_property
    def below(self) -> Envelope:
        """A lower bound on F."""
        corners = [corner for cell in self.cells for corner in cell.corners]
        return Envelope([*corners, *(score.below for score in self.curve.joints)])

    def upper(self, theta: Q) -> Q:
        """An upper bound on F(θ). At θ = ±1 it also uses limits where one value is infinite."""
        options = [self.above.at(theta)]
        if abs(theta) == 1:
            end = ONE if theta > 0 else num(-1)
            options += [bounds(score.cost(end))[1] for score in self.curve.landmarks]
        return min(option for option in options if option is not None)

    def to_json(self) -> list[list[str]]:
        rows: dict[Arc, list[str]] = {piece: [] for piece in self.curve.pieces}
        for cell in self.cells:
            rows[cell.piece] += [str(t) for t in (cell.centre, cell.high) if t is not None]
        return list(rows.values())


class MeshReader:
    """Reads meshes of one curve, and bounds each cell once however many meshes hold it."""

    def __init__(self, curve: Curve, *, convex: bool) -> None:
        self.curve, self.convex = curve, convex
        self._cells: dict[MeshCell, MeshCell] = {}

    def cell(
        self, piece: Arc, low: Fraction | None, centre: Fraction, high: Fraction | None
    ) -> MeshCell:
        cell = MeshCell(self.curve, piece, low, centre, high, self.convex)
        return self._cells.setdefault(cell, cell)

    def read(self, data: Cuts) -> Mesh:
        rows = zip(self.curve.pieces, data, strict=True)
        return Mesh(self.curve, (cell for piece, row in rows for cell in self._row(piece, row)))

    def _row(self, piece: Arc, points: tuple[Fraction, ...]) -> Iterator[MeshCell]:
        low, high = piece.inner
        chain = [low, *points, *([] if high is None else [high])]
        if len(points) % 2 == 0 or any(a >= b for a, b in pairwise(chain)):
            raise Rejected("the cells do not cover their piece in order")
        cuts = [None, *points[1::2], None]
        for index, centre in enumerate(points[::2]):
            yield self.cell(piece, cuts[index], centre, cuts[index + 1])


def weights(theta: Expr) -> set[Q]:
    """Rationals in [−1, 1] on both sides of θ, which must itself lie there."""
    return {min(max(end, fmpq(-1)), fmpq(1)) for end in finite_bounds(theta)}
