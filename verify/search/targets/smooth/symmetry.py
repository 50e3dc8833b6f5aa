"""Maps that exchange two of a chart's variables, or reflect one, and what they do to the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from verify.search.tactics.language import all_of, eq
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.cells import Cell
from verify.search.targets.smooth.charts import OPTIMUM, Chart
from verify.search.targets.smooth.gains import ALLOWANCE
from verify.search.targets.smooth.links import Softmax
from verify.search.targets.smooth.reasoning import (
    congruent,
    equal,
    following,
    instantiated,
    linear,
    normalised,
)
from verify.search.targets.steps import dot, for_all, supposing
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable

_TRIALS = slice(0, 3_000, 100)


def involutions(chart: Chart) -> Iterator[dict[Term, Term]]:
    names = chart.variables[: len(chart.surrogate.scores)]
    yield from ({a: b, b: a} for a, b in combinations(names, 2))
    if not isinstance(chart, Softmax):
        yield from ({name: -name} for name in names)
    elif len(names) == 1:
        yield {names[0]: 1 - names[0]}


def risk_at(chart: Chart, equations: Sequence[Theorem]) -> Theorem:
    """From an equation for each label: ⊢ the mean of the left sides = that of the right."""
    names = [variable(f"loss{y}·") for y in range(len(equations))]
    return congruent(dot(chart.surrogate.weights, names), dict(zip(names, equations, strict=True)))


@dataclass
class Symmetry:
    """An involution under which the losses, and the target's decisions, change places."""

    chart: Chart
    image: dict[Term, Term]
    labels: list[int]
    decisions: list[int]

    @cached_property
    def _values(self) -> dict[Term, Term]:
        weights = self.chart.surrogate.weights
        return {**self.image, **{p: weights[y] for p, y in zip(weights, self.labels, strict=True)}}

    @cached_property
    def _same_risk(self) -> Theorem:
        """⊢ the risk at the image, with the probabilities exchanged alike = the risk."""
        chart, weights = self.chart, self.chart.surrogate.weights
        domain = [*map(rules.assume, chart.domain)]
        pairs = zip(chart.losses, self.labels, strict=True)
        each = [equal(substitute(loss, self.image), chart.losses[y], *domain) for loss, y in pairs]
        exchanged = {p: self._values[p] for p in weights}
        mean = instantiated(risk_at(chart, each), exchanged, following([]))
        return linear(eq(mean.formula.args[0], chart.risk), mean)

    @cached_property
    def _optimality(self) -> Theorem:
        """The chart's, with the probabilities exchanged."""
        chart = self.chart
        exchanged = {p: self._values[p] for p in chart.surrogate.weights}
        domain = supposing(*chart.domain)
        same = instantiated(self._same_risk, exchanged, following([]))
        goal = substitute(chart.risk, exchanged) >= OPTIMUM
        found = linear(goal, same, chart.optimal(self.image))
        for fact in domain:
            found = rules.modus_ponens(rules.discharge(fact.formula, found), fact)
        return for_all(chart.variables, found, [all_of(*chart.domain)])

    def carried(self, theorem: Theorem, cell: Cell) -> Theorem:
        """A theorem about a cell, for the image of that cell, which is this one. Or Rejected."""
        given = [*cell.facts, *map(rules.assume, self.chart.surrogate.distribution)]
        for assumption in theorem.assumptions:
            if assumption.op == ">=" and not shapes.is_affine(assumption.args[0]):
                given.append(normalised(substitute(assumption.args[0], self.image)))
        known = following([*given, self._optimality])

        def prove(goal: Term) -> Theorem:
            if goal.op != "<=" or goal.args[1] != ALLOWANCE**2:
                return known(goal)
            image, risk = self._same_risk.formula.args
            budget = rules.assume(shapes.replaced(goal, {image: risk}))
            return linear(goal, budget, self._same_risk, hiding=(image, risk))

        return instantiated(theorem, self._values, prove)


def symmetries(chart: Chart) -> Iterator[Symmetry]:
    """Those that the problem seems to have."""
    points, costs = numeric.chosen(chart.points, _TRIALS), chart.surrogate.costs
    before = numeric.table(chart.losses, points)
    for image in involutions(chart):
        labels: list[int] = []
        for after in numeric.table(chart.losses, numeric.mapped(image, points)):
            free = (y for y in range(len(before)) if y not in labels)
            labels += [y for y in free if numeric.agree(after, before[y])][:1]
        if len(labels) == len(before) and all(labels[z] == y for y, z in enumerate(labels)):
            rows = [[row[y] for y in labels] for row in costs]
            if all(row in costs for row in rows):
                yield Symmetry(chart, image, labels, [costs.index(row) for row in rows])
