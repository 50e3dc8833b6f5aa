"""The excess risk splits into an estimation error and an approximation error."""

from theorems.analysis.convexity import supporting_line
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import convex, inf_predictors, right_slope
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.bayes.surrogate import setting
from theorems.calibration.convex import necessary
from theorems.definitions import bayes_risk, calibrated, conditional_risk, excess_risk, finite_risk
from theorems.definitions import loss, optimal_phi_risk, phi_risk, posterior, psi, risk
from theorems.oracle.selection import G, minimises
from theorems.psi.bound import excess_risk_bound
from theorems.sources import bartlett, dhillon, several
from theorems.symbols import HALF, P, U, d, eta_X, f, phi, t, x
from verify.logic import Proof, Q, all_of, eq, exists, forall, lam, lemma, together

_phi_risk, _risk = phi_risk(phi, P, eta_X), risk(P, eta_X)
_best_phi = inf_predictors(lam(U, G(U) & finite_risk(phi, P, eta_X, U)), _phi_risk)
_best = inf_predictors(G, _risk)


@lemma(
    "consistency.surrogate-split",
    given=setting,
    then=psi(phi, excess_risk(P, eta_X, f))
    <= (_phi_risk(f) - _best_phi) + (_best_phi - optimal_phi_risk(phi, P, eta_X)),
)
def surrogate_split(p: Proof) -> None:
    """For any class G, ψ of the excess risk is at most an estimation error plus an approximation
    error, both measured in φ-risk."""
    p.use(excess_risk_bound())


@lemma(
    "consistency.risk-split",
    then=eq(excess_risk(P, eta_X, f), (_risk(f) - _best) + (_best - bayes_risk(P, eta_X))),
)
def risk_split(p: Proof) -> None:
    """The excess risk itself splits in the same way."""


_likely = Q(3, 4)


@lemma(
    "consistency.overconfident",
    given=[loss(phi), convex(phi), calibrated(phi)],
    then=exists(t, t > 0, conditional_risk(phi, _likely, t) > phi(0)),
)
def overconfident(p: Proof) -> None:
    """For a calibrated convex loss, a large score of the right sign costs more than the score 0."""
    p.let(d, right_slope(phi, 0))
    p.use(necessary())
    p.have(phi(0) >= 0)
    p.solve(t, (t > 0) & eq(-d * t, 3 * phi(0) + 1))
    p.show(witness=[t], by=supporting_line(g=phi, t=0, u=-t))


@lemma(
    "consistency.estimation-remains",
    given=[loss(phi), convex(phi), calibrated(phi)],
    then=exists(
        [eta_X, G, f],
        posterior(eta_X),
        forall(U, finite_risk(phi, P, eta_X, U), where=G(U)),
        minimises(f, _phi_risk, G),
        _risk(f) - _best >= HALF,
    ),
)
def estimation_remains(p: Proof) -> None:
    """But its estimation error need not vanish when the φ-risk is minimised over G. For every
    calibrated convex loss, it is ½ on a class of two constants."""
    p.idea(
        "Take the constants 0 and t, where t has the right sign but is so large that it costs more"
        " than 0."
    )
    p.obtain(t, overconfident())
    chance, timid, bold = lam(x, _likely), lam(x, 0), lam(x, t)
    pair = lam(U, eq(U, timid) | eq(U, bold))
    for score in (0, t):
        p.use(constant_risks(eta=_likely, alpha=score))
        p.use(constant_phi_risks(eta=_likely, alpha=score))
    p.idea("The φ-risk then selects 0, which predicts the wrong label.")
    with p.proving(
        forall(
            U,
            all_of(
                finite_risk(phi, P, chance, U),
                phi_risk(phi, P, chance, timid) <= phi_risk(phi, P, chance, U),
                risk(P, chance, U) >= 0,
            ),
            where=pair(U),
        )
    ):
        for member in (timid, bold):
            with p.case(eq(U, member)):
                p.rewrite(p.goal, p.have(eq(U, member)))
    p.use(over_predictors.inf_lower(D=pair, g=risk(P, chance), s=bold, b=0))
    p.show(witness=[chance, pair, timid])


decomposition = together(
    "consistency.decomposition",
    "A method that searches a class of predictors errs for two reasons: it misses the best in the"
    " class, and the class misses the best of all. The split is useful in φ-risk, where minimising"
    " the empirical φ-risk controls the first term.",
    [surrogate_split, risk_split, estimation_remains],
    source=several(
        bartlett("The Approximation/Estimation Decomposition"), dhillon("§3.1 (12)–(13)")
    ),
)
