"""Where ψ is at least a power of θ, the excess risk is at most a root of the excess φ-risk."""

from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.notions import convex, left_slope, right_slope, unit
from theorems.analysis.powers import power_monotone, power_of_zero, take_root
from theorems.bayes.surrogate import setting
from theorems.bayes.zero_one import excess_in_unit
from theorems.calibration.convex import h_minus_falling
from theorems.calibration.minimisers import plus_infinity_minimises
from theorems.calibration.optimal_risk import h_order
from theorems.definitions import H, calibrated, excess_phi_risk, excess_risk, loss, minimiser
from theorems.psi.bound import excess_risk_bound
from theorems.psi.convex import psi_falling
from theorems.sources import ZHANG, dhillon, lecture, several
from theorems.symbols import HALF, P, alpha, c, d, eta, eta_X, f, m, phi, s, t, u
from verify.logic import Proof, between, claim, eq, exists, forall, lemma, maximum, power, together

_gain = phi(0) - H(phi, eta)
_error, _surrogate = excess_risk(P, eta_X, f), excess_phi_risk(phi, P, eta_X, f)
_constants = [c > 0, s >= 1]
_power_condition = forall(eta, abs(2 * eta - 1) <= c * power(_gain, 1 / s), where=unit(eta))
_falling = [convex(phi), left_slope(phi, 0) <= 0, *_constants, _power_condition]
_bound = _error <= c * power(_surrogate, 1 / s)


@lemma("rates.power-excess", given=[*setting, *_falling], then=_bound)
def power_bound(p: Proof) -> None:
    """A root that bounds |2η − 1| by the gain φ(0) − H(η) also bounds the excess risk by the
    excess φ-risk."""
    p.use(excess_in_unit())
    chance = (1 + _error) / 2
    gain = phi(0) - H(phi, chance)
    p.have(
        between(0, gain, _surrogate),
        by=[excess_risk_bound(), psi_falling(theta=_error), h_order(eta=chance)],
    )
    roots = p.use(power_monotone(a=gain, b=_surrogate, s=1 / s))
    p.show(by=[p.at(_power_condition, chance), p.times(roots, c)])


@lemma("rates.power-calibrated", given=[loss(phi), *_falling], then=calibrated(phi))
def power_calibrated(p: Proof) -> None:
    """Such a loss is calibrated, since the gain cannot be 0 where η is not ½."""
    p.fix(eta)
    p.use(h_minus_falling())
    p.use(h_order())
    p.use(power_of_zero(s=1 / s))
    with p.proving(~eq(_gain, 0)):
        root = p.have(eq(power(_gain, 1 / s), 0))
        p.show(by=[p.at(_power_condition, eta), p.times(root, c)])


@lemma(
    "rates.power-strictly-falling",
    given=[*setting, convex(phi), right_slope(phi, 0) < 0, *_constants, _power_condition],
    then=_bound,
)
def strictly_falling(p: Proof) -> None:
    """In particular the bound holds if every subgradient of φ at 0 is negative."""
    p.use(power_bound(), by=slopes_ordered(g=phi, t=0))


power_rate = together(
    "rates.power-bound",
    "For a convex loss that does not rise into 0, an inequality in the one number η gives a bound"
    " for every distribution and every f, with the same constant c and the same real exponent s.",
    [power_bound, power_calibrated, strictly_falling],
    source=several(lecture("§2b"), ZHANG),
)

positive_minimisers = forall(
    eta,
    exists(alpha, alpha > 0, minimiser(phi, eta, alpha)) | plus_infinity_minimises(phi, eta),
    where=[eta > HALF, eta <= 1],
)
zhang_condition = forall(eta, power(abs(HALF - eta), s) <= power(c, s) * _gain, where=unit(eta))
zhang_bound = _error <= 2 * c * power(_surrogate, 1 / s)


@lemma(
    "rates.zhang-slope",
    given=[loss(phi), convex(phi), positive_minimisers],
    then=left_slope(phi, 0) <= 0,
)
def zhang_slope(p: Proof) -> None:
    """A convex loss whose best scores are positive above ½ does not rise into 0."""
    p.by_contradiction()
    p.let(d, left_slope(phi, 0))
    with p.proving(forall(u, phi(u) >= phi(0) + d * u)) as rises:
        p.use(supporting_line(g=phi, t=0), by=slopes_ordered(g=phi, t=0))
    with p.proving(~plus_infinity_minimises(phi, 1)):
        far = p.obtain(m, p.at(plus_infinity_minimises(phi, 1), d))
        p.let(t, maximum(m, 1))
        p.show(by=[far(t), rises(t), h_order(eta=1), p.times(d, t - 1)])
    p.obtain(alpha, (alpha > 0) & minimiser(phi, 1, alpha), by=p.at(positive_minimisers, 1))
    p.show(by=[p.at(minimiser(phi, 1, alpha), 0), rises(alpha), p.times(d, alpha)])


@claim(
    "rates.zhang",
    given=[*setting, convex(phi), positive_minimisers, *_constants, zhang_condition],
    then=zhang_bound,
    source=several(dhillon("§3.2 (14)–(15)"), ZHANG),
)
def zhang(p: Proof) -> None:
    """Zhang's form of the power bound. It asks for a best score in (0, ∞] wherever η > ½, in
    place of a slope at 0. It measures η from ½, so its constant c is half as large."""
    p.use(zhang_slope())
    with p.proving(forall(eta, abs(2 * eta - 1) <= 2 * c * power(_gain, 1 / s), where=unit(eta))):
        p.use(take_root(a=abs(HALF - eta), b=_gain), by=[h_order(), p.at(zhang_condition, eta)])
    p.use(power_bound(c=2 * c))
