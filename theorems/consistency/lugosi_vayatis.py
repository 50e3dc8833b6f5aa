"""Boosting over a slowly growing multiple of a convex hull is consistent, almost surely."""

from theorems.analysis import naturals
from theorems.analysis.convexity import derivative_is_slope, supporting_line
from theorems.analysis.elementary import square_root
from theorems.analysis.notions import has_derivative, natural
from theorems.analysis.strict_convexity import strictly_convex_is_convex
from theorems.analysis.subsequences import always, eventually
from theorems.analysis.sums import sum_empty, sum_step, total
from theorems.bayes.zero_one import excess_in_unit
from theorems.consistency.costs import cost_calibrated, regular_cost
from theorems.consistency.radius_growth import SOURCE, noise, slow_enough
from theorems.definitions import excess_phi_risk, excess_risk, posterior
from theorems.oracle.selection import f0, minimises
from theorems.oracle.variance import lipschitz_within
from theorems.psi.bound import excess_risk_bound
from theorems.psi.equivalence import small_psi
from theorems.sample.averages import sample_risk
from theorems.sample.convergence import for_large_n, grows
from theorems.sample.finite_class import B, L
from theorems.sample.notions import X, Y
from theorems.sample.probability import As, following, likely_trivial, likely_weaker, probably
from theorems.sample.sauer import vc_values
from theorems.sample.separable import lipschitz_spans, separable
from theorems.sample.vc_hull import hull, hull_bound, hull_finite, measurable_vc_class, radius
from theorems.sample.vc_hull import vc_hull
from theorems.separable.bounds import ell, mirrored
from theorems.symbols import P, b, c, d, delta, epsilon, eta_X, f, g, h, j, m, n, r, s, t, u
from verify.logic import Proof, claim, define, eq, exists, forall, functions, lam, lemma, log
from verify.logic import maximum, sqrt
from verify.search.tactics.hints import Hint

(radii,) = functions("rho")
_slopes = forall(t, has_derivative(ell, t, h(t)))
_tangents = forall([t, u], ell(u) >= ell(t) + h(t) * (u - t))

fails_summably = define(
    "fails_summably",
    [P, eta_X, As],
    exists(
        [g, b],
        always((g(n) >= 0) & probably(g(n), As(n))),
        forall(j, total(j, g) <= b, where=natural(j)),
    ),
    "The probabilities that As(n) fails on a sample of size n have a finite sum. By the lemma of"
    " Borel and Cantelli it then holds for all large n almost surely, however the samples are"
    " coupled.",
    tex=r"\sum_{n} \mathbb{P}_{(#1, #2)^{n}}[\neg\, #3(n)] < \infty",
)
_chance = lam(n, 1 / ((n + 1) * (n + 2)))
_in_the_end = eventually(lam(n, probably(_chance(n), As(n))))


@lemma("sample.summable", given=[posterior(eta_X), _in_the_end], then=fails_summably(P, eta_X, As))
def summable(p: Proof) -> None:
    """Probabilities that are in the end at most 1/(n + 1)(n + 2) have a finite sum."""
    late = p.obtain(m, p.at(_in_the_end))
    large = p.obtain(
        c, (c >= 1) & (c >= (m + 1) * (m + 2)), witness=[maximum(1, (m + 1) * (m + 2))]
    )
    bound = lam(n, c * _chance(n))
    p.take(bound, c)
    with p.proving(p.goal.args[0]):
        sign = p.use(naturals.nonnegative())
        p.have((bound(n) >= 0) & (_chance(n) <= bound(n)), by=[sign, c >= 1], only=True)
        with p.case(n < m):
            p.have(bound(n) >= 1, by=[sign, large, n < m], only=True)
            p.use(likely_trivial(delta=bound(n), A=As(n)))
        with p.case(n >= m):
            p.use(late(n))
            p.use(likely_weaker(s=_chance(n), A1=As(n), delta=bound(n), A=As(n)))
    telescopes = lam(j, eq(total(j, bound), c - c / (j + 1)))
    p.have(telescopes(0), by=sum_empty(g=bound), only=True)
    with p.proving(forall(j, telescopes(j + 1), where=[natural(j), telescopes(j)])):
        hints = [p.use(sum_step(n=j, g=bound)), p.use(naturals.nonnegative(n=j))]
        p.show(by=[*hints, telescopes(j)], only=True)
    with p.proving(p.goal.args[1]):
        hints = [p.use(naturals.induction(A=telescopes, n=j)), p.use(naturals.nonnegative(n=j))]
        p.show(by=[*hints, c >= 1], only=True)


@lemma(
    "consistency.cost-lipschitz",
    given=[*regular_cost, _slopes],
    then=lipschitz_within(mirrored, h(r), r),
)
def cost_lipschitz(p: Proof) -> None:
    """On [−r, r], the cost is steepest at r."""
    p.use(strictly_convex_is_convex(g=ell))
    with p.proving(_tangents) as tangent:
        p.use(p.at(_slopes, t))
        p.use(derivative_is_slope(g=ell, d=h(t)))
        p.use(supporting_line(g=ell, d=h(t)))
    rises = p.at(regular_cost[2])
    sign = p.have(h(r) >= 0, by=[tangent(r, r - 1), rises(r - 1, r)], only=True)
    step = (ell(s) <= ell(t)) & (ell(t) - ell(s) <= h(r) * (t - s))
    with p.proving(forall([s, t], step, where=[s <= t, t <= r])) as one_way:
        hints: list[Hint] = [tangent(t, r), tangent(r, t), t <= r, p.times(h(r) - h(t), r - t)]
        order = p.have(h(t) <= h(r), by=hints, only=True)
        hints = [tangent(t, s), rises(s, t), order, s <= t, p.times(order, t - s)]
        p.show(by=hints, only=True)
    with p.proving(lipschitz_within.unfolded(mirrored, h(r), r).args[1]) as both:
        p.show(by=[one_way(-s, -t), one_way(-t, -s), abs(s) <= r, abs(t) <= r], only=True)
    p.show(by=[both, sign, lipschitz_within], only=True)


@lemma(
    "analysis.root-below-noise",
    given=[n >= 3, c >= 0, t >= 0, t <= c**2 * log(n)],
    then=sqrt(t / n) <= c * noise,
)
def below_noise(p: Proof) -> None:
    """Roots keep their order."""
    p.inequality(log(n) >= 0, where=n >= 3)
    p.show(by=[square_root(t=t / n), square_root(t=log(n) / n)])


_bound = lam([L, B, delta], hull_bound)(L, 2 * L * radius, _chance(n))


@lemma(
    "consistency.hull-rate",
    given=[n >= 3, d >= 0, L >= 0, radius >= 0],
    then=_bound <= (2 * d + 6) * (radius * L * noise),
)
def hull_rate(p: Proof) -> None:
    """With δ about 1/n², the deviation over the hull is a multiple of λ·L·√(log n / n)."""
    logs = p.inequality(log(n + 1) >= 0, where=n >= 3), p.inequality(log(n) >= 0, where=n >= 3)
    near = p.inequality(log(n + 1) <= 2 * log(n), where=n >= 3)
    size, level = 2 * d * log(n + 1), log(2 * (n + 1) * (n + 2))
    products = [
        p.times(d, logs[0]),
        p.times(d, near),
        p.times(d - 1, d - 1),
        p.times((d - 1) ** 2, logs[1]),
    ]
    p.have(
        (size >= 0) & (size <= (d + 1) ** 2 * log(n)),
        by=[*logs, near, d >= 0, *products],
        only=True,
    )
    first = p.use(below_noise(t=size, c=d + 1))
    p.inequality(level >= 0, where=n >= 3)
    p.inequality(level <= 8 * log(n), where=n >= 3)
    second = p.use(below_noise(t=level / 2, c=2))
    for old, new in (
        (2 * (n + 1) * (n + 2), 2 / _chance(n)),
        (log(2 / _chance(n)) / 2 / n, log(2 / _chance(n)) / (2 * n)),
    ):
        second = p.rewrite(second, p.have(eq(old, new), by=n >= 3, only=True))
    scale = p.have(L * radius >= 0, by=[L >= 0, radius >= 0, p.times(L, radius)], only=True)
    products = [p.times(one, L * radius) for one in (first, second)]
    p.show(by=[first, second, scale, *products], only=True)


_surrogate, _error = excess_phi_risk(mirrored, P, eta_X), excess_risk(P, eta_X)
_hull = lam(radius, hull)
_separable = forall(radius, separable(P, hull), where=radius > 0)
_has_good = lam(radius, exists(f0, hull(f0), _surrogate(f0) < epsilon))
_rich = forall(
    epsilon, exists(m, forall(radius, _has_good(radius), where=radius >= m)), where=epsilon > 0
)
_fitted = minimises(f, sample_risk(mirrored, n, X, Y), _hull(radii(n)))
_near_bayes = lam([n, X, Y], forall(f, _error(f) <= epsilon, where=_fitted))


@claim(
    "consistency.lugosi-vayatis",
    given=[
        *(*regular_cost, _slopes, posterior(eta_X), *measurable_vc_class, _separable, _rich),
        *(grows(radii), slow_enough(radii(n)), epsilon > 0),
    ],
    then=fails_summably(P, eta_X, _near_bayes),
    source=SOURCE,
)
def lugosi_vayatis(p: Proof) -> None:
    """Let the cost ℓ be differentiable, strictly convex and strictly increasing, with ℓ(0) = 1 and
    the limit 0 at −∞, and let A(f) be the mean of ℓ(−Y f(X)). Let G be a class of ±1-valued
    functions with finite VC dimension, such that the infimum of A over λ times its convex hull
    tends to the optimal A as λ grows. Take radii ρ(n) that tend to ∞ while ρ·ℓ′(ρ)·√(log n / n)
    tends to 0. Then the risk of the empirical minimiser over ρ(n) times the hull tends to the Bayes
    risk almost surely (Lugosi and Vayatis). Here h is the derivative ℓ′. Each hull must have a
    countable dense part."""
    p.use(cost_calibrated())
    p.use(vc_values())
    dimension = p.use(naturals.nonnegative(n=d))
    # An excess A below r is enough. The approximation takes a quarter of it, and the fit a half.
    p.idea(
        "By ψ, a small enough excess φ-risk gives a small excess error. A large hull comes that"
        " close."
    )
    small = p.obtain(r, small_psi(phi=mirrored))
    good = p.obtain(c, p.at(_rich, r / 4))
    room = p.obtain(t, eq(t * (2 * d + 6), r / 4), witness=[r / 4 / (2 * d + 6)])
    p.have(t > 0, by=[room, dimension, r > 0, p.times(t, 2 * d + 6)], only=True)
    with p.proving(lam(As, _in_the_end)(_near_bayes)):
        late = p.at(slow_enough(radii(n)), t), p.at(grows(radii), maximum(c, 1))
        slow, large, _ = for_large_n(
            p, *late, p.have(eventually(lam(n, n >= 3)), witness=[3], only=True)
        )
        size, steep = radii(n), h(radii(n))
        at_size = {"lambda": size, "L": steep}
        p.have((size > 0) & (size >= 0) & (size >= c), by=large, only=True)
        p.have((_chance(n) > 0) & (_chance(n) < 1), by=n >= 3, only=True)
        p.use(cost_lipschitz(r=size))
        p.use(lipschitz_spans(phi=mirrored, L=steep, r=size))
        p.use(p.at(_separable, size))
        interval = {"a": mirrored(0) - steep * size, "B": 2 * steep * size}
        p.idea(
            "The hull of a VC class has a small uniform deviation, but for a chance that is"
            " summable in n."
        )
        found = p.use(vc_hull(phi=mirrored, delta=_chance(n), **at_size, **interval))
        rate = p.use(hull_rate(**at_size))
        bound = rate.formula.args[0]
        hints: list[Hint] = [
            rate,
            slow,
            room,
            dimension,
            p.times(2 * d + 6, t - size * steep * noise),
        ]
        enough = p.have(bound <= r / 4, by=hints, only=True)
        p.obtain(f0, good(size))
        p.idea("There the minimiser is nearly as good as the best member, and ψ bounds its error.")
        with following(p, found, p.goal):
            p.fix(f)
            seen = sample_risk(mirrored, n, X, Y)
            hints = [_fitted, _hull(size, f0)]
            best = p.have(_hull(size, f) & (seen(f) <= seen(f0)), by=hints, only=True)
            close = [p.use(p.at(found.formula.args[-1](X, Y), one)) for one in (f, f0)]
            p.use(hull_finite(phi=mirrored, **at_size))
            facts = [p.use(excess_risk_bound(phi=mirrored)), p.use(excess_in_unit()), best, enough]
            p.show(by=[*facts, *close, _surrogate(f0) < r / 4, r > 0, small(_error(f))], only=True)
    p.idea("The chances of failure have a finite sum, so almost surely only finitely many n fail.")
    p.use(summable(As=_near_bayes))
