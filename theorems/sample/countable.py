"""Monotone convergence for means over a sample, and the union bound for countably many events."""

from theorems.analysis import naturals
from theorems.analysis.expectation import integrable_is_measurable
from theorems.analysis.notions import expectation, indicator, integrable, natural, tends_to
from theorems.analysis.sums import label, last_label, no_label, sum_empty, sum_step, total
from theorems.definitions import cost, posterior, y
from theorems.foundations import monotone_convergence
from theorems.sample import product
from theorems.sample.means import averaging, drawn, mean, mean_empty, mean_inner, on_average, out
from theorems.sample.means import redrawn_statistic
from theorems.sample.notions import E, S, Ss, T, X, Y, at_each_observation, blank, event, likely
from theorems.sample.notions import observable, of_sample, redrawn, sample_measurable, section
from theorems.sample.notions import statistic, surely
from theorems.sample.observation import cost_integrable, given_point, mean_cost
from theorems.sample.probability import As, chance, likely_outside, outside, probably
from theorems.sample.statistics import agreeing, bounded_statistic, regular, section_observable
from theorems.sample.statistics import statistic_measurable, within
from theorems.sample.suprema import rises_to, rising, rising_limit, rising_mixture, rising_parts
from theorems.symbols import P, delta, eta_X, g, i, j, k, m, n, t, x
from verify.logic import FALSE, REAL, Fact, Proof, Q, Term, all_of, eq, exists, forall, function
from verify.logic import iff, lam, lemma, some, variables
from verify.search.tactics.hints import Hint

(costs,), (Ts,), (Es,) = (
    variables("costs", function(REAL, cost.sort)),
    variables("Ts", Ss.sort),
    variables("Es", As.sort),
)


def every(formula: Term) -> Term:
    """The formula holds at every natural number k."""
    return forall(k, formula, where=natural(k))


def _open(p: Proof, rises: Fact) -> tuple[Term, ...]:
    """Put both parts of a fact `rises_to(g, a)` in scope."""
    sequence, limit = rises.formula.args[1:]
    parts = rising(sequence, limit)
    p.have(all_of(*parts), by=[rises, rising_parts(g=sequence, a=limit)], only=True)
    return parts


_costs_rise = at_each_observation(rises_to(lam(k, costs(k, x, y)), cost(x, y)))
_means = lam(k, mean_cost(costs(k)))


@lemma(
    "sample.rising-costs",
    given=[posterior(eta_X), every(observable(costs(k))), observable(cost), _costs_rise],
    then=rises_to(_means, mean_cost(cost)),
)
def rising_costs(p: Proof) -> None:
    """Monotone convergence for one observation."""
    ordered, close = rising(_means, mean_cost(cost))
    p.idea("The means rise, since the costs do.")
    with p.proving(ordered):
        for index in (m, n):
            p.use(p.at(every(observable(costs(k))), index))
        for relation in p.goal.args:
            with averaging(p, relation):
                p.use(p.at(_open(p, p.use(p.at(_costs_rise, x, y)))[0], m, n))
    p.idea("Average over the label first. Monotone convergence in x then gives the limit.")
    given = lam(k, given_point(costs(k)))
    with p.proving(forall(x, rises_to(lam(k, given(k, x)), given_point(cost, x)))) as rises:
        for side in (1, -1):
            p.use(p.at(_costs_rise, x, side))
        up, down = (lam(k, costs(k, x, side)) for side in (1, -1))
        p.use(rising_mixture(g=up, a=cost(x, 1), h=down, b=cost(x, -1), w=eta_X(x)))
    with p.proving(forall(x, tends_to(lam(k, given(k, x)), given_point(cost, x)))):
        p.use(rising_limit(g=lam(k, given(k, x)), a=given_point(cost, x)), by=rises(x))
    with p.proving(forall([n, x], given(n, x) <= given(n + 1, x), where=natural(n))):
        step = p.at(_open(p, p.use(rises(x)))[0], n, n + 1)
        p.show(by=[step, p.use(naturals.successor()), p.at(natural(n))], only=True)
    with p.proving(close):
        p.by_contradiction()
        with p.proving(every(integrable(P, given(k)) & (expectation(P, given(k)) <= t))):
            p.use(p.at(every(observable(costs(k))), k))
            p.use(cost_integrable(cost=costs(k)))
        p.use(cost_integrable())
        p.use(integrable_is_measurable(V=given_point(cost)))
        p.use(monotone_convergence(F=given, U=given_point(cost), b=t))
    p.show(by=rising_parts(g=_means, a=mean_cost(cost)))


def _rise(sequence: Term, limit: Term) -> list[Term]:
    rises = surely(rises_to(lam(k, sequence(k, X, Y)), limit(X, Y)))
    return [every(statistic(sequence(k))), statistic(limit), rises]


_converge = lam([n, Ss, S], rises_to(lam(k, mean(n, Ss(k))), mean(n, S)))


def _carried(p: Proof, known: Fact, wanted: Term, *by: Hint) -> None:
    """Prove that a sequence rises to a limit, as both are equal to those of a known fact."""
    (old, top), (new, limit) = known.formula.args[1:], wanted.args[1:]
    p.have(eq(old, new), by=by, only=True)
    p.have(eq(top, limit), by=by, only=True)
    p.have(wanted, by=[known, p.same(known.formula, wanted)], only=True)


@lemma("sample.monotone-convergence", given=[*drawn, *_rise(Ss, S)], then=_converge(n, Ss, S))
def rising_means(p: Proof) -> None:
    """Monotone convergence: the means of rising statistics rise to that of their limit."""
    terms, _, rises = _rise(Ts, T)
    holds = lam(n, forall([Ts, T], _converge(n, Ts, T), where=_rise(Ts, T)))
    with p.proving(holds(0)):
        _carried(p, p.use(p.at(rises, *blank)), p.goal, mean_empty)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, Ts, T]):
        fewer = lam(k, out(m, Ts(k)))
        with p.proving(_rise(fewer, out(m, T))[0]):
            p.use(p.at(terms, k))
            p.use(redrawn_statistic(S=Ts(k), i=m))
        p.use(redrawn_statistic(S=T, i=m))
        with p.proving(_rise(fewer, out(m, T))[2]):
            parts, whole = lam(k, section(Ts(k), m, X, Y)), section(T, m, X, Y)
            with p.proving(every(observable(parts(k)))):
                p.use(p.at(terms, k))
                p.use(section_observable(S=Ts(k), i=m))
            p.use(section_observable(S=T, i=m))
            with p.proving(at_each_observation(rises_to(lam(k, parts(k, x, y)), whole(x, y)))):
                p.use(p.at(rises, *whole(x, y).args[1:]))
            _carried(p, p.use(rising_costs(costs=parts, cost=whole)), p.goal, redrawn)
        found = p.use(p.at(holds(m), fewer, out(m, T)))
        _carried(p, found, p.goal, mean_inner(n=m, S=...), p.at(natural(m)))
    p.use(p.use(naturals.induction(A=holds))(Ss, S))


_events = every(event(Es(k)))
_early = lam([j, X, Y], exists(k, label(j, k), Es(k, X, Y)))
_ever = of_sample(exists(k, natural(k), Es(k, X, Y)))
_failures = every(chance(Es(k)) <= g(k))


@lemma(
    "sample.finite-union",
    given=[*drawn, _events, _failures, natural(j)],
    then=event(_early(j)) & (chance(_early(j)) <= total(j, g)),
)
def finite_union(p: Proof) -> None:
    """The probability of a finite union of events is at most the sum of theirs."""
    holds = lam(j, p.goal)
    with p.proving(holds(0)):
        with agreeing(p, regular(p, event(of_sample(FALSE))).formula, event(_early(0))):
            p.show(by=no_label, only=True)
        p.show(by=[on_average(p, chance(_early(0)) <= 0, no_label), sum_empty()])
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        p.use(p.at(_events, m))
        p.use(p.at(_failures, m))
        either = of_sample(_early(m, X, Y) | Es(m, X, Y))
        with p.proving(surely(iff(either(X, Y), _early(m + 1, X, Y)))) as same:
            p.show(by=[last_label(n=m, k=...), p.at(natural(m))], only=True)
        with agreeing(p, regular(p, event(either)).formula, event(_early(m + 1))):
            p.show(by=same(X, Y), only=True)
        with averaging(p, chance(_early(m + 1)) <= chance(_early(m)) + chance(Es(m))):
            p.show(by=same(X, Y), only=True)
        p.use(sum_step(n=m))
    p.use(naturals.induction(A=holds, n=j))


_summable = forall(j, total(j, g) <= delta, where=natural(j))


@lemma(
    "sample.countable-union",
    given=[*drawn, _events, _failures, _summable],
    then=event(_ever) & (chance(_ever) <= delta),
)
def countable_union(p: Proof) -> None:
    """The same holds of a countable union, to which the finite ones rise."""
    partial, whole = lam([j, X, Y], indicator(_early(j, X, Y))), of_sample(indicator(_ever(X, Y)))
    terms, _, rises = _rise(partial, whole)
    p.idea("The indicators of the finite unions rise to that of the whole union.")
    with p.proving(rises) as risen:
        ordered, close = rising(*p.goal.args[1:])
        with p.proving(ordered, fix=[i, j]):
            p.show(by=i <= j, only=True)
        with p.proving(close):
            with p.case(_ever(X, Y)):
                p.obtain(i, p.at(_ever(X, Y)))
                p.have(_early(i + 1, X, Y), witness=[i])
                p.show(witness=[i + 1], by=naturals.successor(n=i))
            with p.case(~_ever(X, Y)):
                p.show(witness=[0], by=naturals.zero)
        p.show(by=rising_parts(g=p.goal.args[1], a=p.goal.args[2]))
    with p.proving(terms):
        p.use(finite_union(j=k))
    with p.proving(every(sample_measurable(partial(k)))):
        p.use(statistic_measurable(S=partial(k)), by=p.at(terms, k))
    with p.proving(surely(tends_to(lam(k, partial(k, X, Y)), whole(X, Y)))):
        p.use(risen(X, Y))
        p.use(rising_limit(g=p.goal.args[1], a=whole(X, Y)))
    p.idea(
        "So it is measurable, and its mean is the supremum of theirs. Each of those is at most δ."
    )
    p.use(product.of_limit(Ss=partial, S=whole))
    p.have(within(whole, Q(1)), only=True)
    p.use(bounded_statistic(S=whole, b=1))
    _, close = _open(p, p.use(rising_means(Ss=partial, S=whole)))
    with p.proving(~(delta < mean(n, whole))):
        p.obtain(j, p.at(close, delta))
        p.show(
            by=[p.use(finite_union()), p.use(p.at(_summable, j)), delta < mean(n, partial(j))],
            only=True,
        )


_always = of_sample(every(As(k, X, Y)))


@lemma(
    "sample.countable-union-bound",
    given=[*drawn, every(probably(g(k), As(k))), _summable],
    then=probably(delta, _always),
)
def countable_union_bound(p: Proof) -> None:
    """A sequence of statements all hold, except with the sum of their probabilities of failure."""
    serves = lam([k, E], all_of(event(E), chance(E) <= g(k), outside(E, As(k))))
    chosen = lam(k, some(E, serves(k, E)))
    with p.proving(every(serves(k, chosen(k)))):
        p.show(by=[p.use(p.at(every(probably(g(k), As(k))), k)), likely], only=True)
    p.obtain(Es, every(serves(k, Es(k))), witness=[chosen])
    for part in (_events, _failures):
        with p.proving(part):
            p.use(p.at(every(serves(k, Es(k))), k))
    p.use(countable_union())
    with p.proving(outside(_ever, _always), fix=[X, Y, k]):
        p.use(p.at(every(serves(k, Es(k))), k))
        p.show(by=[p.at(outside(Es(k), As(k)), X, Y), ~_ever(X, Y), p.at(natural(k))], only=True)
    p.use(likely_outside(E=_ever, A=_always))
