"""Symmetrisation: the largest gap between a mean and an average is, in the mean, at most twice the
Rademacher complexity."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.sums import each
from theorems.definitions import y
from theorems.sample.averages import average_statistic, average_times_size, gap, gap_linear, sampled
from theorems.sample.families import bounded_costs, bounded_family, bounded_offset, costs, fixed
from theorems.sample.families import fixed_family, for_each_member, highest, highest_statistic, seen
from theorems.sample.families import short_family, shortfall, shortfall_statistic, signed_statistic
from theorems.sample.ghost import deviation, signed_with, with_offset
from theorems.sample.means import averaging, mean
from theorems.sample.notions import Ss, X, Y, observable, of_sample, statistic, surely
from theorems.sample.offsets import by_number, mirrored, same_up_to_sign
from theorems.sample.signs import bounding, capped
from theorems.sample.statistics import agreeing, cost_within, regular, within
from theorems.symbols import P, b, eta_X, j, k, n, t, x
from verify.logic import Proof, all_of, claim, define, eq, forall, lam, lemma
from verify.search.tactics.hints import Hint

signed_sum = lam([n, costs, X, Y], by_number.plain(n, natural, seen(X, Y)))
rademacher_complexity = define(
    "rademacher_complexity",
    [P, eta_X, n, costs],
    mean(n, signed_sum(n, costs)) / n,
    "The Rademacher complexity of the costs 0, 1, 2, …: the mean, over a sample and n fair signs,"
    " of the supremum of their signed averages.",
    tex=r"\mathrm{Rad}_{#3}^{#1, #2}(#4)",
)
_are_gaps = for_each_member(surely(eq(Ss(j, X, Y), gap(costs(j)))))
_complexity = rademacher_complexity(P, eta_X, n, costs)


@lemma(
    "sample.largest-gap",
    given=[*sampled, bounded_costs, _are_gaps],
    then=all_of(
        bounded_family(Ss, 2 * b),
        statistic(highest(Ss)),
        statistic(signed_sum(n, costs)),
        mean(n, highest(Ss)) <= 2 * _complexity,
    ),
)
def largest_gap(p: Proof) -> None:
    """With no offset, this bounds the mean of the largest gap."""
    zero, half = lam(j, 0), shortfall(n, costs(j), X, Y)
    p.use(naturals.zero)
    p.idea("Each gap, times n, is twice a shortfall. So the gaps are bounded statistics.")
    with p.proving(for_each_member(surely(eq(n * Ss(j, X, Y), 2 * half))), fix=[j, X, Y]) as scaled:
        value = p.use(p.use(p.at(_are_gaps, j))(X, Y))
        p.show(by=[value, p.times(value, n), p.use(average_times_size(cost=costs(j)))], only=True)
    with p.proving(bounded_family(Ss, 2 * b)):
        p.use(p.at(bounded_costs, j))
        size = p.use(shortfall_statistic(cost=costs(j))).formula.args[1]
        p.use(average_statistic(cost=costs(j)))
        with agreeing(p, regular(p, statistic(of_sample(gap(costs(j))))).formula, statistic(Ss(j))):
            p.show(by=p.use(p.at(_are_gaps, j))(X, Y), only=True)
        with p.proving(within(Ss(j), 2 * b)):
            hints: list[Hint] = [
                p.times(n, 2 * b - Ss(j, X, Y)),
                p.times(n, 2 * b + Ss(j, X, Y)),
                n >= 1,
            ]
            p.show(by=[p.use(scaled(j))(X, Y), p.at(size, X, Y), *hints], only=True)
    p.use(highest_statistic(a=2 * b))
    p.have(bounded_offset(zero, 0), only=True)
    p.use(fixed_family(h=zero, c=0))
    family = p.use(short_family(Ss=fixed(zero), a=0)).formula.args[0]
    plain = signed_sum(n, costs)
    with agreeing(p, p.use(signed_statistic(Ss=fixed(zero), a=0)).formula, statistic(plain)):
        p.use(by_number.none(D=natural, W=seen(X, Y)))
    p.idea("Symmetrise with the offset 0, and divide by n.")
    found = p.rewrite(p.use(p.use(with_offset())(zero, 0)), p.at(eq(signed_with(n, zero), plain)))
    with averaging(p, n * mean(n, highest(Ss)) <= 2 * mean(n, deviation(n, zero))) as compared:
        top = deviation(n, zero, X, Y)
        with capped(p, top, 0 + n * b, j) as below:
            p.show(by=p.at(p.use(p.at(family, j)).formula.args[1], X, Y), only=True)
        level = p.obtain(t, eq(n * t, 2 * top), witness=[2 * top / n])
        with bounding(p, highest(Ss, X, Y), t, j, 0) as least:
            hints = [p.use(scaled(j))(X, Y), p.use(below(j)), level, n >= 1]
            p.show(by=[*hints, p.times(p.goal, n)], only=True)
        p.show(by=[least, level, n >= 1, p.times(least, n)], only=True)
    p.have(p.goal.args[-1], by=[found, compared, n >= 1, rademacher_complexity], only=True)


gaps, _surpluses = lam([j, X, Y], gap(costs(j))), lam([j, X, Y], -gap(costs(j)))


@claim(
    "sample.symmetrisation",
    given=[*sampled, bounded_costs],
    then=all_of(
        *map(statistic, (highest(gaps), highest(_surpluses), signed_sum(n, costs))),
        mean(n, highest(gaps)) <= 2 * _complexity,
        mean(n, highest(_surpluses)) <= 2 * _complexity,
    ),
    source="The ghost-sample argument of V. Vapnik and A. Chervonenkis (1971), On the uniform"
    " convergence of relative frequencies of events to their probabilities",
)
def symmetrisation(p: Proof) -> None:
    """Symmetrisation. Over a countable class of costs with a common bound, the largest gap between
    the mean and the average has a mean of at most twice the Rademacher complexity, in either
    direction. The suprema are measurable."""
    p.have(lam(Ss, _are_gaps)(gaps), only=True)
    p.use(largest_gap(Ss=gaps))
    # The other direction is that of the opposite costs, which have the same complexity.
    opposite, zero = lam([j, x, y], -costs(j, x, y)), lam(j, 0)
    with p.proving(lam(costs, bounded_costs)(opposite)):
        p.use(p.at(bounded_costs, j))
        regular(p, observable(opposite(j)))
        p.have(cost_within(opposite(j), b), by=cost_within(costs(j), b), only=True)
    with p.proving(lam([costs, Ss], _are_gaps)(opposite, _surpluses), fix=[j, X, Y]):
        for family in (costs, opposite):
            p.use(p.at(lam(costs, bounded_costs)(family), j))
        linear = gap_linear(cost=opposite(j), c1=costs(j), c2=costs(j), a=-1, b=0, c=0)
        p.show(by=p.use(linear), only=True)
    found = p.use(largest_gap(costs=opposite, Ss=_surpluses))
    with agreeing(p, mean(n, signed_sum(n, opposite)), mean(n, signed_sum(n, costs))):
        one, other = lam(costs, seen(X, Y))(opposite), seen(X, Y)
        p.have(each(mirrored(one, other, k), n), only=True)
        p.have(forall(j, eq(zero(j), zero(j))), only=True)
        hints = [by_number.none(D=natural, W=vectors) for vectors in (one, other)]
        p.show(by=[p.use(same_up_to_sign(W1=one, W2=other, g=zero, h=zero)), *hints], only=True)
    same = eq(mean(n, signed_sum(n, opposite)), mean(n, signed_sum(n, costs)))
    p.have(p.goal.args[-1], by=[found.formula.args[-1], same, rademacher_complexity], only=True)
