"""The probability of a margin that is not positive. Unlike the risk, it counts a score of 0 as an
error under both labels."""

from theorems.analysis.expectation import averaged, integrability
from theorems.analysis.notions import expectation, indicator, integrable, measurable
from theorems.bayes.zero_one import excess, noise, risk_splits
from theorems.definitions import joint_mean, posterior, risk, y
from theorems.symbols import P, eta_X, f, x
from verify.logic import Proof, define, eq, if_else, lam, lemma

margin_error = define(
    "margin_error",
    [P, eta_X, f],
    joint_mean(P, eta_X, lam([x, y], indicator(y * f(x) <= 0))),
    "The probability that Y f(X) ≤ 0.",
    tex=r"\mathbb{P}_{#1, #2}[Y #3(X) \leq 0]",
)
no_margin = lam(x, if_else(f(x) > 0, 1 - eta_X(x), if_else(f(x) < 0, eta_X(x), 1)))
_predictor = [posterior(eta_X), measurable(f)]


@lemma(
    "bayes.margin-error-mean",
    given=_predictor,
    then=integrable(P, no_margin) & eq(margin_error(P, eta_X, f), expectation(P, no_margin)),
)
def margin_error_is_mean(p: Proof) -> None:
    """Given X, the margin fails to be positive with probability 1 − η, η or 1, by the sign of f."""
    plus, minus = (indicator(label * f(x) <= 0) for label in (1, -1))
    by_label = lam(x, eta_X(x) * plus + (1 - eta_X(x)) * minus)
    p.same(expectation(P, by_label), expectation(P, no_margin))
    integrability(p, P, no_margin, bound=1)
    p.show(by=[margin_error, joint_mean])


@lemma(
    "bayes.risk-below-margin-error",
    given=_predictor,
    then=risk(P, eta_X, f) <= margin_error(P, eta_X, f),
)
def risk_below_margin_error(p: Proof) -> None:
    """An error has a margin of at most 0."""
    p.use(margin_error_is_mean())
    p.use(risk_splits())
    averaged(p, expectation(P, noise) + expectation(P, excess) <= expectation(P, no_margin))
