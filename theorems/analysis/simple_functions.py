"""Sums of measurable functions, choices among them, and approximation from above on grids."""

from theorems.analysis import naturals
from theorems.analysis.expectation import integrable_is_measurable, measurability
from theorems.analysis.expectation import measurable_arithmetic, measurable_constant
from theorems.analysis.notions import expectation, integrable, measurable, natural, tends_to, unit
from theorems.analysis.subsequences import always
from theorems.analysis.sums import VECTOR, K, argmin, each, induction_up_to, label, last_label
from theorems.analysis.sums import no_label, sum_empty, sum_step, total
from theorems.foundations import linearity, monotone_convergence
from theorems.symbols import POINT, RANDOM, P, U, V, delta, epsilon, i, j, k, m, n, s, t, x
from verify.logic import REAL, Proof, Term, between, define, eq, exists, forall, function, functions
from verify.logic import if_else, implies, lam, lemma, variables
from verify.trusted.kernel.terms import TermLike

FIELD = function(POINT, VECTOR)  # a vector at each point
(F,) = variables("F", function(REAL, RANDOM))
X, W = variables("X W", FIELD)
(value,) = variables("value", function(VECTOR, REAL))
(entries,) = functions("v")

discrete = define(
    "discrete",
    [W],
    forall(value, measurable(lam(x, value(W(x))))),
    "Every function of W is measurable, as it is when W takes finitely many values, each on a"
    " measurable set.",
    tex=r"#1 \text{ is discrete}",
)
_family = [natural(K), each(measurable(F(k)))]


@lemma("analysis.measurable-sum", given=_family, then=measurable(lam(x, total(K, lam(k, F(k, x))))))
def measurable_sum(p: Proof) -> None:
    """A finite sum of measurable functions is measurable."""
    sums = lam([n, x], total(n, lam(k, F(k, x))))
    holds = lam(n, measurable(sums(n)))
    p.same(holds(0), measurable(lam(x, 0)), by=sum_empty)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        longer = p.use(measurable_arithmetic(U=sums(n), V=F(n))).formula.args[0]
        with p.proving(forall(x, eq(sums(n + 1, x), sums(n, x) + F(n, x)))) as step:
            p.use(sum_step(g=lam(k, F(k, x))))
        p.same(holds(n + 1), longer, by=step)
    p.use(induction_up_to(A=holds), by=measurable_constant(c=0))


@lemma(
    "analysis.measurable-cases",
    given=[*_family, measurable(U), forall(x, label(K, U(x)))],
    then=measurable(lam(x, F(U(x), x))),
)
def measurable_cases(p: Proof) -> None:
    """So is a measurable choice among finitely many."""
    below = lam([n, x], if_else(U(x) < n, F(U(x), x), 0))
    holds = lam(n, measurable(below(n)))
    p.same(holds(0), measurable(lam(x, 0)), by=naturals.nonnegative)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        p.obtain(V, measurable(V) & forall(x, eq(V(x), below(n, x))), witness=[below(n)])
        p.have(measurable(F(n)))
        extended = lam(x, if_else(eq(U(x), n), F(n, x), V(x)))
        measurability(p, extended)
        with p.proving(forall(x, eq(below(n + 1, x), extended(x)))) as step:
            p.show(by=last_label(k=U(x)))
        p.same(holds(n + 1), measurable(extended), by=step)
    p.use(induction_up_to(A=holds), by=measurable_constant(c=0))
    p.same(holds(K), measurable(lam(x, F(U(x), x))))


@lemma(
    "analysis.measurable-argmin",
    given=[*_family, K > 0],
    then=exists(U, measurable(U), forall(x, argmin(K, lam(k, F(k, x)), U(x)))),
)
def measurable_argmin(p: Proof) -> None:
    """The least of finitely many measurable functions can be picked measurably."""
    best = lam([n, U, x], label(K, U(x)) & each(F(U(x), x) <= F(k, x), n))
    holds = lam(n, exists(U, measurable(U), forall(x, best(n, U, x))))
    p.have(holds(0), witness=[lam(x, 0)], by=[measurable_constant(c=0), naturals.zero, no_label])
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        earlier = p.obtain(U, p.have(holds(n)))
        p.use(measurable_cases())
        p.have(measurable(F(n)))
        better = lam(x, if_else(F(n, x) < F(U(x), x), n, U(x)))
        measurability(p, better)
        with p.proving(forall(x, best(n + 1, better, x))):
            p.show(by=[earlier(x), last_label(k=...)])
        p.show(witness=[better])
    p.obtain(U, induction_up_to(A=holds))
    p.show(witness=[U], by=argmin)


def _rounds_up(index: Term) -> Term:
    return between(U(x), delta * index, U(x) + delta)


@lemma(
    "analysis.round-up",
    given=[measurable(U), forall(x, unit(U(x))), delta > 0],
    then=exists([m, V], natural(m), measurable(V), forall(x, label(m, V(x)) & _rounds_up(V(x)))),
)
def round_up(p: Proof) -> None:
    """A measurable function with values in [0, 1] can be rounded up measurably to a finite grid."""
    done = lam([n, V, x], label(n + 1, V(x)) & implies(U(x) <= delta * n, _rounds_up(V(x))))
    holds = lam(n, exists(V, measurable(V), forall(x, done(n, V, x))))
    p.have(holds(0), witness=[lam(x, 0)], by=[measurable_constant(c=0), naturals.zero])
    p.obtain(m, naturals.archimedean(b=1 / delta))
    with p.proving(each(implies(holds(k), holds(k + 1)), m), fix=[n]):
        earlier = p.obtain(V, p.have(holds(n)))
        further = lam(x, if_else(U(x) <= delta * n, V(x), n + 1))
        measurability(p, further)
        with p.proving(forall(x, done(n + 1, further, x))):
            grid = [p.times(delta, eq(further(x), index)) for index in (V(x), n + 1)]
            p.show(by=[earlier(x), naturals.successor(), *grid])
        p.show(witness=[further])
    p.obtain(V, induction_up_to(K=m, A=holds))
    p.have(delta * m >= 1, by=[delta > 0, 1 / delta < m], only=True)
    p.show(witness=[m + 1, V], by=naturals.successor(n=m))


def above(field: Term, base: Term, low: TermLike, high: TermLike, size: Term = K) -> Term:
    """Everywhere, each entry of the field exceeds that of the base by between `low` and `high`."""
    return forall(x, each(between(low, field(x, k) - base(x, k), high), size))


@lemma(
    "analysis.discrete-above",
    given=[natural(K), each(measurable(lam(x, X(x, k)))), forall(x, each(unit(X(x, k)))), s < t],
    then=exists(W, discrete(W), above(W, X, s, t)),
)
def discrete_above(p: Proof) -> None:
    """So can a vector of them, one coordinate at a time."""
    holds = lam(i, exists(W, discrete(W), above(W, X, s, t, i)))
    with p.proving(discrete(lam([x, k], 0)), fix=[value]):
        p.use(measurable_constant(c=value(lam(k, 0))))
    p.have(holds(0), witness=[lam([x, k], 0)], by=no_label)
    p.let(delta, t - s)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[i]):
        earlier = p.obtain(W, p.have(holds(i)))
        rounded = p.obtain([m, V], round_up(U=lam(x, X(x, i))))
        updated = lam([j, entries, k], if_else(eq(k, i), s + delta * j, entries(k)))
        finer = lam(x, updated(V(x), W(x)))
        with p.proving(discrete(finer), fix=[value]):
            cases = lam([j, x], value(updated(j, W(x))))
            with p.proving(each(measurable(cases(k)), m), fix=[j]):
                p.use(p.at(discrete(W), lam(entries, value(updated(j, entries)))))
            p.use(measurable_cases(K=m, F=cases, U=V))
        with p.proving(above(finer, X, s, t, i + 1), fix=[x, k]):
            p.show(by=[earlier(x, k), rounded(x), last_label(n=i)])
        p.show(witness=[finer])
    p.use(induction_up_to(A=holds))


@lemma(
    "analysis.falling-means",
    given=[
        integrable(P, U),
        always(integrable(P, F(n))),
        always(forall(x, F(n + 1, x) <= F(n, x))),
        forall(x, tends_to(lam(n, F(n, x)), U(x))),
        epsilon > 0,
    ],
    then=exists(n, natural(n), expectation(P, F(n)) < expectation(P, U) + epsilon),
)
def falling_means(p: Proof) -> None:
    """The means of a falling sequence come down to the mean of its limit."""
    p.by_contradiction()
    rising, limit = lam([n, x], -1 * F(n, x) + 0 * F(n, x)), lam(x, -1 * U(x) + 0 * U(x))
    bound = -expectation(P, U) - epsilon
    p.use(linearity(a=-1, b=0, V=U))
    p.use(integrable_is_measurable(V=limit))
    with p.proving(always(integrable(P, rising(n)) & (expectation(P, rising(n)) <= bound))):
        p.use(linearity(a=-1, U=F(n), b=0, V=F(n)))
    with p.proving(forall(x, tends_to(lam(n, rising(n, x)), limit(x))), fix=[x, delta]):
        p.obtain(m, p.at(tends_to(lam(n, F(n, x)), U(x)), delta))
        p.show(witness=[m])
    p.use(monotone_convergence(F=rising, U=limit, b=bound))
