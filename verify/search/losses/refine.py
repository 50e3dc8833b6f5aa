"""Branch and bound: cut the cells that keep a bound on the least risk from being tight."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any

from flint import fmpq

from verify.trusted.expr import num
from verify.trusted.losses.curve import Arc, Score
from verify.trusted.losses.envelope import Line
from verify.trusted.losses.facts import Ledger
from verify.trusted.losses.mesh import Mesh, MeshCell
from verify.trusted.losses.numbers import Q, bounds

Finding = dict[str, Any]
"""What a rule of the checker needs, as plain JSON."""

ROUNDING = fmpq(1, 2**200)
"""Bounds that differ by less than this share may be of equal numbers."""
_FARTHEST = 2**2048
_NARROWEST = Fraction(1, 2**230)
MOST_CELLS = 20_000
_WORK_PER_CELL = 0.3


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The rational with the least denominator in [low, high], for 0 ≤ low ≤ high."""
    a, b, c, d = low.numerator, low.denominator, high.numerator, high.denominator
    p, q, p_before, q_before = 1, 0, 0, 1
    while True:
        ceiling = -(-a // b)
        if ceiling * d <= c:
            return Fraction(ceiling * p + p_before, ceiling * q + q_before)
        whole = a // b
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b


def centre_of(low: Fraction, high: Fraction | None) -> Fraction:
    """Where to cut next. Simple rationals land exactly on the points that people type.

    Cuts run off doubly exponentially to 0 and to infinity, so every scale is a few cuts away.
    """
    if high is None:
        return Fraction(max(2 * math.floor(low) + 1, math.floor(low) ** 2))
    if low == 0 and high < Fraction(1, 16):
        return simplest(high**2, 2 * high**2)
    if low > 0 and high > 16 * low:
        ratio = math.floor(high / low)
        middle = low * 2 ** (ratio.bit_length() // 2)
        return simplest(middle, middle * 3 / 2)
    margin = (high - low) * 3 / 10
    return simplest(low + margin, high - margin)


def _place(cell: MeshCell) -> tuple[Arc, Fraction | None]:
    return cell.piece, cell.low


class Refiner:
    """A mesh that only gets finer, shared by every question about one loss."""

    def __init__(self, ledger: Ledger, spend: Callable[[float], None]) -> None:
        self._spend = spend
        self.ledger, self.curve = ledger, ledger.curve
        # A lower half takes its parent's key, so a cut is one step that no time limit can split.
        whole = [self._cell(piece, None, None) for piece in self.curve.pieces]
        self._cells = {_place(cell): cell for cell in whole}
        self._mesh: Mesh | None = None
        for _ in range(2):
            self.split([cell for cell in self.mesh.cells if not cell.piece.straight])

    @property
    def mesh(self) -> Mesh:
        if self._mesh is None:
            self._spend(len(self._cells) * _WORK_PER_CELL)
            self._mesh = Mesh(self.curve, sorted(self._cells.values(), key=lambda c: c.centre))
        return self._mesh

    @cached_property
    def exact_scores(self) -> list[Score]:
        """A score on each piece where both values are constant, and the landmarks, limits last."""
        flat = [p for p in self.curve.pieces if not (p.right.variables or p.left.variables)]
        inside = [self.curve.point(num(centre_of(*piece.inner))) for piece in flat]
        return sorted([*self.curve.landmarks, *inside], key=lambda score: score.side != 0)

    @property
    def scale(self) -> Q:
        """φ(0) if that is small but not 0, else 1: tolerances shrink with a tiny loss."""
        origin = bounds(self.curve.joints[0].right)[0]
        return origin if origin is not None and fmpq(1, 10**40) < origin < 1 else fmpq(1)

    def _cell(self, piece: Arc, low: Fraction | None, high: Fraction | None) -> MeshCell:
        start, end = piece.inner
        centre = centre_of(start if low is None else low, end if high is None else high)
        return self.ledger.meshes.cell(piece, low, centre, high)

    def split(self, cells: Iterable[MeshCell]) -> list[MeshCell]:
        """Cut these cells at their centres, and return the halves."""
        halves: list[MeshCell] = []
        for cell in cells:
            low, high = cell.span
            spent = (
                low > _FARTHEST if high is None else high - low < _NARROWEST * max(Fraction(1), low)
            )
            if spent or self._cells[_place(cell)] is not cell or len(self._cells) >= MOST_CELLS:
                continue
            piece = cell.piece
            pair = (
                self._cell(piece, cell.low, cell.centre),
                self._cell(piece, cell.centre, cell.high),
            )
            self._mesh = None
            self._cells |= {_place(half): half for half in pair}
            halves += pair
        return halves

    def tighten(self, thetas: Sequence[Q], tolerance: Q, budget: int = MOST_CELLS) -> bool:
        """Bound the least of F over `thetas` to within `tolerance`. True if any cell was cut."""
        order = count()

        def entry(cell: MeshCell) -> tuple[Q, int, MeshCell]:
            return min(cell.lowest(theta) for theta in thetas), next(order), cell

        mesh = self.mesh
        best = min(mesh.upper(theta) for theta in thetas)
        queue = [entry(cell) for cell in mesh.cells]
        heapq.heapify(queue)
        cuts = 0
        while queue and cuts < budget:
            lowest, _, cell = heapq.heappop(queue)
            # Floats carry 16 digits, so a large value needs no more than that.
            if best - lowest <= max(tolerance, best / 10**15):
                break
            for half in self.split([cell]):
                cuts += 1
                heapq.heappush(queue, entry(half))
                for line in half.attained.values():
                    best = min(best, *(line.at(theta) for theta in thetas))
        return cuts > 0

    def best_scores(self, theta: Q, slack: Q) -> list[Score]:
        """The scores whose risk at θ is within `slack` of the least found, simplest first."""
        mesh = self.mesh
        ceiling = mesh.upper(theta) + slack

        def close(line: Line) -> bool:
            return bool(line.at(theta) <= ceiling)

        landmarks = [score for score in self.exact_scores if close(score.below)]
        centres = sorted(
            (t for cell in mesh.cells for t, line in cell.attained.items() if close(line)),
            key=lambda centre: centre.denominator + centre.numerator,
        )
        return [*landmarks, *(self.curve.point(num(centre)) for centre in centres[:3])]
