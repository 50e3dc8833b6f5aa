"""The sign of 2η − 1 is the best classifier, and any other pays |2η − 1| where it differs."""

from theorems.analysis.expectation import averaged, integrability, measurability
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import almost_surely, expectation, indicator, integrable, measurable
from theorems.analysis.notions import unit
from theorems.analysis.null_sets import null_support
from theorems.definitions import bayes_risk, excess_risk, joint_mean, posterior, risk, sign
from theorems.definitions import wrong_sign
from theorems.sources import bartlett, lecture, several
from theorems.symbols import HALF, P, alpha, eta, eta_X, f, x
from verify.logic import Proof, all_of, claim, define, eq, forall, if_else, iff, lam, lemma, minimum
from verify.logic import ne, together

excess_error = define(
    "excess_error",
    [eta, alpha],
    if_else(ne(sign(alpha), sign(2 * eta - 1)), abs(2 * eta - 1), 0),
    "How much more often the score α errs than it must: |2η − 1| if its sign is not that of"
    " 2η − 1, and otherwise 0.",
    tex=r"\Delta(#1, #2)",
    transparent=True,
)
error_rate = lam(x, eta_X(x) * indicator(f(x) <= 0) + (1 - eta_X(x)) * indicator(f(x) > 0))
noise = lam(x, minimum(eta_X(x), 1 - eta_X(x)))
excess = lam(x, excess_error(eta_X(x), f(x)))

_setting = [posterior(eta_X), measurable(f)]
_bayes_rule = lam(x, eta_X(x) - HALF)
_simply = lam(x, if_else(f(x) > 0, 1 - eta_X(x), eta_X(x)))


@lemma("bayes.risk-mean", then=eq(risk(P, eta_X, f), expectation(P, error_rate)))
def risk_is_mean(p: Proof) -> None:
    """Given X, a positive score errs with probability 1 − η, and any other with probability η."""
    errs = [indicator(ne(sign(f(x)), label)) for label in (1, -1)]
    by_label = lam(x, eta_X(x) * errs[0] + (1 - eta_X(x)) * errs[1])
    p.same(expectation(P, by_label), expectation(P, error_rate))
    p.show(by=[risk, joint_mean])


@lemma(
    "bayes.risk-above-noise",
    given=_setting,
    then=all_of(
        integrable(P, noise),
        integrable(P, excess),
        eq(risk(P, eta_X, f), expectation(P, noise) + expectation(P, excess)),
    ),
)
def risk_splits(p: Proof) -> None:
    """The risk is the mean of the noise min(η, 1 − η) plus that of the excess error."""
    for part in (_simply, noise, excess):
        integrability(p, P, part, bound=1)
    p.same(expectation(P, error_rate), expectation(P, _simply))
    averaged(p, eq(expectation(P, _simply), expectation(P, noise) + expectation(P, excess)))
    p.use(risk_is_mean())


@lemma(
    "bayes.rule",
    given=posterior(eta_X),
    then=all_of(
        integrable(P, noise),
        eq(risk(P, eta_X, _bayes_rule), bayes_risk(P, eta_X)),
        eq(bayes_risk(P, eta_X), expectation(P, noise)),
    ),
)
def bayes_rule(p: Proof) -> None:
    """The sign of η − ½ attains the Bayes risk, which is the mean of min(η, 1 − η)."""
    p.idea("Every risk is the mean of min(η, 1 − η), plus an excess that is nonnegative.")
    with p.proving(forall(f, expectation(P, noise) <= risk(P, eta_X, f), where=measurable(f))):
        p.use(risk_splits())
        averaged(p, expectation(P, excess) >= 0)
    p.idea("The sign of η − ½ has no excess, so it attains the infimum.")
    measurability(p, _bayes_rule)
    p.use(risk_splits(f=_bayes_rule))
    averaged(p, expectation(P, lam(x, excess_error(eta_X(x), _bayes_rule(x)))) <= 0)
    least = {"D": measurable, "g": risk(P, eta_X), "s": _bayes_rule, "b": expectation(P, noise)}
    p.use(over_predictors.inf_lower(**least))
    p.use(over_predictors.inf_greatest(**least))
    p.show(by=bayes_risk)


@lemma(
    "bayes.excess-mean",
    given=_setting,
    then=integrable(P, excess) & eq(excess_risk(P, eta_X, f), expectation(P, excess)),
)
def excess_is_mean_error(p: Proof) -> None:
    """The excess risk is the mean of |2η − 1| over the points where f and the Bayes rule differ."""
    p.use(risk_splits())
    p.use(bayes_rule())


_on_wrong_sign = lam(x, if_else(wrong_sign(eta_X(x), f(x)), abs(2 * eta_X(x) - 1), 0))


@lemma(
    "bayes.excess-wrong-sign",
    given=_setting,
    then=excess_risk(P, eta_X, f) <= expectation(P, _on_wrong_sign),
)
def excess_on_wrong_sign(p: Proof) -> None:
    """So it is at most the mean of |2η − 1| over the points where f·(2η − 1) ≤ 0."""
    p.use(excess_is_mean_error())
    integrability(p, P, _on_wrong_sign, bound=1)
    averaged(p, expectation(P, excess) <= expectation(P, _on_wrong_sign))


excess_identity = together(
    "bayes.excess-identity",
    "No classifier beats the sign of 2η − 1, and another exceeds its risk by the mean of |2η − 1|"
    " where the two differ. A disagreement thus matters little where the label is nearly a coin"
    " toss.",
    [excess_is_mean_error, excess_on_wrong_sign, bayes_rule],
    source=several(lecture("§2, the general case"), bartlett("Definitions and Facts")),
)


@lemma("bayes.excess-range", given=_setting, then=unit(excess_risk(P, eta_X, f)))
def excess_in_unit(p: Proof) -> None:
    """An excess risk lies between 0 and 1."""
    p.use(excess_is_mean_error())
    averaged(p, expectation(P, excess) >= 0)
    averaged(p, expectation(P, excess) <= 1)


@lemma("bayes.risk-nonnegative", given=posterior(eta_X), then=bayes_risk(P, eta_X) >= 0)
def bayes_nonnegative(p: Proof) -> None:
    """The Bayes risk is not negative."""
    p.use(bayes_rule())
    averaged(p, expectation(P, noise) >= 0)


_certain = lam(x, eq(eta_X(x), 0) | eq(eta_X(x), 1))


@claim(
    "bayes.zero-risk",
    given=posterior(eta_X),
    then=iff(eq(bayes_risk(P, eta_X), 0), almost_surely(P, _certain)),
    source=lecture("§2, the general case"),
)
def zero_risk(p: Proof) -> None:
    """The Bayes risk is 0 exactly when X almost surely determines the label. The noise
    min(η, 1 − η) is positive just where it does not."""
    uncertain = lam(x, indicator(~_certain(x)))
    p.use(bayes_rule())
    integrability(p, P, uncertain, bound=1)
    measurability(p, noise)
    for one, other in ((noise, uncertain), (uncertain, noise)):
        with p.case(eq(expectation(P, one), 0)):
            p.use(null_support(V=one, U=other))
