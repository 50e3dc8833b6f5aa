"""Refine the mesh until an exact lower bound on the least risk is accepted."""

from verify.search.losses.refine import ROUNDING, Refiner
from verify.trusted.expr import Expr
from verify.trusted.losses.mesh import MeshCell
from verify.trusted.losses.numbers import bounds
from verify.trusted.losses.optimality import cheaper


def settle(
    refiner: Refiner, theta: Expr, value: Expr, *, persistent: bool = True, mirrored: bool = False
) -> bool:
    """Refine until the checker would accept F(θ) ≥ `value`, or a cheaper score turns up."""
    where, floor = bounds(theta)[0], bounds(value)[0]
    for depth in range(150 if persistent else 12):
        mesh = refiner.mesh
        if floor is None or mesh.upper(where) < floor - ROUNDING * abs(floor):
            return False
        open_ = cheaper(mesh, theta, value, lemmas=False, mirrored=mirrored)
        if open_ and (depth >= 10 or len(open_) > 12):
            open_ = cheaper(mesh, theta, value, mirrored=mirrored)
        if not open_:
            return True
        cells = [cell for cell in open_ if isinstance(cell, MeshCell)]
        cells.sort(key=lambda cell: cell.lowest(where))
        if len(cells) < len(open_) or not refiner.split(cells[: 4 + depth // 4]):
            return False
    return False
