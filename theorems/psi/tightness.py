"""No function larger than ψ can take its place in the excess risk bound."""

from theorems.analysis.envelope import envelope_two_points
from theorems.analysis.notions import convex, unit
from theorems.bayes.one_point import constant_phi_risks, constant_risks, separated, two_point_risks
from theorems.bayes.zero_one import excess_error
from theorems.calibration.concavity import h_minus_side
from theorems.calibration.optimal_risk import h_minus_lower
from theorems.definitions import H, H_minus, calibrated, conditional_risk, excess_phi_risk
from theorems.definitions import excess_risk, finite_risk, loss, posterior, psi, psi_tilde
from theorems.psi.bound import excess_risk_bound
from theorems.psi.convex import psi_calibrated, psi_is_gap
from theorems.psi.transform import gap_nonnegative, psi_end, psi_zero
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, several
from theorems.symbols import P, a, alpha, b, epsilon, eta_X, f, phi, s, t, theta, w, x
from verify.logic import Proof, Term, all_of, between, eq, exists, lam, lemma, together

_gap, _eta = psi_tilde(phi), (1 + theta) / 2
_setting = [loss(phi), unit(theta)]


@lemma(
    "psi.cheapest-error",
    given=[*_setting, epsilon > 0],
    then=exists(
        alpha, alpha <= 0, conditional_risk(phi, _eta, alpha) - H(phi, _eta) < _gap(theta) + epsilon
    ),
)
def cheapest_error(p: Proof) -> None:
    """At η = (1 + θ)/2, some score that predicts −1 loses hardly more than ψ̃(θ)."""
    p.obtain(alpha, h_minus_side(eta=_eta, b=H_minus(phi, _eta) + epsilon, r=-1))
    p.show(witness=[alpha])


def _nearly_tight(chance: Term, score: Term) -> Term:
    surrogate = excess_phi_risk(phi, P, chance, score)
    return all_of(
        posterior(chance),
        finite_risk(phi, P, chance, score),
        eq(excess_risk(P, chance, score), theta),
        between(psi(phi, theta), surrogate, psi(phi, theta) + epsilon),
    )


@lemma(
    "psi.tight-on-two-points",
    given=[*_setting, epsilon > 0, *separated],
    then=exists([P, eta_X, f], _nearly_tight(eta_X, f)),
)
def tight_on_two_points(p: Proof) -> None:
    """If a measurable function U tells two points apart, some distribution on them and some f
    have the excess risk θ, and an excess φ-risk within ε of ψ(θ)."""
    p.idea("As ψ is the convex envelope of ψ̃, ψ(θ) is nearly a mixture of two values of ψ̃.")
    height = psi(phi, theta) + epsilon / 2
    mixed = p.obtain(
        [s, t, w],
        envelope_two_points(g=_gap, m=height),
        by=[psi, psi_end(), psi_zero(), gap_nonnegative()],
    )
    p.idea("For each of the two, take a wrong score that costs hardly more than ψ̃.")
    regrets, errors = [], []
    for gap, score, weight in ((s, a, w), (t, b, 1 - w)):
        near = p.obtain(score, cheapest_error(theta=gap, epsilon=epsilon / 2))
        regrets += [near, p.times(near.formula.args[1], weight)]
        errors.append(p.have(eq(excess_error((1 + gap) / 2, score), gap)))
    p.idea("Put these on two points, with the weights of the mixture.")
    risks = p.obtain([P, eta_X, f], two_point_risks(s=(1 + s) / 2, t=(1 + t) / 2))
    p.have(eq(excess_risk(P, eta_X, f), theta), by=[risks, mixed, *errors], only=True)
    p.have(
        excess_phi_risk(phi, P, eta_X, f) <= psi(phi, theta) + epsilon,
        by=[risks, mixed, *regrets],
        only=True,
    )
    p.idea("The lower bound is the excess risk bound itself.")
    p.use(excess_risk_bound())
    p.show(witness=[P, eta_X, f])


@lemma(
    "psi.tight-on-one-point",
    given=[*_setting, epsilon > 0, convex(phi)],
    then=exists(alpha, _nearly_tight(lam(x, _eta), lam(x, alpha))),
)
def tight_on_one_point(p: Proof) -> None:
    """For a convex loss, a constant η and a constant score do the same, whatever the law of X."""
    p.obtain(alpha, cheapest_error())
    p.use(constant_risks(eta=_eta))
    p.use(constant_phi_risks(eta=_eta))
    p.use(h_minus_lower(eta=_eta), by=p.times(alpha, theta))
    p.show(witness=[alpha], by=psi_is_gap())


@lemma(
    "psi.attained",
    given=[*_setting, convex(phi), calibrated(phi)],
    then=eq(excess_risk(P, lam(x, _eta), lam(x, 0)), theta)
    & eq(excess_phi_risk(phi, P, lam(x, _eta), lam(x, 0)), psi(phi, theta)),
)
def attained(p: Proof) -> None:
    """If the convex loss is calibrated, η = (1 + θ)/2 and f = 0 give equality."""
    p.use(constant_risks(eta=_eta, alpha=0))
    p.use(constant_phi_risks(eta=_eta, alpha=0))
    p.use(psi_calibrated())


tightness = together(
    "psi.tightness",
    "The excess risk bound cannot be improved at any θ. A chord of ψ̃ is realised by a distribution"
    " on two points, which is why ψ is the convex envelope of ψ̃. Two points are not enough as a"
    " bare set: some measurable function must tell them apart, as one does wherever single points"
    " are measurable.",
    [tight_on_two_points, tight_on_one_point, attained],
    source=several(
        bartlett("The Relationship between Excess Risk and Excess φ-risk, part 2"),
        dhillon("§3.1"),
        BARTLETT_JORDAN_MCAULIFFE,
    ),
)
