"""Plans that reshape a goal: the exponential or logarithm of both sides, or a sum in parts."""

from collections.abc import Iterator
from fractions import Fraction

from verify.search.reals.context import Context
from verify.search.reals.plans import Plan, scale, tentative
from verify.search.reals.points import simplest, to_rational
from verify.search.reals.spans import span_of
from verify.trusted.reals.forms import ONE, Form
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import NONNEGATIVE, POSITIVE

_HIGHEST_POWER = 12
_SLACKS = (Fraction(1, 10**6), Fraction(1, 10**30))


def by_exponentials(goal: Sign) -> Iterator[Plan]:
    """A sum of logarithms with small rational weights is the logarithm of a product."""
    terms = goal.form.top
    moving = [key for key in terms if not goal.form.variables or any(a.variables for a, _ in key)]
    logs = [key for key in moving if len(key) == 1 and (key[0][0].kind, key[0][1]) == ("log", 1)]
    if goal.form.bottom != ONE.top or not logs or logs != moving:
        return
    weights = [abs(terms[key]) for key in logs]
    unit = min(weights)
    for weight in weights:
        unit /= (weight / unit).q
    if max(weights) / unit <= _HIGHEST_POWER:
        yield tentative(scale(Form({(): 1 / unit}), Plan("exponentiate")))


def by_logarithms(goal: Sign) -> Iterator[Plan]:
    """Compare the one term that holds a power with a variable exponent with all the others."""
    powers = {
        key: weight
        for key, weight in goal.form.top.items()
        if any(atom.kind == "exp" and len(atom.argument.atoms) > 1 for atom, _ in key)
    }
    if not 0 < len(powers) <= 2 or goal.form.bottom != ONE.top:
        return
    for key, weight in powers.items():
        term = Form({key: weight})
        part = term if goal.region.signs(term) == POSITIVE else goal.form - term
        if len(powers) == 1 or len(goal.form.top) == 2:
            yield tentative(Plan("logarithms", {"part": part}))
            return


def by_separation(context: Context, goal: Sign) -> Iterator[Plan]:
    """Bound a summand in a variable of its own, whose minimum has no closed form."""
    if goal.form.bottom != ONE.top or goal.wanted not in (POSITIVE, NONNEGATIVE):
        return
    for name in sorted(goal.form.variables):
        own = Form(
            {key: c for key, c in goal.form.top.items() if any(name in a.variables for a, _ in key)}
        )
        if any(name in f.variables and len(f.variables) > 1 for f in (own, *goal.region.facts)):
            continue
        turns = context.zeros.of(own.derivative(name), span_of(goal.region, name))
        values = [to_rational(context.zeros.value(own, name, turn.near, 120)) for turn in turns]
        least = min((value for value in values if value is not None), default=None)
        if least is not None and any(turn.exact is None for turn in turns):
            for slack in _SLACKS:
                part = own - simplest(least - 2 * slack, least - slack)
                yield tentative(Plan("addend", {"part": part, "known": POSITIVE}))
            return
