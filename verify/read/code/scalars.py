"""What each elementwise operation does to formulas. Constants are folded, so that whatever depends
on the labels alone becomes a number, and masks and infinities go where they are not used."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from verify.read.code.constants import constant
from verify.read.code.numbers import INFINITY, MINUS_INFINITY, NAN, evaluate
from verify.trusted.expr import FALSE, ONE, TRUE, ZERO, Expr, apply, num, piecewise

_NOT_FINITE = {INFINITY: np.inf, MINUS_INFINITY: -np.inf, NAN: np.nan}
_TWO, _HALF = num(2), num(Fraction(1, 2))
_LARGEST_POWER = 64


def number(x: Expr) -> Expr:
    return where(x, ONE, ZERO) if x.is_condition else x


def truth(x: Expr) -> Expr:
    return x if x.is_condition else compare("ne", x, ZERO)


def where(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    test = truth(test)
    if test in (TRUE, FALSE) or then == otherwise:
        return otherwise if test == FALSE else then
    if then.is_condition and otherwise.is_condition:
        return either(both(test, then), both(negation(test), otherwise))
    return piecewise((number(then), test), (number(otherwise), TRUE))


def both(a: Expr, b: Expr) -> Expr:
    a, b = truth(a), truth(b)
    return FALSE if FALSE in (a, b) else b if a == TRUE else a if b == TRUE else a & b


def either(a: Expr, b: Expr) -> Expr:
    a, b = truth(a), truth(b)
    return TRUE if TRUE in (a, b) else b if a == FALSE else a if b == FALSE else a | b


def negation(a: Expr) -> Expr:
    a = truth(a)
    return FALSE if a == TRUE else TRUE if a == FALSE else ~a


def _as_float(x: Expr) -> np.float64:
    """A float that behaves like x beside an infinity: a formula in the scores is finite."""
    return np.float64(_NOT_FINITE.get(x, 1.0) if x.variables else evaluate(x, {}))


def compare(op: str, a: Expr, b: Expr) -> Expr:
    a, b, relation = number(a), number(b), getattr(operator, op)
    if a in _NOT_FINITE or b in _NOT_FINITE:
        return constant(relation(_as_float(a), _as_float(b)))
    if a == b or a.op == b.op == "num":
        return constant(relation(a.value, b.value))
    if a.op == "piecewise" and a.args[0].op == b.op == "num":
        return where(a.args[1], compare(op, a.args[0], b), compare(op, a.args[2], b))
    if a.variables or b.variables:
        return apply(op, a, b)
    return constant(relation(evaluate(a, {}), evaluate(b, {})))


def arithmetic(op: str, a: Expr, b: Expr) -> Expr:
    a, b = number(a), number(b)
    exact = getattr(operator, "truediv" if op == "div" else op)
    if a in _NOT_FINITE or b in _NOT_FINITE or (op == "div" and b == ZERO):
        if op in ("mul", "div") and any(x.variables and x not in _NOT_FINITE for x in (a, b)):
            return NAN
        with np.errstate(all="ignore"):
            return constant(exact(_as_float(a), _as_float(b)))
    if a.op == b.op == "num":
        return num(exact(a.value, b.value))
    if op in ("add", "sub"):
        return a if b == ZERO else b if (a, op) == (ZERO, "add") else apply(op, a, b)
    if ZERO in (a, b):
        return ZERO
    return a if b == ONE else b if (a, op) == (ONE, "mul") else apply(op, a, b)


add, sub, mul, div = (partial(arithmetic, op) for op in ("add", "sub", "mul", "div"))
neg = partial(sub, ZERO)


def extreme(op: str, a: Expr, b: Expr) -> Expr:
    if a.is_condition and b.is_condition:
        return either(a, b) if op == "max" else both(a, b)
    a, b = number(a), number(b)
    first = compare("ge" if op == "max" else "le", a, b)
    if NAN in (a, b):
        return NAN
    return a if first == TRUE else b if first == FALSE else apply(op, a, b)


maximum, minimum = partial(extreme, "max"), partial(extreme, "min")


def function(op: str, x: Expr) -> Expr:
    x = number(x)
    if op == "abs" and x.op == "num":
        return num(abs(x.value))
    if x in _NOT_FINITE or x in (ZERO, ONE) or (x.op == "num" and x.value < 0):
        with np.errstate(all="ignore"):
            value = getattr(np, "tanh" if op == "erf" else op)(_as_float(x))
        if not np.isfinite(value) or (value in (0, 1, -1) and x.value >= 0):
            return constant(value)
    return apply(op, x)


exp, log, sqrt, absolute = (partial(function, op) for op in ("exp", "log", "sqrt", "abs"))


def power(base: Expr, exponent: Expr) -> Expr:
    base, exponent = number(base), number(exponent)
    if exponent == ZERO or base == ONE:
        return ONE
    if base in _NOT_FINITE or exponent in _NOT_FINITE or (base == ZERO and exponent.op == "num"):
        with np.errstate(all="ignore"):
            return constant(_as_float(base) ** _as_float(exponent))
    if base.op == exponent.op == "num" and exponent.value in range(-_LARGEST_POWER, _LARGEST_POWER):
        return num(base.value ** int(exponent.value))
    return base if exponent == ONE else base**exponent


def sigmoid(x: Expr) -> Expr:
    return div(ONE, add(ONE, exp(neg(x))))


def softplus(x: Expr) -> Expr:
    return log(add(ONE, exp(x)))


def sign(x: Expr) -> Expr:
    return where(compare("gt", x, ZERO), ONE, where(compare("lt", x, ZERO), num(-1), ZERO))


def _is_any(*values: Expr) -> Callable[[Expr], Expr]:
    return lambda x: constant(x in values)


def _times_log(x: Expr, y: Expr) -> Expr:
    return ZERO if number(x) == ZERO else mul(x, log(y))


_SPELLINGS: dict[str, Callable[..., Expr]] = {
    **{op: partial(function, op) for op in ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "erf")},
    "atan arctan": partial(function, "atan"),
    "abs absolute fabs": absolute,
    "add add_any": add,
    "sub subtract": sub,
    "mul multiply": mul,
    "div divide true_divide": div,
    "neg negative": neg,
    "positive": number,
    "pow power float_power": power,
    "maximum fmax": maximum,
    "minimum fmin": minimum,
    "lt less": partial(compare, "lt"),
    "le less_equal": partial(compare, "le"),
    "gt greater": partial(compare, "gt"),
    "ge greater_equal": partial(compare, "ge"),
    "eq equal": partial(compare, "eq"),
    "ne not_equal": partial(compare, "ne"),
    "and logical_and bitwise_and": both,
    "or logical_or bitwise_or": either,
    "not logical_not bitwise_not invert": negation,
    "where": where,
    "sign sgn": sign,
    "isnan": _is_any(NAN),
    "isinf": _is_any(INFINITY, MINUS_INFINITY),
    "isfinite is_finite": lambda x: constant(x not in _NOT_FINITE),
    "square": lambda x: power(x, _TWO),
    "reciprocal": partial(div, ONE),
    "rsqrt": lambda x: div(ONE, sqrt(x)),
    "exp2": partial(power, _TWO),
    "expm1": lambda x: sub(exp(x), ONE),
    "log1p": lambda x: log(add(ONE, x)),
    "log2": lambda x: div(log(x), log(_TWO)),
    "log10": lambda x: div(log(x), log(num(10))),
    "logaddexp": lambda a, b: log(add(exp(a), exp(b))),
    "hypot": lambda a, b: sqrt(add(power(a, _TWO), power(b, _TWO))),
    "asinh arcsinh": lambda x: log(add(x, sqrt(add(ONE, power(x, _TWO))))),
    "erfc": lambda x: sub(ONE, function("erf", x)),
    "ndtr": lambda x: mul(_HALF, add(ONE, function("erf", div(x, sqrt(_TWO))))),
    "sigmoid logistic expit": sigmoid,
    "log_expit": lambda x: neg(softplus(neg(x))),
    "logit": lambda x: log(div(x, sub(ONE, x))),
    "relu": partial(maximum, ZERO),
    "xlogy": _times_log,
    "xlog1py": lambda x, y: _times_log(x, add(ONE, y)),
}
ELEMENTWISE = {name: build for names, build in _SPELLINGS.items() for name in names.split()}
"""By the names that PyTorch, JAX, NumPy and SciPy give them."""
