"""The signs that a sum may take, as far as they can be seen at a glance. They show dead branches,
and where a logarithm or a power may be split."""

from fractions import Fraction
from functools import lru_cache
from itertools import product as choices
from typing import TypeAlias

from verify.read.code.numbers import evaluate
from verify.read.code.sums import Atom, Monomial, Sum, applied, inner, number, without_denominators

Signs: TypeAlias = frozenset[int]
POSITIVE, NEGATIVE, NULL = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONPOSITIVE, ANY = POSITIVE | NULL, NEGATIVE | NULL, frozenset({-1, 0, 1})
_NEGLIGIBLE = 1e-60
_MOST_SPLITS = 3


@lru_cache(maxsize=10_000)
def atom_signs(atom: Atom) -> Signs:
    parts = atom.parts
    match atom.kind:
        case "exp" | "cosh" | "pi":
            return POSITIVE
        case "base" | "tanh" | "sinh" | "atan" | "erf":
            return signs(parts[0])
        case "log":
            return signs(parts[0] - number(1))
        case "abs":
            return frozenset(map(abs, signs(parts[0])))
        case "max" | "min":
            pick = max if atom.kind == "max" else min
            found = signs(parts[0])
            for part in parts[1:]:
                found = frozenset(map(pick, choices(found, signs(part))))
            return found
        case "piecewise":
            return frozenset().union(*map(signs, parts))
    return ANY


def _term_signs(monomial: Monomial, coefficient: Fraction) -> Signs:
    found = POSITIVE if coefficient > 0 else NEGATIVE
    for atom, exponent in monomial:
        own = atom_signs(atom)
        if exponent.denominator > 1 or exponent.numerator % 2 == 0:
            own = frozenset(map(abs, own))
        found = frozenset(a * b for a in found for b in own)
    return found


def _termwise(value: Sum) -> Signs:
    found = NULL
    for term in value.terms.items():
        pairs = choices(found, _term_signs(*term))
        found = frozenset().union(*(ANY if a * b < 0 else {a or b} for a, b in pairs))
    return found


@lru_cache(maxsize=10_000)
def signs(value: Sum, splits: int = _MOST_SPLITS) -> Signs:
    """Every sign that it takes where it is defined, and perhaps more."""
    if (found := _termwise(value)) != ANY:
        return found
    if not any(atom.formula.variables for atom in value.atoms):
        size = evaluate(value.formula, {})
        return POSITIVE if size > _NEGLIGIBLE else NEGATIVE if size < -_NEGLIGIBLE else ANY
    top, below = without_denominators(value)
    cleared = below and all(atom_signs(atom) == POSITIVE for atom in below)
    if cleared and (found := _termwise(top)) != ANY:
        return found
    if (found := _through_logarithm(value)) != ANY:
        return found
    for atom in value.atoms if splits else ():
        linear = all(dict(monomial).get(atom, 1) == 1 for monomial in value.terms)
        if linear and atom.kind in ("max", "min", "piecewise", "tanh", "erf"):
            ends = (number(-1), number(1)) if atom.kind in ("tanh", "erf") else atom.parts
            cases = [signs(value.replaced(atom, end), splits - 1) for end in ends]
            return _among(atom, value, cases)
    return ANY


def _among(atom: Atom, value: Sum, cases: list[Signs]) -> Signs:
    """The signs of a sum that is linear in the atom, from those at each of its branches or ends."""
    found: Signs = frozenset().union(*cases)
    if atom.kind in ("tanh", "erf"):
        return ANY if {-1, 1} <= found else found
    slope = (value.replaced(atom, number(1)) - value.replaced(atom, number(0))).rational
    if atom.kind == "piecewise" or not slope:
        return found
    if (atom.kind == "max") == (slope > 0):
        return frozenset(sign for sign in found if sign >= max(map(min, cases)))
    return frozenset(sign for sign in found if sign <= min(map(max, cases)))


def _through_logarithm(value: Sum) -> Signs:
    """c·(log B - t) has the sign of c·(B - exp(t)), which shows that cross-entropy is positive."""
    for atom in value.atoms:
        if atom.kind == "log" and (c := value.terms.get(frozenset({(atom, Fraction(1))}))):
            t = atom**1 - value.scaled(1 / c)
            if (level := t.rational) is not None:
                gap = atom.parts[0] - applied("exp", number(1)) ** level
                return frozenset(s if c > 0 else -s for s in signs(gap))
            for part, weight in atom.parts[0].terms.items():
                if all(a.kind == "exp" for a, _ in part) and inner(part) == t and weight >= 1:
                    rest = atom.parts[0] - Sum([(part, Fraction(1))])
                    return frozenset(s if c > 0 else -s for s in _termwise(rest))
    return ANY
