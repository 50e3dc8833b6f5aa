"""Proofs under assumptions, such as the range of a parameter, built from the kernel's rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

from verify.search import theory
from verify.search.tactics import derived
from verify.search.tactics.elementary import certified, is_elementary
from verify.search.tactics.language import FALSE, all_of, implies, lam
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BINDERS, BOOL, Term, TermLike, as_term, body_at, variable

EFFORT = 3_000
"""The work that the inequality prover may spend on one side condition."""
_BRIEF = 200
_HOLE = variable("hole·")
Tactic: TypeAlias = Callable[["Assumptions", Term], Theorem]


class Assumptions:
    """Conditions that a proof may use. Each Theorem that it gives assumes some of them, no more."""

    def __init__(self, conditions: Iterable[Term] = (), effort: float = EFFORT) -> None:
        self.conditions = tuple(dict.fromkeys(conditions))
        self.effort = effort
        self._tried: dict[tuple[Term, ...], tuple[float, Theorem | None]] = {}

    def assuming(self, *more: Term, effort: float | None = None) -> Assumptions:
        """These conditions and more. The two share what has been proved."""
        wider = Assumptions((*self.conditions, *more), effort or self.effort)
        wider._tried = self._tried
        return wider

    def fresh(self, name: str, *terms: Term) -> Term:
        """A real variable that neither the conditions nor the terms mention."""
        taken = {taken for term in (*self.conditions, *terms) for taken, _ in term.free}
        while name in taken:
            name += "_"
        return variable(name)

    def prove(self, formula: Term) -> Theorem:
        """By the inequality prover, under any ∀ and →. The formula must be defined. Or Rejected."""
        if formula in self.conditions:
            return rules.assume(formula)
        if formula.op in ("forall", "implies"):
            return self.introducing(formula, Assumptions.prove)
        # Each condition slows the prover down, so it first tries briefly with few.
        conditions = self._bearing_on(formula)
        own = [condition for condition in conditions if condition.free <= formula.free]
        ladder = [(own, min(self.effort, _BRIEF))] * (own != conditions and not _is_linear(formula))
        for chosen, effort in (*ladder, (conditions, self.effort)):
            spent, theorem = self._tried.get((formula, *chosen), (0, None))
            if theorem is None and spent < effort:
                theorem = _search(formula, chosen, effort)
                self._tried[formula, *chosen] = effort, theorem
            if theorem is not None:
                return theorem
        where = f", where {all_of(*conditions)}" if conditions else ""
        raise Rejected(f"No proof was found of {formula}{where}")

    def attempt(self, formula: Term) -> Theorem | None:
        """As `prove`, with None for no proof."""
        try:
            return self.prove(formula)
        except Rejected:
            return None

    def introducing(self, goal: Term, rest: Tactic) -> Theorem:
        """Fix the goal's leading ∀ and assume its premises. `rest` proves what is left."""
        if goal in self.conditions:
            return rules.assume(goal)
        if goal.op == "forall":
            point = self.fresh(goal.hint or "s", goal)
            return rules.generalise(point, self.introducing(body_at(goal, point), rest))
        if goal.op != "implies":
            return rest(self, goal)
        premise, conclusion = goal.args
        parts = premise.args if premise.op == "and" else (premise,)
        theorem = self.assuming(*parts).introducing(conclusion, rest)
        if premise.op == "and":
            whole = rules.assume(premise)
            theorem = relieved(theorem, *(rules.conjunct(whole, part) for part in parts))
        return rules.discharge(premise, theorem)

    def cases(self, condition: Term, each: Callable[[Assumptions], Theorem]) -> Theorem:
        """One goal, where a condition holds and where it fails. An empty case needs no proof."""
        for case in (condition, ~condition):
            if (known := self.attempt(case)) is not None:
                return relieved(each(self.assuming(case)), known)
        halves = [rules.discharge(c, each(self.assuming(c))) for c in (condition, ~condition)]
        goal = halves[0].formula.args[1]
        return schematic(goal, *halves, opaque=[goal, condition])

    def apply(self, id: str, *premises: Theorem, **values: TermLike) -> Theorem:
        """The conclusion of a built-in claim, with a value for each of its variables.

        A hypothesis that is not among the premises goes to `prove`.
        """
        return self.apply_by(Assumptions.prove, id, *premises, **values)

    def apply_by(self, tactic: Tactic, id: str, *premises: Theorem, **values: TermLike) -> Theorem:
        """As `apply`, but such a hypothesis goes past its ∀ and → to the tactic."""
        claim = theory.theorem(id)
        theorem = rules.cite(id, claim.statement)
        for name in claim.variables:
            theorem = derived.specialise(theorem, as_term(values[name.name]))
        if theorem.formula.op != "implies":
            return theorem
        known, needed = {premise.formula: premise for premise in premises}, theorem.formula.args[0]
        parts = needed.args if needed.op == "and" and needed not in known else (needed,)
        found = [known.get(part) or self.introducing(part, tactic) for part in parts]
        return rules.modus_ponens(theorem, conjunction(found))

    def _bearing_on(self, formula: Term) -> list[Term]:
        """The conditions that are linked to the formula by shared variables, in their order."""
        usable = [condition for condition in self.conditions if is_elementary(condition)]
        names = formula.free
        for _ in usable:
            names = names.union(*(other.free for other in usable if other.free & names))
        return [other for other in usable if other.free & names or formula == FALSE]


def _search(formula: Term, conditions: Sequence[Term], effort: float) -> Theorem | None:
    """The solver is quicker on what is piecewise linear, and decides it."""
    linear = list(filter(_is_linear, conditions))
    if _is_linear(formula):
        with suppress(Rejected):
            return rules.decide(formula, *map(rules.assume, linear))
        if len(linear) == len(conditions):
            return None
    with suppress(Rejected):
        theorem = certified(formula, conditions, effort)
        premises = list(map(rules.assume, conditions))
        return rules.modus_ponens(theorem, conjunction(premises)) if premises else theorem
    return None


def _is_linear(term: Term) -> bool:
    """Whether it is piecewise linear in real variables, and so defined everywhere."""
    if term.op == "/":
        return term.args[1].op == "number" and term.args[1].value != 0 and _is_linear(term.args[0])
    if term.op in ("*", "^") and all(arg.free for arg in term.args):
        return False
    return term.op not in ("apply", "constant", *BINDERS) and all(map(_is_linear, term.args))


def relieved(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """The theorem, without the assumptions that these prove."""
    for proof in proofs:
        if proof.formula in theorem.assumptions:
            theorem = rules.modus_ponens(rules.discharge(proof.formula, theorem), proof)
    return theorem


def conjunction(parts: Sequence[Theorem]) -> Theorem:
    """From p, q, …: p ∧ q ∧ …, with no call to the solver after the first of its length."""
    if len(parts) == 1:
        return parts[0]
    names = [variable(f"{place}·", BOOL) for place in range(len(parts))]
    pattern = functools.reduce(lambda q, p: implies(p, q), names[::-1], all_of(*names))
    law = derived.at_values(_law(pattern, *names), [part.formula for part in parts])
    return functools.reduce(rules.modus_ponens, parts, law)


def rewritten(theorem: Theorem, context: Term, equation: Theorem) -> Theorem:
    """From a = b and one of context(a) and context(b): the other."""
    link = rules.modus_ponens(rules.congruence(context, *equation.formula.args), equation)
    return rules.modus_ponens(link, theorem)


def substituted(theorem: Theorem, equations: Sequence[Theorem]) -> Theorem:
    """The theorem with each equation's right side put for its left."""
    for equation in equations:
        context = derived.replace(theorem.formula, equation.formula.args[0], _HOLE)
        theorem = rewritten(theorem, lam(_HOLE, context), equation)
    return theorem


def by_substitution(
    goal: Term, equations: Sequence[Theorem], prove: Callable[[Term], Theorem]
) -> Theorem:
    """⊢ the goal, which is proved with each equation's right side put for its left."""
    if not equations:
        return prove(goal)
    old, new = equations[0].formula.args
    context = lam(_HOLE, derived.replace(goal, old, _HOLE))
    return rewritten(by_substitution(context(new), equations[1:], prove), context, equations[0])


def schematic(goal: Term, *premises: Theorem, opaque: Sequence[Term]) -> Theorem:
    """`decide`, with variables in place of these terms, the earlier first.

    The solver is spared what they hold, and sees each pattern only once.
    """
    pattern = functools.reduce(lambda q, p: implies(p.formula, q), premises[::-1], goal)
    names = [variable(f"{place}·", term.sort) for place, term in enumerate(opaque)]
    for term, name in zip(opaque, names, strict=True):
        pattern = derived.replace(pattern, term, name)
    law = derived.at_values(_law(pattern, *names), opaque)
    return functools.reduce(rules.modus_ponens, premises, law)


@functools.lru_cache(maxsize=1000)
def _law(pattern: Term, *names: Term) -> Theorem:
    theorem = rules.decide(pattern)
    for name in reversed(names):
        theorem = rules.generalise(name, theorem)
    return theorem
