"""Decide a piecewise-linear problem: search exactly, then have the kernel confirm each answer."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verify.problem import Problem
from verify.search.targets import refutations
from verify.search.targets.bridge import Bridge
from verify.search.targets.findings import Findings, RegretBound
from verify.search.targets.polyhedral import links, proofs, words
from verify.search.targets.polyhedral.cells import is_piecewise_linear
from verify.search.targets.polyhedral.linear import Names
from verify.search.targets.polyhedral.minima import Approach, Risks, TooLarge
from verify.search.targets.polyhedral.ratios import Case, Costs, worst_case
from verify.search.targets.polyhedral.subdivision import Corner, Subdivision
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, num
from verify.trusted.kernel.rules import Theorem


def piecewise_linear(bridge: Bridge, workspace: Workspace, findings: Findings) -> None:
    problem = bridge.problem
    costs = (cost for row in problem.target for cost in row)
    formulas = (*problem.surrogate, *problem.constraints, *costs)
    if problem.parameters or not all(map(is_piecewise_linear, formulas)):
        return
    try:
        _Session(bridge, findings).decide()
    except TooLarge as limit:
        if findings.rule_calibrated.holds is None and findings.calibrated.holds is None:
            raise
        findings.obstacles.append(str(limit))
    except Rejected:
        findings.obstacles.append("a step of the proof was past the solver's budget")
        raise


class _Session:
    def __init__(self, bridge: Bridge, findings: Findings) -> None:
        self.bridge, self.findings, self.problem = bridge, findings, bridge.problem
        self.risks, self.costs = Risks(self.problem), Costs(self.problem.target)
        self.subdivision = Subdivision(self.risks)
        floor = self.subdivision.floor
        self.bounded = findings.bounded = bridge.prove_bounded(floor, Names(bridge).prove)
        rule = self.problem.rule
        self.has_linear_rule = rule is not None and all(map(is_piecewise_linear, rule))

    def decide(self) -> None:
        try:
            for piece in self.subdivision.explore():
                corners = self.subdivision.pieces[piece]
                if self.findings.witness is None and (clash := self.costs.clash(corners)):
                    self._refute_every_rule(piece, clash)
                    # The figure shows all the pieces, but only for three labels.
                    if self.problem.labels > 3:
                        return
        except TooLarge:
            # One corner is enough to refute a rule.
            worst = self._worst(self.problem) if self.has_linear_rule else None
            if worst is not None and not worst.surrogate_regret:
                self._refute_rule(worst)
            raise
        self.findings.pieces = tuple(piece.losses for piece in self.subdivision.pieces)
        if self.findings.witness is not None:
            return
        if self.has_linear_rule:
            worst = self._worst(self.problem)
            if worst is None or worst.surrogate_regret:
                self._prove_rule(worst)
                return
            self._refute_rule(worst)
        self._find_rule()

    def _worst(self, problem: Problem) -> Case | None:
        return worst_case(self.risks, self.costs, self.subdivision.corners, problem.regions)

    def _refute_every_rule(self, piece: Approach, clash: Sequence[Corner]) -> None:
        way = self.risks.attained(piece, [corner.p for corner in clash])
        proved = proofs.no_rule(self.bridge, self.costs, clash, way)
        reason = words.no_rule(self.problem, self.costs, clash, way)
        self.findings.calibrated = self.bridge.answer(self.bridge.calibrated, proved, reason)
        self.findings.witness = words.witness(clash, way)
        if self.has_linear_rule:
            worst = worst_case(self.risks, self.costs, clash, self.problem.regions)
            assert worst is not None
            self._refute_rule(worst)

    def _refute_rule(self, case: Case) -> None:
        proved = proofs.rule_fails(self.bridge, self.costs, case)
        reason = words.case(self.problem, self.costs, case)
        answer = self.bridge.answer(self.bridge.rule_calibrated, proved, reason)
        self.findings.rule_calibrated = answer
        self.findings.rule_witness = words.witness([case.corner], case.scores, case.decision)

    def _prove_rule(self, worst: Case | None) -> None:
        self.findings.regret_bound, calibrated = self._bound(self.bridge, worst)
        answer = self.bridge.answer(self.bridge.rule_calibrated, calibrated)
        self.findings.rule_calibrated = answer

    def _find_rule(self) -> None:
        for rule in links.candidates(self.problem, self.risks, self.costs, self.subdivision):
            problem = replace(self.problem, rule=rule, breaks_ties_anyhow=False)
            worst = self._worst(problem)
            if worst is None or worst.surrogate_regret:
                bridge = Bridge(problem)
                bound, calibrated = self._bound(bridge, worst)
                proved = bridge.some_rule(bridge.prove_decides(Names(bridge).prove), calibrated)
                self.findings.calibrated = self.bridge.answer(self.bridge.calibrated, proved)
                self.findings.found_rule, self.findings.found_bound = rule, bound
                return

    def _bound(self, bridge: Bridge, worst: Case | None) -> tuple[RegretBound, Theorem]:
        """The best regret bound of the bridge's rule, and that the rule is calibrated."""
        c = Fraction(0) if worst is None else worst.ratio
        proved = proofs.regret_bound(bridge, self.bounded, self.costs, self.subdivision, c)
        least = proofs.least(bridge, self.bounded, self.costs, worst)
        reason = words.least(bridge.problem, self.costs, worst)
        bound = RegretBound(
            num(c),
            ONE,
            bridge.answer(bridge.regret_bound(c, 1), proved),
            bridge.answer(refutations.least_constant(bridge, c), least, reason),
            None if worst is None else words.witness([worst.corner], worst.scores, worst.decision),
        )
        return bound, bridge.bound_calibrates(self.bounded, proved)
