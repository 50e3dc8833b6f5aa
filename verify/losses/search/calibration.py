"""Look for a cover that proves calibration and for an η that refutes it, side by side."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.formulas.expr import ZERO, Expr, num, to_json
from verify.losses.check.calibration import unbeaten
from verify.losses.check.curve import Score
from verify.losses.check.envelope import Line
from verify.losses.check.mesh import Cell, Mesh
from verify.losses.check.numbers import Q, bounds, fraction, rational, tidy
from verify.losses.check.optimality import cheaper
from verify.losses.search.refine import Finding, Refiner, simplest
from verify.reals.tables import sign_table

_ROUNDING = fmpq(1, 2**200)
_ROUNDS = 400
# Lemmas cost far more than cuts, so the first rounds go without them.
_PLAIN_ROUNDS = 3
_WIDEST_ROUND = 200


def find_calibration(refiner: Refiner) -> Iterator[Finding]:
    if refiner.ledger.known("convex"):
        yield {"rule": "slopes"}
    tried: set[Fraction] = set()
    for round_ in range(_ROUNDS):
        mesh = refiner.mesh
        level = _level(refiner) if round_ >= _PLAIN_ROUNDS else None
        suspects = unbeaten(mesh, level, lemmas=False)
        theta = _suspicious_theta(refiner, suspects, tried)
        if theta is not None:
            tried.add(theta)
            yield from _witnesses(refiner, theta, persistent=round_ >= _PLAIN_ROUNDS)
        if suspects and round_ >= _PLAIN_ROUNDS:
            suspects = unbeaten(mesh, level)
        if not suspects:
            named = None if level is None else level.to_json()
            yield {"rule": "cover", "mesh": mesh.to_json(), "level": named}
            return
        if round_ == 4 * _PLAIN_ROUNDS:
            yield from _zeros(refiner)
        cells = [suspect for suspect in suspects if isinstance(suspect, Cell)]
        cells.sort(key=lambda cell: min(_margin(mesh, corner) for corner in cell.corners))
        if not refiner.split(cells[:_WIDEST_ROUND]) and theta is None:
            # Only a better rival can help, and at θ = 0 the wrong sign has no handicap.
            if (
                not refiner.tighten([fmpq(0)], refiner.scale / 4 ** (round_ + 1), 200)
                and round_ > 99
            ):
                return


def _margin(mesh: Mesh, wrong: Line) -> Q:
    theta = mesh.above.closest(wrong)
    return wrong.at(-theta) - mesh.above.at(theta)


def _level(refiner: Refiner) -> Score | None:
    """Of the scores that are best at θ = 0, the one that gains most as θ grows."""
    scores = [s for s in refiner.best_scores(fmpq(0), _ROUNDING) if s.above is not None]
    best = max(scores, key=lambda score: score.below.gain, default=None)
    return best if best is not None and best.below.gain > _ROUNDING else None


def _suspicious_theta(
    refiner: Refiner, suspects: list[Cell | Score], tried: set[Fraction]
) -> Fraction | None:
    """A simple θ at which some wrong-signed score does as well as every positive one so far."""
    mesh = refiner.mesh
    lines = {s.below for s in suspects if isinstance(s, Score)}
    lines |= {line for s in suspects if isinstance(s, Cell) for line in s.attained.values()}
    nodes = [fmpq(0), *(knot for knot in mesh.above.knots if 0 < knot < 1), fmpq(1)]
    values = [mesh.above.at(node) for node in nodes]
    slack = _ROUNDING * (values[0] + refiner.scale)
    if Fraction(1) not in tried and mesh.upper(fmpq(-1)) <= mesh.upper(fmpq(1)) + slack:
        return Fraction(1)
    ranked = sorted((_margin(mesh, line), line) for line in lines)
    for margin, line in ranked[:20]:
        if margin > slack:
            break
        gaps = [line.at(-node) - value - slack for node, value in zip(nodes, values, strict=True)]
        inside = [index for index, gap in enumerate(gaps) if gap <= 0]
        if not inside:
            continue

        def crossing(i: int, j: int, gaps: list[Q] = gaps) -> Fraction:
            if not 0 <= j < len(nodes):
                return fraction(nodes[i])
            return fraction(nodes[i] + (nodes[j] - nodes[i]) * gaps[i] / (gaps[i] - gaps[j]))

        low, high = crossing(inside[0], inside[0] - 1), crossing(inside[-1], inside[-1] + 1)
        if high < Fraction(1, 2**150):
            continue
        if low < high / 8:
            low, high = high / 8, high / 2
        third = (high - low) / 3
        for a, b in ((low, high), (low + third, high - third), (low, low + third)):
            theta = 2 * simplest((1 + a) / 2, (1 + b) / 2) - 1
            if theta not in tried:
                return theta
        if high == 1:
            # A wrong sign may only look optimal at η = 1 for want of a better positive score.
            refiner.tighten([fmpq(1)], slack, 100)
    return None


def settle(
    refiner: Refiner, theta: Expr, value: Expr, *, persistent: bool = True, mirrored: bool = False
) -> bool:
    """Refine until the checker would accept F(θ) ≥ `value`, or a cheaper score turns up."""
    where, floor = bounds(theta)[0], bounds(value)[0]
    for depth in range(150 if persistent else 12):
        mesh = refiner.mesh
        if floor is None or mesh.upper(where) < floor - _ROUNDING * abs(floor):
            return False
        open_ = cheaper(mesh, theta, value, lemmas=False, mirrored=mirrored)
        if open_ and (depth >= 10 or len(open_) > 12):
            open_ = cheaper(mesh, theta, value, mirrored=mirrored)
        if not open_:
            return True
        cells = [cell for cell in open_ if isinstance(cell, Cell)]
        cells.sort(key=lambda cell: cell.lowest(where))
        if len(cells) < len(open_) or not refiner.split(cells[: 4 + depth // 4]):
            return False
    return False


def _witnesses(refiner: Refiner, theta: Fraction, *, persistent: bool) -> Iterator[Finding]:
    exact = rational(theta)
    refiner.tighten([-exact], refiner.scale / 10**9, 24)
    scores = refiner.best_scores(-exact, _ROUNDING * refiner.scale)
    for score in scores[:1]:
        value = score.cost(num(-theta))
        if isinstance(value, float):
            continue
        for mirrored in (False, True) if persistent else (False,):
            if settle(refiner, num(theta), value, persistent=persistent, mirrored=mirrored):
                yield _witness(refiner, num(theta), score, mirrored)


def _witness(refiner: Refiner, theta: Expr, score: Score, mirrored: bool = False) -> Finding:
    return {
        "rule": "witness",
        "theta": to_json(theta),
        "score": score.to_json(),
        "mirrored": mirrored,
        "mesh": refiner.mesh.to_json(),
    }


def _zeros(refiner: Refiner) -> Iterator[Finding]:
    """A loss that vanishes at a negative score, even an irrational one, fails at η = 1."""
    curve = refiner.curve
    if refiner.mesh.below.at(fmpq(-1)) > 0:
        return
    for cell in sign_table(curve.terms[1], curve.name, ZERO, None) or ():
        if cell.sign == 0 and cell.low is not None and cell.low == cell.high:
            yield _witness(refiner, num(1), curve.point(tidy(cell.low)))
