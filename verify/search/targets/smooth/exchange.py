"""An exchange of two scores, which needs no convexity.

The exchange lowers the risk by the rival's advantage times a `lead`, which grows with the gap
between the two. That settles a wide gap. Near a tie, step both ways: the two risks add up to twice
the first, but for an error of second order, and the step that widens the gap can then be exchanged.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from verify.search.calculus.assumptions import relieved
from verify.search.tactics.language import minimum
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.cells import Cell, unit
from verify.search.targets.smooth.charts import OPTIMUM, total
from verify.search.targets.smooth.expansions import SHORT, STEP, Move, square
from verify.search.targets.smooth.gains import FORWARD, Gain, averaged, regret
from verify.search.targets.smooth.links import Softmax
from verify.search.targets.smooth.ranges import HIGH, LOW, Ranges
from verify.search.targets.smooth.reasoning import (
    attempt,
    by_cases,
    elementary,
    equal,
    following,
    instantiated,
    linear,
    polynomial,
    scaled,
)
from verify.search.targets.smooth.shapes import ARGUMENT
from verify.search.targets.smooth.symmetry import involutions, risk_at
from verify.search.targets.smooth.tangents import rises
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable

_NARROWING = (Fraction(1, 4), Fraction(1, 50), Fraction(1, 5_000))
_FAINTEST, _NEAREST = 1e-7, Fraction(1, 10**6)


def gain(cell: Cell, k: int, j: int) -> Gain:
    """Or Rejected."""
    chart, saving = cell.chart, cell.chart.surrogate.saving(k, j)
    points = numeric.chosen(cell.points, slice(0, None, 10))
    y = next(y for y, saved in enumerate(saving) if saved)
    for image in involutions(chart):
        name = next(iter(image))
        gaps = [
            gap
            for side in (LOW, HIGH)
            if (gap := unit(side * (name - image[name]))) in map(unit, cell.walls)
        ]
        changes = [loss - substitute(loss, image) for loss in chart.losses]
        seen = numeric.table(changes, points)
        if gaps and numeric.agree(
            seen, np.outer(np.array(saving, float), seen[y] / float(saving[y]))
        ):
            return _Exchange(
                cell, k, j, image, gaps[0], shapes.normal(changes[y] / saving[y])
            ).gain()
    raise Rejected("no exchange of scores changes the losses as the target asks")


class _Exchange:
    def __init__(
        self, cell: Cell, k: int, j: int, image: dict[Term, Term], gap: Term, lead: Term
    ) -> None:
        self.cell, self.chart, self.image, self.gap, self.lead = cell, cell.chart, image, gap, lead
        self.saving = self.chart.surrogate.saving(k, j)
        self.advantage = self.chart.surrogate.advantage(k, j)
        self.width = gap if cell.ranges.bound(gap, HIGH) else minimum(gap, 1)

    def gain(self) -> Gain:
        summands = self._summands()
        near, move, error, both_ways = self._near_a_tie()
        steepness, leads = self._leads(summands)
        exchanged, least = self._exchanged(leads), leads.formula.args[0]
        rate = steepness * move.rate(self.gap)
        step = [rules.assume(FORWARD), rules.assume(SHORT)]
        goal = self.advantage * (rate * STEP) <= 2 * regret(self.chart) + error * STEP**2
        positive = rules.assume(self.advantage >= 0)

        inside = [*self.cell.facts, rules.assume(near), *step]
        forward = instantiated(
            exchanged, move.end, following([*inside, rules.assume(self.chart.optimality)])
        )
        back = self.chart.optimal(
            {x: substitute(end, {STEP: -STEP}) for x, end in move.end.items()}, *inside
        )
        wider = scaled(positive, linear(rate * STEP <= move.moved(least), *inside))
        close = linear(goal, forward, back, both_ways, wider)

        wide = scaled(positive, linear(rate * STEP <= least, rules.assume(~near), *step))
        far = linear(goal, exchanged, wide, self.chart.optimal({}), square())
        return Gain(rate, 2, error, by_cases(near, close, far))

    def _near_a_tie(self) -> tuple[Term, Move, Fraction, Theorem]:
        """What is near, the step, its error, and ⊢ the two risks ≤ twice the risk + error."""
        chart = self.chart
        scale = Fraction(1, len(chart.shares)) if isinstance(chart, Softmax) else Fraction(1)
        for narrow in _NARROWING:
            near = self.gap <= scale * narrow
            parts = shapes.combination(self.gap)
            direction = {x: parts[x] * scale * narrow / 4 for x in self.image}
            move = Move(direction, Ranges([*self.cell.facts, rules.assume(near)]))
            try:
                found = [move.above(loss) for loss in chart.losses]
            except Rejected:
                continue
            error, each = 2 * max(expansion.error for expansion in found), []
            hiding: list[Term] = []
            for loss, expansion in zip(chart.losses, found, strict=True):
                back = instantiated(expansion.fact, {STEP: -STEP}, following([rules.assume(SHORT)]))
                ends = [move.moved(loss), substitute(move.moved(loss), {STEP: -STEP})]
                goal, hiding = total(ends) <= 2 * loss + error * STEP**2, [*hiding, loss, *ends]
                known = expansion.fact, back, square()
                each.append(polynomial(goal, *known, hiding=[loss, *ends, expansion.slope]))
            there = move.moved(chart.risk)
            goal = there + substitute(there, {STEP: -STEP}) <= 2 * chart.risk + error * STEP**2
            return near, move, error, averaged(chart, goal, each, error, hiding)
        raise Rejected("a loss has a kink at a tie, or bends without bound there")

    def _exchanged(self, leads: Theorem) -> Theorem:
        """⊢ optimum ≤ risk − advantage·(the bound on the lead)"""
        chart, domain = self.chart, [*map(rules.assume, self.chart.domain)]
        images = [substitute(loss, self.image) for loss in chart.losses]
        triples = zip(images, chart.losses, self.saving, strict=True)
        each = [equal(image, loss - saved * self.lead, *domain) for image, loss, saved in triples]
        mean = risk_at(chart, each)
        goal = mean.formula.args[1] <= chart.risk - self.advantage * self.lead
        gained = polynomial(goal, hiding=[self.lead, *chart.losses])
        least = scaled(rules.assume(self.advantage >= 0), leads)
        goal = chart.risk - least.formula.args[0] >= OPTIMUM
        return linear(goal, chart.optimal(self.image), mean, gained, least)

    def _summands(self) -> list[tuple[Term, float]]:
        """The lead in parts that seem never negative, each with its least ratio to the gap.

        The part with the greatest ratio comes first.
        """
        parts = shapes.combination(self.lead)
        pairs: dict[frozenset[Term], dict[Term, Fraction]] = {}
        for atom, weight in parts.items():
            key = frozenset((atom, shapes.normal(substitute(atom, self.image))))
            pairs.setdefault(key, {})[atom] = weight
        points = numeric.satisfying([self.gap > _NEAREST], self.cell.points)
        closer = numeric.mapped(
            {x: x + (z - x) * Fraction(49, 100) for x, z in self.image.items()}, points
        )
        stays = (numeric.table(self.cell.walls, closer) >= 0).all(axis=0)
        for summands in ([shapes.combined(pair) for pair in pairs.values()], [self.lead]):
            formulas = [summand / self.width for summand in summands]
            tied = np.where(stays, numeric.table(formulas, closer), np.inf)
            ratios = np.fmin(numeric.table(formulas, points), tied)
            least = np.nanmin(ratios, axis=1, initial=np.inf)
            # A ratio that still falls at the largest scores may tend to 0.
            moderate = np.nanmin(ratios[:, : ratios.shape[1] * 2 // 3], axis=1, initial=np.inf)
            least = np.where(least < moderate / 8, np.minimum(least, 0), least)
            if least.min() > -1e-9 and _FAINTEST < least.max() < np.inf:
                return sorted(zip(summands, map(float, least), strict=True), key=lambda s: -s[1])
        raise Rejected("exchanging two scores gains too little")

    def _leads(self, summands: list[tuple[Term, float]]) -> tuple[Fraction, Theorem]:
        """A rate c, and ⊢ c·width ≤ lead."""
        (first, ratio), *others = summands
        rest = [self._at_least(summand, Fraction(0)) for summand, _ in others]
        for share in (2, 16):
            rate = numeric.rounded(ratio / share, LOW, 1)
            if found := attempt(partial(self._at_least, first, rate)):
                return rate, linear(rate * self.width <= self.lead, found, *rest)
        raise Rejected("the gain of an exchange was not proved")

    def _at_least(self, summand: Term, rate: Fraction) -> Theorem:
        """The prover is shown two scores, and the range of whatever the exchange leaves alone."""
        ranges, names = self.cell.ranges, [*self.image]
        fixed = list(dict.fromkeys(self._unchanged(summand)))
        goal = summand >= (rate * self.width if rate else 0)
        facts = [linear(self.gap >= 0, *self.cell.facts)]
        facts += [fact for term in fixed for fact in ranges.known(term)]
        if names[1:] and self.width == self.gap and not shapes.has_kink(summand):
            by_slope = attempt(partial(self._by_its_slope, summand, rate, fixed, facts))
            if by_slope is not None:
                return linear(goal, by_slope)
        facts += [fact for term in (*names, total(names)) for fact in ranges.known(term)]
        return elementary(goal, *_needed(facts), hiding=fixed)

    def _by_its_slope(
        self, summand: Term, rate: Fraction, fixed: list[Term], facts: list[Theorem]
    ) -> Theorem:
        """For a summand g(high) − g(low), by the slope of g all over the domain."""
        low, high = sorted(self.image, key=shapes.combination(self.gap).__getitem__)
        names = {part: variable(f"fixed{n}·") for n, part in enumerate(fixed)}
        parts = shapes.combination(shapes.replaced(summand, names))
        own = shapes.combined({atom: w for atom, w in parts.items() if high.free <= atom.free})
        if low.free <= own.free:
            raise Rejected("the two scores are not in separate terms")
        anywhere = Ranges([*map(rules.assume, self.chart.domain)])
        bounds = [*anywhere.known(high), *facts[1:]]
        conditions = [shapes.replaced(fact.formula, {**names, high: ARGUMENT}) for fact in bounds]
        found = rises(substitute(own - rate * high, {high: ARGUMENT}), (low, high), conditions)
        known = following([*facts, *bounds, *anywhere.known(low)])
        found = instantiated(found, {name: part for part, name in names.items()}, known)
        found = relieved(found, known(low <= high), *bounds, *anywhere.known(low))
        change = found.formula.args[1] - found.formula.args[0]
        return linear(summand >= rate * self.gap, found, equal(change, summand - rate * self.gap))

    def _unchanged(self, term: Term) -> Iterator[Term]:
        for part in shapes.operands(term):
            if part.free and shapes.normal(substitute(part, self.image)) == part:
                yield part
            else:
                yield from self._unchanged(part)


def _needed(facts: list[Theorem]) -> list[Theorem]:
    """Without those that follow from the rest, since each costs the prover a case."""
    for fact in facts[:0:-1]:
        rest = [other for other in facts if other is not fact]
        if attempt(lambda: linear(fact.formula, *rest)):  # noqa: B023
            facts = rest
    return facts
