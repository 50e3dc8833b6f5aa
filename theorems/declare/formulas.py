"""One-line claims about a typed margin loss or inequality."""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING

from theorems.declare.common import SECONDS, Expected, either_way, theorem
from theorems.definitions import calibrated, loss, psi_at_least
from verify.claims.declare import state
from verify.logic import Claim, Fact, Proof, Term, lam
from verify.read.symbolic import read_condition, read_loss, read_term
from verify.search.tactics.elementary import to_term
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import variable
from verify.trusted.losses.bridge import analysis
from verify.trusted.reals.check import implication

if TYPE_CHECKING:
    from verify.analysis.inequalities import Inequality
    from verify.search.losses.decisions import Decision

__tracebackhide__ = True  # A claim made here is located where its caller declares it.


def as_loss(formula: object) -> Term:
    """A typed loss as a function of the margin, for use in other statements."""
    return _function(read_loss(formula))


def is_calibrated(
    id: str,
    formula: object,
    *,
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The formula is a loss, and is calibrated."""
    phi = as_loss(formula)

    def decide() -> "Decision":
        from verify.search.losses.decisions import decide_calibration

        return decide_calibration(_formula(phi), Workspace(SECONDS))

    words = description or f"The loss {_formula(phi)} is calibrated."
    return _about_loss(id, calibrated(phi), decide, expected, words, source)


def psi_is_at_least(
    id: str,
    formula: object,
    bound: object,
    *,
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The formula is a loss, and its ψ is at least the bound, a formula in θ, on [0, 1]."""
    phi, least = as_loss(formula), read_term(bound)
    if len(least.variables) > 1:
        raise InputError(f"a bound on ψ has one variable, and {least} has {len(least.variables)}")
    g = _function(least)

    def decide() -> "Decision":
        from verify.search.losses.decisions import decide_psi_bound

        return decide_psi_bound(_formula(phi), _formula(g), Workspace(SECONDS))

    words = description or f"The ψ-transform of the loss {_formula(phi)} is at least {least}."
    return _about_loss(id, psi_at_least(phi, g), decide, expected, words, source)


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


def _function(formula: Expr) -> Term:
    return lam(variable(min(formula.variables, default="x")), to_term(formula))


def _formula(function: Term) -> Expr:
    return to_expr(function(variable(function.hint or "x")))


def _about_loss(
    id: str,
    fact: Term,
    decide: Callable[[], "Decision"],
    expected: Expected,
    words: str,
    source: str,
) -> Claim:
    is_loss, decide = loss(fact.args[1]), functools.cache(decide)

    def script(wanted: bool, p: Proof) -> None:
        decision = decide()
        if decision.holds is not wanted:
            raise Rejected(f"the analysis of the loss gives: {decision.statement}")
        shown = is_loss & (fact if wanted else ~fact)
        checked = analysis(shown, json.dumps(decision.certificate, sort_keys=True))
        applied = [rules.cite(name, theorem(name).statement) for name in decision.theorems]
        if not wanted:
            p.counterexample()
        p.note(decision.reason or decision.statement)
        p.use(Fact(shown, rules.decide(shown, checked, *applied)))

    return either_way(state(id, (), is_loss & fact, words, source=source), expected, script)
