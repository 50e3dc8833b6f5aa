"""Decide a `Problem`: try each method in turn, and draw what follows from their answers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.problem import Problem
from verify.search.answer import undecided
from verify.search.tactics.elementary import certified
from verify.search.targets import steps
from verify.search.targets.bridge import Bridge
from verify.search.targets.findings import Findings
from verify.search.targets.polyhedral.linear import Names
from verify.search.targets.polyhedral.method import piecewise_linear
from verify.search.targets.posed import refuse_ill_posed, refuse_undefined
from verify.search.theory import definition
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term

Method = Callable[[Bridge, Workspace, Findings], None]


def _smooth(bridge: Bridge, workspace: Workspace, findings: Findings) -> None:
    from verify.search.targets.smooth.method import decide_smooth

    decide_smooth(bridge, workspace, findings)


METHODS: list[Method] = [piecewise_linear, _smooth]
"""Each returns at once from a problem that is not of its kind."""


def decide_problem(
    problem: Problem, workspace: Workspace, methods: Sequence[Method] = METHODS
) -> Findings:
    """Raises InputError if the problem is found to be ill posed."""
    bridge, findings = Bridge(problem), Findings()
    workspace.attempt(partial(refuse_ill_posed, problem))
    for method in methods:
        if _is_open(problem, findings):
            workspace.attempt(partial(method, bridge, workspace, findings))
            # These steps are few and small, and are worth taking when the time is up.
            for consequence in (_some_rule, _no_rule, _every_distribution):
                with suppress(Rejected):
                    consequence(bridge, findings)
    if problem.parameters:
        from verify.search.targets.parameters import divide_range

        divide_range(bridge, workspace, findings, decide_problem)
    if _is_open(problem, findings):
        workspace.attempt(partial(refuse_undefined, problem))
    why = workspace.obstacle("; ".join(findings.obstacles) or "no method applies to this problem")
    if findings.calibrated.holds is None:
        findings.calibrated = undecided(findings.calibrated.reason or why)
    if findings.rule_calibrated.holds is None:
        why = "no rule is given" if problem.rule is None else why
        findings.rule_calibrated = undecided(findings.rule_calibrated.reason or why)
    return findings


def _is_open(problem: Problem, findings: Findings) -> bool:
    rule_is_open = problem.rule is not None and findings.rule_calibrated.holds is None
    return rule_is_open or findings.calibrated.holds is None


def _decides(bridge: Bridge) -> Theorem:
    def prove(formula: Term) -> Theorem:
        try:
            return Names(bridge).prove(formula)
        except Rejected:
            return certified(formula, [])

    return bridge.prove_decides(prove)


def _some_rule(bridge: Bridge, findings: Findings) -> None:
    if findings.rule_calibrated and findings.calibrated.holds is None:
        proved = bridge.some_rule(_decides(bridge), bridge.opened(findings.rule_calibrated.proof))
        findings.calibrated = bridge.answer(bridge.calibrated, proved, "The given rule is.")


def _no_rule(bridge: Bridge, findings: Findings) -> None:
    is_open = bridge.problem.rule is not None and findings.rule_calibrated.holds is None
    if is_open and findings.calibrated.holds is False:
        proved = bridge.no_rule(_decides(bridge), bridge.opened(findings.calibrated.proof))
        findings.rule_calibrated = bridge.answer(bridge.rule_calibrated, proved, "No rule is.")


def _every_distribution(bridge: Bridge, findings: Findings) -> None:
    bound = findings.regret_bound or findings.found_bound
    if bound is None or findings.bounded is None or findings.excess_risk_bound:
        return
    if findings.regret_bound is None:
        bridge = Bridge(replace(bridge.problem, rule=findings.found_rule, breaks_ties_anyhow=False))
    pointwise = bridge.opened(bound.holds.proof)
    *_, c, s = pointwise.formula.args
    premises = [steps.natural(bridge.problem.decisions), findings.bounded]
    premises += [bridge.sign(c), bridge.decide(s >= 1), pointwise]
    proved = steps.cited("targets.regret-transfer", *premises, **bridge.variables, c=c, s=s)
    statement = definition("excess_risk_bounded")(*pointwise.formula.args[1:])
    findings.excess_risk_bound = bridge.answer(statement, proved)
