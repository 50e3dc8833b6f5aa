"""The excess risk bound."""

from theorems.analysis.notions import *
from theorems.definitions import *
from theorems.sources import *
from theorems.symbols import *
from verify.logic import *


@lemma("psi.excess-risk-bound", given=[loss(phi), posterior(eta_X), finite_risk(phi, P, eta_X, f)], then=psi(phi, excess_risk(P, eta_X, f)) <= excess_phi_risk(phi, P, eta_X, f))
def excess_risk_bound(p: Proof) -> None:
    """excess_risk_bound"""
