"""How far an average strays from its mean: the inequalities of Hoeffding and of Bernstein."""

from theorems.analysis.elementary import exp_log, log_increasing, log_one, log_quotient, square_root
from theorems.definitions import cost, y
from theorems.sample.averages import average, gap, gap_linear, sampled
from theorems.sample.means import on_average
from theorems.sample.moments import at_most_b, bernstein_lemma, cramer, exp_monotone
from theorems.sample.moments import hoeffding_lemma, overshoots, q, squared
from theorems.sample.notions import X, Y, at_each_observation, event, observable, of_sample, surely
from theorems.sample.observation import mean_cost
from theorems.sample.probability import chance, following, likely_both, likely_outside, likely_sure
from theorems.sample.probability import probably
from theorems.sample.statistics import regular
from theorems.symbols import a, b, c, delta, n, r, s, t, u, v, x
from verify.logic import Proof, all_of, between, claim, eq, exists, exp, lam, lemma, log, sqrt
from verify.logic import strictly_between, together
from verify.search.tactics.hints import Hint

_setting = [*sampled, observable(cost)]
_mean = mean_cost(cost)
_confined = at_each_observation(between(a, cost(x, y), b))


@claim(
    "sample.hoeffding",
    given=[*_setting, _confined, a < b, t > 0],
    then=event(overshoots) & (chance(overshoots) <= exp(-2 * n * t**2 / (b - a) ** 2)),
    source="W. Hoeffding (1963), Probability inequalities for sums of bounded random variables",
)
def hoeffding(p: Proof) -> None:
    """Hoeffding's inequality. The average of n independent costs with values in [a, b] exceeds
    their mean by t with a probability that falls like a normal tail in t·√n."""
    width = p.let(c, b - a)
    p.have(at_each_observation(between(a, cost(x, y), a + c)), by=[_confined, width], only=True)
    best = p.obtain(s, eq(s * c**2, 4 * t), witness=[4 * t / c**2])
    p.have(s >= 0, by=[best, t > 0, p.times(c, c), p.times(s, c**2)], only=True)
    p.use(hoeffding_lemma())
    exponent = p.goal.args[1].args[1].args[1]
    p.have(n * ((s * c) ** 2 / 8 - s * t) <= exponent, by=[best, width, a < b], only=True)
    p.use(cramer(c=(s * c) ** 2 / 8, r=exponent))


@lemma(
    "analysis.confidence",
    given=[delta > 0, r >= log(1 / delta)],
    then=exp(-r) <= delta,
)
def confidence(p: Proof) -> None:
    """A tail exp(−r) is at most δ once r is log(1/δ)."""
    p.use(log_quotient(s=1, t=delta))
    p.use(exp_monotone(s=-r, t=log(delta)), by=log_one)
    p.use(exp_log(t=delta))


@lemma("analysis.confidence-positive", given=strictly_between(0, delta, 1), then=log(1 / delta) > 0)
def confidence_positive(p: Proof) -> None:
    """For δ < 1, log(1/δ) is positive."""
    p.show(by=[p.use(log_quotient(s=1, t=delta)), log_one, log_increasing(s=delta, t=1)])


@lemma(
    "sample.constant-cost",
    given=[*_setting, at_each_observation(eq(cost(x, y), c))],
    then=eq(gap(cost), 0),
)
def constant_cost(p: Proof) -> None:
    """A sample makes no error about a constant."""
    p.use(gap_linear(c1=cost, c2=cost, a=0, b=0))


_close = of_sample(abs(gap(cost)) <= c * r)
_within = at_each_observation(between(a, cost(x, y), a + c))


@lemma(
    "sample.hoeffding-two-sided",
    given=[*_setting, _within, c >= 0, r > 0, delta > 0, 2 * n * r**2 >= log(1 / delta)],
    then=probably(2 * delta, _close),
)
def two_sided(p: Proof) -> None:
    """With probability 1 − 2δ, an average is within √(log(1/δ)/2n) of its mean, in units of the
    range of the cost."""
    with p.case(eq(c, 0)):
        with p.proving(surely(_close(X, Y))):
            p.use(constant_cost(c=a))
        p.use(likely_sure(delta=2 * delta, A=_close))
    with p.case(c > 0):
        opposite = lam([x, y], -cost(x, y))
        regular(p, observable(opposite))
        p.have(c * r > 0, by=[c > 0, r > 0, p.times(c, r)], only=True)
        p.use(confidence(r=2 * n * r**2))
        sides = [of_sample(-gap(part) <= c * r) for part in (cost, opposite)]
        for part, low, side in zip((cost, opposite), (a, -a - c), sides, strict=True):
            p.have(at_each_observation(between(low, part(x, y), low + c)), by=_within, only=True)
            tail = p.use(hoeffding(cost=part, a=low, b=low + c, t=c * r)).formula.args[1]
            p.have(eq(tail.args[1].args[1], -(2 * n * r**2)), by=c > 0, only=True)
            p.use(likely_outside(E=tail.args[0].args[-1], A=side))
        with following(p, p.use(likely_both(s=delta, A1=sides[0], t=delta, A2=sides[1])), p.goal):
            p.use(gap_linear(cost=opposite, c1=cost, c2=cost, a=-1, b=0, c=0))


_spread = 2 * v + 2 * b * t / 3


@lemma(
    "analysis.bernstein-scale",
    given=[b > 0, v >= 0, t > 0, r * _spread <= t**2],
    then=exists(
        [s, q], s >= 0, s * b < 3, eq(q * (2 - 2 * (s * b) / 3), 1), q * s**2 * v - s * t <= -r
    ),
)
def bernstein_scale(p: Proof) -> None:
    """The scale at which to take the exponential moment: t/(v + bt/3), or 3/2b if v is 0."""
    given = [b > 0, t > 0, r * _spread <= t**2]
    with p.case(eq(v, 0)):
        scale = p.obtain(s, eq(2 * s * b, 3), witness=[3 / (2 * b)])
        p.show(witness=[s, 1], by=[*given, scale, eq(v, 0)], only=True)
    p.idea("With this scale, the exponent in Bernstein's lemma is at most −s·t/2.")
    with p.case(v > 0):
        positive = p.have(_spread > 0, by=[*given[:2], v > 0, p.times(b, t)], only=True)
        scale = p.obtain(s, eq(s * _spread, 2 * t), witness=[2 * t / _spread])
        sign = p.have(s > 0, by=[scale, positive, t > 0, p.times(s, _spread)], only=True)
        room = p.have(
            s * b < 3,
            by=[scale, sign, v > 0, t > 0, p.times(s, v), p.times(s * b < 3, t)],
            only=True,
        )
        factor = p.obtain(q, eq(q * (2 - 2 * (s * b) / 3), 1), witness=[1 / (2 - 2 * (s * b) / 3)])
        half = p.have(
            eq(2 * q * s * v, t),
            by=[scale, factor, p.times(scale, q), p.times(factor, t)],
            only=True,
        )
        hints: list[Hint] = [
            scale,
            positive,
            given[2],
            p.times(scale, t),
            p.times(2 * r <= s * t, _spread),
        ]
        enough = p.have(2 * r <= s * t, by=hints, only=True)
        p.show(witness=[s, q], by=[sign, room, factor, half, enough, p.times(half, s)], only=True)


_moments = [at_most_b, b > 0, mean_cost(squared(cost)) <= v]


@lemma(
    "sample.second-moment-tail",
    given=[*_setting, *_moments, t > 0, r * _spread <= t**2],
    then=event(overshoots) & (chance(overshoots) <= exp(-(n * r))),
)
def second_moment_tail(p: Proof) -> None:
    """Bernstein's inequality for a cost that is not centred: b bounds the cost itself, and v its
    second moment."""
    regular(p, observable(squared(cost)))
    on_average(p, mean_cost(squared(cost)) >= 0)
    p.obtain([s, q], bernstein_scale())
    p.use(bernstein_lemma())
    gain = q * s**2 * v - s * t <= -r
    p.have(n * (q * s**2 * v - s * t) <= -(n * r), by=[gain, n >= 1, p.times(gain, n)], only=True)
    p.use(cramer(c=q * s**2 * v, r=-(n * r)))


_centred = lam([x, y], cost(x, y) - _mean)
_bernstein = [
    *_setting,
    at_each_observation(_centred(x, y) <= b),
    b > 0,
    mean_cost(squared(_centred)) <= v,
]


@lemma(
    "sample.variance-tail",
    given=[*_bernstein, t > 0, r * _spread <= t**2],
    then=event(overshoots) & (chance(overshoots) <= exp(-(n * r))),
)
def variance_tail(p: Proof) -> None:
    """The same with a variance, by centring the cost."""
    regular(p, observable(_centred))
    measurable, tail = p.use(second_moment_tail(cost=_centred)).formula.args
    centred = tail.args[0].args[-1]
    with p.proving(surely(eq(centred(X, Y), overshoots(X, Y)))) as agree:
        p.show(by=p.use(gap_linear(cost=_centred, c1=cost, c2=cost, a=1, b=0, c=-_mean)), only=True)
    p.have(eq(centred, overshoots), by=agree, only=True)
    p.same(measurable, event(overshoots), by=agree)
    p.same(tail.args[0], chance(overshoots))


@lemma("sample.variance-nonnegative", given=[*_setting, _bernstein[-1]], then=v >= 0)
def variance_nonnegative(p: Proof) -> None:
    """A bound on a variance is not negative."""
    regular(p, observable(squared(_centred)))
    on_average(p, mean_cost(squared(_centred)) >= 0)


@lemma(
    "sample.bernstein-tail",
    given=[*_bernstein, t > 0],
    then=event(overshoots) & (chance(overshoots) <= exp(-n * t**2 / _spread)),
)
def bernstein_tail(p: Proof) -> None:
    """If a cost exceeds its mean by at most b and has a variance of at most v, its average has a
    normal tail for small t, and an exponential one for large t."""
    p.use(variance_nonnegative())
    positive = p.have(_spread > 0, by=[v >= 0, b > 0, t > 0, p.times(b, t)], only=True)
    rate = p.obtain(r, eq(r * _spread, t**2), witness=[t**2 / _spread])
    p.use(variance_tail())
    p.have(eq(-n * t**2 / _spread, -(n * r)), by=[positive, rate], only=True)


_log = log(1 / delta)
_radius = sqrt(2 * v * _log / n) + 2 * b * _log / (3 * n)


@lemma(
    "sample.bernstein-likely",
    given=[*_bernstein, strictly_between(0, delta, 1)],
    then=probably(delta, of_sample(average(cost) - _mean <= _radius)),
)
def bernstein_likely(p: Proof) -> None:
    """So with probability 1 − δ the average exceeds the mean by at most a term in the standard
    deviation, of order 1/√n, and a term in b, of order 1/n."""
    p.use(variance_nonnegative())
    rate = p.obtain(r, eq(n * r, _log), witness=[_log / n])
    positive = p.have(
        r > 0, by=[rate, n >= 1, p.use(confidence_positive()), p.times(n, r)], only=True
    )
    inner = p.have(eq(2 * v * _log / n, 2 * v * r), by=[rate, n >= 1], only=True)
    last = p.have(eq(2 * b * _log / (3 * n), 2 * b * r / 3), by=[rate, n >= 1], only=True)
    signs: list[Hint] = [positive, v >= 0, b > 0, p.times(v, r), p.times(b, r)]
    root = p.obtain(
        u,
        all_of(u >= 0, eq(u**2, 2 * v * r), eq(_radius, u + 2 * b * r / 3)),
        witness=[sqrt(2 * v * r)],
        by=[inner, last, *signs, square_root(t=2 * v * r)],
    )
    level = u + 2 * b * r / 3
    p.have(
        (level > 0) & (r * (2 * v + 2 * b * level / 3) <= level**2),
        by=[root, *signs, p.times(u, b * r)],
        only=True,
    )
    tail = p.use(variance_tail(t=level)).formula.args[1]
    p.use(confidence(r=n * r))
    p.use(likely_outside(E=tail.args[0].args[-1], A=p.goal.args[-1]))


bernstein = together(
    "sample.bernstein",
    "Bernstein's inequality. Where the variance is small, an average is closer to its mean than"
    " Hoeffding's inequality can tell. This is the source of rates faster than 1/√n.",
    [bernstein_tail, bernstein_likely],
    source="S. Boucheron, G. Lugosi and P. Massart (2013), Concentration Inequalities, §2.8",
)
