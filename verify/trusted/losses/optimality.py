"""Exact lower bounds on the least risk: F(θ) ≥ v, where equality may hold."""

from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr
from verify.trusted.losses.curve import END, START, Arc, Score, risk
from verify.trusted.losses.mesh import Mesh, MeshCell, weights
from verify.trusted.losses.numbers import Q, at_most, finite_bounds


def spanned(piece: Arc) -> list[Score] | None:
    """The ends of a straight piece: no score inside it does better than both."""
    start, end = piece.end(START), piece.end(END)
    if not piece.straight or start is None or end is None:
        return None
    # A loss is nonnegative, so along a straight tail neither φ(t) nor φ(−t) falls.
    return [start] if piece.high is None else [start, end]


def rises_from(cell: MeshCell, end: int, right: Q, left: Q) -> bool:
    """Does `right`·φ(t) + `left`·φ(−t) rise strictly all the way across the cell from this end?"""
    total = 0 * right
    for weight, (least, most) in zip((end * right, end * left), cell.slopes, strict=True):
        slope = least if weight > 0 else most
        if weight != 0 and slope is None:
            return False
        total += weight * (slope or 0)
    return bool(total > 0)


def _curves_up_from(cell: MeshCell, end: int, theta: Expr) -> bool:
    """Is the risk convex on the cell, and not falling as it leaves this end?"""
    piece = cell.piece
    if not piece.smooth or cell.span[1] is None:
        return False
    (right, _), (left, _) = cell.curve.bend_bounds(piece, *cell.span)
    if right is None or left is None:
        return False
    if any((1 + t) * right + (1 - t) * left < 0 for t in weights(theta)):
        return False
    try:
        return at_most(ZERO, piece.limit(end * risk(theta, *piece.slopes), end))
    except Rejected:
        return False


def cheaper(
    mesh: Mesh, theta: Expr, value: Expr, *, lemmas: bool = True, mirrored: bool = False
) -> list[MeshCell | Score]:
    """The cells and joints whose risk at θ is not shown to be at least `value`.

    With `mirrored`, a score t is also excused if φ(−t) ≤ φ(t).
    """
    if at_most(value, ZERO):
        return []
    ceiling, thetas = finite_bounds(value)[1], weights(theta)
    curve = mesh.curve

    def dear(score: Score | None) -> bool:
        return score is not None and at_most(value, score.cost(theta))

    def settled(cell: MeshCell) -> bool:
        piece = cell.piece
        if all(cell.lowest(t) >= ceiling for t in thetas):
            return True
        ends = spanned(piece)
        if ends is not None and all(map(dear, ends)):
            return True
        for end, _ in cell.ends:
            rises = all(rises_from(cell, end, 1 + t, 1 - t) for t in thetas)
            if dear(piece.end(end)) and (rises or _curves_up_from(cell, end, theta)):
                return True
        if not lemmas:
            return False
        if mirrored and curve.lemmas.hold(piece.left <= piece.right, piece.conditions):
            return True
        return curve.lemmas.hold(risk(theta, *piece.terms) >= value, piece.conditions)

    joints = [
        score
        for score in curve.joints
        if not (dear(score) or (mirrored and at_most(score.left, score.right)))
    ]
    return [*joints, *(cell for cell in mesh.cells if not settled(cell))]


def require_at_least(mesh: Mesh, theta: Expr, value: Expr, *, mirrored: bool = False) -> None:
    if cheaper(mesh, theta, value, mirrored=mirrored):
        raise Rejected(f"some score may have a risk below {value}")
