"""Plans that follow a form along one variable, with the others held fixed.

If the form is monotone or concave along it, the variable goes to a bound. Otherwise the lines
are cut where the derivative vanishes, and each part is swept in turn.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from verify.search.reals.context import Context, goal_key
from verify.search.reals.equations import guessed_zeros, solutions
from verify.search.reals.plans import (
    ABOVE,
    AT,
    BELOW,
    Continuation,
    Plan,
    cases,
    have,
    scale,
    split,
    tentative,
)
from verify.search.reals.zeros import divisors
from verify.trusted.errors import Rejected
from verify.trusted.reals.forms import ONE, Form, product, variable
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, is_strict

_LARGEST = 150
_MOST_CUTS = 4
_ATOM_COSTS = {"var": 0, "root": 2, "exp": 2, "log": 4, "atan": 4, "erf": 4, "pi": 0}
_ATOM_COSTS |= {"sin": 3, "cos": 3}

Ranked = tuple[float, Plan]


def sweeps(context: Context, goal: Sign) -> list[Plan]:
    """The plans along each variable, those that promise the simplest subgoals first."""
    key = goal_key(goal)
    if key not in context.sweeps:
        ranked: list[Ranked] = []
        if goal.form.size <= _LARGEST and goal.wanted in (POSITIVE, NONNEGATIVE, NULL):
            for name in sorted(goal.form.variables | goal.region.variables):
                with suppress(Rejected):
                    ranked += _Sweep(context, goal, name, 0).plans()
        context.sweeps[key] = _in_order(ranked)
    return context.sweeps[key]


def _in_order(ranked: Iterable[Ranked]) -> list[Plan]:
    return [tentative(plan) for _, plan in sorted(ranked, key=lambda pair: pair[0])]


def _resumed(context: Context, name: str, factor: Form, cuts: int, goal: Sign) -> list[Plan]:
    """Go on with the same sweep in one part of the region."""
    key = goal_key(goal), name, factor
    if key not in context.sweeps:
        ranked = _Sweep(context, goal, name, cuts).along(factor)
        context.sweeps[key] = [plan for _, plan in sorted(ranked, key=lambda pair: pair[0])]
    return context.sweeps[key]


def by_sign_of(region: Region, form: Form, then: Continuation = None) -> Plan:
    """Cases by the sign of a form, with a variable replaced where it is 0, if one can be."""
    for name in sorted(form.variables):
        if (line := form.affine(name)) and is_strict(region.signs(line[0])):
            return split(name, -line[1] / line[0], {BELOW: then, ABOVE: then})
    return cases(form, NONNEGATIVE, then, then)


def _cost(form: Form) -> float:
    atoms = sum(_ATOM_COSTS[atom.kind] * len(atom.variables) for atom in form.all_atoms)
    return form.size / 4 + atoms


def _difficulty(region: Region, form: Form) -> float:
    """A rough measure of how hard the form's sign will be to prove."""
    if form.is_zero:
        return 0
    return sum(
        _cost(base) + 2 * len(base.variables)
        for base, count in region.unsettled(form)[1]
        if count % 2 and not (base.size < 3 and any(map(base.affine, base.variables)))
    )


class _Sweep:
    def __init__(self, context: Context, goal: Sign, name: str, cuts: int) -> None:
        self._context, self._goal, self._name, self._cuts = context, goal, name, cuts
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
        for factor in self._factors():
            with suppress(Rejected):
                yield from self.along(factor)

    def along(self, factor: Form) -> Iterator[Ranked]:
        """The plans for the form times a multiplier that seems to be positive."""
        goal, name, context = self._goal, self._name, self._context
        slope = (goal.form * factor).derivative(name)
        context.work.spend(2 + slope.size / 2)
        if slope.size > 2 * _LARGEST:
            return
        rank = _difficulty(self._lines, slope) + (_cost(factor) / 4 if factor != ONE else 0)
        resume = partial(_resumed, context, name, factor, self._cuts + 1)
        if self._undecided is not None:
            if self._cuts <= _MOST_CUTS:
                yield rank + 2, by_sign_of(self._base, self._undecided, resume)
            return
        seen = context.signs(self._lines, slope)
        if goal.wanted == NULL:
            for side in (1, -1):
                yield rank, self._over_lines("monotone", factor, side=side, strict=False)
        elif len(seen) < 2:
            for strict in self._strictness(slope):
                side = min(seen, default=1)
                yield rank, self._over_lines("monotone", factor, side=side, strict=strict)
        else:
            bend = slope.derivative(name) if factor == ONE else None
            if bend is not None and context.signs(self._lines, bend) <= NONPOSITIVE:
                for strict in self._strictness(bend):
                    plan = self._over_lines("concave", factor, strict=strict)
                    yield _difficulty(self._lines, bend) + 1, plan
            if self._cuts < _MOST_CUTS:
                yield from ((rank + cost, plan) for cost, plan in self._turns(slope, resume))
        if self._cuts < _MOST_CUTS and factor == ONE:
            yield from ((rank + cost, plan) for cost, plan in self._borders(resume))

    def _turns(self, slope: Form, resume: Continuation) -> Iterator[Ranked]:
        """Cut the region where the derivative changes sign."""
        context, name, region = self._context, self._name, self._goal.region
        for base, count in self._lines.unsettled(slope)[1]:
            if (
                name not in base.variables
                and count % 2
                and len(context.signs(self._base, base)) > 1
            ):
                yield 1, by_sign_of(self._base, base, resume)
                return
        points = list(filter(self._divides, solutions(slope, name, region.signs)))
        for point in sorted(points or self._guessed(slope), key=_cost)[:1]:
            yield (
                1 + _cost(point) * 3 / 4,
                split(name, point, {AT: None, BELOW: resume, ABOVE: resume}),
            )

    def _borders(self, resume: Continuation) -> Iterator[Ranked]:
        """Cut where a fact that is no bound changes sign, or where the two sides are equal."""
        goal, name, context = self._goal, self._name, self._context
        for fact in [*goal.region.facts, *(form for form, _ in goal.form.requirements)]:
            if name in fact.variables and len(context.signs(self._lines, fact)) == 2:
                for point in filter(self._divides, solutions(fact, name, goal.region.signs)):
                    yield 2 + _cost(point) / 2, split(name, point)
                    return
        if goal.wanted != POSITIVE and not self._cuts and name in goal.form.variables:
            yield from ((3, split(name, point)) for point in self._guessed(goal.form))

    def _guessed(self, form: Form) -> list[Form]:
        region = self._goal.region
        self._context.work.spend(form.size / 2)
        return [
            point
            for trial in self._context.points(region, self._goal.form)[:1]
            for point in guessed_zeros(form, self._name, region.signs, trial)
            if self._divides(point)
        ]

    def _strictness(self, slope: Form) -> tuple[bool, ...]:
        return (True, False) if self._goal.wanted == POSITIVE and not slope.is_zero else (False,)

    def _factors(self) -> Iterator[Form]:
        """Positive multipliers that may make the derivative simple."""
        goal, name = self._goal, self._name
        core = product(base**count for base, count in goal.region.unsettled(goal.form)[1])
        options = [core / goal.form]
        if name in core.variables:
            options += [core / goal.form / d for d in divisors(core.numerator, name)[:3]]
        kept = [ONE]
        yield ONE
        for option in options:
            if all(name in (option / other).variables for other in kept):
                kept.append(option)
                if len(seen := self._context.signs(self._lines, option)) == 1:
                    yield option * min(seen)

    def _divides(self, point: Form) -> bool:
        """Whether the lines are sampled on both sides of the point."""
        gap = variable(self._name) - point
        return (
            0 in self._goal.region.signs(gap) and self._context.signs(self._lines, gap) == NONZERO
        )

    def _over_lines(self, rule: str, factor: Form, **arguments: object) -> Plan:
        """The rule for the multiplied form, after the closed ends have been split off."""
        name = self._name
        plan = Plan(rule, {"name": name, "low": self._low, "high": self._high, **arguments})
        if factor != ONE:
            plan = have(1 / factor, POSITIVE, scale(factor, plan))
        for end, inside in ((self._low, ABOVE), (self._high, BELOW)):
            if end is not None and not is_strict(self._goal.region.signs(variable(name) - end)):
                plan = split(name, end, {inside: plan})
        return plan
