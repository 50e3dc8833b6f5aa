"""A limit at either end of the line, from a bound on the distance to it."""

from theorems.analysis.notions import limit_at_infinity, limit_at_minus_infinity
from theorems.symbols import a, c, epsilon, g, m, r, t
from verify.logic import Proof, Term, eq, forall, lemma, maximum


def _fading(side: int) -> Term:
    far = t if side > 0 else -t
    return forall(t, abs(g(t) - a) * far <= c, where=far >= m)


def _converges(p: Proof, side: int) -> None:
    p.fix(epsilon)
    p.obtain(r, eq(epsilon * r, c), witness=[c / epsilon])
    edge = side * maximum(r + 1, m, 1)
    with p.proving(forall(t, abs(g(t) - a) < epsilon, where=t >= edge if side > 0 else t <= edge)):
        p.use(p.at(_fading(side), t))
        p.show(by=[p.times(side * t > r, epsilon), p.times(p.goal, t)])
    p.show(witness=[edge])


@lemma("calculus.limit", given=_fading(1), then=limit_at_infinity(g, a))
def limit(p: Proof) -> None:
    """A function that comes within c/t of a number tends to it at +∞."""
    _converges(p, 1)


@lemma("calculus.limit-left", given=_fading(-1), then=limit_at_minus_infinity(g, a))
def limit_left(p: Proof) -> None:
    """A function that comes within c/|t| of a number tends to it at −∞."""
    _converges(p, -1)
