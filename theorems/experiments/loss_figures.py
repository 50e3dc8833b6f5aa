"""Figures that compare the losses, and figures of the losses that mark the theory's limits."""

from typing import Any

from theorems.definitions import psi, psi_tilde
from theorems.experiments.stated import curve, formula, stated
from theorems.losses.exponential import exponential_loss
from theorems.losses.hinge import hinge_loss
from theorems.losses.kink import kink_example, kinked
from theorems.losses.lin import bump, lin_not_calibrated
from theorems.losses.logistic import logistic_loss
from theorems.losses.named import exponential, half_squared, hinge, logistic, logistic_bits, squared
from theorems.losses.named import zero_one
from theorems.losses.quadratic import squared_loss
from theorems.losses.shapes import upper_bound
from theorems.psi.nonconvex import nonconvex_example, staircase
from theorems.rates.constants import constants
from theorems.symbols import alpha, b, theta
from verify.logic import Evidence, Figure, Q, Term
from verify.report.figures import COLOURS, fixed_figure, render


def drawn(name: str, caption: str, figure: Any) -> Evidence:
    return Evidence("figure", caption, figures=(Figure(name, caption, render(figure)),))


def losses_at(named: Term, scores: Any) -> Any:
    return curve(formula(named(alpha)), alpha)(scores)


def risks_at(named: Term, chances: Any, scores: Any) -> Any:
    """The conditional risk, with a row for each η."""
    import numpy as np

    chance = np.asarray(chances)[:, None]
    return chance * losses_at(named, scores) + (1 - chance) * losses_at(named, -scores)


@upper_bound.attach
def draw_losses(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=(6.4, 3.8))
    scores = np.linspace(-2, 2.5, 181)
    steps = losses_at(zero_one, scores)
    axes.step(scores, steps, color=COLOURS[-1], linewidth=2.2, label="0-1")
    for name, named, style in (
        ("hinge", hinge, "-"),
        ("squared", squared, "-"),
        ("exponential", exponential, "-"),
        ("logistic, base 2", logistic_bits, "-"),
        ("logistic, base e", logistic(1), "--"),
    ):
        axes.plot(scores, losses_at(named, scores), style, label=name)
    axes.set(xlabel="margin α", ylabel="φ(α)", ylim=(-0.1, 4))
    axes.legend(fontsize=9, frameon=False, loc="upper center", bbox_to_anchor=(0.68, 1))
    caption = (
        "Four convex upper bounds of the 0-1 loss, which all touch it at the margin 0. In natural"
        " logarithms the logistic loss dips below it."
    )
    return drawn("losses", caption, figure)


@constants.attach
def draw_transforms(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=(6.4, 3.8))
    gaps = np.linspace(0, 1 - 1e-9, 201)
    for name, entry, named in (
        ("hinge", hinge_loss, hinge),
        ("squared", squared_loss, squared),
        ("exponential", exponential_loss, exponential),
        ("logistic", logistic_loss, logistic(b)),
        ("half squared", squared_loss, half_squared),
    ):
        transform = curve(formula(stated(entry, psi(named, theta))), theta)
        axes.plot(gaps, transform(gaps), label=name)
    axes.set(xlabel="excess risk θ", ylabel="least excess φ-risk ψ(θ)")
    axes.legend(fontsize=9, frameon=False)
    caption = (
        "Each ψ lies above (θ/c)ˢ. The exponential and logistic curves leave 0 along θ²/2, which is"
        " why their constant cannot be improved."
    )
    return drawn("transforms", caption, figure)


@kink_example.attach
def draw_kink(seed: int) -> Evidence:
    import numpy as np

    figure, (loss, risks, least) = fixed_figure(3, size=(10, 3))
    # The conditional risk is linear between the whole numbers, so this grid has its minimisers.
    scores, chances = np.arange(-6, 7) / 4, np.linspace(0, 1, 61)
    loss.plot(scores, losses_at(kinked, scores), label="kinked")
    loss.plot(scores, losses_at(hinge, scores), ":", label="hinge")
    loss.set(xlabel="margin α", title="The loss")
    shown = {"η = 0.6": 0.6, "η = 2/3": 2 / 3, "η = 0.8": 0.8}
    risks.plot(scores, risks_at(kinked, list(shown.values()), scores).T, label=list(shown))
    risks.set(xlabel="score α", title="Conditional risk", ylim=(0.4, 2))
    table = risks_at(kinked, chances, scores)
    wrong = np.outer(2 * chances - 1, scores) <= 0
    least.plot(chances, table.min(axis=1))
    least.plot(chances, np.where(wrong, table, np.inf).min(axis=1), "--")
    least.set(xlabel="η", title="H, and H⁻ dashed")
    for axes in (loss, risks):
        axes.legend(fontsize=8, frameon=False, loc="lower left")
    caption = "The kink holds the best score at 0 until η passes ⅔, so H meets H⁻ from ⅓ to ⅔."
    return drawn("kink", caption, figure)


@lin_not_calibrated.attach
def draw_bump(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=(5.6, 3))
    scores = np.linspace(-8, 8, 241)
    axes.plot(scores, losses_at(bump, scores), label="φ(α)")
    axes.plot(scores, risks_at(bump, [0.75], scores)[0], label="conditional risk at η = ¾")
    axes.set(xlabel="α")
    axes.legend(fontsize=8, frameon=False)
    caption = (
        "Each positive score beats its opposite, yet the risk fades to 0 on the wrong side too."
    )
    return drawn("bump", caption, figure)


@nonconvex_example.attach
def draw_staircase(seed: int) -> Evidence:
    import numpy as np

    figure, (loss, transform) = fixed_figure(2, size=(8, 3))
    stairs, ends = staircase(Q(9, 4)), np.arange(-2.0, 3.0)
    loss.hlines(losses_at(stairs, ends[:-1] + 0.5), ends[:-1], ends[1:], color=COLOURS[0])
    loss.plot(ends[1:-1], losses_at(stairs, ends[1:-1]), "o", color=COLOURS[0])
    loss.set(xlabel="margin α", title="The loss")
    gaps = np.linspace(0, 1, 41)
    for name, notion, style in (("ψ̃", psi_tilde, "--"), ("ψ", psi, "-")):
        form = formula(stated(nonconvex_example, notion(stairs, theta)))
        transform.plot(gaps, curve(form, theta)(gaps), style, label=name)
    transform.set(xlabel="θ", title="The wrong sign's cost, and its envelope")
    transform.legend(fontsize=9, frameon=False)
    caption = "ψ̃ bends the wrong way at θ = ¼, and ψ bridges the bend with a chord."
    return drawn("staircase", caption, figure)
