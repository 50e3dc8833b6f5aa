"""Refuse an ill-posed problem: no scores, an undefined loss, or a rule that falls through."""

from collections.abc import Mapping, Sequence

from verify.problem import Problem
from verify.read.names import quoted
from verify.search.targets.polyhedral.cells import is_piecewise_linear, where_defined
from verify.search.targets.polyhedral.minima import Landscape
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, TRUE, Expr, all_of, apply, num

_EFFORT = 500


def refuse_ill_posed(problem: Problem) -> None:
    conditions = (*problem.parameter_range, *problem.constraints)
    if problem.parameter_range and _always(FALSE, problem.parameter_range):
        raise InputError("no values of the parameters meet all the conditions in `where`")
    if problem.constraints and _always(FALSE, conditions):
        raise InputError("no scores meet all the conditions in `where`")
    costs = (cost for row in problem.target for cost in row)
    for formula in (*problem.surrogate, *costs, *problem.regions):
        if is_piecewise_linear(formula) and (defined := where_defined(formula)) != TRUE:
            _require(defined, conditions, f"no branch of {quoted(formula)} applies", "")
    if problem.rule is not None and TRUE not in problem.rule:
        covered = apply("or", FALSE, *problem.rule)
        _require(covered, conditions, "the rule takes no decision", ": end it with `True`")


def refuse_undefined(problem: Problem) -> None:
    """Look for a cause of this kind when a problem was left open."""
    conditions = (*problem.parameter_range, *problem.constraints)
    costs = (cost for row in problem.target for cost in row)
    for formula in dict.fromkeys((*costs, *problem.surrogate, *problem.regions)):
        if not is_piecewise_linear(formula):
            same = formula | ~formula if formula.is_condition else apply("eq", formula, formula)
            _require(same, conditions, "", "")


def _always(statement: Expr, conditions: Sequence[Expr]) -> bool:
    if all(map(is_piecewise_linear, conditions)):
        return _linear_exception(statement, conditions) is None
    from verify.search.reals import find_proof

    return find_proof(statement, conditions, _EFFORT) is not None


def _linear_exception(statement: Expr, conditions: Sequence[Expr]) -> dict[str, Expr] | None:
    names = sorted(all_of(statement, *conditions).variables)
    landscape = Landscape(names, conditions)
    point = landscape.find(landscape.write(~statement))
    return None if point is None else dict(zip(names, map(num, point), strict=True))


def _require(statement: Expr, conditions: Sequence[Expr], fault: str, advice: str) -> None:
    """Raise InputError with a point at which the statement fails, if one is found."""
    if all(map(is_piecewise_linear, (statement, *conditions))):
        point = _linear_exception(statement, conditions)
    else:
        from verify.search.reals import decide
        from verify.trusted.reals.check import implication, undefined_part

        outcome = decide(statement, conditions, _EFFORT)
        point = outcome.witness
        if outcome.verdict == "undefined":
            part = undefined_part(implication(statement, conditions), point or {})
            fault = f"{quoted(part)} is undefined"
            advice = ": add a condition to `where` that leaves such scores out" if point else ""
    if point is not None:
        raise InputError(fault + _place(point) + advice)


def _place(point: Mapping[str, Expr]) -> str:
    return " at " * bool(point) + ", ".join(f"{name} = {value}" for name, value in point.items())
