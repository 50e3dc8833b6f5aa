"""The search for proofs and counterexamples. Nothing here is trusted: the checker decides."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from verify.search.reals.context import Context
from verify.search.reals.points import Point
from verify.search.reals.proofs import ProofTree, encode
from verify.search.reals.prover import search
from verify.search.reals.witnesses import on_grid, simplified
from verify.search.reals.work import OutOfWork, Work
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.check import check_proof, implication, truth_at
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import Statement

EFFORT = 30_000
"""The work that one search may do, in units of roughly a millisecond."""


@dataclass(frozen=True)
class SearchOutcome:
    """A verdict with what the checker accepted: a proof, or a point where the statement fails."""

    verdict: Literal["proved", "refuted", "undefined", "unknown"]
    proof: Any = None
    witness: dict[str, Expr] | None = None


def _search(formula: Expr, effort: float) -> ProofTree | Point | None:
    try:
        return search(Context(Work(effort)), Statement(Region(), formula))
    except (OutOfWork, RecursionError, OverflowError, ValueError):
        # The last two mean that a number outgrew what Python or a formula may hold.
        return None


def find_proof(statement: Expr, conditions: Sequence[Expr] = (), effort: float = EFFORT) -> Any:
    """A proof for `check_proof`, or None. The answer does not depend on the clock."""
    found = _search(implication(statement, conditions), effort)
    return encode(found) if isinstance(found, ProofTree) else None


def decide(
    statement: Expr, conditions: Sequence[Expr] = (), effort: float = EFFORT
) -> SearchOutcome:
    """Prove the statement, or find a point of its domain where it is false or undefined."""
    formula = implication(statement, conditions)
    found = _search(formula, effort)
    with suppress(Rejected, ValueError):
        if isinstance(found, ProofTree):
            proof = encode(found)
            check_proof(statement, conditions, proof)
            return SearchOutcome("proved", proof)
        witness = on_grid(formula) if found is None else simplified(formula, found)
        if witness is not None and not (truth := truth_at(formula, witness)):
            return SearchOutcome("undefined" if truth is None else "refuted", witness=witness)
    return SearchOutcome("unknown")
