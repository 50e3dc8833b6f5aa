"""Simulate an estimator on a finite distribution, where every risk is an exact finite sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theorems.definitions import H, psi
from theorems.experiments.stated import curve, formula, stated
from theorems.symbols import alpha, eta, theta
from verify.experiments.solving import optimum
from verify.logic import Claim, Evidence, Figure, Term
from verify.report.figures import COLOURS, fixed_figure, render

POINTS = 32
SIZES = (16, 64, 256, 1024, 4096)
_ROUNDING = 1e-9

# From a sample, as the share of it that has each label (+1, then −1) at each point, and from its
# size, to a score for each point.
Estimator = Callable[[Any, int], Any]


def grid() -> Any:
    """The values of X, which are equally likely."""
    import numpy as np

    return (np.arange(POINTS) + 0.5) / POINTS


@dataclass(frozen=True)
class LearningTask:
    """A posterior on the grid, and a loss with the claim that states its H and its ψ."""

    posterior: Any
    words: str  # the posterior, as a formula
    loss: Term
    entry: Claim

    @cached_property
    def _curves(self) -> tuple[Callable[[Any], Any], ...]:
        return (
            curve(formula(self.loss(alpha)), alpha),
            curve(formula(stated(self.entry, H(self.loss, eta))), eta),
            curve(formula(stated(self.entry, psi(self.loss, theta))), theta),
        )

    @property
    def population(self) -> Any:
        import numpy as np

        return np.array([self.posterior, 1 - self.posterior]) / POINTS

    @property
    def bayes_risk(self) -> float:
        return float(self.population.min(axis=0).sum())

    def draw(self, random: Any, size: int) -> Any:
        return random.multinomial(size, self.population.ravel()).reshape(2, POINTS) / size

    def phi_risk(self, shares: Any, scores: Any) -> float:
        cost = self._curves[0]
        return float(shares[0] @ cost(scores) + shares[1] @ cost(-scores))

    def excesses(self, scores: Any) -> tuple[float, float]:
        """The excess risk and the excess φ-risk."""
        wrong = (scores > 0) != (self.posterior > 0.5)
        optimum = float(self._curves[1](self.posterior).mean())
        error = float((wrong * abs(2 * self.posterior - 1)).mean())
        return error, self.phi_risk(self.population, scores) - optimum

    def obeys_psi(self, error: Any, surrogate: Any) -> bool:
        return bool((self._curves[2](error) <= surrogate + _ROUNDING).all())

    def psi_inverse(self, surrogate: Any) -> Any:
        import numpy as np

        gaps = np.geomspace(1e-4, 1, 400)
        return np.interp(surrogate, self._curves[2](gaps), gaps)


def wave(loss: Term, entry: Claim) -> LearningTask:
    """A posterior that crosses ½ twice, so that no single threshold is the Bayes rule."""
    import numpy as np

    return LearningTask(0.5 + 0.4 * np.sin(9 * grid()), "η(x) = 0.5 + 0.4·sin(9x)", loss, entry)


def solve(program: Any, **values: Any) -> None:
    """Solve a compiled CVXPY program at new values of its parameters."""
    for name, value in values.items():
        program.param_dict[name].value = value
    optimum(program, enforce_dpp=True)


def empirical_risk(loss: Callable[[Any], Any], scores: Any) -> Any:
    """The empirical φ-risk as a CVXPY expression, with the sample as the parameter `shares`."""
    import cvxpy as cp

    shares = cp.Parameter((2, POINTS), nonneg=True, name="shares")
    return shares[0] @ loss(scores) + shares[1] @ loss(-scores)


def log_axes(panel: Any, name: str, ticks: Sequence[float]) -> None:
    """Logarithmic axes with plain labels."""
    panel.set(xscale="log", yscale="log", xlabel=name)
    panel.minorticks_off()
    panel.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    panel.yaxis.set_major_formatter("{x:g}")


def draw_excesses(panel: Any, problem: LearningTask, along: Sequence[float], runs: Any) -> None:
    """`runs` has the two excess risks for each place along the axis and each sample."""
    error, surrogate = runs[..., 0], runs[..., 1]
    bound = problem.psi_inverse(surrogate).mean(axis=1)
    panel.plot(along, bound, "--", color=COLOURS[1], label="the bound ψ⁻¹(excess φ-risk)")
    panel.plot(along, surrogate.mean(axis=1), ":", color=COLOURS[2], label="excess φ-risk")
    panel.plot(along, error.mean(axis=1), "o-", color=COLOURS[0], label="excess risk")
    panel.set(ylabel=f"mean of {runs.shape[1]} samples")


def simulate(
    seed: int,
    problem: LearningTask,
    estimator: Estimator,
    title: str,
    method: str,
    *,
    samples: int = 8,
    guide: tuple[str, Callable[[int], float]] | None = None,
) -> Evidence:
    """A learning curve. It agrees if every fit obeys the ψ bound, which no seed can upset."""
    import numpy as np

    random = np.random.default_rng(seed)
    runs = np.array(
        [
            [problem.excesses(estimator(problem.draw(random, n), n)) for _ in range(samples)]
            for n in SIZES
        ]
    )
    figure, panel = fixed_figure(size=(5.6, 3.4))
    draw_excesses(panel, problem, SIZES, runs)
    if guide:
        panel.plot(SIZES, list(map(guide[1], SIZES)), color="#999999", linewidth=1, label=guide[0])
    log_axes(panel, "sample size n", SIZES)
    panel.set(title=f"Simulation: {title}")
    panel.legend(fontsize=8, frameon=False, loc="lower left")
    agrees = problem.obeys_psi(runs[..., 0], runs[..., 1])
    summary = (
        f"{method} X is uniform on {POINTS} points of [0, 1], {problem.words}, and the Bayes risk"
        f" is {problem.bayes_risk:.4f}. {'Every' if agrees else 'Not every'} fit obeys"
        " ψ(excess risk) ≤ excess φ-risk."
    )
    rows = [
        (str(n), f"{error:.4f}", f"{surrogate:.4f}")
        for n, (error, surrogate) in zip(SIZES, runs.mean(axis=1), strict=True)
    ]
    caption = f"A simulation of {title}, beside the ψ bound. It illustrates, and proves nothing."
    return Evidence(
        "simulation",
        summary,
        cases=len(SIZES) * samples,
        agrees=agrees,
        table=(("n", "mean excess risk", "mean excess φ-risk"), *rows),
        figures=(Figure("learning-curve", caption, render(figure)),),
    )
