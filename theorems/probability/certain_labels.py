"""The link recovers η where the label is certain, too: `certain_labels`."""

from theorems.analysis.convexity import derivative_is_slope
from theorems.analysis.expectation import measurability
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import almost_surely, has_derivative, indicator, unit
from theorems.analysis.null_sets import null_support
from theorems.analysis.turning import slopes_increase
from theorems.bayes.surrogate import excess_is_mean, regret
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import minimiser
from theorems.foundations import monotone_measurable
from theorems.probability.bregman import bregman_mean
from theorems.probability.existence import least_optimal
from theorems.probability.link import inner_invertible, link_inverts, link_monotone, optimal_f
from theorems.probability.link import reached
from theorems.probability.notions import SOURCE, eta1, invertible, left, link, right, setting
from theorems.probability.optimality import falling, first_order, mirror
from theorems.symbols import P, a, b, eta, eta_X, f, phi, s, t, x
from verify.logic import Proof, eq, exists, forall, implies, lam, lemma, maximum, ne
from verify.logic import strictly_between, together


@lemma(
    "probability.certain-beyond",
    given=[*setting, strictly_between(0, eta, 1), minimiser(phi, eta, s)],
    then=implies(minimiser(phi, 1, t), s <= t) & implies(minimiser(phi, 0, t), t <= s),
)
def certain_beyond(p: Proof) -> None:
    """A score that is optimal for a certain label lies beyond those for every uncertain one."""
    for chance, sign, end in ((eta, 1, 1), (1 - eta, -1, 0)):
        inner, outer = (s, t) if sign == 1 else (-s, -t)
        with p.proving(~(minimiser(phi, end, t) & (outer < inner))):
            # The loss has stopped falling at the outer score, and still falls at its opposite.
            p.have(minimiser(phi, 1, outer), by=mirror(eta=0))
            p.have(minimiser(phi, chance, inner), by=mirror(t=s))
            p.have(right(outer) >= 0, by=first_order(eta=1, t=outer))
            p.use(slopes_increase(g=phi, s=outer, t=inner))
            p.have(right(-inner) < 0, by=[falling(t=outer), falling(t=-inner)])
            products = [p.times(chance, left(inner)), p.times(1 - chance, right(-inner))]
            p.show(by=[first_order(eta=chance, t=inner), *products])


@lemma(
    "probability.link-inverts-everywhere",
    given=[*setting, inner_invertible, unit(eta), minimiser(phi, eta, t)],
    then=eq(link(phi, t), eta),
)
def link_inverts_everywhere(p: Proof) -> None:
    """If α* is invertible on (0, 1), the link takes an optimal score back to η on all of [0, 1]."""
    below = reached(t)["D"]
    with p.case(strictly_between(0, eta, 1)):
        p.use(link_inverts(), by=p.at(inner_invertible, eta))
    with p.case(eq(eta, 0)):
        # An uncertain label with an optimal score up to t would share t itself.
        with p.proving(forall(eta1, eta1 <= 0, where=below(eta1))), p.case(eta1 > 0):
            p.obtain(s, (s <= t) & minimiser(phi, eta1, s))
            p.use(certain_beyond(eta=eta1))
            p.use(p.at(inner_invertible, eta1))
            p.show(by=p.at(invertible(phi, eta1), s, eta))
        for bound in (over_reals.sup_upper, over_reals.sup_least):
            p.use(bound(**reached(t), s=0, b=0))
        p.show(by=link)
    with p.case(eq(eta, 1)):
        # Every uncertain label has an optimal score up to t.
        p.use(over_reals.sup_least(**reached(t), s=0, b=1))
        with p.proving(~(link(phi, t) < 1)):
            p.let(eta1, (maximum(link(phi, t), 0) + 1) / 2)
            p.obtain(s, least_optimal(eta=eta1))
            p.use(certain_beyond(eta=eta1))
            p.have(exists(s, s <= t, minimiser(phi, eta1, s)), witness=[s])
            p.use(over_reals.sup_upper(**reached(t), s=eta1, b=1))
            p.show(by=link)
        p.show(by=link)


@lemma(
    "probability.link-recovers-everywhere",
    given=[*setting, inner_invertible, *optimal_f],
    then=almost_surely(P, lam(x, eq(eta_X(x), link(phi, f(x))))),
)
def link_recovers_everywhere(p: Proof) -> None:
    """If f has the optimal φ-risk, then almost surely η(X) is the link of f(X), whatever values
    η takes."""
    missed = lam(x, indicator(ne(eta_X(x), link(phi, f(x)))))
    p.use(excess_is_mean())
    p.use(monotone_measurable(g=link(phi), U=f), by=link_monotone)
    measurability(p, missed)
    with p.proving(forall(x, eq(missed(x), 0), where=eq(regret(x), 0))):
        p.use(minimiser_attains(eta=eta_X(x), alpha=f(x)))
        p.use(link_inverts_everywhere(eta=eta_X(x), t=f(x)))
    p.use(null_support(V=regret, U=missed), by=h_lower)


@lemma(
    "probability.link-formula-everywhere",
    given=[
        *setting,
        unit(eta),
        minimiser(phi, eta, t),
        has_derivative(phi, t, a),
        has_derivative(phi, -t, b),
    ],
    then=(a + b < 0) & eq(eta, b / (a + b)),
)
def link_formula_everywhere(p: Proof) -> None:
    """The formula η = φ′(−t)/(φ′(t) + φ′(−t)) holds at η = 0 and η = 1 as well."""
    p.use(derivative_is_slope(g=phi, d=a))
    p.use(derivative_is_slope(g=phi, t=-t, d=b))
    balance = p.have(eq(eta * a, (1 - eta) * b), by=first_order())
    falls = p.have((a < 0) | (b < 0), by=[falling(), falling(t=-t)])
    signs = p.have(a + b < 0, by=[balance, falls, unit(eta)], only=True)
    p.show(by=[balance, signs], only=True)


certain_labels = together(
    "probability.certain-labels",
    "The link and the Bregman identity hold with η(X) anywhere in [0, 1], while the estimate"
    " stays in (0, 1). A score that is optimal for a certain label lies beyond those for all"
    " uncertain ones, so the link sends it to 0 or 1.",
    [link_recovers_everywhere, link_formula_everywhere, bregman_mean],
    source=SOURCE,
)
