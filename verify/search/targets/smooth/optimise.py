"""Exact linear programs, which z3 solves. They only propose."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from verify.trusted.kernel.obligation import Obligation
from verify.trusted.kernel.terms import Term

_BUDGET = 2_000_000


@lru_cache(maxsize=1)
def _context() -> Any:
    import z3

    return z3.Context()


def _solved(objective: Term, conditions: Sequence[Term], watched: Sequence[Term]) -> Any:
    """The supremum as ∞·a + b + ε·c, and the watched terms there. None if nothing is feasible."""
    import z3

    problem, context = Obligation(), _context()
    for condition in conditions:
        problem.require(problem.write(condition))
    for n, term in enumerate([objective, *watched]):
        written = problem.write(term)
        problem.commands.append(f"(declare-const w{n} Real) (assert (= w{n} {written}))")
    solver = z3.Optimize(ctx=context)
    solver.set(rlimit=_BUDGET)
    solver.from_string("\n".join(problem.commands))
    goal = solver.maximize(z3.Real("w0", context))
    if solver.check() != z3.sat:
        return None
    names = [z3.Real(f"w{n + 1}", context) for n in range(len(watched))]
    point = [solver.model().eval(name, True).as_fraction() for name in names]
    return [Fraction(part.as_string()) for part in goal.upper_values()], point


def extreme(term: Term, side: int, conditions: Sequence[Term]) -> tuple[Fraction, bool] | None:
    """The supremum (side 1) or infimum (side -1) if it is finite, and whether it is not reached."""
    found = _solved(side * term, conditions, ())
    return None if found is None or found[0][0] else (side * found[0][1], bool(found[0][2]))


def best(
    objective: Term, conditions: Sequence[Term], names: Sequence[Term]
) -> list[Fraction] | None:
    """Values of the names at which a bounded objective is greatest. None if there are none."""
    found = _solved(objective, conditions, names)
    return None if found is None else list(found[1])
