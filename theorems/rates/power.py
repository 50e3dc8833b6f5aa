"""Power bounds."""

from theorems.analysis.notions import *
from theorems.definitions import *
from theorems.sources import *
from theorems.symbols import *
from verify.logic import *


@lemma("rates.power-excess", given=[loss(phi), posterior(eta_X), finite_risk(phi, P, eta_X, f), convex(phi), left_slope(phi, 0) <= 0, c > 0, s >= 1, forall(eta, abs(2 * eta - 1) <= c * power(phi(0) - H(phi, eta), 1 / s), where=unit(eta))], then=excess_risk(P, eta_X, f) <= c * power(excess_phi_risk(phi, P, eta_X, f), 1 / s))
def power_bound(p: Proof) -> None:
    """power_bound"""
