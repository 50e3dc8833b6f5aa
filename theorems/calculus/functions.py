"""The derivatives of the elementary functions. For log, atan, erf, sin and cos the inequality
checker bounds the remainder. The others are made of exp and log."""

from theorems.analysis.notions import has_derivative
from theorems.analysis.powers import power_exp
from theorems.analysis.strict_convexity import exp_derivative
from theorems.analysis.tangents import derivative_from_remainder
from theorems.calculus.rules import composition_rule, constant, identity, locally, product_rule
from theorems.symbols import a, b, g, h, s, t, u
from verify.logic import Proof, Q, Term, atan, calculus, cos, cosh, eq, erf, exp, forall, lam, lemma
from verify.logic import log, pi, power, sin, sinh, sqrt, tanh


def _by_remainder(p: Proof, bend: Term, reach: Term, *domain: Term) -> None:
    """Within the reach, the tangent misses the graph by at most bend·u²."""
    _, function, _, slope = p.goal.args
    p.have(bend > 0)
    error = function(t + u) - function(t) - slope * u
    with p.proving(forall(u, abs(error) <= bend * u**2, where=abs(u) < reach)):
        step = p.let(s, t + u)
        gap = function(s) - function(t) - slope * (s - t)
        sides = [p.inequality(side <= bend * (s - t) ** 2, where=domain) for side in (gap, -gap)]
        p.show(by=[step, *sides], only=True)
    p.use(derivative_from_remainder(g=function, d=slope, r=reach, c=bend))


@lemma("calculus.log", given=t > 0, then=has_derivative(log, t, 1 / t))
def log_derivative(p: Proof) -> None:
    """The derivative of the logarithm."""
    _by_remainder(p, 2 / t**2, t / 2, t > 0, s > t / 2)


@lemma("calculus.atan", then=has_derivative(atan, t, 1 / (1 + t**2)))
def atan_derivative(p: Proof) -> None:
    """The derivative of the inverse tangent."""
    _by_remainder(p, Q(1), Q(1))


@lemma("calculus.erf", then=has_derivative(erf, t, 2 * exp(-(t**2)) / sqrt(pi)))
def erf_derivative(p: Proof) -> None:
    """The derivative of the error function."""
    _by_remainder(p, Q(1), Q(1))


@lemma("calculus.sin", then=has_derivative(sin, t, cos(t)))
def sin_derivative(p: Proof) -> None:
    """The derivative of the sine."""
    _by_remainder(p, Q(1), Q(1))


@lemma("calculus.cos", then=has_derivative(cos, t, -sin(t)))
def cos_derivative(p: Proof) -> None:
    """The derivative of the cosine."""
    _by_remainder(p, Q(1), Q(1))


def _by_formula(p: Proof, formula: Term, *, positive: bool = False) -> None:
    """The function equals a formula in s: everywhere, or for positive s."""
    _, function, _, slope = p.goal.args
    gate, rate = (lam(s, s), 1) if positive else (lam(s, 1), 0)
    p.use(identity() if positive else constant(c=1))
    calculus(p, has_derivative(lam(s, formula), t, slope), where=gate(t) > 0)
    with p.proving(forall(s, eq(function(s), formula), where=gate(s) > 0)):
        p.inequality(p.goal, where=gate(s) > 0)
    p.use(locally(F=function, g=lam(s, formula), h=gate, a=slope, b=rate))


@lemma("calculus.sqrt", given=t > 0, then=has_derivative(sqrt, t, 1 / (2 * sqrt(t))))
def sqrt_derivative(p: Proof) -> None:
    """The derivative of the square root."""
    _by_formula(p, exp(log(s) / 2), positive=True)


@lemma("calculus.cosh", then=has_derivative(cosh, t, sinh(t)))
def cosh_derivative(p: Proof) -> None:
    """The derivative of the hyperbolic cosine."""
    _by_formula(p, (exp(s) + exp(-s)) / 2)


@lemma("calculus.sinh", then=has_derivative(sinh, t, cosh(t)))
def sinh_derivative(p: Proof) -> None:
    """The derivative of the hyperbolic sine."""
    _by_formula(p, (exp(s) - exp(-s)) / 2)


@lemma("calculus.tanh", then=has_derivative(tanh, t, 1 - tanh(t) ** 2))
def tanh_derivative(p: Proof) -> None:
    """The derivative of the hyperbolic tangent."""
    _by_formula(p, sinh(s) / cosh(s))


_power = lam(s, power(g(s), h(s)))
_rate = b * log(g(t)) + h(t) * (1 / g(t) * a)


@lemma(
    "calculus.power",
    given=[has_derivative(g, t, a), has_derivative(h, t, b), g(t) > 0],
    then=has_derivative(_power, t, _power(t) * _rate),
)
def power_rule(p: Proof) -> None:
    """The derivative of a power with a positive base."""
    logarithm, exponent = lam(s, log(g(s))), lam(s, h(s) * log(g(s)))
    p.use(log_derivative(t=g(t)))
    p.use(composition_rule(g=log, h=g, a=1 / g(t), b=a))
    p.use(product_rule(g=h, h=logarithm, a=b, b=1 / g(t) * a))
    p.use(exp_derivative(t=exponent(t)))
    p.use(composition_rule(g=exp, h=exponent, a=exp(exponent(t)), b=_rate))
    with p.proving(forall(s, eq(_power(s), exp(exponent(s))), where=g(s) > 0)):
        p.use(power_exp(t=g(s), s=h(s)))
    p.use(locally(F=_power, g=lam(s, exp(exponent(s))), h=g, a=exp(exponent(t)) * _rate, b=a))
    p.show(by=power_exp(t=g(t), s=h(t)))
