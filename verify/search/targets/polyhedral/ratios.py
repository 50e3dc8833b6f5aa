"""Compare the two regrets at the corners: for the given rule, and for every rule at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from verify.search.targets.polyhedral.cells import Cell, Vector, mean
from verify.search.targets.polyhedral.minima import Approach, Risks, number
from verify.search.targets.polyhedral.subdivision import Corner
from verify.trusted.expr import Expr


class Costs:
    """The target, in numbers."""

    def __init__(self, target: Sequence[Sequence[Expr]]) -> None:
        self.rows = [tuple(map(Cell((), ()).value, row)) for row in target]
        self._means: dict[Corner, Vector] = {}

    def means(self, corner: Corner) -> Vector:
        if corner not in self._means:
            self._means[corner] = tuple(mean(corner.p, row) for row in self.rows)
        return self._means[corner]

    def regret(self, k: int, corner: Corner) -> Fraction:
        return self.means(corner)[k] - min(self.means(corner))

    def best(self, corner: Corner) -> list[int]:
        least = min(self.means(corner))
        return [k for k, cost in enumerate(self.means(corner)) if cost == least]

    def best_for_all(self, corners: Sequence[Corner]) -> set[int]:
        return set(range(len(self.rows))).intersection(*map(self.best, corners))

    def rivals(self, clash: Sequence[Corner]) -> list[tuple[int, int]]:
        """For each decision, the position of a corner, and a decision that beats it there."""
        return [
            next((i, self.best(v)[0]) for i, v in enumerate(clash) if self.regret(k, v))
            for k in range(len(self.rows))
        ]

    def clash(self, corners: Sequence[Corner]) -> list[Corner]:
        """A few of the corners that have no best decision in common, or none if all have one."""
        if self.best_for_all(corners):
            return []
        few = sorted(corners, key=lambda corner: sum(corner.weights))
        for pair in combinations(few, 2):
            if not self.best_for_all(pair):
                return list(pair)
        for corner in few[::-1]:
            if not self.best_for_all(rest := [other for other in few if other != corner]):
                few = rest
        return few


@dataclass(frozen=True)
class Case:
    """The rule takes a decision along some scores, and it is not a best one at the corner."""

    corner: Corner
    decision: int
    scores: Approach
    target_regret: Fraction

    @property
    def surrogate_regret(self) -> Fraction:
        return self.corner.regret(self.scores.losses)

    @property
    def ratio(self) -> Fraction:
        return self.target_regret / self.surrogate_regret


def worst_case(
    risks: Risks, costs: Costs, corners: Sequence[Corner], regions: Sequence[Expr]
) -> Case | None:
    """The case with the greatest ratio of the regrets, or else one with no surrogate regret.

    None if the rule never takes a decision that is not a best one.
    """
    worst, c = None, Fraction(0)
    for k, region in enumerate(regions):
        wrong = {corner: regret for corner in corners if (regret := costs.regret(k, corner))}
        while wrong and not (worst and not worst.surrogate_regret):
            beats = (
                f"(< {risks.risk(v.p)} {number(v.least_risk + regret / c)})" if c else "true"
                for v, regret in wrong.items()
            )
            if (point := risks.find(risks.write(region), f"(or false {' '.join(beats)})")) is None:
                break
            losses = risks.at(point).losses
            corner = min(wrong, key=lambda v: (v.regret(losses) / wrong[v], sum(v.weights)))
            scores = risks.minimise(corner.p, region)
            assert scores is not None
            worst = Case(corner, k, scores, wrong[corner])
            c = worst.ratio if worst.surrogate_regret else c
    if worst is None:
        return None
    scores = risks.attained(worst.scores, [worst.corner.p], regions[worst.decision])
    return replace(worst, scores=scores)
