"""Functions of one score on an interval: tangents, slopes, and what holds uniformly."""

from theorems.analysis import naturals
from theorems.analysis.compactness import cluster_point
from theorems.analysis.notions import has_derivative, natural
from theorems.analysis.subsequences import null_sequence
from theorems.calculus.mean_value import rising
from theorems.calculus.rules import negation_rule
from theorems.analysis.powers import power_monotone
from verify.logic import power
from theorems.symbols import SET, a, c, d, delta, epsilon, g, h, m, n, r, s, t, w
from verify.logic import BOOL, REAL, Proof, Term, between, define, eq, exists, forall, function
from verify.logic import functions, lam, lemma, maximum, minimum, some, variables
from verify.trusted.kernel.terms import TermLike

(span,) = variables("I", SET)  # where the scores lie
(B,) = variables("B", function(REAL, REAL, BOOL))
du, dh, dg = functions("du dh dg")  # the slopes of u, h and g
low, high, sigma, x1, x2, step = variables("L T sigma x1 x2 step")
first, second, third = variables("delta1 delta2 delta3")

_connected = forall([s, w, t], span(w), where=[span(s), span(t), between(s, w, t)])
has_room = forall(w, exists(delta, delta > 0, span(w - delta), span(w + delta)), where=span(w))
open_interval = define(
    "open_interval",
    [span],
    _connected & has_room,
    "An open interval, bounded or not.",
    tex=r"#1 \text{ is an open interval}",
)


def above_tangents(part: Term, slope: Term, within: Term = span) -> Term:
    return forall([s, w], part(s) >= part(w) + slope(w) * (s - w), where=[within(s), within(w)])


def never_rises(part: Term, within: Term = span) -> Term:
    return forall([s, t], part(t) <= part(s), where=[within(s), within(t), s <= t])


@lemma(
    "multiclass.in-interval",
    given=[open_interval(span), span(s), span(t), between(s, w, t)],
    then=span(w),
)
def in_interval(p: Proof) -> None:
    """An interval holds what lies between two of its points."""
    p.use(p.have(_connected, by=open_interval)(s, w, t))


locally = forall([s, r], B(s, r), where=[abs(s - w) <= delta, r > 0, r <= delta])
around_each = forall(w, exists(delta, delta > 0, locally), where=between(low, w, high))
_throughout = forall(s, B(s, r), where=between(low, s, high))


@lemma("multiclass.uniform-radius", given=around_each, then=exists(r, r > 0, _throughout))
def uniform_radius(p: Proof) -> None:
    """What holds for all small r around each point of a closed interval holds for one r on all of
    it. Otherwise the points that fail for ever smaller r would cluster somewhere."""
    around = p.have(around_each)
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


def off_line(part: Term, slope: TermLike, at: Term) -> Term:
    return abs(part(at) - part(w) - slope * (at - w))


def _close_to_line(reach: Term) -> Term:
    near = [t <= reach, abs(s - w) <= 3 * t]
    return forall([t, s], off_line(g, d, s) <= epsilon * t, where=near)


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
            off_line(g, d, s) <= epsilon * r / 3,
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


def steepens_within(part: Term) -> Term:
    return steepens(part, span)


@lemma(
    "multiclass.steps-grow",
    given=[open_interval(span), above_tangents(g, dg)],
    then=steepens_within(g),
)
def steps_grow(p: Proof) -> None:
    """It gains more over a step that lies further right."""
    above = p.have(above_tangents(g, dg))
    p.fix(x1, x2, t)
    for point in (x1 + t, x2):
        p.use(in_interval(s=x1, w=point, t=x2 + t))
    steeper = p.use(slopes_rise(x1=x1 + t))
    p.show(by=[above(x1, x1 + t), above(x2 + t, x2), p.times(t, steeper)])
