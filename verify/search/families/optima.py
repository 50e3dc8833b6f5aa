"""Bounds on H and ψ of a family, from a trial score that is a formula in η and the parameters."""

from dataclasses import dataclass

from verify.search.calculus.algebra import switch
from verify.search.calculus.assumptions import Assumptions
from verify.search.calculus.derivatives import derivative, slope
from verify.search.calculus.shapes import convexity, limit, monotone
from verify.search.families.arguments import in_score
from verify.search.families.family import Family
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q, between, forall, lam
from verify.search.theory import definition
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, body_at, variable

_FAR = 64


def in_unit(known: Assumptions, value: Term) -> Theorem:
    law = rules.unfold(definition("unit")(value))
    return rules.modus_ponens(law, known.prove(law.formula.args[1]))


def _setting(family: Family, known: Assumptions, eta: Term) -> tuple[Theorem, Theorem]:
    return family.prove_loss(known), in_unit(known, eta)


@dataclass(frozen=True)
class Score:
    """A score that is given by a formula."""

    formula: Expr
    link: Expr | None = None
    """For a stationary score, the η at which each score is stationary."""

    def bounds(self, family: Family, known: Assumptions, eta: Term, b: Term) -> Theorem:
        """H(η) ≤ b"""
        values = {"phi": family.phi, "eta": eta, "s": to_term(self.formula), "b": b}
        return known.apply("calibration.h-by-score", *_setting(family, known, eta), **values)

    def attains(
        self, family: Family, known: Assumptions, eta: Term, b: Term, *steps: Theorem
    ) -> Theorem:
        """It is a minimiser, and H(η) = b."""
        s, risk, x = to_term(self.formula), family.risk(eta), known.fresh("x", family.phi, eta)

        def stationary() -> Theorem:
            right, left = (derivative(known, family.phi, at) for at in (s, -s))
            premises = convexity(known, family.phi), in_unit(known, eta), right, left
            values = {"phi": family.phi, "eta": eta, "s": s, "a": slope(right), "b": slope(left)}
            return known.apply("calibration.stationary-is-best", *premises, **values)

        def by_link() -> Theorem:
            found, g = (
                derivative(known, family.phi, x),
                lam(variable(family.margin), to_term(self.link or self.formula)),
            )
            premises = rules.generalise(x, found), monotone(known, g)
            values = {"phi": family.phi, "eta": eta, "s": s, "g": g, "h": lam(x, slope(found))}
            return known.apply("calibration.link-is-best", *premises, **values)

        if self.link is None:
            least = known.prove(forall(x, risk(x) >= risk(s)))
        else:
            least = stationary() if switch(risk(x), x) else by_link()
        premises = [least, *steps, *_setting(family, known, eta)]
        return known.apply("calibration.best-score", *premises, phi=family.phi, eta=eta, s=s, b=b)

    def __str__(self) -> str:
        return str(self.formula)


class _Unwritten:
    """A score or a limit that has no formula. Its risk is H if none does better."""

    def bounds(self, family: Family, known: Assumptions, eta: Term, b: Term) -> Theorem:
        raise NotImplementedError

    def attains(
        self, family: Family, known: Assumptions, eta: Term, b: Term, *steps: Theorem
    ) -> Theorem:
        below = self.bounds(family, known, eta, b)
        return known.apply("calibration.h-by-floor", below, *steps, phi=family.phi, eta=eta, b=b)


@dataclass(frozen=True)
class Limit(_Unwritten):
    """Scores that tend to +∞, with the limits of the loss at +∞ and at −∞."""

    right: Expr
    left: Expr

    def bounds(self, family: Family, known: Assumptions, eta: Term, b: Term) -> Theorem:
        phi, a, c = family.phi, to_term(self.right), to_term(self.left)
        premises = *_setting(family, known, eta), limit(known, phi, a), limit(known, phi, c, -1)
        return known.apply("calibration.h-by-limits", *premises, phi=phi, eta=eta, a=a, b=b, c=c)

    def __str__(self) -> str:
        return "scores tending to +∞"


@dataclass(frozen=True)
class Solution(_Unwritten):
    """The score at which a function of it, such as atan, takes a value."""

    function: Expr
    value: Expr

    def bounds(self, family: Family, known: Assumptions, eta: Term, b: Term) -> Theorem:
        g = lam(variable(family.margin), to_term(self.function))
        t = known.fresh("t", g, eta, b)
        found = derivative(known, g, t)
        smooth = known.introducing(
            forall(t, found.formula, where=between(0, t, _FAR)), lambda *_: found
        )
        values = {
            "g": g,
            "h": lam(t, slope(found)),
            "a": Q(0),
            "b": Q(_FAR),
            "m": to_term(self.value),
        }
        exists = known.apply("calculus.takes-value", smooth, **values)
        there = known.assuming(body_at(exists.formula, t))
        return rules.obtain(t, exists, Score(to_expr(t)).bounds(family, there, eta, b))

    def __str__(self) -> str:
        return f"the score at which {self.function} = {self.value}"


Trial = Score | Limit | Solution


def psi_by_rival(family: Family, known: Assumptions, rival: Expr, theta: Term) -> Theorem:
    """ψ(θ) is the rival's risk less H, if that score is the best of the wrong sign at every η."""

    def tactic(within: Assumptions, goal: Term) -> Theorem:
        return within.prove(goal) if within is known else in_score(within, goal)

    premises = family.prove_loss(known), in_unit(known, theta)
    values = {"phi": family.phi, "s": to_term(rival), "theta": theta, "eta": (1 + theta) / 2}
    return known.apply_by(tactic, "psi.fixed-rival", *premises, **values)


def psi_throughout(family: Family, known: Assumptions, g: Term, inside: Theorem) -> Theorem:
    """`psi_at_least(φ, g)`, from ψ(θ) ≥ g(θ) under the assumptions 0 < θ < 1."""
    theta = variable(family.theta)
    goal = forall(theta, inside.formula, where=[theta > 0, theta < 1])
    premises = family.prove_loss(known), known.introducing(goal, lambda *_: inside)
    return known.apply("psi.bound-at-ends", *premises, phi=family.phi, g=g, c=64 * abs(g(1)))
