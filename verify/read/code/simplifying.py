"""Rewrite a traced formula as a person would write it.

Every step keeps the value wherever the formula is defined. Equal results mean equal functions,
which is how examples and labels are compared.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from verify.read.code.numbers import NAN
from verify.read.code.signs import (
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    atom_signs,
    signs,
)
from verify.read.code.sums import (
    Atom,
    Sum,
    applied,
    base,
    common_measure,
    merged,
    number,
    product,
    total,
    without_denominators,
)
from verify.trusted.expr import FALSE, RELATIONS, TRUE, Expr, apply, piecewise

Factored = tuple[Fraction, dict[Atom, Fraction]]
_HOLDS = {"lt": {-1}, "le": {-1, 0}, "gt": {1}, "ge": {0, 1}, "eq": {0}, "ne": {-1, 1}}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_ODD = ("tanh", "sinh", "atan", "erf")
_LARGEST_POWER = 64


def simplified(formula: Expr) -> Expr:
    return _condition(formula) if formula.is_condition else normal(formula).formula


def normal(formula: Expr) -> Sum:
    return _without_idle_switches(_normal(formula))


@lru_cache(maxsize=50_000)
def _normal(node: Expr) -> Sum:
    op, args = node.op, node.args
    if op == "num":
        return number(node.value)
    if not args:
        return Atom(node, op) ** 1
    if op in ("add", "sub", "neg"):
        last = _normal(args[-1]).scaled(1 if op == "add" else -1)
        return last if op == "neg" else _normal(args[0]) + last
    if op == "piecewise":
        return _piecewise(node)
    parts = [normal(part) for part in args]
    match op:
        case "mul":
            return _times(*parts)
        case "div":
            return _times(parts[0], _power(parts[1], Fraction(-1)))
        case "sqrt":
            return _power(parts[0], Fraction(1, 2))
        case "pow" if (exponent := parts[1].rational) is not None:
            return _power(parts[0], exponent)
        case "pow" if signs(parts[0]) == POSITIVE:
            return _exp(_times(parts[1], _log(parts[0])))
        case "exp":
            return _exp(parts[0])
        case "log":
            return _log(parts[0])
        case "abs":
            return _absolute(parts[0])
        case "max" | "min":
            return _extreme(op, parts)
    if op in (*_ODD, "cosh") and not parts[0].terms:
        return number(op == "cosh")
    if op in (*_ODD, "cosh") and parts[0].ordered[0][1] < 0:
        return (applied(op, parts[0].scaled(-1)) ** 1).scaled(-1 if op in _ODD else 1)
    return applied(op, *parts) ** 1


def _factored(value: Sum) -> Factored:
    """A sum as one product. It goes over a common denominator only if something then cancels."""
    top, below = without_denominators(value) if len(value.terms) > 1 else (value, {})
    if below:
        coefficient, powers = _common_factors(top)
        if all(atom.kind != "base" or atom in below for atom in powers):
            return coefficient, merged(powers.items(), below.items())
    return _common_factors(value)


def _common_factors(value: Sum) -> Factored:
    if len(value.terms) < 2:
        monomial, coefficient = next(iter(value.terms.items()), (frozenset(), Fraction(0)))
        return coefficient, dict(monomial)
    rows = [dict(monomial) for monomial in value.terms]
    alike = len({c > 0 for c in value.terms.values()}) == 1
    exponentials = alike and all(atom.kind == "exp" for atom in value.atoms)
    common = {}
    for atom in value.atoms:
        exponents = {row.get(atom, Fraction(0)) for row in rows}
        if len(exponents) == 1 or exponentials:
            common[atom] = min(exponents)
    rest = value.times(Sum([(frozenset((a, -q) for a, q in common.items() if q), Fraction(1))]))
    if len(rest.terms) < 2:
        scale, powers = _common_factors(rest)
        return scale, merged(common.items(), powers.items())
    known = signs(rest)
    negative = known <= NONPOSITIVE or (not known <= NONNEGATIVE and rest.ordered[0][1] < 0)
    scale = common_measure([abs(c) for monomial, c in rest.terms.items() if monomial])
    scale = -scale if negative else scale
    powers = merged(common.items(), [(base(rest.scaled(1 / scale)), Fraction(1))])
    return scale, {atom: exponent for atom, exponent in powers.items() if exponent}


def _times(left: Sum, right: Sum) -> Sum:
    for one, other in ((left, right), (right, left)):
        if one.rational is not None:
            return other.scaled(one.rational)
        if len(one.terms) == 1 and not any(atom.formula.variables for atom in one.atoms):
            return other.times(one)
    (a, first), (b, second) = _factored(left), _factored(right)
    return product(a * b, merged(first.items(), second.items()))


def _power(value: Sum, exponent: Fraction) -> Sum:
    coefficient, powers = _factored(value)
    if not coefficient:
        return Sum() if exponent > 0 else _normal(NAN)
    if abs(exponent) <= _LARGEST_POWER:
        raised = {atom: own * exponent for atom, own in powers.items()}
        # A root of something that may be negative keeps its domain only as it stands.
        rooted = any(q.denominator > 1 and -1 in atom_signs(atom) for atom, q in powers.items())
        if exponent.denominator == 1 and not rooted:
            return product(coefficient ** int(exponent), raised)
        if coefficient > 0 and all(atom_signs(atom) <= NONNEGATIVE for atom in powers):
            scale = {} if coefficient == 1 else {base(number(coefficient)): exponent}
            return product(Fraction(1), merged(raised.items(), scale.items()))
    return Sum([(frozenset({(base(value), exponent)}), Fraction(1))])


def _exp(value: Sum) -> Sum:
    result = number(1)
    for monomial, coefficient in value.ordered:
        term = Sum([(monomial, Fraction(1))])
        atom = term.atoms[0] if monomial else None
        if atom and atom.kind == "log" and atom**1 == term:
            result = _times(result, _power(atom.parts[0], coefficient))
        else:
            result = _times(result, applied("exp", term) ** coefficient)
    return result


def _log(value: Sum) -> Sum:
    coefficient, powers = _factored(value)
    positive = {atom: q for atom, q in powers.items() if atom_signs(atom) == POSITIVE}
    logarithms = [
        (atom.parts[0] if atom.kind == "exp" else applied("log", atom**1) ** 1).scaled(exponent)
        for atom, exponent in positive.items()
    ]
    if coefficient <= 0 or positive != powers:
        rest = product(coefficient, {a: q for a, q in powers.items() if a not in positive})
        return total([*logarithms, applied("log", rest) ** 1])
    for whole, side in ((coefficient.numerator, 1), (coefficient.denominator, -1)):
        if whole > 1:
            logarithms.append((applied("log", number(whole)) ** 1).scaled(side))
    return total(logarithms)


def _absolute(value: Sum) -> Sum:
    if (known := signs(value)) <= NONNEGATIVE or known <= NONPOSITIVE:
        return value.scaled(-1 if -1 in known else 1)
    return applied("abs", value.scaled(1 if value.ordered[0][1] > 0 else -1)) ** 1


def _extreme(op: str, parts: list[Sum]) -> Sum:
    kept: list[Sum] = []
    needless = NONPOSITIVE if op == "max" else NONNEGATIVE
    for part in parts:
        nested = [atom for atom in part.atoms if atom.kind == op and atom**1 == part]
        for new in nested[0].parts if nested else [part]:
            if not any(signs(new - old) <= needless for old in kept):
                kept = [old for old in kept if not signs(old - new) <= needless] + [new]
    kept.sort(key=lambda part: (part.rational is None, base(part).order))
    return kept[0] if len(kept) == 1 else applied(op, *kept) ** 1


def _condition(node: Expr) -> Expr:
    if node.op in RELATIONS:
        left, right = map(normal, node.args)
        known, wanted = signs(left - right), _HOLDS[node.op]
        if known <= wanted or not known & wanted:
            return TRUE if known <= wanted else FALSE
        if left.terms and all(c < 0 for c in left.terms.values()):
            return apply(_MIRRORED[node.op], left.scaled(-1).formula, right.scaled(-1).formula)
        return apply(node.op, left.formula, right.formula)
    parts = list(map(_condition, node.args))
    if node.op == "not":
        if parts[0].op not in RELATIONS:
            return {TRUE: FALSE, FALSE: TRUE}.get(parts[0], ~parts[0])
        opposite = {-1, 0, 1} - _HOLDS[parts[0].op]
        return apply(next(op for op in _HOLDS if _HOLDS[op] == opposite), *parts[0].args)
    idle, final = (TRUE, FALSE) if node.op in ("and", "true") else (FALSE, TRUE)
    kept = [part for part in dict.fromkeys(parts) if part != idle] or [idle]
    return final if final in kept else apply(node.op, *kept) if kept[1:] else kept[0]


def _piecewise(node: Expr) -> Sum:
    first, condition, *rest = node.args
    if (test := _condition(condition)) == TRUE:
        return _normal(first)
    otherwise = normal(apply("piecewise", *rest) if rest else NAN)
    if test == FALSE:
        return otherwise
    then = normal(first)
    if then == otherwise:
        return then
    if test.op in ("lt", "le", "gt", "ge"):
        gain, gap = then - otherwise, _normal(test.args[0] - test.args[1])
        monomial, size = gap.ordered[0]
        if gain == gap.scaled(slope := gain.terms.get(monomial, Fraction(0)) / size):
            return _extreme(
                "max" if (slope > 0) == (test.op[0] == "g") else "min", [then, otherwise]
            )
    formula = piecewise((then.formula, test), (otherwise.formula, TRUE))
    return Atom(formula, "piecewise", (then, otherwise)) ** 1


def _switch(node: Expr) -> Sum | None:
    """What changes sign where this node changes branch, if that is linear in the scores."""
    if node.op not in ("abs", "max", "min", *RELATIONS) or len(node.args) > 2:
        return None
    gap = _normal(node.args[0] if node.op == "abs" else node.args[0] - node.args[1])
    linear = all(
        len(key) < 2 and all(a.kind == "var" and q == 1 for a, q in key) for key in gap.terms
    )
    return gap if linear and gap.atoms else None


def _on_side(formula: Expr, switch: Sum, side: int) -> Sum:
    """The formula where the switch has this sign."""

    def step(node: Expr) -> Expr:
        if (gap := _switch(node)) is None or _primitive(gap) != switch:
            return node
        sign = side if gap.ordered[-1][1] > 0 else -side
        if node.op == "abs":
            return sign * node.args[0]
        if node.is_condition:
            return TRUE if sign in _HOLDS[node.op] else FALSE
        return node.args[(sign > 0) != (node.op == "max")]

    return _normal(formula.rewrite(step))


def _primitive(gap: Sum) -> Sum:
    return gap.scaled(1 / gap.ordered[-1][1])


def _switches(formula: Expr) -> Iterator[Sum]:
    """Those that two nodes share, since a lone one cannot cancel."""
    found = [_primitive(gap) for node in formula.walk() if (gap := _switch(node))]
    exponential = any(node.op == "exp" and _has_switch(node) for node in formula.walk())
    return (gap for gap in dict.fromkeys(found) if exponential or found.count(gap) > 1)


def _has_switch(formula: Expr) -> bool:
    return any(node.op in ("abs", "max", "min") for node in formula.walk())


@lru_cache(maxsize=10_000)
def _without_idle_switches(value: Sum) -> Sum:
    """Drop a distinction of cases that all give the same, as in a stable softplus or sigmoid."""
    if len(value.terms) < 2 and all(atom.kind != "log" for atom in value.atoms):
        return value
    for switch in _switches(value.formula):
        found = _on_side(value.formula, switch, 1)
        if found == _on_side(value.formula, switch, -1):
            name = switch.atoms[-1]
            edge = {name.formula.name: (name**1 - switch).formula}
            if _normal(value.formula.substitute(edge)) == _normal(found.formula.substitute(edge)):
                return _without_idle_switches(found)
    return value
