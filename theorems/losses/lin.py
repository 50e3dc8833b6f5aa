"""Lin's sufficient conditions for Fisher consistency, and how they fall short of calibration."""

from theorems.analysis.elementary import exp_increasing, exp_zero
from theorems.analysis.notions import has_derivative, unit
from theorems.analysis.tangents import derivative_from_remainder
from theorems.calibration.convex import descent
from theorems.calibration.minimisers import minimiser_attains
from theorems.calibration.optimal_risk import h_minus_lower, h_order
from theorems.definitions import H, H_minus, calibrated, loss, minimiser
from theorems.losses.exponential import exponential_derivative
from theorems.losses.hinge import hinge_derivative
from theorems.losses.logistic import logistic_derivative, logistic_mirror, logistic_slope
from theorems.losses.named import exponential, hinge, logistic, squared
from theorems.losses.quadratic import of_squared
from theorems.sources import LIN, bartlett, kim, several
from theorems.symbols import HALF, alpha, b, d, eta, phi, r, t
from verify.logic import Proof, Q, all_of, define, eq, exists, exp, forall, if_else, lemma, ne
from verify.logic import refutation, together

lin_conditions = define(
    "lin_conditions",
    [phi],
    forall(t, phi(t) < phi(-t), where=t > 0) & exists(d, has_derivative(phi, 0, d), ne(d, 0)),
    "A positive margin costs less than its opposite, and the loss has a nonzero derivative at 0.",
    tex=r"#1 \text{ meets Lin's conditions}",
)
_prefers_positive = forall(t, phi(t) < phi(-t), where=t > 0)


@lemma(
    "calibration.lin-from",
    given=[_prefers_positive, has_derivative(phi, 0, d), d < 0],
    then=lin_conditions(phi),
)
def meets_conditions(p: Proof) -> None:
    """A loss that prefers positive margins and falls at 0 meets Lin's conditions."""
    p.show(by=lin_conditions)


@lemma(
    "calibration.lin-sign",
    given=[loss(phi), lin_conditions(phi), unit(eta), ne(eta, HALF), minimiser(phi, eta, alpha)],
    then=alpha * (2 * eta - 1) > 0,
)
def lin_sign(p: Proof) -> None:
    """Every real best score has the sign of 2η − 1. A score of the other sign loses to its mirror
    image, and the score 0 to a small step."""
    p.obtain(d, has_derivative(phi, 0, d) & ne(d, 0), by=lin_conditions)
    p.use(descent())
    p.have(ne(alpha, 0), by=minimiser_attains(alpha=0))
    prefers = p.have(_prefers_positive, by=lin_conditions)
    gain = phi(-alpha) - phi(alpha)
    opposite = -alpha
    mirror = p.use(p.at(minimiser(phi, eta, alpha), opposite))
    same = p.have(eq(phi(-opposite), phi(alpha)))
    better = p.have((2 * eta - 1) * gain >= 0, by=[mirror, same], only=True)
    agree = p.have(alpha * gain > 0, by=[prefers(alpha), prefers(-alpha)])
    p.show(by=[better, agree, ne(eta, HALF)], only=True)


_classical = (exponential, squared, logistic(b), hinge)


@lemma("calibration.lin-examples", given=b > 0, then=all_of(*map(lin_conditions, _classical)))
def lin_examples(p: Proof) -> None:
    """The exponential, squared, logistic and hinge losses meet the conditions."""
    p.use(meets_conditions(phi=squared, d=-2), by=of_squared.derivative(t=0))
    p.use(meets_conditions(phi=hinge, d=-1), by=hinge_derivative(t=0))
    with p.proving(forall(t, exponential(t) < exponential(-t), where=t > 0)):
        p.use(exp_increasing(s=-t))
    p.use(meets_conditions(phi=exponential, d=-1), by=[exponential_derivative(t=0), exp_zero])
    with p.proving(forall(t, logistic(b, t) < logistic(b, -t), where=t > 0)):
        p.show(by=[logistic_mirror(), p.times(b, t)])
    p.have(eq(exp(b * 0), 1), by=exp_zero)
    p.use(meets_conditions(phi=logistic(b), d=logistic_slope(0)), by=logistic_derivative(t=0))


lin = together(
    "calibration.lin",
    """Lin's conditions give Fisher consistency without convexity: if φ(t) < φ(−t) for all t > 0 and
    φ′(0) exists and is not 0, then a best score, where there is one, has the right sign.""",
    [lin_sign, lin_examples],
    source=several(kim("§4"), LIN),
)

bump = define(
    "bump",
    [alpha],
    1 / (1 + (1 + alpha) ** 2),
    "A loss that peaks at the margin −1, and fades in both directions.",
    tex=r"\varphi_{\mathrm{bump}}(#1)",
    transparent=True,
)


@lemma(
    "calibration.bump-mirror",
    then=(bump(t) > 0) & eq(bump(-t) - bump(t), 4 * t * bump(t) * bump(-t)),
)
def bump_mirror(p: Proof) -> None:
    """The loss is positive, and φ(−t) − φ(t) has the sign of t."""
    plus, minus = (p.have(eq(bump(end) * (1 + (1 + end) ** 2), 1)) for end in (t, -t))
    p.have(bump(t) > 0)
    p.show(by=[p.times(plus, bump(-t)), p.times(minus, bump(t))])


@lemma(
    "calibration.bump-conditions",
    then=all_of(loss(bump), has_derivative(bump, 0, -HALF), lin_conditions(bump)),
)
def bump_conditions(p: Proof) -> None:
    """Its derivative at 0 is −½, so it meets Lin's conditions."""
    with p.proving(loss(bump), fix=[t]):
        p.use(bump_mirror())
    p.use(derivative_from_remainder(g=bump, t=0, d=-HALF, r=1, c=1))
    with p.proving(forall(t, bump(t) < bump(-t), where=t > 0)):
        p.show(only=True, by=t > 0)
    p.use(meets_conditions(phi=bump, d=-HALF))


@lemma(
    "calibration.bump-h",
    given=unit(eta),
    then=all_of(
        eq(H(bump, eta), 0), eq(H_minus(bump, eta), 0), ~exists(alpha, minimiser(bump, eta, alpha))
    ),
)
def bump_h(p: Proof) -> None:
    """But H = H⁻ = 0, which is approached by large scores of either sign and never attained."""
    p.have(loss(bump), by=bump_conditions)
    p.use(h_order(phi=bump))
    with p.proving(~(H_minus(bump, eta) > 0)):
        inverse = p.obtain(
            r, (r > 0) & eq(r * H_minus(bump, eta), 1), witness=[1 / H_minus(bump, eta)]
        )
        p.let(t, if_else(eta > HALF, -r - 2, r + 2))
        p.use(h_minus_lower(phi=bump, alpha=t))
        small = []
        for end in (t, -t):
            facts = [p.have(abs(end) >= r + 2), inverse]
            small.append(p.have(bump(end) < H_minus(bump, eta), by=facts, only=True))
        p.show(by=[p.times(small[0], eta), p.times(small[1], 1 - eta)])
    with p.proving(forall(t, ~minimiser(bump, eta, t))):
        p.use(minimiser_attains(phi=bump, alpha=t))
        for end in (t, -t):
            p.have(bump(end) > 0, only=True)
        p.show(by=[p.times(bump(t), eta), p.times(bump(-t), 1 - eta)])


@lemma("calibration.bump-not-calibrated", then=~calibrated(bump))
def bump_not_calibrated(p: Proof) -> None:
    """So it is not calibrated."""
    p.by_contradiction()
    p.use(p.at(calibrated(bump), 1))
    p.use(bump_h(eta=1))


lin_not_calibrated = together(
    "calibration.lin-not-cc",
    """Lin's conditions do not imply calibration, and no source says that they do. They speak of
    best scores, and the loss 1/(1 + (1 + α)²) has none.""",
    [bump_mirror, bump_conditions, bump_h, bump_not_calibrated],
    source=several(kim("§4"), bartlett("Definitions (example supplied here)")),
)


@refutation(
    "calibration.lin-needs-minimiser",
    given=[loss(phi), lin_conditions(phi), unit(eta), ne(eta, HALF)],
    then=exists(alpha, minimiser(phi, eta, alpha), alpha * (2 * eta - 1) > 0),
    source=kim("§4"),
    needed_by=(lin, "a minimiser exists"),
)
def needs_minimiser(p: Proof) -> None:
    """Lin's conditions do not provide a best score. The loss 1/(1 + (1 + α)²) meets them, and at
    η = ¾ every score is beaten by a larger one of either sign."""
    p.counterexample(phi=bump, eta=Q(3, 4))
    p.use(bump_conditions())
    p.use(bump_h(eta=Q(3, 4)))
