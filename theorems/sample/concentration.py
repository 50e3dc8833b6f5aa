"""McDiarmid's inequality: a statistic that no one observation can move far is close to its mean."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_positive, exp_sum, square_root
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf, natural
from theorems.analysis.sums import label
from theorems.definitions import cost, y
from theorems.sample.averages import sampled
from theorems.sample.exchange import x1, y1
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.moments import hoeffding_lemma
from theorems.sample.notions import S, T, X, Y, at_each_observation, binary, event, of_sample
from theorems.sample.notions import redrawn, section, statistic, surely
from theorems.sample.observation import mean_cost
from theorems.sample.probability import chance, chernoff, likely_outside, probably
from theorems.sample.product import X1, Y1
from theorems.sample.statistics import regular, section_observable
from theorems.sample.tails import confidence, confidence_positive
from theorems.symbols import a, c, delta, i, k, m, n, s, t, w, x
from verify.logic import Proof, between, claim, define, eq, exists, exp, forall, implies, lam, lemma
from verify.logic import log, ne, sqrt, strictly_between
from verify.search.tactics.hints import Hint

# The samples (X, Y) and (X1, Y1) differ at most in observation i.
neighbours = lam([i, X, Y, X1, Y1], forall(k, eq(X(k), X1(k)) & eq(Y(k), Y1(k)), where=ne(k, i)))
bounded_differences = define(
    "bounded_differences",
    [n, S, c],
    forall(
        [i, X, Y, X1, Y1],
        S(X, Y) - S(X1, Y1) <= c,
        where=[label(n, i), neighbours(i, X, Y, X1, Y1)],
    ),
    "Changing one of the first n observations changes S by at most c.",
    tex=r"#2 \text{ changes by at most } #3 \text{ with each of } #1 \text{ observations}",
)
_narrow = forall([x, y, x1, y1], cost(x, y) - cost(x1, y1) <= c, where=[binary(y), binary(y1)])


@lemma(
    "sample.narrow-range",
    given=_narrow,
    then=exists(a, at_each_observation(between(a, cost(x, y), a + c))),
)
def narrow_range(p: Proof) -> None:
    """Values that differ by at most c lie in an interval of length c, from their infimum on."""
    values, itself = lam(w, exists([x1, y1], binary(y1), eq(w, cost(x1, y1)))), lam(w, w)
    p.take(inf(values, itself))
    p.fix(x, y)
    p.have(values(cost(x, y)), witness=[x, y])
    with p.proving(forall(w, cost(x, y) - c <= w, where=values(w))):
        p.obtain([x1, y1], p.at(values(w)))
        p.use(p.at(_narrow, x, y, x1, y1))
    for bound in (over_reals.inf_lower, over_reals.inf_greatest):
        p.use(bound(D=values, g=itself, s=cost(x, y), b=cost(x, y) - c))


_steady = [natural(m), statistic(S), bounded_differences(m + 1, S, c)]


@lemma(
    "sample.redrawn-differences",
    given=[drawn[0], *_steady],
    then=bounded_differences(m, out(m, S), c),
)
def redrawn_differences(p: Proof) -> None:
    """Integrating out the last observation keeps the differences bounded."""
    p.fix(i, X, Y, X1, Y1)
    one, other = section(S, m, X, Y), section(S, m, X1, Y1)
    p.use(section_observable(i=m))
    p.use(section_observable(i=m, X=X1, Y=Y1))
    with averaging(p, mean_cost(one) - mean_cost(other) <= c) as close:
        changed = (*one(x, y).args[1:], *other(x, y).args[1:])
        with p.proving(neighbours(i, *changed)):
            p.show(by=p.at(neighbours(i, X, Y, X1, Y1), k))
        p.use(p.at(_steady[-1], i, *changed))
    p.show(by=[close, redrawn], only=True)


_grown = lam([S, X, Y], exp(s * S(X, Y)))
_loss = (s * c) ** 2 / 8


@lemma(
    "sample.redrawn-moment",
    given=[drawn[0], *_steady, s >= 0],
    then=out(m, _grown(S), X, Y) <= exp(_loss) * _grown(out(m, S), X, Y),
)
def redrawn_moment(p: Proof) -> None:
    """It costs a factor exp(s²c²/8) in the exponential moment, by Hoeffding's lemma."""
    last = section(S, m, X, Y)
    p.use(section_observable(i=m))
    with p.proving(
        forall([x, y, x1, y1], last(x, y) - last(x1, y1) <= c, where=[binary(y), binary(y1)])
    ):
        changed = (*last(x, y).args[1:], *last(x1, y1).args[1:])
        p.have(neighbours(m, *changed), only=True)
        p.use(p.at(_steady[-1], m, *changed))
    p.obtain(a, narrow_range(cost=last))
    moment = p.use(hoeffding_lemma(cost=last))
    named = p.have(eq(mean_cost(last), out(m, S, X, Y)), by=redrawn, only=True)
    p.show(
        by=[p.rewrite(moment, named), exp_sum(s=s * out(m, S, X, Y), t=_loss), redrawn], only=True
    )


_moment = lam([n, S], mean(n, _grown(S)) <= exp(s * mean(n, S) + n * _loss))


@lemma(
    "sample.differences-moment",
    given=[*drawn, statistic(S), bounded_differences(n, S, c), s >= 0],
    then=_moment(n, S),
)
def differences_moment(p: Proof) -> None:
    """So n observations cost n such factors."""
    holds = lam(n, forall(T, _moment(n, T), where=[statistic(T), bounded_differences(n, T, c)]))
    with p.proving(holds(0)):
        start = p.use(mean_empty(S=T))
        p.show(by=[start, p.times(start, s), mean_empty(S=_grown(T))], only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, T]):
        p.idea("Integrate out the last observation. By Hoeffding's lemma that costs one factor.")
        fewer = out(m, T)
        p.use(redrawn_statistic(S=T, i=m))
        for part in (T, fewer):
            regular(p, statistic(_grown(part)))
        p.use(redrawn_statistic(S=_grown(T), i=m))
        with averaging(
            p, mean(m, out(m, _grown(T))) <= exp(_loss) * mean(m, _grown(fewer))
        ) as step:
            p.use(redrawn_moment(S=T))
        p.idea("What is left has bounded differences too, so the induction applies to it.")
        p.use(redrawn_differences(S=T))
        earlier = p.use(p.at(holds(m), fewer))
        inner = p.use(mean_inner(n=m, S=T))
        hints = [
            step,
            earlier,
            p.times(earlier, exp(_loss)),
            exp_positive(t=_loss),
            inner,
            p.times(inner, s),
        ]
        hints += [
            exp_sum(s=s * mean(m, fewer) + m * _loss, t=_loss),
            p.use(mean_inner(n=m, S=_grown(T))),
        ]
        p.show(by=hints, only=True)
    p.use(p.use(naturals.induction(A=holds))(S))


_setting = [*sampled, statistic(S), bounded_differences(n, S, c), c > 0]
_exceeds = of_sample(S(X, Y) - mean(n, S) >= t)


@claim(
    "sample.bounded-differences",
    given=[*_setting, t >= 0],
    then=event(_exceeds) & (chance(_exceeds) <= exp(-2 * t**2 / (n * c**2))),
    source="C. McDiarmid (1989), On the method of bounded differences",
)
def mcdiarmid(p: Proof) -> None:
    """McDiarmid's inequality. If changing one observation changes a statistic by at most c, it
    exceeds its mean by t as seldom as a sum of n terms of range c does.

    Such a function of n observations has a range of at most n·c, so it is no restriction that a
    statistic is bounded."""
    positive = p.have(n * c**2 > 0, by=[n >= 1, c > 0, p.times(c, c), p.times(n, c**2)], only=True)
    best = p.obtain(s, eq(s * (n * c**2), 4 * t), witness=[4 * t / (n * c**2)])
    p.have(s >= 0, by=[best, positive, t >= 0, p.times(s, n * c**2)], only=True)
    scaled, level = of_sample(s * S(X, Y)), s * (mean(n, S) + t)
    regular(p, statistic(scaled))
    regular(p, event(_exceeds))
    p.use(differences_moment())
    with p.proving(surely(implies(_exceeds(X, Y), scaled(X, Y) >= level))):
        p.show(by=[_exceeds(X, Y), s >= 0, p.times(_exceeds(X, Y), s)], only=True)
    tail = p.use(chernoff(S=scaled, a=s * mean(n, S) + n * _loss, E=_exceeds, t=level))
    exponent = p.goal.args[1].args[1].args[1]
    half = p.have(
        eq(exponent, -s * t / 2),
        by=[best, positive, p.times(best, t), p.times(exponent + s * t / 2, n * c**2)],
        only=True,
    )
    p.have(eq(tail.formula.args[1].args[1], exponent), by=[half, best, p.times(best, s)], only=True)


_root = sqrt(n * log(1 / delta) / 2)


@lemma(
    "sample.bounded-differences-likely",
    given=[*_setting, strictly_between(0, delta, 1)],
    then=probably(delta, of_sample(S(X, Y) <= mean(n, S) + c * _root)),
)
def mcdiarmid_likely(p: Proof) -> None:
    """With probability 1 − δ, it exceeds its mean by at most c·√(n·log(1/δ)/2)."""
    signs: list[Hint] = [p.use(confidence_positive()), n >= 1, p.times(n, log(1 / delta))]
    root = p.have(
        (_root >= 0) & eq(_root**2, n * log(1 / delta) / 2),
        by=[*signs, square_root(t=n * log(1 / delta) / 2)],
        only=True,
    )
    p.have(c * _root >= 0, by=[root, c > 0, p.times(c, _root)], only=True)
    tail = p.use(mcdiarmid(t=c * _root)).formula.args[1]
    p.have(eq(tail.args[1].args[1], -log(1 / delta)), by=[root, n >= 1, c > 0], only=True)
    p.use(confidence(r=log(1 / delta)))
    p.use(likely_outside(E=tail.args[0].args[-1], A=p.goal.args[-1]))
