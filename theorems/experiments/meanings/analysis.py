"""The notions of real analysis, read from a function's pieces instead of from ε and δ."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from flint import fmpq

from theorems.analysis import notions
from verify.experiments import calculus
from verify.experiments.evaluate import remembered
from verify.experiments.numbers import ONE, ZERO, Number, compare, estimate, rationals, sign
from verify.experiments.piecewise import Piecewise, RealFunction, polynomial, tabulate
from verify.experiments.quantifiers import superset
from verify.experiments.registry import meaning
from verify.experiments.sweep import Unsweepable, sweep
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most
from verify.experiments.truth import grade_of, meter
from verify.experiments.values import Collection, Naturals, ParametricSet, rational

_GRID = list(rationals("-9 -3 -3/2 -1 -1/2 0 1/3 1 2 4 9"))
_UNIT_GRID = list(rationals("0 1/5 1/2 4/5 1"))


@meaning(notions.natural)
def natural() -> Collection:
    return _NATURALS


_NATURALS = Naturals()


@meaning(notions.inf_predictors)
@meaning(notions.inf_vectors)
def least_member(domain: Callable[[Any], Grade], value: Callable[[Any], Number]) -> Number:
    whole = superset(domain)
    if isinstance(whole, ParametricSet):
        path, allowed = whole.path, whole.allowed
        return calculus.infimum(
            lambda t: -CERTAIN if allowed(t) < 0 else domain(path(t)), lambda t: value(path(t))
        )
    if whole is None or not whole.complete:
        raise Undecided
    return calculus.least([value(m) for m in whole.members if calculus.belongs(domain, m)])


@meaning(notions.inf, costly=True)
def inf(domain: Callable[[Number], Grade], value: RealFunction) -> Number:
    if (whole := superset(domain)) and whole.complete:
        return least_member(domain, value)
    if domain is _NATURALS:  # only a sequence that seems to settle at once has a known infimum
        *first, late, later = map(value, rationals("0 1 2 9"))
        if compare("=", late, later) <= 0:
            raise Undecided
        return estimate(calculus.least([*first, late]))
    return calculus.infimum(domain, value)


def _equal(left: Number | None, right: Number) -> Grade:
    return -CERTAIN if left is None else compare("=", left, right)


def only(value: Number | None) -> Collection:
    """The set of one number, or of none. An ∃ over it needs no search for an irrational witness."""
    members = [] if value is None else [value]
    return Collection(members, lambda other: _equal(value, other), complete=True)


@meaning(notions.limit_at_infinity)
def limit_at_infinity(g: RealFunction) -> Collection:
    return only(calculus.limit_at(g, 1))


@meaning(notions.limit_at_minus_infinity)
def limit_at_minus_infinity(g: RealFunction) -> Collection:
    return only(calculus.limit_at(g, -1))


# A rational function has the same limit along the natural numbers, and any other is estimated.
meaning(notions.tends_to)(limit_at_infinity)


@meaning(notions.has_derivative)
def has_derivative(g: RealFunction, t: Number) -> Collection:
    (after, right), (before, left) = (calculus.one_sided(g, t, side) for side in (1, -1))
    if right is None:
        return only(None)
    grade = min(_equal(after, g(t)), _equal(before, g(t)), _equal(left, right))
    if not grade:
        raise Undecided
    meter.estimated |= abs(grade) < CERTAIN
    return only(right if grade > 0 else None)


def _slope(g: RealFunction, t: Number, side: int) -> Number:
    if remembered(convex, g) <= 0:
        raise Unsuitable
    if (slope := calculus.one_sided(g, t, side)[1]) is None:
        raise Undecided
    return slope


@meaning(notions.right_slope)
def right_slope(g: RealFunction, t: Number) -> Number:
    return _slope(g, t, 1)


@meaning(notions.left_slope)
def left_slope(g: RealFunction, t: Number) -> Number:
    return _slope(g, t, -1)


@meaning(notions.subgradient)
def subgradient(g: RealFunction, t: Number, d: Number) -> Grade:
    return min(compare("<=", left_slope(g, t), d), compare("<=", d, right_slope(g, t)))


def is_continuous(g: Piecewise, low: Number | None = None, high: Number | None = None) -> bool:
    """Whether g is continuous on [low, high]."""
    return all(
        piece.limit(point) == value
        for point, value, pieces in zip(g.breaks, g.values, pairwise(g.pieces), strict=True)
        for piece, outside in zip(pieces, (low, high), strict=True)
        if (low is None or low <= point <= high) and point != outside
    )


@meaning(notions.continuous_on, costly=True)
def continuous_on(g: RealFunction, a: Number, b: Number) -> Grade:
    if rational(a) >= rational(b):
        return CERTAIN
    try:
        return grade_of(is_continuous(tabulate(g, a, b), a, b))
    except Unsweepable:
        points = [(a, 1), ((a + b) / 2, 1), ((a + b) / 2, -1), (b, -1)]
        grades = (_equal(calculus.one_sided(g, t, side)[0], g(t)) for t, side in points)
        return at_most(SAMPLED, min(grades))


def bends(g: Piecewise, low: Number | None = None, high: Number | None = None) -> set[int]:
    """The signs of g″, with −1 for a jump or a fall in slope. The ends must be breaks, or None."""
    found = set() if is_continuous(g, low, high) else {-1}
    for start, end, piece, _ in g.intervals():
        if low is None or (start is not None and end is not None):
            found |= calculus.signs(piece.derivative().derivative(), start, end)
    for point, (before, after) in zip(g.breaks, pairwise(g.pieces), strict=True):
        if -1 not in found and point not in (low, high):
            found |= {-1} if after.derivative()(point) < before.derivative()(point) else set()
    return found


def _slopes_rise(relation: str, g: RealFunction, grid: list[Number]) -> Grade:
    slopes = calculus.chord_slopes(g, grid)
    return min(SAMPLED, *(compare(relation, *pair) for pair in pairwise(slopes)))


@meaning(notions.convex, costly=True)
def convex(g: RealFunction) -> Grade:
    try:
        return grade_of(-1 not in bends(tabulate(g)))
    except Unsweepable:
        return _slopes_rise("<=", g, _GRID)


@meaning(notions.strictly_convex, costly=True)
def strictly_convex(g: RealFunction) -> Grade:
    try:
        return grade_of(bends(tabulate(g)) == {1})
    except Unsweepable:
        return _slopes_rise("<", g, _GRID)


@meaning(notions.nonincreasing, costly=True)
def nonincreasing(g: RealFunction) -> Grade:
    try:
        table = tabulate(g)
    except Unsweepable:
        return min(SAMPLED, *(compare("<=", s, ZERO) for s in calculus.chord_slopes(g, _GRID)))
    if any(1 in calculus.signs(piece.derivative(), a, b) for a, b, piece, _ in table.intervals()):
        return -CERTAIN
    for t, value, pieces in zip(table.breaks, table.values, pairwise(table.pieces), strict=True):
        before, after = (piece.limit(t) for piece in pieces)
        if before is None or after is None or not before >= value >= after:
            return -CERTAIN
    return CERTAIN


@meaning(notions.nondecreasing)
def nondecreasing(g: RealFunction) -> Grade:
    return nonincreasing(lambda t: -g(t))


def _lower_hull(points: list[tuple[Number, Number]]) -> Piecewise:
    hull: list[tuple[Number, Number]] = []
    for t, height in points:
        while len(hull) > 1:
            (r, u), (s, v) = hull[-2:]
            if (v - u) * (t - s) < (height - v) * (s - r):
                break
            hull.pop()
        hull.append((t, height))
    lines = [
        polynomial((u * t - v * s) / (t - s), (v - u) / (t - s))
        for (s, u), (t, v) in pairwise(hull)
    ]
    breaks, values = zip(*hull, strict=True)
    return Piecewise(breaks, values, [lines[0], *lines, lines[-1]])


def _convexified(g: RealFunction) -> RealFunction | None:
    """g itself if it is convex, or else the hull of its corners if that lies below it."""
    try:
        table = tabulate(lambda t: g(t), ZERO, ONE)
    except Unsweepable:
        meter.estimated = True
        return g if _slopes_rise("<=", g, _UNIT_GRID) > 0 else None
    if -1 not in bends(table, ZERO, ONE):
        return table
    corners = []
    for t, value in zip(table.breaks, table.values, strict=True):
        limits = [table.beside(t, side).limit(t) for side, end in ((-1, 0), (1, 1)) if t != end]
        corners.append((t, min([value, *(limit for limit in limits if limit is not None)])))
    hull = _lower_hull(corners)
    below = all(span.value != -1 for span in sweep(lambda t: sign(table(t) - hull(t)), ZERO, ONE))
    return hull if below else None


@meaning(notions.envelope)
def envelope(g: RealFunction, t: Number) -> Number:
    if sign(t) < 0 or sign(t - fmpq(1)) > 0 or (found := remembered(_convexified, g)) is None:
        raise Undecided
    return found(t)
