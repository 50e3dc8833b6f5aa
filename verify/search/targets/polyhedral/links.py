"""Rules to try for a surrogate that is calibrated, the plainest first. The last always works."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.problem import Problem
from verify.search.targets.polyhedral.cells import Vector, linear_formula, mean
from verify.search.targets.polyhedral.cones import ray
from verify.search.targets.polyhedral.minima import Risks
from verify.search.targets.polyhedral.ratios import Costs
from verify.search.targets.polyhedral.subdivision import Corner, Subdivision
from verify.trusted.expr import FALSE, TRUE, Expr, all_of, apply, var

Rule = tuple[Expr, ...]
_MOST_POINTS = 20


def candidates(
    problem: Problem, risks: Risks, costs: Costs, subdivision: Subdivision
) -> Iterator[Rule]:
    scores = [*map(var, problem.scores)]
    if len(scores) == problem.decisions:
        yield tuple(all_of(*(f >= g for g in scores[k + 1 :])) for k, f in enumerate(scores))
    if len(subdivision.pieces) <= _MOST_POINTS:
        best = [(min(costs.best_for_all(v)), way.limit) for way, v in subdivision.pieces.items()]
        centred = [
            (k, tuple(x - Fraction(sum(point), len(point)) for x in point)) for k, point in best
        ]
        for points in (best, centred):
            yield _nearest(risks, scores, sorted(points), problem.decisions)
    yield _by_regrets(problem, risks, costs, subdivision.corners)


def _nearest(
    risks: Risks, scores: Sequence[Expr], points: Sequence[tuple[int, Vector]], decisions: int
) -> Rule:
    """Take the decision of the nearest of the best scores."""

    def nearer(own: Vector, other: Vector) -> Expr:
        if own == other:
            return TRUE
        slopes = (2 * (a - b) for a, b in zip(own, other, strict=True))
        *normal, level = ray([*slopes, mean(own, own) - mean(other, other)])
        scale = Fraction(min(abs(x) for x in normal if x))
        scale *= 1 if next(x for x in normal if x) > 0 else -1
        left = linear_formula((x / scale for x in normal), scores)
        return left >= level / scale if scale > 0 else left <= level / scale

    rule: list[Expr] = []
    for k in range(decisions):
        later = [other for j, other in points if j > k]
        cells = [[nearer(own, other) for other in later] for j, own in points if j == k]
        parts = [_pruned(risks, rule, cell) for cell in cells]
        rule.append(
            TRUE if TRUE in parts else apply("or", *parts) if parts[1:] else (*parts, FALSE)[0]
        )
    return tuple(rule)


def _by_regrets(problem: Problem, risks: Risks, costs: Costs, corners: Sequence[Corner]) -> Rule:
    """Take a decision if, at each corner, its regret is at most c times that of the scores."""
    c = Fraction(1)
    while True:
        tests = [
            [
                linear_formula(v.weights, problem.surrogate)
                >= v.height + regret * sum(v.weights) / c
                for v in corners
                if (regret := costs.regret(k, v))
            ]
            for k in range(problem.decisions)
        ]
        if risks.find(*(risks.write(~all_of(*own)) for own in tests)) is None:
            break
        c *= 2
    rule: list[Expr] = []
    for own in tests[:-1]:
        rule.append(_pruned(risks, rule, own))
    return (*rule, TRUE)


def _pruned(risks: Risks, earlier: Sequence[Expr], tests: Sequence[Expr]) -> Expr:
    """Their conjunction, less any that the others imply once the earlier conditions have failed."""
    failed, kept = [risks.write(~condition) for condition in earlier], list(dict.fromkeys(tests))
    if risks.find(*failed, *map(risks.write, kept)) is None:
        return FALSE
    for test in kept[::-1]:
        others = [other for other in kept if other != test]
        if risks.find(*failed, *map(risks.write, others), risks.write(~test)) is None:
            kept = others
    return all_of(*kept)
