"""Cut a loss into the smooth pieces that the checker starts from."""

from functools import cmp_to_key
from itertools import pairwise
from typing import Any

from verify.search.reals import tables
from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, rational_value, to_json, var
from verify.trusted.losses.numbers import compare, tidy

_BRANCHING = ("abs", "max", "min", "piecewise")


def find_layout(loss: Expr, name: str) -> list[Any]:
    """Each piece of t > 0 as its upper end and the branches of φ(t) and φ(−t) there.

    Where the branches cannot be found, the checker falls back on the whole formula.
    """
    try:
        sides = [_smooth_cells(t, name) for t in (loss, loss.substitute({name: -var(name)}))]
        ends = [tidy(high) for side in sides for high, _ in side if high is not None]
        ends.sort(key=cmp_to_key(compare))
        distinct = [b for a, b in pairwise([ZERO, *ends]) if compare(a, b) < 0]
        layout = []
        for end in (*distinct, None):
            terms = [_branch(side, end) for side in sides]
            branches = None if None in terms else [to_json(t) for t in terms if t is not None]
            layout.append([None if end is None else to_json(end), branches])
    except Rejected:
        return [[None, None]]
    return layout


def _branch(cells: list[tuple[Expr | None, Expr | None]], end: Expr | None) -> Expr | None:
    return next(
        term
        for high, term in cells
        if high is None or (end is not None and compare(end, high) <= 0)
    )


def _open(cells: list[tables.SignCell] | None) -> list[tables.SignCell]:
    if cells is None:
        raise Rejected("no table was found")
    return [cell for cell in cells if cell.low is None or cell.low != cell.high]


def _smooth_cells(term: Expr, name: str) -> list[tuple[Expr | None, Expr | None]]:
    """The upper end and the branch of each open interval on which `term` is differentiable."""
    if any(node.op in _BRANCHING for node in term.walk()):
        cells = _open(tables.pieces(term, name, ZERO, None))
    else:
        cells = [tables.SignCell(ZERO, None, term, None)]
    found: list[tuple[Expr | None, Expr | None]] = []
    for cell in cells:
        if cell.term is None:
            found.append((cell.high, None))
            continue
        branch = cell.term.rewrite(lambda node: node if node.variables else _folded(node))
        radicands = _radicands(branch)
        product = radicands[0] if radicands else None
        for radicand in radicands[1:]:
            product = radicand * (product or 1)
        parts = None if product is None else tables.sign_table(product, name, cell.low, cell.high)
        for part in _open(parts) if parts else [cell]:
            found.append((part.high, None if parts and part.sign is None else branch))
    return found


def _folded(constant: Expr) -> Expr:
    return tidy(constant) if rational_value(constant) is not None else constant


def _radicands(term: Expr) -> list[Expr]:
    """The bases of roots: a root may have a corner where its base touches 0."""

    def is_root(node: Expr) -> bool:
        if node.op != "pow":
            return node.op == "sqrt"
        exponent = rational_value(node.args[1])
        return exponent is None or exponent.denominator != 1

    return [node.args[0] for node in term.walk() if is_root(node) and node.args[0].variables]
