"""H and H⁻ are infima of affine functions of η, and so are concave and continuous."""

from theorems.analysis.closed_convex import closed_chord, closed_continuous, closed_convex
from theorems.analysis.closed_convex import continuous_negation
from theorems.analysis.notions import continuous_on, unit
from theorems.calibration.optimal_risk import h_approach, h_lower, h_minus_approach, h_minus_lower
from theorems.definitions import H, H_minus, conditional_risk, loss
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, several
from theorems.symbols import HALF, alpha, b, eta, m, phi, r, s, t, w
from verify.logic import Proof, Term, between, eq, exists, lam, lemma, together

_minus_h, _minus_h_minus = lam(eta, -H(phi, eta)), lam(eta, -H_minus(phi, eta))
_HALVES = ((0, HALF, 1), (HALF, 1, -1))  # each with the sign that is wrong there


def _concave(risk: Term) -> Term:
    return w * risk(phi, s) + (1 - w) * risk(phi, t) <= risk(phi, w * s + (1 - w) * t)


@lemma("calibration.h-lines", given=loss(phi), then=closed_convex(_minus_h, 0, 1))
def h_lines(p: Proof) -> None:
    """Each score gives a line above H, and these lines come as close to H as one likes."""
    p.fix(t, m)
    p.obtain(alpha, h_approach(eta=t, b=-m))
    p.show(witness=[-phi(-alpha), phi(-alpha) - phi(alpha)], by=h_lower(eta=...))


@lemma(
    "calibration.h-minus-side",
    given=[H_minus(phi, eta) < b, eq(abs(r), 1), r * (2 * eta - 1) <= 0],
    then=exists(alpha, r * alpha >= 0, conditional_risk(phi, eta, alpha) < b),
)
def h_minus_side(p: Proof) -> None:
    """H⁻ is approached by scores of a fixed wrong sign r, even at η = ½, where both are wrong."""
    p.obtain(t, h_minus_approach())
    with p.case(r * t >= 0):
        p.show(witness=[t])
    with p.case(r * t < 0):
        p.have(eq(eta, HALF))
        p.show(witness=[-t])


@lemma(
    "calibration.h-minus-lines",
    given=loss(phi),
    then=closed_convex(_minus_h_minus, 0, HALF) & closed_convex(_minus_h_minus, HALF, 1),
)
def h_minus_lines(p: Proof) -> None:
    """The same holds of H⁻ on either side of ½, with the scores that are wrong there."""
    for low, high, wrong in _HALVES:
        with p.proving(closed_convex(_minus_h_minus, low, high), fix=[t, m]):
            p.obtain(alpha, h_minus_side(eta=t, b=-m, r=wrong))
            line = [-phi(-alpha), phi(-alpha) - phi(alpha)]
            p.show(witness=line, by=h_minus_lower(eta=...))


@lemma("calibration.h-chord", given=[loss(phi), unit(s), unit(t), unit(w)], then=_concave(H))
def h_concave(p: Proof) -> None:
    """H is concave on [0, 1]."""
    p.use(closed_chord(g=_minus_h, u=0, v=1), by=h_lines())


@lemma("calibration.h-continuous", given=loss(phi), then=continuous_on(H(phi), 0, 1))
def h_continuous(p: Proof) -> None:
    """H is continuous on [0, 1]."""
    p.use(closed_continuous(g=_minus_h, u=0, v=1), by=h_lines())
    p.use(continuous_negation(g=H(phi), u=0, v=1))


@lemma(
    "calibration.h-minus-chord",
    given=[
        loss(phi),
        (between(0, s, HALF) & between(0, t, HALF)) | (between(HALF, s, 1) & between(HALF, t, 1)),
        unit(w),
    ],
    then=_concave(H_minus),
)
def h_minus_concave(p: Proof) -> None:
    """H⁻ is concave on [0, ½] and on [½, 1]."""
    p.use(h_minus_lines())
    p.show(by=[closed_chord(g=_minus_h_minus, u=low, v=high) for low, high, _ in _HALVES])


@lemma(
    "calibration.h-minus-continuous",
    given=loss(phi),
    then=continuous_on(H_minus(phi), 0, HALF) & continuous_on(H_minus(phi), HALF, 1),
)
def h_minus_continuous(p: Proof) -> None:
    """H⁻ is continuous on [0, ½] and on [½, 1]."""
    p.use(h_minus_lines())
    for low, high, _ in _HALVES:
        p.use(closed_continuous(g=_minus_h_minus, u=low, v=high))
        p.use(continuous_negation(g=H_minus(phi), u=low, v=high))


concavity = together(
    "calibration.h-concave",
    "H is concave and continuous, and so is H⁻ on either side of ½, however rough the loss is."
    " Both are infima of lines, since a conditional risk is affine in η.",
    [h_concave, h_continuous, h_minus_concave, h_minus_continuous],
    source=several(bartlett("Classification-calibrated φ"), BARTLETT_JORDAN_MCAULIFFE),
)
