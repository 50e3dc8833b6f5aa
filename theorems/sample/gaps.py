"""The largest gap over a sequence of costs has bounded differences, so it is seldom far above its
mean (`gaps_likely`)."""

from theorems.analysis import naturals
from theorems.analysis.elementary import square_root
from theorems.analysis.notions import natural
from theorems.analysis.sums import each, sum_change_one
from theorems.definitions import sign, y
from theorems.sample.averages import average_times_size, gap, sampled
from theorems.sample.concentration import bounded_differences, mcdiarmid_likely, neighbours
from theorems.sample.families import bounded_costs, bounded_family, costs, for_each_member, highest
from theorems.sample.families import seen
from theorems.sample.finite_class import B, confident
from theorems.sample.means import mean, on_average
from theorems.sample.notions import X, Y, at_each_observation, of_sample, surely
from theorems.sample.probability import following, likely_sure, probably
from theorems.sample.product import X1, Y1
from theorems.sample.signs import bounding, capped
from theorems.sample.symmetrisation import gaps, largest_gap, rademacher_complexity, signed_sum
from theorems.sample.tails import confidence_positive, constant_cost
from theorems.symbols import a, b, c, delta, i, j, k, n, r, t, x
from verify.logic import Proof, between, eq, lemma, log, sqrt
from verify.search.tactics.hints import Hint

confined = for_each_member(at_each_observation(between(a, costs(j, x, y), a + B)))
_below = for_each_member(gap(costs(j)) <= highest(gaps, X, Y))


@lemma("sample.below-largest", given=bounded_family(gaps, b), then=surely(_below))
def below_largest(p: Proof) -> None:
    """No gap exceeds the largest."""
    p.fix(X, Y)
    with capped(p, highest(gaps, X, Y), b, j):
        size = p.use(p.at(bounded_family(gaps, b), j)).formula.args[1]
        p.show(by=p.at(size, X, Y), only=True)


@lemma(
    "sample.gap-differences",
    given=[natural(n), n >= 1, confined, eq(n * c, B), surely(_below)],
    then=bounded_differences(n, highest(gaps), c),
)
def gap_differences(p: Proof) -> None:
    """One observation moves the largest gap by at most B/n."""
    p.fix(i, X, Y, X1, Y1)
    p.use(naturals.zero)
    with bounding(p, highest(gaps, X, Y), highest(gaps, X1, Y1) + c, j, 0) as found:
        one, other = seen(X, Y, j), seen(X1, Y1, j)
        with p.proving(each(eq(k, i) | eq(one(k), other(k)), n)):
            p.show(by=p.at(neighbours(i, X, Y, X1, Y1), k), only=True)
        hints: list[Hint] = [p.use(sum_change_one(K=n, a=i, g=one, h=other)), eq(n * c, B), n >= 1]
        inside = p.use(p.at(confined, j))
        for points, labels in ((X, Y), (X1, Y1)):
            hints.append(inside(points(i), sign(labels(i))))
            hints.append(p.use(average_times_size(cost=costs(j), X=points, Y=labels)))
        moved = gaps(j, X, Y) <= gaps(j, X1, Y1) + c
        step = p.have(moved, by=[*hints, p.times(moved, n)], only=True)
        p.show(by=[step, p.use(p.at(surely(_below), X1, Y1, j))], only=True)
    p.show(by=found, only=True)


@lemma(
    "analysis.root-scaled", given=[n >= 1, t > 0], then=eq(sqrt(n * t / 2), n * sqrt(t / (2 * n)))
)
def root_scaled(p: Proof) -> None:
    """A factor n comes out of a root."""
    p.show(by=[square_root(t=n * t / 2), square_root(t=t / (2 * n))])


noise = sqrt(log(1 / delta) / (2 * n))
_small = surely(signed_sum(n, costs, X, Y) <= n * r)


@lemma(
    "sample.gaps-likely",
    given=[*sampled, confident, bounded_costs, confined, B >= 0, r >= 0, _small],
    then=probably(delta, of_sample(for_each_member(gap(costs(j)) <= 2 * r + B * noise))),
)
def gaps_likely(p: Proof) -> None:
    """With probability 1 − δ, no gap is much more than twice the Rademacher complexity."""
    with p.case(eq(B, 0)):
        with p.proving(surely(p.goal.args[-1](X, Y)), fix=[X, Y, j]):
            p.use(p.at(bounded_costs, j))
            inside = p.use(p.at(confined, j))
            p.have(at_each_observation(eq(costs(j, x, y), a)), by=[inside, eq(B, 0)], only=True)
            hints: list[Hint] = [p.use(constant_cost(cost=costs(j), c=a)), p.times(B, noise)]
            p.show(by=[*hints, r >= 0, eq(B, 0)], only=True)
        p.use(likely_sure(A=p.goal.args[-1]))
    with p.case(B > 0):
        share = p.obtain(c, eq(n * c, B), witness=[B / n])
        p.have(c > 0, by=[share, B > 0, n >= 1, p.times(n, c)], only=True)
        p.have(for_each_member(surely(eq(gaps(j, X, Y), gaps(j, X, Y)))), only=True)
        symmetrised = p.use(largest_gap(Ss=gaps)).formula.args[-1]
        below = p.use(below_largest(b=2 * b))
        p.use(gap_differences())
        signed = on_average(p, mean(n, signed_sum(n, costs)) <= n * r, _small)
        hints = [symmetrised, signed, n >= 1, rademacher_complexity]
        centre = p.have(mean(n, highest(gaps)) <= 2 * r, by=hints, only=True)
        p.use(confidence_positive())
        same = p.use(root_scaled(t=log(1 / delta)))
        with following(p, found := p.use(mcdiarmid_likely(S=highest(gaps))), p.goal):
            p.fix(j)
            hints = [found.formula.args[-1](X, Y), p.use(below(X, Y, j)), centre]
            products = [same, share, p.times(same, c), p.times(share, noise)]
            p.show(by=[*hints, *products], only=True)
