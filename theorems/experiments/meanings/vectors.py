"""Vectors of a few labels: their sums, their greatest entries, and class probabilities."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product, starmap
from operator import mul
from typing import Any

from flint import fmpq

from theorems.analysis import sums
from theorems.analysis.sums import VECTOR, K
from theorems.multiclass import definitions
from theorems.multiclass.risks import distributions
from theorems.multiclass.surrogates.optima import vector
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import ONE, ZERO, Number, compare, greater, is_exact, rationals
from verify.experiments.numbers import sign
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, Grade, Undecided, meter
from verify.experiments.values import Collection, key_of, rational, show, to_term
from verify.logic import REAL, Term

Entries = Callable[[Number], Number]

MOST_LABELS = 4
_LONGEST = 60
_INDICES = list(map(fmpq, range(_LONGEST)))
_NAMES = ("q", "r", "mu", "z", "v", "u", "f", "f0", "f1")
_ENTRIES = rationals("0 1 2 -1 1/2 3 -3/2")


@dataclass(frozen=True)
class Vector:
    """Its entries at 0, 1, …, and 0 everywhere else."""

    entries: tuple[Number, ...]

    def __call__(self, index: Number) -> Number:
        if rational(index).q == 1 and 0 <= (place := int(index.p)) < len(self.entries):
            return self.entries[place]
        return ZERO

    def __hash__(self) -> int:
        return hash(key_of(self.entries))

    def __str__(self) -> str:
        return f"({', '.join(map(show, self.entries))})"

    def term(self) -> Term | None:
        known = [term for entry in self.entries if (term := to_term(entry, REAL)) is not None]
        return vector(*known) if len(known) == len(self.entries) else None


def count(size: Number) -> int:
    """A number of labels. Sums of any other length have no known value."""
    if rational(size).q != 1 or not 0 <= (whole := int(size.p)) <= _LONGEST:
        raise Undecided
    return whole


def indices(size: Number) -> list[Number]:
    return _INDICES[: count(size)]


def read(size: Number, entries: Entries) -> tuple[Number, ...]:
    meter.spend(length := count(size))
    if type(entries) is Vector and len(entries.entries) >= length:
        return entries.entries[:length]
    return tuple(map(entries, _INDICES[:length]))


def dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    return sum(starmap(mul, zip(left, right, strict=True)), ZERO)


def distinct(points: Iterable[tuple[Number, ...]]) -> list[tuple[Number, ...]]:
    return list({key_of(point): point for point in points}.values())


def tops(entries: Sequence[Number]) -> set[int]:
    """The places of the greatest entry."""
    return {at for at, top in enumerate(entries) if all(sign(top - e) >= 0 for e in entries)}


def greatest(entries: Sequence[Number]) -> Number:
    if not entries:
        raise Undecided
    return reduce(greater, entries)


@cache
def probabilities(size: int) -> list[tuple[Number, ...]]:
    """A symmetric grid on the simplex, with its corners, its edges and ties of every kind."""
    if size > MOST_LABELS:
        raise Undecided
    every = product(range(4), repeat=size)
    weights = [w for w in every if any(w) and (max(w) < 3 or size - w.count(0) <= 3)]
    return distinct(tuple(fmpq(one, sum(w)) for one in w) for w in weights)


@meaning(sums.label)
def label(size: Number) -> Collection:
    return Collection(indices(size))


@meaning(sums.total)
def total(size: Number, terms: Entries) -> Number:
    return sum(read(size, terms), ZERO)


@meaning(sums.argmax)
def argmax(size: Number, entries: Entries) -> Collection:
    return Collection([fmpq(at) for at in sorted(tops(read(size, entries)))])


@meaning(sums.argmin)
def argmin(size: Number, entries: Entries) -> Collection:
    return argmax(size, lambda index: -entries(index))


@meaning(distributions.largest)
def largest(size: Number, entries: Entries) -> Number:
    return greatest(read(size, entries))


@meaning(definitions.inner)
def inner(size: Number, weights: Entries, losses: Entries) -> Number:
    return dot(read(size, weights), read(size, losses))


@meaning(definitions.simplex, costly=True)
def simplex(size: Number) -> Collection:
    def contains(weights: Entries) -> Grade:
        entries = read(size, weights)
        signs = (compare(">=", entry, ZERO) for entry in entries)
        return min(CERTAIN, compare("=", sum(entries, ZERO), ONE), *signs)

    return Collection(list(map(Vector, probabilities(count(size)))), contains)


@meaning(definitions.cs)
def cs(size: Number, phi: Entries, scores: Entries, true: Number) -> Number:
    return greatest([phi(scores(true) - scores(k)) for k in indices(size) if k != rational(true)])


def is_about_labels(builder: ValueBuilder) -> bool:
    return builder.mentions(K, sums.label, sums.total, definitions.inner, definitions.loss_set)


def size_of(builder: ValueBuilder) -> int:
    """The number of labels. A statement that fixes it gets vectors that are long enough."""
    size = builder.values.get("K")
    return count(size) if is_exact(size) else MOST_LABELS


def any_vector(builder: ValueBuilder, size: int) -> Vector:
    return Vector(tuple(builder.pick(_ENTRIES) for _ in range(size)))


def centred(scores: Vector, size: int) -> Vector:
    mean = sum(scores.entries[:size], ZERO) / size
    return Vector(tuple(entry - mean for entry in scores.entries))


@scene
def few_labels(builder: ValueBuilder) -> None:
    """Other scenes call this first, since they need K."""
    if builder.mentions(K) and "K" not in builder.values:
        builder.assign(K, fmpq(builder.pick((3, 2, MOST_LABELS))))


def first_fit(builder: ValueBuilder, options: Sequence[Any]) -> Any:
    """The first option that meets the variable's conditions, from a place picked at random."""
    start, conditions = builder.pick(range(len(options) or 1)), builder.conditions()
    for option in (*options[start:], *options[:start]):
        if builder.grade(conditions, option) > 0:
            return option
    raise Undecided


@generator(VECTOR, priority=1)
def some_vector(builder: ValueBuilder) -> Any:
    if builder.name not in _NAMES or not is_about_labels(builder):
        return None
    if listed := builder.collections():
        return first_fit(builder, listed[0][1].members)
    found = any_vector(builder, size_of(builder))
    if constraint := builder.given(definitions.sum_to_zero):
        return centred(found, count(builder.value(constraint[0])))
    return found
