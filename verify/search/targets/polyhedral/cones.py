"""The extreme rays of a pointed cone, in whole numbers, by the double description method."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import TypeAlias

from flint import fmpz_mat

Ray: TypeAlias = tuple[int, ...]


def ray(entries: Iterable[Fraction | int]) -> Ray:
    """The shortest whole vector in this direction."""
    entries = list(entries)
    scale = math.lcm(*(entry.denominator for entry in entries))
    whole = [int(entry * scale) for entry in entries]
    divisor = math.gcd(*whole)
    return tuple(entry // divisor for entry in whole)


def product(left: Ray, right: Ray) -> int:
    return sum(map(mul, left, right))


def independent_first(normals: Sequence[Ray]) -> list[Ray]:
    """The same normals, beginning with a basis."""
    basis: list[Ray] = []
    for normal in normals:
        if fmpz_mat([*basis, normal]).rank() > len(basis):
            basis.append(normal)
    return basis + [normal for normal in normals if normal not in basis]


class Cone:
    """Where no normal has a negative product. It starts from a basis of normals.

    At first, ray i is the one on which only normal i is positive.
    """

    def __init__(self, basis: Sequence[Ray]) -> None:
        self._size = self._cuts = len(basis)
        columns = fmpz_mat(list(basis)).inv().transpose().tolist()
        everywhere = (1 << self._size) - 1
        # For each ray, a bit for each normal that is 0 on it.
        self._tight = {
            ray(Fraction(int(x.p), int(x.q)) for x in column): everywhere - (1 << i)
            for i, column in enumerate(columns)
        }

    @property
    def rays(self) -> list[Ray]:
        return list(self._tight)

    def cut(self, normal: Ray) -> None:
        tight, bit, enough = self._tight, 1 << self._cuts, self._size - 2
        room = {r: product(r, normal) for r in tight}
        kept = {r: tight[r] | (0 if room[r] else bit) for r in tight if room[r] >= 0}
        for out in (r for r in tight if room[r] < 0):
            own = tight[out]
            near = {r: own & m for r, m in tight.items() if (own & m).bit_count() >= enough}
            for r, shared in near.items():
                # Two rays span a face if no third lies on all the walls that they share.
                if room[r] > 0 and sum(shared & m == shared for m in near.values()) == 2:
                    crossing = (room[r] * a - room[out] * b for a, b in zip(out, r, strict=True))
                    kept[ray(crossing)] = shared | bit
        self._tight, self._cuts = kept, self._cuts + 1
