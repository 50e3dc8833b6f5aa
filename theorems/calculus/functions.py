"""The derivatives of the elementary functions. The inequality checker bounds each remainder."""

from theorems.analysis.notions import has_derivative
from theorems.analysis.tangents import derivative_from_remainder
from theorems.symbols import t, u
from verify.logic import (
    Proof,
    Q,
    Term,
    atan,
    erf,
    exp,
    forall,
    lemma,
    log,
    pi,
    sqrt,
)


def _by_remainder(p: Proof, bend: Term, reach: Term, *domain: Term) -> None:
    """Within the reach, the tangent misses the graph by at most bend·u²."""
    _, function, _, slope = p.goal.args
    error, near = function(t + u) - function(t) - slope * u, abs(u) < reach
    p.inequality(bend > 0, where=domain)
    with p.proving(forall(u, abs(error) <= bend * u**2, where=near)):
        sides = [p.inequality(e <= bend * u**2, where=[*domain, near]) for e in (error, -error)]
        p.show(by=sides, only=True)
    p.use(derivative_from_remainder(g=function, d=slope, r=reach, c=bend))


@lemma("calculus.log", given=t > 0, then=has_derivative(log, t, 1 / t))
def log_derivative(p: Proof) -> None:
    """The derivative of the logarithm."""
    _by_remainder(p, 2 / t**2, t / 2, t > 0)


@lemma("calculus.atan", then=has_derivative(atan, t, 1 / (1 + t**2)))
def atan_derivative(p: Proof) -> None:
    """The derivative of the inverse tangent."""
    _by_remainder(p, Q(1), Q(1))


@lemma("calculus.erf", then=has_derivative(erf, t, 2 * exp(-(t**2)) / sqrt(pi)))
def erf_derivative(p: Proof) -> None:
    """The derivative of the error function."""
    _by_remainder(p, Q(1), Q(1))
