"""An exact second opinion on small piecewise-linear problems, by trying everything.

It takes two or three labels, the scores f1 and f2, and numbers that floats hold exactly. Every
kink and boundary must be a line on which f1, f2 or f1 − f2 is a multiple of 1/2, no larger than 3.
Then each infimum is approached at a point of a grid, from one of thirteen directions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np

_GRID = [n / 2 for n in range(-13, 14)]
_AROUND = [(0, 0), (1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 1)]
_DIRECTIONS = list(dict.fromkeys(_AROUND + [(-a, -b) for a, b in _AROUND]))
_STEP, _SCALE = 2.0**-10, 64


@dataclass(frozen=True)
class Truth:
    calibrated: bool
    rule_calibrated: bool | None
    constant: Fraction | None


def _compiled(texts: list[str]) -> Callable[[float, float], list[Any]]:
    """The texts come from the generator, and never from a user."""
    names = {"__builtins__": {}, "Max": max, "Min": min, "Abs": abs}
    function: Callable[[float, float], list[Any]] = eval(
        f"lambda f1, f2: [{', '.join(texts)}]", names
    )
    return function


def _whole(rows: Any) -> Any:
    scaled = np.array(rows, dtype=float) * _SCALE
    assert (scaled == scaled.round()).all()
    return scaled.astype(np.int64)


def truth(problem: Mapping[str, Any]) -> Truth | None:
    """None if no scores meet the conditions."""
    losses, allowed = _compiled(problem["surrogate"]), _compiled(problem["where"])
    rule = _compiled(problem["rule"] or ["True"])
    flat = not any(
        "f2" in text for key in ("surrogate", "where", "rule") for text in problem[key] or ()
    )
    cases = set()
    for x, y, (a, b) in product(_GRID, [0.0] if flat else _GRID, _DIRECTIONS):
        near, far = ((x + n * a * _STEP, y + n * b * _STEP) for n in (1, 2))
        if all(allowed(*near)):
            limit = (2 * u - v for u, v in zip(losses(*near), losses(*far), strict=True))
            cases.add((rule(*near).index(True), *limit))
    if not cases:
        return None
    taken, vectors = [case[0] for case in cases], _whole([case[1:] for case in cases])
    ps = _distributions(vectors)
    risks, costs = (
        ps @ vectors.T,
        ps @ _whole([_compiled(row)(0, 0) for row in problem["target"]]).T,
    )
    surrogate, target = (means - means.min(axis=1, keepdims=True) for means in (risks, costs))
    calibrated = all((target[column == 0] == 0).all(axis=0).any() for column in surrogate.T)
    if problem["rule"] is None:
        return Truth(calibrated, None, None)
    wrong = target[:, taken] > 0
    pairs = set(zip(target[:, taken][wrong].tolist(), surrogate[wrong].tolist(), strict=True))
    if any(regret == 0 for _, regret in pairs):
        return Truth(calibrated, False, None)
    return Truth(calibrated, True, max((Fraction(*pair) for pair in pairs), default=Fraction(0)))


def _distributions(vectors: Any) -> Any:
    """Every point of the simplex at which enough sides and ties between best vectors meet."""
    unique, size = np.unique(vectors, axis=0), vectors.shape[1]
    best = [z for z in unique if (unique <= z).all(axis=1).sum() == 1]
    planes = np.array([*np.eye(size, dtype=np.int64), *(a - b for a, b in combinations(best, 2))])
    planes = np.unique(planes // np.gcd.reduce(planes, axis=1, keepdims=True), axis=0)
    if size == 2:
        points = planes[:, ::-1] * [1, -1]
    else:
        points = np.cross(planes[:, None], planes[None, :]).reshape(-1, 3)
    points = np.concatenate([points, -points])
    points = points[(points >= 0).all(axis=1) & points.any(axis=1)]
    points = np.unique(points // np.gcd.reduce(points, axis=1, keepdims=True), axis=0)
    # A corner is where as many vectors tie for the best as there are labels that can occur.
    risks = points @ np.array(best).T
    return points[
        (risks == risks.min(axis=1, keepdims=True)).sum(axis=1) >= (points > 0).sum(axis=1)
    ]
