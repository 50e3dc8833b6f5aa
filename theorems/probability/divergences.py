"""The Bregman divergences of the named losses."""

from theorems.analysis.elementary import (
    log_quotient,
    square_root,
)
from theorems.analysis.notions import unit
from theorems.losses.exponential import (
    exponential_calibrated,
    exponential_convex,
    exponential_h,
    exponential_minimisers,
)
from theorems.losses.logistic import (
    logistic_calibrated,
    logistic_convex,
    logistic_h,
    logistic_minimisers,
    logistic_mirror,
)
from theorems.losses.named import exponential, logistic, modified_huber, squared, squared_hinge
from theorems.losses.quadratic import Quadratic, of_huber, of_squared, of_squared_hinge
from theorems.probability.bregman import bregman_value
from theorems.probability.notions import SOURCE, bregman, eta_hat
from theorems.symbols import a, b, c, d, eta, t
from verify.logic import Claim, Proof, Term, eq, exp, lemma, log, sqrt, strictly_between, together

_given = [strictly_between(0, eta_hat, 1), unit(eta)]
_odds = eta_hat / (1 - eta_hat)


def _quadratic(name: str, named: Term, facts: Quadratic) -> Claim:
    @lemma(
        f"probability.{name}-divergence",
        given=_given,
        then=eq(bregman(named, eta_hat, eta), 4 * (eta - eta_hat) ** 2),
    )
    def squared_distance(p: Proof) -> None:
        """For this quadratic loss, the divergence is a squared distance."""
        known = [facts.convex, facts.calibrated, facts.minimisers(eta=eta_hat, alpha=...)]
        p.use(bregman_value(phi=named, t=2 * eta_hat - 1), by=known)
        p.use(facts.h())

    return squared_distance


@lemma(
    "probability.logistic-divergence",
    given=[b > 0, *_given],
    then=eq(
        bregman(logistic(b), eta_hat, eta),
        eta * (log(eta) - log(eta_hat)) + (1 - eta) * (log(1 - eta) - log(1 - eta_hat)),
    ),
)
def logistic_divergence(p: Proof) -> None:
    """For the logistic loss it is the Kullback–Leibler divergence, in which 0·log 0 is 0."""
    p.let(t, log(_odds) / b)
    known = [logistic_convex(), logistic_calibrated(), logistic_minimisers(eta=eta_hat, alpha=...)]
    value = p.use(bregman_value(phi=logistic(b)), by=known)
    scaled = p.have(eq(b * t, log(_odds)))
    right = p.inequality(
        eq(log(1 + exp(-log(_odds))), -log(eta_hat)), where=[eta_hat > 0, eta_hat < 1]
    )
    plus = p.have(eq(logistic(b, t), -log(eta_hat)), by=[scaled, right], only=True)
    minus = p.have(
        eq(logistic(b, -t), -log(1 - eta_hat)),
        by=[logistic_mirror(), log_quotient(s=eta_hat, t=1 - eta_hat)],
    )
    entropy = p.use(logistic_h())
    p.show(by=[value, entropy, p.times(eta, plus), p.times(1 - eta, minus), plus, minus], only=True)


@lemma(
    "probability.exponential-divergence",
    given=_given,
    then=eq(
        bregman(exponential, eta_hat, eta),
        (sqrt(eta * (1 - eta_hat)) - sqrt(eta_hat * (1 - eta))) ** 2
        / sqrt(eta_hat * (1 - eta_hat)),
    ),
)
def exponential_divergence(p: Proof) -> None:
    """For the exponential loss it resembles the Hellinger distance."""
    p.let(t, log(_odds) / 2)
    known = [
        exponential_convex,
        exponential_calibrated,
        exponential_minimisers(eta=eta_hat, alpha=...),
    ]
    p.use(bregman_value(phi=exponential), by=known)
    first, second, own = eta * (1 - eta_hat), eta_hat * (1 - eta), eta * (1 - eta)
    gap, spread = bregman(exponential, eta_hat, eta), sqrt(eta_hat * (1 - eta_hat))
    risk = eta * exponential(t) + (1 - eta) * exponential(-t)
    value = p.have(eq(gap, risk - 2 * sqrt(own)), by=exponential_h())
    inside = [eta_hat > 0, eta_hat < 1]
    scaled = []
    for score, sign, weight in ((t, -1, 1 - eta_hat), (-t, 1, eta_hat)):
        exponent = sign * log(_odds) / 2
        same = p.have(eq(exponential(score), exp(exponent)))
        known_value = p.inequality(eq(exp(exponent) * spread, weight), where=inside)
        hints = [known_value, p.times(same, spread), same]
        scaled.append(p.have(eq(exponential(score) * spread, weight), by=hints, only=True))
    positive = p.inequality(spread > 0, where=inside)
    squares = (first, second, own, eta_hat * (1 - eta_hat))
    for square in squares:
        p.use(square_root(t=square))
    p.use(
        equal_products(a=sqrt(first), b=sqrt(second), c=sqrt(own), d=spread),
        by=[
            p.times(eq(sqrt(square) ** 2, square), factor)
            for square, factor in (
                (first, sqrt(second) ** 2),
                (second, first),
                (own, spread**2),
                (squares[3], own),
            )
        ],
    )
    products = [p.times(value, spread), p.times(eta, scaled[0]), p.times(1 - eta, scaled[1])]
    total = p.have(eq(gap * spread, (sqrt(first) - sqrt(second)) ** 2), by=products)
    p.show(by=[total, positive], only=True)


@lemma(
    "analysis.equal-products",
    given=[a >= 0, b >= 0, c >= 0, d >= 0, eq(a**2 * b**2, c**2 * d**2)],
    then=eq(a * b, c * d),
)
def equal_products(p: Proof) -> None:
    """Nonnegative products are equal if their squares are."""
    p.show(by=[p.times(a, b), p.times(c, d), p.times(a * b - c * d, a * b + c * d)])


divergences = together(
    "probability.bregman-examples",
    "Least squares estimates η in squared distance, logistic regression in Kullback–Leibler"
    " divergence, and boosting in a relative of the Hellinger distance.",
    [
        _quadratic("squared", squared, of_squared),
        _quadratic("squared-hinge", squared_hinge, of_squared_hinge),
        _quadratic("modified-huber", modified_huber, of_huber),
        logistic_divergence,
        exponential_divergence,
    ],
    source=SOURCE,
)
