"""Assemble closed forms from exact scores and from stationary points."""

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from verify.search.losses.derive import Stationary
from verify.search.losses.refine import ROUNDING, Finding, Refiner
from verify.search.losses.settle import settle
from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, apply, to_json
from verify.trusted.losses.curve import END, START, Arc, Score
from verify.trusted.losses.forms import ETA, THETA, convex_closure, regular
from verify.trusted.losses.numbers import at_most, bounds, compare, tidy
from verify.trusted.pieces import Piece


@dataclass(frozen=True)
class _Part:
    """A range of θ up to `until`, with a fixed score or a stationary one in a piece."""

    until: Expr
    score: Score | None = None
    sign: int = 1
    piece: Arc | None = None


def find_forms(refiner: Refiner) -> Iterator[Finding]:
    scores = list(refiner.exact_scores)
    for theta in (-1, 0, 1):
        scores += refiner.best_scores(fmpq(theta), fmpq(0))[-1:]
    scores = [score for score in scores if score.above is not None]
    optimal = _lower_envelope([(score, sign) for sign in (1, -1) for score in scores])
    wrong = _lower_envelope([(score, -1) for score in scores])
    if _holds(refiner, optimal, (1, -1)) and _holds(refiner, wrong, (-1,)):
        yield _finding(refiner, optimal, wrong)
    elif regular(refiner.ledger):
        parts = _stationary_parts(refiner)
        if _holds(refiner, parts, (1, -1)):
            yield _finding(refiner, parts, None)


def _line(score: Score, sign: int) -> tuple[Expr, Expr]:
    """The mean and the gain of the risk `mean − θ · gain`."""
    right, left = score.losses(sign)
    return tidy((left + right) / 2), tidy((left - right) / 2)


def _lower_envelope(options: list[tuple[Score, int]]) -> list[_Part]:
    """The best of these signed scores for each θ from 0 to 1, in exact arithmetic."""
    lines = [(*_line(score, sign), score, sign) for score, sign in options]
    current = lines[0]
    for other in lines[1:]:
        order = compare(other[0], current[0])
        if order < 0 or (order == 0 and compare(other[1], current[1]) > 0):
            current = other
    parts = []
    while True:
        until, following = ONE, None
        for other in lines:
            if compare(other[1], current[1]) > 0:
                crossing = tidy((other[0] - current[0]) / (other[1] - current[1]))
                order = compare(crossing, until)
                if order < 0 or (order == 0 and following and compare(other[1], following[1]) > 0):
                    until, following = crossing, other
        parts.append(_Part(until, current[2], current[3]))
        if following is None:
            return parts
        current = following


def _ranges(parts: list[_Part]) -> Iterator[tuple[Expr, _Part]]:
    return zip([ZERO, *(part.until for part in parts)], parts, strict=False)


def _holds(refiner: Refiner, parts: list[_Part], signs: tuple[int, ...]) -> bool:
    """Is each fixed score optimal at both ends of its range?"""
    questions = []
    for low, part in _ranges(parts):
        if part.score is not None:
            mean, gain = _line(part.score, part.sign)
            for theta in (part.until, low):
                questions += [(tidy(s * theta), tidy(mean - theta * gain)) for s in signs]
    for theta, value in questions:
        where = bounds(theta)[0]
        refiner.tighten([where], refiner.scale / 1000, 20)
        if refiner.mesh.upper(where) < bounds(value)[0] - ROUNDING:
            return False
    return all(settle(refiner, theta, value) for theta, value in questions)


def _stationary_parts(refiner: Refiner) -> list[_Part]:
    """Follow the optimal score outward: it waits at joints, and moves across curved pieces."""
    curve, parts, reached = refiner.curve, [], ZERO
    for piece, joint in zip(curve.pieces, curve.joints, strict=True):
        right, left = piece.slopes
        start = piece.limit(left - right, START)
        rises = at_most(start, ZERO) and piece.straight
        for end in (START, END):
            theta = ONE if rises else _balance(piece, end)
            if compare(theta, reached) > 0:
                parts.append(_Part(theta, joint) if end == START else _Part(theta, piece=piece))
                reached = theta
            if reached == ONE:
                return parts
    last = curve.pieces[-1].end(END)
    return [*parts, _Part(ONE, last)]


def _balance(piece: Arc, end: int) -> Expr:
    """The θ, capped at 1, whose risk is stationary at this end of the piece."""
    right, left = piece.slopes
    if at_most(ZERO, piece.limit(right, end)) and not at_most(piece.limit(left, end), ZERO):
        return ONE
    theta = piece.limit((left + right) / (left - right), end)
    return ONE if isinstance(theta, float) or at_most(ONE, theta) else tidy(theta)


def _provable(refiner: Refiner, neat: list[Expr], term: Expr, conditions: list[Expr]) -> Expr:
    """The first of the neat formulas that is proved equal to `term`, or else that itself."""
    lemmas = refiner.curve.lemmas
    return next((f for f in neat if lemmas.hold(apply("eq", f, term), conditions)), term)


def _affine(formula: Expr, variable: Expr) -> Expr:
    """A formula that is linear in `variable`, as a person would write it."""
    at_zero, at_one = (tidy(formula.substitute({variable.name: t})) for t in (0, 1))
    slope = tidy(at_one - at_zero)

    def times(factor: Expr, term: Expr) -> Expr:
        return term if factor == ONE else factor * term

    if slope == ZERO:
        return at_zero
    if at_one == ZERO and at_zero != ZERO:
        return times(at_zero, 1 - variable)
    if at_zero == ZERO:
        return times(slope, variable)
    if compare(slope, ZERO) < 0:
        return at_zero - times(tidy(-slope), variable)
    rising = times(slope, variable)
    return rising - tidy(-at_zero) if compare(at_zero, ZERO) < 0 else rising + at_zero


def _finding(refiner: Refiner, optimal: list[_Part], wrong: list[_Part] | None) -> Finding:
    curve, entries, least = refiner.curve, [], []
    moving: dict[_Part, Stationary] = {}
    at_theta = {ETA.name: (1 + THETA) / 2}
    for low, part in _ranges(optimal):
        entry: Finding = {"until": to_json(part.until)}
        span = Piece(tidy((1 + low) / 2), tidy((1 + part.until) / 2), ZERO)
        if part.piece is not None:
            conditions = span.conditions(ETA)
            moving[part] = Stationary(part.piece, span.low, span.high)
            root = moving[part].minimiser()
            right, left = (term.substitute({curve.name: root}) for term in part.piece.terms)
            h = _provable(refiner, moving[part].H(), ETA * right + (1 - ETA) * left, conditions)
            entry |= {"piece": curve.pieces.index(part.piece), "minimiser": to_json(root)}
        elif part.score is not None:
            mean, gain = _line(part.score, part.sign)
            h = _affine(mean - (2 * ETA - 1) * gain, ETA)
            entry |= {"score": part.score.to_json(), "negated": part.sign < 0}
        else:
            raise Rejected("the limit at infinity is not known")
        entries.append(entry | {"H": to_json(h)})
        least.append(Piece(low, part.until, h.substitute(at_theta)))
    lines, origin = [], tidy(curve.loss.substitute({curve.name: 0}))
    for low, part in _ranges(wrong or [_Part(ONE, curve.joints[0], -1)]):
        mean, gain = _line(part.score or curve.joints[0], -1)
        lines.append(Piece(low, part.until, mean - THETA * gain if wrong else origin))
    if len(lines) > 1:
        psi = [_affine(segment.formula, THETA) for segment in convex_closure(lines, least)]
    else:
        psi = [
            _affine(lines[0].formula - s.formula, THETA)
            if part.piece is None
            else _provable(
                refiner, moving[part].psi(origin), origin - s.formula, s.conditions(THETA)
            )
            for s, part in zip(least, optimal, strict=True)
        ]
    return {
        "rule": "segments",
        "mesh": refiner.mesh.to_json(),
        "optimal": entries,
        "wrong": wrong
        and [{"until": to_json(p.until), "score": p.score.to_json()} for p in wrong if p.score],
        "psi": [to_json(formula) for formula in psi],
    }
