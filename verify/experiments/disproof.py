"""Turning a failing case into a disproof that the kernel accepts.

The evaluator says which way each part of the statement goes at the case, and supplies witnesses.
It is only a guide: every fact is proved by tactics, so a wrong guide ends in no disproof.
"""

import json
from collections.abc import Iterator
from contextlib import suppress

from verify.claims.model import Claim
from verify.experiments.cases import Case
from verify.experiments.evaluate import evaluate, fresh, judge, name_of
from verify.experiments.numbers import Number, is_exact, middle, to_fraction
from verify.experiments.operations import Values
from verify.experiments.quantifiers import QuantifiedFormula
from verify.experiments.registry import MODEL
from verify.experiments.sweep import Unsweepable
from verify.experiments.truth import Exhausted, Undecided, Unsupported, metered
from verify.experiments.values import to_term
from verify.search.tactics import derived
from verify.search.tactics.hints import Fact, Hint
from verify.search.tactics.language import Q, between, eq, forall, lam
from verify.search.tactics.proof import Finished, Proof, run
from verify.trusted.errors import InputError, Rejected
from verify.trusted.kernel import elementary, rules
from verify.trusted.kernel.printing import constants, subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BOOL, REAL, Term, as_term, body_at, variable

_STEPS = 400_000
_INEQUALITY_EFFORT = 2_000
_ELEMENTARY = {*elementary.FUNCTIONS.values(), elementary.POWER, elementary.PI}
_GIVING_UP = (Rejected, InputError, Undecided, Unsupported, Exhausted, RecursionError)


def disprove(claim: Claim, case: Case) -> Finished | None:
    with suppress(*_GIVING_UP), metered(_STEPS):
        return run(claim.statement, lambda p: Disproof(p, case).refute(claim), refute=True)
    return None


def _fact(theorem: Theorem) -> Fact:
    return Fact(theorem.formula, theorem)


def enclosure(value: Number, digits: int) -> tuple[Term, Term]:
    """Rationals on either side of a number, which are both the number if it is exact."""
    if is_exact(value):
        return as_term(to_fraction(value)), as_term(to_fraction(value))
    below = int((middle(value) * 10**digits).floor())
    return Q(below - 1, 10**digits), Q(below + 2, 10**digits)


class Disproof:
    """A refutation under way. A confirmation calls `settle`, `facts` and `have`."""

    def __init__(self, proof: Proof, case: Case) -> None:
        self.proof, self._case = proof, case
        self._free: Values = {}  # a value with no term, such as a law, is left arbitrary
        self._settled: dict[Term, Fact] = {}
        self._confirmed: dict[Term, list[Hint]] = {}

    def refute(self, claim: Claim) -> None:
        instance, terms = claim.statement, {}
        while instance.op == "forall" and instance.hint not in terms:
            var = variable(instance.hint, instance.bound_sort)
            value = self._case.values[name_of(var)]
            if (term := to_term(value, var.sort)) is None:
                if var.sort.parts or var.sort in (REAL, BOOL):
                    raise Undecided
                self._free[name_of(var)] = value
            terms[instance.hint] = var if term is None else term
            instance = body_at(instance, terms[instance.hint])
        self.proof.counterexample(**terms)
        self.proof.show(by=[self.settle(instance, False), instance], only=True)

    def value(self, term: Term) -> Number:
        if term.loose or any(name not in self._free for name, _ in term.free):
            raise Undecided
        return judge(term, self._free) if term.sort == BOOL else evaluate(term, self._free)

    def have(self, formula: Term, *by: Hint) -> Fact:
        return self.proof.have(formula, by=by, only=True)

    def witness(self, quantified: Term) -> Term | None:
        """An example for an ∃, or a counterexample to a ∀."""
        wanted = 1 if quantified.op == "exists" else -1
        if quantified.hint in self._case.values:
            with suppress(Rejected, TypeError, IndexError):
                known = to_term(self._case.values[quantified.hint], quantified.bound_sort)
                if known is not None and wanted * self.value(body_at(quantified, known)) > 0:
                    return known
        grade, found = QuantifiedFormula(quantified).search(self._free)
        return to_term(found, quantified.bound_sort) if grade < 0 else None

    def settle(self, formula: Term, holds: bool = True) -> Fact:
        """Prove a formula about the case or, if it does not hold, its negation."""
        literal = formula if holds else ~formula
        if literal not in self._settled:
            steps = []
            while (law := _unfolding(formula)) is not None:
                steps.append(law)
                formula = law.formula.args[1]
            core = self._settle(formula, holds)
            known = core.theorem
            assert known is not None
            self._settled[literal] = _fact(rules.decide(literal, known, *steps)) if steps else core
        return self._settled[literal]

    def _settle(self, formula: Term, holds: bool) -> Fact:
        op, literal = formula.op, formula if holds else ~formula
        if op in ("forall", "exists"):
            return self._quantified(formula, holds)
        if op in ("and", "or", "not", "implies", "=") and formula.args[0].sort == BOOL:
            reasons = [self.settle(*reason) for reason in self._reasons(formula, holds)]
            return _fact(rules.decide(literal, *(r.theorem for r in reasons if r.theorem)))
        if _is_elementary(formula):
            return _by_inequality(literal)
        return self.have(literal, *self.facts(formula))

    def _reasons(self, formula: Term, holds: bool) -> list[tuple[Term, bool]]:
        """The operands that give a connective its value, each with its own."""
        op, operands = formula.op, formula.args
        if op == "=":
            left = self.value(operands[0]) > 0
            return [(operands[0], left), (operands[1], left == holds)]
        wanted = [
            (operand, holds != (op in ("not", "implies") and position == 0))
            for position, operand in enumerate(operands)
        ]
        if op == "not" or holds == (op == "and"):
            return wanted
        return [max(wanted, key=lambda pair: self.value(pair[0]) * (1 if pair[1] else -1))]

    def _quantified(self, formula: Term, holds: bool) -> Fact:
        literal = formula if holds else ~formula
        if not formula.args[0].loose:
            return self.have(literal, self.settle(formula.args[0], holds))
        if holds == (formula.op == "exists"):
            if (term := self.witness(formula)) is None:
                raise Undecided
            instance = self.settle(body_at(formula, term), holds).theorem
            assert instance is not None
            return _fact(rules.decide(literal, instance, rules.instance(formula, term)))
        if not _is_elementary(formula):
            return self.have(literal, *self.facts(formula))
        bound, body = [], formula
        while body.op == formula.op:
            bound.append(fresh("v", body.bound_sort))
            body = body_at(body, bound[-1])
        general = _by_inequality(formula if holds else forall(bound, ~body))
        return self.have(literal, general)

    def facts(self, term: Term) -> list[Hint]:
        """What can be proved of the values of the notions and elementary functions in a term."""
        found: list[Hint] = []
        for part in subterms(term):
            head, *arguments = part.args if part.op == "apply" else [part]
            if head.op == "constant" and not part.sort.parts:
                found += self._about(head, arguments)
        return found

    def _about(self, head: Term, arguments: list[Term]) -> list[Hint]:
        if head not in MODEL.confirmations and head not in _ELEMENTARY:
            if head.definition is None or any(argument.loose for argument in arguments):
                return []
            law = rules.unfold(head(*arguments))
            return [_fact(law), *self.facts(law.formula.args[1])]
        # The solver's congruence carries a fact about f(1/2) over to f(1 − 1/2).
        plain = list(map(self._numeral, arguments))
        if any(argument.loose for argument in plain):
            return []
        if (term := head(*plain)) not in self._confirmed:
            self._confirmed[term] = []
            with suppress(Rejected, Undecided, Unsweepable):  # the facts found until then are kept
                self._confirmed[term].extend(self._confirm(head, plain))
        return self._confirmed[term]

    def _confirm(self, head: Term, arguments: list[Term]) -> Iterator[Hint]:
        if head in MODEL.confirmations:
            yield from MODEL.confirmations[head](self, *arguments)
            return
        low, high = enclosure(self.value(term := head(*arguments)), 30)
        yield _by_inequality(eq(term, low) if low == high else between(low, term, high))

    def _numeral(self, term: Term) -> Term:
        """A real as a number if it is exact. One that a binder holds becomes a new variable."""
        if term.sort != REAL:
            return term
        if term.loose:
            return variable("any·")
        with suppress(Undecided):
            if is_exact(value := self.value(term)):
                return as_term(to_fraction(value))
        return term


def _unfolding(formula: Term) -> Theorem | None:
    """⊢ the formula = the same with one definition written out, unless all have confirmations."""
    for part in subterms(formula):
        if (
            part.op == "constant"
            and part.definition is not None
            and part not in MODEL.confirmations
        ):
            hole = variable("hole·", part.sort)
            context = lam(hole, derived.replace(formula, part, hole))
            link = rules.congruence(context, part, part.definition)
            return rules.modus_ponens(link, rules.unfold(part))
    return None


def _is_elementary(formula: Term) -> bool:
    used = set(constants(formula))
    return bool(used) and used <= _ELEMENTARY


def _by_inequality(statement: Term) -> Fact:
    from verify.search.reals import find_proof

    found = find_proof(*elementary.question(statement), effort=_INEQUALITY_EFFORT)
    if found is None:
        raise Undecided
    return _fact(rules.inequality(statement, json.dumps(found, sort_keys=True)))
