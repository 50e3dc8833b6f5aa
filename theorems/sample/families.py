"""Sequences of costs with a common bound, and the statistics that are made of them: each has a
measurable supremum, and a measurable Rademacher average."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, sup
from theorems.analysis.sums import each, sum_above, sum_below
from theorems.definitions import cost, posterior, sign, y
from theorems.sample.averages import summed, summed_statistic
from theorems.sample.means import averaging, drawn
from theorems.sample.notions import S, Ss, T, X, Y, observable, statistic
from theorems.sample.observation import mean_cost
from theorems.sample.offsets import by_number
from theorems.sample.statistics import agreeing, arithmetic_statistic, cost_within, observed
from theorems.sample.statistics import regular, within
from theorems.sample.suprema import supremum_statistic
from theorems.symbols import a, b, c, eta_X, h, i, j, k, m, n, x
from verify.logic import REAL, Proof, Term, forall, function, lam, lemma, variables

(costs,), (Ts,) = variables("costs", function(REAL, cost.sort)), variables("Ts", Ss.sort)


def for_each_member(formula: Term) -> Term:
    """The formula holds at every natural number j."""
    return forall(j, formula, where=natural(j))


def bounded_family(sequence: Term, bound: Term) -> Term:
    """The members of the sequence are statistics with a common bound."""
    return for_each_member(statistic(sequence(j)) & within(sequence(j), bound))


bounded_costs = for_each_member(observable(costs(j)) & cost_within(costs(j), b))
bounded_offset = lam([h, c], for_each_member(abs(h(j)) <= c))
highest = lam([Ss, X, Y], sup(natural, lam(j, Ss(j, X, Y))))
seen = lam([X, Y, j, k], observed(costs(j), k, X, Y))  # the j-th cost of observation k


@lemma("sample.family-supremum", given=bounded_family(Ss, a), then=statistic(highest(Ss)))
def highest_statistic(p: Proof) -> None:
    """The supremum of such a family is a statistic."""
    for part in (statistic(Ss(j)), within(Ss(j), a)):
        with p.proving(for_each_member(part), fix=[j]):
            p.use(p.at(bounded_family(Ss, a), j))
    p.use(supremum_statistic(b=a))


fixed = lam([h, j, X, Y], h(j))


@lemma("sample.family-fixed", given=bounded_offset(h, c), then=bounded_family(fixed(h), c))
def fixed_family(p: Proof) -> None:
    """A bounded sequence of numbers is such a family."""
    p.fix(j)
    regular(p, statistic(fixed(h, j)))
    size = p.use(p.at(bounded_offset(h, c), j))
    p.have(within(fixed(h, j), c), by=size, only=True)


def moved(sequence: Term, index: Term) -> list[Term]:
    """The family with the costs of one observation added, and with them subtracted."""
    old, new = sequence(j, X, Y), seen(X, Y, j, index)
    return [lam([j, X, Y], old + new), lam([j, X, Y], old - new)]


@lemma(
    "sample.family-moved",
    given=[bounded_costs, bounded_family(Ss, a)],
    then=bounded_family(moved(Ss, i)[0], a + b) & bounded_family(moved(Ss, i)[1], a + b),
)
def moved_family(p: Proof) -> None:
    """It stays one when the costs of an observation are added or subtracted."""
    for family in moved(Ss, i):
        with p.proving(bounded_family(family, a + b)):
            p.use(p.at(bounded_costs, j))
            p.use(p.at(bounded_family(Ss, a), j))
            regular(p, statistic(family(j)))
            with p.proving(within(family(j), a + b)):
                size = p.at(cost_within(costs(j), b), X(i), sign(Y(i)))
                p.show(by=[size, p.at(within(Ss(j), a), X, Y)], only=True)


@lemma(
    "sample.mean-within",
    given=[posterior(eta_X), observable(cost), cost_within(cost, b)],
    then=abs(mean_cost(cost)) <= b,
)
def mean_within(p: Proof) -> None:
    """A bound on a cost holds for its mean."""
    for relation in (mean_cost(cost) <= b, mean_cost(cost) >= -b):
        with averaging(p, relation):
            p.show(by=p.use(p.at(cost_within(cost, b), x, y)), only=True)


# Half of the amount by which the sum over n observations falls short of its mean.
shortfall = lam([n, cost, X, Y], (n * mean_cost(cost) - summed(n, cost, X, Y)) / 2)


@lemma(
    "sample.shortfall",
    given=[*drawn, observable(cost), cost_within(cost, b)],
    then=statistic(shortfall(n, cost)) & within(shortfall(n, cost), n * b),
)
def shortfall_statistic(p: Proof) -> None:
    """The shortfall of a sum is a statistic, of a size that the cost bounds."""
    p.use(summed_statistic())
    regular(p, statistic(shortfall(n, cost)))
    centre = mean_cost(cost)
    hints = [p.use(mean_within()), p.use(naturals.nonnegative())]
    hints += [p.times(n, b - centre), p.times(n, b + centre)]
    with p.proving(within(shortfall(n, cost), n * b)):
        terms = lam(k, observed(cost, k, X, Y))
        for relation, side, sums in ((Term.__le__, b, sum_below), (Term.__ge__, -b, sum_above)):
            with p.proving(each(relation(terms(k), 0 * terms(k) + 0 * terms(k) + side), n)):
                p.show(by=p.at(cost_within(cost, b), X(k), sign(Y(k))), only=True)
            hints.append(p.use(sums(K=n, z=terms, g=terms, h=terms, a=0, b=0, c=side)))
        p.show(by=hints, only=True)


short = lam([n, Ss, j, X, Y], Ss(j, X, Y) + shortfall(n, costs(j), X, Y))


@lemma(
    "sample.family-short",
    given=[*drawn, bounded_costs, bounded_family(Ss, a)],
    then=bounded_family(short(n, Ss), a + n * b) & statistic(highest(short(n, Ss))),
)
def short_family(p: Proof) -> None:
    """A family also stays one when the shortfalls of the costs are added."""
    with p.proving(p.goal.args[0]):
        p.use(p.at(bounded_costs, j))
        p.use(p.at(bounded_family(Ss, a), j))
        part = shortfall(n, costs(j))
        p.use(shortfall_statistic(cost=costs(j)))
        p.use(arithmetic_statistic(S=Ss(j), T=part))
        with p.proving(within(short(n, Ss, j), a + n * b)):
            p.show(by=[p.at(within(part, n * b), X, Y), p.at(within(Ss(j), a), X, Y)], only=True)
    p.use(highest_statistic(Ss=short(n, Ss), a=a + n * b))


midway = lam([S, T, X, Y], (S(X, Y) + T(X, Y)) / 2)


@lemma("sample.midway-statistic", given=[statistic(S), statistic(T)], then=statistic(midway(S, T)))
def midway_statistic(p: Proof) -> None:
    """The average of two statistics is a statistic."""
    regular(p, p.goal)


# The Rademacher average of the costs on a sample, with an offset.
signed = lam([n, Ss, X, Y], by_number.mean(n, natural, lam(j, Ss(j, X, Y)), seen(X, Y)))


@lemma(
    "sample.signed-statistic",
    given=[natural(n), bounded_costs, bounded_family(Ss, a)],
    then=statistic(signed(n, Ss)),
)
def signed_statistic(p: Proof) -> None:
    """The Rademacher average on the sample is a statistic, being an average of suprema."""
    holds = lam(n, forall([Ts, c], statistic(signed(n, Ts)), where=bounded_family(Ts, c)))
    offset = lam(j, Ts(j, X, Y))
    with p.proving(holds(0)), agreeing(p, p.use(highest_statistic(Ss=Ts, a=c)).formula, p.goal):
        p.show(by=by_number.empty(D=natural, h=offset, W=seen(X, Y)), only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, Ts, c]):
        p.use(moved_family(Ss=Ts, a=c, i=m))
        up, down = (p.use(p.at(holds(m), one, c + b)).formula.args[1] for one in moved(Ts, m))
        with agreeing(p, p.use(midway_statistic(S=up, T=down)).formula, p.goal):
            p.show(by=p.use(by_number.step(n=m, D=natural, h=offset, W=seen(X, Y))), only=True)
    p.use(p.use(naturals.induction(A=holds))(Ss, a))
