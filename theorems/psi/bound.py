"""The excess φ-risk bounds the excess risk."""

from theorems.analysis.expectation import pointwise
from theorems.analysis.notions import expectation, minorant, unit
from theorems.bayes.surrogate import excess_is_mean, regret, setting
from theorems.bayes.zero_one import excess, excess_error, excess_in_unit, excess_is_mean_error
from theorems.calibration.optimal_risk import h_lower, h_minus_lower
from theorems.definitions import H, conditional_risk, excess_phi_risk, excess_risk, loss, psi
from theorems.definitions import psi_tilde, sign, wrong_sign
from theorems.psi.transform import gap_at, gap_nonnegative, psi_least
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, several
from theorems.symbols import P, a, alpha, b, eta, eta_X, f, phi, x
from verify.logic import Proof, claim, eq, forall, lemma, ne


@claim(
    "psi.pointwise",
    given=[loss(phi), unit(eta)],
    then=psi_tilde(phi, excess_error(eta, alpha))
    <= conditional_risk(phi, eta, alpha) - H(phi, eta),
    source=several(dhillon("§3.1, Theorem 1"), BARTLETT_JORDAN_MCAULIFFE),
)
def pointwise_bound(p: Proof) -> None:
    """At a single point, a score loses against H at least ψ̃ of its excess error. If its sign is
    right that is 0, and otherwise it does no better than H⁻."""
    with p.case(eq(sign(alpha), sign(2 * eta - 1))):
        p.show(by=[gap_nonnegative(), h_lower()])
    with p.case(ne(sign(alpha), sign(2 * eta - 1))):
        p.have(wrong_sign(eta, alpha), by=p.times(alpha, 2 * eta - 1))
        p.show(by=[gap_at(), h_minus_lower()])


@lemma(
    "psi.pointwise-line",
    given=[loss(phi), unit(eta), minorant(psi_tilde(phi), a, b)],
    then=a + b * excess_error(eta, alpha) <= conditional_risk(phi, eta, alpha) - H(phi, eta),
)
def pointwise_line(p: Proof) -> None:
    """The same holds of any line below ψ̃."""
    p.use(p.at(minorant(psi_tilde(phi), a, b), excess_error(eta, alpha)))
    p.use(pointwise_bound())


@claim(
    "psi.excess-risk-bound",
    given=setting,
    then=psi(phi, excess_risk(P, eta_X, f)) <= excess_phi_risk(phi, P, eta_X, f),
    source=several(
        bartlett("The Relationship between Excess Risk and Excess φ-risk, part 1"),
        dhillon("§3.1, Theorem 1"),
        BARTLETT_JORDAN_MCAULIFFE,
    ),
)
def excess_risk_bound(p: Proof) -> None:
    """For every nonnegative loss, convex or not, every distribution and every f, ψ of the excess
    risk is at most the excess φ-risk. A line below ψ̃ obeys this at each point, hence in the mean,
    and ψ is the supremum of such lines.

    An f of infinite φ-risk meets the bound trivially, so the statement takes the φ-risk to be
    finite. The loss need not even be Borel, as long as that risk exists."""
    p.idea("Both excess risks are means of their values at single points.")
    error, surrogate = excess_risk(P, eta_X, f), excess_phi_risk(phi, P, eta_X, f)
    p.use(excess_is_mean_error())
    p.use(excess_is_mean())
    p.idea("A line below ψ̃ obeys the bound at each point. Being linear, it obeys it in the mean.")
    with (
        p.proving(forall([a, b], a + b * error <= surrogate, where=minorant(psi_tilde(phi), a, b))),
        pointwise(p, a + b * expectation(P, excess) <= expectation(P, regret)),
    ):
        p.use(pointwise_line(eta=eta_X(x), alpha=f(x)))
    p.idea("And ψ is the supremum of those lines.")
    p.use(psi_least(theta=error, m=surrogate), by=excess_in_unit())
