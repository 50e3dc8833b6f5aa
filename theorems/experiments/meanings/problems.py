"""Generated targets, with a surrogate on a few scores and a rule, calibrated or not."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import fmpq

from theorems.analysis.subsequences import Z
from theorems.analysis.sums import VECTOR, K
from theorems.experiments.meanings.distributions import POINTS
from theorems.experiments.meanings.surrogates import Settling, by_index, finite_set, some_method
from theorems.experiments.meanings.targets import Problem, Regrets, Scores, safe_decisions
from theorems.experiments.meanings.vectors import Entries, Vector, first_fit, read, size_of, tops
from theorems.multiclass.definitions import C, M, Psi, argmax_calibrated, f, unconstrained
from theorems.multiclass.risks.distributions import mistake
from theorems.multiclass.surrogates.optima import vector
from theorems.symbols import RANDOM, c, epsilon, k, phi, s, t
from theorems.targets import margins, notions
from theorems.targets.improvement import xi
from theorems.targets.notions import L, N, rule
from theorems.targets.shared_minimiser import R
from theorems.targets.zero_one import zero_one_target
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import HALF, ONE, ZERO, Number, rationals
from verify.experiments.registry import generator, scene
from verify.experiments.values import Collection, Table
from verify.logic import REAL, eq, function, if_else, lam

_COSTS = rationals("1 0 2 1/2 -1")


@dataclass(frozen=True)
class _ByScores:
    """A function with a listed value at each of a few scores, and the first at any others."""

    scores: tuple[Vector, ...]
    values: tuple[Any, ...]

    def __call__(self, f: Entries) -> Any:
        seen = Vector(read(fmpq(len(self.scores[0].entries)), f))
        return self.values[self.scores.index(seen) if seen in self.scores else 0]

    def __str__(self) -> str:
        pairs = zip(self.scores, self.values, strict=True)
        return f"[{', '.join(f'{f} ↦ {value}' for f, value in pairs)}]"


def _target(builder: ValueBuilder, size: int) -> list[Vector]:
    """The 0-1 loss, with or without abstention, or any costs."""
    zero_one = [Vector(tuple(fmpq(int(y != k)) for y in range(size))) for k in range(size)]
    kind = builder.pick(("0-1", "abstain", "any")) if builder.mentions(N) else "0-1"
    if kind == "any":
        rows = range(builder.pick((2, 3)))
        return [Vector(tuple(builder.pick(_COSTS) for _ in range(size))) for _ in rows]
    return zero_one + [Vector((HALF,) * size)] * (kind == "abstain")


def _surrogate(builder: ValueBuilder, scores: tuple[Vector, ...], costs: list[Vector]) -> Any:
    """A method of the theory, or the target's own costs, scaled and shifted. Then the last scores
    stand for a mixture of all decisions, or do better or worse than that."""
    size = len(costs[0].entries)
    if builder.pick((False, False, True)):
        return some_method(builder, size)
    scale, shift = builder.pick(rationals("1 2 1/2")), builder.pick(rationals("0 -3"))
    rows = [costs[at % len(costs)].entries for at in range(len(scores) - 1)]
    extra = builder.pick(rationals("1/4 0 -1/4"))
    rows.append(tuple(sum(column, ZERO) / len(rows) + extra for column in zip(*rows, strict=True)))
    return _ByScores(scores, tuple(Vector(tuple(scale * e + shift for e in row)) for row in rows))


def _rule(builder: ValueBuilder, target: Regrets, scores: Scores) -> _ByScores:
    """Mostly a decision that is safe at the scores, if there is one. At times any, or two."""
    every, careless = range(len(target.rows)), builder.pick((False, False, True))
    chosen = []
    for index, member in enumerate(scores.members):
        safe = [] if careless else safe_decisions(target, scores, index)
        some = {builder.pick(safe or every) for _ in range(2)}
        chosen.append(tops(member.entries) if builder.mentions(argmax_calibrated) else some)
    decisions = (Collection([fmpq(k) for k in sorted(some)]) for some in chosen)
    return _ByScores(tuple(scores.members), tuple(decisions))


def _constants(builder: ValueBuilder, problem: Problem) -> None:
    """The least constant of a linear bound, and one that serves for a square root."""
    pairs = problem.all_regrets()
    linear = max((ours / theirs for ours, theirs in pairs if theirs), default=ONE)
    exponent = builder.pick(rationals("1 2")) if builder.mentions(s) else ONE
    builder.assign(s, exponent)
    builder.assign(c, linear if exponent == 1 else linear * max(ONE, *(pair[1] for pair in pairs)))


def _shared_minimiser(builder: ValueBuilder, target: Regrets, scores: Scores) -> None:
    """Scores with no safe decision, and for each decision a normal where it is wrong."""
    unsafe = [i for i in range(len(scores.rows)) if not safe_decisions(target, scores, i)]
    index = builder.pick(unsafe or [0])  # with none, the hypotheses fail
    normals = scores.normals(index)
    wrong = ([target.grid[n] for n in normals if target.at[n][k]] for k in range(len(target.rows)))
    rivals = [builder.pick(some or scores.grid) for some in wrong]
    builder.assign(M, fmpq(len(rivals)))
    builder.assign(R, by_index(list(map(Vector, rivals))))
    builder.assign(Z, Settling(builder.pick(scores.members), scores.members[index]))


@scene
def target_problem(builder: ValueBuilder) -> None:
    """The scores are the unit vectors and 0, so that the greatest one may be tied."""
    about_target = builder.mentions(N, rule, zero_one_target) and builder.mentions(L, rule)
    if not (about_target and builder.mentions(K)):
        return
    size = builder.pick((2, 3))
    costs = _target(builder, size)
    points = [tuple(fmpq(int(y == k)) for y in range(size)) for k in range(size + 1)]
    allowed = finite_set(size, points)
    losses, table = _surrogate(builder, allowed.members, costs), by_index(costs)
    target, scores = Regrets(fmpq(size), costs), Scores(fmpq(size), allowed, losses)
    follows = _rule(builder, target, scores)
    setting = fmpq(size), fmpq(len(costs)), table, allowed, losses, follows
    for var, value in zip((K, N, L, C, Psi, rule), setting, strict=True):
        builder.assign(var, value)
    if builder.mentions(notions.regret_bound):
        _constants(builder, Problem(*setting))
    if builder.mentions(xi):
        builder.assign(epsilon, builder.pick(rationals("1/2 1/8 1")))
        builder.assign(xi, builder.pick(rationals("0 1/2 2")))
    if builder.mentions(R):
        _shared_minimiser(builder, target, scores)


@scene
def margin_problem(builder: ValueBuilder) -> None:
    """A margin loss of one score, or of the difference of two, with either label at a tie."""
    if not builder.mentions(margins.scores_at):
        return
    builder.assign(phi, builder.about(phi).generate())
    margin = builder.pick((f(0), f(0) - f(1)))
    first = builder.pick((margin > 0, margin >= 0))
    for var, term in (
        (C, unconstrained),
        (L, mistake),
        (margins.margin, lam(f, margin)),
        (margins.scores_at, lam(t, vector(t))),
        (Psi, lam([f, k], if_else(eq(k, 0), phi(margin), phi(-margin)))),
        (rule, lam([f, k], eq(k, if_else(first, 0, 1)))),
    ):
        builder.assign(var, builder.value(term))


@generator(RANDOM, priority=2)
def decisions(builder: ValueBuilder) -> Any:
    if builder.name != "h_X" or not (builder.mentions(N) and builder.mentions(L)):
        return None
    choices = product(map(fmpq, range(int(builder.values["N"]))), repeat=len(POINTS))
    return first_fit(builder, list(map(Table, choices)))


@dataclass(frozen=True)
class _GreatestScore:
    size: int
    last: bool

    def __call__(self, scores: Entries) -> Number:
        return fmpq(sorted(tops(read(fmpq(self.size), scores)))[-self.last])

    def __str__(self) -> str:
        return f"the {'last' if self.last else 'first'} label of greatest score"


@generator(function(VECTOR, REAL))
def way_to_decide(builder: ValueBuilder) -> _GreatestScore | None:
    if builder.name != "decide":
        return None
    size = size_of(builder) if builder.mentions(K) else 3
    return _GreatestScore(size, builder.pick((False, True)))
