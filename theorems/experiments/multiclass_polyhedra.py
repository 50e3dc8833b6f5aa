"""The two sides of the admissibility theorem, computed apart on generated symmetric polyhedra.

Calibration is measured: CVXPY compares the least risk with the least risk of a wrong prediction.
Admissibility is decided: z3 looks for a point, a normal and a label that break its definition.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations
from typing import Any

from theorems.multiclass.geometry.projections import projections
from verify.experiments.solving import optimum
from verify.logic import Evidence

Point = tuple[int, ...]
_CASES = 24
_MOST_GENERATORS = {3: 24, 4: 72}
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Polyhedron:
    """The hull of all permutations of some points, plus the cone on those of some directions."""

    points: tuple[Point, ...]
    directions: tuple[Point, ...] = ()

    @property
    def classes(self) -> int:
        return len(self.points[0])


def _orbit(points: Sequence[Point], size: int) -> list[Point]:
    """All the permutations, projected on the first `size` coordinates."""
    return sorted({image for point in points for image in permutations(point, size)})


def is_admissible(polyhedron: Polyhedron, size: int) -> bool:
    """Whether S^(size) has no optimal point whose least loss is on an unlikely label.

    A point is optimal for p when all the generators that it is made of are. By symmetry, the
    unlikely label may be taken to be the second, and a likelier one the first.
    """
    from verify.trusted.solver import unsatisfiable

    points, directions = (_orbit(part, size) for part in (polyhedron.points, polyhedron.directions))
    p = [f"p{k}" for k in range(size)]
    weights = [f"w{n}" for n in range(len(points) + len(directions))]

    def dot(numbers: Sequence[int], names: Sequence[str]) -> str:
        return f"(+ 0.0 {' '.join(f'(* {c}.0 {x})' for c, x in zip(numbers, names, strict=True))})"

    z = [dot(column, weights) for column in zip(*points, *directions, strict=True)]
    facts = [f"(>= {name} 0.0)" for name in (*p, *weights)]
    facts += [f"(= {dot([1] * len(names), names)} 1.0)" for names in (p, weights[: len(points)])]
    for n, generator in enumerate((*points, *directions)):
        risk, least = dot(generator, p), "least" if n < len(points) else "0.0"
        facts += [f"(>= {risk} {least})", f"(or (<= w{n} 0.0) (<= {risk} {least}))"]
    facts += ["(< p1 p0)", *(f"(<= {z[1]} {entry})" for entry in z)]
    lines = [f"(declare-const {name} Real)" for name in ("least", *p, *weights)]
    return unsatisfiable("\n".join([*lines, *(f"(assert {fact})" for fact in facts)]), effort=100)


@cache
def _program(classes: int) -> Callable[[Any, Any, Any], float]:
    """The least cost of a mixture of generators that meets some linear conditions."""
    import cvxpy

    cp: Any = cvxpy
    count = _MOST_GENERATORS[classes]
    weights = cp.Variable(count, nonneg=True)
    cost, is_point, rows = cp.Parameter(count), cp.Parameter(count), cp.Parameter((classes, count))
    problem = cp.Problem(
        cp.Minimize(cost @ weights), [is_point @ weights == 1, rows @ weights >= 0]
    )

    def solve(*values: Any) -> float:
        cost.value, is_point.value, rows.value = values
        return optimum(problem)

    return solve


def least_margin(polyhedron: Polyhedron) -> float:
    """The least excess risk at which a wrong label can have the least loss.

    It is positive exactly when S is calibrated. The least risk is piecewise linear in p, so it is
    enough to try the corners of its pieces.
    """
    import numpy as np

    from verify.trusted.multiclass.polyhedral import Chamber

    classes = polyhedron.classes
    first, *others = (tuple(map(Fraction, sorted(point))) for point in polyhedron.points)
    chamber = Chamber(classes, first)
    for losses in others:
        chamber.cut(losses)
    points, directions = (_orbit(x, classes) for x in (polyhedron.points, polyhedron.directions))
    repeats = [points[0]] * (_MOST_GENERATORS[classes] - len(points) - len(directions))
    generators = np.array([*directions, *points, *repeats], dtype=float).T
    is_point = 1.0 * (np.arange(generators.shape[1]) >= len(directions))
    solve, margins = _program(classes), []
    for p, _ in chamber.corners(classes):
        cost = np.array(p, dtype=float) @ generators
        if wrong := [b for b in range(1, classes) if p[b] < p[b - 1]]:
            least = solve(cost, is_point, np.zeros_like(generators))
            margins += [solve(cost, is_point, generators - generators[b]) - least for b in wrong]
    return min(margins)


def polyhedra() -> Any:
    """A strategy. It draws only booleans, which no other module's constants can influence."""
    from hypothesis import strategies

    @strategies.composite
    def polyhedron(draw: Any) -> Polyhedron:
        def number(bits: int) -> int:
            return sum(draw(strategies.booleans()) << k for k in range(bits))

        def vectors(count: int, bits: int) -> tuple[Point, ...]:
            return tuple(tuple(number(bits) for _ in range(classes)) for _ in range(count))

        classes = 4 if number(2) == 3 else 3
        points = vectors(1 + number(1) + (number(1) if classes == 3 else 0), 3)
        return Polyhedron(points, tuple(filter(any, vectors(number(1), 1))))

    return polyhedron()


@projections.attach
def both_sides(seed: int) -> Evidence:
    import hypothesis

    outcomes: dict[Polyhedron, tuple[bool, bool]] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_CASES,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(polyhedra())
    def compare(polyhedron: Polyhedron) -> None:
        sizes = range(2, polyhedron.classes + 1)
        admissible = all(is_admissible(polyhedron, size) for size in sizes)
        outcomes[polyhedron] = least_margin(polyhedron) > _TOLERANCE, admissible

    compare()
    counts = Counter((bool(shape.directions), *sides) for shape, sides in outcomes.items())
    words = {True: "yes", False: "no"}
    rows = [(*(words[x] for x in key), str(count)) for key, count in sorted(counts.items())]
    differing = [shape for shape, (left, right) in outcomes.items() if left != right]
    outcome = f"They differ on {differing[0]}." if differing else "They agree on all."
    return Evidence(
        "infimum",
        f"On {len(outcomes)} generated symmetric polyhedra with 3 or 4 classes, calibration was"
        " computed from CVXPY's infima with and without a wrong prediction, and the admissibility"
        f" of each projection was decided by z3 from its definition. {outcome}",
        cases=len(outcomes),
        agrees=not differing,
        table=(("unbounded", "calibrated", "every projection admissible", "polyhedra"), *rows),
    )
