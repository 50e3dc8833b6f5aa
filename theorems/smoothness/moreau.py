"""Moreau's smoothing of a convex function."""

from theorems.analysis.distances import one_dimension
from theorems.analysis.euclidean import distance, distance_squared, dot, squared_distance
from theorems.analysis.euclidean import squared_norm, termwise, u, v, w, xi, z
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import natural
from theorems.losses.named import hinge
from theorems.smoothness.conjugate import cocoercive, conjugate_at_subgradient
from theorems.smoothness.conjugate import smooth_from_cocoercive
from theorems.smoothness.notions import EVERYWHERE, D, F, L, approached, beta, closed_function
from theorems.smoothness.notions import conjugate, conjugate_domain, convex_over
from theorems.smoothness.notions import infimal_convolution, lipschitz_in, moreau_envelope, proper
from theorems.smoothness.notions import remainder, smooth_in, strongly_convex_over
from theorems.smoothness.tilting import supports, tilted_minimum
from theorems.sources import lecture
from theorems.symbols import b, c, d, epsilon, k, r, t
from verify.logic import Proof, Term, eq, exists, forall, if_else, lam, lemma, maximum, minimum
from verify.logic import some, together
from verify.search.tactics.hints import Hint

_envelope, _convolution = moreau_envelope(d, D, F, beta), infimal_convolution(d, D, F, beta)
_regularised = lam(xi, conjugate(d, D, F, xi) + squared_norm(d, xi) / (2 * beta))
_finite = conjugate_domain(d, conjugate_domain(d, D, F), _regularised, z)
_cost = lam(u, F(u) + beta / 2 * squared_distance(d, z, u))


def _pull(origin: Term, point: Term) -> Term:
    return lam(k, beta * (origin(k) - point(k)))


def _proximal(origin: Term, point: Term) -> Term:
    """The point is the proximal point of the origin: the pull towards it is a subgradient."""
    return supports(point, _pull(origin, point))


@lemma(
    "smoothness.proximal-least",
    given=[natural(d), beta > 0, _proximal(z, w)],
    then=eq(_convolution(z), _cost(w)),
)
def proximal_least(p: Proof) -> None:
    """The infimal convolution is attained at a proximal point."""
    with p.proving(forall(u, _cost(w) <= _cost(u), where=D(u))):
        slope, half = _pull(z, w), beta / 2
        squares = squared_distance(d, z, w) - squared_distance(d, z, u)
        gain = dot(d, u, slope) - dot(d, w, slope)
        apart = termwise(p, squared_distance(d, u, w) >= 0)
        expanded = termwise(p, eq(half * (squares + squared_distance(d, u, w)), gain))
        above = p.use(p.at(_proximal(z, w).args[1], u))
        p.show(by=[above, expanded, apart, beta > 0, p.times(apart, beta)], only=True)
    for bound in (over_vectors.inf_lower, over_vectors.inf_greatest):
        p.use(bound(g=_cost, s=w, b=_cost(w)))


@lemma(
    "smoothness.fenchel-young",
    given=[conjugate_domain(d, D, F, xi), D(w)],
    then=conjugate(d, D, F, xi) >= dot(d, w, xi) - F(w),
)
def fenchel_young(p: Proof) -> None:
    """The Fenchel–Young inequality."""
    p.obtain(b, p.have(conjugate_domain(d, D, F, xi)))
    p.use(over_vectors.sup_upper(g=lam(u, dot(d, u, xi) - F(u)), s=w))
    p.show(by=conjugate)


def dual_gain(value: Term, domain: Term, dimension: Term | int) -> Term:
    """What the Moreau envelope at z is the supremum of."""
    dual = conjugate(dimension, domain, value, xi) + squared_norm(dimension, xi) / (2 * beta)
    return lam(xi, dot(dimension, xi, z) - dual)


@lemma(
    "smoothness.proximal-dual",
    given=[natural(d), beta > 0, _proximal(z, w)],
    then=_finite & eq(_envelope(z), _cost(w)),
)
def proximal_dual(p: Proof) -> None:
    """The supremum that defines the envelope has the same value, and is attained at the pull."""
    p.idea(
        "No slope gains more than the cost of w: use the Fenchel–Young inequality, and complete a"
        " square."
    )
    gain, finite, slope = dual_gain(F, D, d), conjugate_domain(d, D, F), _pull(z, w)
    apart = squared_distance(d, z, w)
    with p.proving(forall(xi, gain(xi) <= _cost(w), where=finite(xi))) as below:
        size, cross = squared_norm(d, xi), dot(d, xi, z) - dot(d, w, xi)
        square = squared_distance(d, xi, slope)
        facts: list[Hint] = [
            termwise(p, square >= 0),
            termwise(p, eq(square, size - 2 * beta * cross + beta**2 * apart)),
            beta > 0,
        ]
        young = p.have(cross - size / (2 * beta) <= beta / 2 * apart, by=facts, only=True)
        p.show(by=[young, p.use(fenchel_young())], only=True)
    p.idea("The pull is a subgradient at w, so for it both steps are equalities.")
    attained = p.use(conjugate_at_subgradient(z=w, xi=slope))
    length = termwise(p, eq(squared_norm(d, slope), beta**2 * apart))
    facts = [
        attained,
        termwise(p, eq(dot(d, slope, z) - dot(d, w, slope), beta * apart)),
        p.have(
            eq(squared_norm(d, slope) / (2 * beta), beta / 2 * apart), [length, beta > 0], only=True
        ),
    ]
    reached = p.have(eq(gain(slope), _cost(w)), by=facts, only=True)
    p.idea("The supremum is therefore the cost of w.")
    bounds = [
        p.use(bound(D=finite, g=gain, s=slope, b=_cost(w)), by=below)
        for bound in (over_vectors.sup_upper, over_vectors.sup_least)
    ]
    outer = moreau_envelope.unfolded(d, D, F, beta, z)
    p.have(eq(_envelope(z), _cost(w)), by=[*bounds, reached, moreau_envelope, outer], only=True)
    p.have(_finite, witness=[_cost(w)], by=below, only=True)


_setting = [natural(d), beta > 0, closed_function(d, D, F), proper(D), convex_over(D, F)]


@lemma("smoothness.proximal-point", given=_setting, then=exists(w, _proximal(z, w)))
def proximal_point(p: Proof) -> None:
    """Under a closed proper convex function, every z has a proximal point."""
    with p.proving(strongly_convex_over(d, D, F, 0), fix=[u, v, t]):
        p.use(p.at(convex_over(D, F), u, v, t))
    scaled = lam(k, beta * z(k))
    found = p.obtain(w, tilted_minimum(a=beta, xi=scaled, **{"lambda": 0}))
    same = lam(k, scaled(k) - beta * w(k))
    with p.proving(_proximal(z, w).args[1]):
        slopes = [termwise(p, eq(dot(d, at, same), dot(d, at, _pull(z, w)))) for at in (u, w)]
        p.show(by=[p.use(found(u)), *slopes], only=True)
    p.show(witness=[w])


@lemma(
    "smoothness.moreau-convolution",
    given=_setting,
    then=_finite & eq(_envelope(z), _convolution(z)),
)
def envelope_is_convolution(p: Proof) -> None:
    """The envelope is finite everywhere, and is the infimal convolution of F with (β/2)‖·‖²."""
    p.obtain(w, proximal_point())
    p.use(proximal_least())
    p.use(proximal_dual())


@lemma("smoothness.moreau-smooth", given=_setting, then=smooth_in(d, _envelope, beta))
def envelope_smooth(p: Proof) -> None:
    """The envelope is β-smooth. Its gradient at z is β times the step from the proximal point."""
    nearest = lam(z, some(w, _proximal(z, w)))
    slope = lam(z, _pull(z, nearest(z)))
    with p.proving(forall(z, _proximal(z, nearest(z)))) as proximal:
        p.show(by=p.use(proximal_point()), only=True)
    with p.proving(cocoercive(_envelope, slope, beta), fix=[z, v]):
        facts = [p.use(proximal(at)) for at in (z, v)]
        p.use(pull_apart(w=nearest(z), xi=nearest(v)), by=facts)
    p.use(smooth_from_cocoercive(F=_envelope, G=slope))


@lemma(
    "smoothness.pull-apart",
    given=[natural(d), beta > 0, _proximal(z, w), _proximal(v, xi)],
    then=2 * beta * remainder(d, _envelope, v, _pull(v, xi), z)
    >= squared_distance(d, _pull(z, w), _pull(v, xi)),
)
def pull_apart(p: Proof) -> None:
    """The subgradient inequality between two proximal points, as one about the envelope."""
    slope, step = _pull(v, xi), lam(k, w(k) - xi(k) - z(k) + v(k))
    values = [p.use(proximal_dual()), p.use(proximal_dual(z=v, w=xi))]
    above = p.use(p.at(_proximal(v, xi).args[1], w))
    moved = dot(d, w, slope) - dot(d, xi, slope) - dot(d, z, slope) + dot(d, v, slope)
    linear = termwise(p, eq(dot(d, step, slope), moved))
    least = dot(d, step, slope) + beta / 2 * (
        squared_distance(d, z, w) - squared_distance(d, v, xi)
    )
    square = termwise(p, eq(2 * beta * least, squared_distance(d, _pull(z, w), slope)))
    gap = remainder(d, _envelope, v, slope, z)
    bound = p.have(gap >= least, by=[*values, above, linear], only=True)
    p.show(by=[bound, square, beta > 0, p.times(bound, beta)], only=True)


@lemma(
    "smoothness.lipschitz-closed",
    given=[natural(d), lipschitz_in(d, F, L)],
    then=closed_function(d, EVERYWHERE, F),
)
def lipschitz_closed(p: Proof) -> None:
    """A Lipschitz function is closed."""
    p.fix(z, c)
    p.by_contradiction()
    margin = p.let(epsilon, (F(z) - c) / 2)
    radius = p.obtain(r, (r > 0) & (abs(L) * r <= epsilon), witness=[epsilon / (abs(L) + 1)])
    p.have(r**2 > 0)
    near = p.obtain(u, p.at(approached(d, EVERYWHERE, F, z, c), minimum(epsilon, r**2)))
    root, apart = p.use(distance_squared(v=z)), distance(d, u, z)
    close = p.have(apart < r, by=[root, squared_distance(d, u, z) < r**2, r > 0], only=True)
    small = p.have(L * apart <= epsilon, by=[close, radius, apart >= 0], only=True)
    p.show(by=[p.use(p.at(lipschitz_in(d, F, L), u, z)), small, near, margin], only=True)


_gap = F(z) - moreau_envelope(d, EVERYWHERE, F, beta, z)
GAP_BOUND = (_gap >= 0) & (_gap <= L**2 / (2 * beta))


@lemma(
    "smoothness.moreau-gap",
    given=[natural(d), beta > 0, convex_over(EVERYWHERE, F), lipschitz_in(d, F, L)],
    then=GAP_BOUND,
)
def envelope_gap(p: Proof) -> None:
    """The envelope of an L-Lipschitz convex function lies below it, by at most L²/(2β)."""
    p.idea("The envelope at z is the cost of the proximal point w, which is at most F(z).")
    p.use(lipschitz_closed())
    p.have(proper(EVERYWHERE))
    proximal = p.obtain(w, proximal_point(D=EVERYWHERE))
    value, root = p.use(proximal_dual(D=EVERYWHERE)), p.use(distance_squared(u=z, v=w))
    apart, slope = squared_distance(d, z, w), _pull(z, w)
    pull = termwise(p, eq(dot(d, z, slope) - dot(d, w, slope), beta * apart))
    hints: list[Hint] = [p.use(proximal(z)), pull, value, root, beta > 0, p.times(beta, apart)]
    p.have(_gap >= 0, by=hints, only=True)
    p.idea(
        "Moving a distance r to w lowers F by at most Lr, and costs βr²/2. The difference is at"
        " most L²/(2β)."
    )
    loses = L * distance(d, z, w) - beta / 2 * apart
    peak = p.have(loses <= L**2 / (2 * beta), by=[root, beta > 0], only=True)
    steady = p.use(p.at(lipschitz_in(d, F, L), z, w))
    p.have(_gap <= L**2 / (2 * beta), by=[peak, steady, value], only=True)


_hinge = lam(u, hinge(u(0)))
_short = 1 - z(0)


@lemma(
    "smoothness.moreau-hinge",
    given=beta > 0,
    then=eq(
        moreau_envelope(1, EVERYWHERE, _hinge, beta, z),
        if_else(
            z(0) >= 1,
            0,
            if_else(z(0) >= 1 - 1 / beta, beta * _short**2 / 2, _short - 1 / (2 * beta)),
        ),
    ),
)
def hinge_envelope(p: Proof) -> None:
    """The envelope of the hinge rounds its kink with a parabola on [1 − 1/β, 1]."""
    width = p.have((1 / beta > 0) & eq(1 / (2 * beta), 1 / beta / 2), by=beta > 0, only=True)
    step = p.let(t, maximum(0, minimum(_short, 1 / beta)))
    point = lam(k, z(k) + t)
    slope = _pull(z, point)
    rate = p.let(r, beta * t)
    cases = (r >= 0) & (r <= 1) & (eq(r, 0) | (z(0) + t <= 1)) & (eq(r, 1) | (z(0) + t >= 1))
    p.have(cases, by=[step, rate, beta > 0], only=True)
    plane = _hinge(point) + dot(1, u, slope) - dot(1, point, slope)
    with p.proving(forall(u, _hinge(u) >= plane)):
        lines = [one_dimension(u=at, v=slope) for at in (u, point)]
        fall = r * (u(0) - z(0) - t)
        p.have(eq(plane, _hinge(point) - fall), by=[*lines, rate], only=True)
        p.have(_hinge(u) >= _hinge(point) - fall, by=cases, only=True)
    line = p.use(one_dimension(u=z, v=point))
    value = p.use(proximal_dual(d=1, D=EVERYWHERE, F=_hinge, w=point))
    envelope = moreau_envelope(1, EVERYWHERE, _hinge, beta, z)
    value = p.have(eq(envelope, _hinge(point) + beta * t**2 / 2), by=[value, line], only=True)
    p.show(by=[value, step, width, beta > 0], only=True)


moreau = together(
    "smoothness.moreau",
    "Adding ‖·‖²/(2β) to the conjugate of a closed proper convex function, and conjugating back,"
    " gives its Moreau envelope. The envelope is β-smooth, equals an infimal convolution, and is"
    " within L²/(2β) of an L-Lipschitz function. For the hinge it is a Huber-like loss.",
    [envelope_smooth, envelope_is_convolution, envelope_gap, hinge_envelope],
    source=lecture("§1"),
)
