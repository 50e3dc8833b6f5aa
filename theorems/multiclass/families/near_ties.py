"""Two points in the wrong order around a tie can be improved: `multiclass.near-tie`."""

from theorems.analysis.notions import has_derivative
from theorems.symbols import a, b, c, delta, g, h, r, s, t, w
from verify.logic import Proof, Term, all_of, define, eq, exists, forall, lam, lemma, minimum
from verify.search.tactics.hints import Hint

from theorems.multiclass.families.intervals import first, second, third, span, step, x1, x2
from theorems.multiclass.families.intervals import open_interval, has_room, never_rises, in_interval
from theorems.multiclass.families.intervals import near_line, steepens_within, off_line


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
_convex_pair = steepens_within(g) & steepens_within(h)


_lines = [
    forall(s, off_line(part, slope, s) <= c / 8, where=abs(s - w) <= 3 * r)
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
    steps = p.at(steepens_within(g), x1, right[0], r), p.at(steepens_within(h), left[0], x2 - r, r)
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


in_order = define(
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
        in_order(g, h, span),
    ],
    then=exists(delta, delta > 0, _improves_near(delta)),
)
def near_tie(p: Proof) -> None:
    """Where g falls faster than h, two points in the wrong order around w can be improved."""
    lines = [
        p.obtain(reach, near_line(g=part, d=slope, epsilon=(b - a) / 8))
        for part, slope, reach in ((g, a, first), (h, b, second))
    ]
    p.obtain(third, p.have(has_room, by=[open_interval, open_interval(span)], only=True)(w))
    p.let(r, minimum(first, second, third / 3))
    named = p.let(c, (b - a) * r)
    p.have(c > 0, by=p.times(b - a, r))
    for end in (w - 3 * r, w + 3 * r):
        p.use(in_interval(s=w - third, w=end, t=w + third))
    reaches = p.have((r <= first) & (r <= second) & (r > 0))
    for formula, line in zip(_lines, lines, strict=True):
        with p.proving(formula):
            p.show(by=[line(r, s), reaches, named, abs(s - w) <= 3 * r], only=True)
    either: list[Hint] = [
        convex_near_tie(),
        falling_near_tie(),
        in_order,
        in_order(g, h, span),
        *_setting,
    ]
    p.have(_gains, by=either, only=True)
    known: list[Hint] = [p.use(less_improvable(c=c / 2)), r > 0, c > 0]
    p.show(witness=[minimum(r, c / 2)], by=known, only=True)
