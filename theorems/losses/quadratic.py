"""The squared loss, and the losses that agree with it on [−1, 1]."""

from dataclasses import dataclass

from theorems.analysis.notions import continuous_on, convex, has_derivative, nonincreasing, unit
from theorems.analysis.tangents import continuous_from_lipschitz, convex_from_tangents
from theorems.analysis.tangents import derivative_from_tangents, strict_tangents, tangent_slopes
from theorems.calibration.minimisers import h_attained, minimiser_attains, minus_infinity_minimises
from theorems.calibration.minimisers import plus_infinity_minimises
from theorems.definitions import H, calibrated, conditional_risk, loss, minimiser, psi, y
from theorems.losses.method import falls_at_zero, infinite_scores
from theorems.losses.named import half_squared, modified_huber, squared, squared_hinge
from theorems.losses.named import squared_hinge_to, squared_to
from theorems.psi.convex import psi_calibrated
from theorems.psi.scaling import rescaled, scaled_calibrated, scaled_h, scaled_minimisers
from theorems.psi.scaling import scaled_psi
from theorems.sources import ZHANG, bartlett, dhillon, kim, lecture, several
from theorems.symbols import HALF, a, alpha, b, eta, m, t, theta, u
from verify.logic import Claim, Proof, Term, all_of, any_of, between, eq, iff, implies, lam, lemma
from verify.logic import maximum, minimum, strictly_between, together


@dataclass(frozen=True)
class Quadratic:
    """What is proved of each loss that is (1 − α)² on [−1, 1]."""

    tangents: Claim
    convex: Claim
    derivative: Claim
    calibrated: Claim
    h: Claim
    psi: Claim
    minimisers: Claim


def _quadratic(name: str, named: Term, slope: Term, flat: bool) -> Quadratic:
    """`slope` is the derivative at t, and `flat` says that the loss is 0 beyond 1."""
    risk, slopes, best = conditional_risk(named, eta), lam(t, slope), 2 * eta - 1
    others = [eq(eta, 1) & (alpha >= 1), eq(eta, 0) & (alpha <= -1)] if flat else []
    optimal = any_of(eq(alpha, best), *others)

    @lemma(f"losses.{name}-tangents", then=tangent_slopes(named, slopes))
    def tangents(p: Proof) -> None:
        """The loss lies above its tangents."""
        p.fix(t, u)

    @lemma(
        f"losses.{name}-convex",
        then=all_of(loss(named), convex(named), *([nonincreasing(named)] if flat else [])),
    )
    def is_convex(p: Proof) -> None:
        """It is a convex loss."""
        p.use(convex_from_tangents(g=named, h=slopes), by=tangents)
        p.have(loss(named))
        p.show(by=nonincreasing)

    @lemma(f"losses.{name}-derivative", then=has_derivative(named, t, slope))
    def derivative(p: Proof) -> None:
        """It is differentiable everywhere."""
        p.use(derivative_from_tangents(g=named, h=slopes, r=1, c=2), by=tangents)

    @lemma(f"losses.{name}-calibrated", then=calibrated(named))
    def is_calibrated(p: Proof) -> None:
        """It is calibrated, since its slope at 0 is −2."""
        p.use(falls_at_zero(phi=named, d=-2), by=[is_convex, derivative(t=0)])

    excess = risk(alpha) - 4 * eta * (1 - eta)

    @lemma(
        f"losses.{name}-excess", given=unit(eta), then=(excess >= 0) & iff(eq(excess, 0), optimal)
    )
    def excess_risk(p: Proof) -> None:
        """On [−1, 1] the conditional risk exceeds 4η(1 − η) by (α − (2η − 1))². Scores outside
        do no better."""
        for piece in (alpha < -1, between(-1, alpha, 1), alpha > 1):
            with p.case(piece):
                p.show()

    @lemma(f"losses.{name}-h", given=unit(eta), then=eq(H(named, eta), 4 * eta * (1 - eta)))
    def h(p: Proof) -> None:
        """H(η) = 4η(1 − η)."""
        by = [is_convex, excess_risk(alpha=...)]
        p.use(h_attained(phi=named, b=4 * eta * (1 - eta), t=best), by=by)

    @lemma(f"losses.{name}-psi", given=unit(theta), then=eq(psi(named, theta), theta**2))
    def transform(p: Proof) -> None:
        """ψ(θ) = θ²."""
        p.use(psi_calibrated(phi=named), by=[is_convex, is_calibrated])
        p.use(h(eta=(1 + theta) / 2))

    @lemma(
        f"losses.{name}-minimisers",
        given=unit(eta),
        then=iff(minimiser(named, eta, alpha), optimal),
    )
    def minimisers(p: Proof) -> None:
        """The best score is 2η − 1. It is the only one while both labels are possible."""
        p.use(minimiser_attains(phi=named), by=is_convex)
        p.show(by=[h(), excess_risk()])

    return Quadratic(tangents, is_convex, derivative, is_calibrated, h, transform, minimisers)


def _summary(facts: Quadratic) -> list[Claim]:
    return [facts.calibrated, facts.minimisers, facts.h, facts.psi]


of_squared = _quadratic("squared", squared, -2 * (1 - t), flat=False)


@lemma(
    "losses.squared-finite",
    given=unit(eta),
    then=~plus_infinity_minimises(squared, eta) & ~minus_infinity_minimises(squared, eta),
)
def squared_finite(p: Proof) -> None:
    """An infinite score is never best."""
    p.use(of_squared.h())
    for best, far in (
        (plus_infinity_minimises, maximum(m, 2)),
        (minus_infinity_minimises, minimum(m, -2)),
    ):
        with p.proving(~best(squared, eta)):
            near = p.obtain(m, p.at(best(squared, eta), 1))
            p.let(t, far)
            p.use(near(t))
            p.have((t - (2 * eta - 1)) ** 2 >= 1)


@lemma(
    "losses.least-squares",
    given=eq(y, 1) | eq(y, -1),
    then=eq((y - alpha) ** 2, squared(y * alpha)),
)
def least_squares(p: Proof) -> None:
    """For labels ±1, the squared error of regression is a function of the margin."""


@lemma("losses.half-squared-convex", then=loss(half_squared) & convex(half_squared))
def half_squared_convex(p: Proof) -> None:
    """Half the squared loss is a convex loss."""
    p.use(strict_tangents(g=half_squared, h=lam(t, t - 1)))


@lemma(
    "losses.half-squared",
    given=[unit(eta), unit(theta)],
    then=all_of(
        calibrated(half_squared),
        eq(H(half_squared, eta), 2 * eta * (1 - eta)),
        eq(psi(half_squared, theta), theta**2 / 2),
    ),
)
def halved(p: Proof) -> None:
    """Half the squared loss has half the H and half the ψ."""
    p.have(loss(squared))
    same = p.have(eq(rescaled(squared, HALF, 1, 0), half_squared))
    for law in (scaled_calibrated, scaled_h, scaled_psi):
        p.rewrite(p.use(law(phi=squared, a=HALF, b=1, c=0)), same)
    p.show(by=[of_squared.calibrated, of_squared.h(), of_squared.psi()])


squared_loss = together(
    "losses.squared",
    """The squared loss (1 − α)² is calibrated, with ψ(θ) = θ². Its best score is the mean of the
    label, 2η − 1: classification by least squares is regression on the labels ±1.""",
    [*_summary(of_squared), squared_finite, least_squares, halved],
    source=several(dhillon("§3.2"), kim("§3–4"), lecture("§1"), ZHANG),
)

of_squared_hinge = _quadratic("squared-hinge", squared_hinge, -2 * maximum(1 - t, 0), flat=True)
squared_hinge_loss = together(
    "losses.squared-hinge",
    """The squared hinge max(1 − α, 0)² is calibrated, with the H and ψ of the squared loss. It
    differs only in not charging for margins above 1.""",
    [
        *_summary(of_squared_hinge),
        infinite_scores(
            "squared-hinge", squared_hinge, of_squared_hinge.convex, of_squared_hinge.calibrated
        ),
    ],
    source=several(dhillon("§3.2"), bartlett("Large Margin Algorithms"), ZHANG),
)


def _with_target(name: str, named: Term, base: Term, facts: Quadratic) -> Claim:
    @lemma(
        f"losses.{name}-target",
        given=[m > 0, unit(eta), unit(theta)],
        then=all_of(
            calibrated(named),
            eq(H(named, eta), 4 * m**2 * eta * (1 - eta)),
            eq(psi(named, theta), m**2 * theta**2),
            implies(
                strictly_between(0, eta, 1),
                iff(minimiser(named, eta, alpha), eq(alpha, m * (2 * eta - 1))),
            ),
        ),
    )
    def with_target(p: Proof) -> None:
        """Moving the target from 1 to m multiplies the best score by m, and H and ψ by m²."""
        p.use(facts.convex())
        p.solve(b, (b > 0) & eq(b * m, 1))
        same = p.have(eq(rescaled(base, m**2, b, 0), named))
        p.have(m**2 > 0)
        for law in (scaled_calibrated, scaled_h, scaled_psi, scaled_minimisers):
            p.rewrite(p.use(law(phi=base, a=m**2, c=0)), same)
        p.have(iff(eq(b * alpha, 2 * eta - 1), eq(alpha, m * (2 * eta - 1))))
        products = [p.times(p.use(form()), m**2) for form in (facts.h, facts.psi)]
        p.show(by=[facts.calibrated, facts.minimisers(alpha=b * alpha), *products])

    return with_target


neural_net = together(
    "losses.neural-net",
    """Neural networks have been trained towards a margin m other than 1, such as 4/5. Both (m − α)²
    and max(m − α, 0)² are calibrated: they are rescalings of the losses with m = 1.""",
    [
        _with_target("squared", squared_to(m), squared, of_squared),
        _with_target("squared-hinge", squared_hinge_to(m), squared_hinge, of_squared_hinge),
    ],
    source=bartlett("Large Margin Algorithms"),
)

huber_slope = lam(t, -2 * minimum(maximum(1 - t, 0), 2))
of_huber = _quadratic("modified-huber", modified_huber, huber_slope(t), flat=True)


@lemma("losses.modified-huber-smooth", then=continuous_on(huber_slope, a, b))
def huber_smooth(p: Proof) -> None:
    """Its derivative is continuous."""
    p.use(continuous_from_lipschitz(g=huber_slope, c=2))


modified_huber_loss = together(
    "losses.modified-huber",
    """The modified Huber loss, also called the Impagliazzo–Zhang loss, is convex, continuously
    differentiable and calibrated. It keeps the H and ψ of the squared loss, and grows only
    linearly on badly wrong scores.""",
    [
        of_huber.convex,
        of_huber.derivative,
        huber_smooth,
        *_summary(of_huber),
        infinite_scores("modified-huber", modified_huber, of_huber.convex, of_huber.calibrated),
    ],
    source=several(lecture("§2b"), ZHANG),
)
