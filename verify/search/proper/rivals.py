"""Prove that a loss is not proper: at one p, other scores do at least as well as log p."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from verify.problem import Problem
from verify.read.code.numbers import evaluate, precise
from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import Assumptions, by_substitution, substituted
from verify.search.proper.question import Question
from verify.search.proper.witness import Rival
from verify.search.tactics import derived
from verify.search.tactics.elementary import log, to_term
from verify.search.tactics.language import eq, implies, lam
from verify.search.targets import steps
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX, VECTOR
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, num, var
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, body_at, substitute, variable

SHIFT = var("c")
_RIVAL = variable("rival·", VECTOR)
_STEPS = tuple(Fraction(2) ** n for n in (0, -1, -3, -6, -12, 2, 7))
_SHIFTS = (0, 1, -1, 2, -2, 4, -4, 8, -8, 16, -16, 40, -40)
_RARE = (2, 4, 8, 16, 50)
_ROUNDING = precise.mpf(10) ** -74
_MOST_PROOFS = 2
_EFFORT = 700


def refute_proper(question: Question) -> tuple[Answer, Rival] | None:
    for rival in islice(_rivals(question.problem), _MOST_PROOFS):
        with suppress(Rejected):
            return settled(question.proper, _refutation(question, rival), str(rival)), rival
    return None


def _distributions(size: int) -> Iterator[tuple[Fraction, ...]]:
    """Plain ones first, and then ones with a rare class, which a clip at 1e-7 gets wrong."""
    ramps = [(1, 3), (9, 1)] if size == 2 else [range(size, 0, -1), range(1, size + 1)]
    for weights in ramps:
        yield tuple(Fraction(weight, sum(weights)) for weight in weights)
    for digits in _RARE:
        rare = Fraction(1, 10**digits)
        common = [(1 - rare) / (size - 1)] * (size - 1)
        yield from ((*common, rare), (rare, *common))


def _truthful(p: Sequence[Fraction], problem: Problem, shift: Expr) -> list[Expr]:
    """The scores whose link is p."""
    if len(problem.scores) == 1:
        return [expr.log(p[1] / p[0])]
    return [expr.log(share) + shift for share in p]


def _rivals(problem: Problem) -> Iterator[Rival]:
    for p in _distributions(problem.labels):
        if (scores := _Search(problem, p).best_rival()) is not None:
            yield Rival(p, tuple(scores))


class _Search:
    """In 80 digits, among moves of one score away from the truthful ones."""

    def __init__(self, problem: Problem, p: Sequence[Fraction]) -> None:
        self._problem, self._p = problem, p
        self._weights = [evaluate(num(share), {}) for share in p]
        self._logs = [evaluate(score, {}) for score in _truthful(p, problem, expr.ZERO)]

    def _risk(self, shift: Any, move: Sequence[Fraction] | None = None) -> Any:
        moves = [float(step) for step in move or [Fraction(0)] * len(self._logs)]
        scores = [own + shift + step for own, step in zip(self._logs, moves, strict=True)]
        values, known = dict(zip(self._problem.scores, scores, strict=True)), dict[Expr, Any]()
        losses = [evaluate(loss, values, known) for loss in self._problem.surrogate]
        risk = precise.fdot(self._weights, losses)
        return precise.inf if precise.isnan(risk) else risk

    def _moves(self) -> Iterator[list[Fraction]]:
        size = len(self._logs)
        for k in sorted({0, size - 1}):
            for step in (side * step for step in _STEPS for side in (1, -1)):
                move = [step * (j == k) for j in range(size)]
                move[k - 1] -= step if self._problem.constraints else 0
                yield move

    def _least_shift(self) -> Any:
        middle: float = min(_SHIFTS, key=self._risk)
        for halving in range(14):
            step = max(1, abs(middle) / 2) / 2**halving if halving < 4 else 2.0 ** (3 - halving)
            middle = min((middle, middle - step, middle + step), key=self._risk)
        return middle

    def best_rival(self) -> list[Expr] | None:
        shifts: Sequence[Any] = [0]
        if self._problem.constraints:
            shifts = [-sum(self._logs) / len(self._logs)]
        elif self._logs[1:] and any(
            abs(self._risk(c) - self._risk(0)) > _ROUNDING for c in (1, -9)
        ):
            shifts = [self._least_shift(), *_SHIFTS]
        level = self._risk(shifts[0])
        gains = {tuple(move): level - self._risk(shifts[0], move) for move in self._moves()}
        most = max(gains.values())
        if not (precise.isfinite(level) and most >= -_ROUNDING):
            return None
        move = next(move for move, gain in gains.items() if gain >= most / 8 - _ROUNDING)
        # The move is made from the best shift, unless there is none or all are alike.
        shift = num(Fraction(shifts[0])) if shifts[1:] and abs(shifts[0]) < max(_SHIFTS) else SHIFT
        truthful = _truthful(self._p, self._problem, shift)
        return [_plus(own, step) for own, step in zip(truthful, move, strict=True)]


def _plus(score: Expr, step: Fraction) -> Expr:
    if score.op == "add" and score.args[1].op == "num":
        score, step = score.args[0], step + score.args[1].value
    return score + step if step > 0 else score - -step if step else score


def _full_support(question: Question, p: Sequence[Fraction]) -> Theorem:
    weights, size = steps.vector(p), question.size
    simplex = rules.decide(question.stated_simplex(p), steps.simplex(size, weights))
    positive = steps.decide_each(size, lam(INDEX, weights(INDEX) > 0))
    return steps.folded(question.full_support(p), steps.conjoin(simplex, positive))


def _forced(
    question: Question, p: Sequence[Fraction], scores: Term, gives: Theorem
) -> list[Theorem]:
    """From a link that gives p: what each score equals."""
    support, weights = _full_support(question, p), steps.vector(p)
    if question.has_one_score:
        law = steps.cited("proper.sigmoid-scores", support, q=weights, f=scores)
        return [rules.decide(eq(scores(0), log(p[1]) - log(p[0])), law, gives)]
    found = []
    for k, share in enumerate(p):
        premises = support, gives, steps.is_label(question.size, k)
        law = steps.cited(
            "proper.softmax-scores", *premises, K=question.K, q=weights, f=scores, a=k
        )
        found.append(rules.decide(eq(scores(k), log(share) + law.formula.args[1].args[1]), law))
    return found


def _refutation(question: Question, rival: Rival) -> Theorem:
    p, weights = rival.probabilities, steps.vector(rival.probabilities)
    law = steps.cited("proper.rival", **question.setting, q=weights, link=question.link)
    where, beaten = body_at(law.formula.args[0].args[1], SCORES).args
    allowed, gives = steps.supposing(*where.args)
    forced = _forced(question, p, SCORES, gives)
    known, shift, value = Assumptions(effort=_EFFORT), to_term(SHIFT), forced[0].formula.args[1]
    value = shift if question.has_one_score else value.args[1]
    entries = [substitute(to_term(score), {shift: value}) for score in rival.scores]
    scores = steps.vector(entries)
    inside, no_worse, differs = body_at(beaten, scores).args

    def for_any_shift(goal: Term) -> Theorem:
        at_shift = substituted(allowed, forced)
        general = derived.replace(implies(at_shift.formula, goal), value, shift)
        law = known.prove(general if question.problem.constraints else general.args[1])
        proved = steps.at(steps.for_all([shift], law), value)
        return rules.modus_ponens(proved, at_shift) if question.problem.constraints else proved

    compared = lam(_RIVAL, lam(SCORES, question.risk(p))(_RIVAL) <= question.risk(p))
    plain = by_substitution(question.risk(p, entries) <= question.risk(p), forced, for_any_shift)
    looked_up = steps.to_vector(compared, entries, plain)
    means = [steps.at(question.mean_loss(p), own) for own in (scores, SCORES)]
    gains = by_substitution(no_worse, means, lambda _: looked_up)

    # Were the rival's link p too, it would differ from log p by a shift alone.
    supposed = _forced(question, p, scores, rules.assume(differs.args[0]))
    log_odds = eq(log(p[1] / p[0]), log(p[1]) - log(p[0]))
    odds = [known.prove(log_odds)] if question.has_one_score else []
    links = [rules.discharge(differs.args[0], equation) for equation in supposed]
    parts = rules.decide(inside, allowed, *forced), gains, rules.decide(differs, *links, *odds)
    example = derived.exhibit(beaten, [scores], steps.conjoin(*parts))
    everywhere = steps.for_all([SCORES], example, where.args)
    return steps.detach(law, _full_support(question, p), everywhere)
