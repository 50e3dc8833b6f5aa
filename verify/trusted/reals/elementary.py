"""Functions of forms, and the evaluation of a formula as typed into a form.

An oracle tells which signs a form may have on the points of interest. Evaluation asks it before
every division, logarithm, root and branch, and stops with `Open` if the answer is not enough.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from flint import fmpz

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, rational_value
from verify.trusted.reals import forms, signs
from verify.trusted.reals.balls import Valuation
from verify.trusted.reals.forms import ONE, PI, ZERO, Atom, Form, exponential, lift, product, total
from verify.trusted.reals.intervals import HOLDS_FOR_SIGNS, precision
from verify.trusted.reals.polynomials import Exponent, Polynomial, ordered
from verify.trusted.reals.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, Signs

Oracle: TypeAlias = Callable[[Form], Signs]

_PRECISIONS = (96, 384, 2048, 16384)
_HALF = Fraction(1, 2)


class Open(Rejected):
    """Whether the sign of `form` is among `signs` must be settled first."""

    def __init__(self, form: Form, wanted: Signs) -> None:
        super().__init__("the sign of a subformula is not settled")
        self.form, self.signs = form, wanted


class Undefined(Rejected):
    """`term` has no value at any of the points of interest."""

    def __init__(self, term: Expr) -> None:
        super().__init__(f"`{term}` is undefined")
        self.term = term


def constant_signs(form: Form) -> Signs:
    """The oracle for forms without variables."""
    if form.rational is not None:
        return signs.only((form.rational > 0) - (form.rational < 0))
    for bits in () if form.variables else _PRECISIONS:
        with precision(bits):
            value = Valuation().of(form)
        if value > 0 or value < 0:
            return signs.only(1 if value > 0 else -1)
    return ANY


def settle(form: Form, wanted: Signs, oracle: Oracle) -> bool:
    """Whether the form's sign is always among `wanted`, or never."""
    possible = oracle(form)
    if possible <= wanted or not possible & wanted:
        return possible <= wanted
    raise Open(form, wanted)


def _positive_parts(form: Form, oracle: Oracle) -> list[tuple[Form | Atom, Exponent]]:
    """Powers of positive bases whose product is the form, which is positive."""
    if form.is_zero:
        raise Rejected("zero is not positive")
    constant, key, powers = form.factors
    parts: list[tuple[Form | Atom, Exponent]] = []
    rest = lift(1 if constant > 0 else -1)
    for atom, exponent in key:
        if atom.kind in ("exp", "root") or exponent.denominator > 1:
            parts.append((atom, exponent))
        else:
            powers = [(atom**1, int(exponent)), *powers]
    for base, count in powers:
        # No factor of a positive product is 0, so a weak sign is enough.
        possible = oracle(base)
        if possible <= NONNEGATIVE:
            parts.append((base, count))
        elif possible <= NONPOSITIVE:
            parts.append((-base, count))
            rest *= -1 if count % 2 else 1
        else:
            rest *= base**count
    if rest != ONE:
        parts.append((rest, 1))
    for whole, side in ((abs(constant.p), 1), (constant.q, -1)):
        parts += [(lift(prime), side * count) for prime, count in _prime_powers(whole)]
    return parts


def _prime_powers(whole: fmpz) -> list[tuple[int, int]]:
    """A factorisation, which for a long number may stop short of primes."""
    if whole.bit_length() > 1024:
        return [(int(whole), 1)]
    found = whole.factor() if whole.bit_length() <= 64 else whole.factor_smooth(12, proved=0)
    return [(int(base), int(count)) for base, count in found]


def logarithm(form: Form, oracle: Oracle) -> Form:
    """log of a form that is positive."""
    terms = []
    for base, exponent in _positive_parts(form, oracle):
        if isinstance(base, Atom) and base.kind in ("exp", "root"):
            inner = base.argument
            terms.append((inner if base.kind == "exp" else logarithm(inner, oracle)) * exponent)
        else:
            terms.append(Atom.of("log", base**1) ** 1 * exponent)
    return total(terms)


def power(form: Form, exponent: Exponent, oracle: Oracle) -> Form:
    """A power of a form that is positive, or an integer power of any form."""
    if exponent.denominator == 1:
        return form ** int(exponent)
    return product(
        base ** (count * exponent) if isinstance(base, Atom) else forms.root(base, count * exponent)
        for base, count in _positive_parts(form, oracle)
    )


def odd_function(kind: str, form: Form) -> Form:
    """atan or erf."""
    if form.is_zero:
        return ZERO
    if ordered(form.top)[0][1] < 0:
        return -odd_function(kind, -form)
    if kind == "atan" and not form.variables and constant_signs(form) == POSITIVE:
        if angle := {ONE: 4, lift(3): 3, lift(Fraction(1, 3)): 6}.get(form * form):
            return PI / angle
        if form.rational is not None and form.rational > 1:
            return PI / 2 - odd_function(kind, 1 / form)
    return Atom.of(kind, form) ** 1


def circular(kind: str, form: Form) -> Form:
    """sin or cos, with whole quarter turns taken out of the argument."""
    (turn,) = PI.top
    quarters = 0
    if form.bottom == ONE.top and turn in form.top:
        quarters = math.floor(2 * forms.to_fraction(form.top[turn]))
    form, quarters = form - PI * Fraction(quarters, 2), quarters + (kind == "cos")
    kind, sign = "cos" if quarters % 2 else "sin", -1 if quarters % 4 > 1 else 1
    if (twelfths := (form / PI * 12).rational) is not None and twelfths in (0, 2, 3, 4):
        # The squares of the sines of 0, π/6, π/4, π/3 and π/2 are 0, 1/4, 1/2, 3/4 and 1.
        fourths = (0, 2, 3, 4, 6).index(int(twelfths if kind == "sin" else 6 - twelfths))
        return power(lift(fourths), _HALF, constant_signs) * sign / 2 if fourths else ZERO
    if ordered(form.top)[0][1] < 0:
        form, sign = -form, sign if kind == "cos" else -sign
    return Atom.of(kind, form) ** 1 * sign


def substitute(form: Form, name: str, value: Form, oracle: Oracle) -> Form:
    """The form with `value` for the variable, at the points where the original is defined."""
    inner: dict[Atom, Form] = {}

    def atom_power(atom: Atom, exponent: Exponent) -> Form:
        if name not in atom.variables:
            return atom**exponent
        if atom not in inner:
            base = value if atom.kind == "var" else quotient(atom.argument)
            if atom.kind in ("log", "atan", "erf"):
                base = (
                    logarithm(base, oracle) if atom.kind == "log" else odd_function(atom.kind, base)
                )
            inner[atom] = circular(atom.kind, base) if atom.kind in ("sin", "cos") else base
        if atom.kind == "exp":
            return exponential(inner[atom] * exponent)
        return power(inner[atom], exponent, oracle)

    def polynomial(terms: Polynomial) -> Form:
        return total(
            product(atom_power(*factor) for factor in key) * Form({(): coefficient})
            for key, coefficient in ordered(terms)
        )

    def quotient(whole: Form) -> Form:
        return polynomial(whole.top) / polynomial(whole.bottom)

    return quotient(form) if name in form.variables else form


class Evaluation:
    """Formulas as typed, on points where each name in `values` equals its form."""

    def __init__(self, oracle: Oracle, values: Mapping[str, Form] | None = None) -> None:
        self._oracle, self._values = oracle, values or {}
        self._known: dict[Expr, Form] = {}

    def truth(self, node: Expr) -> bool:
        if node.op in ("and", "true"):
            return all(self.truth(part) for part in node.args)
        if node.op in ("or", "false"):
            return any(self.truth(part) for part in node.args)
        if node.op == "not":
            return not self.truth(node.args[0])
        if node.op not in HOLDS_FOR_SIGNS:
            raise Rejected(f"`{node}` is not a condition")
        left, right = map(self.form, node.args)
        return settle(left - right, HOLDS_FOR_SIGNS[node.op], self._oracle)

    def form(self, node: Expr) -> Form:
        if node not in self._known:
            self._known[node] = self._form(node)
        return self._known[node]

    def branch(self, node: Expr) -> Expr:
        """The term whose value an abs, max, min or piecewise takes."""
        if node.op == "piecewise":
            for value, condition in node.branches:
                if self.truth(condition):
                    return value
            raise Undefined(node)
        options = [node.args[0], -node.args[0]] if node.op == "abs" else list(node.args)
        values = [self.form(option) * (-1 if node.op == "min" else 1) for option in options]
        best = 0
        for position in range(1, len(options)):
            gain = values[position] - values[best]
            if not self._oracle(gain) <= NONPOSITIVE and settle(gain, NONNEGATIVE, self._oracle):
                best = position
        return options[best]

    def _require(self, form: Form, wanted: Signs, node: Expr) -> None:
        if not settle(form, wanted, self._oracle):
            raise Undefined(node)

    def _form(self, node: Expr) -> Form:
        if node.op in ("num", "pi"):
            return PI if node.op == "pi" else lift(node.value)
        if node.op == "var":
            return self._values.get(node.name) or forms.variable(node.name)
        if node.op in ("abs", "max", "min", "piecewise"):
            return self.form(self.branch(node))
        if node.is_condition or node.name:
            raise Rejected(f"`{node}` is not a real-valued formula")
        a, b = self.form(node.args[0]), self.form(node.args[-1])
        match node.op:
            case "add":
                return a + b
            case "sub":
                return a - b
            case "neg":
                return -a
            case "mul":
                return a * b
            case "div":
                self._require(b, NONZERO, node)
                return a / b
            case "log":
                self._require(a, POSITIVE, node)
                return logarithm(a, self._oracle)
            case "sqrt":
                return self._real_power(a, lift(_HALF), node)
            case "pow":
                exponent = rational_value(node.args[1])
                if exponent is None or exponent.denominator > 1:
                    return self._real_power(a, b, node)
                if exponent < 0:
                    self._require(a, NONZERO, node)
                return a ** int(exponent)
            case "exp":
                return exponential(a)
            case "atan" | "erf":
                return odd_function(node.op, a)
            case "sin" | "cos":
                return circular(node.op, a)
        up, down = exponential(a), exponential(-a)
        if node.op == "tanh":
            return (up - down) / (up + down)
        return (up + down if node.op == "cosh" else up - down) / 2

    def _real_power(self, base: Form, exponent: Form, node: Expr) -> Form:
        self._require(base, NONNEGATIVE, node)
        if settle(base, NULL, self._oracle):
            self._require(exponent, POSITIVE, node)
            return ZERO
        if exponent.rational is not None:
            return power(base, exponent.rational, self._oracle)
        return exponential(exponent * logarithm(base, self._oracle))
