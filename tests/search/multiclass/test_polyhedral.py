"""The exact decision against brute force."""

from fractions import Fraction
from itertools import combinations, product

import flint
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from theorems.experiments.multiclass_polyhedra import (
    Polyhedron,
    both_sides,
    is_admissible,
    least_margin,
)
from verify.analysis.multiclass.api import analyze_multiclass, read_surrogate
from verify.search.multiclass.numeric import feasible, loss_vectors
from verify.trusted.multiclass.polyhedral import Chamber

SEEDED = {"derandomize": True, "database": None, "deadline": None}
PARTS = [
    "Sum(Max(0, 1 - f[y] + f[j]), j != y)",
    "Max(Max(0, 1 - f[y] + f[j]), j != y)",
    "Sum(Max(0, 1 + f[j]), j != y)",
    "Max(0, 2 - f[y])",
    "Sum(Abs(1 + f[j]), j != y)",
]


def _vertices(points):
    """Solve every choice of four walls of {(p, h): p decreasing, h <= <p, z>}."""
    walls = [[1, -1, 0, 0, 0], [0, 1, -1, 0, 0], [0, 0, 1, -1, 0], [0, 0, 0, 1, 0]]
    walls += [[*z, -1] for z in points]
    for chosen in combinations(walls, 4):
        matrix = flint.fmpq_mat([[1, 1, 1, 1, 0], *chosen])
        if matrix.det():
            solution = matrix.solve(flint.fmpq_mat(5, 1, [1, 0, 0, 0, 0]))
            x = [Fraction(str(entry)) for entry in solution.entries()]
            if all(sum(a * b for a, b in zip(wall, x, strict=True)) >= 0 for wall in walls):
                yield tuple(x[:4]), x[4]


@settings(**SEEDED, max_examples=25)
@given(st.lists(st.lists(st.integers(0, 6), min_size=4, max_size=4), min_size=1, max_size=6))
def test_the_chamber_has_all_the_corners(points):
    first, *others = (tuple(map(Fraction, z)) for z in points)
    chamber = Chamber(4, first)
    for losses in others:
        chamber.cut(losses)
    assert set(chamber.corners(4)) == set(_vertices(points))


@settings(**SEEDED, max_examples=8)
@given(st.lists(st.sampled_from([0, 0, 1, 5]), min_size=5, max_size=5))
def test_mixtures_agree_with_a_grid_that_holds_every_kink(weights):
    formula = " + ".join(f"{w}*{part}" for w, part in zip(weights, PARTS, strict=True))
    surrogate = read_surrogate(formula, 3, True)
    grid = np.array([(a, b, -a - b) for a, b in product(range(-30, 31), repeat=2)]) / 6
    z = loss_vectors(surrogate, feasible(surrogate, grid))
    p = np.array(
        [(a, b, 120 - a - b) for a in range(121) for b in range(a) if b >= 120 - a - b >= 0]
    )
    risks, tied = z @ p.T, np.abs(z[:, 0] - z[:, 1]) < 1e-9
    fails = (risks[tied].min(axis=0) <= risks.min(axis=0) + 1e-9).any()
    analysis = analyze_multiclass(formula, 3, sum_to_zero=True, timeout=3000)
    assert analysis.calibrated is not bool(fails)


def test_both_sides_of_the_experiment_can_fail():
    crammer_singer = Polyhedron(((0, 2, 2), (1, 1, 1)), ((0, 0, 1),))
    assert [is_admissible(crammer_singer, size) for size in (2, 3)] == [True, False]
    assert abs(least_margin(crammer_singer)) < 1e-6
    lee_lin_wahba = Polyhedron(((0, 3, 3),))
    assert is_admissible(lee_lin_wahba, 3)
    assert least_margin(lee_lin_wahba) > 0.1


def test_the_experiment_meets_every_kind_of_polyhedron():
    evidence = both_sides(0)
    assert evidence.agrees
    assert {row[:2] for row in evidence.table[1:]} == set(product(("no", "yes"), repeat=2))
