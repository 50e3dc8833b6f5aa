"""The ramp loss: bounded, not convex, and calibrated."""

from theorems.analysis.notions import convex, minorant, unit
from theorems.calibration.minimisers import h_attained, h_minus_attained
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, psi, psi_tilde
from theorems.losses.named import gamma, hinge, ramp, zero_one
from theorems.psi.transform import psi_above, psi_between
from theorems.sources import kim, lecture, several
from theorems.symbols import HALF, alpha, eta, t, theta
from verify.logic import Proof, all_of, between, eq, forall, implies, lemma, maximum, minimum
from verify.logic import together

_ramp = ramp(gamma)
_risk = conditional_risk(_ramp, eta)


@lemma(
    "losses.ramp-values",
    given=gamma > 0,
    then=all_of(
        unit(_ramp(t)), implies(t <= 0, eq(_ramp(t), 1)), implies(t >= gamma, eq(_ramp(t), 0))
    ),
)
def ramp_values(p: Proof) -> None:
    """The ramp lies in [0, 1]. It is 1 up to the margin 0, and 0 from the margin γ on."""


@lemma(
    "losses.ramp-h",
    given=[gamma > 0, unit(eta)],
    then=eq(H(_ramp, eta), minimum(eta, 1 - eta)) & eq(H_minus(_ramp, eta), maximum(eta, 1 - eta)),
)
def ramp_h(p: Proof) -> None:
    """H and H⁻ are those of the 0-1 loss: the smaller and the larger of η and 1 − η."""
    p.have(loss(_ramp))
    with p.proving(forall(t, (_risk(t) >= 1 - eta) | (t < 0))):
        p.show(by=[ramp_values(t=-t), p.times(_ramp(t), eta)])
    with p.proving(forall(t, (_risk(t) >= eta) | (t > 0))):
        p.show(by=[ramp_values(), p.times(_ramp(-t), 1 - eta)])
    p.have(eq(_risk(gamma), 1 - eta) & eq(_risk(-gamma), eta))
    for likelier, best, mass in ((eta >= HALF, gamma, eta), (eta <= HALF, -gamma, 1 - eta)):
        with p.case(likelier):
            p.use(h_attained(phi=_ramp, b=1 - mass, t=best))
            p.use(h_minus_attained(phi=_ramp, b=mass, t=-best))


@lemma("losses.ramp-calibrated", given=gamma > 0, then=calibrated(_ramp))
def ramp_calibrated(p: Proof) -> None:
    """So the ramp is calibrated."""
    p.fix(eta)
    p.use(ramp_h())


@lemma("losses.ramp-psi", given=[gamma > 0, unit(theta)], then=eq(psi(_ramp, theta), theta))
def ramp_psi(p: Proof) -> None:
    """ψ(θ) = θ, as for the hinge."""
    with p.proving(minorant(psi_tilde(_ramp), 0, 1), fix=[t]):
        p.use(ramp_h(eta=(1 + t) / 2))
    p.use(psi_above(phi=_ramp, a=0, b=1))
    p.use(psi_between(phi=_ramp))
    p.use(ramp_h(eta=(1 + theta) / 2))


@lemma("losses.ramp-nonconvex", given=gamma > 0, then=~convex(_ramp))
def ramp_nonconvex(p: Proof) -> None:
    """It is not convex: at 0 it lies above its chord from −γ to γ."""
    p.by_contradiction()
    p.use(p.at(convex(_ramp), -gamma, gamma, HALF))


@lemma(
    "losses.ramp-between",
    given=gamma > 0,
    then=between(zero_one(alpha), _ramp(alpha), hinge(alpha / gamma)),
)
def ramp_between(p: Proof) -> None:
    """It lies between the 0-1 loss and the hinge with the margin γ."""


ramp_loss = together(
    "losses.ramp",
    """The ramp loss is calibrated though not convex, with ψ(θ) = θ. The loss of Shen's ψ-learning
    is of this bounded kind; its name has nothing to do with the ψ-transform.""",
    [ramp_nonconvex, ramp_calibrated, ramp_h, ramp_psi, ramp_between],
    source=several(lecture("§1"), kim("§5")),
)
