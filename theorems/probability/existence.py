"""While both labels are possible, the optimal scores form a closed and bounded interval."""

from theorems.analysis.continuity import rising_outwards
from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.notions import convex, right_slope
from theorems.analysis.turning import turning_point
from theorems.calibration.convex import necessary
from theorems.calibration.minimisers import infinite_mirror, minus_infinity_minimises
from theorems.calibration.minimisers import plus_infinity_minimises, risk_convex, uncertain_label
from theorems.definitions import conditional_risk, minimiser
from theorems.probability.minimisers import increasing, within_bottom
from theorems.probability.notions import SOURCE, right, setting
from theorems.probability.optimality import mirror
from theorems.sources import BARTLETT_TEWARI, several
from theorems.symbols import a, b, c, d, eta, g, m, phi, s, t, u
from verify.logic import Proof, between, exists, forall, iff, lemma, minimum, strictly_between
from verify.logic import together

_inner, _risk, _optimal = (
    strictly_between(0, eta, 1),
    conditional_risk(phi, eta),
    minimiser(phi, eta),
)


@lemma(
    "analysis.least-minimiser",
    given=[convex(g), c > 0, forall(u, g(u) >= c * abs(u) - d)],
    then=exists(m, forall(u, g(m) <= g(u)), forall(u, g(m) < g(u), where=u < m)),
)
def least_minimiser(p: Proof) -> None:
    """A convex function that grows on both sides has a least minimiser."""
    grows = p.have(forall(u, g(u) >= c * abs(u) - d))
    far = (abs(g(0) + d) + 1) / c
    p.obtain(b, (b > 0) & (c * b > g(0) + d), witness=[far])
    for end in (-b, b):
        p.use(supporting_line(t=end, d=right_slope(g, end), u=0), by=slopes_ordered)
    signs = [p.times(b, right_slope(g, end)) for end in (-b, b)]
    p.obtain(m, turning_point(a=-b), by=[grows(b), grows(-b), *signs])
    least = p.use(supporting_line(t=m, d=0, u=...))
    with p.proving(forall(u, g(m) < g(u), where=u < m)):
        p.let(s, (u + m) / 2)
        falls = p.have(right_slope(g, s) < 0)
        p.use(supporting_line(t=s, d=right_slope(g, s)), by=slopes_ordered)
        p.show(by=[least(s), p.times(falls, u - s)])
    p.show(witness=[m])


@lemma(
    "probability.risk-grows",
    given=[*setting, _inner],
    then=exists(c, c > 0, forall(u, _risk(u) >= c * abs(u))),
)
def risk_grows(p: Proof) -> None:
    """The conditional risk grows at least linearly in both directions."""
    p.use(necessary())
    p.let(d, -right(0))
    p.let(m, minimum(eta, 1 - eta))
    with p.proving(forall(u, _risk(u) >= m * d * abs(u))):
        p.have(phi(-abs(u)) >= d * abs(u), by=supporting_line(g=phi, t=0, d=-d, u=-abs(u)))
        worse = p.times(m, phi(-abs(u)) >= d * abs(u))
        p.show(
            by=[
                worse,
                p.times(eta - m, phi(u)),
                p.times(1 - eta - m, phi(-u)),
                p.times(m, phi(u)),
                p.times(m, phi(-u)),
            ]
        )
    p.show(by=p.times(m, d), witness=[m * d])


@lemma(
    "probability.least-optimal",
    given=[*setting, _inner],
    then=exists(m, _optimal(m), forall(t, m <= t, where=_optimal(t))),
)
def least_optimal(p: Proof) -> None:
    """There is a least optimal score."""
    p.obtain(c, risk_grows())
    p.obtain(m, least_minimiser(g=_risk, d=0), by=risk_convex())
    p.have(_optimal(m), by=minimiser)
    with p.proving(forall(t, m <= t, where=_optimal(t))):
        p.show(by=p.at(_optimal(t), m))
    p.show(witness=[m])


@lemma(
    "probability.optimal-interval",
    given=[*setting, _inner],
    then=exists([a, b], a <= b, forall(t, iff(_optimal(t), between(a, t, b)))),
)
def optimal_interval(p: Proof) -> None:
    """The optimal real scores form a nonempty compact interval."""
    p.obtain(a, least_optimal())
    p.obtain(m, least_optimal(eta=1 - eta))
    p.have(_optimal(-m), by=mirror(t=-m))
    with p.proving(forall(t, _optimal(t), where=[a < t, t <= -m])):
        p.have(_risk(a) <= _risk(t), by=p.at(_optimal(a), t))
        p.use(rising_outwards(g=_risk, t=a, s=t, u=-m), by=risk_convex())
        p.fix(u)
        p.show(by=p.at(_optimal(-m), u))
    with p.proving(forall(t, iff(_optimal(t), between(a, t, -m)))):
        p.show(by=mirror())
    p.show(witness=[a, -m])


@lemma(
    "probability.optimal-finite",
    given=[*setting, _inner],
    then=~plus_infinity_minimises(phi, eta) & ~minus_infinity_minimises(phi, eta),
)
def optimal_finite(p: Proof) -> None:
    """Neither +∞ nor −∞ is optimal."""
    p.show(by=[uncertain_label(), uncertain_label(eta=1 - eta), infinite_mirror()])


optimal_scores = together(
    "probability.minimisers",
    "For 0 < η < 1, the optimal scores of a convex, calibrated loss form a compact interval within"
    " [−α₀, α₀]. It is mirrored when the labels are exchanged, and moves right as η grows.",
    [optimal_interval, optimal_finite, within_bottom, mirror, increasing],
    source=several(SOURCE, BARTLETT_TEWARI),
)
