"""Classes of predictors for the bounds on samples, each with the least constants that it allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from theorems.experiments.meanings.classes import multiples
from theorems.experiments.meanings.distributions import POINTS, Random, phi_risk
from theorems.experiments.meanings.samples import Cost, observations
from theorems.experiments.meanings.vectors import indices
from theorems.losses.named import hinge, squared
from theorems.consistency import quadratic_span as span
from theorems.oracle import selection
from theorems.sample import finite_class, ratio
from theorems.sample.averages import sample_risk
from theorems.sample.joint import J, disintegrates, joint_law
from theorems.sample.notions import S
from theorems.symbols import P, b, c, d, eta_X, n, phi, r
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call, evaluate
from verify.experiments.numbers import HALF, ONE, ZERO, Number, compare, rationals
from verify.experiments.piecewise import RealFunction
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of
from verify.experiments.values import Collection, Lookup, Table, rational

_SCORES = rationals("0 1 -1 1/2 -1/2")
_CHANCES = rationals("3/4 1 1/2 1/10")
_LAWS = [Table(rationals(masses)) for masses in ("1 0 0", "1/2 1/2 0", "9/10 0 1/10")]
_LABELLED = list(product(POINTS, (ONE, -ONE)))


@meaning(finite_class.size_at_most)
def size_at_most(members: Any, size: Number) -> Grade:
    if not (isinstance(members, Collection) and members.complete):
        raise Undecided
    return grade_of(rational(size).q == 1 and size >= max(1, len(members.members)))


def _distribution(builder: ValueBuilder, laws: Sequence[Table] = _LAWS) -> tuple[Table, Table]:
    """The label is uncertain at the first point alone, which keeps the samples few."""
    law, eta = builder.pick(laws), Table((builder.pick(_CHANCES), builder.pick((ZERO, ONE)), ONE))
    builder.assign(P, law)
    builder.assign(eta_X, eta)
    return law, eta


def _class(members: Sequence[Table]) -> Collection:
    def contains(f: Random) -> Grade:
        return grade_of(Table(tuple(rational(f(x)) for x in POINTS)) in members)

    return Collection(members, contains, complete=True)


def _constants(loss: RealFunction, law: Table, eta: Table, members: Sequence[Table]) -> list[Any]:
    """A class, its best member and its size, and the least B and c of the variance condition."""
    best = min(members, key=lambda f: phi_risk(loss, law, eta, f))
    bound = factor = ZERO
    for f in members:
        regret = {(x, y): loss(y * f(x)) - loss(y * best(x)) for x, y in _LABELLED}
        bound = max(bound, *map(abs, regret.values()))
        first, second = (
            sum((mass * regret[x, y] ** power for mass, x, y in observations(law, eta)), ZERO)
            for power in (1, 2)
        )
        factor = max(factor, second / first) if first else factor
    return [_class(members), best, fmpq(len(members)), bound, factor]


@scene
def finite_classes(builder: ValueBuilder) -> None:
    if not builder.mentions(finite_class.size_at_most):
        return
    law, eta = _distribution(builder)
    builder.assign(phi, loss := evaluate(builder.pick((squared, hinge))))
    drawn = (Table(tuple(builder.pick(_SCORES) for _ in POINTS)) for _ in range(2))
    members = list(dict.fromkeys(drawn))
    small, whole = (_constants(loss, law, eta, part) for part in (members[:1], members))
    one_class = (selection.G, selection.f0, finite_class.N, finite_class.B, c)
    numbered = (selection.F, selection.f_star, ratio.sizes, ratio.bounds, ratio.factors)
    for single, sequence, first, second in zip(one_class, numbered, small, whole, strict=True):
        builder.assign(single, second)
        builder.assign(sequence, Lookup([(ONE, first)], second))
    builder.assign(selection.I, Collection(rationals("1 2")))
    if builder.mentions(finite_class.loss_at_most):
        builder.assign(finite_class.B, max(loss(y * f(x)) for f in members for x, y in _LABELLED))
    if builder.mentions(finite_class.G1):
        builder.assign(r, shift := builder.pick(rationals("1/10 0 1")))
        moved = [Table(tuple(score - shift for score in f.entries)) for f in members]
        builder.assign(finite_class.G1, _class(moved))
        builder.assign(finite_class.D, lambda margin: compare("<=", abs(margin), 2 * ONE))
        builder.assign(finite_class.L, fmpq(6))


@generator(selection.f_hat.sort, priority=1)
def fitted(builder: ValueBuilder) -> Lookup | None:
    """Empirical minimisers of two classes, for the sample at hand."""
    if builder.name != "f_hat" or not builder.mentions(sample_risk):
        return None
    first, second = (builder.value(selection.F(k)).members for k in (1, 2))
    options = (Lookup([(ONE, one)], other) for one, other in product(first, second))
    conditions = builder.conditions()
    return next((option for option in options if builder.grade(conditions, option) > 0), None)


@meaning(span.combination_within)
def combination_within(size: Number, basis: Any, radius: Number, f: Random) -> Grade:
    """The weights solve the normal equations, and must then fit at every point."""
    design = fmpq_mat([[rational(basis(k)(x)) for k in indices(size)] for x in POINTS])
    gram, values = design.transpose() * design, fmpq_mat([[rational(f(x))] for x in POINTS])
    if not gram.det():
        raise Unsuitable
    weights = gram.solve(design.transpose() * values)
    norm = sum((weight**2 for weight in weights.entries()), ZERO)
    return compare("<=", norm, radius**2) if design * weights == values else -CERTAIN


@scene
def segment_of_a_span(builder: ValueBuilder) -> None:
    """Two orthonormal functions, and the multiples of one of them by at most 1."""
    if not builder.mentions(span.orthonormal):
        return
    law, eta = _distribution(builder, _LAWS[1:2])
    system = [Table(rationals("1 1 1")), Table(rationals("1 -1 1"))]
    base = builder.pick(system)
    segment = multiples(base, lambda scale: compare("<=", abs(scale), ONE), "|c| ≤ 1")
    best = segment.path(sum(mass * y * base(x) for mass, x, y in observations(law, eta)))
    loss, size = evaluate(squared), fmpq(builder.pick((1, 2)))

    def excess(points: Any) -> Any:
        # On one or two observations, the best multiple is one of those that the segment lists.
        def at(labels: Any) -> Number:
            fit = min(segment.members, key=call(sample_risk, loss, size, points, labels))
            return phi_risk(loss, law, eta, fit) - phi_risk(loss, law, eta, best)

        return at

    values = {span.basis: Lookup([(ZERO, system[0])], system[1]), d: 2 * ONE, b: ONE, span.W: ONE}
    for var, value in {
        **values,
        selection.G: segment,
        selection.f0: best,
        S: excess,
        n: size,
    }.items():
        builder.assign(var, value)


@dataclass(frozen=True)
class _Integral:
    """The sum of a cost over the six observations, each with its mass."""

    masses: tuple[Number, ...]

    def __call__(self, cost: Any) -> Number:
        return sum((m * cost(x)(y) for m, (x, y) in zip(self.masses, _LABELLED, strict=True)), ZERO)

    def __str__(self) -> str:
        return f"the masses {Table(self.masses)}"


def _masses(integral: Any) -> dict[tuple[int, Number], Number]:
    def only_at(seen: tuple[int, Number]) -> Any:
        return lambda x: lambda y: ONE if (x, y) == seen else ZERO

    return {seen: integral(only_at(seen)) for seen in _LABELLED}


@meaning(joint_law)
def is_joint_law(integral: Any) -> Grade:
    """It is the sum for the masses that it gives to the observations, which add up to 1."""
    masses = tuple(_masses(integral).values())
    probe = Cost(Table(rationals("2 -3 5")), Table(rationals("7 1/2 -11")))
    linear = compare("=", integral(probe), _Integral(masses)(probe))
    confidence = CERTAIN if isinstance(integral, _Integral) else SAMPLED
    return min(at_most(confidence, linear), grade_of(min(masses) >= 0 and sum(masses) == 1))


@meaning(disintegrates)
def has_parts(integral: Any, law: Table, eta: Random) -> bool:
    given = {(x, y): mass for mass, x, y in observations(law, eta)}
    return all(mass == given.get(seen, ZERO) for seen, mass in _masses(integral).items())


@scene
def joint_masses(builder: ValueBuilder) -> None:
    """Masses for the six observations. The law of X and the posterior are worked out from them."""
    if not builder.mentions(J):
        return
    weights = {seen: builder.pick(rationals("1 0 2 1/1000")) for seen in _LABELLED[1:]}
    weights[_LABELLED[0]] = ONE
    masses = {seen: weight / sum(weights.values()) for seen, weight in weights.items()}
    law = Table(tuple(masses[x, ONE] + masses[x, -ONE] for x in POINTS))
    builder.assign(P, law)
    builder.assign(eta_X, Table(tuple(masses[x, ONE] / law(x) if law(x) else HALF for x in POINTS)))
    builder.assign(J, _Integral(tuple(masses[seen] for seen in _LABELLED)))
