"""Classes with a countable dense part. For a Lipschitz loss, a bound on the deviations of that part
holds for the whole class (`dense_deviation`)."""

from theorems.analysis.expectation import measurability
from theorems.analysis.notions import expectation, measurable, natural
from theorems.analysis.sums import each, sum_below
from theorems.definitions import joint_mean, sign, y
from theorems.oracle.selection import G, f0
from theorems.oracle.variance import lipschitz_measurable, lipschitz_step, lipschitz_within
from theorems.sample.averages import average, average_times_size, gap, margin_cost, sampled
from theorems.sample.families import for_each_member
from theorems.sample.finite_class import B, L, deviates_at_most, e, members, risks_as_means
from theorems.sample.means import averaging
from theorems.sample.notions import X, Y, at_each_observation, binary, observable
from theorems.sample.observation import mean_cost
from theorems.sample.signs import alike
from theorems.sample.statistics import bounded_observable, cost_within, observed
from theorems.symbols import P, a, epsilon, eta_X, f, j, k, n, phi, r, s, t, x
from verify.logic import Proof, between, define, eq, exists, forall, lam, lemma

_close = (expectation(P, lam(x, abs(f(x) - f0(x)))) <= epsilon) & each(
    abs(f(X(k)) - f0(X(k))) <= epsilon, n
)
close = lam([f, f0, epsilon, n, X], _close)
in_class = for_each_member(G(members(j)))
dense = forall(
    [f, epsilon, n, X],
    exists(j, natural(j), close(f, members(j), epsilon, n, X)),
    where=[G(f), epsilon > 0, natural(n)],
)
separable = define(
    "separable",
    [P, G],
    exists(members, in_class, dense),
    "The class has a countable dense part: a sequence of its members comes as close as one likes to"
    " each member, in the mean and at any finitely many points.",
    tex=r"#2 \text{ is separable under } #1",
)
bounded_by = lam([f, r], measurable(f) & forall(x, abs(f(x)) <= r))
bounded_members = forall(f, bounded_by(f, r), where=G(f))
spans = forall(t, between(a, phi(t), a + B), where=abs(t) <= r)
lipschitz = lipschitz_within(phi, L, r)
_cost = margin_cost(phi, f)


@lemma(
    "sample.lipschitz-observable",
    given=[lipschitz, spans, bounded_by(f, r)],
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


@lemma(
    "sample.lipschitz-spans",
    given=lipschitz,
    then=(L >= 0) & lam([a, B], spans)(phi(0) - L * r, 2 * L * r),
)
def lipschitz_spans(p: Proof) -> None:
    """On [−r, r], an L-Lipschitz loss stays within an interval of length 2Lr."""
    p.have(L >= 0, by=lipschitz_within)
    with p.proving(p.goal.args[1]):
        step = p.use(lipschitz_step(s=t, t=0, B=r))
        p.show(by=[step, abs(t) <= r, p.times(L, r - t), p.times(L, r + t)], only=True)


@lemma(
    "sample.margin-step",
    given=[lipschitz, binary(y), abs(s) <= r, abs(t) <= r],
    then=abs(phi(y * s) - phi(y * t)) <= L * abs(s - t),
)
def margin_step(p: Proof) -> None:
    """Under either label, the loss is Lipschitz in the score."""
    hints = [binary(y), abs(s) <= r, abs(t) <= r]
    p.have((abs(y * s) <= r) & (abs(y * t) <= r), by=hints, only=True)
    same = p.have(eq(abs(y * s - y * t), abs(s - t)), by=binary(y), only=True)
    p.rewrite(p.use(lipschitz_step(s=y * s, t=y * t, B=r)), same)


_deviation = lam(f, abs(gap(_cost)))


@lemma(
    "sample.close-deviation",
    given=[*sampled, lipschitz, L >= 0, spans, bounded_by(f, r), bounded_by(f0, r), _close],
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
    p.idea("At each observation the two losses differ by at most L·|f − f₀|.")
    with p.proving(
        at_each_observation(abs(pair[0](x, y) - pair[1](x, y)) <= L * apart(x, y))
    ) as near:
        for size in sizes:
            p.use(size(x))
        p.use(margin_step(s=f(x), t=f0(x)))
    with alike(p, joint_mean.unfolded(P, eta_X, apart), _close.args[0].args[0], x) as same:
        p.show(only=True)
    small = p.have(mean_cost(apart) <= epsilon, by=[same, joint_mean, _close.args[0]], only=True)
    facts = [small, p.times(small, L), p.have(L >= 0)]
    p.idea("Average that over the law, and over the sample.")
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


on_members = for_each_member(_deviation(members(j)) <= e)


@lemma(
    "sample.dense-deviation",
    given=[*sampled, lipschitz, L >= 0, spans, bounded_members, in_class, dense, on_members],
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
        p.use(p.at(in_class, j))
        for one in (f, members(j)):
            p.use(p.at(bounded_members, one))
        near = p.use(close_deviation(f0=members(j), epsilon=s))
        p.show(by=[near, step, s > 0, p.use(p.at(on_members, j))], only=True)
    p.show(by=risks_as_means())
