"""Smoothing a function by averaging it over Gaussian noise."""

from theorems.analysis.derivatives import chain_rule, derivative_frozen, derivative_linear
from theorems.analysis.derivatives import derivative_quadratic
from theorems.analysis.normal import ROOT, cdf_derivative, density_derivative, normal_cdf
from theorems.analysis.normal import normal_density, normal_inequality, normal_mean, normal_range
from theorems.analysis.normal import normal_steady, normal_tail
from theorems.analysis.notions import has_derivative, limit_at_infinity, limit_at_minus_infinity
from theorems.analysis.tangents import derivative_from_tangents, tangent_slopes
from theorems.losses.named import hinge
from theorems.smoothness.notions import lipschitz, smooth
from theorems.sources import lecture
from theorems.symbols import alpha, c, epsilon, r, s, t, u
from verify.logic import Proof, Q, all_of, between, cited, define, eq, forall, if_else, implies, lam
from verify.logic import lemma, maximum, minimum, together, variables
from verify.search.tactics.hints import Hint

(sigma,) = variables("sigma")
_scaled = lam(alpha, (1 - alpha) / sigma)
_ramp = lam(t, t * normal_cdf(t) + normal_density(t))  # the mean of (t + ξ)₊

mollified_hinge = define(
    "mollified_hinge",
    [sigma, alpha],
    (1 - alpha) * normal_cdf(_scaled(alpha)) + sigma * normal_density(_scaled(alpha)),
    "The closed form of the hinge's mean under Gaussian noise of standard deviation σ.",
    tex=r"\varphi_{\mathrm{hinge}, #1}(#2)",
)
_blurred = mollified_hinge(sigma)


@lemma(
    "smoothness.mollified-scale",
    given=sigma > 0,
    then=eq(_blurred(alpha), sigma * _ramp(_scaled(alpha))),
)
def mollified_scale(p: Proof) -> None:
    """σ only sets the scale."""
    p.have(eq(sigma * _scaled(alpha), 1 - alpha))
    p.show(
        by=[
            mollified_hinge,
            p.times(eq(sigma * _scaled(alpha), 1 - alpha), normal_cdf(_scaled(alpha))),
        ]
    )


@lemma(
    "smoothness.mollified-mean",
    given=sigma > 0,
    then=normal_mean(lam(t, hinge(alpha + sigma * t)), _blurred(alpha)),
)
def mollified_mean(p: Proof) -> None:
    """The closed form is the mean of the hinge at α + σξ, for a standard normal ξ."""
    p.idea("The hinge vanishes once the noise passes a point c.")
    p.let(c, _scaled(alpha))
    kink = p.have(eq(sigma * c, 1 - alpha))
    p.idea(
        "Up to c, the integrand has an antiderivative in the normal distribution and its density."
        " Beyond c, hold that constant."
    )
    rising = lam(t, (1 - alpha) * normal_cdf(t) + sigma * normal_density(t))
    integral = lam(t, rising(minimum(t, c)))
    weighted = hinge(alpha + sigma * t) * normal_density(t)
    with p.proving(forall(t, has_derivative(integral, t, weighted))) as derivative:
        slope = (1 - alpha - sigma * t) * normal_density(t)
        p.use(cdf_derivative())
        p.use(density_derivative())
        parts = {
            "g": normal_cdf,
            "h": normal_density,
            "r": normal_density(t),
            "m": -t * normal_density(t),
        }
        p.use(derivative_linear(F=rising, a=1 - alpha, b=sigma, d=slope, **parts))
        cut = eq(weighted, if_else(t < c, slope, 0))
        for fact in (cut, ~eq(t, c) | eq(slope, 0)):
            p.have(fact, by=[kink, sigma > 0], only=True)
        p.use(derivative_frozen(g=rising, d=slope, a=weighted))
    p.idea("The antiderivative tends to 0 at −∞, and equals the closed form from c on.")
    with p.proving(limit_at_minus_infinity(integral, 0), fix=[epsilon]) as start:
        first = p.obtain(r, normal_tail(c=1 - alpha, epsilon=epsilon / 2))
        second = p.obtain(s, normal_tail(c=sigma, epsilon=epsilon / 2))
        p.take(minimum(r, s))
        p.fix(t)
        p.show(by=[p.use(first(minimum(t, c))), p.use(second(minimum(t, c)))], only=True)
    with p.proving(limit_at_infinity(integral, _blurred(alpha)), fix=[epsilon]) as end:
        p.take(c)
        p.fix(t)
        p.have(eq(minimum(t, c), _scaled(alpha)))
        same = p.rewrite(integral(t), p.have(eq(minimum(t, c), _scaled(alpha))))
        p.show(by=[same, mollified_hinge, epsilon > 0], only=True)
    p.show(witness=[integral], by=[derivative, start, end], only=True)


@lemma("analysis.normal-ramp-derivative", then=has_derivative(_ramp, t, normal_cdf(t)))
def ramp_derivative(p: Proof) -> None:
    """The derivative of t·Φ(t) + Φ′(t) is Φ(t)."""
    with p.proving(tangent_slopes(_ramp, normal_cdf), fix=[s, u]):
        normal_inequality(p, p.goal)
    positive = p.inequality(ROOT > 0)
    change = abs(normal_cdf(t + u) - normal_cdf(t)) <= 1 / ROOT * abs(u)
    with p.proving(forall(u, change, where=abs(u) < 1)):
        p.show(by=[normal_steady(u=t + u), normal_steady(t=t + u, u=t), positive], only=True)
    p.use(derivative_from_tangents(g=_ramp, h=normal_cdf, r=1, c=1 / ROOT))


_slope = lam(alpha, -normal_cdf(_scaled(alpha)))
_curvature = normal_density(_scaled(alpha)) / sigma


@lemma(
    "smoothness.mollified-derivatives",
    given=sigma > 0,
    then=all_of(
        has_derivative(_blurred, alpha, _slope(alpha)),
        has_derivative(_slope, alpha, _curvature),
        between(0, _curvature, 1 / (sigma * ROOT)),
    ),
)
def mollified_derivatives(p: Proof) -> None:
    """Its second derivative is Φ′((1 − α)/σ)/σ, which is at most 1/(σ√(2π))."""
    at, rate, positive = _scaled(alpha), -1 / sigma, sigma > 0
    with p.proving(forall(s, eq(_scaled(s), 0 * s**2 + rate * s + 1 / sigma))):
        p.show(by=positive, only=True)
    p.use(derivative_quadratic(F=_scaled, a=0, b=rate, c=1 / sigma, t=alpha, d=rate))
    p.use(ramp_derivative(t=at))
    p.use(cdf_derivative(t=at))
    with p.proving(forall(s, eq(_blurred(s), sigma * _ramp(_scaled(s))))):
        p.use(mollified_scale(alpha=s))
    for whole, outer, inner, factor, slope in (
        (_blurred, _ramp, normal_cdf(at), sigma, _slope(alpha)),
        (_slope, normal_cdf, normal_density(at), Q(-1), _curvature),
    ):
        p.have(eq(slope, factor * inner * rate), by=positive, only=True)
        p.use(chain_rule(F=whole, g=outer, h=_scaled, t=alpha, a=inner, b=rate, c=factor, d=slope))
    p.have(between(0, _curvature, 1 / (sigma * ROOT)), by=[normal_range(t=at), positive], only=True)


@lemma("smoothness.mollified-smooth", given=sigma > 0, then=smooth(_blurred, 1 / (sigma * ROOT)))
def mollified_smooth(p: Proof) -> None:
    """So it is smooth with that constant, which is below the general bound 1/σ."""
    positive = p.inequality(ROOT > 0)
    with p.proving(lipschitz(_slope, 1 / (sigma * ROOT)), fix=[s, t]):
        first, second = _scaled(s), _scaled(t)
        rate = p.let(c, 1 / (sigma * ROOT))
        for low, high, ahead, behind in ((first, second, s, t), (second, first, t, s)):
            with p.case(behind <= ahead):
                p.have(low <= high, by=[sigma > 0, behind <= ahead], only=True)
                scaled = eq((high - low) / ROOT, c * (ahead - behind))
                p.have(scaled, by=[rate, positive, sigma > 0], only=True)
                width = p.have(eq(abs(s - t), ahead - behind), by=behind <= ahead, only=True)
                steady = p.use(normal_steady(t=low, u=high))
                p.show(by=[steady, scaled, width, rate], only=True)
    with p.proving(forall(t, has_derivative(_blurred, t, _slope(t)))):
        p.use(mollified_derivatives(alpha=t))
    p.show(witness=[_slope])


_lift = _ramp(t) - maximum(t, 0)


@lemma("analysis.normal-ramp-gap", then=between(0, _lift, 1 / ROOT) & eq(_ramp(0), 1 / ROOT))
def ramp_gap(p: Proof) -> None:
    """t·Φ(t) + Φ′(t) lies above t₊, by the most at 0."""
    for relation, side in (
        (_ramp(t) >= 0, t <= 0),
        (_ramp(t) <= 1 / ROOT, t <= 0),
        (_ramp(t) - t >= 0, t >= 0),
        (_ramp(t) - t <= 1 / ROOT, t >= 0),
    ):
        with p.proving(implies(side, relation)):
            normal_inequality(p, relation, side)
    normal_inequality(p, eq(_ramp(0), 1 / ROOT))


_gap = lam(alpha, _blurred(alpha) - hinge(alpha))


@lemma(
    "smoothness.mollified-gap",
    given=sigma > 0,
    then=between(0, _gap(alpha), sigma / ROOT) & eq(_gap(1), sigma / ROOT),
)
def mollified_gap(p: Proof) -> None:
    """It lies above the hinge. The gap is largest at the kink, where it is σ/√(2π)."""
    positive: list[Hint] = [p.inequality(ROOT > 0), sigma > 0]
    at = _scaled(alpha)
    lift = p.let(r, lam(t, _lift)(at))
    kink = p.have(eq(hinge(alpha), sigma * maximum(at, 0)), by=positive, only=True)
    value = p.have(eq(_gap(alpha), sigma * r), by=[p.use(mollified_scale()), kink, lift], only=True)
    sizes = p.have(between(0, r, 1 / ROOT), by=[ramp_gap(t=at), lift], only=True)
    p.have(between(0, _gap(alpha), sigma / ROOT), by=[value, sizes, *positive], only=True)
    top = p.rewrite(
        p.use(mollified_scale(alpha=1)), p.have(eq(_scaled(1), 0), by=positive, only=True)
    )
    peak = p.have(eq(_ramp(0), 1 / ROOT), by=ramp_gap(t=0), only=True)
    p.have(eq(_gap(1), sigma / ROOT), by=[top, peak, *positive], only=True)


hinge_mollified = together(
    "smoothness.mollified-hinge",
    "Under Gaussian noise the hinge becomes uΦ(u/σ) + σΦ′(u/σ), where u = 1 − α. Both the"
    " smoothness constant and the gap are smaller than the general bounds, by a factor of √(2π).",
    [mollified_mean, mollified_derivatives, mollified_smooth, mollified_gap],
    source=lecture("§1"),
)
mollification = cited(
    "smoothness.mollification",
    """Let f be L-Lipschitz on ℝ^d, and let g(w) be the mean of f(w + ξ) for normal noise ξ with
    mean 0 and covariance σ²I. Then g is (L/σ)-smooth, and is within Lσ√d of f everywhere. If f is
    convex, then g is convex too and lies above f.""",
    source=lecture("§1"),
    consequences=[hinge_mollified],
)
