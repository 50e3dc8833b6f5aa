"""The Bregman divergences of the named losses."""

from theorems.analysis.elementary import log_quotient, square_root
from theorems.analysis.notions import unit
from theorems.losses.exponential import exponential_calibrated, exponential_convex, exponential_h
from theorems.losses.exponential import exponential_minimisers
from theorems.losses.logistic import logistic_calibrated, logistic_convex, logistic_h
from theorems.losses.logistic import logistic_minimisers, logistic_mirror
from theorems.losses.named import exponential, logistic, modified_huber, squared, squared_hinge
from theorems.losses.quadratic import Quadratic, of_huber, of_squared, of_squared_hinge
from theorems.probability.bregman import bregman_value
from theorems.probability.notions import SOURCE, bregman, eta_hat
from theorems.sources import ZHANG, several
from theorems.symbols import a, b, c, d, eta, m, t, u, v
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
    p.idea(
        "The divergence is the excess risk of the best score for η̂, which is half the logarithm"
        " of its odds."
    )
    p.let(t, log(_odds) / 2)
    known = [
        exponential_convex,
        exponential_calibrated,
        exponential_minimisers(eta=eta_hat, alpha=...),
    ]
    p.use(bregman_value(phi=exponential), by=known)
    first, second, own = eta * (1 - eta_hat), eta_hat * (1 - eta), eta * (1 - eta)
    gap, spread = bregman(exponential, eta_hat, eta), sqrt(eta_hat * (1 - eta_hat))
    plus, minus = exp(-(log(_odds) / 2)), exp(log(_odds) / 2)
    value = p.have(eq(gap, eta * plus + (1 - eta) * minus - 2 * sqrt(own)), by=exponential_h())
    p.idea("Write the two exponentials as ratios of square roots, and complete the square.")
    inside = [eta_hat > 0, eta_hat < 1]
    facts = [
        p.inequality(eq(plus * spread, 1 - eta_hat), where=inside),
        p.inequality(eq(minus * spread, eta_hat), where=inside),
        p.inequality(spread > 0, where=inside),
    ]
    for square in (first, second, own, eta_hat * (1 - eta_hat)):
        facts.append(
            p.have(
                (sqrt(square) >= 0) & eq(sqrt(square) ** 2, square),
                by=[square_root(t=square), *_given],
                only=True,
            )
        )
    roots = {"a": sqrt(first), "b": sqrt(second), "c": sqrt(own), "d": spread}
    p.show(by=[completed_square(**roots, u=plus, v=minus, m=gap), value, *facts], only=True)


@lemma(
    "probability.completed-square",
    given=[
        *(root >= 0 for root in (a, b, c)),
        d > 0,
        eq(a**2, eta * (1 - eta_hat)),
        eq(b**2, eta_hat * (1 - eta)),
        eq(c**2, eta * (1 - eta)),
        eq(d**2, eta_hat * (1 - eta_hat)),
        eq(u * d, 1 - eta_hat),
        eq(v * d, eta_hat),
        eq(m, eta * u + (1 - eta) * v - 2 * c),
    ],
    then=eq(m, (a - b) ** 2 / d),
)
def completed_square(p: Proof) -> None:
    """The algebra behind the exponential loss's divergence, with names for the four roots."""
    *_, of_a, of_b, of_c, of_d, of_u, of_v, of_m = completed_square.hypotheses
    both = eta * (1 - eta) * eta_hat * (1 - eta_hat)
    left = p.have(eq(a**2 * b**2, both), by=[of_a, of_b], only=True)
    right = p.have(eq(c**2 * d**2, both), by=[of_c, of_d], only=True)
    signs = [a >= 0, b >= 0, c >= 0, d > 0]
    cross = p.have(eq(a * b, c * d), by=[equal_products(), left, right, *signs], only=True)
    total = eta * (1 - eta_hat) + (1 - eta) * eta_hat - 2 * c * d
    scaled = p.have(eq(m * d, total), by=[of_u, of_v, of_m], only=True)
    square = p.have(eq(m * d, (a - b) ** 2), by=[scaled, cross, of_a, of_b], only=True)
    p.show(by=[square, d > 0], only=True)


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
    source=several(SOURCE, ZHANG),
)
