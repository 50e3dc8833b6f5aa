"""What the searches on one question share: the deadline, and the inequalities proved so far."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from verify.search.deadline import OutOfTime, time_limit
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr

_Found = TypeVar("_Found")


class Workspace:
    """Searches bound themselves by a count of work. The time limit is only the outer stop."""

    def __init__(self, timeout: float) -> None:
        if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        self.timeout = timeout
        self.ran_out = False
        self._started = time.monotonic()
        self._proofs: dict[tuple[Expr, ...], tuple[float, object]] = {}

    @property
    def remaining(self) -> float:
        return self._started + self.timeout - time.monotonic()

    def obstacle(self, otherwise: str) -> str:
        """Why a question is still open."""
        return f"the time limit of {self.timeout:g} s ran out" if self.ran_out else otherwise

    def attempt(self, search: Callable[[], _Found], share: float = 1.0) -> _Found | None:
        """What a search finds. None if a checker rejects it, or its share of the time runs out."""
        try:
            with time_limit(min(share * self.timeout, self.remaining)):
                return search()
        except OutOfTime:
            self.ran_out = True
        except Rejected:
            pass
        return None

    def find_proof(self, statement: Expr, conditions: Sequence[Expr], effort: float) -> object:
        """A proof for the inequality checker, or None. No search is made twice."""
        from verify.search.reals import find_proof

        question = (statement, *conditions)
        spent, proof = self._proofs.get(question, (0, None))
        if proof is None and spent < effort:
            proof = find_proof(statement, conditions, effort)
            self._proofs[question] = effort, proof
        return proof
