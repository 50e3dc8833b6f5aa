"""To and from SymPy, which is imported only when one of its objects is involved.

SymPy rewrites as it builds, so `to_sympy` may enlarge a formula's domain. It serves searches,
whose findings a checker then judges against the formula as typed.
"""

import operator
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import reduce
from typing import Any

from verify.read.functions import BUILDERS, CONSTANTS
from verify.read.indices import index_of
from verify.read.limits import within_limits
from verify.read.names import quoted
from verify.read.parser import (
    as_condition,
    as_loss,
    as_term,
    parse_condition,
    parse_loss,
    parse_term,
)
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, PI, TRUE, Expr, apply, exp, num, piecewise, sqrt, var

_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "neg": operator.neg,
}
_CAPITALISED = ("abs", "max", "min", "lt", "le", "gt", "ge", "eq", "ne", "and", "or", "not")
_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_SIGN_ASSUMPTIONS = {
    **{"positive": "gt", "negative": "lt"},
    **{"nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"},
}


def to_sympy(node: Expr) -> Any:
    """The SymPy form, in real symbols."""
    import sympy

    if node.op == "num":
        return sympy.Rational(node.value.numerator, node.value.denominator)
    if node.op == "var":
        return sympy.Symbol(node.name, real=True)
    if node.op == "score":
        base, offset = index_of(node)
        return sympy.IndexedBase("f", real=True)[(to_sympy(var(base)) if base else 0) + offset]
    if node.op in ("max_all", "max_others"):
        raise InputError(f"{quoted(node)} has no SymPy form until its classes are written out")
    args = [to_sympy(argument) for argument in node.args]
    if node.name:
        j, y, classes = (to_sympy(var(name)) for name in (node.name, "y", "K"))
        taken = sympy.Ne(j, y) if node.op == "sum_others" else True
        return sympy.Sum(sympy.Piecewise((args[0], taken), (0, True)), (j, 1, classes))
    if node.op in _OPERATORS:
        return _OPERATORS[node.op](*args)
    if node.op == "piecewise":
        return sympy.Piecewise(*zip(args[::2], args[1::2], strict=True))
    named = getattr(sympy, node.op.title() if node.op in _CAPITALISED else node.op)
    return named(*args) if args else named


def from_sympy(value: Any) -> Expr:
    """The formula that a SymPy object spells. A float stands for its shortest decimal."""
    import sympy

    if isinstance(value, bool | int | Fraction):
        return (TRUE if value else FALSE) if isinstance(value, bool) else num(value)
    if not isinstance(value, sympy.Basic):
        raise InputError(f"expected text or a SymPy expression, not {type(value).__name__}")
    constants = {sympy.pi: PI, sympy.E: exp(1), sympy.true: TRUE, sympy.false: FALSE}
    if value in constants:
        return constants[value]
    if value.is_Rational:
        return num(Fraction(int(value.p), int(value.q)))
    if value.is_Float:
        return parse_term(str(value))
    if value.is_Symbol:
        if value.name in CONSTANTS or not value.name.isidentifier() or value.is_Dummy:
            raise InputError(f"the symbol {quoted(value.name)} needs another name")
        return var(value.name)
    if value.is_Add:
        head, *tail = value.as_ordered_terms()
        total = from_sympy(head)
        for term in tail:
            minus = term.could_extract_minus_sign()
            total = total - from_sympy(-term) if minus else total + from_sympy(term)
        return total
    if value.is_Mul:
        return _product(value)
    if value.is_Pow:
        base, exponent = map(from_sympy, value.args)
        if exponent.op == "num" and exponent.value < 0:
            return 1 / _power(base, num(-exponent.value))
        return _power(base, exponent)
    if isinstance(value, sympy.Piecewise):
        return piecewise(*((from_sympy(term), from_sympy(test)) for term, test in value.args))
    if value.is_Relational:
        return apply(_RELATIONS[value.rel_op], *map(from_sympy, value.args))
    name = type(value).__name__.lower()
    if name not in BUILDERS or isinstance(value, sympy.core.function.AppliedUndef):
        raise InputError(f"{quoted(value)} is not among the supported real functions and constants")
    return BUILDERS[name](*map(from_sympy, value.args))


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent == num(Fraction(1, 2)):
        return sqrt(base)
    return base if exponent == num(1) else base**exponent


def _product(value: Any) -> Expr:
    top: list[Expr] = []
    bottom: list[Expr] = []
    negative = False
    for factor in map(from_sympy, value.as_ordered_factors()):
        if factor.op == "num":
            negative ^= factor.value < 0
            top.append(num(abs(factor.value.numerator)))
            bottom.append(num(factor.value.denominator))
        elif factor.op == "div" and factor.args[0] == num(1):
            bottom.append(factor.args[1])
        else:
            top.append(factor)
    top, bottom = ([f for f in factors if f != num(1)] for factors in (top, bottom))
    first, *rest = top or [num(1)]
    if negative:
        first = num(-first.value) if first.op == "num" else -first
    above: Expr = reduce(operator.mul, rest, first)
    return above / reduce(operator.mul, bottom) if bottom else above


def _read(source: object) -> Expr:
    return within_limits(source if isinstance(source, Expr) else from_sympy(source))


def read_term(source: object) -> Expr:
    """A term from text, a SymPy expression or an `Expr`."""
    return parse_term(source) if isinstance(source, str) else as_term(_read(source))


def read_loss(source: object, parameters: Collection[str] = ()) -> Expr:
    """A term in the parameters and at most one more variable, from text, SymPy or an `Expr`."""
    if isinstance(source, str):
        return parse_loss(source, parameters)
    return as_loss(_read(source), parameters)


def read_condition(source: object, variables: Collection[str] = ()) -> Expr:
    """A statement or condition from text, a SymPy relation or an `Expr`."""
    if isinstance(source, bool):
        raise InputError(f"Python has already reduced this to {source}: use text or sympy.Eq")
    if isinstance(source, str):
        return parse_condition(source, variables)
    return as_condition(_read(source))


def assumptions(source: object) -> list[Expr]:
    """The conditions that a SymPy object's symbols carry, such as `positive=True`."""
    conditions = []
    for symbol in sorted(getattr(source, "free_symbols", ()), key=str):
        if symbol.is_rational or symbol.is_irrational or symbol.is_real is False:
            raise InputError(f"the symbol {quoted(symbol)} must range over real numbers")
        held = [op for name, op in _SIGN_ASSUMPTIONS.items() if getattr(symbol, f"is_{name}")]
        conditions += [apply(op, var(symbol.name), 0) for op in held[:1]]
    return conditions


Expr.views["sympy"] = to_sympy
