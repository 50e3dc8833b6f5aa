"""The one solver call: is a quantifier-free problem in real arithmetic unsatisfiable?

A problem is SMT-LIB text that declares, defines and asserts, over Real and Bool.
Effort is bounded by the solver's own resource count, so a busy machine gives the same answers.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING

from verify.trusted.errors import InputError

if TYPE_CHECKING:
    from z3 import Solver

# Pipelines of z3's tactics with their budgets, tried in turn. `smt` is quick on problems that are
# nearly linear once expanded; `qfnra-nlsat` is the complete procedure for real arithmetic.
_Z3_ATTEMPTS = (
    (("simplify", "solve-eqs", "simplify", "smt"), 1),
    (("simplify", "smt"), 1),
    (("simplify", "qfnra-nlsat"), 20),
    (("simplify", "smt"), 10),
)
_Z3_UNIT = 100_000
_QUICK_BUDGET = 30_000
INCREMENTAL = {"arith.solver": 2, "arith.nl.rounds": 2}
"""The quickest arithmetic for small problems. More rounds on products can outrun any budget."""
_CVC5_ATTEMPTS: tuple[tuple[dict[str, str], int], ...] = (
    ({}, 1),
    ({"nl-cov": "false", "nl-ext": "full", "nl-ext-tplanes": "true"}, 2),
    ({"nl-cov": "true", "nl-ext": "none"}, 20),
)
_CVC5_UNIT = 100_000
_A_DAY = 86_400

# Solvers that hold no assertion, by tactic and by whether they are timed. One that is in use, or
# whose use was cut short, is not here: so threads share none, and no problem inherits.
_idle: "dict[object, list[Solver]]" = {}
_second_opinion: ContextVar[bool] = ContextVar("second_opinion", default=False)
deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
"""When the caller stops waiting, by the monotonic clock."""


def remaining() -> float:
    """Seconds until the deadline; infinite if there is none."""
    return max(0.0, deadline.get() - time.monotonic())


def unsatisfiable(problem: str, effort: int = 1) -> bool:
    """True only on `unsat`. A model, an exhausted budget and a solver error all give False."""
    if not _z3_refutes(problem, effort):
        return False
    return _cvc5_refutes(problem, effort) if _second_opinion.get() else True


@contextmanager
def confirmed_by_cvc5() -> Iterator[None]:
    """Within this block, cvc5 must also answer `unsat` to every problem."""
    try:
        import cvc5  # noqa: F401
    except ImportError:
        raise InputError("cvc5 is not installed: install this package's `cvc5` extra") from None
    token = _second_opinion.set(True)
    try:
        yield
    finally:
        _second_opinion.reset(token)


def _z3_refutes(problem: str, effort: int) -> bool:
    import z3

    # A fresh context keeps an answer from depending on what was solved before, but costs ten times
    # what most problems do. So used ones go first, with a tenth of the budget of their fresh twins.
    quick = (), ("qfnra-nlsat",)
    attempts = [partial(_check_in_used, names) for names in quick]
    attempts += [partial(_check_in_fresh, names, 3) for names in quick]
    attempts += [partial(_check_in_fresh, names, units * effort) for names, units in _Z3_ATTEMPTS]
    for attempt in attempts:
        with suppress(z3.Z3Exception):
            if (answer := attempt(problem)) != z3.unknown:
                return bool(answer == z3.unsat)
    return False


def _check_in_fresh(names: tuple[str, ...], units: int, problem: str) -> object:
    solver = _fresh_solver(names, units * _Z3_UNIT)
    solver.from_string(problem)
    return _check(solver)


def _check_in_used(names: tuple[str, ...], problem: str) -> object:
    idle = _idle.setdefault((names, remaining() < _A_DAY), [])
    try:
        solver = idle.pop()
    except IndexError:
        solver = _fresh_solver(names, _QUICK_BUDGET)
        solver.from_string("(push)")
    solver.push()
    solver.from_string(f"(pop)(push){problem}")  # The parser has scopes of its own, for names.
    answer = _check(solver)
    solver.pop()
    idle.append(solver)
    return answer


def _fresh_solver(names: tuple[str, ...], budget: int) -> "Solver":
    import z3

    context = z3.Context()
    if names:  # With none, it is the incremental solver.
        expand = z3.With(z3.Tactic("simplify", context), som=True, ctx=context)
        steps = [expand if name == "simplify" else z3.Tactic(name, context) for name in names]
        solver = z3.Then("skip", *steps, ctx=context).solver()
    else:
        solver = z3.SimpleSolver(ctx=context)
        solver.set(**INCREMENTAL)
        solver.push()
    solver.set(rlimit=budget, ctrl_c=False)
    return solver


def _check(solver: "Solver") -> object:
    if remaining() < _A_DAY:  # An analyser's time limit cannot interrupt native code.
        solver.set(timeout=1 + int(1000 * remaining()))
    return solver.check()


def _cvc5_refutes(problem: str, effort: int) -> bool:
    import cvc5

    for options, units in _CVC5_ATTEMPTS:
        solver = cvc5.Solver(cvc5.TermManager())
        for name, value in {**options, "rlimit-per": str(units * effort * _CVC5_UNIT)}.items():
            solver.setOption(name, value)
        solver.setLogic("QF_NRA")
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, problem, "obligation")
        try:
            while not (command := parser.nextCommand()).isNull():
                if command.invoke(solver, parser.getSymbolManager()):
                    return False
            answer = solver.checkSat()
        except RuntimeError:
            continue
        if not answer.isUnknown():
            return bool(answer.isUnsat())
    return False
