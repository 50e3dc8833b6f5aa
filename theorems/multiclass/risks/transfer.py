"""From a bound on the conditional risk to calibration, a bound on the risk, and consistency."""

from theorems.analysis.expectation import pointwise
from theorems.analysis.notions import expectation, integrable, measurable, tends_to
from theorems.analysis.subsequences import Z, always
from theorems.analysis.sums import K, argmax, argmin, z
from theorems.multiclass.definitions import C, Psi, S, argmax_calibrated, calibrated_by, f, inner
from theorems.multiclass.definitions import least_risk, loss_set, minimising, picks_least, pred, q
from theorems.multiclass.definitions import simplex, surrogate
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.risks.bayes_rule import excess_error, largest_bounds, likeliest_gap
from theorems.multiclass.risks.bayes_rule import posterior_parts, shortfall
from theorems.multiclass.risks.distributions import argmax_consistent, bayes_error, class_posterior
from theorems.multiclass.risks.distributions import classifier, error, f_n, f_X
from theorems.multiclass.risks.distributions import finite_surrogate_risk, h_n, h_X, largest
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, q_X, surrogate_risk
from theorems.multiclass.risks.inner_risk import incurred, optima, optimal_is_mean
from theorems.multiclass.risks.inner_risk import surrogate_risk_is_mean
from theorems.symbols import P, b, delta, epsilon, m, n, s, t, u, x
from verify.logic import TRUE, Proof, Term, eq, exists, forall, lam, lemma, some
from verify.trusted.kernel.terms import TermLike

_set = loss_set(K, C, Psi)
_posterior = class_posterior(K, q_X)
_optimum, _bayes = optimal_surrogate_risk(K, C, Psi, P, q_X), bayes_error(K, P, q_X)


def conditional_bound(size: TermLike, scores: Term, losses: Term, cost: Term) -> Term:
    """Scores with t on top exceed the optimal conditional risk by at least cost(max q − q(t))."""
    excess = inner(size, q, losses(f)) - least_risk(size, loss_set(size, scores, losses), q)
    return forall(
        [q, f, t],
        cost(largest(size, q) - q(t)) <= excess,
        where=[simplex(size, q), scores(f), argmax(size, f, t)],
    )


def by_argmax(scores: Term, losses: Term) -> list[Term]:
    """The scores f_X have a finite risk under a distribution, and h_X predicts a greatest one."""
    return [
        _posterior,
        finite_surrogate_risk(K, scores, losses, P, q_X, f_X),
        measurable(h_X),
        forall(x, argmax(K, f_X(x), h_X(x))),
    ]


def linear_bounds(size: TermLike, scores: Term, losses: Term) -> Term:
    """For each ε > 0, some δ > 0 makes δ·(u − ε) such a bound."""
    bound = conditional_bound(size, scores, losses, lam(u, delta * (u - epsilon)))
    return forall(epsilon, exists(delta, delta > 0, bound), where=epsilon > 0)


_linear = conditional_bound(K, C, Psi, lam(u, delta * (u - epsilon)))


@lemma(
    "multiclass.risk-transfer",
    given=[surrogate(K, C, Psi), _linear, *by_argmax(C, Psi)],
    then=(error(K, P, q_X, h_X) >= _bayes)
    & (
        delta * (error(K, P, q_X, h_X) - _bayes - epsilon)
        <= surrogate_risk(K, Psi, P, q_X, f_X) - _optimum
    ),
)
def risk_transfer(p: Proof) -> None:
    """A linear bound between the conditional excess risks holds between the excess risks."""
    p.use(posterior_parts())
    p.have(forall(x, C(f_X(x))) & integrable(P, incurred), by=finite_surrogate_risk)
    anywhere = f_X(some(x, TRUE))
    p.use(optimal_is_mean(f0=anywhere))
    p.use(surrogate_risk_is_mean())
    p.have(classifier(K, h_X), by=argmax)
    p.use(excess_error())
    mean = expectation(P, shortfall)
    with pointwise(p, mean >= 0):
        p.use(largest_bounds(q=q_X(x), b=h_X(x)))
    with pointwise(
        p, delta * (mean - epsilon) <= expectation(P, incurred) - expectation(P, optima)
    ):
        p.use(p.at(_linear, q_X(x), f_X(x), h_X(x)))
    p.show(by=p.times(delta, eq(error(K, P, q_X, h_X) - _bayes, mean)))


@lemma(
    "multiclass.bounds-make-consistent",
    given=[surrogate(K, C, Psi), linear_bounds(K, C, Psi)],
    then=argmax_consistent(K, C, Psi),
)
def bounds_make_consistent(p: Proof) -> None:
    """Such bounds, for every ε, make the prediction of the greatest score consistent."""
    p.fix(P, q_X, f_n, h_n, s)
    p.obtain(delta, p.at(linear_bounds(K, C, Psi), s / 2))
    risks = lam(n, surrogate_risk(K, Psi, P, q_X, f_n(n)))
    p.have(delta * s / 2 > 0, by=p.times(delta, s))
    close = p.obtain(m, p.at(tends_to(risks, _optimum), delta * s / 2))
    p.take(m)
    p.fix(n)
    p.use(close(n))
    p.use(risk_transfer(f_X=f_n(n), h_X=h_n(n), epsilon=s / 2))
    p.show(by=p.times(delta, error(K, P, q_X, h_n(n)) - _bayes < s))


@lemma(
    "multiclass.bounds-calibrate",
    given=linear_bounds(K, C, Psi),
    then=argmax_calibrated(K, C, Psi),
)
def bounds_calibrate(p: Proof) -> None:
    """They also make it calibrated."""
    p.fix(q, b)
    gaps = p.obtain(s, likeliest_gap())
    bound = p.obtain(delta, p.at(linear_bounds(K, C, Psi), s / 2))
    p.take(delta * s / 2)
    with p.proving(p.goal.args[1]):
        p.use(bound(q, f, b))
        p.show(by=[gaps(b), p.times(delta, largest(K, q) - q(b) >= s)])
    p.show(by=p.times(delta, s))


_gap_on_set = forall(
    [q, z, t],
    largest(K, q) - q(t) <= inner(K, q, z) - least_risk(K, S, q),
    where=[simplex(K, q), S(z), argmin(K, z, t)],
)


@lemma(
    "multiclass.gap-calibrates",
    given=[_gap_on_set, picks_least(K, pred)],
    then=calibrated_by(K, S, pred),
)
def gap_calibrates(p: Proof) -> None:
    """If the excess conditional risk bounds the excess error throughout S, then every argmin
    predictor is calibrated."""
    p.fix(Z, q)
    p.use(simplex_size())
    converges = tends_to(lam(n, inner(K, q, Z(n))), least_risk(K, S, q))
    p.have(always(S(Z(n))) & converges, by=minimising)
    gaps = p.obtain(delta, likeliest_gap())
    close = p.obtain(m, p.at(converges, delta))
    p.take(m)
    p.fix(n)
    p.use(p.at(picks_least(K, pred), Z(n)))
    p.use(p.at(_gap_on_set, q, Z(n), pred(Z(n))))
    p.use(gaps(pred(Z(n))), by=[argmin, close(n)])
