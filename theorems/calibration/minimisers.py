"""The best scores, which may be ±∞."""

from theorems.analysis.notions import limit_at_infinity, limit_at_minus_infinity
from theorems.definitions import H, conditional_risk
from theorems.symbols import alpha, eta, phi
from verify.logic import define, lam

_risk = lam(alpha, conditional_risk(phi, eta, alpha))

plus_infinity_minimises = define(
    "plus_infinity_minimises",
    [phi, eta],
    limit_at_infinity(_risk, H(phi, eta)),
    "The conditional risk tends to its infimum as the score tends to +∞.",
    tex=r"+\infty \in \alpha^{\ast}_{#1}(#2)",
)
minus_infinity_minimises = define(
    "minus_infinity_minimises",
    [phi, eta],
    limit_at_minus_infinity(_risk, H(phi, eta)),
    "The conditional risk tends to its infimum as the score tends to −∞.",
    tex=r"-\infty \in \alpha^{\ast}_{#1}(#2)",
)
