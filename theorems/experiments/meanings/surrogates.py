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
from theorems.experiments.meanings.vectors import (
    MOST_LABELS,
    Entries,
    Vector,
    any_vector,
    centred,
    count,
    dot,
    few_labels,
    first_fit,
    indices,
    is_about_labels,
    probabilities,
    read,
    size_of,
)
from theorems.losses.named import hinge, squared
from theorems.multiclass import consistency, definitions, distributions
from theorems.symbols import RANDOM, m
from verify.experiments.draft import Draft
from verify.experiments.evaluate import call, evaluate
from verify.experiments.numbers import ZERO, Number, rationals
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import Grade, Undecided, grade_of, meter
from verify.experiments.values import Collection, Lookup, Table
from verify.logic import BOOL, function

Surrogate = Callable[[Entries], Entries]

_SCORES = rationals("0 1 -1 2")
_METHODS = (definitions.ww, definitions.cs, definitions.llw)


def _finite_set(size: int, points: list[Point]) -> Collection:
    def contains(scores: Entries) -> Grade:
        return grade_of(read(fmpq(size), scores) in points)

    return Collection(list(map(Vector, dict.fromkeys(points))), contains, complete=True)


def _whole_scores(size: int) -> list[Vector]:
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
    scores = (f for f in _whole_scores(count(size)) if allowed(f) > 0)
    return Polytope(count(size), (read(size, losses(f)) for f in scores), whole=False)


@meaning(definitions.hull)
def hull(_: Any) -> Polytope:
    """Its definition runs over all convex sets, of which a sample says nothing."""
    raise Undecided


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


def _some_scores(draft: Draft, size: int) -> Collection:
    seeds = [
        (draft.pick(_SCORES), draft.pick(_SCORES), *[ZERO] * (size - 2))
        for _ in range(draft.pick((1, 2)))
    ]
    return _finite_set(size, [point for seed in seeds for point in orbit(seed)])


def _some_method(draft: Draft, size: int) -> Any:
    return evaluate(draft.pick(_METHODS)(size, draft.pick((hinge, squared))))


@generator(function(VECTOR, BOOL))
def set_of_scores(draft: Draft) -> Collection | None:
    return _some_scores(draft, size_of(draft)) if draft.name == "C" else None


@generator(function(VECTOR, VECTOR))
def method(draft: Draft) -> Any:
    return _some_method(draft, size_of(draft))


@generator(FIELD)
def field(draft: Draft) -> Table:
    """Class probabilities at each point, or scores that a finite risk allows."""
    size = size_of(draft)
    if draft.name == "q_X":
        return Table(tuple(Vector(draft.pick(probabilities(size))) for _ in POINTS))
    given = draft.given(distributions.finite_surrogate_risk)
    allowed = draft.value(given[1]) if given else None
    if isinstance(allowed, Collection):
        return Table(tuple(draft.pick(allowed.members) for _ in POINTS))
    return Table(tuple(centred(any_vector(draft, size), size) for _ in POINTS))


@generator(RANDOM, priority=1)
def classifier(draft: Draft) -> Any:
    if draft.name not in ("h_X", "g_X") or not is_about_labels(draft):
        return None
    rules = product(indices(fmpq(size_of(draft))), repeat=len(POINTS))
    return first_fit(draft, list(map(Table, rules)))


@dataclass(frozen=True)
class _Settling:
    """A sequence that has one value at first, and another from its third term on."""

    first: Vector
    last: Vector

    def __call__(self, n: Number) -> Vector:
        return self.first if n < 2 else self.last

    def __str__(self) -> str:
        return f"{self.first}, {self.first}, {self.last}, {self.last}, …"


def _by_index(values: list[Any]) -> Lookup:
    return Lookup(list(zip(indices(fmpq(len(values))), values, strict=True)), values[0])


@scene
def minimising_at_each_point(draft: Draft) -> None:
    """At each point with mass, the sequence settles on an optimal corner."""
    if not draft.mentions(consistency.Z_at):
        return
    few_labels(draft)
    size, points = size_of(draft), draft.pick((2, 1, 3))
    low, high = draft.pick(_SCORES[:2]), draft.pick(rationals("2 3"))
    losses = Polytope(size, orbit((low, *[high] * (size - 1))))
    masses = draft.pick(probabilities(points))
    posteriors = [draft.pick(probabilities(size)) for _ in masses]
    sequences = []
    for mass, q in zip(masses, posteriors, strict=True):
        optimal = [z for z in losses.corners if not mass or dot(q, z) == losses.least(q)]
        sequences.append(_Settling(draft.pick(losses.members), Vector(draft.pick(optimal))))
    draft.assign(definitions.S, losses)
    draft.assign(m, fmpq(points))
    draft.assign(consistency.mass, Vector(masses))
    draft.assign(consistency.q_at, _by_index(list(map(Vector, posteriors))))
    draft.assign(consistency.Z_at, _by_index(sequences))


@scene
def shared_optimum(draft: Draft) -> None:
    """Equal scores under Crammer–Singer, with the probabilities for which they are optimal."""
    if not (draft.mentions(consistency.F_n) and draft.mentions(consistency.D)):
        return
    size = draft.pick((3, MOST_LABELS))
    draft.assign(K, fmpq(size))
    scores = Vector((ZERO,) * size)
    others = [member.entries for member in _some_scores(draft, size).members]
    allowed = _finite_set(size, [scores.entries, *others])
    losses = evaluate(definitions.cs(size, draft.pick((hinge, squared))))
    normals = loss_set(fmpq(size), allowed, losses).normals[read(fmpq(size), losses(scores))]
    # A few of them, among which each label is once the least likely.
    normals = [min(normals, key=itemgetter(label)) for label in range(size) if normals]
    draft.assign(definitions.C, allowed)
    draft.assign(definitions.Psi, losses)
    draft.assign(consistency.F_n, _Settling(draft.pick(allowed.members), scores))
    draft.assign(consistency.D, _finite_set(size, normals))
