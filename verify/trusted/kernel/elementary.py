"""The elementary functions, and the bridge from the kernel's terms to the inequality checker.

The checker's functions are partial and the kernel's are total. The checker accepts a statement
only if it is defined throughout its domain, so it is true however the gaps are filled.
"""

import itertools
import json

from verify.trusted import expr
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel.terms import BOOL, REAL, Term, body_at, constant, function, variable

FUNCTIONS = {
    name: constant(name, function(REAL, REAL))
    for name in ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "atan", "erf", "sin", "cos")
}
POWER = constant("power", function(REAL, REAL, REAL))
PI = constant("pi", REAL)
OPERATORS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "div"},
    **{"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq"},
    **{op: op for op in ("neg", "abs", "max", "min", "and", "or", "not", "true", "false")},
}
_APPLIED = {POWER: "pow", **{symbol: name for name, symbol in FUNCTIONS.items()}}


def to_expr(term: Term) -> Expr:
    op, args = term.op, term.args
    if op == "number":
        return expr.num(term.value)
    if op == "variable" and term.sort == REAL:
        return expr.var(term.name)
    if term == PI:
        return expr.PI
    if op == "^":
        return expr.apply("pow", to_expr(args[0]), term.exponent)
    if op == "apply" and args[0] in _APPLIED and term.sort == REAL:
        return expr.apply(_APPLIED[args[0]], *map(to_expr, args[1:]))
    if op == "if" and term.sort == REAL:
        condition, then, otherwise = map(to_expr, args)
        return expr.piecewise((then, condition), (otherwise, expr.TRUE))
    if op == "implies":
        return ~to_expr(args[0]) | to_expr(args[1])
    if op == "not" and args[0].op == "=" and args[0].args[0].sort == REAL:
        return expr.apply("ne", *map(to_expr, args[0].args))
    if op in OPERATORS and not (op == "=" and args[0].sort == BOOL):
        return expr.apply(OPERATORS[op], *map(to_expr, args))
    raise Rejected(f"{term} is not an elementary formula")


def question(statement: Term) -> tuple[Expr, list[Expr]]:
    """`∀x …. conditions → relation`, as the checker takes it.

    A certificate names the variables, and equal terms may not, so they are numbered.
    """
    if statement.free:
        raise Rejected(f"{statement} has free variables")
    numbers = itertools.count()
    while statement.op == "forall":
        statement = body_at(statement, variable(f"v{next(numbers)}", statement.bound_sort))
    if statement.op != "implies":
        return to_expr(statement), []
    premise, conclusion = statement.args
    conditions = premise.args if premise.op == "and" else [premise]
    return to_expr(conclusion), [to_expr(condition) for condition in conditions]


def check(statement: Term, certificate: str) -> None:
    from verify.trusted.reals.check import check_proof

    try:
        check_proof(*question(statement), json.loads(certificate))
    except (InputError, json.JSONDecodeError) as error:
        raise Rejected(str(error)) from None
