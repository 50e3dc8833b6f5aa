"""A fixed piecewise-linear surrogate, with parameters that enter the target and the rule linearly.

The corners do not move. So the answer changes only where two decisions tie at a corner, or where
a boundary of the rule passes the best scores. Between such values it is as at any one member.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from operator import sub

from verify.problem import Problem
from verify.search import cells as ranges
from verify.search.regions import ParameterRange, Part, at
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import minimum
from verify.search.targets.bridge import Bridge
from verify.search.targets.polyhedral import links, proofs, words
from verify.search.targets.polyhedral.cells import (
    Affine,
    Cell,
    Vector,
    combination,
    is_piecewise_linear,
    linear_formula,
)
from verify.search.targets.polyhedral.corners import corners_suffice
from verify.search.targets.polyhedral.linear import Names
from verify.search.targets.polyhedral.minima import Risks
from verify.search.targets.polyhedral.ratios import Case, Costs, worst_case
from verify.search.targets.polyhedral.subdivision import Corner, Subdivision
from verify.trusted.errors import Rejected
from verify.trusted.expr import (
    FALSE,
    ONE,
    TRUE,
    Expr,
    all_of,
    apply,
    num,
    rational_value,
    var,
)
from verify.trusted.kernel.rules import Theorem

_SMALL = Fraction(1, 10**6)
"""The margin of the proof, as a share of how far the parameters are from the edge of a region."""
_MOST_RULES = 4


def applies(problem: Problem) -> bool:
    fixed = (*problem.surrogate, *problem.constraints)
    costs = [cost for row in problem.target for cost in row]
    bends = (n for cost in costs for n in cost.walk() if n.op in ("max", "min", "abs", "piecewise"))
    return (
        all(part.variables.isdisjoint(problem.parameters) for part in fixed)
        and all(map(is_piecewise_linear, (*fixed, *costs, *(problem.rule or ()))))
        and not any(node.variables for node in bends)
    )


class Family:
    """Each method adds to a list the parts of the range on which one argument works."""

    def __init__(self, problem: Problem, within: ParameterRange) -> None:
        self.problem, self.partition = problem, within.partition()
        self.risks = Risks(problem)
        self.subdivision = Subdivision(self.risks)
        for _ in self.subdivision.explore():
            pass
        origin = Cell(problem.parameters, (Fraction(0),) * len(problem.parameters))
        self._rows = [[*map(origin.form, row)] for row in problem.target]
        pairs = list(combinations(range(problem.decisions), 2))
        turns = [self._beats(j, k, v) for v in self.subdivision.corners for j, k in pairs]
        turns += [
            self._at(c, way.limit) for way in self.subdivision.pieces for c in problem.rule or ()
        ]
        self.partition.divide_by(dict.fromkeys(turns))
        self._cells = [
            cell
            for cell in self.partition.cells
            if all(rational_value(value) is not None for value in cell.member.values())
        ]

    def _compared(self, op: str, form: Affine) -> Expr:
        if not any(form[:-1]):
            return TRUE if Cell((), ()).holds(apply(op, form[-1], 0)) else FALSE
        return apply(op, linear_formula(form, [*map(var, self.problem.parameters), ONE]), 0)

    def _beats(self, j: int, k: int, corner: Corner) -> Expr:
        own, rival = (combination(corner.p, self._rows[n]) for n in (k, j))
        return self._compared("gt", tuple(map(sub, own, rival)))

    def _at(self, condition: Expr, scores: Vector) -> Expr:
        """What a condition asks of the parameters at these scores."""

        def step(node: Expr) -> Expr:
            if node.variables or node.op in ("true", "false"):
                return node
            if node.is_condition:
                return TRUE if Cell((), ()).holds(node) else FALSE
            return num(Cell((), ()).value(node))

        return condition.substitute(dict(zip(self.problem.scores, scores, strict=True))).rewrite(
            step
        )

    def _member(self, cell: ranges.Cell, problem: Problem) -> tuple[Problem, Costs]:
        member = problem.member(cell.member)
        return member, Costs(member.target)

    def _worst(self, cell: ranges.Cell, problem: Problem) -> Case | None:
        """A case in which the rule fails, if there is one."""
        member, costs = self._member(cell, problem)
        worst = worst_case(self.risks, costs, self.subdivision.corners, member.regions)
        if worst is None or worst.surrogate_regret:
            return None
        # The scores of a piece serve a whole stretch of the range, where others might not.
        region = member.regions[worst.decision]
        for way, corners in self.subdivision.pieces.items():
            inside = way.is_attained and Cell(member.scores, way.limit).holds(region)
            if inside and worst.corner in corners:
                return replace(worst, scores=way)
        return worst

    def _open(self, parts: Sequence[Part]) -> Iterator[ranges.Cell]:
        """Each cell that the parts so far leave open."""
        for cell in self._cells:
            if not any(ranges.holds_at(part.condition, cell.member) for part in parts):
                yield cell

    def no_rule(self, parts: list[Part]) -> None:
        for cell in self._open(parts):
            member, costs = self._member(cell, self.problem)
            for way, corners in self.subdivision.pieces.items():
                if clash := costs.clash(corners):
                    rivals = enumerate(costs.rivals(clash))
                    condition = _joined([self._beats(j, k, clash[i]) for k, (i, j) in rivals])
                    proved = proofs.no_rule(
                        self._bridge(self.problem, condition), costs, clash, way
                    )
                    reason = f"For {at(cell.member)}: {words.no_rule(member, costs, clash, way)}"
                    parts.append(Part(condition, proved, reason))
                    break

    def given_rule(self, parts: list[Part]) -> None:
        passed = []
        for cell in self._open(parts):
            if (case := self._worst(cell, self.problem)) is None:
                passed.append(cell)
                continue
            member, costs = self._member(cell, self.problem)
            region = self.problem.regions[case.decision]
            if case.scores.is_attained:
                taken = [self._at(region, case.scores.limit)]
            else:
                moving = sorted(region.variables.intersection(cell.member))
                taken = [apply("eq", var(name), cell.member[name]) for name in moving]
            beaten = self._beats(costs.best(case.corner)[0], case.decision, case.corner)
            condition = _joined([beaten, *taken])
            proved = proofs.rule_fails(self._bridge(self.problem, condition), costs, case)
            reason = f"For {at(cell.member)}: {words.case(member, costs, case)}"
            parts.append(Part(condition, proved, reason))
        parts += self._calibrated(self.problem, passed, lambda _, proved: proved, "")

    def some_rule(self, parts: list[Part]) -> None:
        """Find a rule for one member, and see how far it serves."""

        def some(bridge: Bridge, proved: Theorem) -> Theorem:
            return bridge.some_rule(bridge.prove_decides(Names(bridge).prove), proved)

        for _, cell in zip(range(_MOST_RULES), self._open(parts), strict=False):
            member, costs = self._member(cell, self.problem)
            for rule in links.candidates(member, self.risks, costs, self.subdivision):
                problem = replace(self.problem, rule=rule, breaks_ties_anyhow=False)
                if self._worst(cell, problem) is None:
                    passed = [c for c in self._open(parts) if self._worst(c, problem) is None]
                    steps = (
                        problem.decision(k) + f" if {c}" * (c != TRUE)
                        for k, c in enumerate(rule)
                        if c != FALSE
                    )
                    parts += self._calibrated(
                        problem, passed, some, f"Take {', else '.join(steps)}."
                    )
                    break

    def _calibrated(
        self,
        problem: Problem,
        passed: Sequence[ranges.Cell],
        finish: Callable[[Bridge, Theorem], Theorem],
        reason: str,
    ) -> Iterator[Part]:
        for literals, _ in self.partition.cover(passed):
            bridge = self._bridge(problem, all_of(*literals))
            strict = [c for c in bridge.problem.parameter_range if c.op in ("lt", "gt", "ne")]
            gaps = [abs(to_term(c.args[0] - c.args[1])) for c in strict if is_piecewise_linear(c)]
            with suppress(Rejected):
                margin = _SMALL * minimum(1, *gaps)
                proved = proofs.calibrated_by_margin(
                    bridge, self.subdivision, self._suffice, margin
                )
                yield Part(all_of(*literals), finish(bridge, proved), reason)

    @cached_property
    def _suffice(self) -> Theorem:
        bridge = Bridge(replace(self.problem, parameter_range=()))
        bounded = bridge.prove_bounded(self.subdivision.floor, Names(bridge).prove)
        return corners_suffice(bridge, bounded, self.subdivision, Fraction(1))

    @staticmethod
    def _bridge(problem: Problem, condition: Expr) -> Bridge:
        more = condition.args if condition.op == "and" else (condition,)
        return Bridge(replace(problem, parameter_range=(*problem.parameter_range, *more)))


def _joined(conditions: Sequence[Expr]) -> Expr:
    return all_of(*(condition for condition in dict.fromkeys(conditions) if condition != TRUE))
