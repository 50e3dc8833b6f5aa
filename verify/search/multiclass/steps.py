"""The steps of a certificate, as the search writes them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from verify.trusted.expr import Expr, to_json
from verify.trusted.multiclass.lemmas import Lemmas
from verify.trusted.multiclass.surrogate import Ray, Vector, X

Step = dict[str, Any]
_EFFORT = 4_000


def texts(numbers: Iterable[Fraction]) -> list[str]:
    return [str(number) for number in numbers]


def optimum_step(p: Vector, ray: Ray, method: str = "solver", bounds: Iterable[Step] = ()) -> Step:
    return {
        "step": "optimum",
        "p": texts(p),
        "start": texts(ray.start),
        "direction": texts(ray.direction),
        "method": method,
        "bounds": list(bounds),
    }


class Prover(Lemmas):
    """Answers the checker's questions by searching, and keeps the answers for the certificate."""

    def __init__(self) -> None:
        super().__init__({})
        self._answers: dict[str, Any] = {}

    def look_up(self, key: str, kind: str, *question: Any) -> Any:
        if key not in self._answers:
            self._answers[key] = (_proof if kind == "proof" else _pieces)(*question)
        if self._answers[key] is not None:
            self.stored[key] = self._answers[key]
        return self._answers[key]


def _proof(statement: Expr, conditions: tuple[Expr, ...]) -> Any:
    from verify.search.reals import find_proof

    return find_proof(statement, conditions, _EFFORT)


def _pieces(term: Expr, low: Expr | None, high: Expr | None) -> Any:
    from verify.search.reals.tables import pieces

    cells = pieces(term, X.name, low, high)
    if cells is None:
        return None
    formulas = [cell.term for cell in cells[::2] if cell.term is not None]
    cuts = [cell.low for cell in cells[1::2] if cell.low is not None]
    if len(formulas) != len(cuts) + 1:
        return None
    return [[to_json(cut) for cut in cuts], [to_json(formula) for formula in formulas]]
