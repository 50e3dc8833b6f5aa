"""Look for a cover that proves calibration and for an η that refutes it, side by side."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import fmpq

from verify.search.losses.refine import ROUNDING, Finding, Refiner
from verify.search.losses.witness import exact_witnesses, margin_of, suspicious_theta, witnesses
from verify.trusted.losses.calibration import unbeaten
from verify.trusted.losses.curve import Score
from verify.trusted.losses.mesh import MeshCell

_ROUNDS = 200
# Lemmas cost far more than cuts, so the first rounds go without them.
_PLAIN_ROUNDS = 3
_WIDEST_ROUND = 200
_EXACT_ROUNDS = (8, 20, 40)


def find_calibration(refiner: Refiner) -> Iterator[Finding]:
    if refiner.ledger.known("convex"):
        yield {"rule": "slopes"}
    tried: set[Fraction] = set()
    for round_ in range(_ROUNDS):
        mesh = refiner.mesh
        level = _level(refiner) if round_ >= _PLAIN_ROUNDS else None
        suspects = unbeaten(mesh, level, lemmas=False)
        theta = suspicious_theta(refiner, suspects, tried)
        if theta is not None:
            tried.add(theta)
            yield from witnesses(refiner, theta, persistent=round_ >= _PLAIN_ROUNDS)
        if suspects and round_ >= _PLAIN_ROUNDS:
            suspects = unbeaten(mesh, level)
        if not suspects:
            named = None if level is None else level.to_json()
            yield {"rule": "cover", "mesh": mesh.to_json(), "level": named}
            return
        if round_ in _EXACT_ROUNDS:
            yield from exact_witnesses(refiner, suspects)
        cells = [suspect for suspect in suspects if isinstance(suspect, MeshCell)]
        cells.sort(key=lambda cell: min(margin_of(mesh, corner) for corner in cell.corners))
        for cell in cells[:1] if round_ >= _PLAIN_ROUNDS else ():
            # The fault may lie with the rivals, at the θ where this cell does best against them.
            corner = min(cell.corners, key=partial(margin_of, mesh))
            refiner.tighten([mesh.above.closest(corner)], refiner.scale / 4**round_, 10)
        if refiner.split(cells[:_WIDEST_ROUND]) or theta is not None:
            continue
        # Only a better rival can help, and at θ = 0 the wrong sign has no handicap.
        refiner.tighten([fmpq(0)], refiner.scale / 4 ** (round_ + 1), 200)


def _level(refiner: Refiner) -> Score | None:
    """Of the scores that are best at θ = 0, the one that gains most as θ grows."""
    scores = [s for s in refiner.best_scores(fmpq(0), ROUNDING) if s.above is not None]
    best = max(scores, key=lambda score: score.below.gain, default=None)
    return best if best is not None and best.below.gain > ROUNDING else None
