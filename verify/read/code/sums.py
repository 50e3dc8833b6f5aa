"""A normal form that stays readable: sums of products of powers, with no product multiplied out.

Exponentials are split into a factor for each term, and a factor that is common to a sum is taken
out of it. That is what cancels the shift of a stable softmax.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeAlias

from verify.read.code.source import Refusal
from verify.trusted.expr import ONE, ZERO, Expr, apply, exp, log, num, sqrt

_LONGEST = 20_000
_TIDY_NUMBER = 1000


@dataclass(frozen=True)
class Atom:
    """A variable, a function of `parts`, or for `base` the sum or number `parts[0]` itself."""

    formula: Expr
    kind: str
    parts: tuple[Sum, ...] = field(default=(), compare=False)

    @cached_property
    def order(self) -> tuple[int, str]:
        text = str(self.formula)
        if len(text) > _LONGEST:
            raise Refusal(f"the formula of one example is longer than {_LONGEST:,} characters")
        return len(text), text

    def __pow__(self, exponent: Fraction | int) -> Sum:
        return product(Fraction(1), {self: Fraction(exponent)})


Monomial: TypeAlias = frozenset[tuple[Atom, Fraction]]
UNIT: Monomial = frozenset()


class Sum:
    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        collected: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            collected[monomial] = collected.get(monomial, 0) + coefficient
        self.terms = {monomial: value for monomial, value in collected.items() if value}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Sum) -> Sum:
        return Sum([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Sum) -> Sum:
        return self + other.scaled(-1)

    def scaled(self, factor: Fraction | int) -> Sum:
        return Sum((monomial, factor * value) for monomial, value in self.terms.items())

    def times(self, other: Sum) -> Sum:
        """The product, multiplied out."""
        pairs = ((a, x, b, y) for a, x in self.terms.items() for b, y in other.terms.items())
        return total(product(x * y, merged(a, b)) for a, x, b, y in pairs)

    @property
    def rational(self) -> Fraction | None:
        return self.terms.get(UNIT, Fraction(0)) if self.terms.keys() <= {UNIT} else None

    @property
    def atoms(self) -> list[Atom]:
        found = {atom for monomial in self.terms for atom, _ in monomial}
        return sorted(found, key=lambda atom: atom.order)

    @cached_property
    def ordered(self) -> list[tuple[Monomial, Fraction]]:
        return sorted(self.terms.items(), key=lambda t: sorted((a.order, q) for a, q in t[0]))

    @cached_property
    def formula(self) -> Expr:
        return _written(self)

    def replaced(self, atom: Atom, value: Sum) -> Sum:
        """With `value` for the atom's first power, which is the only one that may occur."""
        once = {(atom, Fraction(1))}
        return total(
            Sum([(key - once, c)]).times(value) if once <= key else Sum([(key, c)])
            for key, c in self.terms.items()
        )


def number(value: Fraction | int) -> Sum:
    return Sum([(UNIT, Fraction(value))])


def total(parts: Iterable[Sum]) -> Sum:
    return Sum(term for part in parts for term in part.terms.items())


def merged(*monomials: Iterable[tuple[Atom, Fraction]]) -> dict[Atom, Fraction]:
    powers: dict[Atom, Fraction] = {}
    for monomial in monomials:
        for atom, exponent in monomial:
            powers[atom] = powers.get(atom, 0) + exponent
    return powers


def product(coefficient: Fraction, powers: Mapping[Atom, Fraction]) -> Sum:
    kept = {}
    for atom, exponent in powers.items():
        if atom.formula.op == "num" and exponent.denominator == 1:
            coefficient *= atom.formula.value ** int(exponent)
        elif exponent:
            kept[atom] = exponent
    if [(atom.kind, exponent) for atom, exponent in kept.items()] == [("base", Fraction(1))]:
        return next(iter(kept)).parts[0].scaled(coefficient)
    return Sum([(frozenset(kept.items()), coefficient)])


def base(value: Sum) -> Atom:
    return Atom(value.formula, "base", (value,))


def applied(op: str, *parts: Sum) -> Atom:
    return Atom(apply(op, *(part.formula for part in parts)), op, parts)


def common_measure(sizes: list[Fraction]) -> Fraction:
    """The number by which these positive ones are best divided, to leave the simplest."""
    top, bottom = math.gcd(*(c.numerator for c in sizes)), math.lcm(*(c.denominator for c in sizes))
    return Fraction(top, bottom) if max(sizes) * bottom / top < _TIDY_NUMBER else max(sizes)


def without_denominators(value: Sum) -> tuple[Sum, dict[Atom, Fraction]]:
    """A numerator, and the negative whole powers of sums that it is multiplied by."""
    below: dict[Atom, Fraction] = {}
    for monomial in value.terms:
        for atom, exponent in monomial:
            if atom.kind == "base" and exponent.denominator == 1 and exponent < below.get(atom, 0):
                below[atom] = exponent

    def cleared(monomial: Monomial, coefficient: Fraction) -> Sum:
        powers = merged(monomial, ((atom, -exponent) for atom, exponent in below.items()))
        sums = [a.parts[0] for a in below if powers[a] == 1]
        rest = {a: q for a, q in powers.items() if a not in below or q != 1}
        return reduce(Sum.times, sums, product(coefficient, rest))

    return total(cleared(*term) for term in value.terms.items()), below


def inner(monomial: Iterable[tuple[Atom, Fraction]]) -> Sum:
    """The exponent of the exponentials among these factors."""
    return total(atom.parts[0].scaled(q) for atom, q in monomial if atom.kind == "exp")


def _written(value: Sum) -> Expr:
    sizes = {abs(c) for c in value.terms.values()}
    if len(value.terms) > 1 and len(sizes) == 1 and (size := sizes.pop()) != 1:
        return _scaled(size, [value.scaled(1 / size).formula], [])
    terms = _with_softplus(value).ordered
    terms = sorted(terms, key=lambda term: term[1] < 0)
    if not terms:
        return ZERO
    result = _term(*terms[0])
    for monomial, c in terms[1:]:
        result = result + _term(monomial, c) if c > 0 else result - _term(monomial, -c)
    return result


def _odds(value: Sum) -> Sum | None:
    """t, if this is 1 + exp(t)."""
    others = [monomial for monomial in value.terms if monomial]
    if list(value.terms.values()) != [1, 1] or len(others) != 1:
        return None
    return inner(others[0]) if all(atom.kind == "exp" for atom, _ in others[0]) else None


def _with_softplus(value: Sum) -> Sum:
    """For writing only: log(1 + exp(t)) - t as log(1 + exp(-t))."""
    for atom in value.atoms:
        c = value.terms.get(frozenset({(atom, Fraction(1))}))
        t = _odds(atom.parts[0]) if atom.kind == "log" else None
        if c and t and all(value.terms.get(key) == -c * slope for key, slope in t.terms.items()):
            flipped = Atom(log(1 + exp(t.scaled(-1).formula)), "written")
            value += (flipped**1 + t - atom**1).scaled(c)
    return value


def _term(monomial: Monomial, coefficient: Fraction) -> Expr:
    powers = dict(sorted(monomial, key=lambda power: power[0].order))
    above: list[Expr] = []
    for atom, exponent in list(powers.items()):
        if atom.kind == "base" and exponent < 0 and (share := _share(atom, -exponent, powers)):
            above.append(_raised(share, -exponent))
    if (exponent_sum := inner(powers.items())).terms:
        above.insert(0, exp(exponent_sum.formula))
    rest = [(atom.formula, q) for atom, q in powers.items() if atom.kind != "exp"]
    above += [_raised(formula, q) for formula, q in rest if q > 0]
    return _scaled(coefficient, above, [_raised(formula, -q) for formula, q in rest if q < 0])


def _share(whole: Atom, exponent: Fraction, powers: dict[Atom, Fraction]) -> Expr | None:
    """The softmax or sigmoid whose power these factors hold. Its factors are taken out of them."""
    if exponent == 1 and not _odds(whole.parts[0]):
        return None
    for part, _ in whole.parts[0].ordered:
        if part and all(a.kind == "exp" and powers.get(a) == q * exponent for a, q in part):
            for atom in (whole, *dict(part)):
                del powers[atom]
            if t := _odds(whole.parts[0]):
                return 1 / (1 + exp(t.scaled(-1).formula))
            return exp(inner(part).formula) / whole.formula
    return None


def _raised(formula: Expr, exponent: Fraction) -> Expr:
    return formula if exponent == 1 else sqrt(formula) if 2 * exponent == 1 else formula**exponent


def _scaled(coefficient: Fraction, above: list[Expr], below: list[Expr]) -> Expr:
    if not above and not below:
        return num(coefficient)
    top, bottom = abs(coefficient.numerator), coefficient.denominator
    first, *rest = [num(top)] * (top != 1) + above or [ONE]
    if coefficient < 0:
        first = num(-first.value) if first.op == "num" else -first
    result = reduce(Expr.__mul__, rest, first)
    below = [num(bottom)] * (bottom != 1) + below
    return result / reduce(Expr.__mul__, below) if below else result
