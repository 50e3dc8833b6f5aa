"""Plans for a goal in several variables: remove them one at a time."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from verify.errors import Rejected
from verify.reals.forms import ONE, Form, product, variable
from verify.reals.region import Region
from verify.reals.rules import Goal, Sign
from verify.reals.search.algebra import FULL_EFFORT, by_solver, is_algebraic, multiples_of_facts
from verify.reals.search.boxes import by_bisection
from verify.reals.search.context import Context
from verify.reals.search.equations import guessed_zeros, solutions
from verify.reals.search.plans import (
    ABOVE,
    BELOW,
    Plan,
    cases,
    forget,
    have,
    scale,
    split,
    tentative,
)
from verify.reals.search.zeros import divisors
from verify.reals.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, is_strict

_FEW_BOXES, _MANY_BOXES = 60, 4_000
_LARGEST = 150

Ranked = tuple[float, Plan]


def plans(context: Context, goal: Sign) -> Iterator[Plan]:
    algebraic = is_algebraic(goal)
    if algebraic:
        yield from by_solver(context, goal)
    if not context.points(goal.region, goal.form):
        yield from contradictions(context, goal)
    if goal.form.is_zero:
        return
    yield from map(tentative, _by_factors(context, goal))
    if not algebraic and _has_only_exponentials(goal):
        yield from by_solver(context, goal)
    compact = all(
        name in goal.region.box and all(end.is_finite() for end in goal.region.box[name])
        for name in goal.form.variables
    )
    if compact:
        yield from by_bisection(context, goal, _FEW_BOXES)
    if goal.form.size <= _LARGEST:
        ranked: list[Ranked] = []
        for name in sorted(goal.form.variables | goal.region.variables):
            with suppress(Rejected):
                ranked += _Sweep(context, goal, name).plans()
        yield from (tentative(plan) for _, plan in sorted(ranked, key=lambda pair: pair[0]))
    yield from multiples_of_facts(context, goal)
    yield from by_solver(context, goal, FULL_EFFORT) if algebraic else by_solver(context, goal)
    yield from by_bisection(context, goal, _MANY_BOXES if compact else _FEW_BOXES)


def _has_only_exponentials(goal: Sign) -> bool:
    return all(atom.kind == "exp" for atom in goal.form.atoms if atom.variables)


def contradictions(context: Context, goal: Goal) -> Iterator[Plan]:
    """For a region that seems empty: prove from the other facts that one of them fails."""
    for fact, known in reversed(goal.region.facts.items()):
        if not context.signs(goal.region.forget(fact), fact) & known:
            yield tentative(have(fact, ANY - known, by=forget(fact)))


def _by_factors(context: Context, goal: Sign) -> Iterator[Plan]:
    """Settle the sign of one factor, if the form has several or must only avoid 0."""
    unsettled = goal.region.unsettled(goal.form)[1]
    if goal.wanted == NONZERO and len(seen := context.signs(goal.region, goal.form)) == 1:
        yield have(goal.form, seen)
    if goal.wanted == NULL:
        for side in (NONNEGATIVE, NONPOSITIVE):
            if not goal.region.signs(goal.form) <= side and goal.form.variables:
                yield have(goal.form, side)
                return
    if len(unsettled) == 1 and unsettled[0][1] == 1:
        return
    for base, count in unsettled:
        possible, seen = goal.region.signs(base), context.signs(goal.region, base)
        if 0 in goal.wanted and (count % 2 == 0 or not possible >= NONZERO):
            continue
        if len(seen) == 1:
            yield have(base, seen | (goal.wanted & NULL))
        elif 0 not in goal.wanted and 0 in possible:
            yield have(base, NONZERO)
        else:
            yield _by_sign_of(goal.region, base)
        return


def _by_sign_of(region: Region, form: Form) -> Plan:
    for name in sorted(form.variables):
        if (line := form.affine(name)) and is_strict(region.signs(line[0])):
            return split(name, -line[1] / line[0])
    return cases(form, NONNEGATIVE)


def _difficulty(region: Region, form: Form) -> float:
    """A rough measure of how hard the form's sign will be to prove."""
    if form.is_zero:
        return 0
    return sum(
        base.size / 4
        + 2 * len(base.variables)
        + sum(
            {"var": 0, "root": 2, "exp": 2}.get(atom.kind, 4) * len(atom.variables)
            for atom in base.all_atoms
        )
        for base, count in region.unsettled(form)[1]
        if count % 2 and not any(map(base.affine, base.variables) if base.size < 3 else ())
    )


class _Sweep:
    """Plans that follow the form along one variable, with the others held fixed."""

    def __init__(self, context: Context, goal: Sign, name: str) -> None:
        self._context, self._goal, self._name = context, goal, name
        self._base = goal.region.without(name)
        self._undecided: Form | None = None
        self._low, self._high = self._tightest(1), self._tightest(-1)
        self._lines = self._base
        for end, side in ((self._low, 1), (self._high, -1)):
            if end is not None:
                self._lines = self._lines.assume((variable(name) - end) * side, POSITIVE)

    def _tightest(self, side: int) -> Form | None:
        """The greatest lower bound (side 1) or the least upper bound (side -1)."""
        ends = [p for p, known in self._goal.region.bounds(self._name) if -side not in known]
        beaten = set()
        for a, b in combinations(ends, 2):
            seen = self._base.signs(a - b) - NULL
            seen = self._context.signs(self._base, a - b) if len(seen) == 2 else seen
            if len(seen) == 2:
                self._undecided = a - b
            beaten.add(b if side in seen else a)
        return next((end for end in ends if end not in beaten), None)

    def plans(self) -> Iterator[Ranked]:
        goal, name = self._goal, self._name
        if goal.wanted not in (POSITIVE, NONNEGATIVE, NULL):
            return
        found = list(self._calculus())
        if self._undecided is not None:
            rank = min((rank for rank, _ in found), default=20)
            yield rank + 2, _by_sign_of(self._base, self._undecided)
            return
        yield from found
        for fact in [*goal.region.facts, *(form for form, _ in goal.form.requirements)]:
            if name in fact.variables and len(self._context.signs(self._lines, fact)) == 2:
                for point in solutions(fact, name, goal.region.signs):
                    if self._divides(point):
                        yield 12, split(name, point)

    def _calculus(self) -> Iterator[Ranked]:
        goal, name, context = self._goal, self._name, self._context
        if name not in goal.form.variables:
            yield -1, self._monotone(1, strict=False)
            return
        least = 30.0
        for factor in self._factors():
            form = goal.form * factor
            slope = form.derivative(name)
            context.work.spend(2 + slope.size / 2)
            if slope.size > 2 * _LARGEST:
                continue
            rank = _difficulty(self._lines, slope)
            least = min(least, rank)
            for penalty, plan in self._by_slope(form, slope, is_plain=factor == ONE):
                yield rank + penalty, plan if factor == ONE else _scaled(goal, factor, plan)
        if goal.wanted != POSITIVE:
            context.work.spend(3 * goal.form.size)
            for point in guessed_zeros(goal.form, name, goal.region.signs):
                if self._divides(point):
                    yield least + 2, split(name, point)

    def _by_slope(self, form: Form, slope: Form, *, is_plain: bool) -> Iterator[Ranked]:
        context, name, region = self._context, self._name, self._goal.region
        seen = context.signs(self._lines, slope)
        if self._goal.wanted == NULL:
            yield from ((1, self._monotone(side, strict=False)) for side in (1, -1))
        elif len(seen) < 2:
            for strict in self._strictness(slope):
                yield 0, self._monotone(min(seen, default=1), strict=strict)
        else:
            if is_plain:
                bend = slope.derivative(name)
                if context.signs(self._lines, bend) <= NONPOSITIVE:
                    gain = _difficulty(self._lines, bend) - _difficulty(self._lines, slope)
                    for strict in self._strictness(bend):
                        yield gain, self._over_lines("concave", strict=strict)
            points = solutions(slope, name, region.signs)
            if not any(map(self._divides, points)) and slope.size < 30:
                context.work.spend(3 * slope.size)
                points = guessed_zeros(slope, name, region.signs)
            for point in filter(self._divides, points):
                yield 1 + point.size / 2 + len(point.requirements), split(name, point)
                break

    def _strictness(self, slope: Form) -> tuple[bool, ...]:
        return (True, False) if self._goal.wanted == POSITIVE and not slope.is_zero else (False,)

    def _factors(self) -> Iterator[Form]:
        """Positive multipliers that may make the derivative simple."""
        goal, name = self._goal, self._name
        core = product(base**count for base, count in goal.region.unsettled(goal.form)[1])
        options = [ONE, core / goal.form]
        if name in core.variables:
            options += [core / goal.form / d for d in divisors(Form(core.top), name)[:3]]
        kept: list[Form] = []
        for option in options:
            if all(name in (option / other).variables for other in kept):
                kept.append(option)
                if len(seen := self._context.signs(self._lines, option)) == 1 or option == ONE:
                    yield option * min(seen, default=1)

    def _divides(self, point: Form) -> bool:
        """Whether the lines pass through the point, on both sides of which they are sampled."""
        gap = variable(self._name) - point
        return (
            0 in self._goal.region.signs(gap) and self._context.signs(self._lines, gap) == NONZERO
        )

    def _monotone(self, side: int, *, strict: bool) -> Plan:
        return self._over_lines("monotone", side=side, strict=strict)

    def _over_lines(self, rule: str, **arguments: object) -> Plan:
        """The rule, after the closed ends have been split off."""
        name = self._name
        plan = Plan(rule, {"name": name, "low": self._low, "high": self._high, **arguments})
        for end, inside in ((self._low, ABOVE), (self._high, BELOW)):
            if end is not None and not is_strict(self._goal.region.signs(variable(name) - end)):
                plan = split(name, end, {inside: plan})
        return plan


def _scaled(goal: Sign, factor: Form, plan: Plan) -> Plan:
    """The plan, with the form multiplied just before the rule of calculus is applied."""
    if plan.rule == "split":
        inner = {place: _scaled(goal, factor, then) for place, then in plan.then.items() if then}
        return Plan("split", plan.arguments, inner)
    return have(1 / factor, POSITIVE, scale(factor, plan))
