"""What the Euclidean distance controls: coordinates, linear functions and sums of vectors."""

from theorems.analysis import naturals
from theorems.analysis.euclidean import cauchy_schwarz, compare_squares, distance, distance_squared
from theorems.analysis.euclidean import dot, squared_distance, squared_norm, termwise, u, v, w, xi
from theorems.analysis.euclidean import z
from theorems.analysis.notions import natural
from theorems.analysis.sums import each, small_naturals, sum_below, sum_step, sum_term
from theorems.symbols import a, b, c, d, delta, epsilon, k, n, r
from verify.logic import Proof, Term, all_of, eq, exists, forall, lam, lemma, minimum
from verify.search.tactics.hints import Hint


@lemma(
    "analysis.one-dimension",
    then=all_of(
        natural(1),
        eq(dot(1, u, v), u(0) * v(0)),
        eq(squared_norm(1, u), u(0) ** 2),
        eq(squared_distance(1, u, v), (u(0) - v(0)) ** 2),
    ),
)
def one_dimension(p: Proof) -> None:
    """Inner products and distances on the line."""
    terms = (u(k) * v(k), u(k) ** 2, (u(k) - v(k)) ** 2)
    steps = [sum_step(n=0, g=lam(k, term)) for term in terms]
    p.show(by=[small_naturals, *steps, dot, squared_norm, squared_distance])


@lemma(
    "analysis.coordinate-bound",
    given=[natural(d), squared_distance(d, u, v) <= b],
    then=each(abs(u(k)) <= 2 + b + squared_norm(d, v), d),
)
def coordinate_bound(p: Proof) -> None:
    """A ball has bounded coordinates."""
    p.fix(n)
    squares = [
        p.use(sum_term(K=d, a=n, g=terms))
        for terms in (lam(k, (u(k) - v(k)) ** 2), lam(k, v(k) ** 2))
    ]
    sizes = [p.have(abs(value) <= 1 + value**2, only=True) for value in (u(n) - v(n), v(n))]
    p.show(by=[*squares, *sizes, squared_distance, squared_norm])


_near = each(abs(u(k) - v(k)) < delta, d)


@lemma(
    "analysis.coordinates-suffice",
    given=[natural(d), epsilon > 0],
    then=exists(delta, delta > 0, forall([u, v], squared_distance(d, u, v) < epsilon, where=_near)),
)
def coordinates_suffice(p: Proof) -> None:
    """Two vectors are close if all their coordinates are."""
    p.use(naturals.nonnegative(n=d))
    share = epsilon / (d + 1)
    p.obtain(delta, (delta > 0) & (delta <= 1) & (delta * d < epsilon), witness=[minimum(1, share)])
    with p.proving(forall([u, v], squared_distance(d, u, v) < epsilon, where=_near)):
        squares = lam(k, (u(k) - v(k)) ** 2)
        with p.proving(each(squares(k) <= delta, d)):
            p.show(by=[abs(u(k) - v(k)) < delta, delta <= 1], only=True)
        p.use(sum_below(K=d, z=squares, g=u, h=u, a=0, b=0, c=delta))
        p.show(by=squared_distance)
    p.show(witness=[delta])


_shift = dot(d, u, z) - dot(d, v, z)


@lemma(
    "analysis.dot-lipschitz",
    given=[natural(d), r >= 0, eq(r**2, squared_norm(d, z))],
    then=abs(_shift) <= r * distance(d, u, v),
)
def dot_lipschitz(p: Proof) -> None:
    """The Cauchy–Schwarz inequality without squares: r is the norm of z."""
    hints: list[Hint] = [
        p.use(cauchy_schwarz()),
        p.use(distance_squared()),
        eq(r**2, squared_norm(d, z)),
    ]
    p.have(_shift**2 <= (r * distance(d, u, v)) ** 2, by=hints, only=True)
    p.use(compare_squares(a=_shift, b=r * distance(d, u, v)), by=p.times(r, distance(d, u, v)))


def plus_multiple(first: Term, second: Term) -> Term:
    """The vector first + c·second."""
    return lam(k, first(k) + c * second(k))


@lemma(
    "analysis.triangle",
    given=[natural(d), c >= 0],
    then=distance(d, plus_multiple(u, w), plus_multiple(v, z))
    <= distance(d, u, v) + c * distance(d, w, z),
)
def triangle(p: Proof) -> None:
    """The triangle inequality."""
    step, ends = lam(k, w(k) - z(k)), ((u, v), (w, z), (plus_multiple(u, w), plus_multiple(v, z)))
    roots = [p.use(distance_squared(u=start, v=end)) for start, end in ends]
    first, second, whole = (squared_distance(d, *pair) for pair in ends)
    cross = dot(d, u, step) - dot(d, v, step)
    termwise(p, eq(squared_norm(d, step), second))
    bound = p.use(dot_lipschitz(z=step, r=distance(d, w, z)))
    expanded = termwise(p, eq(whole, first + 2 * c * cross + c**2 * second))
    p.let(a, cross)
    p.show(by=[*roots, bound, expanded, c >= 0, eq(a, cross)], only=True)


_close = squared_distance(d, u, z) < delta


_drift = dot(d, u, xi) - dot(d, z, xi)


@lemma(
    "analysis.dot-continuous",
    given=[natural(d), epsilon > 0],
    then=exists(delta, delta > 0, forall(u, abs(_drift) <= epsilon, where=_close)),
)
def dot_continuous(p: Proof) -> None:
    """A linear function is continuous."""
    size = squared_norm(d, xi)
    termwise(p, size >= 0)
    radius = p.obtain(
        delta, (delta > 0) & (size * delta <= epsilon**2), witness=[epsilon**2 / (size + 1)]
    )
    with p.proving(forall(u, abs(_drift) <= epsilon, where=_close)):
        bound = p.use(cauchy_schwarz(v=z, z=xi))
        p.have(
            _drift**2 <= epsilon**2, by=[bound, radius, _close, p.times(_close, size)], only=True
        )
        p.use(compare_squares(a=_drift, b=epsilon))
    p.show(witness=[delta])
