"""Strong convexity of a function is smoothness of its conjugate."""

from theorems.analysis.euclidean import distance, distance_squared, dot, squared_distance, termwise
from theorems.analysis.euclidean import u, v, w, xi, z
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import natural
from theorems.smoothness.notions import D, F, G, beta, closed_function, conjugate, conjugate_domain
from theorems.smoothness.notions import has_gradient, lambda_, proper, remainder, smooth_in
from theorems.smoothness.notions import strongly_convex_over
from theorems.smoothness.tilting import supports, tilted_minimum
from theorems.sources import lecture
from theorems.symbols import c, d, delta, epsilon, k
from verify.logic import Proof, Term, claim, eq, exists, forall, lam, lemma, some
from verify.search.tactics.hints import Hint

_second_order = forall(u, abs(remainder(d, F, w, xi, u)) <= c * squared_distance(d, u, w))


@lemma(
    "smoothness.gradient-from-remainder",
    given=[natural(d), c > 0, _second_order],
    then=has_gradient(d, F, w, xi),
)
def gradient_from_remainder(p: Proof) -> None:
    """A plane that is within a multiple of the squared distance of the graph is the tangent."""
    p.fix(epsilon)
    radius = p.solve(delta, (delta > 0) & eq(c * delta, epsilon))
    apart = distance(d, u, w)
    small = abs(remainder(d, F, w, xi, u)) <= epsilon * apart
    with p.proving(forall(u, small, where=apart < delta)):
        root = p.use(distance_squared(v=w))
        hints: list[Hint] = [root, radius, c > 0, apart < delta]
        p.have(c * squared_distance(d, u, w) <= epsilon * apart, by=hints, only=True)
        p.use(p.at(_second_order, u))
    p.show(witness=[delta])


def cocoercive(value: Term, slope: Term, constant: Term) -> Term:
    """The planes of these slopes lie below the graph, by more where the slopes differ more."""
    gap = remainder(d, value, v, slope(v), u)
    return forall([u, v], 2 * constant * gap >= squared_distance(d, slope(u), slope(v)))


@lemma(
    "smoothness.from-cocoercive",
    given=[natural(d), beta > 0, cocoercive(F, G, beta)],
    then=smooth_in(d, F, beta),
)
def smooth_from_cocoercive(p: Proof) -> None:
    """If F(u) ≥ F(v) + ⟨G(v), u − v⟩ + ‖G(u) − G(v)‖²/(2β) throughout, then G is the gradient of F
    and is β-Lipschitz."""
    p.idea(
        "Use the hypothesis in both directions, and expand ‖β(u − v) − (G(u) − G(v))‖² ≥ 0. That"
        " bounds the change in G, and the remainder."
    )
    gap, apart = remainder(d, F, v, G(v), u), squared_distance(d, u, v)
    turn = squared_distance(d, G(u), G(v))
    bounds = (turn <= beta**2 * apart) & (abs(gap) <= beta * apart)
    with p.proving(forall([u, v], bounds)) as bounded:
        step = lam(k, u(k) - v(k))
        cross = dot(d, step, G(u)) - dot(d, step, G(v))
        facts = [p.use(p.at(cocoercive(F, G, beta), *pair)) for pair in ((u, v), (v, u))]
        for slope in (G(u), G(v)):
            linear = eq(beta * dot(d, step, slope), beta * (dot(d, u, slope) - dot(d, v, slope)))
            facts.append(termwise(p, linear))
        square = squared_distance(d, lam(k, beta * step(k) + G(v, k)), G(u))
        facts += [
            termwise(p, eq(turn, squared_distance(d, G(v), G(u)))),
            termwise(p, turn >= 0),
            termwise(p, square >= 0),
            termwise(p, eq(square, beta**2 * apart - 2 * beta * cross + turn)),
        ]
        signs: list[Hint] = [p.times(beta, gap), p.times(beta, gap - beta * apart), beta > 0]
        p.show(by=[*facts, *signs], only=True)
    p.idea("A quadratic remainder makes G the gradient.")
    with p.proving(forall(w, has_gradient(d, F, w, G(w)))) as gradients:
        p.use(gradient_from_remainder(xi=G(w), c=beta), by=bounded)
    p.idea("Square roots give the Lipschitz bound.")
    steady = distance(d, G(u), G(v)) <= beta * distance(d, u, v)
    with p.proving(forall([u, v], steady)) as lipschitz:
        roots = [p.use(distance_squared()), p.use(distance_squared(u=G(u), v=G(v)))]
        p.show(by=[*roots, p.have(turn <= beta**2 * apart, by=bounded(u, v)), beta > 0], only=True)
    p.show(witness=[G], by=[gradients, lipschitz], only=True)


@lemma(
    "smoothness.conjugate-at-subgradient",
    given=supports(z, xi),
    then=conjugate_domain(d, D, F, xi) & eq(conjugate(d, D, F, xi), dot(d, z, xi) - F(z)),
)
def conjugate_at_subgradient(p: Proof) -> None:
    """If ξ is a subgradient at z, the supremum that defines F*(ξ) is attained at z."""
    gain = lam(u, dot(d, u, xi) - F(u))
    p.have(conjugate_domain(d, D, F, xi), witness=[gain(z)])
    for bound in (over_vectors.sup_upper, over_vectors.sup_least):
        p.use(bound(g=gain, s=z, b=gain(z)))
    p.show(by=conjugate)


_setting = [
    natural(d),
    lambda_ > 0,
    closed_function(d, D, F),
    proper(D),
    strongly_convex_over(d, D, F, lambda_),
]
_dual = conjugate(d, D, F)
_attained = (
    supports(z, xi, lambda_) & conjugate_domain(d, D, F, xi) & eq(_dual(xi), dot(d, z, xi) - F(z))
)


@lemma("smoothness.conjugate-attained", given=_setting, then=exists(z, _attained))
def conjugate_attained(p: Proof) -> None:
    """Every slope is a subgradient somewhere, so the conjugate is finite and attained."""
    found = p.obtain(z, tilted_minimum(a=0))
    same = lam(k, xi(k) - 0 * z(k))
    with p.proving(supports(z, xi, lambda_).args[1]) as strongly:
        slopes = [termwise(p, eq(dot(d, point, same), dot(d, point, xi))) for point in (u, z)]
        p.show(by=[p.use(found(u)), *slopes], only=True)
    with p.proving(supports(z, xi).args[1]):
        apart = termwise(p, squared_distance(d, u, z) >= 0)
        p.show(by=[p.use(strongly(u)), apart, p.times(apart, lambda_), lambda_ > 0], only=True)
    p.use(conjugate_at_subgradient())
    p.show(witness=[z])


@claim(
    "smoothness.conjugate",
    given=_setting,
    then=forall(xi, conjugate_domain(d, D, F, xi)) & smooth_in(d, _dual, 1 / lambda_),
    source=lecture("§1"),
)
def conjugate_smooth(p: Proof) -> None:
    """The conjugate of a closed, proper, λ-strongly convex function on ℝ^d is finite everywhere
    and (1/λ)-smooth. The proof takes for the gradient at ξ the point that attains the supremum."""
    best = lam(xi, some(z, _attained))
    with p.proving(forall(xi, lam(z, _attained)(best(xi)))) as attained:
        p.show(by=p.use(conjugate_attained()), only=True)
    inverse = p.have((1 / lambda_ > 0) & eq(1 / lambda_ * lambda_, 1), by=lambda_ > 0, only=True)
    with p.proving(cocoercive(_dual, best, 1 / lambda_), fix=[v, w]):
        at_v, at_w = p.use(attained(v)), p.use(attained(w))
        turn, gap = squared_distance(d, best(v), best(w)), remainder(d, _dual, w, best(w), v)
        facts = [
            p.use(at_v(best(w))),
            termwise(p, eq(turn, squared_distance(d, best(w), best(v)))),
            *(termwise(p, eq(dot(d, best(w), slope), dot(d, slope, best(w)))) for slope in (v, w)),
        ]
        values = [at_v.formula.args[-1], at_w.formula.args[-1]]
        curved = p.have(2 * gap >= lambda_ * turn, by=[*facts, *values], only=True)
        p.show(by=[curved, lambda_ > 0], only=True)
    p.use(smooth_from_cocoercive(F=_dual, G=best, beta=1 / lambda_), by=inverse)
    with p.proving(forall(xi, conjugate_domain(d, D, F, xi))):
        p.use(attained(xi))
