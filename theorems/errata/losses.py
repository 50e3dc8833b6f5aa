"""Slips in what the sources say of particular losses."""

from theorems.analysis.elementary import exp_log, log_increasing, log_one
from theorems.analysis.notions import convex, indicator, subgradient, unit
from theorems.analysis.powers import power_one
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.calibration.convex import wrong_sign_convex
from theorems.definitions import H, excess_phi_risk, excess_risk, finite_risk, minimiser, posterior
from theorems.definitions import sign, wrong_sign, y
from theorems.linear.construction import ell
from theorems.losses.hinge import hinge_convex
from theorems.losses.method import mirrored_convex
from theorems.losses.named import half_squared, hinge, logistic, mirrored, modified_huber, squared
from theorems.losses.quadratic import halved, of_huber, squared_loss
from theorems.losses.shapes import upper_bound
from theorems.rates.constants import constants, squared_bound
from theorems.sources import kim, lecture
from theorems.symbols import HALF, P, a, alpha, d, eta, eta_X, f, x
from verify.logic import Proof, Q, Term, eq, lam, log, ne, power, refutation, variables

(y_hat,) = variables("y_hat")
_label = eq(y, 1) | eq(y, -1)


@refutation(
    "errata.squared-minimiser",
    given=unit(eta),
    then=minimiser(squared, eta, eta - HALF),
    source=kim("§4"),
    corrected_by=[squared_loss],
)
def squared_minimiser(p: Proof) -> None:
    """The best score for the squared loss is printed as η − ½. It is 2η − 1: at η = ¾ the score ¼
    has the risk 13/16, and the score ½ has ¾. The sign is right, so Fisher consistency stands."""
    p.counterexample(eta=Q(3, 4))
    p.use(p.at(minimiser(squared, Q(3, 4), Q(3, 4) - HALF), HALF))


@refutation(
    "errata.least-squares-identity",
    given=_label,
    then=eq((y + y_hat) ** 2, (y * (1 + y_hat)) ** 2)
    & eq((y * (1 + y_hat)) ** 2, (1 + y_hat) ** 2),
    source=lecture("§1"),
    corrected_by=[squared_loss],
)
def least_squares_identity(p: Proof) -> None:
    """The squared loss is derived from (y + ŷ)² = (y(1 + ŷ))² = (1 + ŷ)², which reads 0 = 4 at
    y = −1 and ŷ = 1. The identity is (y − ŷ)² = (1 − yŷ)², and the resulting loss is right."""
    p.counterexample(y=-1, y_hat=1)


@refutation(
    "errata.logistic-upper-bound",
    given=_label,
    then=logistic(1, y * a) >= indicator(ne(sign(a), y)),
    source=kim("§3"),
    corrected_by=[upper_bound],
)
def logistic_upper_bound(p: Proof) -> None:
    """The logistic loss in natural logarithms is called an upper bound of the 0-1 loss. The wrong
    margin −log(3/2) costs only log(5/2), which is less than 1. Logarithms to base 2 mend it."""
    score = -log(Q(3, 2))
    p.counterexample(y=1, a=score)
    p.have(score < 0, by=[log_increasing(s=1, t=Q(3, 2)), log_one])
    p.have(eq(logistic(1, 1 * score), log(Q(5, 2))), by=exp_log(t=Q(3, 2)))
    p.inequality(log(Q(5, 2)) < 1)


_rising = [convex(ell), subgradient(ell, 0, d), d > 0, unit(eta)]
_printed_line = ell(0) + d * alpha * (2 * eta - 1)
_mirrored_hinge = mirrored(hinge)


def _hinge_rises(p: Proof) -> None:
    p.use(mirrored_convex(phi=hinge), by=hinge_convex)
    p.have(subgradient(_mirrored_hinge, 0, 1), by=subgradient)


@refutation(
    "errata.subgradient-sign",
    given=_rising,
    then=eta * ell(-alpha) + (1 - eta) * ell(alpha) >= _printed_line,
    source=lecture("§2b, end of the proof"),
    corrected_by=[wrong_sign_convex],
)
def subgradient_sign(p: Proof) -> None:
    """In the proof of a true theorem, a subgradient d > 0 of ℓ at 0 is said to bound the
    conditional risk from below by ℓ(0) + dα(2η − 1). For the hinge at η = 1 and α = 1 this reads
    0 ≥ 2. The last term needs a minus sign."""
    p.counterexample(ell=_mirrored_hinge, d=1, eta=1, alpha=1)
    _hinge_rises(p)


@refutation(
    "errata.subgradient-sign-second-step",
    given=[*_rising, wrong_sign(eta, alpha)],
    then=_printed_line >= ell(0),
    source=lecture("§2b, end of the proof"),
    corrected_by=[wrong_sign_convex],
)
def subgradient_second_step(p: Proof) -> None:
    """The next step says that this bound is at least ℓ(0) for a score of the wrong sign. For the
    hinge at η = ¾ and α = −1 it reads ½ ≥ 1. The same minus sign mends both steps."""
    p.counterexample(ell=_mirrored_hinge, d=1, eta=Q(3, 4), alpha=-1)
    _hinge_rises(p)


def _printed_rate(named: Term, exponent: int) -> Term:
    return abs(2 * eta - 1) <= power(named(0) - H(named, eta), Q(1, exponent))


def _printed_bound(named: Term, exponent: int) -> Term:
    return excess_risk(P, eta_X, f) <= power(excess_phi_risk(named, P, eta_X, f), Q(1, exponent))


def _one_point(p: Proof, named: Term, chance: Term, score: Term) -> Term:
    """Take a constant η and f for the counterexample, and return the excess φ-risk there."""
    p.counterexample(eta_X=lam(x, chance), P=P, f=lam(x, score))
    p.use(constant_risks(eta=chance, alpha=score))
    p.use(constant_phi_risks(phi=named, eta=chance, alpha=score))
    return excess_phi_risk(named, P, lam(x, chance), lam(x, score))


@refutation(
    "errata.half-squared-constant",
    given=unit(eta),
    then=_printed_rate(half_squared, 2),
    source=lecture("§2b"),
    corrected_by=[constants],
)
def half_squared_constant(p: Proof) -> None:
    """Half the squared loss is listed with c = 1 and s = 2, which at η = 1 would need 1 ≤ √½. Its
    constant is √2, and 1 belongs to the loss without the half."""
    p.counterexample(eta=1)
    p.use(halved(eta=1, theta=0))
    p.use(squared_bound(c=1, t=1, u=half_squared(0) - H(half_squared, 1)))


@refutation(
    "errata.half-squared-constant-bound",
    given=[posterior(eta_X), finite_risk(half_squared, P, eta_X, f)],
    then=_printed_bound(half_squared, 2),
    source=lecture("§2b"),
    corrected_by=[constants],
)
def half_squared_bound(p: Proof) -> None:
    """The risk bound that those constants would give fails too. With η = 1 and f = −1/5 the excess
    risk is 1, and the excess φ-risk is 18/25."""
    excess = _one_point(p, half_squared, Q(1), Q(-1, 5))
    p.have(eq(excess, Q(18, 25)), by=halved(eta=1, theta=0))
    p.use(squared_bound(c=1, t=1, u=excess))


@refutation(
    "errata.modified-huber-constant",
    given=unit(eta),
    then=_printed_rate(modified_huber, 1),
    source=lecture("§2b"),
    corrected_by=[constants],
)
def modified_huber_constant(p: Proof) -> None:
    """The Impagliazzo–Zhang loss is listed with c = s = 1, which at η = ¾ would need ½ ≤ ¼. No
    constant works with s = 1: the best rate has c = 1 and s = 2."""
    p.counterexample(eta=Q(3, 4))
    p.use(of_huber.h(eta=Q(3, 4)))
    p.use(power_one(t=Q(1, 4)))


@refutation(
    "errata.modified-huber-constant-bound",
    given=[posterior(eta_X), finite_risk(modified_huber, P, eta_X, f)],
    then=_printed_bound(modified_huber, 1),
    source=lecture("§2b"),
    corrected_by=[constants],
)
def modified_huber_bound(p: Proof) -> None:
    """The risk bound that those constants would give fails too. With η = ¾ and f = −1/10 the excess
    risk is ½, and the excess φ-risk is 9/25."""
    excess = _one_point(p, modified_huber, Q(3, 4), Q(-1, 10))
    p.have(eq(excess, Q(9, 25)), by=of_huber.h(eta=Q(3, 4)))
    p.use(power_one(t=Q(9, 25)))
