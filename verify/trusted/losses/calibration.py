"""Calibration: H⁻(η) > H(η) for every η ≠ 1/2. By symmetry only η > 1/2 is examined."""

from dataclasses import dataclass

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr
from verify.trusted.losses import facts
from verify.trusted.losses.curve import END, START, Place, Score
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.junctions import slopes_at_zero
from verify.trusted.losses.mesh import Cuts, Mesh, MeshCell
from verify.trusted.losses.numbers import at_most, bounds, compare, show, tidy
from verify.trusted.losses.optimality import require_at_least, rises_from, spanned
from verify.trusted.reals.constants import Number


@dataclass(frozen=True)
class Failure:
    """A probability η > 1/2 with H⁻(η) = H(η), and the wrong-signed score that shows it.

    `score` is None for −∞. `side` is 0 for the score itself, and −1 or 1 for scores that tend to
    it from below or from above.
    """

    eta: Expr
    score: Expr | None
    side: int


def by_slopes(ledger: Ledger) -> LossFact[bool]:
    """A convex loss is calibrated exactly when it is differentiable at 0 with a negative slope."""
    ledger.require("convex")
    left, right = slopes_at_zero(ledger.curve)
    used = (facts.CONVEX_CALIBRATION,)
    smooth, falls = compare(left, right) == 0, compare(right, ZERO) < 0
    if smooth and falls:
        return LossFact(True, "φ is calibrated", f"φ is convex and φ′(0) = {show(left)} < 0", used)
    eta = tidy(left / (left + right)) if falls else ONE
    cause = f"φ′(0) = {show(left)} is not negative"
    if not smooth:
        cause = f"has a kink at 0, with slopes {show(left)} and {show(right)}"
    reason = f"φ is convex and {cause}: at η = {eta} no positive score does better than the score 0"
    ledger.facts["failure"] = LossFact(Failure(eta, ZERO, 0), reason)
    return LossFact(False, "φ is not calibrated", reason, used)


def by_witness(
    ledger: Ledger, theta: Number, score: Place, mirrored: bool, mesh: Cuts
) -> LossFact[bool]:
    """At one η > 1/2, every positive score is matched by a wrong-signed one."""
    wrong = ledger.curve.score(score)
    if compare(theta, ZERO) <= 0 or compare(theta, ONE) > 0:
        raise Rejected("the witness needs 1/2 < η ≤ 1")
    value = wrong.cost(tidy(-theta))
    if isinstance(value, float):
        raise Rejected("the witness has an infinite risk")
    require_at_least(ledger.meshes.read(mesh), theta, value, mirrored=mirrored)
    eta = tidy((1 + theta) / 2)
    rival = f"both its negative and {wrong.describe(-1)}" if mirrored else wrong.describe(-1)
    reason = f"at η = {eta} no positive score does better than {rival}, with risk {show(value)}"
    at = None if wrong.at is None else tidy(-wrong.at)
    ledger.facts["failure"] = LossFact(Failure(eta, at, 1 if at is None else -wrong.side), reason)
    return LossFact(False, "φ is not calibrated", reason, (facts.MATCH_CRITERION,))


def by_cover(ledger: Ledger, mesh: Cuts, level: Place | None) -> LossFact[bool]:
    """Every wrong-signed score, and every limit of such scores, is beaten at every η > 1/2."""
    if unbeaten(ledger.meshes.read(mesh), None if level is None else ledger.curve.score(level)):
        raise Rejected("some wrong-signed score is not shown to be beaten")
    reason = (
        "for every η > 1/2, each score α ≤ 0 and each limit of such scores"
        " is beaten by −α or by another positive score"
    )
    used = (facts.H_BASIC, facts.MIRROR_CRITERION, facts.RIVAL_CRITERION, facts.TIE_CRITERION)
    return LossFact(True, "φ is calibrated", reason, used)


def unbeaten(mesh: Mesh, level: Score | None, *, lemmas: bool = True) -> list[MeshCell | Score]:
    """The cells and landmarks t whose scores −t are not shown to lose at every θ in (0, 1].

    Suppose that none is left, and that H⁻ = H at some θ. Then some wrong-signed scores −t have
    risks that tend to H, and a subsequence of them stays in one cell and converges there or to an
    end of its piece. Each rule below excludes that. `level` is a score that the search believes
    to be optimal at θ = 0.
    """
    rivals = [*mesh.curve.landmarks, *([] if level is None else [level])]
    landmarks = [s for s in mesh.curve.landmarks if not _score_loses(mesh, s, rivals, lemmas)]
    return [*landmarks, *(c for c in mesh.cells if not _cell_loses(mesh, c, level, lemmas))]


def _cell_loses(mesh: Mesh, cell: MeshCell, level: Score | None, lemmas: bool) -> bool:
    if spanned(cell.piece) is not None or (cell.least_gain or 0) > 0:
        return True
    if all(map(mesh.above.beats, cell.corners)) or _mirror_wins_inside(cell, lemmas):
        return True
    if level is None or not lemmas:
        return False
    # No worse at θ = 0 and strictly better at θ = 1 is strictly better in between.
    least, ceiling = level.cost(ZERO), bounds(level.right)[1]
    if isinstance(least, float) or ceiling is None or cell.lowest(fmpq(-1)) <= ceiling:
        return False
    piece = cell.piece
    return mesh.curve.lemmas.hold(piece.right + piece.left >= tidy(2 * least), piece.conditions)


def _mirror_wins_inside(cell: MeshCell, lemmas: bool) -> bool:
    """Is φ(−t) > φ(t) on the cell? The limits at the piece's ends are judged as landmarks."""
    piece = cell.piece
    if not piece.smooth or any(piece.end(end) is None for end, _ in cell.ends):
        return False
    for end, _ in cell.ends:
        score = piece.end(end)
        if score is None or score.above is None:
            continue
        if rises_from(cell, end, fmpq(-1), fmpq(1)) and at_most(score.right, score.left):
            return True
    if not lemmas:
        return False
    regions = [piece.conditions]
    low, high = cell.low, cell.high
    if piece.low == ZERO and high is not None:
        regions = list(piece.near(START, high))
    elif high is None and low is not None:
        regions = list(piece.near(END, low))
    return any(cell.curve.lemmas.hold(piece.left > piece.right, region) for region in regions)


def _score_loses(mesh: Mesh, score: Score, rivals: list[Score], lemmas: bool) -> bool:
    right, left = score.right, score.left
    if isinstance(left, float):
        return True  # The risk of −t tends to infinity.
    if isinstance(right, float):
        return True  # No mirror rule holds near such an end, so the corners there cover it.
    if mesh.above.beats(score.below) or not _perhaps_at_most(left, right):
        return True
    mean = score.cost(ZERO)
    for rival in rivals:
        if not _perhaps_at_most(left, rival.right) and at_most(rival.cost(ZERO), mean):
            return True
    return at_most(right, left) and any(
        _leaves_tie(cell, end, right + left, lemmas) for cell in mesh.cells for end, _ in cell.ends
    )


def _perhaps_at_most(a: Expr | float, b: Expr | float) -> bool:
    try:
        return compare(a, b) <= 0
    except Rejected:
        return True


def _leaves_tie(cell: MeshCell, end: int, total: Expr, lemmas: bool) -> bool:
    """Near this end, do scores gain infinitely faster than φ(t) + φ(−t) exceeds `total`?

    Then for each θ > 0 one of them has a risk below total/2.
    """
    piece = cell.piece
    score = piece.end(end) if piece.smooth else None
    if score is None or not at_most(score.cost(ZERO), total / 2):
        return False
    try:
        ratio = (piece.right + piece.left - total) / (piece.left - piece.right)
        return _mirror_wins_inside(cell, lemmas) and at_most(piece.limit(ratio, end), ZERO)
    except Rejected:
        return False
