"""Inequalities in one variable, each with a proof that `verify.trusted.reals.check` accepts."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, to_json
from verify.trusted.reals.check import check_proof

Finder = Callable[[Expr, Sequence[Expr]], Any]


class Lemmas:
    """Answers "is this known?" from stored proofs or, during a search, from a `finder`.

    The finder is not trusted: what it returns is checked like a stored proof.
    """

    def __init__(self, proofs: Mapping[str, Any], finder: Finder | None = None) -> None:
        self.used: dict[str, Any] = {}
        self._stored = dict(proofs)
        self._finder = finder
        self._known: dict[tuple[Expr, ...], bool] = {}

    def hold(self, statement: Expr, conditions: Sequence[Expr] = ()) -> bool:
        """True only if `statement` is defined and true wherever the conditions hold."""
        question = (statement, *conditions)
        if question not in self._known:
            self._known[question] = self._check(statement, conditions)
        return self._known[question]

    def require(self, statement: Expr, conditions: Sequence[Expr] = ()) -> None:
        if not self.hold(statement, conditions):
            where = f" where {', '.join(map(str, conditions))}" if conditions else ""
            raise Rejected(f"no proof of {statement}{where}")

    def _check(self, statement: Expr, conditions: Sequence[Expr]) -> bool:
        key = json.dumps([to_json(e) for e in (statement, *conditions)], separators=(",", ":"))
        proof = self._stored.get(key)
        if proof is None and self._finder is not None:
            proof = self._finder(statement, conditions)
        if proof is None:
            return False
        check_proof(statement, conditions, proof)
        self.used[key] = proof
        return True
