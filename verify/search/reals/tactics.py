"""Which plans to try on a goal, in order."""

from collections.abc import Iterator
from contextlib import suppress

from verify.search.reals import line, several
from verify.search.reals.algebra import by_solver
from verify.search.reals.context import Context
from verify.search.reals.equations import solutions
from verify.search.reals.plans import Counterexample, Plan, cases, forget, have, split, tentative
from verify.search.reals.rewriting import by_exponentials
from verify.search.reals.sampling import sample
from verify.trusted.errors import Rejected
from verify.trusted.reals.elementary import Evaluation, Open
from verify.trusted.reals.forms import ONE, Form, variable
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import Goal, Sign, Statement
from verify.trusted.reals.rules import cases as by_cases
from verify.trusted.reals.signs import ANY, NULL, POSITIVE

_LONG = 120
_GREATER = {"gt": 0, "ge": 0, "lt": 1, "le": 1}


def is_on_line(goal: Goal) -> bool:
    return isinstance(goal, Sign) and len(goal.form.variables | goal.region.variables) == 1


def plans(context: Context, goal: Goal) -> Iterator[Plan]:
    if plan := _use_equation(goal.region):
        yield plan
        if isinstance(goal, Statement):
            return
    if isinstance(goal, Statement):
        if goal.region.facts and not context.points(goal.region, ONE):
            yield from several.contradictions(context, goal)
        yield from _evaluate_further(context, goal)
    elif unrelated := _unrelated_fact(goal):
        yield unrelated
        if not context.points(goal.region, goal.form):
            yield from several.contradictions(context, goal)
    elif is_on_line(goal):
        yield from line.plans(context, goal)
    elif goal.form.variables or goal.region.variables:
        yield from several.plans(context, goal)
    else:
        yield Plan("bisect", {"cuts": [None], "bits": 128})
        # A constant that enclosures cannot tell from 0 may be 0 by an algebraic identity.
        yield from by_exponentials(goal)
        yield from by_solver(context, goal)


def _use_equation(region: Region) -> Plan | None:
    """Replace a variable by what an equation makes it."""
    equations = [fact for fact, known in region.facts.items() if known == NULL]
    options = [
        (not fact.affine(name), len(value.requirements), name, value)
        for fact in equations
        for name in sorted(fact.variables)
        for value in solutions(fact, name, region.signs)
        if 0 in region.signs(variable(name) - value)
        and all(region.signs(form) & known for form, known in value.requirements)
    ]
    return split(*min(options, key=lambda option: option[:2])[2:]) if options else None


def _unrelated_fact(goal: Sign) -> Plan | None:
    """Forget the facts about variables that are not tied to the form's."""
    tied = goal.form.variables
    for _ in goal.region.variables:
        tied = tied.union(*(f.variables for f in goal.region.facts if f.variables & tied))
    plan = None
    for fact in goal.region.facts:
        if tied and not fact.variables & tied:
            plan = forget(fact, plan)
    return plan


def _evaluate_further(context: Context, goal: Statement) -> Iterator[Plan]:
    """Settle the sign at which the evaluation of the statement stopped."""
    question = goal.outcome
    if not isinstance(question, Open):
        names = goal.formula.variables - goal.values.keys()
        for point in sample(goal.region, names, 1, context.work):
            raise Counterexample(point)
        yield from several.contradictions(context, goal)
        return
    form, sides = question.form, (question.signs, ANY - question.signs)
    branches = [
        branch for branch in by_cases(goal, form, sides[0]) if isinstance(branch, Statement)
    ]
    for branch, other in zip(branches, reversed(sides), strict=True):
        if branch.outcome is not True and not isinstance(branch.outcome, Open):
            yield from (tentative(have(form, other, by=p)) for p in _by_typed_sides(goal, form))
            yield have(form, other)
            return
    if not any(branch.is_evident for branch in branches):
        seen = context.signs(goal.region, form)
        for side in sides:
            if seen and seen <= side and not any(map(form.affine, form.variables)):
                yield tentative(have(form, side))
    yield cases(form, sides[0])


def _by_typed_sides(goal: Statement, form: Form) -> Iterator[Plan]:
    """Products of high powers are long once multiplied out, and short under a logarithm."""
    evaluation = Evaluation(goal.region.signs, goal.values)
    for node in goal.formula.walk() if form.size > _LONG else ():
        with suppress(Rejected):
            sides = list(map(evaluation.form, node.args)) if node.op in _GREATER else []
            positive = all(goal.region.signs(side) == POSITIVE for side in sides)
            if sides and positive and sides[0] - sides[1] == form:
                yield Plan("logarithms", {"part": sides[_GREATER[node.op]]})
