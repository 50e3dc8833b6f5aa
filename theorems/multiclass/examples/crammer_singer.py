"""Crammer–Singer is not calibrated for three classes or more, with any convex φ."""

from theorems.analysis.notions import convex, natural
from theorems.analysis.sums import K, argmax, argmax_exists, argmin, each, label, small_labels
from theorems.analysis.sums import small_naturals
from theorems.definitions import loss
from theorems.losses.named import hinge
from theorems.multiclass.definitions import admissible, calibrated_set, cs, f, inner, least_risk
from theorems.multiclass.definitions import normal, q, simplex, unconstrained, y
from theorems.multiclass.geometry.admissibility import wrong_optimum
from theorems.multiclass.geometry.simplex import in_closure, inner_small, likeliest_exists
from theorems.multiclass.geometry.simplex import likeliest_positive, simplex_entry, simplex_size
from theorems.multiclass.surrogates.hinge_order import cs_order
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import scores_greatest, scores_lower
from theorems.multiclass.surrogates.methods import cs_attained, cs_equivariant, cs_nonnegative
from theorems.multiclass.surrogates.methods import cs_set, cs_upper, cs_value, methods_symmetric
from theorems.multiclass.surrogates.optima import inner_constant, inner_single, inner_single_lower
from theorems.multiclass.surrogates.optima import scores_optimal, three_labels, vector, wrong_scores
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import HALF, a, alpha, b, d, i, j, k, phi, t
from verify.logic import Proof, Q, Term, all_of, eq, forall, if_else, lam, lemma, minimum, ne
from verify.logic import refutation, together
from verify.trusted.kernel.terms import TermLike

_CS, _HINGED = cs(K, phi), cs(K, hinge)
_several, _many = [natural(K), K >= 2], [natural(K), K >= 3]
_zero, _level = vector(), vector(rest=phi(0))
_convex_loss = [loss(phi), convex(phi)]
_HALVES = vector(0, HALF, HALF), vector(HALF, 0, HALF), vector(HALF, HALF, 0)


@lemma("multiclass.cs-zero", given=_several, then=each(eq(_CS(_zero, k), phi(0))))
def cs_zero(p: Proof) -> None:
    """Equal scores lose φ(0) on every label."""
    p.fix(y)
    p.use(cs_value(f=_zero, c=phi(0)))


@lemma(
    "multiclass.cs-pair",
    given=[*_several, convex(phi), label(K, a), label(K, b), ne(a, b)],
    then=_CS(f, a) + _CS(f, b) >= 2 * phi(0),
)
def cs_pair(p: Proof) -> None:
    """By convexity, any two labels lose at least 2φ(0) between them."""
    p.use(p.at(convex(phi), f(a) - f(b), f(b) - f(a), HALF))
    p.show(by=[cs_upper(y=a, a=b), cs_upper(y=b)])


def _level_has_normals(size: TermLike) -> Term:
    return all_of(*(normal(size, cs_set(size, phi), _level, halves) for halves in _HALVES))


@lemma(
    "multiclass.cs-level-normals",
    given=[*_many, *_convex_loss],
    then=cs_set(K, phi)(_level) & _level_has_normals(K),
)
def level_normals(p: Proof) -> None:
    """The point (φ(0), φ(0), …) of S has the normals (0, ½, ½), (½, 0, ½) and (½, ½, 0), with
    probability 0 for any further labels."""
    p.use(small_naturals())
    p.use(cs_zero())
    p.use(cs_nonnegative())
    p.use(loss_set_member(C=unconstrained, Psi=_CS, f=_zero, z=_level))
    for unused, halves in enumerate(_HALVES):
        one, other = (at for at in range(3) if at != unused)
        with p.proving(normal(K, cs_set(K, phi), _level, halves)):
            spelt = p.use(three_labels(q=halves))
            with p.proving(forall(f, inner(K, halves, _CS(f)) >= phi(0))):
                p.use(cs_pair(a=one, b=other))
            p.have(eq(inner(K, halves, _CS(_zero)), phi(0)), by=spelt)
            p.use(scores_optimal(C=unconstrained, Psi=_CS, q=halves, f=_zero))


@lemma(
    "multiclass.cs-convex-not-calibrated",
    given=[*_many, *_convex_loss],
    then=~admissible(K, cs_set(K, phi)) & ~calibrated_set(K, cs_set(K, phi)),
)
def convex_not_calibrated(p: Proof) -> None:
    """So S is neither admissible nor calibrated."""
    losses = cs_set(K, phi)
    p.use(small_naturals())
    p.use(level_normals())
    p.use(loss_set_nonnegative(C=unconstrained, Psi=_CS), by=cs_nonnegative())
    p.use(methods_symmetric())
    p.use(in_closure(S=losses, z=_level))
    p.use(wrong_optimum(S=losses, z=_level, q=_HALVES[0], a=1, b=0), by=argmin)


cs_normals = together(
    "multiclass.cs-normals",
    "For Crammer–Singer with any convex φ and K ≥ 3, equal scores are optimal whenever two labels"
    " share all the probability equally. No label is likeliest in all three of these cases, so no"
    " predictor is calibrated. φ need not be differentiable at 0.",
    [level_normals, convex_not_calibrated],
    source=several(bartlett("Example 1: Crammer and Singer"), TEWARI_BARTLETT),
)


@refutation(
    "multiclass.cs-normals-needs-convexity",
    given=loss(phi),
    then=_level_has_normals(3),
    source=bartlett("Example 1: Crammer and Singer"),
    needed_by=(cs_normals, "φ is convex"),
)
def needs_convexity(p: Proof) -> None:
    """Without convexity these need not be normals. For φ(α) = 1/(1 + α²), the scores (0, 1, 2) lose
    ½ on each of the last two labels, where equal scores lose 1."""
    bump, rising = lam(alpha, 1 / (1 + alpha**2)), vector(0, 1, 2)
    losses = cs(3, bump)
    p.counterexample(phi=bump)
    p.have(loss(bump), only=True)
    p.use(small_naturals())
    for true, rival in ((1, i), (2, j)):
        with p.proving(losses(rising, true) <= HALF):
            p.obtain(rival, cs_attained(K=3, phi=bump, f=rising, y=true))
            p.show(by=small_labels(k=rival))
    p.use(cs_nonnegative(K=3, phi=bump))
    p.use(scores_lower(K=3, C=unconstrained, Psi=losses, q=_HALVES[0], f=rising))
    p.show(by=inner_small)


_optimum = least_risk(K, cs_set(K, hinge), q)
_formula = minimum(1, 2 * (1 - q(a)))


@lemma(
    "multiclass.cs-hinge-lower",
    given=[K >= 2, simplex(K, q), argmax(K, q, a)],
    then=inner(K, q, _HINGED(f)) >= _formula,
)
def hinge_lower(p: Proof) -> None:
    """If label t leads by d, it loses at least (1 − d)₊ and every other label at least 1 + d."""
    p.use(simplex_size())
    p.obtain(t, argmax_exists(z=f))
    p.obtain(j, cs_attained(phi=lam(alpha, -alpha), y=t))
    p.let(d, f(t) - f(j))
    p.have(all_of(label(K, t), d >= 0, q(t) <= q(a)), by=argmax)
    with p.proving(each(_HINGED(f, k) >= if_else(eq(k, t), hinge(d), 1 + d)), fix=[y]):
        p.show(by=[cs_upper(phi=hinge, a=t), cs_upper(phi=hinge, a=j)])
    mean = p.use(inner_single_lower(z=_HINGED(f), a=t, b=hinge(d), c=1 + d))
    p.show(by=[mean, p.use(simplex_entry(a=t)), d >= 0, q(t) <= q(a)], only=True)


@lemma(
    "multiclass.cs-hinge-optimum",
    given=[K >= 2, simplex(K, q), argmax(K, q, a)],
    then=eq(_optimum, _formula),
)
def hinge_optimum(p: Proof) -> None:
    """With the hinge, the optimal conditional risk is min(1, 2(1 − max q))."""
    p.use(simplex_size())
    p.use(likeliest_positive())
    method = {"C": unconstrained, "Psi": _HINGED}
    p.use(scores_greatest(**method, f0=_zero, c=_formula), by=hinge_lower(f=...))
    p.use(cs_nonnegative(phi=hinge))
    p.use(inner_constant(z=_HINGED(_zero), c=1), by=cs_zero(phi=hinge))
    lead = lam(k, if_else(eq(k, a), 1, 0))
    p.use(cs_value(phi=hinge, f=lead, y=a, c=0))
    with p.proving(each(eq(k, a) | eq(_HINGED(lead, k), 2)), fix=[y]):
        p.obtain(j, cs_attained(phi=hinge, f=lead))
        p.show(by=cs_upper(phi=hinge, f=lead))
    p.use(inner_single(z=_HINGED(lead), c=2))
    attained = [scores_lower(**method, f=scores) for scores in (_zero, lead)]
    p.show(by=[*attained, p.times(q(a), _HINGED(lead, a))])


@lemma(
    "multiclass.cs-hinge-zero",
    given=[K >= 2, simplex(K, q), each(q(k) <= HALF)],
    then=eq(inner(K, q, _HINGED(_zero)), _optimum),
)
def hinge_zero(p: Proof) -> None:
    """So the scores 0 are optimal whenever no label has probability above ½."""
    p.use(simplex_size())
    p.obtain(a, likeliest_exists())
    p.use(hinge_optimum())
    p.use(inner_constant(z=_HINGED(_zero), c=1), by=cs_zero(phi=hinge))


_SPREAD = [vector(*(Q(2, 5) if at == top else Q(3, 10) for at in range(3))) for top in range(3)]


@lemma(
    "multiclass.cs-hinge-example",
    given=_many,
    then=all_of(*(normal(K, cs_set(K, hinge), _HINGED(_zero), spread) for spread in _SPREAD)),
)
def hinge_example(p: Proof) -> None:
    """They are optimal under each permutation of (2/5, 3/10, 3/10)."""
    for spread in _SPREAD:
        p.use(hinge_zero(q=spread), by=three_labels(q=spread))
        p.have(simplex(K, spread), by=three_labels(q=spread))


@lemma("multiclass.cs-hinge-not-calibrated", given=_many, then=~calibrated_set(K, cs_set(K, hinge)))
def hinge_not_calibrated(p: Proof) -> None:
    """So no predictor is calibrated."""
    p.use(small_naturals())
    p.use(hinge_example())
    p.have(argmin(K, _HINGED(_zero), 1), by=[cs_order(f=_zero, y=1), argmax])
    shape = [cs_nonnegative(phi=hinge), cs_equivariant(phi=hinge)]
    p.use(wrong_scores(C=unconstrained, Psi=_HINGED, f=_zero, q=_SPREAD[0], a=0, b=1), by=shape)


cs_claim = together(
    "multiclass.cs",
    "Crammer–Singer with the hinge has the optimal conditional risk min(1, 2(1 − max q)). Unless"
    " some label has probability above ½, it is optimal to give all labels the same score, which"
    " says nothing of the likeliest. So it is not calibrated for any K ≥ 3.",
    [hinge_optimum, hinge_zero, hinge_example, hinge_not_calibrated],
    source=several(bartlett("Different behaviors, with a witness added"), TEWARI_BARTLETT),
)
