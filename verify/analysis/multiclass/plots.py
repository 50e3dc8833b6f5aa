"""The geometry of a loss with three classes. The figures are sampled, and prove nothing."""

from functools import partial
from itertools import permutations, product
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.report.figures import COLOURS, house_style, new_figure
from verify.search.multiclass.numeric import Floats, feasible, loss_vectors
from verify.trusted.errors import InputError
from verify.trusted.multiclass.surrogate import Surrogate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CAPTION = (
    "Left: the lower boundary of S, the loss vectors that are optimal for some class probabilities."
    " Middle: its projection S^(2), with all that lies above it; a corner on the dashed diagonal is"
    " a failure of admissibility. Right: the class probabilities at which optimal scores tie a most"
    " likely class with a less likely one. The figures are sampled."
)

_BLUE, _RED = COLOURS[:2]
_ORDERS = [list(order) for order in permutations(range(3))]
_CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(3) / 2]])
_TOLERANCE = 1e-7
_SURFACE_CELLS, _SIMPLEX_CELLS, _EDGE_POINTS = 12, 42, 40


def optimal_losses(surrogate: Surrogate, p: Floats, tied: bool = False) -> Floats:
    """For each row of p, the losses of the best scores found; with `tied`, among f1 = f2.

    A grid gives the start. A pattern search goes on along the axes and their diagonals, which are
    the directions of the usual kinks.
    """

    def scores(values: Floats) -> Floats:
        rows = np.array(list(product(values, repeat=3)))
        return feasible(surrogate, rows[rows[:, 0] == rows[:, 1]] if tied else rows)

    losses = partial(loss_vectors, surrogate)
    grid, moves = scores(np.arange(-4, 4.5, 0.5)), scores(np.array([0.0, 1.0, -1.0]))
    best = grid[(p @ losses(grid).T).round(12).argmin(axis=1)]
    for stride in np.repeat(2.0 ** np.arange(5, -14, -1), 2):
        tried = best[:, None] + stride * moves
        risks = np.einsum("nk,nmk->nm", p, losses(tried))
        best = tried[np.arange(len(p)), risks.round(12).argmin(axis=1)]
    return losses(best)


def picks_wrong(surrogate: Surrogate, p: Floats) -> Any:
    """For each row with p1 > p2 >= p3, whether scores with f1 = f2 seem to be optimal."""
    free, tied = ((p * optimal_losses(surrogate, p, tie)).sum(axis=1) for tie in (False, True))
    return tied <= free + _TOLERANCE * free.max()


def _mesh(cells: int) -> tuple[Floats, Floats]:
    """Small triangles that cover the distributions with p1 >= p2 >= p3, and a p1 > p2 in each."""
    steps = np.eye(3)
    triangles = np.array(
        [
            (i, j, cells - side - i - j) + side * steps
            for side, i, j in product((1, -1), range(cells + 1), range(cells + 1))
        ]
    )
    centres = triangles.mean(axis=1)
    kept = (triangles.min(axis=(1, 2)) >= 0) & (np.diff(centres) <= 0).all(axis=1)
    return triangles[kept] / cells, (centres[kept] + (1 / 6, 0, -1 / 6)) / cells


@house_style()
def geometry(surrogate: Surrogate) -> "Figure":
    """The boundary of S, S^(2), and the simplex with the region where a wrong class is picked."""
    if surrogate.classes != 3:
        raise InputError(f"the figures are drawn for 3 classes, not {surrogate.classes}")
    figure, (placeholder, plane, simplex) = new_figure(1, 3, size=(10.5, 3.6))
    placeholder.remove()
    space = figure.add_subplot(plane.get_gridspec()[0], projection="3d")
    centre = optimal_losses(surrogate, np.full((1, 3), 1 / 3)).mean()
    reach = 1.7 * optimal_losses(surrogate, np.array([[0.6, 0.25, 0.15]])).max()
    reach = max(min(reach, 20 * centre), 2 * centre) or 1.0
    _draw_boundary(space, surrogate, reach)
    _draw_projection(plane, surrogate, reach)
    _draw_simplex(simplex, surrogate)
    return figure


def _draw_boundary(axes: Any, surrogate: Surrogate, reach: float) -> None:
    """Neighbouring distributions give neighbouring points of S, or the corners of one face."""
    from matplotlib.tri import Triangulation
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection  # type: ignore[import-untyped]

    near_edge = 0.99 * _first_edge()[::8] + (0, 0, 0.01)
    inner = np.concatenate([_mesh(_SURFACE_CELLS)[1], near_edge])
    p, z = (
        np.concatenate([rows[:, order] for order in _ORDERS])
        for rows in (inner, optimal_losses(surrogate, inner))
    )
    faces = z[Triangulation(*(p @ _CORNERS).T).triangles]
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1)
    shown = [face for whole in faces[areas > 1e-6 * reach**2] if len(face := _clip(whole, reach))]
    corners = np.unique(z.round(3), axis=0)
    polyhedral = len(corners) < len(inner)
    if shown:
        # Matplotlib pads faces of unequal length with uninitialised memory, and scales to that.
        most = max(map(len, shown))
        even = np.array([np.pad(face, ((0, most - len(face)), (0, 0)), "edge") for face in shown])
        surface = Poly3DCollection(even, facecolors=COLOURS[5], edgecolors=_BLUE, alpha=0.6)
        surface.set_linewidth(0.5 if polyhedral else 0.15)
        axes.add_collection3d(surface)
    if polyhedral:
        axes.plot(*corners[corners.max(axis=1) <= reach].T, "o", color=_BLUE, markersize=3.5)
    limits = (0, reach)
    axes.set(xlim=limits, ylim=limits, zlim=limits, title="Boundary of S")
    for axis, name in zip((axes.xaxis, axes.yaxis, axes.zaxis), "₁₂₃", strict=True):
        axis.set_label_text(f"z{name}")
        axis.labelpad = -4
    axes.locator_params(nbins=3)
    axes.tick_params(labelsize=8, pad=-1)
    axes.view_init(elev=22, azim=32)
    axes.set_box_aspect(None, zoom=0.9)


def _clip(polygon: Floats, reach: float) -> Floats:
    """The part of a polygon on which no coordinate exceeds `reach`."""
    for axis in range(3):
        kept = []
        for a, b in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
            if a[axis] <= reach:
                kept.append(a)
            if (a[axis] <= reach) != (b[axis] <= reach):
                kept.append(a + (b - a) * (reach - a[axis]) / (b[axis] - a[axis]))
        polygon = np.array(kept)
    return polygon


def _first_edge() -> Floats:
    share = 0.5 + (np.arange(_EDGE_POINTS) + 0.5) / (2 * _EDGE_POINTS)
    return np.stack([share, 1 - share, np.zeros_like(share)], axis=1)


def _draw_projection(axes: Any, surrogate: Surrogate, reach: float) -> None:
    half = optimal_losses(surrogate, _first_edge())[:, :2]
    outline = np.concatenate([half[::-1], half[:, ::-1]])
    far = max(reach, outline.max())
    outline = np.concatenate([[[outline[0, 0], far]], outline, [[far, outline[-1, 1]]]])
    axes.fill(*np.concatenate([outline, [[far, far]]]).T, color=COLOURS[5], alpha=0.35, linewidth=0)
    axes.plot(*outline.T, color=_BLUE)
    axes.plot([0, reach], [0, reach], "--", color="grey", linewidth=0.8)
    limits = (-0.04 * reach, reach)
    axes.set(xlim=limits, ylim=limits, xlabel="z₁", ylabel="z₂", title="S⁽²⁾", aspect="equal")


def _draw_simplex(axes: Any, surrogate: Surrogate) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    (tiles, inner), edge = _mesh(_SIMPLEX_CELLS), _first_edge()
    wrong = picks_wrong(surrogate, np.concatenate([inner, edge]))
    tiles, edge = tiles[wrong[: len(tiles)]], edge[wrong[len(tiles) :]]
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="black", linewidth=0.8)
    region = np.concatenate([tiles[..., order] @ _CORNERS for order in _ORDERS])
    # A tile on an axis of symmetry comes twice, in opposite senses, and would cancel itself.
    _, distinct = np.unique(region.mean(axis=1).round(6), axis=0, return_index=True)
    outline = Path.make_compound_path_from_polys(region[distinct])
    axes.add_artist(PathPatch(outline, color=_RED, linewidth=0.4, snap=False, joinstyle="round"))
    step = np.array([[[1, -1, 0], [-1, 1, 0]]]) / (4 * _EDGE_POINTS)
    gaps = np.full((len(edge), 1, 3), np.nan)
    segments = np.concatenate([edge[:, None] + step, gaps], axis=1).reshape(-1, 3)
    for order in _ORDERS:
        axes.plot(*(segments[:, order] @ _CORNERS).T, color=_RED, linewidth=4)
    for k, place in enumerate(("top", "top", "bottom")):
        border = np.array([np.full(3, 1 / 3), (1 - np.eye(3)[k]) / 2]) @ _CORNERS
        axes.plot(*border.T, ":", color="grey", linewidth=0.8)
        x, y = _CORNERS[k] + (0, 0.03 if place == "bottom" else -0.03)
        axes.text(x, y, f"class {k + 1}", ha="center", va=place, fontsize=9)
    title = "Where a wrong class is picked" if wrong.any() else "No wrong class is picked"
    axes.set(xlim=(-0.1, 1.1), ylim=(-0.15, 1.0), title=title, aspect="equal")
    axes.set_axis_off()
