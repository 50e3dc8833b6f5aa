"""Means over one observation (X, Y): they are linear and monotone, for observable costs."""

from theorems.analysis.expectation import integrability, mean_inequality
from theorems.analysis.notions import expectation, integrable, unit
from theorems.definitions import cost, joint_mean, posterior, y
from theorems.sample.notions import at_each_observation, observable
from theorems.sample.statistics import cost_within, observable_bounded
from theorems.symbols import P, a, b, c, eta_X, w, x
from verify.logic import Proof, Term, eq, forall, lam, lemma, variables

WEIGHTS, COSTS = variables("a1 a2 a3 a4"), variables("c1 c2 c3 c4", cost.sort)
mean_cost = joint_mean(P, eta_X)
given_point = lam([cost, x], eta_X(x) * cost(x, 1) + (1 - eta_X(x)) * cost(x, -1))


def combination(values: list[Term]) -> Term:
    return sum((weight * value for weight, value in zip(WEIGHTS, values, strict=True)), c)


@lemma(
    "sample.cost-integrable",
    given=[posterior(eta_X), observable(cost)],
    then=integrable(P, given_point(cost)) & eq(mean_cost(cost), expectation(P, given_point(cost))),
)
def cost_integrable(p: Proof) -> None:
    """The mean of an observable cost is that of its mean given X, which is integrable."""
    p.obtain(b, observable_bounded())
    with p.proving(forall(x, abs(given_point(cost, x)) <= b)) as size:
        sides = [p.use(p.at(cost_within(cost, b), x, label)) for label in (1, -1)]
        p.show(by=[*sides, p.have(unit(eta_X(x)))], only=True)
    integrability(p, P, given_point(cost), bound=b, by=size)
    p.show(by=joint_mean)


@lemma(
    "analysis.mixture-nonnegative", given=[a >= 0, b >= 0, unit(w)], then=w * a + (1 - w) * b >= 0
)
def mixture_nonnegative(p: Proof) -> None:
    """A mixture of nonnegative numbers is nonnegative."""
    p.show(by=[p.times(w, a), p.times(1 - w, b)])


_nonnegative = at_each_observation(combination([part(x, y) for part in COSTS]) >= 0)


@lemma(
    "sample.cost-inequality",
    given=[posterior(eta_X), *map(observable, COSTS), _nonnegative],
    then=combination([mean_cost(part) for part in COSTS]) >= 0,
)
def cost_inequality(p: Proof) -> None:
    """A linear inequality that holds at every observation holds for the means."""
    parts = [given_point(part) for part in COSTS]
    with p.proving(forall(x, combination([part(x) for part in parts]) >= 0)):
        up, down = (p.use(p.at(_nonnegative, x, label)) for label in (1, -1))
        mixed = p.use(mixture_nonnegative(a=up.formula.args[0], b=down.formula.args[0], w=eta_X(x)))
        p.show(by=mixed, only=True)
    for part in COSTS:
        p.use(cost_integrable(cost=part))
    found = p.use(mean_inequality(**{f"U{number}": part for number, part in enumerate(parts, 1)}))
    for part in COSTS:
        same = p.have(
            eq(expectation(P, given_point(part)), mean_cost(part)), by=joint_mean, only=True
        )
        found = p.rewrite(found, same)
