"""Decide a problem whose surrogate is curved: prove a regret bound, or else find a witness."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from verify.search.tactics.elementary import to_term
from verify.search.targets.bridge import Bridge
from verify.search.targets.findings import Findings, RegretBound
from verify.search.targets.smooth import failures, numeric, rays, shapes
from verify.search.targets.smooth.bounds import prove_bounded, prove_regret_bound, require_defined
from verify.search.targets.smooth.charts import Chart, Surrogate
from verify.search.targets.smooth.guessed_rules import guessed_rules
from verify.search.targets.smooth.links import charts
from verify.search.targets.smooth.reasoning import linear
from verify.search.targets.smooth.witnesses import Landscape
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import substitute

MOST_SCORES, MOST_LABELS, MOST_DECISIONS = 12, 24, 40


Depth: TypeAlias = Literal["descent", "bound", "all"]
"""What to look for: a regret bound by a step, any regret bound, or witnesses and rules too."""


def decide_smooth(
    bridge: Bridge, workspace: Workspace, findings: Findings, depth: Depth = "all"
) -> None:
    """A method for `decide_problem`."""
    problem = bridge.problem
    if problem.parameters or all(shapes.is_piecewise_linear(to_term(x)) for x in problem.surrogate):
        return
    sizes = len(problem.scores), problem.labels, problem.decisions
    if any(
        size > most
        for size, most in zip(sizes, (MOST_SCORES, MOST_LABELS, MOST_DECISIONS), strict=True)
    ):
        findings.obstacles.append(
            f"a curved surrogate may have {MOST_SCORES} scores, {MOST_LABELS} labels and"
            f" {MOST_DECISIONS} decisions"
        )
        return
    try:
        search = SmoothSearch(bridge, findings, depth)
    except Rejected as obstacle:
        findings.obstacles.append(str(obstacle))
        return
    for stage in search.stages():
        # Numbers that floats cannot hold end a stage, as finding nothing does.
        with np.errstate(all="ignore"), suppress(OverflowError, np.linalg.LinAlgError):
            workspace.attempt(stage, share=2 / 3)
    findings.obstacles.append(
        "the surrogate was not shown to be defined and bounded below"
        if findings.bounded is None
        else "no step was proved to gain wherever the rule is wrong, and no witness was confirmed"
    )


class SmoothSearch:
    """Each stage fills in what it finds, and raises Rejected if that is nothing."""

    def __init__(self, bridge: Bridge, findings: Findings, depth: Depth) -> None:
        self._bridge, self._findings, self._depth = bridge, findings, depth
        self._surrogate = Surrogate(bridge.problem)
        if not numeric.count(self._surrogate.points):
            raise Rejected("no scores were found that meet the conditions")
        self._regions = [to_term(region) for region in bridge.problem.regions]

    def stages(self) -> Sequence[Callable[[], None]]:
        further = self._no_rule, self._not_the_rule, self._another_rule
        return self.bound_below, self.bound_regret, *(further if self._depth == "all" else ())

    @cached_property
    def _charts(self) -> list[Chart]:
        return list(charts(self._surrogate))

    @cached_property
    def _landscape(self) -> Landscape:
        return Landscape(self._surrogate, self._regions)

    @property
    def _bounded(self) -> Theorem:
        if self._findings.bounded is None:
            raise Rejected("the surrogate was not shown to be bounded below")
        return self._findings.bounded

    @property
    def _is_open(self) -> bool:
        return self._findings.calibrated.holds is None and not self._findings.rule_calibrated

    def bound_below(self) -> None:
        """Raises InputError for a loss that is found not to be bounded below."""
        self._refuse_unbounded()
        require_defined(self._charts)
        self._findings.bounded = prove_bounded(self._bridge, self._charts)

    def bound_regret(self) -> None:
        if self._regions:
            bridge, findings = self._bridge, self._findings
            findings.regret_bound, calibrated = self._regret_bound(bridge)
            reason = "Wherever it is wrong, a step in the scores lowers the risk."
            findings.rule_calibrated = bridge.answer(bridge.rule_calibrated, calibrated, reason)

    def _regret_bound(self, bridge: Bridge) -> tuple[RegretBound, Theorem]:
        proof = prove_regret_bound(bridge, self._bounded, self._charts, self._depth != "descent")
        *_, c, s = proof.formula.args
        bound = RegretBound(to_expr(c), to_expr(s), bridge.answer(bridge.regret_bound(c, s), proof))
        return bound, bridge.bound_calibrates(self._bounded, proof)

    def _no_rule(self) -> None:
        if self._is_open and self._bounded:
            found = failures.no_rule(self._bridge, self._charts, self._landscape)
            self._findings.calibrated, self._findings.witness = found

    def _not_the_rule(self) -> None:
        if self._is_open and self._regions and self._bounded:
            try:
                found = failures.not_the_rule(self._bridge, self._charts, self._landscape)
            except Rejected:
                found = failures.right_is_worse(self._bridge, self._bounded, self._landscape)
            self._findings.rule_calibrated, self._findings.rule_witness = found

    def _another_rule(self) -> None:
        findings = self._findings
        for rule in guessed_rules(self._surrogate) if self._is_open else ():
            with suppress(Rejected):
                bridge = Bridge(replace(self._bridge.problem, rule=rule, breaks_ties_anyhow=False))
                bound, calibrated = self._regret_bound(bridge)
                some = bridge.some_rule(bridge.prove_decides(linear), calibrated)
                findings.calibrated = bridge.answer(
                    bridge.calibrated, some, "The rule that was found is."
                )
                findings.found_rule, findings.found_bound = rule, bound
                return

    def _refuse_unbounded(self) -> None:
        problem, surrogate = self._bridge.problem, self._surrogate
        found = rays.plain(len(surrogate.scores))
        far = rays.far_points(surrogate.scores, found)
        falling = numeric.table(surrogate.losses, far) < -5
        falling &= numeric.table(surrogate.constraints, far).all(axis=0)
        for y, i in np.argwhere(falling)[:5]:
            along = dict(zip(surrogate.scores, found[i].scores, strict=True))
            with suppress(Rejected):
                allowed = all(
                    rays.holds_at_last(substitute(c, along)) for c in surrogate.constraints
                )
                if allowed and rays.limit_of(substitute(surrogate.losses[y], along)) == -math.inf:
                    scores = ", ".join(str(to_expr(score)) for score in along.values())
                    raise InputError(
                        f"the surrogate is unbounded below: the loss on {problem.label(y)} tends to"
                        f" -∞ along f = ({scores}) as n grows"
                    )
