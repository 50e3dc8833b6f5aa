"""Minimisers of the conditional risk from CVXPY, for a loss that its rules show to be convex."""

import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import cvxpy
import numpy as np

from verify.search.multiclass.numeric import Floats, evaluate
from verify.trusted.expr import Expr, log, num
from verify.trusted.multiclass.bounds import exponentials
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector
from verify.trusted.multiclass.terms import terms

cp: Any = cvxpy
_BOXES = (8.0, 12.0)
_DENOMINATORS = (4, 40, 400)


class _Inexpressible(Exception):
    """CVXPY cannot express a part of the loss."""


def minimisers(
    surrogate: Surrogate, distributions: Sequence[Vector]
) -> Iterator[tuple[Vector, Ray]]:
    """Rational guesses at the best scores for each distribution.

    CVXPY reports an optimum where none exists, so each problem is solved in two boxes. If the
    minimiser moves with the box, its path gives the direction of a minimising sequence.
    """
    f, box = cp.Variable(surrogate.classes), cp.Parameter(nonneg=True)
    p = cp.Parameter(surrogate.classes, nonneg=True)
    names = {score.name: f[k] for k, score in enumerate(surrogate.scores)}
    try:
        risk = p @ cp.hstack([_convert(loss, names) for loss in surrogate.losses])
    except _Inexpressible:
        return
    constraints = [cp.abs(f) <= box, *([cp.sum(f) == 0] if surrogate.sum_to_zero else [])]
    problem = cp.Problem(cp.Minimize(risk), constraints)

    def solve(size: float) -> Floats | None:
        box.value = size
        try:
            with warnings.catch_warnings(action="ignore"):
                problem.solve(solver=cp.CLARABEL)
        except cp.SolverError:
            return None
        return np.array(f.value) if problem.status in cp.settings.SOLUTION_PRESENT else None

    for distribution in distributions if problem.is_dcp() else ():
        p.value = np.array(distribution, dtype=float)
        near, far = map(solve, _BOXES)
        if near is None or far is None:
            continue
        direction = _snapped(surrogate, (far - near) / (_BOXES[1] - _BOXES[0]), 4)
        start = near - _BOXES[0] * np.array(direction, dtype=float)
        for denominator in _DENOMINATORS:
            yield distribution, Ray.point(_snapped(surrogate, near, denominator))
            if any(direction):
                yield distribution, Ray(_snapped(surrogate, start, denominator), direction)


def _snapped(surrogate: Surrogate, scores: Floats, denominator: int) -> Vector:
    origin = scores[0] if surrogate.may_be_centred else 0.0
    return surrogate.feasible([Fraction(s - origin).limit_denominator(denominator) for s in scores])


def _float(constant: Expr) -> float:
    if not np.isfinite(value := float(evaluate(constant, {}))):
        raise _Inexpressible
    return value


def _convert(term: Expr, names: dict[str, Any]) -> Any:
    return sum(
        (_float(num(c)) * _atom(key, names) for key, c in terms(term).items()), cp.Constant(0)
    )


def _atom(node: Expr, names: dict[str, Any]) -> Any:
    if not node.variables:
        return _float(node)
    if node.op == "var":
        return names[node.name]
    if node.op == "log" and (parts := exponentials(node.args[0])):
        shifted = [_convert(a, names) + _float(log(c)) for c, a in parts]
        return cp.log_sum_exp(cp.hstack(shifted))
    if node.op == "pow" and node.args[1].op == "num" and node.args[1].value > 1:
        return cp.power(_convert(node.args[0], names), _float(node.args[1]))
    if node.op not in ("exp", "max", "mul"):
        raise _Inexpressible
    atom = {"exp": cp.exp, "max": cp.maximum, "mul": cp.multiply}[node.op]
    return atom(*(_convert(argument, names) for argument in node.args))
