"""From a Rademacher average to uniform convergence: `uniform_deviation` chains bounded differences,
symmetrisation and contraction, for a Lipschitz loss and a class with a countable dense part."""

from theorems.analysis import naturals
from theorems.analysis.elementary import square_root
from theorems.analysis.euclidean import u, v
from theorems.analysis.expectation import measurability
from theorems.analysis.notions import expectation, measurable, natural
from theorems.analysis.sums import each, sum_below, sum_change_one
from theorems.definitions import joint_mean, sign, y
from theorems.oracle.selection import G, f0
from theorems.oracle.variance import lipschitz_measurable, lipschitz_step, lipschitz_within
from theorems.sample.averages import average, average_times_size, gap, gap_linear, margin_cost
from theorems.sample.averages import sampled
from theorems.sample.concentration import bounded_differences, mcdiarmid_likely, neighbours
from theorems.sample.contraction import H, contracts, lipschitz_contraction, mapped
from theorems.sample.families import bounded_costs, bounded_family, costs, for_each_member, highest
from theorems.sample.families import seen
from theorems.sample.finite_class import B, L, confident, deviates_at_most, e, members
from theorems.sample.finite_class import risks_as_means
from theorems.sample.means import averaging, mean, on_average
from theorems.sample.notions import X, Y, at_each_observation, binary, blank, observable, of_sample
from theorems.sample.notions import surely
from theorems.sample.observation import mean_cost
from theorems.sample.probability import following, likely_both, likely_sure, probably
from theorems.sample.product import X1, Y1
from theorems.sample.sauer import each_trace, has_trace, trace, traces
from theorems.sample.signs import A, bounding, capped, dot_bounded, over_signs, rademacher
from theorems.sample.signs import alike
from theorems.sample.statistics import bounded_observable, cost_within, observed
from theorems.sample.symmetrisation import gaps, largest_gap, rademacher_complexity, signed_sum
from theorems.sample.tails import confidence_positive, constant_cost
from theorems.symbols import P, a, b, c, delta, epsilon, eta_X, f, i, j, k, n, phi, r, s, t, x
from verify.logic import Proof, between, define, eq, exists, forall, lam, lemma, log, sqrt
from verify.logic import variables

(rho,) = variables("rho")
_confined = for_each_member(at_each_observation(between(a, costs(j, x, y), a + B)))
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
    given=[natural(n), n >= 1, _confined, eq(n * c, B), surely(_below)],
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
        hints = [p.use(sum_change_one(K=n, a=i, g=one, h=other)), eq(n * c, B), n >= 1]
        inside = p.use(p.at(_confined, j))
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


_noise = sqrt(log(1 / delta) / (2 * n))
_small = surely(signed_sum(n, costs, X, Y) <= n * r)


@lemma(
    "sample.gaps-likely",
    given=[*sampled, confident, bounded_costs, _confined, B >= 0, r >= 0, _small],
    then=probably(delta, of_sample(for_each_member(gap(costs(j)) <= 2 * r + B * _noise))),
)
def gaps_likely(p: Proof) -> None:
    """With probability 1 − δ, no gap is much more than twice the Rademacher complexity."""
    with p.case(eq(B, 0)):
        with p.proving(surely(p.goal.args[-1](X, Y)), fix=[X, Y, j]):
            p.use(p.at(bounded_costs, j))
            inside = p.use(p.at(_confined, j))
            p.have(at_each_observation(eq(costs(j, x, y), a)), by=[inside, eq(B, 0)], only=True)
            hints = [p.use(constant_cost(cost=costs(j), c=a)), p.times(B, _noise)]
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
            products = [same, share, p.times(same, c), p.times(share, _noise)]
            p.show(by=[*hints, *products], only=True)


_close = (expectation(P, lam(x, abs(f(x) - f0(x)))) <= epsilon) & each(
    abs(f(X(k)) - f0(X(k))) <= epsilon, n
)
close = lam([f, f0, epsilon, n, X], _close)
_inside = for_each_member(G(members(j)))
dense = forall(
    [f, epsilon, n, X],
    exists(j, natural(j), close(f, members(j), epsilon, n, X)),
    where=[G(f), epsilon > 0, natural(n)],
)
separable = define(
    "separable",
    [P, G],
    exists(members, _inside, dense),
    "The class has a countable dense part: a sequence of its members comes as close as one likes to"
    " each member, in the mean and at any finitely many points. A countable class has one.",
    tex=r"#2 \text{ is separable under } #1",
)
bounded_by = lam([f, r], measurable(f) & forall(x, abs(f(x)) <= r))
_bounded = forall(f, bounded_by(f, r), where=G(f))
spans = forall(t, between(a, phi(t), a + B), where=abs(t) <= r)
_lipschitz = lipschitz_within(phi, L, r)
_cost = margin_cost(phi, f)


@lemma(
    "sample.lipschitz-observable",
    given=[_lipschitz, spans, bounded_by(f, r)],
    then=observable(_cost)
    & cost_within(_cost, abs(a) + B)
    & at_each_observation(between(a, _cost(x, y), a + B)),
)
def lipschitz_observable(p: Proof) -> None:
    """A Lipschitz loss of a bounded predictor is observable."""
    measurability(p, lam(x, -f(x)))
    for side, score in ((1, f(x)), (-1, -f(x))):
        p.use(lipschitz_measurable(U=lam(x, score), B=r))
        with alike(p, measurable(lam(x, phi(score))), measurable(lam(x, _cost(x, side))), x):
            p.show(only=True)
    with p.proving(at_each_observation(between(a, _cost(x, y), a + B))) as inside:
        size = p.at(bounded_by(f, r).args[1], x)
        p.show(by=[p.at(spans, y * f(x)), size, binary(y)], only=True)
    p.have(cost_within(_cost, abs(a) + B), by=inside, only=True)
    p.use(bounded_observable(cost=_cost, b=abs(a) + B))


_losses = lam(j, margin_cost(phi, members(j)))
_averages = forall(X, rademacher(n, traces(G, X)) <= n * rho)


@lemma(
    "sample.losses-contracted",
    given=[natural(n), _lipschitz, L >= 0, spans, _bounded, _inside, _averages],
    then=surely(signed_sum(n, _losses, X, Y) <= n * (L * rho)),
)
def losses_contracted(p: Proof) -> None:
    """The losses have at most L times the Rademacher average of the predictors."""
    p.fix(X, Y)
    vectors, maps = traces(G, X), lam([k, t], phi(sign(Y(k)) * t))
    image = lam(H, mapped)(maps)
    p.use(p.at(_inside, 0), by=p.use(naturals.zero))
    p.use(has_trace(f=members(0)))
    with each_trace(p, G, each(abs(u(k)) <= r, n)) as box:
        p.show(by=p.use(p.at(_bounded, f)), only=True)
    with p.proving(lam([A, H], contracts)(vectors, maps)):
        sizes = [p.use(p.use(box(one))(k)) for one in (u, v)]
        step = lipschitz_step(s=sign(Y(k)) * u(k), t=sign(Y(k)) * v(k), B=r)
        p.show(by=[step, *sizes, _lipschitz], only=True)
    contracted = p.use(lipschitz_contraction(A=vectors, H=maps, b=r, u0=trace(members(0), X)))
    with over_signs(p, signed_sum(n, _losses, X, Y) <= contracted.formula.args[0]) as fewer:
        some, every = p.goal.args
        with capped(p, every, (abs(a) + B) * n, u) as below:
            with p.proving(each(abs(image(u, k)) <= abs(a) + B, n)):
                size = p.use(p.use(box(u))(k))
                p.show(by=[size, p.at(spans, sign(Y(k)) * u(k))], only=True)
            p.use(dot_bounded(u=image(u), b=abs(a) + B))
        with bounding(p, some, every, j, 0):
            p.use(p.at(_inside, j))
            p.use(has_trace(f=members(j)))
            p.use(below(trace(members(j), X)))
    small = p.use(p.at(_averages, X))
    p.show(by=[fewer, contracted, small, L >= 0, p.times(small, L)], only=True)


_setting = [*sampled, confident, _lipschitz, spans, _bounded, rho >= 0, _averages]


@lemma(
    "sample.one-sided-deviation",
    given=[*_setting, _inside, L >= 0, B >= 0],
    then=probably(delta, of_sample(for_each_member(gap(_losses(j)) <= 2 * (L * rho) + B * _noise))),
)
def one_sided(p: Proof) -> None:
    """So the φ-risks of a sequence of members exceed their empirical ones by little."""
    for wanted in (
        lam([costs, b], bounded_costs)(_losses, abs(a) + B),
        lam(costs, _confined)(_losses),
    ):
        with p.proving(wanted, fix=[j]):
            p.use(p.at(_inside, j))
            p.use(p.at(_bounded, members(j)))
            p.use(lipschitz_observable(f=members(j)))
    p.use(losses_contracted())
    p.have(L * rho >= 0, by=[L >= 0, rho >= 0, p.times(L, rho)], only=True)
    p.use(gaps_likely(costs=_losses, b=abs(a) + B, r=L * rho))


_deviation = lam(f, abs(gap(_cost)))


@lemma(
    "sample.close-deviation",
    given=[*sampled, _lipschitz, L >= 0, spans, bounded_by(f, r), bounded_by(f0, r), _close],
    then=_deviation(f) <= _deviation(f0) + 2 * L * epsilon,
)
def close_deviation(p: Proof) -> None:
    """Close predictors have close φ-risks, true and empirical."""
    apart, pair = lam([x, y], abs(f(x) - f0(x))), (_cost, margin_cost(phi, f0))
    for one in (f, f0):
        p.use(lipschitz_observable(f=one))
    sizes = [p.at(bounded_by(one, r).args[1]) for one in (f, f0)]
    measurability(p, lam(x, apart(x, 1)))
    p.have(cost_within(apart, 2 * r), by=sizes, only=True)
    p.use(bounded_observable(cost=apart, b=2 * r))
    with p.proving(
        at_each_observation(abs(pair[0](x, y) - pair[1](x, y)) <= L * apart(x, y))
    ) as near:
        step = lipschitz_step(s=y * f(x), t=y * f0(x), B=r)
        p.show(by=[step, *(size(x) for size in sizes), _lipschitz, binary(y)], only=True)
    with alike(p, joint_mean.unfolded(P, eta_X, apart), _close.args[0].args[0], x) as same:
        p.show(only=True)
    small = p.have(mean_cost(apart) <= epsilon, by=[same, joint_mean, _close.args[0]], only=True)
    facts = [small, p.times(small, L), p.have(L >= 0)]
    for one, other in (pair, pair[::-1]):
        with averaging(p, mean_cost(one) <= mean_cost(other) + L * mean_cost(apart)) as true:
            p.show(by=p.use(near(x, y)), only=True)
        terms = [lam(k, observed(part, k, X, Y)) for part in (one, other)]
        with p.proving(each(terms[0](k) <= 1 * terms[1](k) + 0 * terms[1](k) + L * epsilon, n)):
            here = p.use(p.at(_close.args[1], k))
            p.show(by=[near(X(k), sign(Y(k))), here, L >= 0, p.times(here, L)], only=True)
        sums = sum_below(K=n, z=terms[0], g=terms[1], h=terms[1], a=1, b=0, c=L * epsilon)
        hints = [p.use(sums), *(p.use(average_times_size(cost=part)) for part in pair)]
        ordered = average(one) <= average(other) + L * epsilon
        facts += [true, p.have(ordered, by=[*hints, n >= 1, p.times(ordered, n)], only=True)]
    p.show(by=facts, only=True)


_on_members = for_each_member(_deviation(members(j)) <= e)


@lemma(
    "sample.dense-deviation",
    given=[*sampled, _lipschitz, L >= 0, spans, _bounded, _inside, dense, _on_members],
    then=deviates_at_most(e),
)
def dense_deviation(p: Proof) -> None:
    """So a bound on the deviations of a dense part holds for the whole class."""
    p.fix(f)
    with p.case(_deviation(f) > e):
        room = _deviation(f) - e
        step = p.obtain(s, eq(s * (2 * L + 1), room), witness=[room / (2 * L + 1)])
        p.have(s > 0, by=[step, _deviation(f) > e, L >= 0, p.times(s, 2 * L + 1)], only=True)
        p.obtain(j, p.at(dense, f, s, n, X))
        p.use(p.at(_inside, j))
        for one in (f, members(j)):
            p.use(p.at(_bounded, one))
        near = p.use(close_deviation(f0=members(j), epsilon=s))
        p.show(by=[near, step, s > 0, p.use(p.at(_on_members, j))], only=True)
    p.show(by=risks_as_means())


_bound = 2 * L * rho + B * sqrt(log(2 / delta) / (2 * n))


@lemma(
    "sample.uniform-deviation",
    given=[*_setting, separable(P, G)],
    then=probably(delta, of_sample(deviates_at_most(_bound))),
)
def uniform_deviation(p: Proof) -> None:
    """Take a separable class whose scores are at most r in size, and whose Rademacher average on
    any n points is at most n·ρ. Let φ be L-Lipschitz on [−r, r], with values in an interval of
    length B there. With probability 1 − δ, every member's empirical φ-risk is within
    2Lρ + B·√(log(2/δ)/2n) of the true one."""
    p.obtain(members, p.at(separable(P, G)))
    p.use(p.at(_inside, 0), by=p.use(naturals.zero))
    size = p.use(p.at(_bounded, members(0))).formula.args[1]
    p.have(B >= 0, by=[p.at(size, blank[0](0)), p.at(spans, 0)], only=True)
    law = p.have(lipschitz_within.unfolded(phi, L, r), by=[_lipschitz, lipschitz_within], only=True)
    # The opposite loss gives the other side.
    opposite = lam(t, -phi(t))
    p.have(lipschitz_within(opposite, L, r), by=[law, lipschitz_within], only=True)
    p.have(lam([phi, a], spans)(opposite, -a - B), by=spans, only=True)
    sides = [
        p.use(one_sided(phi=one, a=low, delta=delta / 2)).formula.args[-1]
        for one, low in ((phi, a), (opposite, -a - B))
    ]
    both = p.use(likely_both(s=delta / 2, t=delta / 2, A1=sides[0], A2=sides[1]))
    halved = p.have(eq(1 / (delta / 2), 2 / delta), by=delta > 0, only=True)
    with following(p, both, p.goal):
        with p.proving(lam(e, _on_members)(_bound)):
            p.use(p.at(_inside, j))
            p.use(p.at(_bounded, members(j)))
            p.use(lipschitz_observable(f=members(j)))
            p.use(lipschitz_observable(f=members(j), phi=opposite, a=-a - B))
            cost, negated = _losses(j), margin_cost(opposite, members(j))
            linear = p.use(gap_linear(cost=negated, c1=cost, c2=cost, a=-1, b=0, c=0))
            found = [p.rewrite(p.use(p.at(side(X, Y), j)), halved) for side in sides]
            p.show(by=[linear, *found], only=True)
        p.use(dense_deviation(e=_bound))


@lemma(
    "sample.lipschitz-spans",
    given=_lipschitz,
    then=(L >= 0) & lam([a, B], spans)(phi(0) - L * r, 2 * L * r),
)
def lipschitz_spans(p: Proof) -> None:
    """On [−r, r], an L-Lipschitz loss stays within an interval of length 2Lr."""
    p.have(L >= 0, by=lipschitz_within)
    with p.proving(p.goal.args[1]):
        step = p.use(lipschitz_step(s=t, t=0, B=r))
        p.show(by=[step, abs(t) <= r, p.times(L, r - t), p.times(L, r + t)], only=True)
