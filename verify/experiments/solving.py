"""The one call of CVXPY in the experiments."""

from typing import Any


def optimum(program: Any, **options: Any) -> float:
    """Solve a convex program. If the solver does not report an optimum, its values mean nothing."""
    program.solve(solver="CLARABEL", warm_start=False, **options)
    if program.status not in ("optimal", "optimal_inaccurate"):
        raise ArithmeticError(f"CVXPY found no optimum: the problem is {program.status}")
    return float(program.value)
