"""Decide a problem with parameters: the regions where it is calibrated, and where it is not."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from verify.problem import Problem
from verify.search.answer import Answer, settled, undecided
from verify.search.calculus.assumptions import Assumptions
from verify.search.cells import Member, find_member
from verify.search.regions import ParameterRange, Part, Regions, at, regions
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import lam
from verify.search.targets import steps
from verify.search.targets.bridge import Bridge
from verify.search.targets.findings import Findings
from verify.search.targets.polyhedral import families
from verify.search.targets.polyhedral.linear import Names
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import TRUE, Expr, all_of, apply, var
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable

Decide = Callable[[Problem, Workspace], Findings]
_SEARCH_SHARE, _MEMBERS = 0.8, 3


def divide_range(bridge: Bridge, workspace: Workspace, findings: Findings, decide: Decide) -> None:
    """Starts from any answers for the whole range. `decide` is for single members."""
    problem, within = bridge.problem, ParameterRange(bridge.problem.parameter_range)
    some, given = (
        [Part(TRUE, bridge.opened(answer.proof), answer.reason)] if answer.proof else []
        for answer in (findings.calibrated, findings.rule_calibrated)
    )
    if families.applies(problem):
        workspace.attempt(partial(_linear, bridge, within, some, given), _SEARCH_SHARE)
    elif not (some or given):
        search = partial(_by_members, bridge, within, some, given, lambda p: decide(p, workspace))
        workspace.attempt(search, _SEARCH_SHARE)
    with suppress(Rejected):
        findings.regions = regions(within, bridge.calibrated, some)
        findings.calibrated = _whole(bridge, bridge.calibrated, findings.regions)
        if problem.rule is not None:
            findings.rule_regions = regions(within, bridge.rule_calibrated, given)
            findings.rule_calibrated = _whole(bridge, bridge.rule_calibrated, findings.rule_regions)


def _linear(bridge: Bridge, within: ParameterRange, some: list[Part], given: list[Part]) -> None:
    family = families.Family(bridge.problem, within)
    family.no_rule(some)
    if bridge.problem.rule is not None:
        decides = bridge.prove_decides(Names(bridge).prove)
        given += [
            Part(part.condition, bridge.no_rule(decides, part.proof), "No rule is.")
            for part in some
        ]
        family.given_rule(given)
        for part in given:
            if part.proof.formula == bridge.rule_calibrated:
                proved = bridge.some_rule(decides, part.proof)
                some.append(Part(part.condition, proved, "The given rule is."))
    family.some_rule(some)


def _by_members(
    bridge: Bridge,
    within: ParameterRange,
    some: list[Part],
    given: list[Part],
    decide: Callable[[Problem], Findings],
) -> None:
    """Decide a few members, each on its own. One that fails settles the whole range."""
    problem = bridge.problem
    tried: list[Expr] = []
    while len(tried) < _MEMBERS and (
        member := find_member([*within.conditions, *(~c for c in tried)])
    ):
        tried.append(all_of(*(apply("eq", var(name), x) for name, x in sorted(member.items()))))
        try:
            found = decide(problem.member(member))
        except InputError as error:
            raise InputError(f"for {at(member)}, {error}") from None
        asked = [(found.calibrated, some, bridge.calibrated)]
        if problem.rule is not None:
            asked.append((found.rule_calibrated, given, bridge.rule_calibrated))
        for answer, parts, statement in asked:
            if answer.proof is not None:
                stated = statement if answer else ~statement
                reason = answer.reason and f"For {at(member)}: {answer.reason}"
                with suppress(Rejected):
                    parts.append(Part(tried[-1], _freed(stated, member, answer.proof), reason))


def _freed(statement: Term, member: Member, proved: Theorem) -> Theorem:
    """The statement, assuming that each parameter has its value, from the same of the values."""
    values = {variable(name): to_term(value) for name, value in sorted(member.items())}
    for name, value in list(values.items()):
        del values[name]
        law = rules.congruence(lam(name, substitute(statement, values)), name, value)
        proved = rules.modus_ponens(steps.detach(law, rules.assume(law.formula.args[0])), proved)
    return proved


def _whole(bridge: Bridge, statement: Term, found: Regions) -> Answer:
    """Whether the statement holds for all of the range."""
    names, whole = bridge.problem.parameters, bridge.throughout(statement)
    if found.verdict and (proof := found.holds.answer.proof):
        there = steps.at(proof, *map(variable, names))
        return bridge.answer(statement, steps.detach(there, bridge.decide(there.formula.args[0])))
    if (member := found.fails.member) is None or (proof := found.fails.answer.proof) is None:
        return undecided()
    values = [to_term(member[name]) for name in names]
    fails, holds = (
        steps.detach(law, Assumptions().prove(law.formula.args[0]))
        for law in (steps.at(known, *values) for known in (proof, rules.assume(whole)))
    )
    refuted = rules.decide(~whole, fails, rules.discharge(whole, holds))
    return settled(whole, refuted, f"It fails for {at(member)}.")
