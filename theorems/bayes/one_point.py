"""A constant posterior and score."""

from theorems.analysis.notions import *
from theorems.definitions import *
from theorems.sources import *
from theorems.symbols import *
from verify.logic import *


@lemma("bayes.constant-risks", given=[unit(eta)], then=all_of(posterior(lam(x, eta)), measurable(lam(x, alpha)), eq(risk(P, lam(x, eta), lam(x, alpha)), if_else(alpha > 0, 1 - eta, eta)), eq(bayes_risk(P, lam(x, eta)), minimum(eta, 1 - eta))))
def constant_risks(p: Proof) -> None:
    """constant_risks"""


@lemma("bayes.constant-phi-risks", given=[loss(phi), unit(eta)], then=all_of(finite_risk(phi, P, lam(x, eta), lam(x, alpha)), eq(phi_risk(phi, P, lam(x, eta), lam(x, alpha)), conditional_risk(phi, eta, alpha)), eq(optimal_phi_risk(phi, P, lam(x, eta)), H(phi, eta))))
def constant_phi_risks(p: Proof) -> None:
    """constant_phi_risks"""
