"""Normal forms: quotients of polynomials in variables, π, roots and the functions in `KINDS`.

A form is *defined* at a point where its `requirements` hold, and is analytic there. Arithmetic
on forms gives a form with the right value at each point where the operands are defined and the
divisor is not 0. Nothing relies on the atoms being independent: a form that is literally 0 is
zero, and any other form may or may not be.
"""

from __future__ import annotations

import hashlib
import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import ClassVar, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals import polynomials
from verify.trusted.reals.polynomials import Exponent, Monomial, Polynomial, collect, ordered, times
from verify.trusted.reals.signs import NONZERO, POSITIVE, Signs

KINDS = ("pi", "var", "root", "exp", "atan", "erf", "log", "sin", "cos")
_UNIT: Polynomial = {(): fmpq(1)}
_LARGEST_POWER_BITS = 200_000
_SERIALS = itertools.count()

Operand: TypeAlias = "Form | int | Fraction"


def _remembered(operation: Callable[[Form, Operand], Form]) -> Callable[[Form, Operand], Form]:
    """For short forms. Equal results are then one object, whose factors are found once."""
    cached = lru_cache(maxsize=20_000)(operation)
    return lambda a, b: cached(a, b) if a.size + lift(b).size < 40 else operation(a, b)


class Atom:
    """A variable, π, or a function of a form. Equal atoms are the same object.

    A `root` stands for its argument, which is positive, and occurs only with exponents in (0, 1).
    """

    _known: ClassVar[WeakValueDictionary[tuple[str, Form | str], Atom]] = WeakValueDictionary()

    def __init__(self, kind: str, inside: Form | str) -> None:
        self.kind = kind
        self.name = inside if isinstance(inside, str) else ""
        self.argument = ONE if isinstance(inside, str) else inside
        self.variables = frozenset([self.name]) if kind == "var" else self.argument.variables
        height = max((atom.order[1] + 1 for atom in self.argument.atoms), default=0)
        label = self.name or self.argument.digest
        self.order: tuple[bool, int, int, str, int] = (
            bool(self.variables),
            height,
            KINDS.index(kind),
            label,
            next(_SERIALS),  # A monomial has one spelling even if two digests collide.
        )

    @classmethod
    def of(cls, kind: str, inside: Form | str = "") -> Atom:
        return cls._known.get((kind, inside)) or cls._known.setdefault(
            (kind, inside), cls(kind, inside)
        )

    @lru_cache(maxsize=4096)  # noqa: B019
    def __pow__(self, exponent: Exponent) -> Form:
        return Form.of({polynomials.monomial([(self, exponent)]): fmpq(1)})

    def log_slope(self, variable: str) -> Form:
        """The derivative of the logarithm, for the atoms that it keeps simple."""
        slope = self.argument.derivative(variable)
        return slope if self.kind == "exp" else slope / self.argument

    def slope(self, variable: str) -> Form:
        if self.kind == "var":
            return ONE
        inner, slope = self.argument, self.argument.derivative(variable)
        if self.kind in ("sin", "cos"):
            other = Atom.of("cos" if self.kind == "sin" else "sin", inner) ** 1
            return other * (slope if self.kind == "sin" else -slope)
        if self.kind == "erf":
            return 2 * slope * exponential(-inner * inner) * Atom.of("pi") ** Fraction(-1, 2)
        return slope / (inner if self.kind == "log" else 1 + inner * inner)


class Factors(NamedTuple):
    """constant * monomial * the product of the polynomial powers."""

    constant: fmpq
    monomial: Monomial
    powers: list[tuple[Form, int]]


class Form:
    def __init__(self, top: Polynomial, bottom: Polynomial = _UNIT) -> None:
        self.top, self.bottom = top, bottom
        self.size = len(top) + len(bottom) - 1
        self._hash = hash((frozenset(top), frozenset(bottom), str(sum(top.values()))))
        self._derivatives: dict[str, Form] = {}

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = _UNIT) -> Form:
        """The quotient, with whole powers of roots multiplied out and common factors cancelled."""
        if not bottom:
            raise Rejected("division by zero")
        if _has_whole_root(top) or _has_whole_root(bottom):
            return _multiply_out(top) / _multiply_out(bottom)
        if bottom == _UNIT or not top:
            return Form(top)
        content, bottom = polynomials.without_content(bottom)
        if content:
            return Form.of(times(top, {polynomials.inverse(content): fmpq(1)}), bottom)
        top, bottom = polynomials.cancel(top, bottom)
        unit: Polynomial = {(): 1 / ordered(bottom)[0][1]}
        return Form(times(top, unit), times(bottom, unit))

    @_remembered
    def __add__(self, other: Operand) -> Form:
        that = lift(other)
        if not (self.top and that.top):
            return self if self.top else that
        if self.bottom == that.bottom:
            return Form.of(collect([*self.top.items(), *that.top.items()]), self.bottom)
        mine, theirs = polynomials.cancel(self.bottom, that.bottom)
        terms = [*times(self.top, theirs).items(), *times(that.top, mine).items()]
        return Form.of(collect(terms), times(self.bottom, theirs))

    @_remembered
    def __mul__(self, other: Operand) -> Form:
        that = lift(other)
        if that.bottom == _UNIT and that.top.keys() == _UNIT.keys():
            return Form(times(self.top, that.top), self.bottom)
        return Form.of(times(self.top, that.top), times(self.bottom, that.bottom))

    @_remembered
    def __truediv__(self, other: Operand) -> Form:
        that = lift(other)
        return Form.of(times(self.top, that.bottom), times(self.bottom, that.top))

    def __neg__(self) -> Form:
        return self * -1

    def __sub__(self, other: Operand) -> Form:
        return self + -other

    def __rsub__(self, other: Operand) -> Form:
        return -self + other

    def __rtruediv__(self, other: Operand) -> Form:
        return lift(other) / self

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> Form:
        if exponent <= 1:
            return self if exponent == 1 else ONE if exponent == 0 else (1 / self) ** -exponent
        half = self ** (exponent // 2)
        if any(value.height_bits() > _LARGEST_POWER_BITS for value in half.top.values()):
            raise Rejected("a number grew too large")
        return half * half * self if exponent % 2 else half * half

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Form) and self.top == other.top and self.bottom == other.bottom
        )

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return str(self.expr)

    @cached_property
    def digest(self) -> str:
        """A name that is the same in every run. It orders atoms, and decides nothing."""
        terms = [
            sorted(f"{[(atom.order[2:4], q) for atom, q in key]}{c}" for key, c in part.items())
            for part in (self.top, self.bottom)
        ]
        return hashlib.blake2b(str(terms).encode(), digest_size=8).hexdigest()

    @cached_property
    def numerator(self) -> Form:
        return self if self.bottom == _UNIT else Form(self.top)

    @cached_property
    def denominator(self) -> Form:
        return Form(self.bottom)

    @cached_property
    def atoms(self) -> list[Atom]:
        """The atoms that occur outside any other."""
        found = {atom for key in (*self.top, *self.bottom) for atom, _ in key}
        return sorted(found, key=lambda atom: atom.order)

    @cached_property
    def all_atoms(self) -> list[Atom]:
        """The atoms at any depth, each after those inside it."""
        nested = (inner for atom in self.atoms for inner in (*atom.argument.all_atoms, atom))
        return list(dict.fromkeys(nested))

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @cached_property
    def rational(self) -> Fraction | None:
        return None if self.atoms else to_fraction(self.top.get((), fmpq(0)) / self.bottom[()])

    @property
    def is_zero(self) -> bool:
        return not self.top

    @cached_property
    def factors(self) -> Factors:
        """Of a form that is not literally 0."""
        constant, key, above = polynomials.factorise(self.top)
        divisor, other, below = polynomials.factorise(self.bottom)
        powers = [(Form(p), n) for p, n in above] + [(Form(p), -n) for p, n in below]
        powers.sort(key=lambda power: (power[0].size, power[0].digest))
        key = polynomials.monomial(key + polynomials.inverse(other))
        return Factors(constant / divisor, key, powers)

    @cached_property
    def requirements(self) -> list[tuple[Form, Signs]]:
        """The signs that make this form defined. Each is itself defined, given those before it."""
        needed = []
        for atom in self.atoms:
            needed += atom.argument.requirements
            if atom.kind in ("log", "root"):
                needed.append((atom.argument, POSITIVE))
        for key, _ in ordered(self.top) + ordered(self.bottom):
            for atom, exponent in key:
                if atom.kind not in ("exp", "root", "pi") and not is_whole(exponent):
                    needed.append((atom**1, POSITIVE if exponent.denominator > 1 else NONZERO))
        if self.bottom != _UNIT:
            needed += [(part, NONZERO) for part, _ in Form(self.bottom).factors.powers]
        return list(dict.fromkeys(needed))

    def derivative(self, variable: str) -> Form:
        if variable not in self.variables:
            return ZERO
        if variable not in self._derivatives:
            slope = _slope(self.top, variable)
            if self.bottom != _UNIT:
                bottom = Form(self.bottom)
                slope = (slope - self * _slope(self.bottom, variable)) / bottom
            self._derivatives[variable] = slope
        return self._derivatives[variable]

    def affine(self, variable: str) -> tuple[Form, Form] | None:
        """(a, b) without the variable, if this form is the polynomial a * variable + b."""
        atom = Atom.of("var", variable)
        if self.bottom != _UNIT or [a for a in self.atoms if variable in a.variables] != [atom]:
            return None
        parts = by_power(self.top, atom)
        return (parts[1], parts.get(0, ZERO)) if parts.keys() <= {0, 1} else None

    @cached_property
    def expr(self) -> Expr:
        """A formula that is defined and has this value wherever the form is defined."""
        if self.is_zero:
            return expr.ZERO
        top = _sum_expr(ordered(self.top))
        return top if self.bottom == _UNIT else top / _sum_expr(ordered(self.bottom))


def is_whole(exponent: Exponent) -> bool:
    return exponent.denominator == 1 and exponent >= 0


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def lift(value: Operand) -> Form:
    return value if isinstance(value, Form) else _number(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def _number(numerator: int, denominator: int) -> Form:
    return Form({(): fmpq(numerator, denominator)} if numerator else {})


def variable(name: str) -> Form:
    return Atom.of("var", name) ** 1


def total(forms: Iterable[Form]) -> Form:
    """A sum, with the terms that share a denominator added first."""
    groups: list[tuple[Polynomial, list[tuple[Monomial, fmpq]]]] = []
    for form in forms:
        terms = next((terms for bottom, terms in groups if bottom == form.bottom), None)
        if terms is None:
            groups.append((form.bottom, terms := []))
        terms += form.top.items()
    return sum((Form.of(collect(terms), bottom) for bottom, terms in groups), ZERO)


def product(forms: Iterable[Form]) -> Form:
    return reduce(Form.__mul__, forms, ONE)


def by_power(polynomial: Polynomial, atom: Atom) -> dict[Exponent, Form]:
    """The coefficient of each power of the atom."""
    parts: dict[Exponent, Polynomial] = {}
    for key, coefficient in polynomial.items():
        rest = tuple(power for power in key if power[0] is not atom)
        parts.setdefault(dict(key).get(atom, 0), {})[rest] = coefficient
    return {exponent: Form(part) for exponent, part in parts.items()}


def exponential(form: Form) -> Form:
    """exp, as a product with one factor for each term of the exponent."""
    if form.bottom != _UNIT:
        whole, form = _whole_part(form)
        if form.is_zero:
            return exponential(whole)
        lead = to_fraction(ordered(form.top)[0][1])
        return exponential(whole) * Atom.of("exp", form / lead) ** lead
    factors = []
    for key, coefficient in form.top.items():
        if len(key) == 1 and key[0][0].kind == "log" and key[0][1] == 1:
            factors.append(root(key[0][0].argument, to_fraction(coefficient)))
        else:
            factors.append(Atom.of("exp", Form({key: fmpq(1)})) ** to_fraction(coefficient))
    return product(factors)


def _whole_part(form: Form) -> tuple[Form, Form]:
    """A constant and the rest, so that x/(1 + x) and 1/(1 + x) give the same atom."""
    key = ordered(form.bottom)[0][0]
    whole = Form({(): form.top[key]}) if key in form.top else ZERO
    return whole, form - whole


def root(base: Form, exponent: Exponent) -> Form:
    """A rational power of a form that is positive."""
    if len(base.atoms) == 1 and (base.top, base.bottom) == ({((base.atoms[0], 1),): 1}, _UNIT):
        return base.atoms[0] ** exponent
    return Atom.of("root", base) ** exponent


def _has_whole_root(polynomial: Polynomial) -> bool:
    return any(atom.kind == "root" and not 0 < q < 1 for key in polynomial for atom, q in key)


def _multiply_out(polynomial: Polynomial) -> Form:
    groups: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
    for key, coefficient in polynomial.items():
        whole = polynomials.monomial((a, math.floor(q)) for a, q in key if a.kind == "root")
        rest = polynomials.monomial(key + polynomials.inverse(whole))
        groups.setdefault(whole, []).append((rest, coefficient))
    return total(
        Form(collect(terms)) * product(atom.argument ** int(n) for atom, n in whole)
        for whole, terms in groups.items()
    )


def _slope(polynomial: Polynomial, name: str) -> Form:
    parts = []
    for atom in Form(polynomial).atoms:
        if name in atom.variables:
            keeps_power = atom.kind in ("exp", "root")
            partial = collect(
                (
                    key if keeps_power else polynomials.monomial([*key, (atom, -1)]),
                    c * lift(q).top[()],
                )
                for key, c in polynomial.items()
                if (q := dict(key).get(atom, 0))
            )
            parts.append(Form(partial) * (atom.log_slope if keeps_power else atom.slope)(name))
    return total(parts)


def _sum_expr(terms: list[tuple[Monomial, fmpq]]) -> Expr:
    if len(terms) > 16:
        return _sum_expr(terms[: len(terms) // 2]) + _sum_expr(terms[len(terms) // 2 :])
    first = next((term for term in terms if term[1] > 0), terms[0])
    result = _term_expr(*first)
    for key, c in terms:
        if key != first[0]:
            result = result + _term_expr(key, c) if c > 0 else result - _term_expr(key, -c)
    return result


def _term_expr(key: Monomial, coefficient: fmpq) -> Expr:
    value = to_fraction(coefficient)
    if not key:
        return expr.num(value)
    above = [expr.num(abs(value.numerator))] * (abs(value.numerator) != 1)
    below = [expr.num(value.denominator)] * (value.denominator != 1)
    for atom, q in key:
        if atom.kind != "exp":
            (above if q > 0 else below).append(_power_expr(atom, max(q, -q)))
    if exponents := [atom.argument * q for atom, q in key if atom.kind == "exp"]:
        above.append(expr.exp(total(exponents).expr))
    first, *rest = above or [expr.ONE]
    if value < 0:
        first = expr.num(-first.value) if first.op == "num" else -first
    top = reduce(Expr.__mul__, rest, first)
    return top / reduce(Expr.__mul__, below) if below else top


def _power_expr(atom: Atom, exponent: Exponent) -> Expr:
    if atom.kind in ("var", "pi"):
        base = expr.var(atom.name) if atom.kind == "var" else expr.PI
    else:
        base = (
            atom.argument.expr if atom.kind == "root" else expr.apply(atom.kind, atom.argument.expr)
        )
    return base if exponent == 1 else expr.sqrt(base) if 2 * exponent == 1 else base**exponent


ZERO, ONE = lift(0), lift(1)
PI = Atom.of("pi") ** 1
