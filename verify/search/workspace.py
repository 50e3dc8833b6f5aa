"""What the searches on one question share: the deadline, and the inequalities proved so far."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from verify.search.deadline import OutOfTime, time_limit
from verify.search.work import OutOfWork, Work
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr, to_json
from verify.trusted.lemmas import Lemmas, Question

_Found = TypeVar("_Found")


class Workspace:
    """Searches bound themselves by a count of work. The time limit is only the outer stop."""

    def __init__(self, timeout: float) -> None:
        if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        self.timeout = timeout
        self.ran_out = False
        self._started, self._worked = time.monotonic(), time.process_time()
        self._work = Work(math.inf)
        self._proofs: dict[Question, tuple[float, object]] = {}

    @property
    def remaining(self) -> float:
        return self._started + self.timeout - time.monotonic()

    def obstacle(self, otherwise: str) -> str:
        """Why a question is still open."""
        return f"the time limit of {self.timeout:g} s ran out" if self.ran_out else otherwise

    def attempt(
        self, search: Callable[[], _Found], share: float = 1.0, work: float = math.inf
    ) -> _Found | None:
        """What a search finds. None if a checker rejects it, or it does more than this much work.

        Its share of the time stops what cannot be counted, such as a call to a library.
        """
        outer, self._work = self._work, Work(work)
        try:
            with time_limit(self._allowance(share)):
                return search()
        except OutOfTime:
            self.ran_out = True
        except (Rejected, OutOfWork):
            pass
        finally:
            self._work = outer
        return None

    def spend(self, units: float) -> None:
        self._work.spend(units)

    def find_proof(self, statement: Expr, conditions: Sequence[Expr], effort: float) -> object:
        """A proof for the inequality checker, or None. No search is made twice."""
        from verify.search.reals import find_proof

        question = (statement, *conditions)
        spent, proof = self._proofs.get(question, (0, None))
        if proof is None and spent < effort:
            self.spend(0)  # A proof that is found is used, and the next search is not begun.
            proof = find_proof(statement, conditions, work := Work(effort))
            self._proofs[question] = effort, proof
            self._work.done += work.done
        return proof

    def lemmas(self, effort: float, known: Mapping[Question, object] | None = None) -> Lemmas:
        """A store that answers a checker's questions by searching."""
        self._proofs |= {question: (effort, proof) for question, proof in (known or {}).items()}
        return Lemmas(
            {}, lambda question: self.find_proof(question[0], question[1:], effort), _split
        )

    def _allowance(self, share: float) -> float:
        """Seconds for one search. On a busy machine it gets more, up to a third of the rest."""
        elapsed, worked = time.monotonic() - self._started, time.process_time() - self._worked
        plain = share * self.timeout
        stretched = min(plain * elapsed / max(worked, 1e-3), self.remaining / 3)
        return min(max(plain, stretched), self.remaining)


def _split(term: Expr, name: str, low: Expr | None, high: Expr | None) -> object:
    from verify.search.reals.tables import pieces

    cells = pieces(term, name, low, high)
    if cells is None:
        return None
    formulas = [cell.term for cell in cells[::2] if cell.term is not None]
    cuts = [cell.low for cell in cells[1::2] if cell.low is not None]
    if len(formulas) != len(cuts) + 1:
        return None
    return [[to_json(cut) for cut in cuts], [to_json(formula) for formula in formulas]]
