"""Counterexamples to calibration: class probabilities, and scores that minimise the risk."""

import math
from dataclasses import dataclass

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, Expr
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector, show
from verify.trusted.multiclass.terms import readable, tidy, total


@dataclass(frozen=True)
class Witness:
    """Scores that reach the least risk for each of several distributions.

    If no class is most likely under all the distributions, no prediction rule suits them all.
    With one distribution, the top score is on a wrong class, which refutes argmax alone.
    """

    distributions: tuple[Vector, ...]
    scores: tuple[Expr, ...]
    """Exact numbers, or formulas in n for a minimising sequence."""
    losses: tuple[Expr | float, ...]
    """The loss for each true label, or its limit, which may be infinite."""
    risk: Expr

    @property
    def is_sequence(self) -> bool:
        return any(score.variables for score in self.scores)

    def __str__(self) -> str:
        reaches = "approaches, as n grows," if self.is_sequence else "attains"
        where = " and for ".join(f"p = {show(p)}" for p in self.distributions)
        fault = (
            "no class is most likely in all of them"
            if len(self.distributions) > 1
            else "a class that is not most likely has the top score"
        )
        return (
            f"f = {show(self.scores)}, with losses {show(self.losses)}, {reaches} the least risk"
            f" {self.risk} for {where}, and {fault}"
        )

    def to_json(self) -> dict[str, object]:
        return {
            "probabilities": [[str(entry) for entry in p] for p in self.distributions],
            "scores": [str(score) for score in self.scores],
            "sequence": self.is_sequence,
            "losses": [str(loss) for loss in self.losses],
            "risk": str(self.risk),
        }


@dataclass(frozen=True)
class Optimum:
    """Scores that minimise the risk at p, and their limiting losses."""

    p: Vector
    ray: Ray
    losses: tuple[Expr | float, ...]
    risk: Expr
    units: tuple[Expr, Expr] = (ONE, ONE)
    """What a witness multiplies the scores and the losses by."""

    def _witness(self, *distributions: Vector) -> Witness:
        score, loss = self.units
        scores = tuple(f if score == ONE else readable(tidy(score * f)) for f in self.ray.scores)
        losses = tuple(_simplest(loss * z) if isinstance(z, Expr) else z for z in self.losses)
        return Witness(distributions, scores, losses, _simplest(loss * self.risk))

    def against_argmax(self) -> Witness | None:
        right = all(self.p[k] == max(self.p) for k in self.ray.leaders())
        return None if right else self._witness(self.p)

    def against_every_rule(self) -> Witness | None:
        """Exchanging the probabilities of two classes with equal losses keeps f optimal."""
        best = [a for a, entry in enumerate(self.p) if entry == max(self.p)]
        for b in range(len(self.p)):
            if b not in best and all(compare(self.losses[a], self.losses[b]) == 0 for a in best):
                exchanged = (
                    tuple(self.p[{a: b, b: a}.get(k, k)] for k in range(len(self.p))) for a in best
                )
                return self._witness(self.p, *exchanged)
        return None

    def violates(self, size: int) -> bool:
        """Whether the first `size` losses are a point at which S^(size) is not admissible."""
        losses = self.losses[:size]
        if any(self.p[size:]) or not all(isinstance(loss, Expr) for loss in losses):
            return False
        return any(
            self.p[b] < max(self.p) and all(compare(losses[b], other) <= 0 for other in losses)
            for b in range(size)
        )


def compare(a: Expr | float, b: Expr | float) -> int:
    """The sign of a - b, for exact constants and infinities."""
    if not (isinstance(a, Expr) and isinstance(b, Expr)):
        x, y = (0.0 if isinstance(value, Expr) else value for value in (a, b))
        return (x > y) - (x < y)
    difference = tidy(a - b)
    if difference.op == "num":
        return (difference.value > 0) - (difference.value < 0)
    from verify.trusted.reals.constants import sign

    return sign(difference)


def along(surrogate: Surrogate, p: Vector, ray: Ray) -> Optimum:
    """The limiting losses and risk of some scores. That none do better remains to be shown."""
    ray.require_feasible(surrogate)
    if len(p) != surrogate.classes or sum(p) != 1 or min(p) < 0:
        raise Rejected(f"{show(p)} is not a distribution on {surrogate.classes} classes")
    losses = tuple(ray.limit(loss) for loss in surrogate.losses)
    if -math.inf in losses or any(e and z == math.inf for e, z in zip(p, losses, strict=True)):
        raise Rejected("the risk has no finite limit along these scores")
    weighted = [entry * z for entry, z in zip(p, losses, strict=True) if isinstance(z, Expr)]
    return Optimum(p, ray, losses, tidy(total(weighted)))


def _simplest(value: Expr) -> Expr:
    if (value := tidy(value)).op == "num":
        return value
    from verify.trusted.reals.constants import simplify

    return simplify(value)
