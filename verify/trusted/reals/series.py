"""Asymptotic expansions as t → +∞, with exact coefficients and an explicit O-term.

An expansion is c₁m₁ + … + cₙmₙ + O(m), with scales m₁ ≫ … ≫ mₙ ≫ m. A scale is exp(Σ aᵢbᵢ), where
each bᵢ is a scale that tends to +∞. The integer k stands for the k-fold logarithm of t, which
ends the recursion: t is exp(log t), the scale {1: 1}. Coefficients may hold parameters. The
expansion is then valid for each value of them, and only a coefficient that is divided by, or
that orders two scales, needs a known sign.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import NamedTuple, TypeAlias

from verify.trusted.errors import Rejected
from verify.trusted.reals import elementary
from verify.trusted.reals.elementary import Open, Oracle, odd_function
from verify.trusted.reals.forms import ONE, PI, ZERO, Atom, Form, exponential, lift, total
from verify.trusted.reals.polynomials import Exponent, Polynomial, ordered
from verify.trusted.reals.signs import POSITIVE, is_strict

Scale: TypeAlias = "frozenset[tuple[Scale | int, Form]]"
FLAT: Scale = frozenset()
_TWO_OVER_ROOT_PI = 2 * Atom.of("pi") ** Fraction(-1, 2)


class TooShort(Rejected):
    """The terms that were kept have cancelled."""


class Series(NamedTuple):
    terms: list[tuple[Scale, Form]]
    error: "Scale | None" = None


def constant(value: Form) -> Series:
    return Series([] if value.is_zero else [(FLAT, value)])


def _scale(base: "Scale | int") -> Scale:
    return frozenset([(base + 1, ONE)]) if isinstance(base, int) else base


def _base(scale: Scale) -> "Scale | int":
    (first, weight), *others = scale
    return first - 1 if isinstance(first, int) and first and weight == ONE and not others else scale


def _product(a: Scale, b: Scale) -> Scale:
    if not (a and b):
        return a or b
    weights = dict(a)
    for base, weight in b:
        weights[base] = weights.get(base, ZERO) + weight
    return frozenset((base, weight) for base, weight in weights.items() if not weight.is_zero)


def _raised(scale: Scale, exponent: Exponent) -> Scale:
    return frozenset((base, weight * exponent) for base, weight in scale if exponent)


class Expansion:
    """Expansions of forms as a variable tends to a point from one side, or to side * ∞."""

    def __init__(self, name: str, point: Form | None, side: int, oracle: Oracle, length: int):
        self._name, self._oracle, self._length = name, oracle, length
        self._order = cmp_to_key(self.compare)
        self._comparisons: dict[tuple[Scale, Scale], int] = {}
        self._products: dict[tuple[Scale, Scale], Scale] = {}
        self._powers: dict[tuple[Atom, Exponent], Series] = {}
        step = (_raised(_scale(0), 1 if point is None else -1), lift(side))
        self._variable = Series([*constant(point or ZERO).terms, step])

    def sign(self, coefficient: Form) -> int:
        possible = self._oracle(coefficient)
        if not is_strict(possible):
            raise Open(coefficient, POSITIVE)
        return min(possible)

    def compare(self, a: Scale, b: Scale) -> int:
        """1 if a/b tends to ∞, -1 if it tends to 0, and 0 if they are the same scale."""
        if a == b:
            return 0
        if (a, b) not in self._comparisons:
            ratio = dict(_product(a, _raised(b, -1)))
            if not ratio:
                raise Rejected("one scale has two spellings")
            self._comparisons[a, b] = self.sign(ratio[reduce(self._larger, ratio)])
        return self._comparisons[a, b]

    def _larger(self, a: "Scale | int", b: "Scale | int") -> "Scale | int":
        if isinstance(a, int) and isinstance(b, int):
            return min(a, b)
        order = self.compare(_scale(a), _scale(b))
        if order == 0:
            raise Rejected("one scale has two spellings")
        return a if order > 0 else b

    def _series(
        self, terms: Iterable[tuple[Scale, Form]], errors: Iterable["Scale | None"]
    ) -> Series:
        error = max((e for e in errors if e is not None), key=self._order, default=None)
        groups: dict[Scale, list[Form]] = {}
        for scale, coefficient in terms:
            if error is None or self.compare(scale, error) > 0:
                groups.setdefault(scale, []).append(coefficient)
        kept: list[tuple[Scale, Form]] = []
        for scale in sorted(groups, key=self._order, reverse=True):
            if not (coefficient := total(groups[scale])).is_zero:
                if len(kept) == self._length:
                    return Series(kept, scale)
                kept.append((scale, coefficient))
        return Series(kept, error)

    def _plus(self, *parts: Series) -> Series:
        return self._series((t for part in parts for t in part.terms), (p.error for p in parts))

    def _scale_product(self, a: Scale, b: Scale) -> Scale:
        if (a, b) not in self._products:
            self._products[a, b] = _product(a, b)
        return self._products[a, b]

    def _times(self, a: Series, b: Series) -> Series:
        errors = [
            self._scale_product(one.error, size)
            for one, other in ((a, b), (b, a))
            if one.error is not None and (size := _size(other)) is not None
        ]
        terms = ((self._scale_product(m, n), c * d) for m, c in a.terms for n, d in b.terms)
        return self._series(terms, errors)

    def _compose(self, coefficient: Callable[[int], Form], small: Series) -> Series:
        """Σ coefficient(k) * small**k, for a function with that expansion at 0."""
        size = _size(small)
        if size is None:
            return constant(coefficient(0))
        if self.compare(size, FLAT) >= 0:
            raise TooShort
        parts, term = [Series([], _raised(size, self._length + 1))], constant(ONE)
        for k in range(self._length + 1):
            term = self._times(term, small) if k else term
            parts.append(self._times(term, constant(coefficient(k))))
        return self._plus(*parts)

    def leading(self, a: Series) -> tuple[Scale, Form, Series]:
        """m, c ≠ 0 and ε → 0 such that the expansion is c m (1 + ε)."""
        if not a.terms:
            raise TooShort
        scale, coefficient = a.terms[0]
        self.sign(coefficient)
        inverse = Series([(_raised(scale, -1), 1 / coefficient)])
        return scale, coefficient, self._times(Series(a.terms[1:], a.error), inverse)

    def parts(self, a: Series) -> tuple[list[tuple[Scale, Form]], Form, Series]:
        """The terms that tend to ∞, the constant, and the rest, which tends to 0."""
        if a.error is not None and self.compare(a.error, FLAT) >= 0:
            raise TooShort
        large = [term for term in a.terms if self.compare(term[0], FLAT) > 0]
        small = [term for term in a.terms if self.compare(term[0], FLAT) < 0]
        return large, dict(a.terms).get(FLAT, ZERO), Series(small, a.error)

    def is_unbounded(self, a: Series) -> bool:
        return bool(a.terms) and self.compare(a.terms[0][0], FLAT) > 0

    def _power(self, a: Series, exponent: Exponent) -> Series:
        if exponent == 1:
            return a
        if exponent.denominator == 1 and exponent > 1:
            half = self._power(a, exponent // 2)
            square = self._times(half, half)
            return self._times(square, a) if exponent % 2 else square
        scale, lead, small = self.leading(a)
        head = (_raised(scale, exponent), elementary.power(lead, exponent, self._oracle))

        def binomial(k: int) -> Form:
            return lift(math.prod(Fraction(exponent - i, i + 1) for i in range(k)))

        return self._times(Series([head]), self._compose(binomial, small))

    def _exp(self, a: Series) -> Series:
        large, middle, small = self.parts(a)
        head = (frozenset((_base(scale), weight) for scale, weight in large), exponential(middle))
        tail = self._compose(lambda k: lift(Fraction(1, math.factorial(k))), small)
        return self._times(Series([head]), tail)

    def _log(self, a: Series) -> Series:
        scale, lead, small = self.leading(a)
        return self._plus(
            Series([(_scale(base), weight) for base, weight in scale]),
            constant(elementary.logarithm(lead, self._oracle)),
            self._compose(lambda k: lift(Fraction(-((-1) ** k), k) if k else 0), small),
        )

    def _atan(self, a: Series) -> Series:
        if self.is_unbounded(a):
            start = PI / 2 * self.sign(a.terms[0][1])
            small = self._times(constant(-ONE), self._power(a, -1))
        else:
            _, middle, small = self.parts(a)
            start = odd_function("atan", middle)
            bottom = self._plus(constant(ONE), self._times(constant(middle), a))
            small = self._times(small, self._power(bottom, -1))
        tail = self._compose(lambda k: lift(Fraction((-1) ** (k // 2), k) if k % 2 else 0), small)
        return self._plus(constant(start), tail)

    def _erf(self, a: Series) -> Series:
        if self.is_unbounded(a):
            # erf(u) ~ sign(u) - exp(-u²)/(u√π) · Σ (-1)^k (2k-1)!! / (2u²)^k
            def weight(k: int) -> Form:
                odd_factorial = math.prod(range(1, 2 * k, 2))
                return _TWO_OVER_ROOT_PI * Fraction(odd_factorial, (-2) ** (k + 1))

            bell = self._exp(self._times(constant(-ONE), self._power(a, 2)))
            tail = self._times(self._power(a, -1), self._compose(weight, self._power(a, -2)))
            return self._plus(constant(lift(self.sign(a.terms[0][1]))), self._times(bell, tail))
        _, middle, small = self.parts(a)
        slopes = [odd_function("erf", middle), _TWO_OVER_ROOT_PI * exponential(-middle * middle)]
        for k in range(2, self._length + 1):
            slopes.append(-2 * middle * slopes[-1] - 2 * (k - 2) * slopes[-2])
        return self._compose(lambda k: slopes[k] / math.factorial(k), small)

    def _wave(self, kind: str, a: Series) -> Series:
        if self.is_unbounded(a):
            return Series([], FLAT)
        _, middle, small = self.parts(a)
        return self._compose(
            lambda k: elementary.circular(kind, middle + PI * Fraction(k, 2)) / math.factorial(k),
            small,
        )

    def _atom_power(self, atom: Atom, exponent: Exponent) -> Series:
        if (atom, exponent) not in self._powers:
            if atom.kind == "root":
                value = self._power(self.of(atom.argument), exponent)
            elif exponent != 1:
                value = self._power(self._atom_power(atom, 1), exponent)
            elif atom.kind == "var":
                value = self._variable
            elif atom.kind in ("sin", "cos"):
                value = self._wave(atom.kind, self.of(atom.argument))
            else:
                function = {"log": self._log, "atan": self._atan, "erf": self._erf}[atom.kind]
                value = function(self.of(atom.argument))
            self._powers[atom, exponent] = value
        return self._powers[atom, exponent]

    def _polynomial(self, polynomial: Polynomial) -> Series:
        groups: dict[tuple[tuple[Atom, Exponent], ...], Polynomial] = {}
        for key, coefficient in ordered(polynomial):
            moving = tuple(p for p in key if self._name in p[0].variables)
            groups.setdefault(moving, {})[tuple(p for p in key if p not in moving)] = coefficient
        terms = []
        for moving, fixed in groups.items():
            factors = [self._atom_power(*p) for p in moving if p[0].kind != "exp"]
            if exponents := [atom.argument * q for atom, q in moving if atom.kind == "exp"]:
                factors.append(self._exp(self.of(total(exponents))))
            terms.append(reduce(self._times, factors, constant(Form(fixed))))
        return self._plus(*terms)

    def of(self, form: Form) -> Series:
        """The expansion of a form that is defined all the way to the point."""
        if self._name not in form.variables:
            return constant(form)
        top = self._polynomial(form.top)
        if form.bottom == ONE.top:
            return top
        return self._times(top, self._power(self._polynomial(form.bottom), -1))


def _size(a: Series) -> "Scale | None":
    """A scale m such that the expansion is O(m), or None if it is exactly 0."""
    return a.terms[0][0] if a.terms else a.error
