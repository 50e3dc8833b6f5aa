"""Means over a few signs, finite sets of vectors, VC classes and kernels on the three points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from flint import fmpq, fmpq_mat

from theorems.consistency import kernel, kernel_radii, lugosi_vayatis
from theorems.experiments.meanings.distributions import POINTS, Random
from theorems.experiments.meanings.polytopes import Polytope
from theorems.experiments.meanings.vectors import Vector, count, dot, greatest, indices, read
from theorems.losses.named import hinge
from theorems.oracle.selection import G
from theorems.sample import contraction, families, kernel_ball, massart, sauer, signs, vc_hull
from theorems.sample.convergence import grows
from theorems.sample.finite_class import B, L
from theorems.sample.separable import separable
from theorems.separable.bounds import ell
from theorems.symbols import P, a, b, d, delta, eta_X, h, n, phi, r, s, t
from verify.experiments import calculus
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import evaluate
from verify.experiments.numbers import HALF, ONE, ZERO, Number, compare, rationals
from verify.experiments.quantifiers import superset
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of, meter
from verify.experiments.values import Collection, Lookup, Table, rational
from verify.logic import exp, if_else, lam

_LENGTH = fmpq(4)  # of the vectors that are listed
_ENTRIES = rationals("1 0 -1 1/2 -2")
_PATTERNS = [Table(values) for values in product((ONE, -ONE), repeat=len(POINTS))]
_GRAMS = ["1 0 0 0 1 0 0 0 1", "1 1/2 0 1/2 1 1/2 0 1/2 1", "4 -1 1 -1 1 0 1 0 2"]


def _sign_vectors(size: Number) -> list[Lookup]:
    every = product((ONE, -ONE), repeat=count(size))
    return [Lookup(list(zip(indices(size), drawn, strict=True)), ONE) for drawn in every]


@meaning(signs.signs)
def are_signs() -> Collection:
    def contains(vector: Any) -> Grade:
        return at_most(SAMPLED, grade_of(all(abs(e) == 1 for e in read(_LENGTH, vector))))

    return Collection(_sign_vectors(2 * ONE), contains)


@meaning(signs.sign_mean)
def sign_mean(size: Number, value: Callable[[Any], Number]) -> Number:
    meter.spend(2 ** count(size))
    return sum(map(value, _sign_vectors(size)), ZERO) / 2 ** count(size)


def _finite(members: Sequence[Any], key: Callable[[Any], Any], *, whole: bool = True) -> Collection:
    """The members, told apart by a key. Unless they are the whole set, others are undecided."""
    known = {key(member): member for member in members}

    def contains(value: Any) -> Grade:
        if not (whole or key(value) in known):
            raise Undecided
        return grade_of(key(value) in known)

    return Collection(list(known.values()), contains, complete=whole)


def _entries(vector: Any) -> tuple[Number, ...]:
    return tuple(map(rational, read(_LENGTH, vector)))


def _scores(f: Random) -> tuple[Number, ...]:
    return tuple(rational(f(x)) for x in POINTS)


def _listed(members: Any) -> Sequence[Any]:
    if not (isinstance(members, Collection) and members.complete):
        raise Undecided
    return members.members


class KernelSpace(Collection):
    """All the predictors, with the inner product that a Gram matrix reproduces."""

    def __init__(self, gram: fmpq_mat, members: Sequence[Table]) -> None:
        super().__init__(members, lambda _: CERTAIN)
        self.kernel = Table(tuple(Table(tuple(row)) for row in gram.tolist()))
        self._inverse = gram.inv().tolist()

    def inner(self, f: Random) -> Callable[[Random], Number]:
        image = [dot(row, [f(x) for x in POINTS]) for row in self._inverse]
        return lambda g: dot(image, [g(x) for x in POINTS])


@dataclass(frozen=True)
class _Traces:
    """The traces of a class whose members cannot be listed."""

    members: Any
    points: Any

    def __call__(self, _: Any) -> Grade:
        raise Undecided

    def best(self, weights: Sequence[Number]) -> Number:
        """On a ball, the best member is a multiple of the weighted sum of the kernel's sections."""
        seen, space = [self.points(k) for k in indices(fmpq(len(weights)))], superset(self.members)
        if not isinstance(space, KernelSpace):
            raise Undecided
        way = [dot(weights, [space.kernel(at)(x) for at in seen]) for x in POINTS]
        gain = dot(weights, [way[at] for at in seen])
        return -calculus.infimum(
            lambda scale: self.members(Table(tuple(scale * entry for entry in way))),
            lambda scale: -scale * gain,
        )


@meaning(sauer.traces)
def traces(members: Any, points: Any) -> Any:
    if not (isinstance(members, Collection) and members.complete):
        return _Traces(members, points)
    seen = [points(k) for k in indices(_LENGTH)]
    return _finite([Vector(tuple(map(f, seen))) for f in members.members], _entries)


@meaning(signs.rademacher)
def rademacher(size: Number, vectors: Any) -> Number:
    def best(sigma: Any) -> Number:
        weights = read(size, sigma)
        if isinstance(vectors, _Traces):
            return vectors.best(weights)
        listed = vectors.members if isinstance(vectors, Polytope) else _listed(vectors)
        return greatest([dot(weights, read(size, vector)) for vector in listed])

    return sign_mean(size, best)


def _distinct(size: Number, vectors: Any) -> int:
    return len({read(size, vector) for vector in _listed(vectors)})


@meaning(massart.vectors_at_most)
def vectors_at_most(size: Number, vectors: Any, bound: Number) -> Grade:
    return compare("<=", fmpq(_distinct(size, vectors)), bound)


def _shatters(members: Any, points: Sequence[int]) -> bool:
    taken = {tuple(map(f, points)) for f in _listed(members)}
    return taken >= set(product((ONE, -ONE), repeat=len(points)))


@meaning(sauer.shatters)
def shatters(members: Any, size: Number, points: Any) -> bool:
    return _shatters(members, [points(k) for k in indices(size)])


def _dimension(members: Any) -> int:
    subsets = (part for size in range(len(POINTS) + 1) for part in combinations(POINTS, size))
    return max((len(part) for part in subsets if _shatters(members, part)), default=0)


@meaning(sauer.vc_class)
def vc_class(members: Any, bound: Number) -> bool:
    two_valued = all(Table(_scores(f)) in _PATTERNS for f in _listed(members))
    return two_valued and rational(bound).q == 1 and bool(bound >= _dimension(members))


@meaning(vc_hull.scaled_hull, costly=True)
def scaled_hull(members: Any, radius: Number) -> Collection:
    """The corners, and the midpoints between the first and each other."""
    corners = [[rational(radius) * score for score in _scores(f)] for f in _listed(members)]
    halves = [[(u + v) / 2 for u, v in zip(corners[0], c, strict=True)] for c in corners[1:]]
    return _finite([Table(tuple(row)) for row in halves + corners], _scores, whole=not corners)


@meaning(separable)
def is_separable(_: Table, members: Any) -> bool:
    """Every set of functions on three points is separable, if it is not empty."""
    if not any(members(f) > 0 for f in getattr(superset(members), "members", ())):
        raise Undecided
    return True


@meaning(kernel_ball.reproducing_kernel)
def reproducing_kernel(members: Any, inner: Any, sections: Any) -> bool:
    if not (isinstance(members, KernelSpace) and inner == members.inner):
        raise Unsuitable
    return all(_scores(sections(x)) == members.kernel(x).entries for x in POINTS)


@meaning(grows)
def seems_to_grow(sequence: Callable[[Number], Number]) -> Grade:
    """Far out, it gains no less each time that its index is squared."""
    first, second, third = (sequence(fmpq(2**bits)) for bits in (16, 32, 64))
    if min(compare("<", first, second), compare("<=", second - first, third - second)) <= 0:
        raise Unsuitable
    return SAMPLED


@meaning(lugosi_vayatis.fails_summably)
def fails_summably(_law: Table, _eta: Random, _holds: Any) -> Grade:
    """Samples of a few observations say nothing of a series. A simulation is attached instead."""
    raise Undecided


def _any_vector(builder: ValueBuilder) -> Vector:
    return Vector(tuple(builder.pick(_ENTRIES) for _ in range(3)))


def _about_signs(builder: ValueBuilder) -> bool:
    return builder.mentions(signs.sign_mean, signs.rademacher, signs.signs, sauer.traces)


@generator(signs.SCORE, priority=2)
def score(builder: ValueBuilder) -> Any:
    if not _about_signs(builder):
        return None
    weights = _any_vector(builder).entries
    return lambda vector: abs(dot(weights, read(3 * ONE, vector)))


@scene
def few_signs(builder: ValueBuilder) -> None:
    """A finite set of vectors, with its size and length, and maps that contract it."""
    if not _about_signs(builder):
        return
    builder.assign(n, size := fmpq(builder.pick((2, 1, 3))))
    if not builder.mentions(signs.A):
        return
    vectors = _finite([_any_vector(builder) for _ in range(builder.pick((2, 1, 4)))], _entries)
    longest = max(dot(read(size, vector), read(size, vector)) for vector in vectors.members)
    maps = builder.pick([abs(t), if_else(s < 1, -t, t / 2), abs(t - s) - 1])
    values = {
        signs.A: vectors,
        signs.u0: vectors.members[0],
        b: 2 * ONE,
        r: next(fmpq(k, 8) for k in range(99) if fmpq(k, 8) ** 2 >= longest),
        massart.N: fmpq(_distinct(size, vectors)),
        contraction.H: evaluate(lam([s, t], maps)),
        contraction.L: ONE,
    }
    for var, value in values.items():
        builder.assign(var, value)


def _slow(scale: Number) -> Callable[[Number], Number]:
    """Rational radii that grow like a logarithm."""
    return lambda size: scale * int(abs(rational(size)).floor() + 1).bit_length()


def _assign_distribution(builder: ValueBuilder, chances: str) -> None:
    builder.assign(P, Table(rationals(builder.pick(("1/2 1/2 0", "1 0 0")))))
    builder.assign(eta_X, Table(rationals(chances)))


@scene
def bounded_costs(builder: ValueBuilder) -> None:
    """Few observations can occur, since each sample has many signs and costs to run through."""
    if builder.mentions(families.costs) and builder.mentions(b):
        _assign_distribution(builder, builder.pick(("1 0 1", "3/4 0 1")))
        builder.assign(n, fmpq(builder.pick((1, 2))))
        builder.assign(b, 2 * ONE)


@scene
def vc_classes(builder: ValueBuilder) -> None:
    """Some of the eight patterns, with their VC dimension, and a loss with its least constants."""
    if not builder.mentions(sauer.vc_class):
        return
    chosen = [builder.pick(_PATTERNS) for _ in range(builder.pick((2, 1, 3, 6)))]
    if builder.mentions(ell):  # the optimal score 0 lies midway between two opposite members
        chosen = [chosen[0], Table(tuple(-score for score in chosen[0].entries))]
    members, radius = _finite(chosen, _scores), builder.pick((ONE, HALF))
    _assign_distribution(builder, "1/2 1/2 1/2" if builder.mentions(ell) else "3/4 0 1")
    values = {
        G: members,
        d: fmpq(_dimension(members)),
        n: fmpq(builder.pick((2, 1, 3))),
        vc_hull.radius: radius,
        phi: evaluate(hinge),
        L: ONE,
        a: 1 - radius,
        B: 2 * radius,
        delta: builder.pick(rationals("9/10 1/2 1/10")),
        ell: evaluate(exp),
        h: evaluate(exp),
        lugosi_vayatis.radii: _slow(fmpq(1, 16)),
    }
    for var, value in values.items():
        builder.assign(var, value)


@scene
def kernels(builder: ValueBuilder) -> None:
    """A positive definite kernel, whose space holds the best predictor for the hinge loss."""
    if not builder.mentions(kernel_ball.reproducing_kernel):
        return
    gram = fmpq_mat(len(POINTS), len(POINTS), list(rationals(builder.pick(_GRAMS))))
    _assign_distribution(builder, "3/4 0 1")
    space = KernelSpace(gram, [Table(rationals(row)) for row in ("0 0 0", "1 -1 1", "1/2 0 -1/4")])
    radii = _slow(ONE)
    values = {
        G: space,
        kernel_ball.inner: space.inner,
        kernel_ball.K: space.kernel,
        kernel_ball.kappa: ONE if gram[0, 0] == 1 else 2 * ONE,
        kernel_ball.radius: builder.pick(rationals("1 2 1/2")),
        phi: evaluate(hinge),
        kernel_radii.radii: radii,
        kernel_radii.slopes: lambda _: ONE,
    }
    if builder.mentions(kernel.weight):
        values |= {s: 8 * ONE, kernel.weight: lambda size: 2 / radii(size) ** 8}
    for var, value in values.items():
        builder.assign(var, value)
