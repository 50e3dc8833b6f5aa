"""Exact minimisation of a mean of piecewise-linear losses, convex or not.

z3 finds scores that beat the best so far, and a linear programme then slides them to the lowest
corner of their cell. There are finitely many cells.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.problem import Problem
from verify.search.targets.polyhedral.cells import Affine, Cell, Vector, combination, mean, value_at
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import TRUE, Expr, rational_value
from verify.trusted.solver import remaining

_OPERATORS = {
    **{"add": "+", "sub": "-", "neg": "-", "mul": "*", "div": "/", "eq": "=", "ne": "distinct"},
    **{"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "and": "and", "or": "or", "not": "not"},
}
_LONGEST_MILLISECONDS = 10**9
_GRACE_MILLISECONDS = 100  # so that the time limit is noticed before the solver's own


class TooLarge(InputError):
    """The problem is past a limit, which the message names."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"the surrogate is past the limits for piecewise-linear losses: {limit}")


class Unbounded(Exception):
    """The risk has no lower bound."""


@dataclass(frozen=True)
class Approach:
    """The scores limit + t·(start − limit), for 0 < t ≤ 1, along which every loss is linear.

    `losses` is what the losses tend to as t tends to 0. If that is attained, start is limit.
    """

    limit: Vector
    start: Vector
    losses: Vector
    start_losses: Vector

    @property
    def is_attained(self) -> bool:
        return self.start == self.limit


def number(value: Fraction | int) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _sum(weights: Iterable[Fraction], names: Iterable[str]) -> str:
    terms = (f"(* {number(w)} {name})" for w, name in zip(weights, names, strict=True) if w)
    return f"(+ 0.0 0.0 {' '.join(terms)})"


class Landscape:
    """The allowed scores of a problem, to be searched. Conditions are SMT-LIB text."""

    def __init__(self, scores: Sequence[str], constraints: Sequence[Expr]) -> None:
        import z3

        self.scores, self.constraints = tuple(scores), tuple(constraints)
        # A context of its own makes the models independent of what was solved before.
        self._context = z3.Context()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._names = [f"x{n}" for n in range(len(self.scores))]
        self._unknowns = [z3.Real(name, self._context) for name in self._names]
        self._declarations = "".join(f"(declare-const {name} Real)" for name in self._names)
        self._solver.from_string(self._declarations)
        self._written: dict[Expr, str] = {}
        for constraint in constraints:
            self._solver.from_string(f"(assert {self.write(constraint)})")

    def write(self, formula: Expr) -> str:
        if formula not in self._written:
            self._written[formula] = self._translated(formula)
        return self._written[formula]

    def _translated(self, formula: Expr) -> str:
        op = formula.op
        if op == "var":
            return self._names[self.scores.index(formula.name)]
        if op in ("true", "false"):
            return op
        if not formula.variables and not formula.is_condition:
            value = rational_value(formula)
            return number(Cell((), ()).value(formula) if value is None else value)
        args = [self.write(argument) for argument in formula.args]
        if op in _OPERATORS:
            return f"({_OPERATORS[op]} {' '.join(args)})"
        if op == "pow":
            return args[0]
        name = f"m{len(self._written)}"
        if op == "piecewise":
            chain = "0.0"
            for branch, test in reversed(list(zip(args[::2], args[1::2], strict=True))):
                chain = f"(ite {test} {branch} {chain})"
            law = f"(= {name} {chain})"
        else:
            # Stating the bounds outright spares the solver the cases wherever they suffice.
            args += [f"(- {args[0]})"] if op == "abs" else []
            over, under = ("<=", ">=") if op == "min" else (">=", "<=")
            bounds, reached = (" ".join(f"({r} {name} {a})" for a in args) for r in (over, under))
            law = f"(and {bounds} (or {reached}))"
        self._solver.from_string(f"(declare-const {name} Real) (assert {law})")
        return name

    def find(self, *conditions: str) -> Vector | None:
        """Allowed scores that meet the conditions, if there are any."""
        self._solver.push()
        self._solver.from_string("".join(f"(assert {condition})" for condition in conditions))
        found = self._solve(self._solver)
        self._solver.pop()
        return found

    def lowest(self, walls: Iterable[Affine], *objectives: Affine) -> Vector:
        """Where no wall is negative, the point that minimises each objective in turn."""
        import z3

        unknowns = [*self._names, "1.0"]
        lines = [f"(assert (>= {_sum(wall, unknowns)} 0.0))" for wall in walls]
        lines += [f"(minimize {_sum(form, unknowns)})" for form in objectives]
        programme = z3.Optimize(ctx=self._context)
        programme.from_string(self._declarations + "".join(lines))
        found = self._solve(programme)
        assert found is not None
        if z3.OptimizeObjective(programme, 0, False).lower_values()[0].as_string() != "0":
            raise Unbounded
        return found

    def _solve(self, solver: Any) -> Vector | None:
        import z3

        allowed = int(min(1000 * remaining(), _LONGEST_MILLISECONDS)) + _GRACE_MILLISECONDS
        solver.set("timeout", allowed)
        answer = solver.check()
        if answer == z3.unknown:
            raise Rejected("the solver gave no answer")
        if answer == z3.unsat:
            return None
        model = solver.model()
        return tuple(Fraction(model.eval(x, True).as_string()) for x in self._unknowns)


class Risks(Landscape):
    """The same, with the losses of a problem."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.scores, problem.constraints)
        self.problem = problem
        self._losses = [self.write(loss) for loss in problem.surrogate]

    def risk(self, p: Vector) -> str:
        return _sum(p, self._losses)

    def at(self, point: Vector) -> Approach:
        losses = tuple(map(Cell(self.scores, point).value, self.problem.surrogate))
        return Approach(point, point, losses, losses)

    def minimise(
        self, p: Vector, region: Expr = TRUE, below: Fraction | None = None, only: bool = False
    ) -> Approach | None:
        """The way to the infimum of the risk in a region, if that is below the given value.

        Ties lean towards a small sum of all the losses, unless `only` the risk is known to be
        bounded below.
        """
        best, inside = None, self.write(region)
        while True:
            beats = "true" if below is None else f"(< {self.risk(p)} {number(below)})"
            if (start := self.find(inside, beats)) is None:
                return best
            best = self._slide(p, region, start, only)
            below = mean(p, best.losses)

    def _slide(self, p: Vector, region: Expr, start: Vector, only: bool) -> Approach:
        cell, conditions = Cell(self.scores, start), (*self.constraints, region)
        forms = [cell.form(loss) for loss in self.problem.surrogate]
        for condition in conditions:
            cell.holds(condition)
        tie = [] if only else [combination([Fraction(1)] * len(forms), forms)]
        limit = self.lowest(cell.walls, combination(p, forms), *tie)
        losses = tuple(value_at(form, limit) for form in forms)
        there = Cell(self.scores, limit)
        if all(map(there.holds, conditions)) and self.at(limit).losses == losses:
            return Approach(limit, limit, losses, losses)
        return Approach(limit, start, losses, tuple(value_at(form, start) for form in forms))

    def attained(self, way: Approach, ps: Sequence[Vector], region: Expr = TRUE) -> Approach:
        """Scores that are as good under each distribution as the limit, if there are any."""
        if way.is_attained:
            return way
        bounds = (f"(<= {self.risk(p)} {number(mean(p, way.losses))})" for p in ps)
        point = self.find(self.write(region), *bounds)
        return way if point is None else self.at(point)
