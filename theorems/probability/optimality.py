"""When a score is optimal, in terms of the slopes of the loss."""

from theorems.analysis.convexity import below_line_between, left_approach, right_approach
from theorems.analysis.convexity import slopes_ordered, subgradients, supporting_line
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import convex, subgradient, unit
from theorems.analysis.turning import slopes_increase, slopes_monotone, turning_point
from theorems.calibration.convex import necessary
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_minus_lower
from theorems.definitions import calibrated, conditional_risk, loss, minimiser
from theorems.probability.notions import alpha0, below_alpha0, bottoms_out, eta1, eta2, left, right
from theorems.probability.notions import setting, up_to_alpha0
from theorems.symbols import HALF, a, alpha, b, c, eta, m, phi, s, t, u
from verify.logic import Proof, Term, all_of, between, eq, iff, implies, lam, lemma, minimum


def slope_after(eta: Term, t: Term) -> Term:
    """The right slope of the conditional risk at t."""
    return eta * right(t) - (1 - eta) * left(-t)


def slope_before(eta: Term, t: Term) -> Term:
    return eta * left(t) - (1 - eta) * right(-t)


_risk, _optimal = conditional_risk(phi, eta), minimiser(phi, eta)


@lemma("probability.mirror", then=iff(minimiser(phi, 1 - eta, -t), _optimal(t)))
def mirror(p: Proof) -> None:
    """Exchanging the labels reflects the optimal scores."""
    for known, wanted in (
        (minimiser(phi, 1 - eta, -t), _optimal(t)),
        (_optimal(t), minimiser(phi, 1 - eta, -t)),
    ):
        with p.proving(implies(known, wanted), fix=[u]):
            p.show(by=[p.at(known, -u), p.have(eq(phi(0 - (-u)), phi(u)))])


@lemma(
    "probability.optimal-between",
    given=[minimiser(phi, eta1, t), minimiser(phi, eta2, t), between(eta1, eta, eta2)],
    then=_optimal(t),
)
def optimal_between(p: Proof) -> None:
    """The probabilities for which a score is optimal form an interval."""
    p.fix(u)
    tilt = phi(u) - phi(-u) - phi(t) + phi(-t)
    ends = [p.at(minimiser(phi, end, t), u) for end in (eta1, eta2)]
    p.show(by=[*ends, p.times(tilt, eta - eta1), p.times(tilt, eta2 - eta)])


@lemma(
    "probability.no-descent",
    given=[convex(phi), unit(eta), _optimal(t)],
    then=slope_after(eta, t) >= 0,
)
def no_descent(p: Proof) -> None:
    """The conditional risk does not fall to the right of an optimal score."""
    p.by_contradiction()
    slack = p.let(c, -slope_after(eta, t) / 2)
    p.obtain(b, right_approach(g=phi, c=right(t) + c))
    p.obtain(a, left_approach(g=phi, t=-t, c=left(-t) - c))
    p.let(s, minimum(b - t, -t - a))
    plus = p.use(below_line_between(g=phi, u=b, s=t + s, c=right(t) + c))
    minus = p.use(below_line_between(g=phi, t=-t, u=a, s=-(t + s), c=left(-t) - c))
    weighted = [p.times(eta, plus), p.times(1 - eta, minus), p.times(s, slack), p.times(s, c)]
    p.show(by=[p.at(_optimal(t), t + s), *weighted])


@lemma(
    "probability.first-order",
    given=[convex(phi), unit(eta)],
    then=iff(_optimal(t), (slope_before(eta, t) <= 0) & (slope_after(eta, t) >= 0)),
)
def first_order(p: Proof) -> None:
    """A score is optimal exactly when the conditional risk falls into it and rises after it."""
    with p.case(_optimal(t)):
        p.use(no_descent())
        p.use(no_descent(eta=1 - eta, t=-t), by=mirror())
    with p.proving(
        implies((slope_before(eta, t) <= 0) & (slope_after(eta, t) >= 0), _optimal(t)), fix=[u]
    ):
        for here, there, slope in ((right, left, slope_after), (left, right, slope_before)):
            plus = p.use(supporting_line(g=phi, d=here(t)), by=slopes_ordered)
            minus = p.use(supporting_line(g=phi, t=-t, d=there(-t), u=-u), by=slopes_ordered)
            tangent = _risk(u) >= _risk(t) + slope(eta, t) * (u - t)
            p.have(tangent, by=[p.times(eta, plus), p.times(1 - eta, minus)])
        p.show(by=[p.times(slope(eta, t), u - t) for slope in (slope_after, slope_before)])


@lemma(
    "probability.sign",
    given=[loss(phi), calibrated(phi), unit(eta), _optimal(t), t >= 0],
    then=eta >= HALF,
)
def optimal_sign(p: Proof) -> None:
    """A score that is not negative is optimal only where the label 1 is at least as likely."""
    p.show(
        by=[
            minimiser_attains(alpha=t),
            h_minus_lower(alpha=t),
            p.at(calibrated(phi), eta),
            p.times(t, 2 * eta - 1),
        ]
    )


_alpha0 = alpha0(phi)


@lemma(
    "probability.bottom",
    given=[*setting, right(b) >= 0],
    then=all_of(
        bottoms_out(phi), _alpha0 > 0, _alpha0 <= b, left(_alpha0) <= 0, right(_alpha0) >= 0
    ),
)
def bottom_before(p: Proof) -> None:
    """If the loss stops falling, it does so first at α₀, which is positive."""
    p.use(necessary())
    p.obtain(m, turning_point(g=phi, a=0))
    flat = {"D": lam(alpha, subgradient(phi, alpha, 0)), "g": lam(alpha, alpha), "s": m, "b": m}
    p.have(subgradient(phi, m, 0), by=subgradients)
    p.use(over_reals.inf_lower(**flat), by=subgradients)
    p.use(over_reals.inf_greatest(**flat), by=subgradients)
    p.have(eq(_alpha0, m), by=alpha0)
    p.show(by=[bottoms_out, slopes_monotone(g=phi, s=m, t=0)])


@lemma(
    "probability.bottom-slopes",
    given=[*setting, bottoms_out(phi)],
    then=all_of(_alpha0 > 0, left(_alpha0) <= 0, right(_alpha0) >= 0),
)
def bottom(p: Proof) -> None:
    """A finite α₀ is positive, and minimises the loss."""
    p.obtain(b, p.at(bottoms_out(phi)))
    p.use(bottom_before(), by=subgradients)


@lemma(
    "probability.falling",
    given=setting,
    then=all_of(
        iff(below_alpha0(phi, t), right(t) < 0),
        implies(up_to_alpha0(phi, t), left(t) <= 0),
        implies(~up_to_alpha0(phi, t), left(t) >= 0),
        implies(t <= 0, right(t) < 0),
        left(t) <= right(t),
    ),
)
def falling(p: Proof) -> None:
    """The loss falls strictly up to α₀, and never after it."""
    later = [law(g=phi, s=_alpha0) for law in (slopes_increase, slopes_monotone)]
    p.show(by=[bottom_before(b=t), bottom(), slopes_ordered(g=phi), *later])
