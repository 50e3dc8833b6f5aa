"""Convexity, kinks, symmetry, and the Lipschitz constants of φ and φ′."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, apply, rational_value
from verify.trusted.losses.curve import Curve, Layout
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.junctions import (
    Between,
    Crossing,
    Junction,
    branch_derivatives,
    derivatives,
    junction,
    junction_names,
    junctions,
    junctions_near,
)
from verify.trusted.losses.numbers import Extended, at_most, compare, show, tidy
from verify.trusted.pieces import ranges
from verify.trusted.reals.constants import Number
from verify.trusted.schema import Index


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
        if not joint.convex:
            raise Rejected(f"φ is not convex at {joint.at}")
    for second, where in branch_derivatives(curve, 2):
        if second != ZERO:
            curve.lemmas.require(second >= 0, where)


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


def breaks(ledger: Ledger) -> LossFact[tuple[tuple[Expr | Between, ...], ...]]:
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

    def spoils(joint: Junction | Crossing) -> bool:
        return joint.jumps or (order == 2 and joint.bends)

    for near in junction_names(curve):
        with suppress(Rejected):  # One break is enough, whatever is unknown about the others.
            for joint in filter(spoils, junctions_near(curve, *near)):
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
    if any(map(spoils, junctions(curve))):
        raise Rejected(none)
    low = tidy(low if compare(low, ZERO) >= 0 else -low)
    high = low if bound is None else bound
    for term, where in branch_derivatives(curve, order):
        curve.lemmas.require((term <= high) & (term >= -high), where)
    if at_most(high, low):
        low = high
    value = f"is {low}" if low == high else f"lies between {low} and {high}"
    return LossFact(Constant(low, high), f"the least Lipschitz constant of {name} {value}")
