"""The hinge loss."""

from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.notions import convex, has_derivative, nonincreasing, right_slope, unit
from theorems.analysis.tangents import convex_from_tangents, derivative_from_remainder
from theorems.analysis.tangents import tangent_slopes
from theorems.calibration.minimisers import h_attained, minimiser_attains
from theorems.definitions import H, calibrated, conditional_risk, loss, minimiser, psi, sign
from theorems.losses.method import falls_at_zero, infinite_scores
from theorems.losses.named import hinge, squared, zero_one
from theorems.psi.convex import psi_calibrated
from theorems.sources import ZHANG, bartlett, dhillon, kim, several
from theorems.symbols import HALF, alpha, d, eta, phi, t, theta, u
from verify.logic import Proof, all_of, any_of, between, eq, forall, if_else, iff, lam, lemma, ne
from verify.logic import strictly_between, together

_risk = conditional_risk(hinge, eta)
_slope = lam(t, if_else(t < 1, -1, 0))


@lemma("losses.hinge-convex", then=all_of(loss(hinge), convex(hinge), nonincreasing(hinge)))
def hinge_convex(p: Proof) -> None:
    """The hinge is nonnegative, convex and nonincreasing."""
    with p.proving(tangent_slopes(hinge, _slope), fix=[t, u]):
        p.show()
    p.use(convex_from_tangents(g=hinge, h=_slope))
    p.show(by=nonincreasing)


@lemma("losses.hinge-derivative", given=ne(t, 1), then=has_derivative(hinge, t, _slope(t)))
def hinge_derivative(p: Proof) -> None:
    """The hinge has slope −1 to the left of 1, and 0 to the right."""
    p.use(derivative_from_remainder(g=hinge, d=_slope(t), r=abs(t - 1), c=1))


@lemma("losses.hinge-calibrated", then=calibrated(hinge))
def hinge_calibrated(p: Proof) -> None:
    """The hinge is calibrated."""
    p.use(falls_at_zero(phi=hinge, d=-1), by=[hinge_convex, hinge_derivative(t=0)])


@lemma("losses.hinge-h", given=unit(eta), then=eq(H(hinge, eta), 1 - abs(2 * eta - 1)))
def hinge_h(p: Proof) -> None:
    """H(η) = 1 − |2η − 1|."""
    p.use(h_attained(phi=hinge, b=1 - abs(2 * eta - 1), t=sign(2 * eta - 1)))


@lemma("losses.hinge-psi", given=unit(theta), then=eq(psi(hinge, theta), theta))
def hinge_psi(p: Proof) -> None:
    """ψ(θ) = θ: the excess error is at most the excess hinge risk."""
    p.use(psi_calibrated(phi=hinge), by=[hinge_convex, hinge_calibrated])
    p.use(hinge_h(eta=(1 + theta) / 2))


@lemma(
    "losses.hinge-minimisers",
    given=unit(eta),
    then=iff(
        minimiser(hinge, eta, alpha),
        any_of(
            eq(alpha, sign(2 * eta - 1)),
            eq(eta, HALF) & between(-1, alpha, 1),
            eq(eta, 1) & (alpha >= 1),
            eq(eta, 0) & (alpha <= -1),
        ),
    ),
)
def hinge_minimisers(p: Proof) -> None:
    """The best score is the likelier label. At η = ½ all of [−1, 1] is as good, and where the
    label is certain so is any score beyond it."""
    p.use(minimiser_attains(phi=hinge))
    p.use(hinge_h())


hinge_loss = together(
    "losses.hinge",
    """The hinge loss max(1 − α, 0) is calibrated, with ψ(θ) = θ. Its best score is the Bayes label
    itself, so it says nothing more about η.""",
    [
        hinge_calibrated,
        hinge_h,
        hinge_psi,
        hinge_minimisers,
        infinite_scores("hinge", hinge, hinge_convex, hinge_calibrated),
    ],
    source=several(dhillon("§3.2"), kim("§4"), bartlett("Large Margin Algorithms"), ZHANG),
)

_squeezed = forall(alpha, between(zero_one(alpha), phi(alpha), hinge(alpha)))


@lemma("losses.hinge-squeezed", given=[convex(phi), _squeezed], then=eq(phi(t), hinge(t)))
def hinge_squeezed(p: Proof) -> None:
    """A convex function between the 0-1 loss and the hinge is the hinge."""
    p.let(d, right_slope(phi, 0))
    p.use(slopes_ordered(g=phi, t=0))
    p.have(eq(phi(0), 1))
    p.have(eq(d, -1), by=[supporting_line(g=phi, t=0, u=end) for end in (1, -1)])
    p.use(supporting_line(g=phi, t=0, d=-1, u=t))


@lemma(
    "losses.hinge-not-least",
    given=strictly_between(0, alpha, 1),
    then=squared(alpha) < hinge(alpha),
)
def hinge_not_least(p: Proof) -> None:
    """The squared loss, another convex upper bound, is smaller on (0, 1)."""


hinge_minimal = together(
    "losses.hinge-minimal",
    """No other convex function fits between the 0-1 loss and the hinge. The hinge is thus a minimal
    convex upper bound of the 0-1 loss, though not the least one.""",
    [hinge_squeezed, hinge_not_least],
    source=kim("§5"),
)
hinge_squeezed.examples.append({"phi": hinge})
