"""Kernel proofs of what the search found, in linear arithmetic.

A regret bound holds at each corner by a case analysis of the scores. `corners_suffice` and
`targets.improvement` then carry it to every distribution.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, cached_property

from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import (
    FALSE,
    all_of,
    any_of,
    eq,
    exists,
    implies,
    lam,
    maximum,
    variables,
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
from verify.trusted.kernel.terms import Term, body_at, variable

Remainder = Callable[[Term, Term], Term]
_STEP = variable("ε·")
_HARD_AT_ONCE, _EASY_AT_ONCE = 12, 250
"""The corners in a step about the scores, and the corners times rows in a step about the costs."""


def near(bridge: Bridge, corners: Sequence[Corner], way: Approach, k: int | None) -> Theorem:
    ps, floors = [c.p for c in corners], [c.least_risk for c in corners]
    slack = corners[0].regret(way.losses)
    return refutations.approach(bridge, ps, floors, path(way), k, Names(bridge).prove, slack)


def no_rule(bridge: Bridge, costs: Costs, corners: Sequence[Corner], way: Approach) -> Theorem:
    rivals = costs.rivals(corners)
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


class _Arbitrary:
    """Any allowed scores, a decision that the rule may take there, and any rival, under names."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge, self.names = bridge, (names := Names(bridge))
        size, labels = bridge.problem.decisions, range(bridge.problem.labels)
        self.losses = [*map(names.plain, bridge.losses())]
        self.allowed = names.plain(bridge.allowed())
        self.regions = [names.plain(bridge.region(k)) for k in range(size)]
        self.own, self.rival = (
            [names.let(bridge.L(k, y)) for y in labels] for k in (DECISION, RIVAL)
        )
        self._where = [bridge.allowed(), steps.label(size, DECISION), bridge.rule(SCORES, DECISION)]
        self._where.append(steps.label(size, RIVAL))
        self._rows = [names.definitions[name] for name in (*self.own, *self.rival)]

    def _is_row(self, k: int, entries: Sequence[Term]) -> Term:
        return all_of(*map(eq, entries, map(to_term, self.bridge.problem.target[k])))

    def takes(self, k: int) -> Term:
        return all_of(self.allowed, self.regions[k], self._is_row(k, self.own))

    @cached_property
    def rival_is_a_row(self) -> Theorem:
        rows = (self._is_row(j, self.rival) for j in range(len(self.regions)))
        return rules.decide(any_of(*rows), *self._rows[len(self.own) :])

    def by_cases(self, goal: Term, cases: Sequence[Theorem]) -> Theorem:
        """The goal, from takes(k) → goal for each decision."""
        return rules.decide(goal, self._takes_one, *cases)

    @cached_property
    def _takes_one(self) -> Theorem:
        bridge, decisions = self.bridge, range(len(self.regions))
        is_allowed, _, is_taken, _ = supposing(*self._where)
        same = map(self.names.same, (bridge.allowed(), *map(bridge.region, decisions)))
        facts = is_allowed, is_taken, *same, *self._rows[: len(self.own)]
        return rules.decide(any_of(*map(self.takes, decisions)), *facts)

    def split(self, remainder: Remainder) -> Term:
        """`LOSSES` is the remainder of each loss and of what the rival saves."""
        parts = enumerate(zip(self.losses, self.own, self.rival, strict=True))
        return all_of(*(eq(LOSSES(y), remainder(loss, a - b)) for y, (loss, a, b) in parts))

    def everywhere(self, remainder: Remainder, matched: Theorem) -> Theorem:
        """⊢ the remainder is always matched, from `LOSSES` being so under `split`."""
        bridge = self.bridge
        saving = bridge.L(DECISION, INDEX) - bridge.L(RIVAL, INDEX)
        whole = lam(INDEX, remainder(bridge.Psi(SCORES, INDEX), saving))
        law = at(for_all([LOSSES], matched, [self.split(remainder)]), whole)
        links = *map(self.names.same, bridge.losses()), *self._rows
        matched = self.names.release(detach(law, rules.decide(law.formula.args[0], *links)))
        return for_all([SCORES, DECISION, RIVAL], matched, self._where)


def regret_bound(
    bridge: Bridge, bounded: Theorem, costs: Costs, subdivision: Subdivision, c: Fraction
) -> Theorem:
    """⊢ `regret_bound(c, 1)`: c·Ψ(f), less what any rival saves, is above every corner."""
    corners, some = subdivision.corners, _Arbitrary(bridge)
    least_cost = {v: min(costs.means(v)) * sum(v.weights) for v in corners}

    def at_least(v: Corner, regret: Fraction) -> Term:
        return dot(v.weights, some.losses) >= v.height + regret * sum(v.weights) / c

    def covers(v: Corner) -> Term:
        return (
            c * (dot(v.weights, some.losses) - v.height) >= dot(v.weights, some.own) - least_cost[v]
        )

    def remainder(loss: Term, saving: Term) -> Term:
        return c * loss - saving

    def above(batch: Sequence[Corner]) -> Theorem:
        # At each corner, c times the surrogate regret covers the decision's target regret.
        optimal = [at_least(v, Fraction(0)) for v in batch if c]
        optimum = some.names.compare_each(some.allowed, optimal, _HARD_AT_ONCE)
        covered, cases = all_of(*map(covers, batch)), []
        for k, region in enumerate(some.regions):
            wrong = {v: regret for v in batch if (regret := costs.regret(k, v))}
            goals = [at_least(v, regret) if c else FALSE for v, regret in wrong.items()]
            bounds = some.names.compare_each(all_of(some.allowed, region), goals, _HARD_AT_ONCE)
            cases.append(rules.decide(implies(some.takes(k), covered), *optimum, *bounds))
        # No rival costs less than a best decision.
        cheapest = all_of(*(dot(v.weights, some.rival) >= least_cost[v] for v in batch))
        facts = some.by_cases(covered, cases), rules.decide(cheapest, some.rival_is_a_row)
        return rules.decide(all_of(*(wanted[v] for v in batch)), split, *facts)

    law, split = (
        corners_suffice(bridge, bounded, subdivision, c),
        rules.assume(some.split(remainder)),
    )
    wanted = dict(zip(corners, law.formula.args[0].args, strict=True))
    size = max(_HARD_AT_ONCE, _EASY_AT_ONCE // max(bridge.problem.labels, len(some.regions)))
    parts = [above(corners[start : start + size]) for start in range(0, len(corners), size)]
    matched = detach(law, rules.decide(law.formula.args[0], *parts))
    improvable = some.everywhere(remainder, matched)
    premises = steps.natural(bridge.problem.decisions), bounded, improvable
    return cited("targets.improvement-linear", *premises, **bridge.variables, c=c)


def calibrated_by_margin(
    bridge: Bridge, subdivision: Subdivision, suffice: Theorem, margin: Term
) -> Theorem:
    """⊢ `rule_calibrated` for all the parameters, if at each corner a decision that some rival
    beats has a surrogate regret of at least the margin. `suffice` is `corners_suffice` with 1."""
    corners, some = subdivision.corners, _Arbitrary(bridge)
    costs = {abs(to_term(cost)): None for row in bridge.problem.target for cost in row}
    most, savings = (
        1 + 2 * maximum(*costs),
        [a - b for a, b in zip(some.own, some.rival, strict=True)],
    )
    small = all_of(_STEP > 0, eq(_STEP * most, margin))
    pairs = [(dot(v.p, some.losses) - v.least_risk, dot(v.p, savings)) for v in corners]
    optimum = some.names.compare_each(some.allowed, [s >= 0 for s, _ in pairs], _HARD_AT_ONCE)
    apart = [(saved <= 0) | (regret >= margin) for regret, saved in pairs]
    fine = all_of(
        *(all_of(s >= 0, saved <= most, a) for (s, saved), a in zip(pairs, apart, strict=True))
    )
    rival, cases = some.rival_is_a_row, []
    for k in range(len(some.regions)):
        bounds = some.names.compare_each(all_of(some.takes(k), rival.formula), apart, _HARD_AT_ONCE)
        cases.append(rules.decide(implies(some.takes(k), fine), rival, *optimum, *bounds))

    def remainder(loss: Term, saving: Term) -> Term:
        return loss - _STEP * saving

    split, above = rules.assume(some.split(remainder)), []
    wanted = suffice.formula.args[0].args
    for pair, known, goal in zip(
        pairs, steps.conjuncts(some.by_cases(fine, cases)), wanted, strict=True
    ):
        covered = detach(at(_small_step(), _STEP, most, margin, *pair), rules.assume(small), known)
        above.append(rules.decide(goal, covered, split))
    improvable = some.everywhere(remainder, detach(suffice, *above))
    premises = steps.natural(len(some.regions)), rules.conjunct(rules.assume(small), _STEP > 0)
    proved = cited(
        "targets.improvement-step", *premises, improvable, **bridge.variables, epsilon=_STEP
    )
    a, b = variable("a·"), variable("b·")
    quotient = rules.decide(implies((a > 0) & (b > 0), (a / b > 0) & eq(a / b * b, a)))
    example = detach(
        at(for_all([a, b], quotient), margin, most), *map(bridge.decide, (margin > 0, most > 0))
    )
    return rules.obtain(
        _STEP, derived.exhibit(exists(_STEP, small), [margin / most], example), proved
    )


@cache
def _small_step() -> Theorem:
    step, most, margin, regret, saved = names = variables("a0· a1· a2· a3· a4·")
    small = all_of(step > 0, eq(step * most, margin))
    fine = all_of(regret >= 0, saved <= most, (saved <= 0) | (regret >= margin))
    signs = derived.sign_of_product(step, saved), derived.sign_of_product(step, most - saved)
    return for_all(
        names, rules.decide(implies(all_of(small, fine), regret >= step * saved), *signs)
    )
