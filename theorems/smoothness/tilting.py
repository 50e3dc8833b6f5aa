"""Adding a quadratic to a closed convex function, to find a point where it has a given slope."""

from theorems.analysis.distances import dot_continuous
from theorems.analysis.euclidean import between_points, dot, squared_distance, squared_norm
from theorems.analysis.euclidean import termwise, u, v, xi, z
from theorems.analysis.notions import natural
from theorems.smoothness.closed import sharp_minimum
from theorems.smoothness.notions import D, F, approached, closed_function, lambda_, proper
from theorems.smoothness.notions import strongly_convex_over
from theorems.symbols import a, c, d, delta, epsilon, k, t
from verify.logic import Proof, Term, eq, exists, forall, lam, lemma, minimum
from verify.search.tactics.hints import Hint

_added = lam(u, a / 2 * squared_norm(d, u) - dot(d, u, xi))
_tilted = lam(u, F(u) + _added(u))
_pull = lam(k, xi(k) - a * z(k))


@lemma(
    "analysis.quadratic-expansion",
    given=natural(d),
    then=eq(
        _added(u) - _added(z),
        a / 2 * squared_distance(d, u, z) - (dot(d, u, _pull) - dot(d, z, _pull)),
    ),
)
def expansion(p: Proof) -> None:
    """The function (a/2)‖u‖² − ⟨u, ξ⟩, expanded about z."""
    apart = squared_distance(d, u, z)
    termwise(
        p, eq(a / 2 * apart, a / 2 * (squared_norm(d, u) + squared_norm(d, z) - 2 * dot(d, u, z)))
    )
    termwise(p, eq(dot(d, u, _pull), dot(d, u, xi) - a * dot(d, u, z)))
    termwise(p, eq(dot(d, z, _pull), dot(d, z, xi) - a * squared_norm(d, z)))


@lemma(
    "smoothness.tilted-closed",
    given=[natural(d), a >= 0, closed_function(d, D, F)],
    then=closed_function(d, D, _tilted),
)
def tilted_closed(p: Proof) -> None:
    """Adding a convex quadratic keeps a function closed."""
    p.fix(z, c)
    level = c - _added(z)
    with p.proving(approached(d, D, F, z, level), fix=[epsilon]):
        steady = p.obtain(delta, dot_continuous(xi=_pull, epsilon=epsilon / 2))
        near = p.obtain(u, p.at(approached(d, D, _tilted, z, c), minimum(delta, epsilon / 2)))
        apart = termwise(p, squared_distance(d, u, z) >= 0)
        hints: list[Hint] = [
            near,
            p.use(steady(u)),
            p.use(expansion()),
            apart,
            p.times(apart, a),
            a >= 0,
        ]
        p.show(witness=[u], by=[*hints, epsilon > 0], only=True)
    p.use(p.at(closed_function(d, D, F), z, level))


@lemma(
    "smoothness.tilted-convex",
    given=[natural(d), strongly_convex_over(d, D, F, lambda_)],
    then=strongly_convex_over(d, D, _tilted, lambda_ + a),
)
def tilted_convex(p: Proof) -> None:
    """Adding (a/2)‖u‖² − ⟨u, ξ⟩ adds a to the modulus of strong convexity."""
    p.fix(u, v, t)
    mixed, half = between_points(t, u, v), a / 2
    norms = t * squared_norm(d, u) + (1 - t) * squared_norm(d, v)
    curve = t * (1 - t) * squared_distance(d, u, v)
    facts = [
        p.use(p.at(strongly_convex_over(d, D, F, lambda_), u, v, t)),
        termwise(p, eq(half * squared_norm(d, mixed), half * (norms - curve))),
        termwise(p, eq(dot(d, mixed, xi), t * dot(d, u, xi) + (1 - t) * dot(d, v, xi))),
    ]
    p.show(by=facts, only=True)


def supports(point: Term, slope: Term, modulus: Term | int = 0) -> Term:
    """The slope is a subgradient at the point, with a margin that grows as a square."""
    plane = F(point) + dot(d, u, slope) - dot(d, point, slope)
    curved = (
        plane + modulus * squared_distance(d, u, point) / 2 if isinstance(modulus, Term) else plane
    )
    return D(point) & forall(u, F(u) >= curved, where=D(u))


@lemma(
    "smoothness.tilted-minimum",
    given=[
        natural(d),
        a >= 0,
        lambda_ + a > 0,
        closed_function(d, D, F),
        proper(D),
        strongly_convex_over(d, D, F, lambda_),
    ],
    then=exists(z, supports(z, _pull, lambda_)),
)
def tilted_minimum(p: Proof) -> None:
    """F(u) + (a/2)‖u‖² − ⟨u, ξ⟩ is least at some z, and there ξ − az is a subgradient of F."""
    p.use(tilted_closed())
    p.use(tilted_convex())
    grows = p.obtain(z, sharp_minimum(F=_tilted, **{"lambda": lambda_ + a}))
    with p.proving(supports(z, _pull, lambda_).args[1]):
        p.show(by=[p.use(grows(u)), p.use(expansion())], only=True)
    p.show(witness=[z])
