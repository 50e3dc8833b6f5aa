"""The best halfspace on a small sample, by enumeration, against the one that the hinge picks."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

from theorems.linear.hardness import hardness
from verify.experiments.solving import optimum
from verify.logic import Evidence

Example: TypeAlias = tuple[int, int, int]  # a point of the plane, and its label
Weights: TypeAlias = tuple[int, int] | tuple[Fraction, Fraction]
_SAMPLES, _SIZE, _OUTLIERS = 20, 12, 2


def errors(sample: Sequence[Example], weights: Weights) -> int:
    return sum((weights[0] * x1 + weights[1] * x2 > 0) != (y > 0) for x1, x2, y in sample)


def fewest_errors(sample: Sequence[Example]) -> int:
    """Over the halfspaces through 0. The errors change only where the weights cross a normal of a
    point, and a sum of two neighbouring normals lies between them."""
    normals = [(side * -x2, side * x1) for x1, x2, _ in sample for side in (1, -1)]
    between = [(a + c, b + d) for (a, b), (c, d) in combinations(normals, 2)]
    along = [(b, -a) for a, b in normals]  # needed when all the points lie on one line
    return min(errors(sample, weights) for weights in {*normals, *between, *along})


@hardness.attach
def contrast(seed: int) -> Evidence:
    import cvxpy as cp
    import numpy as np

    weights, signed = cp.Variable(2), cp.Parameter((_SIZE, 2))
    program = cp.Problem(cp.Minimize(cp.sum(cp.pos(1 - signed @ weights))))
    random, counts = np.random.default_rng(seed), []
    for _ in range(_SAMPLES):
        points = random.integers(-9, 10, (_SIZE, 2))
        labels = np.where(points.sum(axis=1) > 0, 1, -1)
        points[:_OUTLIERS] *= -5
        signed.value = points * labels[:, None]
        optimum(program)
        sample = [(x1, x2, y) for (x1, x2), y in zip(points.tolist(), labels.tolist(), strict=True)]
        first, second = (Fraction(f"{entry:.6f}") for entry in weights.value)
        counts.append((fewest_errors(sample), errors(sample, (first, second))))
    best, convex = zip(*counts, strict=True)
    summary = (
        f"{_SAMPLES} samples of {_SIZE} integer points in the plane, labelled by a line through 0,"
        f" with {_OUTLIERS} points then moved far to the wrong side. Enumeration finds the best"
        " halfspace through 0, and CVXPY the one with the least hinge loss. The hinge erred more on"
        f" {sum(high > low for low, high in counts)} of the samples."
    )
    rows = [
        (name, f"{sum(found) / _SAMPLES:.2f}", str(max(found)))
        for name, found in (("fewest errors", best), ("least hinge loss", convex))
    ]
    return Evidence(
        "example",
        summary,
        cases=_SAMPLES,
        agrees=all(low <= high for low, high in counts),
        table=(("halfspace", "mean errors", "most errors"), *rows),
    )
