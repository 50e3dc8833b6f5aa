"""The pieces on which the least surrogate risk is linear, and their corners.

Each loss vector z bounds the least risk h at p by ⟨p, z⟩. The pairs (p, h) under the vectors so far
form a cone, which is cut with better vectors until the search confirms each of its corners.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from verify.search.targets.polyhedral.cells import Vector, mean
from verify.search.targets.polyhedral.cones import Cone, Ray, ray
from verify.search.targets.polyhedral.minima import Approach, Risks, TooLarge, Unbounded
from verify.trusted.errors import InputError

MOST_LABELS, MOST_CORNERS, MOST_PIECES = 20, 600, 200
_Name = TypeVar("_Name")


@dataclass(frozen=True)
class Corner:
    """A distribution and its least risk, scaled to whole numbers."""

    weights: Ray
    height: int

    @cached_property
    def p(self) -> Vector:
        return tuple(Fraction(weight, sum(self.weights)) for weight in self.weights)

    @cached_property
    def least_risk(self) -> Fraction:
        return Fraction(self.height, sum(self.weights))

    def regret(self, losses: Vector) -> Fraction:
        return mean(self.p, losses) - self.least_risk


def unit(size: int, y: int) -> Ray:
    return tuple(int(y == other) for other in range(size))


class Subdivision:
    """`corners` are those confirmed so far, and `pieces` the best scores, with their corners."""

    def __init__(self, risks: Risks) -> None:
        """Raises InputError if a loss is unbounded below."""
        self._risks, self._size = risks, risks.problem.labels
        if self._size > MOST_LABELS:
            raise TooLarge(f"it has more than {MOST_LABELS} labels")
        first, *_ = lowest = [self._lowest(y) for y in range(self._size)]
        self.floor = min(way.losses[y] for y, way in enumerate(lowest))
        signs = [unit(self._size + 1, y) for y in range(self._size)]
        self._cone = Cone([*signs, ray([*first.losses, -1])])
        self._confirmed: dict[Ray, Corner] = {}
        self.pieces: dict[Approach, list[Corner]] = {first: []}

    def _lowest(self, y: int) -> Approach:
        risks, p = self._risks, tuple(map(Fraction, unit(self._size, y)))
        try:
            way = risks.minimise(p, only=True)
        except Unbounded:
            low = risks.find(f"(< {risks.risk(p)} (- 1000.0))") or ()
            raise InputError(
                f"the surrogate is unbounded below: the loss for {risks.problem.label(y)} is"
                f" {risks.at(low).losses[y]} at f = ({', '.join(map(str, low))}), and falls"
                " without end"
            ) from None
        assert way is not None
        return way

    @property
    def corners(self) -> list[Corner]:
        return list(self._confirmed.values())

    def explore(self) -> Iterator[Approach]:
        """Confirm every corner. Gives each piece whenever its list of corners has grown."""
        while waiting := [r for r in self._cone.rays if any(r[:-1]) and r not in self._confirmed]:
            if len(self._cone.rays) > MOST_CORNERS + 1:
                raise TooLarge(f"its least risk has more than {MOST_CORNERS} corners")
            if len(self.pieces) > MOST_PIECES:
                raise TooLarge(f"its least risk has more than {MOST_PIECES} linear pieces")
            # Those near the last cut come last, so one piece tends to be finished before the next.
            found = waiting[-1]
            corner = Corner(found[:-1], found[-1])
            better = self._risks.minimise(corner.p, below=corner.least_risk)
            if better is None:
                self._confirmed[found] = corner
                grown = [piece for piece in self.pieces if not corner.regret(piece.losses)]
                for piece in grown:
                    self.pieces[piece].append(corner)
                yield from grown
            else:
                self._cone.cut(ray([*better.losses, -1]))
                self.pieces[better] = [c for c in self.corners if not c.regret(better.losses)]
                yield better
        self.pieces = {piece: self.pieces[piece] for piece in _largest(self.pieces)}

    def walls(self, piece: Approach) -> list[Ray]:
        """The normals of a piece's facets: a label's probability, or another piece's extra loss."""
        own = self.pieces[piece]
        faces = {
            unit(self._size, y): [c for c in own if not c.weights[y]] for y in range(self._size)
        }
        for other, corners in self.pieces.items():
            if other != piece and (shared := set(own).intersection(corners)):
                extra = (a - b for a, b in zip(other.losses, piece.losses, strict=True))
                faces[ray(extra)] = list(shared)
        return _largest(faces)


def _largest(faces: dict[_Name, list[Corner]]) -> list[_Name]:
    """The faces that lie within no other, and one of any that are equal."""
    kept: dict[_Name, set[Corner]] = {}
    for name, corners in sorted(faces.items(), key=lambda item: -len(item[1])):
        if not any(other.issuperset(corners) for other in kept.values()):
            kept[name] = set(corners)
    return [name for name in faces if name in kept]
