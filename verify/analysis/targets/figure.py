"""The simplex of three labels: the target's best decisions, the surrogate's pieces, the witness."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.problem import Problem
from verify.report.figures import COLOURS, house_style, label, new_figure
from verify.search.reals.points import position
from verify.search.targets.findings import Findings, Witness
from verify.search.targets.polyhedral.cells import mean
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr
from verify.trusted.reals.constants import constant_form

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CAPTION = (
    "Each point is a distribution of the three labels, and its colour the best decision there."
    " For a piecewise-linear surrogate, black lines part the pieces on which the same scores are"
    " optimal. It is calibrated exactly when no piece crosses from one colour to another."
)
_TIPS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.75**0.5]])
Point = tuple[Fraction, ...]


def can_draw(problem: Problem) -> bool:
    return problem.labels == 3 and not problem.parameters


@house_style()
def simplex_figure(problem: Problem, findings: Findings) -> "Figure":
    if not can_draw(problem):
        raise InputError("the figure needs a problem with three labels and no parameters")
    figure, axes = new_figure(size=(7.6, 4.8))
    axes.set_aspect("equal")
    axes.set_axis_off()
    costs = [tuple(map(_approximately, row)) for row in problem.target]
    best = [(k, cell) for k, row in enumerate(costs) if (cell := _cell(row, costs))]
    for n, (k, cell) in enumerate(best):
        colour, hatch = COLOURS[n % 6], ("", "//", "..", "xx")[n // 6 % 4]
        name = label(problem.decision(k))
        axes.fill(*_plane(cell), fc=colour, ec="white", alpha=0.4, hatch=hatch, lw=0, label=name)
    for n, piece in enumerate(findings.pieces):
        if cell := _cell(piece, findings.pieces):
            name = "" if n else "pieces of the surrogate"
            axes.plot(*_plane([*cell, cell[0]]), color="black", lw=0.9, label=name)
    for y, (tip, shift) in enumerate(zip(_TIPS, (-14, -14, 7), strict=True)):
        name = label(problem.label(y))
        axes.annotate(name, tip, (0, shift), textcoords="offset points", ha="center", fontsize=9)
    bound = findings.regret_bound
    if findings.witness is not None:
        _mark(axes, findings.witness, "X", "one set of scores is optimal for these")
    elif findings.rule_witness is not None:
        _mark(axes, findings.rule_witness, "X", "the rule fails here")
    elif bound is not None and bound.case is not None:
        _mark(axes, bound.case, "o", "the constant is attained here")
    axes.margins(0.08)
    figure.legend(loc="outside right upper", frameon=False, fontsize=9)
    return figure


def _mark(axes: Any, witness: Witness, marker: str, name: str) -> None:
    points = [tuple(map(_approximately, p)) for p in witness.distributions]
    style = {"marker": marker, "ms": 10, "mec": "white", "ls": ":", "color": "#b00020"}
    axes.plot(*_plane([*points, points[0]]), **style, label=name)


def _approximately(value: Expr) -> Fraction:
    return position(constant_form(value))


def _plane(points: Sequence[Point]) -> Any:
    return (np.array(points, dtype=float) @ _TIPS).T


def _cell(own: Point, rows: Sequence[Point]) -> list[Point]:
    """The polygon on which this row has the least mean, or nothing if it has no area."""
    polygon = [tuple(Fraction(y == tip) for y in range(3)) for tip in range(3)]
    for row in rows:
        room = [mean(p, row) - mean(p, own) for p in polygon]
        clipped = []
        for n, (p, here) in enumerate(zip(polygon, room, strict=True)):
            last, before = polygon[n - 1], room[n - 1]
            if here * before < 0:
                share = before / (before - here)
                clipped.append(tuple(a + share * (b - a) for a, b in zip(last, p, strict=True)))
            clipped += [p] * (here >= 0)
        polygon = clipped
    return polygon if len(polygon) > 2 else []
