"""One-line claims about a typed margin loss or inequality."""

import functools
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from theorems.declare.common import SECONDS, Expected, either_way, explain, theorem
from theorems.definitions import calibrated, loss, psi_at_least
from verify.claims.declare import state
from verify.logic import Claim, Fact, Proof, Term, lam
from verify.read.conditions import read_where
from verify.read.symbolic import read_condition, read_loss, read_term
from verify.search.tactics.elementary import to_term
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr, all_of, var
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import substitute, variable
from verify.trusted.losses.bridge import analysis
from verify.trusted.reals.check import implication

if TYPE_CHECKING:
    from verify.analysis.inequalities import Inequality
    from verify.search.cells import Member
    from verify.search.families.family import Family
    from verify.search.losses.decisions import Decision
    from verify.search.regions import Regions

__tracebackhide__ = True  # A claim made here is located where its caller declares it.


def as_loss(formula: object) -> Term:
    """A typed loss as a function of the margin, for use in other statements."""
    return _function(read_loss(formula))


def is_calibrated(
    id: str,
    formula: object,
    *,
    where: object = (),
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The formula is a loss, and is calibrated, wherever the conditions on its parameters hold."""
    family = _Family(formula, where)

    def by_kernel(terms: "Family") -> "Regions":
        from verify.search.families.calibration import decide_calibration

        return decide_calibration(terms, Workspace(SECONDS / 2))

    def by_checker(member: "Member") -> "Decision":
        from verify.search.losses.decisions import decide_calibration

        return decide_calibration(_formula(_at(family.phi, member)), Workspace(SECONDS / 2))

    words = description or f"The loss {_formula(family.phi)} is calibrated{family.scope}."
    claim = state(id, family.given, loss(family.phi) & calibrated(family.phi), words, source=source)
    return either_way(claim, expected, _Script(claim, family, by_kernel, by_checker).run)


def psi_is_at_least(
    id: str,
    formula: object,
    bound: object,
    *,
    where: object = (),
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The formula is a loss, and its ψ is at least the bound, a formula in θ, on [0, 1].

    The bound may hold the parameters that the conditions name.
    """
    family, least = _Family(formula, where), read_term(bound)
    names = least.variables.difference(family.parameters)
    if len(names) > 1:
        raise InputError(f"a bound on ψ has one variable, and {least} has {len(names)}")
    g = _function(least, family.parameters)

    def by_kernel(terms: "Family") -> "Regions":
        from verify.search.families.bounds import decide_bound

        in_theta = least.substitute(dict.fromkeys(names, var(terms.theta)))
        return decide_bound(terms, in_theta, Workspace(SECONDS / 2))

    def by_checker(member: "Member") -> "Decision":
        from verify.search.losses.decisions import decide_psi_bound

        phi, lower = (_formula(_at(function, member)) for function in (family.phi, g))
        return decide_psi_bound(phi, lower, Workspace(SECONDS / 2))

    words = description or (
        f"The ψ-transform of the loss {_formula(family.phi)} is at least {least}{family.scope}."
    )
    fact = psi_at_least(family.phi, g)
    claim = state(id, family.given, loss(family.phi) & fact, words, source=source)
    return either_way(claim, expected, _Script(claim, family, by_kernel, by_checker).run)


def holds(
    id: str,
    statement: object,
    *,
    where: object = (),
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The inequality is defined and true wherever the conditions, one or a list, are true."""
    relation = read_condition(statement)
    conditions = [
        read_condition(c) for c in (where if isinstance(where, list | tuple) else [where])
    ]
    then, given = to_term(relation), [to_term(condition) for condition in conditions]

    @functools.cache
    def decide() -> "Inequality":
        from verify.analysis.inequalities import prove

        return prove(relation, where=conditions, timeout=SECONDS)

    def script(wanted: bool, p: Proof) -> None:
        answer = decide()
        if answer.verdict != ("proved" if wanted else "refuted"):
            raise Rejected(str(answer))
        if wanted:
            p.inequality(then, where=given)
        else:
            point = answer.witness or {}
            p.counterexample(**{name: to_term(value) for name, value in point.items()})
            p.inequality(~to_term(implication(relation, conditions).substitute(point)))

    domain = f", where {', '.join(map(str, conditions))}" if conditions else ""
    words = description or f"{relation}{domain}."
    return either_way(state(id, given, then, words, source=source), expected, script)


def _function(formula: Expr, parameters: Collection[str] = ()) -> Term:
    unused = "x" + "_" * max(map(len, parameters), default=0)
    name = min(formula.variables.difference(parameters), default=unused)
    return lam(variable(name), to_term(formula))


def _at(term: Term, member: "Member") -> Term:
    return substitute(term, {variable(name): to_term(value) for name, value in member.items()})


def _formula(function: Term) -> Expr:
    return to_expr(function(variable(function.hint or "x")))


class _Family:
    """A typed loss with the range of its parameters, if it has any."""

    def __init__(self, formula: object, where: object) -> None:
        conditions = read_where(where)
        self.parameters, self.conditions = conditions.parameters, conditions.parameter_range
        self.loss = read_loss(formula, self.parameters)
        if self.parameters and self.loss.variables <= set(self.parameters):
            raise InputError(f"`where` names each variable of {self.loss}, so none is the margin")
        self.phi = _function(self.loss, self.parameters)
        self.given = list(map(to_term, self.conditions))
        self.scope = f", where {all_of(*self.conditions)}" if self.conditions else ""

    @functools.cached_property
    def terms(self) -> "Family":
        from verify.search.families.family import Family
        from verify.search.regions import ParameterRange

        return Family(self.loss, self.phi.hint or "x", ParameterRange(self.conditions))


@dataclass
class _Script:
    """Proves `loss(φ) ∧ fact` by the kernel's tactics. Where they leave it open, the loss checker
    decides a single loss, or refutes a family at one member."""

    claim: Claim
    family: _Family
    by_kernel: Callable[["Family"], "Regions"]
    by_checker: Callable[["Member"], "Decision"]

    @functools.cached_property
    def _regions(self) -> "Regions":
        return self.by_kernel(self.family.terms)

    def run(self, wanted: bool, p: Proof) -> None:
        from verify.search.families.claims import at_member, open_members, throughout

        regions, terms = self._regions, self.family.terms
        if regions.verdict is wanted:
            region = regions.holds if wanted else regions.fails
            explain(p, region.answer.reason)
            if not wanted:
                self._counterexample(p, region.member or {})
            for fact in (throughout if wanted else at_member)(terms, region):
                p.use(Fact(fact.formula, fact))
            return
        found = "; ".join(f"{label} {text}".strip() for label, text in regions.rows())
        if regions.verdict is None and not (wanted and self.family.parameters):
            for member in open_members(regions):
                decision = self.by_checker(member)
                if decision.holds is wanted:
                    return self._checked(p, member, decision)
                found = found if member else decision.statement
        raise Rejected(f"the analysis of the loss gives: {found}")

    def _counterexample(self, p: Proof, member: "Member") -> None:
        p.counterexample(**{v.name: to_term(member[v.name]) for v in self.claim.variables})
        for condition in self.family.given:
            p.inequality(_at(condition, member))

    def _checked(self, p: Proof, member: "Member", decision: "Decision") -> None:
        is_loss, fact = _at(self.claim.conclusion, member).args
        shown = is_loss & (fact if decision.holds else ~fact)
        checked = analysis(shown, json.dumps(decision.certificate, sort_keys=True))
        applied = [rules.cite(name, theorem(name).statement) for name in decision.theorems]
        if not decision.holds:
            self._counterexample(p, member)
        explain(p, decision.reason or decision.statement)
        p.use(Fact(shown, rules.decide(shown, checked, *applied)))
