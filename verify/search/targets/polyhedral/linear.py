"""Decide piecewise-linear formulas in steps that stay within the budget of either solver.

The kernel writes a maximum as nested cases, which a solver must then enumerate. So each max, min
and abs gets a name here, and the hard steps know only how it compares with its arguments.
"""

from collections.abc import Sequence
from functools import cache

from verify.search.tactics import derived
from verify.search.tactics.language import (
    all_of,
    any_of,
    eq,
    exists,
    implies,
    lam,
    maximum,
    minimum,
)
from verify.search.targets import steps
from verify.search.targets.bridge import Bridge
from verify.search.targets.statements import SCORES
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable


class Names:
    """Names for terms. Theorems assume what the names stand for, until they are released."""

    def __init__(self, bridge: Bridge, letter: str = "m") -> None:
        self.bridge, self._letter = bridge, letter
        self.definitions: dict[Term, Theorem] = {}
        self._plain: dict[Term, Term] = {}
        self._laws: dict[Term, Theorem] = {}

    def let(self, value: Term) -> Term:
        name = variable(f"{self._letter}{len(self.definitions)}·")
        self.definitions[name] = rules.assume(eq(name, value))
        return name

    def plain(self, term: Term) -> Term:
        """The term with a name for each max, min and abs."""
        if term not in self._plain:
            if term.op in ("max", "min", "abs"):
                args = [*map(self.plain, _operands(term))]
                law = _comparisons(term.op, len(args))
                self._plain[term] = name = self.let(_whole(term.op, args))
                self._laws[name] = steps.detach(steps.at(law, name, *args), self.definitions[name])
            elif term.args and term.op != "apply":
                self._plain[term] = Term(term.op, tuple(map(self.plain, term.args)), term.data)
            else:
                self._plain[term] = term
        return self._plain[term]

    def law(self, name: Term) -> Theorem:
        return self._laws[name]

    def compare(self, goal: Term) -> Theorem:
        """A goal about the names, from how they compare with their arguments."""
        mentioned, needed = goal.free, []
        for name, law in reversed(self._laws.items()):
            if name.free <= mentioned:
                needed.append(law)
                mentioned |= law.formula.free
        return self.bridge.decide(goal, *needed)

    def compare_each(self, premise: Term, goals: Sequence[Term], at_once: int) -> list[Theorem]:
        """⊢ premise → goals, in batches, and one at a time where a batch is too hard."""
        proved = []
        for start in range(0, len(goals), at_once):
            batch = goals[start : start + at_once]
            try:
                proved.append(self.compare(implies(premise, all_of(*batch))))
            except Rejected:
                if len(batch) == 1:
                    raise
                proved += self.compare_each(premise, batch, 1)
        return proved

    def same(self, term: Term) -> Theorem:
        """⊢ plain(term) = term"""
        plain = self.plain(term)
        proved = steps.reflexive(plain)
        for name, definition in reversed(self.definitions.items()):
            now = proved.formula.args[1]
            if name.free <= now.free:
                hole = variable("hole·")
                context = lam(hole, eq(plain, substitute(now, {name: hole})))
                law = rules.congruence(context, *definition.formula.args)
                proved = rules.modus_ponens(rules.modus_ponens(law, definition), proved)
        return proved

    def release(self, proved: Theorem) -> Theorem:
        """The same theorem, which must mention no name, without assuming what they stand for."""
        for name, definition in reversed(self.definitions.items()):
            if definition.formula in proved.assumptions:
                value = definition.formula.args[1]
                some = exists(name, definition.formula)
                exists_one = derived.exhibit(some, [value], steps.reflexive(value))
                proved = rules.obtain(name, exists_one, proved)
        return proved

    def prove(self, goal: Term) -> Theorem:
        """A `Prover` for the bridge."""
        if SCORES.free.isdisjoint(goal.free):
            return self.bridge.decide(goal)
        return self.release(rules.modus_ponens(self.same(goal), self.compare(self.plain(goal))))


def _operands(term: Term) -> list[Term]:
    """Those of max(a, max(b, c)) are a, b and c."""
    *first, last = term.args
    return [*first, *(_operands(last) if last.op == term.op != "abs" else [last])]


def _whole(op: str, args: Sequence[Term]) -> Term:
    return abs(args[0]) if op == "abs" else (maximum if op == "max" else minimum)(*args)


@cache
def _comparisons(op: str, size: int) -> Theorem:
    name, *args = (variable(f"a{n}·") for n in range(size + 1))
    parts = [*args, -args[0]] if op == "abs" else args
    pairs = [(part, name) if op == "min" else (name, part) for part in parts]
    law = all_of(*(a >= b for a, b in pairs), any_of(*(a <= b for a, b in pairs)))
    return steps.for_all([name, *args], rules.decide(implies(eq(name, _whole(op, args)), law)))
