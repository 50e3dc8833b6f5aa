"""Prove which map recovers p from the minimiser of a separable loss, and what its link equals.

At a minimiser each partial derivative of the risk is 0, and these equations are linear in p.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import (
    Assumptions,
    by_substitution,
    relieved,
    rewritten,
    substituted,
)
from verify.search.calculus.derivatives import derivative
from verify.search.proper.maps import Equations, added
from verify.search.proper.question import Question
from verify.search.proper.shapes import X
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import all_of, between, eq, implies, lam, strictly_between
from verify.search.targets import steps
from verify.search.targets.bridge import WEIGHTS
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX, VECTOR
from verify.search.theory import definition
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, substitute, variable

_X, _MOVED, _RIVAL = to_term(X), variable("t·"), variable("rival·", VECTOR)
_EFFORT = 600


@dataclass(frozen=True)
class Map:
    """One formula for each label, and the answer that every minimiser obeys them."""

    formulas: tuple[Expr, ...]
    answer: Answer


def _by(law: Callable[..., Term], values: Sequence[Term], *premises: Theorem) -> Theorem:
    """The conclusion of a law of algebra, which is proved in variables."""
    names = [variable(f"x{n}·") for n in range(len(values))]
    return steps.detach(
        steps.at(steps.for_all(names, rules.decide(law(*names))), *values), *premises
    )


def _one_equation(q: Term, ones: Term, u: Term, h: Term, b: Term) -> Term:
    return implies(eq(q * u + ones * h, 0) & eq(ones, 1) & ~eq(u, 0) & eq(u * b, -h), eq(q, b))


def _with_multiplier(rate: Term, *values: Term) -> Term:
    q, ones, u, h, b, a, s, m = values
    stationary = eq(rate * (q * u + ones * h + s * m), 0)
    given = stationary & eq(ones, 1) & ~eq(u, 0) & eq(u * b, -h) & eq(u * a, -s)
    return implies(given, eq(q, b + m * a))


def _summed(m: Term, *values: Term) -> Term:
    q, b, a = values[0::3], values[1::3], values[2::3]
    lines = [eq(q[k], b[k] + m * a[k]) for k in range(len(q))]
    given = all_of(eq(added(q), 1), *lines, *(part > 0 for part in a))
    return implies(given, eq(1, added(b) + m * added(a)) & ~eq(added(a), 0))


def _normalised(proportional: bool, q: Term, b: Term, a: Term, m: Term, B: Term, A: Term) -> Term:
    given = [eq(q, b + m * a), eq(1, B + m * A) & ~eq(A, 0)]
    if proportional:
        return implies(all_of(*given, eq(b, 0) & eq(B, 0)), eq(q, a / A))
    return implies(all_of(*given), eq(q, b + (1 - B) / A * a))


class Recovery:
    def __init__(self, question: Question, equations: Equations) -> None:
        self._question, self._equations = question, equations
        self._known = Assumptions(effort=_EFFORT)
        best = definition("best_scores")(*question.setting.values(), WEIGHTS, SCORES)
        self._given = [question.full_support(), best]
        self._found: list[Theorem] = []
        """⊢ q(k) = its formula in the scores, for each label."""

    def probabilities(self) -> Map:
        """p, in the scores of a minimiser."""
        question, (support, _) = self._question, steps.supposing(*self._given)
        facts = derived.unfolded(support), steps.simplex(question.size, WEIGHTS)
        ones = rules.decide(eq(added(question.weights()), 1), *facts)
        self._found = self._by_multiplier(ones) if self._equations.softmax else self._directly(ones)
        formulas, words = self._equations.probabilities()
        entries, cases = list(map(question.term, formulas)), []
        for k, entry in enumerate(entries):
            raw = self._found[k].formula.args[1]
            if raw != entry:
                same = self._known.prove(eq(raw, entry))
                self._found[k] = rewritten(self._found[k], lam(_X, eq(WEIGHTS(k), _X)), same)
            turned = _by(
                lambda q, m: implies(eq(q, m), eq(m, q)), [WEIGHTS(k), entry], self._found[k]
            )
            cases.append(rewritten(turned, lam(_X, eq(_X, WEIGHTS(k))), steps.lookup(entries, k)))
        link = lam(SCORES, steps.vector(entries))
        return Map(tuple(formulas), self._answer(link, lam(WEIGHTS, WEIGHTS), cases, words))

    def link_of_minimiser(self) -> Map | None:
        """The softmax or the sigmoid of a minimiser, in p. It needs `probabilities`."""
        question = self._question
        if (guess := self._equations.link()) is None:
            return None
        formulas, words = guess
        shares = {to_term(name): WEIGHTS(k) for k, name in enumerate(self._equations.shares)}
        entries, cases = [substitute(to_term(formula), shares) for formula in formulas], []
        for k, entry in enumerate(entries):
            goal = eq(question.link(SCORES, k), entry)
            plain = by_substitution(goal, [question.link_at(k), *self._found], self._known.prove)
            cases.append(rewritten(plain, lam(_X, eq(goal.args[0], _X)), steps.lookup(entries, k)))
        value = lam(WEIGHTS, steps.vector(entries))
        return Map(tuple(formulas), self._answer(question.link, value, cases, words))

    def _answer(self, link: Term, value: Term, cases: list[Theorem], words: str) -> Answer:
        holds = lam(INDEX, eq(link(SCORES, INDEX), value(WEIGHTS, INDEX)))
        each = steps.each(self._question.size, holds, *cases)
        statement = definition("best_scores_give")(*self._question.setting.values(), link, value)
        proof = steps.folded(statement, steps.for_all([WEIGHTS, SCORES], each, self._given))
        return settled(statement, proof, words)

    def _stationary(self, k: int, rate: Term) -> Theorem:
        """⊢ rate = 0, if that is the derivative of the risk in score k."""
        question, (_, best) = self._question, steps.supposing(*self._given)
        both = derived.unfolded(best)
        least = steps.at(rules.conjunct(both, both.formula.args[1]), _RIVAL)
        least = rules.modus_ponens(least, rules.decide(least.formula.args[0]))
        least = substituted(least, [steps.at(question.mean_loss(), f) for f in (SCORES, _RIVAL)])
        entries = [_MOVED if j == k else score for j, score in enumerate(question.point)]
        moved = steps.at(steps.for_all([_RIVAL], least), steps.vector(entries))
        moved = steps.from_vector(lam(_RIVAL, least.formula), entries, moved)
        risk, at = lam(_MOVED, question.risk(None, entries)), SCORES(k)
        nearby = steps.for_all([_MOVED], moved, [between(at - 1, _MOVED, at + 1)])
        found = derivative(self._known, risk, at, rate)
        ends = {"a": at - 1, "b": at + 1}
        inside = rules.decide(strictly_between(at - 1, at, at + 1))
        return steps.cited("calculus.fermat", found, inside, nearby, g=risk, t=at, d=rate, **ends)

    def _throughout(self, k: int, *formulas: Term) -> list[Theorem]:
        """Formulas in `X`, proved at all its values, and then taken at coordinate k."""
        at = self._question.term(self._equations.coordinates[k])
        inside = [_X > 0, _X < 1] if self._equations.softmax else []
        found = []
        for formula in formulas:
            law = self._known.assuming(*inside).prove(formula)
            if inside:
                law = steps.for_all([_X], relieved(law, *steps.supposing(*inside)), inside)
                found.append(
                    steps.detach(steps.at(law, at), *map(self._known.prove, (at > 0, at < 1)))
                )
            else:
                found.append(steps.at(steps.for_all([_X], law), at))
        return found

    def _solved(self, k: int) -> list[Theorem]:
        """That the base and the scale of coordinate k solve its equation."""
        rows = self._equations.own, self._equations.every, self._equations.base
        u, h, b, a = (to_term(row[k]) for row in (*rows, self._equations.scale))
        scaled = [eq(u * a, -_X), a > 0] if self._equations.softmax else []
        return self._throughout(k, ~eq(u, 0), eq(u * b, -h), *scaled)

    def _terms(self, *rows: Sequence[Expr]) -> list[list[Term]]:
        return [list(map(self._question.term, self._equations.in_scores(row))) for row in rows]

    def _directly(self, ones: Theorem) -> list[Theorem]:
        """Each score has an equation of its own."""
        question, parts, whole, found = self._question, self._equations, ones.formula.args[0], []
        u, h, b = self._terms(parts.own, parts.every, parts.base)
        for k, q in enumerate(question.weights()[question.has_one_score :]):
            facts = [self._stationary(k, q * u[k] + whole * h[k]), ones, *self._solved(k)]
            found.append(_by(_one_equation, [q, whole, u[k], h[k], b[k]], *facts))
        if not question.has_one_score:
            return found

        def rest(p: Term, q: Term, b: Term) -> Term:
            return implies(eq(p + q, 1) & eq(q, b), eq(p, 1 - b))

        return [_by(rest, [*question.weights(), *b], ones, *found), *found]

    def _by_multiplier(self, ones: Theorem) -> list[Theorem]:
        """The shares add up to 1, so their equations have one more unknown, m."""
        parts, whole, q = self._equations, ones.formula.args[0], self._question.weights()
        assert parts.softmax
        u, h, b, a, s = self._terms(parts.own, parts.every, parts.base, parts.scale, [X] * len(q))
        pulls = [q[k] * u[k] + whole * h[k] for k in range(len(q))]
        m, rate, lines, positive = -added(pulls), as_term(parts.softmax.rate), [], []
        for k, pull in enumerate(pulls):
            *solved, above = self._solved(k)
            facts = [self._stationary(k, rate * (pull + s[k] * m)), ones, *solved]
            values = [q[k], whole, u[k], h[k], b[k], a[k], s[k], m]
            lines.append(_by(partial(_with_multiplier, rate), values, *facts))
            positive.append(above)
        columns = [value for row in zip(q, b, a, strict=True) for value in row]
        facts = [_by(_summed, [m, *columns], ones, *lines, *positive)]
        if parts.is_proportional:
            facts.append(rules.decide(eq(b[0], 0) & eq(added(b), 0)))
        law = partial(_normalised, parts.is_proportional)
        return [
            _by(law, [q[k], b[k], a[k], m, added(b), added(a)], line, *facts)
            for k, line in enumerate(lines)
        ]
