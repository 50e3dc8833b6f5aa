"""Jensen's inequality for roots: a bound by a root at each point holds between the means."""

from theorems.analysis.elementary import exp_log, exp_sum, exp_zero, log_product
from theorems.analysis.expectation import averaged, integrable_is_measurable, pointwise
from theorems.analysis.notions import convex, expectation, integrable
from theorems.analysis.null_sets import null_support
from theorems.analysis.powers import log_power, power_exp, power_of_zero
from theorems.analysis.strict_convexity import exp_convex
from theorems.analysis.tangents import convex_from_tangents
from theorems.foundations import linearity
from theorems.symbols import RANDOM, P, U, V, a, b, c, m, r, t, w, x
from verify.logic import Proof, between, eq, exp, forall, lam, lemma, log, power, variables

(W,) = variables("W", RANDOM)


@lemma(
    "analysis.mean-of-combination",
    given=[integrable(P, U), integrable(P, V), forall(x, eq(W(x), a * U(x) + b * V(x)))],
    then=integrable(P, W) & eq(expectation(P, W), a * expectation(P, U) + b * expectation(P, V)),
)
def mean_of_combination(p: Proof) -> None:
    """Linearity of the mean, however the combination is written."""
    p.use(linearity())
    for notion in (integrable, expectation):
        p.same(notion(P, W), notion(P, lam(x, a * U(x) + b * V(x))))


@lemma(
    "analysis.root-below-tangent",
    given=[r > 0, r <= 1, m > 0, w >= 0, eq(t, w * m)],
    then=power(t, r) <= power(m, r) * (1 - r + r * w),
)
def root_below_tangent(p: Proof) -> None:
    """A root lies below its tangent at m, since the exponential lies below its chords."""
    p.use(log_power(t=m, s=r))
    with p.case(eq(w, 0)):
        p.have(eq(t, 0), by=p.times(w, m))
        p.show(by=[power_of_zero(s=r), p.times(power(m, r), 1 - r + r * w), p.times(r, w)])
    with p.case(w > 0):
        p.have(t > 0, by=p.times(w, m))
        p.use(convex_from_tangents(g=exp, h=exp), by=exp_convex)
        p.use(p.at(convex(exp), log(w), 0, r))
        inverse = p.use(exp_log(t=w))
        chord = p.have(exp(r * log(w)) <= 1 - r + r * w, by=[exp_zero, p.times(inverse, r)])
        logs = p.have(eq(log(t), log(w) + log(m)), by=log_product(s=w, t=m))
        p.have(eq(r * log(t), r * log(m) + r * log(w)), by=p.times(logs, r))
        base = p.use(power_exp(t=m, s=r))
        split = [power_exp(s=r), exp_sum(s=r * log(m), t=r * log(w))]
        p.show(by=[*split, p.times(base, exp(r * log(w))), p.times(power(m, r), chord)])


@lemma(
    "analysis.mean-below-root",
    given=[
        integrable(P, U),
        integrable(P, V),
        c >= 0,
        r > 0,
        r <= 1,
        forall(x, (V(x) >= 0) & between(0, U(x), c * power(V(x), r))),
    ],
    then=expectation(P, U) <= c * power(expectation(P, V), r),
)
def mean_below_root(p: Proof) -> None:
    """If U ≤ c·V^r at each point, with r ≤ 1, then the means obey the same bound."""
    mean = expectation(P, V)
    averaged(p, mean >= 0)
    p.use(power_of_zero(s=r))
    with p.case(eq(mean, 0)):
        # The root has no tangent at 0. But then V vanishes almost surely, and U with it.
        with p.proving(forall(x, eq(U(x), 0), where=eq(V(x), 0))):
            p.show(by=p.times(c, power(V(x), r)))
        p.use(null_support(), by=integrable_is_measurable(V=U))
        p.show(by=p.times(c, power(mean, r)))
    with p.case(mean > 0):
        # The tangent at the mean of V is a linear bound, which can be averaged.
        height = p.let(a, c * power(mean, r))
        slope = p.obtain(b, eq(b * mean, a * r), witness=[a * r / mean])
        with pointwise(p, expectation(P, U) <= a * (1 - r) + b * mean):
            p.have((V(x) >= 0) & (U(x) <= c * power(V(x), r)))
            ratio = p.obtain(w, eq(V(x), w * mean), witness=[V(x) / mean])
            p.have(w >= 0, by=p.times(w, mean))
            below = p.use(root_below_tangent(m=mean, t=V(x)))
            scaled = [p.times(height, 1 - r + r * w), p.times(slope, w), p.times(ratio, b)]
            p.show(by=[p.times(c, below), *scaled])
