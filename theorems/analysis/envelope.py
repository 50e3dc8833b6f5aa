"""The closed convex envelope on [0, 1] is the greatest closed convex function below a given one.

The line c + dt of the hypotheses only says that the function has an affine minorant at all.
"""

from theorems.analysis.closed_convex import closed_convex
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import continuous_on, envelope, minorant, sup, unit
from theorems.symbols import a, b, c, d, delta, g, m, r, s, t, theta, w
from verify.logic import Proof, eq, exists, forall, lam, lemma

_heights = {"D": lam(w, exists([a, b], minorant(g, a, b), eq(w, a + b * t))), "g": lam(w, w)}
_is_height = _heights["D"]
_nonnegative = forall(r, g(r) >= 0, where=unit(r))


@lemma(
    "analysis.envelope-above", given=[minorant(g, a, b), unit(t)], then=a + b * t <= envelope(g, t)
)
def envelope_above(p: Proof) -> None:
    """The envelope lies above each affine minorant."""
    p.have(_is_height(a + b * t), witness=[a, b])
    with p.proving(forall(w, w <= g(t), where=_is_height(w))):
        p.obtain([c, d], minorant(g, c, d) & eq(w, c + d * t))
        p.show(by=p.at(minorant(g, c, d), t))
    p.use(over_reals.sup_upper(**_heights, s=a + b * t, b=g(t)))
    p.show(by=envelope)


@lemma(
    "analysis.envelope-least",
    given=[minorant(g, c, d), unit(t), forall([a, b], a + b * t <= m, where=minorant(g, a, b))],
    then=envelope(g, t) <= m,
)
def envelope_least(p: Proof) -> None:
    """A bound on all the affine minorants is one on the envelope."""
    p.have(_is_height(c + d * t), witness=[c, d])
    p.use(over_reals.sup_least(**_heights, s=c + d * t, b=m))
    p.show(by=envelope)


@lemma("analysis.envelope-below", given=[minorant(g, c, d), unit(t)], then=envelope(g, t) <= g(t))
def envelope_below(p: Proof) -> None:
    """The envelope lies below the function."""
    with p.proving(forall([a, b], a + b * t <= g(t), where=minorant(g, a, b))):
        p.show(by=p.at(minorant(g, a, b), t))
    p.use(envelope_least(m=g(t)))


@lemma("analysis.envelope-closed", given=minorant(g, c, d), then=closed_convex(envelope(g), 0, 1))
def envelope_closed(p: Proof) -> None:
    """The envelope is closed and convex."""
    p.fix(t, m)
    p.obtain([a, b], minorant(g, a, b) & (m < a + b * t), by=envelope_least())
    p.show(witness=[a, b], by=envelope_above)


@lemma(
    "analysis.envelope-fixed",
    given=[closed_convex(g, 0, 1), unit(t)],
    then=eq(envelope(g, t), g(t)),
)
def envelope_fixed(p: Proof) -> None:
    """A closed convex function is its own envelope."""
    with p.proving(
        forall(m, (m < envelope(g, t)) & (envelope(g, t) <= g(t)), where=m < g(t))
    ) as near:
        p.obtain([a, b], p.at(closed_convex(g, 0, 1), t, m))
        p.have(minorant(g, a, b), by=minorant)
        p.show(by=[envelope_above(), envelope_below(c=a, d=b)])
    p.show(by=[near(g(t) - 1), near(envelope(g, t))])


@lemma(
    "analysis.envelope-ramp",
    given=[_nonnegative, m > 0, s < t, unit(t), forall(r, g(r) >= m, where=[unit(r), r > s])],
    then=envelope(g, t) >= m * (t - s) / (1 - s),
)
def envelope_ramp(p: Proof) -> None:
    """If g ≥ 0 is at least m beyond s, the line from (s, 0) to (1, m) is one of its minorants."""
    p.solve(b, eq(b * (1 - s), m))
    p.have(b > 0, by=p.times(b, 1 - s))
    with p.proving(minorant(g, -b * s, b), fix=[r]):
        p.show(by=[p.times(b, r - s), p.times(b, 1 - r)])
    p.use(envelope_above(a=-b * s))
    p.have(eq(m * (t - s) / (1 - s), b * (t - s)), by=[eq(b * (1 - s), m), s < 1], only=True)


@lemma(
    "analysis.envelope-end",
    given=[_nonnegative, continuous_on(g, 0, 1)],
    then=eq(envelope(g, 1), g(1)),
)
def envelope_end(p: Proof) -> None:
    """The envelope of a continuous function meets it at the end of the interval."""
    p.have(minorant(g, 0, 0), by=minorant)
    p.use(envelope_below(c=0, d=0, t=1))
    p.use(envelope_above(a=0, b=0, t=1))
    with p.proving(~(envelope(g, 1) < g(1))):
        p.let(m, (envelope(g, 1) + g(1)) / 2)
        p.obtain(delta, p.at(continuous_on(g, 0, 1), 1, g(1) - m))
        p.use(envelope_ramp(s=1 - delta, t=1))


_spans = (s < theta) & (theta < t) & (s >= 0) & (t <= 1)
_height = (t - theta) * g(s) + (theta - s) * g(t)


@lemma(
    "analysis.envelope-chords",
    given=[
        theta > 0,
        theta < 1,
        m <= g(theta),
        forall([s, t], m * (t - s) <= _height, where=_spans),
    ],
    then=m <= envelope(g, theta),
)
def envelope_chords(p: Proof) -> None:
    """If the point (θ, m) lies below every chord, a line through it lies below the graph."""
    into, out = lam(s, (m - g(s)) / (theta - s)), lam(t, (g(t) - m) / (t - theta))
    before = {"D": lam(s, (s >= 0) & (s < theta)), "g": into}
    with p.proving(forall([s, t], into(s) <= out(t), where=_spans)) as ordered:
        p.show(by=[p.have(m * (t - s) <= _height), _spans], only=True)
    p.let(b, sup(*before.values()))
    with p.proving(minorant(g, m - b * theta, b), fix=[r]):
        with p.case(r < theta):
            p.use(over_reals.sup_upper(**before, s=r, b=out(1)), by=ordered)
            p.show(by=[into(r) <= b, r < theta], only=True)
        with p.case(r > theta):
            p.use(over_reals.sup_least(**before, s=0, b=out(r)), by=ordered)
            p.show(by=[b <= out(r), r > theta], only=True)
        with p.case(eq(r, theta)):
            p.show(by=p.times(b, r - theta))
    p.use(envelope_above(a=m - b * theta, t=theta))


@lemma(
    "analysis.envelope-two-points",
    given=[unit(theta), envelope(g, theta) < m, ((theta > 0) & (theta < 1)) | (g(theta) < m)],
    then=exists(
        [s, t, w],
        unit(s),
        unit(t),
        unit(w),
        eq(w * s + (1 - w) * t, theta),
        w * g(s) + (1 - w) * g(t) < m,
    ),
)
def envelope_two_points(p: Proof) -> None:
    """Inside the interval, mixtures of two points come as close to the envelope as one likes."""
    with p.case(g(theta) < m):
        p.show(witness=[theta, theta, 1])
    with p.case(g(theta) >= m):
        low = p.obtain([s, t], _spans & (_height < m * (t - s)), by=envelope_chords())
        share = p.solve(w, eq(w * (t - s), t - theta))
        p.have(unit(w), by=[p.times(w, t - s), p.times(1 - w, t - s)])
        mean = w * g(s) + (1 - w) * g(t) < m
        p.have(mean, by=[low, share, p.times(share, g(s) - g(t)), p.times(mean, t - s)], only=True)
        p.show(witness=[s, t, w])
