"""The rate 1/n for the squared loss, which uniform deviations are too coarse to show."""

from theorems.analysis.coin_tosses import toss_exact, toss_mean
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import natural, sup
from theorems.definitions import conditional_risk
from theorems.losses.named import squared
from theorems.consistency.quadratic_rate import expected_rate, ratio_rate
from theorems.sources import bartlett
from theorems.symbols import alpha, c, k, n, s
from verify.logic import Proof, Term, between, eq, forall, lam, lemma, together, variables

SOURCE = bartlett("Ratio Inequalities Suffice")
mu, mu_hat = variables("mu mu_hat")  # the mean of Y, and the mean of the sample


def _risk(mean: Term, score: Term = alpha) -> Term:
    return conditional_risk(squared, (1 + mean) / 2, score)


_scores = lam(alpha, between(-1, alpha, 1))
_deviation = lam(alpha, abs(_risk(mu) - _risk(mu_hat)))


@lemma("oracle.quadratic-deviation", then=eq(sup(_scores, _deviation), 2 * abs(mu_hat - mu)))
def deviation(p: Proof) -> None:
    """The largest gap between the true and the empirical risk is 2|μ̂ − μ|."""
    largest = 2 * abs(mu_hat - mu)
    with p.proving(forall(alpha, _deviation(alpha) <= largest, where=_scores(alpha))):
        p.have(eq(_risk(mu) - _risk(mu_hat), 2 * alpha * (mu_hat - mu)))
        p.show(by=[p.times(1 - alpha, mu_hat - mu), p.times(1 + alpha, mu_hat - mu)])
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=_scores, g=_deviation, s=1, b=largest))


@lemma("oracle.quadratic-fit", then=eq(_risk(mu) - _risk(mu, mu), (alpha - mu) ** 2))
def fit(p: Proof) -> None:
    """The mean is the best score: μ for the true risk, and so μ̂ for the empirical one."""


@lemma(
    "oracle.quadratic-ratio",
    then=_risk(mu) - _risk(mu, mu)
    <= 2 * (_risk(mu_hat) - _risk(mu_hat, mu)) + 4 * (mu_hat - mu) ** 2,
)
def ratio(p: Proof) -> None:
    """The ratio inequality D ≤ 2D̂ + ε holds with ε = 4(μ̂ − μ)², by completing a square."""
    fits = [p.use(fit()), p.use(fit(mu=mu_hat)), p.use(fit(mu=mu_hat, alpha=mu))]
    empirical = (alpha - mu_hat) ** 2 - (mu - mu_hat) ** 2
    square = p.have((alpha - mu) ** 2 <= 2 * empirical + 4 * (mu_hat - mu) ** 2, only=True)
    p.show(by=[*fits, square], only=True)


_excess = lam(s, _risk(mu, s / n) - _risk(mu, mu))


@lemma(
    "oracle.quadratic-expected",
    given=[between(-1, mu, 1), natural(n), n >= 1],
    then=eq(toss_mean((1 + mu) / 2, n, _excess), (1 - mu**2) / n),
)
def expected(p: Proof) -> None:
    """The expected excess φ-risk of the sample mean of n labels is exactly (1 − μ²)/n."""
    share = p.obtain(c, eq(c * n, 1), witness=[1 / n])
    table = lam([k, s], (c * (s + k * mu) - mu) ** 2 + c**2 * k * (1 - mu**2))
    with p.proving(forall(s, eq(table(0, s), _excess(s)))):
        scaled = p.have(eq(s / n, c * s), by=share, only=True)
        p.show(by=[scaled, fit(alpha=s / n)], only=True)
    mean = p.use(toss_exact(eta=(1 + mu) / 2, g=_excess, W=table))
    centred = p.have(eq(c * (0 + n * mu), mu), by=share, only=True)
    spread = p.have(eq(c**2 * n * (1 - mu**2), (1 - mu**2) / n), by=share, only=True)
    p.show(by=[p.rewrite(mean, centred), spread], only=True)


one_point = together(
    "oracle.quadratic-one-point",
    "Take one point, the squared loss and the scores in [−1, 1]. Let μ be the mean label and μ̂ the"
    " sample's. Uniform deviations are as large as |μ̂ − μ|, of order 1/√n. The ratio inequality"
    " needs only (μ̂ − μ)², and the expected excess φ-risk is of order 1/n.",
    [deviation, fit, ratio, expected],
    source=SOURCE,
)
quadratic_rate = together(
    "oracle.quadratic-rate",
    """Let the loss be quadratic, and the class convex, uniformly bounded and of finite dimension.
    The largest gap between the true and the empirical φ-risk is in general of order 1/√n. Even so,
    the ratio inequality D ≤ 2D̂ + ε holds with high probability for an ε of order 1/n, and the
    empirical minimiser's expected excess φ-risk within the class is O(1/n).""",
    [ratio_rate, expected_rate, one_point],
    source=SOURCE,
)
