"""The normals of the set S of the loss exp(−f(y)), and its admissibility."""

from theorems.analysis.products import best_scale, normalised, reciprocal, share_over, three_means
from theorems.analysis.products import weight_over
from theorems.analysis.sums import argmax, argmin, each, label, small_labels, small_naturals, z
from theorems.multiclass.definitions import admissible, inner, least_risk, normal, q, simplex, v
from theorems.multiclass.examples.exponential_set import EXP_SET, above_surface, all_positive
from theorems.multiclass.examples.exponential_set import exp_closed, exp_members, exp_shape
from theorems.multiclass.examples.exponential_set import product_of_three, surface_in_set
from theorems.multiclass.geometry.simplex import inner_small, least_greatest, least_lower
from theorems.multiclass.geometry.simplex import simplex_entry, simplex_small
from theorems.multiclass.surrogates.optima import vector
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import a, b, c, k, s, t
from verify.logic import Proof, all_of, eq, exists, forall, iff, implies, lemma, together
from verify.search.tactics.hints import Hint

_balanced = eq(q(0) * z(0), q(1) * z(1)) & eq(q(1) * z(1), q(2) * z(2))


@lemma("multiclass.exp-balanced", given=[EXP_SET(z), normal(3, EXP_SET, z, q)], then=_balanced)
def exp_balanced(p: Proof) -> None:
    """At an optimal point, each label has the same share of the conditional risk."""
    p.use(exp_shape())
    inside = p.have(above_surface(z), by=exp_members())
    signs = p.have(all_of(*(q(at) >= 0 for at in range(3))), by=simplex_small())
    optimal = p.have(eq(inner(3, q, z), least_risk(3, EXP_SET, q)))
    for down, up in ((0, 1), (1, 2), (2, 0)):
        one, other = q(down) * z(down), q(up) * z(up)
        moved = vector(*({down: s, up: t}.get(at, 1) * z(at) for at in range(3)))
        scales = [s > 0, t > 0, eq(s * t, 1)]
        with p.proving(forall([s, t], one + other <= s * one + t * other, where=scales)):
            p.have(
                above_surface(moved),
                by=[inside, *scales, p.times(eq(s * t, 1), product_of_three(z))],
                only=True,
            )
            lower = p.use(least_lower(K=3, S=EXP_SET, z=moved), by=exp_members(z=moved))
            p.show(by=[lower, optimal, inner_small(), inner_small(z=moved)], only=True)
        p.have((one >= 0) & (other >= 0), by=[inside, signs], only=True)
        p.use(best_scale(a=one, b=other))


_reciprocals = 1 / z(0) + 1 / z(1) + 1 / z(2)
_proportional = all_of(*(eq(q(at), 1 / z(at) / _reciprocals) for at in range(3)))


@lemma(
    "multiclass.exp-proportional",
    given=all_positive(z),
    then=iff(_proportional, simplex(3, q) & _balanced),
)
def proportional(p: Proof) -> None:
    """Equal shares mean probabilities in proportion to 1/z."""
    inverses = [p.use(reciprocal(a=z(at))) for at in range(3)]
    positive = p.have(_reciprocals > 0, by=inverses, only=True)
    share = q(0) * z(0)
    with p.proving(implies(_proportional, simplex(3, q) & _balanced)):
        parts = [p.use(weight_over(t=q(at), a=z(at), s=_reciprocals)) for at in range(3)]
        scaled = [eq(q(at) * _reciprocals, 1 / z(at)) for at in range(3)]
        p.have(
            eq(q(0) + q(1) + q(2), 1),
            by=[*scaled, positive, p.times(q(0) + q(1) + q(2) - 1, _reciprocals)],
            only=True,
        )
        p.show(by=[*parts, simplex_small()])
    with p.proving(implies(simplex(3, q) & _balanced, _proportional)):
        parts = [p.use(share_over(t=q(at), a=z(at), c=share)) for at in range(3)]
        mass = p.have(eq(q(0) + q(1) + q(2), 1), by=simplex_small())
        p.have(eq(share * _reciprocals, 1), by=[*parts, mass], only=True)
        for at in range(3):
            p.use(normalised(t=q(at), a=1 / z(at), c=share, s=_reciprocals))


@lemma(
    "multiclass.exp-normals",
    given=[all_positive(z), eq(product_of_three(z), 1)],
    then=iff(normal(3, EXP_SET, z, q), _proportional),
)
def exp_normals(p: Proof) -> None:
    """At a point of the boundary, the only normal is the one proportional to 1/z."""
    p.idea(
        "Suppose that q is proportional to 1/z. Then z must be shown to have the least risk in S."
    )
    p.use(surface_in_set())
    p.use(exp_shape())
    with p.proving(implies(simplex(3, q) & _balanced, normal(3, EXP_SET, z, q))):
        p.use(least_lower(K=3, S=EXP_SET))
        share = p.have(q(0) * z(0) >= 0, by=[simplex_small(), p.times(q(0), z(0))])
        with p.proving(forall(v, inner(3, q, z) <= inner(3, q, v), where=EXP_SET(v))):
            inside = p.have(above_surface(v), by=exp_members(z=v))
            p.idea(
                "Divide any other point of S by z, entry by entry. The ratios have a product of at"
                " least 1."
            )
            ratios = [a, b, c]
            for at, ratio in enumerate(ratios):
                wanted = (ratio > 0) & eq(ratio * z(at), v(at))
                p.have(
                    exists(ratio, wanted),
                    witness=[v(at) / z(at)],
                    by=[z(at) > 0, v(at) > 0],
                    only=True,
                )
                p.obtain(ratio, wanted)
            scaled = [eq(ratio * z(at), v(at)) for at, ratio in enumerate(ratios)]
            factors = p.have(
                eq(a * b * c * product_of_three(z), product_of_three(v)), by=scaled, only=True
            )
            unscaled = p.rewrite(factors, p.have(eq(product_of_three(z), 1)))
            p.have(a * b * c >= 1, by=[unscaled, inside], only=True)
            p.idea(
                "So their mean is at least 1, and the risk of that point is the risk of z times"
                " this mean."
            )
            mean = p.use(three_means())
            terms = [
                p.have(
                    eq(q(at) * v(at), q(0) * z(0) * ratios[at]),
                    by=[scaled[at], eq(q(0) * z(0), q(at) * z(at))],
                    only=True,
                )
                for at in range(3)
            ]
            known: list[Hint] = [share, mean, _balanced, *terms, inner_small(), inner_small(z=v)]
            p.show(by=[*known, p.times(share, mean)], only=True)
        p.use(least_greatest(K=3, S=EXP_SET, v=z, c=inner(3, q, z)))
    p.idea("Conversely, a normal at z gives each label the same share of the risk.")
    p.show(by=[proportional(), exp_balanced()])


@lemma("multiclass.exp-admissible", then=admissible(3, EXP_SET))
def exp_admissible(p: Proof) -> None:
    """So S is admissible."""
    p.fix(z, q, b)
    p.use(small_naturals())
    p.use(exp_closed())
    p.use(exp_balanced())
    p.have(all_positive(z), by=exp_members())
    p.have(label(3, b) & each(z(b) <= z(k), 3), by=argmin)
    with p.proving(each(q(k) <= q(b), 3)):
        cases = [small_labels(), small_labels(k=b)]
        equal = p.have(
            eq(q(k) * z(k), q(b) * z(b)),
            by=[*cases, _balanced, label(3, k), label(3, b)],
            only=True,
        )
        signs = p.have(
            all_of(z(b) > 0, z(b) <= z(k), q(k) >= 0), by=[*cases, simplex_entry(K=3, a=k)]
        )
        p.show(by=[equal, signs], only=True)
    p.show(by=argmax)


exp_set = together(
    "multiclass.exp-set",
    "For the loss exp(−f(y)) on three scores that add up to 0, S is everything on or above the"
    " surface z(0)·z(1)·z(2) = 1. That surface is smooth, with one normal at each point, which"
    " gives the greatest probability to the least loss. So S is admissible.",
    [exp_members, exp_normals, exp_admissible],
    source=several(bartlett("Example 2: A smooth loss function"), TEWARI_BARTLETT),
)
