"""For a convex loss, calibration is decided at the score 0."""

from theorems.analysis.convexity import derivative_is_slope, slope_is_derivative, slopes_ordered
from theorems.analysis.convexity import supporting_line
from theorems.analysis.notions import convex, has_derivative, left_slope, right_slope, unit
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.calibration.optimal_risk import h_order
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, wrong_sign
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, lecture, several
from theorems.symbols import HALF, alpha, c, d, delta, eta, phi
from verify.logic import Proof, claim, eq, exists, forall, iff, lemma, ne, together

_convex_loss = [loss(phi), convex(phi)]
_left, _right = left_slope(phi, 0), right_slope(phi, 0)
_risk = conditional_risk(phi, eta)


@lemma(
    "calibration.tangent-at-zero",
    given=[convex(phi), unit(eta), _left <= c, c <= _right, _left <= d, d <= _right],
    then=_risk(alpha) >= phi(0) + alpha * (eta * c - (1 - eta) * d),
)
def tangent_at_zero(p: Proof) -> None:
    """Two supporting lines of the loss at 0 give one of the conditional risk."""
    plus = p.use(supporting_line(g=phi, t=0, d=c, u=alpha))
    minus = p.use(supporting_line(g=phi, t=0, d=d, u=-alpha))
    p.show(by=[plus, minus, unit(eta)], only=True)


@lemma("calibration.convex-half", given=_convex_loss, then=eq(H(phi, HALF), phi(0)))
def zero_is_optimal_at_half(p: Proof) -> None:
    """At η = ½ no score beats 0."""
    p.use(slopes_ordered(g=phi, t=0))
    p.use(h_greatest(eta=HALF, b=phi(0)), by=tangent_at_zero(eta=HALF, c=_left, d=_left))
    p.use(h_order(eta=HALF))


@lemma(
    "calibration.wrong-sign-costs",
    given=[convex(phi), _left <= 0, unit(eta), wrong_sign(eta, alpha)],
    then=_risk(alpha) >= phi(0),
)
def wrong_sign_costs(p: Proof) -> None:
    """If a convex loss does not rise into 0, a score of the wrong sign costs at least φ(0)."""
    p.use(slopes_ordered(g=phi, t=0))
    p.use(tangent_at_zero(c=_left, d=_left))


@lemma(
    "calibration.h-minus-falling",
    given=[*_convex_loss, _left <= 0, unit(eta)],
    then=eq(H_minus(phi, eta), phi(0)),
)
def h_minus_falling(p: Proof) -> None:
    """So H⁻ is φ(0) throughout."""
    p.use(h_minus_greatest(b=phi(0)), by=wrong_sign_costs)
    p.use(h_order())


@lemma(
    "calibration.h-minus-rising",
    given=[*_convex_loss, _right >= 0, unit(eta)],
    then=eq(H_minus(phi, eta), H(phi, eta)),
)
def h_minus_rising(p: Proof) -> None:
    """If a convex loss does not fall after 0, the wrong sign costs nothing."""
    p.use(slopes_ordered(g=phi, t=0))
    p.use(h_order())
    with p.proving(forall(alpha, H_minus(phi, eta) <= _risk(alpha))):
        p.use(tangent_at_zero(c=_right, d=_right))
        p.show(by=h_minus_lower())
    p.use(h_greatest(b=H_minus(phi, eta)))


wrong_sign_convex = together(
    "calibration.wrong-sign-convex",
    "For a convex loss, the slopes at 0 say what the wrong sign costs.",
    [zero_is_optimal_at_half, wrong_sign_costs, h_minus_falling, h_minus_rising],
    source=several(lecture("§2b"), bartlett("The ψ transform"), BARTLETT_JORDAN_MCAULIFFE),
)


@lemma(
    "calibration.descent",
    given=[loss(phi), has_derivative(phi, 0, d), ne(d, 0), unit(eta), ne(eta, HALF)],
    then=H(phi, eta) < phi(0),
)
def descent(p: Proof) -> None:
    """Where the loss has a nonzero derivative at 0, a small step beats the score 0."""
    p.idea(
        "The conditional risk has the slope c = (2η − 1)·φ′(0) at 0. Step against it, so little"
        " that the linear term wins."
    )
    p.let(c, (2 * eta - 1) * d)
    p.have(ne(c, 0))
    near = p.obtain(delta, p.at(has_derivative(phi, 0, d), abs(c) / 2))
    for sign in (1, -1):
        with p.case(sign * c < 0):
            step, slack = sign * delta / 2, -sign * c * delta / 4
            plus = p.have(phi(step) <= phi(0) + d * step + slack, by=near(step))
            minus = p.have(phi(-step) <= phi(0) - d * step + slack, by=near(-step))
            mean = p.have(
                _risk(step) <= phi(0) + (2 * eta - 1) * d * step + slack,
                by=[plus, minus, unit(eta)],
                only=True,
            )
            p.show(by=[mean, h_lower(alpha=step)])


@lemma(
    "calibration.convex-necessary",
    given=[*_convex_loss, calibrated(phi)],
    then=eq(_left, _right) & (_right < 0),
)
def necessary(p: Proof) -> None:
    """A calibrated convex loss falls at 0, and has no kink there."""
    p.idea("At η = 1 the wrong sign must cost something, so the right slope at 0 is negative.")
    p.use(slopes_ordered(g=phi, t=0))
    p.have(_right < 0, by=[p.at(calibrated(phi), 1), h_minus_rising(eta=1)])
    p.idea(
        "If the left slope were smaller, some η > ½ would balance the two. The score 0 would be"
        " optimal there, and the wrong sign free."
    )
    with p.proving(~(_left < _right)):
        balance = p.obtain(
            eta, eq(eta * (_left + _right), _left), witness=[_left / (_left + _right)]
        )
        p.have((eta > HALF) & (eta < 1), by=balance)
        with p.proving(forall(alpha, phi(0) <= _risk(alpha))):
            p.show(by=[p.use(tangent_at_zero(c=_right, d=_left)), balance], only=True)
        p.use(h_greatest(b=phi(0)))
        p.show(by=[p.at(calibrated(phi), eta), h_order()])


@claim(
    "calibration.convex",
    given=_convex_loss,
    then=iff(calibrated(phi), exists(d, has_derivative(phi, 0, d), d < 0)),
    source=several(
        bartlett("Classification-calibrated φ"), dhillon("§3.1"), BARTLETT_JORDAN_MCAULIFFE
    ),
)
def convex_criterion(p: Proof) -> None:
    """A convex loss is calibrated exactly when it is differentiable at 0 and falls there."""
    p.idea(
        "If the loss is calibrated, its two slopes at 0 are equal and negative. Conversely, if"
        " φ′(0) < 0, a wrong sign costs at least φ(0), and a small step the right way costs less."
    )
    with p.case(calibrated(phi)):
        p.use(necessary())
        p.use(slope_is_derivative(g=phi, t=0, d=_right))
    with p.case(exists(d, has_derivative(phi, 0, d), d < 0)):
        p.obtain(d, has_derivative(phi, 0, d) & (d < 0))
        p.use(derivative_is_slope(g=phi, t=0))
        p.have(calibrated(phi), by=[calibrated, descent(), h_minus_falling])
