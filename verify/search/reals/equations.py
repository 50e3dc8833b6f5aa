"""Closed forms for the zeros of a form. They are candidates: some may be spurious or undefined."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.search.reals.points import Point
from verify.trusted.errors import Rejected
from verify.trusted.reals.balls import Valuation
from verify.trusted.reals.elementary import Oracle, logarithm, power, substitute
from verify.trusted.reals.forms import ONE, ZERO, Atom, Form, by_power, exponential, lift, variable
from verify.trusted.reals.intervals import precision
from verify.trusted.reals.polynomials import Exponent, Monomial, Polynomial, ordered
from verify.trusted.reals.signs import NONNEGATIVE, NONPOSITIVE

_HALF = Fraction(1, 2)
_DEEPEST = 5
_SMALL, _LARGEST = 25, 60


def solutions(form: Form, name: str, oracle: Oracle, depth: int = 0) -> list[Form]:
    """Values of the variable, found by undoing one function at a time."""
    if name not in form.variables or depth > _DEEPEST or form.size > _LARGEST:
        return []
    _, key, powers = form.factors
    bases = [atom**1 for atom, q in key if q > 0 and atom.kind not in ("exp", "root")]
    found: list[Form] = []
    for base in bases + [base for base, count in powers if count > 0]:
        if line := base.affine(name):
            found.append(-line[1] / line[0])
        elif name in base.variables:
            with suppress(Rejected):
                for simpler in _simpler_equations(base, name, oracle):
                    found += solutions(simpler, name, oracle, depth + 1)
    return list(dict.fromkeys(found))


def guessed_zeros(form: Form, name: str, oracle: Oracle, trial: Point) -> list[Form]:
    """The natural values of the variable at which the form vanishes identically.

    Most are ruled out cheaply at the trial point.
    """
    others = [variable(other) for other in sorted(form.variables - {name})]
    guesses = [*others, ZERO, ONE, lift(_HALF), -ONE]
    guesses += [guess for other in others for guess in (-other, 1 - other, 1 / other)]
    for atom in form.all_atoms:
        if atom.kind != "var":
            guesses += solutions(atom.argument - int(atom.kind in ("log", "root")), name, oracle)
    found = [g for g in dict.fromkeys(guesses) if _vanishes(form, name, g, oracle, trial)]
    if len(found) == 1 and form.size <= _SMALL:
        # A form that is odd about its point of inflection has a zero there, and mirrored zeros.
        with suppress(Rejected):
            for centre in solutions(form.derivative(name).derivative(name), name, oracle):
                if centre not in found and _vanishes(form, name, centre, oracle, trial):
                    mirrored = 2 * centre - found[0]
                    found += [centre, mirrored][
                        : 1 + _vanishes(form, name, mirrored, oracle, trial)
                    ]
    return found


def _vanishes(form: Form, name: str, value: Form, oracle: Oracle, trial: Point) -> bool:
    with precision(128):
        balls = {other: Valuation().of(trial[other]) for other in form.variables}
        if not Valuation({**balls, name: Valuation(balls).of(value)}).of(form).contains(0):
            return False
    try:
        return substitute(form, name, value, oracle).is_zero
    except Rejected:
        return False


def by_moving_part(form: Form, name: str) -> dict[Monomial, Form]:
    """The numerator's coefficient of each monomial in the atoms that hold the variable."""
    groups: dict[Monomial, Polynomial] = {}
    for key, coefficient in ordered(form.top):
        moving = tuple(part for part in key if name in part[0].variables)
        fixed = tuple(part for part in key if name not in part[0].variables)
        groups.setdefault(moving, {})[fixed] = coefficient
    return {moving: Form(fixed) for moving, fixed in groups.items()}


def _simpler_equations(base: Form, name: str, oracle: Oracle) -> Iterator[Form]:
    atoms = [atom for atom in base.atoms if name in atom.variables]
    groups = by_moving_part(base, name)
    if len(atoms) == 1:
        step, values = _powers_solved(by_power(base.top, atoms[0]), oracle)
        for value in values:
            yield from _undone(atoms[0], step, value, oracle)
    elif all(len(key) == 1 and (key[0][0].kind, key[0][1]) == ("log", 1) for key in groups if key):
        yield exponential(base / next(weight for key, weight in groups.items() if key)) - 1
    elif len(groups) == 2 and any(atom.kind in ("exp", "root") for atom in atoms):
        (first, a), (second, b) = groups.items()
        if not oracle(a * b) <= NONNEGATIVE:
            ratio = Form({first: ONE.top[()]}) / Form({second: ONE.top[()]})
            yield logarithm(ratio, oracle) - logarithm(-b / a, oracle)
    else:
        for atom in reversed(atoms):
            parts = by_power(base.top, atom)
            if atom.kind == "root" and parts.keys() == {0, _HALF}:
                yield parts[0] ** 2 - parts[_HALF] ** 2 * atom.argument
                break


def _powers_solved(parts: dict[Exponent, Form], oracle: Oracle) -> tuple[Exponent, list[Form]]:
    """s and the values of t**s, for a binomial or a quadratic with these coefficients of t."""
    exponents = sorted(parts)
    if len(exponents) == 1:
        return 1, [ZERO]
    step, coefficients = exponents[1] - exponents[0], [parts[q] for q in exponents]
    if len(exponents) == 2:
        return step, [-coefficients[0] / coefficients[1]]
    if len(exponents) > 3 or exponents[2] - exponents[1] != step:
        return step, []
    c, b, a = coefficients
    discriminant = b * b - 4 * a * c
    if oracle(discriminant) <= NONPOSITIVE:
        return step, [-b / (2 * a)] if discriminant.is_zero else []
    spread = power(discriminant, _HALF, oracle)
    return step, [(-b + spread) / (2 * a), (-b - spread) / (2 * a)]


def _undone(atom: Atom, step: Exponent, value: Form, oracle: Oracle) -> Iterator[Form]:
    """Equations in the atom's argument that follow from atom**step = value."""
    negative = oracle(value) <= NONPOSITIVE
    if atom.kind in ("exp", "root"):
        if not negative and atom.kind == "exp":
            yield atom.argument * step - logarithm(value, oracle)
        elif not negative:
            yield atom.argument - power(value, 1 / Fraction(step), oracle)
        return
    if step == 1:
        levels = [value]
    elif negative:
        levels = [-power(-value, 1 / Fraction(step), oracle)] if step % 2 == 1 else []
    else:
        level = power(value, 1 / Fraction(step), oracle)
        levels = [level, -level] if step % 2 == 0 else [level]
    for level in levels:
        if atom.kind == "var":
            yield atom**1 - level
        elif atom.kind == "log":
            yield atom.argument - exponential(level)
        elif atom.kind in ("sin", "cos"):
            return
        elif level.is_zero:
            yield atom.argument
        else:
            for other in level.atoms:
                if other.kind == atom.kind and level in (other**1, -(other**1)):
                    yield atom.argument - other.argument * (level / other**1)
