"""From a Rademacher average to uniform convergence: `uniform_deviation` chains contraction,
symmetrisation and bounded differences, for a Lipschitz loss and a separable class."""

from theorems.analysis import naturals
from theorems.analysis.euclidean import u, v
from theorems.analysis.notions import natural
from theorems.analysis.sums import each
from theorems.definitions import sign
from theorems.oracle.selection import G
from theorems.oracle.variance import lipschitz_within
from theorems.sample.averages import gap, gap_linear, margin_cost, sampled
from theorems.sample.contraction import H, contracts, lipschitz_contraction, mapped
from theorems.sample.families import bounded_costs, costs, for_each_member
from theorems.sample.finite_class import B, L, confident, deviates_at_most, e, members
from theorems.sample.gaps import confined, gaps_likely, noise
from theorems.sample.notions import X, Y, binary, blank, of_sample, surely
from theorems.sample.probability import following, likely_both, probably
from theorems.sample.sauer import each_trace, has_trace, trace, traces
from theorems.sample.separable import bounded_members, dense_deviation, in_class, lipschitz
from theorems.sample.separable import lipschitz_observable, margin_step, on_members, separable
from theorems.sample.separable import spans
from theorems.sample.signs import A, bounding, capped, dot_bounded, over_signs, rademacher
from theorems.sample.symmetrisation import signed_sum
from theorems.symbols import P, a, b, delta, f, j, k, n, phi, r, t
from verify.logic import Proof, eq, forall, lam, lemma, log, sqrt, variables

(rho,) = variables("rho")
_losses = lam(j, margin_cost(phi, members(j)))
_averages = forall(X, rademacher(n, traces(G, X)) <= n * rho)


@lemma(
    "sample.losses-contracted",
    given=[natural(n), lipschitz, L >= 0, spans, bounded_members, in_class, _averages],
    then=surely(signed_sum(n, _losses, X, Y) <= n * (L * rho)),
)
def losses_contracted(p: Proof) -> None:
    """The losses have at most L times the Rademacher average of the predictors."""
    p.fix(X, Y)
    vectors, maps = traces(G, X), lam([k, t], phi(sign(Y(k)) * t))
    image = lam(H, mapped)(maps)
    p.use(p.at(in_class, 0), by=p.use(naturals.zero))
    p.use(has_trace(f=members(0)))
    with each_trace(p, G, each(abs(u(k)) <= r, n)) as box:
        p.show(by=p.use(p.at(bounded_members, f)), only=True)
    with p.proving(lam([A, H], contracts)(vectors, maps)):
        for one in (u, v):
            p.use(p.use(box(one))(k))
        p.have(binary(sign(Y(k))), only=True)
        p.show(by=p.use(margin_step(y=sign(Y(k)), s=u(k), t=v(k))), only=True)
    contracted = p.use(lipschitz_contraction(A=vectors, H=maps, b=r, u0=trace(members(0), X)))
    with over_signs(p, signed_sum(n, _losses, X, Y) <= contracted.formula.args[0]) as fewer:
        some, every = p.goal.args
        with capped(p, every, (abs(a) + B) * n, u) as below:
            with p.proving(each(abs(image(u, k)) <= abs(a) + B, n)):
                size = p.use(p.use(box(u))(k))
                p.show(by=[size, p.at(spans, sign(Y(k)) * u(k))], only=True)
            p.use(dot_bounded(u=image(u), b=abs(a) + B))
        with bounding(p, some, every, j, 0):
            p.use(p.at(in_class, j))
            p.use(has_trace(f=members(j)))
            p.use(below(trace(members(j), X)))
    small = p.use(p.at(_averages, X))
    p.show(by=[fewer, contracted, small, L >= 0, p.times(small, L)], only=True)


_setting = [*sampled, confident, lipschitz, spans, bounded_members, rho >= 0, _averages]


@lemma(
    "sample.one-sided-deviation",
    given=[*_setting, in_class, L >= 0, B >= 0],
    then=probably(delta, of_sample(for_each_member(gap(_losses(j)) <= 2 * (L * rho) + B * noise))),
)
def one_sided(p: Proof) -> None:
    """So the φ-risks of a sequence of members exceed their empirical ones by little."""
    for wanted in (
        lam([costs, b], bounded_costs)(_losses, abs(a) + B),
        lam(costs, confined)(_losses),
    ):
        with p.proving(wanted, fix=[j]):
            p.use(p.at(in_class, j))
            p.use(p.at(bounded_members, members(j)))
            p.use(lipschitz_observable(f=members(j)))
    p.use(losses_contracted())
    p.have(L * rho >= 0, by=[L >= 0, rho >= 0, p.times(L, rho)], only=True)
    p.use(gaps_likely(costs=_losses, b=abs(a) + B, r=L * rho))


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
    p.use(p.at(in_class, 0), by=p.use(naturals.zero))
    size = p.use(p.at(bounded_members, members(0))).formula.args[1]
    p.have(B >= 0, by=[p.at(size, blank[0](0)), p.at(spans, 0)], only=True)
    law = p.have(lipschitz_within.unfolded(phi, L, r), by=[lipschitz, lipschitz_within], only=True)
    # The opposite loss gives the other side.
    p.idea("Apply the one-sided bound to φ and to −φ, each with δ/2.")
    opposite = lam(t, -phi(t))
    p.have(lipschitz_within(opposite, L, r), by=[law, lipschitz_within], only=True)
    with p.proving(lam([phi, a], spans)(opposite, -a - B)):
        p.show(by=p.use(p.at(spans, t)), only=True)
    sides = [
        p.use(one_sided(phi=one, a=low, delta=delta / 2)).formula.args[-1]
        for one, low in ((phi, a), (opposite, -a - B))
    ]
    both = p.use(likely_both(s=delta / 2, t=delta / 2, A1=sides[0], A2=sides[1]))
    halved = p.have(eq(1 / (delta / 2), 2 / delta), by=delta > 0, only=True)
    p.idea(
        "That bounds the countable dense part both ways, and the bound passes to the whole class."
    )
    with following(p, both, p.goal):
        with p.proving(lam(e, on_members)(_bound)):
            p.use(p.at(in_class, j))
            p.use(p.at(bounded_members, members(j)))
            p.use(lipschitz_observable(f=members(j)))
            p.use(lipschitz_observable(f=members(j), phi=opposite, a=-a - B))
            cost, negated = _losses(j), margin_cost(opposite, members(j))
            linear = p.use(gap_linear(cost=negated, c1=cost, c2=cost, a=-1, b=0, c=0))
            found = [p.rewrite(p.use(p.at(side(X, Y), j)), halved) for side in sides]
            p.show(by=[linear, *found], only=True)
        p.use(dense_deviation(e=_bound))
