"""Closed forms of α*, H and ψ, checked against the definition of H."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, NamedTuple

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, TRUE, ZERO, Expr, apply, num, piecewise, var
from verify.trusted.losses import facts
from verify.trusted.losses.curve import START, Formula, Place, Score
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.junctions import derivatives, junction, slopes_at_zero
from verify.trusted.losses.mesh import Cuts, Mesh
from verify.trusted.losses.numbers import at_most, compare, tidy
from verify.trusted.losses.optimality import require_at_least
from verify.trusted.pieces import Piece, ranges
from verify.trusted.reals.constants import Number
from verify.trusted.reals.limits import limit
from verify.trusted.schema import Index

ETA, THETA = var("eta"), var("theta")


InEta = Annotated[Formula, lambda formula: formula.variables <= ETA.variables]
InTheta = Annotated[Formula, lambda formula: formula.variables <= THETA.variables]


class _AtScore(NamedTuple):
    """Up to this θ, one score or its negative is optimal."""

    until: Number
    H: InEta
    score: Place
    negated: bool


class _Stationary(NamedTuple):
    """Up to this θ, a formula within one piece is optimal."""

    until: Number
    H: InEta
    piece: Index
    minimiser: InEta


class _Wrong(NamedTuple):
    """Up to this θ, the negative of a score is the best of the wrong sign."""

    until: Number
    score: Place


def approaching(segment: Piece[Expr], variable: Expr, point: Expr) -> Expr:
    """The limit at a point of the closed segment: at an end the formula may be anything."""
    side = 1 if compare(point, segment.low) == 0 else -1
    value = limit(segment.formula, variable.name, point, side)
    if isinstance(value, float):
        raise Rejected(f"{segment.formula} is unbounded")
    return value


def joined(segments: tuple[Piece[Expr], ...], variable: Expr) -> Expr:
    """The segments as one formula, which takes at each joint its limit from the left."""
    *first, last = segments
    for segment in first:
        value = segment.formula.substitute({variable.name: segment.high})
        if compare(value, approaching(segment, variable, segment.high)) != 0:
            raise Rejected(f"{segment.formula} jumps at {segment.high}")
    branches = [(s.formula, variable <= s.high) for s in first]
    return piecewise(*branches, (last.formula, TRUE)) if first else last.formula


@dataclass(frozen=True)
class Forms:
    """H and a minimiser for 1/2 < η < 1, and ψ for 0 < θ < 1.

    Each entry of `minimisers` goes with a segment of `h`: a formula in η, or in words a limit of
    scores where the infimum is not attained. `minimiser` joins them if all are formulas.
    """

    minimisers: tuple[Expr | str, ...]
    minimiser: Expr | None
    h: tuple[Piece[Expr], ...]
    psi: tuple[Piece[Expr], ...]


def regular(ledger: Ledger) -> bool:
    """Is H⁻ = φ(0), and is every stationary score t > 0 optimal?

    So it is for a convex loss that does not rise towards 0, and for one that is convex after a
    change of variable: with S and D the sum and the difference of φ(−t) and φ(t), the risk has the
    derivative D′ · (S′/D′ − θ)/2, where D′ > 0 and S′/D′ does not fall and is not negative.
    """
    curve = ledger.curve
    if ledger.known("convex"):
        return at_most(slopes_at_zero(curve)[0], ZERO)
    piece = curve.pieces[0]
    if len(curve.pieces) > 1 or not piece.smooth or junction(curve, 0, 1).jumps:
        return False
    (right, left), (right_bend, left_bend) = piece.slopes, derivatives(piece, 2)
    lemmas = left > right, right_bend * left >= left_bend * right
    return all(curve.lemmas.hold(lemma, piece.conditions) for lemma in lemmas) and at_most(
        ZERO, piece.limit((left + right) / (left - right), START)
    )


def closed_forms(
    ledger: Ledger,
    mesh: Cuts,
    optimal: tuple[_AtScore | _Stationary, ...],
    wrong: tuple[_Wrong, ...] | None,
    psi: tuple[InTheta, ...],
) -> LossFact[Forms]:
    cells = ledger.meshes.read(mesh)
    minimisers: list[Expr | str] = []
    h = []
    for (low, high), part in zip(_cover(optimal), optimal, strict=True):
        segment = Piece(tidy((1 + low) / 2), tidy((1 + high) / 2), part.H)
        if isinstance(part, _AtScore):
            score, sign = ledger.curve.score(part.score), -1 if part.negated else 1
            value = _optimal_throughout(cells, score, sign, (low, high), (1, -1))
            attained = score.side == 0 and score.at is not None
            place = tidy(sign * score.at) if score.at is not None and attained else None
            minimisers.append(score.describe(sign) if place is None else place)
        else:
            minimisers.append(part.minimiser)
            value = _stationary(ledger, part.piece, part.minimiser, segment.conditions(ETA))
        _require_equal(ledger, segment.formula, value, segment.conditions(ETA))
        h.append(segment)
    straight = all(isinstance(part, _AtScore) for part in optimal)
    stated = []
    for found, formula in zip(_psi(ledger, cells, wrong, h, straight), psi, strict=True):
        _require_equal(ledger, formula, found.formula, found.conditions(THETA))
        stated.append(replace(found, formula=formula))
    attained_on = tuple(
        Piece(s.low, s.high, m) for s, m in zip(h, minimisers, strict=True) if isinstance(m, Expr)
    )
    # The risk is continuous in the score wherever a minimiser moves, so its limit is one too.
    overall = joined(attained_on, ETA) if len(attained_on) == len(h) else None
    forms = Forms(tuple(minimisers), overall, tuple(h), tuple(stated))
    attained_at = "; ".join(
        f"{minimiser} for {s.low} < eta < {s.high}"
        for minimiser, s in zip(minimisers, h, strict=True)
    )
    statement = (
        f"H = {joined(forms.h, ETA)} for 1/2 < eta < 1, reached by {attained_at};"
        f" ψ = {joined(forms.psi, THETA)} for 0 < theta < 1"
    )
    return LossFact(forms, statement, "", (facts.H_CONCAVE, facts.WRONG_SIGN_CONVEX))


def _cover(parts: Sequence[_AtScore | _Stationary | _Wrong]) -> list[tuple[Expr, Expr]]:
    """The parts' ranges of θ, which run from 0 to 1."""
    ends = ranges([ZERO, *(part.until for part in parts)])
    if ends[-1][1] != ONE:
        raise Rejected("the segments do not cover [0, 1]")
    return ends


def _require_equal(ledger: Ledger, a: Expr, b: Expr, conditions: list[Expr]) -> None:
    """`b` is known to be defined."""
    if a != b:
        ledger.curve.lemmas.require(apply("eq", a, b), conditions)


def _optimal_throughout(
    mesh: Mesh, score: Score, sign: int, ends: tuple[Expr, Expr], signs: tuple[int, ...]
) -> Expr:
    """The risk in η of `sign`·`score`, which no score of the given signs beats between the ends.

    An infimum of lines is concave, so it is enough to look at the two ends.
    """
    right, left = score.losses(sign)
    value = ETA * right + (1 - ETA) * left
    for theta in ends:
        least = tidy(value.substitute({ETA.name: (1 + theta) / 2}))
        for other in signs:
            require_at_least(mesh, tidy(other * theta), least)
    return value


def _stationary(ledger: Ledger, index: int, minimiser: Expr, conditions: list[Expr]) -> Expr:
    """The risk of `minimiser`, which lies in this piece and makes the risk stationary."""
    if not regular(ledger):
        raise Rejected("a stationary score need not be optimal")
    curve = ledger.curve
    piece, at = curve.pieces[index], {curve.name: minimiser}
    for condition in piece.conditions:
        curve.lemmas.require(condition.substitute(at), conditions)
    right, left = (slope.substitute(at) for slope in derivatives(piece, 1))
    _require_equal(ledger, ETA * right + (1 - ETA) * left, ZERO, conditions)
    return ETA * piece.right.substitute(at) + (1 - ETA) * piece.left.substitute(at)


def _psi(
    ledger: Ledger, mesh: Mesh, parts: Sequence[_Wrong] | None, h: list[Piece[Expr]], straight: bool
) -> list[Piece[Expr]]:
    at_theta = {ETA.name: (1 + THETA) / 2}
    if parts is None:
        origin = ledger.curve.joints[0].right
        if isinstance(origin, float) or not regular(ledger):
            raise Rejected("H⁻ is not shown to be constant")
        wrong = [Piece(ZERO, ONE, origin)]
    else:
        wrong = []
        for ends, part in zip(_cover(parts), parts, strict=True):
            value = _optimal_throughout(mesh, ledger.curve.score(part.score), -1, ends, (-1,))
            wrong.append(Piece(*ends, value.substitute(at_theta)))
    least = [
        Piece(tidy(2 * s.low - 1), tidy(2 * s.high - 1), s.formula.substitute(at_theta)) for s in h
    ]
    if len(wrong) == 1:
        # A line less the concave H is convex, so ψ = ψ̃.
        return [Piece(s.low, s.high, wrong[0].formula - s.formula) for s in least]
    if not straight:
        raise Rejected("the convex closure has no closed form here")
    return convex_closure(wrong, least)


def convex_closure(wrong: list[Piece[Expr]], least: list[Piece[Expr]]) -> list[Piece[Expr]]:
    """ψ where H⁻ and H are piecewise linear in θ. H⁻ − H has its convex corners where H bends."""

    def value(segments: list[Piece[Expr]], theta: Expr) -> Expr:
        segment = next(s for s in segments if compare(theta, s.high) <= 0)
        return approaching(segment, THETA, theta)

    hull: list[tuple[Expr, Expr]] = []
    for x in (num(0), *(segment.high for segment in least)):
        y = tidy(value(wrong, x) - value(least, x))
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if compare((y1 - y0) * (x - x1), (y - y1) * (x1 - x0)) < 0:
                break
            hull.pop()
        hull.append((x, y))
    return [
        Piece(x0, x1, y0 + (y1 - y0) / (x1 - x0) * (THETA - x0))
        for (x0, y0), (x1, y1) in pairwise(hull)
    ]
