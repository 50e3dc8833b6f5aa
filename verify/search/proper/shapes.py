"""Guess how a loss is put together. Nothing here is proved.

The loss for label y is *separable* if it is own[y] of y's coordinate, plus every[j] of each
coordinate j, plus a function of log Σ exp. The coordinates are the scores, or a log-softmax.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.problem import Problem
from verify.read.code.numbers import evaluate
from verify.read.code.simplifying import normal, simplified
from verify.read.code.sums import Sum, inner, total
from verify.search.calculus.algebra import differentiate
from verify.search.tactics.elementary import to_term
from verify.trusted.expr import ZERO, Expr, exp, log, num, var
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.reals.elementary import Evaluation
from verify.trusted.reals.forms import Form
from verify.trusted.reals.signs import Signs, only

X, LOG_PARTITION = var("x"), var("L")
_SAMPLE = -0.71875


@dataclass(frozen=True)
class Softmax:
    """The shares of weights[k]·exp(rate·f[k]) in their sum."""

    rate: Fraction
    weights: tuple[Fraction, ...]

    @property
    def is_plain(self) -> bool:
        return self.rate == 1 and len(set(self.weights)) == 1

    def terms(self, names: Sequence[str]) -> list[Sum]:
        powers = (normal(exp(self.rate * var(name))) for name in names)
        return [power.scaled(weight) for power, weight in zip(powers, self.weights, strict=True)]


@dataclass(frozen=True)
class Separable:
    """`own` and `every` are in `X`. The coordinates are the scores if `softmax` is None."""

    own: tuple[Expr, ...]
    every: tuple[Expr, ...]
    rest: Expr = ZERO
    softmax: Softmax | None = None


def has_kinks(problem: Problem) -> bool:
    kinks = ("abs", "max", "min", "piecewise")
    return any(node.op in kinks for loss in problem.surrogate for node in loss.walk())


def slope(formula: Expr) -> Expr:
    return simplified(to_expr(differentiate(to_term(formula), to_term(X))))


def near_sample(formula: Expr, sample: float = _SAMPLE) -> Form:
    """The formula as one quotient, on the piece that holds a sample point."""

    def sign(form: Form) -> Signs:
        value = evaluate(form.expr, dict.fromkeys(form.variables, sample))
        return only((value > 0) - (value < 0))

    return Evaluation(sign).form(formula)


def in_scores(problem: Problem) -> Separable | None:
    if len(problem.scores) > 1:
        return _separated(list(map(normal, problem.surrogate)), problem.scores, None)
    negative, positive = (loss.substitute({problem.scores[0]: X}) for loss in problem.surrogate)
    return Separable((simplified(positive - negative),), (simplified(negative),))


def in_softmax(problem: Problem) -> Separable | None:
    names, losses = problem.scores, list(map(simplified, problem.surrogate))
    sums = (normal(node) for loss in losses for node in loss.walk() if node.op == "add")
    softmax = next(filter(None, (_as_softmax(value, names) for value in sums)), None)
    if softmax is None:
        return None
    terms = softmax.terms(names)
    whole = total(terms)
    known = {whole - term: exp(LOG_PARTITION) - term.formula for term in terms if names[2:]}
    known[whole] = exp(LOG_PARTITION)
    scores = {
        name: (var(name) - log(weight) + LOG_PARTITION) / softmax.rate
        for name, weight in zip(names, softmax.weights, strict=True)
    }

    def step(node: Expr) -> Expr:
        return known.get(normal(node), node) if node.op == "add" else node

    changed = [normal(loss.rewrite(step).substitute(scores)) for loss in losses]
    return _separated(changed, names, softmax)


def _as_softmax(value: Sum, names: Sequence[str]) -> Softmax | None:
    if len(value.terms) != len(names) or any(atom.kind != "exp" for atom in value.atoms):
        return None
    weights = {inner(monomial): weight for monomial, weight in value.terms.items()}
    rate = next(iter(next(iter(weights)).terms.values()), Fraction(0))
    found = tuple(weights.get(normal(rate * var(name)), Fraction(0)) for name in names)
    return Softmax(rate, found) if min(found) > 0 else None


def _separated(
    losses: list[Sum], names: Sequence[str], softmax: Softmax | None
) -> Separable | None:
    parts: list[dict[str, Sum]] = []
    for name, loss in zip(names, losses, strict=True):
        parts.append(dict.fromkeys((*names, LOG_PARTITION.name), Sum()))
        for term in loss.terms.items():
            mentioned, *more = Sum([term]).formula.variables or [name]
            if more:
                return None
            parts[-1][mentioned] += Sum([term])
    own, every = [], []
    for k, name in enumerate(names):
        shared, *more_shared = {part[name] for y, part in enumerate(parts) if y != k}
        if more_shared or parts[k][LOG_PARTITION.name] != parts[0][LOG_PARTITION.name]:
            return None
        own.append(simplified((parts[k][name] - shared).formula.substitute({name: X})))
        every.append(simplified(shared.formula.substitute({name: X})))
    return Separable(tuple(own), tuple(every), parts[0][LOG_PARTITION.name].formula, softmax)


def pairwise_part(problem: Problem) -> Expr | None:
    """φ, in `X`, if at a sample each loss is the sum of φ(f[y] - f[j]) over the other labels."""
    first, *others = problem.scores
    at_margin = problem.surrogate[0].substitute({first: ZERO, **dict.fromkeys(others, -X)})
    part = simplified(at_margin / num(len(others)))
    scores = [_SAMPLE * (k + 1) ** 2 / 16 for k in range(problem.labels)]
    for y, loss in enumerate(problem.surrogate):
        margins = (scores[y] - score for j, score in enumerate(scores) if j != y)
        expected = sum(evaluate(part, {X.name: margin}) for margin in margins)
        if (
            not abs(evaluate(loss, dict(zip(problem.scores, scores, strict=True))) - expected)
            < 1e-40
        ):
            return None
    return part
