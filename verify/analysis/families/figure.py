"""The regions of a family with one or two parameters, drawn from their exact conditions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.report.figures import COLOURS, label, new_figure
from verify.search.cells import Cell, Partition
from verify.search.multiclass.numeric import Floats, evaluate
from verify.search.regions import Regions, where
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, RELATIONS, Expr, all_of, apply

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STEPS = 301
_DOTS = {"ls": "", "marker": "o", "ms": 9, "mec": "white", "zorder": 3}
_GREY = "#bbbbbb"
_LONGEST_LABEL = 70


def can_draw(regions: Regions) -> bool:
    return len(regions.range.parameters) in (1, 2)


def region_figure(regions: Regions) -> "Figure":
    """One colour for each region. A boundary has the colour of the region that it belongs to."""
    from matplotlib.patches import Patch

    if not can_draw(regions):
        raise InputError("a region is drawn for one or two parameters")
    names = sorted(regions.range.parameters, key=lambda name: name not in regions.range.whole)
    shown = [
        (name, all_of(*regions.range.conditions, condition), condition, colour)
        for name, condition, colour in (
            ("undecided", regions.undecided, _GREY),
            ("calibrated", regions.holds.condition, COLOURS[0]),
            ("not calibrated", regions.fails.condition, COLOURS[1]),
            ("not a loss", regions.no_loss.condition, COLOURS[6]),
        )
        if condition != FALSE and (name, condition) != ("undecided", regions.no_loss.condition)
    ]
    partition = Partition((), regions.range.member, regions.range.whole)
    partition.divide_by(inside for _, inside, _, _ in shown)
    figure, axes = new_figure(size=(6.4, 4.8 if names[1:] else 2.0))
    cells = partition.inside(all_of(*regions.range.conditions))
    grids = [_grid(partition, cells, name) for name in names]
    for _, inside, _, colour in shown:
        if not names[1:] or names[0] in regions.range.whole:
            _draw_lines(axes, partition, inside, colour, dict(zip(names, grids, strict=True)))
        else:
            _draw_plane(axes, partition, inside, colour, dict(zip(names, grids, strict=True)))
    axes.set_xlabel(label(names[0]))
    axes.set_ylabel(label(names[1])) if names[1:] else axes.set_yticks([])
    handles = [
        Patch(color=colour, label=label(f"{name} {where(condition)}"[:_LONGEST_LABEL]))
        for name, _, condition, colour in shown
    ]
    figure.legend(handles=handles, loc="outside lower center", frameon=False)
    return figure


def _grid(partition: Partition, cells: list[Cell], name: str) -> Floats:
    """Values that reach past a member of every cell in the range."""
    values = [float(evaluate(c.member[name], {})) for c in cells if name in c.member]
    low, high = min(values, default=0.0), max(values, default=0.0)
    if name in partition.whole:
        return np.arange(2.0, 11.0)
    margin = (high - low) / 4 or 1.0
    return np.linspace(low - margin, high + margin, _STEPS)


def _roughly(condition: Expr, values: dict[str, Any]) -> Any:
    """The truth of a condition at points that lie on its boundaries, but for rounding."""

    def exactly(node: Expr) -> Expr:
        if node.op in RELATIONS:
            near = apply("abs", node.args[0] - node.args[1]) * 10**4 < 1
            return near | node if node.op in ("le", "ge", "eq") else ~near & node
        return node

    return evaluate(condition.rewrite(exactly), values)


def _zeros(
    partition: Partition, fixed: dict[str, float], name: str, grid: Floats
) -> Iterator[float]:
    """Where the boundaries cross a line along one parameter."""
    for boundary in partition.boundaries:
        gap = evaluate(boundary.left - boundary.right, {**fixed, name: grid}) + 0 * grid
        for k in np.flatnonzero((gap[:-1] * gap[1:] <= 0) & (gap[:-1] != gap[1:])):
            yield grid[k] + (grid[k + 1] - grid[k]) * gap[k] / (gap[k] - gap[k + 1])


def _draw_lines(
    axes: Any, partition: Partition, inside: Expr, colour: str, grids: dict[str, Floats]
) -> None:
    """A bar along the last parameter, for each whole value of the first if there are two."""
    *outer, name = grids
    grid = grids[name]
    for level in grids[outer[0]] if outer else [0.0]:
        fixed = dict.fromkeys(outer, level)
        ends = (
            grid if name in partition.whole else np.array([*_zeros(partition, fixed, name, grid)])
        )
        for points, style in ((grid, {"lw": 5, "solid_capstyle": "butt"}), (ends, _DOTS)):
            if points is ends or name not in partition.whole:
                kept = np.where(_roughly(inside, {**fixed, name: points}), points, np.nan)
                place = (kept, 0 * points + level)
                axes.plot(*(place[::-1] if outer else place), color=colour, **style)


def _draw_plane(
    axes: Any, partition: Partition, inside: Expr, colour: str, grids: dict[str, Floats]
) -> None:
    mesh = dict(zip(grids, np.meshgrid(*grids.values()), strict=True))
    x, y = mesh.values()
    filled = evaluate(inside, mesh) + 0 * x
    axes.contourf(x, y, filled, levels=[0.5, 1.5], colors=[colour], alpha=0.35)
    for boundary in partition.boundaries:
        gap = np.ma.masked_invalid(evaluate(boundary.left - boundary.right, mesh) + 0 * x)
        curves = axes.contour(x, y, gap, levels=[0.0])
        curves.remove()
        for line in curves.allsegs[0]:
            points = dict(zip(grids, np.transpose(line), strict=True))
            # Only where the region ends, which a step in some direction shows.
            around = [
                _roughly(inside, {**points, name: points[name] + side * (grid[1] - grid[0])})
                for name, grid in grids.items()
                for side in (1, -1)
            ]
            kept = _roughly(inside, points) & ~np.all(around, axis=0)
            axes.plot(*(np.where(kept, v, np.nan) for v in points.values()), color=colour, lw=2)
