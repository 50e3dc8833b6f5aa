"""The function names that people type, each expanded into the few operations of `Expr`."""

import re
from collections.abc import Callable
from functools import partial

from verify.read.names import LETTER_NAMES
from verify.trusted.expr import (
    FALSE,
    FUNCTIONS,
    ONE,
    PI,
    TRUE,
    ZERO,
    Expr,
    apply,
    exp,
    log,
    num,
    piecewise,
    sqrt,
)

CONSTANTS = {"pi": PI, "π": PI, "Pi": PI, "e": exp(1), "E": exp(1), "True": TRUE, "False": FALSE}

Builder = Callable[..., Expr]


def _extreme(op: str) -> Builder:
    return lambda first, second, *rest: apply(op, first, second, *rest)


def _unary(op: str) -> Builder:
    return lambda x: apply(op, x)


def _log(x: Expr, base: Expr | None = None) -> Expr:
    return log(x) if base is None else log(x) / log(base)


def power(base: Expr, exponent: Expr) -> Expr:
    return exp(exponent) if base == exp(1) else base**exponent


def indicator(condition: Expr) -> Expr:
    return piecewise((ONE, condition), (ZERO, TRUE))


def clamp(x: Expr, low: Expr | None = None, high: Expr | None = None) -> Expr:
    raised = x if low is None else apply("max", x, low)
    return raised if high is None else apply("min", raised, high)


_SPELLINGS: dict[str, Builder] = {
    **{op: _unary(op) for op in FUNCTIONS},
    "log ln": _log,
    "log2": lambda x: _log(x, num(2)),
    "log10": lambda x: _log(x, num(10)),
    "log1p": lambda x: log(1 + x),
    "expm1": lambda x: exp(x) - 1,
    "logaddexp": lambda x, y: log(exp(x) + exp(y)),
    "erfc": lambda x: 1 - apply("erf", x),
    "arctan": _unary("atan"),
    "sech": lambda x: 1 / apply("cosh", x),
    "asinh arcsinh": lambda x: log(x + sqrt(x**2 + 1)),
    "acosh arccosh": lambda x: log(x + sqrt(x**2 - 1)),
    "atanh arctanh": lambda x: log((1 + x) / (1 - x)) / 2,
    "fabs absolute": _unary("abs"),
    "max maximum fmax": _extreme("max"),
    "min minimum fmin": _extreme("min"),
    "relu": lambda x: apply("max", 0, x),
    "sigmoid expit": lambda x: 1 / (1 + exp(-x)),
    "logsigmoid log_sigmoid": lambda x: -log(1 + exp(-x)),
    "logit": lambda x: log(x / (1 - x)),
    "softplus": lambda x: log(1 + exp(x)),
    "square": lambda x: x**2,
    "pow power": power,
    "rational": lambda p, q: p / q,
    "sign sgn": lambda x: piecewise((ONE, x > 0), (num(-1), x < 0), (ZERO, TRUE)),
    "where": lambda test, then, otherwise: piecewise((then, test), (otherwise, TRUE)),
    "clamp clip": lambda x, low, high: clamp(x, low, high),
    **{op: partial(apply, op) for op in ("and", "or", "not", "eq", "ne")},
}
BUILDERS = {name: build for names, build in _SPELLINGS.items() for name in names.split()}
"""By lower-case name. A builder raises TypeError on the wrong number of arguments."""

FUNCTION_NAMES = frozenset({*BUILDERS, "piecewise", "sum"})
"""These are never variables."""

_MORE_SPELLINGS: dict[str, Builder] = {
    "indicator": indicator,
    "clamp_min": lambda x, low: clamp(x, low),
    "clamp_max": lambda x, high: clamp(x, None, high),
    "pmax": _extreme("max"),
    "pmin": _extreme("min"),
    "neg negative": lambda x: -x,
    "reciprocal": lambda x: 1 / x,
    "add": lambda x, y: x + y,
    "sub subtract": lambda x, y: x - y,
    "mul multiply": lambda x, y: x * y,
    "div divide": lambda x, y: x / y,
    "zeros_like": lambda _: ZERO,
    "ones_like": lambda _: ONE,
    "float double tensor array asarray": lambda x: x,
}
BUILDERS |= {name: build for names, build in _MORE_SPELLINGS.items() for name in names.split()}
OVER_CLASSES = frozenset({"softmax", "log_softmax", "logsoftmax", "logsumexp", "lse", "mean"})
VERBS = frozenset({*BUILDERS, *OVER_CLASSES, "largest", "one_hot", "onehot"} - FUNCTION_NAMES)
"""These are functions where they are called, and otherwise variables."""
UNSUPPORTED = frozenset({"sin", "cos", "tan", "asin", "acos", "floor", "ceil", "heaviside"}) - {
    *FUNCTION_NAMES
}

_APPLIED = {*FUNCTIONS, *UNSUPPORTED, "ln", "arctan", "relu", "sigmoid", "softplus"}
_RUN_ON = re.compile(
    rf"([a-z]?)({'|'.join(sorted(_APPLIED, key=lambda name: (-len(name), name)))})"
    rf"([0-9]+|[0-9]*(?:[A-Za-z]|{'|'.join(sorted(LETTER_NAMES))})(?:_?[0-9]+)?)"
)
_ENGLISH = {"cost", "expr", "logs", "sink", "sine", "using", "since", "tank", "stand", "blogs"}


def applied_reading(name: str) -> str:
    """What a name such as `tanhx` or `ln2` may stand for, or the empty string."""
    found = _RUN_ON.fullmatch(name)
    if not found or name.rstrip("_0123456789") in _ENGLISH or name.lower() in BUILDERS:
        return ""
    return f"{found[1]}{'*' * len(found[1])}{found[2]}({found[3]})"
