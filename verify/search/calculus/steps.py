"""The calculus tactics as steps of a written proof. See docs/claims.md."""

from collections.abc import Sequence

from verify.search.calculus import derivatives
from verify.search.calculus.assumptions import Assumptions
from verify.search.calculus.shapes import by_calculus
from verify.search.tactics.hints import Fact
from verify.search.tactics.language import listed
from verify.search.tactics.proof import Proof
from verify.trusted.kernel.terms import Term, TermLike

_EFFORT = 10_000


def _known(where: Term | Sequence[Term]) -> Assumptions:
    parts = [c.args if c.op == "and" else (c,) for c in listed(where)]
    return Assumptions((condition for part in parts for condition in part), _EFFORT)


def derivative(p: Proof, g: Term, at: TermLike, where: Term | Sequence[Term] = ()) -> Fact:
    """Find d, and prove has_derivative(g, at, d) from conditions that the scope gives."""
    return p.derive(lambda: derivatives.derivative(_known(where), g, at))


def calculus(
    p: Proof,
    formula: Term,
    where: Term | Sequence[Term] = (),
    *,
    along: Term | None = None,
    start: TermLike | None = None,
) -> Fact:
    """Prove a derivative, monotonicity, convexity or a limit, from conditions that the scope gives.

    Or prove a comparison that holds at `start`, by its derivative `along` a variable.
    """
    return p.derive(lambda: by_calculus(_known(where), formula, along, start), formula)
