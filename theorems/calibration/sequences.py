"""Calibration in terms of minimising sequences, and what it says of the loss itself."""

from theorems.analysis.naturals import archimedean
from theorems.analysis.notions import indicator, natural, tends_to, unit
from theorems.analysis.subsequences import null_sequence
from theorems.calibration.optimal_risk import h_greatest, h_minus_approach, h_minus_lower, h_order
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, minimiser
from theorems.definitions import wrong_sign
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, lecture, several
from theorems.symbols import HALF, alpha, c, epsilon, eta, g, h, m, n, phi
from verify.logic import Proof, claim, eq, exists, forall, iff, implies, lam, lemma, ne, some
from verify.logic import together

_risk = conditional_risk(phi, eta)
_along = lam(n, _risk(g(n)))


@lemma(
    "calibration.wrong-sequence",
    given=[loss(phi), unit(eta)],
    then=exists(
        g, forall(n, wrong_sign(eta, g(n)), where=natural(n)), tends_to(_along, H_minus(phi, eta))
    ),
)
def wrong_sequence(p: Proof) -> None:
    """Along some sequence of scores of the wrong sign, the conditional risk tends to H⁻."""
    p.obtain(h, null_sequence())
    good = lam([n, alpha], wrong_sign(eta, alpha) & (_risk(alpha) < H_minus(phi, eta) + h(n)))
    chosen = lam(n, some(alpha, good(n, alpha)))
    with p.proving(forall(n, good(n, chosen(n)), where=natural(n))) as near:
        p.use(h_minus_approach(b=H_minus(phi, eta) + h(n)))
    with p.proving(tends_to(lam(n, _risk(chosen(n))), H_minus(phi, eta)), fix=[epsilon]):
        late = p.obtain(m, p.at(tends_to(h, 0), epsilon))
        p.take(m)
        p.fix(n)
        p.show(by=[late(n), near(n), h_minus_lower(alpha=chosen(n))])
    p.show(witness=[chosen])


_ends_right = exists(m, forall(n, g(n) * (2 * eta - 1) > 0, where=[natural(n), n >= m]))
_sequences_end_right = forall(
    [eta, g], _ends_right, where=[unit(eta), ne(eta, HALF), tends_to(_along, H(phi, eta))]
)


@lemma(
    "calibration.minimising-sequences",
    given=loss(phi),
    then=iff(calibrated(phi), _sequences_end_right),
)
def minimising_sequences(p: Proof) -> None:
    """A loss is calibrated exactly when, at each η but ½, every minimising sequence of scores
    ends up with the sign of 2η − 1."""
    with p.proving(implies(calibrated(phi), _sequences_end_right)):
        p.fix(eta, g)
        p.use(p.at(calibrated(phi), eta))
        late = p.obtain(m, p.at(tends_to(_along, H(phi, eta)), H_minus(phi, eta) - H(phi, eta)))
        p.take(m)
        p.fix(n)
        p.show(by=[late(n), h_minus_lower(alpha=g(n))])
    with p.proving(implies(_sequences_end_right, calibrated(phi)), fix=[eta]):
        p.by_contradiction()
        wrong = p.obtain(g, wrong_sequence())
        p.have(tends_to(_along, H(phi, eta)), by=h_order())
        right = p.obtain(m, p.at(_sequences_end_right, eta, g))
        p.obtain(n, archimedean(b=m))
        p.show(by=[wrong, right(n)])


@lemma(
    "calibration.attained-sign",
    given=[loss(phi), calibrated(phi), unit(eta), ne(eta, HALF), minimiser(phi, eta, alpha)],
    then=alpha * (2 * eta - 1) > 0,
)
def attained_sign(p: Proof) -> None:
    """So a score that attains the minimum has that sign, strictly."""
    p.use(h_greatest(b=_risk(alpha)), by=minimiser)
    p.show(by=[p.at(calibrated(phi), eta), h_minus_lower()])


sequences = together(
    "calibration.sequences",
    "Calibration means that driving the conditional risk to its infimum forces the right sign,"
    " whether or not the infimum is attained.",
    [minimising_sequences, attained_sign],
    source=several(dhillon("§3.1, Definition 2"), lecture("§2b"), BARTLETT_JORDAN_MCAULIFFE),
)


@claim(
    "calibration.dominates-zero-one",
    given=[loss(phi), calibrated(phi)],
    then=exists(
        c,
        c > 0,
        eq(c, 1 / H_minus(phi, 1)),
        forall(alpha, c * phi(alpha) >= indicator(alpha <= 0)),
    ),
    source=several(bartlett("Classification-calibrated φ"), BARTLETT_JORDAN_MCAULIFFE),
)
def dominates_zero_one(p: Proof) -> None:
    """A multiple of any calibrated loss lies above the 0-1 loss. Calibration at η = 1 keeps the
    loss at least H⁻(1) > 0 on the margins that are errors."""
    floor = H_minus(phi, 1)
    p.have(floor > 0, by=[p.at(calibrated(phi), 1), h_order(eta=1)])
    p.let(c, 1 / floor)
    p.have((c > 0) & eq(c * floor, 1))
    with p.proving(forall(alpha, c * phi(alpha) >= indicator(alpha <= 0))):
        p.show(by=[h_minus_lower(eta=1), p.times(c, phi(alpha)), p.times(c, phi(alpha) - floor)])
    p.show(witness=[c])
