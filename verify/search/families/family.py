"""A margin loss with parameters: in the kernel's terms, and in floating point for screening."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from verify.search.calculus.assumptions import Assumptions
from verify.search.cells import Member
from verify.search.multiclass.numeric import Floats, evaluate
from verify.search.regions import ParameterRange
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import lam
from verify.search.theory import definition
from verify.trusted.expr import Expr, all_of
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

SIDE_EFFORT = 1_000
"""Of the inequality prover, on a step of a question other than calibration."""
_DRAWS, _KEPT, _HALVINGS = 1_000, 16, 10
_SCORES = np.unique(np.concatenate([np.geomspace(1e-4, 1e4, 81), np.linspace(0, 8, 65)[1:]]))
_TOLERANCE = 1e-10


class Family:
    """φ as a function of the margin, with the parameters free. One loss has no parameters."""

    def __init__(self, loss: Expr, margin: str, within: ParameterRange) -> None:
        self.loss, self.margin, self.range = loss, margin, within
        self.phi = lam(variable(margin), to_term(loss))
        self.eta, self.theta = self._unused("eta"), self._unused("theta")
        self.known = Assumptions(within.given)

    def at(self, score: Expr) -> Expr:
        return self.loss.substitute({self.margin: score})

    def _unused(self, name: str) -> str:
        while name in (self.margin, *self.range.parameters):
            name += "_"
        return name

    def says(self, notion: str, *more: Term) -> Term:
        """A notion of the theory, such as `calibrated`, applied to φ."""
        return definition(notion)(self.phi, *more)

    def risk(self, eta: Term) -> Term:
        """The conditional risk at η, written out as a function of the score."""
        score = variable(self.margin)
        return lam(score, eta * self.phi(score) + (1 - eta) * self.phi(-score))

    def assuming(self, conditions: Sequence[Expr]) -> Assumptions:
        return self.known.assuming(*map(to_term, conditions))

    def prove_loss(self, known: Assumptions) -> Theorem:
        """`loss(φ)`. The inequality checker accepts it only where the formula is defined."""
        law = rules.unfold(self.says("loss"))
        return rules.modus_ponens(law, self.never_negative or known.prove(law.formula.args[1]))

    @cached_property
    def never_negative(self) -> Theorem | None:
        return self.known.attempt(rules.unfold(self.says("loss")).formula.args[1])


class Sample:
    """Some members that meet conditions, a row for each, with positive scores along the row."""

    def __init__(
        self, family: Family, conditions: Sequence[Expr], member: Member, marks: Sequence[Expr] = ()
    ) -> None:
        self.family, self.conditions = family, conditions
        points = _draw(all_of(*family.range.conditions, *conditions), member)
        self.values = dict(zip(member, points.T[:, :, None], strict=True))
        rows = np.zeros((len(points), 1))
        special = [np.abs(self.of(m)) * near + rows for m in marks for near in (0.999, 1, 1.001)]
        self.scores: Floats = np.hstack([_SCORES + rows, *special])
        self.scores[~(self.scores > 0)] = 1

    def of(self, formula: Expr, **more: Any) -> Any:
        return evaluate(formula, {**self.values, **more})

    def loss(self, scores: Any) -> Any:
        return self.of(self.family.loss, **{self.family.margin: scores}) + 0 * scores

    def loss_at(self, score: Expr, **more: Any) -> Any:
        return self.loss(self.of(score, **more) + 0 * self.scores[:, :1])


def _draw(condition: Expr, member: Member) -> Floats:
    """The member, some points around it, and some that lie close to the edge of the condition."""

    def holds(points: Floats) -> Any:
        return evaluate(condition, dict(zip(member, points.T, strict=True))) & np.full(
            len(points), True
        )

    generator, shape = np.random.default_rng(0), (_DRAWS, len(member))
    centre = np.array([[evaluate(value, {}) for value in member.values()]], dtype=float)
    steps = generator.normal(size=shape) * 10 ** generator.uniform(-2, 1, shape)
    # A cell may pin a parameter, so each is often left as it is.
    points = np.unique(centre + np.where(generator.random(shape) < 1 / 4, 0, steps), axis=0)
    generator.shuffle(points)
    inside, outside = points[holds(points)][:_KEPT], points[~holds(points)][:_KEPT]
    near, far = (ends[: min(len(inside), len(outside))] for ends in (inside, outside))
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        within = holds(middle)[:, None]
        near, far = np.where(within, middle, near), np.where(within, far, middle)
    return np.vstack([centre, inside, near])


def at_least(left: Any, right: Any) -> Any:
    """Elementwise, but for rounding. An overflow is no evidence against it."""
    with np.errstate(all="ignore"):
        return ~(left < right - _TOLERANCE * (1 + np.abs(right)))


def exceeds(left: Any, right: Any) -> Any:
    return ~at_least(right, left)
