"""What a call means, given its arguments."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add

from verify.read import indices
from verify.read.functions import BUILDERS, OVER_CLASSES, clamp, indicator
from verify.read.indices import EACH, Y, is_vector, mentions, over_entries
from verify.read.names import either, quoted
from verify.read.setting import Setting
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr, apply, exp, log, num, piecewise, var

Argument = Expr | tuple[Expr, ...] | str
"""A formula, a list in brackets, or one of the words None, inf and -inf."""

_AXES = (num(-1), num(0), num(1))
_SHAPE_KEYWORDS = ("dim", "axis", "keepdim", "keepdims", "num_classes")


def number(value: Argument, setting: Setting) -> Expr:
    """An operand of arithmetic: a comparison counts as 1 or 0, and a list is a vector."""
    if isinstance(value, str):
        raise InputError(f"`{value}` is not a real number: leave the bound out")
    if isinstance(value, Expr):
        return indicator(value) if value.is_condition else value
    shown = quoted(f"({', '.join(map(str, value))})")
    if setting.kind != "multiclass" or len(value) < 2:
        raise InputError(f"{shown} is a list, not a number: write decimals with a point")
    if setting.classes is None:
        raise InputError(f"{shown} has a value for each class, so give the number of classes")
    if len(value) != setting.classes:
        raise InputError(f"{shown} has {len(value)} values, for {setting.classes} classes")
    return indices.listed(value)


def varies(term: Expr) -> bool:
    return any(node.op in ("var", "score") for node in term.walk())


def call(
    name: str, given: Sequence[Argument], keywords: Mapping[str, Argument], setting: Setting
) -> Expr:
    """Raises TypeError if the function does not take these arguments."""
    if name in ("clamp", "clip"):
        return _clamp(given, keywords, setting)
    if keywords and (setting.kind != "multiclass" or set(keywords).difference(_SHAPE_KEYWORDS)):
        raise TypeError
    if name == "piecewise":
        pairs = [pair for pair in given if isinstance(pair, tuple) and len(pair) == 2]
        if len(pairs) != len(given):
            raise TypeError
        return piecewise(*((value, test) for value, test in pairs))
    if (
        name in ("sum", "max", "min", "logsumexp")
        and len(given) == 1
        and isinstance(given[0], tuple)
    ):
        given = given[0]
        if name == "logsumexp":
            return log(reduce(add, map(exp, given)))
    if name in ("sum", "max", "min", "largest") and (reduced := _reduced(name, given, setting)):
        return reduced
    tests = {"where": 1, "indicator": 1, "and": len(given), "or": len(given), "not": 1}.get(name, 0)
    arguments = [
        value if isinstance(value, Expr) and position < tests else number(value, setting)
        for position, value in enumerate(given)
    ]
    return _applied(name, arguments, setting)


def _applied(name: str, arguments: list[Expr], setting: Setting) -> Expr:
    if name in ("sum", *OVER_CLASSES) or (name in ("max", "min") and len(arguments) == 1):
        return _of_vector(name, arguments, setting)
    if name == "largest" and len(arguments) == 2:
        return indices.largest_entry(arguments[0], arguments[1], setting.extra_scores)
    if name in ("one_hot", "onehot") and arguments[:1] == [Y] and setting.kind == "multiclass":
        return indices.ONE_HOT
    if name == "σ":
        if any(map(is_vector, arguments)):
            raise InputError(f"σ is given a vector, so {either('softmax', 'sigmoid')}")
        name = "sigmoid"
    if name in ("log", "ln") and [varies(argument) for argument in arguments] == [False, True]:
        a, b = arguments
        raise InputError(either(log(a) / log(b), log(b) / log(a)))
    if name not in BUILDERS:
        raise TypeError
    return BUILDERS[name](*arguments)


def _clamp(given: Sequence[Argument], keywords: Mapping[str, Argument], setting: Setting) -> Expr:
    bounds = dict(zip(("min", "max"), given[1:], strict=False))
    bounds |= {word.removeprefix("a_"): value for word, value in keywords.items()}
    counted = len(bounds) == len(given) - 1 + len(keywords) and (keywords or len(given) == 3)
    if not counted or set(bounds) - {"min", "max"}:
        raise TypeError
    low, high = (
        None if (bound := bounds.get(side, "None")) in ("None", end) else number(bound, setting)
        for side, end in (("min", "-inf"), ("max", "inf"))
    )
    return clamp(number(given[0], setting), low, high)


def _of_vector(name: str, arguments: list[Expr], setting: Setting) -> Expr:
    if not arguments or not is_vector(arguments[0]):
        if name == "sum":
            raise InputError("write a sum as Sum(..., j) or Sum(..., j != y)")
        if name in ("max", "min") or not arguments:
            raise TypeError
        raise InputError(f"`{name}` takes the vector of scores of a multiclass loss: {name}(f)")
    vector, *axis = arguments
    if axis and (len(axis) > 1 or axis[0] not in _AXES):
        raise TypeError
    extra = setting.extra_scores
    if name in ("sum", "max", "min"):
        return over_entries(name, vector, extra)
    if name == "mean":
        return over_entries("sum", vector, extra) / (indices.K + extra if extra else indices.K)
    total = over_entries("sum", exp(vector), extra)
    if name == "softmax":
        return exp(vector) / total
    return log(total) if name in ("logsumexp", "lse") else vector - log(total)


def _reduced(name: str, given: Sequence[Argument], setting: Setting) -> Expr | None:
    """`Sum(body, scope)` and its like, or None if the arguments are not of that form."""
    rest = given[1:] if name == "largest" else given
    if len(rest) < 2 or setting.kind != "multiclass":
        return None
    body, first, *more = rest
    body = number(body, setting)
    if isinstance(first, tuple) and len(first) == 3 and first[0].op == "var":
        bound, low, high = first
        first, more = bound, [low <= bound, bound <= high, *more]
    scope = [part for part in (first, *more) if isinstance(part, Expr)]
    if len(scope) <= len(more) or not all(test.is_condition for test in scope[1:]):
        return None
    if not scope[0].is_condition:
        # In Max(f[j], j) the name is an index, but in Max(f[y], K) it is a number.
        bare = scope[0].op == "var" and scope[0].name not in ("y", "K")
        used = mentions(body, scope[0].name) and scope[0].name not in setting.parameters
        if not bare or not (used or more or name in ("sum", "largest")):
            return None
    index, conditions = read_scope(scope, setting)
    if name == "largest":
        return indices.largest(number(given[0], setting), body, index, conditions)
    return indices.reduction(name, body, index, conditions, setting.classes)


def read_scope(scope: Sequence[Expr], setting: Setting) -> tuple[str, list[Expr]]:
    """The index, which is the first name other than y, K and the parameters, and its conditions."""
    names = [n.name for part in scope[:1] for n in part.walk() if n.op == "var" and n.name != EACH]
    names = sorted((n for n in names if n not in ("y", "K")), key=setting.parameters.__contains__)
    conditions = list(scope[1:] if names and scope[0] == var(names[0]) else scope)
    if not names or not all(test.is_condition for test in conditions):
        shown = quoted(", ".join(map(str, scope)))
        raise InputError(f"{shown} names no index: write j, j != y or j < y, where y is the label")
    return names[0], conditions


def limited(
    kind: str, low: Sequence[Expr], high: Expr | None, body: Expr, setting: Setting
) -> tuple[str, Expr]:
    """The index and the value of a sum, maximum or minimum with limits below and above."""
    if setting.kind != "multiclass":
        raise InputError(f"a {kind} over an index belongs in a multiclass loss")
    index, conditions = read_scope(low, setting)
    first = conditions[0] if conditions else Y
    if first.op == "eq" and first.args[0] == var(index) and (high or first.args[1] == num(1)):
        conditions[0] = apply("ge", *first.args)
    conditions += [var(index) <= high] if high else []
    return index, indices.reduction(kind, body, index, conditions, setting.classes)
