"""H and ψ of a loss that is given by a formula: from a best score or a limit of scores, and from
one score that is the best of the wrong sign at every η (`fixed_rival`)."""

from theorems.analysis.convexity import derivative_is_slope, supporting_line
from theorems.analysis.derivatives import derivative_linear
from theorems.analysis.notions import convex, has_derivative, limit_at_infinity
from theorems.analysis.notions import limit_at_minus_infinity, minorant, nondecreasing, unit
from theorems.analysis.tangents import derivative_mirrored
from theorems.calculus.mean_value import mean_value
from theorems.calibration.levels import written_risk
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.definitions import H, H_minus, conditional_risk, loss, minimiser, psi, psi_at_least
from theorems.definitions import psi_tilde
from theorems.psi.transform import psi_above, psi_between, psi_monotone
from theorems.symbols import HALF, a, alpha, b, c, eta, g, h, m, phi, s, t, theta, u
from verify.logic import Proof, eq, forall, lam, lemma, maximum, minimum

_setting = [loss(phi), unit(eta)]
_least = forall(alpha, written_risk(alpha) >= written_risk(s))


@lemma("calibration.h-by-score", given=[*_setting, written_risk(s) <= b], then=H(phi, eta) <= b)
def h_by_score(p: Proof) -> None:
    """H is at most the risk of any score."""
    p.use(h_lower(alpha=s))


_ends = [limit_at_infinity(phi, a), limit_at_minus_infinity(phi, c)]


@lemma(
    "calibration.h-by-limits",
    given=[*_setting, *_ends, eta * a + (1 - eta) * c <= b],
    then=H(phi, eta) <= b,
)
def h_by_limits(p: Proof) -> None:
    """H is at most the risk that large scores approach."""
    p.by_contradiction()
    error = H(phi, eta) - b
    right, left = p.obtain(m, p.at(_ends[0], error / 2)), p.obtain(u, p.at(_ends[1], error / 2))
    p.obtain(s, (s >= m) & (-s <= u), witness=[maximum(m, -u)])
    high = p.have(phi(s) <= a + error / 2, by=right(s))
    low = p.have(phi(-s) <= c + error / 2, by=left(-s))
    p.show(by=[h_lower(alpha=s), p.times(high, eta), p.times(low, 1 - eta)])


@lemma(
    "calibration.h-by-floor",
    given=[H(phi, eta) <= b, forall(alpha, written_risk(alpha) >= b)],
    then=eq(H(phi, eta), b),
)
def h_by_floor(p: Proof) -> None:
    """Such a bound is exact if no score does better."""
    p.use(h_greatest())


@lemma(
    "calibration.best-score",
    given=[*_setting, _least, eq(written_risk(s), b)],
    then=minimiser(phi, eta, s) & eq(H(phi, eta), b),
)
def best_score(p: Proof) -> None:
    """A score that no other beats is a minimiser, and its risk is H."""
    p.use(h_lower(alpha=s))
    p.use(h_greatest())
    p.show(by=minimiser)


_slopes = [has_derivative(phi, s, a), has_derivative(phi, -s, b)]


@lemma(
    "calibration.stationary-is-best",
    given=[convex(phi), unit(eta), *_slopes, eq(eta * a, (1 - eta) * b)],
    then=_least,
)
def stationary_is_best(p: Proof) -> None:
    """For a convex loss, a score at which the risk is stationary is a best one."""
    p.fix(alpha)
    lines = [
        p.use(
            supporting_line(g=phi, t=at, d=slope, u=to),
            by=derivative_is_slope(g=phi, t=at, d=slope),
        )
        for at, slope, to in ((s, a, alpha), (-s, b, -alpha))
    ]
    balance = p.times(eq(eta * a, (1 - eta) * b), alpha - s)
    p.show(by=[p.times(lines[0], eta), p.times(lines[1], 1 - eta), balance])


_worse = [
    forall(alpha, phi(alpha) >= phi(s), where=alpha <= 0),
    forall(alpha, phi(alpha) + phi(-alpha) >= phi(s) + phi(-s), where=alpha <= 0),
]


@lemma(
    "calibration.wrong-sign-line",
    given=[loss(phi), s <= 0, *_worse, 2 * eta >= 1, eta <= 1],
    then=eq(H_minus(phi, eta), written_risk(s)),
)
def wrong_sign_line(p: Proof) -> None:
    """A score that is the best of the wrong sign at η = ½ and at η = 1 is so in between."""
    p.use(h_minus_lower(alpha=s), by=p.times(s, 2 * eta - 1))
    bound = written_risk(s) <= conditional_risk(phi, eta, t)
    with p.proving(forall(t, bound, where=t * (2 * eta - 1) <= 0)):
        even = p.have(
            phi(t) + phi(-t) >= phi(s) + phi(-s), by=[p.at(_worse[1], t), p.at(_worse[1], -t)]
        )
        ends = [p.times(even, 1 - eta), p.times(phi(t) >= phi(s), 2 * eta - 1)]
        p.show(by=[*ends, p.at(_worse[0], t), p.times(t, 2 * eta - 1)])
    p.use(h_minus_greatest(b=written_risk(s)))


@lemma(
    "psi.fixed-rival",
    given=[loss(phi), s <= 0, *_worse, unit(theta), eq(eta, (1 + theta) / 2)],
    then=eq(psi(phi, theta), written_risk(s) - H(phi, eta)),
)
def fixed_rival(p: Proof) -> None:
    """Then ψ needs no envelope: what that score loses to any other is a line below ψ̃."""
    p.use(wrong_sign_line())
    p.use(psi_between())
    with p.proving(forall(t, written_risk(s) - psi(phi, theta) <= conditional_risk(phi, eta, t))):
        start, rise = ((phi(s) - phi(t) + side * (phi(-s) - phi(-t))) / 2 for side in (1, -1))
        with p.proving(minorant(psi_tilde(phi), start, rise), fix=[u]):
            p.use(wrong_sign_line(eta=(1 + u) / 2))
            p.use(h_lower(eta=(1 + u) / 2, alpha=t))
        line = p.use(psi_above(a=start, b=rise))
        p.show(by=[line, eq(eta, (1 + theta) / 2)], only=True)
    p.use(h_greatest(b=written_risk(s) - psi(phi, theta)))


_link = [
    forall(t, has_derivative(phi, t, h(t))),
    forall(t, h(t) + h(-t) < 0),
    forall(t, eq(g(t) * (h(t) + h(-t)), h(-t))),
    nondecreasing(g),
]


@lemma("calibration.link-is-best", given=[*_link, eq(g(s), eta)], then=_least)
def link_is_best(p: Proof) -> None:
    """Let g(t) be the η at which the score t is stationary. If g never falls, t is best there."""
    slope = lam(t, eta * h(t) + (1 - eta) * -h(-t))
    with p.proving(forall(t, has_derivative(written_risk, t, slope(t)))) as smooth:
        p.use(derivative_mirrored(g=phi, d=h(-t)), by=p.at(_link[0], -t))
        parts = {"g": phi, "h": lam(u, phi(-u)), "r": h(t), "m": -h(-t)}
        p.use(
            derivative_linear(F=written_risk, a=eta, b=1 - eta, d=slope(t), **parts),
            by=p.at(_link[0], t),
        )
    p.fix(alpha)
    for low, high in ((s, alpha), (alpha, s)):
        with p.case(low < high):
            p.obtain(m, mean_value(g=written_risk, h=slope, a=low, b=high), by=smooth)
            order = [p.at(nondecreasing(g), s, m), p.at(nondecreasing(g), m, s)]
            falls = [p.at(_link[1], m), p.at(_link[2], m), p.times(g(m) - eta, h(m) + h(-m))]
            sign = p.have(slope(m) >= 0 if low is s else slope(m) <= 0, by=[*order, *falls])
            p.show(by=p.times(sign, high - low))


_inside = forall(theta, psi(phi, theta) >= g(theta), where=[theta > 0, theta < 1])
_steady = forall(u, g(1 - u**2) >= g(1) - c * u, where=[u > 0, u < 1])


@lemma(
    "psi.bound-at-ends",
    given=[loss(phi), _inside, g(0) <= 0, c >= 0, _steady],
    then=psi_at_least(phi, g),
)
def bound_at_ends(p: Proof) -> None:
    """A bound on ψ inside the interval holds at its ends, if it does not leap up at 1."""
    with p.proving(~(psi(phi, 1) < g(1))):
        short = (g(1) - psi(phi, 1)) / (2 * c + 2)
        p.obtain(m, eq(m * (2 * c + 2), g(1) - psi(phi, 1)), witness=[short])
        p.obtain(u, (u > 0) & (u < 1) & (u <= m), by=p.times(m, c), witness=[minimum(m, HALF)])
        p.have((u**2 > 0) & (u**2 < 1), by=[u > 0, u < 1], only=True)
        below = [p.at(_inside, 1 - u**2), p.at(_steady, u), psi_monotone(s=1 - u**2, t=1)]
        p.show(by=[*below, p.times(c, u <= m), p.times(c, m)])
    p.fix(theta)
    p.show(by=[p.at(_inside, theta), psi_between()])
