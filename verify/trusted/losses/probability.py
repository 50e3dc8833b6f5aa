"""Whether an optimal score determines η, for 0 < η < 1, and the link that recovers it."""

import math

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, apply, var
from verify.trusted.losses import facts
from verify.trusted.losses.curve import END, Arc, Curve, Formula, Place
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.junctions import junction, junctions
from verify.trusted.losses.mesh import Cuts
from verify.trusted.losses.numbers import at_most, compare, tidy
from verify.trusted.losses.optimality import require_at_least
from verify.trusted.pieces import Piece, ranges
from verify.trusted.reals.constants import Number

_YES = "probabilities can be recovered from optimal scores"
_NO = "probabilities cannot be recovered from optimal scores"


def of_convex(ledger: Ledger) -> LossFact[bool]:
    """A score t serves a range of η exactly if φ still falls there and has a kink at t or −t."""
    ledger.require("convex")
    ledger.require("calibrated")
    curve, used = ledger.curve, (facts.PROBABILITY_KINKS, facts.PROBABILITY_GAMMA)
    curve.require_smooth()
    for index in range(1, len(curve.pieces)):
        right, left = junction(curve, index, 1), junction(curve, index, -1)
        if compare(right.slopes[0], ZERO) < 0 and (right.bends or left.bends):
            kink = right.at if right.bends else left.at
            reason = f"the kink at {kink} makes the score {right.at} optimal for a range of η"
            return LossFact(False, _NO, reason, used)
    return LossFact(
        True, _YES, "no kink lies where a score is optimal", (*used, facts.PROBABILITY_LINK)
    )


def of_smooth(ledger: Ledger) -> LossFact[bool]:
    """A minimiser exists, and ηφ′(α) = (1 − η)φ′(−α) holds there and can be solved for η."""
    curve = ledger.curve
    if any(joint.jumps or joint.bends for joint in junctions(curve)):
        raise Rejected("the loss is not differentiable")
    # A calibrated loss may be flat at 0, since the score 0 is then optimal at η = 1/2 alone.
    for index in range(1 if ledger.known("calibrated") else 0, len(curve.pieces)):
        if all(compare(junction(curve, index, s).slopes[0], ZERO) == 0 for s in (1, -1)):
            raise Rejected("the loss is flat at a score and at its negative")
    rising = [_rising_side(curve, piece) for piece in curve.pieces][-1]
    last = curve.pieces[-1]
    # In either case the risk rises towards both infinities.
    if last.limit(last.terms[rising], END) != math.inf and not at_most(
        ZERO, last.limit(last.slopes[1 - rising] / last.slopes[rising], END)
    ):
        raise Rejected("a minimiser may not exist")
    reason = "the risk has a minimiser α, and φ′(α) and φ′(−α) exist and are not both 0"
    return LossFact(True, _YES, reason, (facts.STATIONARY_CRITERION,))


def _rising_side(curve: Curve, piece: Arc) -> int:
    """1 if φ(−t) rises strictly on the piece, and else 0 if φ(t) does."""
    for side in (1, 0):
        if curve.lemmas.hold(piece.slopes[side] > 0, piece.conditions):
            return side
    raise Rejected("the loss may be flat at a score and at its negative")


def shared_score(
    ledger: Ledger, mesh: Cuts, score: Place, thetas: tuple[Number, Number]
) -> LossFact[bool]:
    """One score, or one limit of scores, is optimal at two values of η."""
    cells, shared = ledger.meshes.read(mesh), ledger.curve.score(score)
    ranges([-ONE, *thetas, ONE])
    for theta in thetas:
        value = shared.cost(theta)
        if isinstance(value, float):
            raise Rejected("the score has an infinite risk")
        for sign in (1, -1):
            require_at_least(cells, tidy(sign * theta), tidy(value))
    low, high = (tidy((1 + theta) / 2) for theta in thetas)
    return LossFact(
        False, _NO, f"H is reached by {shared.describe(1)} at both η = {low} and η = {high}"
    )


def raw_link(curve: Curve, index: int) -> Expr:
    """φ′(−α)/(φ′(α) + φ′(−α)) on one piece."""
    right, left = curve.pieces[index].slopes
    return left / (left - right)


def link(
    ledger: Ledger, formulas: tuple[Formula | None, ...]
) -> LossFact[tuple[Piece[Expr | None], ...]]:
    """η as a formula in the optimal score α > 0, on each piece that can hold one."""
    ledger.require("probabilities")
    curve, segments = ledger.curve, []
    for index, (piece, formula) in enumerate(zip(curve.pieces, formulas, strict=True)):
        if formula is None:
            # Both φ(α) and φ(−α) rise, so the risk is not stationary on this piece.
            rising = (piece.slopes[0] >= 0) & (piece.slopes[1] > 0)
            curve.lemmas.require(rising, piece.conditions)
            continue
        if not formula.variables <= {curve.name}:
            raise Rejected(f"{formula} is not a formula in {curve.name}")
        if formula != raw_link(curve, index):
            right, left = piece.slopes
            curve.lemmas.require(apply("eq", formula * (left - right), left), piece.conditions)
        segments.append(Piece(piece.low, piece.high, formula))
    alpha = var(curve.name)
    parts = "; ".join(
        f"{s.formula} for {s.low} < {alpha}" + ("" if s.high is None else f" < {s.high}")
        for s in segments
    )
    return LossFact(tuple(segments), f"an optimal score {alpha} has η = {parts}")
