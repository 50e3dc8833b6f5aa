"""Prove one step: find the few instances that it needs, and have the kernel decide it."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verify.search.tactics.instances import Instances, Premise
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BINDERS, REAL, Term

if TYPE_CHECKING:
    from verify.search.tactics.cores import CoreFinder, Method

_THOROUGH_ROUNDS = 2, 4  # of instantiation, after which more than the quick solver is tried
# With `arith.nl` off, the default arithmetic of z3's `smt` still reasons about products, and only
# the older one takes them as plain unknowns.
_COMPLETE: "Method" = "qfnra-nlsat", {}, 100_000
_USUAL: "Method" = "smt", {"arith.nl": False}, 2_000_000
_LINEAR: "Method" = "smt", {"arith.solver": 2, "arith.nl": False}, 2_000_000
_NONLINEAR: "Method" = "smt", {"arith.nl": True}, 200_000
_FEW = 80  # premises: without function symbols, a problem grows as their square
_MOST_VALUES = 30


class NoProof(Rejected):
    """The step was not proved. The message has the solver's countermodel, if it found one."""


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

    @cached_property
    def _finder(self) -> "CoreFinder":
        from verify.search.tactics.cores import CoreFinder

        return CoreFinder()

    def prove(
        self,
        goal: Term,
        hints: Sequence[Theorem],
        scope: Sequence[Theorem],
        definitions: Collection[Term],
    ) -> Theorem:
        known = {theorem.formula.key: theorem for theorem in reversed((*hints, *scope))}
        if goal.key in known:
            return known[goal.key]
        if goal.op == "and" and all(part.key in known for part in goal.args):
            return rules.decide(goal, *(known[part.key] for part in goal.args))
        # Half of all steps need the facts as they stand, and no more.
        asked, answer = -1, "unknown"
        if not definitions and not any(_is_general(hint.formula) for hint in hints):
            plain = [
                Premise(known[k].formula, partial(known.__getitem__, k), False)
                for k in reversed(known)
            ]
            proved, answer = self._quickly(goal, plain)
            if proved:
                return proved
            asked = len(plain)
        instances = Instances(goal, definitions)
        for theorem in hints:
            instances.add(theorem, hinted=True)
        for theorem in scope:
            instances.add(theorem, hinted=False)
        tried, last = -1, _THOROUGH_ROUNDS[-1] + 1
        for rounds in range(last + 1):
            if rounds == last and answer == "sat":  # A countermodel may rest on exp(0) ≠ 1.
                for theorem in _evident(goal, list(instances.premises.values())):
                    instances.add(theorem, hinted=True)
            elif 0 < rounds < last:
                instances.grow()
            premises, proved = list(instances.premises.values()), None
            if len(premises) > asked:
                asked, (proved, answer) = len(premises), self._quickly(goal, premises)
            is_thorough = rounds in (*_THOROUGH_ROUNDS, last) and asked > tried
            if not proved and answer != "sat" and is_thorough:
                tried, (proved, answer) = asked, self._thoroughly(goal, premises, hints)
            if proved:
                return proved
        if answer == "sat":
            raise NoProof(f"The solver's countermodel:\n{self._countermodel(goal, premises)}")
        raise NoProof(
            "The solver gave up (unknown). Take a smaller step, or pass only=True and name"
            " in `by` the few facts that it needs."
        )

    def _quickly(self, goal: Term, premises: list[Premise]) -> tuple[Theorem | None, str]:
        answer, needed = self._finder.quickly(goal, [premise.formula for premise in premises])
        return _decide(goal, [premises[n] for n in needed]) if answer == "unsat" else None, answer

    def _thoroughly(
        self, goal: Term, premises: list[Premise], hints: Sequence[Theorem]
    ) -> tuple[Theorem | None, str]:
        """Nonlinear facts that have nothing to do with the goal are what slows a solver down."""
        near = [p for p in premises if p.hinted or _is_linear(p.formula)]
        ladder = [(premises, _COMPLETE)] if len(premises) <= _FEW else []
        ladder += [(premises, _USUAL), (premises, _LINEAR), (near, _NONLINEAR)]
        ladder += [(premises, _NONLINEAR)] if len(near) < len(premises) else []
        for chosen, method in ladder:
            answer, needed = self._finder.by(method, goal, [p.formula for p in chosen])
            # The complete procedure can do without the author's products, and cvc5 may not.
            free = [hint for hint in hints if method is _COMPLETE and not hint.citations]
            if answer == "unsat" and (proved := _decide(goal, [chosen[n] for n in needed], free)):
                return proved, answer
            if answer == "sat" and len(chosen) == len(premises):
                return None, answer
        mentioned = goal.free.union(*(p.formula.free for p in premises if p.hinted))
        return _decide(goal, [p for p in near if p.formula.free <= mentioned]), "unknown"

    def _countermodel(self, goal: Term, premises: Sequence[Premise]) -> str:
        formulas = [goal, *(premise.formula for premise in premises)]
        shown = {
            term: None
            for formula in formulas
            for term in subterms(formula)
            if term.sort == REAL and term.op in ("variable", "apply") and not term.loose
        }
        watch = [t for t in shown if all(part.op != "choice" for part in subterms(t))]
        watch = watch[:_MOST_VALUES]
        values = self._finder.values(_NONLINEAR, goal, formulas[1:], watch)
        if values is None:
            return "  (not recovered)"
        return "\n".join(f"  {term} = {value}" for term, value in zip(watch, values, strict=True))


def _is_general(formula: Term) -> bool:
    return formula.op == "forall" or (formula.op == "implies" and _is_general(formula.args[1]))


def _evident(goal: Term, premises: Sequence[Premise]) -> list[Theorem]:
    from verify.search.tactics.values import evident

    return evident([goal, *(premise.formula for premise in premises)])


def _decide(
    goal: Term, premises: Sequence[Premise], more: Sequence[Theorem] = ()
) -> Theorem | None:
    theorems = dict.fromkeys([*(premise.prove() for premise in premises), *more])
    try:
        return rules.decide(goal, *theorems)
    except Rejected:
        return None
