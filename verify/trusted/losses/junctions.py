"""The places where a loss may not be smooth, and its derivatives between them."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, apply, var
from verify.trusted.losses.curve import END, START, Arc, Curve
from verify.trusted.losses.numbers import Extended, compare, negated, tidy
from verify.trusted.reals.calculus import derivative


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

    @property
    def convex(self) -> bool:
        return not self.jumps and compare(*self.slopes) <= 0


@dataclass(frozen=True)
class Between:
    """One point strictly between two constants."""

    low: Expr
    high: Expr

    def __str__(self) -> str:
        return f"a point between {self.low} and {self.high}"


@dataclass(frozen=True)
class Crossing:
    """A kink with no closed form, where φ passes from one smooth branch to another."""

    at: Between
    convex: bool
    jumps, bends = False, True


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


def _across(curve: Curve, index: int) -> tuple[Arc, Arc, list[Expr]]:
    """The two neighbours of a rough piece, and its range with both ends."""
    if not 0 < index < len(curve.pieces) - 1:
        raise Rejected("a break point of the loss has no closed form")
    before, piece, after = curve.pieces[index - 1 : index + 2]
    return before, after, [var(curve.name) >= piece.low, var(curve.name) <= after.low]


def junctions_near(curve: Curve, index: int, sign: int) -> list[Junction | Crossing]:
    """The joint that starts a smooth piece, or all the kinks on a rough piece and at its ends."""
    if curve.pieces[index].smooth:
        return [junction(curve, index, sign)] if curve.pieces[max(0, index - 1)].smooth else []
    (before, after, closed), side = _across(curve, index), int(sign < 0)
    first, second = before.terms[side], after.terms[side]
    tilt, ends = before.slopes[side] - after.slopes[side], (curve.pieces[index].low, after.low)
    if first == second:  # The tilt is then 0, and is added so that the slope must be defined.
        curve.lemmas.require(apply("eq", curve.terms[side], first + tilt), closed)
        return []
    lead, lag = (compare((first - second).substitute({curve.name: at}), ZERO) for at in ends)
    if lead * lag >= 0:
        raise Rejected("the branches do not cross")
    # The gap between the branches is strictly monotone, so they meet once, and at an angle.
    curve.lemmas.require(tilt < 0 if lead > 0 else tilt > 0, closed)
    joined = apply("max" if lead > 0 else "min", first, second)
    curve.lemmas.require(apply("eq", curve.terms[side], joined), closed)
    at = Between(*ends) if sign > 0 else Between(tidy(-ends[1]), tidy(-ends[0]))
    return [Crossing(at, convex=lead > 0)]


def junctions(curve: Curve) -> list[Junction | Crossing]:
    """Every place where φ may fail to be smooth, from −∞ to +∞."""
    return [found for name in junction_names(curve) for found in junctions_near(curve, *name)]


def branch_derivatives(curve: Curve, order: int) -> Iterator[tuple[Expr, list[Expr]]]:
    """If `junctions` accepts the curve, the derivative of φ(±t) elsewhere is one of these."""
    for index, piece in enumerate(curve.pieces):
        *arcs, where = (piece, piece.conditions) if piece.smooth else _across(curve, index)
        yield from ((term, where) for arc in arcs for term in derivatives(arc, order))


def slopes_at_zero(curve: Curve) -> tuple[Expr, Expr]:
    """The one-sided derivatives at 0 of a convex loss."""
    left, right = junction(curve, 0, 1).slopes
    if isinstance(left, float) or isinstance(right, float):
        raise Rejected("a convex loss has finite slopes")
    return left, right


def derivatives(piece: Arc, order: int) -> list[Expr]:
    """The first or second derivatives of φ(t) and φ(−t)."""
    return piece.slopes if order == 1 else [derivative(s, piece.name) for s in piece.slopes]
