"""The loss exp(−f(y)) on three scores that add up to 0: its set S, and the normals of S."""

from theorems.analysis.elementary import (
    exp_log,
    exp_positive,
    log_increasing,
    log_of,
    log_one,
    log_product,
    log_quotient,
    log_tangent,
    square_root,
)
from theorems.analysis.notions import unit
from theorems.analysis.sums import (
    argmax,
    argmin,
    each,
    label,
    small_labels,
    small_naturals,
    small_sums,
    sum_swapped,
    swapped,
    z,
)
from theorems.multiclass.definitions import (
    admissible,
    agree,
    closure,
    convex_set,
    equivariant,
    f,
    inner,
    least_risk,
    loss_set,
    mixture,
    nonnegative,
    normal,
    q,
    simplex,
    sum_to_zero,
    surrogate,
    symmetric,
    v,
    y,
)
from theorems.multiclass.loss_sets import (
    loss_set_convex,
    loss_set_least,
    loss_set_member,
    loss_set_nonnegative,
    loss_set_symmetric,
    mixture_bound,
)
from theorems.multiclass.optima import vector
from theorems.multiclass.simplex import (
    inner_small,
    least_greatest,
    least_lower,
    simplex_entry,
    simplex_small,
)
from theorems.sources import bartlett
from theorems.symbols import a, b, c, epsilon, k, m, r, s, t, w
from verify.logic import (
    Proof,
    Q,
    Term,
    all_of,
    between,
    define,
    eq,
    exists,
    exp,
    forall,
    functions,
    if_else,
    iff,
    implies,
    lam,
    lemma,
    log,
    minimum,
    sqrt,
    together,
)

exp_loss = define(
    "exp_loss",
    [f, y],
    exp(-f(y)),
    "The exponential of minus the score of the true label.",
    tex=r"\Psi^{\exp}(#1, #2)",
    transparent=True,
)
EXP_SET = loss_set(3, sum_to_zero(3), exp_loss)
EXP_METHOD = {"K": Q(3), "C": sum_to_zero(3), "Psi": exp_loss}


def _product(losses: Term) -> Term:
    return losses(0) * losses(1) * losses(2)


def _positive(losses: Term) -> Term:
    return all_of(*(losses(at) > 0 for at in range(3)))


_above_surface = lam(z, _positive(z) & (_product(z) >= 1))


_logs = log(a) + log(b) + log(c)


@lemma(
    "analysis.log-of-three",
    given=[a > 0, b > 0, c > 0],
    then=iff(a * b * c >= 1, _logs >= 0) & iff(eq(a * b * c, 1), eq(_logs, 0)),
)
def log_of_three(p: Proof) -> None:
    """A product of three numbers compares with 1 as the sum of their logarithms does with 0."""
    p.have((a * b > 0) & (a * b * c > 0))
    p.use(log_product(s=a, t=b))
    p.use(log_product(s=a * b, t=c))
    p.show(by=[log_one, log_increasing(s=a * b * c, t=1), log_increasing(s=1, t=a * b * c)])


@lemma("analysis.three-means", given=[a > 0, b > 0, c > 0, a * b * c >= 1], then=a + b + c >= 3)
def three_means(p: Proof) -> None:
    """The arithmetic mean of three numbers is at least their geometric mean."""
    p.show(by=[log_of_three(), *(log_tangent(t=number) for number in (a, b, c))])


_mean = w * s + (1 - w) * t


@lemma(
    "analysis.log-mixture",
    given=[s > 0, t > 0, unit(w)],
    then=(_mean > 0) & (log(_mean) >= w * log(s) + (1 - w) * log(t)),
)
def log_concave(p: Proof) -> None:
    """The logarithm is concave."""
    named = p.let(m, _mean)
    positive = p.have(m > 0)
    tangents = []
    for end in (s, t):
        p.have(end / m > 0, by=[positive, end > 0], only=True)
        by = [log_quotient(s=end, t=m), log_tangent(t=end / m)]
        tangents.append(p.have(log(end) - log(m) <= end / m - 1, by=by))
    p.have(eq(w * (s / m) + (1 - w) * (t / m), 1), by=[named, positive], only=True)
    p.have(
        log(m) >= w * log(s) + (1 - w) * log(t),
        by=[p.times(w, tangents[0]), p.times(1 - w, tangents[1])],
    )


@lemma(
    "multiclass.surface-convex",
    given=[_above_surface(z), _above_surface(v), unit(w)],
    then=_above_surface(mixture(w, z, v)),
)
def surface_convex(p: Proof) -> None:
    """What lies above the surface z(0)·z(1)·z(2) = 1 is convex, as the logarithm is concave."""
    mixed = mixture(w, z, v)
    for at in range(3):
        p.use(log_concave(s=z(at), t=v(at)))
    for losses in (z, v, mixed):
        p.use(log_of_three(a=losses(0), b=losses(1), c=losses(2)))
    logs = [log(losses(0)) + log(losses(1)) + log(losses(2)) for losses in (z, v)]
    p.use(mixture_bound(a=logs[0], b=logs[1], c=0))


@lemma(
    "multiclass.surface-in-set",
    given=[_positive(z), eq(_product(z), 1)],
    then=EXP_SET(z),
)
def surface_in_set(p: Proof) -> None:
    """A point of the surface is the loss vector of the scores −log z."""
    scores = lam(k, -log(z(k)))
    p.use(log_of_three(a=z(0), b=z(1), c=z(2)))
    p.have(sum_to_zero(3, scores), by=small_sums(g=scores))
    with p.proving(agree(3, z, exp_loss(scores)), fix=[k]):
        p.use(exp_log(t=z(k)), by=small_labels())
    p.use(loss_set_member(**EXP_METHOD, f=scores))


@lemma(
    "analysis.chord-of-hyperbola",
    given=[a > 0, b > 0, c > 0, a * b * c >= 1],
    then=exists(
        [s, t, w],
        all_of(s > 0, t > 0, eq(s * t * c, 1), eq(s + t, a + b), unit(w)),
        eq(w * s + (1 - w) * t, a),
    ),
)
def chord(p: Proof) -> None:
    """From a point above a hyperbola, the line in direction (1, −1) meets it on both sides."""
    level = p.obtain(m, (m > 0) & eq(m * c, 1), witness=[1 / c])
    below = p.have(m <= a * b, by=[level, c > 0, a * b * c >= 1], only=True)
    square = (a + b) ** 2 - 4 * m
    p.have(square >= 0, by=[below, p.times(a - b, a - b)], only=True)
    root = p.obtain(
        r, (r >= 0) & eq(r**2, square), witness=[sqrt(square)], by=square_root(t=square)
    )
    wide = p.have(abs(a - b) <= r, by=[root, below], only=True)
    narrow = p.have(r < a + b, by=[root, m > 0, a > 0, b > 0], only=True)
    ends = p.let(s, (a + b + r) / 2), p.let(t, (a + b - r) / 2)
    meets = p.have(eq(s * t, m), by=[*ends, root], only=True)
    on_curve = p.have(eq(s * t * c, 1), by=[meets, level], only=True)
    inside = p.have(between(t, a, s), by=[*ends, wide], only=True)
    weight = if_else(eq(s, t), 0, (a - t) / (s - t))
    mixes = p.have(unit(weight) & eq(weight * s + (1 - weight) * t, a), by=inside, only=True)
    p.show(witness=[s, t, weight], by=[*ends, narrow, wide, on_curve, mixes], only=True)


@lemma("multiclass.exp-members", then=iff(EXP_SET(z), _above_surface(z)))
def exp_members(p: Proof) -> None:
    """S is the set of positive vectors whose product is at least 1."""
    p.use(small_naturals())
    with p.proving(implies(EXP_SET(z), _above_surface(z))):
        first, second = functions("z1 z2")
        with p.proving(convex_set(_above_surface), fix=[first, second, w]):
            p.use(surface_convex(z=first, v=second))
        inside = forall(
            [f, v], _above_surface(v), where=[sum_to_zero(3, f), agree(3, v, exp_loss(f))]
        )
        with p.proving(inside):
            for at in range(3):
                p.have(
                    (v(at) > 0) & eq(log(v(at)), -f(at)),
                    by=[exp_positive(t=-f(at)), log_of(s=-f(at), t=v(at))],
                )
            p.show(by=[log_of_three(a=v(0), b=v(1), c=v(2)), small_sums(g=f)])
        p.use(loss_set_least(**EXP_METHOD, T=_above_surface))
    with p.proving(implies(_above_surface(z), EXP_SET(z))):
        p.obtain([s, t, w], chord(a=z(0), b=z(1), c=z(2)))
        ends = vector(s, t, rest=z(k)), vector(t, s, rest=z(k))
        for end in ends:
            p.use(surface_in_set(z=end), by=eq(s * t * z(2), 1))
        p.use(loss_set_convex(**EXP_METHOD))
        p.use(p.at(convex_set(EXP_SET), *ends, w))
        with p.proving(forall(k, eq(mixture(w, *ends, k), z(k)))) as alike:
            p.show(by=[eq(s + t, z(0) + z(1)), eq(w * s + (1 - w) * t, z(0))], only=True)
        p.same(EXP_SET(mixture(w, *ends)), EXP_SET(z), by=alike)


@lemma(
    "multiclass.exp-shape",
    then=all_of(nonnegative(3, EXP_SET), symmetric(3, EXP_SET), convex_set(EXP_SET)),
)
def exp_shape(p: Proof) -> None:
    """It is nonnegative, symmetric and convex."""
    with p.proving(equivariant(3, sum_to_zero(3), exp_loss), fix=[f, a, b]):
        p.use(sum_swapped(K=3, g=f, h=swapped(f, a, b)), by=small_naturals)
    p.use(loss_set_symmetric(**EXP_METHOD))
    p.use(loss_set_nonnegative(**EXP_METHOD), by=[surrogate, exp_positive])
    p.use(loss_set_convex(**EXP_METHOD))


@lemma(
    "analysis.product-monotone",
    given=[a > 0, a <= s, b > 0, b <= t],
    then=(a * b > 0) & (a * b <= s * t),
)
def product_monotone(p: Proof) -> None:
    """Greater positive factors have a greater product."""


@lemma("multiclass.exp-closed", given=closure(3, EXP_SET, z), then=EXP_SET(z))
def exp_closed(p: Proof) -> None:
    """It is closed."""
    p.use(small_naturals())
    raised = lam(k, z(k) + epsilon)
    with p.proving(forall(epsilon, _above_surface(raised), where=epsilon > 0)) as nearly:
        p.obtain(v, p.at(closure(3, EXP_SET, z), epsilon))
        p.have(_above_surface(v), by=exp_members(z=v))
        pair = p.use(product_monotone(a=v(0), b=v(1), s=raised(0), t=raised(1)))
        p.use(
            product_monotone(a=v(0) * v(1), b=v(2), s=raised(0) * raised(1), t=raised(2)), by=pair
        )
    for at in range(3):
        p.have(z(at) >= 0, by=nearly(-z(at)), only=True)
    signs = [z(at) >= 0 for at in range(3)]
    with p.proving(~(_product(z) < 1)):
        size = p.let(c, _product(lam(k, z(k) + 1)) - _product(z))
        large = p.have(c >= 1, by=[size, *signs], only=True)
        small = all_of(epsilon > 0, epsilon <= 1, epsilon * c < 1 - _product(z))
        gap = minimum(1, 1 - _product(z)) / (2 * c)
        p.have(exists(epsilon, small), witness=[gap], by=[large, _product(z) < 1], only=True)
        p.obtain(epsilon, small)
        p.have(
            _product(raised) <= _product(z) + epsilon * c,
            by=[size, *signs, epsilon > 0, epsilon <= 1],
            only=True,
        )
        p.use(nearly(epsilon))
    p.have(_above_surface(z), by=[*signs, ~(_product(z) < 1)], only=True)
    p.show(by=exp_members())


_balanced = eq(q(0) * z(0), q(1) * z(1)) & eq(q(1) * z(1), q(2) * z(2))


@lemma(
    "analysis.best-scale",
    given=[
        a >= 0,
        b >= 0,
        forall([s, t], a + b <= s * a + t * b, where=[s > 0, t > 0, eq(s * t, 1)]),
    ],
    then=a <= b,
)
def best_scale(p: Proof) -> None:
    """If a > b, then a + b falls when a is scaled down a little and b up by the same factor."""
    scaled = p.have(forall([s, t], a + b <= s * a + t * b, where=[s > 0, t > 0, eq(s * t, 1)]))
    p.show(by=scaled((a + b) / (2 * a), 2 * a / (a + b)))


@lemma("multiclass.exp-balanced", given=[EXP_SET(z), normal(3, EXP_SET, z, q)], then=_balanced)
def exp_balanced(p: Proof) -> None:
    """At an optimal point, each label has the same share of the conditional risk."""
    p.use(exp_shape())
    inside = p.have(_above_surface(z), by=exp_members())
    signs = p.have(all_of(*(q(at) >= 0 for at in range(3))), by=simplex_small())
    optimal = p.have(eq(inner(3, q, z), least_risk(3, EXP_SET, q)))
    for down, up in ((0, 1), (1, 2), (2, 0)):
        one, other = q(down) * z(down), q(up) * z(up)
        moved = vector(*({down: s, up: t}.get(at, 1) * z(at) for at in range(3)))
        scales = [s > 0, t > 0, eq(s * t, 1)]
        with p.proving(forall([s, t], one + other <= s * one + t * other, where=scales)):
            p.have(
                _above_surface(moved),
                by=[inside, *scales, p.times(eq(s * t, 1), _product(z))],
                only=True,
            )
            lower = p.use(least_lower(K=3, S=EXP_SET, z=moved), by=exp_members(z=moved))
            p.show(by=[lower, optimal, inner_small(), inner_small(z=moved)], only=True)
        p.have((one >= 0) & (other >= 0), by=[inside, signs], only=True)
        p.use(best_scale(a=one, b=other))


@lemma("analysis.reciprocal-positive", given=a > 0, then=1 / a > 0)
def reciprocal(p: Proof) -> None:
    """The reciprocal of a positive number is positive."""


@lemma(
    "analysis.weight-over",
    given=[a > 0, s > 0, eq(t, 1 / a / s)],
    then=all_of(t >= 0, eq(t * s, 1 / a), eq(t * a, 1 / s)),
)
def weight_over(p: Proof) -> None:
    """Either divisor of 1/a/s can be multiplied out."""


@lemma("analysis.share-over", given=[a > 0, eq(t * a, c)], then=eq(t, c * (1 / a)))
def share_over(p: Proof) -> None:
    """A positive factor can be divided out."""


@lemma("analysis.normalised", given=[eq(t, c * a), eq(c * s, 1)], then=eq(t, a / s))
def normalised(p: Proof) -> None:
    """To multiply by the reciprocal of s is to divide by s."""


_reciprocals = 1 / z(0) + 1 / z(1) + 1 / z(2)
_proportional = all_of(*(eq(q(at), 1 / z(at) / _reciprocals) for at in range(3)))


@lemma(
    "multiclass.exp-proportional",
    given=_positive(z),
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
    given=[_positive(z), eq(_product(z), 1)],
    then=iff(normal(3, EXP_SET, z, q), _proportional),
)
def exp_normals(p: Proof) -> None:
    """At a point of the boundary, the only normal is the one proportional to 1/z."""
    p.use(surface_in_set())
    p.use(exp_shape())
    with p.proving(implies(simplex(3, q) & _balanced, normal(3, EXP_SET, z, q))):
        p.use(least_lower(K=3, S=EXP_SET))
        share = p.have(q(0) * z(0) >= 0, by=[simplex_small(), p.times(q(0), z(0))])
        with p.proving(forall(v, inner(3, q, z) <= inner(3, q, v), where=EXP_SET(v))):
            inside = p.have(_above_surface(v), by=exp_members(z=v))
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
            factors = p.have(eq(a * b * c * _product(z), _product(v)), by=scaled, only=True)
            unscaled = p.rewrite(factors, p.have(eq(_product(z), 1)))
            p.have(a * b * c >= 1, by=[unscaled, inside], only=True)
            mean = p.use(three_means())
            terms = [
                p.have(
                    eq(q(at) * v(at), q(0) * z(0) * ratios[at]),
                    by=[scaled[at], eq(q(0) * z(0), q(at) * z(at))],
                    only=True,
                )
                for at in range(3)
            ]
            known = [share, mean, _balanced, *terms, inner_small(), inner_small(z=v)]
            p.show(by=[*known, p.times(share, mean)], only=True)
        p.use(least_greatest(K=3, S=EXP_SET, v=z, c=inner(3, q, z)))
    p.show(by=[proportional(), exp_balanced()])


@lemma("multiclass.exp-admissible", then=admissible(3, EXP_SET))
def exp_admissible(p: Proof) -> None:
    """So S is admissible."""
    p.fix(z, q, b)
    p.use(small_naturals())
    p.use(exp_closed())
    p.use(exp_balanced())
    p.have(_positive(z), by=exp_members())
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
    source=bartlett("Example 2: A smooth loss function"),
)
