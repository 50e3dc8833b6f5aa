"""Infima of a convex, piecewise quadratic loss: by CVXPY, and in closed form by SymPy."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from theorems.analysis.notions import convex
from verify.experiments.evaluate import call
from verify.experiments.numbers import ZERO, Number
from verify.experiments.piecewise import Piecewise
from verify.experiments.solving import optimum
from verify.experiments.sweep import UNIT
from verify.experiments.truth import CERTAIN, metered

TOLERANCE = 1e-6
REACH = 10  # every generated break, and so some optimal score, lies within it
_SCORES, _SEGMENTS = 3, 4  # the most in one problem, and on one side of 0


def is_solvable(phi: object) -> bool:
    if not isinstance(phi, Piecewise) or len(phi.breaks) >= _SEGMENTS:
        return False
    with metered(10_000):
        quadratic = all(p.bottom is UNIT and p.top.degree() <= 2 for p in phi.pieces)
        return quadratic and call(convex, phi) == CERTAIN


@cache
def _program() -> Any:
    """Minimise Σ w φ(±score), where each margin is paid for segment by segment from 0 outwards.

    It is compiled once: the loss, the weights and the bounds are all parameters.
    """
    import cvxpy as cp
    import numpy as np

    shape = (2 * _SCORES, 2 * _SEGMENTS)
    scores, moves = cp.Variable(_SCORES, name="scores"), cp.Variable(shape, nonneg=True)
    cost = cp.multiply(cp.Parameter(shape, name="slopes"), moves) + cp.multiply(
        cp.Parameter(shape, name="curvatures", nonneg=True), cp.square(moves)
    )
    constraints = [
        moves @ np.repeat([1, -1], _SEGMENTS) == cp.hstack([scores, -scores]),
        moves <= cp.Parameter(shape, name="lengths"),
        scores >= cp.Parameter(name="low"),
        scores <= cp.Parameter(name="high"),
    ]
    return cp.Problem(cp.Minimize(cp.sum(cost)), constraints)


def _segments(phi: Piecewise) -> list[tuple[float, float, float]]:
    """The length, first slope and curvature of each stretch of φ, to the right and to the left."""
    found = []
    for side in (1, -1):
        ends = [ZERO, *sorted(side * t for t in phi.breaks if side * t > 0), ZERO + REACH]
        for start, end in pairwise(ends):
            piece = phi.beside(side * start, side)
            slope = side * piece.derivative()(side * start)
            found.append((float(end - start), float(slope), float(piece.top[2])))
        found += [(0.0, 0.0, 0.0)] * (_SEGMENTS + 1 - len(ends))
    return found


def minimise(
    phi: Piecewise,
    masses: Sequence[Number],
    chances: Sequence[Number],
    low: float = -REACH,
    high: float = REACH,
) -> tuple[float, list[float]]:
    """The least φ-risk over scores in [low, high] on up to three points, and its scores."""
    import numpy as np

    weights = np.zeros((2, _SCORES))
    for x, (mass, eta) in enumerate(zip(masses, chances, strict=True)):
        weights[:, x] = float(mass * eta), float(mass * (1 - eta))
    lengths, slopes, curvatures = np.array(_segments(phi)).T
    problem = _program()
    for name, value in {
        "slopes": np.outer(weights, slopes),
        "curvatures": np.outer(weights, curvatures),
        "lengths": np.outer(np.ones(weights.size), lengths),
        "low": low,
        "high": high,
    }.items():
        problem.param_dict[name].value = value
    optimum(problem, enforce_dpp=True)
    return float(phi(ZERO)) + float(problem.value), list(problem.var_dict["scores"].value)


def to_sympy(number: Number) -> Any:
    import sympy

    return sympy.Rational(str(number))


class ClosedForm:
    """What SymPy derives from the formulas of φ's pieces, for a symbolic η."""

    def __init__(self, phi: Piecewise) -> None:
        import sympy

        alpha, eta = sympy.symbols("alpha eta")
        self.eta = eta

        def formula(t: Number, side: int, mirror: int = 1) -> Any:
            coefficients = enumerate(phi.beside(t, side).top.coeffs())
            terms = {(n, 0): to_sympy(c) * mirror**n for n, c in coefficients}
            return sympy.Poly.from_dict(terms or {(0, 0): 0}, alpha, eta, domain="QQ")

        self.slopes = [formula(ZERO, side).nth(1, 0) for side in (-1, 1)]
        ends = sorted({side * t for t in (*phi.breaks, ZERO, ZERO + REACH) for side in (1, -1)})
        chance = sympy.Poly(eta, alpha, eta, domain="QQ")
        # On each cell: its ends, and the conditional risk.
        self.cells: list[tuple[Any, Any, Any]] = []
        for low, high in pairwise(ends):
            wrong = formula(-low, -1, mirror=-1)
            risk = wrong + chance * (formula(low, 1) - wrong)
            self.cells.append((to_sympy(low), to_sympy(high), risk))

    def least(self, eta: Number, low: int = -REACH, high: int = REACH) -> Any:
        """The exact infimum of the conditional risk over the scores in [low, high]."""
        values, chance = list[Any](), to_sympy(eta)
        for start, end, general in self.cells:
            start, end = max(start, low), min(end, high)
            if start <= end:
                risk, scores = general.eval(self.eta, chance), [start, end]
                if risk.degree() == 2 and start < (turn := -risk.nth(1) / risk.nth(2) / 2) < end:
                    scores.append(turn)
                values += map(risk.eval, scores)
        return min(values)


def wrong_scores(eta: Number) -> tuple[int, int]:
    return -REACH * (2 * eta >= 1), REACH * (2 * eta <= 1)
