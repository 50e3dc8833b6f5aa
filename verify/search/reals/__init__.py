"""The search for proofs and counterexamples. Nothing here is trusted: the checker decides."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from verify.search.reals.context import Context
from verify.search.reals.points import Point, rational_point
from verify.search.reals.proofs import ProofTree, encode
from verify.search.reals.prover import rounds
from verify.search.reals.valleys import far_out, in_a_valley
from verify.search.reals.witnesses import on_grid, simplified
from verify.search.work import OutOfWork, Work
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


def _rounds(formula: Expr, work: Work) -> Iterator[ProofTree | Point | None]:
    # The last two mean that a number outgrew what Python or a formula may hold.
    with suppress(OutOfWork, RecursionError, OverflowError, ValueError):
        yield from rounds(Context(work), Statement(Region(), formula))


def find_proof(
    statement: Expr, conditions: Sequence[Expr] = (), effort: float | Work = EFFORT
) -> Any:
    """A proof for `check_proof`, or None. Pass a counter to learn what it took."""
    work = effort if isinstance(effort, Work) else Work(effort)
    outcomes = _rounds(implication(statement, conditions), work)
    found = next((outcome for outcome in outcomes if outcome is not None), None)
    return encode(found) if isinstance(found, ProofTree) else None


def decide(
    statement: Expr, conditions: Sequence[Expr] = (), effort: float = EFFORT
) -> SearchOutcome:
    """Prove the statement, or find a point of its domain where it is false or undefined."""
    formula = implication(statement, conditions)
    outcomes = _rounds(formula, Work(effort))
    with suppress(Rejected, ValueError):
        found = next(outcomes, None)
        if found is None and (outcome := _by_numbers(statement, conditions, effort)):
            return outcome
        if found is None:
            found = next((later for later in outcomes if later is not None), None)
        if isinstance(found, ProofTree):
            proof = encode(found)
            check_proof(statement, conditions, proof)
            return SearchOutcome("proved", proof)
        witness = on_grid(formula) if found is None else simplified(formula, found)
        if witness is not None and not (truth := truth_at(formula, witness)):
            return SearchOutcome("undefined" if truth is None else "refuted", witness=witness)
    return SearchOutcome("unknown")


def _by_numbers(statement: Expr, conditions: Sequence[Expr], effort: float) -> SearchOutcome | None:
    """Worth a look once a short search has found no proof."""
    formula, witness = implication(statement, conditions), None
    with suppress(OutOfWork, Rejected, ValueError):
        if point := in_a_valley(statement, conditions, Work(effort / 4)):
            witness = simplified(formula, rational_point(point))
    with suppress(Rejected, ValueError):
        witness = witness or far_out(formula)
        if witness and truth_at(formula, witness) is False:
            return SearchOutcome("refuted", witness=witness)
    return None
