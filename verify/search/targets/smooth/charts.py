"""Other coordinates for the scores, in which a loss is easier to see.

A chart proves that the losses are the same in its terms, and that the least risk `OPTIMUM` bounds
the risk at each of its points. `Chart` itself keeps the scores, and `links` has the others.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.problem import Problem
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import all_of, eq, forall
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.numeric import Points
from verify.search.targets.smooth.reasoning import (
    congruent,
    linear,
    normalised,
    scaled,
)
from verify.search.targets.steps import at, dot, for_all, supposing
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

OPTIMUM = variable("optimum·")
_SCALES, _POINTS = (0.3, 1, 3, 10, 100, 1000), 6_000


class Surrogate:
    """A problem's formulas as terms, with a variable for the probability of each label."""

    def __init__(self, problem: Problem) -> None:
        self.scores = [variable(name) for name in problem.scores]
        self.losses = [to_term(loss) for loss in problem.surrogate]
        self.constraints = [to_term(constraint) for constraint in problem.constraints]
        self.weights = [variable(f"p{y}·") for y in range(problem.labels)]
        self.costs = [[_rational(to_term(cost)) for cost in row] for row in problem.target]
        self.distribution = [*(p >= 0 for p in self.weights), eq(total(self.weights), 1)]
        self.optimality = _optimality(self.scores, self.constraints, dot(self.weights, self.losses))

    def saving(self, k: int, j: int) -> list[Fraction]:
        """What the rival j saves over the decision k, on each label."""
        return [own - rival for own, rival in zip(self.costs[k], self.costs[j], strict=True)]

    def advantage(self, k: int, j: int) -> Term:
        return dot(self.saving(k, j), self.weights)

    def mean(self, inequalities: Sequence[Theorem]) -> list[Theorem]:
        """One inequality for each label, times that label's probability."""
        pairs = zip(self.weights, inequalities, strict=True)
        return [scaled(rules.assume(p >= 0), inequality) for p, inequality in pairs]

    @cached_property
    def points(self) -> Points:
        """Allowed scores of many sizes, the small ones first."""
        sizes = np.repeat(_SCALES, _POINTS // len(_SCALES))
        drawn = np.random.default_rng(0).normal(size=(len(self.scores), len(sizes))) * sizes
        points = dict(zip(self.scores, drawn.astype(np.longdouble), strict=True))
        for equation in (part for part in self.constraints if part.op == "="):
            parts = shapes.combination(equation.args[0] - equation.args[1])
            if solved := [name for name in self.scores if parts.get(name)]:
                miss = numeric.values(equation.args[0] - equation.args[1], points)
                points[solved[-1]] = points[solved[-1]] - miss / float(parts[solved[-1]])
        return numeric.satisfying([c for c in self.constraints if c.op != "="], points)


def _rational(cost: Term) -> Fraction:
    if (value := shapes.rational(cost)) is None:
        raise Rejected(f"the cost {cost} is not rational")
    return value


def total(terms: Sequence[Term]) -> Term:
    return dot([1] * len(terms), terms)


def _optimality(names: Sequence[Term], domain: Sequence[Term], risk: Term) -> Term:
    return forall(names, risk >= OPTIMUM, where=all_of(*domain))


def optimal_at(optimality: Theorem, point: Sequence[Term], *facts: Theorem) -> Theorem:
    """⊢ `OPTIMUM` ≤ the risk at a point, which the facts show to be in the domain."""
    there = at(optimality, *point)
    return rules.modus_ponens(there, linear(there.formula.args[0], *facts))


class Chart:
    """`link` gives each variable in terms of the scores, and `domain` says what they meet."""

    def __init__(self, surrogate: Surrogate) -> None:
        self.surrogate = surrogate
        self.link = {score: score for score in surrogate.scores}
        self.domain = surrogate.constraints
        self.typed = surrogate.losses
        self.losses = [shapes.normal(loss) for loss in self.typed]

    @property
    def variables(self) -> list[Term]:
        return [*self.link]

    @cached_property
    def risk(self) -> Term:
        return dot(self.surrogate.weights, self.losses)

    @cached_property
    def optimality(self) -> Term:
        return _optimality(self.variables, self.domain, self.risk)

    @cached_property
    def points(self) -> Points:
        everything = numeric.mapped(self.link, self.surrogate.points)
        return {name: everything[name] for name in self.link}

    def optimal(self, moved: dict[Term, Term], *facts: Theorem) -> Theorem:
        """⊢ `OPTIMUM` ≤ the risk after a move from a point of the domain, assuming `optimality`."""
        point = [moved.get(name, name) for name in self.variables]
        known = *map(rules.assume, self.domain), *facts
        return optimal_at(rules.assume(self.optimality), point, *known)

    @cached_property
    def same(self) -> list[Theorem]:
        """⊢ each loss as typed = this chart's, at the link."""
        return [normalised(loss) for loss in self.surrogate.losses]

    @cached_property
    def same_risk(self) -> Theorem:
        names = [variable(f"loss{y}·") for y in range(len(self.losses))]
        risk = dot(self.surrogate.weights, names)
        return congruent(risk, dict(zip(names, self.same, strict=True)))

    @cached_property
    def inside(self) -> list[Theorem]:
        """⊢ the domain at the link, assuming the constraints."""
        return [*map(rules.assume, self.surrogate.constraints)]

    def wall(self, fact: Theorem) -> tuple[Term, Theorem] | None:
        """From w ≥ 0 in the scores: a term in the variables, and ⊢ it is ≥ 0 at the link."""
        return fact.formula.args[0], fact

    def prove_optimality(self) -> Theorem:
        """⊢ `optimality`, assuming that of the surrogate."""
        return for_all(
            self.variables, self._optimal(supposing(*self.domain)), [all_of(*self.domain)]
        )

    def _optimal(self, domain: Sequence[Theorem]) -> Theorem:
        typed = optimal_at(rules.assume(self.surrogate.optimality), self.variables, *domain)
        return linear(self.risk >= OPTIMUM, typed, self.same_risk)
