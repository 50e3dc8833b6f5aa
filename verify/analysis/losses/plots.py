"""Figures of φ, H and H⁻, α* and ψ. They are drawn from samples, and prove nothing."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from verify.read.symbolic import read_loss
from verify.report.figures import COLOURS, house_style, label, new_figure
from verify.search.deadline import OutOfTime, time_limit
from verify.search.losses.session import LossSearch
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.losses.envelope import lower_hull
from verify.trusted.losses.numbers import Extended, Q, bounds, bounds_on, finite_bounds, float_below

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Array = np.ndarray[Any, Any]

_SECONDS = 20.0
_THETAS = np.linspace(0, 1, 201)
_LONGEST_LABEL = 44
# Curves often coincide, so each later one is drawn thinner on top of the earlier ones.
_WIDTHS = (3.4, 2.5, 1.8, 1.3)


@dataclass(frozen=True)
class _Samples:
    """Scores of both signs with φ(α) and φ(−α), and a range that shows what the loss does."""

    scores: Array
    right: Array
    left: Array
    reach: float
    jumps: tuple[float, ...]

    def risks(self, thetas: Array) -> Array:
        eta = (1 + thetas[:, None]) / 2
        return np.asarray(eta * self.right + (1 - eta) * self.left)

    def least(self, thetas: Array, *, wrong: bool = False) -> Array:
        allowed = self.scores <= 0 if wrong else np.full(len(self.scores), True)
        return np.asarray(self.risks(thetas)[:, allowed].min(axis=1))


def _number(value: Q | None) -> float:
    return 1e300 if value is None else min(float_below(max(value, fmpq(0))), 1e300)


def _constant(value: Extended) -> float:
    return _number(bounds(value)[0])


@lru_cache(maxsize=64)
def _sample(loss: Expr) -> _Samples:
    """An even grid, joined by the scores that branch and bound finds, which no grid would hit."""
    session = LossSearch(loss, Workspace(_SECONDS))
    special, limits, joints, jumps = [], [], [], []
    if (refiner := session.refiner) is not None:
        with suppress(OutOfTime, Rejected), time_limit(_SECONDS):
            for k in range(-16, 17):
                refiner.tighten([fmpq(k, 16)], refiner.scale / 10**4, 60)
        special = [cell.centre for cell in refiner.mesh.cells if cell.centre < 10**300]
        for score in refiner.curve.landmarks:
            at = 1e300 if score.at is None else _constant(score.at)
            at = at * (1 + score.side * 1e-9) or score.side * 1e-300
            limits.append((at, _constant(score.right), _constant(score.left)))
        joints = [_constant(piece.low) for piece in refiner.curve.pieces]
        session.establish("breaks", lambda _: [{"rule": "joints"}])
        jumps = [float(finite_bounds(at)[0]) for at in (session.known("breaks") or ((), ()))[1]]
    widest = max(joints, default=0)
    reach = 1.5 * widest if widest > 2 or 0 < widest < 0.05 else 3.0
    grid = [Fraction(reach) * k / 300 for k in range(301)]
    grid += [Fraction(reach) * k / 30 for k in range(31, 120)]
    rows = [
        (float(t), *(_number(bounds_on(loss, session.name, a, a)[1]) for a in (t, -t)))
        for t in (*grid, *special)
    ]
    rows += limits
    table = np.array(sorted({*rows, *((-t, left, right) for t, right, left in rows)}))
    return _Samples(table[:, 0], table[:, 1], table[:, 2], reach, tuple(jumps))


def _draw_loss(axes: Any, samples: _Samples, style: dict[str, Any]) -> None:
    scores, values = samples.scores, samples.right.copy()
    for jump in samples.jumps:
        at = np.isclose(scores, jump, rtol=1e-12, atol=0)
        axes.plot(scores[at], values[at], "o", color=style["color"], markersize=5)
        values[at] = np.nan
    shown = np.abs(scores) <= samples.reach
    axes.plot(scores[shown], values[shown], **style)


def _draw_h(axes: Any, samples: _Samples, style: dict[str, Any]) -> None:
    etas = np.concatenate([(1 - _THETAS[::-1]) / 2, (1 + _THETAS) / 2])
    for wrong, extra in ((False, {}), (True, {"linestyle": "--", "label": None, "linewidth": 1.2})):
        half = samples.least(_THETAS, wrong=wrong)
        axes.plot(etas, np.concatenate([half[::-1], half]), **style | extra)


def _draw_minimiser(axes: Any, samples: _Samples, style: dict[str, Any]) -> None:
    thetas = _THETAS[1:-1]
    risks = samples.risks(thetas)
    optimal = risks <= risks.min(axis=1, keepdims=True) * (1 + 1e-13)
    size = np.where(optimal, np.abs(samples.scores), np.inf)
    # Of several minimisers the one nearest to 0 is drawn, and the positive one of a pair.
    best = samples.scores[::-1][size[:, ::-1].argmin(axis=1)]
    at_infinity = optimal[:, [0, -1]].any(axis=1) & (np.abs(best) > samples.reach)
    best = np.where(at_infinity | (np.abs(best) >= 1e300), np.nan, best)
    if np.isnan(best).all():
        style = style | {"label": f"{style['label']} (at ±∞)"}
    etas = np.concatenate([(1 - thetas[::-1]) / 2, (1 + thetas) / 2])
    scores = np.concatenate([-best[::-1], best])
    steps = np.abs(np.diff(scores))
    around = np.minimum(np.append(math.inf, steps[:-1]), np.append(steps[1:], math.inf))
    cuts = np.flatnonzero(steps > 8 * around + samples.reach / 20) + 1
    axes.plot(np.insert(etas, cuts, np.nan), np.insert(scores, cuts, np.nan), **style)
    axes.set_xlim(-0.03, 1.03)


def _draw_psi(axes: Any, samples: _Samples, style: dict[str, Any]) -> None:
    gap = samples.least(_THETAS, wrong=True) - samples.least(_THETAS)
    hull: Array = np.array(lower_hull(zip(_THETAS, gap, strict=True)))
    closure = np.interp(_THETAS, hull[:, 0], hull[:, 1])
    axes.plot(_THETAS, closure, **style)
    if np.max(gap - closure) > 0.01 * np.max(gap):
        axes.plot(_THETAS, gap, linestyle=":", color=style["color"], linewidth=1.2)


_Painter = Callable[[Any, _Samples, dict[str, Any]], None]
_PANELS: dict[str, tuple[_Painter, str, str]] = {
    "loss": (_draw_loss, "margin α", "The loss φ(α)"),
    "H": (_draw_h, "η", "Least risk H(η), and H⁻(η) dashed"),
    "minimiser": (_draw_minimiser, "η", "Optimal score α*(η)"),
    "psi": (_draw_psi, "θ", "ψ(θ), and ψ̃(θ) dotted where it differs"),
}
PANELS = tuple(_PANELS)


def _paint(axes: Any, kind: str, losses: Mapping[str, object]) -> None:
    draw, across, title = _PANELS[kind]
    everything = [_sample(read_loss(loss)) for loss in losses.values()]
    for index, (name, samples) in enumerate(zip(losses, everything, strict=True)):
        text = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
        width = 2.0 if len(losses) == 1 else _WIDTHS[min(index, len(_WIDTHS) - 1)]
        colour = COLOURS[index % len(COLOURS)]
        draw(axes, samples, {"label": label(text), "color": colour, "linewidth": width})
    axes.set_xlabel(across)
    axes.set_title(title, fontsize=10)
    if kind == "loss":
        # A loss that explodes on the left would flatten everything else.
        top = max(np.quantile(s.right[np.abs(s.scores) <= s.reach / 3], 0.9) for s in everything)
        if 0 < 2 * top < axes.get_ylim()[1]:
            axes.set_ylim(-top / 12, 2 * top)


@house_style()
def panel(kind: str, losses: Mapping[str, object]) -> "Figure":
    """One of `PANELS`, for losses given as {legend label: text, SymPy expression or `Expr`}."""
    figure, axes = new_figure()
    _paint(axes, kind, losses)
    axes.legend(fontsize=8, frameon=False)
    return figure


@house_style()
def overview(losses: Mapping[str, object]) -> "Figure":
    """All four panels, with one legend."""
    figure, axes = new_figure(2, 2)
    for kind, one in zip(PANELS, axes.flat, strict=True):
        _paint(one, kind, losses)
    handles, labels = axes[1, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2, fontsize=9, frameon=False)
    return figure
