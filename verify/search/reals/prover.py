"""The search loop: ask the tactics for plans, run them through the checker's rules, backtrack.

A failure carries a counterexample when it has one, and each rule on the way back up lifts it to
its own goal. So the search for a proof is also the sharpest search for a witness.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from verify.search.reals import tactics
from verify.search.reals.context import Context, goal_key
from verify.search.reals.plans import AT, Continuation, Counterexample, Plan, Stuck, cases, have
from verify.search.reals.points import Point, exactly_at, has_sign, lies_in
from verify.search.reals.proofs import ProofTree
from verify.search.reals.sampling import along, sample
from verify.trusted.errors import Rejected
from verify.trusted.reals.check import truth_at
from verify.trusted.reals.elementary import Open
from verify.trusted.reals.forms import Form
from verify.trusted.reals.rules import RULES, Goal, Sign, Statement, missing_requirement
from verify.trusted.reals.signs import ANY, NEGATIVE, POSITIVE, is_strict

_FIRST_SHARE, _LATER_SHARE = 0.8, 0.6
_DEEPEST = 150
_LINE_ALLOWANCE = 4_000


class InequalitySearch:
    def __init__(self, context: Context) -> None:
        self._context, self._work = context, context.work
        self._settled: dict[Hashable, ProofTree | Counterexample | None] = {}
        self._open: set[Hashable] = set()
        self._probed: set[Hashable] = set()
        self._in_line = False
        self.was_cut_short = False

    def prove(self, goal: Goal, limit: float) -> ProofTree:
        """A proof, found before the work done passes `limit`. Raises Stuck or Counterexample."""
        if goal.is_evident:
            return ProofTree("evident", {}, [])
        key = goal_key(goal)
        if key not in self._settled:
            if key in self._open or len(self._open) > _DEEPEST:
                raise Stuck
            if self._work.done > limit:
                self.was_cut_short = True
                raise Stuck
            self._settle(goal, key, limit)
        outcome = self._settled.get(key)
        if isinstance(outcome, ProofTree):
            return outcome
        raise outcome or Stuck

    def _settle(self, goal: Goal, key: Hashable, limit: float) -> None:
        # Work in one variable seldom backtracks, so it is done once, with an allowance of its own.
        enters_line = not self._in_line and tactics.is_on_line(goal)
        if enters_line:
            self._in_line, limit = True, self._work.done + _LINE_ALLOWANCE
        earlier, self.was_cut_short = self.was_cut_short, False
        self._open.add(key)
        try:
            self._settled[key] = self._search(goal, limit)
        except Counterexample as found:
            self._settled[key] = found
        except (Stuck, Rejected):
            if not self.was_cut_short:
                self._settled[key] = None
        finally:
            self._open.remove(key)
            self._in_line &= not enters_line
            self.was_cut_short |= earlier

    def _search(self, goal: Goal, limit: float) -> ProofTree:
        self._work.spend(2 + goal.form.size / 3 + len(goal.region.facts) / 2)
        self._probe(goal)
        return self._first(goal, tactics.plans(self._context, goal), limit)

    def _first(self, goal: Goal, plans: Iterable[Plan], limit: float) -> ProofTree:
        """The proof that the first plan to succeed gives."""
        share = _FIRST_SHARE
        for plan in plans:
            kept = (limit - self._work.done) * (1 - share) if plan.tentative else 0
            with suppress(Stuck, Rejected):
                return self._run(goal, plan, limit - kept)
            share = _LATER_SHARE if plan.tentative else share
            if self._work.done > limit:
                self.was_cut_short = True
                break
        raise Stuck

    def _probe(self, goal: Goal) -> None:
        """Raise a counterexample if one of the region's sample points is one."""
        if isinstance(goal, Sign) and not goal.is_evident and goal_key(goal) not in self._probed:
            points = self._context.points(goal.region, goal.form)
            self._work.spend(len(points) * goal.form.size / 100)
            for point in points:
                if has_sign(goal.form, point, ANY - goal.wanted):
                    raise Counterexample(point)
            self._probed.add(goal_key(goal))

    def _run(self, goal: Goal, plan: Continuation, limit: float) -> ProofTree:
        if plan is None or goal.is_evident:
            return self.prove(goal, limit)
        if not isinstance(plan, Plan):
            return self._first(goal, plan(goal), limit)
        if plan.is_finished:
            return ProofTree(plan.rule, plan.arguments, [])
        self._work.spend(1)
        if self._work.done > limit + _LINE_ALLOWANCE:
            raise Stuck
        for argument in plan.arguments.values() if plan.rule != "forget" else ():
            if isinstance(argument, Form) and (needed := missing_requirement(goal, argument)):
                if not goal.region.signs(needed[0]) & needed[1]:
                    raise Stuck
                return self._run(goal, cases(*needed, then=plan), limit)
        try:
            subgoals = RULES[plan.rule](goal, **plan.arguments)
        except Open as question:
            return self._run(goal, self._answer(goal, question.form, plan), limit)
        place, steps = 0, []
        try:
            for place, subgoal in enumerate(subgoals):  # noqa: B007
                self._probe(subgoal)
            for place, subgoal in enumerate(subgoals):
                then = plan.then.get(place, plan.then.get(place - len(subgoals)))
                steps.append(self._run(subgoal, then, limit))
        except Counterexample as found:
            for point in self._lifted(goal, plan, place, found.point):
                if _refutes(goal, point):
                    raise Counterexample(point) from None
            raise Stuck from None
        return ProofTree(plan.rule, plan.arguments, steps)

    def _answer(self, goal: Goal, form: Form, plan: Plan) -> Plan:
        """The plan, after the sign that one of its limits depends on has been settled."""
        possible = goal.region.signs(form)
        if is_strict(possible) or not possible - {0}:
            raise Stuck
        seen = self._context.signs(goal.region, form)
        if len(seen) == 1 and 0 not in possible:
            return have(form, seen, plan)
        return cases(form, POSITIVE if 1 in (seen & possible or possible) else NEGATIVE, plan)

    def _lifted(self, goal: Goal, plan: Plan, place: int, point: Point) -> Iterator[Point]:
        """Points of the goal that a counterexample to one of its subgoals suggests."""
        names = _variables(goal)
        name = plan.arguments.get("name")
        if plan.rule == "split" and place == AT and name:
            value = plan.arguments["point"]
            rest = sample(goal.region.without(name), names - {name}, 1, self._work, point)
            with suppress(Rejected):
                point = {**rest[0], name: exactly_at(value, rest[0])} if rest else point
        yield from sample(goal.region, names, 2, self._work, point)
        if plan.rule == "forget" and isinstance(goal, Sign):
            needed = {key: point[key] for key in goal.form.variables if key in point}
            yield from sample(goal.region, names, 2, self._work, needed)
        if name and plan.rule != "split":
            # The goal may fail only near where the line starts, or near another bound.
            for moved in sorted(names, key=lambda other: (other != name, other)):
                others = {key: value for key, value in point.items() if key != moved}
                region = goal.region.without(moved)
                for base in sample(region, names - {moved}, 1, self._work, others):
                    self._work.spend(goal.form.size / 2)
                    yield from along(goal.region, moved, base)


def _variables(goal: Goal) -> frozenset[str]:
    if isinstance(goal, Sign):
        return goal.form.variables | goal.region.variables
    return (goal.formula.variables | goal.region.variables) - goal.values.keys()


def _refutes(goal: Goal, point: Point) -> bool:
    if isinstance(goal, Sign):
        return has_sign(goal.form, point, ANY - goal.wanted) and lies_in(goal.region, point)
    try:
        whole = {**point, **{name: exactly_at(form, point) for name, form in goal.values.items()}}
        return not truth_at(goal.formula, {name: value.expr for name, value in whole.items()})
    except Rejected:
        return False


def rounds(context: Context, statement: Statement) -> Iterator[ProofTree | Point | None]:
    """A proof or a counterexample, or None after a round without one.

    Each round allows more work, and keeps what was settled.
    """
    prover = InequalitySearch(context)
    for allowance in (600, 3_000, 15_000, math.inf):
        prover.was_cut_short = False
        try:
            yield prover.prove(statement, min(context.work.done + allowance, context.work.limit))
        except Counterexample as found:
            yield found.point
        except (Stuck, Rejected):
            yield None
            if not prover.was_cut_short:
                return
