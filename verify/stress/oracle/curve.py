"""H, H⁻ and ψ of a margin loss, from their definitions. Floats pick scores, mpmath weighs them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from verify.stress.oracle.arithmetic import FLOATS, PRECISE, NoValue
from verify.stress.oracle.formulas import Function, read, switches, variables
from verify.stress.oracle.line import GRID, HALF_GRID, minima, simplest, zeros

_TINY = [Fraction(1, 10**k) for k in (2, 4, 6, 9, 12, 18, 25)]
_SCORES = [Fraction(k, 4) for k in (*range(25), 32, 48, 80, 160)] + _TINY + [1 / t for t in _TINY]
_ZOOMS, _ZOOM = 12, 8


class SampledLoss:
    """A table of φ at scores and their negatives, which grows with each question."""

    def __init__(self, loss: str) -> None:
        self.name = min(variables(loss), default="x")
        self._precise, self._float = read(loss), read(loss, FLOATS)
        self.values: dict[Fraction, Any] = {}
        self.undefined: list[Fraction] = []
        self._scores: list[Fraction] = []  # those t ≥ 0 with values at t and −t
        self._rounded: list[tuple[float, float]] = []
        self._least: dict[Fraction, tuple[Any, Fraction]] = {}
        self.breaks = sorted({b for text in set(switches(loss)) for b in self._zeros(text)})
        beside = [b + sign * t for b in self.breaks for t in _TINY for sign in (1, -1)]
        for score in (*_SCORES, *self.breaks, *beside):
            self.add(score)
        self._grid = sorted({*HALF_GRID, *(abs(float(b)) for b in self.breaks)})
        self._on_grid = np.array([[self._rough(t), self._rough(-t)] for t in self._grid])

    def _zeros(self, switch: str) -> list[Fraction]:
        term = read(switch, FLOATS)

        def value(score: float) -> float:
            return self._rough(score, term)

        return [simplest(zero) for zero in zeros(value, GRID, list(map(value, GRID)))]

    def _rough(self, score: float, term: Function | None = None) -> float:
        try:
            return float((term or self._float)({self.name: score}))
        except ArithmeticError:
            return math.nan

    def at(self, score: Any) -> Any:
        return PRECISE.rounded(self._precise({self.name: score}))

    def add(self, score: Fraction) -> None:
        if score in self.values:
            return
        with suppress(ArithmeticError):
            try:
                self.values |= {t: self.at(t) for t in (score, -score)}
            except NoValue:
                self.undefined.append(score)
                return
            self._scores.append(t := abs(score))
            self._rounded.append((float(self.values[t]), float(self.values[-t])))

    def risk(self, theta: Fraction, score: Fraction) -> Any:
        """The conditional risk at η = (1 + θ)/2."""
        eta, other = PRECISE.rounded((1 + theta) / 2), PRECISE.rounded((1 - theta) / 2)
        return eta * self.values[score] + other * self.values[-score]

    def _least_of_one_sign(self, theta: Fraction) -> tuple[Any, Fraction]:
        """The least risk that was found among the scores t ≥ 0, and its score."""
        if theta not in self._least:
            weights = [(side, float(w) / 2) for side, w in enumerate((1 + theta, 1 - theta)) if w]

            def rough(score: float) -> float:
                return sum(w * self._rough(-score if side else score) for side, w in weights)

            def risks(table: Any) -> Any:
                return sum(w * table[:, side] for side, w in weights)

            for score in minima(rough, self._grid, risks(self._on_grid)):
                self.add(Fraction(score))
            known = risks(np.array(self._rounded))
            close = np.flatnonzero(known <= known.min() * (1 + 1e-12) + 1e-300)
            scores = (self._scores[index] for index in close)
            self._least[theta] = min((self.risk(theta, score), score) for score in scores)
        return self._least[theta]

    def optimum(self, theta: Fraction) -> tuple[Any, Fraction]:
        """H at η = (1 + θ)/2 from above, and the score that gives it."""
        (_, at_right), (_, at_wrong) = map(self._least_of_one_sign, (theta, -theta))
        # Each search may have stopped short of the mirror image of the other's best score.
        scores = (at_right, -at_wrong, at_wrong, -at_right)
        return min((self.risk(theta, score), score) for score in scores)

    def gap(self, theta: Fraction) -> Any:
        """ψ̃(θ) = H⁻ − H."""
        return self._least_of_one_sign(-theta)[0] - self.optimum(theta)[0]

    def psi_estimates(self, theta: Fraction) -> Iterator[float]:
        """ψ(θ) from above, ever closer: the lowest chord of ψ̃, with its ends found by zooming."""
        places, step = {Fraction(k, 16) for k in range(17)} | {theta}, Fraction(1, 16)
        for _ in range(_ZOOMS):
            gaps = {place: float(self.gap(place)) for place in places}
            chords = (
                (gaps[a] + (gaps[b] - gaps[a]) * float((theta - a) / (b - a)), a, b)
                for a in places
                if a < theta
                for b in places
                if b > theta
            )
            value, *ends = min([(gaps[theta], theta, theta), *chords])
            yield value
            step /= _ZOOM // 2
            near = {end + k * step for end in ends for k in range(-_ZOOM // 2, _ZOOM // 2 + 1)}
            places |= {place for place in near if 0 <= place <= 1}

    def differences(self, order: int) -> list[tuple[Any, Fraction]]:
        """Divided differences that φ′ (order 1) or φ″ (order 2) attains, each with its place.

        Each is shrunk towards zero by what rounding could have added to it.
        """
        scores = sorted(self.values)
        rows = [(self.values[t], abs(self.values[t]) * 1e-60 + 1e-90) for t in scores]
        for level in range(1, order + 1):
            widths = (
                PRECISE.rounded(b - a) / level for a, b in zip(scores, scores[level:], strict=False)
            )
            rows = [
                ((b - a) / width, (noise_a + noise_b) / width)
                for ((a, noise_a), (b, noise_b)), width in zip(pairwise(rows), widths, strict=True)
            ]
        return [
            (value - min(noise, value) if value > 0 else value + min(noise, -value), score)
            for (value, noise), score in zip(rows, scores[1:], strict=False)
        ]
