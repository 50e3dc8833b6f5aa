"""A user's file of claims, written against the first release."""

from theorems.declare import as_loss, holds, is_calibrated, psi_is_at_least, theorem
from theorems.definitions import H, loss
from theorems.symbols import alpha, phi
from verify.logic import (
    REAL,
    Q,
    axiom,
    cited,
    claim,
    conjecture,
    define,
    exp,
    lemma,
    primitive,
    refutation,
    together,
    variables,
)

a, b = variables("a b")
cost = primitive("cost", [a], REAL, "A cost.")
square = define("square", [a], a * a, "A number times itself.")
bounded = axiom("paper.bounded", "Assumption 1.", then=cost(a) <= 1)
h_lower = theorem("calibration.h-lower")
hinge = as_loss("max(0, 1 - z)")


@claim("paper.gap", then=cost(a) + cost(b) <= 2, expected="conditional")
def gap(p):
    """Two costs add up to at most 2."""
    p.show(by=bounded)


@claim("paper.mirror", given=loss(phi), then=2 * H(phi, Q(1, 2)) <= phi(alpha) + phi(-alpha))
def mirror(p):
    """A score and its mirror image together cost at least 2 H(½)."""
    p.show(by=h_lower(eta=Q(1, 2)))


@lemma("paper.square", then=square(a) >= 0)
def nonnegative(p):
    """Squares are not negative."""
    p.show(by=square)


@lemma("paper.tangent", then=exp(a) >= 1 + a)
def tangent(p):
    """The tangent at 0."""
    p.inequality(exp(a) >= 1 + a)


@refutation("paper.slip", then=hinge(a) <= 1)
def slip(p):
    """The hinge loss is bounded."""
    p.counterexample(a=-1)


together("paper.both", "Both bounds.", [nonnegative, tangent])
conjecture("paper.means", "To be proved.", then=4 * a * b <= (a + b) ** 2)
cited("paper.folklore", "A result in words.", source="A textbook")
is_calibrated("paper.safe", "sqrt(1 + x^2) - x")
is_calibrated("paper.unsafe", "max(0, -x)", expected="refuted")
psi_is_at_least("paper.rate", "(1 - x)^2", "theta^2")
holds("paper.log", "log(1 + x) <= x", where="x > -1")
