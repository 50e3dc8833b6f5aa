"""When a Theorem settles a statement. Tactics are not trusted, so only this counts."""

from collections.abc import Callable

from verify.trusted.errors import Rejected
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term


def citations(theorem: Theorem, statement: Term, stated: Callable[[str], Term | None]) -> list[str]:
    """The names of all that a proof of this very statement rests on, or Rejected.

    `stated` gives the statement that goes by a name, if any does.
    """
    if type(theorem) is not Theorem:
        raise Rejected("the proof gave no Theorem")
    if theorem.formula != statement:
        raise Rejected(f"the proof shows another statement: {theorem.formula}")
    if theorem.assumptions:
        raise Rejected(f"the proof still assumes {min(map(str, theorem.assumptions))}")
    for name, cited in sorted(theorem.citations, key=lambda pair: str(pair[0])):
        if (own := stated(name)) is None:
            raise Rejected(f"the proof cites {name}, which no file declares when it is imported")
        if own != cited:
            raise Rejected(f"the proof cites {name} for what it does not state: {cited}")
    return sorted({name for name, _ in theorem.citations})
