"""The search for proofs and counterexamples. Nothing here is trusted: the checker decides."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from verify.errors import Rejected
from verify.formulas.expr import Expr
from verify.reals.check import check_proof, implication, truth_at
from verify.reals.proofs import Step, encode
from verify.reals.region import Region
from verify.reals.rules import Statement
from verify.reals.search.context import Context
from verify.reals.search.points import Point
from verify.reals.search.prover import search
from verify.reals.search.witnesses import on_grid, simplified
from verify.reals.search.work import Exhausted, Work

EFFORT = 30_000
"""The work that one search may do, in units of roughly a millisecond."""


@dataclass(frozen=True)
class Decision:
    """A verdict with what the checker accepted: a proof, or a point where the statement fails."""

    verdict: Literal["proved", "refuted", "undefined", "unknown"]
    proof: Any = None
    witness: dict[str, Expr] | None = None


def _search(formula: Expr, effort: float) -> Step | Point | None:
    try:
        return search(Context(Work(effort)), Statement(Region(), formula))
    except (Exhausted, RecursionError, OverflowError, ValueError):
        # The last two mean that a number outgrew what Python or a formula may hold.
        return None


def find_proof(statement: Expr, conditions: Sequence[Expr] = (), effort: float = EFFORT) -> Any:
    """A proof for `check_proof`, or None. The answer does not depend on the clock."""
    found = _search(implication(statement, conditions), effort)
    return encode(found) if isinstance(found, Step) else None


def decide(statement: Expr, conditions: Sequence[Expr] = (), effort: float = EFFORT) -> Decision:
    """Prove the statement, or find a point of its domain where it is false or undefined."""
    formula = implication(statement, conditions)
    found = _search(formula, effort)
    with suppress(Rejected, ValueError):
        if isinstance(found, Step):
            proof = encode(found)
            check_proof(statement, conditions, proof)
            return Decision("proved", proof)
        witness = on_grid(formula) if found is None else simplified(formula, found)
        if witness is not None and not (truth := truth_at(formula, witness)):
            return Decision("undefined" if truth is None else "refuted", witness=witness)
    return Decision("unknown")
