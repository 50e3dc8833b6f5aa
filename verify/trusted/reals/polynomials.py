"""Sums of monomials with rational exponents, and the bridge to FLINT's gcd and factorisation."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.trusted.errors import Rejected

if TYPE_CHECKING:
    from verify.trusted.reals.forms import Atom

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = "tuple[tuple[Atom, Exponent], ...]"
Polynomial: TypeAlias = "dict[Monomial, fmpq]"

_MOST_PRODUCTS = 250_000
_HIGHEST_DEGREE = 256
_MOST_TERMS_TO_FACTOR = 3_000


def monomial(powers: Iterable[tuple[Atom, Exponent]]) -> Monomial:
    total: dict[Atom, Exponent] = {}
    for atom, exponent in powers:
        total[atom] = total.get(atom, 0) + exponent
    return tuple(
        (atom, exponent.numerator if exponent.denominator == 1 else exponent)
        for atom, exponent in sorted(total.items(), key=lambda item: item[0].order)
        if exponent
    )


def collect(terms: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
    total: Polynomial = {}
    for key, coefficient in terms:
        total[key] = total[key] + coefficient if key in total else coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > _MOST_PRODUCTS:
        raise Rejected("a formula grew too large")
    return collect(
        (monomial(m + n) if m and n else m or n, c * d) for m, c in a.items() for n, d in b.items()
    )


def ordered(polynomial: Polynomial) -> list[tuple[Monomial, fmpq]]:
    """The terms, leading term first, in an order that depends on nothing but the polynomial."""
    return sorted(
        polynomial.items(),
        key=lambda term: [(atom.order, exponent) for atom, exponent in reversed(term[0])],
        reverse=True,
    )


def without_content(polynomial: Polynomial) -> tuple[Monomial, Polynomial]:
    """A monomial, and a cofactor in which the least exponent of each atom is 0."""
    rows = [dict(key) for key in polynomial]
    atoms = {atom for row in rows for atom in row}
    content = monomial((atom, min(row.get(atom, 0) for row in rows)) for atom in atoms)
    return content, times(polynomial, {inverse(content): fmpq(1)}) if content else polynomial


def inverse(key: Monomial) -> Monomial:
    return tuple((atom, -exponent) for atom, exponent in key)


class _Ring:
    """FLINT's polynomials in one power of each atom, for polynomials without content."""

    def __init__(self, polynomials: Sequence[Polynomial]) -> None:
        exponents: dict[Atom, set[Exponent]] = {}
        for atom, exponent in (power for p in polynomials for key in p for power in key):
            exponents.setdefault(atom, set()).add(exponent)
        self.steps: dict[Atom, Exponent] = {}
        self.is_practical = all(len(p) <= _MOST_TERMS_TO_FACTOR for p in polynomials)
        for atom in sorted(exponents, key=lambda atom: atom.order):
            denominator = math.lcm(*(exponent.denominator for exponent in exponents[atom]))
            degrees = [int(exponent * denominator) for exponent in exponents[atom]]
            stride = math.gcd(*degrees) if max(degrees) > 24 else 1
            self.steps[atom] = Fraction(stride, denominator) if denominator > 1 else stride
            self.is_practical &= max(degrees) // stride <= _HIGHEST_DEGREE
        self.context = fmpq_mpoly_ctx.get(("x", max(1, len(self.steps))), "lex")

    def inject(self, polynomial: Polynomial) -> fmpq_mpoly:
        terms = {}
        for key, coefficient in polynomial.items():
            row = dict(key)
            degrees = tuple(row.get(atom, 0) // step for atom, step in self.steps.items())
            terms[degrees or (0,)] = coefficient
        return self.context.from_dict(terms)

    def extract(self, polynomial: fmpq_mpoly) -> Polynomial:
        return {
            monomial(
                (atom, step * int(degree))
                for (atom, step), degree in zip(self.steps.items(), degrees, strict=False)
            ): coefficient
            for degrees, coefficient in polynomial.terms()
        }


def cancel(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The same quotient without a common factor. `bottom` has no content."""
    content, core = without_content(top)
    if len(core) == 1 or len(bottom) == 1:
        return top, bottom
    ring = _Ring([core, bottom])
    if not ring.is_practical:
        return top, bottom
    a, b = ring.inject(core), ring.inject(bottom)
    common = a.gcd(b)
    if common.is_constant():
        return top, bottom
    return times(ring.extract(a / common), {content: fmpq(1)}), ring.extract(b / common)


def factorise(polynomial: Polynomial) -> tuple[fmpq, Monomial, list[tuple[Polynomial, int]]]:
    """A rational, a monomial and powers of polynomials with leading coefficient 1."""
    content, core = without_content(polynomial)
    if len(core) == 1:
        return core[()], content, []
    constant, parts = fmpq(1), [(core, 1)]
    ring = _Ring([core])
    if ring.is_practical:
        constant, found = ring.inject(core).factor()
        parts = [(ring.extract(part), int(count)) for part, count in found]
    factors = []
    for part, count in parts:
        lead = ordered(part)[0][1]
        constant *= lead**count
        factors.append(({key: value / lead for key, value in part.items()}, count))
    return constant, content, factors
