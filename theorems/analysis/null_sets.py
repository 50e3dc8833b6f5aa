"""What happens on a set of probability 0 does not bear on a mean."""

from theorems.analysis.expectation import averaged, dominated, integrability
from theorems.analysis.expectation import integrable_is_measurable, measurability
from theorems.analysis.expectation import measurable_constant
from theorems.analysis.naturals import nonnegative
from theorems.analysis.notions import expectation, indicator, integrable, measurable, natural
from theorems.analysis.notions import probability, tends_to
from theorems.foundations import F, W, constant_mean, linearity, monotone_convergence
from theorems.symbols import P, U, V, a, b, epsilon, m, n, t, x
from verify.logic import Proof, Term, between, eq, exists, forall, if_else, lam, lemma, minimum, ne

_reaches = forall(t, eq(F(t, x), U(x)), where=t >= m)


@lemma(
    "analysis.exhaustion",
    given=[
        measurable(U),
        forall(t, integrable(P, F(t)) & (expectation(P, F(t)) <= b), where=t >= 0),
        forall([t, x], F(t, x) <= F(t + 1, x), where=t >= 0),
        forall(x, exists(m, _reaches)),
    ],
    then=integrable(P, U) & (expectation(P, U) <= b),
)
def exhaustion(p: Proof) -> None:
    """A bound on the means of functions that rise to U, and reach it at each point, holds for U."""
    with p.proving(forall(x, tends_to(lam(n, F(n, x)), U(x))), fix=[x, epsilon]):
        p.obtain(m, p.at(forall(x, exists(m, _reaches)), x))
        p.show(witness=[m])
    p.have(forall(n, n >= 0, where=natural(n)), by=nonnegative, only=True)
    p.use(monotone_convergence())


@lemma(
    "analysis.null-support",
    given=[
        integrable(P, V),
        forall(x, V(x) >= 0),
        eq(expectation(P, V), 0),
        measurable(U),
        forall(x, eq(U(x), 0), where=eq(V(x), 0)),
    ],
    then=integrable(P, U) & eq(expectation(P, U), 0),
)
def null_support(p: Proof) -> None:
    """If V ≥ 0 has mean 0, so has any measurable function that vanishes wherever V does."""
    size, capped = lam(x, abs(U(x))), lam([t, x], minimum(abs(U(x)), t * V(x)))
    p.have(measurable(V), by=integrable_is_measurable())
    with p.proving(
        forall(t, integrable(P, capped(t)) & (expectation(P, capped(t)) <= 0), where=t >= 0)
    ):
        p.use(linearity(U=V, a=t, b=0))
        integrability(p, P, capped(t), bound=lam(x, t * V(x) + 0 * V(x)))
        averaged(p, expectation(P, capped(t)) <= t * expectation(P, V))
    with p.proving(forall(x, exists(m, forall(t, eq(capped(t, x), size(x)), where=t >= m)))):
        p.take(size(x) / V(x))
        p.fix(t)
        p.show(by=p.times(t >= size(x) / V(x), V(x)))
    measurability(p, size)
    p.use(exhaustion(U=size, F=capped, b=0))
    integrability(p, P, U, bound=size)
    averaged(p, expectation(P, U) <= expectation(P, size))
    averaged(p, expectation(P, U) >= -expectation(P, size))


def _close_to_zero(scale: Term) -> Term:
    return lam(x, ne(U(x), 0) & (scale * abs(U(x)) <= b))


@lemma(
    "analysis.small-values",
    given=[measurable(U), epsilon > 0],
    then=exists(t, t > 0, probability(P, _close_to_zero(t)) < epsilon),
)
def small_values(p: Proof) -> None:
    """A large enough multiple of a measurable function is seldom small without being 0."""
    p.by_contradiction()
    rising = lam([t, x], -indicator(_close_to_zero(t + 1)(x)))
    with p.proving(
        forall(t, integrable(P, rising(t)) & (expectation(P, rising(t)) <= -epsilon), where=t >= 0)
    ):
        p.have(probability(P, _close_to_zero(t + 1)) >= epsilon)
        integrability(p, P, lam(x, indicator(_close_to_zero(t + 1)(x))), bound=1)
        integrability(p, P, rising(t), bound=1)
        averaged(p, expectation(P, rising(t)) <= -probability(P, _close_to_zero(t + 1)))
    with p.proving(forall(x, exists(m, forall(t, eq(rising(t, x), 0), where=t >= m)))):
        p.take(b / abs(U(x)))
        p.fix(t)
        p.show(by=t >= b / abs(U(x)), only=True)
    p.have(forall([t, x], rising(t, x) <= rising(t + 1, x), where=t >= 0), only=True)
    p.use(constant_mean(c=0))
    p.use(exhaustion(U=lam(x, 0), F=rising, b=-epsilon), by=measurable_constant(c=0))


@lemma(
    "analysis.bound-almost-surely",
    given=[
        integrable(P, V),
        forall(x, V(x) >= 0),
        eq(expectation(P, V), 0),
        measurable(U),
        integrable(P, W),
        forall(x, between(0, U(x), a + b * W(x)), where=eq(V(x), 0)),
    ],
    then=integrable(P, U) & (expectation(P, U) <= a + b * expectation(P, W)),
)
def mean_bound_off_null(p: Proof) -> None:
    """If V ≥ 0 has mean 0, a bound that holds wherever V vanishes holds for the mean."""
    rest = lam(x, if_else(V(x) > 0, abs(U(x)) - a - b * W(x), 0))
    for function in (V, W):
        p.use(integrable_is_measurable(V=function))
    measurability(p, rest)
    p.use(null_support(U=rest))
    p.use(constant_mean(c=1))
    p.use(linearity(U=lam(x, 1), V=W))
    p.use(linearity(a=1, U=lam(x, a * 1 + b * W(x)), b=1, V=rest))
    p.use(dominated(V=lam(x, 1 * (a * 1 + b * W(x)) + 1 * rest(x))))
    averaged(p, expectation(P, U) <= a + b * expectation(P, W) + expectation(P, rest))
