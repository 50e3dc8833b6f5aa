"""A calibrated loss whose ψ̃ is not convex, so that ψ needs the envelope."""

from theorems.analysis.notions import minorant, unit
from theorems.calibration.minimisers import h_attained, h_minus_attained
from theorems.calibration.optimal_risk import h_symmetric
from theorems.definitions import H, H_minus, calibrated, loss, psi, psi_tilde
from theorems.psi.transform import psi_above, psi_between, psi_convex, psi_zero
from theorems.sources import bartlett
from theorems.symbols import HALF, alpha, eta, m, t, theta
from verify.logic import Proof, Q, define, eq, if_else, lemma, maximum, minimum, together

staircase = define(
    "staircase",
    [m, alpha],
    if_else(
        alpha < 0,
        if_else(alpha < -1, 6, 3),
        if_else(alpha > 0, if_else(alpha > 1, 0, 1), m),
    ),
    "A loss that steps down through 6, 3, 1 and 0, and is m at the margin 0.",
    tex=r"\varphi_{\mathrm{stairs}, #1}(#2)",
    transparent=True,
)
_stairs = staircase(Q(9, 4))
_QUARTER = Q(1, 4)


@lemma(
    "psi.staircase-h",
    given=[m >= 2, eta >= HALF, eta <= 1],
    then=eq(H(staircase(m), eta), minimum(6 - 6 * eta, 3 - 2 * eta))
    & eq(H_minus(staircase(m), eta), minimum(m, 1 + 2 * eta)),
)
def staircase_h(p: Proof) -> None:
    """The conditional risk takes five values, each affine in η. H and H⁻ are the least of them."""
    stairs, best = staircase(m), if_else(eta > Q(3, 4), 2, 1)
    p.have(loss(stairs))
    p.use(h_attained(phi=stairs, b=minimum(6 - 6 * eta, 3 - 2 * eta), t=best))
    best_wrong = if_else(m < 1 + 2 * eta, 0, -1)
    p.use(h_minus_attained(phi=stairs, b=minimum(m, 1 + 2 * eta), t=best_wrong))


@lemma(
    "psi.nonconvex-gap",
    given=unit(theta),
    then=eq(
        psi_tilde(_stairs, theta),
        if_else(
            theta <= _QUARTER,
            2 * theta,
            if_else(theta <= HALF, theta + _QUARTER, 3 * theta - Q(3, 4)),
        ),
    ),
)
def staircase_gap(p: Proof) -> None:
    """ψ̃ has the slopes 2, 1 and 3 in turn."""
    p.use(staircase_h(m=Q(9, 4), eta=(1 + theta) / 2))


@lemma(
    "psi.nonconvex-chord",
    then=psi_tilde(_stairs, _QUARTER) > (psi_tilde(_stairs, 0) + psi_tilde(_stairs, HALF)) / 2,
)
def staircase_nonconvex(p: Proof) -> None:
    """It is not convex: at ¼ it lies above its chord from 0 to ½."""
    p.show(by=[staircase_gap(theta=point) for point in (0, _QUARTER, HALF)])


@lemma(
    "psi.nonconvex-psi",
    given=unit(theta),
    then=eq(psi(_stairs, theta), maximum(3 * theta / 2, 3 * theta - Q(3, 4))),
)
def staircase_psi(p: Proof) -> None:
    """ψ follows that chord, and then ψ̃."""
    p.have(loss(_stairs))
    for intercept, slope in ((Q(0), Q(3, 2)), (Q(-3, 4), Q(3))):
        with p.proving(minorant(psi_tilde(_stairs), intercept, slope), fix=[t]):
            p.use(staircase_gap(theta=t))
        p.use(psi_above(phi=_stairs, a=intercept, b=slope))
    with p.case(theta >= HALF):
        p.show(by=[psi_between(phi=_stairs), staircase_gap()])
    with p.case(theta < HALF):
        by = [psi_between(phi=_stairs, theta=HALF), staircase_gap(theta=HALF)]
        middle = p.have(psi(_stairs, HALF) <= Q(3, 4), by=by)
        start = p.use(psi_zero(phi=_stairs))
        p.use(psi_convex(phi=_stairs, s=HALF, t=0, w=2 * theta))
        p.show(by=[p.times(middle, theta), p.times(start, theta)])


@lemma("psi.nonconvex-calibrated", then=calibrated(_stairs))
def staircase_calibrated(p: Proof) -> None:
    """The loss is calibrated."""
    p.fix(eta)
    p.use(h_symmetric(phi=_stairs))
    p.show(by=[staircase_h(m=Q(9, 4), eta=side) for side in (eta, 1 - eta)])


nonconvex_example = together(
    "psi.nonconvex-example",
    """For a loss that is not convex, the cost ψ̃ of the wrong sign need not be convex either. This
    staircase is calibrated, and its ψ lies strictly below its ψ̃ between 0 and ½.""",
    [staircase_gap, staircase_nonconvex, staircase_psi, staircase_calibrated],
    source=bartlett("The ψ transform (example supplied here)"),
)
