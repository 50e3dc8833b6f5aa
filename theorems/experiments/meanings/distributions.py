"""A feature space of three points, on which every function is measurable and a mean is a sum."""

from collections.abc import Callable
from contextlib import suppress
from itertools import permutations, product
from typing import Any

from theorems import definitions
from theorems.analysis import notions
from theorems.symbols import LAW, POINT, RANDOM, eta_X, phi
from verify.experiments.calculus import least
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call, judge, name_of, once_per_term
from verify.experiments.numbers import HALF, ONE, ZERO, Number, is_exact, rationals, sign
from verify.experiments.piecewise import RealFunction
from verify.experiments.quantifiers import open_block
from verify.experiments.registry import MODEL, generator, meaning
from verify.experiments.truth import CERTAIN, Grade, Undecided
from verify.experiments.values import Lookup, Table
from verify.logic import all_of, implies
from verify.trusted.kernel.terms import BOOL, REAL, Term, function

POINTS = MODEL.elements[POINT] = range(3)
Random = Callable[[int], Number]

_WEIGHTS = rationals("0 1 2 5 1/1000000")
_POSTERIORS = rationals("1 0 1/2 3/4 1/4 2/3 1/10 501/1000 999/1000")
_SCORES = rationals("0 1 -1 1/2 -1/2 2 -3 1/1000 -1/1000")


def mean(law: Table, value: Random) -> Number:
    return sum((law(x) * value(x) for x in POINTS if law(x)), ZERO)


@meaning(notions.measurable)
def measurable(_: Random) -> bool:
    return True


@meaning(notions.integrable)
def integrable(_: Table, __: Random) -> bool:
    return True


meaning(notions.expectation)(mean)


@meaning(definitions.risk)
def risk(law: Table, eta: Random, f: Random) -> Number:
    return mean(law, lambda x: 1 - eta(x) if sign(f(x)) > 0 else eta(x))


@meaning(definitions.phi_risk)
def phi_risk(loss: RealFunction, law: Table, eta: Random, f: Random) -> Number:
    return mean(law, lambda x: eta(x) * loss(f(x)) + (1 - eta(x)) * loss(-f(x)))


@meaning(definitions.bayes_risk, costly=True)
def bayes_risk(law: Table, eta: Random) -> Number:
    return least([risk(law, eta, Table(f)) for f in product((ONE, -ONE), repeat=len(POINTS))])


@meaning(definitions.optimal_phi_risk)
def optimal_phi_risk(loss: RealFunction, law: Table, eta: Random) -> Number:
    # On a finite space the score at each point is chosen freely.
    return mean(law, lambda x: call(definitions.H, loss, eta(x)))


def _at_each_point(builder: ValueBuilder, make: Callable[[int], Any]) -> Table:
    """Only a constant function has a term, since a claim may not assume two distinct points."""
    if builder.plain:
        return Table((make(0),) * len(POINTS))
    return Table(tuple(map(make, POINTS)))


@generator(LAW)
def law(builder: ValueBuilder) -> Table:
    """Under conditions on it, a law on two points, whose weight is solved for."""
    conditions = [c for c in builder.conditions() if c.op != "apply"]
    if conditions and not builder.plain:
        pair = builder.pick(list(permutations(POINTS, 2)))

        def mixture(weight: Number) -> Table:
            masses = dict(zip(pair, (weight, 1 - weight), strict=True))
            return Table(tuple(masses.get(x, ZERO) for x in POINTS))

        def holds(w: Number) -> Grade:
            return builder.grade(conditions, mixture(w)) if 0 <= w <= 1 else -CERTAIN

        with suppress(Undecided):
            if is_exact(solved := builder.solve(holds)):
                return mixture(solved)
            known = (w for w in builder.values.values() if is_exact(w) and 0 <= w <= 1)
            return mixture(next(known, HALF))
    weights = [ONE, *(ZERO if builder.plain else builder.pick(_WEIGHTS) for _ in POINTS[1:])]
    return Table(tuple(weight / sum(weights) for weight in weights))


def _optimal(builder: ValueBuilder) -> Table | None:
    """A predictor with no excess φ-risk, where the case has a loss and a posterior."""
    loss, chance = (builder.values.get(name_of(var)) for var in (phi, eta_X))
    if loss is None or chance is None:
        return None
    with suppress(Undecided):
        best = _at_each_point(
            builder, lambda x: builder.solve(call(definitions.minimiser, loss, chance(x)))
        )
        return None if any(score is None for score in best.entries) else best
    return None


@once_per_term
def _pointwise(condition: Term) -> tuple[str, Term] | None:
    """∀x. p(x) as the name of x, and p(x)."""
    if condition.op != "forall" or condition.data != POINT:
        return None
    (x, *others), guards, conclusion = open_block(condition)
    return None if others else (name_of(x), implies(all_of(*guards), conclusion))


@generator(RANDOM)
def random_variable(builder: ValueBuilder) -> Table | None:
    """Conditions of the form ∀x. … are solved at each point."""
    if builder.collections():
        return None
    pointwise = [found for found in map(_pointwise, builder.conditions()) if found]
    is_posterior = builder.name.startswith("eta")
    aimed = builder.name == "f" and not pointwise and builder.pick((False, False, True))
    if aimed and (optimal := _optimal(builder)):
        return optimal

    def value_at(x: int) -> Number:
        def holds(value: Number) -> Grade:
            values = {**builder.values, name_of(builder.variable): lambda _: value}
            return min((judge(f, {**values, name: x}) for name, f in pointwise), default=CERTAIN)

        usual = _POSTERIORS if is_posterior else _SCORES
        if holds(first := builder.pick(usual)) > 0:
            return first
        solved = builder.solve(holds)
        return first if solved is None else solved

    return _at_each_point(builder, value_at)


@generator(function(POINT, BOOL))
def event(builder: ValueBuilder) -> Table:
    return _at_each_point(builder, lambda _: builder.pick((CERTAIN, -CERTAIN)))


@generator(function(REAL, POINT, REAL))
def sequence_of_predictors(builder: ValueBuilder) -> "_Path":
    """It rises or falls to a limit: often an optimal predictor, or another of the case."""
    tables = [value for name, value in builder.values.items() if _is_random(builder, name)]
    limits = [*tables, _at_each_point(builder, lambda _: builder.pick(_SCORES))]
    limit = (builder.pick((True, True, False)) and _optimal(builder)) or builder.pick(limits)
    return _Path(limit, builder.pick(rationals("0 -1 1/2")))


@generator(function(REAL, POINT))
def sample(builder: ValueBuilder) -> Lookup:
    return Lookup([(k, builder.pick(POINTS)) for k in rationals("1 2 3")], builder.pick(POINTS))


def _is_random(builder: ValueBuilder, name: str) -> bool:
    return (name, RANDOM) in builder.formula.free and isinstance(builder.values[name], Table)


class _Path:
    def __init__(self, limit: Table, offset: Number) -> None:
        self.limit, self.offset = limit, offset

    def __call__(self, n: Number) -> Table:
        return Table(tuple(value + self.offset / (1 + abs(n)) for value in self.limit.entries))

    def __str__(self) -> str:
        return f"n ↦ {self.limit} + {self.offset}/(1 + |n|)"
