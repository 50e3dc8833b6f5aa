"""What derivatives show of a function of one variable: that it rises, or stays near a tangent."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from verify.search.calculus.algebra import differentiate, switch
from verify.search.calculus.assumptions import Assumptions, relieved
from verify.search.calculus.derivatives import derivative, slope
from verify.search.tactics.language import between, eq, lam, maximum, minimum, strictly_between
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.ranges import HIGH, grid
from verify.search.targets.smooth.reasoning import (
    EFFORT,
    elementary,
    following,
    instantiated,
    linear,
    polynomial,
)
from verify.search.targets.smooth.shapes import ARGUMENT
from verify.search.targets.steps import cited, conjoin, for_all
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable

_FROM, _TO = variable("from·"), variable("to·")


def near_tangent(
    function: Term, side: int, bend: Fraction, ends: tuple[Term, Term], known: Sequence[Theorem]
) -> tuple[Term, Theorem]:
    """The slope at the first end, and ⊢ side·(change − slope·step) ≤ bend·step².

    The function is of `ARGUMENT`, and `known` has the same bounds on both ends.
    """
    own = (fact.formula for fact in known if fact.formula.args[0] == ends[0])
    interval = tuple(shapes.replaced(bound, {ends[0]: ARGUMENT}) for bound in own)
    tangent, law = _law(function, side, bend, interval)
    found = instantiated(law, {_FROM: ends[0], _TO: ends[1]}, following(known))
    return substitute(tangent, {ARGUMENT: ends[0]}), found


@lru_cache(maxsize=500)
def _law(
    function: Term, side: int, bend: Fraction, interval: tuple[Term, ...]
) -> tuple[Term, Theorem]:
    plain = _without_idle_kinks(function, interval)
    tangent = differentiate(plain, ARGUMENT)
    inside = {x: [rules.assume(_at(bound, x)) for bound in interval] for x in (_FROM, _TO)}
    known = [*inside[_FROM], *inside[_TO]]

    def claim(formula: Term) -> Term:
        gap = _at(formula, _TO) - _at(formula, _FROM) - _at(tangent, _FROM) * (_TO - _FROM)
        return side * gap <= bend * (_TO - _FROM) ** 2

    if shapes.has_kink(plain):
        found = elementary(claim(plain), *known)
    else:
        concave, rise = side * plain - bend * ARGUMENT**2, side * tangent - 2 * bend * ARGUMENT
        below = _below_tangent(concave, rise, interval, known)
        gap = below.formula.args[1] - below.formula.args[0]
        parts = [_at(plain, _FROM), _at(plain, _TO), _at(tangent, _FROM)]
        same = eq(claim(plain).args[1] - claim(plain).args[0], gap)
        found = linear(claim(plain), below, polynomial(same, hiding=parts))
    if plain != function:
        equal = [elementary(_at(eq(function, plain), x), *inside[x]) for x in inside]
        found = linear(claim(function), found, *equal)
    return tangent, found


def _at(formula: Term, point: Term) -> Term:
    return substitute(formula, {ARGUMENT: point})


def _below_tangent(
    function: Term, rise: Term, interval: Sequence[Term], known: Sequence[Theorem]
) -> Theorem:
    within = Assumptions(interval, EFFORT)
    g, h = lam(ARGUMENT, function), lam(ARGUMENT, rise)
    second = derivative(within, h, ARGUMENT)
    facts = derivative(within, g, ARGUMENT, rise), second, within.prove(slope(second) <= 0)
    span = between(minimum(_FROM, _TO), ARGUMENT, maximum(_FROM, _TO))
    inside = (linear(bound, rules.assume(span), *known) for bound in interval)
    bends = for_all([ARGUMENT], relieved(conjoin(*facts), *inside), [span])
    return cited(
        "targets.below-tangent", bends, g=g, h=h, u=lam(ARGUMENT, slope(second)), a=_FROM, b=_TO
    )


def rises(function: Term, ends: tuple[Term, Term], conditions: Sequence[Term]) -> Theorem:
    """⊢ the function of `ARGUMENT` is no greater at the first end than at the second.

    It assumes that the ends are in order, and that the conditions hold at both.
    """
    within, g = Assumptions(conditions, EFFORT), lam(ARGUMENT, function)
    found = derivative(within, g, ARGUMENT)
    known = [rules.assume(_at(condition, end)) for condition in conditions for end in ends]
    facts = [rules.assume(ends[0] <= ends[1])]
    for fact, span in ((found, between), (within.prove(slope(found) >= 0), strictly_between)):
        where = span(ends[0], ARGUMENT, ends[1])
        inside = (
            linear(c, rules.assume(where), *known) for c in conditions if ARGUMENT.free <= c.free
        )
        facts.append(for_all([ARGUMENT], relieved(fact, *inside), [where]))
    return cited(
        "calculus.rising", *facts, g=g, h=lam(ARGUMENT, slope(found)), a=ends[0], b=ends[1]
    )


def _without_idle_kinks(function: Term, interval: Sequence[Term]) -> Term:
    """With each maximum or the like that seems to keep to one branch replaced by that branch."""
    ends = {bound.op[0]: numeric.value(bound.args[1]) for bound in interval}
    points = {ARGUMENT: grid(ends.get(">"), ends.get("<"), 3)}
    while (kink := switch(function, ARGUMENT)) is not None:
        signs = np.unique(np.sign(numeric.values(kink.gap, points)))
        if len(signs) != 1 or not np.isfinite(signs[0]):
            break
        function = kink.piece(function, int(signs[0]))
    return function


def bend_of(function: Term, low: Fraction | None, high: Fraction | None) -> Fraction | None:
    """Half of what the second derivative seems to come up to. None if it seems unbounded."""
    found = []
    for reach, size in ((20, 2_001), (40, 24_001)):
        start = float(low) if low is not None else min(float(high or 0), 0) - reach
        stop = float(high) if high is not None else max(float(low or 0), 0) + reach
        points = np.linspace(np.longdouble(start), np.longdouble(stop), size)
        heights = numeric.values(function, {ARGUMENT: points})
        if not np.isfinite(heights).all() or start == stop:
            return None
        width = (points[1] - points[0]) ** 2
        noise = 16 * np.finfo(heights.dtype).eps * abs(heights).max()
        found.append(float(max(np.diff(heights, 2).max() - noise, 0) / width / 2))
    if found[1] > 1.2 * found[0] + 1e-6:
        return None
    exact = numeric.simple(found[0], 1e-7, 64)
    return numeric.rounded(max(found) * 1.05, HIGH) if exact is None else exact
