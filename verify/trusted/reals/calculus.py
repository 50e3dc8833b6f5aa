"""The derivative of a formula as typed."""

from fractions import Fraction

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, PI, ZERO, Expr, apply, exp, log, num, rational_value, sqrt


def derivative(term: Expr, variable: str) -> Expr:
    """The derivative, valid at each point near which both it and `term` are defined.

    Abs, Max, Min and Piecewise are rejected: split the term into smooth pieces first.
    """
    slopes: dict[Expr, Expr] = {}
    for node in term.walk():
        if variable in node.variables:
            slopes[node] = _slope(node, [slopes.get(argument, ZERO) for argument in node.args])
    return slopes.get(term, ZERO)


def _slope(node: Expr, slopes: list[Expr]) -> Expr:
    if node.op == "var":
        return ONE
    a, b, da, db = node.args[0], node.args[-1], slopes[0], slopes[-1]
    match node.op:
        case "add":
            return _plus(da, db)
        case "sub":
            return _minus(da, db)
        case "neg":
            return _minus(ZERO, da)
        case "mul":
            return _plus(_times(da, b), _times(a, db))
        case "div":
            return da / b if db == ZERO else _minus(_times(da, b), _times(a, db)) / b**2
        case "pow":
            exponent = rational_value(b)
            if exponent is None:
                return node * _plus(_times(db, log(a)), _times(b, da) / a)
            return _times(_times(num(exponent), _power(a, exponent - 1)), da)
        case "exp":
            return _times(da, node)
        case "log":
            return da / a
        case "sqrt":
            return da / (2 * node)
        case "tanh":
            return da / apply("cosh", a) ** 2
        case "cosh" | "sinh":
            return _times(da, apply("sinh" if node.op == "cosh" else "cosh", a))
        case "sin":
            return _times(da, apply("cos", a))
        case "cos":
            return _minus(ZERO, _times(da, apply("sin", a)))
        case "atan":
            return da / (1 + a**2)
        case "erf":
            return _times(da, 2 * exp(-(a**2)) / sqrt(PI))
    raise Rejected(f"`{node}` is not smooth")


def _plus(a: Expr, b: Expr) -> Expr:
    return b if a == ZERO else a if b == ZERO else a + b


def _minus(a: Expr, b: Expr) -> Expr:
    if a == ZERO:
        return num(-b.value) if b.op == "num" else -b
    return a if b == ZERO else a - b


def _times(a: Expr, b: Expr) -> Expr:
    return ZERO if ZERO in (a, b) else b if a == ONE else a if b == ONE else a * b


def _power(base: Expr, exponent: Fraction) -> Expr:
    return ONE if exponent == 0 else base if exponent == 1 else base**exponent
