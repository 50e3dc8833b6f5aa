"""Grow a set of facts by instances, witnesses and unfoldings, until arithmetic can finish."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from typing import NamedTuple

from verify.search.tactics import derived
from verify.search.tactics.language import DEFINITIONS, implies
from verify.search.tactics.matching import Quantifier, SeenTerms, head
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BINDERS, BOOL, Term, body_at

_PER_QUANTIFIER = 60
_MOST_PREMISES = 900


class Premise(NamedTuple):
    """A true formula, whose proof is put off until it turns out to be needed."""

    formula: Term
    prove: Callable[[], Theorem]
    hinted: bool  # it stems from the goal or from `by`, and not merely from the scope


class Instances:
    def __init__(self, goal: Term, definitions: Collection[Term]) -> None:
        self.premises: dict[Term, Premise] = {}
        self._definitions = definitions
        self._pool = SeenTerms()
        self._quantifiers: list[Quantifier] = []
        self._unopened: list[tuple[Term, bool]] = []  # Most steps never get to instantiation.
        self._visited: set[tuple[int, bool]] = set()
        self._visit(goal, False, True)

    def add(self, theorem: Theorem, hinted: bool) -> None:
        self._keep(theorem.formula, lambda: theorem, hinted)
        self._visit(theorem.formula, True, hinted)

    def grow(self) -> None:
        """One round of instantiation."""
        self._quantifiers += [Quantifier(term, guess=hinted) for term, hinted in self._unopened]
        self._unopened.clear()
        found = [
            (quantifier, values)
            for quantifier in sorted(self._quantifiers, key=lambda q: not q.guess)
            for values in islice(quantifier.values(self._pool), _PER_QUANTIFIER)
        ]
        found = found[: max(0, _MOST_PREMISES - len(self.premises))]
        for quantifier, values in found:
            whole, universal = quantifier.formula, quantifier.formula.op == "forall"
            body = body_at(whole, *values)
            link = implies(whole, body) if universal else implies(body, whole)
            self._keep(link, partial(rules.instance, whole, *values), quantifier.guess)
            self._visit(body, universal, quantifier.guess)

    def _keep(self, formula: Term, prove: Callable[[], Theorem], hinted: bool) -> None:
        self.premises.setdefault(formula, Premise(formula, prove, hinted))

    def _law(self, theorem: Theorem, hinted: bool) -> tuple[Term, ...]:
        self._keep(theorem.formula, lambda: theorem, hinted)
        return theorem.formula.args

    def _visit(self, term: Term, holds: bool, hinted: bool) -> None:
        """Note what a term offers, where `holds` is the truth value that the step may use."""
        holds = holds or term.sort != BOOL
        if (term.key, holds) in self._visited:
            return
        self._visited.add((term.key, holds))
        op = term.op
        if op in ("and", "or", "not", "implies"):
            for position, arg in enumerate(term.args):
                flipped = op in ("not", "implies") and position == 0
                self._visit(arg, holds != flipped, hinted)
        elif op in ("forall", "exists"):
            if holds == (op == "forall"):
                self._unopened.append((term, hinted))
            else:
                self._pool.seeds[rules.chosen(term)] = None
                self._visit(self._law(rules.choice(term), hinted)[holds], holds, hinted)
        elif op == "variable":
            self._pool.seeds[term] = None
        elif op not in BINDERS:
            self._visit_atom(term, holds, hinted)

    def _visit_atom(self, term: Term, holds: bool, hinted: bool) -> None:
        for arg in term.args:
            self._visit(arg, True, hinted)
            if arg.sort == BOOL:
                self._visit(arg, False, hinted)
        if term.sort.parts:
            return
        if term.op == "apply":
            self._pool.add(term)
        if term.op == "=" and term.args[0].sort.parts and not holds:
            self._visit(self._law(rules.extensionality(*term.args), hinted)[0], False, hinted)
        if derived.is_defined(term):
            asked = head(term) in self._definitions or term in self._definitions
            known = DEFINITIONS.get(head(term))
            if asked or (known is not None and known.transparent):
                hinted = hinted or asked
                self._visit(self._law(rules.unfold(term), hinted)[1], holds, hinted)
