"""How fast the radius of regularised boosting may grow, for the two usual costs."""

from theorems.analysis import naturals
from theorems.analysis.derivatives import chain_rule, derivative_quadratic, derivative_unique
from theorems.analysis.elementary import exp_increasing, exp_log, exp_positive, exp_sum, exp_tangent
from theorems.analysis.elementary import exp_zero, square_root
from theorems.analysis.notions import has_derivative, tends_to
from theorems.analysis.powers import power_exp
from theorems.analysis.strict_convexity import exp_derivative
from theorems.losses.logistic import logistic_derivative, logistic_slope
from theorems.losses.named import logistic
from theorems.sources import LUGOSI_VAYATIS, dhillon, several
from theorems.symbols import HALF, a, b, c, epsilon, g, h, m, n, r, s, t, u
from verify.logic import Proof, Term, between, eq, exp, forall, iff, implies, lam, lemma, log
from verify.logic import maximum, power, sqrt, together, variables
from verify.search.tactics.hints import Hint

SOURCE = several(dhillon("§3.2, (17)–(19)"), LUGOSI_VAYATIS)
kappa, C = variables("kappa C")
noise = sqrt(log(n) / n)


@lemma(
    "analysis.root-log-over-n",
    given=n >= 3,
    then=(log(n) >= 1) & between(exp(-log(n) / 2), noise, log(n) * exp(-log(n) / 2)),
)
def noise_size(p: Proof) -> None:
    """√(log n / n) lies between 1/√n and log n/√n."""
    large, half = p.inequality(log(n) >= 1, where=n >= 3), exp(-log(n) / 2)
    root = p.inequality(eq(half**2 * n, 1), where=n >= 3)
    square = p.have(eq(log(n) / n, log(n) * half**2), by=[root, n >= 3], only=True)
    p.have(log(n) / n >= 0, by=[large, n >= 3], only=True)
    hints = [p.use(square_root(t=log(n) / n)), square, large, exp_positive(t=-log(n) / 2)]
    p.show(by=hints, only=True)


_comparable = forall(
    n, between(c * exp(kappa * log(n)), g(n), C * log(n) * exp(kappa * log(n))), where=n >= 3
)
_term, _decay = lam(n, g(n) * noise), exp((kappa - HALF) * log(n))


@lemma(
    "consistency.growth-between",
    given=[c > 0, _comparable, n >= 3],
    then=(log(n) >= 1) & between(c * _decay, _term(n), C * log(n) ** 2 * _decay),
)
def growth_between(p: Proof) -> None:
    """Up to logarithms, n^κ·√(log n / n) is n^(κ − ½)."""
    up, down = kappa * log(n), -log(n) / 2
    product = p.have(eq(_decay, exp(up) * exp(down)), by=exp_sum(s=up, t=down), only=True)
    sizes: list[Hint] = [p.use(noise_size()), p.use(p.at(_comparable, n)), c > 0]
    signs: list[Hint] = [exp_positive(t=up), exp_positive(t=down)]
    p.have(c * _decay <= _term(n), by=[product, *sizes, *signs], only=True)
    p.have(_term(n) <= C * log(n) ** 2 * _decay, by=[product, *sizes, *signs], only=True)


@lemma(
    "analysis.exp-beats-square",
    given=[b > 0, t > 0, epsilon > 0, b**3 * epsilon * t > 2 * abs(C)],
    then=C * t**2 * exp(-b * t) < epsilon,
)
def exp_beats_square(p: Proof) -> None:
    """t²·e^(−bt) is eventually small."""
    scaled = p.let(u, b * t)
    p.have(u > 0, by=[scaled, b > 0, t > 0], only=True)
    cubic = p.inequality(u**3 * exp(-u) <= 2, where=u > 0)
    p.have(eq(exp(-b * t), exp(-u)))
    value = p.let(r, t**2 * exp(-b * t))
    speed = p.let(s, b**3 * t)
    hints: list[Hint] = [
        cubic,
        value,
        speed,
        scaled,
        eq(exp(-b * t), exp(-u)),
        exp_positive(t=-u),
        b > 0,
        t > 0,
    ]
    small = p.have((r * s <= 2) & (r >= 0) & (s > 0), by=hints, only=True)
    far = p.have(epsilon * s > 2 * abs(C), by=[speed, b**3 * epsilon * t > 2 * abs(C)], only=True)
    p.show(by=[p.have(C * r < epsilon, by=[small, far, epsilon > 0], only=True), value], only=True)


@lemma(
    "consistency.growth-threshold",
    given=[c > 0, _comparable],
    then=iff(tends_to(_term, 0), kappa < HALF),
)
def growth_threshold(p: Proof) -> None:
    """If g(n) is n^κ up to a logarithm, g(n)·√(log n / n) tends to 0 exactly when κ < ½."""
    with p.proving(implies(kappa < HALF, tends_to(_term, 0)), fix=[epsilon]):
        rate = p.let(b, HALF - kappa)
        positive = p.have(b**3 * epsilon > 0, by=[b > 0, epsilon > 0], only=True)
        far = p.obtain(
            s, eq(b**3 * epsilon * s, 2 * abs(C)), witness=[2 * abs(C) / (b**3 * epsilon)]
        )
        p.take(maximum(3, exp(s) + 1))
        p.fix(n)
        sizes = p.use(growth_between())
        late = p.have(s < log(n), by=[exp_increasing(t=log(n)), exp_log(t=n)])
        p.have(b**3 * epsilon * log(n) > 2 * abs(C), by=[far, late, positive], only=True)
        small = p.use(exp_beats_square(t=log(n)))
        same = p.have(eq(exp(-b * log(n)), _decay), by=rate, only=True)
        above = p.have(c * _decay > 0, by=[c > 0, exp_positive(t=_decay.args[1])], only=True)
        p.show(by=[sizes, small, same, above], only=True)
    with p.proving(implies(tends_to(_term, 0), kappa < HALF)):
        late = p.obtain(m, p.at(tends_to(_term, 0), c))
        p.obtain(n, naturals.archimedean(b=maximum(m, 3)))
        sizes, small = p.use(growth_between()), p.use(late(n))
        p.show(by=[sizes, small, c > 0, exp_tangent(t=_decay.args[1])], only=True)


def slow_enough(radius: Term) -> Term:
    """The growth condition, for the radii λ(n) and a cost with derivative h."""
    return tends_to(lam(n, radius * h(radius) * noise), 0)


@lemma(
    "consistency.growth-exponential",
    given=[kappa > 0, forall(t, has_derivative(exp, t, h(t)))],
    then=iff(slow_enough(kappa * log(n)), kappa < HALF),
)
def growth_exponential(p: Proof) -> None:
    """For the exponential cost and the radii κ·log n, the condition holds exactly when κ < ½."""
    radius = kappa * log(n)
    size = lam(n, radius * h(radius))
    with p.proving(lam([g, c, C], _comparable)(size, kappa, kappa)):
        slope = p.use(
            derivative_unique(g=exp, t=radius, a=h(radius), b=exp(radius)),
            by=exp_derivative(t=radius),
        )
        large = p.have(log(n) >= 1, by=noise_size())
        p.show(by=[slope, large, kappa > 0, exp_positive(t=radius)], only=True)
    p.use(growth_threshold(g=size, c=kappa, C=kappa))


_bits = lam(t, log(1 + exp(t)) / log(2))


@lemma(
    "consistency.bits-slope", given=[has_derivative(_bits, t, a), t >= 0], then=between(HALF, a, 2)
)
def bits_slope(p: Proof) -> None:
    """To the right of 0, the slope of log₂(1 + eᵗ) lies between ½ and 2."""
    scale = p.inequality(log(2) > HALF), p.inequality(log(2) < 1)
    mirror, inner = lam(s, -s), lam(b, logistic_slope)(1, -t)
    p.use(derivative_quadratic(F=mirror, a=0, b=-1, c=0, d=-1))
    p.use(logistic_derivative(b=1, t=-t))
    with p.proving(forall(s, eq(_bits(s), 1 / log(2) * logistic(1, -s)))):
        p.show(by=scale, only=True)
    slope = 1 / log(2) * inner * -1
    p.use(chain_rule(F=_bits, g=logistic(1), h=mirror, a=inner, b=-1, c=1 / log(2), d=slope))
    value = p.use(derivative_unique(g=_bits, b=slope))
    small = p.have(exp(1 * -t) <= 1, by=[exp_increasing(s=0, t=1 * -t), exp_zero])
    p.show(by=[value, small, exp_positive(t=1 * -t), *scale], only=True)


@lemma(
    "consistency.growth-logistic",
    given=[kappa > 0, forall(t, has_derivative(_bits, t, h(t)))],
    then=iff(slow_enough(power(n, kappa)), kappa < HALF),
)
def growth_logistic(p: Proof) -> None:
    """For the cost log₂(1 + eᵗ) and the radii n^κ, it likewise holds exactly when κ < ½."""
    radius = power(n, kappa)
    size = lam(n, radius * h(radius))
    with p.proving(lam([g, c, C], _comparable)(size, HALF, 2)):
        value = p.use(power_exp(t=n, s=kappa))
        positive = p.have(radius > 0, by=exp_positive(t=kappa * log(n)))
        slope, large = (
            p.use(bits_slope(t=radius, a=h(radius))),
            p.have(log(n) >= 1, by=noise_size()),
        )
        p.show(by=[value, positive, slope, large], only=True)
    p.use(growth_threshold(g=size, c=HALF, C=2))


growth = together(
    "consistency.radius-growth",
    "How fast the radius λ(n) may grow, if λ·ℓ′(λ)·√(log n / n) is to tend to 0: as a logarithm for"
    " the exponential cost, and as a power for the logistic one. Here h is the derivative ℓ′.",
    [growth_exponential, growth_logistic],
    source=SOURCE,
)
