"""Many ways to write one form, for a search that wants the neatest. None is proved equal to it."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from verify.search.wording import added, quotient, readable
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.elementary import Evaluation, Oracle, constant_signs, logarithm, power
from verify.trusted.reals.forms import Atom, Form, by_power, lift, product, to_fraction, total
from verify.trusted.reals.polynomials import Exponent, Monomial, Polynomial, ordered

_HALF = Fraction(1, 2)
_RATIONAL = frozenset(("num", "var", "add", "sub", "mul", "div", "neg"))
_LATE = frozenset(("exp", "log", "sqrt"))


def spellings(form: Form, signs: Oracle = constant_signs) -> list[Expr]:
    """Factored, grouped by function, and term by term."""
    cleared = _cleared(form if form.variables else _rationalised(form))
    return [write(cleared, signs) for write in (readable, _by_kind, _expanded)]


def neatest(formulas: Iterable[Expr], signs: Oracle = constant_signs) -> list[Expr]:
    """The formulas with their parts tidied, the neatest first."""
    return sorted({_tidied(formula, signs) for formula in set(formulas)}, key=_clutter)


def _clutter(formula: Expr) -> tuple[int, str]:
    text = str(formula)
    signs = 3 * text.count("(-") + text.startswith("-") + 3 * text.count(" - 1)")
    return len(text) + signs + 3 * text.count("**2"), text


def _rationalised(form: Form) -> Form:
    """With fewer square roots in the denominator."""
    for atom in reversed(form.denominator.atoms):
        parts = by_power(form.bottom, atom)
        if atom.kind == "root" and parts.keys() == {0, _HALF}:
            conjugate = parts[0] - parts[_HALF] * atom**_HALF
            with suppress(Rejected):
                form = form.numerator * conjugate / (form.denominator * conjugate)
    return form


def _cleared(form: Form) -> Form:
    """With whole coefficients under each root and logarithm, where the normal form has none."""

    def raised(atom: Atom, exponent: Exponent) -> Form:
        if atom.kind not in ("root", "log") or not atom.variables:
            return atom**exponent
        inside = _cleared(atom.argument)
        whole = lift(math.lcm(*(to_fraction(c).denominator for c in inside.top.values())))
        scaled = Atom.of(atom.kind, inside * whole)
        if atom.kind == "root" or exponent.denominator > 1:
            rest = power(whole, -exponent, constant_signs)
            return scaled**exponent * rest if atom.kind == "root" else atom**exponent
        return (scaled**1 - logarithm(whole, constant_signs)) ** int(exponent)

    top, bottom = (
        total(product(raised(*factor) for factor in key) * Form({(): c}) for key, c in part.items())
        for part in (form.top, form.bottom)
    )
    return top / bottom


def _by_kind(form: Form, signs: Oracle) -> Expr:
    """One term for each product of functions, with its coefficient factored."""
    groups: dict[Monomial, Polynomial] = {}
    for key, c in ordered(form.top):
        kind = tuple(part for part in key if part[0].kind != "var" or part[1].denominator > 1)
        groups.setdefault(kind, {})[key] = c
    return added([Form(group) / form.denominator for group in groups.values()], signs)


def _expanded(form: Form, signs: Oracle) -> Expr:
    return added([Form({key: c}) / form.denominator for key, c in ordered(form.top)], signs)


def _tidied(node: Expr, signs: Oracle) -> Expr:
    """With sums of plain terms collected, square roots under one sign, and functions last."""
    node = node.with_args(*(_tidied(arg, signs) for arg in node.args))
    if node.op in ("add", "sub") and all(part.op in _RATIONAL for part in node.walk()):
        return _shorter(node, signs)
    if node.op not in ("mul", "div"):
        return node
    sides = [_factors(node), []] if node.op == "mul" else list(map(_factors, node.args))
    roots = [[factor.args[0] for factor in side if factor.op == "sqrt"] for side in sides]
    if len(roots[0]) + len(roots[1]) > 1:
        sides = [[factor for factor in side if factor.op != "sqrt"] for side in sides]
        inner = quotient(*roots) if roots[0] else quotient(roots[1], [])
        sides[not roots[0]].append(expr.sqrt(_shorter(inner, signs)))
    return quotient(*(sorted(side, key=lambda factor: factor.op in _LATE) for side in sides))


def _shorter(node: Expr, signs: Oracle) -> Expr:
    try:
        return min(readable(Evaluation(signs).form(node), signs), node, key=lambda e: len(str(e)))
    except Rejected:
        return node


def _factors(node: Expr) -> list[Expr]:
    return [f for arg in node.args for f in _factors(arg)] if node.op == "mul" else [node]
