"""A nondecreasing cost ℓ of the negated margin, on separable data. Nothing here is convex."""

from theorems.analysis.expectation import averaged, integrability, measurability, pointwise
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import expectation, indicator, inf_predictors
from theorems.analysis.notions import limit_at_minus_infinity, measurable, nondecreasing, unit
from theorems.analysis.null_sets import mean_bound_off_null, small_values
from theorems.bayes.margins import margin_error, margin_error_is_mean, no_margin
from theorems.bayes.margins import risk_below_margin_error
from theorems.bayes.surrogate import phi_risk_is_mean, risk_measurable
from theorems.bayes.zero_one import bayes_nonnegative, excess_in_unit
from theorems.calibration.optimal_risk import risk_nonnegative
from theorems.definitions import bayes_risk, conditional_risk, excess_risk, finite_risk, loss
from theorems.definitions import phi_risk, posterior, risk
from theorems.foundations import monotone_measurable
from theorems.oracle.selection import G
from theorems.sources import lecture
from theorems.symbols import RANDOM, P, alpha, b, c, delta, epsilon, eta, eta_X, f, m, t, u, x
from verify.logic import Proof, Q, Term, between, claim, eq, exists, forall, functions, lam, lemma
from verify.logic import ne, variables

(f_bar,) = variables("f_bar", RANDOM)
(ell,) = functions("ell")
mirrored = lam(alpha, ell(-alpha))  # the same cost, as a margin loss

_finite, _risk = finite_risk(mirrored, P, eta_X), phi_risk(mirrored, P, eta_X)
_cost = [loss(ell), nondecreasing(ell), posterior(eta_X)]
_source = lecture("§2, the separable case")


def _incurred(score: Term) -> Term:
    return lam(x, conditional_risk(mirrored, eta_X(x), score(x)))


@claim(
    "separable.markov",
    given=[*_cost, ell(0) > 0, _finite(f)],
    then=between(risk(P, eta_X, f), margin_error(P, eta_X, f), _risk(f) / ell(0)),
    source=_source,
)
def markov(p: Proof) -> None:
    """Markov's inequality. A margin that is not positive costs at least ℓ(0), so the mean cost
    divided by ℓ(0) bounds the probability of such a margin, and with it the risk."""
    p.use(risk_below_margin_error())
    mean = p.use(margin_error_is_mean())
    with pointwise(p, ell(0) * expectation(P, no_margin) <= expectation(P, _incurred(f))):
        rises = [p.at(nondecreasing(ell), 0, z) for z in (f(x), -f(x))]
        signs = [p.have(ell(z) >= 0) for z in (f(x), -f(x))]
        p.show(by=[*rises, *signs, unit(eta_X(x))], only=True)
    below = p.have(
        ell(0) * margin_error(P, eta_X, f) <= _risk(f),
        by=[phi_risk_is_mean(phi=mirrored), p.times(mean.formula.args[1], ell(0))],
    )
    p.have(margin_error(P, eta_X, f) <= _risk(f) / ell(0), by=[below, ell(0) > 0], only=True)


_separates = [measurable(f), eq(margin_error(P, eta_X, f), 0)]


@lemma("separable.measurable-cost", given=[*_cost, measurable(f)], then=measurable(_incurred(f)))
def measurable_cost(p: Proof) -> None:
    """A nondecreasing cost is Borel, so the conditional risk of a measurable f is measurable."""
    for margin in (f(x), -f(x)):
        measurability(p, lam(x, -margin))
        p.use(monotone_measurable(g=ell, U=lam(x, -margin)), by=nondecreasing)
    p.use(risk_measurable(phi=mirrored))


@lemma(
    "separable.correct-score",
    given=[
        loss(ell),
        nondecreasing(ell),
        ell(-b) <= epsilon,
        t > 0,
        ((alpha > 0) & eq(eta, 1)) | ((alpha < 0) & eq(eta, 0)),
    ],
    then=conditional_risk(mirrored, eta, t * alpha)
    <= epsilon + ell(0) * indicator(t * abs(alpha) <= b),
)
def correct_score(p: Proof) -> None:
    """A score that is surely right costs at most ℓ(0), and at most ε once it is large."""
    p.let(u, t * abs(alpha))
    p.have(u > 0, by=p.times(t, alpha))
    p.have(eq(conditional_risk(mirrored, eta, t * alpha), ell(-u)))
    p.have((ell(0) >= 0) & (ell(-b) >= 0))
    p.show(by=[p.at(nondecreasing(ell), -u, end) for end in (0, -b)])


_vanishes = limit_at_minus_infinity(ell, 0)
_stretched = lam(x, t * f(x))


@lemma(
    "separable.stretch",
    given=[*_cost, _vanishes, *_separates, epsilon > 0],
    then=exists(t, t > 0, _finite(_stretched), _risk(_stretched) <= 2 * epsilon),
)
def stretch(p: Proof) -> None:
    """A large multiple of a separating predictor has a mean cost as small as one likes."""
    p.idea(
        "The cost is at most ε below some m. Stretch f until its margin exceeds −m outside a set"
        " of small probability."
    )
    far = p.obtain(m, p.at(_vanishes, epsilon))
    p.have(ell(m) <= epsilon, by=far(m))
    share = p.obtain(
        delta, (delta > 0) & (ell(0) * delta <= epsilon), witness=[epsilon / (abs(ell(0)) + 1)]
    )
    p.obtain(t, small_values(U=f, b=-m, epsilon=delta))
    small = lam(x, indicator(ne(f(x), 0) & (t * abs(f(x)) <= -m)))
    cost = _incurred(_stretched)
    measurability(p, _stretched)
    p.use(measurable_cost(f=_stretched))
    integrability(p, P, small, bound=1)
    p.idea(
        "Almost surely the sign is right. So the cost is at most ε off that set, and at most ℓ(0)"
        " on it."
    )
    p.use(margin_error_is_mean())
    with p.proving(
        forall(x, between(0, cost(x), epsilon + ell(0) * small(x)), where=eq(no_margin(x), 0))
    ):
        p.use(correct_score(b=-m, eta=eta_X(x), alpha=f(x)))
        p.use(risk_nonnegative(phi=mirrored, eta=eta_X(x), alpha=t * f(x)))
    p.idea("Take means.")
    p.use(mean_bound_off_null(U=cost, V=no_margin, W=small, a=epsilon, b=ell(0)))
    p.have(ell(0) >= 0)
    p.show(
        witness=[t],
        by=[
            phi_risk_is_mean(phi=mirrored, f=_stretched),
            share,
            p.times(ell(0), delta - expectation(P, small)),
        ],
    )


_admitted = lam(f, G(f) & _finite(f))
_least = inf_predictors(_admitted, _risk)
_separable = [
    *_cost,
    _vanishes,
    forall([c, f], G(lam(x, c * f(x))), where=[c > 0, G(f)]),
    G(f_bar),
    measurable(f_bar),
    eq(margin_error(P, eta_X, f_bar), 0),
]


@claim(
    "separable.zero-infimum",
    given=_separable,
    then=eq(bayes_risk(P, eta_X), 0) & eq(_least, 0),
    source=_source,
)
def zero_infimum(p: Proof) -> None:
    """Let a class G be closed under positive scaling, and hold a predictor whose margin is almost
    surely positive. Then the Bayes risk is 0. If the cost vanishes at large margins, the infimum
    of the mean cost over G is 0 too. No margin is assumed to be bounded away from 0."""
    with p.proving(forall(f, _risk(f) >= 0, where=_admitted(f))):
        averaged(
            p,
            expectation(P, _incurred(f)) >= 0,
            by=risk_nonnegative(phi=mirrored, eta=..., alpha=...),
        )
        p.use(phi_risk_is_mean(phi=mirrored))
    with p.proving(forall(epsilon, between(0, _least, 2 * epsilon), where=epsilon > 0)) as near:
        p.obtain(t, stretch(f=f_bar))
        p.use(p.at(_separable[-4], t, f_bar))
        extremum = {"D": _admitted, "g": _risk, "s": lam(x, t * f_bar(x)), "b": Q(0)}
        p.use(over_predictors.inf_lower(**extremum))
        p.use(over_predictors.inf_greatest(**extremum))
    p.have(eq(_least, 0), by=[near(1), near(_least / 4)], only=True)
    p.use(risk_below_margin_error(f=f_bar))
    p.use(excess_in_unit(f=f_bar))
    p.use(bayes_nonnegative())


@claim(
    "separable.excess-bound",
    given=[*_separable, ell(0) > 0, _finite(f)],
    then=excess_risk(P, eta_X, f) <= (_risk(f) - _least) / ell(0),
    source=_source,
)
def excess_bound(p: Proof) -> None:
    """On separable data the excess risk is at most the excess mean cost divided by ℓ(0), since
    both infima are 0. The bound is linear, and needs neither convexity nor calibration."""
    p.show(by=[p.use(zero_infimum()), p.use(markov()), ell(0) > 0], only=True)
