"""Forms as a reader would write them. Whoever shows the result proves it, or relies on nothing."""

import math
import operator
from fractions import Fraction
from functools import reduce
from itertools import permutations

from verify.trusted import expr
from verify.trusted.expr import Expr
from verify.trusted.expr_text import is_signed
from verify.trusted.reals.elementary import Oracle, constant_signs
from verify.trusted.reals.forms import ONE, Atom, Form, by_power, lift, product, to_fraction
from verify.trusted.reals.polynomials import ordered
from verify.trusted.reals.signs import NEGATIVE, POSITIVE


def readable(form: Form, signs: Oracle = constant_signs) -> Expr:
    """Factored, with powers for exponentials of logarithms, and each sum turned to be positive."""
    if form.rational is not None:
        return expr.num(form.rational)
    constant, monomial, powers = form.factors
    scale = to_fraction(constant)
    above: list[Expr] = []
    below: list[Expr] = []
    for base, count in _shorter([p for p in powers if p[1] > 0]) + _shorter(
        [p for p in powers if p[1] < 0]
    ):
        whole = math.lcm(*(to_fraction(c).denominator for c in base.top.values()))
        base, scale = base * whole, scale / Fraction(whole) ** count
        seen = signs(base)
        if seen == NEGATIVE or (seen != POSITIVE and scale < 0 and count % 2 and _is_mixed(base)):
            base, scale = -base, scale * (-1) ** abs(count)
        (above if count > 0 else below).append(_raised(_sum(base, signs), lift(abs(count))))
    exponent = sum((atom.argument * q for atom, q in monomial if atom.kind == "exp"), lift(0))
    plain = [(_atom(atom), q) for atom, q in monomial if atom.kind != "exp"]
    above[:0] = [_raised(base, lift(q)) for base, q in plain if q > 0]
    below[:0] = [_raised(base, lift(-q)) for base, q in plain if q < 0]
    for raised, power in _powers(exponent):
        negative = all(c < 0 for c in power.top.values()) and power.denominator == ONE
        (below if negative else above).append(_raised(raised, -power if negative else power))
    above[:0] = [expr.num(abs(scale.numerator))] * (abs(scale.numerator) != 1 or not above)
    below[:0] = [expr.num(scale.denominator)] * (scale.denominator != 1)
    if scale < 0:
        above[0] = expr.num(-above[0].value) if above[0].op == "num" else -above[0]
    return quotient(above, below)


def quotient(above: list[Expr], below: list[Expr]) -> Expr:
    top = reduce(operator.mul, above)
    return top / reduce(operator.mul, below) if below else top


def _shorter(factors: list[tuple[Form, int]]) -> list[tuple[Form, int]]:
    """Simple factors are multiplied out, if that leaves few terms."""
    if len(factors) < 2 or any(abs(count) > 1 for _, count in factors):
        return factors
    whole = product(base for base, _ in factors)
    return [(whole, factors[0][1])] if whole.size < 4 else factors


def _is_mixed(form: Form) -> bool:
    return len({c > 0 for c in form.top.values()}) == 2


def _atom(atom: Atom) -> Expr:
    if atom.kind in ("var", "pi"):
        return (atom**1).expr
    inside = _sum(atom.argument)
    return inside if atom.kind == "root" else expr.apply(atom.kind, inside)


def _raised(base: Expr, power: Form) -> Expr:
    if base == expr.exp(1):
        return expr.exp(readable(power))
    return (
        base if power == ONE else expr.sqrt(base) if 2 * power == ONE else base ** readable(power)
    )


def _powers(exponent: Form) -> list[tuple[Expr, Form]]:
    """exp(k·log(b) + r) as b to the k, and e to the r."""
    found = []
    for atom in exponent.atoms:
        if (
            atom.kind == "log"
            and (parts := by_power(exponent.top, atom)).keys() <= {0, 1}
            and 1 in parts
        ):
            power = parts[1] / exponent.denominator
            found.append((_sum(atom.argument), power))
            exponent -= power * atom**1
    return found if exponent.is_zero else [*found, (expr.exp(1), exponent)]


def _sum(form: Form, signs: Oracle = constant_signs) -> Expr:
    """Term by term, but with each logarithm once."""
    if form.size == 2 and [atom.kind for atom in form.atoms] == ["log", "log"]:
        for first, second in permutations(form.atoms):
            if form == first**1 - second**1:
                return expr.log(readable(first.argument / second.argument, signs))
    terms = []
    for atom in form.atoms:
        parts = by_power(form.top, atom)
        if (
            atom.kind == "log"
            and atom.variables
            and form.denominator == ONE
            and parts.keys() in ({0, 1}, {1})
            and form.size > 1
        ):
            terms.append(parts[1] * atom**1)
            form = parts.get(0, lift(0))
    if form.denominator != ONE or (form.size == 1 and not terms):
        return readable(form, signs)
    terms += [Form({key: c}) for key, c in ordered(form.top)]
    return added(terms, signs)


def added(terms: list[Form], signs: Oracle) -> Expr:
    """Terms that are added come before those that are subtracted."""
    total, *rest = sorted(terms or [lift(0)], key=lambda term: is_signed(readable(term, signs)))
    written = readable(total, signs)
    for term in rest:
        text = readable(term, signs)
        written = written - readable(-term, signs) if is_signed(text) else written + text
    return written
