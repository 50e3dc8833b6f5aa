"""Balls around the value of a form at a point."""

import math
from collections.abc import Mapping
from functools import lru_cache

from flint import arb

from verify.trusted.reals.forms import Atom, Form, by_power, is_whole, total
from verify.trusted.reals.intervals import Ball, ball
from verify.trusted.reals.polynomials import Exponent, Polynomial

_ERF_TAIL = 6


class Valuation:
    """Values at one point, at the current precision, of the forms that are defined there."""

    def __init__(self, point: Mapping[str, Ball] | None = None) -> None:
        self._point = point or {}
        self._arguments: dict[Atom, Ball] = {}
        self._powers: dict[tuple[Atom, Exponent], Ball] = {}

    def of(self, form: Form) -> Ball:
        if form.numerator is not form:
            return self.of(form.numerator) / self.of(form.denominator)
        for atom in form.atoms:
            if atom.kind != "erf" or not abs(inner := self._argument(atom)) > _ERF_TAIL:
                continue
            # erf(u) = ±(1 − erfc(|u|)), with the 1 cancelled exactly and not in rounding.
            if coefficients := _about_limit(form, atom, 1 if inner > 0 else -1):
                # Arb's erfc of a large ball is useless, but that of an exact number is sharp.
                tail = abs(inner).upper().erfc().union(abs(inner).lower().erfc())
                return sum((self.of(c) * tail**k for k, c in enumerate(coefficients)), arb())
        return self._sum(form.top)

    def _sum(self, terms: Polynomial) -> Ball:
        result = arb()
        for key, coefficient in terms.items():
            term = arb(coefficient)
            for part in key:
                if part not in self._powers:
                    self._powers[part] = self._power(*part)
                term *= self._powers[part]
            result += term
        return result

    def _argument(self, atom: Atom) -> Ball:
        if atom not in self._arguments:
            self._arguments[atom] = self._point[atom.name] if atom.name else self.of(atom.argument)
        return self._arguments[atom]

    def _power(self, atom: Atom, exponent: Exponent) -> Ball:
        base = arb.pi() if atom.kind == "pi" else self._argument(atom)
        if atom.kind in ("log", "atan", "erf", "sin", "cos"):
            base = getattr(base, atom.kind)()
        if atom.kind != "exp" and is_whole(exponent) and base.contains(0):
            # Arb's power of a ball around 0 is nan.
            return arb(0, 1) * base.abs_upper() ** int(exponent)
        exact = exponent if isinstance(exponent, int) else ball(exponent)
        return (base * exact).exp() if atom.kind == "exp" else base**exact


@lru_cache(maxsize=256)
def _about_limit(polynomial: Form, atom: Atom, side: int) -> list[Form]:
    """Its coefficients in t, where the atom is side·(1 − t). Empty if it has other powers."""
    parts = by_power(polynomial.top, atom)
    if not all(is_whole(n) and n <= 16 for n in parts):
        return []
    return [
        total(c * (math.comb(int(n), k) * side ** int(n) * (-1) ** k) for n, c in parts.items())
        for k in range(int(max(parts)) + 1)
    ]
