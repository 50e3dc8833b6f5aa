"""Strictly convex functions, and the exponential as one of them."""

from theorems.analysis.elementary import exp_above_tangent, exp_increasing, exp_log, exp_near_zero
from theorems.analysis.elementary import exp_positive, exp_sum
from theorems.analysis.notions import convex, has_derivative, limit_at_minus_infinity
from theorems.analysis.notions import strictly_convex
from theorems.analysis.tangents import derivative_from_tangents, strict_tangents, tangent_slopes
from theorems.symbols import HALF, a, b, epsilon, g, t, u, w
from verify.logic import Proof, eq, exp, forall, lemma, log, ne


@lemma("analysis.strictly-convex-is-convex", given=strictly_convex(g), then=convex(g))
def strictly_convex_is_convex(p: Proof) -> None:
    """A strictly convex function is convex."""
    p.fix(a, b, w)
    with p.case(eq(a, b)):
        p.have(eq(w * a + (1 - w) * b, a) & eq(g(a), g(b)))
    for weight, end in ((0, b), (1, a)):
        with p.case(eq(w, weight)):
            p.have(eq(w * a + (1 - w) * b, end))
    p.show(by=[p.at(strictly_convex(g), a, b, w), p.at(strictly_convex(g), b, a, 1 - w)])


@lemma("analysis.exp-convex", then=tangent_slopes(exp, exp) & strictly_convex(exp))
def exp_convex(p: Proof) -> None:
    """The exponential lies strictly above its tangents."""
    with p.proving(forall([t, u], exp(u) > exp(t) + exp(t) * (u - t), where=ne(u, t))):
        above = p.use(exp_above_tangent(t=u - t))
        p.show(by=[exp_sum(s=t, t=u - t), exp_positive(), p.times(above, exp(t))])
    p.use(strict_tangents(g=exp, h=exp))


@lemma("analysis.exp-derivative", then=has_derivative(exp, t, exp(t)))
def exp_derivative(p: Proof) -> None:
    """The exponential is its own derivative."""
    positive = p.use(exp_positive())
    with p.proving(forall(u, abs(exp(t + u) - exp(t)) <= 2 * exp(t) * abs(u), where=abs(u) < HALF)):
        p.show(by=[p.use(exp_near_zero(t=u)), exp_sum(s=t, t=u), positive], only=True)
    p.use(derivative_from_tangents(g=exp, h=exp, r=HALF, c=2 * exp(t)), by=exp_convex)


@lemma("analysis.exp-vanishes", then=limit_at_minus_infinity(exp, 0))
def exp_vanishes(p: Proof) -> None:
    """The exponential vanishes at −∞."""
    p.fix(epsilon)
    p.take(log(epsilon) - 1)
    p.fix(t)
    p.show(by=[exp_increasing(s=t, t=log(epsilon)), exp_log(t=epsilon), exp_positive()])
