"""A step in one fixed direction that lowers each loss by what a rival saves on its label.

Where the rule changes from the decision to the rival, the slopes of the losses must be exactly
those savings. That is a linear system, whose solution is the direction.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import permutations

import numpy as np

from verify.search.calculus.algebra import ZERO, differentiate
from verify.search.tactics.elementary import exp, to_term
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.cells import Cell, unit
from verify.search.targets.smooth.expansions import SHORT, STEP, Move
from verify.search.targets.smooth.gains import FORWARD, Gain, averaged, regret
from verify.search.targets.smooth.numeric import Array, Points
from verify.search.targets.smooth.ranges import HIGH, LOW
from verify.search.targets.smooth.reasoning import (
    attempt,
    elementary,
    linear,
    normalised,
    polynomial,
    scaled,
)
from verify.search.targets.steps import cited
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, substitute
from verify.trusted.reals.constants import simplify

_NUDGE = 1e-6
_SHRINKING = (Fraction(1), Fraction(1, 4), Fraction(1, 32))


def slopes(losses: Sequence[Term], points: Points, direction: dict[Term, float]) -> Array:
    """Of each loss at each point, by central differences."""
    ends = [
        numeric.table(
            losses, {x: v + side * _NUDGE * direction.get(x, 0) for x, v in points.items()}
        )
        for side in (LOW, HIGH)
    ]
    with np.errstate(all="ignore"):
        return np.asarray((ends[1] - ends[0]) / (2 * _NUDGE), dtype=float)


class Descent:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells, self._chart = cells, cells[0].chart
        self._across = cache(self._solve)

    def gain(self, k: int, j: int) -> Gain:
        """Or Rejected."""
        cell, names = self._cells[k], self._chart.variables
        saving = self._chart.surrogate.saving(k, j)
        found = self._direction(k, j)
        seen = slopes(self._chart.losses, cell.points, dict(zip(names, found, strict=True)))
        usable = (abs(numeric.table(self._chart.losses, cell.points)) < 1e6).all(axis=0)
        if (seen.T + np.array(saving, dtype=float) > 1e-4)[usable].any():
            raise Rejected("the direction does not gain all over the region")
        exact = [x for rate in found if (x := numeric.simple(rate, 1e-8, 2_000)) is not None]
        rate = as_term(1)
        if len(exact) < len(found):
            exact, rate = self._at_threshold(cell, saving, found)
        for factor in _SHRINKING:
            move = Move({x: factor * v for x, v in zip(names, exact, strict=True)}, cell.ranges)
            step = rules.assume(FORWARD), rules.assume(SHORT)
            there = attempt(lambda: self._chart.optimal(move.end)) or attempt(  # noqa: B023
                lambda: self._chart.optimal(move.end, *cell.facts, *step)  # noqa: B023
            )
            if there is not None:
                return _gain(cell, k, j, move, shapes.normal(factor * rate), there)
        raise Rejected("the step leaves the allowed scores")

    def _direction(self, k: int, j: int) -> Array:
        """The sum of the directions across the walls between the two regions."""
        reached = {k: np.zeros(len(self._chart.variables))}
        queue = [k]
        for here in queue:
            for there in (j, *range(len(self._cells))):
                if there not in reached and (step := self._across(here, there)) is not None:
                    reached[there] = reached[here] + step
                    queue.append(there)
                if j in reached:
                    return reached[j]
        raise Rejected("no direction has the slopes that the target asks for")

    def _solve(self, k: int, j: int) -> Array | None:
        border, names = self._cells[k].border(self._cells[j]), self._chart.variables
        if not numeric.count(border):
            return None
        columns = [slopes(self._chart.losses, border, {name: 1}).T.ravel() for name in names]
        matrix = np.array(columns).T
        wanted = -np.tile(
            np.array(self._chart.surrogate.saving(k, j), float), numeric.count(border)
        )
        for condition in (part for part in self._chart.domain if part.op == "="):
            parts = shapes.combination(condition.args[0] - condition.args[1])
            matrix = np.vstack([matrix, [float(parts.get(name, 0)) for name in names]])
            wanted = np.append(wanted, 0)
        if not np.isfinite(matrix).all():
            return None
        found = np.linalg.lstsq(matrix, wanted, rcond=1e-8)[0]
        return found if abs(matrix @ found - wanted).max() < 1e-6 else None

    def _at_threshold(
        self, cell: Cell, saving: Sequence[Fraction], found: Array
    ) -> tuple[list[Fraction], Term]:
        """A unit step in one score, and the exact rate of its gain at that score's threshold."""
        direction = [Fraction(int(np.sign(round(rate, 7)))) for rate in found]
        moving = [(x, v) for x, v in zip(self._chart.variables, direction, strict=True) if v]
        y = next(y for y, saved in enumerate(saving) if saved)
        for name, sign in moving if len(moving) == 1 else ():
            for wall in cell.walls:
                if shapes.variables(wall) == [name] and shapes.is_affine(wall):
                    threshold = -substitute(wall, {name: ZERO}) / shapes.combination(wall)[name]
                    slope = substitute(
                        differentiate(self._chart.losses[y], name), {name: threshold}
                    )
                    rate = -sign * slope / saving[y]
                    if not rate.free and abs(numeric.value(rate) * abs(found).max() - 1) < 1e-6:
                        return direction, to_term(simplify(to_expr(rate)))
        raise Rejected("the direction is not rational")


def _gain(cell: Cell, k: int, j: int, move: Move, rate: Term, there: Theorem) -> Gain:
    chart, surrogate = cell.chart, cell.chart.surrogate
    pairs = list(zip(chart.losses, surrogate.saving(k, j), strict=True))
    found = [_falls(cell, move, loss, saved, rate) for loss, saved in pairs]
    error = max(each for each, _ in found)
    square = polynomial(STEP**2 >= 0, hiding=[STEP])
    each = [
        linear(_claim(move, loss, saved, rate, error), fact, square)
        for (loss, saved), (_, fact) in zip(pairs, found, strict=True)
    ]
    advantage = surrogate.advantage(k, j)
    goal = advantage * (rate * STEP) <= chart.risk - move.moved(chart.risk) + error * STEP**2
    facts = [
        there,
        averaged(chart, goal, each, error, [rate, *chart.losses, *map(move.moved, chart.losses)]),
    ]
    least = cell.ranges.bound(rate, LOW)
    if least is None or least.value <= 0:
        raise Rejected("the step gains nothing")
    slower = polynomial(
        least.value * STEP <= rate * STEP, least.fact, rules.assume(FORWARD), hiding=[rate]
    )
    facts.append(scaled(rules.assume(advantage >= 0), slower))
    goal = advantage * (least.value * STEP) <= 1 * regret(chart) + error * STEP**2
    return Gain(least.value, 1, error, linear(goal, *facts))


def _claim(move: Move, loss: Term, saved: Fraction, rate: Term, error: Fraction) -> Term:
    return move.moved(loss) <= loss - saved * (rate * STEP) + error * STEP**2


def _falls(
    cell: Cell, move: Move, loss: Term, saved: Fraction, rate: Term
) -> tuple[Fraction, Theorem]:
    """The error with which one loss falls by what is saved on its label, and the proof."""
    try:
        expansion = move.above(loss)
    except Rejected:
        return _falls_directly(cell, move, loss, saved, rate)
    surplus = normalised(-saved * rate - expansion.slope)
    sign = _nonnegative(cell, unit(surplus.formula.args[1]), move)
    steep = scaled(rules.assume(FORWARD), linear(expansion.slope <= -saved * rate, surplus, sign))
    hiding = [loss, move.moved(loss), expansion.slope, rate]
    claim = _claim(move, loss, saved, rate, expansion.error)
    return expansion.error, polynomial(claim, expansion.fact, steep, hiding=hiding)


def _nonnegative(cell: Cell, term: Term, move: Move) -> Theorem:
    """By the walls alone, or by the order of its exponentials, or by the inequality prover."""
    moving = cell.about([*move.direction])
    curved = [rules.assume(wall >= 0) for wall in cell.walls if not shapes.is_affine(wall)]
    return (
        attempt(lambda: linear(term >= 0, *cell.facts))
        or attempt(lambda: polynomial(term >= 0, *_exponentials(cell, term), *curved))
        or attempt(lambda: elementary(term >= 0, *moving))
        or elementary(term >= 0, *cell.facts)
    )


def _exponentials(cell: Cell, term: Term) -> Iterator[Theorem]:
    powers = [node.args[1] for node in shapes.walk(term) if shapes.is_applied(node, exp)]
    yield from (cited("analysis.exp-positive", t=power) for power in powers)
    for low, high in permutations(powers, 2):
        if (high - low).free and unit(high - low) in cell.walls:
            law = cited("analysis.exp-increasing", s=high, t=low)
            yield linear(exp(low) <= exp(high), law, *cell.facts)


def _falls_directly(
    cell: Cell, move: Move, loss: Term, saved: Fraction, rate: Term
) -> tuple[Fraction, Theorem]:
    """For a loss with a kink or an unbounded bend, if few scores take part in its change."""
    change = normalised(move.moved(loss) - loss)
    names = [name for name in shapes.variables(change.formula.args[1]) if name != STEP]
    steps = np.random.default_rng(0).uniform(0.01, 1, numeric.count(cell.points))
    miss = (change.formula.args[1] + saved * (rate * STEP)) / STEP**2
    seen = numeric.values(miss, {**cell.points, STEP: steps})
    largest = float(np.nanmax(seen, initial=0))
    if len(names) > 2 or not largest < 1e4:
        raise Rejected("a loss changes too fast")
    error = numeric.rounded(2 * largest + 0.01, HIGH, 1)
    goal = change.formula.args[1] <= error * STEP**2 - saved * (rate * STEP)
    short = linear(STEP <= 1, rules.assume(SHORT))
    found = elementary(goal, *cell.about(names), rules.assume(FORWARD), short)
    return error, linear(_claim(move, loss, saved, rate, error), found, change)
