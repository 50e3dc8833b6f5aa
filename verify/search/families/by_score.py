"""H written through the best score, where its normal form in η would be too long to prove."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.search.calculus.assumptions import Assumptions, by_substitution, rewritten
from verify.search.families.family import Family
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import eq, forall, lam
from verify.search.wording import readable
from verify.trusted.expr import ONE, Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable
from verify.trusted.reals.elementary import Evaluation, Oracle

_HOLE = variable("hole·")


@dataclass(frozen=True)
class Place:
    """A score, and the power that each exponential in H comes to there."""

    score: Expr
    powers: tuple[tuple[Expr, Expr], ...]

    @staticmethod
    def of(H: Expr, margin: str, score: Expr, signs: Oracle) -> "Place":
        logarithms = [node for node in score.walk() if node.op == "log"]
        found = [node for node in H.walk() if node.op == "exp" and margin in node.variables]
        powers = []
        for old in (node.substitute({margin: score}) for node in found if len(logarithms) == 1):
            exponent = readable(Evaluation(signs).form(old.args[0] / logarithms[0]), signs)
            if logarithms[0] not in exponent.walk():
                (base,) = logarithms[0].args
                powers.append((old, base if exponent == ONE else base**exponent))
        return Place(score, tuple(powers))

    def formula(self, H: Expr, margin: str) -> Expr:
        powers = dict(self.powers)
        return H.substitute({margin: self.score}).rewrite(lambda node: powers.get(node, node))

    def written(
        self, known: Assumptions, H: Term, at: Callable[[Term], Term] = lambda term: term
    ) -> Theorem:
        """⊢ H at this score is its `formula`."""
        equations = [known.prove(at(eq(to_term(old), to_term(new)))) for old, new in self.powers]
        plain = H
        for equation in equations:
            plain = derived.replace(plain, *equation.formula.args)
        return by_substitution(eq(H, plain), equations, rules.decide)


@dataclass(frozen=True)
class ByScore:
    """H as a function of the best score. Its normal form is much shorter than that in η."""

    H: Expr
    link: Expr
    at_eta: Place
    at_theta: Place

    def in_eta(self, family: Family, known: Assumptions) -> Theorem:
        """The best score's risk is H, as it is written in η."""
        eta, x = variable(family.eta), variable(family.margin)
        identity = eq(family.risk(eta)(x), to_term(self.H))
        general = known.prove(forall(x, identity, where=eq(to_term(self.link), eta)))
        there = derived.specialise(general, to_term(self.at_eta.score))
        risk = rules.modus_ponens(there, known.prove(there.formula.args[0]))
        return _chained(risk, self.at_eta.written(known, risk.formula.args[1]))

    def in_theta(self, family: Family, known: Assumptions) -> Theorem:
        """H as it is written in η, at η = (1 + θ)/2, is H as it is written in θ."""
        eta, theta = variable(family.eta), variable(family.theta)
        H, new = lam(variable(family.margin), to_term(self.H)), to_term(self.at_theta.score)
        old = lam(eta, to_term(self.at_eta.score))((1 + theta) / 2)
        same = rules.modus_ponens(rules.congruence(H, old, new), known.prove(eq(old, new)))
        before = self.at_eta.written(known, H(old), lambda term: lam(eta, term)((1 + theta) / 2))
        return _chained(_chained(_reversed(before), same), self.at_theta.written(known, H(new)))


def _chained(first: Theorem, second: Theorem) -> Theorem:
    """From a = b and b = c: a = c."""
    (a, b), c = first.formula.args, second.formula.args[1]
    return first if b == c else rewritten(first, lam(_HOLE, eq(a, _HOLE)), second)


def _reversed(equation: Theorem) -> Theorem:
    a, b = equation.formula.args
    return (
        equation
        if a == b
        else rewritten(rules.decide(eq(a, a)), lam(_HOLE, eq(_HOLE, a)), equation)
    )
