"""Find the loss vectors that span S, by cutting the chamber until z3 confirms every corner."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import z3

from verify.search.multiclass.steps import Step, optimum_step, texts
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.multiclass.polyhedral import Chamber, picks_wrong, sorted_losses
from verify.trusted.multiclass.relaxation import Relaxation
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector
from verify.trusted.solver import remaining

_LONGEST_MILLISECONDS = 10**9
_GRACE = 50  # milliseconds, so that the time limit is noticed before the solver's own


def find_scores(
    surrogate: Surrogate, *conditions: Expr, least: Expr | None = None
) -> Vector | None:
    """Scores that meet the conditions, with `least` as small as z3 can make it.

    Unless the conditions are piecewise linear, only the answer None can be relied on.
    """
    problem = Relaxation(surrogate, *conditions)
    objective = "" if least is None else f"(minimize {problem.term(least)})"
    # A context of its own makes the model independent of what was solved before.
    context = z3.Context()
    solver: Any = z3.Optimize(ctx=context) if objective else z3.SimpleSolver(ctx=context)
    solver.set("timeout", int(min(1000 * remaining(), _LONGEST_MILLISECONDS)) + _GRACE)
    solver.from_string(problem.linear_text + objective)
    answer = solver.check()
    if answer == z3.unknown:
        raise Rejected("the solver gave no answer")
    if answer == z3.unsat:
        return None
    values = (solver.model().eval(z3.Real(f.name, context), True) for f in surrogate.scores)
    return tuple(value.as_fraction() for value in values)


class _Envelope:
    """The scores found so far, and the least risk at the distributions already solved."""

    def __init__(self, surrogate: Surrogate) -> None:
        self.surrogate = surrogate
        origin = (Fraction(0),) * surrogate.classes
        self.points = {origin: sorted_losses(surrogate, origin)}
        self._solved: set[Vector] = set()

    def least_risk(self, p: Vector) -> Fraction:
        if p not in self._solved:
            risk = self.surrogate.risk(p)
            for _ in range(8):
                better = find_scores(self.surrogate, risk < self._bound(p), least=risk)
                if better is None:
                    break
                self.points[better] = sorted_losses(self.surrogate, better)
            else:
                raise Rejected("the least risk is approached at a jump, and not attained")
            self._solved.add(p)
        return self._bound(p)

    def _bound(self, p: Vector) -> Fraction:
        return min(
            sum((a * b for a, b in zip(p, z, strict=True)), Fraction(0))
            for z in self.points.values()
        )

    def corners(self, size: int) -> Iterator[tuple[Vector, Fraction]]:
        """The corners one by one, so that a violation ends the search early."""
        chamber = Chamber(size, next(iter(self.points.values())))
        used, seen = 1, set()
        while True:
            for losses in list(self.points.values())[used:]:
                chamber.cut(losses)
            used = len(self.points)
            fresh = [c for c in chamber.corners(self.surrogate.classes) if c[0] not in seen]
            if not fresh:
                return
            p, bound = fresh[0]
            if self.least_risk(p) == bound:
                seen.add(p)
                yield p, bound

    def wrong_scores(self, p: Vector, size: int, rule: str, gap: Fraction) -> Vector | None:
        surrogate = self.surrogate
        nearly_optimal = surrogate.risk(p) <= self.least_risk(p) + gap
        return find_scores(surrogate, nearly_optimal, picks_wrong(surrogate, p, size, rule, gap))

    def decide(self, size: int, rule: str) -> Step:
        """A witness against `rule` among the first `size` classes, or a proof that it has none."""
        # A witness reads best with distinct probabilities, which corners seldom have.
        weights = [max(0, 2 * size - 1 - k) * (k < size) for k in range(self.surrogate.classes)]
        plain = tuple(Fraction(weight, sum(weights)) for weight in weights)
        if scores := self.wrong_scores(plain, size, rule, Fraction(0)):
            return optimum_step(plain, Ray.point(scores))
        gap = Fraction(1, 1000)
        for p, _ in self.corners(size):
            while self.wrong_scores(p, size, rule, gap):
                if scores := self.wrong_scores(p, size, rule, Fraction(0)):
                    return optimum_step(p, Ray.point(scores))
                if gap.denominator.bit_length() > 3000:
                    raise Rejected("a wrong class is approached at a jump, and not attained")
                gap *= gap
        points = [texts(point) for point in self.points]
        return {"step": "corners", "size": size, "rule": rule, "points": points, "gap": str(gap)}


def polyhedral_steps(surrogate: Surrogate) -> Iterator[Step]:
    """Steps that settle both questions and every projection.

    A violation in one projection is a violation in all larger ones, so the search goes upwards and
    a loss that is not calibrated is mostly settled on two or three classes, whatever K is.
    """
    envelope = _Envelope(surrogate)
    admissible: list[Step] = []
    for size in range(2, surrogate.classes + 1):
        step = envelope.decide(size, "least loss")
        if step["step"] == "optimum":
            yield from (step, *admissible[-1:])
            return
        admissible.append(step)
    step = envelope.decide(surrogate.classes, "argmax")
    if step["step"] == "optimum":
        yield admissible[-1]
    yield step
