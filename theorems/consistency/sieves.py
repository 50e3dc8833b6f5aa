"""The method of sieves: minimise the empirical φ-risk over a class that grows with the sample."""

from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import inf_predictors, sup_predictors
from theorems.definitions import (
    excess_phi_risk,
    excess_risk,
    finite_risk,
    loss,
    optimal_phi_risk,
    phi_risk,
    posterior,
    psi,
)
from theorems.oracle.selection import G, R_hat, f1, minimises
from theorems.psi.bound import excess_risk_bound
from theorems.sources import bartlett, dhillon, several
from theorems.symbols import P, b, eta_X, f, phi
from verify.logic import Proof, cited, claim, forall, lam

SOURCE = several(
    bartlett("Method of sieves; The Approximation/Estimation Decomposition"), dhillon("§2")
)
_true = phi_risk(phi, P, eta_X)
_deviation = lam(f, abs(_true(f) - R_hat(f)))
_largest = sup_predictors(G, _deviation)
_approximation = inf_predictors(G, _true) - optimal_phi_risk(phi, P, eta_X)
_excess = excess_phi_risk(phi, P, eta_X, f1)


@claim(
    "consistency.sieve-bound",
    given=[
        loss(phi),
        posterior(eta_X),
        forall(f, finite_risk(phi, P, eta_X, f) & (_deviation(f) <= b), where=G(f)),
        minimises(f1, R_hat, G),
    ],
    then=(psi(phi, excess_risk(P, eta_X, f1)) <= _excess)
    & (_excess <= 2 * _largest + _approximation),
    source=SOURCE,
)
def sieve_bound(p: Proof) -> None:
    """The empirical minimiser over a class has an excess φ-risk of at most twice the largest gap
    between the true and the empirical φ-risk, plus the approximation error of the class. This
    bounds ψ of its excess risk too. The number b only says that the largest gap is finite."""
    p.use(excess_risk_bound(f=f1))
    with p.proving(forall(f, _deviation(f) <= _largest, where=G(f))):
        p.use(over_predictors.sup_upper(D=G, g=_deviation, s=f))
    p.use(over_predictors.inf_greatest(D=G, g=_true, s=f1, b=_true(f1) - 2 * _largest))


sieves = cited(
    "consistency.sieves",
    """Take increasing classes whose union comes as close to the optimal φ-risk as one likes, under
    every distribution. Suppose that on each class the empirical φ-risk converges to the true one,
    uniformly and in probability. If the class grows slowly enough with n, or a penalty's weight
    falls to 0 slowly enough, the φ-risk of the empirical minimiser tends to the optimal one in
    probability. That makes the risk tend to the Bayes risk under every distribution exactly when φ
    is calibrated. The usual sieves are combinations of k members of a VC class, k times its convex
    hull, and the ball of radius k in a reproducing kernel Hilbert space.""",
    source=SOURCE,
    consequences=[sieve_bound],
)
