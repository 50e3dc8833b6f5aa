"""Look for scores that seem optimal under distributions for which they decide wrongly.

Floats choose a few rays. For each, the losses at nearby scores, to hundreds of digits, cut out the
distributions under which it may be optimal, and an exact linear program picks among those.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, permutations
from typing import TypeAlias

import numpy as np
from flint import arb, ctx

from verify.search.targets.smooth import numeric, optimise, rays
from verify.search.targets.smooth.charts import Surrogate
from verify.search.targets.smooth.numeric import Array
from verify.search.targets.smooth.rays import Ray
from verify.search.targets.steps import dot
from verify.trusted.kernel.terms import Term

Distribution: TypeAlias = tuple[Fraction, ...]

_BITS, _FAR, _NUDGE = 1_200, 10**120, Fraction(1, 10**45)
_INWARD = (5, 30, 150, 1_500)
_HUGE, _GRID, _SHORTLIST, _CUTS = 1e30, 700, 16, 12


@dataclass(frozen=True)
class Clash:
    """Under `distribution` the ray seems optimal, and `rival` is better than `decision`."""

    distribution: Distribution
    decision: int
    rival: int


def grid(labels: int) -> list[Distribution]:
    """The distributions with the least denominators."""
    found: dict[Distribution, None] = {}
    for size in range(1, 60):
        if found and len(found) + math.comb(size + labels - 1, size) > _GRID:
            break
        for draws in combinations_with_replacement(range(labels), size):
            found[tuple(Fraction(draws.count(y), size) for y in range(labels))] = None
    return list(found)


class Landscape:
    """The losses at many scores, and which of them do best under each distribution of a grid."""

    def __init__(self, surrogate: Surrogate, regions: Sequence[Term]) -> None:
        self.surrogate, self.regions = surrogate, regions
        self.marks = rays.landmarks(surrogate.losses)
        found = rays.candidates(surrogate, regions)
        far = rays.far_points(surrogate.scores, found)
        near = numeric.chosen(
            surrogate.points, slice(0, numeric.count(surrogate.points) * 2 // 3, 2)
        )
        points = {name: np.concatenate([far[name], near[name]]) for name in far}
        losses = numeric.table(surrogate.losses, points)
        usable: Array = np.asarray(~np.isnan(losses).any(axis=0))
        usable[: len(found)] &= numeric.table(surrogate.constraints, far).all(axis=0)
        self.rays = [ray for ray, kept in zip(found, usable, strict=False) if kept]
        self.points = numeric.chosen(points, usable)
        """First one for each ray, and then random ones."""
        self.losses = np.clip(losses[:, usable], -_HUGE, _HUGE).astype(float)
        self.grid = grid(len(surrogate.losses))
        self.weights = np.array(self.grid, dtype=float)
        costs = self.weights @ np.array(surrogate.costs, dtype=float).T
        self.right = costs <= costs.min(axis=1, keepdims=True) + 1e-12
        """By distribution and decision."""
        self.taken = numeric.table(regions, self.points).astype(bool)
        """By decision and point."""

    @cached_property
    def _wins(self) -> Array:
        """By distribution and ray, whether no point does better."""
        least = (risks := self.weights @ self.losses).min(axis=1, keepdims=True)
        return np.asarray(risks[:, : len(self.rays)] <= least + 1e-9)

    def _shortlist(self, clashes: Array, rank: Array) -> Iterator["Normals"]:
        """The rays that the grid speaks against, then the plain ones, then those at a tie."""
        plain = np.array([ray.is_plain for ray in self.rays])
        tied = self._wins[self.right.sum(axis=1) > 1].any(axis=0)
        seen: set[tuple[object, ...]] = set()
        for wanted in (clashes, plain & tied, plain, tied):
            most = len(seen) + _SHORTLIST
            for i in sorted(np.flatnonzero(wanted), key=lambda i: rank[i]):
                key = *np.minimum(self.losses[:, i], 100).round(9), *self.taken[:, i]
                if key not in seen and len(seen) < most:
                    seen.add(key)
                    yield Normals(self, int(i))

    def against_every_rule(self) -> Iterator[tuple[Ray, list[Clash]]]:
        """A ray with a clash for each decision."""
        beaten = (~self.right).T.astype(float) @ self._wins > 0
        for normals in self._shortlist(beaten.all(axis=0), np.zeros(len(self.rays))):
            clashes: list[Clash] = []
            for k in range(len(self.surrogate.costs)):
                if (found := normals.clash(k, [c.distribution for c in clashes])) is None:
                    break
                clashes.append(found)
            else:
                yield normals.ray, clashes

    def against_the_rule(self) -> Iterator[tuple[Ray, Clash]]:
        taken = self.taken[:, : len(self.rays)]
        beaten = (~self.right).T.astype(float) @ self._wins > 0
        for normals in self._shortlist((beaten & taken).any(axis=0), taken.sum(axis=0)):
            clashes = (normals.clash(int(k), []) for k in np.flatnonzero(taken[:, normals.place]))
            if found := next(filter(None, clashes), None):
                yield normals.ray, found


class Normals:
    """The distributions under which one ray may be optimal: those with row·p ≥ 0 for each row."""

    def __init__(self, landscape: Landscape, place: int) -> None:
        self._landscape, self._surrogate, self.place = landscape, landscape.surrogate, place
        self.ray = landscape.rays[place]
        self._rows: dict[Distribution, bool] = {}
        """With whether each is exact."""
        with ctx.workprec(_BITS):
            start = numeric.digits(self.ray.start, {})
            self._own = self._losses(point := self._along(start, arb(_FAR)))
            for y, loss in enumerate(self._own):
                if loss > _HUGE:
                    self._rows[tuple(Fraction(-(z == y)) for z in range(len(self._own)))] = True
            for neighbour in self._neighbours(start, point):
                self._compare(neighbour)

    def _along(self, start: list[arb], length: arb) -> list[arb]:
        return [a + length * b for a, b in zip(start, self.ray.direction, strict=True)]

    def _neighbours(self, start: list[arb], point: list[arb]) -> Iterator[list[arb]]:
        nudge, places = arb(_NUDGE.numerator) / _NUDGE.denominator, range(len(point))
        moves = [{i: side} for i in places for side in (1, -1)]
        moves += [{i: 1, j: -1} for i, j in permutations(places, 2)]
        yield from ([x + nudge * move.get(i, 0) for i, x in enumerate(point)] for move in moves)
        marks = numeric.digits(self._landscape.marks, {})
        inward = [self._along([arb(0)] * len(start), mark - nudge) for mark in marks]
        for near in (*inward, *(self._along(start, arb(length)) for length in _INWARD)):
            for i in (i for i in places if self.ray.direction[i]):
                yield [*point[:i], near[i], *point[i + 1 :]]

    def _losses(self, point: list[arb]) -> list[arb]:
        return numeric.digits(
            self._surrogate.losses, dict(zip(self._surrogate.scores, point, strict=True))
        )

    def _compare(self, point: list[arb]) -> bool:
        """Add the row that says that these scores do no better. False if it says nothing new."""
        named = dict(zip(self._surrogate.scores, point, strict=True))
        for condition in self._surrogate.constraints:
            loose = (
                abs(condition.args[0] - condition.args[1]) * 10**60 < 1
                if condition.op == "="
                else condition
            )
            if not numeric.digits([loose], named)[0]:
                return False
        pairs = zip(self._losses(point), self._own, strict=True)
        changes = [arb(0) if own > _HUGE else loss - own for loss, own in pairs]
        size = max(abs(change).mid() for change in changes)
        if not size.is_finite() or size < arb(10) ** -110:
            return False
        row = [
            Fraction(int((change / size * 2**200).mid().floor().unique_fmpz()), 2**200)
            for change in changes
        ]
        plain = tuple(x.limit_denominator(10**9) for x in row)
        is_exact = all(abs(a - b) < 1e-38 for a, b in zip(row, plain, strict=True))
        found = plain if is_exact else tuple(row)
        if found in self._rows or min(found) >= 0:
            return False
        self._rows[found] = is_exact
        return True

    def _admits(self, p: Distribution) -> bool:
        return all(
            _dot(row, p) >= (0 if exact else 1e-38)
            or not any(a and b for a, b in zip(row, p, strict=True))
            for row, exact in self._rows.items()
        )

    def clash(self, k: int, earlier: Sequence[Distribution]) -> Clash | None:
        """A distribution among them under which k is not a best decision."""
        landscape = self._landscape
        for _ in range(_CUTS):
            p = next((p for p in earlier if self._rival(k, p) is not None), None) or self._propose(
                k
            )
            if p is None or (rival := self._rival(k, p)) is None:
                return None
            risks = np.array(p, dtype=float) @ landscape.losses
            own = sum(float(w) * float(loss) for w, loss in zip(p, self._own, strict=True) if w)
            if risks.min() > own - 1e-9:
                return Clash(p, k, rival)
            if not self._cut(int(risks.argmin())):
                break
        return None

    def _cut(self, place: int) -> bool:
        """Add the row of a point that does better."""
        landscape = self._landscape
        with ctx.workprec(_BITS):
            if place >= len(landscape.rays):
                return self._compare([arb(float(v[place])) for v in landscape.points.values()])
            ray = landscape.rays[place]
            return self._compare(numeric.digits(ray.scores, {rays.INDEX: arb(_FAR)}))

    def _rival(self, k: int, p: Distribution) -> int | None:
        costs = [_dot(row, p) for row in self._surrogate.costs]
        return costs.index(min(costs)) if min(costs) < costs[k] else None

    def _propose(self, k: int) -> Distribution | None:
        landscape, weights = self._landscape, self._surrogate.weights
        rows = np.array([*self._rows], dtype=float).reshape(-1, len(weights))
        likely = ~landscape.right[:, k] & (landscape.weights @ rows.T > -1e-12).all(axis=1)
        # The most telling have no zeros and one best decision.
        order = np.lexsort((landscape.right.sum(axis=1), (landscape.weights == 0).sum(axis=1)))
        plausible = (landscape.grid[int(i)] for i in order if likely[i])
        if found := next(filter(self._admits, plausible), None):
            return found
        conditions = [
            *self._surrogate.distribution,
            *(dot(row, weights) >= 0 for row in self._rows),
        ]
        for j in range(len(self._surrogate.costs)):
            advantage = self._surrogate.advantage(k, j)
            if j != k and (best := optimise.best(advantage, conditions, weights)) is None:
                return None
            if j != k and best and (most := _dot(self._surrogate.saving(k, j), best)) > 1e-36:
                return self._inside(tuple(best), advantage >= most / 2)
        return None

    def _inside(self, corner: Distribution, wanted: Term) -> Distribution | None:
        """A short distribution that the rows admit in spite of their rounding."""
        if self._admits(corner) and max(x.denominator for x in corner) < 10**9:
            return corner
        weights, room = self._surrogate.weights, rays.INDEX
        support = [p for p, x in zip(weights, corner, strict=True) if x]
        conditions = [*self._surrogate.distribution, wanted, room <= 1]
        conditions += [
            dot(row, weights) >= (0 if exact else room) for row, exact in self._rows.items()
        ]
        conditions += [p <= 0 for p in weights if p not in support]
        inside = optimise.best(room, conditions, weights)
        for places in range(1, 40) if inside else ():
            rounded = [round(x, places) for x in inside or ()]
            rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
            near = sum(abs(a - b) for a, b in zip(rounded, inside or (), strict=True))
            if self._admits(tuple(rounded)) and near < wanted.args[1].value / 4:
                return tuple(rounded)
        return None


def _dot(row: Sequence[Fraction], p: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(row, p, strict=True)), Fraction(0))
