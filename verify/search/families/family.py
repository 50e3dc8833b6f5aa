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

_DRAWS, _KEPT = 3_000, 24
_SCORES = np.unique(np.concatenate([np.geomspace(1e-4, 1e4, 81), np.linspace(0, 8, 65)[1:]]))
_TOLERANCE = 1e-10


class Family:
    """φ as a function of the margin, with the parameters free. One loss has no parameters."""

    def __init__(self, loss: Expr, margin: str, within: ParameterRange) -> None:
        self.loss, self.margin, self.range = loss, margin, within
        self.phi = lam(variable(margin), to_term(loss))
        self.known = Assumptions(within.given)

    def at(self, score: Expr) -> Expr:
        return self.loss.substitute({self.margin: score})

    def unused(self, name: str) -> str:
        """This name for a new variable, or a longer one if it is taken."""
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
        return rules.modus_ponens(law, self._never_negative or known.prove(law.formula.args[1]))

    @cached_property
    def _never_negative(self) -> Theorem | None:
        return self.known.attempt(rules.unfold(self.says("loss")).formula.args[1])


class Sample:
    """Some members that meet conditions, a row for each, with positive scores along the row."""

    def __init__(
        self, family: Family, conditions: Sequence[Expr], member: Member, marks: Sequence[Expr] = ()
    ) -> None:
        self.family = family
        generator = np.random.default_rng(0)
        values = {}
        for name, exact in member.items():
            centre = float(evaluate(exact, {}))
            steps = generator.normal(size=_DRAWS) * 10 ** generator.uniform(-2, 1, _DRAWS)
            # A cell may pin a parameter, so each is often left as it is.
            values[name] = centre + np.where(generator.random(_DRAWS) < 1 / 4, 0, steps)
            values[name][0] = centre
        inside = evaluate(all_of(*family.range.conditions, *conditions), values)
        kept = np.union1d(
            [0], np.flatnonzero(np.broadcast_to(inside, _DRAWS))[: _KEPT * bool(member)]
        )
        self.values = {name: column[kept, None] for name, column in values.items()}
        rows = np.zeros((len(kept), 1))
        special = [
            np.abs(self.of(mark)) * near + rows for mark in marks for near in (0.999, 1, 1.001)
        ]
        self.scores: Floats = np.hstack([_SCORES + rows, *special])
        self.scores[~(self.scores > 0)] = 1

    def of(self, formula: Expr, **more: Any) -> Any:
        return evaluate(formula, {**self.values, **more})

    def loss(self, scores: Any) -> Any:
        return self.of(self.family.loss, **{self.family.margin: scores}) + 0 * scores


def at_least(left: Any, right: Any) -> Any:
    """Elementwise, but for rounding. An overflow is no evidence against it."""
    with np.errstate(all="ignore"):
        return ~(left < right - _TOLERANCE * (1 + np.abs(right)))


def exceeds(left: Any, right: Any) -> Any:
    return ~at_least(right, left)
