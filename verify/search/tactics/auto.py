"""Prove one step: find the few instances that it needs, and have the kernel decide it."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from verify.search.tactics.instances import Instances, Premise
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.obligation import Obligation, shape, smt_sort
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BINDERS, REAL, Term

_ROUNDS = (2, 2)  # of instantiation, before each attempt
# Settings of z3's `smt`, each with its budget. With `arith.nl` off, its default arithmetic still
# reasons about products, and only the older one takes them as plain unknowns.
_Effort: TypeAlias = tuple[dict[str, object], int]
_USUAL: _Effort = {"arith.nl": False}, 2_000_000
_LINEAR: _Effort = {"arith.solver": 2, "arith.nl": False}, 2_000_000
_NONLINEAR: _Effort = {"arith.nl": True}, 200_000
_MOST_VALUES = 30


class NoProof(Rejected):
    """The step was not proved. The message has the solver's countermodel, if it found one."""


class _Sketch(Obligation):
    """Like the kernel's problem, but with function symbols, which suits many facts better."""

    def __init__(self) -> None:
        super().__init__()
        self._symbols: dict[object, str] = {}

    def opaque(self, term: Term) -> str:
        fillers: list[Term] = []
        form = shape(term, fillers)
        if form not in self._symbols:
            self._symbols[form] = name = f"f{len(self.commands)}"
            sorts = " ".join(map(smt_sort, fillers))
            self.commands.append(f"(declare-fun {name} ({sorts}) {smt_sort(term)})")
        name = self._symbols[form]
        return f"({name} {' '.join(map(self.write, fillers))})" if fillers else name


def _is_linear(term: Term) -> bool:
    """Whether it is linear in its variables and applications, whatever their arguments."""
    if term.op == "apply" or term.op in BINDERS:
        return True
    varying = [bool(arg.free) or not _is_number(arg) for arg in term.args]
    if (term.op in ("*", "^") and all(varying)) or (term.op == "/" and varying[1]):
        return False
    return all(map(_is_linear, term.args))


def _is_number(term: Term) -> bool:
    return term.op == "number" or (
        term.op in ("+", "-", "*", "/", "neg", "^") and all(map(_is_number, term.args))
    )


class StepProver:
    """One for each proof, so that no answer depends on what other proofs did."""

    def __init__(self) -> None:
        import z3

        self._context = z3.Context()

    def prove(
        self,
        goal: Term,
        hints: Sequence[Theorem],
        scope: Sequence[Theorem],
        definitions: Collection[Term],
    ) -> Theorem:
        known = {theorem.formula: theorem for theorem in reversed((*hints, *scope))}
        if goal in known:
            return known[goal]
        if goal.op == "and" and all(part in known for part in goal.args):
            return rules.decide(goal, *(known[part] for part in goal.args))
        instances = Instances(goal, definitions)
        for theorem in hints:
            instances.add(theorem, hinted=True)
        for theorem in scope:
            instances.add(theorem, hinted=False)
        premises: list[Premise] = []
        answer = "unknown"
        for attempt, rounds in enumerate(_ROUNDS):
            grew = [instances.grow() for _ in range(rounds)]
            if attempt and not any(grew):
                break
            premises = list(instances.premises.values())
            proved, answer = self._attempt(goal, premises)
            if proved is not None:
                return proved
        if answer == "sat" and (values := _evident(goal, premises)):
            for theorem in values:
                instances.add(theorem, hinted=True)
            premises = list(instances.premises.values())
            proved, answer = self._attempt(goal, premises)
            if proved is not None:
                return proved
        if answer == "sat":
            raise NoProof(f"The solver's countermodel:\n{self._countermodel(goal, premises)}")
        raise NoProof(
            "The solver gave up (unknown). Take a smaller step, or pass only=True and name"
            " in `by` the few facts that it needs."
        )

    def _attempt(self, goal: Term, premises: list[Premise]) -> tuple[Theorem | None, str]:
        """Nonlinear facts that have nothing to do with the goal are what slows a solver down."""
        near = [p for p in premises if p.hinted or _is_linear(p.formula)]
        ladder = [(premises, _USUAL), (premises, _LINEAR), (near, _NONLINEAR)]
        ladder += [(premises, _NONLINEAR)] if len(near) < len(premises) else []
        for chosen, effort in ladder:
            answer, core, _ = self._search(goal, chosen, effort)
            if answer == "unsat" and (proved := _decide(goal, core)):
                return proved, answer
            if answer == "sat" and len(chosen) == len(premises):
                return None, answer
        mentioned = goal.free.union(*(p.formula.free for p in premises if p.hinted))
        return _decide(goal, [p for p in near if p.formula.free <= mentioned]), "unknown"

    def _search(
        self, goal: Term, premises: Sequence[Premise], effort: _Effort, watch: Sequence[Term] = ()
    ) -> tuple[str, list[Premise], Any]:
        import z3

        sketch, context = _Sketch(), self._context
        sketch.require(sketch.write(~goal))
        for number, premise in enumerate(premises):
            sketch.commands.append(f"(declare-const p{number} Bool)")
            sketch.require(f"(=> p{number} {sketch.write(premise.formula)})")
        for number, term in enumerate(watch):
            sketch.commands.append(f"(declare-const w{number} Real)")
            sketch.require(f"(= w{number} {sketch.write(term)})")
        expand = z3.With(z3.Tactic("simplify", context), som=True, ctx=context)
        options, budget = effort
        core = z3.With(z3.Tactic("smt", context), ctx=context, **options)
        solver = z3.Then(expand, core, ctx=context).solver()
        solver.set(rlimit=budget, unsat_core=True, ctrl_c=False)
        solver.from_string("\n".join(sketch.commands))
        switches = [z3.Bool(f"p{number}", context) for number in range(len(premises))]
        array = (z3.Ast * len(switches))(*(switch.as_ast() for switch in switches))
        outcome = z3.Z3_solver_check_assumptions(context.ref(), solver.solver, len(array), array)
        answer = str(z3.CheckSatResult(outcome))
        used = sorted(int(p.sexpr()[1:]) for p in solver.unsat_core()) if answer == "unsat" else []
        return answer, [premises[number] for number in used], solver

    def _countermodel(self, goal: Term, premises: Sequence[Premise]) -> str:
        import z3

        formulas = [goal, *(premise.formula for premise in premises)]
        shown = {
            term: None
            for formula in formulas
            for term in subterms(formula)
            if term.sort == REAL and term.op in ("variable", "apply") and not term.loose
        }
        watch = [t for t in shown if all(part.op != "choice" for part in subterms(t))]
        watch = watch[:_MOST_VALUES]
        answer, _, solver = self._search(goal, premises, _NONLINEAR, watch)
        if answer != "sat":
            return "  (not recovered)"
        values = [
            solver.model().eval(z3.Real(f"w{n}", self._context), True) for n in range(len(watch))
        ]
        return "\n".join(f"  {term} = {value}" for term, value in zip(watch, values, strict=True))


def _evident(goal: Term, premises: Sequence[Premise]) -> list[Theorem]:
    from verify.search.tactics.values import evident

    return evident([goal, *(premise.formula for premise in premises)])


def _decide(goal: Term, premises: Sequence[Premise]) -> Theorem | None:
    theorems = [premise.prove() for premise in premises]
    try:
        return rules.decide(goal, *theorems)
    except Rejected:
        return None
