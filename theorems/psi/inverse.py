"""A loss is calibrated just when ψ is positive, and then the bound can be turned round."""

from theorems.analysis.closed_convex import continuous_within
from theorems.analysis.compactness import extreme_value
from theorems.analysis.envelope import envelope_ramp
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import unit
from theorems.bayes.surrogate import setting
from theorems.bayes.zero_one import excess_in_unit
from theorems.calibration.optimal_risk import h_order
from theorems.definitions import H, H_minus, calibrated, excess_phi_risk, excess_risk, loss, psi
from theorems.definitions import psi_inverse, psi_tilde
from theorems.psi.bound import excess_risk_bound
from theorems.psi.transform import gap_at, gap_continuous, psi_between, psi_zero, ratio_monotone
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, several
from theorems.symbols import HALF, P, eta, eta_X, f, m, phi, s, t, theta, u
from verify.logic import Proof, claim, eq, exists, forall, iff, lam, lemma, ne, together

_gap = psi_tilde(phi)
_calibrated_loss = [loss(phi), calibrated(phi)]
_positive = forall(theta, psi(phi, theta) > 0, where=[theta > 0, theta <= 1])


@lemma(
    "psi.calibrated-positive",
    given=[*_calibrated_loss, theta > 0, theta <= 1],
    then=psi(phi, theta) > 0,
)
def calibrated_positive(p: Proof) -> None:
    """ψ̃ has a positive least value on [θ/2, 1], so a line below ψ̃ is positive at θ."""
    p.use(continuous_within(g=_gap, u=0, v=1, a=theta / 2, b=1), by=gap_continuous())
    least = p.obtain(s, extreme_value(g=_gap, a=theta / 2, b=1))
    p.let(m, _gap(s))
    p.have(m > 0, by=p.at(calibrated(phi), (1 + s) / 2))
    ramp = p.use(envelope_ramp(g=_gap, s=theta / 2, t=theta), by=[least, psi_between(theta=...)])
    p.show(by=[ramp, psi, m > 0, theta > 0, theta <= 1], only=True)


@lemma(
    "psi.free-error",
    given=[loss(phi), ~calibrated(phi)],
    then=exists(theta, theta > 0, theta <= 1, eq(_gap(theta), 0)),
)
def free_error(p: Proof) -> None:
    """If a loss is not calibrated, the wrong sign costs nothing at some θ > 0."""
    p.obtain(eta, unit(eta) & ne(eta, HALF) & (H_minus(phi, eta) <= H(phi, eta)), by=calibrated)
    p.show(witness=[abs(2 * eta - 1)], by=[gap_at(), h_order()])


@claim(
    "psi.positive",
    given=loss(phi),
    then=iff(calibrated(phi), _positive),
    source=several(
        bartlett("The Relationship between Excess Risk and Excess φ-risk, part 3"),
        BARTLETT_JORDAN_MCAULIFFE,
    ),
)
def positive(p: Proof) -> None:
    """A loss is calibrated exactly when ψ is positive away from 0. Taking the convex envelope
    cannot flatten a positive ψ̃ to 0, because ψ̃ is continuous."""
    with p.case(calibrated(phi)):
        p.have(_positive, by=calibrated_positive(theta=...))
    with p.case(~calibrated(phi)):
        p.obtain(t, free_error())
        p.show(by=psi_between(theta=t))


@lemma(
    "psi.strictly-increasing",
    given=[*_calibrated_loss, s >= 0, s < t, t <= 1],
    then=psi(phi, s) < psi(phi, t),
)
def strictly_increasing(p: Proof) -> None:
    """For a calibrated loss ψ is strictly increasing."""
    top = p.use(calibrated_positive(theta=t))
    with p.case(s > 0):
        p.show(by=[p.use(ratio_monotone()), top, s > 0, s < t], only=True)
    p.show(by=psi_zero())


_sublevel = {"D": lam(theta, unit(theta) & (psi(phi, theta) <= u)), "g": lam(theta, theta)}


@lemma("psi.below-inverse", given=[unit(t), psi(phi, t) <= u], then=t <= psi_inverse(phi, u))
def below_inverse(p: Proof) -> None:
    """Any t with ψ(t) ≤ u is at most ψ⁻¹(u)."""
    p.use(over_reals.sup_upper(**_sublevel, s=t, b=1))
    p.show(by=psi_inverse)


@lemma(
    "psi.inverts",
    given=[*_calibrated_loss, unit(t)],
    then=eq(psi_inverse(phi, psi(phi, t)), t),
)
def inverts(p: Proof) -> None:
    """So ψ⁻¹ undoes ψ."""
    p.use(below_inverse(u=psi(phi, t)))
    below = lam(theta, unit(theta) & (psi(phi, theta) <= psi(phi, t)))
    p.use(
        over_reals.sup_least(D=below, g=lam(theta, theta), s=t, b=t),
        by=strictly_increasing(s=t, t=...),
    )
    p.show(by=psi_inverse)


@lemma(
    "psi.inverse-bound",
    given=setting,
    then=excess_risk(P, eta_X, f) <= psi_inverse(phi, excess_phi_risk(phi, P, eta_X, f)),
)
def inverse_bound(p: Proof) -> None:
    """The excess risk is at most ψ⁻¹ of the excess φ-risk. As ψ⁻¹(u) is the largest θ with
    ψ(θ) ≤ u, this much holds for any loss."""
    p.use(excess_risk_bound())
    p.use(excess_in_unit())
    p.use(below_inverse(t=excess_risk(P, eta_X, f), u=excess_phi_risk(phi, P, eta_X, f)))


inverse = together(
    "psi.inverse",
    "For a calibrated loss ψ can be inverted, which turns any guarantee on the excess φ-risk into"
    " one on the excess risk.",
    [strictly_increasing, inverts, inverse_bound],
    source=several(bartlett("Classification-calibrated φ"), BARTLETT_JORDAN_MCAULIFFE),
)
