"""Samples of a few observations from the three points: a mean is a sum over all of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from flint import fmpq

from theorems.definitions import cost
from theorems.experiments.meanings.distributions import POINTS, Random
from theorems.experiments.meanings.vectors import count, indices
from theorems.sample import notions
from theorems.sample.averages import sample_average
from theorems.sample.concentration import bounded_differences
from theorems.symbols import P, a, b, c, eta_X, n, t
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call
from verify.experiments.numbers import HALF, ONE, ZERO, Number, compare, greater, rationals, sign
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, at_most, grade_of, meter
from verify.experiments.values import Lookup, Table, rational
from verify.logic import REAL, function

OfSample = Callable[[Any], Callable[[Any], Any]]
_VALUES = rationals("0 1 -1 1/2 2")
_LABELS = (ONE, -ONE)


def observations(law: Table, eta: Random) -> list[tuple[Number, int, Number]]:
    """The mass, the point and the label of each observation that can occur."""
    every = ((law(x) * (eta(x) if y > 0 else 1 - eta(x)), x, y) for x in POINTS for y in _LABELS)
    return [seen for seen in every if sign(seen[0])]


def samples(law: Table, eta: Random, size: Number) -> Iterator[tuple[Number, Lookup, Lookup]]:
    """The mass, the points and the labels of each sample that can occur."""
    possible, places = observations(law, eta), indices(size)
    for drawn in product(possible, repeat=len(places)):
        meter.spend()
        masses, points, labels = zip(*drawn, strict=True) if drawn else ((), (), ())
        yield (
            prod(masses, start=ONE),
            Lookup(list(zip(places, points, strict=True)), POINTS[0]),
            Lookup(list(zip(places, labels, strict=True)), ONE),
        )


@meaning(notions.sample_measurable)
@meaning(notions.statistic)
@meaning(notions.observable)
def regular(_: Any) -> bool:
    return True


@meaning(notions.sample_mean)
def sample_mean(law: Table, eta: Random, size: Number, value: OfSample) -> Number:
    return sum((mass * value(xs)(ys) for mass, xs, ys in samples(law, eta, size)), ZERO)


@meaning(notions.likely)
def likely(law: Table, eta: Random, size: Number, delta: Number, holds: OfSample) -> Grade:
    """Samples on which the statement is undecided count against it, and then it is undecided."""
    graded = [(mass, holds(xs)(ys)) for mass, xs, ys in samples(law, eta, size)]
    fails, doubtful = (sum((m for m, grade in graded if grade < top), ZERO) for top in (0, 1))
    confidence = min((abs(grade) for _, grade in graded if grade), default=CERTAIN)
    met, missed = compare("<=", doubtful, delta), compare("<=", fails, delta)
    return at_most(confidence, met if met > 0 else min(missed, 0))


@scene
def small_sample(builder: ValueBuilder) -> None:
    if "n" not in builder.values and builder.mentions(
        notions.sample_mean, notions.likely, sample_average
    ):
        builder.assign(n, fmpq(builder.pick((1, 2, 2, 3))))


@dataclass(frozen=True)
class Cost:
    """A function of a point and the sign of a label."""

    positive: Table
    negative: Table

    def __call__(self, x: int) -> Callable[[Number], Number]:
        return lambda y: (self.positive if sign(y) > 0 else self.negative)(x)

    def __str__(self) -> str:
        return f"[+1 ↦ {self.positive}, −1 ↦ {self.negative}]"


@generator(cost.sort, priority=1)
def some_cost(builder: ValueBuilder) -> Cost | None:
    if not builder.mentions(notions.observable, notions.binary):
        return None
    return _cost(builder)


def _cost(builder: ValueBuilder) -> Cost:
    return Cost(*(Table(tuple(builder.pick(_VALUES) for _ in POINTS)) for _ in _LABELS))


_COMBINE: dict[str, Callable[..., Number]] = {
    "a + b + c": lambda a, b=ONE, c=ONE: a + b + c,
    "a·b − c": lambda a, b=ONE, c=ONE: a * b - c,
    "max(a, b·c)": lambda a, b=ONE, c=ONE: greater(a, b * c),
}


@dataclass(frozen=True)
class _Statistic:
    """A formula in a cost of each of the first few observations or, with a level, the event
    that it exceeds that level."""

    formula: str
    costs: tuple[Cost, ...]
    level: Number = None

    def __call__(self, points: Any) -> Callable[[Any], Any]:
        def at(labels: Any) -> Any:
            seen = (part(points(fmpq(k)))(labels(fmpq(k))) for k, part in enumerate(self.costs))
            value = _COMBINE[self.formula](*seen)
            return value if self.level is None else grade_of(value > self.level)

        return at

    def __str__(self) -> str:
        above = "" if self.level is None else f" > {self.level}"
        return f"{self.formula}{above} for the costs {', '.join(map(str, self.costs))}"


@generator(notions.STATISTIC)
def some_statistic(builder: ValueBuilder) -> _Statistic:
    size = max(1, min(3, count(builder.values.get("n", fmpq(3)))))
    return _Statistic(builder.pick(list(_COMBINE)), tuple(_cost(builder) for _ in range(size)))


@generator(notions.EVENT)
def some_event(builder: ValueBuilder) -> _Statistic:
    found = some_statistic(builder)
    return _Statistic(found.formula, found.costs, builder.pick(rationals("-1 0 1 9 -9")))


def _widths(size: Number, value: OfSample) -> list[Number]:
    """The range of a statistic over each set of samples that differ at one place."""
    uniform = Table((ONE,) * len(POINTS)), lambda _: HALF
    values = [value(xs)(ys) for _, xs, ys in samples(*uniform, size)]
    choices = len(POINTS) * len(_LABELS)
    lines = defaultdict(list)
    for drawn, found in zip(product(range(choices), repeat=count(size)), values, strict=True):
        for place in range(len(drawn)):
            lines[drawn[:place], drawn[place + 1 :]].append(rational(found))
    return [max(line) - min(line) for line in lines.values()]


@meaning(bounded_differences, costly=True)
def largest_difference(size: Number, value: OfSample) -> Callable[[Number], Grade]:
    """Only the first n observations are varied, which is exact if the statistic reads no others."""
    widths = _widths(size, value)
    exact = isinstance(value, _Statistic) and len(value.costs) <= size
    confidence = CERTAIN if exact else SAMPLED
    return lambda c: at_most(confidence, compare("<=", max(widths), c)) if widths else CERTAIN


def _two_then_one(make: Callable[[ValueBuilder], Any]) -> Callable[[ValueBuilder], Lookup]:
    return lambda builder: Lookup([(ZERO, make(builder)), (ONE, make(builder))], make(builder))


generator(function(REAL, notions.STATISTIC))(_two_then_one(some_statistic))
generator(function(REAL, notions.EVENT))(_two_then_one(some_event))
generator(function(REAL, cost.sort))(_two_then_one(_cost))


@scene
def tail(builder: ValueBuilder) -> None:
    """A level t that the average or the statistic does reach, and its least range."""
    about = (t,), (notions.sample_probability,), (sample_average, bounded_differences)
    if not all(builder.mentions(*one_of) for one_of in about):
        return
    law, eta = (builder.about(var).generate() for var in (P, eta_X))
    size, chosen = builder.values["n"], {P: law, eta_X: eta}
    if builder.mentions(cost):
        chosen[cost] = part = _cost(builder)
        value = call(sample_average, size, part)
        if builder.mentions(a):
            entries = (*part.positive.entries, *part.negative.entries)
            chosen |= {a: min(entries), b: max(entries)}
    else:
        chosen[notions.S] = value = some_statistic(builder)
        chosen[c] = max(_widths(size, value))
    centre = sample_mean(law, eta, size, value)
    reached = {value(xs)(ys) - centre for _, xs, ys in samples(law, eta, size)}
    if levels := sorted(level for level in reached if level > 0):
        for var, found in (chosen | {t: builder.pick(levels)}).items():
            builder.assign(var, found)
