"""The standard normal distribution, and means under it as improper integrals."""

from theorems.analysis.derivatives import chain_rule, derivative_quadratic
from theorems.analysis.notions import has_derivative, limit_at_infinity, limit_at_minus_infinity
from theorems.analysis.strict_convexity import exp_derivative
from theorems.analysis.tangents import derivative_from_remainder
from theorems.symbols import HALF, c, epsilon, g, m, r, s, t, u
from verify.logic import Fact, Proof, Term, all_of, define, eq, erf, exists, exp, forall, functions
from verify.logic import lam, lemma, minimum, pi, sqrt
from verify.search.tactics.hints import Hint

(A,) = functions("A")
ROOT = sqrt(2 * pi)
_DENSITY, _CDF = lam(t, exp(-(t**2) / 2) / ROOT), lam(t, (1 + erf(t / sqrt(2))) / 2)

normal_density = define(
    "normal_density", [t], _DENSITY(t), "The standard normal density.", tex=r"\Phi'(#1)"
)
normal_cdf = define(
    "normal_cdf", [t], _CDF(t), "The standard normal distribution function.", tex=r"\Phi(#1)"
)
normal_mean = define(
    "normal_mean",
    [g, m],
    exists(
        A,
        forall(t, has_derivative(A, t, g(t) * normal_density(t))),
        limit_at_minus_infinity(A, 0),
        limit_at_infinity(A, m),
    ),
    "The mean of g(t) for a standard normal t is m: an antiderivative of g·Φ′ rises by m along the"
    " whole line.",
    tex=r"\mathbb{E}_{#{1.var} \sim N(0, 1)}\left[#{1.body}\right] = #2",
)


def _spelt_out(term: Term) -> Term:
    if term.op == "apply" and term.args[0] in (normal_cdf, normal_density):
        return (_CDF if term.args[0] == normal_cdf else _DENSITY)(term.args[1])
    return Term(term.op, tuple(map(_spelt_out, term.args)), term.data) if term.args else term


def normal_inequality(p: Proof, formula: Term, *where: Term) -> Fact:
    """Prove a relation in Φ and Φ′ with the inequality prover."""
    plain = p.inequality(_spelt_out(formula), where=where)
    return p.have(formula, by=[plain, normal_cdf, normal_density], only=True)


@lemma(
    "analysis.normal-symmetric",
    then=eq(normal_cdf(-t), 1 - normal_cdf(t)) & eq(normal_density(-t), normal_density(t)),
)
def normal_symmetric(p: Proof) -> None:
    """The normal distribution is symmetric about 0."""
    for part in p.goal.args:
        normal_inequality(p, part)


@lemma(
    "analysis.normal-range",
    then=all_of(ROOT > 0, normal_cdf(t) >= 0, normal_density(t) > 0, normal_density(t) <= 1 / ROOT),
)
def normal_range(p: Proof) -> None:
    """Φ is nonnegative, and its density is positive and at most 1/√(2π)."""
    for part in p.goal.args:
        normal_inequality(p, part)


_rise = normal_cdf(u) - normal_cdf(t)


@lemma("analysis.normal-steady", given=t <= u, then=(_rise >= 0) & (_rise <= (u - t) / ROOT))
def normal_steady(p: Proof) -> None:
    """Φ rises, at a rate of at most 1/√(2π)."""
    for part in p.goal.args:
        normal_inequality(p, part, t <= u)


@lemma("analysis.normal-remainder", then=_rise - normal_density(t) * (u - t) <= (u - t) ** 2)
def normal_remainder(p: Proof) -> None:
    """Φ rises above a tangent by at most the square of the distance."""
    normal_inequality(p, p.goal)


@lemma("analysis.normal-cdf-derivative", then=has_derivative(normal_cdf, t, normal_density(t)))
def cdf_derivative(p: Proof) -> None:
    """The density is the derivative of Φ."""
    gap = normal_cdf(t + u) - normal_cdf(t) - normal_density(t) * u
    with p.proving(forall(u, abs(gap) <= 1 * u**2, where=abs(u) < 1)):
        mirrored = [
            normal_remainder(t=-t, u=-(t + u)),
            normal_symmetric(),
            normal_symmetric(t=t + u),
        ]
        same = p.have(eq(normal_density(-t) * u, normal_density(t) * u), by=normal_symmetric())
        p.show(by=[normal_remainder(u=t + u), *mirrored, same], only=True)
    p.use(derivative_from_remainder(g=normal_cdf, d=normal_density(t), r=1, c=1))


@lemma(
    "analysis.normal-density-derivative",
    then=has_derivative(normal_density, t, -t * normal_density(t)),
)
def density_derivative(p: Proof) -> None:
    """The derivative of the density."""
    exponent = lam(t, -(t**2) / 2)
    p.use(derivative_quadratic(F=exponent, a=-HALF, b=0, c=0, d=-t))
    p.use(exp_derivative(t=exponent(t)))
    positive = p.inequality(ROOT > 0)
    with p.proving(forall(s, eq(normal_density(s), 1 / ROOT * exp(exponent(s))))) as values:
        p.show(by=[normal_density, positive], only=True)
    slope = -t * normal_density(t)
    p.have(eq(slope, 1 / ROOT * exp(exponent(t)) * -t), by=values(t), only=True)
    p.use(
        chain_rule(
            F=normal_density, g=exp, h=exponent, a=exp(exponent(t)), b=-t, c=1 / ROOT, d=slope
        )
    )


_faint = (abs(c * normal_cdf(t)) < epsilon) & (abs(c * normal_density(t)) < epsilon)


@lemma("analysis.normal-tail", given=epsilon > 0, then=exists(m, forall(t, _faint, where=t <= m)))
def normal_tail(p: Proof) -> None:
    """Every multiple of Φ or of its density tends to 0 at −∞."""
    far = p.solve(r, eq(epsilon * r, -abs(c)))
    with p.proving(forall(t, _faint, where=t <= minimum(r - 1, -1))):
        p.use(normal_range())
        for value in (normal_cdf(t), normal_density(t)):
            fading = normal_inequality(p, value * -t <= 1, t <= -1)
            sizes: list[Hint] = [far, value >= 0, epsilon > 0, t < r, t <= -1]
            p.have(abs(c * value) < epsilon, by=[fading, *sizes], only=True)
    p.show(witness=[minimum(r - 1, -1)])
