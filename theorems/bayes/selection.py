"""A nearly optimal score can be chosen measurably, since finitely many scores serve every η."""

from theorems.analysis.closed_convex import small_step
from theorems.analysis.expectation import measurability, measurable_constant
from theorems.analysis.notions import continuous_on, measurable, unit
from theorems.analysis.simple_functions import measurable_cases, round_up
from theorems.calibration.concavity import h_concave, h_continuous
from theorems.calibration.optimal_risk import h_approach, h_order, h_symmetric
from theorems.definitions import H, conditional_risk, loss, posterior
from theorems.foundations import monotone_measurable
from theorems.symbols import HALF, V, alpha, c, d, delta, epsilon, eta, eta_X, f, g, k, m, phi, r, s
from theorems.symbols import t, w, x
from verify.logic import Proof, all_of, between, eq, exists, forall, lam, lemma, maximum, minimum
from verify.logic import some

incurred = lam(x, conditional_risk(phi, eta_X(x), f(x)))
least = lam(x, H(phi, eta_X(x)))


@lemma("bayes.h-rises", given=[loss(phi), s >= 0, s <= t, t <= HALF], then=H(phi, s) <= H(phi, t))
def h_rises(p: Proof) -> None:
    """H does not fall on [0, ½], as it is concave and symmetric."""
    with p.case(s < t):
        on_chord = unit(w) & eq(w * s + (1 - w) * (1 - s), t)
        p.obtain(w, on_chord, witness=[(1 - s - t) / (1 - 2 * s)])
        p.use(h_concave(t=1 - s))
        level = p.have(eq(H(phi, 1 - s), H(phi, s)), by=h_symmetric(eta=s))
        p.show(by=p.times(level, w))


@lemma("bayes.h-measurable", given=[loss(phi), posterior(eta_X)], then=measurable(least))
def h_measurable(p: Proof) -> None:
    """H(η(X)) is measurable: it is a nondecreasing function of min(η, 1 − η)."""
    noise = lam(x, minimum(eta_X(x), 1 - eta_X(x)))
    clipped = lam(t, maximum(0, minimum(t, HALF)))
    rising = lam(t, H(phi, clipped(t)))
    measurability(p, noise)
    with p.proving(forall([s, t], rising(s) <= rising(t), where=s <= t)):
        p.use(h_rises(s=clipped(s), t=clipped(t)))
    p.use(monotone_measurable(g=rising, U=noise))
    with p.proving(forall(x, eq(rising(noise(x)), least(x)))) as folded:
        p.use(h_symmetric(eta=eta_X(x)))
    p.same(measurable(lam(x, rising(noise(x)))), measurable(least), by=folded)


@lemma(
    "bayes.h-increment",
    given=[loss(phi), s >= 0, s <= t, t <= 1],
    then=H(phi, t) - H(phi, s) <= H(phi, t - s) - H(phi, 0),
)
def h_increment(p: Proof) -> None:
    """Being concave, H gains no more over any interval than over one as long that starts at 0."""
    with p.case(s < t):
        p.solve(w, unit(w) & eq(w * t, s))
        p.use(h_concave(s=t, t=0))
        p.use(h_concave(s=0))


@lemma(
    "bayes.h-uniform",
    given=[loss(phi), epsilon > 0],
    then=exists(
        delta,
        delta > 0,
        forall(
            [s, t], H(phi, t) < H(phi, s) + epsilon, where=[unit(s), unit(t), abs(s - t) < delta]
        ),
    ),
)
def h_uniform(p: Proof) -> None:
    """So H is uniformly continuous."""
    p.use(h_continuous())
    p.obtain(delta, p.at(continuous_on(H(phi), 0, 1), 0, epsilon))
    p.take(delta)
    with p.proving(p.goal.args[1]):
        with p.case(s <= t):
            p.use(h_increment())
        with p.case(t < s):
            p.use(h_increment(s=1 - s, t=1 - t))
            p.show(by=[h_symmetric(eta=s), h_symmetric(eta=t)])


@lemma(
    "bayes.risk-nearby",
    given=[loss(phi), between(eta, (1 + delta) * s, eta + delta)],
    then=conditional_risk(phi, eta, alpha) <= (1 + delta) * conditional_risk(phi, s, alpha),
)
def risk_nearby(p: Proof) -> None:
    """If neither label is more than 1 + δ times as likely at η as at s, nor is any risk greater."""
    positive, negative = eta <= (1 + delta) * s, (1 + delta) * s <= eta + delta
    p.show(by=[p.times(positive, phi(alpha)), p.times(negative, phi(-alpha))])


_serves = lam(
    [r, alpha],
    forall(
        eta,
        conditional_risk(phi, eta, alpha) <= H(phi, eta) + epsilon,
        where=[unit(eta), between(eta, r, eta + delta)],
    ),
)


@lemma(
    "bayes.score-per-interval",
    given=[loss(phi), epsilon > 0],
    then=exists(delta, delta > 0, forall(r, exists(alpha, _serves(r, alpha)))),
)
def score_per_interval(p: Proof) -> None:
    """There is a length δ such that on each interval so short, one score is within ε of H."""
    close = p.obtain(d, h_uniform(epsilon=epsilon / 3))
    small = p.obtain(c, small_step(b=phi(0) + epsilon / 3, epsilon=epsilon / 3))
    p.obtain(delta, all_of(delta > 0, delta < c, delta < d), witness=[minimum(c, d) / 2])
    cheap = p.have(delta * (phi(0) + epsilon / 3) <= epsilon / 3, by=small(delta))
    p.take(delta)
    with p.proving(p.goal.args[1]):
        scaled = p.solve(s, eq((1 + delta) * s, r))
        p.obtain(alpha, h_approach(eta=s, b=H(phi, s) + epsilon / 3))
        p.take(alpha)
        p.fix(eta)
        within = [scaled.formula, delta > 0, unit(eta), between(eta, r, eta + delta)]
        p.have(unit(s) & (abs(eta - s) <= delta), by=within, only=True)
        cost = conditional_risk(phi, s, alpha)
        nearby = p.use(risk_nearby())
        low = p.have(cost < H(phi, eta) + 2 * epsilon / 3, by=close(eta, s))
        bounded = p.have(cost <= phi(0) + epsilon / 3, by=h_order(eta=s))
        p.show(by=[nearby, low, bounded, cheap, delta > 0, p.times(bounded, delta)], only=True)


@lemma(
    "bayes.measurable-selection",
    given=[loss(phi), posterior(eta_X), epsilon > 0],
    then=exists(
        f,
        measurable(f),
        measurable(lam(x, phi(f(x)))),
        measurable(lam(x, phi(-f(x)))),
        forall(x, incurred(x) <= least(x) + epsilon),
    ),
)
def selection(p: Proof) -> None:
    """Round η(X) up to a finite grid, and take for each grid point a score that serves there."""
    available = p.obtain(delta, score_per_interval())
    rounded = p.obtain([m, V], round_up(U=eta_X))
    choice = lam(r, some(alpha, _serves(r, alpha)))
    scores = p.obtain(g, forall(r, _serves(r, g(r))), witness=[choice], by=available)
    score = g(delta * k)
    for value in (score, phi(score), phi(-score)):
        p.use(measurable_cases(K=m, F=lam([k, x], value), U=V), by=measurable_constant(c=...))
    chosen = lam(x, g(delta * V(x)))
    p.take(chosen)
    with p.proving(p.goal.args[-1]):
        p.show(by=[rounded(x), scores(delta * V(x), eta_X(x))])
