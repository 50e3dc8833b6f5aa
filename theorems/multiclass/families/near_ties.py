"""Two scores in the wrong order can be improved, by an amount that is uniform on an interval.

`multiclass.wrong-order` asks of the two parts of a one-versus-all loss only a derivative, where
the scores may tie, and that they be convex or that their difference never rise.
"""

from theorems.analysis import naturals
from theorems.analysis.compactness import cluster_point
from theorems.analysis.derivatives import derivative_linear
from theorems.analysis.notions import has_derivative, natural
from theorems.analysis.subsequences import null_sequence
from theorems.analysis.sums import K, each, label, total
from theorems.calculus.mean_value import rising
from theorems.calculus.rules import negation_rule
from theorems.analysis.powers import power_monotone
from verify.logic import power
from theorems.multiclass.definitions import C, f, q, simplex, surrogate
from theorems.multiclass.families.notions import difference, optimum, replaced, u
from theorems.multiclass.families.separable import OVA, alpha, beta, cost, risk, separable_move
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.symbols import SET, a, b, c, d, delta, epsilon, g, h, k, m, n, r, s, t, w
from verify.logic import (
    BOOL,
    REAL,
    Proof,
    Term,
    all_of,
    between,
    define,
    eq,
    exists,
    forall,
    function,
    functions,
    iff,
    implies,
    lam,
    lemma,
    maximum,
    minimum,
    ne,
    some,
    variables,
)
from verify.search.tactics.hints import Hint
from verify.trusted.kernel.terms import TermLike

(span,) = variables("I", SET)  # where the scores lie
(B,) = variables("B", function(REAL, REAL, BOOL))
du, dh, dg = functions("du dh dg")  # the slopes of u, h and g
low, high, sigma, x1, x2, step = variables("L T sigma x1 x2 step")
first, second, third = variables("delta1 delta2 delta3")

_connected = forall([s, w, t], span(w), where=[span(s), span(t), between(s, w, t)])
_open = forall(w, exists(delta, delta > 0, span(w - delta), span(w + delta)), where=span(w))
open_interval = define(
    "open_interval",
    [span],
    _connected & _open,
    "An open interval, bounded or not.",
    tex=r"#1 \text{ is an open interval}",
)
_members = forall([f, k], span(f(k)), where=[C(f), label(K, k)])
_closed = forall(
    [f, a, s, b, t],
    C(replaced(f, a, s, b, t)),
    where=[C(f), label(K, a), label(K, b), ne(a, b), span(s), span(t), eq(s + t, f(a) + f(b))],
)
movable = define(
    "movable_scores",
    [K, C, span],
    all_of(open_interval(span), _members, _closed),
    "The scores in C lie in the open interval I, and any two may be replaced by others in I with"
    " the same sum.",
    tex=r"#2 \text{ is closed under transfers in } {#3}^{#1}",
)
confined = define(
    "confined_scores",
    [K, C, span, sigma],
    forall(f, iff(C(f), each(span(f(k))) & eq(total(K, f), sigma))),
    "C holds just the scores in I that add up to σ.",
    tex=r"#2 = \{ f \in {#3}^{#1} : \sum f = #4 \}",
)


def above_tangents(part: Term, slope: Term, within: Term = span) -> Term:
    return forall([s, w], part(s) >= part(w) + slope(w) * (s - w), where=[within(s), within(w)])


def never_rises(part: Term, within: Term = span) -> Term:
    return forall([s, t], part(t) <= part(s), where=[within(s), within(t), s <= t])


def well_shaped(within: Term = span) -> Term:
    """u − h never rises, or both parts are convex."""
    convex = above_tangents(u, du, within) & above_tangents(h, dh, within)
    return never_rises(difference, within) | convex


def breaks_ties(*where: Term) -> Term:
    """At these scores w, both parts have a derivative and u − h falls."""
    smooth = all_of(du(w) < dh(w), has_derivative(u, w, du(w)), has_derivative(h, w, dh(w)))
    return forall(w, smooth, where=where)


@lemma(
    "multiclass.in-interval",
    given=[open_interval(span), span(s), span(t), between(s, w, t)],
    then=span(w),
)
def in_interval(p: Proof) -> None:
    """An interval holds what lies between two of its points."""
    p.use(p.have(_connected, by=open_interval)(s, w, t))


@lemma(
    "multiclass.transfer-within",
    given=[movable(K, C, span), C(f), label(K, a), label(K, b), ne(a, b)],
    then=all_of(
        open_interval(span),
        span(f(a)),
        span(f(b)),
        implies(span(f(a) + t) & span(f(b) - t), C(replaced(f, a, f(a) + t, b, f(b) - t))),
    ),
)
def transfer_within(p: Proof) -> None:
    """What it means for two scores that they are movable."""
    parts = open_interval(span), _members, _closed
    interval, members, closed = (
        p.have(x, by=[movable, movable(K, C, span)], only=True) for x in parts
    )
    known = [C(f), label(K, a), label(K, b), ne(a, b)]
    moved = closed(f, a, f(a) + t, b, f(b) - t)
    p.show(by=[interval, members(f, a), members(f, b), moved, *known], only=True)


_locally = forall([s, r], B(s, r), where=[abs(s - w) <= delta, r > 0, r <= delta])
_around_each = forall(w, exists(delta, delta > 0, _locally), where=between(low, w, high))
_throughout = forall(s, B(s, r), where=between(low, s, high))


@lemma("multiclass.uniform-radius", given=_around_each, then=exists(r, r > 0, _throughout))
def uniform_radius(p: Proof) -> None:
    """What holds for all small r around each point of a closed interval holds for one r on all of
    it. Otherwise the points that fail for ever smaller r would cluster somewhere."""
    around = p.have(_around_each)
    p.by_contradiction()
    null = p.obtain(h, null_sequence())
    failing = lam([n, s], between(low, s, high) & ~B(s, h(n)))
    point = lam(n, some(s, failing(n, s)))
    with p.proving(forall(n, failing(n, point(n)), where=natural(n))) as fails:
        with p.proving(~lam(r, _throughout)(h(n))):
            p.have(exists(r, r > 0, _throughout), witness=[h(n)])
        p.obtain(s, failing(n, s))
        p.have(exists(s, failing(n, s)), witness=[s])
    near = p.obtain(a, cluster_point(g=point, b=abs(low) + abs(high)), by=fails)
    p.let(c, maximum(low, minimum(a, high)))
    p.use(fails(0), by=naturals.zero)
    local = p.obtain(delta, around(c))
    small = p.obtain(m, p.at(null.formula.args[-1], delta))
    p.obtain(n, near(delta, m))
    p.show(by=[fails(n), small(n), local(point(n), h(n))])


def _off_line(part: Term, slope: TermLike, at: Term) -> Term:
    return abs(part(at) - part(w) - slope * (at - w))


def _close_to_line(reach: Term) -> Term:
    near = [t <= reach, abs(s - w) <= 3 * t]
    return forall([t, s], _off_line(g, d, s) <= epsilon * t, where=near)


@lemma(
    "multiclass.near-line",
    given=[has_derivative(g, w, d), epsilon > 0],
    then=exists(delta, delta > 0, _close_to_line(delta)),
)
def near_line(p: Proof) -> None:
    """Within three short steps of a point, a function is close to its tangent."""
    close = p.obtain(delta, p.at(has_derivative(g, w, d), epsilon / 3))
    p.take(delta / 4)
    with p.proving(_close_to_line(delta / 4)):
        p.let(r, abs(s - w))
        p.have(
            _off_line(g, d, s) <= epsilon * r / 3,
            by=[close(s - w), p.times(epsilon, eq(r, abs(s - w)))],
        )
        p.show(by=p.times(epsilon, r <= 3 * t))


@lemma(
    "multiclass.slopes-rise",
    given=[above_tangents(g, dg), span(x1), span(x2), x1 <= x2],
    then=dg(x1) <= dg(x2),
)
def slopes_rise(p: Proof) -> None:
    """The slopes of a function that lies above its tangents never fall."""
    above = p.have(above_tangents(g, dg))
    p.show(by=[above(x1, x2), above(x2, x1), p.times(x2 - x1, dg(x2) - dg(x1))])


_remainder = forall(s, abs(g(w + s) - g(w) - d * s) <= c * power(abs(s), r), where=abs(s) <= 1)


@lemma("multiclass.power-remainder", given=[r > 1, _remainder], then=has_derivative(g, w, d))
def power_remainder(p: Proof) -> None:
    """A function has a derivative where it leaves a line by a power above 1 of the step."""
    remainder = p.have(_remainder)
    p.fix(epsilon)
    p.obtain(m, (m > 0) & (m <= 1) & (c * m <= epsilon), witness=[epsilon / (abs(c) + epsilon)])
    p.let(delta, power(m, 1 / (r - 1)))
    reach = eq(delta, power(m, 1 / (r - 1)))
    p.inequality(power(m, 1 / (r - 1)) > 0, where=[m > 0, r > 1])
    p.take(minimum(delta, 1))
    close = abs(g(w + s) - g(w) - d * s) <= epsilon * abs(s)
    with p.proving(forall(s, close, where=abs(s) < minimum(delta, 1))):
        p.let(t, abs(s))
        with p.proving((power(t, r) >= 0) & (power(t, r) <= m * t)) as small:
            p.inequality(power(t, r) >= 0, where=[t >= 0, r > 1])
            with p.case(eq(t, 0)):
                p.inequality(power(t, r) <= m * t, where=[eq(t, 0), r > 1])
            with p.case(t > 0):
                p.use(power_monotone(a=t, b=delta, s=r - 1))
                p.inequality(eq(power(power(m, 1 / (r - 1)), r - 1), m), where=[m > 0, r > 1])
                p.inequality(eq(power(t, r), power(t, r - 1) * t), where=t > 0)
                p.show(by=p.times(t, p.have(power(t, r - 1) <= m, by=reach)))
        bound = p.have(
            c * power(t, r) <= epsilon * t,
            by=[small, c * m <= epsilon, t >= 0, epsilon > 0],
            only=True,
        )
        p.show(by=[remainder(s), bound, eq(t, abs(s)), t <= 1], only=True)


_sloping = forall(w, has_derivative(g, w, dg(w)) & (dg(w) <= 0), where=span(w))


@lemma("multiclass.falls-by-slope", given=[_connected, _sloping], then=never_rises(g))
def falls_by_slope(p: Proof) -> None:
    """A function whose derivative is nowhere positive on an interval never rises there."""
    connected, sloping = p.have(_connected), p.have(_sloping)
    p.fix(x1, x2)
    negated, slope = lam(s, -g(s)), lam(s, -dg(s))
    known = [span(x1), span(x2), x1 <= x2]
    with p.proving(
        forall(r, has_derivative(negated, r, slope(r)) & (slope(r) >= 0), where=between(x1, r, x2))
    ) as rises:
        turned = negation_rule(t=r, a=dg(r))
        p.show(by=[connected(x1, r, x2), sloping(r), turned, between(x1, r, x2), *known], only=True)
    p.show(by=[rising(g=negated, h=slope, a=x1, b=x2), rises, *known], only=True)


steepens = define(
    "steepens",
    [g, span],
    forall(
        [x1, x2, t],
        g(x1 + t) - g(x1) <= g(x2 + t) - g(x2),
        where=[span(x1), span(x2 + t), t > 0, x1 + t <= x2],
    ),
    "On I, g gains no less over a step that lies further right.",
    tex=r"#1 \text{ steepens on } #2",
)


def _steepens(part: Term) -> Term:
    return steepens(part, span)


@lemma(
    "multiclass.steps-grow", given=[open_interval(span), above_tangents(g, dg)], then=_steepens(g)
)
def steps_grow(p: Proof) -> None:
    """It gains more over a step that lies further right."""
    above = p.have(above_tangents(g, dg))
    p.fix(x1, x2, t)
    for point in (x1 + t, x2):
        p.use(in_interval(s=x1, w=point, t=x2 + t))
    steeper = p.use(slopes_rise(x1=x1 + t))
    p.show(by=[above(x1, x1 + t), above(x2 + t, x2), p.times(t, steeper)])


def _improves(amount: Term, *conditions: Term) -> Term:
    """Moving some score from x2 to x1 lowers g(x1) + h(x2) by this amount."""
    lower = g(x1 + step) + h(x2 - step) <= g(x1) + h(x2) - amount
    better = exists(step, span(x1 + step), span(x2 - step), lower)
    return forall([x1, x2], better, where=[span(x1), span(x2), x1 <= x2, *conditions])


improvable = define(
    "improvable_pairs",
    [g, h, span, w, r, c],
    _improves(c, x1 <= w + r, x2 >= w - r),
    "For points x1 ≤ x2 of I that lie on their sides of w, give or take r, a transfer from one to"
    " the other lowers g(x1) + h(x2) by c.",
    tex=r"#1 + #2 \text{ on } #3 \text{ gains } #6 \text{ within } #5 \text{ of } #4",
)


def _improves_near(reach: Term) -> Term:
    return improvable(g, h, span, w, reach, reach)


_gap = lam(t, g(t) - h(t))
_convex_pair = _steepens(g) & _steepens(h)


_lines = [
    forall(s, _off_line(part, slope, s) <= c / 8, where=abs(s - w) <= 3 * r)
    for part, slope in ((g, a), (h, b))
]
_setting = [
    open_interval(span),
    span(w - 3 * r),
    span(w + 3 * r),
    r > 0,
    eq(c, (b - a) * r),
    *_lines,
]
_around = [x1 <= x2, x1 <= w + r, x2 >= w - r]
_gains = improvable(g, h, span, w, r, c / 2)


def _improve(p: Proof, by: Term, at: tuple[list[Term], list[Term]], *reasons: Hint) -> None:
    """Finish with this step, judging g and h by their tangents at these points."""
    close = [p.at(line, x) for line, points in zip(_lines, at, strict=True) for x in points]
    known = [r > 0, eq(c, (b - a) * r), *_around, *close, *reasons]
    p.show(witness=[by], by=known, only=True)


@lemma("multiclass.convex-near-tie", given=[*_setting, _convex_pair], then=_gains)
def convex_near_tie(p: Proof) -> None:
    """Convex functions gain at least what they would on two steps just beside w."""
    p.fix(x1, x2)
    right, left = [w + 2 * r, w + 3 * r], [w - 3 * r, w - 2 * r]
    moved = (
        p.use(in_interval(s=x1, w=x1 + r, t=right[1])),
        p.use(in_interval(s=left[0], w=x2 - r, t=x2)),
    )
    steps = p.at(_steepens(g), x1, right[0], r), p.at(_steepens(h), left[0], x2 - r, r)
    _improve(p, r, (right, left), *moved, *steps, *map(span, (x1, x2, left[0], right[1])))


@lemma("multiclass.falling-near-tie", given=[*_setting, never_rises(_gap)], then=_gains)
def falling_near_tie(p: Proof) -> None:
    """If g − h never rises, points that lie apart are exchanged, and close ones are parted."""
    falls = p.have(never_rises(_gap))
    p.fix(x1, x2)

    def inside(*points: Term) -> list[Hint]:
        ends = [open_interval(span), span(w - 3 * r), span(w + 3 * r)]
        return [*ends, *(in_interval(s=w - 3 * r, w=x, t=w + 3 * r) for x in points)]

    for apart, ends in (
        (x1 <= w - 2 * r, [w - 2 * r, w - r]),
        (x2 >= w + 2 * r, [w + r, w + 2 * r]),
    ):
        with p.case(apart):
            drops = falls(x1, ends[0]), falls(ends[1], x2)
            _improve(p, x2 - x1, (ends, ends), apart, span(x1), span(x2), *drops, *inside(*ends))
    close = [x1 > w - 2 * r, x2 < w + 2 * r]
    with p.case(all_of(*close)):
        _improve(p, r, ([x1, x1 + r], [x2, x2 - r]), *close, *inside(x1 + r, x2 - r))


@lemma(
    "multiclass.less-improvable",
    given=improvable(g, h, span, w, r, c),
    then=_improves_near(minimum(r, c)),
)
def less_improvable(p: Proof) -> None:
    """A smaller gain is made on a shorter stretch."""
    p.fix(x1, x2)
    p.show(witness=[step], by=p.obtain(step, p.at(improvable(g, h, span, w, r, c), x1, x2)))


_shaped = define(
    "ordered_pair",
    [g, h, span],
    never_rises(_gap) | _convex_pair,
    "On I, g − h never rises, or both functions gain more over steps that lie further right.",
    tex=r"#1, #2 \text{ are in order on } #3",
)


@lemma(
    "multiclass.near-tie",
    given=[
        open_interval(span),
        span(w),
        has_derivative(g, w, a),
        has_derivative(h, w, b),
        a < b,
        _shaped(g, h, span),
    ],
    then=exists(delta, delta > 0, _improves_near(delta)),
)
def near_tie(p: Proof) -> None:
    """Where g falls faster than h, two points in the wrong order around w can be improved."""
    lines = [
        p.obtain(reach, near_line(g=part, d=slope, epsilon=(b - a) / 8))
        for part, slope, reach in ((g, a, first), (h, b, second))
    ]
    p.obtain(third, p.have(_open, by=[open_interval, open_interval(span)], only=True)(w))
    p.let(r, minimum(first, second, third / 3))
    named = p.let(c, (b - a) * r)
    p.have(c > 0, by=p.times(b - a, r))
    for end in (w - 3 * r, w + 3 * r):
        p.use(in_interval(s=w - third, w=end, t=w + third))
    reaches = p.have((r <= first) & (r <= second) & (r > 0))
    for formula, line in zip(_lines, lines, strict=True):
        with p.proving(formula):
            p.show(by=[line(r, s), reaches, named, abs(s - w) <= 3 * r], only=True)
    either = [convex_near_tie(), falling_near_tie(), _shaped, _shaped(g, h, span), *_setting]
    p.have(_gains, by=either, only=True)
    known = [p.use(less_improvable(c=c / 2)), r > 0, c > 0]
    p.show(witness=[minimum(r, c / 2)], by=known, only=True)


@lemma(
    "multiclass.costs-steepen",
    given=[_steepens(u), _steepens(h), between(0, alpha, 1)],
    then=_steepens(cost(alpha)),
)
def costs_steepen(p: Proof) -> None:
    """The term of a label is convex if both parts are."""
    p.fix(x1, x2, t)
    own, other = (p.use(p.at(_steepens(part), x1, x2, t)) for part in (u, h))
    p.show(
        by=[own, other, between(0, alpha, 1), p.times(alpha, own), p.times(1 - alpha, other)],
        only=True,
    )


@lemma(
    "multiclass.costs-shaped",
    given=[open_interval(span), well_shaped(), beta >= 0, beta < alpha, alpha <= 1],
    then=_shaped(cost(alpha), cost(beta), span),
)
def costs_shaped(p: Proof) -> None:
    """The terms of a likelier and a less likely label inherit the shape of the parts."""
    falling, convex = well_shaped().args
    with p.case(falling):
        with p.proving(never_rises(lam(t, cost(alpha, t) - cost(beta, t)))) as falls:
            p.show(by=p.times(alpha - beta, p.use(p.at(falling, s, t))))
        p.show(by=[_shaped, falls], only=True)
    with p.case(convex):
        for part, slope in ((u, du), (h, dh)):
            p.use(steps_grow(g=part, dg=slope))
        p.show(by=[_shaped, *(p.use(costs_steepen(alpha=x)) for x in (alpha, beta))], only=True)


def costs_more(amount: Term, *conditions: Term) -> Term:
    """Scores in C with f(a) ≤ f(b) that meet the conditions miss the optimum by this amount."""
    return forall(f, risk >= optimum(C, OVA) + amount, where=[C(f), f(a) <= f(b), *conditions])


@lemma(
    "multiclass.wrong-order",
    given=[
        simplex(K, q),
        label(K, a),
        label(K, b),
        q(b) < q(a),
        movable(K, C, span),
        surrogate(K, C, OVA),
        well_shaped(),
        all_of(span(low), span(high), low <= high),
        breaks_ties(between(low, w, high)),
    ],
    then=exists(delta, delta > 0, costs_more(delta, f(a) <= high, f(b) >= low)),
)
def wrong_order(p: Proof) -> None:
    """Two scores in the wrong order cost a fixed amount, if a point of [L, T] lies between them."""
    smooth = p.have(breaks_ties(between(low, w, high)))
    p.have(open_interval(span), by=[movable, movable(K, C, span)], only=True)
    p.use(simplex_entry())
    p.use(simplex_entry(a=b))
    p.use(costs_shaped(alpha=q(a), beta=q(b)))
    costly = lam([s, r], costs_more(r, f(a) <= s, s <= f(b)))
    with p.proving(lam(B, _around_each)(costly)):
        p.use(in_interval(s=low, t=high))
        falls = p.have(du(w) < dh(w), by=smooth(w))
        slopes = [odds * du(w) + (1 - odds) * dh(w) for odds in (q(a), q(b))]
        p.have(slopes[0] < slopes[1], by=p.times(q(a) - q(b), falls))
        for odds, slope in zip((q(a), q(b)), slopes, strict=True):
            parts = {"g": u, "t": w, "r": du(w), "m": dh(w)}
            p.use(
                derivative_linear(**parts, F=cost(odds), a=odds, b=1 - odds, d=slope), by=smooth(w)
            )
        better = p.obtain(delta, near_tie(g=cost(q(a)), h=cost(q(b)), a=slopes[0], b=slopes[1]))
        p.take(delta)
        with p.proving(lam(B, _locally)(costly)), p.proving(costly(s, r)):
            p.use(transfer_within(t=0))
            p.obtain(step, p.at(better.formula.args[-1], f(a), f(b)))
            p.use(transfer_within(t=step))
            p.use(separable_move(s=f(a) + step, t=f(b) - step))
    uniform = p.obtain(r, uniform_radius(B=costly))
    p.take(r)
    with p.proving(costs_more(r, f(a) <= high, f(b) >= low)):
        p.use(uniform(maximum(f(a), low), f))
