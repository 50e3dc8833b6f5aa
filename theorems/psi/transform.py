"""The shape of ψ."""

from theorems.analysis.notions import *
from theorems.definitions import *
from theorems.sources import *
from theorems.symbols import *
from verify.logic import *


@lemma("psi.above-minorant", given=[minorant(psi_tilde(phi), a, b), unit(theta)], then=a + b * theta <= psi(phi, theta))
def psi_above(p: Proof) -> None:
    """psi_above"""


@lemma("psi.between", given=[loss(phi), unit(theta)], then=between(0, psi(phi, theta), psi_tilde(phi, theta)))
def psi_between(p: Proof) -> None:
    """psi_between"""


@lemma("psi.zero", given=[loss(phi)], then=eq(psi(phi, 0), 0))
def psi_zero(p: Proof) -> None:
    """psi_zero"""


@lemma("psi.convex", given=[loss(phi), unit(s), unit(t), unit(w)], then=psi(phi, w * s + (1 - w) * t) <= w * psi(phi, s) + (1 - w) * psi(phi, t))
def psi_convex(p: Proof) -> None:
    """psi_convex"""


@lemma("psi.monotone", given=[loss(phi), s >= 0, s <= t, t <= 1], then=psi(phi, s) <= psi(phi, t))
def psi_monotone(p: Proof) -> None:
    """psi_monotone"""
