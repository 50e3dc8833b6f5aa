"""The inequalities that a certificate of a loss relies on, each with its proof."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, to_json
from verify.trusted.reals.check import check_proof

Question: TypeAlias = tuple[Expr, ...]
"""A statement, and then its conditions."""


class Lemmas:
    """Answers "is this known?" from a certificate's store or, during a search, by finding out.

    Keys only say where to look: whatever is found is checked against the question that was asked.
    Entries go by term. Multiclass certificates of version 1 have them by printed text.
    """

    def __init__(
        self,
        stored: Mapping[str, object],
        find: Callable[[Question], object] = lambda *_: None,
        split: Callable[[Expr, str, Expr | None, Expr | None], object] = lambda *_: None,
    ) -> None:
        self.used: dict[str, object] = {}
        self._stored, self._find, self._split = dict(stored), find, split
        self._checked: dict[Question, tuple[str, object]] = {}

    def hold(self, statement: Expr, conditions: Sequence[Expr] = ()) -> bool:
        """True only if `statement` is defined and true wherever the conditions hold."""
        question = (statement, *conditions)
        if question not in self._checked:
            key = _key(*question)
            proof = self._look_up(key, _worded(statement, conditions)) or self._find(question)
            if proof is not None:
                check_proof(statement, conditions, proof)
            self._checked[question] = key, proof
        key, proof = self._checked[question]
        if proof is not None:
            self.used[key] = proof
        return proof is not None

    def require(self, statement: Expr, conditions: Sequence[Expr] = ()) -> None:
        if not self.hold(statement, conditions):
            raise Rejected(f"no proof of {_worded(statement, conditions)}")

    def pieces(self, term: Expr, name: str, low: Expr | None, high: Expr | None) -> object:
        """Where to cut a term between two ends, and a formula for each part. Nothing is checked."""
        key = "pieces" + _key(term, low, high)
        found = self._look_up(key, f"pieces of {term} from {low} to {high}")
        if (found := found or self._split(term, name, low, high)) is None:
            raise Rejected(f"{term} was not split into smooth pieces")
        self.used[key] = self._stored[key] = found
        return found

    def _look_up(self, key: str, text: str) -> object:
        return self._stored.get(key) or self._stored.get(text)


def _key(*terms: Expr | None) -> str:
    return json.dumps([None if t is None else to_json(t) for t in terms], separators=(",", ":"))


def _worded(statement: Expr, conditions: Sequence[Expr]) -> str:
    return (
        f"{statement} where {' and '.join(map(str, conditions))}" if conditions else f"{statement}"
    )
