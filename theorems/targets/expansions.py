"""How a formula changes along a short step t: a slope times t, and an error of order t².

`chain`, `product` and `quotient` carry such expansions through a formula, with explicit constants.
`hoeffding` gives the best constant for the logarithm of a sum of exponentials, and `log_sum_term`
its tangent planes.
"""

from theorems.analysis.elementary import exp_positive, exp_sum, log_increasing
from theorems.symbols import a, b, s, t, w
from verify.logic import Fact, Proof, Q, Term, between, eq, exp, lemma, log, variables

a0, b0, da, db, u, v, low, high, side = variables("a0 b0 da db u v low high side")
A, B, Da, Db, Ma, Mb, M, S = variables("A B Da Db Ma Mb M S")


def _expands(moved: Term, base: Term, slope: Term, steepness: Term, error: Term) -> list[Term]:
    return [abs(moved - base - slope * t) <= error * t**2, abs(slope) <= steepness, error >= 0]


_short = between(-1, t, 1)
_first, _second = _expands(a, a0, da, Da, Ma), _expands(b, b0, db, Db, Mb)


@lemma("targets.size-of-product", given=[abs(u) <= A, abs(v) <= B], then=abs(u * v) <= A * B)
def size_of_product(p: Proof) -> None:
    """Bounds on two sizes multiply."""
    p.show(
        by=[
            p.times(A - u, B + v),
            p.times(A + u, B - v),
            p.times(A - u, B - v),
            p.times(A + u, B + v),
        ]
    )


@lemma(
    "targets.size-of-sum",
    given=[abs(u) <= A, abs(v) <= B, abs(w) <= S, eq(a, u + v + w), eq(M, A + B + S)],
    then=abs(a) <= M,
)
def size_of_sum(p: Proof) -> None:
    """Bounds on three sizes add."""


def _add_up(p: Proof, goal: Term, *sizes: Fact) -> None:
    """Prove a bound on a size, whose two sides are the sums of those of three others."""
    (u, A), (v, B), (w, S) = (
        (size.formula.args[0].args[0], size.formula.args[1]) for size in sizes
    )
    whole, bound = goal.args[0].args[0], goal.args[1]
    p.have(eq(whole, u + v + w), only=True)
    p.have(eq(bound, A + B + S), only=True)
    p.use(size_of_sum(u=u, v=v, w=w, A=A, B=B, S=S, a=whole, M=bound))


@lemma("targets.short-step", given=[_short, *_first], then=abs(a - a0) <= (Da + Ma) * abs(t))
def short_step(p: Proof) -> None:
    """Along a short step, a formula with an expansion changes in proportion to the step."""
    p.use(size_of_product(u=da, v=t, A=Da, B=abs(t)))
    shorter = p.have(t**2 <= abs(t), by=_short, only=True)
    p.show(by=p.times(Ma, shorter))


_steps = (Da + Ma) * (Db + Mb) * t**2


@lemma(
    "targets.two-short-steps",
    given=[_short, *_first, *_second],
    then=abs((a - a0) * (b - b0)) <= _steps,
)
def two_short_steps(p: Proof) -> None:
    """The product of two changes is of second order."""
    p.use(short_step())
    p.use(short_step(a=b, a0=b0, da=db, Da=Db, Ma=Mb))
    sizes = (Da + Ma) * abs(t), (Db + Mb) * abs(t)
    p.use(size_of_product(u=a - a0, v=b - b0, A=sizes[0], B=sizes[1]))
    p.have(eq(sizes[0] * sizes[1], _steps), only=True)


@lemma("targets.in-two-steps", given=[a - u <= A, u <= v, v <= B, eq(M, A + B)], then=a <= M)
def in_two_steps(p: Proof) -> None:
    """Bounds on two differences add."""


_tangent = side * (b - b0 - s * (a - a0)) <= B * (a - a0) ** 2


@lemma(
    "targets.chain-expansion",
    given=[
        _short,
        *_first,
        _tangent,
        eq(side, 1) | eq(side, -1),
        abs(s) <= S,
        B >= 0,
    ],
    then=side * (b - b0 - s * da * t) <= (S * Ma + B * (Da + Ma) ** 2) * t**2,
)
def chain(p: Proof) -> None:
    """If b stays near its tangent as a function of a, an expansion of a gives one of b."""
    sizes = p.use(two_short_steps(b=a, b0=a0, db=da, Db=Da, Mb=Ma))
    square = p.have((a - a0) ** 2 <= (Da + Ma) ** 2 * t**2, by=sizes, only=True)
    bend = p.have(
        B * (a - a0) ** 2 <= B * (Da + Ma) ** 2 * t**2,
        by=[square, B >= 0, p.times(B, square)],
        only=True,
    )
    linear = p.use(size_of_product(u=s, v=a - a0 - da * t, A=S, B=Ma * t**2))
    rest = side * (b - b0 - s * da * t) - side * (b - b0 - s * (a - a0))
    tilt = p.have(rest <= S * Ma * t**2, by=[linear, eq(side, 1) | eq(side, -1)], only=True)
    (left, right), (near, most) = p.goal.args, _tangent.args
    p.have(eq(right, S * Ma * t**2 + bend.formula.args[1]), only=True)
    ends = {"A": tilt.formula.args[1], "B": bend.formula.args[1], "M": right}
    p.use(in_two_steps(a=left, u=near, v=most, **ends))


_of_product = A * Mb + B * Ma + (Da + Ma) * (Db + Mb)


@lemma(
    "targets.product-expansion",
    given=[_short, *_first, *_second, abs(a0) <= A, abs(b0) <= B],
    then=abs(a * b - a0 * b0 - (a0 * db + b0 * da) * t) <= _of_product * t**2,
)
def product(p: Proof) -> None:
    """The product rule, with its error."""
    both = p.use(two_short_steps())
    second = p.use(size_of_product(u=a0, v=b - b0 - db * t, B=Mb * t**2))
    first = p.use(size_of_product(u=b0, v=a - a0 - da * t, A=B, B=Ma * t**2))
    _add_up(p, p.goal, first, second, both)


@lemma("targets.divided", given=[abs(u * b) <= A, B * abs(b) >= 1], then=abs(u) <= B * A)
def divided(p: Proof) -> None:
    """A bound on a product is one on a factor, if the other stays away from 0."""


_turn = Da + A * Db + Ma + A * Mb
_of_quotient = B * (Ma + A * Mb) + B * (B * _turn) * (Db + Mb)


@lemma(
    "targets.quotient-expansion",
    given=[
        _short,
        *_first,
        *_second,
        eq(u * b, a) & eq(v * b0, a0) & eq(s * b0, da - v * db),
        (B * abs(b) >= 1) & (B * abs(b0) >= 1) & (abs(v) <= A),
    ],
    then=abs(u - v - s * t) <= _of_quotient * t**2,
)
def quotient(p: Proof) -> None:
    """The quotient rule, with its error. The numerator may be large if the denominator is too."""
    # The change u − v is (Δa − v·Δb)/b, and so of first order.
    top, bottom = p.use(short_step()), p.use(short_step(a=b, a0=b0, da=db, Da=Db, Ma=Mb))
    p.let(w, abs(t))
    length = p.have(eq(abs(t), w))
    top, _ = p.rewrite(top, length), p.rewrite(bottom, length)
    p.idea("First bound how far the quotient moves: it is of order |t|.")
    opposite = p.have(abs(-v) <= A)
    pull = p.use(size_of_product(u=-v, v=b - b0, B=(Db + Mb) * w), by=opposite)
    parts = a - a0 - v * (b - b0)
    _add_up(p, abs(parts) <= _turn * w, top, pull, p.have(abs(Q(0)) <= 0))
    change = p.have(eq((u - v) * b, parts), by=[eq(u * b, a), eq(v * b0, a0)], only=True)
    p.rewrite(p.have(abs(parts) <= _turn * w), p.have(eq(parts, (u - v) * b), by=change, only=True))
    small = p.use(divided(u=u - v, A=_turn * w))
    # Its error, times b₀, is made of the errors of a and b, and of two changes.
    p.idea(
        "The error is then the errors of the two parts, plus that move times the denominator's"
        " move."
    )
    p.have(abs(v - u) <= B * (_turn * w), by=small, only=True)
    both = p.use(size_of_product(u=v - u, v=b - b0, A=B * (_turn * w), B=(Db + Mb) * w))
    cross = B * _turn * (Db + Mb) * t**2
    square = p.have(eq(w**2, t**2), by=length, only=True)
    spread = B * _turn * (Db + Mb)
    same = p.have(eq(both.formula.args[1], spread * w**2), only=True)
    both = p.rewrite(p.rewrite(both, same), square)
    pull = p.use(size_of_product(u=-v, v=b - b0 - db * t, B=Mb * t**2))
    parts = a - a0 - da * t - v * (b - b0 - db * t) - (u - v) * (b - b0)
    most = (Ma + A * Mb) * t**2 + cross
    _add_up(p, abs(parts) <= most, p.have(_first[0]), pull, both)
    slope = eq(s * b0, da - v * db)
    whole = eq(parts, (u - v - s * t) * b0)
    p.rewrite(
        p.have(abs(parts) <= most), p.have(whole, by=[change, slope, p.times(slope, t)], only=True)
    )
    p.idea("Divide by the denominator.")
    last = p.use(divided(u=u - v - s * t, b=b0, A=most))
    p.rewrite(last, p.have(eq(B * most, _of_quotient * t**2), only=True))


_ends = exp(low * t), exp(high * t)
_chord = w * _ends[0] + (1 - w) * _ends[1]


@lemma(
    "targets.exp-chord",
    given=[
        between(0, w, 1),
        eq(v, w * low + (1 - w) * high),
        (eq(a, exp(u)) & eq(b, exp(s)) & eq(s, u + v * t)) | ((a >= 0) & eq(b, a) & eq(v, 0)),
    ],
    then=b <= w * (a * _ends[0]) + (1 - w) * (a * _ends[1]),
)
def exp_chord(p: Proof) -> None:
    """A term that grows at the rate v lies below the chord between two other rates."""
    mixed = w * (low * t) + (1 - w) * (high * t)
    p.inequality(exp(mixed) <= _chord, where=[w >= 0, w <= 1])
    p.have(eq(v * t, mixed), by=p.times(eq(v, w * low + (1 - w) * high), t))
    below = p.have(exp(v * t) <= _chord)
    p.have(a >= 0, by=exp_positive(t=u))
    with p.proving(eq(b, a * exp(v * t))):
        with p.case(eq(v, 0) & eq(b, a)):
            p.show(by=p.times(a, p.inequality(eq(exp(v * t), 1), where=eq(v, 0))))
        with p.case(eq(a, exp(u)) & eq(b, exp(s)) & eq(s, u + v * t)):
            p.show(by=[exp_sum(s=u, t=v * t), p.times(eq(a, exp(u)), exp(v * t))])
    p.show(by=p.times(a, below))


@lemma(
    "targets.hoeffding",
    given=[
        (u >= 0) & (v >= 0) & eq(a0, u + v) & (a0 > 0),
        (a > 0) & (a <= u * _ends[0] + v * _ends[1]),
        eq(da, u * low + v * high),
        eq(8 * M, (high - low) ** 2),
    ],
    then=log(a) - log(a0) - da / a0 * t <= M * t**2,
)
def hoeffding(p: Proof) -> None:
    """Hoeffding's lemma, for the logarithm of a sum whose terms grow at rates in a given range."""
    p.let(w, v / a0)
    share = p.have(eq(w * a0, v))
    p.have(between(0, w, 1), by=[share, u >= 0, v >= 0, eq(a0, u + v), a0 > 0], only=True)
    p.let(s, (high - low) * t)
    tilted = 1 - w + w * exp(s)
    p.inequality(log(tilted) - w * s <= s**2 / 8, where=[w >= 0, w <= 1])
    p.inequality(tilted > 0, where=[w >= 0, w <= 1])
    bound = a0 * _ends[0] * tilted
    p.inequality(eq(log(bound), log(a0) + low * t + log(tilted)), where=[a0 > 0, w >= 0, w <= 1])
    ends = p.have(eq(_ends[1], _ends[0] * exp(s)), by=exp_sum(s=low * t, t=s))
    p.have(eq(bound, u * _ends[0] + v * _ends[1]), by=[ends, share, eq(a0, u + v)], only=True)
    p.use(log_increasing(s=bound, t=a))
    given = [share.formula, a0 > 0, eq(a0, u + v), eq(da, u * low + v * high)]
    mean = p.have(eq(da / a0, low + w * (high - low)), by=given, only=True)
    step = eq(s, (high - low) * t)
    p.have(eq(da / a0 * t, low * t + w * s), by=[mean, step], only=True)
    p.have(eq(s**2 / 8, M * t**2), by=[step, eq(8 * M, (high - low) ** 2)], only=True)


@lemma(
    "targets.log-sum-term",
    given=[a > 0, b > 0, w > 0],
    then=w * log(a) - w * log(w) - w * log(b) <= a / b - w,
)
def log_sum_term(p: Proof) -> None:
    """Summed over the terms a of b, with weights w that add up to 1, this bounds log b below."""
    p.inequality(p.goal, where=[a > 0, b > 0, w > 0])
