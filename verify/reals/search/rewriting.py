"""Plans that take the exponential or the logarithm of both sides."""

from collections.abc import Iterator

from verify.reals.forms import ONE, Form
from verify.reals.rules import Sign
from verify.reals.search.plans import Plan, scale, tentative
from verify.reals.signs import POSITIVE

_HIGHEST_POWER = 12


def by_exponentials(goal: Sign) -> Iterator[Plan]:
    """A sum of logarithms with small rational weights is the logarithm of a product."""
    weights = [
        abs(weight)
        for key, weight in goal.form.top.items()
        if len(key) == 1 and (key[0][0].kind, key[0][1]) == ("log", 1) and key[0][0].variables
    ]
    moving = [key for key in goal.form.top if any(atom.variables for atom, _ in key)]
    if goal.form.bottom != ONE.top or not weights or len(weights) < len(moving):
        return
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
