"""Kernel proofs of what the search found, in linear arithmetic.

A regret bound holds at each corner by a case analysis of the scores. `corners_suffice` and
`targets.improvement` then carry it to every distribution.
"""

from collections.abc import Sequence
from fractions import Fraction

from verify.search.tactics.language import (
    FALSE,
    all_of,
    any_of,
    eq,
    lam,
)
from verify.search.targets import refutations, steps
from verify.search.targets.bridge import DECISION, RIVAL, Bridge
from verify.search.targets.polyhedral.corners import LOSSES, corners_suffice, path
from verify.search.targets.polyhedral.linear import Names
from verify.search.targets.polyhedral.minima import Approach
from verify.search.targets.polyhedral.ratios import Case, Costs
from verify.search.targets.polyhedral.subdivision import Corner, Subdivision
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX, at, cited, detach, dot, for_all, supposing
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, body_at

_CORNERS_AT_ONCE = 12


def near(bridge: Bridge, corners: Sequence[Corner], way: Approach, k: int | None) -> Theorem:
    ps, floors = [c.p for c in corners], [c.least_risk for c in corners]
    slack = corners[0].regret(way.losses)
    return refutations.approach(bridge, ps, floors, path(way), k, Names(bridge).prove, slack)


def no_rule(bridge: Bridge, costs: Costs, corners: Sequence[Corner], way: Approach) -> Theorem:
    rivals = [
        next((i, costs.best(c)[0]) for i, c in enumerate(corners) if costs.regret(k, c))
        for k in range(bridge.problem.decisions)
    ]
    shared = near(bridge, corners, way, None)
    return refutations.refute_every_rule(bridge, [c.p for c in corners], rivals, shared)


def rule_fails(bridge: Bridge, costs: Costs, case: Case) -> Theorem:
    tempted = near(bridge, [case.corner], case.scores, case.decision)
    rival = costs.best(case.corner)[0]
    return refutations.refute_rule(bridge, case.corner.p, case.decision, rival, tempted)


def least(bridge: Bridge, bounded: Theorem, costs: Costs, case: Case | None) -> Theorem:
    if case is None:
        stated = refutations.least_constant(bridge, 0)
        c = refutations.CONSTANT
        return for_all([c], rules.decide(body_at(stated, c)))
    tempted = near(bridge, [case.corner], case.scores, case.decision)
    pair = case.decision, costs.best(case.corner)[0]
    slack = case.surrogate_regret
    return refutations.prove_least(
        bridge, bounded, case.ratio, case.corner.p, *pair, tempted, slack
    )


def regret_bound(
    bridge: Bridge,
    bounded: Theorem,
    costs: Costs,
    subdivision: Subdivision,
    c: Fraction,
) -> Theorem:
    """⊢ `regret_bound(c, 1)`: c·Ψ(f), less what any rival saves, is above every corner."""
    corners = subdivision.corners
    size, labels = bridge.problem.decisions, range(bridge.problem.labels)
    names = Names(bridge)
    losses, allowed = [*map(names.plain, bridge.losses())], names.plain(bridge.allowed())
    regions = [names.plain(bridge.region(k)) for k in range(size)]
    own, rival = ([names.let(bridge.L(k, y)) for y in labels] for k in (DECISION, RIVAL))
    least_cost = {v: min(costs.means(v)) * sum(v.weights) for v in corners}

    def is_row(k: int, entries: Sequence[Term]) -> Term:
        return all_of(*map(eq, entries, costs.rows[k]))

    def at_least(v: Corner, regret: Fraction) -> Term:
        return dot(v.weights, losses) >= v.height + regret * sum(v.weights) / c

    # At each corner, c times the surrogate regret covers the decision's target regret.
    optimal = [at_least(v, Fraction(0)) for v in corners if c]
    optimum = names.compare_each(allowed, optimal, _CORNERS_AT_ONCE)
    covered = all_of(
        *(
            c * (dot(v.weights, losses) - v.height) >= dot(v.weights, own) - least_cost[v]
            for v in corners
        )
    )
    taken = [all_of(allowed, region, is_row(k, own)) for k, region in enumerate(regions)]
    cases = []
    for k, region in enumerate(regions):
        wrong = {v: regret for v in corners if (regret := costs.regret(k, v))}
        goals = [at_least(v, regret) if c else FALSE for v, regret in wrong.items()]
        bounds = names.compare_each(all_of(allowed, region), goals, _CORNERS_AT_ONCE)
        cases.append(rules.decide(covered, rules.assume(taken[k]), *optimum, *bounds))
        cases[-1] = rules.discharge(taken[k], cases[-1])
    where = [bridge.allowed(), steps.label(size, DECISION), bridge.rule(SCORES, DECISION)]
    where.append(steps.label(size, RIVAL))
    is_allowed, _, is_taken, _ = supposing(*where)
    same = [names.same(part) for part in (bridge.allowed(), *map(bridge.region, range(size)))]
    own_row, rival_row = ([names.definitions[name] for name in row] for row in (own, rival))
    some_case = rules.decide(any_of(*taken), is_allowed, is_taken, *same, *own_row)
    is_covered = rules.decide(covered, some_case, *cases)
    # No rival costs less than a best decision.
    rows = any_of(*(is_row(j, rival) for j in range(size)))
    cheapest = all_of(*(dot(v.weights, rival) >= least_cost[v] for v in corners))
    is_dearer = rules.decide(cheapest, rules.decide(rows, *rival_row))
    # So the remainder is matched.
    parts = zip(labels, losses, own, rival, strict=True)
    split = all_of(*(eq(LOSSES(y), c * loss - (a - b)) for y, loss, a, b in parts))
    instance = corners_suffice(bridge, bounded, subdivision, c)
    above = rules.decide(instance.formula.args[0], rules.assume(split), is_covered, is_dearer)
    saving = bridge.L(DECISION, INDEX) - bridge.L(RIVAL, INDEX)
    remainder = lam(INDEX, c * bridge.Psi(SCORES, INDEX) - saving)
    matched = at(for_all([LOSSES], rules.modus_ponens(instance, above), [split]), remainder)
    links = *map(names.same, bridge.losses()), *own_row, *rival_row
    matched = names.release(detach(matched, rules.decide(matched.formula.args[0], *links)))
    premises = steps.natural(size), bounded, for_all([SCORES, DECISION, RIVAL], matched, where)
    return cited("targets.improvement-linear", *premises, **bridge.variables, c=c)
