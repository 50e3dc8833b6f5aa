"""The rate 1/n for the squared loss in d dimensions: with high probability (`ratio_rate`), and in
the mean (`expected_rate`)."""

from itertools import accumulate
from operator import mul

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_negative, exp_positive, exp_zero, log_increasing
from theorems.analysis.elementary import log_of, log_product, log_tangent, square_root
from theorems.analysis.notions import natural
from theorems.analysis.sums import each
from theorems.definitions import cost, y
from theorems.consistency.quadratic_span import W, basis_function, moments_within, pair
from theorems.consistency.quadratic_span import ratio_from_moments, seen_risk, setting, system
from theorems.consistency.quadratic_span import true_risk, with_label
from theorems.oracle.selection import G, f0, f1, minimises
from theorems.sample.averages import gap, sampled
from theorems.sample.finite_class import confident
from theorems.sample.means import drawn, mean, on_average
from theorems.sample.notions import S, X, Y, at_each_observation, binary, event, observable
from theorems.sample.notions import of_sample, statistic, surely
from theorems.sample.probability import chance, following, likely_both, likely_trivial, probably
from theorems.sample.probability import union_bound, unlikely
from theorems.sample.statistics import regular, statistic_bounded
from theorems.sample.tails import two_sided
from theorems.symbols import HALF, a, b, c, d, delta, f, j, k, m, n, r, s, t, u, x
from verify.logic import Proof, Term, between, define, eq, exists, exp, forall, lam, lemma, log
from verify.logic import minimum, sqrt

_range = 2 * (b**2 + 1)
rate_constant = define(
    "rate_constant",
    [d, b, W],
    32 * (d + 1) ** 3 * (W * d + 1) ** 2 * (b**2 + 1) ** 2,
    "The constant of the rate 1/n, for d functions bounded by b, and weights of norm at most W.",
    tex=r"C_{#1, #2, #3}",
)
_constant, _log = rate_constant(d, b, W), log(2 / delta)


@lemma("oracle.rate-constant-positive", given=[d >= 0, W >= 0], then=_constant > 0)
def rate_positive(p: Proof) -> None:
    """The constant is positive."""
    factors = [d + 1, d + 1, d + 1, W * d + 1, W * d + 1, b**2 + 1, b**2 + 1]
    products = [p.times(*pair) for pair in zip(accumulate(factors, mul), factors[1:], strict=False)]
    p.show(by=[rate_constant, p.times(W, d), p.times(b, b), *products])


@lemma("analysis.positive-root", given=t > 0, then=exists(r, r > 0, eq(r**2, t)))
def positive_root(p: Proof) -> None:
    """A positive number has a positive square root."""
    p.show(witness=[sqrt(t)], by=square_root())


@lemma(
    "oracle.rate-constant-suffices",
    given=eq(r**2, (d + 1) ** 2 * t),
    then=2 * d * (2 * u * (2 * c * r)) ** 2 <= 32 * (d + 1) ** 3 * u**2 * c**2 * t,
)
def rate_suffices(p: Proof) -> None:
    """The ε that the moments give is the stated one, with d for one factor d + 1."""
    radius = p.times(eq(r**2, (d + 1) ** 2 * t), (d + 1) * (u * c) ** 2)
    p.show(by=[radius, p.times(u * c * r, u * c * r)])


@lemma(
    "analysis.product-within",
    given=[abs(s) <= b, (abs(t) <= b) | binary(t)],
    then=abs(s * t) <= b**2 + 1,
)
def product_within(p: Proof) -> None:
    """The product of a number of size at most b with another, or with a label, is bounded."""


@lemma(
    "oracle.moments-likely",
    given=[*sampled, system, r > 0, s > 0, 2 * n * r**2 >= log(1 / s)],
    then=probably(d * (d * (2 * s) + 2 * s), of_sample(moments_within(_range * r))),
)
def moments_likely(p: Proof) -> None:
    """Hoeffding's inequality holds for all d² + d moments at once."""
    p.have(natural(d), by=system, only=True)
    p.have(_range >= 0, only=True)
    close = lam([cost, X, Y], abs(gap(cost)) <= _range * r)

    def estimate(moment: Term) -> None:
        regular(p, observable(moment))
        with p.proving(
            at_each_observation(between(-(b**2 + 1), moment(x, y), -(b**2 + 1) + _range))
        ):
            one, other = moment(x, y).args
            p.show(by=p.use(product_within(s=one, t=other)), only=True)
        p.use(two_sided(cost=moment, a=-(b**2 + 1), c=_range, delta=s))

    seconds = lam([j, X, Y], each(close(pair(j, k), X, Y), d))
    row = lam([j, X, Y], seconds(j, X, Y) & close(with_label(j), X, Y))
    with p.proving(each(probably(d * (2 * s) + 2 * s, row(k)), d), fix=[j]):
        p.use(basis_function())
        with p.proving(each(probably(2 * s, close(pair(j, k))), d)):
            p.use(basis_function(j=k))
            estimate(pair(j, k))
        p.use(union_bound(K=d, delta=2 * s, As=lam(k, close(pair(j, k)))))
        estimate(with_label(j))
        p.use(likely_both(s=d * (2 * s), A1=seconds(j), t=2 * s, A2=close(with_label(j))))
    p.use(union_bound(K=d, delta=d * (2 * s) + 2 * s, As=row))


@lemma(
    "analysis.log-of-share",
    given=[confident, c >= 1, eq(2 * c * s, delta)],
    then=(s > 0) & (_log > 0) & (log(1 / s) <= 2 * c * _log),
)
def log_of_share(p: Proof) -> None:
    """Sharing δ among c events costs at most a factor 2c in log(2/δ)."""
    p.have(s > 0, by=p.times(c, s))
    p.have((2 / delta > 2) & eq(1 / s, c * (2 / delta)))
    p.inequality(log(2) >= HALF)
    large = p.have(_log >= HALF, by=log_increasing(s=2, t=2 / delta))
    p.show(by=[p.use(log_product(s=c, t=2 / delta)), log_tangent(t=c), p.times(large, 2 * c - 1)])


_excess = lam(f, true_risk(f) - true_risk(f0))
_ratio = forall(
    f, _excess(f) <= 2 * (seen_risk(f) - seen_risk(f0)) + _constant * _log / n, where=G(f)
)


@lemma(
    "oracle.quadratic-ratio-likely",
    given=[*setting, confident],
    then=probably(delta, of_sample(_ratio)),
)
def ratio_rate(p: Proof) -> None:
    """Take a convex set of combinations of d bounded orthonormal functions, with bounded weights,
    and its best member f0. With probability 1 − δ, the true excess over f0 of every member is at
    most twice the empirical one, plus C·log(2/δ)/n."""
    p.have(natural(d), by=system, only=True)
    size, count = p.use(naturals.nonnegative(n=d)), (d + 1) ** 2
    p.have(count >= 1, by=[size, p.times(d, d)], only=True)
    share = p.obtain(s, eq(2 * count * s, delta), witness=[delta / (2 * count)])
    logs = p.use(log_of_share(c=count))
    rate = p.let(t, _log / n)
    scaled = p.have((t > 0) & eq(n * t, _log), by=[rate, _log > 0, n >= 1], only=True)
    p.have(count * t > 0, by=[scaled, count >= 1, p.times(count, t)], only=True)
    root = p.obtain(r, positive_root(t=count * t))
    products = [p.times(eq(r**2, count * t), n), p.times(eq(n * t, _log), count)]
    p.have(2 * n * r**2 >= log(1 / s), by=[logs, root, scaled, *products], only=True)
    p.have(d * (d * (2 * s) + 2 * s) <= delta, by=[share, size, s > 0, p.times(d, s)], only=True)
    enough = p.use(rate_suffices(u=W * d + 1, c=b**2 + 1))
    spelt = p.have(eq(enough.formula.args[1].args[0], _constant), by=rate_constant, only=True)
    stated = p.have(eq(_constant * t, _constant * _log / n), by=[rate, n >= 1], only=True)
    enough = p.rewrite(p.rewrite(enough, spelt), stated)
    with following(p, p.use(moments_likely()), p.goal):
        p.fix(f)
        p.show(by=[p.use(ratio_from_moments(t=_range * r)), enough], only=True)


_tails = forall(delta, probably(delta, of_sample(S(X, Y) <= a * _log)), where=confident)


@lemma(
    "sample.exponential-tail", given=[*drawn, statistic(S), a > 0, _tails], then=mean(n, S) <= 4 * a
)
def exponential_tail(p: Proof) -> None:
    """A statistic with an exponential tail of scale a has a mean of at most 4a. Raise a cap on it
    by a at a time: step k adds at most a times the chance 2·exp(−k) of exceeding the cap."""
    capped = lam([k, X, Y], minimum(S(X, Y), a * k))
    p.idea("By induction on k, the statistic capped at ka has a mean of at most 4a(1 − exp(−k)).")
    holds = lam(k, mean(n, capped(k)) <= 4 * a * (1 - exp(-k)))
    regular(p, statistic(capped(0)))
    start = [on_average(p, mean(n, capped(0)) <= 0), p.times(p.use(exp_zero), a), exp_zero]
    p.have(holds(0), by=start, only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        above, below, risk = of_sample(S(X, Y) > a * m), of_sample(S(X, Y) <= a * m), 2 * exp(-m)
        for wanted in (event(above), statistic(capped(m)), statistic(capped(m + 1))):
            regular(p, wanted)
        with p.proving(probably(risk, below)):
            with p.case(risk >= 1):
                p.use(likely_trivial(delta=risk, A=below))
            with p.case(risk < 1):
                positive = p.use(exp_positive(t=-m))
                p.have(eq(exp(m), 2 / risk), by=[exp_negative(t=m), positive], only=True)
                p.rewrite(p.use(p.at(_tails, risk)), p.use(log_of(s=m, t=2 / risk)))
        p.idea("Raising the cap adds at most a, and only on the unlikely samples that exceed it.")
        seldom = p.use(unlikely(delta=risk, A=below, E=above))
        step = on_average(
            p, mean(n, capped(m + 1)) <= mean(n, capped(m)) + a * chance(above), a > 0
        )
        halves = p.inequality(2 * exp(-(m + 1)) <= exp(-m))
        p.show(
            by=[holds(m), seldom, step, halves, a > 0, p.times(seldom, a), p.times(halves, a)],
            only=True,
        )
    p.idea("The statistic is bounded, so a high enough cap changes nothing.")
    size = p.obtain(b, statistic_bounded())
    p.obtain(j, naturals.archimedean(b=b / a))
    high = p.have(b <= a * j, by=[a > 0, b / a < j], only=True)
    regular(p, statistic(capped(j)))
    whole = on_average(p, mean(n, S) <= mean(n, capped(j)), size, high)
    hints = [p.use(naturals.induction(A=holds, n=j)), exp_positive(t=-j), p.times(a, exp(-j))]
    p.show(by=[whole, *hints, a > 0], only=True)


_of_minimiser = surely(exists(f1, minimises(f1, seen_risk, G), eq(S(X, Y), _excess(f1))))


@lemma(
    "oracle.quadratic-mean-excess",
    given=[*setting, statistic(S), _of_minimiser],
    then=mean(n, S) <= 4 * (_constant / n),
)
def expected_rate(p: Proof) -> None:
    """So the excess S of an empirical minimiser that is chosen measurably has a mean of at most
    4C/n."""
    p.have(natural(d), by=system, only=True)
    p.use(naturals.nonnegative(n=d))
    positive = p.use(rate_positive())
    p.have(_constant / n > 0, by=[positive, n >= 1], only=True)
    with p.proving(
        forall(delta, probably(delta, of_sample(S(X, Y) <= _constant / n * _log)), where=confident)
    ):
        same = p.have(eq(_constant * _log / n, _constant / n * _log), by=n >= 1, only=True)
        with following(p, p.use(ratio_rate()), p.goal):
            p.obtain(f1, p.at(_of_minimiser, X, Y))
            best = p.have(G(f1) & (seen_risk(f1) <= seen_risk(f0)))
            p.show(by=[best, p.use(p.at(_ratio, f1)), same, eq(S(X, Y), _excess(f1))], only=True)
    p.use(exponential_tail(a=_constant / n))
