"""The best scores, which may be ±∞, and their signs."""

from theorems.analysis.continuity import coercive, convex_combination
from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.notions import convex, left_slope, limit_at_infinity, limit_at_minus_infinity
from theorems.analysis.notions import nonincreasing, unit
from theorems.calibration.convex import h_minus_falling, necessary, tangent_at_zero
from theorems.calibration.optimal_risk import h_approach, h_greatest, h_lower, h_minus_greatest
from theorems.calibration.optimal_risk import h_minus_lower, h_order, h_symmetric
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, minimiser
from theorems.definitions import wrong_sign
from theorems.sources import dhillon
from theorems.symbols import HALF, alpha, b, c, epsilon, eta, m, phi, s, t, u
from verify.logic import Proof, Q, all_of, claim, define, eq, exists, forall, iff, implies, lam
from verify.logic import lemma, maximum, minimum, ne

_risk = conditional_risk(phi, eta)
_setting = [loss(phi), unit(eta)]
_left = left_slope(phi, 0)

plus_infinity_minimises = define(
    "plus_infinity_minimises",
    [phi, eta],
    limit_at_infinity(_risk, H(phi, eta)),
    "The conditional risk tends to its infimum as the score tends to +∞.",
    tex=r"+\infty \in \alpha^{\ast}_{#1}(#2)",
)
minus_infinity_minimises = define(
    "minus_infinity_minimises",
    [phi, eta],
    limit_at_minus_infinity(_risk, H(phi, eta)),
    "The conditional risk tends to its infimum as the score tends to −∞.",
    tex=r"-\infty \in \alpha^{\ast}_{#1}(#2)",
)


@lemma(
    "calibration.minimiser-attains",
    given=_setting,
    then=iff(minimiser(phi, eta, alpha), eq(_risk(alpha), H(phi, eta))),
)
def minimiser_attains(p: Proof) -> None:
    """The minimisers are the scores at which the conditional risk is H."""
    p.show(by=[minimiser, h_lower, h_greatest(b=_risk(alpha))])


@lemma(
    "calibration.h-attained",
    given=[*_setting, forall(alpha, _risk(alpha) >= b), eq(_risk(t), b)],
    then=eq(H(phi, eta), b),
)
def h_attained(p: Proof) -> None:
    """A bound from below that some score attains is H."""
    p.use(h_greatest())
    p.use(h_lower(alpha=t))


@lemma(
    "calibration.h-minus-attained",
    given=[
        *_setting,
        forall(alpha, _risk(alpha) >= b, where=wrong_sign(eta, alpha)),
        wrong_sign(eta, t),
        eq(_risk(t), b),
    ],
    then=eq(H_minus(phi, eta), b),
)
def h_minus_attained(p: Proof) -> None:
    """The same holds for H⁻, among the scores of the wrong sign."""
    p.use(h_minus_greatest())
    p.use(h_minus_lower(alpha=t))


@lemma(
    "calibration.h-vanishes",
    given=[loss(phi), forall(epsilon, exists(t, phi(t) < epsilon), where=epsilon > 0)],
    then=eq(H(phi, 0), 0) & eq(H(phi, 1), 0),
)
def h_vanishes(p: Proof) -> None:
    """If the loss comes arbitrarily close to 0, a certain label costs nothing."""
    small = forall(epsilon, exists(t, phi(t) < epsilon), where=epsilon > 0)
    with p.proving(~(H(phi, 1) > 0)):
        p.obtain(t, p.at(small, H(phi, 1)))
        p.use(h_lower(eta=1, alpha=t))
    p.show(by=[h_order(eta=1), h_symmetric(eta=1)])


@lemma(
    "calibration.infinite-mirror",
    given=_setting,
    then=iff(minus_infinity_minimises(phi, eta), plus_infinity_minimises(phi, 1 - eta)),
)
def infinite_mirror(p: Proof) -> None:
    """Exchanging the labels exchanges the scores +∞ and −∞."""
    p.use(h_symmetric())
    minus, plus = (minus_infinity_minimises, eta, -1), (plus_infinity_minimises, 1 - eta, 1)
    for (known, here, _), (wanted, there, side) in ((minus, plus), (plus, minus)):
        with p.proving(implies(known(phi, here), wanted(phi, there)), fix=[epsilon]):
            far = p.obtain(m, p.at(known(phi, here), epsilon))
            gap = abs(conditional_risk(phi, there, t) - H(phi, there))
            with p.proving(forall(t, gap < epsilon, where=t >= -m if side > 0 else t <= -m)):
                p.show(by=far(-t))
            p.show(witness=[-m])


@lemma(
    "calibration.certain-label",
    given=[loss(phi), nonincreasing(phi)],
    then=plus_infinity_minimises(phi, 1),
)
def certain_label(p: Proof) -> None:
    """If the loss never rises and the label is certain, the larger the score the better."""
    p.fix(epsilon)
    p.obtain(m, h_approach(eta=1, b=H(phi, 1) + epsilon))
    with p.proving(forall(t, abs(conditional_risk(phi, 1, t) - H(phi, 1)) < epsilon, where=t >= m)):
        p.show(by=[h_lower(eta=1, alpha=t), p.at(nonincreasing(phi), m, t)])
    p.show(witness=[m])


@lemma(
    "calibration.uncertain-label",
    given=[*_setting, convex(phi), calibrated(phi), eta < 1],
    then=~plus_infinity_minimises(phi, eta),
)
def uncertain_label(p: Proof) -> None:
    """A calibrated convex loss grows without bound on the left, so while the label −1 is
    possible a very large score is a bad one."""
    p.by_contradiction()
    p.use(necessary())
    p.let(c, (eta - 1) * _left)
    p.have(c > 0, by=p.times(eta < 1, _left))
    far = p.obtain(m, p.at(plus_infinity_minimises(phi, eta), 1))
    p.solve(s, eq(c * s, H(phi, eta) + 1))
    p.let(t, maximum(m, s))
    line = p.have(phi(-t) >= -_left * t, by=supporting_line(g=phi, t=0, d=_left, u=-t))
    p.have(_risk(t) >= c * t, by=[p.times(line, 1 - eta), p.times(eta, phi(t))])
    p.show(by=[far(t), p.times(t >= s, c)])


@lemma(
    "calibration.infinite-minimisers",
    given=[*_setting, convex(phi), calibrated(phi), nonincreasing(phi)],
    then=iff(plus_infinity_minimises(phi, eta), eq(eta, 1))
    & iff(minus_infinity_minimises(phi, eta), eq(eta, 0)),
)
def infinite_minimisers(p: Proof) -> None:
    """For a calibrated convex loss that never rises, an infinite score is best just where the
    label is certain."""
    p.use(certain_label())
    p.use(infinite_mirror())
    p.show(by=[uncertain_label(), uncertain_label(eta=1 - eta)])


_right_signs = all_of(
    forall(alpha, alpha * (2 * eta - 1) > 0, where=minimiser(phi, eta, alpha)),
    implies(plus_infinity_minimises(phi, eta), eta > HALF),
    implies(minus_infinity_minimises(phi, eta), eta < HALF),
)


@lemma(
    "calibration.minimiser-sign",
    given=[*_setting, calibrated(phi), ne(eta, HALF)],
    then=_right_signs,
)
def minimiser_sign(p: Proof) -> None:
    """Every minimiser for a calibrated loss, finite or not, has the sign of 2η − 1."""
    p.use(p.at(calibrated(phi), eta))
    with p.proving(_right_signs.args[0]):
        p.show(by=[minimiser_attains(), h_minus_lower()])
    for sign, beyond in zip(_right_signs.args[1:], (maximum, minimum), strict=True):
        with p.proving(sign):
            far = p.obtain(m, p.at(sign.args[0], H_minus(phi, eta) - H(phi, eta)))
            p.let(t, beyond(m, 0))
            p.show(by=[far(t), h_minus_lower(alpha=t), p.times(t, eta - HALF)])


@lemma("calibration.risk-convex", given=[convex(phi), unit(eta)], then=convex(_risk))
def risk_convex(p: Proof) -> None:
    """The conditional risk of a convex loss is convex in the score."""
    p.use(convex_combination(g=phi, r=eta, c=1, s=1 - eta, d=-1))
    p.same(convex(_risk), convex(lam(u, eta * phi(1 * u) + (1 - eta) * phi(-1 * u))))


@lemma(
    "calibration.rising-minimiser",
    given=[loss(phi), convex(phi), _left > 0],
    then=exists(alpha, minimiser(phi, Q(3, 4), alpha), alpha <= 0),
)
def rising_minimiser(p: Proof) -> None:
    """If a convex loss rises into 0, a score of the wrong sign is best at η = ¾."""
    risk = conditional_risk(phi, Q(3, 4))
    p.use(slopes_ordered(g=phi, t=0))
    with p.proving(forall(u, risk(u) >= _left / 4 * abs(u) - 0)):
        lines = [supporting_line(g=phi, t=0, d=_left, u=end) for end in (u, -u)]
        p.show(by=[*lines, p.times(_left, u)])
    p.use(risk_convex(eta=Q(3, 4)))
    least = p.obtain(alpha, coercive(g=risk, c=_left / 4, d=0))
    p.use(tangent_at_zero(eta=Q(3, 4), c=_left, d=_left))
    p.have(alpha <= 0, by=[least(0), p.times(_left, alpha)])
    p.show(witness=[alpha], by=minimiser)


_all_right = forall(eta, _right_signs, where=[unit(eta), ne(eta, HALF)])


@claim(
    "calibration.convex-minimiser-sign",
    given=[loss(phi), convex(phi)],
    then=iff(calibrated(phi), _all_right),
    source=dhillon("§2, §3.1"),
)
def convex_minimiser_sign(p: Proof) -> None:
    """A convex loss is calibrated exactly when, at each η but ½, every best score in [−∞, ∞] has
    the strict sign of 2η − 1. So for convex losses, calibration is Fisher consistency."""
    with p.proving(implies(calibrated(phi), _all_right), fix=[eta]):
        p.use(minimiser_sign())
    with p.proving(implies(_all_right, calibrated(phi)), fix=[eta]):
        with p.proving(~(_left > 0)):
            p.obtain(alpha, rising_minimiser())
            p.use(p.at(_all_right, Q(3, 4)))
        p.use(p.at(_all_right, eta))
        p.have(~minimiser(phi, eta, 0))
        p.show(by=[minimiser_attains(alpha=0), h_minus_falling(), h_order()])
