"""Figures of the excess risk bound: where it is tight, and how low noise improves it."""

from typing import Any

from theorems.definitions import H, excess_phi_risk, psi
from theorems.experiments.stated import curve, formula, stated
from theorems.losses.exponential import exponential_loss
from theorems.losses.named import exponential, squared
from theorems.psi.bound import excess_risk_bound
from theorems.psi.nonconvex import nonconvex_example, staircase, staircase_h
from theorems.rates.noise import low_noise, low_noise_quadratic
from theorems.symbols import P, a, alpha, c, eta, eta_X, f, k, m, phi, theta, u
from verify.logic import Evidence, Figure, Q, Term
from verify.report.figures import COLOURS, fixed_figure, render
from verify.search.tactics.derived import replace

_DISTRIBUTIONS = 250
_ROUNDING = 1e-12


def _excesses(named: Term, optimum: Any, chance: Any, score: Any) -> tuple[Any, Any]:
    """The excess error and the excess conditional risk at each point, where η ≥ ½."""
    loss = curve(formula(named(alpha)), alpha)
    incurred = chance * loss(score) + (1 - chance) * loss(-score)
    return (2 * chance - 1) * (score <= 0), incurred - optimum(chance)


@excess_risk_bound.attach
def draw_bound(seed: int) -> Evidence:
    import numpy as np

    random, spike = np.random.default_rng(seed), Q(9, 4)
    stairs, gaps = staircase(spike), np.linspace(0, 1, 81)
    optima = (
        stated(exponential_loss, H(exponential, eta)),
        stated(staircase_h, H(staircase(m), eta)),
    )
    losses = (
        ("Exponential loss", exponential, exponential_loss),
        ("A staircase loss, not convex", stairs, nonconvex_example),
    )
    figure, panels = fixed_figure(2, size=(8, 3.2))
    holds = True
    for panel, (title, named, entry), best in zip(panels, losses, optima, strict=True):
        optimum = curve(formula(best, {m: spike}), eta)
        transform = curve(formula(stated(entry, psi(named, theta))), theta)
        shape = (2, _DISTRIBUTIONS)
        chance, share = random.uniform(0.5, 1, shape), random.uniform(size=_DISTRIBUTIONS)
        score = random.normal(0, 0.4, shape) * random.integers(0, 2, shape)
        error, surrogate = (
            share * values[0] + (1 - share) * values[1]
            for values in _excesses(named, optimum, chance, score)
        )
        holds &= bool(np.all(transform(error) <= surrogate + _ROUNDING))
        scores = np.linspace(-2, 0, 9)
        single = _excesses(named, optimum, (1 + gaps[:, None]) / 2, scores)[1].min(axis=1)
        panel.plot(
            error, surrogate, ".", color="#999999", markersize=3, label="two points, at random"
        )
        panel.plot(gaps, transform(gaps), color=COLOURS[0], linewidth=2.6, label="ψ")
        panel.plot(gaps, single, "--", color=COLOURS[1], label="the least on one point")
        panel.set(title=title, xlabel="excess risk", ylim=(0, 1.1 * single[-1]))
    panels[0].set(ylabel="excess φ-risk")
    panels[0].legend(fontsize=9, loc="upper center", framealpha=0.9, edgecolor="none")
    caption = (
        "No distribution and predictor falls below ψ. For a convex loss one point reaches the"
        " curve. For the staircase it takes a mixture of two."
    )
    return Evidence(
        "simulation",
        "Both excess risks, for random posteriors and scores on two points, against ψ.",
        cases=len(losses) * _DISTRIBUTIONS,
        agrees=holds,
        figures=(Figure("bound", caption, render(figure)),),
    )


@low_noise.attach
def draw_low_noise(seed: int) -> Evidence:
    """Here P(0 < |2η − 1| ≤ t) = t^q, so a = q/(1 + q) and c = 2. The squared loss has k = 1."""
    import numpy as np

    promise = replace(low_noise_quadratic.conclusion.args[1], excess_phi_risk(phi, P, eta_X, f), u)
    figure, panel = fixed_figure(size=(5.6, 3.6))
    lengths, cells = np.geomspace(1e-6, 1, 25), (np.arange(100) + 0.5) / 100
    loss = curve(formula(squared(alpha)), alpha)
    holds, rows = True, [("q", "exponent of the bound", "exponent observed")]
    for colour, (top, bottom) in zip(COLOURS, ((1, 2), (2, 1), (10, 1)), strict=False):
        gap = np.outer(lengths, cells) ** (bottom / top)
        best = (1 + gap) / 2 * loss(gap) + (1 - gap) / 2 * loss(-gap)
        error, surrogate = lengths * gap.mean(axis=1), lengths * (loss(0) - best).mean(axis=1)
        shown = surrogate > 1e-7
        error, surrogate = error[shown], surrogate[shown]
        constants = {a: Q(top, top + bottom), c: Q(2), k: Q(1)}
        bound = curve(formula(promise, constants), u)(surrogate)
        holds &= bool(np.all(error <= bound))
        slopes = (np.polyfit(np.log(surrogate), np.log(y), 1)[0] for y in (bound, error))
        rows.append((f"{top / bottom:g}", f"{next(slopes):.3f}", f"{next(slopes):.3f}"))
        panel.plot(np.log10(surrogate), np.log10(bound), color=colour, label=f"q = {rows[-1][0]}")
        panel.plot(np.log10(surrogate), np.log10(error), ".", color=colour)
    panel.plot([-7, 0], [-3.5, 0], "--", color="#666666", label="any noise: the square root")
    panel.set(xlabel="log₁₀ of the excess squared risk", ylabel="log₁₀ of the excess risk")
    panel.legend(fontsize=9, frameon=False)
    caption = (
        "The low-noise bound (lines) and actual excess risks (dots), for noise exponents q."
        " The slope rises from ½ towards 1, and the dots follow it."
    )
    return Evidence(
        "example",
        "X is uniform on [0, 1] and 2η − 1 = X^(1/q). The score is the best one for the squared"
        " loss, except that it is 0 on an interval [0, r], whose length varies.",
        agrees=holds,
        table=tuple(rows),
        figures=(Figure("low-noise", caption, render(figure)),),
    )
