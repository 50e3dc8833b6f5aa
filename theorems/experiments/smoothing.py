"""The two smoothed hinges, drawn from their statements and found again by other means."""

from typing import Any

from theorems.analysis.euclidean import z
from theorems.experiments.stated import curve, formula
from theorems.losses.named import hinge
from theorems.smoothness.mollification import hinge_mollified, mollified_hinge
from theorems.smoothness.moreau import hinge_envelope, moreau
from theorems.smoothness.notions import beta
from theorems.symbols import alpha
from verify.experiments.solving import optimum
from verify.logic import Evidence, Figure, Q
from verify.report.figures import COLOURS, fixed_figure, render
from verify.search.tactics.derived import replace

_TOLERANCE = 1e-6


def _margins() -> Any:
    import numpy as np

    return np.linspace(-1.5, 3, 91)


def _figure(curves: dict[str, Any], title: str, caption: str) -> Figure:
    figure, panel = fixed_figure(size=(5.6, 3.0))
    kinked = curve(formula(hinge(alpha)), alpha)(_margins())
    panel.plot(_margins(), kinked, color=COLOURS[-1], linewidth=1, label="hinge")
    for name, values in curves.items():
        panel.plot(_margins(), values, label=name)
    panel.set(title=title, xlabel="margin α", ylabel="loss")
    panel.legend(fontsize=9, frameon=False)
    return Figure("smoothed", caption, render(figure))


@hinge_mollified.attach
def by_quadrature(seed: int) -> Evidence:
    import numpy as np

    noise, step = np.linspace(-8, 8, 8001, retstep=True)
    weights = step * np.exp(-(noise**2) / 2) / np.sqrt(2 * np.pi)
    curves, error = {}, 0.0
    for top, bottom in ((1, 1), (1, 2)):
        closed = curve(formula(mollified_hinge(Q(top, bottom), alpha)), alpha)(_margins())
        summed = np.maximum(1 - np.add.outer(_margins(), top / bottom * noise), 0) @ weights
        curves[f"σ = {top / bottom:g}"], error = closed, max(error, abs(closed - summed).max())
    agrees = bool(error <= _TOLERANCE)
    summary = (
        f"The closed form {'is' if agrees else 'is not'} within {_TOLERANCE:g} of a numerical"
        " integral of the hinge against the normal density."
    )
    caption = "Gaussian noise rounds the kink from above, and lifts the loss at every margin."
    figure = _figure(curves, "The hinge under Gaussian noise", caption)
    return Evidence("example", summary, len(curves) * len(_margins()), agrees, figures=(figure,))


@moreau.attach
def by_minimising(seed: int) -> Evidence:
    import cvxpy as cp

    stated_form = replace(hinge_envelope.conclusion.args[1], z(0), alpha)
    points, weight = cp.Variable(len(_margins())), cp.Parameter(nonneg=True)
    costs = cp.pos(1 - points) + weight / 2 * cp.square(_margins() - points)
    program = cp.Problem(cp.Minimize(cp.sum(costs)))
    curves, error = {}, 0.0
    for value in (1, 3):
        closed = curve(formula(stated_form, {beta: Q(value)}), alpha)(_margins())
        weight.value = value
        optimum(program)
        curves[f"β = {value}"], error = closed, max(error, abs(closed - costs.value).max())
    agrees = bool(error <= _TOLERANCE)
    summary = (
        f"The hinge's envelope {'is' if agrees else 'is not'} within {_TOLERANCE:g} of the infimal"
        " convolution as CVXPY finds it."
    )
    caption = "The Moreau envelope rounds the kink from below, and stays 0 beyond it."
    figure = _figure(curves, "The hinge's Moreau envelope", caption)
    return Evidence("infimum", summary, len(curves) * len(_margins()), agrees, figures=(figure,))
