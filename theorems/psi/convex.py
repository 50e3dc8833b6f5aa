"""For a convex loss there is no envelope to take."""

from theorems.analysis.closed_convex import closed_convex
from theorems.analysis.convexity import slopes_ordered
from theorems.analysis.envelope import envelope_fixed
from theorems.analysis.notions import convex, left_slope, right_slope, unit
from theorems.calibration.convex import h_minus_falling, h_minus_rising, necessary
from theorems.calibration.optimal_risk import h_approach, h_lower
from theorems.definitions import H, calibrated, loss, psi, psi_tilde
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, several
from theorems.symbols import alpha, m, phi, s, t, theta
from verify.logic import Proof, eq, lemma, together

_convex_loss = [loss(phi), convex(phi)]
_left, _right = left_slope(phi, 0), right_slope(phi, 0)
_gap, _gain = psi_tilde(phi), phi(0) - H(phi, (1 + theta) / 2)


@lemma("psi.gap-closed", given=_convex_loss, then=closed_convex(_gap, 0, 1))
def gap_closed(p: Proof) -> None:
    """ψ̃ is closed and convex: it is 0, or a constant minus the concave function H."""
    p.fix(t, m)
    with p.case(_right >= 0):
        p.show(witness=[0, 0], by=h_minus_rising(eta=...))
    with p.case(_left <= 0):
        p.use(h_minus_falling(eta=(1 + t) / 2))
        p.obtain(alpha, h_approach(eta=(1 + t) / 2, b=phi(0) - m))
        p.take(phi(0) - (phi(alpha) + phi(-alpha)) / 2, (phi(-alpha) - phi(alpha)) / 2)
        with p.proving(p.goal.args[0], fix=[s]):
            p.show(by=[h_minus_falling(eta=(1 + s) / 2), h_lower(eta=(1 + s) / 2)])
    p.use(slopes_ordered(g=phi, t=0))


@lemma("psi.is-gap", given=[*_convex_loss, unit(theta)], then=eq(psi(phi, theta), _gap(theta)))
def psi_is_gap(p: Proof) -> None:
    """So ψ = ψ̃."""
    p.use(envelope_fixed(g=_gap, t=theta), by=gap_closed())
    p.show(by=psi)


convex_closed = together(
    "psi.convex-closed",
    "For a convex loss, the cost ψ̃ of the wrong sign is already closed and convex, and is its own"
    " envelope.",
    [gap_closed, psi_is_gap],
    source=several(dhillon("§3.1"), BARTLETT_JORDAN_MCAULIFFE),
)


@lemma(
    "psi.convex-falling",
    given=[*_convex_loss, _left <= 0, unit(theta)],
    then=eq(psi(phi, theta), _gain),
)
def psi_falling(p: Proof) -> None:
    """If a convex loss does not rise into 0, ψ is what the best score gains over the score 0."""
    p.show(by=[psi_is_gap(), h_minus_falling(eta=(1 + theta) / 2)])


@lemma(
    "psi.convex-calibrated",
    given=[*_convex_loss, calibrated(phi), unit(theta)],
    then=eq(psi(phi, theta), _gain),
)
def psi_calibrated(p: Proof) -> None:
    """Every calibrated convex loss is such a loss."""
    p.use(psi_falling(), by=necessary())


@lemma(
    "psi.convex-rising",
    given=[*_convex_loss, _right >= 0, unit(theta)],
    then=eq(psi(phi, theta), 0),
)
def psi_rising(p: Proof) -> None:
    """If a convex loss does not fall after 0, ψ is 0 throughout."""
    p.show(by=[psi_is_gap(), h_minus_rising(eta=(1 + theta) / 2)])


convex_formula = together(
    "psi.convex-formula",
    "For a convex loss that does not rise into 0, ψ(θ) = φ(0) − H((1 + θ)/2), so one minimisation"
    " gives ψ. For any other convex loss ψ is 0, and the excess φ-risk says nothing of the error.",
    [psi_falling, psi_calibrated, psi_rising],
    source=several(bartlett("The ψ transform"), BARTLETT_JORDAN_MCAULIFFE),
)
