"""Counterexamples from the formula as typed: where its two sides come closest, or very far out.

The gap between the sides is taken relative to their size. Otherwise every descent would end where
both vanish, and a constant that is wrong in its tenth digit would go unseen.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from random import Random

from flint import arb, arb_mat

from verify.search.reals.points import to_rational
from verify.search.work import Work
from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, exp, num, rational_value
from verify.trusted.reals.check import truth_at
from verify.trusted.reals.intervals import HOLDS_FOR_SIGNS, Ball, ball, precision

Values = Mapping[str, Ball]
_BITS = 640
_SAMPLES, _STARTS, _STEPS = 240, 5, 70
_MOST_VARIABLES = 6
_ARITHMETIC: dict[str, Callable[..., Ball]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs", "pow")},
    "div": operator.truediv,
    "max": lambda *parts: reduce(arb.max, parts),
    "min": lambda *parts: reduce(arb.min, parts),
    "pi": arb.pi,
}


def _value(node: Expr, at: Values) -> Ball:
    """A condition is 1 or 0. What is undefined is nan."""
    if node.op in ("num", "var"):
        return at[node.name] if node.name else ball(node.value)
    if node.op == "piecewise":
        taken = (value for value, condition in node.branches if _value(condition, at) > 0)
        return _value(next(taken, ZERO / ZERO), at)
    args = [_value(argument, at) for argument in node.args]
    if node.op in HOLDS_FOR_SIGNS:
        sign = (args[0] > args[1]) - (args[0] < args[1])
        return arb(int(all(a.is_finite() for a in args) and sign in HOLDS_FOR_SIGNS[node.op]))
    if node.is_condition:
        truths = [value > 0 for value in args]
        holds = all(truths) if node.op in ("and", "true") else any(truths)
        return arb(int(holds != (node.op == "not")))
    return (_ARITHMETIC.get(node.op) or getattr(arb, node.op))(*args)


def _sides(statement: Expr) -> tuple[Expr, Expr]:
    """The side that is said to be greater, and the other. a - b >= 0 is read as a >= b."""
    great, small = statement.args[:: 1 if statement.op in ("gt", "ge") else -1]
    while ZERO in (great, small) and (other := small if great == ZERO else great).op == "sub":
        great, small = other.args[:: -1 if great == ZERO else 1]
    return great, small


class _Gap:
    def __init__(self, statement: Expr, conditions: Sequence[Expr], work: Work) -> None:
        self._sides, self._conditions, self._work = _sides(statement), conditions, work
        self._cost = sum(1 for part in (statement, *conditions) for _ in part.walk()) / 400

    def __call__(self, at: Values, *, anywhere: bool = False) -> Ball | None:
        """None outside the conditions, and where it has no value."""
        self._work.spend(self._cost)
        if not (anywhere or all(_value(condition, at) > 0 for condition in self._conditions)):
            return None
        great, small = (_value(side, at) for side in self._sides)
        gap = (great - small) / (1 if ZERO in self._sides else abs(great) + abs(small))
        return gap.mid() if gap.is_finite() and gap.rad() < arb(2) ** (-_BITS // 2) else None


def in_a_valley(
    statement: Expr, conditions: Sequence[Expr], work: Work
) -> dict[str, Fraction] | None:
    """A point at which a comparison seems to fail."""
    names = sorted(statement.variables.union(*(condition.variables for condition in conditions)))
    if statement.op not in ("lt", "le", "gt", "ge") or not 0 < len(names) <= _MOST_VARIABLES:
        return None
    gap = _Gap(statement, conditions, work)
    with precision(_BITS):
        samples = _samples(names, [statement, *conditions])
        starts = [(size, at) for at in samples if (size := gap(at)) is not None]
        ranked = sorted(starts, key=lambda pair: pair[0])
        for _, start in ranked[: 4 * _STARTS : 4]:
            if (found := _descend(gap, start)) is not None:
                return {name: to_rational(value) or Fraction(0) for name, value in found.items()}
    return None


def _samples(names: list[str], formulas: list[Expr]) -> Iterator[Values]:
    """Of moderate size, or beside a number that the formulas mention."""
    random = Random(0)
    values = (rational_value(node) for formula in formulas for node in formula.walk())
    marks = sorted({sign * value for value in values if value for sign in (1, -1)})

    def draw(style: int) -> Ball:
        step = Fraction(random.randint(1, 2**20), 2**20)
        if style == 3 and marks:
            return ball(
                random.choice(marks) + step * random.choice((1, -1)) / 10 ** random.randint(0, 4)
            )
        return ball(step * (1, 4, random.choice((4, -4)), 1)[style])

    for count in range(_SAMPLES):
        mixed = count % 2
        yield {name: draw(random.randrange(4) if mixed else count // 2 % 4).mid() for name in names}


def _descend(gap: _Gap, at: Values) -> Values | None:
    """Newton's method with damping, from derivatives by differences, until the gap is negative."""
    height, damping = gap(at), arb(1) / 100
    for _ in range(_STEPS):
        if height is None or height < -(arb(2) ** (-_BITS // 3)):
            return None if height is None else at
        if (model := _quadratic(gap, at, height)) is None:
            return None
        hessian, gradient = model
        size = sum(map(abs, (*hessian.entries(), *gradient.entries())), arb())
        for _ in range(12):
            damped = arb_mat(hessian)
            for i in range(len(at)):
                damped[i, i] += size * damping
            step = damped.solve(gradient, nonstop=True).entries()
            moved = {name: (at[name] - d).mid() for name, d in zip(at, step, strict=True)}
            if (lower := gap(moved)) is not None and lower < height:
                break
            damping *= 8
        else:
            return None
        if lower > 0 and height - lower < height / 10**6 and damping < 1:
            return None  # It has come to rest above 0.
        at, height, damping = moved, lower, damping / 16
    return None


def _quadratic(gap: _Gap, at: Values, height: Ball) -> tuple[arb_mat, arb_mat] | None:
    names, h = list(at), arb(2) ** (-_BITS // 6)

    def rise(*moves: tuple[str, int]) -> Ball:
        there = gap({**at, **{name: at[name] + sign * h for name, sign in moves}}, anywhere=True)
        return arb("nan") if there is None else there - height

    up, down = ([rise((name, sign)) for name in names] for sign in (1, -1))
    hessian = arb_mat(len(names), len(names))
    for i, name in enumerate(names):
        hessian[i, i] = (up[i] + down[i]) / h**2
        for j in range(i):
            hessian[i, j] = hessian[j, i] = (rise((name, 1), (names[j], 1)) - up[i] - up[j]) / h**2
    gradient = arb_mat([[(a - b) / (2 * h)] for a, b in zip(up, down, strict=True)])
    finite = all(entry.is_finite() for entry in hessian.entries())
    return (hessian.mid(), gradient.mid()) if finite else None


def far_out(formula: Expr) -> dict[str, Expr] | None:
    """A point at which the formula fails, with a value that is too large or small to write out."""
    names = sorted(formula.variables)
    towers = [exp(10**3), exp(10**6), *(exp(exp(k)) for k in (10, 25, 60))]
    for tower in towers if len(names) <= 3 else ():
        values = [tower, -tower, 1 / tower, *((num(1), num(Fraction(1, 2))) if names[1:] else ())]
        for row in product(values, repeat=len(names)):
            point = dict(zip(names, row, strict=True))
            with precision(128):
                at = {name: _value(value, {}) for name, value in point.items()}
                suspect = not _value(formula, at) > 0
            with suppress(Rejected):
                if suspect and truth_at(formula, point) is False:
                    return point
    return None
