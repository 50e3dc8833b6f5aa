"""How smooth the risk of a linear predictor is in its weights."""

from theorems.analysis.derivatives import chain_rule, derivative_quadratic
from theorems.analysis.distances import dot_lipschitz
from theorems.analysis.elementary import square_root
from theorems.analysis.euclidean import distance, distance_squared, dot, squared_distance
from theorems.analysis.euclidean import squared_norm, termwise, u, v, w
from theorems.analysis.notions import has_derivative, natural
from theorems.analysis.sums import VECTOR, each, total
from theorems.definitions import y
from theorems.losses.named import half_squared
from theorems.smoothness.constants import by_derivative, half_squared_constant
from theorems.smoothness.constants import half_squared_derivative
from theorems.smoothness.notions import beta, has_gradient, lipschitz, remainder, smooth, smooth_in
from theorems.smoothness.sums import sum_smooth
from theorems.sources import lecture
from theorems.symbols import a, b, c, d, delta, epsilon, h, i, k, m, n, r, s, t
from verify.logic import REAL, Proof, Term, all_of, eq, forall, function, functions, lam, lemma
from verify.logic import sqrt, together, variables

ell, x, Y = functions("ell x Y")
(X,) = variables("X", function(REAL, VECTOR))
_is_label = eq(y, 1) | eq(y, -1)
_margin = lam(w, -y * dot(d, w, x))
_cost = lam(w, ell(_margin(w)))
_norm = [natural(d), r >= 0, eq(r**2, squared_norm(d, x))]


def _along(factor: Term) -> Term:
    return lam(k, -y * factor * x(k))


@lemma(
    "smoothness.margin-lipschitz",
    given=[*_norm, _is_label],
    then=abs(_margin(u) - _margin(v)) <= r * distance(d, u, v),
)
def margin_lipschitz(p: Proof) -> None:
    """The margin changes with the weights at a rate of at most r = ‖x‖."""
    p.show(by=[p.use(dot_lipschitz(z=x)), _is_label], only=True)


@lemma(
    "smoothness.linear-gradient",
    given=[*_norm, _is_label, has_derivative(ell, _margin(w), a)],
    then=has_gradient(d, _cost, w, _along(a)),
)
def linear_gradient(p: Proof) -> None:
    """The gradient of one example's loss is −y·ℓ′·x."""
    p.fix(epsilon)
    error = p.solve(c, (c > 0) & eq(c * (r + 1), epsilon))
    near = p.obtain(s, p.at(has_derivative(ell, _margin(w), a), c))
    radius = p.solve(delta, (delta > 0) & eq(delta * (r + 1), s))
    apart, gap = distance(d, u, w), remainder(d, _cost, w, _along(a), u)
    with p.proving(forall(u, abs(gap) <= epsilon * apart, where=apart < delta)):
        step = p.let(t, _margin(u) - _margin(w))
        p.use(distance_squared(v=w))
        short = p.have(abs(t) <= r * apart, by=[p.use(margin_lipschitz(v=w)), step], only=True)
        p.have(abs(t) < s, by=[short, radius, apart < delta, r >= 0], only=True)
        small = p.have(c * abs(t) <= epsilon * apart, by=[short, error, apart >= 0], only=True)
        plane = dot(d, u, _along(a)) - dot(d, w, _along(a))
        linear = termwise(p, eq(plane, a * (_margin(u) - _margin(w))))
        line = p.have(eq(plane, a * t), by=[linear, step], only=True)
        p.show(by=[p.use(near(t)), small, line, step], only=True)
    p.show(witness=[delta])


@lemma(
    "smoothness.gradient-change",
    given=[*_norm, _is_label],
    then=eq(distance(d, _along(a), _along(b)), abs(a - b) * r),
)
def gradient_change(p: Proof) -> None:
    """Two such gradients differ by ‖x‖ times the difference of the slopes."""
    turn = squared_distance(d, _along(a), _along(b))
    scaled = termwise(p, eq(turn, y**2 * (a - b) ** 2 * squared_norm(d, x)))
    same = p.have(eq(turn, (abs(a - b) * r) ** 2), by=[scaled, _is_label, _norm[2]], only=True)
    p.show(by=[same, p.use(distance_squared(u=_along(a), v=_along(b))), r >= 0], only=True)


@lemma(
    "smoothness.one-example",
    given=[natural(d), smooth(ell, beta), _is_label],
    then=smooth_in(d, _cost, beta * squared_norm(d, x)),
)
def one_example(p: Proof) -> None:
    """If ℓ is β-smooth, the loss of a linear predictor on (x, y) is β‖x‖²-smooth in its weights."""
    p.idea("By the chain rule, the gradient is x times the derivative of ℓ at the margin.")
    size = squared_norm(d, x)
    termwise(p, size >= 0)
    norm = p.obtain(r, (r >= 0) & eq(r**2, size), witness=[sqrt(size)], by=square_root(t=size))
    p.obtain(h, p.have(smooth(ell, beta)))
    p.have(beta >= 0, by=p.at(lipschitz(h, beta), 1, 0))
    slope = lam(w, _along(h(_margin(w))))
    with p.proving(forall(w, has_gradient(d, _cost, w, slope(w)))) as gradients:
        p.use(linear_gradient(a=h(_margin(w))))
    p.idea(
        "The margin moves by at most ‖x‖ times the distance, and the derivative by β times that."
        " The factor x gives one more ‖x‖."
    )
    steady = distance(d, slope(u), slope(v)) <= beta * size * distance(d, u, v)
    with p.proving(forall([u, v], steady)) as bounded:
        moved = p.let(s, abs(_margin(u) - _margin(v)))
        turned = p.let(t, abs(h(_margin(u)) - h(_margin(v))))
        p.use(p.at(lipschitz(h, beta), _margin(u), _margin(v)))
        change = p.use(gradient_change(a=h(_margin(u)), b=h(_margin(v))))
        facts = [
            p.have(s <= r * distance(d, u, v), by=[p.use(margin_lipschitz()), moved], only=True),
            p.have(t <= beta * s),
            p.have(eq(distance(d, slope(u), slope(v)), t * r), by=[change, turned], only=True),
        ]
        p.show(by=[*facts, norm, beta >= 0], only=True)
    p.show(witness=[slope], by=[gradients, bounded], only=True)


_costs, _sizes = lam([i, w], ell(-Y(i) * dot(d, w, X(i)))), lam(i, squared_norm(d, X(i)))
_empirical = lam(w, 1 / n * total(n, lam(i, _costs(i, w))))


@lemma(
    "smoothness.sample",
    given=[natural(d), smooth(ell, beta), natural(n), n >= 1, each(eq(Y(k), 1) | eq(Y(k), -1), n)],
    then=smooth_in(d, _empirical, beta / n * total(n, _sizes)),
)
def sample(p: Proof) -> None:
    """The empirical risk is smooth with the mean of these constants."""
    constants = lam(i, beta * _sizes(i))
    with p.proving(each(smooth_in(d, _costs(k), constants(k)), n)):
        p.use(one_example(x=X(k), y=Y(k)))
    summed = p.use(sum_smooth(F=_costs, g=constants, c=1 / n))
    linear = termwise(p, eq(total(n, constants), beta * total(n, _sizes)))
    mean = eq(1 / n * total(n, constants), beta / n * total(n, _sizes))
    p.show(by=[summed, p.have(mean, by=[linear, n >= 1], only=True)], only=True)


@lemma(
    "smoothness.label-drops-out",
    given=[natural(d), _is_label],
    then=eq(distance(d, lam(k, -y * u(k)), lam(k, -y * v(k))), distance(d, u, v)),
)
def label_drops_out(p: Proof) -> None:
    """For any predictor, the factor −y does not change the distance between two gradients."""
    flipped = squared_distance(d, lam(k, -y * u(k)), lam(k, -y * v(k)))
    termwise(p, eq(flipped, y**2 * squared_distance(d, u, v)))
    p.have(eq(flipped, squared_distance(d, u, v)))
    p.show(by=distance)


_square = lam(t, t**2)
_bent = lam(t, half_squared(_square(t)))


@lemma(
    "smoothness.not-linear",
    then=all_of(smooth(half_squared, 1), has_derivative(_square, t, 2 * t), ~smooth(_bent, beta)),
)
def not_linear(p: Proof) -> None:
    """But no smoothness follows. Half the squared loss is 1-smooth and the score t² is
    differentiable, yet with the label 1 the risk is not β-smooth in t for any β."""
    p.use(half_squared_constant(beta=1))
    slope = lam(s, (s**2 - 1) * (2 * s))
    with p.proving(
        forall(s, has_derivative(_square, s, 2 * s) & has_derivative(_bent, s, slope(s)))
    ):
        p.use(derivative_quadratic(F=_square, a=1, b=0, c=0, t=s, d=2 * s))
        p.use(half_squared_derivative(t=s**2))
        p.use(
            chain_rule(
                F=_bent, g=half_squared, h=_square, t=s, a=s**2 - 1, b=2 * s, c=1, d=slope(s)
            )
        )
    p.use(by_derivative(g=_bent, h=slope))
    with p.proving(~lipschitz(slope, beta)):
        far = p.obtain(m, (m >= 2) & (m >= beta), witness=[abs(beta) + 2])
        p.show(by=[p.use(p.at(lipschitz(slope, beta), m, 0)), far], only=True)


linear_risk = together(
    "smoothness.linear-risk",
    "A smooth loss gives a linear predictor a risk that is smooth in its weights, with a constant"
    " that grows as the squared norms of the examples. Nothing of the kind holds for a general"
    " differentiable predictor.",
    [one_example, sample, label_drops_out, not_linear],
    source=lecture("§1"),
)
