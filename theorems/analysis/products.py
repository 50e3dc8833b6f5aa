"""Products and quotients of a few positive numbers."""

from theorems.analysis.elementary import log_increasing, log_one, log_product, log_quotient
from theorems.analysis.elementary import log_tangent, square_root
from theorems.analysis.notions import unit
from theorems.symbols import a, b, c, m, r, s, t, w
from verify.logic import Proof, all_of, between, eq, exists, forall, if_else, iff, lemma, log, sqrt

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
    level = p.solve(m, (m > 0) & eq(m * c, 1))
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


@lemma(
    "analysis.product-monotone",
    given=[a > 0, a <= s, b > 0, b <= t],
    then=(a * b > 0) & (a * b <= s * t),
)
def product_monotone(p: Proof) -> None:
    """Greater positive factors have a greater product."""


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
