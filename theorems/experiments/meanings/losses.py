"""H, H⁻, ψ and calibration, from the finitely many scores that can be optimal."""

from dataclasses import dataclass

from theorems import definitions
from theorems.experiments.meanings.analysis import envelope
from verify.experiments.calculus import least
from verify.experiments.evaluate import call, remembered
from verify.experiments.numbers import HALF, ONE, ZERO, Number, compare, is_ball, lesser, rationals
from verify.experiments.numbers import sign
from verify.experiments.piecewise import RationalPiece, RealFunction, tabulate
from verify.experiments.registry import meaning
from verify.experiments.sweep import UNIT, Germ, Unsweepable, sweep
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, Undecided, Unsuitable, at_most


class _Scores:
    """The losses (φ(α), φ(−α)) for α ≥ 0, where φ has pieces of degree at most 2."""

    def __init__(self, phi: RealFunction) -> None:
        table = tabulate(phi)
        if any(piece.bottom is not UNIT or piece.top.degree() > 2 for piece in table.pieces):
            raise Unsuitable
        for tail, side in ((table.pieces[0].top, -1), (table.pieces[-1].top, 1)):
            if (degree := tail.degree()) > 0 and tail[degree] * side**degree < 0:
                raise Unsuitable
        breaks = sorted({ZERO, *map(abs, table.breaks)})
        pairs = [(table(t), table(-t)) for t in breaks]
        self.curved: list[tuple[Number, Number | None, RationalPiece, RationalPiece]] = []
        for low, high in zip(breaks, [*breaks[1:], None], strict=True):
            right, left = table.beside(low, 1), table.beside(-low, -1)
            pairs += [(right(t), left(-t)) for t in (low, high) if t is not None]
            if 2 in (right.top.degree(), left.top.degree()):
                self.curved.append((low, high, right, left))
        self.corners: list[tuple[Number, Number]] = []
        for pair in sorted(pairs):
            if not self.corners or pair[1] < self.corners[-1][1]:
                self.corners.append(pair)

    def least_risk(self, eta: Number) -> Number:
        """The infimum of the conditional risk: at a corner, or at the vertex of a parabola."""
        risks = [minus + eta * (plus - minus) for plus, minus in self.corners]
        for low, high, right, left in self.curved:
            p, q = right.top, left.top
            a, b = q[2] + eta * (p[2] - q[2]), eta * (p[1] + q[1]) - q[1]
            if sign(2 * low * a + b) < 0 and sign(a if high is None else 2 * high * a + b) > 0:
                risks.append(q[0] + eta * (p[0] - q[0]) - b * b / (4 * a))
        return least(risks)


def _scores(phi: RealFunction) -> _Scores | None:
    try:
        return _Scores(phi)
    except (Unsuitable, Unsweepable):
        return None


def _least_risk(phi: RealFunction, eta: Number) -> Number:
    scores = remembered(_scores, phi)
    if scores is None or is_ball(eta) or sign(eta) < 0 or sign(eta - 1) > 0:
        raise Unsuitable
    return scores.least_risk(eta)


@meaning(definitions.H, costly=True)
def h(phi: RealFunction, eta: Number) -> Number:
    # A negative score does at η what its mirror image does at 1 − η.
    return lesser(_least_risk(phi, eta), _least_risk(phi, 1 - eta))


@meaning(definitions.H_minus, costly=True)
def h_minus(phi: RealFunction, eta: Number) -> Number:
    return _least_risk(phi, lesser(eta, 1 - eta))


@meaning(definitions.minimiser)
def minimiser(phi: RealFunction, eta: Number, alpha: Number) -> Grade:
    try:
        optimum = call(definitions.H, phi, eta)
    except Undecided:
        raise Unsuitable from None
    return compare("<=", eta * phi(alpha) + (1 - eta) * phi(-alpha), optimum)


@dataclass(frozen=True)
class _Gap:
    """θ ↦ what the wrong sign costs at η = (1 + θ)/2."""

    phi: RealFunction

    def __call__(self, theta: Number) -> Number:
        eta = HALF + theta / 2
        if type(eta) is Germ and (scores := remembered(_scores, self.phi)):
            wrong = scores.least_risk(1 - eta)
            return wrong - lesser(wrong, scores.least_risk(eta))
        return call(definitions.H_minus, self.phi, eta) - call(definitions.H, self.phi, eta)


@meaning(definitions.calibrated, costly=True)
def calibrated(phi: RealFunction) -> Grade:
    def costs(theta: Number) -> Grade:
        return compare(">", _Gap(phi)(theta), ZERO) if sign(theta) else CERTAIN

    try:
        best = CERTAIN
        for span in sweep(costs, ZERO, ONE):
            if (best := min(best, SAMPLED if span.skipped else span.value or 0)) == -CERTAIN:
                break
        return best
    except Unsweepable:
        return at_most(SAMPLED, min(map(costs, rationals("1/5 1/2 1"))))


@meaning(definitions.psi)
def psi(phi: RealFunction, theta: Number) -> Number:
    return envelope(_Gap(phi), theta)
