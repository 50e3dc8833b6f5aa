"""A closed, proper, strongly convex function on ℝ^d has a minimum, and grows away from it."""

from theorems.analysis import naturals
from theorems.analysis.distances import coordinate_bound, coordinates_suffice
from theorems.analysis.euclidean import between_points, squared_distance, squared_norm, termwise, u
from theorems.analysis.euclidean import w, z
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import inf_vectors, natural
from theorems.analysis.subsequences import Z, always, convergent_subsequence
from theorems.analysis.sums import each
from theorems.smoothness.notions import D, F, approached, closed_function, lambda_, proper
from theorems.smoothness.notions import strongly_convex_over
from theorems.symbols import HALF, a, b, c, d, delta, epsilon, h, k, m, n, r, s, t
from verify.logic import Proof, Term, eq, exists, forall, lam, lemma, maximum, some
from verify.search.tactics.hints import Hint

_strong = strongly_convex_over(d, D, F, lambda_)
_setting = [natural(d), lambda_ > 0, closed_function(d, D, F), _strong]


@lemma(
    "smoothness.floor-scalar",
    given=[
        lambda_ > 0,
        epsilon > 0,
        r >= 0,
        eq(lambda_ * epsilon * c, 4),
        eq(t * (2 + c + lambda_ * r / 4), 1),
    ],
    then=(t > 0) & (t <= HALF) & (t**2 * r < epsilon),
)
def short_step(p: Proof) -> None:
    """A step that is short enough to stay near a point, and long enough to bound a function."""
    p.have(c > 0)
    p.let(a, lambda_ * r / 4)
    p.have(a >= 0)
    sizes = p.have(
        (t > 0) & (t * c < 1) & (t * a < 1) & (t <= HALF),
        by=[eq(t * (2 + c + a), 1), a >= 0, c > 0],
        only=True,
    )
    product = p.have(t * c * (t * a) < 1, by=[sizes, a >= 0, c > 0], only=True)
    same = p.have(eq(epsilon * c * a, r), by=p.times(eq(lambda_ * epsilon * c, 4), r))
    p.show(
        by=[sizes, product, epsilon > 0, p.times(product, epsilon), same, p.times(same, t**2)],
        only=True,
    )


@lemma(
    "smoothness.bounded-below",
    given=[*_setting, D(w)],
    then=exists(b, forall(u, b <= F(u), where=D(u))),
)
def bounded_below(p: Proof) -> None:
    """Being closed bounds the function below near a point, and strong convexity carries the bound
    outwards."""
    p.idea("Near w, the function stays above F(w) − 1.")
    p.have(~approached(d, D, F, w, F(w) - 1), by=p.at(closed_function(d, D, F), w, F(w) - 1))
    nearby = forall(u, F(u) >= F(w) - 1, where=[D(u), squared_distance(d, u, w) < epsilon])
    floor = p.obtain(epsilon, (epsilon > 0) & nearby, by=approached)
    p.solve(c, eq(lambda_ * epsilon * c, 4))
    p.have(c > 0)
    p.take(F(w) - 2 - c)
    p.idea("Step from w towards any u, so little that the point stays near w.")
    p.fix(u)
    apart = squared_distance(d, u, w)
    termwise(p, apart >= 0)
    length = 2 + c + lambda_ * apart / 4
    p.have(length > 0, by=p.times(lambda_, apart))
    step = p.solve(t, eq(t * length, 1))
    p.use(short_step(r=apart))
    mixed = between_points(t, u, w)
    termwise(p, eq(squared_distance(d, mixed, w), t**2 * apart))
    p.idea("Strong convexity along that chord bounds F(u) from below.")
    chord = p.use(p.at(_strong, u, w, t))
    high = p.use(p.at(nearby, mixed))
    curved = p.have(lambda_ * apart * t >= 0, by=[lambda_ > 0, apart >= 0, t > 0], only=True)
    hints: list[Hint] = [chord, high, step, curved, t <= HALF, p.times(curved, t <= HALF)]
    scaled = p.have(t * (F(u) - F(w) + 2 + c) >= 0, by=hints, only=True)
    p.show(by=[scaled, t > 0, floor], only=True)


def _nearly_least(vector: Term) -> Term:
    return D(vector) & (F(vector) < m + 1 / (n + 1))


@lemma(
    "smoothness.limit-of-values",
    given=[
        natural(d),
        closed_function(d, D, F),
        always(_nearly_least(Z(n))),
        always(each(abs(Z(n, k)) <= b, d)),
    ],
    then=exists(z, D(z), F(z) <= m),
)
def limit_of_values(p: Proof) -> None:
    """If a closed function's values fall to m along a bounded sequence, it is at most m at a limit
    point of that sequence."""
    converges = p.obtain([h, z], convergent_subsequence(K=d))
    escapes, close = converges.formula.args
    with p.proving(approached(d, D, F, z, m), fix=[epsilon]):
        enough = p.obtain(delta, coordinates_suffice())
        late = p.obtain(s, p.at(close, delta))
        p.obtain(n, naturals.archimedean(b=maximum(s, 1 / epsilon)))
        p.use(p.at(escapes, n))
        member = p.use(p.at(always(_nearly_least(Z(n))), h(n)))
        small = p.have(1 / (h(n) + 1) < epsilon, by=[epsilon > 0, h(n) > 1 / epsilon], only=True)
        near = p.use(enough(Z(h(n)), z), by=late(n))
        p.show(witness=[Z(h(n))], by=[member, small, near], only=True)
    p.use(p.at(closed_function(d, D, F), z, m))
    p.show(witness=[z])


@lemma(
    "smoothness.minimum-attained",
    given=[*_setting, D(w)],
    then=exists(z, D(z), forall(u, F(z) <= F(u), where=D(u))),
)
def minimum_attained(p: Proof) -> None:
    """A minimising sequence is bounded, so the infimum is attained."""
    p.idea("F is bounded below. Take a sequence whose values tend to the infimum m.")
    p.obtain(b, bounded_below())
    p.let(m, inf_vectors(D, F))
    with p.proving(forall(u, m <= F(u), where=D(u))) as least:
        p.use(over_vectors.inf_lower(g=F, s=u))
    sequence = lam(n, some(u, _nearly_least(u)))
    with p.proving(always(_nearly_least(sequence(n)))) as members:
        p.have(1 / (n + 1) > 0, by=naturals.nonnegative())
        p.show(by=p.use(over_vectors.inf_approach(g=F, s=w, b=m + 1 / (n + 1))), only=True)
    p.idea(
        "The midpoint of a term and w has a value of at least m, so strong convexity keeps the"
        " term near w."
    )
    reach = 4 * (F(w) - m + 1)
    radius = p.solve(r, eq(lambda_ * r, reach))
    bound = 2 + r + squared_norm(d, w)
    with p.proving(always(each(abs(sequence(n, k)) <= bound, d))):
        member = p.use(members(n))
        small = p.have(1 / (n + 1) <= 1, by=[naturals.nonnegative(), natural(n)], only=True)
        chord = p.use(p.at(_strong, sequence(n), w, HALF))
        middle = p.use(least(between_points(HALF, sequence(n), w)))
        inside = squared_distance(d, sequence(n), w) <= r
        hints: list[Hint] = [
            member,
            small,
            chord,
            middle,
            radius,
            lambda_ > 0,
            p.times(inside, lambda_),
        ]
        p.have(inside, by=hints, only=True)
        p.use(coordinate_bound(u=sequence(n), v=w, b=r))
    p.idea("A subsequence converges, and F is closed, so the limit attains m.")
    p.obtain(z, limit_of_values(Z=sequence, b=bound))
    p.show(witness=[z])


_shrinking = forall(t, (1 - t) * a <= b, where=[t > 0, t <= 1])


@lemma("analysis.vanishing-share", given=_shrinking, then=a <= b)
def vanishing_share(p: Proof) -> None:
    """A bound on (1 − t)a for every small t > 0 is a bound on a."""
    p.use(p.at(_shrinking, 1))
    p.by_contradiction()
    p.solve(t, eq(2 * a * t, a - b))
    p.use(p.at(_shrinking, t))


_grows = forall(u, F(u) >= F(z) + lambda_ / 2 * squared_distance(d, u, z), where=D(u))


@lemma("smoothness.sharp-minimum", given=[*_setting, proper(D)], then=exists(z, D(z), _grows))
def sharp_minimum(p: Proof) -> None:
    """The function exceeds its minimum by at least λ/2 times the squared distance from it."""
    p.obtain(w, D(w))
    least = p.obtain(z, minimum_attained())
    with p.proving(_grows):
        curve, rise = lambda_ / 2 * squared_distance(d, u, z), F(u) - F(z)
        with p.proving(forall(t, (1 - t) * curve <= rise, where=[t > 0, t <= 1])):
            chord = p.use(p.at(_strong, u, z, t))
            lowest = p.use(least(between_points(t, u, z)))
            p.show(by=[chord, lowest, t > 0, p.times(p.goal, t)], only=True)
        p.use(vanishing_share(a=curve, b=rise))
    p.show(witness=[z])
