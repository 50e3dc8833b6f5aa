"""Sets of loss vectors as polytopes, whose calibration can be read off their corners.

A point has no normal that the corners of its face lack. So a polytope is calibrated if the normals
at each corner have a likeliest label in common. Normals are taken from a grid.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, islice, permutations
from typing import Any

from flint import fmpq, fmpq_mat

from theorems.analysis.sums import VECTOR, K, z
from theorems.experiments.meanings.vectors import Entries, Vector, count, dot, few_labels
from theorems.experiments.meanings.vectors import distinct, probabilities, read, size_of, tops
from theorems.multiclass import definitions
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import Number, rationals
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of, meter
from verify.experiments.values import Collection, key_of, rational
from verify.logic import BOOL, REAL, function

Point = tuple[Number, ...]

_LOSSES = rationals("0 1 1/2 2 3")
_MOST_MIDPOINTS = 6


@cache
def _likeliest(q: Vector) -> set[int]:
    return tops(q.entries)


def means(grid: Sequence[Point], rows: Sequence[Point]) -> list[list[Number]]:
    """For each of the class probabilities, the mean of each row."""
    return list((fmpq_mat(grid) * fmpq_mat(rows).transpose()).tolist()) if grid else []


class Polytope(Collection):
    """The convex hull of some points. Unless it is `whole`, it stands for a set that holds more."""

    def __init__(self, size: int, corners: Iterable[Point], *, whole: bool = True) -> None:
        self.size, self.whole = size, whole
        self.corners = distinct(tuple(map(rational, corner)) for corner in corners)
        pairs = islice(combinations(self.corners, 2), _MOST_MIDPOINTS)
        midpoints = [tuple((a + b) / 2 for a, b in zip(*pair, strict=True)) for pair in pairs]
        self._points = {key_of(point): point for point in (*self.corners, *midpoints)}
        super().__init__(list(map(Vector, self._points.values())), self._has)

    def _has(self, losses: Entries) -> Grade:
        point = tuple(map(rational, read(fmpq(self.size), losses)))
        if key_of(point) in self._points:
            return CERTAIN
        if self.whole and any(dot(q, point) < self.least(q) for q in probabilities(self.size)):
            return -CERTAIN
        raise Undecided

    def least(self, weights: Sequence[Number]) -> Number:
        meter.spend(len(self.corners))
        return min(dot(weights, corner) for corner in self.corners)

    @cached_property
    def normals(self) -> list[tuple[Point, list[Point]]]:
        """Each corner, with the class probabilities of the grid under which it is optimal."""
        grid = probabilities(self.size)
        found: list[tuple[Point, list[Point]]] = [(corner, []) for corner in self.corners]
        meter.spend(len(self.corners) * len(grid) // 2)
        for q, risks in zip(grid, means(grid, self.corners), strict=True):
            optimum = min(risks)
            for (_, normals), risk in zip(found, risks, strict=True):
                if risk == optimum:
                    normals.append(q)
        return found

    def at_every_corner(self, holds: Callable[[Point, set[int]], bool]) -> Grade:
        """Test each corner, with the labels that are likeliest under all its normals."""
        meter.spend(len(self.corners) * self.size)
        for corner, normals in self.normals:
            likeliest = (_likeliest(Vector(q)) for q in normals)
            if not holds(corner, set(range(self.size)).intersection(*likeliest)):
                return -CERTAIN if self.whole else -SAMPLED
        return SAMPLED

    def __str__(self) -> str:
        return f"conv{{{', '.join(str(Vector(corner)) for corner in self.corners)}}}"


def _seen(size: Number, losses: Any) -> Polytope:
    """The polytope, read at its first coordinates."""
    if not isinstance(losses, Polytope) or count(size) > losses.size:
        raise Undecided
    if count(size) == losses.size:
        return losses
    corners = (corner[: count(size)] for corner in losses.corners)
    return Polytope(count(size), corners, whole=losses.whole)


meaning(definitions.projection, costly=True)(_seen)
meaning(definitions.closure, costly=True)(_seen)


def _graded(losses: Polytope, holds: bool) -> Grade:
    return at_most(CERTAIN if losses.whole else SAMPLED, grade_of(holds))


@meaning(definitions.nonnegative)
def nonnegative(size: Number, losses: Any) -> Grade:
    seen = _seen(size, losses)
    return _graded(seen, all(entry >= 0 for corner in seen.corners for entry in corner))


@meaning(definitions.symmetric, costly=True)
def symmetric(size: Number, losses: Any) -> Grade:
    seen = _seen(size, losses)
    corners = set(map(key_of, seen.corners))
    if count(size) == losses.size and all(corners.issuperset(permutations(c)) for c in corners):
        return _graded(seen, True)
    raise Unsuitable


@meaning(definitions.convex_set)
def convex_set(losses: Any) -> bool:
    if not isinstance(losses, Polytope):
        raise Unsuitable
    return True


@meaning(definitions.least_risk)
def least_risk(size: Number, losses: Any, weights: Entries) -> Number:
    seen = _seen(size, losses)
    meter.estimated |= not seen.whole
    return seen.least(tuple(map(rational, read(size, weights))))


@meaning(definitions.admissible, costly=True)
def admissible(size: Number, losses: Any) -> Grade:
    return _seen(size, losses).at_every_corner(lambda at, right: tops([-e for e in at]) <= right)


def calibrated_set(size: Number, losses: Any) -> Grade:
    return _seen(size, losses).at_every_corner(lambda _, right: bool(right))


meaning(definitions.calibrated_set, costly=True)(calibrated_set)
meaning(definitions.calibrated_if_bounded, costly=True)(calibrated_set)


@meaning(definitions.calibrated_by, costly=True)
def calibrated_by(size: Number, losses: Any, predictor: Callable[[Entries], Number]) -> Grade:
    def is_right(corner: Point, right: set[int]) -> bool:
        return len(right) == count(size) or predictor(Vector(corner)) in map(fmpq, right)

    return _seen(size, losses).at_every_corner(is_right)


def orbit(point: Point) -> list[Point]:
    return distinct(permutations(point))


def _some_polytope(builder: ValueBuilder) -> Polytope:
    """One label often stands out, as it does at the corners of a calibrated set."""
    size = size_of(builder)
    corners = []
    for _ in range(builder.pick((1, 2, 3))):
        low, high = builder.pick(_LOSSES), builder.pick(_LOSSES[::-1])
        second = builder.pick((high, high, *_LOSSES))
        corners += orbit((low, second, *[high] * (size - 2)))
    if not builder.given(definitions.symmetric):
        corners = corners[: builder.pick((len(corners), 1, 2))]
    return Polytope(size, corners)


@generator(function(VECTOR, BOOL))
def set_of_losses(builder: ValueBuilder) -> Polytope | None:
    return _some_polytope(builder) if builder.name in ("S", "T") else None


@dataclass(frozen=True)
class _LeastLoss:
    size: int
    tie: Callable[[set[int]], int]

    def __call__(self, losses: Entries) -> Number:
        return fmpq(self.tie(tops([-entry for entry in read(fmpq(self.size), losses)])))

    def __str__(self) -> str:
        return f"the {'first' if self.tie is min else 'last'} label of least loss"


@generator(function(VECTOR, REAL))
def predictor(builder: ValueBuilder) -> _LeastLoss | None:
    if not builder.name.startswith("pred"):
        return None
    ties: list[Callable[[set[int]], int]] = [min, max]
    return _LeastLoss(size_of(builder), builder.pick(ties))


@scene
def optimal_point(builder: ValueBuilder) -> None:
    """A point of S with one of its normals: a corner, or the centre of the lowest face. Only there
    do all normals agree, so a statement that compares them gets the centre."""
    wanted = (K, definitions.S, definitions.q, z)
    if not all(map(builder.mentions, wanted)) or not builder.mentions(
        definitions.closure, definitions.normal
    ):
        return
    few_labels(builder)
    size, losses = size_of(builder), _some_polytope(builder.about(definitions.S))
    point, normals = builder.pick([pair for pair in losses.normals if pair[1]])
    if builder.mentions(definitions.agree) or builder.pick((False, False, True)):
        point = (min(map(sum, losses.corners)) / fmpq(size),) * size
        losses, normals = Polytope(size, [*losses.corners, point]), [(fmpq(1, size),) * size]
    builder.assign(definitions.S, losses)
    builder.assign(z, Vector(point))
    builder.assign(definitions.q, Vector(builder.pick(normals)))
