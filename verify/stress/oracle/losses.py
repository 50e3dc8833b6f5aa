"""An opinion on each thing that can be said of a margin loss."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verify.stress.oracle import Opinion, hoped, required
from verify.stress.oracle.arithmetic import PRECISE, NoValue
from verify.stress.oracle.curve import SampledLoss
from verify.stress.oracle.formulas import constant, read

_INNER = [*map(Fraction, ("1/100", "1/7", "1/3", "1/2", "5/7", "9/10", "99/100"))]
_THETAS = [Fraction(1, 10**9), Fraction(1, 10**5), *_INNER, 1 - Fraction(1, 10**6), Fraction(1)]
# A risk that was attained is known to many digits. That none is lower is known only as well as
# floats place the minimiser, or as a finite score stands for an infinite one.
_ROUNDING, _SEARCH = 1e-40, 1e-9
_STEP, _NEAR = Fraction(1, 10**30), Fraction(1, 10**6)
_NO_GAP = 1e-22  # A limit of scores is stood for by a score within 1e-25 of it.
_UNBOUNDED = 1e4


def _close(a: Any, b: Any, tolerance: float = _SEARCH) -> bool:
    return bool(abs(a - b) <= tolerance * (1 + abs(a)))


def _fraction(text: str) -> Fraction:
    value = read(text)({})
    return value if isinstance(value, Fraction) else Fraction(str(value))


def _value(formula: str, name: str, at: Fraction) -> Any:
    return PRECISE.rounded(read(formula)({name: at}))


class LossOracle:
    def __init__(self, loss: str) -> None:
        self._curve = SampledLoss(loss)

    def valid(self) -> Opinion:
        """The loss is defined and nonnegative."""
        return required(not self._curve.undefined and min(self._curve.values.values()) > -_ROUNDING)

    def convex(self, verdict: bool) -> Opinion:
        bends_down = min(self._curve.differences(2))[0] < 0
        return required(not bends_down) if verdict else hoped(bends_down)

    def calibrated(self, verdict: bool, eta: str | None = None) -> Opinion:
        """`eta` is a probability at which calibration is said to fail."""
        if eta is not None:
            theta = 2 * _fraction(eta) - 1
            if not 0 < theta <= 1 or (gap := self._curve.gap(theta)) > _SEARCH:
                return Opinion.DISAGREES
            return hoped(gap < _NO_GAP)
        least = min(map(self._curve.gap, _THETAS))
        return required(least > 0) if verdict else hoped(least < _NO_GAP)

    def h(self, eta: str, low: float, high: float) -> Opinion:
        value = self._curve.optimum(abs(2 * _fraction(eta) - 1))[0]
        return required(low - _ROUNDING <= value <= high + _SEARCH * (1 + high))

    def psi(self, theta: str, low: float, high: float) -> Opinion:
        for value in self._curve.psi_estimates(_fraction(theta)):
            if value <= high + _SEARCH * (1 + high):
                return required(value >= low - _SEARCH * (1 + low))
        return Opinion.DISAGREES

    def excess_error(self, excess: str, error: str) -> Opinion:
        if _fraction(error) >= 1:
            return Opinion.AGREES
        if _fraction(excess) == 0 == _fraction(error):
            return self.calibrated(True)
        value = next(self._curve.psi_estimates(_fraction(error)))
        return required(value > 0 and value >= constant(excess) - _SEARCH)

    def closed_forms(self, h: str, psi: str, minimiser: str | None) -> Opinion:
        for theta in _INNER:
            eta, least = (1 + theta) / 2, self._curve.optimum(theta)[0]
            if not _close(least, claimed := _value(h, "eta", eta)) or claimed > least + _ROUNDING:
                return Opinion.DISAGREES
            if minimiser is not None:
                score, weight = read(minimiser)({"eta": eta}), PRECISE.rounded(eta)
                risk = weight * self._curve.at(score) + (1 - weight) * self._curve.at(-score)
                if not _close(risk, claimed, _ROUNDING):
                    return Opinion.DISAGREES
        values = {theta: float(_value(psi, "theta", theta)) for theta in _INNER[1::2]}
        opinions = (self.psi(str(theta), value, value) for theta, value in values.items())
        return required(Opinion.DISAGREES not in opinions)

    def psi_at_least(self, bound: str) -> Opinion:
        for theta in (Fraction(0), *_THETAS):
            try:
                least = _value(bound, "theta", theta)
            except NoValue:
                return Opinion.DISAGREES
            if next(self._curve.psi_estimates(theta)) < least - 1e-13 * (
                1 + self._curve.at(Fraction(0))
            ):
                return Opinion.DISAGREES
        return Opinion.AGREES

    def psi_below(self, bound: str, theta: str) -> Opinion:
        return self.psi(theta, 0, float(_value(bound, "theta", _fraction(theta))))

    def risk_bound(self, c: str, s: str) -> Opinion:
        return self.psi_at_least(f"(theta/({c}))**({s})")

    def recovers_probabilities(self, verdict: bool) -> Opinion:
        """No score is optimal at two probabilities."""
        thetas = [Fraction(k, 24) for k in range(24)]
        best = [self._curve.optimum(theta) for theta in thetas]
        shared = any(
            score == other and _is_corner(score, self._curve.breaks)
            for (_, score), (_, other) in pairwise(best)
        )
        if verdict:
            return required(not shared)
        ties = (
            self._curve.risk(t, s) - v
            for t, (v, _), (_, s) in zip(thetas, best, best[1:], strict=False)
        )
        return hoped(shared or min(ties) < _SEARCH)

    def link(self, pieces: Sequence[tuple[str, ...]]) -> Opinion:
        """Each formula gives η from an optimal score that lies strictly between its two ends."""
        for theta in _INNER[1:-1]:
            score = self._curve.optimum(theta)[1]
            for formula, low, high in pieces:
                if _fraction(low) + _NEAR < score and (not high or score < _fraction(high) - _NEAR):
                    # The score is only near the best for θ, and a link can be steep.
                    said = Fraction(str(2 * _value(formula, self._curve.name, score) - 1))
                    if not (0 < said < 1 and self._is_optimal(said, score)):
                        return Opinion.DISAGREES
        return Opinion.AGREES

    def _is_optimal(self, theta: Fraction, score: Fraction) -> bool:
        return _close(self._curve.optimum(theta)[0], self._curve.risk(theta, score), _NO_GAP)

    def breaks(self, kinks: Sequence[str], jumps: Sequence[str]) -> Opinion:
        """These are all the kinks and all the jumps."""
        said = {_fraction(p): kind for kind, ps in (("kink", kinks), ("jump", jumps)) for p in ps}
        # A break that no short fraction gives is known too roughly to stand on.
        others = [b for b in self._curve.breaks if b.denominator <= 10**6]
        if any(self._shape(place) != said.get(place) for place in (*said, *others)):
            return Opinion.DISAGREES
        return Opinion.AGREES

    def rough_breaks(self, kinks: Sequence[Sequence[str]], jumps: Sequence[str]) -> Opinion:
        """Each short range holds a kink, these are the jumps, and nothing else is sharp."""
        spans = [(_fraction(low), _fraction(high)) for low, high in kinks]
        places = list(map(_fraction, jumps))
        if any(self._shape(place) != "jump" for place in places):
            return Opinion.DISAGREES
        said = [*spans, *((place, place) for place in places)]
        for place in self._curve.breaks:
            low, high = (place + k * (1 + abs(place)) / 10**10 for k in (-1, 1))
            if self._turn(low, high) > 1e-3 and not any(a <= high and low <= b for a, b in said):
                return Opinion.DISAGREES
        return hoped(all(self._turn(low, high) > 1e-13 for low, high in spans))

    def _turn(self, low: Fraction, high: Fraction) -> Any:
        """How much the slope just above a range differs from that just below it."""
        at = self._curve.at
        rises = at(low) - at(low - _STEP), at(high + _STEP) - at(high)
        left, right = (rise / PRECISE.rounded(_STEP) for rise in rises)
        return abs(left - right) / (1 + abs(left))

    def _shape(self, place: Fraction) -> str | None:
        below, at, above = (self._curve.at(place + k * _STEP) for k in (-1, 0, 1))
        if not (_close(below, at, 1e-14) and _close(above, at, 1e-14)):
            return "jump"
        left, right = [rise / PRECISE.rounded(_STEP) for rise in (at - below, above - at)]
        return None if _close(left, right, 1e-13) and abs(left) < 1e12 * (1 + abs(at)) else "kink"

    def least_constant(self, order: int, low: float, high: float) -> Opinion:
        """The least Lipschitz constant of φ (order 1) or of φ′ (order 2)."""
        width = Fraction(1, 8)
        for _ in range(4):
            steepest, place = max((abs(d), t) for d, t in self._curve.differences(order))
            if steepest >= min(0.99 * low, _UNBOUNDED):
                return required(steepest <= high * (1 + 1e-15))
            for k in range(-4, 5):
                self._curve.add(place + k * width / 2)
            width /= 4
        return Opinion.UNSURE

    def symmetric(self, verdict: bool) -> Opinion:
        values = self._curve.values
        origin = 2 * values[Fraction(0)]
        differs = any(not _close(origin, values[t] + values[-t], _ROUNDING) for t in values)
        return required(not differs) if verdict else hoped(differs)


def _is_corner(score: Fraction, breaks: list[Fraction]) -> bool:
    """Elsewhere a best score is only as good as floats, and may repeat where the risk is flat."""
    return any(abs(abs(score) - abs(place)) < 1e-20 for place in breaks)
