"""Sieves, kernel machines and least squares, fitted by CVXPY to simulated samples."""

import math
from functools import cache
from typing import Any

from theorems.consistency.kernel import kernel
from theorems.consistency.penalty import penalty_ball
from theorems.consistency.sieves import sieves
from theorems.experiments.learning_curves import POINTS, SIZES, LearningTask, draw_excesses
from theorems.experiments.learning_curves import empirical_risk, grid, log_axes, simulate, solve
from theorems.experiments.learning_curves import wave
from theorems.losses.hinge import hinge_loss
from theorems.losses.named import hinge, squared, squared_hinge
from theorems.losses.quadratic import squared_hinge_loss, squared_loss
from theorems.consistency.quadratic import quadratic_rate
from verify.logic import Evidence, Figure
from verify.report.figures import fixed_figure, render

_WIDTH = 0.1  # of the Laplace kernel
_TOLERANCE = 1e-5


def _terms(n: int) -> int:
    return round(math.cbrt(n))


@sieves.attach
def cosine_sieve(seed: int) -> Evidence:
    import cvxpy as cp
    import numpy as np

    orders = np.arange(_terms(SIZES[-1]))
    weights = cp.Variable(len(orders))
    scores = np.cos(np.pi * np.outer(grid(), orders)) @ weights
    program = cp.Problem(
        cp.Minimize(empirical_risk(lambda margin: cp.square(cp.pos(1 - margin)), scores)),
        [cp.abs(weights) <= cp.Parameter(len(orders), name="bounds")],
    )

    def fit(shares: Any, n: int) -> Any:
        solve(program, shares=shares, bounds=1.0 * (orders < _terms(n)))
        return scores.value

    method = (
        "CVXPY minimises the empirical squared hinge loss over the combinations of the first"
        " n^(1/3) cosines with coefficients in [−1, 1]."
    )
    return simulate(seed, wave(squared_hinge, squared_hinge_loss), fit, "a cosine sieve", method)


def _kernel_space() -> tuple[Any, Any]:
    """Coordinates in which the kernel's norm is Euclidean, and the scores that they give."""
    import cvxpy as cp
    import numpy as np

    gram = np.exp(-abs(np.subtract.outer(grid(), grid())) / _WIDTH)
    coordinates = cp.Variable(POINTS)
    return coordinates, np.linalg.cholesky(gram) @ coordinates


def _hinge_risk(scores: Any) -> Any:
    import cvxpy as cp

    return empirical_risk(lambda margin: cp.pos(1 - margin), scores)


@cache
def _machine() -> tuple[Any, Any]:
    import cvxpy as cp

    coordinates, scores = _kernel_space()
    penalty = cp.Parameter(nonneg=True, name="weight") * cp.sum_squares(coordinates)
    return cp.Problem(cp.Minimize(_hinge_risk(scores) + penalty)), scores


def _support_vector_machine(shares: Any, weight: float) -> Any:
    program, scores = _machine()
    solve(program, shares=shares, weight=weight)
    return scores.value


@kernel.attach
def vanishing_penalty(seed: int) -> Evidence:
    def fit(shares: Any, n: int) -> Any:
        return _support_vector_machine(shares, 0.2 / n**0.5)

    method = (
        "CVXPY minimises the empirical hinge loss plus 0.2/√n times the squared norm of the kernel"
        f" exp(−|x − x′|/{_WIDTH:g})."
    )
    return simulate(seed, wave(hinge, hinge_loss), fit, "a support vector machine", method)


@kernel.attach
def regularisation_path(seed: int) -> Evidence:
    import numpy as np

    problem, random, size = wave(hinge, hinge_loss), np.random.default_rng(seed), SIZES[1]
    weights, samples = (
        (0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
        [problem.draw(random, size) for _ in range(6)],
    )
    runs = np.array(
        [
            [problem.excesses(_support_vector_machine(shares, weight)) for shares in samples]
            for weight in weights
        ]
    )
    figure, panel = fixed_figure(size=(5.6, 3.4))
    draw_excesses(panel, problem, weights, runs)
    log_axes(panel, "weight of the penalty", weights)
    panel.set(title=f"Simulation: the regularisation path at n = {size}", yscale="linear", ylim=0)
    panel.legend(fontsize=8, frameon=False)
    caption = (
        "A simulation of the same machine at one sample size. For the hinge loss ψ(θ) = θ, so the"
        " bound is the excess φ-risk itself."
    )
    return Evidence(
        "simulation",
        f"The same machine on samples of {size}, as the penalty varies, checked against ψ.",
        cases=len(weights) * len(samples),
        agrees=problem.obeys_psi(runs[..., 0], runs[..., 1]),
        figures=(Figure("path", caption, render(figure)),),
    )


@penalty_ball.attach
def multipliers(seed: int) -> Evidence:
    import cvxpy as cp
    import numpy as np

    coordinates, scores = _kernel_space()
    risk, norm = _hinge_risk(scores), cp.norm(coordinates)
    ball = norm <= cp.Parameter(name="radius")
    bounded = cp.Problem(cp.Minimize(risk), [ball])
    penalised = cp.Problem(cp.Minimize(risk + cp.Parameter(nonneg=True, name="weight") * norm))
    random, radii = np.random.default_rng(seed), (1, 2, 3)
    rows, agrees = [("sample", *(f"C at λ = {radius}" for radius in radii))], True
    for name in ("first", "second"):
        shares, weights = wave(hinge, hinge_loss).draw(random, SIZES[1]), []
        for radius in radii:
            solve(bounded, shares=shares, radius=radius)
            weight = max(float(ball.dual_value), 0.0)
            on_ball = float(risk.value + weight * norm.value)
            solve(penalised, weight=weight)
            agrees &= bool(abs(on_ball - penalised.value) <= _TOLERANCE)
            weights.append(f"{weight:.3f}")
        rows.append((name, *weights))
    summary = (
        f"CVXPY minimised the hinge loss of two samples of {SIZES[1]} over kernel balls."
        f" With the dual value as C, {'each' if agrees else 'not every'} solution also attains the"
        f" least penalised risk, within {_TOLERANCE:g}."
    )
    return Evidence("infimum", summary, cases=2 * len(radii), agrees=agrees, table=tuple(rows))


@quadratic_rate.attach
def least_squares(seed: int) -> Evidence:
    import cvxpy as cp
    import numpy as np

    features = np.array([np.ones(POINTS), 2 * grid() - 1]).T
    weights = cp.Variable(2)
    scores = features @ weights
    risk = empirical_risk(lambda margin: cp.square(1 - margin), scores)
    program = cp.Problem(cp.Minimize(risk), [cp.abs(weights) <= 1])

    def fit(shares: Any, n: int) -> Any:
        solve(program, shares=shares)
        return scores.value

    problem = LearningTask(0.1 + 0.7 * grid(), "η(x) = 0.1 + 0.7x", squared, squared_loss)
    method = (
        "CVXPY minimises the empirical squared loss over the lines a + b(2x − 1) with a and b in"
        " [−1, 1], a class that holds the best score 2η − 1."
    )
    guide = "1/n", lambda n: 1 / n
    return simulate(seed, problem, fit, "least squares", method, samples=16, guide=guide)
