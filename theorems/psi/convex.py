"""ψ for a convex loss."""

from theorems.analysis.notions import *
from theorems.definitions import *
from theorems.sources import *
from theorems.symbols import *
from verify.logic import *


@lemma("psi.convex-falling", given=[loss(phi), convex(phi), left_slope(phi, 0) <= 0, unit(theta)], then=eq(psi(phi, theta), phi(0) - H(phi, (1 + theta) / 2)))
def psi_falling(p: Proof) -> None:
    """psi_falling"""


@lemma("psi.convex-calibrated", given=[loss(phi), convex(phi), calibrated(phi), unit(theta)], then=eq(psi(phi, theta), phi(0) - H(phi, (1 + theta) / 2)))
def psi_calibrated(p: Proof) -> None:
    """psi_calibrated"""


@lemma("psi.convex-rising", given=[loss(phi), convex(phi), right_slope(phi, 0) >= 0, unit(theta)], then=eq(psi(phi, theta), 0))
def psi_rising(p: Proof) -> None:
    """psi_rising"""
