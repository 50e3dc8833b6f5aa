"""Refuse an ill-posed problem: no scores, an undefined loss, or a rule that falls through."""

from collections.abc import Mapping, Sequence

from verify.problem import Problem
from verify.read.names import quoted
from verify.search.targets.polyhedral.cells import (
    is_piecewise_linear,
    linear_formula,
    where_defined,
)
from verify.search.targets.polyhedral.minima import Landscape
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, TRUE, Expr, all_of, apply, log, num, var

_EFFORT, _FAR = 500, 1000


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
    # Some scores are always the greatest, which a solver needs exponential time to see.
    if problem.rule is not None and TRUE not in problem.rule and not problem.breaks_ties_anyhow:
        covered = apply("or", FALSE, *problem.rule)
        _require(covered, conditions, "the rule takes no decision", ": end it with `True`")
    if not problem.parameters and not all(map(is_piecewise_linear, problem.surrogate)):
        _refuse_unbounded(problem)


def refuse_undefined(problem: Problem) -> None:
    """Look for a cause of this kind when a problem was left open."""
    conditions = (*problem.parameter_range, *problem.constraints)
    costs = (cost for row in problem.target for cost in row)
    for formula in dict.fromkeys((*costs, *problem.surrogate, *problem.regions)):
        if not is_piecewise_linear(formula):
            same = formula | ~formula if formula.is_condition else apply("eq", formula, formula)
            _require(same, conditions, "", "")


def _refuse_unbounded(problem: Problem) -> None:
    """Look for a ray of scores along which a loss provably falls below any bound."""
    import numpy as np

    from verify.search.multiclass.numeric import evaluate
    from verify.search.reals import find_proof

    t, axes = var("t"), np.eye(len(problem.scores), dtype=int)
    rays = np.array([*axes, *(axes[1:] - axes[0]), *(axes - axes[-1]), axes.sum(axis=0)])
    rays = np.concatenate([rays, -rays])
    for y, loss in enumerate(problem.surrogate):
        near, far = (
            evaluate(loss, dict(zip(problem.scores, x * rays.T, strict=True)))
            for x in (30.0, 300.0)
        )
        for ray in rays[np.broadcast_to(far < near - 1, len(rays))][:3].tolist():
            scores = [linear_formula([entry], [t]) for entry in ray]
            falls = all_of(*problem.constraints, loss <= -log(t) / _FAR)
            there = falls.substitute(dict(zip(problem.scores, scores, strict=True)))
            if find_proof(there, [t >= _FAR], _EFFORT) is not None:
                raise InputError(
                    f"the surrogate is unbounded below: the loss for {problem.label(y)} falls"
                    f" without end at f = ({', '.join(map(str, scores))}) as t grows"
                )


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
