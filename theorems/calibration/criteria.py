"""The general steps by which the analyser judges a loss that need not be convex."""

from theorems.analysis.notions import has_derivative, unit
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, minimiser
from theorems.symbols import HALF, a, alpha, b, c, d, delta, eta, k, m, phi, s, t
from verify.logic import Proof, claim, eq, exists, forall, minimum

_SOURCE = "Derived here, for the analysis of a concrete loss"
_risk = conditional_risk(phi, eta)
_likely_positive = [loss(phi), eta > HALF, eta <= 1]

_beaten = forall(alpha, (_risk(alpha) >= m) | (phi(alpha) >= phi(-alpha) + delta), where=alpha <= 0)


@claim(
    "calibration.mirror-criterion",
    given=[*_likely_positive, m > H(phi, eta), delta > 0, _beaten],
    then=H_minus(phi, eta) > H(phi, eta),
    source=_SOURCE,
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


@claim(
    "calibration.tie-criterion",
    given=[*_likely_positive, _steep],
    then=H(phi, eta) < s,
    source=_SOURCE,
)
def tie_criterion(p: Proof) -> None:
    """If there are scores whose gain φ(−α) − φ(α) dwarfs the excess of φ(α) + φ(−α) over 2s, then
    H(η) < s for every η > ½. With s = φ(0), this takes the place of φ′(0) < 0 for any loss."""
    p.obtain(t, p.at(_steep, eta - HALF))
    p.show(by=[h_lower(alpha=t), p.times(eta > HALF, phi(-t) > phi(t))])


@claim(
    "calibration.rival-criterion",
    given=[*_likely_positive, phi(s) + phi(-s) <= a + b, phi(s) < a],
    then=H(phi, eta) < eta * a + (1 - eta) * b,
    source=_SOURCE,
)
def rival_criterion(p: Proof) -> None:
    """Take a score, or a limit of scores, that loses a on the label 1 and b on the label −1. If
    some score does as well at η = ½ and better at η = 1, it is not optimal at any η > ½."""
    ends = [p.times(eta > HALF, phi(s) < a), p.times(eta <= 1, phi(s) + phi(-s) <= a + b)]
    p.show(by=[h_lower(alpha=s), *ends])


_matched = forall(
    alpha, (_risk(alpha) >= H_minus(phi, eta)) | (phi(-alpha) <= phi(alpha)), where=alpha > 0
)


@claim(
    "calibration.match-criterion",
    given=[*_likely_positive, _matched],
    then=~calibrated(phi),
    source=_SOURCE,
)
def match_criterion(p: Proof) -> None:
    """A loss is not calibrated if, at a single η > ½, each positive score either has a risk of at
    least H⁻(η) or loses no less than its mirror image."""
    with p.proving(forall(t, H_minus(phi, eta) <= _risk(t))):
        p.show(
            by=[
                p.at(_matched, t),
                h_minus_lower(alpha=t),
                h_minus_lower(alpha=-t),
                p.times(eta > HALF, t),
                p.times(eta > HALF, phi(t) - phi(-t)),
            ]
        )
    p.use(h_greatest(b=H_minus(phi, eta)))
    p.by_contradiction()
    p.show(by=p.at(calibrated(phi), eta))


_slopes = [has_derivative(phi, t, a), has_derivative(phi, -t, b)]


@claim(
    "calibration.stationary-criterion",
    given=[unit(eta), minimiser(phi, eta, t), *_slopes],
    then=eq(eta * (a + b), b),
    source=_SOURCE,
)
def stationary_criterion(p: Proof) -> None:
    """At an optimal score α of any loss, ηφ′(α) = (1 − η)φ′(−α) if both derivatives exist. So α
    determines η unless both are 0."""
    p.let(c, eta * a - (1 - eta) * b)
    p.by_contradiction()
    above = p.obtain(delta, p.at(_slopes[0], abs(c) / 2))
    below = p.obtain(d, p.at(_slopes[1], abs(c) / 2))
    p.obtain(s, (s > 0) & (s < delta) & (s < d), witness=[minimum(delta, d) / 2])
    for sign in (1, -1):
        with p.case(sign * c < 0):
            step, slack = sign * s, -sign * c * s / 2
            plus = p.have(phi(t + step) <= phi(t) + a * step + slack, by=above(step))
            minus = p.have(phi(-t - step) <= phi(-t) - b * step + slack, by=below(-step))
            mean = p.have(
                _risk(t + step) <= _risk(t) + (eta * a - (1 - eta) * b) * step + slack,
                by=[plus, minus, unit(eta)],
                only=True,
            )
            p.show(by=[mean, p.at(minimiser(phi, eta, t), t + step), p.times(c, s)])
