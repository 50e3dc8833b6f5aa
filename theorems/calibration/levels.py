"""Calibration of any loss from inequalities in one score, which is how a family is decided.

`level_criterion` asks for a level that the optimal risk stays below, and that the wrong sign cannot
reach. Three lemmas give such a level. `mirror_gains` needs none. `matched_score` and
`matched_limit` refute calibration.
"""

from theorems.analysis.notions import has_derivative, limit_at_minus_infinity
from theorems.calculus.rules import constant, difference_rule, stays_positive
from theorems.calibration.convex import descent
from theorems.calibration.criteria import match_criterion, rival_criterion
from theorems.calibration.optimal_risk import h_lower, h_minus_greatest, h_minus_lower, h_symmetric
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss
from theorems.symbols import HALF, a, alpha, b, c, d, delta, eta, g, h, m, phi, r, s, t, u, v
from verify.logic import Fact, Proof, eq, forall, lam, lemma, minimum, ne

_risk = conditional_risk(phi, eta)
written_risk = lam(t, eta * phi(t) + (1 - eta) * phi(-t))
_likely = [eta > HALF, eta <= 1]
_below_level = forall(eta, H(phi, eta) < m, where=_likely)


@lemma(
    "calibration.level-by-slope",
    given=[loss(phi), has_derivative(phi, 0, d), ne(d, 0), eq(m, phi(0))],
    then=_below_level,
)
def level_by_slope(p: Proof) -> None:
    """A loss with a nonzero derivative at 0 has an optimal risk below φ(0)."""
    p.fix(eta)
    p.use(descent())


@lemma(
    "calibration.level-by-score",
    given=[loss(phi), phi(s) + phi(-s) <= 2 * m, phi(s) < m],
    then=_below_level,
)
def level_by_score(p: Proof) -> None:
    """The optimal risk is below a level that some score meets at η = ½, and beats at η = 1."""
    p.fix(eta)
    p.use(rival_criterion(a=m, b=m))


_near = forall(t, (phi(t) <= g(t)) & (phi(-t) <= h(-t)), where=[t > 0, t < r])
_pieces = [r > 0, _near, has_derivative(g, 0, a), has_derivative(h, 0, b)]


@lemma(
    "calibration.level-by-pieces",
    given=[loss(phi), *_pieces, a < 0, a <= b, g(0) <= m, g(0) + h(0) <= 2 * m],
    then=_below_level,
)
def level_by_pieces(p: Proof) -> None:
    """The same holds at a kink or a jump, if the right piece falls at least as fast as the left."""
    p.fix(eta)
    rate = p.let(c, (1 - eta) * b - eta * a)
    p.have(c > 0, by=[p.times(eta > HALF, a), p.times(eta <= 1, a <= b)])
    right = p.obtain(u, p.at(has_derivative(g, 0, a), c / 2))
    left = p.obtain(v, p.at(has_derivative(h, 0, b), c / 2))
    p.obtain(s, (s > 0) & (s < u) & (s < v) & (s < r), witness=[minimum(u, v, r) / 2])
    plus = p.have(phi(s) <= g(0) + a * s + c * s / 2, by=[right(s), p.at(_near, s)])
    minus = p.have(phi(-s) <= h(0) - b * s + c * s / 2, by=[left(-s), p.at(_near, s)])
    start = [p.times(eta > HALF, g(0) <= m), p.times(eta <= 1, g(0) + h(0) <= 2 * m)]
    steps = [p.times(plus, eta), p.times(minus, 1 - eta), p.times(rate, s), p.times(c, s)]
    p.show(by=[h_lower(alpha=s), *start, *steps])


_outdone = (phi(s) + phi(-s) <= phi(alpha) + phi(-alpha)) & (phi(alpha) >= phi(s) + delta)
_costly = (phi(alpha) >= m) | (phi(alpha) >= phi(-alpha) + delta) | _outdone
_wrong_is_costly = forall(alpha, _costly, where=alpha <= 0)


@lemma(
    "calibration.level-gap",
    given=[loss(phi), *_likely, H(phi, eta) < m, delta > 0, _wrong_is_costly],
    then=H_minus(phi, eta) > H(phi, eta),
)
def level_gap(p: Proof) -> None:
    """The wrong sign costs more at η if H is below a level, and each score α ≤ 0 either loses at
    least that much, or is well beaten by its mirror image or by one fixed score."""
    # Such a score either has a risk above the midpoint of H and the level, or a rival gains d.
    p.let(c, minimum(delta, (m - H(phi, eta)) / 2))
    p.let(d, (2 * eta - 1) * c)
    p.have((d > 0) & (d <= c), by=[p.times(eta > HALF, c), p.times(eta <= 1, c)])
    with p.proving(forall(t, H(phi, eta) + d <= _risk(t), where=t * (2 * eta - 1) <= 0)):
        p.have(t <= 0, by=p.times(eta > HALF, t))
        p.use(p.at(_wrong_is_costly, t))
        for rival in (-t, s):
            even, gain = phi(rival) + phi(-rival) <= phi(t) + phi(-t), phi(t) >= phi(rival) + c
            with p.case(even & gain):
                ends = [p.times(eta <= 1, even), p.times(eta > HALF, gain)]
                p.show(by=[h_lower(alpha=rival), *ends])
        p.show(by=p.times(eta <= 1, phi(t) < phi(-t) + c))
    p.use(h_minus_greatest(b=H(phi, eta) + d))


_gap_above_half = forall(eta, H_minus(phi, eta) > H(phi, eta), where=_likely)


def _by_symmetry(p: Proof, above_half: Fact) -> None:
    p.fix(eta)
    p.show(by=[above_half(eta), above_half(1 - eta), h_symmetric()])


@lemma(
    "calibration.level-criterion",
    given=[loss(phi), _below_level, delta > 0, _wrong_is_costly],
    then=calibrated(phi),
)
def level_criterion(p: Proof) -> None:
    """So a loss is calibrated if one level serves at every η > ½."""
    with p.proving(_gap_above_half) as above_half:
        p.use(level_gap(), by=p.at(_below_level, eta))
    _by_symmetry(p, above_half)


_mirror_gains = forall(alpha, phi(alpha) >= phi(-alpha) + c * minimum(1, -alpha), where=alpha <= 0)


@lemma(
    "calibration.mirror-gains",
    given=[loss(phi), has_derivative(phi, 0, d), c > 0, _mirror_gains],
    then=calibrated(phi),
)
def mirror_gains(p: Proof) -> None:
    """A loss that is differentiable at 0 is calibrated if each negative score loses more than its
    mirror image, in proportion to its size up to 1."""
    with p.proving(ne(d, 0)):
        flat = p.obtain(u, p.at(has_derivative(phi, 0, d), c / 4))
        p.obtain(v, (v > 0) & (v < u) & (v < 1), witness=[minimum(u, 1) / 2])
        p.show(by=[flat(v), flat(-v), p.at(_mirror_gains, -v), p.times(c, v), p.times(d, v)])
    with p.proving(_gap_above_half) as above_half:
        # Scores near 0 lose nearly φ(0), which is more than H. The others have a fixed lead.
        p.use(descent())
        p.let(m, (H(phi, eta) + phi(0)) / 2)
        p.use(difference_rule(g=phi, h=lam(s, m), t=0, a=d, b=0), by=constant(c=m, t=0))
        near = p.obtain(r, stays_positive(h=lam(s, phi(s) - m), t=0, b=d - 0))
        lead = c * minimum(1, r)
        p.have(lead > 0, by=p.times(c, minimum(1, r)))
        with p.proving(lam([delta, s], _wrong_is_costly)(lead, 0)):
            further = p.times(c, minimum(1, -alpha) >= minimum(1, r))
            p.show(by=[near(alpha), p.at(_mirror_gains, alpha), further])
        p.use(level_gap(delta=lead, s=0))
    _by_symmetry(p, above_half)


_no_better = forall(
    alpha, (written_risk(alpha) >= b) | (phi(-alpha) <= phi(alpha)), where=alpha > 0
)


@lemma(
    "calibration.matched-score",
    given=[loss(phi), *_likely, s <= 0, eq(b, written_risk(s)), _no_better],
    then=~calibrated(phi),
)
def matched_score(p: Proof) -> None:
    """A loss is not calibrated if, at one η > ½, no positive score beats both its own mirror image
    and a fixed score s ≤ 0."""
    p.use(h_minus_lower(alpha=s), by=p.times(eta > HALF, s))
    p.use(match_criterion())


@lemma(
    "calibration.matched-limit",
    given=[loss(phi), *_likely, limit_at_minus_infinity(written_risk, b), _no_better],
    then=~calibrated(phi),
)
def matched_limit(p: Proof) -> None:
    """The same holds with scores that tend to −∞ in place of the fixed score."""
    with p.proving(~(H_minus(phi, eta) > b)):
        far = p.obtain(m, p.at(limit_at_minus_infinity(written_risk, b), H_minus(phi, eta) - b))
        p.obtain(s, (s <= m) & (s <= 0), witness=[minimum(m, 0)])
        p.use(h_minus_lower(alpha=s), by=p.times(eta > HALF, s))
        p.show(by=far(s))
    p.use(match_criterion())
