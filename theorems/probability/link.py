"""Reading the probability from an optimal score, and when that cannot be done."""

from theorems.analysis.convexity import derivative_is_slope
from theorems.analysis.expectation import measurability
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import almost_surely, has_derivative, indicator, unit
from theorems.analysis.null_sets import null_support
from theorems.bayes.one_point import constant_phi_risks
from theorems.bayes.surrogate import excess_is_mean
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import H, conditional_risk, excess_phi_risk, finite_risk, loss, minimiser
from theorems.definitions import posterior
from theorems.foundations import monotone_measurable
from theorems.probability.minimisers import increasing
from theorems.probability.notions import eta1, eta2, invertible, link, setting
from theorems.probability.optimality import falling, first_order
from theorems.symbols import P, a, b, eta, eta_X, f, g, phi, s, t, x
from verify.logic import Proof, Term, all_of, eq, exists, forall, lam, lemma, maximum, ne
from verify.logic import strictly_between

_inner = strictly_between(0, eta, 1)
inner_invertible = forall(eta, invertible(phi, eta), where=_inner)


def reached(t: Term) -> dict[str, Term]:
    """The set whose supremum is the link at t."""
    members = eq(eta, 0) | (_inner & exists(s, s <= t, minimiser(phi, eta, s)))
    return {"D": lam(eta, members), "g": lam(eta, eta)}


@lemma("probability.link-monotone", given=a <= b, then=link(phi, a) <= link(phi, b))
def link_monotone(p: Proof) -> None:
    """The link is nondecreasing."""
    with p.proving(forall(eta, eta <= link(phi, b), where=reached(a)["D"](eta))):
        p.use(over_reals.sup_upper(**reached(b), s=eta, b=1))
        p.show(by=link(phi, b))
    p.use(over_reals.sup_least(**reached(a), s=0, b=link(phi, b)))
    p.show(by=link(phi, a))


@lemma(
    "probability.link-inverts",
    given=[*setting, _inner, invertible(phi, eta), minimiser(phi, eta, t)],
    then=eq(link(phi, t), eta),
)
def link_inverts(p: Proof) -> None:
    """Where α* is invertible, the link takes an optimal score back to η."""
    with p.proving(forall(eta2, eta2 <= eta, where=reached(t)["D"](eta2))), p.case(eta2 > eta):
        p.obtain(s, (s <= t) & minimiser(phi, eta2, s))
        p.use(increasing(eta1=eta))
        p.show(by=p.at(invertible(phi, eta), t, eta2))
    p.have(exists(s, s <= t, minimiser(phi, eta, s)), witness=[t])
    p.use(over_reals.sup_upper(**reached(t), s=eta, b=eta))
    p.use(over_reals.sup_least(**reached(t), s=eta, b=eta))
    p.show(by=link)


optimal_f = [
    posterior(eta_X),
    finite_risk(phi, P, eta_X, f),
    eq(excess_phi_risk(phi, P, eta_X, f), 0),
]


@lemma(
    "probability.link-recovers",
    given=[*setting, inner_invertible, *optimal_f, forall(x, strictly_between(0, eta_X(x), 1))],
    then=almost_surely(P, lam(x, eq(eta_X(x), link(phi, f(x))))),
)
def link_recovers(p: Proof) -> None:
    """If f has the optimal φ-risk, then almost surely η(X) is the link of f(X)."""
    regret = lam(x, conditional_risk(phi, eta_X(x), f(x)) - H(phi, eta_X(x)))
    missed = lam(x, indicator(ne(eta_X(x), link(phi, f(x)))))
    p.use(excess_is_mean())
    p.use(monotone_measurable(g=link(phi), U=f), by=link_monotone)
    measurability(p, missed)
    with p.proving(forall(x, eq(missed(x), 0), where=eq(regret(x), 0))):
        p.use(minimiser_attains(eta=eta_X(x), alpha=f(x)))
        p.use(link_inverts(eta=eta_X(x), t=f(x)), by=p.at(inner_invertible, eta_X(x)))
    p.use(null_support(V=regret, U=missed), by=h_lower)


@lemma(
    "probability.link-formula",
    given=[
        *setting,
        _inner,
        minimiser(phi, eta, t),
        has_derivative(phi, t, a),
        has_derivative(phi, -t, b),
    ],
    then=(a + b < 0) & eq(eta, b / (a + b)),
)
def link_formula(p: Proof) -> None:
    """If t is optimal and φ is differentiable at ±t, then η = φ′(−t)/(φ′(t) + φ′(−t))."""
    p.use(derivative_is_slope(g=phi, d=a))
    p.use(derivative_is_slope(g=phi, t=-t, d=b))
    balance = p.have(eq(eta * a, (1 - eta) * b), by=first_order())
    p.have((a < 0) | (b < 0), by=[falling(), falling(t=-t)])
    signs = p.have((a < 0) & (b < 0), by=[p.times(eta, a), p.times(1 - eta, b)])
    p.show(by=[balance, signs], only=True)


def _excess_at(eta: Term) -> Term:
    return excess_phi_risk(phi, P, lam(x, eta), lam(x, t))


@lemma(
    "probability.shared-optimum",
    given=[loss(phi), unit(eta1), unit(eta2), minimiser(phi, eta1, t), minimiser(phi, eta2, t)],
    then=all_of(
        eq(_excess_at(eta1), 0),
        eq(_excess_at(eta2), 0),
        maximum(abs(g(t) - eta1), abs(g(t) - eta2)) >= abs(eta1 - eta2) / 2,
    ),
)
def shared_optimum(p: Proof) -> None:
    """A score that is optimal for two probabilities has no excess φ-risk under either, and any
    estimate g made from it misses one of them by half their distance."""
    for value in (eta1, eta2):
        p.use(constant_phi_risks(eta=value, alpha=t))
        p.use(minimiser_attains(eta=value, alpha=t))
