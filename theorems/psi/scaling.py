"""Stretching, scaling or raising a loss changes nothing that matters."""

from theorems.analysis.envelope import envelope_least
from theorems.analysis.notions import minorant, unit
from theorems.calibration.minimisers import minimiser_attains, minus_infinity_minimises
from theorems.calibration.minimisers import plus_infinity_minimises
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.calibration.optimal_risk import h_order
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, minimiser, psi
from theorems.definitions import psi_tilde, wrong_sign
from theorems.psi.transform import psi_above
from theorems.symbols import a, alpha, b, c, d, epsilon, eta, g, h, m, phi, r, s, t, theta, u, v
from verify.logic import Proof, Term, define, eq, forall, iff, implies, lemma, together

rescaled = define(
    "rescaled",
    [phi, a, b, c, alpha],
    a * phi(b * alpha) + c,
    "The loss a·φ(bα) + c.",
    tex=r"{#1}_{[#2, #3, #4]}(#5)",
    transparent=True,
)
_new = rescaled(phi, a, b, c)
_setting = [loss(phi), a > 0, b > 0, c >= 0]
_old_risk, _new_risk = conditional_risk(phi, eta), conditional_risk(_new, eta)


@lemma("psi.scaling-loss", given=_setting, then=loss(_new))
def scaled_loss(p: Proof) -> None:
    """A rescaled loss is a loss."""
    p.fix(alpha)
    p.show(by=p.times(a, phi(b * alpha)))


@lemma("psi.scaling-risk", given=eq(b * s, t), then=eq(_new_risk(s), a * _old_risk(t) + c))
def scaled_risk(p: Proof) -> None:
    """Its conditional risk is rescaled in the same way."""
    plus, minus = (p.have(eq(_new(x), a * phi(y) + c)) for x, y in ((s, t), (-s, -t)))
    p.show(by=[p.times(plus, eta), p.times(minus, eta)])


@lemma(
    "psi.scaling-h",
    given=[*_setting, unit(eta)],
    then=eq(H(_new, eta), a * H(phi, eta) + c) & eq(H_minus(_new, eta), a * H_minus(phi, eta) + c),
)
def scaled_h(p: Proof) -> None:
    """H becomes aH + c, and H⁻ becomes aH⁻ + c."""
    p.use(scaled_loss())
    for best, lower, greatest, bound in (
        (H, h_lower, h_greatest, r),
        (H_minus, h_minus_lower, h_minus_greatest, v),
    ):
        allowed = [wrong_sign(eta, t)] if best == H_minus else []
        with p.proving(forall(t, a * best(phi, eta) + c <= _new_risk(t), where=allowed)):
            old = p.use(lower(alpha=b * t), by=p.times(t * (2 * eta - 1), b))
            p.show(by=[p.use(scaled_risk(s=t, t=b * t)), p.times(old, a)])
        p.use(greatest(phi=_new, b=a * best(phi, eta) + c))
        p.obtain(bound, eq(a * bound + c, best(_new, eta)), witness=[(best(_new, eta) - c) / a])
        with p.proving(forall(t, bound <= _old_risk(t), where=allowed)):
            stretched = p.solve(s, eq(b * s, t))
            signs = [p.times(s * (2 * eta - 1), b), p.times(stretched, eta)]
            p.use(lower(phi=_new, alpha=s), by=signs)
            p.show(by=[p.use(scaled_risk()), p.times(p.goal, a)])
        old = p.use(greatest(b=bound))
        p.have(eq(best(_new, eta), a * best(phi, eta) + c), by=p.times(old, a))


@lemma("psi.scaling-calibrated", given=_setting, then=iff(calibrated(_new), calibrated(phi)))
def scaled_calibrated(p: Proof) -> None:
    """Calibration is unaffected."""
    for one, other in ((phi, _new), (_new, phi)):
        with p.proving(implies(calibrated(one), calibrated(other)), fix=[eta]):
            p.use(p.at(calibrated(one), eta))
            p.use(scaled_h())
            p.show(by=p.times(H_minus(phi, eta) > H(phi, eta), a))


@lemma(
    "psi.multiple",
    given=[
        loss(g),
        r > 0,
        unit(theta),
        forall(t, psi_tilde(g, t) <= r * psi_tilde(h, t), where=unit(t)),
    ],
    then=psi(g, theta) <= r * psi(h, theta),
)
def psi_multiple(p: Proof) -> None:
    """A bound on one loss's ψ̃ by a multiple of another's passes to their ψ-transforms."""
    below = forall(t, psi_tilde(g, t) <= r * psi_tilde(h, t), where=unit(t))
    with p.proving(minorant(psi_tilde(g), 0, 0), fix=[t]):
        p.use(h_order(phi=g, eta=(1 + t) / 2))
    with p.proving(
        forall([a, b], a + b * theta <= r * psi(h, theta), where=minorant(psi_tilde(g), a, b))
    ):
        p.obtain([u, v], eq(r * u, a) & eq(r * v, b), witness=[a / r, b / r])
        with p.proving(minorant(psi_tilde(h), u, v), fix=[t]):
            known = [p.use(p.at(minorant(psi_tilde(g), a, b), t)), p.use(p.at(below, t))]
            p.show(by=[*known, p.times(p.goal, r), p.times(eq(r * v, b), t)])
        line = p.use(psi_above(phi=h, a=u, b=v))
        p.show(by=[p.times(line, r), p.times(eq(r * v, b), theta)])
    p.use(envelope_least(g=psi_tilde(g), c=0, d=0, t=theta, m=r * psi(h, theta)))
    p.show(by=psi(g, theta))


@lemma(
    "psi.scaling-psi",
    given=[*_setting, unit(theta)],
    then=eq(psi(_new, theta), a * psi(phi, theta)),
)
def scaled_psi(p: Proof) -> None:
    """ψ becomes aψ."""
    p.use(scaled_loss())
    with p.proving(forall(t, eq(psi_tilde(_new, t), a * psi_tilde(phi, t)), where=unit(t))) as gap:
        p.use(scaled_h(eta=(1 + t) / 2))
    p.use(psi_multiple(g=_new, h=phi, r=a))
    inverse = p.solve(r, (r > 0) & eq(a * r, 1))
    with p.proving(forall(t, psi_tilde(phi, t) <= r * psi_tilde(_new, t), where=unit(t))):
        p.show(by=[p.times(p.use(gap(t)), r), p.times(eq(a * r, 1), psi_tilde(phi, t))])
    back = p.use(psi_multiple(g=phi, h=_new))
    p.show(by=[inverse, p.times(back, a), p.times(eq(a * r, 1), psi(_new, theta))])


@lemma(
    "psi.scaling-minimisers",
    given=[*_setting, unit(eta)],
    then=iff(minimiser(_new, eta, alpha), minimiser(phi, eta, b * alpha)),
)
def scaled_minimisers(p: Proof) -> None:
    """The best scores are divided by b."""
    p.use(scaled_loss())
    p.use(scaled_h())
    p.use(scaled_risk(s=alpha, t=b * alpha))
    p.use(minimiser_attains(phi=_new))
    p.use(minimiser_attains(alpha=b * alpha))
    p.show(by=p.times(_old_risk(b * alpha) - H(phi, eta), a))


def _close(to: Term, score: Term) -> Term:
    return abs(conditional_risk(to, eta, score) - H(to, eta)) < epsilon


@lemma(
    "psi.scaling-infinite",
    given=[*_setting, unit(eta)],
    then=iff(plus_infinity_minimises(_new, eta), plus_infinity_minimises(phi, eta))
    & iff(minus_infinity_minimises(_new, eta), minus_infinity_minimises(phi, eta)),
)
def scaled_infinite(p: Proof) -> None:
    """Infinite best scores stay as they are."""
    p.idea(
        "The new excess risk at t is a times the old one at bt. So divide or multiply ε by a, and"
        " the threshold by b."
    )
    least = p.use(scaled_h())
    for best, beyond in (
        (plus_infinity_minimises, Term.__ge__),
        (minus_infinity_minimises, Term.__le__),
    ):
        with p.proving(implies(best(phi, eta), best(_new, eta)), fix=[epsilon]):
            scale = p.solve(d, (d > 0) & eq(a * d, epsilon))
            far = p.obtain(m, p.at(best(phi, eta), d))
            p.solve(r, eq(b * r, m))
            with p.proving(forall(t, _close(_new, t), where=beyond(t, r))):
                known = [p.use(far(b * t), by=p.times(t - r, b)), least, scale]
                known.append(p.use(scaled_risk(s=t, t=b * t)))
                gap = _old_risk(b * t) - H(phi, eta)
                p.show(by=[*known, a > 0, p.times(gap - d, a), p.times(gap + d, a)], only=True)
            p.show(witness=[r])
        with p.proving(implies(best(_new, eta), best(phi, eta)), fix=[epsilon]):
            far = p.obtain(m, p.at(best(_new, eta), a * epsilon), by=p.times(a, epsilon))
            with p.proving(forall(t, _close(phi, t), where=beyond(t, b * m))):
                p.solve(s, eq(b * s, t))
                known = [p.use(far(s), by=p.times(s - m, b)), p.use(scaled_risk()), least]
                gap = _old_risk(t) - H(phi, eta)
                products = [p.times(gap - epsilon, a), p.times(gap + epsilon, a)]
                p.show(by=[*known, a > 0, *products], only=True)
            p.show(witness=[b * m])


scaling = together(
    "psi.scaling",
    """For a, b > 0 and c ≥ 0, the loss a·φ(bα) + c has optimal risk aH + c, transform aψ and best
    scores α*/b, and is calibrated if and only if φ is. So texts that scale a loss differently
    describe one and the same method.""",
    [scaled_h, scaled_psi, scaled_minimisers, scaled_infinite, scaled_calibrated],
    source="Supplied here, to reconcile the scalings of the four sources",
)
