"""The ghost-sample argument, without a second sample. One observation at a time is exchanged for a
sign (`one_observation`), while an offset stands for the others. `with_offset` is the result."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, sup
from theorems.analysis.sums import each, label, sum_empty, sum_equal
from theorems.definitions import cost, posterior, y
from theorems.sample.averages import c1, c2, sum_last
from theorems.sample.exchange import mean_outer
from theorems.sample.families import bounded_costs, bounded_offset, costs, fixed, fixed_family
from theorems.sample.families import for_each_member, highest, mean_within, midway, midway_statistic
from theorems.sample.families import moved, moved_family, seen, short, short_family, shortfall
from theorems.sample.families import signed, signed_statistic
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, on_average, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.notions import S, T, X, Y, at_each_observation, binary, blank, holding
from theorems.sample.notions import observable, redrawn, section, statistic, surely
from theorems.sample.observation import mean_cost
from theorems.sample.offsets import by_number, mirrored, same_up_to_sign
from theorems.sample.signs import alike, bounding, capped
from theorems.sample.statistics import held_statistic, observed, section_observable
from theorems.symbols import b, c, eta_X, g, h, j, k, m, n, t, x
from verify.logic import Proof, Term, eq, forall, lam, lemma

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
    p.idea("Put an independent copy of the observation in place of the mean.")
    ghost = _top(h(j) + mean_cost(costs(j)))
    with capped(p, ghost, c + b, j) as below_ghost:
        p.use(p.at(bounded_costs, j))
        sizes = [p.use(mean_within(cost=costs(j))), p.use(p.at(bounded_offset(h, c), j))]
        p.show(by=sizes, only=True)
    # A supremum is convex: the centred one is at most halfway between the ghost's and a signed one.
    p.idea(
        "The supremum is convex, so the centred one is at most the mean of those for the copy and"
        " for the opposite sign."
    )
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
    p.idea("Average over the observation. The copy's term is on both sides, and cancels.")
    with bounding(p, ghost, 2 * mean_cost(c2) - 2 * mean_cost(c1) + ghost, j, 0) as found:
        p.use(p.at(bounded_costs, j))
        with averaging(p, p.goal):
            p.use(p.use(pointwise(x, y))(j))
    p.show(by=found, only=True)


deviation = lam([n, h], highest(short(n, fixed(h))))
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
    then=eq(_mixed(*_with_last), midway(*(deviation(n, one) for one in _shifted), X, Y)),
)
def mixed_held(p: Proof) -> None:
    """Once the last observation is known, its signed cost is part of the offset."""
    last = p.have(eq(seen(*_with_last, 0, n).args[-1], y), by=binary(y), only=True)
    for side, offset in zip(_sides, _shifted, strict=True):
        with alike(p, side(*_with_last), deviation(n, offset, X, Y), j):
            p.show(by=[p.use(shortfall_held(cost=costs(j))), last], only=True)


@lemma(
    "sample.symmetrisation-inner",
    given=_setting,
    then=statistic(_mixed) & (mean(n + 1, deviation(n + 1, h)) <= mean(n + 1, _mixed)),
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
    whole = deviation(n + 1, h)
    p.idea("Hold the first n observations fixed. Their sum is then a bounded offset.")
    with p.proving(lam([S, T], _sections)(whole, _mixed)):
        offset, cap = lam(j, short(n, fixed(h), j, X, Y)), c + n * b
        with p.proving(bounded_offset(offset, cap)):
            p.use(p.at(p.use(p.at(family, j)).formula.args[1], X, Y))
        one, other = section(whole, n, X, Y), section(_mixed, n, X, Y)
        for part in (whole, _mixed):
            p.use(section_observable(S=part, i=n))
        with (
            p.proving(lam([h, c1], _is_centred)(offset, one)),
            alike(p, one(x, y), p.goal.args[1], j),
        ):
            p.show(by=p.use(sum_last(cost=costs(j))), only=True)
        with p.proving(lam([h, c2], _is_signed)(offset, other)):
            facts = [p.use(mixed_held())]
            for shifted, top in zip(_shifted, (_up, _down), strict=True):
                with alike(p, deviation(n, shifted, X, Y), lam(h, top)(offset), j) as fact:
                    p.show(only=True)
                facts.append(fact)
            p.show(by=facts, only=True)
        p.idea("Apply the case of one observation, and average over the rest.")
        p.use(one_observation(h=offset, c=cap, c1=one, c2=other))
    p.use(ordered_inner(S=whole, T=_mixed))


signed_with = lam([n, h], signed(n, fixed(h)))
_no_more = lam([n, h], mean(n, deviation(n, h)) <= mean(n, signed_with(n, h)))
_holds = lam(n, forall([g, t], _no_more(n, g), where=bounded_offset(g, t)))


@lemma("sample.symmetrisation-outer", given=[*_setting, _holds(n)], then=_no_more(n + 1, h))
def other_observations(p: Proof) -> None:
    """Then the others are exchanged, while the last is part of the offset."""
    p.use(naturals.successor())
    p.use(fixed_family())
    exchanged, whole = p.use(last_observation()), signed_with(n + 1, h)
    p.use(signed_statistic(n=n + 1, Ss=fixed(h), a=c))
    p.idea(
        "Hold the last observation fixed. With either sign it is a bounded offset, and the"
        " induction applies."
    )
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
        p.idea("The two signs together give the signed sum over all n + 1 observations.")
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
        with alike(p, deviation(0, g, *blank), sup(natural, g), j) as none:
            p.show(by=sum_empty(g=seen(*blank, j)), only=True)
        hints = [mean_empty(S=part(0, g)) for part in (deviation, signed_with)]
        p.show(by=[none, *hints, by_number.empty(D=natural, h=g, W=seen(*blank))], only=True)
    with p.proving(forall(m, _holds(m + 1), where=[natural(m), _holds(m)]), fix=[m, g, t]):
        p.use(other_observations(n=m, h=g, c=t))
    p.use(naturals.induction(A=_holds), by=start)
