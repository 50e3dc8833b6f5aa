"""Boosting with decision stumps on simulated samples: regularised, and stopped early."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, repeat
from math import isqrt, log
from typing import Any

from theorems.consistency.jiang import jiang, population_adaboost
from theorems.consistency.lugosi_vayatis import lugosi_vayatis
from theorems.experiments.learning_curves import POINTS, LearningTask, empirical_risk, log_axes
from theorems.experiments.learning_curves import simulate, solve, wave
from theorems.losses.exponential import exponential_loss
from theorems.losses.named import exponential
from theorems.oracle.boosting import boosting
from verify.logic import Evidence, Figure
from verify.report.figures import COLOURS, fixed_figure, render

_CLASSES = (2, 4, 8, 16)
_VC_DIMENSION = 2  # of the stumps with both signs
_DOUBT, _PENALTY = 0.05, 2e-4  # δ, and c₁·c, which the theorem leaves open
_KAPPA = 0.4
_ROUNDS = (1, 10, 100, 1000)


def _problem() -> LearningTask:
    return wave(exponential, exponential_loss)


def _stumps() -> Any:
    """Column j is −1 before point j and +1 from there on, so column 0 is the constant 1."""
    import numpy as np

    return 2 * np.tri(POINTS) - 1


@cache
def _hull() -> tuple[Any, Any]:
    """The scores f are Σ w(j)·stump(j), where 2w(j) is the jump of f at j, taken round a circle
    that flips the sign. The hull of the stumps and their negatives is ‖w‖₁ ≤ 1."""
    import cvxpy as cp

    scores = cp.Variable(POINTS)
    size = (cp.abs(scores[0] + scores[-1]) + cp.norm1(cp.diff(scores))) / 2
    risk = empirical_risk(lambda margin: cp.exp(-margin), scores)
    return cp.Problem(cp.Minimize(risk), [size <= cp.Parameter(name="radius")]), scores


def hull_minimiser(shares: Any, radius: float) -> tuple[float, Any]:
    """The least empirical exponential risk over radius·conv(stumps), and its scores."""
    program, scores = _hull()
    solve(program, shares=shares, radius=radius)
    return float(program.value), scores.value


def _slack(k: int, n: int) -> float:
    exponent = (_VC_DIMENSION + 2) / (2 * _VC_DIMENSION + 2)
    return float(k * log(k) / n**exponent + k**3 * log(k / _DOUBT) / n)


@boosting.attach
def penalised_selection(seed: int) -> Evidence:
    def fit(shares: Any, n: int) -> Any:
        fits = {k: hull_minimiser(shares, log(k)) for k in _CLASSES}
        return fits[min(fits, key=lambda k: fits[k][0] + _PENALTY * _slack(k, n))][1]

    method = (
        "CVXPY minimises the empirical exponential loss over log(k) times the hull of the stumps,"
        f" for k in {{{', '.join(map(str, _CLASSES))}}}. The penalty {_PENALTY:g}·ε(k), with c = 1,"
        f" d = {_VC_DIMENSION} and δ = {_DOUBT:g}, selects k. The theorem gives no value for that"
        " factor, so it is the simulation's own."
    )
    return simulate(seed, _problem(), fit, "regularised boosting", method, samples=5)


@lugosi_vayatis.attach
def growing_radius(seed: int) -> Evidence:
    def fit(shares: Any, n: int) -> Any:
        return hull_minimiser(shares, _KAPPA * log(n))[1]

    method = (
        f"CVXPY minimises the empirical exponential loss over {_KAPPA:g}·log(n) times the hull of"
        " the stumps, a radius that meets the growth condition."
    )
    return simulate(seed, _problem(), fit, "boosting in a growing hull", method)


def adaboost(shares: Any) -> Iterator[Any]:
    """The scores after each round. They stop changing if a stump makes no error, since the best
    step along it is infinite; a unit step already gives its signs."""
    import numpy as np

    stumps, scores = _stumps(), np.zeros(POINTS)
    while True:
        weights = shares * np.exp([-scores, scores])
        right = weights[0] @ (stumps > 0) + weights[1] @ (stumps < 0)
        wrong = weights[0] @ (stumps < 0) + weights[1] @ (stumps > 0)
        best = np.argmax(np.round(abs(right - wrong), 12))
        if min(right[best], wrong[best]) == 0:
            yield from repeat(np.sign(right[best] - wrong[best]) * stumps[:, best])
        scores = scores + np.log(right[best] / wrong[best]) / 2 * stumps[:, best]
        yield scores


@jiang.attach
def early_stopping(seed: int) -> Evidence:
    def fit(shares: Any, n: int) -> Any:
        return next(islice(adaboost(shares), isqrt(n) - 1, None))

    method = (
        "AdaBoost with stumps is stopped after √n rounds, a choice that the theorem leaves open."
    )
    return simulate(seed, _problem(), fit, "AdaBoost with early stopping", method, samples=16)


@population_adaboost.attach
def on_the_population(seed: int) -> Evidence:
    import numpy as np

    problem = _problem()
    rounds = np.unique(np.geomspace(1, _ROUNDS[-1], 60).round().astype(int))
    path = list(islice(adaboost(problem.population), _ROUNDS[-1]))
    excess = np.array([problem.excesses(path[t - 1])[1] for t in rounds])
    figure, panel = fixed_figure(size=(5.6, 3.0))
    panel.plot(rounds, excess, color=COLOURS[0])
    log_axes(panel, "round", _ROUNDS)
    panel.set(title="AdaBoost on the true distribution", ylabel="risk above the mean of H(η)")
    agrees = bool((np.diff(excess) <= 0).all() and excess[-1] >= 0)
    summary = (
        f"AdaBoost with stumps ran for {_ROUNDS[-1]} rounds on {POINTS} equally likely points with"
        f" {problem.words}. Its excess exponential risk went from {excess[0]:.3f} in round 1 to"
        f" {excess[-1]:.1e}, and {'never rose' if agrees else 'did not fall throughout'}."
    )
    caption = "The exponential risk falls towards the mean of 2√(η(1 − η))."
    figures = (Figure("rounds", caption, render(figure)),)
    return Evidence("example", summary, agrees=agrees, figures=figures)
