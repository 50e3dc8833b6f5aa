"""Exponential moments. `hoeffding_lemma` and `bernstein_lemma` bound that of one observation, and
`cramer` turns such a bound into one on the tail of an average."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_increasing, exp_log, exp_positive, exp_sum, exp_tangent
from theorems.analysis.notions import natural, unit
from theorems.analysis.sums import sum_empty
from theorems.definitions import cost, posterior, y
from theorems.sample.averages import average, average_statistic, average_times_size, sampled
from theorems.sample.averages import sum_last, summed, summed_statistic
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.notions import X, Y, at_each_observation, blank, event, observable, of_sample
from theorems.sample.notions import redrawn, section, statistic, surely
from theorems.sample.observation import mean_cost
from theorems.sample.probability import chance, chernoff
from theorems.sample.statistics import regular, section_observable
from theorems.symbols import a, b, c, d, eta_X, m, n, r, s, t, u, v, w, x
from verify.logic import Fact, Proof, Term, between, eq, exists, exp, forall, implies, lam, lemma
from verify.logic import log, variables
from verify.search.tactics.hints import Hint

(q,) = variables("q")
_coin = lam(
    w, 1 - w + w * exp(c)
)  # the mean of exp(c·Z), where Z is 1 with probability w, or else 0


@lemma("analysis.exp-monotone", given=s <= t, then=exp(s) <= exp(t))
def exp_monotone(p: Proof) -> None:
    """The exponential never falls."""
    p.show(by=exp_increasing(s=t, t=s))


@lemma(
    "analysis.coin-moment",
    given=[unit(w), c >= 0],
    then=between(exp(w * c), _coin(w), exp(w * c + c**2 / 8)),
)
def coin_moment(p: Proof) -> None:
    """The exponential moment of a coin is within a factor exp(c²/8) of its least possible value."""
    p.have((w >= 0) & (w <= 1))
    p.inequality(exp(w * c) <= _coin(w), where=[w >= 0, w <= 1])
    p.inequality(log(_coin(w)) <= w * c + c**2 / 8, where=[w >= 0, w <= 1, c >= 0])
    p.use(exp_monotone(s=log(_coin(w)), t=w * c + c**2 / 8))
    p.use(exp_log(t=_coin(w)), by=exp_positive(t=w * c))


_below_line = forall(u, exp(u) <= exp(m + c**2 / 8) + d * (u - m), where=between(a, u, a + c))


@lemma("analysis.hoeffding-line", given=between(a, m, a + c), then=exists(d, _below_line))
def hoeffding_line(p: Proof) -> None:
    """On an interval of length c, exp lies below a line whose height at m is exp(m + c²/8)."""
    with p.case(eq(c, 0)):
        p.take(0)
        p.fix(u)
        p.use(exp_monotone(s=u, t=m + c**2 / 8))
    with p.case(c > 0):
        # The line is parallel to the chord.
        p.idea("Take the slope of the chord of exp over the interval.")
        slope = p.obtain(d, eq(d * c, exp(a) * (exp(c) - 1)), witness=[exp(a) * (exp(c) - 1) / c])
        p.take(d)
        p.fix(u)
        p.idea(
            "By convexity exp lies below the chord. At m, the chord is a coin's exponential moment."
        )
        places, bounds = [], []
        for share, point in ((w, m), (v, u)):
            places.append(p.obtain(share, eq(share * c, point - a), witness=[(point - a) / c]))
            inside: list[Hint] = [places[-1], c > 0, p.at(between(a, point, a + c))]
            p.have(unit(share), by=[*inside, p.times(share, c), p.times(1 - share, c)], only=True)
            bounds.append(p.use(coin_moment(w=share)).formula)
        low, high = p.have(bounds[1].args[0]), p.have(bounds[0].args[1])
        sides = [
            p.have(
                exp(u) <= exp(a) * _coin(v),
                by=[places[1], low, p.times(low, exp(a)), exp_positive(t=a), exp_sum(s=a, t=v * c)],
                only=True,
            ),
            p.have(
                exp(a) * _coin(w) <= exp(m + c**2 / 8),
                by=[
                    places[0],
                    high,
                    p.times(high, exp(a)),
                    exp_positive(t=a),
                    exp_sum(s=a, t=w * c + c**2 / 8),
                ],
                only=True,
            ),
        ]
        products = [p.times(slope, v - w), *(p.times(place, d) for place in places)]
        rise = p.have(
            eq(exp(a) * (_coin(v) - _coin(w)), d * (u - m)),
            by=[slope, *places, *products],
            only=True,
        )
        p.show(by=[*sides, rise], only=True)


def exponential(scale: Term) -> Term:
    return lam([x, y], exp(scale * cost(x, y)))


_confined = at_each_observation(between(a, cost(x, y), a + c))
_mean = mean_cost(cost)


@lemma(
    "sample.hoeffding-lemma",
    given=[posterior(eta_X), observable(cost), _confined, s >= 0],
    then=mean_cost(exponential(s)) <= exp(s * _mean + (s * c) ** 2 / 8),
)
def hoeffding_lemma(p: Proof) -> None:
    """Hoeffding's lemma: a cost within an interval of length c has the exponential moments of a
    normal variable of variance c²/4, or less."""

    def scaled(value: Term, inside: Fact) -> Fact:
        hints: list[Hint] = [inside, s >= 0, p.times(s, value - a), p.times(s, a + c - value)]
        return p.have(between(s * a, s * value, s * a + s * c), by=hints, only=True)

    for relation in (a <= _mean, _mean <= a + c):
        with averaging(p, relation):
            p.use(p.at(_confined, x, y))
    scaled(_mean, p.have(between(a, _mean, a + c)))
    line = p.obtain(d, hoeffding_line(a=s * a, m=s * _mean, c=s * c))
    regular(p, observable(exponential(s)))
    centre, top = p.let(m, _mean), p.goal.args[1]
    p.let(r, top)
    with averaging(p, mean_cost(exponential(s)) <= r + d * s * (_mean - m)) as bound:
        scaled(cost(x, y), p.use(p.at(_confined, x, y)))
        hints = [p.use(line(s * cost(x, y))), p.at(eq(r, top)), centre, p.times(centre, d * s)]
        p.show(by=hints, only=True)
    p.show(by=[bound, p.at(eq(r, top)), centre, p.times(centre, d * s)], only=True)


_factor = eq(q * (2 - 2 * c / 3), 1)


@lemma(
    "analysis.exp-below-parabola", given=[u <= c, c < 3, _factor], then=exp(u) <= 1 + u + q * u**2
)
def exp_below_parabola(p: Proof) -> None:
    """Up to c < 3, exp lies below a parabola that touches it at 0."""
    rest = p.let(r, exp(u) - 1 - u)
    near = p.inequality((exp(u) - 1 - u) * (2 - 2 * u / 3) <= u**2, where=u < 3)
    hints: list[Hint] = [rest, near, exp_tangent(t=u), u <= c, p.times(r, c - u), p.times(rest, u)]
    wide = p.have(r * (2 - 2 * c / 3) <= u**2, by=hints, only=True)
    positive = p.have(q > 0, by=[_factor, c < 3, p.times(q, 3 - c)], only=True)
    p.show(by=[rest, wide, positive, _factor, p.times(wide, q), p.times(_factor, r)], only=True)


squared = lam([cost, x, y], cost(x, y) ** 2)
at_most_b = at_each_observation(cost(x, y) <= b)


@lemma(
    "sample.bernstein-lemma",
    given=[
        posterior(eta_X),
        observable(cost),
        at_most_b,
        mean_cost(squared(cost)) <= v,
        s >= 0,
        s * b < 3,
        eq(q * (2 - 2 * (s * b) / 3), 1),
    ],
    then=mean_cost(exponential(s)) <= exp(s * _mean + q * s**2 * v),
)
def bernstein_lemma(p: Proof) -> None:
    """A cost that is at most b, and has a second moment of at most v, has small exponential
    moments. It need not be centred."""
    for part in (exponential(s), squared(cost)):
        regular(p, observable(part))
    second = mean_cost(squared(cost))
    with averaging(p, mean_cost(exponential(s)) <= 1 + s * _mean + q * s**2 * second) as bound:
        below = p.use(p.at(at_most_b, x, y))
        p.have(s * cost(x, y) <= s * b, by=[below, s >= 0, p.times(below, s)], only=True)
        p.show(by=p.use(exp_below_parabola(u=s * cost(x, y), c=s * b)), only=True)
    factor = eq(q * (2 - 2 * (s * b) / 3), 1)
    weight = p.have(
        q * s**2 >= 0,
        by=[factor, s * b < 3, p.times(q, 3 - s * b), p.times(s, s), p.times(q, s**2)],
        only=True,
    )
    hints: list[Hint] = [bound, weight, second <= v, p.times(second <= v, q * s**2)]
    p.show(by=[*hints, exp_tangent(t=s * _mean + q * s**2 * v)], only=True)


_moment = mean_cost(exponential(s)) <= exp(a)
_grown = lam([n, X, Y], exp(s * summed(n, cost, X, Y)))


@lemma(
    "sample.sum-moment",
    given=[*drawn, observable(cost), _moment],
    then=mean(n, _grown(n)) <= exp(n * a),
)
def sum_moment(p: Proof) -> None:
    """The exponential moments of independent observations multiply."""
    holds = lam(n, p.goal)
    empty = p.use(sum_empty(g=summed(0, cost, *blank).args[-1]))
    p.have(holds(0), by=[p.rewrite(mean_empty(S=_grown(0)), empty)], only=True)
    regular(p, observable(exponential(s)))
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        shorter, longer = _grown(m), _grown(m + 1)
        p.use(naturals.successor(n=m))
        for size in (m, m + 1):
            p.use(summed_statistic(n=size))
            regular(p, statistic(_grown(size)))
        p.use(redrawn_statistic(S=longer, i=m))
        p.idea(
            "Integrate out the last observation: its exponential is a factor, with a mean of at"
            " most exp(a)."
        )
        with averaging(p, mean(m, out(m, longer)) <= exp(a) * mean(m, shorter)) as step:
            p.use(section_observable(S=longer, i=m))
            last, before = mean_cost(section(longer, m, X, Y)), s * summed(m, cost, X, Y)
            with averaging(p, last <= exp(before) * mean_cost(exponential(s))) as split:
                added = p.use(sum_last(n=m))
                p.show(
                    by=[added, p.times(added, s), exp_sum(s=before, t=s * cost(x, y))], only=True
                )
            hints: list[Hint] = [
                split,
                _moment,
                p.times(_moment, exp(before)),
                exp_positive(t=before),
            ]
            p.show(by=[*hints, redrawn], only=True)
        hints = [
            step,
            holds(m),
            p.times(holds(m), exp(a)),
            exp_positive(t=a),
            exp_sum(s=m * a, t=a),
        ]
        p.show(by=[*hints, p.use(mean_inner(n=m, S=longer))], only=True)
    p.use(naturals.induction(A=holds))


overshoots = of_sample(average(cost) - _mean >= t)


@lemma(
    "sample.cramer",
    given=[
        *sampled,
        observable(cost),
        s >= 0,
        mean_cost(exponential(s)) <= exp(s * _mean + c),
        n * (c - s * t) <= r,
    ],
    then=event(overshoots) & (chance(overshoots) <= exp(r)),
)
def cramer(p: Proof) -> None:
    """The Cramér–Chernoff bound: an exponential moment of one observation bounds the chance that
    an average exceeds its mean by t."""
    scaled, level = of_sample(s * summed(n, cost, X, Y)), s * n * (_mean + t)
    p.use(summed_statistic())
    p.use(average_statistic())
    regular(p, statistic(scaled))
    regular(p, event(overshoots))
    p.use(sum_moment(a=s * _mean + c))
    with p.proving(surely(implies(overshoots(X, Y), scaled(X, Y) >= level))):
        size = p.use(average_times_size())
        hints = [size, p.times(size, s), p.times(s, n), p.times(overshoots(X, Y), s * n)]
        p.show(by=[*hints, overshoots(X, Y), s >= 0, n >= 1], only=True)
    tail = p.use(chernoff(S=scaled, a=n * (s * _mean + c), E=overshoots, t=level))
    p.use(exp_monotone(s=tail.formula.args[1].args[1], t=r))
