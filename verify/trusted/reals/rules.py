"""The rules of proof. Each takes a goal, and returns subgoals that together imply it.

A goal speaks of a set of points of interest, on which its region's facts hold. A `Sign` goal's
form is known to be defined on that set; a `Statement` goal must show that it is.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals import signs
from verify.trusted.reals.algebraic import AlgebraicSystem
from verify.trusted.reals.elementary import Evaluation, Open, Undefined, logarithm, substitute
from verify.trusted.reals.forms import ONE, Form, exponential, variable
from verify.trusted.reals.intervals import (
    WHOLE_LINE,
    Box,
    Interval,
    enclose,
    enclose_tightly,
    interval,
)
from verify.trusted.reals.limits import form_limit
from verify.trusted.reals.region import Region
from verify.trusted.reals.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs
from verify.trusted.solver import unsatisfiable


@dataclass(frozen=True)
class Sign:
    """The form has a sign among `wanted`. Make one with `sign_goal`."""

    region: Region
    form: Form
    wanted: Signs

    @property
    def is_evident(self) -> bool:
        return self.region.signs(self.form) <= self.wanted


def sign_goal(region: Region, form: Form, wanted: Signs) -> Sign:
    """The goal, turned round if it asks for a negative sign, so that rules need not mirror."""
    if -1 in wanted and 1 not in wanted:
        return Sign(region, -form, signs.multiply(wanted, NEGATIVE))
    return Sign(region, form, wanted)


@dataclass(frozen=True)
class Statement:
    """The formula is defined and true, where each name in `values` equals its form."""

    region: Region
    formula: Expr
    values: Mapping[str, Form] = field(default_factory=dict)

    @cached_property
    def outcome(self) -> bool | Open | Undefined:
        """The truth value all over the region, or what stopped the evaluation."""
        try:
            return self.region.is_empty or Evaluation(self.region.signs, self.values).truth(
                self.formula
            )
        except (Open, Undefined) as stop:
            return stop

    @property
    def is_evident(self) -> bool:
        return self.outcome is True

    @property
    def form(self) -> Form:
        """The form that the evaluation asked about, which is defined as far as it had come."""
        return self.outcome.form if isinstance(self.outcome, Open) else ONE


Goal: TypeAlias = Sign | Statement


def missing_requirement(goal: Goal, form: Form) -> tuple[Form, Signs] | None:
    """The first condition for the form to be defined that is not known to hold."""
    for needed in form.requirements:
        if not (
            goal.region.signs(needed[0]) <= needed[1]
            or any(needed in defined.requirements for defined in (goal.form, *goal.region.facts))
        ):
            return needed
    return None


def _require_defined(goal: Goal, form: Form) -> None:
    if missing_requirement(goal, form):
        raise Rejected("a step uses a formula that is not known to be defined")


def _as_sign(goal: Goal, *allowed: Signs) -> Sign:
    if not isinstance(goal, Sign) or (allowed and goal.wanted not in allowed):
        raise Rejected("a step does not apply to its goal")
    return goal


def evident(goal: Goal) -> list[Goal]:
    """The facts settle the goal at a glance."""
    if not goal.is_evident:
        raise Rejected("a goal that is marked evident is not")
    return []


def have(goal: Goal, form: Form, known: Signs) -> list[Goal]:
    """Prove a sign, and then use it."""
    _require_defined(goal, form)
    return [
        sign_goal(goal.region, form, known),
        replace(goal, region=goal.region.assume(form, known)),
    ]


def forget(goal: Goal, form: Form) -> list[Goal]:
    """Do without a fact."""
    return [replace(goal, region=goal.region.forget(form))]


def cases(goal: Goal, form: Form, known: Signs) -> list[Goal]:
    """The form has one of these signs, or it does not."""
    _require_defined(goal, form)
    return [replace(goal, region=goal.region.assume(form, part)) for part in (known, ANY - known)]


def split(goal: Goal, name: str, point: Form) -> list[Goal]:
    """A variable equals a point, which then replaces it, or is below it, or is above it."""
    _require_defined(goal, point)
    if name in point.variables:
        raise Rejected("a variable is replaced by a formula that holds it")
    at, below, above = (
        replace(goal, region=goal.region.assume(variable(name) - point, known))
        for known in (NULL, NEGATIVE, POSITIVE)
    )
    if not at.region.is_empty:
        at = replace(at, region=goal.region.substitute(name, point))
    if at.region.is_empty:
        return [at, below, above]
    if isinstance(at, Sign):
        return [replace(at, form=substitute(at.form, name, point, at.region.signs)), below, above]
    values = {
        key: substitute(form, name, point, at.region.signs) for key, form in at.values.items()
    }
    return [replace(at, values={name: point, **values}), below, above]


def scale(goal: Goal, factor: Form) -> list[Goal]:
    """Multiply by a positive form."""
    goal = _as_sign(goal)
    _require_defined(goal, factor)
    return [Sign(goal.region, factor, POSITIVE), replace(goal, form=goal.form * factor)]


def addend(goal: Goal, part: Form, known: Signs) -> list[Goal]:
    """A part is nonnegative, or positive, and the rest makes up what is wanted."""
    goal = _as_sign(goal, POSITIVE, NONNEGATIVE)
    _require_defined(goal, part)
    if not known <= NONNEGATIVE:
        raise Rejected("a part that may be negative is dropped")
    rest = NONNEGATIVE if known == POSITIVE else goal.wanted
    return [Sign(goal.region, part, known), Sign(goal.region, goal.form - part, rest)]


def exponentiate(goal: Goal) -> list[Goal]:
    """f has the sign of exp(f) − 1."""
    goal = _as_sign(goal)
    return [replace(goal, form=exponential(goal.form) - 1)]


def logarithms(goal: Goal, part: Form) -> list[Goal]:
    """If a and b are positive, a − b has the sign of log(a) − log(b)."""
    goal = _as_sign(goal)
    _require_defined(goal, part)
    a, b = part, part - goal.form
    region = goal.region.assume(a, POSITIVE).assume(b, POSITIVE)
    difference = logarithm(a, region.signs) - logarithm(b, region.signs)
    positive = [Sign(goal.region, side, POSITIVE) for side in (a, b)]
    return [*positive, Sign(region, difference, goal.wanted)]


class Cylinder:
    """The points of interest, each stretched to the whole line low < name < high through it.

    None is an infinite end. Once `obligations` are proved, the goal's form is defined, and so
    analytic, all along each line, and the theorems of one-variable calculus apply to it.
    """

    def __init__(self, goal: Sign, name: str, low: Form | None, high: Form | None) -> None:
        self.form, self.name, self.ends = goal.form, name, {1: low, -1: high}
        self.base = goal.region.without(name)
        if low is not None and high is not None:
            self.base = self.base.assume(high - low, POSITIVE)
        for form, known in goal.form.requirements:
            if name not in form.variables:
                self.base = self.base.assume(form, known)
        self.region = self.base
        for side, end in self.ends.items():
            if end is not None:
                _require_defined(goal, end)
                inside = (variable(name) - end) * side
                if name in end.variables or not goal.region.signs(inside) <= POSITIVE:
                    raise Rejected("a variable is not strictly between the ends given for it")
                self.region = self.region.assume(inside, POSITIVE)
        self.obligations: list[Goal] = []
        for form, known in goal.form.requirements:
            if not self.region.signs(form) <= known:
                self.obligations.append(Sign(self.region, form, known))
                self.region = self.region.assume(form, known)

    def start(self, side: int, wanted: Signs) -> Sign:
        """The goal that the limit at the low end (side 1) or high end (side -1) has such a sign."""
        end = self.ends[side]
        value = form_limit(
            self.form, self.name, end, -side if end is None else side, self.base.signs
        )
        if not isinstance(value, Form):
            value = ONE if value == math.inf else -ONE
        return Sign(self.base, value, wanted)


def _shares(wanted: Signs, strict: bool) -> tuple[Signs, Signs]:
    """The signs asked of a derivative and of a limit. A strict goal needs one of them strict."""
    return (POSITIVE, NONNEGATIVE) if strict else (NULL if wanted == NULL else NONNEGATIVE, wanted)


def monotone(
    goal: Goal, name: str, low: Form | None, high: Form | None, side: int, strict: bool
) -> list[Goal]:
    """The form starts from a good limit at one end, and only grows away from it."""
    goal = _as_sign(goal, POSITIVE, *(() if strict else (NONNEGATIVE, NULL)))
    lines = Cylinder(goal, name, low, high)
    slope, start = _shares(goal.wanted, strict)
    growth = Sign(lines.region, goal.form.derivative(name) * side, slope)
    return [*lines.obligations, lines.start(side, start), growth]


def concave(goal: Goal, name: str, low: Form | None, high: Form | None, strict: bool) -> list[Goal]:
    """A concave form is no less than the lesser of its limits at the two ends."""
    goal = _as_sign(goal, POSITIVE, *(() if strict else (NONNEGATIVE,)))
    lines = Cylinder(goal, name, low, high)
    bend, start = _shares(goal.wanted, strict)
    curvature = Sign(lines.region, -goal.form.derivative(name).derivative(name), bend)
    return [*lines.obligations, lines.start(1, start), lines.start(-1, start), curvature]


def counterexample_problem(goal: Sign) -> AlgebraicSystem:
    return AlgebraicSystem([*goal.region.facts.items(), (goal.form, ANY - goal.wanted)])


def solver(goal: Goal) -> list[Goal]:
    """The goal holds by real algebra, whatever values the atoms take."""
    if not unsatisfiable(counterexample_problem(_as_sign(goal)).text):
        raise Rejected("the solver did not confirm a step")
    return []


def holds_on_box(goal: Sign, box: Box, bits: int) -> bool:
    """Whether enclosures show that the goal holds on the box, or that a fact fails all over it."""
    for method in (enclose, enclose_tightly):
        if method(goal.form.expr, box, bits).signs() <= goal.wanted:
            return True
        for fact, known in goal.region.facts.items():
            is_side_of_box = len(fact.variables) == 1 and fact.affine(min(fact.variables))
            if not is_side_of_box and not method(fact.expr, box, bits).signs() & known:
                return True
    return False


def halves(box: Box, name: str, cut: Fraction) -> list[Box]:
    (low, high), middle = box.get(name, WHOLE_LINE), interval(cut)
    return [{**box, name: Interval(low, middle.high)}, {**box, name: Interval(middle.low, high)}]


def bisect(goal: Goal, cuts: list[tuple[str, Fraction] | None], bits: int) -> list[Goal]:
    """Enclosures settle each box of a subdivision, which is listed depth first."""
    goal = _as_sign(goal)
    boxes: list[Box] = [goal.region.box]
    for cut in cuts:
        if cut is not None:
            boxes += reversed(halves(boxes.pop(), *cut))
        elif not holds_on_box(goal, boxes.pop(), bits):
            raise Rejected("an enclosure does not show the sign")
    if boxes:
        raise Rejected("a subdivision leaves a box out")
    return []


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        *(evident, have, forget, cases, split, scale, addend, exponentiate, logarithms),
        *(monotone, concave, solver, bisect),
    )
}
