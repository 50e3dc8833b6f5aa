"""Asking z3 which of many facts a step needs. The kernel is then given only those."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import z3

from verify.search.tactics.language import eq
from verify.trusted.kernel.obligation import Obligation, shape, smt_sort
from verify.trusted.kernel.terms import Term
from verify.trusted.solver import INCREMENTAL

Method: TypeAlias = tuple[str, dict[str, object], int]  # a tactic of z3's, its settings and budget


class Outcome(NamedTuple):
    answer: str  # sat, unsat or unknown
    needed: Sequence[int] = ()  # after unsat: the positions of facts that suffice


_QUICK = {"rlimit": 30_000, "ctrl_c": False, **INCREMENTAL}


class _Sketch(Obligation):
    """Like the kernel's problem, but with function symbols, which suits many facts better."""

    def __init__(self) -> None:
        super().__init__()
        self._symbols: dict[object, str] = {}

    def require(self, formula: str) -> None:
        """The law of a quotient would outlast its step, so `_laws` gives it instead."""

    def opaque(self, term: Term) -> str:
        fillers: list[Term] = []
        form = shape(term, fillers)
        if (name := self._symbols.get(form)) is None:
            self._symbols[form] = name = f"f{len(self.commands)}"
            sorts = " ".join(map(smt_sort, fillers))
            self.commands.append(f"(declare-fun {name} ({sorts}) {smt_sort(term)})")
        return f"({name} {' '.join(map(self.write, fillers))})" if fillers else name


@lru_cache(50_000)
def _laws(term: Term) -> tuple[Term, ...]:
    """What there is to know of the quotients in a term."""
    if term.op == "choice":
        return ()
    laws = [law for arg in term.args if arg.args for law in _laws(arg)]
    if term.op == "/" and not term.loose:
        top, bottom = term.args
        if not (bottom.op == "number" and bottom.value):
            laws.append(eq(bottom, 0) | eq(term * bottom, top))
    return tuple(dict.fromkeys(laws))


@cache
def _array(length: int) -> Any:
    """ctypes would make this type anew after each collection of garbage."""
    return z3.Ast * length


class CoreFinder:
    """Each formula is translated once. Answers depend on what was asked before, and on no more.

    It calls z3's C interface where the Python classes would cost more than the solving.
    """

    def __init__(self) -> None:
        self._context = z3.Context()
        self._parser = z3.ParserContext(self._context)
        self._sketch, self._parsed = _Sketch(), 0
        self._formulas: dict[int, Any] = {}  # z3's, by the key of ours
        self._owners: list[Any] = []  # keep those alive

    @cached_property
    def _quick(self) -> Any:
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(**_QUICK)
        return solver

    def quickly(self, goal: Term, facts: Sequence[Term]) -> Outcome:
        """Enough for nearly every step that is linear, or so once its products are named."""
        self._quick.push()
        outcome = self._check(self._quick, self._sketched([*facts, ~goal]), len(facts))
        self._quick.pop()
        return outcome

    def by(self, method: Method, goal: Term, facts: Sequence[Term]) -> Outcome:
        formulas, solver = [*facts, ~goal], self._solver(method)
        if method[0] == "smt":
            return self._check(solver, self._sketched(formulas), len(facts))
        problem = Obligation()  # which has no function symbols
        for text in [problem.write(formula) for formula in formulas]:
            problem.require(text)
        parsed = z3.parse_smt2_string("\n".join(problem.commands), ctx=self._context)
        members = self._members(parsed)
        return self._check(
            solver, members[-len(formulas) :] + members[: -len(formulas)], len(facts)
        )

    def values(
        self, method: Method, goal: Term, facts: Sequence[Term], reals: Sequence[Term]
    ) -> list[str] | None:
        """Those of some terms, where the facts hold and the goal fails."""
        solver = self._solver(method)
        if self._check(solver, self._sketched([*facts, ~goal]), 0).answer != "sat":
            return None
        signs = self._sketched([term <= 0 for term in reals])[: len(reals)]
        model = solver.model()
        return [str(model.eval(z3.BoolRef(sign, self._context).arg(0), True)) for sign in signs]

    def _solver(self, method: Method) -> Any:
        context, (tactic, options, budget) = self._context, method
        first = z3.Tactic("skip", context)
        if tactic == "smt":
            first = z3.With(z3.Tactic("simplify", context), som=True, ctx=context)
        then = z3.With(z3.Tactic(tactic, context), ctx=context, **options)
        solver = z3.Then(first, then, ctx=context).solver()
        solver.set(rlimit=budget, unsat_core=True, ctrl_c=False)
        return solver

    def _sketched(self, formulas: list[Term]) -> list[Any]:
        """The formulas, and after them the laws of their quotients."""
        formulas = formulas + list(dict.fromkeys([law for f in formulas for law in _laws(f)]))
        known, sketch = self._formulas, self._sketch
        if new := {f.key: sketch.write(f) for f in formulas if f.key not in known}:
            commands = sketch.commands[self._parsed :] + [f"(assert {t})" for t in new.values()]
            self._parsed = len(sketch.commands)
            self._owners.append(self._parser.from_string("\n".join(commands)))
            known.update(zip(new, self._members(self._owners[-1]), strict=True))
        return [known[formula.key] for formula in formulas]

    def _members(self, vector: Any) -> list[Any]:
        context = self._context.ref()
        return [z3.Z3_ast_vector_get(context, vector.vector, n) for n in range(len(vector))]

    def _check(self, solver: Any, formulas: list[Any], facts: int) -> Outcome:
        """The first so many formulas are facts, which may or may not be needed."""
        context = self._context.ref()
        for formula in formulas[facts:]:
            z3.Z3_solver_assert(context, solver.solver, formula)
        array = _array(facts)(*formulas[:facts])
        answer = z3.Z3_solver_check_assumptions(context, solver.solver, facts, array)
        if answer != z3.Z3_L_FALSE:
            return Outcome("sat" if answer == z3.Z3_L_TRUE else "unknown")
        position = {formulas[n].value: n for n in reversed(range(facts))}
        core = solver.unsat_core()
        return Outcome("unsat", sorted({position[fact.value] for fact in self._members(core)}))
