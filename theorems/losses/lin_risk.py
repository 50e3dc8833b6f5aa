"""Lin's conditions for whole distributions: a minimiser of the φ-risk has the Bayes risk."""

from theorems.analysis.expectation import integrable_is_measurable
from theorems.analysis.null_sets import null_support
from theorems.bayes.surrogate import excess_is_mean, regret, setting
from theorems.bayes.zero_one import excess, excess_is_mean_error
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import bayes_risk, excess_phi_risk, risk
from theorems.losses.lin import lin_conditions, lin_sign
from theorems.sources import LIN, kim, several
from theorems.symbols import P, eta_X, f, phi, x
from verify.logic import Proof, claim, eq, forall


@claim(
    "calibration.lin-risk",
    given=[*setting, lin_conditions(phi), eq(excess_phi_risk(phi, P, eta_X, f), 0)],
    then=eq(risk(P, eta_X, f), bayes_risk(P, eta_X)),
    source=several(kim("§4"), LIN),
)
def lin_risk(p: Proof) -> None:
    """Under Lin's conditions, an f that attains the optimal φ-risk has the Bayes risk. It is a best
    score almost surely, and a best score has the right sign. The loss need not be convex or
    calibrated."""
    p.use(excess_is_mean())
    p.use(excess_is_mean_error())
    with p.proving(forall(x, eq(excess(x), 0), where=eq(regret(x), 0))):
        here = {"eta": eta_X(x), "alpha": f(x)}
        p.use(minimiser_attains(**here))
        p.show(by=[lin_sign(**here), p.times(f(x), 2 * eta_X(x) - 1)])
    p.use(integrable_is_measurable(V=excess))
    p.use(null_support(V=regret, U=excess), by=h_lower)
