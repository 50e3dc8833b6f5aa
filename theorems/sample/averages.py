"""Averages over a sample, and the empirical φ-risk. An average is a statistic, is linear in the
cost, and has the mean of the cost as its own."""

from collections.abc import Callable

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.sums import each, sum_above, sum_empty, sum_equal, sum_linear, sum_step
from theorems.analysis.sums import total
from theorems.definitions import cost, sign, y
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.notions import X, Y, at_each_observation, binary, observable, of_sample
from theorems.sample.notions import redrawn, section, statistic
from theorems.sample.observation import mean_cost
from theorems.sample.statistics import agreeing, observed, observed_statistic, regular
from theorems.sample.statistics import section_observable, sum_statistic
from theorems.symbols import a, b, c, f, k, m, n, phi, x
from verify.logic import Claim, Proof, Term, define, eq, forall, lam, lemma, variables

c1, c2 = variables("c1 c2", cost.sort)
summed = lam([n, cost, X, Y], total(n, lam(k, observed(cost, k, X, Y))))
margin_cost = lam([phi, f, x, y], phi(y * f(x)))

sample_average = define(
    "sample_average",
    [n, cost, X, Y],
    summed(n, cost, X, Y) / n,
    "The average of a cost over the first n observations.",
    tex=r"\hat{\mathbb{E}}_{#1, #3, #4}[#2]",
)
sample_risk = define(
    "sample_risk",
    [phi, n, X, Y, f],
    sample_average(n, margin_cost(phi, f), X, Y),
    "The empirical φ-risk: the average of φ(y·f(x)) over the first n observations.",
    tex=r"\hat R^{#1}_{#2, #3, #4}(#5)",
)
sampled = [*drawn, n >= 1]


@lemma(
    "sample.average-times-size",
    given=n >= 1,
    then=eq(n * sample_average(n, cost, X, Y), summed(n, cost, X, Y)),
)
def average_times_size(p: Proof) -> None:
    """n times the average is the sum."""
    p.show(by=sample_average)


@lemma(
    "sample.summed-statistic", given=[natural(n), observable(cost)], then=statistic(summed(n, cost))
)
def summed_statistic(p: Proof) -> None:
    """The sum of an observable cost over the sample is a statistic."""
    with p.proving(each(statistic(observed(cost, k)), n)):
        p.use(observed_statistic(i=k))
    p.use(sum_statistic(K=n, Ss=observed(cost)))


@lemma(
    "sample.average-statistic",
    given=[natural(n), n >= 1, observable(cost)],
    then=statistic(sample_average(n, cost)),
)
def average_statistic(p: Proof) -> None:
    """So is its average."""
    p.use(summed_statistic())
    share = regular(p, statistic(of_sample(summed(n, cost, X, Y) / n)), n >= 1)
    with agreeing(p, share.formula, p.goal):
        p.show(by=sample_average, only=True)


average = lam(cost, sample_average(n, cost, X, Y))
gap = lam(cost, mean_cost(cost) - average(cost))  # by how much the sample understates a cost
_combined = lam([x, y], a * c1(x, y) + b * c2(x, y) + c)


def _divided(p: Proof, relation: Callable[[Term, Term], Term], among_sums: Claim) -> None:
    """Show a relation between the average of a cost and those of c1 and c2, from a lemma that gives
    it for sums."""
    whole, first, second = (lam(k, observed(part, k, X, Y)) for part in (cost, c1, c2))
    given = at_each_observation(relation(cost(x, y), _combined(x, y)))
    with p.proving(each(relation(whole(k), a * first(k) + b * second(k) + c), n)):
        p.show(by=p.at(given, X(k), sign(Y(k))), only=True)
    sums = p.use(among_sums(K=n, z=whole, g=first, h=second))
    for part in (cost, c1, c2):
        scaled = p.use(average_times_size(cost=part))
        sums = p.rewrite(sums, p.have(eq(*scaled.formula.args[::-1]), by=scaled, only=True))
    p.show(by=[sums, n >= 1, p.times(p.goal, n)], only=True)


@lemma(
    "sample.average-above",
    given=[natural(n), n >= 1, at_each_observation(cost(x, y) >= _combined(x, y))],
    then=average(cost) >= a * average(c1) + b * average(c2) + c,
)
def average_above(p: Proof) -> None:
    """A linear lower bound at every observation holds for the averages."""
    _divided(p, Term.__ge__, sum_above)


_is_combined = at_each_observation(eq(cost(x, y), _combined(x, y)))


@lemma(
    "sample.average-linear",
    given=[natural(n), n >= 1, _is_combined],
    then=eq(average(cost), a * average(c1) + b * average(c2) + c),
)
def average_linear(p: Proof) -> None:
    """Averages are linear."""
    _divided(p, eq, sum_linear)


@lemma(
    "sample.gap-linear",
    given=[*sampled, *map(observable, (cost, c1, c2)), _is_combined],
    then=eq(gap(cost), a * gap(c1) + b * gap(c2)),
)
def gap_linear(p: Proof) -> None:
    """So is the gap between a mean and an average, which a constant does not change."""
    relation = eq(mean_cost(cost), a * mean_cost(c1) + b * mean_cost(c2) + c)
    with averaging(p, relation) as means:
        p.use(p.at(_is_combined, x, y))
    p.show(by=[means, p.use(average_linear())], only=True)


@lemma(
    "sample.sum-last",
    given=[natural(n), binary(y)],
    then=eq(section(summed(n + 1, cost), n, X, Y, x, y), summed(n, cost, X, Y) + cost(x, y)),
)
def sum_last(p: Proof) -> None:
    """The last observation adds one term to the sum, and leaves the others alone."""
    changed = p.goal.args[0].args[-1]
    p.use(sum_step(g=changed))
    p.use(sum_equal(K=n, g=changed, h=lam(k, observed(cost, k, X, Y))))


@lemma(
    "sample.sum-mean",
    given=[*drawn, observable(cost)],
    then=eq(mean(n, summed(n, cost)), n * mean_cost(cost)),
)
def sum_mean(p: Proof) -> None:
    """Each observation adds the mean of the cost to the mean of the sum."""
    holds = lam(n, p.goal)
    p.have(holds(0), by=[mean_empty(S=summed(0, cost)), sum_empty], only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        shorter, longer = summed(m, cost), summed(m + 1, cost)
        p.use(naturals.successor(n=m))
        for size in (m, m + 1):
            p.use(summed_statistic(n=size))
        p.use(redrawn_statistic(S=longer, i=m))
        with averaging(p, eq(mean(m, out(m, longer)), mean(m, shorter) + mean_cost(cost))):
            p.use(section_observable(S=longer, i=m))
            last = mean_cost(section(longer, m, X, Y))
            with averaging(p, eq(last, shorter(X, Y) + mean_cost(cost))) as step:
                p.use(sum_last(n=m))
            p.show(by=[step, redrawn], only=True)
        p.use(mean_inner(n=m, S=longer))
    p.use(naturals.induction(A=holds))


@lemma(
    "sample.average-mean",
    given=[*sampled, observable(cost)],
    then=eq(mean(n, sample_average(n, cost)), mean_cost(cost)),
)
def average_mean(p: Proof) -> None:
    """An average is unbiased."""
    p.use(summed_statistic())
    p.use(average_statistic())
    relation = eq(n * mean(n, sample_average(n, cost)), mean(n, summed(n, cost)))
    with averaging(p, relation) as scaled:
        p.use(average_times_size())
    p.show(by=[scaled, p.use(sum_mean()), n >= 1], only=True)
