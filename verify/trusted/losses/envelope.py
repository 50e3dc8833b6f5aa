"""Lower envelopes of lines, and convex hulls, in exact rational arithmetic.

With θ = 2η − 1, the conditional risk of a score t is a line in θ, and the risk of −t is the same
line at −θ. So one concave function on [−1, 1] holds everything:

    F(θ) = inf over t ≥ 0 of ((1 + θ) φ(t) + (1 − θ) φ(−t)) / 2.

For θ ≥ 0, H⁻ = F(−θ) and H = min(F(θ), F(−θ)).
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.losses.numbers import Q

Point = tuple[Q, Q]


class Line(NamedTuple):
    """The risk `mean − θ · gain`."""

    gain: Q
    mean: Q

    def at(self, theta: Q) -> Q:
        return self.mean - theta * self.gain


def line(right: Q, left: Q) -> Line:
    """The risk of a score t with φ(t) = `right` and φ(−t) = `left`."""
    return Line((left - right) / 2, (left + right) / 2)


def lower_hull(points: Iterable[Point]) -> list[Point]:
    """The vertices of the greatest convex function below these points, from left to right."""
    hull: list[Point] = []
    for x, y in sorted(points):
        if hull and hull[-1][0] == x:
            continue
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (y1 - y0) * (x - x1) < (y - y1) * (x1 - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull


def interpolate(hull: Sequence[Point], x: Q) -> Q:
    index = max(1, bisect_left(hull, x, key=lambda point: point[0]))
    (x0, y0), (x1, y1) = hull[index - 1], hull[index]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


class Envelope:
    """The pointwise minimum of lines: `lines[i]` is lowest from `knots[i - 1]` to `knots[i]`."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = [Line(*point) for point in lower_hull(lines)]
        if not self.lines:
            raise Rejected("the loss is too large to bound")
        self.knots = [(b.mean - a.mean) / (b.gain - a.gain) for a, b in pairwise(self.lines)]

    def at(self, theta: Q) -> Q:
        return self.lines[bisect_left(self.knots, theta)].at(theta)

    def beats(self, wrong: Line) -> bool:
        """Is the envelope at θ below `wrong` at −θ, strictly, for every θ in (0, 1]?"""

        def margin(theta: Q) -> Q:
            return wrong.at(-theta) - self.at(theta)

        # The margin is convex, and this is the first point where it is least.
        nearest = self.closest(wrong)
        if nearest > 0:
            return bool(margin(nearest) > 0)
        after = next((knot for knot in self.knots if 0 < knot < 1), fmpq(1))
        return bool(margin(nearest) > 0 or (margin(nearest) == 0 and margin(after) > 0))

    def closest(self, wrong: Line) -> Q:
        """The first θ in [0, 1] where `wrong` at −θ does best against the envelope."""
        index = bisect_left(self.lines, -wrong.gain, key=lambda line: line.gain)
        if index == 0 or index == len(self.lines):
            return fmpq(0 if index == 0 else 1)
        return min(max(self.knots[index - 1], fmpq(0)), fmpq(1))
