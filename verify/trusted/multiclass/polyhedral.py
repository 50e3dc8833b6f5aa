"""The complete decision for piecewise-linear losses, convex or not.

By symmetry only p1 >= p2 >= ... matters. Finitely many loss vectors z give the upper bound
H(p) <= min <p, z>, which cuts that chamber into cells on which it is linear. If the solver finds
the bound tight at every corner of every cell, it is tight everywhere, as H is concave. A sequence
that minimises the risk at p then minimises it at the corners whose mixture p is, and a class that
is wrong at p is wrong at one of them. So calibration need only be checked at the corners.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from verify.trusted.errors import Rejected
from verify.trusted.expr import FALSE, Expr, all_of, apply, rational_value
from verify.trusted.multiclass.relaxation import impossible, is_piecewise_linear
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector, show
from verify.trusted.multiclass.terms import tidy


class Chamber:
    """The corners of the cells, among decreasing distributions on the first `size` classes.

    They are the extreme rays (p, h) of the cone h <= <p, z>, kept by double description. Each ray
    carries the set of constraints that it meets with equality.
    """

    def __init__(self, size: int, first: Vector) -> None:
        self._size = size
        self._constraints = size + 1
        walls = frozenset(range(size))
        self._rays = {(0,) * size + (-1,): walls}
        for k in range(size):
            p = [Fraction(j <= k) for j in range(size)]
            self._rays[_primitive([*p, sum(first[: k + 1], Fraction(0))])] = walls - {k} | {size}

    def cut(self, losses: Vector) -> None:
        index, self._constraints = self._constraints, self._constraints + 1
        normal = _primitive([*losses[: self._size], Fraction(-1)])
        slack = {r: sum(a * b for a, b in zip(normal, r, strict=True)) for r in self._rays}
        old = self._rays
        self._rays = {r: old[r] if s else old[r] | {index} for r, s in slack.items() if s >= 0}
        for outside in (r for r in old if slack[r] < 0):
            for inside in (r for r in old if slack[r] > 0):
                both = old[inside] & old[outside]
                if len(both) >= self._size - 1 and sum(both <= t for t in old.values()) == 2:
                    crossing = [
                        Fraction(slack[inside] * b - slack[outside] * a)
                        for a, b in zip(inside, outside, strict=True)
                    ]
                    self._rays[_primitive(crossing)] = both | {index}

    def corners(self, classes: int) -> list[tuple[Vector, Fraction]]:
        """Each corner p, padded with zeros, and the upper bound on H there."""
        padding = (0,) * (classes - self._size)
        return [
            (tuple(Fraction(a, sum(p)) for a in (*p, *padding)), Fraction(h, sum(p)))
            for *p, h in sorted(self._rays)
            if any(p)
        ]


def _primitive(vector: Sequence[Fraction]) -> tuple[int, ...]:
    scale = Fraction(lcm(*(a.denominator for a in vector)), gcd(*(a.numerator for a in vector)))
    return tuple(int(a * scale) for a in vector)


def sorted_losses(surrogate: Surrogate, scores: Vector) -> Vector:
    """The loss vector of these scores, in the order that suits decreasing probabilities."""
    point = Ray.point(scores)
    point.require_feasible(surrogate)
    values = [point.limit(loss) for loss in surrogate.losses]
    return tuple(sorted(map(_rational, values)))


def _rational(value: Expr | float) -> Fraction:
    def resolve(node: Expr) -> Expr:
        if node.op != "piecewise":
            return node
        from verify.trusted.reals.check import truth_at

        return next((branch for branch, test in node.branches if truth_at(test, {})), node)

    result = rational_value(tidy(value.rewrite(resolve))) if isinstance(value, Expr) else None
    if result is None:
        raise Rejected(f"the loss {value} is not rational")
    return result


def picks_wrong(surrogate: Surrogate, p: Vector, size: int, rule: str, slack: Fraction) -> Expr:
    """The condition that `rule` may pick a wrong class among the first `size`.

    Classes of equal probability are interchangeable, so one of each is enough.
    """
    wrong = [b for b in range(1, size) if p[b] < p[b - 1]]
    f, z = surrogate.scores, surrogate.losses
    if rule == "argmax":
        ways = [all_of(*(f[b] >= other for other in f[:size])) for b in wrong]
    else:
        ways = [all_of(*(z[b] <= other + slack for other in z[:size])) for b in wrong]
    return apply("or", FALSE, FALSE, *ways)


def check_corners(
    surrogate: Surrogate, size: int, points: Sequence[Vector], rule: str, gap: Fraction
) -> int:
    """Check that `rule` is right for all distributions on `size` classes; count the corners."""
    if not (is_piecewise_linear(surrogate.losses[0]) and points and gap > 0):
        raise Rejected("this step needs a piecewise-linear loss, some scores and a positive gap")
    if not 2 <= size <= surrogate.classes or (rule == "argmax" and size != surrogate.classes):
        raise Rejected(f"{size} is not a valid number of classes here")
    first, *others = (sorted_losses(surrogate, point) for point in points)
    chamber = Chamber(size, first)
    for losses in others:
        chamber.cut(losses)
    corners = chamber.corners(surrogate.classes)
    for p, least in corners:
        risk = surrogate.risk(p)
        if not impossible(surrogate, risk < least):
            raise Rejected(f"{least} is not shown to be the least risk at p = {show(p)}")
        wrong = picks_wrong(surrogate, p, size, rule, gap)
        if not impossible(surrogate, risk <= least + gap, wrong):
            raise Rejected(f"a wrong class is not ruled out at p = {show(p)}")
    return len(corners)
