"""Calibration of a multiclass loss, by minimising its risk over all scores and over wrong ones."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from verify.stress.oracle import Opinion, hoped
from verify.stress.oracle.arithmetic import FLOATS, PRECISE
from verify.stress.oracle.formulas import constant, read

Scores: TypeAlias = tuple[float, ...]

_LEVELS = {2: (-8, -2, -1, -0.5, 0, 0.5, 1, 2, 8), 3: (-8, -2, -1, 0, 1, 2, 8), 4: (-3, -1, 0, 1)}
MOST_CLASSES = max(_LEVELS)
# Probabilities in falling order, before they are scaled to sum to 1.
_WEIGHTS = ((8, 7, 5, 4), (10, 9, 1, 1), (34, 33, 32, 31), (6, 3, 1, 0), (1, 0, 0, 0))
_FAR = Fraction(10**25)
_MOST_MOVES = 120


class MulticlassOracle:
    def __init__(self, loss: str, classes: int, sum_to_zero: bool) -> None:
        self._precise, self._float = read(loss), read(loss, FLOATS)
        self._classes, self._sum_to_zero = classes, sum_to_zero
        self._losses: dict[Scores, list[float]] = {}
        self._starts = list(product(_LEVELS[classes], repeat=classes))
        self._moves = [move for move in product((-1, 0, 1), repeat=classes) if any(move)]

    def calibrated(self, verdict: bool, *, argmax: bool) -> Opinion:
        """Scores that tie the two likeliest classes suit no rule. Argmax also fails at worse."""
        gaps = []
        for weights in _WEIGHTS:
            p = [weight / sum(weights[: self._classes]) for weight in weights[: self._classes]]
            scores = self._least(p, _first_not_ahead if argmax else _first_two_tied)[1]
            # Ties at infinity, or at a jump, are left only by a step of the right size.
            nudged = [(scores[0] + 4.0**k, *scores[1:]) for k in range(-12, 3)]
            nudged += [(scores[0] - 4.0**k, *scores[1:]) for k in range(-12, 3)]
            best = self._least(p, lambda f: f, nudged)[1]
            far = max(map(abs, scores)) > 12
            gaps.append((self._exact_risk(p, scores) - self._exact_risk(p, best), far))
        if not verdict:
            return hoped(min(gaps)[0] < 1e-9)
        flat = [far for gap, far in gaps if gap < 1e-14]
        return hoped(not flat) if all(flat) else Opinion.DISAGREES

    def witness(
        self, distributions: Sequence[Sequence[str]], scores: Sequence[str], risk: str
    ) -> Opinion:
        """The scores, or their limit in n, reach the least risk, and predict badly."""
        exact = [read(score)({"n": _FAR}) for score in scores]
        ps = [[Fraction(entry) for entry in p] for p in distributions]
        likeliest = [{k for k, entry in enumerate(p) if entry == max(p)} for p in ps]
        leaders = {k for k, score in enumerate(exact) if score == max(exact)}
        wrong = not set.intersection(*likeliest) if ps[1:] else not leaders <= likeliest[0]
        if not wrong or (self._sum_to_zero and sum(exact)):
            return Opinion.DISAGREES
        for p in ps:
            reached = self._exact_risk(p, exact)
            near = tuple(float(read(score)({"n": Fraction(20)})) for score in scores)
            best = self._least(list(map(float, p)), lambda f: f, [near])[1]
            if min(p) < 0 or sum(p) != 1 or abs(reached - constant(risk)) > 1e-12:
                return Opinion.DISAGREES
            if self._exact_risk(p, best) < reached - 1e-20:
                return Opinion.DISAGREES
        return Opinion.AGREES

    def _exact_risk(self, p: Sequence[float | Fraction], scores: Sequence[Any]) -> Any:
        f = self._feasible(list(map(Fraction, scores)))
        return sum(
            PRECISE.rounded(Fraction(weight)) * PRECISE.rounded(self._precise({"f": f, "y": y}))
            for y, weight in enumerate(p)
            if weight
        )

    def _feasible(self, scores: Sequence[Any]) -> list[Any]:
        mean = sum(scores) / self._classes if self._sum_to_zero else 0
        return [score - mean for score in scores]

    def _risk(self, p: Sequence[float], scores: Scores) -> float:
        if scores not in self._losses:
            f = self._feasible(scores)
            try:
                self._losses[scores] = [self._float({"f": f, "y": y}) for y in range(len(f))]
            except ArithmeticError:
                return math.inf
        return sum(weight * loss for weight, loss in zip(p, self._losses[scores], strict=True))

    def _least(
        self, p: Sequence[float], confine: Callable[[Scores], Scores], hints: Sequence[Scores] = ()
    ) -> tuple[float, Scores]:
        """A pattern search from the best of a grid, among the scores that `confine` gives."""

        def best(candidates: Any) -> tuple[float, Scores]:
            return min((self._risk(p, f), f) for f in map(confine, candidates))

        risk, scores = best([*self._starts, *hints])
        step = 1.0
        for _ in range(_MOST_MOVES):
            lower, there = best(map(tuple, (scores + step * np.array(self._moves)).tolist()))
            if lower < risk - 1e-15:
                risk, scores = lower, there
            elif (step := step / 4) < 1e-7:
                break
        return risk, scores


def _first_two_tied(scores: Scores) -> Scores:
    return (scores[1], *scores[1:])


def _first_not_ahead(scores: Scores) -> Scores:
    return (min(scores[0], max(scores[1:])), *scores[1:])
