"""What happens on a set of probability 0 does not bear on a mean."""

from theorems.analysis.expectation import averaged, integrability, integrable_is_measurable, measurability
from theorems.analysis.naturals import nonnegative
from theorems.analysis.notions import expectation, integrable, measurable, natural, tends_to
from theorems.foundations import F, linearity, monotone_convergence
from theorems.symbols import P, U, V, b, epsilon, m, n, t, x
from verify.logic import Proof, eq, exists, forall, lam, lemma, minimum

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
