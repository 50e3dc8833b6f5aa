"""From an oracle inequality for the φ-risk to one for the risk."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf, inf_predictors
from theorems.bayes.surrogate import setting
from theorems.bayes.zero_one import excess_in_unit
from theorems.definitions import excess_phi_risk, excess_risk, finite_risk, optimal_phi_risk
from theorems.definitions import phi_risk, psi_inverse
from theorems.oracle.selection import F, I, penalty
from theorems.psi.bound import excess_risk_bound
from theorems.psi.inverse import below_inverse
from theorems.sources import bartlett
from theorems.symbols import RANDOM, P, c, eta_X, f, j, k, phi
from verify.logic import Proof, claim, forall, lam, variables

(f1,) = variables("f1", RANDOM)
_in_class = inf_predictors(
    lam(f1, F(k, f1) & finite_risk(phi, P, eta_X, f1)), phi_risk(phi, P, eta_X)
)
_promised = lam(k, _in_class - optimal_phi_risk(phi, P, eta_X) + c * penalty(k))
_error = excess_risk(P, eta_X, f)


@claim(
    "oracle.to-classification",
    given=[
        *setting,
        I(j),
        forall(k, excess_phi_risk(phi, P, eta_X, f) <= _promised(k), where=I(k)),
    ],
    then=_error <= inf(I, lam(k, psi_inverse(phi, _promised(k)))),
    source=bartlett("Oracle Inequalities"),
)
def to_classification(p: Proof) -> None:
    """If a predictor's excess φ-risk is at most the approximation error of each class plus a
    multiple of its penalty, its excess risk is at most ψ⁻¹ of the best such sum. The classes are
    numbered by any nonempty set I. The bound holds for every loss, calibrated or not."""
    p.use(excess_risk_bound())
    p.use(excess_in_unit())
    with p.proving(forall(k, _error <= psi_inverse(phi, _promised(k)), where=I(k))):
        p.use(below_inverse(t=_error, u=_promised(k)))
    p.use(over_reals.inf_greatest(D=I, g=lam(k, psi_inverse(phi, _promised(k))), s=j, b=_error))
