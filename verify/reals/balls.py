"""Balls around the value of a form at a point."""

import math
from collections.abc import Mapping
from functools import lru_cache

from flint import arb

from verify.reals.forms import ONE, Atom, Form, by_power, is_whole, total
from verify.reals.intervals import Ball, ball
from verify.reals.polynomials import Exponent, Polynomial

_ERF_TAIL = 6


class Valuation:
    """Values at one point, at the current precision, of the forms that are defined there."""

    def __init__(self, point: Mapping[str, Ball] | None = None) -> None:
        self._point = point or {}
        self._arguments: dict[Atom, Ball] = {}
        self._powers: dict[tuple[Atom, Exponent], Ball] = {}

    def of(self, form: Form) -> Ball:
        if form.bottom != ONE.top:
            return self.of(Form(form.top)) / self.of(Form(form.bottom))
        for atom in form.atoms:
            if atom.kind == "erf" and abs(inner := self._argument(atom)) > _ERF_TAIL:
                # erf(u) = s·(1 − erfc(|u|)), with the 1 cancelled exactly and not in rounding.
                if coefficients := _about_limit(form, atom, 1 if inner > 0 else -1):
                    tail = abs(inner).erfc()
                    return sum((self.of(c) * tail**k for k, c in enumerate(coefficients)), arb())
        return self._sum(form.top)

    def _sum(self, terms: Polynomial) -> Ball:
        products = (
            math.prod((self._power(*part) for part in key), start=arb(coefficient))
            for key, coefficient in terms.items()
        )
        return sum(products, arb())

    def _argument(self, atom: Atom) -> Ball:
        if atom not in self._arguments:
            self._arguments[atom] = self._point[atom.name] if atom.name else self.of(atom.argument)
        return self._arguments[atom]

    def _power(self, atom: Atom, exponent: Exponent) -> Ball:
        if (atom, exponent) not in self._powers:
            base = arb.pi() if atom.kind == "pi" else self._argument(atom)
            if atom.kind in ("log", "atan", "erf"):
                base = getattr(base, atom.kind)()
            exact = exponent if isinstance(exponent, int) else ball(exponent)
            self._powers[atom, exponent] = (
                (base * exact).exp() if atom.kind == "exp" else base**exact
            )
        return self._powers[atom, exponent]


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
