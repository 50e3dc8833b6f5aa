"""Lipschitz, smoothness and curvature conditions, from the best constants of a function."""

from collections.abc import Callable
from itertools import pairwise

from flint import fmpq

from theorems.analysis.notions import continuous_on
from theorems.analysis.sums import VECTOR
from theorems.definitions import H
from theorems.experiments.meanings.analysis import bends, is_continuous
from theorems.multiclass.definitions import sum_to_zero, unconstrained
from theorems.multiclass.families import notions as families
from theorems.multiclass.families.regular import by_sum
from theorems.oracle import variance
from theorems.rates.constants import has_rate
from theorems.smoothness import notions
from verify.experiments import calculus
from verify.experiments.construction import ValueBuilder
from verify.experiments.evaluate import call, remembered
from verify.experiments.numbers import ONE, ZERO, Number, compare, power, rationals, sign
from verify.experiments.piecewise import Piecewise, RealFunction, tabulate
from verify.experiments.registry import generator, meaning
from verify.experiments.sweep import Unsweepable
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of, meter
from verify.experiments.values import Collection, rational
from verify.logic import BOOL, function

Reals = Callable[[Number], Grade]
_STEP = fmpq(1, 2**30)
_GAPS = (*rationals("1 1/2 1/10 1/1000"), fmpq(1, 10**12), fmpq(1, 10**400))


def _derivative(g: Piecewise) -> Piecewise:
    """At a break it is the derivative from the right."""
    pieces = [piece.derivative() for piece in g.pieces]
    return Piecewise(g.breaks, [p(t) for p, t in zip(pieces[1:], g.breaks, strict=True)], pieces)


def _steepest(g: Piecewise, domain: Reals = lambda _: CERTAIN) -> Number | None:
    """The least Lipschitz constant of a continuous g. It is None if there is none."""
    slope = _derivative(g)
    try:
        return -calculus.infimum(domain, lambda t: -abs(slope(t)))
    except Undecided:
        return None


def _at_least(bound: Number, best: Number | None) -> Grade:
    return -CERTAIN if best is None else compare(">=", bound, best)


def _lipschitz_constant(g: RealFunction) -> Number | None:
    return _steepest(table) if is_continuous(table := tabulate(g)) else None


def _smoothness_constant(g: RealFunction) -> Number | None:
    try:
        table = tabulate(g)
    except Unsweepable:

        def curvature(t: Number) -> Number:
            return abs(g(t + _STEP) + g(t - _STEP) - 2 * g(t)) / _STEP**2

        meter.estimated = True
        if not curvature(fmpq(-60)) + curvature(fmpq(60)) < 10**9:
            return None
        return -calculus.infimum(lambda t: compare("<=", abs(t), 60), lambda t: -curvature(t))
    return _lipschitz_constant(_derivative(table)) if is_continuous(table) else None


@meaning(notions.lipschitz)
def lipschitz(g: RealFunction, bound: Number) -> Grade:
    return _at_least(bound, remembered(_lipschitz_constant, g))


@meaning(notions.smooth)
def smooth(g: RealFunction, bound: Number) -> Grade:
    return _at_least(bound, remembered(_smoothness_constant, g))


def _inside(radius: Number) -> Reals:
    if rational(radius) <= 0:
        raise Unsuitable
    return lambda t: compare("<", abs(t), radius)


@meaning(variance.lipschitz_within)
def lipschitz_within(g: RealFunction, bound: Number, radius: Number) -> Grade:
    steepest = _steepest(tabulate(g), _inside(radius))
    return min(call(continuous_on, g, -radius, radius), _at_least(bound, steepest))


@meaning(variance.strongly_convex_within)
def strongly_convex_within(g: RealFunction, modulus: Number, radius: Number) -> Grade:
    inside, table = _inside(radius), tabulate(g)
    if -1 in bends(table):
        raise Unsuitable
    return compare("<=", modulus, calculus.infimum(inside, _derivative(_derivative(table))))


def _continuous_table(g: RealFunction) -> Piecewise:
    if not is_continuous(table := tabulate(g)):
        raise Unsuitable
    return table


@meaning(families.rounded, costly=True)
def rounded(g: RealFunction, domain: Reals) -> Grade:
    """No convex kink touches the set. How g grows far out is not examined."""
    table = _continuous_table(g)
    kinks = [
        t
        for t, (before, after) in zip(table.breaks, pairwise(table.pieces), strict=True)
        if before.derivative()(t) < after.derivative()(t)
    ]
    touched = any(domain(t + side * _STEP) > 0 for t in kinks for side in (-1, 0, 1))
    return at_most(SAMPLED, grade_of(not touched))


@meaning(families.steep, costly=True)
def steep(g: RealFunction, domain: Reals) -> Grade:
    slope = _derivative(_continuous_table(g))
    try:
        fall = calculus.infimum(domain, lambda t: -max(slope(t), slope(t + _STEP)))
    except Undecided:
        return -SAMPLED
    return at_most(SAMPLED, compare(">", fall, ZERO))


@meaning(by_sum)
def limited_by_sum(size: Number, scores: object) -> bool:
    """With two labels or more, infinitely many scores share each sum."""
    if isinstance(scores, Collection) and scores.complete and rational(size) >= 2:
        return not scores.members
    raise Unsuitable


@generator(function(VECTOR, BOOL), priority=1)
def scores_with_any_split(builder: ValueBuilder) -> object:
    if (given := builder.given(by_sum)) is None:
        return None
    return builder.value(builder.pick((unconstrained, sum_to_zero(given[0]))))


@meaning(has_rate)
def rate(phi: RealFunction, factor: Number, exponent: Number) -> Grade:
    """A rate is decided close to η = ½, where no usual sample lies."""
    if not sign(exponent):
        raise Unsuitable
    grades = []
    for gap in _GAPS:
        gain = phi(ZERO) - call(H, phi, (ONE + gap) / 2)
        if abs(compare(">", gain, ZERO)) == CERTAIN:
            grades.append(compare("<=", gap, factor * power(gain, 1 / exponent)))
    return min(SAMPLED, *grades) if grades else 0
