"""Where a rule takes one decision, as a chart sees it: between walls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.search.calculus.algebra import ONE
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.charts import Chart
from verify.search.targets.smooth.numeric import Points
from verify.search.targets.smooth.ranges import Ranges
from verify.search.targets.smooth.reasoning import attempt, linear, normalised
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term

_TOLERANCE, _CROSSINGS = -1e-12, 40


@dataclass
class Cell:
    """The points of a chart's domain at which each wall is at least 0. They include the region."""

    chart: Chart
    region: Term

    @cached_property
    def entry(self) -> dict[Term, Theorem]:
        """For each wall: ⊢ it is at least 0 at the link, given the region and the constraints."""
        surrogate = self.chart.surrogate
        inside = numeric.satisfying([self.region], surrogate.points)
        given = [*map(rules.assume, (self.region, *surrogate.constraints))]
        sides = shapes.operands(self.region)
        for atom in dict.fromkeys(atom for side in sides for atom in shapes.combination(side)):
            given += [normalised(atom)] if shapes.normal(atom) != atom else []
            given += Ranges([]).known(atom) if not atom.free and atom != ONE else []
        found = []
        for wall in dict.fromkeys(_candidates(self.region)):
            if not (numeric.values(wall, inside) < _TOLERANCE).any():
                fact = attempt(lambda: linear(wall >= 0, *given))  # noqa: B023
                found.append(None if fact is None else self.chart.wall(fact))
        return dict(filter(None, found))

    @property
    def walls(self) -> list[Term]:
        return [*self.entry]

    @cached_property
    def facts(self) -> list[Theorem]:
        """The assumptions that place the chart's variables in it."""
        return [*map(rules.assume, (*self.chart.domain, *(wall >= 0 for wall in self.walls)))]

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self.facts)

    @cached_property
    def points(self) -> Points:
        return numeric.satisfying([wall >= 0 for wall in self.walls], self.chart.points)

    def border(self, other: "Cell") -> Points:
        """Points that lie on the walls of both, found by bisection."""
        size = min(_CROSSINGS, numeric.count(self.points), numeric.count(other.points))
        inside, outside = (numeric.chosen(cell.points, slice(size)) for cell in (self, other))
        for _ in range(60 if size else 0):
            middle = {name: (inside[name] + outside[name]) / 2 for name in inside}
            stays = (numeric.table(self.walls, middle) >= 0).all(axis=0)
            inside = {name: np.where(stays, middle[name], inside[name]) for name in inside}
            outside = {name: np.where(stays, outside[name], middle[name]) for name in inside}
        return numeric.satisfying([wall >= Fraction(-1, 10**9) for wall in other.walls], inside)

    def about(self, names: Sequence[Term]) -> list[Theorem]:
        """The facts that mention only these variables."""
        return [fact for fact in self.facts if set(shapes.variables(fact.formula)) <= set(names)]


def _candidates(condition: Term) -> Iterator[Term]:
    """Each difference that the condition compares with 0, either way round."""
    if condition.op in ("and", "or", "not"):
        for part in condition.args:
            yield from _candidates(part)
    elif condition.args:
        for piece in shapes.linear_pieces(condition.args[0] - condition.args[1]):
            if piece.free:
                yield from (unit(piece), unit(-piece))


def unit(wall: Term) -> Term:
    """A positive multiple of it, which is the same for all such multiples."""
    parts = shapes.combination(shapes.normal(wall))
    sizes = [abs(weight) for atom, weight in parts.items() if atom.free]
    largest = max(sizes or [abs(parts.get(ONE) or Fraction(1))])
    return shapes.combined({atom: weight / largest for atom, weight in parts.items()})
