"""Rates faster than 1/√n."""

from theorems.analysis.elementary import exp_positive, exp_sum, log_quotient
from theorems.analysis.notions import probability, unit
from theorems.analysis.powers import power_exp, power_monotone
from theorems.bayes.surrogate import excess_phi_nonnegative
from theorems.definitions import excess_phi_risk, excess_risk, finite_risk, loss, posterior, psi
from theorems.rates.majority import SOURCE, majority_vote
from theorems.rates.noise import disagrees, low_noise_quadratic
from theorems.symbols import P, a, c, eta_X, f, k, n, phi, s, t, theta, x
from verify.logic import Proof, cited, claim, eq, forall, lam, lemma, log, power, variables
from verify.search.tactics.hints import Hint

(C,) = variables("C")
_excess, _surrogate = excess_risk(P, eta_X, f), excess_phi_risk(phi, P, eta_X, f)
_exponent = 1 / (2 - a)


@lemma(
    "analysis.power-quotient",
    given=[t > 0, n > 0],
    then=eq(power(t / n, s), power(t, s) * power(n, -s)) & (power(t / n, s) > 0),
)
def power_quotient(p: Proof) -> None:
    """The power of a quotient."""
    p.have(t / n > 0)
    p.have(
        eq(s * log(t / n), s * log(t) + -s * log(n)), by=p.use(log_quotient(s=t, t=n)), only=True
    )
    for base, exponent in ((t / n, s), (t, s), (n, -s)):
        p.use(power_exp(t=base, s=exponent))
    p.show(by=[exp_sum(s=s * log(t), t=-s * log(n)), exp_positive(t=s * log(t / n))])


@claim(
    "rates.from-one-over-n",
    given=[
        loss(phi),
        posterior(eta_X),
        finite_risk(phi, P, eta_X, f),
        a > 0,
        a <= 1,
        c > 0,
        probability(P, lam(x, disagrees(eta_X(x), f(x)))) <= c * power(_excess, a),
        k > 0,
        forall(theta, psi(phi, theta) >= k * theta**2, where=unit(theta)),
        C > 0,
        n > 0,
        _surrogate <= C / n,
    ],
    then=_excess <= power(c * C / k, _exponent) * power(n, -_exponent),
    source=SOURCE,
)
def from_one_over_n(p: Proof) -> None:
    """Under low noise with exponent a, and for a loss with ψ ≥ kθ², an excess φ-risk of order 1/n
    gives an excess risk of order n^(−1/(2 − a)). That is faster than 1/√n, and is 1/n at a = 1."""
    signs = [c > 0, C > 0, k > 0, n > 0]
    p.have((c * C / k > 0) & (_exponent > 0), by=[*signs, a <= 1], only=True)
    split = p.use(power_quotient(t=c * C / k, s=_exponent))
    with p.case(_excess > 0):
        bound, reached = p.use(low_noise_quadratic()), c * _surrogate / k
        sizes: list[Hint] = [*signs, _surrogate <= C / n, p.use(excess_phi_nonnegative())]
        p.have((reached >= 0) & (reached <= c * C / k / n), by=sizes, only=True)
        grows = p.use(power_monotone(a=reached, b=c * C / k / n, s=_exponent))
        p.show(by=[bound, grows, split], only=True)


fast_rates = cited(
    "rates.fast-rates",
    """A regular parametric model is estimated with an error of order 1/√n, and a nonparametric one
    no faster. Classifiers that are built from density estimates are reported to stop at that order
    too (Marron). Under low noise, estimating the decision boundary directly can reach excess risks
    between 1/√n and 1/n (Mammen and Tsybakov). Such fast rates are also known for ψ-learning (Shen
    and others), for support vector machines with a Gaussian kernel (Steinwart and Scovel), and for
    uniformly convex losses on convex classes. The sources state no precise hypotheses.""",
    source=SOURCE,
    consequences=[from_one_over_n, majority_vote],
)
