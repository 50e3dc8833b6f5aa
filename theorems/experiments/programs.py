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

        self.alpha, self.eta = alpha, eta = sympy.symbols("alpha eta")

        def formula(t: Number, side: int) -> Any:
            coefficients = phi.beside(t, side).top.coeffs()
            return sympy.Add(*(to_sympy(c) * alpha**n for n, c in enumerate(coefficients)))

        self.slopes = [formula(ZERO, side).diff(alpha).subs(alpha, 0) for side in (-1, 1)]
        ends = sorted({side * t for t in (*phi.breaks, ZERO, ZERO + REACH) for side in (1, -1)})
        # On each cell: its ends, the conditional risk, and where that is stationary.
        self.cells: list[tuple[Any, Any, Any, Any]] = []
        for low, high in pairwise(ends):
            risk = eta * formula(low, 1) + (1 - eta) * formula(-low, -1).subs(alpha, -alpha)
            slope = sympy.Poly(risk, alpha).diff(alpha)
            turn = sympy.cancel(-slope.nth(0) / slope.nth(1)) if slope.degree() == 1 else None
            self.cells.append((to_sympy(low), to_sympy(high), risk, turn))

    def least(self, eta: Number, low: int = -REACH, high: int = REACH) -> Any:
        """The exact infimum of the conditional risk over the scores in [low, high]."""
        values, at = [], {self.eta: to_sympy(eta)}
        for start, end, risk, turn in self.cells:
            start, end = max(start, low), min(end, high)
            scores = [start, end] if start <= end else []
            if turn is not None and (inner := turn.xreplace(at)).is_Rational:
                scores += [inner] * bool(start < inner < end)
            values += [risk.xreplace({**at, self.alpha: to_sympy(score)}) for score in scores]
        return min(values)


def wrong_scores(eta: Number) -> tuple[int, int]:
    return -REACH * (2 * eta >= 1), REACH * (2 * eta <= 1)
