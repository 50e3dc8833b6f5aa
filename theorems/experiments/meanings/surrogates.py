"""Multiclass surrogates on finitely many scores, and their risks on a finite feature space."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from typing import Any

from flint import fmpq

from theorems.analysis.simple_functions import FIELD
from theorems.analysis.sums import VECTOR, K
from theorems.experiments.meanings.distributions import POINTS, mean
from theorems.experiments.meanings.polytopes import Point, Polytope, orbit
from theorems.experiments.meanings.vectors import MOST_LABELS, Entries, Vector, any_vector, centred
from theorems.experiments.meanings.vectors import count, distinct, dot, few_labels, first_fit
from theorems.experiments.meanings.vectors import indices
from theorems.experiments.meanings.vectors import is_about_labels, probabilities, read, size_of
from theorems.losses.named import hinge, squared
from theorems.multiclass import definitions
from theorems.multiclass.risks import consistency, distributions
from theorems.symbols import RANDOM, m
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call, evaluate
from verify.experiments.numbers import ZERO, Number, rationals
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import Grade, Undecided, grade_of, meter
from verify.experiments.values import Collection, Lookup, Table
from verify.logic import BOOL, function

Surrogate = Callable[[Entries], Entries]

_SCORES = rationals("0 1 -1 2")
_METHODS = (definitions.ww, definitions.cs, definitions.llw)


def finite_set(size: int, points: list[Point]) -> Collection:
    def contains(scores: Entries) -> Grade:
        return grade_of(read(fmpq(size), scores) in points)

    return Collection(list(map(Vector, distinct(points))), contains, complete=True)


def whole_scores(size: int) -> list[Vector]:
    """Whole scores, among which each of the three methods has its optima with the hinge."""
    if size > MOST_LABELS:
        raise Undecided
    every = product(range(-1, size), repeat=size)
    return [
        Vector(tuple(map(fmpq, f))) for f in every if sum(f) == 0 or (min(f) == 0 and max(f) <= 2)
    ]


@meaning(definitions.loss_set, costly=True)
def loss_set(size: Number, allowed: Callable[[Entries], Grade], losses: Surrogate) -> Polytope:
    if isinstance(allowed, Collection) and allowed.complete:
        return Polytope(count(size), (read(size, losses(f)) for f in allowed.members))
    scores = (f for f in whole_scores(count(size)) if allowed(f) > 0)
    return Polytope(count(size), (read(size, losses(f)) for f in scores), whole=False)


@meaning(definitions.hull)
def hull(points: Any) -> Polytope:
    """Its definition runs over all convex sets, of which a sample says nothing. So only the hull of
    a finite set is known."""
    if not (isinstance(points, Collection) and points.complete):
        raise Undecided
    return Polytope(MOST_LABELS, (read(fmpq(MOST_LABELS), point) for point in points.members))


@meaning(distributions.bayes_error, costly=True)
def bayes_error(size: Number, law: Table, posterior: Table) -> Number:
    def error(rule: tuple[Number, ...]) -> Number:
        return mean(law, lambda x: 1 - posterior(x)(rule[x]))

    return min(map(error, product(indices(size), repeat=len(POINTS))))


@meaning(distributions.optimal_surrogate_risk)
def optimal_surrogate_risk(
    size: Number, allowed: Any, losses: Surrogate, law: Table, posterior: Table
) -> Number:
    # On a finite space the scores at each point are chosen freely.
    vectors = call(definitions.loss_set, size, allowed, losses)
    meter.estimated |= not vectors.whole
    return mean(law, lambda x: vectors.least(read(size, posterior(x))))


def _some_scores(builder: ValueBuilder, size: int) -> Collection:
    seeds = [
        (builder.pick(_SCORES), builder.pick(_SCORES), *[ZERO] * (size - 2))
        for _ in range(builder.pick((1, 2)))
    ]
    return finite_set(size, [point for seed in seeds for point in orbit(seed)])


def some_method(builder: ValueBuilder, size: int) -> Any:
    return evaluate(builder.pick(_METHODS)(size, builder.pick((hinge, squared))))


@generator(function(VECTOR, BOOL))
def set_of_scores(builder: ValueBuilder) -> Collection | None:
    return _some_scores(builder, size_of(builder)) if builder.name == "C" else None


@generator(function(VECTOR, VECTOR))
def method(builder: ValueBuilder) -> Any:
    return some_method(builder, size_of(builder))


@generator(FIELD)
def field(builder: ValueBuilder) -> Table:
    """Class probabilities at each point, or scores that a finite risk allows."""
    size = size_of(builder)
    if builder.name == "q_X":
        return Table(tuple(Vector(builder.pick(probabilities(size))) for _ in POINTS))
    given = builder.given(distributions.finite_surrogate_risk)
    allowed = builder.value(given[1]) if given else None
    if isinstance(allowed, Collection):
        return Table(tuple(builder.pick(allowed.members) for _ in POINTS))
    return Table(tuple(centred(any_vector(builder, size), size) for _ in POINTS))


@generator(RANDOM, priority=1)
def classifier(builder: ValueBuilder) -> Any:
    if builder.name not in ("h_X", "g_X") or not is_about_labels(builder):
        return None
    rules = product(indices(fmpq(size_of(builder))), repeat=len(POINTS))
    return first_fit(builder, list(map(Table, rules)))


@dataclass(frozen=True)
class Settling:
    """A sequence that has one value at first, and another from its third term on."""

    first: Vector
    last: Vector

    def __call__(self, n: Number) -> Vector:
        return self.first if n < 2 else self.last

    def __str__(self) -> str:
        return f"{self.first}, {self.first}, {self.last}, {self.last}, …"


def by_index(values: list[Any]) -> Lookup:
    return Lookup(list(zip(indices(fmpq(len(values))), values, strict=True)), values[0])


@scene
def minimising_at_each_point(builder: ValueBuilder) -> None:
    """At each point with mass, the sequence settles on an optimal corner."""
    if not builder.mentions(consistency.Z_at):
        return
    few_labels(builder)
    size, points = size_of(builder), builder.pick((2, 1, 3))
    low, high = builder.pick(_SCORES[:2]), builder.pick(rationals("2 3"))
    losses = Polytope(size, orbit((low, *[high] * (size - 1))))
    masses = builder.pick(probabilities(points))
    posteriors = [builder.pick(probabilities(size)) for _ in masses]
    sequences = []
    for mass, q in zip(masses, posteriors, strict=True):
        optimal = [z for z in losses.corners if not mass or dot(q, z) == losses.least(q)]
        sequences.append(Settling(builder.pick(losses.members), Vector(builder.pick(optimal))))
    builder.assign(definitions.S, losses)
    builder.assign(m, fmpq(points))
    builder.assign(consistency.mass, Vector(masses))
    builder.assign(consistency.q_at, by_index(list(map(Vector, posteriors))))
    builder.assign(consistency.Z_at, by_index(sequences))


@scene
def shared_optimum(builder: ValueBuilder) -> None:
    """Equal scores under Crammer–Singer, with the probabilities for which they are optimal."""
    if not (builder.mentions(consistency.F_n) and builder.mentions(consistency.D)):
        return
    size = builder.pick((3, MOST_LABELS))
    builder.assign(K, fmpq(size))
    scores = Vector((ZERO,) * size)
    others = [member.entries for member in _some_scores(builder, size).members]
    allowed = finite_set(size, [scores.entries, *others])
    losses = evaluate(definitions.cs(size, builder.pick((hinge, squared))))
    normals = dict(loss_set(fmpq(size), allowed, losses).normals)[read(fmpq(size), losses(scores))]
    # A few of them, among which each label is once the least likely.
    normals = [min(normals, key=itemgetter(label)) for label in range(size) if normals]
    builder.assign(definitions.C, allowed)
    builder.assign(definitions.Psi, losses)
    builder.assign(consistency.F_n, Settling(builder.pick(allowed.members), scores))
    builder.assign(consistency.D, finite_set(size, normals))
