"""A convex loss that falls at 0, and is not calibrated because it has a kink there."""

from theorems.analysis.notions import convex, left_slope, subgradient
from theorems.analysis.tangents import convex_from_tangents, tangent_slopes
from theorems.analysis.turning import left_slope_value
from theorems.calibration.minimisers import h_attained
from theorems.calibration.optimal_risk import h_order
from theorems.definitions import H, H_minus, calibrated, loss, psi
from theorems.losses.method import mirrored_convex
from theorems.losses.named import mirrored
from theorems.psi.transform import psi_between
from theorems.sources import lecture
from theorems.symbols import alpha, d, eta, t, theta, u
from verify.logic import Proof, Q, all_of, between, define, eq, forall, if_else, iff, lam, lemma
from verify.logic import maximum, together

kinked = define(
    "kinked",
    [alpha],
    maximum(0, 1 - alpha, 1 - 2 * alpha),
    "The hinge, made twice as steep at negative margins.",
    tex=r"\varphi_{\mathrm{kink}}(#1)",
    transparent=True,
)
_slope = lam(t, if_else(t < 0, -2, if_else(t < 1, -1, 0)))


@lemma(
    "calibration.kink-slopes",
    then=all_of(
        loss(kinked), convex(kinked), forall(d, iff(subgradient(kinked, 0, d), between(-2, d, -1)))
    ),
)
def kink_slopes(p: Proof) -> None:
    """The loss is convex, and its subgradients at 0 are the numbers from −2 to −1."""
    with p.proving(tangent_slopes(kinked, _slope), fix=[t, u]):
        p.show()
    p.use(convex_from_tangents(g=kinked, h=_slope))
    with p.proving(forall(d, between(-2, d, -1), where=subgradient(kinked, 0, d))):
        p.show(by=[p.at(subgradient(kinked, 0, d), end) for end in (-1, 1)])
    with p.proving(forall(d, subgradient(kinked, 0, d), where=between(-2, d, -1))):
        p.fix(u)


@lemma("calibration.kink-mirrored", then=eq(left_slope(mirrored(kinked), 0), 1))
def kink_mirrored(p: Proof) -> None:
    """Written as ℓ(z) = φ(−z), it has min ∂ℓ(0) = 1, which is positive."""
    p.use(mirrored_convex(phi=kinked), by=kink_slopes)
    p.use(left_slope_value(g=mirrored(kinked), t=0, d=1, r=1, c=1))


@lemma(
    "calibration.kink-flat",
    given=between(Q(1, 3), eta, Q(2, 3)),
    then=eq(H(kinked, eta), 1) & eq(H_minus(kinked, eta), 1),
)
def kink_flat(p: Proof) -> None:
    """Yet for η from ⅓ to ⅔ no score beats 0."""
    p.use(h_attained(phi=kinked, b=1, t=0))
    p.use(h_order(phi=kinked))


@lemma("calibration.kink-not-calibrated", then=~calibrated(kinked))
def kink_not_calibrated(p: Proof) -> None:
    """So the loss is not calibrated."""
    p.by_contradiction()
    p.use(p.at(calibrated(kinked), Q(2, 3)))
    p.use(kink_flat(eta=Q(2, 3)))


@lemma("calibration.kink-psi", given=between(0, theta, Q(1, 3)), then=eq(psi(kinked, theta), 0))
def kink_psi(p: Proof) -> None:
    """Its ψ vanishes up to ⅓: an excess error of ⅓ can come with no excess φ-risk."""
    p.use(psi_between(phi=kinked))
    p.use(kink_flat(eta=(1 + theta) / 2))


kink_example = together(
    "calibration.kink-example",
    """Falling at 0 is not enough for a convex loss to be calibrated. The loss max(0, 1 − α, 1 − 2α)
    falls on both sides of 0, but its kink holds the best score at 0 for a whole range of η.""",
    [kink_slopes, kink_mirrored, kink_flat, kink_not_calibrated, kink_psi],
    source=lecture("§2b (example supplied here)"),
)
