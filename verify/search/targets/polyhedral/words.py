"""A witness in words, with every number that a reader needs to check it by hand."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from verify.problem import Problem
from verify.search.targets.findings import LIMIT, Witness
from verify.search.targets.polyhedral.cells import linear_formula, mean
from verify.search.targets.polyhedral.minima import Approach
from verify.search.targets.polyhedral.ratios import Case, Costs
from verify.search.targets.polyhedral.subdivision import Corner
from verify.trusted.expr import Expr, num


def witness(corners: Sequence[Corner], way: Approach, decision: int | None = None) -> Witness:
    return Witness(tuple(tuple(map(num, v.p)) for v in corners), _scores(way), decision)


def _scores(way: Approach) -> tuple[Expr, ...]:
    ends = zip(way.limit, way.start, strict=True)
    return tuple(linear_formula([a, b - a], [num(1), LIMIT]) for a, b in ends)


def listed(entries: Iterable[Fraction | Expr]) -> str:
    texts = list(map(str, entries))
    return f"({', '.join(texts)})" if texts[1:] else texts[0]


def _losses(way: Approach) -> str:
    if way.is_attained:
        return f"At f = {listed(way.limit)} the losses are {listed(way.losses)}."
    return (
        f"At f = {listed(_scores(way))}, as {LIMIT} falls from 1 towards 0, the losses tend to"
        f" {listed(way.losses)}."
    )


def _decisions(problem: Problem, decisions: Sequence[int]) -> str:
    *others, last = map(problem.decision, decisions)
    return f"{', '.join(others)} or {last}" if others else last


def no_rule(problem: Problem, costs: Costs, corners: Sequence[Corner], way: Approach) -> str:
    cases = (
        f"Under p = {listed(v.p)} their mean is {v.least_risk}, which no scores beat, and the best"
        f" choice is {_decisions(problem, costs.best(v))}."
        for v in corners
    )
    return " ".join([_losses(way), *cases, "No decision is best in all these cases."])


def case(problem: Problem, costs: Costs, found: Case) -> str:
    corner, k = found.corner, found.decision
    rival, means = costs.best(corner)[0], costs.means(corner)
    risk = mean(corner.p, found.scores.losses)
    gap = f"against a least risk of {corner.least_risk}"
    takes = "may take" if problem.breaks_ties_anyhow else "takes"
    return (
        f"{_losses(found.scores)} Under p = {listed(corner.p)} their mean is {risk},"
        f" {gap if found.surrogate_regret else 'which no scores beat'}. The rule {takes}"
        f" {problem.decision(k)}, at a mean cost of {means[k]}, but {problem.decision(rival)}"
        f" costs {means[rival]}."
    )


def least(problem: Problem, costs: Costs, found: Case | None) -> str:
    if found is None:
        return "The rule takes only decisions that are best under every distribution."
    return (
        f"No smaller constant will do. {case(problem, costs, found)} So the target regret is"
        f" {found.target_regret}, and the surrogate regret {found.surrogate_regret}."
    )
