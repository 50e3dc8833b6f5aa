"""The shape of ψ, for any loss."""

from theorems.analysis.closed_convex import closed_chord, closed_continuous, closed_convex
from theorems.analysis.closed_convex import intermediate_value
from theorems.analysis.envelope import envelope_above, envelope_below, envelope_closed, envelope_end
from theorems.analysis.envelope import envelope_least
from theorems.analysis.notions import continuous_on, envelope, minorant, unit
from theorems.calibration.concavity import h_continuous, h_minus_continuous
from theorems.calibration.optimal_risk import h_half, h_lower, h_minus_greatest, h_order
from theorems.calibration.optimal_risk import h_symmetric
from theorems.definitions import H, H_minus, loss, psi, psi_tilde
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, several
from theorems.symbols import HALF, a, alpha, b, c, d, epsilon, eta, m, phi, s, t, theta, u, w
from verify.logic import Proof, between, eq, exists, forall, if_else, iff, lam, lemma, minimum
from verify.logic import together

_gap = psi_tilde(phi)
_setting = [loss(phi), unit(theta)]


@lemma(
    "psi.gap",
    given=[loss(phi), unit(eta)],
    then=eq(_gap(abs(2 * eta - 1)), H_minus(phi, eta) - H(phi, eta)),
)
def gap_at(p: Proof) -> None:
    """The wrong sign costs ψ̃(|2η − 1|), on either side of ½."""
    p.use(h_symmetric())


@lemma("psi.gap-nonnegative", given=loss(phi), then=minorant(_gap, 0, 0) & eq(_gap(0), 0))
def gap_nonnegative(p: Proof) -> None:
    """ψ̃ is not negative, and is 0 at 0."""
    p.have(minorant(_gap, 0, 0), by=[minorant, h_order(eta=...)])
    p.use(h_half())


@lemma("psi.gap-continuous", given=loss(phi), then=continuous_on(_gap, 0, 1))
def gap_continuous(p: Proof) -> None:
    """ψ̃ is continuous, as H and H⁻ are."""
    p.fix(t, epsilon)
    p.use(h_continuous())
    p.use(h_minus_continuous())
    near = [
        p.obtain(radius, p.at(continuous_on(optimum(phi), low, 1), (1 + t) / 2, epsilon / 2))
        for radius, optimum, low in ((c, H, 0), (d, H_minus, HALF))
    ]
    p.take(minimum(c, d))
    with p.proving(p.goal.args[1], fix=[s]):
        p.show(by=[fact((1 + s) / 2) for fact in near])


@lemma(
    "psi.above-minorant",
    given=[minorant(_gap, a, b), unit(theta)],
    then=a + b * theta <= psi(phi, theta),
)
def psi_above(p: Proof) -> None:
    """ψ lies above every line that lies below ψ̃."""
    p.use(envelope_above(g=_gap, t=theta))
    p.show(by=psi)


@lemma(
    "psi.least",
    given=[*_setting, forall([a, b], a + b * theta <= m, where=minorant(_gap, a, b))],
    then=psi(phi, theta) <= m,
)
def psi_least(p: Proof) -> None:
    """A bound on all those lines is a bound on ψ."""
    p.use(envelope_least(g=_gap, c=0, d=0, t=theta), by=gap_nonnegative())
    p.show(by=psi)


@lemma("psi.between", given=_setting, then=between(0, psi(phi, theta), _gap(theta)))
def psi_between(p: Proof) -> None:
    """0 ≤ ψ ≤ ψ̃."""
    p.use(gap_nonnegative())
    p.use(psi_above(a=0, b=0))
    p.use(envelope_below(g=_gap, c=0, d=0, t=theta))
    p.show(by=psi)


@lemma("psi.zero", given=loss(phi), then=eq(psi(phi, 0), 0))
def psi_zero(p: Proof) -> None:
    """ψ(0) = 0."""
    p.show(by=[psi_between(theta=0), gap_nonnegative()])


@lemma("psi.closed", given=loss(phi), then=closed_convex(psi(phi), 0, 1))
def psi_closed(p: Proof) -> None:
    """ψ is the supremum of the lines below it."""
    p.use(envelope_closed(g=_gap, c=0, d=0), by=gap_nonnegative())
    p.same(closed_convex(psi(phi), 0, 1), closed_convex(envelope(_gap), 0, 1), by=psi)


@lemma(
    "psi.convex",
    given=[loss(phi), unit(s), unit(t), unit(w)],
    then=psi(phi, w * s + (1 - w) * t) <= w * psi(phi, s) + (1 - w) * psi(phi, t),
)
def psi_convex(p: Proof) -> None:
    """ψ is convex on [0, 1]."""
    p.use(closed_chord(g=psi(phi), u=0, v=1), by=psi_closed())


@lemma("psi.continuous", given=loss(phi), then=continuous_on(psi(phi), 0, 1))
def psi_continuous(p: Proof) -> None:
    """ψ is continuous on [0, 1], at the ends too."""
    p.use(closed_continuous(g=psi(phi), u=0, v=1), by=psi_closed())


@lemma("psi.shrinks", given=[*_setting, unit(w)], then=psi(phi, w * theta) <= w * psi(phi, theta))
def psi_shrinks(p: Proof) -> None:
    """Shrinking θ by a factor shrinks ψ(θ) at least as much."""
    p.show(by=[psi_convex(s=theta, t=0), psi_zero()])


@lemma(
    "psi.ratio-monotone",
    given=[loss(phi), s > 0, s <= t, t <= 1],
    then=psi(phi, s) / s <= psi(phi, t) / t,
)
def ratio_monotone(p: Proof) -> None:
    """ψ(θ)/θ is nondecreasing."""
    share = p.solve(w, eq(w * t, s))
    p.have(unit(w), by=[p.times(w, t), p.times(1 - w, t)])
    below = p.have(psi(phi, s) <= w * psi(phi, t), by=psi_shrinks(theta=t))
    p.show(by=[share, below, s > 0, t > 0], only=True)


@lemma("psi.monotone", given=[loss(phi), s >= 0, s <= t, t <= 1], then=psi(phi, s) <= psi(phi, t))
def psi_monotone(p: Proof) -> None:
    """ψ is nondecreasing."""
    positive = p.use(psi_between(theta=t))
    with p.case(s > 0):
        p.show(by=[p.use(ratio_monotone()), psi(phi, t) >= 0, s > 0, s <= t], only=True)
    p.show(by=[positive, psi_zero()])


@lemma("psi.end", given=loss(phi), then=eq(psi(phi, 1), _gap(1)))
def psi_end(p: Proof) -> None:
    """ψ meets ψ̃ at 1."""
    p.use(gap_continuous())
    p.use(envelope_end(g=_gap), by=psi_between(theta=...))
    p.show(by=psi)


@lemma(
    "psi.range",
    given=loss(phi),
    then=iff(exists(theta, unit(theta), eq(psi(phi, theta), u)), between(0, u, psi(phi, 1))),
)
def psi_range(p: Proof) -> None:
    """The values of ψ fill the interval from 0 to ψ(1)."""
    with p.case(between(0, u, psi(phi, 1))):
        onto = intermediate_value(g=psi(phi), u=0, v=1, m=u)
        p.obtain(t, onto, by=[psi_continuous(), psi_zero()])
        p.have(p.goal.args[0], witness=[t])
    with p.case(p.goal.args[0]):
        p.obtain(t, unit(t) & eq(psi(phi, t), u))
        p.show(by=[psi_between(theta=t), psi_monotone(s=t, t=1)])


@lemma("psi.any-height", given=c >= 0, then=exists(phi, loss(phi), eq(psi(phi, 1), c)))
def psi_any_height(p: Proof) -> None:
    """ψ(1) can be any nonnegative number: take that multiple of the 0-1 loss."""
    step = lam(alpha, if_else(alpha > 0, 0, c))
    p.have(loss(step))
    p.use(h_order(phi=step, eta=1))
    p.use(h_lower(phi=step, eta=1, alpha=1))
    p.use(h_minus_greatest(phi=step, eta=1, b=c))
    p.show(witness=[step], by=psi_end(phi=step))


properties = together(
    "psi.properties",
    "Whatever the loss, ψ is a continuous, convex and nondecreasing function that starts at 0,"
    " stays below ψ̃ and meets it at 1.",
    [
        psi_convex,
        psi_continuous,
        psi_between,
        psi_zero,
        psi_shrinks,
        psi_monotone,
        ratio_monotone,
        psi_range,
        psi_end,
        psi_any_height,
    ],
    source=several(
        dhillon("§3.1, Definition 1"),
        bartlett("Classification-calibrated φ"),
        BARTLETT_JORDAN_MCAULIFFE,
    ),
)
