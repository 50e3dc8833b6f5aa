"""Smoothness constants add up."""

from theorems.analysis.derivatives import e1, halves_add, r1, r2, scaled_error, share_of_error
from theorems.analysis.distances import plus_multiple, triangle
from theorems.analysis.euclidean import distance, distance_squared, dot, squared_distance, termwise
from theorems.analysis.euclidean import u, v, w, z
from theorems.analysis.notions import natural
from theorems.analysis.sums import VECTOR, each, induction_up_to, sum_empty, sum_step, total
from theorems.smoothness.notions import F, G, beta, has_gradient, remainder, smooth_in
from theorems.symbols import a, b, c, d, epsilon, g, j, k, n
from verify.logic import REAL, Proof, Term, eq, forall, function, implies, lam, lemma, minimum
from verify.logic import variables
from verify.search.tactics.hints import Hint

F1, F2 = variables("F1 F2", F.sort)
G1, G2 = variables("G1 G2", G.sort)
(family,) = variables("F", function(REAL, VECTOR, REAL))


_combined = forall(w, eq(F(w), F1(w) + c * F2(w)))


@lemma(
    "smoothness.gradient-sum",
    given=[natural(d), has_gradient(d, F1, w, v), has_gradient(d, F2, w, z), _combined],
    then=has_gradient(d, F, w, plus_multiple(v, z)),
)
def gradient_sum(p: Proof) -> None:
    """The gradient of a linear combination."""
    p.fix(epsilon)
    share_of_error(p, e1, c)
    first = p.obtain(r1, p.at(has_gradient(d, F1, w, v), epsilon / 2))
    second = p.obtain(r2, p.at(has_gradient(d, F2, w, z), e1))
    apart, gap = distance(d, u, w), remainder(d, F, w, plus_multiple(v, z), u)
    with p.proving(forall(u, abs(gap) <= epsilon * apart, where=apart < minimum(r1, r2))):
        one, other = remainder(d, F1, w, v, u), remainder(d, F2, w, z, u)
        linear = [
            termwise(p, eq(dot(d, at, plus_multiple(v, z)), dot(d, at, v) + c * dot(d, at, z)))
            for at in (u, w)
        ]
        split = p.have(eq(gap, one + c * other), by=[*linear, _combined], only=True)
        p.use(distance_squared(v=w))
        p.use(second(u))
        p.have(abs(one) <= epsilon * apart / 2, by=p.use(first(u)), only=True)
        p.use(scaled_error(a=c, r=other, s=e1, v=apart))
        p.use(halves_add(a=one, b=c * other, c=gap, v=apart), by=split)
    p.show(witness=[minimum(r1, r2)])


@lemma(
    "smoothness.sum-of-two",
    given=[
        natural(d),
        c >= 0,
        smooth_in(d, F1, a),
        smooth_in(d, F2, b),
        _combined,
        eq(beta, a + c * b),
    ],
    then=smooth_in(d, F, beta),
)
def sum_of_two(p: Proof) -> None:
    """A nonnegative combination of smooth functions is smooth, with the same combination of their
    constants."""
    first = p.obtain(G1, p.have(smooth_in(d, F1, a))).formula.args[1]
    second = p.obtain(G2, p.have(smooth_in(d, F2, b))).formula.args[1]
    slope = lam(w, plus_multiple(G1(w), G2(w)))
    with p.proving(forall(w, has_gradient(d, F, w, slope(w)))) as gradients:
        p.use(gradient_sum(v=G1(w), z=G2(w)))
    steady = distance(d, slope(u), slope(v)) <= beta * distance(d, u, v)
    with p.proving(forall([u, v], steady)) as lipschitz:
        one, other = p.use(p.at(first, u, v)), p.use(p.at(second, u, v))
        both = p.use(triangle(u=G1(u), v=G1(v), w=G2(u), z=G2(v)))
        weights: list[Hint] = [
            c >= 0,
            eq(beta, a + c * b),
            p.times(eq(beta, a + c * b), distance(d, u, v)),
        ]
        p.show(by=[one, other, both, p.times(other, c), *weights], only=True)
    p.show(witness=[slope], by=[gradients, lipschitz], only=True)


@lemma(
    "smoothness.zero",
    given=[natural(d), forall(w, eq(F(w), 0)), eq(beta, 0)],
    then=smooth_in(d, F, beta),
)
def zero_smooth(p: Proof) -> None:
    """The zero function is 0-smooth."""
    flat = lam(k, 0)
    with p.proving(forall(w, has_gradient(d, F, w, flat)), fix=[w, epsilon]):
        p.take(1)
        gap, apart = remainder(d, F, w, flat, u), distance(d, u, w)
        with p.proving(forall(u, abs(gap) <= epsilon * apart)):
            termwise(p, eq(dot(d, u, flat), dot(d, w, flat)))
            p.use(distance_squared(v=w))
            p.show(by=p.times(epsilon, apart))
    termwise(p, eq(squared_distance(d, flat, flat), 0))
    p.have(eq(distance(d, flat, flat), 0), by=distance_squared(u=flat, v=flat))
    p.show(witness=[lam(w, flat)])


def _partial(size: Term) -> Term:
    return smooth_in(d, lam(w, c * total(size, lam(k, family(k, w)))), c * total(size, g))


@lemma(
    "smoothness.sum",
    given=[natural(d), natural(n), c >= 0, each(smooth_in(d, family(k), g(k)), n)],
    then=_partial(n),
)
def sum_smooth(p: Proof) -> None:
    """The same holds for a sum of any number of functions."""
    holds = lam(j, _partial(j))
    _, _, nothing, none = holds(0).args
    p.use(zero_smooth(F=nothing, beta=none), by=sum_empty(g=...))
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[j]):
        (_, _, before, was), (_, _, after, now) = holds(j).args, holds(j + 1).args
        with p.proving(forall(w, eq(after(w), before(w) + c * family(j, w)))):
            p.show(by=p.use(sum_step(n=j, g=lam(k, family(k, w)))), only=True)
        p.have(eq(now, was + c * g(j)), by=p.use(sum_step(n=j)), only=True)
        p.use(sum_of_two(F=after, beta=now, F1=before, a=was, F2=family(j), b=g(j)))
    p.use(induction_up_to(K=n, A=holds))
