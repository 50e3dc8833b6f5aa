"""The facts in one variable that a step relies on, with their proofs."""

from collections.abc import Mapping
from typing import Any

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, from_json


class Lemmas:
    """Reads proofs from a certificate. The search overrides `look_up` to find them instead."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.stored = dict(stored)
        self._checked: set[tuple[Expr, ...]] = set()

    def look_up(self, key: str, kind: str, *question: Any) -> Any:
        return self.stored.get(key)

    def holds(self, statement: Expr, *conditions: Expr) -> bool:
        """True only if the statement is defined and true wherever the conditions hold."""
        from verify.trusted.reals.check import check_proof

        proof = self.look_up(_worded(statement, conditions), "proof", statement, conditions)
        if proof is not None and (statement, *conditions) not in self._checked:
            check_proof(statement, conditions, proof)
            self._checked.add((statement, *conditions))
        return proof is not None

    def require(self, statement: Expr, *conditions: Expr) -> None:
        if not self.holds(statement, *conditions):
            raise Rejected(f"no proof of {_worded(statement, conditions)}")

    def suggested_pieces(
        self, term: Expr, low: Expr | None, high: Expr | None
    ) -> tuple[list[Expr], list[Expr]]:
        """Break points between the ends, and a formula between each two. Nothing is checked."""
        found = self.look_up(f"pieces of {term} from {low} to {high}", "pieces", term, low, high)
        if found is None:
            raise Rejected(f"{term} was not split into smooth pieces")
        return [from_json(cut) for cut in found[0]], [from_json(piece) for piece in found[1]]


def _worded(statement: Expr, conditions: tuple[Expr, ...]) -> str:
    where = f" where {' and '.join(map(str, conditions))}" if conditions else ""
    return f"{statement}{where}"
