"""Symmetrisation: the largest gap between a mean and an average is, in the mean, at most twice the
Rademacher complexity.

No second sample is drawn. One observation at a time is exchanged for a sign (`one_observation`),
while an offset stands for the others.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, sup
from theorems.analysis.sums import each, label, sum_empty, sum_equal
from theorems.definitions import cost, posterior, y
from theorems.sample.averages import average_times_size, c1, c2, gap, gap_linear, sampled, sum_last
from theorems.sample.averages import average_statistic
from theorems.sample.exchange import mean_outer
from theorems.sample.families import bounded_costs, bounded_family, bounded_offset, costs, fixed
from theorems.sample.families import fixed_family, for_each_member, highest, highest_statistic
from theorems.sample.families import mean_within, midway, midway_statistic, moved, moved_family
from theorems.sample.families import seen, short, short_family, shortfall, shortfall_statistic
from theorems.sample.families import signed, signed_statistic
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, on_average, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.notions import S, Ss, T, X, Y, at_each_observation, binary, blank, holding
from theorems.sample.notions import observable, of_sample, redrawn, section, statistic, surely
from theorems.sample.observation import mean_cost
from theorems.sample.offsets import by_number, mirrored, same_up_to_sign
from theorems.sample.signs import alike, bounding, capped
from theorems.sample.statistics import agreeing, cost_within, held_statistic, observed, regular
from theorems.sample.statistics import section_observable, within
from theorems.symbols import P, b, c, eta_X, g, h, j, k, m, n, t, x
from verify.logic import Proof, Term, all_of, claim, define, eq, forall, lam, lemma

signed_sum = lam([n, costs, X, Y], by_number.plain(n, natural, seen(X, Y)))
rademacher_complexity = define(
    "rademacher_complexity",
    [P, eta_X, n, costs],
    mean(n, signed_sum(n, costs)) / n,
    "The Rademacher complexity of the costs 0, 1, 2, …: the mean, over a sample and n fair signs, of"
    " the supremum of their signed averages.",
    tex=r"\mathrm{Rad}_{#3}^{#1, #2}(#4)",
)
_sections = surely(mean_cost(section(S, n, X, Y)) <= mean_cost(section(T, n, X, Y)))
_held = at_each_observation(mean(n, holding(S, n, x, y)) <= mean(n, holding(T, n, x, y)))
_pair, _ordered = [*drawn, statistic(S), statistic(T)], mean(n + 1, S) <= mean(n + 1, T)


@lemma("sample.ordered-inner", given=[*_pair, _sections], then=_ordered)
def ordered_inner(p: Proof) -> None:
    """Means are in order if they are so over the last observation, whatever the others."""
    for part in (S, T):
        p.use(redrawn_statistic(S=part, i=n))
        p.use(mean_inner(S=part))
    on_average(p, mean(n, out(n, S)) <= mean(n, out(n, T)), _sections, redrawn)


@lemma("sample.ordered-outer", given=[*_pair, _held], then=_ordered)
def ordered_outer(p: Proof) -> None:
    """Or if they are so over the others, whatever the last."""
    one, other = (p.use(mean_outer(S=part)).formula.args[1].args[1] for part in (S, T))
    with averaging(p, one <= other):
        p.use(p.at(_held, x, y))


def _top(term: Term) -> Term:
    return sup(natural, lam(j, term))


_centred = _top(h(j) + (mean_cost(costs(j)) - costs(j, x, y)) / 2)
_up, _down = _top(h(j) + costs(j, x, y)), _top(h(j) - costs(j, x, y))
_is_centred = at_each_observation(eq(c1(x, y), _centred))
_is_signed = at_each_observation(eq(c2(x, y), (_up + _down) / 2))


@lemma(
    "sample.symmetrisation-step",
    given=[
        *(posterior(eta_X), bounded_costs, bounded_offset(h, c)),
        *(observable(c1), observable(c2), _is_centred, _is_signed),
    ],
    then=mean_cost(c1) <= mean_cost(c2),
)
def one_observation(p: Proof) -> None:
    """For one observation, a sign does at least as well as half the gap to the mean."""
    p.use(naturals.zero)
    ghost = _top(h(j) + mean_cost(costs(j)))
    with capped(p, ghost, c + b, j) as below_ghost:
        p.use(p.at(bounded_costs, j))
        sizes = [p.use(mean_within(cost=costs(j))), p.use(p.at(bounded_offset(h, c), j))]
        p.show(by=sizes, only=True)
    # A supremum is convex: the centred one is at most halfway between the ghost's and a signed one.
    split = for_each_member(h(j) + costs(j, x, y) <= 2 * c2(x, y) - 2 * c1(x, y) + ghost)
    with p.proving(at_each_observation(split)) as pointwise:
        below = []
        for top in (_up, _down):
            with capped(p, top, c + b, k) as fact:
                size = p.use(p.at(bounded_costs, k)).formula.args[1]
                hints = [p.use(p.at(size, x, y)), p.use(p.at(bounded_offset(h, c), k))]
                p.show(by=hints, only=True)
            below.append(fact)
        with bounding(p, _centred, (ghost + _down) / 2, k, 0) as convex:
            p.show(by=[p.use(below_ghost(k)), p.use(below[1](k))], only=True)
        values = [p.use(p.at(given, x, y)) for given in (_is_centred, _is_signed)]
        p.fix(j)
        p.show(by=[convex, *values, p.use(below[0](j))], only=True)
    # Take means, and then the supremum: the ghost cancels.
    with bounding(p, ghost, 2 * mean_cost(c2) - 2 * mean_cost(c1) + ghost, j, 0) as found:
        p.use(p.at(bounded_costs, j))
        with averaging(p, p.goal):
            p.use(p.use(pointwise(x, y))(j))
    p.show(by=found, only=True)


_deviation = lam([n, h], highest(short(n, fixed(h))))
_sides = [highest(short(n, family)) for family in moved(fixed(h), n)]
_mixed = midway(*_sides)
_setting = [*drawn, bounded_costs, bounded_offset(h, c)]


@lemma(
    "sample.shortfall-held",
    given=natural(n),
    then=eq(section(shortfall(n, cost), n, X, Y, x, y), shortfall(n, cost, X, Y)),
)
def shortfall_held(p: Proof) -> None:
    """The shortfall of n observations does not depend on the next."""
    terms = (lam(k, observed(cost, k, *sample)) for sample in (_with_last, (X, Y)))
    p.show(by=p.use(sum_equal(K=n, g=next(terms), h=next(terms))), only=True)


_with_last = section(S, n, X, Y, x, y).args[1:]  # the sample, with (x, y) as observation n
_shifted = lam(j, h(j) + costs(j, x, y)), lam(j, h(j) - costs(j, x, y))


@lemma(
    "sample.mixed-held",
    given=[natural(n), binary(y)],
    then=eq(_mixed(*_with_last), midway(*(_deviation(n, one) for one in _shifted), X, Y)),
)
def mixed_held(p: Proof) -> None:
    """Once the last observation is known, its signed cost is part of the offset."""
    last = p.have(eq(seen(*_with_last, 0, n).args[-1], y), by=binary(y), only=True)
    for side, offset in zip(_sides, _shifted, strict=True):
        with alike(p, side(*_with_last), _deviation(n, offset, X, Y), j):
            p.show(by=[p.use(shortfall_held(cost=costs(j))), last], only=True)


@lemma(
    "sample.symmetrisation-inner",
    given=_setting,
    then=statistic(_mixed) & (mean(n + 1, _deviation(n + 1, h)) <= mean(n + 1, _mixed)),
)
def last_observation(p: Proof) -> None:
    """The last observation is exchanged for a sign, while the others are part of the offset."""
    p.use(naturals.successor())
    p.use(fixed_family())
    p.use(moved_family(Ss=fixed(h), a=c, i=n))
    for family in moved(fixed(h), n):
        p.use(short_family(Ss=family, a=c + b))
    p.use(midway_statistic(S=_sides[0], T=_sides[1]))
    p.use(short_family(n=n + 1, Ss=fixed(h), a=c))
    family = p.use(short_family(Ss=fixed(h), a=c)).formula.args[0]
    whole = _deviation(n + 1, h)
    with p.proving(lam([S, T], _sections)(whole, _mixed)):
        offset, cap = lam(j, short(n, fixed(h), j, X, Y)), c + n * b
        with p.proving(bounded_offset(offset, cap)):
            p.use(p.at(p.use(p.at(family, j)).formula.args[1], X, Y))
        one, other = section(whole, n, X, Y), section(_mixed, n, X, Y)
        for part in (whole, _mixed):
            p.use(section_observable(S=part, i=n))
        with p.proving(lam([h, c1], _is_centred)(offset, one)), alike(p, *p.goal.args, j):
            p.show(by=p.use(sum_last(cost=costs(j))), only=True)
        with p.proving(lam([h, c2], _is_signed)(offset, other)):
            facts = [p.use(mixed_held())]
            for shifted, top in zip(_shifted, (_up, _down), strict=True):
                with alike(p, _deviation(n, shifted, X, Y), lam(h, top)(offset), j) as fact:
                    p.show(only=True)
                facts.append(fact)
            p.show(by=facts, only=True)
        p.use(one_observation(h=offset, c=cap, c1=one, c2=other))
    p.use(ordered_inner(S=whole, T=_mixed))


_signed = lam([n, h], signed(n, fixed(h)))
_no_more = lam([n, h], mean(n, _deviation(n, h)) <= mean(n, _signed(n, h)))
_holds = lam(n, forall([g, t], _no_more(n, g), where=bounded_offset(g, t)))


@lemma("sample.symmetrisation-outer", given=[*_setting, _holds(n)], then=_no_more(n + 1, h))
def other_observations(p: Proof) -> None:
    """Then the others are exchanged, while the last is part of the offset."""
    p.use(naturals.successor())
    p.use(fixed_family())
    exchanged, whole = p.use(last_observation()), _signed(n + 1, h)
    p.use(signed_statistic(n=n + 1, Ss=fixed(h), a=c))
    with p.proving(lam([S, T], _held)(_mixed, whole)):
        facts = []
        for offset in _shifted:
            with p.proving(bounded_offset(offset, c + b)):
                size = p.use(p.at(bounded_costs, j)).formula.args[1]
                hints = [p.use(p.at(size, x, y)), p.use(p.at(bounded_offset(h, c), j))]
                p.show(by=hints, only=True)
            p.use(fixed_family(h=offset, c=c + b))
            p.use(short_family(Ss=fixed(offset), a=c + b))
            p.use(signed_statistic(Ss=fixed(offset), a=c + b))
            facts.append(p.use(p.at(_holds(n), offset, c + b)))
        for part in (_mixed, whole):
            p.use(held_statistic(S=part, i=n))
        left, right = p.goal.args
        up, down = (fact.formula.args for fact in facts)
        with averaging(p, 2 * left <= up[0] + down[0]) as before:
            p.show(by=p.use(mixed_held()), only=True)
        with averaging(p, up[1] + down[1] <= 2 * right) as after:
            vectors = seen(*_with_last)
            hints = [p.use(by_number.step(D=natural, W=vectors))]
            with p.proving(each(mirrored(vectors, seen(X, Y), k), n)):
                p.show(by=label(n, k), only=True)
            joined = lam(j, h(j) + vectors(j, n)), lam(j, h(j) - vectors(j, n))
            for old, new in zip(joined, _shifted, strict=True):
                p.have(forall(j, eq(old(j), new(j))), by=binary(y), only=True)
                hints.append(p.use(same_up_to_sign(W1=vectors, W2=seen(X, Y), g=old, h=new)))
            p.show(by=hints, only=True)
        p.show(by=[before, after, *facts], only=True)
    p.show(by=[exchanged, p.use(ordered_outer(S=_mixed, T=whole))], only=True)


@lemma("sample.symmetrisation-offset", given=[*drawn, bounded_costs], then=_holds(n))
def with_offset(p: Proof) -> None:
    """So all the observations are exchanged for signs."""
    with p.proving(_holds(0)) as start:
        with alike(p, _deviation(0, g, *blank), sup(natural, g), j) as none:
            p.show(by=sum_empty(g=seen(*blank, j)), only=True)
        hints = [mean_empty(S=part(0, g)) for part in (_deviation, _signed)]
        p.show(by=[none, *hints, by_number.empty(D=natural, h=g, W=seen(*blank))], only=True)
    with p.proving(forall(m, _holds(m + 1), where=[natural(m), _holds(m)]), fix=[m, g, t]):
        p.use(other_observations(n=m, h=g, c=t))
    p.use(naturals.induction(A=_holds), by=start)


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
            hints = [p.times(n, 2 * b - Ss(j, X, Y)), p.times(n, 2 * b + Ss(j, X, Y)), n >= 1]
            p.show(by=[p.use(scaled(j))(X, Y), p.at(size, X, Y), *hints], only=True)
    p.use(highest_statistic(a=2 * b))
    p.have(bounded_offset(zero, 0), only=True)
    p.use(fixed_family(h=zero, c=0))
    family = p.use(short_family(Ss=fixed(zero), a=0)).formula.args[0]
    plain = signed_sum(n, costs)
    with agreeing(p, p.use(signed_statistic(Ss=fixed(zero), a=0)).formula, statistic(plain)):
        p.use(by_number.none(D=natural, W=seen(X, Y)))
    found = p.rewrite(p.use(p.use(with_offset())(zero, 0)), p.at(eq(_signed(n, zero), plain)))
    with averaging(p, n * mean(n, highest(Ss)) <= 2 * mean(n, _deviation(n, zero))) as compared:
        top = _deviation(n, zero, X, Y)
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
    p.use(largest_gap(costs=opposite, Ss=_surpluses))
    with agreeing(p, mean(n, signed_sum(n, opposite)), mean(n, signed_sum(n, costs))):
        one, other = lam(costs, seen(X, Y))(opposite), seen(X, Y)
        p.have(each(mirrored(one, other, k), n), only=True)
        p.have(forall(j, eq(zero(j), zero(j))), only=True)
        hints = [by_number.none(D=natural, W=vectors) for vectors in (one, other)]
        p.show(by=[p.use(same_up_to_sign(W1=one, W2=other, g=zero, h=zero)), *hints], only=True)
    p.have(p.goal.args[-1], by=rademacher_complexity)
