"""The rules of differentiation on the line. Each asks only that the new function take the right
values, so that it need not be written in any particular way."""

from theorems.analysis.notions import has_derivative
from theorems.analysis.tangents import derivative_from_remainder
from theorems.symbols import a, b, c, d, delta, epsilon, g, h, m, r, s, t, u, v
from verify.logic import Fact, Proof, Term, eq, forall, functions, if_else, lam, lemma, minimum
from verify.logic import variables
from verify.search.tactics.hints import Hint

(F,) = functions("F")
e1, e2, r1, r2 = variables("epsilon1 epsilon2 delta1 delta2")


def _within(function: Term, slope: Term, error: Term) -> Term:
    return abs(function(t + u) - function(t) - slope * u) <= error * abs(u)


def share_of_error(p: Proof, part: Term, size: Term) -> Fact:
    """Name an error in (0, 1] that is at most ε/2 even when multiplied by the size."""
    enough = (part > 0) & (part <= 1) & (part * abs(size) <= epsilon / 2)
    value = minimum(1, epsilon / (2 * abs(size) + 2))
    p.have(lam(part, enough)(value), by=epsilon > 0, only=True)
    return p.obtain(part, enough, witness=[value])


@lemma(
    "analysis.derivative-unique",
    given=[has_derivative(g, t, a), has_derivative(g, t, b)],
    then=eq(a, b),
)
def derivative_unique(p: Proof) -> None:
    """A function has at most one derivative at a point."""
    p.by_contradiction()
    error = abs(a - b) / 4
    first = p.obtain(r1, p.at(has_derivative(g, t, a), error))
    second = p.obtain(r2, p.at(has_derivative(g, t, b), error))
    p.obtain(u, (u > 0) & (u < r1) & (u < r2), witness=[minimum(r1, r2) / 2])
    hints: list[Hint] = [p.use(first(u)), p.use(second(u)), u > 0, ~eq(a, b), p.times(a - b, u)]
    p.show(by=hints, only=True)


@lemma(
    "analysis.scaled-error",
    given=[abs(r) <= s * v, v >= 0, s * abs(a) <= epsilon / 2],
    then=abs(a * r) <= epsilon * v / 2,
)
def scaled_error(p: Proof) -> None:
    """An error stays small when it is multiplied by a constant."""


@lemma(
    "analysis.halves-add",
    given=[abs(a) <= epsilon * v / 2, abs(b) <= epsilon * v / 2, eq(c, a + b)],
    then=abs(c) <= epsilon * v,
)
def halves_add(p: Proof) -> None:
    """Two errors of half the size add up to at most the whole."""


@lemma(
    "analysis.derivative-linear",
    given=[
        has_derivative(g, t, r),
        has_derivative(h, t, m),
        forall(s, eq(F(s), a * g(s) + b * h(s))),
        eq(d, a * r + b * m),
    ],
    then=has_derivative(F, t, d),
)
def derivative_linear(p: Proof) -> None:
    """The derivative of a linear combination."""
    p.fix(epsilon)
    share_of_error(p, e1, a)
    share_of_error(p, e2, b)
    first = p.obtain(r1, p.at(has_derivative(g, t, r), e1))
    second = p.obtain(r2, p.at(has_derivative(h, t, m), e2))
    with p.proving(forall(u, _within(F, d, epsilon), where=abs(u) < minimum(r1, r2))):
        halves = []
        for near, weight, function, slope, error in ((first, a, g, r, e1), (second, b, h, m, e2)):
            p.use(near(u))
            gap = function(t + u) - function(t) - slope * u
            halves.append(p.use(scaled_error(a=weight, r=gap, s=error, v=abs(u))))
        values = [p.have(eq(F(at), a * g(at) + b * h(at))) for at in (t, t + u)]
        parts = [half.formula.args[0].args[0] for half in halves]
        split = eq(F(t + u) - F(t) - d * u, parts[0] + parts[1])
        linear = p.have(split, by=[*values, eq(d, a * r + b * m)], only=True)
        p.use(halves_add(a=parts[0], b=parts[1], c=split.args[0], v=abs(u)), by=[*halves, linear])
    p.show(witness=[minimum(r1, r2)])


@lemma(
    "analysis.chain-rule",
    given=[
        has_derivative(g, h(t), a),
        has_derivative(h, t, b),
        forall(s, eq(F(s), c * g(h(s)))),
        eq(d, c * a * b),
    ],
    then=has_derivative(F, t, d),
)
def chain_rule(p: Proof) -> None:
    """The chain rule, with a constant factor."""
    composed = lam(s, g(h(s)))
    with p.proving(has_derivative(composed, t, a * b), fix=[epsilon]):
        share_of_error(p, e1, a)
        share_of_error(p, e2, abs(b) + 1)
        inner = p.obtain(r1, p.at(has_derivative(h, t, b), e1))
        outer = p.obtain(r2, p.at(has_derivative(g, h(t), a), e2))
        reach = p.solve(r, (r > 0) & eq((abs(b) + 1) * r, r2))
        with p.proving(forall(u, _within(composed, a * b, epsilon), where=abs(u) < minimum(r, r1))):
            near = p.use(inner(u))
            step = p.let(v, h(t + u) - h(t))
            short = p.have(abs(v) <= (abs(b) + 1) * abs(u), by=[near, step, e1 <= 1], only=True)
            p.have(abs(v) < r2, by=[short, reach, abs(u) < r], only=True)
            far = p.use(outer(v))
            small: list[Hint] = [short, e2 > 0, e2 * abs(abs(b) + 1) <= epsilon / 2]
            first = p.have(e2 * abs(v) <= epsilon * abs(u) / 2, by=small, only=True)
            second = p.use(scaled_error(r=h(t + u) - h(t) - b * u, s=e1, v=abs(u)))
            moved = p.have(eq(a * v, a * (h(t + u) - h(t))), by=step, only=True)
            p.show(by=[far, first, second, step, moved], only=True)
        p.show(witness=[minimum(r, r1)])
    p.use(derivative_linear(g=composed, h=composed, r=a * b, m=a * b, a=c, b=0))


@lemma(
    "analysis.derivative-quadratic",
    given=[forall(s, eq(F(s), a * s**2 + b * s + c)), eq(d, 2 * a * t + b)],
    then=has_derivative(F, t, d),
)
def derivative_quadratic(p: Proof) -> None:
    """The derivative of a polynomial of degree at most 2."""
    gap = F(t + u) - F(t) - d * u
    with p.proving(forall(u, abs(gap) <= (abs(a) + 1) * u**2)):
        p.show(by=p.have(eq(gap, a * u**2)), only=True)
    p.use(derivative_from_remainder(g=F, r=1, c=abs(a) + 1))


_frozen = lam(s, g(minimum(s, c)))


@lemma(
    "analysis.derivative-frozen",
    given=[has_derivative(g, t, d), eq(a, if_else(t < c, d, 0)), ~eq(t, c) | eq(d, 0)],
    then=has_derivative(_frozen, t, a),
)
def derivative_frozen(p: Proof) -> None:
    """A function that is held constant from a point of zero slope onwards stays differentiable."""
    p.fix(epsilon)
    near = p.obtain(delta, p.at(has_derivative(g, t, d), epsilon))
    radius = if_else(eq(t, c), delta, minimum(delta, abs(t - c)))
    with p.proving(forall(u, _within(_frozen, a, epsilon), where=abs(u) < radius)):
        p.use(near(u))
        p.show(by=[p.times(epsilon, u), p.times(a, u), p.times(d, u), p.times(a - d, u)])
    p.show(witness=[radius])
