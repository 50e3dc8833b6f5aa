"""Functions on ℝ^d: smoothness along sampled lines, and conjugates in one dimension."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import fmpq

from theorems.analysis.notions import convex, natural
from theorems.analysis.sums import VECTOR
from theorems.experiments.meanings import functions
from theorems.experiments.meanings.vectors import Entries, Vector, any_vector, count, dot
from theorems.smoothness import notions
from theorems.symbols import d, n
from verify.experiments import calculus
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call
from verify.experiments.numbers import ONE, ZERO, Number, compare, rationals
from verify.experiments.piecewise import RealFunction
from verify.experiments.registry import generator, meaning, scene
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, meter
from verify.experiments.values import show
from verify.logic import BOOL, REAL, function

Domain = Callable[[Entries], Grade]
Functional = Callable[[Entries], Number]
_LINES = [
    (rationals("0 0 0"), rationals("1/2 -1 2")),
    (rationals("1 -1/2 0"), rationals("1 1 1/4")),
]


@dataclass(frozen=True)
class _Interval:
    """A closed interval of ℝ¹ about 0, or for None all of it."""

    radius: Number | None

    def __call__(self, u: Entries) -> Grade:
        return CERTAIN if self.radius is None else compare("<=", abs(u(ZERO)), self.radius)

    def __str__(self) -> str:
        return "ℝ" if self.radius is None else f"[-{self.radius}, {self.radius}]"


@dataclass(frozen=True)
class _OnLine:
    """A continuous function on ℝ¹."""

    g: RealFunction

    def __call__(self, u: Entries) -> Number:
        return self.g(u(ZERO))

    def __str__(self) -> str:
        return show(self.g)


@scene
def few_dimensions(builder: ValueBuilder) -> None:
    if natural(d) in builder.hypotheses:
        on_line = builder.mentions(notions.conjugate)
        builder.assign(d, ONE if on_line else fmpq(builder.pick((2, 1, 3))))
        if natural(n) in builder.hypotheses:
            builder.assign(n, fmpq(builder.pick((2, 1, 3))))


@generator(VECTOR, priority=1)
def point(builder: ValueBuilder) -> Vector | None:
    is_vector = builder.name in ("u", "v", "w", "x", "xi", "z") and builder.mentions(d)
    return any_vector(builder, 3) if is_vector else None


@generator(function(VECTOR, BOOL), priority=-1)
def domain(builder: ValueBuilder) -> _Interval | None:
    if not builder.mentions(notions.conjugate):
        return None
    return _Interval(builder.pick((None, ONE, 2 * ONE)))


@generator(function(VECTOR, REAL), priority=-1)
def functional(builder: ValueBuilder) -> _OnLine:
    strong = builder.given(notions.strongly_convex_over)
    return _OnLine((functions.parabola if strong else functions.any_convex)(builder))


def _require_generated(domain: Any, value: Any) -> None:
    if not (isinstance(domain, _Interval) and isinstance(value, _OnLine)):
        raise Unsuitable


@meaning(notions.closed_function)
def closed_function(size: Number, domain: Domain, value: Functional) -> bool:
    _require_generated(domain, value)
    return True


@meaning(notions.convex_over)
def convex_over(domain: Domain, value: Any) -> bool:
    _require_generated(domain, value)
    if call(convex, value.g) < CERTAIN:
        raise Unsuitable
    return True


@meaning(notions.smooth_in)
def smooth_in(size: Number, value: Functional, bound: Number) -> Grade:
    """If the gradient is β-Lipschitz, no second difference along a step v exceeds β‖v‖²."""
    if (length := count(size)) > 3:
        raise Undecided
    grade = SAMPLED
    for (centre, direction), scale in product(_LINES, rationals("1 1/8")):
        step = [scale * entry for entry in direction[:length]]
        before, middle, after = (
            value(Vector(tuple(c + side * s for c, s in zip(centre, step, strict=False))))
            for side in (-1, 0, 1)
        )
        difference = abs(before + after - 2 * middle)
        grade = min(grade, compare("<=", difference, bound * dot(step, step)))
    return grade


def _on_line(size: Number, function: Callable[[Entries], Any]) -> Callable[[Number], Any]:
    """Only the vectors (t, 0, 0, …) are tried, which is all of ℝ¹ to most functions."""
    if count(size) != 1:
        raise Undecided
    meter.estimated = True
    return lambda t: function(Vector((t,)))


@meaning(notions.conjugate)
def conjugate(size: Number, domain: Domain, value: Functional, slope: Entries) -> Number:
    g = _on_line(size, value)
    return -calculus.infimum(_on_line(size, domain), lambda t: g(t) - t * slope(ZERO))


@meaning(notions.conjugate_domain)
def conjugate_domain(size: Number, domain: Domain, value: Functional, slope: Entries) -> Grade:
    """For a convex function with polynomial tails: the slope lies between those of its tails."""
    g, inside, grade = _on_line(size, value), _on_line(size, domain), SAMPLED
    for side in (1, -1):
        if inside(fmpq(side * 10**9)) > 0:
            with suppress(Undecided):
                if (tail := calculus.limit_at(lambda t: g(t) / t, side)) is not None:
                    grade = min(grade, compare("<=", side * slope(ZERO), side * tail))
    return grade


@meaning(notions.infimal_convolution)
def infimal_convolution(
    size: Number, domain: Domain, value: Functional, weight: Number, z: Entries
) -> Number:
    g = _on_line(size, value)
    return calculus.infimum(
        _on_line(size, domain), lambda t: g(t) + weight / 2 * (z(ZERO) - t) ** 2
    )
