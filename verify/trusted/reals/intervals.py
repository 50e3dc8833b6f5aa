"""Rigorous enclosures of a formula's values over a box.

Intervals are pairs of exact endpoints, because Arb's balls lose everything when they are wide. A
comparison of balls is False when it is unknown, so only comparisons that hold are relied on.
"""

import operator
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias, cast

from flint import arb, arb_series, ctx, fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, rational_value

Ball: TypeAlias = arb
INFINITY = arb.pos_inf()
_ZERO, _ONE = arb(0), arb(1)
_HUGE = arb(2**100)
_LARGEST_SHIFT = 100_000
_TAYLOR_ORDER = 9
_FLINT = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns with it."""
    with _FLINT, ctx.workprec(bits):
        yield


class Interval(NamedTuple):
    """The closed interval between two exact endpoints, which may be infinite."""

    low: Ball
    high: Ball

    def fractions(self) -> tuple[Fraction | None, Fraction | None]:
        """The ends, None where infinite, rounded outward where they are absurdly long."""
        high = _fraction_below(self.high.neg(exact=True))
        return _fraction_below(self.low), None if high is None else -high

    def signs(self) -> frozenset[int]:
        """The signs that a member may have."""
        excluded = {-1: self.low >= 0, 0: self.low > 0 or self.high < 0, 1: self.high <= 0}
        return frozenset(sign for sign, out in excluded.items() if not out)


Box: TypeAlias = Mapping[str, Interval]
WHOLE_LINE = Interval(-INFINITY, INFINITY)


def _fraction_below(end: Ball) -> Fraction | None:
    if not end.is_finite():
        return None
    mantissa, shift = map(int, end.man_exp())
    if shift > _LARGEST_SHIFT:
        return Fraction(2**_LARGEST_SHIFT) if mantissa > 0 else None
    if shift + mantissa.bit_length() < -_LARGEST_SHIFT:
        return Fraction(0 if mantissa > 0 else -1, 2**_LARGEST_SHIFT)
    return mantissa * Fraction(2) ** shift


def ball(value: Fraction | int) -> Ball:
    return arb(fmpq(value.numerator, value.denominator))


def _below(value: Ball) -> Ball:
    return value if value.is_exact() and not value.is_nan() else _or(value.lower(), -INFINITY)


def _above(value: Ball) -> Ball:
    return value if value.is_exact() and not value.is_nan() else _or(value.upper(), INFINITY)


def _or(end: Ball, fallback: Ball) -> Ball:
    return end if end.is_finite() else fallback


def _hull(*values: Ball) -> Interval:
    return Interval(min(map(_below, values)), max(map(_above, values)))


def interval(low: Fraction | int | None, *high: Fraction | int | None) -> Interval:
    """An interval around [low, high], or around one point. None is an infinite end."""
    ends = [low, high[0] if high else low]
    bits = max(
        end.numerator.bit_length() + end.denominator.bit_length() if end else 0 for end in ends
    )
    with precision(512 + bits):
        return Interval(
            -INFINITY if ends[0] is None else _below(ball(ends[0])),
            INFINITY if ends[1] is None else _above(ball(ends[1])),
        )


def _times(a: Interval, b: Interval) -> Interval:
    return _hull(*(_ZERO if x.is_zero() or y.is_zero() else x * y for x in a for y in b))


def _inverse(a: Interval) -> Interval:
    if not (a.low >= 0 or a.high <= 0):
        return WHOLE_LINE
    return Interval(
        -INFINITY if a.high.is_zero() else _below(1 / a.high),
        INFINITY if a.low.is_zero() else _above(1 / a.low),
    )


def _negative(a: Interval) -> Interval:
    return Interval(_below(-a.high), _above(-a.low))


def _plus(a: Interval, b: Interval) -> Interval:
    return Interval(_below(a.low + b.low), _above(a.high + b.high))


def _absolute(a: Interval) -> Interval:
    mirrored = _negative(a)
    return Interval(max(_ZERO, a.low, mirrored.low), max(a.high, mirrored.high))


def _increasing(function: Callable[[Ball], Ball], low: Ball, high: Ball) -> Callable[..., Interval]:
    """The extension of an increasing function with values in [low, high]."""

    def extended(a: Interval) -> Interval:
        return Interval(
            max(low, _below(function(a.low))) if a.low.is_finite() else low,
            min(high, _above(function(a.high))) if a.high.is_finite() else high,
        )

    return extended


def _exp(a: Interval) -> Interval:
    tamed = Interval(min(a.low, _HUGE), max(a.high, -_HUGE))
    return _increasing(arb.exp, _ZERO, INFINITY)(tamed)


def _power(a: Interval, exponent: Fraction) -> Interval:
    if exponent < 0:
        return _inverse(_power(a, -exponent))
    if exponent == 0:
        return Interval(_ONE, _ONE)
    if exponent.denominator > 1:
        return _increasing(lambda end: end ** ball(exponent), _ZERO, INFINITY)(a)
    if exponent % 2 == 0:
        return _increasing(lambda end: end ** int(exponent), _ZERO, INFINITY)(_absolute(a))
    return _increasing(lambda end: end ** int(exponent), -INFINITY, INFINITY)(a)


def _wave(a: Interval, function: Callable[[Ball], Ball], crest: Fraction) -> Interval:
    """sin or cos, which is 1 at `crest` times π, and is monotone from each crest to a trough."""
    if not (a.low.is_finite() and a.high.is_finite()):
        return Interval(-_ONE, _ONE)
    turns = (a.low.union(a.high) / arb.pi() - ball(crest)) / 2
    ends = _hull(function(a.low), function(a.high))
    return Interval(
        -_ONE if (turns - _ONE / 2).contains_integer() else max(ends.low, -_ONE),
        _ONE if turns.contains_integer() else min(ends.high, _ONE),
    )


_log = _increasing(arb.log, -INFINITY, INFINITY)
_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "add": _plus,
    "sub": lambda a, b: _plus(a, _negative(b)),
    "mul": _times,
    "div": lambda a, b: _times(a, _inverse(b)),
    "pow": lambda a, b: _exp(_times(b, _log(a))),
    "neg": _negative,
    "abs": _absolute,
    "exp": _exp,
    "log": _log,
    "sqrt": _increasing(arb.sqrt, _ZERO, INFINITY),
    "tanh": _increasing(arb.tanh, -_ONE, _ONE),
    "erf": _increasing(arb.erf, -_ONE, _ONE),
    "sinh": _increasing(arb.sinh, -INFINITY, INFINITY),
    "cosh": lambda a: _increasing(arb.cosh, _ONE, INFINITY)(_absolute(a)),
    "atan": lambda a: Interval(_below(a.low.atan()), _above(a.high.atan())),
    "sin": lambda a: _wave(a, arb.sin, Fraction(1, 2)),
    "cos": lambda a: _wave(a, arb.cos, Fraction(0)),
    "max": lambda *parts: Interval(max(p.low for p in parts), max(p.high for p in parts)),
    "min": lambda *parts: Interval(min(p.low for p in parts), min(p.high for p in parts)),
    "pi": lambda: _hull(arb.pi()),
}
HOLDS_FOR_SIGNS = {
    relation: frozenset(sign for sign in (-1, 0, 1) if getattr(operator, relation)(sign, 0))
    for relation in ("lt", "le", "gt", "ge", "eq", "ne")
}
"""For each relation, the signs of left minus right at which it holds."""

Values: TypeAlias = list[Interval | bool | None]
Program: TypeAlias = list[tuple[Expr, list[int], Fraction | None]]


@lru_cache(maxsize=1024)
def _program(term: Expr) -> Program:
    """Each distinct node, the positions of its arguments, and its exponent if that is rational."""
    position: dict[Expr, int] = {}
    program: Program = []
    for node in term.walk():
        position[node] = len(program)
        exponent = rational_value(node.args[1]) if node.op == "pow" else None
        program.append((node, [position[argument] for argument in node.args], exponent))
    return program


def _enclose_all(term: Expr, box: Box) -> Values:
    """An interval for each term in the program, and True, False or None for each condition."""
    values: Values = []
    for node, positions, exponent in _program(term):
        op, args = node.op, _at(values, positions)
        if op == "num":
            values.append(_hull(ball(node.value)))
        elif op == "var":
            values.append(box.get(node.name, WHOLE_LINE))
        elif exponent is not None:
            values.append(_power(args[0], exponent))
        elif op in _OPERATIONS:
            values.append(_OPERATIONS[op](*args))
        elif op == "piecewise":
            reachable = [args[position] for position in _reachable(args)] or [WHOLE_LINE]
            values.append(_hull(*(end for part in reachable for end in part)))
        else:
            values.append(_truth(op, args))
    return values


def _at(values: Values, positions: list[int]) -> list[Interval]:
    """The values of a node's arguments. Where one is a condition it is only asked for its truth."""
    return cast(list[Interval], [values[position] for position in positions])


def _reachable(args: Sequence[object]) -> list[int]:
    """The positions of the values that a piecewise may take."""
    positions = []
    for position in range(0, len(args), 2):
        if args[position + 1] is not False:
            positions.append(position)
        if args[position + 1] is True:
            break
    return positions


def _truth(op: str, args: Sequence[object]) -> bool | None:
    if op in HOLDS_FOR_SIGNS:
        outcomes = {sign in HOLDS_FOR_SIGNS[op] for sign in _OPERATIONS["sub"](*args).signs()}
        return outcomes.pop() if len(outcomes) == 1 else None
    if op in ("and", "true"):
        return False if False in args else None if None in args else True
    if op in ("or", "false"):
        return True if True in args else None if None in args else False
    if op == "not":
        return None if args[0] is None else not args[0]
    raise Rejected("a multiclass formula has no value until its classes are written out")


def enclose(term: Expr, box: Box, bits: int = 128) -> Interval:
    """An interval that holds every value of the term at the points of the box where it has one."""
    with precision(bits):
        return cast(Interval, _enclose_all(term, box)[-1])


def certain_truth(condition: Expr, box: Box, bits: int) -> bool | None:
    """The truth value, if enclosures show it and show that every part is defined on the box."""
    with precision(bits):
        values = _enclose_all(condition, box)
    for node, positions, exponent in _program(condition):
        args = _at(values, positions)
        if node.op == "piecewise":
            defined = any(values[test] is True for test in positions[1::2])
        elif node.op == "div":
            defined = 0 not in args[1].signs()
        elif exponent is not None and exponent.denominator == 1:
            defined = exponent >= 0 or 0 not in args[0].signs()
        else:
            defined = node.op not in ("log", "sqrt", "pow") or args[0].low > 0
        if not defined:
            return None
    return cast(bool | None, values[-1])


def enclose_tightly(term: Expr, box: Box, bits: int = 128) -> Interval:
    """`enclose`, narrowed by Taylor's theorem if the term is smooth all over a bounded box."""
    names = sorted(term.variables)
    with precision(bits):
        plain = _enclose_all(term, box)
        result = cast(Interval, plain[-1])
        if not all(end.is_finite() for name in names for end in box.get(name, WHOLE_LINE)):
            return result
        try:
            taylor = _taylor_form(term, {name: box[name] for name in names}, plain)
        except _NotSmooth:
            return result
        return Interval(max(result.low, taylor.low), min(result.high, taylor.high))


class _NotSmooth(Exception):
    pass


def _taylor_form(term: Expr, box: Box, plain: Values) -> Interval:
    whole = {name: side.low.union(side.high) for name, side in box.items()}
    centre = {name: side.mid() for name, side in whole.items()}
    steps = {name: whole[name] - centre[name] for name in box}
    if len(box) == 1:
        ((name, step),) = steps.items()
        near = _taylor(term, centre, {name: 1}, _TAYLOR_ORDER, plain)
        remainder = _taylor(term, whole, {name: 1}, _TAYLOR_ORDER + 1, plain)[-1]
        parts = [
            _times(_hull(coefficient), _power(_hull(step), Fraction(order)))
            for order, coefficient in enumerate([*near, remainder])
        ]
        return reduce(_plus, parts)
    # Along the segment from the centre to any point: value, gradient, and a second-order rest.
    total = _taylor(term, centre, {}, 1, plain)[0] + _taylor(term, whole, steps, 3, plain)[2]
    for name, step in steps.items():
        total += _taylor(term, centre, {name: 1}, 2, plain)[1] * step
    return _hull(total)


def _taylor(
    term: Expr, at: Mapping[str, Ball], direction: Mapping[str, Ball], count: int, plain: Values
) -> list[Ball]:
    """The first Taylor coefficients in s of the term at `at + s * direction`."""
    values: list[arb_series] = []
    for node, positions, exponent in _program(term):
        args = [values[position] for position in positions]
        branch = _only_branch(node.op, _at(plain, positions))
        if branch is not None:
            values.append(args[branch])
        elif node.is_condition or any(argument is None for argument in args):
            values.append(None)
        elif node.op == "var":
            values.append(arb_series([at[node.name], direction.get(node.name, 0)], prec=count))
        elif node.op in ("num", "pi"):
            constant = arb.pi() if node.op == "pi" else ball(node.value)
            values.append(arb_series([constant], prec=count))
        else:
            values.append(_series(node.op, args, exponent))
    # FLINT drops coefficients past its global cap, and they would then read as exact zeros.
    if values[-1] is None or values[-1].prec < count:
        raise _NotSmooth
    return [values[-1][order] for order in range(count)]


def _only_branch(op: str, args: list[Interval]) -> int | None:
    """The position of the argument whose value the node takes all over the box, if one does."""
    if op == "piecewise":
        reachable = _reachable(args)
        return reachable[0] if len(reachable) == 1 else None
    if op in ("max", "min"):
        ranges = args if op == "max" else [_negative(part) for part in args]
        for position, part in enumerate(ranges):
            if all(part.low >= other.high for other in ranges[:position] + ranges[position + 1 :]):
                return position
    return None


def _series(op: str, args: list[arb_series], exponent: Fraction | None) -> arb_series | None:
    """The series of a node, or None if it may not be smooth."""
    a, b = args[0], args[-1]
    if not all(part[0].is_finite() for part in args):
        return None
    if op in ("add", "sub", "mul", "neg"):
        return getattr(operator, op)(*args)
    if op in ("exp", "atan", "erf", "sin", "cos"):
        return getattr(a, op)()
    if op in ("sinh", "cosh"):
        return (a.exp() + (-a).exp() * (1 if op == "cosh" else -1)) / 2
    if op == "tanh":
        bottom = (2 * a).exp() + 1
        return 1 - 2 / bottom if bottom[0] > 0 else None
    if op == "div":
        return a * b.inv() if b[0] != 0 else None
    if op == "abs":
        return a if a[0] > 0 else -a if a[0] < 0 else None
    if exponent is not None and exponent.denominator == 1 and abs(exponent) <= 64:
        if exponent > 0:
            return reduce(operator.mul, [a] * int(exponent))
        return reduce(operator.mul, [a.inv()] * -int(exponent), a * 0 + 1) if a[0] != 0 else None
    if op in ("log", "sqrt", "pow") and a[0] > 0:
        return (b * a.log()).exp() if op == "pow" else getattr(a, op)()
    return None
