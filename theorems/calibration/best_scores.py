"""H and ψ of a loss that is given by a formula: from a best score or a limit of scores, and from
one score that is the best of the wrong sign at every η (`fixed_rival`)."""

from theorems.analysis.convexity import derivative_is_slope, supporting_line
from theorems.analysis.notions import convex, has_derivative, limit_at_infinity, minorant, unit
from theorems.calibration.levels import written_risk
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.definitions import H, H_minus, conditional_risk, loss, minimiser, psi, psi_tilde
from theorems.psi.transform import psi_above, psi_between
from theorems.symbols import a, alpha, b, eta, m, phi, s, t, theta, u
from verify.logic import Proof, eq, forall, lemma

_setting = [loss(phi), unit(eta)]
_least = forall(alpha, written_risk(alpha) >= written_risk(s))


@lemma("calibration.h-by-score", given=[*_setting, written_risk(s) <= b], then=H(phi, eta) <= b)
def h_by_score(p: Proof) -> None:
    """H is at most the risk of any score."""
    p.use(h_lower(alpha=s))


@lemma(
    "calibration.h-by-limit",
    given=[*_setting, limit_at_infinity(written_risk, a), a <= b],
    then=H(phi, eta) <= b,
)
def h_by_limit(p: Proof) -> None:
    """H is at most the risk that large scores approach."""
    p.by_contradiction()
    far = p.obtain(m, p.at(limit_at_infinity(written_risk, a), H(phi, eta) - a))
    p.show(by=[far(m), h_lower(alpha=m)])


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
        p.use(supporting_line(g=phi, t=at, d=slope, u=to), by=derivative_is_slope(g=phi, t=at, d=slope))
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
