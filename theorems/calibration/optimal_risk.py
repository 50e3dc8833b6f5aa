"""H and H⁻ are infima. Later proofs use these lemmas in place of their definitions."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf, unit
from theorems.definitions import H, H_minus, conditional_risk, loss, wrong_sign
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, several
from theorems.symbols import HALF, alpha, b, eta, phi, t
from verify.logic import TRUE, Proof, all_of, eq, exists, forall, lam, lemma, together

_anywhere = lam(alpha, TRUE)
_wrong = lam(alpha, wrong_sign(eta, alpha))
_risk = conditional_risk(phi, eta)
_setting = [loss(phi), unit(eta)]


@lemma("calibration.risk-nonnegative", given=_setting, then=_risk(alpha) >= 0)
def risk_nonnegative(p: Proof) -> None:
    """A conditional risk is a mean of nonnegative losses."""


@lemma("calibration.h-lower", given=_setting, then=H(phi, eta) <= _risk(alpha))
def h_lower(p: Proof) -> None:
    """No score does better than H."""
    p.show(by=[H, over_reals.inf_lower(D=_anywhere, g=_risk, s=alpha, b=0), risk_nonnegative])


@lemma("calibration.h-greatest", given=forall(alpha, b <= _risk(alpha)), then=b <= H(phi, eta))
def h_greatest(p: Proof) -> None:
    """H is the greatest bound on the conditional risk from below."""
    p.show(by=[H, over_reals.inf_greatest(D=_anywhere, g=_risk, s=0)])


@lemma("calibration.h-approach", given=H(phi, eta) < b, then=exists(alpha, _risk(alpha) < b))
def h_approach(p: Proof) -> None:
    """Scores come as close to H as one likes."""
    p.show(by=h_greatest())


@lemma(
    "calibration.h-minus-lower",
    given=[*_setting, wrong_sign(eta, alpha)],
    then=H_minus(phi, eta) <= _risk(alpha),
)
def h_minus_lower(p: Proof) -> None:
    """No score of the wrong sign does better than H⁻."""
    p.show(by=[H_minus, over_reals.inf_lower(D=_wrong, g=_risk, s=alpha, b=0), risk_nonnegative])


@lemma(
    "calibration.h-minus-greatest",
    given=forall(alpha, b <= _risk(alpha), where=wrong_sign(eta, alpha)),
    then=b <= H_minus(phi, eta),
)
def h_minus_greatest(p: Proof) -> None:
    """H⁻ is the greatest bound from below on the risk of a score of the wrong sign."""
    p.show(by=[H_minus, over_reals.inf_greatest(D=_wrong, g=_risk, s=0)])


@lemma(
    "calibration.h-minus-approach",
    given=H_minus(phi, eta) < b,
    then=exists(alpha, wrong_sign(eta, alpha), _risk(alpha) < b),
)
def h_minus_approach(p: Proof) -> None:
    """Scores of the wrong sign come as close to H⁻ as one likes."""
    p.show(by=h_minus_greatest())


@lemma(
    "calibration.h-order",
    given=_setting,
    then=all_of(H(phi, eta) >= 0, H(phi, eta) <= H_minus(phi, eta), H_minus(phi, eta) <= phi(0)),
)
def h_order(p: Proof) -> None:
    """0 ≤ H ≤ H⁻ ≤ φ(0)."""
    p.use(h_greatest(b=0), by=risk_nonnegative)
    p.use(h_minus_greatest(b=H(phi, eta)), by=h_lower)
    p.use(h_minus_lower(alpha=0))


@lemma("calibration.h-half", given=loss(phi), then=eq(H_minus(phi, HALF), H(phi, HALF)))
def h_half(p: Proof) -> None:
    """At η = ½ no sign is right."""
    p.use(h_greatest(eta=HALF, b=H_minus(phi, HALF)), by=h_minus_lower)
    p.use(h_order(eta=HALF))


@lemma(
    "calibration.h-symmetric",
    given=_setting,
    then=eq(H(phi, 1 - eta), H(phi, eta)) & eq(H_minus(phi, 1 - eta), H_minus(phi, eta)),
)
def h_symmetric(p: Proof) -> None:
    """Exchanging the labels changes neither H nor H⁻."""
    for one, other in ((eta, 1 - eta), (1 - eta, eta)):
        mirrored = conditional_risk(phi, other, t)
        with p.proving(forall(t, H(phi, one) <= mirrored)):
            p.show(by=h_lower(eta=one, alpha=-t))
        p.use(h_greatest(eta=other, b=H(phi, one)))
        with p.proving(forall(t, H_minus(phi, one) <= mirrored, where=wrong_sign(other, t))):
            p.show(by=h_minus_lower(eta=one, alpha=-t))
        p.use(h_minus_greatest(eta=other, b=H_minus(phi, one)))


@lemma(
    "calibration.h-ends",
    given=loss(phi),
    then=eq(H(phi, 0), inf(_anywhere, phi)) & eq(H(phi, 1), inf(_anywhere, phi)),
)
def h_ends(p: Proof) -> None:
    """Where the label is certain, the optimal risk is the infimum of the loss."""
    p.same(inf(_anywhere, conditional_risk(phi, 1)), inf(_anywhere, phi))
    p.show(by=[H(phi, 1), h_symmetric(eta=1)])


h_basic = together(
    "calibration.h-basic",
    "The order, symmetry and end values of H and H⁻.",
    [h_order, h_half, h_symmetric, h_ends],
    source=several(bartlett("Definitions"), BARTLETT_JORDAN_MCAULIFFE),
)
