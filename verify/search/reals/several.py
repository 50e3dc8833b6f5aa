"""Plans for a goal in several variables."""

from collections.abc import Iterator

from verify.search.reals.algebra import (
    FULL_EFFORT,
    TINY_EFFORT,
    by_solver,
    is_algebraic,
    multiples_of_facts,
    to_core,
)
from verify.search.reals.boxes import by_bisection
from verify.search.reals.context import Context
from verify.search.reals.descent import descend
from verify.search.reals.estimates import by_one_term, by_rational_bounds
from verify.search.reals.plans import Plan, forget, have, tentative
from verify.search.reals.rewriting import by_exponentials, by_logarithms, by_separation
from verify.search.reals.sweeps import by_sign_of, sweeps
from verify.trusted.reals.forms import ONE, Form
from verify.trusted.reals.polynomials import Exponent
from verify.trusted.reals.rules import Goal, Sign
from verify.trusted.reals.signs import ANY, NONZERO, NULL

_FEW_BOXES, _MANY_BOXES = 60, 4_000
_LONG, _HIGH_DEGREE = 40, 12


def plans(context: Context, goal: Sign) -> Iterator[Plan]:
    algebraic = is_algebraic(goal)
    # High powers fill a denominator with terms, of which only the sign matters.
    if len(goal.form.bottom) > _LONG and (factor := to_core(goal)) != ONE:
        yield Plan("scale", {"factor": factor})
        return
    if algebraic:
        yield from by_solver(context, goal, TINY_EFFORT)
        descend(context, goal)
        if _degree(goal.form) > _HIGH_DEGREE:
            yield from sweeps(context, goal)[:2]
        yield from by_solver(context, goal)
    if not context.points(goal.region, goal.form):
        yield from contradictions(context, goal)
    if goal.form.is_zero:
        return
    yield from map(tentative, _by_factors(context, goal))
    if not algebraic and all(atom.kind == "exp" for atom in goal.form.atoms if atom.variables):
        yield from by_solver(context, goal)
    yield from by_exponentials(goal)
    yield from by_separation(context, goal)
    yield from by_one_term(context, goal)
    compact = all(
        name in goal.region.box and all(end.is_finite() for end in goal.region.box[name])
        for name in goal.form.variables
    )
    if compact:
        yield from by_bisection(context, goal, _FEW_BOXES)
    calculus = sweeps(context, goal)
    yield from calculus[:1]
    descend(context, goal)
    yield from by_logarithms(goal)
    yield from calculus[1:2]
    yield from by_rational_bounds(context, goal)
    yield from calculus[2:]
    yield from multiples_of_facts(context, goal)
    yield from by_solver(context, goal, FULL_EFFORT) if algebraic else by_solver(context, goal)
    yield from by_bisection(context, goal, _MANY_BOXES if compact else _FEW_BOXES)


def _degree(form: Form) -> Exponent:
    return max((q for key in form.top for _, q in key), default=0)


def contradictions(context: Context, goal: Goal) -> Iterator[Plan]:
    """For a region that seems empty: prove from the other facts that one of them fails."""
    for fact, known in sorted(reversed(goal.region.facts.items()), key=lambda f: f[1] != NULL):
        if not context.signs(goal.region.forget(fact), fact) & known:
            yield tentative(have(fact, ANY - known, by=forget(fact)))


def _by_factors(context: Context, goal: Sign) -> Iterator[Plan]:
    """Settle the sign of one factor, if the form has several or must only avoid 0."""
    unsettled = goal.region.unsettled(goal.form)[1]
    if goal.wanted == NONZERO and len(seen := context.signs(goal.region, goal.form)) == 1:
        yield have(goal.form, seen)
    if goal.wanted == NULL:
        return
    if len(unsettled) == 1 and unsettled[0][1] == 1:
        return
    for base, count in unsettled:
        possible, seen = goal.region.signs(base), context.signs(goal.region, base)
        if 0 in goal.wanted and (count % 2 == 0 or not possible >= NONZERO):
            continue
        if len(seen) == 1:
            yield have(base, seen | (goal.wanted & NULL))
        elif 0 not in goal.wanted and 0 in possible:
            yield have(base, NONZERO)
        else:
            yield by_sign_of(goal.region, base)
        return
