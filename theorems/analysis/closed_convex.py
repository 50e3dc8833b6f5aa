"""A supremum of affine functions on an interval is convex and continuous, at the ends too."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import continuous_on, sup, unit
from theorems.symbols import a, b, c, d, delta, epsilon, g, m, r, s, t, u, v, w
from verify.logic import Proof, between, define, eq, exists, forall, lam, lemma, minimum

closed_convex = define(
    "closed_convex",
    [g, u, v],
    forall(
        [t, m],
        exists([a, b], forall(s, a + b * s <= g(s), where=between(u, s, v)), m < a + b * t),
        where=[between(u, t, v), m < g(t)],
    ),
    "On [u, v], g is the supremum of the lines that lie below it.",
    tex=r"#1 \text{ is closed and convex on } [#2, #3]",
)
_closed = closed_convex(g, u, v)
_line_below = forall(s, a + b * s <= g(s), where=between(u, s, v))


@lemma(
    "analysis.mixture-between",
    given=[between(u, s, v), between(u, t, v), unit(w)],
    then=between(u, w * s + (1 - w) * t, v),
)
def mixture_between(p: Proof) -> None:
    """An interval holds the mixtures of its points."""
    p.show(by=[p.times(c, end - bound) for c, end in ((w, s), (1 - w, t)) for bound in (u, v)])


@lemma(
    "analysis.closed-chord",
    given=[_closed, between(u, s, v), between(u, t, v), unit(w)],
    then=g(w * s + (1 - w) * t) <= w * g(s) + (1 - w) * g(t),
)
def closed_chord(p: Proof) -> None:
    """A supremum of lines lies below its chords, as each of the lines does."""
    p.by_contradiction()
    p.use(mixture_between())
    line = p.obtain([a, b], p.at(_closed, w * s + (1 - w) * t, w * g(s) + (1 - w) * g(t)))
    p.show(by=[line(s), line(t), p.times(w, a + b * s <= g(s)), p.times(1 - w, a + b * t <= g(t))])


@lemma(
    "analysis.small-step",
    given=epsilon > 0,
    then=exists(delta, delta > 0, forall(r, abs(b * r) < epsilon, where=abs(r) < delta)),
)
def small_step(p: Proof) -> None:
    """A linear function is continuous at 0."""
    p.show(witness=[epsilon / (abs(b) + 1)])


@lemma(
    "analysis.closed-below-secant",
    given=[_closed, between(u, t, v), between(u, c, v)],
    then=exists(
        b, forall(s, g(s) <= g(t) + b * (s - t), where=between(t, s, c) | between(c, s, t))
    ),
)
def below_secant(p: Proof) -> None:
    """Between two points, the graph lies below a line through the first."""
    with p.case(eq(c, t)):
        p.show(witness=[0])
    with p.case(~eq(c, t)):
        slope = p.solve(b, eq(b * (c - t), g(c) - g(t)))
        p.take(b)
        p.fix(s)
        share = p.solve(w, eq(w * (c - t), s - t))
        p.have(unit(w), by=[p.times(w, c - t), p.times(1 - w, c - t)])
        chord = p.use(closed_chord(s=c))
        products = [p.times(slope, w), p.times(share, b)]
        p.show(by=[chord, slope, share, *products], only=True)


@lemma("analysis.closed-continuous", given=_closed, then=continuous_on(g, u, v))
def closed_continuous(p: Proof) -> None:
    """A supremum of lines is continuous: a line bounds it from below, and two chords from above."""
    p.fix(t, epsilon)
    line = p.obtain([a, b], p.at(_closed, t, g(t) - epsilon / 2))
    secants = [p.obtain(slope, below_secant(c=end)) for slope, end in ((c, u), (d, v))]
    small = [
        p.obtain(radius, small_step(b=slope, epsilon=epsilon / 2))
        for slope, radius in ((b, delta), (c, m), (d, w))
    ]
    p.take(minimum(delta, m, w))
    with p.proving(p.goal.args[1], fix=[s]):
        p.show(by=[line(s), *(fact(s) for fact in secants), *(fact(s - t) for fact in small)])


@lemma(
    "analysis.continuous-negation",
    given=continuous_on(lam(t, -g(t)), u, v),
    then=continuous_on(g, u, v),
)
def continuous_negation(p: Proof) -> None:
    """A function is continuous if its negative is."""
    p.fix(t, epsilon)
    p.obtain(delta, p.at(continuous_on(lam(t, -g(t)), u, v), t, epsilon))
    p.show(witness=[delta])


@lemma(
    "analysis.continuous-within",
    given=[continuous_on(g, u, v), u <= a, b <= v],
    then=continuous_on(g, a, b),
)
def continuous_within(p: Proof) -> None:
    """Continuity passes to a smaller interval."""
    p.fix(t, epsilon)
    p.obtain(delta, p.at(continuous_on(g, u, v), t, epsilon))
    p.show(witness=[delta])


@lemma(
    "analysis.intermediate-value",
    given=[continuous_on(g, u, v), u <= v, between(g(u), m, g(v))],
    then=exists(t, between(u, t, v), eq(g(t), m)),
)
def intermediate_value(p: Proof) -> None:
    """The intermediate value theorem, at the last point where g is at most m."""
    low = {"D": lam(t, between(u, t, v) & (g(t) <= m)), "g": lam(t, t)}
    p.let(c, sup(*low.values()))
    p.use(over_reals.sup_upper(**low, s=u, b=v))
    p.use(over_reals.sup_least(**low, s=u, b=v))
    with p.proving(~~eq(g(c), m)):
        near = p.obtain(delta, p.at(continuous_on(g, u, v), c, abs(g(c) - m)))
        p.obtain(s, over_reals.sup_approach(**low, s=u, b=c - delta))
        p.use(over_reals.sup_upper(**low, b=v))
        beyond = minimum(c + delta / 2, v)
        p.show(by=[near(s), near(beyond), over_reals.sup_upper(**low, s=beyond, b=v)])
    p.show(witness=[c])
