"""Look for an η at which a wrong-signed score is optimal."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from verify.search.losses.refine import ROUNDING, Finding, Refiner, simplest
from verify.search.losses.settle import settle
from verify.search.reals.tables import sign_table
from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, num, to_json
from verify.trusted.losses.curve import Arc, Score, risk
from verify.trusted.losses.envelope import Line
from verify.trusted.losses.mesh import Mesh, MeshCell
from verify.trusted.losses.numbers import Q, at_most, fraction, rational, tidy
from verify.trusted.reals.constants import is_number


def margin_of(mesh: Mesh, wrong: Line) -> Q:
    theta = mesh.above.closest(wrong)
    return wrong.at(-theta) - mesh.above.at(theta)


def suspicious_theta(
    refiner: Refiner, suspects: list[MeshCell | Score], tried: set[Fraction]
) -> Fraction | None:
    """A simple θ at which some wrong-signed score does as well as every positive one so far."""
    mesh = refiner.mesh
    lines = {s.below for s in suspects if isinstance(s, Score)}
    lines |= {line for s in suspects if isinstance(s, MeshCell) for line in s.attained.values()}
    nodes = [fmpq(0), *(knot for knot in mesh.above.knots if 0 < knot < 1), fmpq(1)]
    values = [mesh.above.at(node) for node in nodes]
    slack = ROUNDING * (values[0] + refiner.scale)
    if Fraction(1) not in tried and mesh.upper(fmpq(-1)) <= mesh.upper(fmpq(1)) + slack:
        return Fraction(1)
    ranked = sorted((margin_of(mesh, line), line) for line in lines)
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


def witnesses(refiner: Refiner, theta: Fraction, *, persistent: bool) -> Iterator[Finding]:
    exact = rational(theta)
    refiner.tighten([-exact], refiner.scale / 10**9, 24)
    scores = refiner.best_scores(-exact, ROUNDING * refiner.scale)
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


def exact_witnesses(refiner: Refiner, suspects: list[MeshCell | Score]) -> Iterator[Finding]:
    """A failure at a single η may need a score or an η that no simple rational hits."""
    for theta, score in _exact_candidates(refiner, suspects):
        value = score.cost(tidy(-theta))
        inside = at_most(theta, ONE) and not at_most(theta, ZERO)
        if inside and not isinstance(value, float) and settle(refiner, theta, value):
            yield _witness(refiner, theta, score)


def _exact_candidates(
    refiner: Refiner, suspects: list[MeshCell | Score]
) -> Iterator[tuple[Expr, Score]]:
    mesh, curve = refiner.mesh, refiner.curve
    cells = [s for s in suspects if isinstance(s, MeshCell) and s.piece.smooth and s.attained]
    ranked = sorted(
        ((margin_of(mesh, line), line, c.piece) for c in cells for line in c.attained.values()),
        key=lambda entry: entry[0],
    )
    nearest: dict[Arc, Line] = {}
    for _, line, piece in ranked:
        nearest.setdefault(piece, line)
    # The wrong-signed score is a stationary point of its risk.
    for piece, line in nearest.items():
        near = fraction(mesh.above.closest(line))
        guesses = (near.limit_denominator(10**digits) for digits in (1, 2, 3))
        for theta in filter(None, dict.fromkeys([Fraction(1), *guesses])):
            for at in exact_zeros(risk(num(-theta), *piece.slopes), piece):
                yield num(theta), curve.point(at)
    for score in (s for s in suspects if isinstance(s, Score) and s.above is not None):
        hit, miss = score.losses(-1)
        # Its two losses are those of a positive score, which is optimal at one θ.
        for piece in (p for p in curve.pieces if p.smooth and not p.straight):
            right, left = piece.slopes
            for at in exact_zeros(piece.right - hit, piece):
                with suppress(Rejected):
                    balance = ((left + right) / (left - right)).substitute({piece.name: at})
                    yield _defined(balance), score
        # Or its risk passes through the point where two optimal scores tie.
        for right, left in (r.losses() for r in curve.landmarks if r.above in mesh.above.lines):
            with suppress(Rejected):
                yield _defined((hit + miss - right - left) / (miss - hit + right - left)), score


def _defined(constant: Expr) -> Expr:
    is_number(constant)  # Rejects one that is undefined.
    return tidy(constant)


def exact_zeros(term: Expr, piece: Arc) -> list[Expr]:
    table = sign_table(term, piece.name, piece.low, piece.high) or []
    return [tidy(c.low) for c in table if c.sign == 0 and c.low is not None and c.low == c.high]
