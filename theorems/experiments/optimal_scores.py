"""The optimal conditional risks of the multiclass methods, by CVXPY, against the stated ones."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from flint import fmpq

from theorems.analysis.sums import K
from theorems.experiments.stated import stated
from theorems.losses.named import hinge
from theorems.multiclass.definitions import least_risk, q
from theorems.multiclass.examples.crammer_singer import cs_claim
from theorems.multiclass.examples.exponential import exp_normals, exp_set
from theorems.multiclass.examples.lee_lin_wahba import llw_claim
from theorems.multiclass.examples.weston_watkins import RIVALS, ww_claim
from theorems.multiclass.surrogates.methods import cs_set, llw_set, ww_set
from verify.experiments.solving import optimum
from verify.logic import Evidence, Term

_TOLERANCE = 1e-6
_SIZES, _DRAWS = (3, 5), 6
Weights = Sequence[Any]
Losses = Callable[[Any, Any, int], Any]  # of CVXPY, the scores and the true label


def _rivals(scores: Any, true: int) -> Any:
    return scores[[other for other in range(scores.size) if other != true]]


def _ww(cp: Any, scores: Any, true: int) -> Any:
    return cp.sum(cp.pos(1 - scores[true] + _rivals(scores, true)))


def _cs(cp: Any, scores: Any, true: int) -> Any:
    return cp.pos(1 - scores[true] + cp.max(_rivals(scores, true)))


def llw_loss(cp: Any, scores: Any, true: int) -> Any:
    return cp.sum(cp.pos(1 + _rivals(scores, true)))


def _exponential(cp: Any, scores: Any, true: int) -> Any:
    return cp.exp(-scores[true])


def _solver(losses: Losses, size: int) -> Callable[[Weights], float]:
    """Scores add up to 0. That costs WW and CS nothing, since they see only differences."""
    import cvxpy as cp

    scores, weights = cp.Variable(size), cp.Parameter(size, nonneg=True)
    risk = weights @ cp.hstack([losses(cp, scores, true) for true in range(size)])
    problem = cp.Problem(cp.Minimize(risk), [cp.sum(scores) == 0])

    def solve(probabilities: Weights) -> float:
        weights.value = [float(entry) for entry in probabilities]
        return optimum(problem)

    return solve


def _value(term: Term, **values: Any) -> Any:
    """Tuples stand for vectors."""
    from theorems.experiments.meanings.vectors import Vector
    from verify.experiments.evaluate import evaluate

    return evaluate(term, {n: Vector(v) if type(v) is tuple else v for n, v in values.items()})


def _comparison(cases: list[tuple[float, Any]], what: str) -> Evidence:
    agrees = all(abs(found - float(expected)) <= _TOLERANCE for found, expected in cases)
    verdict = "agrees with" if agrees else "differs from"
    summary = f"In {len(cases)} cases, CVXPY's least conditional risk {verdict} {what}."
    return Evidence("infimum", summary, len(cases), agrees)


def against_formula(losses: Losses, optimum: Term, seed: int) -> Evidence:
    """Compare with a formula in K, the probabilities q and a likeliest label a."""
    random = Random(seed)

    def cases(size: int) -> Iterator[tuple[float, Any]]:
        solve = _solver(losses, size)
        for lead in range(_DRAWS):
            counts = [random.randrange(4) for _ in range(size)]
            counts[random.randrange(size)] += 1 + lead**2
            weights = tuple(fmpq(count, sum(counts)) for count in counts)
            top = fmpq(counts.index(max(counts)))
            yield solve(weights), _value(optimum, K=fmpq(size), q=weights, a=top)

    return _comparison([case for size in _SIZES for case in cases(size)], "the stated formula")


@cs_claim.attach
def solve_cs(seed: int) -> Evidence:
    return against_formula(_cs, stated(cs_claim, least_risk(K, cs_set(K, hinge), q)), seed)


@llw_claim.attach
def solve_llw(seed: int) -> Evidence:
    return against_formula(llw_loss, stated(llw_claim, least_risk(K, llw_set(K, hinge), q)), seed)


@ww_claim.attach
def solve_ww(seed: int) -> Evidence:
    cases = []
    for size in _SIZES:
        solve = _solver(_ww, size)
        for rival in RIVALS:
            value = stated(ww_claim, least_risk(K, ww_set(K, hinge), rival))
            cases.append((solve([_value(rival(at)) for at in range(size)]), _value(value)))
    return _comparison(cases, "the stated optimum")


@exp_set.attach
def solve_exponential(seed: int) -> Evidence:
    """Under the stated normal, no scores should beat the point of the boundary."""
    random, solve, cases = Random(seed), _solver(_exponential, 3), []
    for _ in range(2 * _DRAWS):
        first, second = (fmpq(random.randint(1, 9), random.randint(1, 4)) for _ in range(2))
        point = (first, second, 1 / (first * second))
        normal = [_value(stated(exp_normals, q(at)), z=point) for at in range(3)]
        cases.append((solve(normal), sum(w * loss for w, loss in zip(normal, point, strict=True))))
    return _comparison(cases, "that of a boundary point under its stated normal")
