"""Plans in several variables that give a little away, to be left with something simpler."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from verify.search.deadline import OutOfTime, time_limit
from verify.search.reals.algebra import by_solver
from verify.search.reals.context import Context
from verify.search.reals.equations import solutions
from verify.search.reals.plans import LAST, Counterexample, Plan, have, split, tentative
from verify.search.reals.points import has_sign
from verify.trusted.reals.elementary import logarithm
from verify.trusted.reals.forms import ONE, ZERO, Form, by_power, total, variable
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, is_strict

_MOST_TERMS = 5
_HIGHEST_ORDER = 4
_STUCK_SECONDS = 5


def by_one_term(context: Context, goal: Sign) -> Iterator[Plan]:
    """Of several powers with variable exponents, one may outweigh the negative term by itself."""
    form, region = goal.form, goal.region
    if form.bottom != ONE.top or not 2 < form.size <= _MOST_TERMS or 1 not in goal.wanted:
        return
    if not any(atom.kind == "exp" and len(atom.variables) > 1 for atom in form.atoms):
        return
    terms = [Form({key: coefficient}) for key, coefficient in form.top.items()]
    positive = [term for term in terms if region.signs(term) == POSITIVE]
    rest, points = form - total(positive), context.points(region, form)
    context.work.spend(len(points) * form.size / 20)
    enough = {
        term: {n for n, point in enumerate(points) if not has_sign(term + rest, point, NEGATIVE)}
        for term in positive
    }
    if len(positive) < 2 or len(set().union(*enough.values())) < len(points):
        return
    for term in positive:
        if len(enough[term]) == len(points):
            yield tentative(Plan("addend", {"part": form - rest - term, "known": POSITIVE}))
            return
    for first, second in combinations(positive, 2):
        ratio = logarithm(first / second, region.signs)
        for name in sorted(ratio.variables):
            for point in solutions(ratio, name, region.signs):
                if context.signs(region, variable(name) - point) == NONZERO:
                    yield tentative(split(name, point))
                    return


def by_rational_bounds(context: Context, goal: Sign) -> Iterator[Plan]:
    """Put Padé approximants for the logarithms, which leaves a goal in real algebra.

    They are exact where the argument is 1, and logarithms with one weight share an argument, so a
    divergence stays tight where its two distributions agree.
    """
    form, region = goal.form, goal.region
    moving = [atom for atom in form.all_atoms if atom.variables and atom.kind != "var"]
    if not moving or any(a.kind != "log" for a in moving) or 1 not in goal.wanted:
        return
    arguments: dict[Form, Form] = {}  # by the weight of their logarithm, which is positive
    for atom in (atom for atom in form.atoms if atom.kind == "log"):
        parts = by_power(form.top, atom)
        weight = parts.get(1, ZERO) / form.denominator
        if parts.keys() - {0, 1} or any(a.kind == "log" for a in weight.atoms):
            return
        if not is_strict(sign := region.signs(weight)):
            return
        weight *= min(sign)
        arguments[weight] = arguments.get(weight, ONE) * atom.argument ** min(sign)
    points = context.points(region, form)
    for order in range(1, _HIGHEST_ORDER + 1):
        given_away = [
            weight * (logarithm(argument, region.signs) + _above_log(1 / argument, order))
            for weight, argument in arguments.items()
        ]
        left = form - total(given_away)
        context.work.spend(left.size * (1 + len(points) / 100))
        if not any(has_sign(left, p, NEGATIVE) for p in points) and _holds(context, goal, left):
            plan = None
            for part in given_away:
                plan = Plan("addend", {"part": part, "known": NONNEGATIVE}, {LAST: plan})
            for bottom in (part.denominator for part in given_away):
                if is_strict(seen := context.signs(region, bottom)):
                    plan = have(bottom, seen, plan)
            if plan is not None:
                yield tentative(plan)


def _holds(context: Context, goal: Sign, form: Form) -> bool:
    # On some polynomials z3 stops counting its work, and only the clock ends the call.
    with suppress(Counterexample, OutOfTime), time_limit(_STUCK_SECONDS):
        return any(by_solver(context, replace(goal, form=form)))
    return False


def _above_log(x: Form, order: int) -> Form:
    """A convergent of the continued fraction of log x that is at least log x, for all x > 0."""
    tail = ZERO
    for k in range(2 * order - 1, 1, -1):
        tail = (x - 1) * (k // 2) ** 2 / (k + tail)
    return (x - 1) / (1 + tail)
