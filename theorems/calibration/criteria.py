"""The two general steps by which the analyser proves a non-convex loss calibrated."""

from theorems.calibration.optimal_risk import h_lower, h_minus_greatest
from theorems.definitions import H, H_minus, conditional_risk, loss
from theorems.symbols import HALF, alpha, d, delta, eta, k, m, phi, s, t
from verify.logic import Proof, claim, exists, forall, minimum

_risk = conditional_risk(phi, eta)
_likely_positive = [loss(phi), eta > HALF, eta <= 1]

_beaten = forall(alpha, (_risk(alpha) >= m) | (phi(alpha) >= phi(-alpha) + delta), where=alpha <= 0)


@claim(
    "calibration.mirror-criterion",
    given=[*_likely_positive, m > H(phi, eta), delta > 0, _beaten],
    then=H_minus(phi, eta) > H(phi, eta),
)
def mirror_criterion(p: Proof) -> None:
    """The wrong sign costs more at η if each wrong-signed score either has a risk well above H, or
    has a loss well above that of its mirror image. No convexity or continuity is needed."""
    p.let(d, (2 * eta - 1) * delta)
    p.have(d > 0, by=p.times(eta > HALF, delta > 0))
    floor = minimum(m, H(phi, eta) + d)
    with p.proving(forall(t, floor <= _risk(t), where=t * (2 * eta - 1) <= 0)):
        p.have(t <= 0, by=p.times(eta > HALF, t))
        p.show(
            by=[
                p.at(_beaten, t),
                h_lower(alpha=-t),
                p.times(eta > HALF, phi(t) - phi(-t) - delta),
            ]
        )
    p.use(h_minus_greatest(b=floor))


_gain = phi(-alpha) - phi(alpha)
_steep = forall(
    k, exists(alpha, _gain > 0, phi(alpha) + phi(-alpha) - 2 * s <= k * _gain), where=k > 0
)


@claim("calibration.tie-criterion", given=[*_likely_positive, _steep], then=H(phi, eta) < s)
def tie_criterion(p: Proof) -> None:
    """If there are scores whose gain φ(−α) − φ(α) dwarfs the excess of φ(α) + φ(−α) over 2s, then
    H(η) < s for every η > ½. With s = φ(0), this takes the place of φ′(0) < 0 for any loss."""
    p.obtain(t, p.at(_steep, eta - HALF))
    p.show(by=[h_lower(alpha=t), p.times(eta > HALF, phi(-t) > phi(t))])
