"""Indices, vectors, and sums and maxima over the classes.

Classes are numbered from 1. The name of a `score` is an index: `y`, a bound name, `K` or a
numeral, perhaps with an offset, as in `K + 1`. An index may also stand as a variable. A vector is
a formula in the index `EACH`. A term of a maximum over the classes is left out if it is a
`piecewise` on indices, none of whose conditions holds.
"""

import operator
from collections.abc import Collection, Sequence
from itertools import chain, count, pairwise

from verify.read.functions import indicator
from verify.read.limits import MOST_EXTRA_SCORES
from verify.read.names import quoted
from verify.trusted.errors import InputError
from verify.trusted.expr import (
    FALSE,
    REDUCTIONS,
    RELATIONS,
    TRUE,
    ZERO,
    Expr,
    all_of,
    apply,
    num,
    piecewise,
    rational_value,
    var,
)

EACH = ":"
Y, K = var("y"), var("K")
ONE_HOT = indicator(apply("eq", var(EACH), Y))
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_MOST_RANKS = 20

Index = tuple[str, int]
"""A name, which is empty for a numeral, and what is added to it."""


def score(index: Index) -> Expr:
    return Expr("score", name=str(_term(index)))


def index_of(node: Expr) -> Index:
    """The index of a `score`."""
    base, _, offset = node.name.partition(" ")
    return ("", int(base)) if base.isdecimal() else (base, int(offset.replace(" ", "") or 0))


def _term(index: Index) -> Expr:
    base, offset = index
    if not base:
        return num(offset)
    return var(base) + offset if offset > 0 else var(base) - -offset if offset else var(base)


def _as_index(term: Expr) -> Index | None:
    if term.op == "var":
        return term.name, 0
    if term.op == "num" and term.value.denominator == 1:
        return "", int(term.value)
    if term.op in ("add", "sub"):
        left, right = map(_as_index, term.args)
        if left and right and not right[0]:
            return left[0], left[1] + (right[1] if term.op == "add" else -right[1])
    return None


def mentions(node: Expr, name: str) -> bool:
    """Whether the index occurs free."""
    if node.op == "score":
        return index_of(node)[0] == name
    if node.name == name:
        return node.op == "var"
    return any(mentions(argument, name) for argument in node.args)


def is_vector(node: Expr) -> bool:
    return mentions(node, EACH)


def _fresh(*formulas: Expr, taken: Collection[str] = ()) -> str:
    nodes = [node for formula in formulas for node in formula.walk()]
    used = {*taken, *(node.name.partition(" ")[0] for node in nodes)}
    return next(n for n in chain("jkilmn", (f"j{k}" for k in count(1))) if n not in used)


def _reindexed(node: Expr, old: str, new: Index) -> Expr:
    if node.op == "score":
        base, offset = index_of(node)
        if base == old and not new[0] and new[1] + offset < 1:
            raise InputError(f"there is no score {new[1] + offset}: classes are numbered from 1")
        return score((new[0], new[1] + offset)) if base == old else node
    if node.name == old:
        return _term(new) if node.op == "var" else node
    if node.op in REDUCTIONS and node.name == new[0] and mentions(node, old):
        node = _rebound(node, _fresh(node, taken=[old]))
    return node.with_args(*(_reindexed(argument, old, new) for argument in node.args))


def _rebound(node: Expr, name: str) -> Expr:
    return Expr(node.op, (_reindexed(node.args[0], node.name, (name, 0)),), name=name)


def listed(values: Sequence[Expr]) -> Expr:
    """The vector with these entries."""
    return piecewise(*((value, apply("eq", var(EACH), k)) for k, value in enumerate(values, 1)))


def entry(vector: Expr, position: Expr) -> Expr:
    if not is_vector(vector):
        raise InputError(f"{quoted(vector)} is one number, so it takes no index")
    if (index := _as_index(position)) is None:
        raise InputError(f"{quoted(position)} is no index: write y, j, 1, j - 1 or K + 1")
    return _reindexed(vector, EACH, index)


def over_entries(kind: str, vector: Expr, extra: int) -> Expr:
    """The `sum`, `max` or `min` of a vector that has `extra` more entries than classes."""
    if not is_vector(vector):
        raise InputError(f"{quoted(vector)} is one number, but a vector such as f is needed")
    if any(Y in node.args for node in vector.walk() if not node.is_condition):
        raise InputError("beside a vector, y could be a number or a vector: write one_hot(y)")
    name = _fresh(vector)
    return reduction(kind, entry(vector, var(name)), name, [var(name) <= _term(("K", extra))], None)


def reduction(
    kind: str, body: Expr, name: str, conditions: Sequence[Expr], classes: int | None
) -> Expr:
    """The `sum`, `max` or `min` over the values of the index that meet the conditions."""
    if kind == "min":
        return -reduction("max", -body, name, conditions, classes)
    others, extra, tests = _range(name, conditions, classes)
    if kind == "sum" and not (others or extra or tests) and (picked := _picked(body, name)):
        return picked
    if tests:
        body = piecewise((body, all_of(*tests)), *([(ZERO, TRUE)] if kind == "sum" else []))
    if extra and tests and kind == "max":
        raise InputError("a maximum that includes an extra score takes no condition but j != y")
    result = Expr(f"{kind}_{'others' if others else 'all'}", (body,), name=name)
    for offset in range(1, extra + 1):
        term = _reindexed(body, name, ("K", offset))
        result = result + term if kind == "sum" else apply("max", result, term)
    return result


def _range(name: str, given: Sequence[Expr], classes: int | None) -> tuple[bool, int, list[Expr]]:
    """Whether y is left out, how far past K the index goes, and the other conditions."""
    others, extras, tests = False, [], []
    for test in chain.from_iterable(c.args if c.op == "and" else [c] for c in given):
        sides = test.args if test.op in _MIRRORED else ()
        op, bound = test.op, None
        if var(name) in sides:
            first = sides[0] == var(name)
            op, bound = op if first else _MIRRORED[op], _as_index(sides[first])
        base, offset = bound or ("?", 0)
        offset += {"lt": -1, "gt": 1}.get(op, 0)
        if op in ("lt", "le") and not base and classes:
            base, offset = "K", offset - classes
        if (op, base, offset) == ("ne", "y", 0):
            others = True
        elif op in ("lt", "le") and base == "K" and 0 <= offset <= MOST_EXTRA_SCORES:
            extras.append(offset)
        elif op in ("gt", "ge") and not base and offset < 1:
            raise InputError(f"{quoted(test)} starts too early: classes are numbered from 1")
        elif op in ("lt", "le") and base == "K" and offset > 0:
            raise InputError(f"{quoted(test)} goes too far past the last class")
        elif not (op in ("gt", "ge") and (base, offset) == ("", 1)):
            tests.append(test)
    return others, min(extras, default=0), tests


def _picked(body: Expr, name: str) -> Expr | None:
    """A sum of one_hot(y)[j] times a term is that term at y."""
    hot = entry(ONE_HOT, var(name))

    def without(node: Expr) -> Expr | None:
        if node == hot:
            return num(1)
        if node.op == "mul" and hot in node.args:
            return node.args[node.args[0] == hot]
        for position in {"mul": (0, 1), "neg": (0,), "div": (0,)}.get(node.op, ()):
            if (rest := without(node.args[position])) is not None:
                return node.with_args(*node.args[:position], rest, *node.args[position + 1 :])
        return None

    rest = without(body)
    # With y in the rest, the terms that vanish might still be undefined.
    return None if rest is None or mentions(rest, "y") else _reindexed(rest, name, ("y", 0))


def largest(rank: Expr, body: Expr, name: str, conditions: Sequence[Expr]) -> Expr:
    """The k-th largest term: the greatest, over all sets of k classes, of the least in the set."""
    if rank.op != "num" or rank.value not in range(1, _MOST_RANKS + 1):
        raise InputError(f"the rank {quoted(rank)} must be a whole number from 1 to {_MOST_RANKS}")
    names = [name]
    while len(names) < rank.value:
        names.append(_fresh(body, *conditions, taken=names))
    terms = [_reindexed(body, name, (other, 0)) for other in names]
    result = apply("min", *terms) if len(terms) > 1 else terms[0]
    order = [[], *([var(a) < var(b)] for a, b in pairwise(names))]
    for other, after in reversed(list(zip(names, order, strict=True))):
        tests = [_reindexed(test, name, (other, 0)) for test in conditions]
        if _range(other, tests, None)[1]:
            raise InputError("the k-th largest is taken over the classes, without an extra score")
        result = reduction("max", result, other, [*tests, *after], None)
    return result


def largest_entry(rank: Expr, vector: Expr, extra: int) -> Expr:
    if extra:
        raise InputError("beside an extra score, write Largest(k, f[j], j) for the classes alone")
    name = _fresh(vector)
    return largest(rank, entry(vector, var(name)), name, [])


def named_apart(node: Expr, parameters: Collection[str], bound: Collection[str] = ("y",)) -> Expr:
    """The formula with no index bound twice. Raises InputError for a name that nothing binds."""
    base = index_of(node)[0] if node.op == "score" else node.name
    if base == EACH:
        raise InputError("the formula is a vector: take an entry, as in softmax(f)[y], or sum it")
    if node.op == "var" and base not in {*bound, *parameters, "K"}:
        raise InputError(
            f"unknown name {quoted(node)}: a multiclass loss is written in f[y] and f[j],"
            " and a parameter needs a range, given with --where"
        )
    if node.op == "score" and base not in {*bound, "K", ""}:
        raise InputError(
            f"stray index in {quoted(node)}: an index is y, or is bound by Sum(..., j) or"
            " Max(..., j)"
        )
    if node.op in REDUCTIONS:
        if base in bound or base in parameters or not base.isidentifier():
            node = _rebound(node, _fresh(node, taken={*bound, *parameters}))
        bound = {*bound, node.name}
    return node.with_args(*(named_apart(part, parameters, bound) for part in node.args))


def worked_out(node: Expr) -> Expr:
    """The node's value if its arguments are numbers or truth values, and otherwise the node."""
    if node.op in ("and", "or"):
        neutral, decisive = (TRUE, FALSE) if node.op == "and" else (FALSE, TRUE)
        rest = [argument for argument in node.args if argument != neutral] or [neutral]
        return rest[0] if len(rest) == 1 or rest[0] == decisive else node.with_args(*rest)
    if node.op == "not":
        return {TRUE: FALSE, FALSE: TRUE}.get(node.args[0], node)
    values = [v for a in node.args if (v := rational_value(a)) is not None]
    if len(values) < len(node.args):
        return node
    if node.op in RELATIONS:
        return TRUE if getattr(operator, node.op)(*values) else FALSE
    if node.op in ("abs", "max", "min"):
        return num({"abs": abs(values[0]), "max": max(values), "min": min(values)}[node.op])
    value = rational_value(node)
    return node if value is None else num(value)
