"""The costs of regularised boosting, whose minimisation is consistent."""

from theorems.analysis.convexity import derivative_is_slope, supporting_line
from theorems.analysis.notions import everywhere_differentiable, limit_at_minus_infinity
from theorems.analysis.notions import strictly_convex
from theorems.analysis.strict_convexity import strictly_convex_is_convex
from theorems.analysis.tangents import convex_mirrored, derivative_mirrored
from theorems.calibration.convex import convex_criterion
from theorems.definitions import calibrated, loss
from theorems.psi.equivalence import consistent, minimising, reaches_bayes_risk
from theorems.separable.bounds import ell, mirrored
from theorems.sources import LUGOSI_VAYATIS, dhillon, several
from theorems.symbols import d, m, n, s, t, x
from verify.logic import Proof, Q, claim, eq, exp, forall, lam, lemma, log, minimum

_increasing = forall([s, t], ell(s) < ell(t), where=s < t)
regular_cost = [
    everywhere_differentiable(ell),
    strictly_convex(ell),
    _increasing,
    eq(ell(0), 1),
    limit_at_minus_infinity(ell, 0),
]


@lemma(
    "consistency.cost-calibrated", given=regular_cost, then=loss(mirrored) & calibrated(mirrored)
)
def cost_calibrated(p: Proof) -> None:
    """Such a cost is nonnegative and rises at 0, so its mirror image is a calibrated loss."""
    with p.proving(forall(s, ell(s) >= 0)):
        p.by_contradiction()
        far = p.obtain(m, p.at(limit_at_minus_infinity(ell, 0), -ell(s)))
        p.show(by=far(minimum(m, s - 1)))
    p.use(strictly_convex_is_convex(g=ell))
    p.obtain(d, p.at(regular_cost[0], 0))
    p.use(derivative_is_slope(g=ell, t=0))
    p.have(d > 0, by=[supporting_line(g=ell, t=0, u=-1), p.at(_increasing, -1, 0)])
    p.use(convex_mirrored(g=ell))
    p.use(derivative_mirrored(g=ell, t=0))
    p.use(convex_criterion(phi=mirrored))


@claim(
    "consistency.lv-lemma",
    given=[*regular_cost, *minimising(mirrored)],
    then=reaches_bayes_risk,
    source=several(dhillon("§3.2 (20)–(21)"), LUGOSI_VAYATIS),
)
def lugosi_vayatis_lemma(p: Proof) -> None:
    """Lugosi and Vayatis's lemma. Let a cost ℓ be differentiable, strictly convex and strictly
    increasing, with ℓ(0) = 1 and ℓ(−∞) = 0. Predictors that drive the mean of ℓ(−Y f(X)) to its
    infimum drive the risk to the Bayes risk."""
    p.use(consistent(phi=mirrored), by=cost_calibrated())


lugosi_vayatis_lemma.examples.append(
    {"ell": exp, "eta_X": lam(x, Q(3, 4)), "f": lam([n, x], log(3) / 2)}
)
