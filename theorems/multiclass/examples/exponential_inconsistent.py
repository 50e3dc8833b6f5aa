"""The smooth convex loss exp(−f(y)) is not calibrated, though its S is admissible."""

from theorems.analysis import naturals
from theorems.analysis.notions import tends_to
from theorems.analysis.subsequences import always
from theorems.analysis.sums import argmax, argmin, each, small_labels, small_naturals, z
from theorems.multiclass.definitions import S, admissible, calibrated_by, calibrated_set, closure
from theorems.multiclass.definitions import convex_set, inner, least_risk, minimising, nonnegative
from theorems.multiclass.definitions import normal, pred, projection, q, simplex, symmetric, v
from theorems.multiclass.examples.exponential import exp_admissible
from theorems.multiclass.examples.exponential_set import EXP_SET, exp_members, exp_shape
from theorems.multiclass.geometry.simplex import closure_lower, inner_small, least_lower
from theorems.multiclass.geometry.simplex import simplex_small
from theorems.multiclass.surrogates.optima import vector
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import epsilon, k, m, n, s, t
from verify.logic import Proof, Q, Term, all_of, eq, exists, iff, implies, lam, lemma, maximum
from verify.logic import together

_shadow, _origin = projection(2, EXP_SET), vector()


@lemma("multiclass.exp-quadrant", then=iff(_shadow(z), (z(0) > 0) & (z(1) > 0)))
def exp_quadrant(p: Proof) -> None:
    """The projection of S on two coordinates is the open positive quadrant."""
    p.use(small_naturals())
    with p.proving(implies(_shadow(z), (z(0) > 0) & (z(1) > 0))):
        p.obtain(v, p.have(_shadow(z)))
        p.show(by=exp_members(z=v))
    with p.proving(implies((z(0) > 0) & (z(1) > 0), _shadow(z))):
        lifted = vector(z(0), z(1), 1 / (z(0) * z(1)))
        p.have(EXP_SET(lifted), by=[exp_members(z=lifted), z(0) > 0, z(1) > 0], only=True)
        p.show(witness=[lifted], by=small_labels)


_CORNERS = vector(1, 0), vector(0, 1)


@lemma(
    "multiclass.exp-origin",
    then=all_of(
        closure(2, _shadow, _origin),
        *(normal(2, _shadow, _origin, corner) for corner in _CORNERS),
        ~admissible(2, _shadow),
    ),
)
def exp_origin(p: Proof) -> None:
    """The origin is in its closure, with the normals (1, 0) and (0, 1). So it is not admissible."""
    p.use(small_naturals())
    with p.proving(nonnegative(2, _shadow), fix=[z, k]):
        p.show(by=[exp_quadrant(), small_labels()])
    with p.proving(closure(2, _shadow, _origin), fix=[epsilon]):
        p.show(witness=[lam(k, epsilon / 2)], by=exp_quadrant(z=lam(k, epsilon / 2)))
    for corner in _CORNERS:
        p.have(simplex(2, corner), by=simplex_small(q=corner))
        p.use(least_lower(K=2, S=_shadow, q=corner, z=lam(k, 1)), by=exp_quadrant(z=lam(k, 1)))
        p.use(closure_lower(K=2, S=_shadow, q=corner, z=_origin))
        p.have(normal(2, _shadow, _origin, corner), by=inner_small(q=corner, z=_origin))
    with p.proving(~admissible(2, _shadow)):
        p.use(p.at(admissible(2, _shadow), _origin, _CORNERS[0], 1), by=argmin)
        p.use(p.at(p.have(each(_CORNERS[0](k) <= 0, 2), by=argmax).formula, 0))


_escaping = lam(n, vector(2 / (n + 1), 1 / (n + 1), (n + 1) ** 2 / 2))
_RIVALS = vector(Q(2, 3), Q(1, 3)), vector(Q(1, 3), Q(2, 3))


def _minimises(probabilities: Term) -> Term:
    optimum = least_risk(3, EXP_SET, probabilities)
    return minimising(3, EXP_SET, probabilities, _escaping) & eq(optimum, 0)


@lemma("multiclass.exp-escape", given=[simplex(3, q), eq(q(2), 0)], then=_minimises(q))
def exp_escape(p: Proof) -> None:
    """If the third label has probability 0, its loss can run off to infinity at no cost."""
    p.idea("The sequence stays in S. Its first two losses tend to 0, and the third has no weight.")
    p.use(exp_shape())
    weights = p.have(
        all_of(q(0) >= 0, q(1) >= 0, eq(q(0) + q(1), 1), eq(q(2), 0)), by=simplex_small()
    )
    risks, optimum = lam(n, inner(3, q, _escaping(n))), least_risk(3, EXP_SET, q)
    with p.proving(always(EXP_SET(_escaping(n)))):
        p.show(by=[exp_members(z=_escaping(n)), p.use(naturals.nonnegative())], only=True)
    with p.proving(tends_to(risks, 0), fix=[epsilon]):
        p.take(2 / epsilon)
        p.fix(n)
        p.use(naturals.nonnegative())
        late = [n >= 0, epsilon > 0, n >= 2 / epsilon]
        small = p.have(
            all_of(1 / (n + 1) > 0, eq(2 / (n + 1), 2 * (1 / (n + 1))), 2 / (n + 1) < epsilon),
            by=late,
            only=True,
        )
        p.show(by=[small, weights, inner_small(z=_escaping(n))], only=True)
    p.idea("No risk is negative, so 0 is the optimum and the sequence is minimising.")
    p.use(
        least_lower(K=3, S=EXP_SET, z=_escaping(0)),
        by=[naturals.zero, p.at(always(EXP_SET(_escaping(n))), 0)],
    )
    with p.proving(~(optimum > 0)):
        close = p.obtain(m, p.at(tends_to(risks, 0), optimum))
        p.obtain(n, naturals.archimedean(b=m))
        p.use(least_lower(K=3, S=EXP_SET, z=_escaping(n)))
        p.use(close(n))
    p.show(by=minimising)


@lemma("multiclass.exp-sequence", then=all_of(*map(_minimises, _RIVALS)))
def exp_sequence(p: Proof) -> None:
    """The sequence (2/m, 1/m, m²/2), for m = 1, 2, …, is minimising both under (2/3, 1/3, 0) and
    under (1/3, 2/3, 0). Its conditional risks tend to 0."""
    for rival in _RIVALS:
        p.use(exp_escape(q=rival), by=simplex_small(q=rival))


@lemma("multiclass.exp-not-calibrated", then=~calibrated_set(3, EXP_SET))
def exp_not_calibrated(p: Proof) -> None:
    """No predictor can be right for both, so S is not calibrated."""
    p.by_contradiction()
    p.use(small_naturals())
    p.obtain(pred, p.have(calibrated_set(3, EXP_SET)))
    p.use(exp_sequence())
    right = []
    for rival, start in zip(_RIVALS, (s, t), strict=True):
        p.have(simplex(3, rival), by=simplex_small(q=rival))
        right.append(p.obtain(start, p.at(calibrated_by(3, EXP_SET, pred), _escaping, rival)))
    p.obtain(n, naturals.archimedean(b=maximum(s, t)))
    named = pred(_escaping(n))
    for likeliest, (rival, fact) in enumerate(zip(_RIVALS, right, strict=True)):
        top = p.have(each(rival(k) <= rival(named), 3), by=[p.use(fact(n)), argmax], only=True)
        p.use(top(likeliest))


@lemma(
    "multiclass.admissible-not-enough",
    then=exists(
        S,
        nonnegative(3, S),
        symmetric(3, S),
        convex_set(S),
        admissible(3, S),
        ~calibrated_set(3, S),
    ),
)
def admissible_not_enough(p: Proof) -> None:
    """So a symmetric convex set can be admissible and not calibrated."""
    p.show(witness=[EXP_SET], by=[exp_shape, exp_admissible, exp_not_calibrated])


exp_inconsistent = together(
    "multiclass.exp-inconsistent",
    "The loss exp(−f(y)) on three scores that add up to 0 is smooth and convex, and its S is"
    " admissible, yet it is not calibrated. When one label has probability 0, its score can fall"
    " without bound and lift the other two in either order. The projection on two coordinates"
    " shows this as a corner at the origin.",
    [exp_quadrant, exp_origin, exp_sequence, exp_not_calibrated, admissible_not_enough],
    source=several(bartlett("Example 2: A smooth loss function"), TEWARI_BARTLETT),
)
