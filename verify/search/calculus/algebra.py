"""Formulas as a search handles them: tidied, and taken apart into their pieces. Nothing here is
proved, and whoever uses a tidied term proves that it equals the first."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from verify.search.tactics import derived
from verify.search.tactics.elementary import log, power
from verify.search.tactics.language import FALSE, TRUE, all_of, any_of, if_else
from verify.search.theory import theorem
from verify.trusted.errors import Rejected
from verify.trusted.kernel.elementary import FUNCTIONS
from verify.trusted.kernel.terms import BINDERS, REAL, Term, as_term, body_at

RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
DERIVATIVES = {
    "exp": "analysis.exp-derivative",
    "log": "calculus.log",
    "sqrt": "calculus.sqrt",
    "tanh": "calculus.tanh",
    "cosh": "calculus.cosh",
    "sinh": "calculus.sinh",
    "atan": "calculus.atan",
    "erf": "calculus.erf",
    "sin": "calculus.sin",
    "cos": "calculus.cos",
}
ZERO, ONE = as_term(0), as_term(1)


def _rewrite(term: Term, step: Callable[[Term], Term]) -> Term:
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if not node.args or node.op in BINDERS:
            return node
        if node not in done:
            done[node] = step(Term(node.op, tuple(map(visit, node.args)), node.data))
        return done[node]

    return visit(term)


def tidy(term: Term) -> Term:
    """With arithmetic on numbers done, and without terms that are 0 and factors that are 1."""
    return _rewrite(term, _tidy)


def _tidy(term: Term) -> Term:
    op, a, b = term.op, term.args[0], term.args[-1]
    if a.op == b.op == "number" and op in _ARITHMETIC and (op != "/" or b != ZERO):
        return as_term(_ARITHMETIC[op](a.value, b.value))
    if op == "neg":
        return as_term(-a.value) if a.op == "number" else a.args[0] if a.op == "neg" else term
    if op == "^":
        return (
            a
            if term.exponent == 1
            else as_term(a.value**term.exponent)
            if a.op == "number"
            else term
        )
    if op in ("+", "-") and b.op == "neg":
        return _tidy(a - b.args[0] if op == "+" else a + b.args[0])
    if op in ("+", "-") and ZERO in (a, b):
        return a if b == ZERO else b if op == "+" else _tidy(-b)
    if (op == "*" and ZERO in (a, b)) or (op == "/" and a == ZERO and b != ZERO):
        return ZERO
    if op in ("*", "/"):
        for factor, other in ((b, a), (a, b))[: 2 if op == "*" else 1]:
            if factor.op == "number" and abs(factor.value) == 1:
                return other if factor == ONE else _tidy(-other)
        if op == "*" and a.op == "/" and a.args[0] == ONE:
            return b / a.args[1]
        if a.op == "neg" or b.op == "neg":
            plain = (a.args[0], b) if a.op == "neg" else (a, b.args[0])
            return _tidy(-_tidy(Term(op, plain)))
    return term.args[1] if op == "if" and term.args[1] == b else term


def number(term: Term) -> Fraction | None:
    """The value of arithmetic on numbers."""
    return tidied.value if not term.free and (tidied := tidy(term)).op == "number" else None


@dataclass(frozen=True)
class Switch:
    """An abs, max, min or `if` within a formula, and the gap whose sign picks its branch."""

    node: Term
    gap: Term
    relation: Term | None = None
    """For an `if`, the one comparison of its condition that this is about."""

    def branch(self, sign: int) -> Term:
        """What the node is where the gap has this sign."""
        node = self.node
        if self.relation is None:
            if node.op == "abs":
                return node.args[0] if sign >= 0 else -node.args[0]
            return node.args[(sign >= 0) != (node.op == "max")]
        truth = TRUE if RELATIONS[self.relation.op](sign, 0) else FALSE
        condition = _rewrite(derived.replace(node.args[0], self.relation, truth), _settled)
        if condition in (TRUE, FALSE):
            return node.args[1 if condition == TRUE else 2]
        return Term("if", (condition, *node.args[1:]))

    def piece(self, formula: Term, sign: int) -> Term:
        return derived.replace(formula, self.node, self.branch(sign))


def _settled(condition: Term) -> Term:
    if condition.op == "not" and condition.args[0] in (TRUE, FALSE):
        return FALSE if condition.args[0] == TRUE else TRUE
    if condition.op not in ("and", "or"):
        return condition
    idle, final, join = (TRUE, FALSE, all_of) if condition.op == "and" else (FALSE, TRUE, any_of)
    return final if final in condition.args else join(*(p for p in condition.args if p != idle))


def switch(formula: Term, point: Term) -> Switch | None:
    """An outermost switch that depends on the variable, with none left in its gap."""
    if not point.free <= formula.free or formula.op in BINDERS:
        return None
    if formula.op in ("abs", "max", "min"):
        gap = formula.args[0] if formula.op == "abs" else formula.args[0] - formula.args[1]
        return switch(gap, point) or Switch(formula, gap)
    if formula.op == "if" and formula.sort == REAL:
        relation = formula.args[0]
        while relation.op in ("and", "or", "not"):
            relation = relation.args[0]
        if relation.op in RELATIONS:
            gap = relation.args[0] - relation.args[1]
            return switch(gap, point) or Switch(formula, gap, relation)
    return next(filter(lambda found: found, (switch(arg, point) for arg in formula.args)), None)


def differentiate(formula: Term, point: Term) -> Term:
    """The derivative by the rules of school, piece by piece, with no regard for where it exists."""
    done: dict[Term, Term] = {point: ONE}

    def slope(term: Term) -> Term:
        if not point.free <= term.free:
            return ZERO
        if term not in done:
            done[term] = _slope(term, slope)
        return done[term]

    return tidy(slope(formula))


def _slope(term: Term, slope: Callable[[Term], Term]) -> Term:
    op, a, b = term.op, term.args[0], term.args[-1]
    if op in ("+", "-", "neg"):
        return Term(op, tuple(map(slope, term.args)))
    if op == "*":
        return slope(a) * b + a * slope(b)
    if op == "/":
        return slope(a) / b - a * slope(b) / b**2
    if op == "^":
        return term.exponent * (a ** (term.exponent - 1) if term.exponent > 1 else ONE) * slope(a)
    if op in ("max", "min"):
        return if_else(a >= b if op == "max" else a <= b, slope(a), slope(b))
    if op == "abs":
        return if_else(a >= 0, slope(a), -slope(a))
    if op == "if":
        return if_else(a, slope(term.args[1]), slope(b))
    if a == power:
        base = term.args[1]
        return b * power(base, b - 1) * slope(base) + term * log(base) * slope(b)
    if op != "apply" or a not in FUNCTIONS.values():
        raise Rejected(f"There is no rule for the derivative of {term}")
    # The theory states the derivative of each elementary function, as has_derivative(f, t, d).
    stated = body_at(theorem(DERIVATIVES[a.name]).statement, b)
    return (stated.args[1] if stated.op == "implies" else stated).args[-1] * slope(b)
