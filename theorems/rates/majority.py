"""The majority vote of n labels at a single point: the simplest classifier with an exact rate."""

from theorems.analysis import naturals
from theorems.analysis.coin_tosses import V, W, tabulates, toss_bound, toss_mean, toss_table
from theorems.analysis.elementary import exp_positive, exp_sum, exp_tangent, square_root
from theorems.analysis.notions import indicator, natural, unit
from theorems.analysis.sums import each, induction_up_to
from theorems.definitions import sign
from theorems.sources import dhillon, kim, several
from theorems.symbols import HALF, a, b, c, eta, g, h, k, n, r, s, t, theta, u, v
from verify.logic import Proof, Q, Term, between, define, eq, exists, exp, forall, implies, lam
from verify.logic import lemma, ne, sqrt, together, variables

SOURCE = several(kim("§5"), dhillon("§4"))


def _errs(chance: Term) -> Term:
    return lam(s, indicator(ne(sign(s), sign(2 * chance - 1))))


vote_excess = define(
    "vote_excess",
    [eta, n],
    abs(2 * eta - 1) * toss_mean(eta, n, _errs(eta)),
    "The expected excess risk of the majority vote of n labels: |2η − 1| times the binomial"
    " probability that the vote picks the wrong label.",
    tex=r"\Delta R_{\mathrm{vote}}(#1, #2)",
)
_bias = 2 * eta - 1


@lemma(
    "rates.one-toss",
    given=[unit(eta), eq(theta, _bias)],
    then=eta * exp(t - theta) + (1 - eta) * exp(t + theta) <= exp(t - theta**2 / 2),
)
def one_toss_shrinks(p: Proof) -> None:
    """One label shrinks the mean of e^(−θS) by a factor of at least e^(−θ²/2)."""
    mean = (1 + theta) / 2 * exp(-theta) + (1 - theta) / 2 * exp(theta)
    p.inequality(mean <= 1 - theta**2 / 2, where=[theta >= -1, theta <= 1])
    shrinks = p.have(mean <= exp(-(theta**2) / 2), by=exp_tangent(t=-(theta**2) / 2))
    sums = [exp_sum(s=t, t=step) for step in (-theta, theta, -(theta**2) / 2)]
    p.have(
        exp(t) * mean <= exp(t - theta**2 / 2), [*sums, exp_positive(), p.times(shrinks, exp(t))]
    )
    p.show(by=sums)


@lemma(
    "rates.vote-exponential",
    given=[unit(eta), natural(n)],
    then=vote_excess(eta, n) <= abs(_bias) * exp(-n * _bias**2 / 2),
)
def vote_exponential(p: Proof) -> None:
    """For a fixed η other than ½, the excess risk is exponentially small in n."""
    named = p.let(theta, _bias)
    table = lam([k, s], exp(-theta * s - k * theta**2 / 2))
    with p.proving(forall(s, _errs(eta)(s) <= table(0, s))):
        exponent = -theta * s - 0 * theta**2 / 2
        p.show(by=[exp_tangent(t=exponent), exp_positive(t=exponent), p.times(theta, s)])
    step = eta * table(k, s + 1) + (1 - eta) * table(k, s - 1) <= table(k + 1, s)
    with p.proving(forall([k, s], step)):
        here = -theta * s - k * theta**2 / 2
        p.have(eq(table(k, s + 1), exp(here - theta)), only=True)
        p.have(eq(table(k, s - 1), exp(here + theta)), only=True)
        p.have(eq(table(k + 1, s), exp(here - theta**2 / 2)), only=True)
        p.use(one_toss_shrinks(t=here))
    bound = p.use(toss_bound(g=_errs(eta), W=table))
    same = p.have(eq(table(n, 0), exp(-n * _bias**2 / 2)), by=named, only=True)
    p.show(by=[vote_excess, bound, same, p.times(bound, abs(_bias))], only=True)


@lemma(
    "rates.vote-upper",
    given=[unit(eta), natural(n), n >= 1],
    then=vote_excess(eta, n) <= 1 / sqrt(n),
)
def vote_upper(p: Proof) -> None:
    """Whatever η is, the excess risk is at most 1/√n."""
    root = p.use(square_root(t=n))
    size = p.let(t, abs(_bias) * sqrt(n))
    small = p.inequality(t * exp(-(t**2) / 2) <= 1, where=t >= 0)
    same = p.have(eq(exp(-n * _bias**2 / 2), exp(-(t**2) / 2)), by=[root, size], only=True)
    bound = p.use(vote_exponential())
    scaled = p.have(
        vote_excess(eta, n) * sqrt(n) <= 1, by=[root, size, small, same, bound], only=True
    )
    p.show(by=[scaled, root, n >= 1], only=True)


_odds = (eta > 0) & (eta < 1) & eq((1 - eta) * u, eta) & eq(eta * v, 1 - eta)
_divergence = eta * u + (1 - eta) * v - 1


V1, V2, W1, W2 = variables("V1 V2 W1 W2")
_heads = a * u * V1 + W1 >= a * u - r * (a * u) ** 2 / 4
_tails = a * v * V2 + W2 >= a * v - r * (a * v) ** 2 / 4


@lemma(
    "rates.reweighted",
    given=[
        _odds,
        _heads,
        _tails,
        eq(s, eta * V1 + (1 - eta) * V2),
        eq(t, (1 - eta) * W1 + (1 - (1 - eta)) * W2),
    ],
    then=a * s + t >= a - r * (1 + _divergence) * a**2 / 4,
)
def reweighted(p: Proof) -> None:
    """A change of measure for one toss: u and v are the likelihood ratios of its two outcomes."""
    halves = []
    for bound, chance, ratio, first, second in (
        (_heads, eta, u, V1, W1),
        (_tails, 1 - eta, v, V2, W2),
    ):
        other = 1 - eta if ratio == u else eta
        odds = eq(other * ratio, chance)
        half = a * chance * first + other * second >= a * chance - r * a**2 * chance * ratio / 4
        products = [p.times(bound, other), p.times(odds, a * first - a + r * a**2 * ratio / 4)]
        halves.append(p.have(half, by=[*products, bound, odds, other > 0], only=True))
    scaled = p.have(
        eq(a * s, a * eta * V1 + a * (1 - eta) * V2), by=eq(s, eta * V1 + (1 - eta) * V2), only=True
    )
    p.show(by=[*halves, scaled, eq(t, (1 - eta) * W1 + eta * W2)], only=True)


@lemma(
    "rates.slow-growth",
    given=[between(0, b, c), between(0, k, n), 2 * c * n <= 1],
    then=a - (1 + 2 * c * k) * (1 + b) * a**2 / 4 >= a - (1 + 2 * c * (k + 1)) * a**2 / 4,
)
def slow_growth(p: Proof) -> None:
    """Up to step n, the powers of 1 + b grow no faster than 1 + 2ck."""
    small = p.have(2 * c * k <= 1, by=p.times(k <= n, c))
    step = p.have((1 + 2 * c * k) * (1 + b) <= 1 + 2 * c * (k + 1), by=p.times(small, b))
    p.show(by=[step, p.times(step, a**2), p.times(a, a)], only=True)


@lemma(
    "rates.two-coins",
    given=[
        natural(n),
        _odds,
        between(0, _divergence, c),
        2 * c * n <= 1,
        forall(s, (g(s) >= 0) & (h(s) >= 0) & (g(s) + h(s) >= 1)),
    ],
    then=toss_mean(eta, n, g) + toss_mean(1 - eta, n, h) >= HALF,
)
def two_coins(p: Proof) -> None:
    """Le Cam's method: n tosses cannot tell η from 1 − η while their χ² divergence is at most
    1/(2n). The two chances of error add up to at least ½."""
    p.obtain(V, toss_table())
    p.obtain(W, toss_table(eta=1 - eta, g=h))
    floor = lam([k, a], a - (1 + 2 * c * k) * a**2 / 4)
    holds = lam(k, forall([s, a], a * V(k, s) + W(k, s) >= floor(k, a), where=a >= 0))
    with p.proving(holds(0)):
        start = p.have((V(0, s) >= 0) & (W(0, s) >= 0) & (V(0, s) + W(0, s) >= 1))
        p.show(by=[start, a >= 0], only=True)
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[k, s, a]):
        positive = p.have((a * u >= 0) & (a * v >= 0), by=[_odds, a >= 0], only=True)
        up = p.use(p.at(holds(k), s + 1, a * u), by=positive)
        down = p.use(p.at(holds(k), s - 1, a * v), by=positive)
        first = p.use(p.at(tabulates(V).args[1], k, s))
        second = p.use(p.at(tabulates(W, n, h, 1 - eta).args[1], k, s))
        p.use(naturals.nonnegative(n=k))
        slow = p.use(slow_growth(b=_divergence))
        values = {"V1": V(k, s + 1), "V2": V(k, s - 1), "W1": W(k, s + 1), "W2": W(k, s - 1)}
        both = reweighted(r=1 + 2 * c * k, s=V(k + 1, s), t=W(k + 1, s), **values)
        p.show(by=[p.use(both, by=[up, down, first, second]), slow], only=True)
    p.use(p.use(induction_up_to(K=n, A=holds))(0, 1))


@lemma(
    "rates.vote-lower",
    given=[natural(n), n >= 1],
    then=exists(eta, unit(eta), vote_excess(eta, n) >= 1 / (12 * sqrt(n))),
)
def vote_lower(p: Proof) -> None:
    """For the worst η it is at least 1/(12√n)."""
    p.idea("Take two coins with the biases ±θ, where θ = 1/(3√n).")
    root = p.use(square_root(t=n))
    p.have(sqrt(n) >= 1, by=[root, n >= 1], only=True)
    chosen = p.solve(theta, eq(3 * sqrt(n) * theta, 1))
    small = p.have(
        (theta > 0) & (theta <= Q(1, 3)) & eq(9 * n * theta**2, 1),
        [chosen, root, n >= 1],
        only=True,
    )
    rate = p.have(eq(1 / (12 * sqrt(n)), theta / 4), by=chosen, only=True)
    named = p.let(eta, (1 + theta) / 2)
    p.idea("They are so close that n tosses cannot tell them apart.")
    odds = p.obtain([u, v], _odds, witness=[eta / (1 - eta), (1 - eta) / eta])
    gap = p.have(eq(_divergence * (1 - theta**2), 4 * theta**2), by=[odds, named], only=True)
    p.have(
        between(0, _divergence, 9 * theta**2 / 2), by=[gap, theta > 0, theta <= Q(1, 3)], only=True
    )
    errors = p.use(two_coins(g=_errs(eta), h=_errs(1 - eta), c=9 * theta**2 / 2))
    p.idea("So on one of them the vote is often wrong, and each wrong vote costs θ.")
    worse = (vote_excess(eta, n) >= theta / 4) | (vote_excess(1 - eta, n) >= theta / 4)
    p.have(worse, by=[vote_excess, errors, named, theta > 0], only=True)
    p.have(unit(eta) & unit(1 - eta), by=[named, small], only=True)
    p.show(by=rate)


majority_vote = together(
    "rates.majority-vote",
    "At a single point, the majority vote of n labels has an expected excess risk of order 1/√n"
    " for the worst η, and an exponentially small one for each fixed η other than ½.",
    [vote_upper, vote_lower, vote_exponential],
    source=SOURCE,
)
