"""Class probabilities (α, β, ρ, ρ, …) under which given scores may be best, with α the greatest.

The conditions of first order are linear in them and in the price μ of a constraint on the scores.
So the corners of their polyhedron are found at one member, and solved again in the parameters.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import sympy

from verify.search.classes.landmarks import Survey
from verify.search.classes.symbolic import lifted, lowered, neat, symbol
from verify.search.tactics.language import Q
from verify.trusted.kernel.terms import Term, substitute, variable

ALPHA, BETA, RHO, PRICE = UNKNOWNS = [variable(f"{name}·") for name in ("a", "b", "r", "m")]
_MOST_CORNERS = 3
_ROUNDING = 1e-9


def corners(
    survey: Survey, classes: Term, slacks: Sequence[Term]
) -> Iterator[tuple[list[Term], list[Term]]]:
    """Values of the `UNKNOWNS` at which no slack is negative, each with that as conditions."""
    bounds = [BETA, RHO, *slacks]
    planes = [ALPHA + BETA + (classes - 2) * RHO - 1, *bounds, BETA - RHO, PRICE]
    rows = np.array([_coefficients(survey, plane) for plane in planes])
    if not np.isfinite(rows).all():
        return
    found: dict[tuple[float, ...], list[int]] = {}
    for others in combinations(range(1, len(planes)), len(UNKNOWNS) - 1):
        system = rows[[0, *others]]
        if np.linalg.matrix_rank(system[:, :-1]) == len(UNKNOWNS):
            point = np.linalg.solve(system[:, :-1], -system[:, -1])
            within = np.all(rows[1 : len(bounds) + 1] @ [*point, 1] >= -_ROUNDING)
            if within and point[0] > max(point[1:3]) + _ROUNDING:
                found.setdefault(tuple(np.round(point, 9)), [0, *others])
    # Those that differ most in their first two probabilities tend to serve the most members.
    for corner in sorted(found, key=lambda corner: corner[1] - corner[0])[:_MOST_CORNERS]:
        equations = [lifted(substitute(planes[n], survey.pinned)) for n in found[corner]]
        for solution in sympy.linsolve(equations, list(map(symbol, UNKNOWNS))):
            values = [lowered(neat(value)) for value in solution]
            at = dict(zip(UNKNOWNS, values, strict=True))
            yield values, [substitute(slack, at) >= 0 for slack in slacks]


def _coefficients(survey: Survey, plane: Term) -> list[float]:
    def at(unit: Term | None) -> float:
        return survey.sample(substitute(plane, {name: Q(name == unit) for name in UNKNOWNS}))

    return [*(at(name) - at(None) for name in UNKNOWNS), at(None)]
