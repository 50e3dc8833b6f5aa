"""The mean value theorem, by way of Fermat's and Rolle's, and what the sign of a derivative says:
`rising`, `strictly_rising` and `convex_from_slopes`."""

from theorems.analysis.closed_convex import intermediate_value
from theorems.analysis.compactness import extreme_value
from theorems.analysis.derivatives import derivative_linear
from theorems.analysis.notions import continuous_on, convex, has_derivative
from theorems.analysis.tangents import convex_from_tangents, tangent_slopes
from theorems.calculus.rules import identity, negation_rule
from theorems.symbols import a, b, c, d, delta, epsilon, g, h, m, r, s, t, u
from verify.logic import Proof, all_of, between, eq, exists, forall, lam, lemma, minimum
from verify.logic import strictly_between

_differentiable = forall(t, has_derivative(g, t, h(t)), where=between(a, t, b))
_inside = strictly_between(a, t, b)


@lemma("calculus.continuous", given=_differentiable, then=continuous_on(g, a, b))
def continuous(p: Proof) -> None:
    """A differentiable function is continuous."""
    p.fix(t, epsilon)
    p.use(p.at(_differentiable, t))
    near = p.obtain(delta, p.at(has_derivative(g, t, h(t)), 1))
    size = abs(h(t)) + 1
    reach = p.obtain(r, (r > 0) & eq(r * size, epsilon), witness=[epsilon / size])
    close = [between(a, s, b), abs(s - t) < minimum(r, delta)]
    with p.proving(forall(s, abs(g(s) - g(t)) < epsilon, where=close)):
        step = p.let(u, s - t)
        small = p.have(abs(h(t) * u) + abs(u) < epsilon, by=[reach, abs(u) < r], only=True)
        p.show(by=[p.use(near(u)), small, step], only=True)
    p.show(witness=[minimum(r, delta)])


_least = forall(s, g(t) <= g(s), where=between(a, s, b))


@lemma("calculus.fermat", given=[has_derivative(g, t, d), _inside, _least], then=eq(d, 0))
def fermat(p: Proof) -> None:
    """The derivative vanishes at a minimum inside an interval."""
    p.by_contradiction()
    near = p.obtain(delta, p.at(has_derivative(g, t, d), abs(d) / 2))
    short = all_of(r > 0, r < delta, r < t - a, r < b - t)
    p.obtain(r, short, witness=[minimum(delta, t - a, b - t) / 2])
    steps = [p.use(hint) for e in (r, -r) for hint in (near(e), p.at(_least, t + e))]
    p.show(by=[*steps, r > 0, ~eq(d, 0)], only=True)


@lemma(
    "calculus.rolle",
    given=[a < b, _differentiable, eq(g(a), g(b))],
    then=exists(t, _inside, eq(h(t), 0)),
)
def rolle(p: Proof) -> None:
    """Between two points at one height, the derivative vanishes somewhere."""
    middle, flipped, slope = (a + b) / 2, lam(s, -g(s)), lam(s, -h(s))
    with p.proving(forall(t, has_derivative(flipped, t, -h(t)), where=between(a, t, b))):
        p.use(negation_rule(a=h(t)), by=p.at(_differentiable, t))
    # The least and the greatest value are taken. If both are taken at the ends, g is constant.
    extremes = []
    for function, derivative, point in ((g, h, m), (flipped, slope, c)):
        p.use(continuous(g=function, h=derivative))
        extremes.append(p.obtain(point, extreme_value(g=function)))
        with p.case(strictly_between(a, point, b)):
            p.use(fermat(g=function, t=point, d=derivative(point)))
            p.show(witness=[point])
    with p.case(eq(g(m), g(c))):
        p.have(forall(s, g(middle) <= g(s), where=between(a, s, b)), by=extremes)
        p.use(fermat(t=middle, d=h(middle)), by=p.at(_differentiable, middle))
        p.show(witness=[middle])


@lemma(
    "calculus.mean-value",
    given=[a < b, _differentiable],
    then=exists(t, _inside, eq(g(b) - g(a), h(t) * (b - a))),
)
def mean_value(p: Proof) -> None:
    """Some tangent is parallel to the chord."""
    chord = p.obtain(m, eq(m * (b - a), g(b) - g(a)), witness=[(g(b) - g(a)) / (b - a)])
    tilted = lam(s, g(s) - m * s)
    with p.proving(forall(t, has_derivative(tilted, t, h(t) - m), where=between(a, t, b))):
        p.use(identity())
        p.use(p.at(_differentiable, t))
        p.use(derivative_linear(F=tilted, h=lam(s, s), r=h(t), m=1, a=1, b=-m, d=h(t) - m))
    level = p.obtain(c, rolle(g=tilted, h=lam(s, h(s) - m)))
    p.show(by=[chord, level], witness=[c], only=True)


@lemma(
    "calculus.rising",
    given=[a <= b, _differentiable, forall(t, h(t) >= 0, where=_inside)],
    then=g(a) <= g(b),
)
def rising(p: Proof) -> None:
    """A function does not fall while its derivative is nonnegative."""
    with p.case(a < b):
        p.obtain(c, mean_value())
        p.show(by=p.times(h(c), b - a))


@lemma(
    "calculus.strictly-rising",
    given=[a < b, _differentiable, forall(t, h(t) > 0, where=_inside)],
    then=g(a) < g(b),
)
def strictly_rising(p: Proof) -> None:
    """A function rises while its derivative is positive."""
    p.obtain(c, mean_value())
    p.show(by=p.times(h(c), b - a))


_steeper = forall([s, t], h(s) <= h(t), where=s <= t)


@lemma("calculus.convex", given=[forall(t, has_derivative(g, t, h(t))), _steeper], then=convex(g))
def convex_from_slopes(p: Proof) -> None:
    """A function whose derivative never falls is convex."""
    with p.proving(tangent_slopes(g, h), fix=[r, u]):
        for low, high in ((r, u), (u, r)):
            with p.case(low < high):
                p.obtain(c, mean_value(a=low, b=high))
                order = [p.at(_steeper, r, c), p.at(_steeper, c, r)]
                p.show(by=[*order, p.times(h(c) - h(r), u - r)])
    p.use(convex_from_tangents())


@lemma(
    "calculus.takes-value",
    given=[a <= b, _differentiable, between(g(a), m, g(b))],
    then=exists(t, eq(g(t), m)),
)
def takes_value(p: Proof) -> None:
    """A differentiable function takes each value between two of its own."""
    p.use(continuous())
    p.obtain(c, intermediate_value(u=a, v=b))
    p.show(witness=[c])
