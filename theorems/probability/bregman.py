"""The slope of H, and the excess φ-risk as a Bregman divergence."""

from theorems.analysis.continuity import convex_continuous, rising_outwards
from theorems.analysis.notions import continuous_on, convex, expectation, has_derivative, integrable
from theorems.analysis.notions import unit
from theorems.bayes.surrogate import excess_is_mean
from theorems.calibration.minimisers import minimiser_attains, risk_convex
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import H, conditional_risk, excess_phi_risk, finite_risk, loss, minimiser
from theorems.definitions import posterior
from theorems.probability.existence import least_optimal
from theorems.probability.notions import SOURCE, H_slope, bregman, eta_hat, invertible, setting
from theorems.sources import ZHANG, several
from theorems.symbols import RANDOM, P, a, b, c, d, delta, epsilon, eta, eta_X, f, g, phi, r, s, t
from theorems.symbols import u, x
from verify.logic import Proof, all_of, eq, exists, forall, if_else, iff, implies, lam, lemma
from verify.logic import minimum, ne, some, strictly_between, together, variables

_inner, _best = strictly_between(0, eta_hat, 1), minimiser(phi, eta_hat, t)
_tilt = phi(t) - phi(-t)
_differentiable = exists(d, has_derivative(H(phi), eta_hat, d))


@lemma(
    "probability.touching-line",
    given=[loss(phi), unit(eta_hat), _best, unit(eta)],
    then=all_of(
        H(phi, eta) <= conditional_risk(phi, eta, t),
        eq(conditional_risk(phi, eta, t), H(phi, eta_hat) + _tilt * (eta - eta_hat)),
    ),
)
def touching_line(p: Proof) -> None:
    """As a function of η, the risk of a score that is optimal at η̂ is a line above H that touches
    it at η̂."""
    p.show(by=[h_lower(alpha=t), minimiser_attains(eta=eta_hat, alpha=t)])


@lemma(
    "analysis.supergradient-is-derivative",
    given=[has_derivative(g, t, d), r > 0, forall(u, g(t + u) <= g(t) + c * u, where=abs(u) <= r)],
    then=eq(d, c),
)
def supergradient_is_derivative(p: Proof) -> None:
    """A line that touches a function from above, where it is differentiable, is its tangent."""
    above = p.have(forall(u, g(t + u) <= g(t) + c * u, where=abs(u) <= r))
    p.by_contradiction()
    p.let(epsilon, abs(d - c) / 2)
    p.obtain(delta, p.at(has_derivative(g, t, d), epsilon))
    p.let(s, minimum(r, delta / 2))
    for side in (1, -1):
        with p.proving(~(side * (d - c) > 0)):
            p.have(abs(g(t + side * s) - g(t) - d * (side * s)) <= epsilon * s)
            p.use(above(side * s))
            p.show(by=[p.times(s, epsilon), p.times(s, eq(2 * epsilon, side * (d - c)))])


@lemma(
    "probability.slope-of-h",
    given=[loss(phi), _inner, _best, _differentiable],
    then=eq(H_slope(phi, eta_hat), _tilt),
)
def slope_of_h(p: Proof) -> None:
    """Where H is differentiable, its derivative is φ(t) − φ(−t) for any optimal score t."""
    slope = H_slope(phi, eta_hat)
    p.have(has_derivative(H(phi), eta_hat, some(d, has_derivative(H(phi), eta_hat, d))))
    p.have(has_derivative(H(phi), eta_hat, slope), by=H_slope)
    p.let(r, minimum(eta_hat, 1 - eta_hat))
    with p.proving(
        forall(u, H(phi, eta_hat + u) <= H(phi, eta_hat) + _tilt * u, where=abs(u) <= r)
    ):
        p.use(touching_line(eta=eta_hat + u))
    p.use(supergradient_is_derivative(g=H(phi), t=eta_hat, d=slope, c=_tilt))


@lemma(
    "analysis.stays-positive",
    given=a > 0,
    then=exists(delta, delta > 0, forall(u, a + u * b > 0, where=abs(u) < delta)),
)
def stays_positive(p: Proof) -> None:
    """A positive number stays so under a small enough change."""
    p.solve(delta, (delta > 0) & eq(delta * (abs(b) + 1), a))
    p.have(forall(u, a + u * b > 0, where=abs(u) < delta))
    p.show(witness=[delta])


_unique = forall(s, eq(s, t), where=minimiser(phi, eta_hat, s))


@lemma(
    "probability.optimum-moves-little",
    given=[convex(phi), _best, _unique, ne(r, 0)],
    then=exists(
        delta,
        delta > 0,
        forall(
            [eta, s],
            if_else(r > 0, s - t, t - s) < abs(r),
            where=[unit(eta), abs(eta - eta_hat) < delta, minimiser(phi, eta, s)],
        ),
    ),
)
def moves_little(p: Proof) -> None:
    """If t is the only optimal score for η̂, none for a nearby η lies beyond t + r."""
    known, risk = conditional_risk(phi, eta_hat), conditional_risk(phi, eta)
    with p.proving(~(known(t + r) <= known(t))):
        with p.proving(minimiser(phi, eta_hat, t + r), fix=[u]):
            p.show(by=p.at(_best, u))
        p.show(by=p.at(_unique, t + r))
    drift = phi(t + r) - phi(-(t + r)) - _tilt
    near = p.obtain(delta, stays_positive(a=known(t + r) - known(t), b=drift))
    p.take(delta)
    with p.proving(p.goal.args[1]):
        p.have(risk(t) < risk(t + r), by=near(eta - eta_hat))
        p.use(risk_convex())
        p.show(by=[rising_outwards(g=risk, s=t + r, u=s), p.at(minimiser(phi, eta, s), t)])


@lemma(
    "probability.h-differentiable",
    given=[*setting, _inner, _best, _unique],
    then=has_derivative(H(phi), eta_hat, _tilt),
)
def h_differentiable(p: Proof) -> None:
    """H is differentiable wherever the optimal score is unique. The loss need not be."""
    p.idea(
        "The loss is continuous at ±t, and the optimal score moves little with η. Choose δ so that"
        " both losses move by at most ε/2."
    )
    p.fix(epsilon)
    size = abs(t) + 1
    p.use(convex_continuous(g=phi, a=-size, b=size))
    p.obtain(a, p.at(continuous_on(phi, -size, size), t, epsilon / 2))
    p.obtain(b, p.at(continuous_on(phi, -size, size), -t, epsilon / 2))
    p.let(r, minimum(a, b, 1))
    p.obtain(c, moves_little())
    p.obtain(d, moves_little(r=-r))
    p.let(delta, minimum(c, d, eta_hat, 1 - eta_hat))
    p.take(delta)
    with p.proving(p.goal.args[1]):
        p.idea(
            "The risk of t is a line above H that touches it at η̂. The optimal score at a nearby"
            " η gives another such line."
        )
        p.let(eta, eta_hat + u)
        p.obtain(s, least_optimal())
        p.have(abs(s - t) < r)
        drift = phi(s) - phi(-s) - _tilt
        small = p.have(abs(drift) <= epsilon)
        p.idea("The two lines squeeze the difference quotient of H, and their slopes are within ε.")
        above = p.have(
            H(phi, eta_hat + u) <= H(phi, eta_hat) + _tilt * u, by=touching_line(eta=eta_hat + u)
        )
        p.have(minimiser(phi, eta_hat + u, s))
        below = p.use(touching_line(eta_hat=eta_hat + u, eta=eta_hat, t=s))
        p.show(
            by=[above, below, small, p.times(u, epsilon - drift), p.times(u, epsilon + drift)],
            only=True,
        )


supergradient = together(
    "probability.supergradient",
    "An optimal score t gives a line that touches H from above, so the slope of H is φ(t) − φ(−t).",
    [touching_line, slope_of_h, h_differentiable],
    source=several(SOURCE, ZHANG),
)


@lemma(
    "probability.bregman-pointwise",
    given=[loss(phi), _inner, _best, _differentiable, unit(eta)],
    then=eq(bregman(phi, eta_hat, eta), conditional_risk(phi, eta, t) - H(phi, eta)),
)
def bregman_pointwise(p: Proof) -> None:
    """The divergence is what a score that is optimal for η̂ loses when the truth is η."""
    p.show(by=[bregman, touching_line(), p.times(p.use(slope_of_h()), eta - eta_hat)])


(estimate,) = variables("eta_hat_X", RANDOM)
_smooth = forall(eta_hat, _differentiable, where=_inner)
_divergence = lam(x, bregman(phi, estimate(x), eta_X(x)))


@lemma(
    "probability.bregman-mean",
    given=[
        loss(phi),
        _smooth,
        posterior(eta_X),
        forall(x, strictly_between(0, estimate(x), 1) & minimiser(phi, estimate(x), f(x))),
        finite_risk(phi, P, eta_X, f),
    ],
    then=integrable(P, _divergence)
    & eq(excess_phi_risk(phi, P, eta_X, f), expectation(P, _divergence)),
)
def bregman_mean(p: Proof) -> None:
    """If f is optimal for an estimate η̂, its excess φ-risk is the mean divergence of η̂ from η."""
    p.idea("At each point the excess conditional risk is the divergence. Take the mean.")
    regret = lam(x, conditional_risk(phi, eta_X(x), f(x)) - H(phi, eta_X(x)))
    with p.proving(forall(x, eq(_divergence(x), regret(x)))) as agree:
        p.use(
            bregman_pointwise(eta_hat=estimate(x), eta=eta_X(x), t=f(x)),
            by=p.at(_smooth, estimate(x)),
        )
    for notion in (integrable, expectation):
        p.same(notion(P, _divergence), notion(P, regret), by=agree)
    p.use(excess_is_mean())


@lemma(
    "probability.bregman-positive",
    given=[*setting, _inner, _differentiable, unit(eta)],
    then=(bregman(phi, eta_hat, eta) >= 0)
    & implies(invertible(phi, eta_hat), iff(eq(bregman(phi, eta_hat, eta), 0), eq(eta, eta_hat))),
)
def bregman_positive(p: Proof) -> None:
    """The divergence is nonnegative. Where α* is invertible, it vanishes only at the truth."""
    p.obtain(t, least_optimal(eta=eta_hat))
    p.use(bregman_pointwise())
    p.use(h_lower(alpha=t))
    p.use(minimiser_attains(alpha=t))
    with p.case(invertible(phi, eta_hat)):
        p.show(by=p.at(invertible(phi, eta_hat), t, eta))


divergence = together(
    "probability.bregman",
    "Minimising a φ-risk estimates η. The excess φ-risk of an estimate is its mean distance from"
    " the truth, in the Bregman divergence of −H.",
    [bregman_mean, bregman_positive],
    source=several(SOURCE, ZHANG),
)


@lemma(
    "probability.bregman-value",
    given=[*setting, _inner, _best, _unique, unit(eta)],
    then=eq(bregman(phi, eta_hat, eta), conditional_risk(phi, eta, t) - H(phi, eta)),
)
def bregman_value(p: Proof) -> None:
    """A unique optimal score gives the divergence."""
    p.use(h_differentiable())
    p.have(_differentiable, witness=[_tilt])
    p.use(bregman_pointwise())
