"""Calibration and consistency for any target, read off a table of finitely many scores.

Label probabilities are taken from a grid. An infinite set of scores is sampled.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import product
from typing import Any

from flint import fmpq

from theorems.experiments.meanings.distributions import POINTS, mean
from theorems.experiments.meanings.polytopes import Point, means
from theorems.experiments.meanings.surrogates import Surrogate, whole_scores
from theorems.experiments.meanings.vectors import Entries, Vector, count, dot, indices
from theorems.experiments.meanings.vectors import probabilities, read
from theorems.targets import consistency, labels, notions, risks, transfer
from verify.experiments.calculus import belongs
from verify.experiments.evaluate import remembered
from verify.experiments.numbers import ONE, ZERO, Number, compare, power, rationals
from verify.experiments.registry import meaning
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of, meter
from verify.experiments.values import Collection, Table, key_of, rational

Allowed = Callable[[Entries], Grade]
Costs = Callable[[Number], Entries]
Rule = Callable[[Entries], Callable[[Number], Grade]]
Excesses = list[tuple[Number, Number]]  # pairs of a target's and a surrogate's

_SCALES = {2: rationals("1 1/2 1/16"), 3: rationals("1 1/4")}  # a small step parts a tie
_MASS = fmpq(3, 4)


class Regrets:
    """How far each of some loss vectors is from the best, at each point of the grid."""

    def __init__(self, size: Number, rows: Iterable[Entries]) -> None:
        self.grid = probabilities(count(size))
        self.rows = [tuple(map(rational, read(size, row))) for row in rows]
        if not self.rows or not self.grid:
            raise Undecided

    @cached_property
    def at(self) -> list[list[Number]]:
        """In the order of the grid."""
        meter.spend(len(self.grid) * len(self.rows) // 8)
        table = means(self.grid, self.rows)
        return [
            [risk - least for risk in row]
            for row, least in zip(table, map(min, table), strict=True)
        ]


class Scores(Regrets):
    """The scores of a surrogate. Unless they are `whole`, they stand for more."""

    def __init__(self, size: Number, allowed: Allowed, losses: Surrogate) -> None:
        self.whole = isinstance(allowed, Collection) and allowed.complete
        if isinstance(allowed, Collection) and self.whole:
            self.members = list(allowed.members)
        elif count(size) not in _SCALES:
            raise Undecided
        else:
            scaled = (
                Vector(tuple(scale * entry for entry in f.entries))
                for f, scale in product(whole_scores(count(size)), _SCALES[count(size)])
            )
            self.members = [f for f in dict.fromkeys(scaled) if allowed(f) > 0]
        super().__init__(size, map(losses, self.members))

    def normals(self, index: int) -> list[int]:
        """The places of the grid at which these scores are optimal."""
        return [place for place, regrets in enumerate(self.at) if not regrets[index]]

    def graded(self, grade: Grade) -> Grade:
        """What holds on the grid is a sample. A failure is certain if no scores are missing."""
        return at_most(CERTAIN if self.whole and grade < 0 else SAMPLED, grade)


def _scores(size: Number, allowed: Allowed, losses: Surrogate) -> Scores:
    scores: Scores = remembered(_tabulated, (size, allowed, losses))
    return scores


def _tabulated(surrogate: tuple[Number, Allowed, Surrogate]) -> Scores:
    return Scores(*surrogate)


class Problem:
    """A target, a surrogate, and the pairs of scores and a decision that a rule allows."""

    def __init__(
        self,
        size: Number,
        decisions: Number,
        costs: Costs,
        allowed: Allowed,
        losses: Surrogate,
        rule: Rule,
    ) -> None:
        self.target = Regrets(size, map(costs, indices(decisions)))
        self.scores = _scores(size, allowed, losses)
        self.taken: dict[int, list[int]] = {k: [] for k in range(count(decisions))}
        for (i, f), k in product(enumerate(self.scores.members), self.taken):
            if belongs(rule(f), fmpq(k)):
                self.taken[k].append(i)

    def regrets(self, place: int) -> Excesses:
        """Each decision's regret at a place of the grid, with the least surrogate regret at which
        it is taken."""
        ours, theirs = self.target.at[place], self.scores.at[place]
        return [
            (ours[k], min(theirs[i] for i in taken)) for k, taken in self.taken.items() if taken
        ]

    def all_regrets(self) -> Excesses:
        return _frontier(pair for n in range(len(self.target.grid)) for pair in self.regrets(n))

    def excess_risks(self) -> Excesses:
        """Under laws on one point, and on two points of which the second has uneven labels."""
        grid = self.target.grid
        first, second = self.all_regrets(), self.regrets(grid.index(max(grid, key=_unevenness)))
        meter.spend(len(first) * len(second) // 8)
        return first + [
            (_MASS * a + (1 - _MASS) * b, _MASS * u + (1 - _MASS) * v)
            for (a, u), (b, v) in product(first, second)
        ]

    def within(self, pairs: Excesses, c: Number, s: Number) -> Grade:
        grades = (compare("<=", ours, c * power(theirs, 1 / s)) for ours, theirs in pairs)
        return self.scores.graded(min(grades, default=CERTAIN))

    def vanish_together(self, pairs: Excesses) -> Grade:
        """With finitely many scores, an excess that tends to 0 ends up at 0."""
        return self.scores.graded(grade_of(all(theirs or not ours for ours, theirs in pairs)))


def _unevenness(q: Point) -> tuple[int, Number]:
    return len(set(key_of(q))), min(q)


def _frontier(pairs: Iterable[tuple[Number, Number]]) -> Excesses:
    """For each target excess, the least surrogate excess that goes with it."""
    return list({key_of(pair[:1]): pair for pair in sorted(pairs, reverse=True)}.values())


@meaning(notions.bounded_surrogate)
def bounded_surrogate(size: Number, allowed: Allowed, losses: Surrogate) -> bool:
    if isinstance(allowed, Collection) and allowed.complete:
        return True
    raise Unsuitable


@meaning(notions.least_target_risk)
def least_target_risk(size: Number, decisions: Number, costs: Costs, weights: Entries) -> Number:
    rows = Regrets(size, map(costs, indices(decisions))).rows
    return min(rational(dot(read(size, weights), row)) for row in rows)


@meaning(notions.least_surrogate_risk, costly=True)
def least_surrogate_risk(
    size: Number, allowed: Allowed, losses: Surrogate, weights: Entries
) -> Number:
    scores, q = _scores(size, allowed, losses), read(size, weights)
    meter.estimated |= not scores.whole
    return min(rational(dot(q, row)) for row in scores.rows)


@meaning(notions.rule_calibrated, costly=True)
def rule_calibrated(
    size: Number, decisions: Number, costs: Costs, allowed: Allowed, losses: Surrogate, rule: Rule
) -> Grade:
    problem = Problem(size, decisions, costs, allowed, losses, rule)
    return problem.vanish_together(problem.all_regrets())


def safe_decisions(target: Regrets, scores: Scores, index: int) -> list[int]:
    """The decisions that are best wherever these scores are optimal."""
    normals = scores.normals(index)
    return [k for k in range(len(target.rows)) if not any(target.at[n][k] for n in normals)]


@meaning(notions.target_calibrated, costly=True)
def target_calibrated(
    size: Number, decisions: Number, costs: Costs, allowed: Allowed, losses: Surrogate
) -> Grade:
    target = Regrets(size, map(costs, indices(decisions)))
    scores = _scores(size, allowed, losses)
    safe = (safe_decisions(target, scores, index) for index in range(len(scores.rows)))
    return scores.graded(grade_of(all(safe)))


@meaning(notions.regret_bound, costly=True)
def regret_bound(
    size: Number,
    decisions: Number,
    costs: Costs,
    allowed: Allowed,
    losses: Surrogate,
    rule: Rule,
    c: Number,
    s: Number,
) -> Grade:
    if not rational(c) >= 0 or not rational(s) > 0:
        raise Unsuitable
    problem = Problem(size, decisions, costs, allowed, losses, rule)
    return problem.within(problem.all_regrets(), c, s)


@meaning(transfer.excess_risk_bounded, costly=True)
def excess_risk_bounded(
    size: Number,
    decisions: Number,
    costs: Costs,
    allowed: Allowed,
    losses: Surrogate,
    rule: Rule,
    c: Number,
    s: Number,
) -> Grade:
    if not rational(c) >= 0 or not rational(s) > 0:
        raise Undecided
    problem = Problem(size, decisions, costs, allowed, losses, rule)
    return problem.within(problem.excess_risks(), c, s)


@meaning(consistency.rule_consistent, costly=True)
def rule_consistent(
    size: Number, decisions: Number, costs: Costs, allowed: Allowed, losses: Surrogate, rule: Rule
) -> Grade:
    problem = Problem(size, decisions, costs, allowed, losses, rule)
    return problem.vanish_together(problem.excess_risks())


@meaning(risks.optimal_target_risk, costly=True)
def optimal_target_risk(
    size: Number, decisions: Number, costs: Costs, law: Table, posterior: Table
) -> Number:
    rows = Regrets(size, map(costs, indices(decisions))).rows
    paid = [[dot(read(size, posterior(x)), row) for row in rows] for x in POINTS]
    return min(rational(mean(law, Table(choice))) for choice in product(*paid))


def mistakes(k: Number) -> Entries:
    return lambda y: ZERO if y == k else ONE


def _following(decide: Callable[[Entries], Number]) -> Rule:
    return lambda f: Collection([decide(f)])


@meaning(labels.goes_astray, costly=True)
def goes_astray(size: Number, allowed: Allowed, losses: Surrogate, decide: Any) -> Grade:
    return -rule_consistent(size, size, mistakes, allowed, losses, _following(decide))


@meaning(labels.consistent_by, costly=True)
def consistent_by(size: Number, allowed: Allowed, losses: Surrogate, decide: Any) -> Grade:
    if any(decide(f) not in indices(size) for f in _scores(size, allowed, losses).members):
        return -CERTAIN
    return -goes_astray(size, allowed, losses, decide)
