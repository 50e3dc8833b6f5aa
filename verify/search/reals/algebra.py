"""Plans that leave a goal to real algebra."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from verify.search.reals.context import Context
from verify.search.reals.equations import solutions
from verify.search.reals.plans import Counterexample, Plan, scale, tentative
from verify.search.reals.points import has_sign
from verify.search.reals.sampling import sample
from verify.trusted.errors import Rejected
from verify.trusted.reals.algebraic import AlgebraicSystem
from verify.trusted.reals.elementary import constant_signs, logarithm, power
from verify.trusted.reals.forms import ONE, Form, lift, product
from verify.trusted.reals.rules import Sign, counterexample_problem
from verify.trusted.reals.signs import ANY, NONNEGATIVE, NONZERO, POSITIVE
from verify.trusted.solver import remaining

TINY_EFFORT, SMALL_EFFORT, FULL_EFFORT = 40_000, 400_000, 1_900_000
"""In z3's resource count, and within what the checker allows the same procedure."""

_COUNT_PER_UNIT = 4_000
_LARGEST = 200


def is_algebraic(goal: Sign) -> bool:
    return all(
        atom.kind in ("var", "root") or not atom.variables
        for form in (goal.form, *goal.region.facts)
        for atom in form.all_atoms
    )


def by_solver(context: Context, goal: Sign, effort: int = SMALL_EFFORT) -> Iterator[Plan]:
    """Ask z3. A model is a counterexample if the atoms' real values bear it out."""
    try:
        factor = to_core(goal)
        problem = counterexample_problem(replace(goal, form=goal.form * factor))
    except Rejected:
        return
    if goal.form.size > _LARGEST or (problem.text, effort) in context.tried:
        return
    import z3

    scope = z3.Context()
    expand = z3.With(z3.Tactic("simplify", scope), som=True, ctx=scope)
    solver = z3.Then(expand, "qfnra-nlsat", ctx=scope).solver()
    solver.set(rlimit=effort, ctrl_c=False, timeout=int(min(remaining(), 1e6) * 1000) + 1)
    solver.from_string(problem.text)
    answer = solver.check()
    context.work.spend(20 + solver.statistics().get_key_value("rlimit count") / _COUNT_PER_UNIT)
    if answer == z3.unsat:
        step = Plan("solver", is_finished=True)
        yield step if factor == ONE else scale(factor, step)
    context.tried.add((problem.text, effort))
    if answer == z3.sat:
        context.tried.update((problem.text, more) for more in (SMALL_EFFORT, FULL_EFFORT))
        fixed = _model_point(problem, solver.model())
        for point in sample(goal.region, goal.form.variables, 2, context.work, fixed):
            if has_sign(goal.form, point, ANY - goal.wanted):
                raise Counterexample(point)


def to_core(goal: Sign) -> Form:
    """The positive multiplier that rids the form of the factors whose sign is known."""
    if goal.form.is_zero:
        return ONE
    settled, unsettled = goal.region.unsettled(goal.form)
    factor = product(base**count for base, count in unsettled) * min(settled) / goal.form
    return factor if factor.variables and goal.region.signs(factor) == POSITIVE else ONE


def _model_point(problem: AlgebraicSystem, model: Any) -> dict[str, Form]:
    values = {str(symbol): model[symbol] for symbol in model.decls()}
    point: dict[str, Form] = {}
    for atom, symbol in problem.names.items():
        if symbol not in values or len(atom.variables) != 1 or atom.variables <= point.keys():
            continue
        (name,), step = atom.variables, problem.steps[atom]
        with suppress(Rejected):
            value = _number(values[symbol])
            if atom.kind == "var":
                point[name] = power(value, 1 / step, constant_signs)
            elif atom.kind == "exp":
                equation = atom.argument * step - logarithm(value, constant_signs)
                point.update((name, x) for x in solutions(equation, name, constant_signs))
    return point


def _number(value: Any) -> Form:
    """z3's number: exact if it is rational or a square root, and otherwise very near."""
    if hasattr(value, "as_fraction"):
        return lift(value.as_fraction())
    near = value.approx(60).as_fraction()
    coefficients = [coefficient.as_fraction() for coefficient in value.poly()]
    if len(coefficients) != 3:
        return lift(near)
    c, b, a = coefficients
    centre: Fraction = -b / (2 * a)
    spread = power(lift(centre**2 - c / a), Fraction(1, 2), constant_signs)
    return centre + spread * (1 if near > centre else -1)


def multiples_of_facts(context: Context, goal: Sign) -> Iterator[Plan]:
    """Subtract the multiple of a fact that cancels one of the form's transcendental terms."""
    if goal.wanted not in (POSITIVE, NONNEGATIVE):
        return
    top = goal.form.numerator
    for fact, known in goal.region.facts.items():
        if known == NONZERO or (any(map(fact.affine, fact.variables)) and len(fact.all_atoms) == 1):
            continue
        for key, coefficient in fact.top.items():
            if key in top.top and any(atom.kind != "var" and atom.variables for atom, _ in key):
                part = fact * Form({(): top.top[key] / coefficient}) / goal.form.denominator
                sign = goal.region.signs(part)
                if sign <= NONNEGATIVE:
                    known = POSITIVE if sign == POSITIVE else NONNEGATIVE
                    yield tentative(Plan("addend", {"part": part, "known": known}))
                    break
