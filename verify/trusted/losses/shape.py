"""Convexity, kinks, symmetry, and the Lipschitz constants of φ and φ′."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, apply, rational_value
from verify.trusted.losses.curve import END, START, Arc, Curve, Layout
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.numbers import (
    Extended,
    at_most,
    compare,
    negated,
    show,
    tidy,
)
from verify.trusted.pieces import ranges
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.constants import Number
from verify.trusted.schema import Index


@dataclass(frozen=True)
class Junction:
    """The value of φ at a joint, and its limits and slopes from below and from above."""

    at: Expr
    value: Extended
    limits: tuple[Extended, Extended]
    slopes: tuple[Extended, Extended]

    @property
    def jumps(self) -> bool:
        return any(compare(limit, self.value) for limit in self.limits)

    @property
    def bends(self) -> bool:
        """Is φ, which is continuous here, not differentiable?"""
        return compare(*self.slopes) != 0 or isinstance(self.slopes[0], float)


def junction(curve: Curve, index: int, sign: int) -> Junction:
    """φ at the start of piece `index`, or at its negative if `sign` is −1."""
    if not 0 <= index < len(curve.pieces) or sign not in (1, -1):
        raise Rejected("there is no such joint")
    after, joint = curve.pieces[index], curve.joints[index]
    if index == 0:
        sides = [(after, 1, START), (after, 0, START)]
    elif sign > 0:
        sides = [(curve.pieces[index - 1], 0, END), (after, 0, START)]
    else:
        sides = [(after, 1, START), (curve.pieces[index - 1], 1, END)]
    limits, slopes = [], []
    for piece, side, end in sides:
        slope = piece.limit(piece.slopes[side], end)
        limits.append(piece.limit(piece.terms[side], end))
        slopes.append(negated(slope) if side else slope)
    at, value = (after.low, joint.right) if sign > 0 else (tidy(-after.low), joint.left)
    return Junction(at, value, (limits[0], limits[1]), (slopes[0], slopes[1]))


def junction_names(curve: Curve) -> list[tuple[int, int]]:
    """The index and sign of every junction, from −∞ to +∞."""
    count = len(curve.pieces)
    return [(i, -1) for i in range(count - 1, 0, -1)] + [(i, 1) for i in range(count)]


def junctions(curve: Curve) -> list[Junction]:
    curve.require_smooth()
    return [junction(curve, *name) for name in junction_names(curve)]


def slopes_at_zero(curve: Curve) -> tuple[Expr, Expr]:
    """The one-sided derivatives at 0 of a convex loss."""
    left, right = junction(curve, 0, 1).slopes
    if isinstance(left, float) or isinstance(right, float):
        raise Rejected("a convex loss has finite slopes")
    return left, right


def derivatives(piece: Arc, order: int) -> list[Expr]:
    """The first or second derivatives of φ(t) and φ(−t)."""
    return piece.slopes if order == 1 else [derivative(s, piece.name) for s in piece.slopes]


def convex(ledger: Ledger, parts: tuple[Layout, ...] | None) -> LossFact[bool]:
    curve = ledger.curve
    if parts is not None:
        _require_convex_parts(curve, curve.loss, iter(parts))
        return LossFact(
            True, "φ is convex", "it is built from convex terms by steps that keep convexity"
        )
    _require_convex(curve)
    return LossFact(
        True, "φ is convex", "it is continuous, φ″ ≥ 0 on each piece, and no slope drops"
    )


def _require_convex(curve: Curve) -> None:
    for joint in junctions(curve):
        if joint.jumps or compare(*joint.slopes) > 0:
            raise Rejected(f"φ is not convex at {joint.at}")
    for piece in curve.pieces:
        for second in derivatives(piece, 2):
            if second != ZERO:
                curve.lemmas.require(second >= 0, piece.conditions)


def convex_parts(term: Expr) -> tuple[Expr, ...]:
    """Terms whose convexity implies that of `term`, which must be defined everywhere.

    The base of a power must also be nonnegative.
    """
    if term.op in ("add", "max"):
        return term.args
    if term.op in ("exp", "pow") and any(node.op == "max" for node in term.args[0].walk()):
        rises = term.op == "exp" or (rational_value(term.args[1]) or 0) >= 1
        return term.args[:1] if rises else ()
    if term.op in ("mul", "div", "sub"):
        first, last = (rational_value(argument) for argument in term.args)
        if last is not None and (last > 0 or term.op == "sub"):
            return term.args[:1]
        if first is not None and first > 0 and term.op == "mul":
            return term.args[1:]
    return ()


def _require_convex_parts(curve: Curve, term: Expr, layouts: Iterator[Layout]) -> None:
    """This needs no break point between the parts, which may have no closed form."""
    if parts := convex_parts(term):
        if term.op == "pow":
            curve.lemmas.require(parts[0] >= 0)
        for part in parts:
            _require_convex_parts(curve, part, layouts)
    elif term.variables:
        _require_convex(Curve(term, next(layouts, ()), curve.lemmas, signed=True))


def not_convex(
    ledger: Ledger,
    joint: tuple[Index, Literal[-1, 1]] | None = None,
    chord: tuple[Number, Number, Number] = (ZERO, ZERO, ZERO),
) -> LossFact[bool]:
    curve = ledger.curve
    if joint is not None:
        there = junction(curve, *joint)
        below, above = there.slopes
        if there.jumps:
            reason = f"it jumps at {there.at}"
        elif compare(below, above) > 0:
            reason = f"its slope drops from {show(below)} to {show(above)} at {there.at}"
        else:
            raise Rejected(f"φ is convex at {there.at}")
        return LossFact(False, "φ is not convex", reason)
    a, b, c = chord
    at_a, at_b, at_c = (curve.loss.substitute({curve.name: point}) for point in (a, b, c))
    if compare(a, b) >= 0 or compare(b, c) >= 0:
        raise Rejected("the points of the chord are out of order")
    if compare((c - a) * at_b, (c - b) * at_a + (b - a) * at_c) <= 0:
        raise Rejected("the loss is not above the chord")
    return LossFact(False, "φ is not convex", f"φ({b}) is above the chord from {a} to {c}")


def breaks(ledger: Ledger) -> LossFact[tuple[tuple[Expr, ...], tuple[Expr, ...]]]:
    """Every kink and every jump. Inside a smooth piece there is neither."""
    joints = junctions(ledger.curve)
    jumps = tuple(joint.at for joint in joints if joint.jumps)
    kinks = tuple(joint.at for joint in joints if not joint.jumps and joint.bends)
    parts = [
        f"{noun}s at {', '.join(map(str, points))}" if points else f"no {noun}s"
        for noun, points in (("kink", kinks), ("jump", jumps))
    ]
    return LossFact((kinks, jumps), f"φ has {' and '.join(parts)}")


def symmetric(ledger: Ledger, differs: Number | None) -> LossFact[bool]:
    curve = ledger.curve
    total = curve.terms[0] + curve.terms[1]
    origin = tidy(total.substitute({curve.name: ZERO}))
    if (at := differs) is None:
        curve.lemmas.require(apply("eq", total, origin))
        return LossFact(True, "φ(α) + φ(−α) is constant", f"it equals {origin}")
    if compare(total.substitute({curve.name: at}), origin) == 0:
        raise Rejected(f"φ(α) + φ(−α) is the same at 0 and at {at}")
    return LossFact(False, "φ(α) + φ(−α) is not constant", f"it differs at 0 and at {at}")


@dataclass(frozen=True)
class Constant:
    """Exact bounds on a least constant. They are equal if it is known, and math.inf if infinite."""

    low: Extended
    high: Extended


def modulus(
    ledger: Ledger,
    kind: str,
    peak: tuple[Index, Literal[0, 1], Literal[-1, 1] | Number] | None,
    bound: Number | None,
) -> LossFact[Constant]:
    """The least Lipschitz constant of φ (order 1) or of φ′ (order 2): the supremum of a derivative.

    The finding names a place where the derivative is large, and a bound that it never exceeds.
    """
    curve, order = ledger.curve, {"lipschitz": 1, "smoothness": 2}[kind]
    name = "φ" if order == 1 else "φ′"
    none = f"{name} has no Lipschitz constant"
    for number, sign in junction_names(curve):
        if not (curve.pieces[number].smooth and curve.pieces[max(0, number - 1)].smooth):
            continue
        joint = junction(curve, number, sign)
        if joint.jumps or (order == 2 and joint.bends):
            cause = "jumps" if joint.jumps else "has a kink"
            return LossFact(Constant(math.inf, math.inf), none, f"φ {cause} at {joint.at}")
    if peak is None:
        raise Rejected("no peak is named")
    index, side, place = peak
    piece = curve.pieces[index]
    term = derivatives(piece, order)[side]
    if isinstance(place, int):
        low = piece.limit(term, place)
    else:
        ranges([piece.low, place, piece.high])
        low = term.substitute({curve.name: place})
    if isinstance(low, float):
        curve.lemmas.require(apply("eq", term, term), piece.conditions)
        unbounded = "φ′" if order == 1 else "φ″"
        return LossFact(Constant(math.inf, math.inf), none, f"{unbounded} is unbounded")
    curve.require_smooth()
    low = tidy(low if compare(low, ZERO) >= 0 else -low)
    high = low if bound is None else bound
    for piece in curve.pieces:
        for term in derivatives(piece, order):
            curve.lemmas.require((term <= high) & (term >= -high), piece.conditions)
    if at_most(high, low):
        low = high
    value = f"is {low}" if low == high else f"lies between {low} and {high}"
    return LossFact(Constant(low, high), f"the least Lipschitz constant of {name} {value}")
