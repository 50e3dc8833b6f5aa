"""Propose optimal scores that pick a wrong class, for a loss that is not piecewise linear.

The leads are scores and sequences with ties, each tried against a grid of distributions, and then
CVXPY's minimisers. Floating point weeds out those that other scores beat.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product
from math import lcm

import numpy as np

from verify.search.multiclass.numeric import HUGE, Floats, cloud, feasible, loss_vectors
from verify.search.multiclass.steps import Step, optimum_step
from verify.search.multiclass.tangents import tight_bounds
from verify.trusted.errors import Rejected
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector

_VALUES = [Fraction(k, 2) for k in (0, 2, -2, 1, -1, 4, -4, 3, -3, 6, -6)]
_DIRECTIONS = ((0, -1), (1, 0), (1, -1), (-1, -1), (1, 1), (-1, 0), (0, 1), (-1, 1))
_FAR = (30.0, 1e6)
_TOLERANCE, _FAR_TOLERANCE = 1e-8, 1e-5
_MOST_LEADS = 6


def counterexample_steps(surrogate: Surrogate, rule: str, lemmas: Lemmas) -> Iterator[Step]:
    """Steps against `rule`, which is "argmax" or "least loss"."""
    for leads in (_patterned, _from_cvxpy):
        for p, ray in islice(leads(surrogate, rule), _MOST_LEADS):
            with suppress(Rejected):
                bounds = list(tight_bounds(surrogate.risk(p), ray, lemmas))
                yield optimum_step(p, ray, bounds=bounds)


def _distributions(classes: int) -> list[Vector]:
    """Decreasing distributions: those that read best first, then a grid, then near ties."""
    weights = [(3, 2, 0, 0), (8, 7, 5, 0), (4, 3, 2, 1), (1, 0, 0, 0)]
    grid = sorted(combinations_with_replacement(range(10, -1, -1), 4), key=sum)
    weights += [(a, b, c, d) for a, b, c, d in grid if a]
    for big in (30, 1000):
        weights += [(big + 1, big, big * c // 10, big * d // 10) for _, _, c, d in grid]
    padded = ([*row[:3], *row[3:] * (classes - 3)][:classes] for row in dict.fromkeys(weights))
    return list(dict.fromkeys(tuple(Fraction(w, sum(row)) for w in row) for row in padded))


def _patterns(surrogate: Surrogate) -> list[Ray]:
    """Scores that take one value on the likeliest classes, another on the next, and a third."""
    classes, rays = surrogate.classes, []

    def scores(size: int, *values: Fraction | int) -> Vector:
        spread = [values[0]] * size + [values[1]] + [values[-1]] * classes
        return surrogate.feasible([Fraction(value) for value in spread[:classes]])

    sizes = dict.fromkeys(min(size, classes) for size in (classes, 2, 3, 1))
    for a, b, size in product(_VALUES, _VALUES, sizes):
        rays += [Ray.point(scores(size, a, b, b - drop)) for drop in (0, 1)]
    for a, direction, size in product(_VALUES, _DIRECTIONS, sizes):
        steps = scores(size, *direction)
        whole = lcm(*(step.denominator for step in steps))
        rays.append(Ray(scores(size, a, 0), tuple(whole * step for step in steps)))
    return list(dict.fromkeys(rays))


def _patterned(surrogate: Surrogate, rule: str) -> Iterator[tuple[Vector, Ray]]:
    return _survivors(surrogate, rule, _distributions(surrogate.classes), _patterns(surrogate))


def _from_cvxpy(surrogate: Surrogate, rule: str) -> Iterator[tuple[Vector, Ray]]:
    from verify.search.multiclass.convex import minimisers

    near_ties = [(a + 1, a, c) for a in (4, 9) for c in (0, 1, a // 2, a)]
    rows = (([a, b, c] + [0] * surrogate.classes)[: surrogate.classes] for a, b, c in near_ties)
    distributions = dict.fromkeys(tuple(Fraction(w, sum(row)) for w in row) for row in rows)
    if found := list(minimisers(surrogate, list(distributions))):
        rays = list(dict.fromkeys(ray for _, ray in found))
        yield from _survivors(surrogate, rule, list(distributions), rays)


def _picks(ray: Ray, losses: Floats, rule: str, slack: float) -> int:
    """The last class that the rule may pick."""
    if rule == "argmax":
        return max(ray.leaders())
    return int(np.flatnonzero(losses <= losses.min() + slack)[-1])


def _nudges(surrogate: Surrogate) -> Floats:
    """Small steps at random, and steps of one score or of a leading run, which follow kinks."""
    single = np.eye(surrogate.classes)
    axes = np.concatenate([single, single.cumsum(axis=0), single[:-1] - single[1:]])
    along = np.concatenate([size * axes for size in (1e-4, -1e-4, 1e-2, -1e-2)])
    return np.concatenate([feasible(surrogate, along), cloud(surrogate, (1e-3, 1e-2, 1e-1), 100)])


def _survivors(
    surrogate: Surrogate, rule: str, distributions: list[Vector], rays: list[Ray]
) -> Iterator[tuple[Vector, Ray]]:
    """Each ray with the first distribution for which it is wrong, and seems optimal."""
    p = np.array(distributions, dtype=float)
    trials = [(ray, far) for ray in rays for far in (_FAR if ray.moves else (0.0,))]
    starts = np.array([ray.start for ray, _ in trials], dtype=float)
    steps = np.array([ray.direction for ray, _ in trials], dtype=float)
    scores = starts + steps * np.array([[far] for _, far in trials])
    losses = loss_vectors(surrogate, scores)
    rivals = loss_vectors(surrogate, cloud(surrogate, (0.1, 0.3, 1.0, 3.0, 10.0), 200))
    least = (np.sort(np.concatenate([losses, rivals]), axis=1) @ p.T).min(axis=0)
    nudges, proposed = _nudges(surrogate), set()
    for (ray, _), point, z in zip(trials, scores, losses, strict=True):
        slack = _FAR_TOLERANCE if ray.moves else _TOLERANCE
        pick, risk = _picks(ray, z, rule, slack), p @ z
        alike = (pick, *z.round(9))
        suspects = np.flatnonzero((p[:, pick] < p[:, 0]) & (risk <= least + slack))
        if suspects.size and alike not in proposed and risk[suspects].min() < HUGE * 1e-9:
            nearby = (loss_vectors(surrogate, point + nudges) @ p[suspects].T).min(axis=0)
            for index in suspects[risk[suspects] <= nearby + _TOLERANCE][:1]:
                proposed.add(alike)
                yield distributions[index], ray
