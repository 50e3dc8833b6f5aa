"""Two boundary cases of the theorem on the invertibility of α*."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.naturals import archimedean, discrete, nonnegative, successor, zero
from theorems.analysis.notions import convex, natural, sup, unit
from theorems.analysis.tangents import convex_from_tangents, derivative_from_remainder
from theorems.analysis.tangents import tangent_slopes
from theorems.analysis.turning import left_slope_value, right_slope_value
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import calibrated, conditional_risk, loss, minimiser
from theorems.losses.method import falls_at_zero
from theorems.losses.named import squared_hinge
from theorems.losses.quadratic import of_squared_hinge
from theorems.probability.invertibility import invertibility
from theorems.probability.minimisers import gamma_claim, kinks
from theorems.probability.notions import constant_between, eta1, eta2, invertible, kink, setting
from theorems.probability.notions import up_to_alpha0
from theorems.probability.optimality import optimal_sign
from theorems.probability.thresholds import bottom_at
from theorems.sources import bartlett
from theorems.symbols import HALF, a, alpha, b, c, eta, k, n, phi, s, t, u, w
from verify.logic import Proof, Term, all_of, between, define, eq, exists, forall, if_else, implies
from verify.logic import lam, lemma, maximum, refutation, strictly_between

bent = define(
    "bent_squared_hinge",
    [alpha],
    maximum(1 - alpha, 0) ** 2 + maximum(-1 - alpha, 0),
    "The squared hinge, with a kink added at −1.",
    tex=r"\varphi_{\mathrm{bent}}(#1)",
    transparent=True,
)


@lemma("errata.bent-loss", then=all_of(loss(bent), convex(bent), calibrated(bent), kink(bent, -1)))
def bent_loss(p: Proof) -> None:
    """The bent squared hinge is convex and calibrated, and its slopes at −1 are −5 and −4."""
    slopes = lam(t, -2 * maximum(1 - t, 0) - if_else(t < -1, 1, 0))
    with p.proving(tangent_slopes(bent, slopes), fix=[t, u]):
        p.have(maximum(1 - u, 0) ** 2 >= maximum(1 - t, 0) ** 2 - 2 * maximum(1 - t, 0) * (u - t))
    p.use(convex_from_tangents(g=bent, h=slopes))
    p.use(derivative_from_remainder(g=bent, t=0, d=-2, r=1, c=1))
    p.use(falls_at_zero(phi=bent, d=-2))
    p.use(left_slope_value(g=bent, t=-1, d=-5, r=1, c=1))
    p.use(right_slope_value(g=bent, t=-1, d=-4, r=1, c=1))


@lemma(
    "errata.bent-minimiser",
    given=[strictly_between(0, eta, 1), minimiser(bent, eta, s)],
    then=eq(s, 2 * eta - 1),
)
def bent_minimiser(p: Proof) -> None:
    """Its only optimal score is 2η − 1."""
    risk, best = conditional_risk(bent, eta), 2 * eta - 1
    p.use(p.at(minimiser(bent, eta, s), best))
    p.have(eq(risk(best), 4 * eta * (1 - eta)))
    p.use(of_squared_hinge.h())
    with p.proving(conditional_risk(squared_hinge, eta, s) <= risk(s)):
        p.show(by=[p.times(eta, maximum(-1 - s, 0)), p.times(1 - eta, maximum(-1 - (-s), 0))])
    p.use(h_lower(phi=squared_hinge, alpha=s), by=of_squared_hinge.convex)
    p.use(minimiser_attains(phi=squared_hinge, alpha=s), by=of_squared_hinge.convex)
    p.use(of_squared_hinge.minimisers(alpha=s))


@refutation(
    "errata.invertibility-endpoint-kink",
    given=[*setting, kink(phi, t), up_to_alpha0(phi, t), up_to_alpha0(phi, -t)],
    then=exists(
        [eta1, eta2],
        eta1 >= 0,
        eta1 < eta2,
        eta2 <= 1,
        constant_between(phi, eta1, eta2),
        constant_between(phi, 1 - eta2, 1 - eta1),
    ),
    source=bartlett("Estimating Conditional Probabilities, part 4 of the theorem"),
    corrected_by=[kinks, gamma_claim],
)
def endpoint_kink(p: Proof) -> None:
    """As printed, each kink in the closed interval [−α₀, α₀] makes α* constant on an interval of
    η. That can fail at the two ends: this loss has α₀ = 1 and a kink at −1, yet α* = 2η − 1."""
    p.counterexample(phi=bent, t=-1)
    p.use(bent_loss())
    p.use(bottom_at(phi=bent, m=1))
    p.obtain(
        [eta1, eta2], all_of(eta1 >= 0, eta1 < eta2, eta2 <= 1, constant_between(bent, eta1, eta2))
    )
    shared = p.obtain(s, p.at(constant_between(bent, eta1, eta2)))
    for value in ((2 * eta1 + eta2) / 3, (eta1 + 2 * eta2) / 3):
        p.use(bent_minimiser(eta=value), by=shared(value))


node = define(
    "node",
    [s],
    (s <= 0) | exists(n, natural(n), eq(s * (n + 1), 1)),
    "s is at most 0, or is one of 1, 1/2, 1/3, ….",
)


def _tangent(s: Term | int, alpha: Term) -> Term:
    """The tangent at s of the squared loss."""
    return (1 - alpha) ** 2 - (alpha - s) ** 2


faceted = define(
    "faceted",
    [alpha],
    sup(node, lam(s, _tangent(s, alpha))),
    "The upper envelope of the tangents of (1 − α)² at the nodes. Its kinks accumulate at 0.",
    tex=r"\varphi_{\mathrm{faceted}}(#1)",
)


@lemma("errata.faceted-above", given=node(s), then=faceted(alpha) >= _tangent(s, alpha))
def faceted_above(p: Proof) -> None:
    """The faceted loss lies above each of its tangents."""
    p.use(over_reals.sup_upper(D=node, g=lam(u, _tangent(u, alpha)), b=(1 - alpha) ** 2))
    p.show(by=faceted)


@lemma(
    "errata.faceted-below",
    given=forall(s, _tangent(s, alpha) <= b, where=node(s)),
    then=faceted(alpha) <= b,
)
def faceted_below(p: Proof) -> None:
    """It lies below whatever they all do."""
    p.have(node(0), by=node)
    p.use(over_reals.sup_least(D=node, g=lam(u, _tangent(u, alpha)), s=0))
    p.show(by=faceted)


@lemma(
    "errata.faceted-bounds",
    then=all_of(
        maximum(0, 1 - 2 * alpha) <= faceted(alpha),
        faceted(alpha) <= (1 - alpha) ** 2,
        implies(alpha <= 0, eq(faceted(alpha), (1 - alpha) ** 2)),
    ),
)
def faceted_bounds(p: Proof) -> None:
    """It lies between (1 − 2α)₊ and the squared loss, which it equals for α ≤ 0."""
    p.have(exists(n, natural(n), eq(1 * (n + 1), 1)), by=zero, witness=[0])
    for point in (0, 1):
        p.use(faceted_above(s=point), by=node)
    p.use(faceted_below(b=(1 - alpha) ** 2))
    p.show(by=[faceted_above(s=alpha), node])


@lemma("errata.faceted-loss", then=all_of(loss(faceted), convex(faceted), calibrated(faceted)))
def faceted_loss(p: Proof) -> None:
    """It is convex, with slope −2 at 0, and so calibrated."""
    p.have(loss(faceted), by=faceted_bounds)
    with p.proving(convex(faceted), fix=[a, b, w]):
        chord, between_them = w * faceted(a) + (1 - w) * faceted(b), w * a + (1 - w) * b
        with p.proving(forall(s, _tangent(s, between_them) <= chord, where=node(s))):
            ends = [p.use(faceted_above(alpha=end)) for end in (a, b)]
            p.show(by=[p.times(w, ends[0]), p.times(1 - w, ends[1])])
        p.use(faceted_below(alpha=between_them, b=chord))
    p.use(derivative_from_remainder(g=faceted, t=0, d=-2, r=1, c=1), by=faceted_bounds)
    p.use(falls_at_zero(phi=faceted, d=-2))


@lemma(
    "errata.faceted-optimal",
    given=[
        node(s),
        t >= 0,
        eq(faceted(t), _tangent(s, t)),
        unit(eta),
        eq(eta * (1 - s), (1 - eta) * (1 + t)),
    ],
    then=minimiser(faceted, eta, t),
)
def faceted_optimal(p: Proof) -> None:
    """A score on the tangent at s is optimal for the η that balances the slopes at t and −t."""
    p.fix(u)
    here, there = p.use(faceted_above(alpha=u)), p.use(faceted_above(s=-t, alpha=-u), by=node)
    p.have(eq(faceted(-t), (1 + t) ** 2), by=faceted_bounds(alpha=-t))
    balance = p.times(eq(eta * (1 - s), (1 - eta) * (1 + t)), u - t)
    p.show(by=[p.times(eta, here), p.times(1 - eta, there), balance])


@lemma(
    "errata.faceted-kink",
    given=[natural(k), eq(a * (k + 2), 1), eq(b * (k + 1), 1), eq(2 * t, a + b)],
    then=all_of(
        node(a),
        node(b),
        a > 0,
        a < b,
        b <= 1,
        eq(faceted(t), _tangent(a, t)),
        eq(faceted(t), _tangent(b, t)),
    ),
)
def faceted_kink(p: Proof) -> None:
    """Halfway between two neighbouring nodes, it lies on both their tangents."""
    p.idea("No node lies strictly between the two, so no other node has a higher tangent here.")
    p.use(nonnegative(n=k))
    p.have((a > 0) & (a < b) & (b <= 1))
    p.have(exists(n, natural(n), eq(a * (n + 1), 1)), by=successor(n=k), witness=[k + 1])
    p.have(exists(n, natural(n), eq(b * (n + 1), 1)), witness=[k])
    p.have(node(a) & node(b), by=node)
    with p.proving(forall(s, _tangent(s, t) <= _tangent(a, t), where=node(s))):
        with p.proving(~strictly_between(a, s, b)):
            p.obtain(n, natural(n) & eq(s * (n + 1), 1), by=node(s))
            p.use(nonnegative())
            p.have(
                (k < n) & (n < k + 1),
                by=[
                    p.times(s < b, k + 1),
                    p.times(a < s, k + 2),
                    p.times(s, n - k),
                    p.times(s, n - k - 1),
                ],
            )
            p.show(by=discrete(m=k))
        p.show(by=p.times(s - a, s - b))
    p.idea("The function is the supremum of those tangents.")
    p.use(faceted_below(alpha=t, b=_tangent(a, t)))
    p.use(faceted_above(s=a, alpha=t))


@lemma(
    "errata.faceted-plateaus",
    given=c > 0,
    then=exists(eta, eta >= HALF, eta < HALF + c, ~invertible(faceted, eta)),
)
def faceted_plateaus(p: Proof) -> None:
    """Its plateaus come arbitrarily close to η = ½."""
    p.obtain(k, archimedean(b=1 / c))
    p.use(nonnegative(n=k))
    p.obtain([a, b], eq(a * (k + 2), 1) & eq(b * (k + 1), 1), witness=[1 / (k + 2), 1 / (k + 1)])
    p.let(t, (a + b) / 2)
    p.use(faceted_kink())
    p.have(b < c, by=[p.times(1 / c < k, c), p.times(b - c, k + 1)])
    for weight, point in ((eta1, a), (eta2, b)):
        balance = eq(weight * (1 - point), (1 - weight) * (1 + t))
        p.obtain(weight, balance & between(HALF, weight, 1), witness=[(1 + t) / (2 + t - point)])
        p.use(faceted_optimal(s=point, eta=weight))
    p.have(eta1 < HALF + b, by=p.times(eta1 - HALF, t - a))
    with p.proving(~invertible(faceted, eta1)):
        same = p.use(p.at(invertible(faceted, eta1), t, eta2))
        p.show(by=[p.times(same, 2 + t - b), p.times(eta1, a < b)])
    p.show(witness=[eta1])


_printed = all_of(
    between(0, b, HALF),
    forall(eta, invertible(phi, eta), where=strictly_between(b, eta, 1 - b)),
    implies(b > 0, exists(a, a < b, constant_between(phi, a, b))),
)


@refutation(
    "errata.invertibility-plateau",
    given=setting,
    then=exists(b, _printed),
    source=bartlett("Estimating Conditional Probabilities, parts 1 and 2 of the theorem"),
    corrected_by=[invertibility],
)
def plateau(p: Proof) -> None:
    """As printed, α* is invertible on some (β, 1 − β) and, if β > 0, constant on an interval that
    ends at β. That can fail with infinitely many kinks. Here they accumulate at 0, which forces
    β = ½, but the one optimal score for η = ½ is optimal for no other η."""
    p.counterexample(phi=faceted)
    p.use(faceted_loss())
    p.obtain(b, lam(phi, _printed)(faceted))
    with p.proving(~(b < HALF)):
        p.obtain(eta, faceted_plateaus(c=HALF - b))
    p.obtain(a, (a < b) & constant_between(faceted, a, b))
    shared = p.obtain(t, p.at(constant_between(faceted, a, b)))
    p.use(shared(HALF))
    bounds = [faceted_bounds(alpha=value) for value in (t, -t, 0)]
    p.have(eq(t, 0), by=[p.at(minimiser(faceted, HALF, t), 0), *bounds])
    p.use(optimal_sign(phi=faceted, eta=maximum(a, 0)), by=shared(maximum(a, 0)))
