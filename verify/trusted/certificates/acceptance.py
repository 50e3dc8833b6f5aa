"""When a Theorem settles a statement, and on what. Tactics are not trusted: only this counts."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, Literal, TypeVar

from verify.trusted.errors import Rejected
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term
from verify.trusted.losses.bridge import open_citations

_Name = TypeVar("_Name", bound=Hashable)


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
    owed = open_citations(theorem)
    for name, cited in owed:
        if (own := stated(name)) is None:
            raise Rejected(f"the proof cites {name}, which no file declares when it is imported")
        if own != cited:
            raise Rejected(f"the proof cites {name} for what it does not state: {cited}")
    return sorted({name for name, _ in owed})


class Linker(Generic[_Name]):
    """Takes statements in one at a time, each after all that it cites, so none rests on itself."""

    def __init__(self, foundations: Iterable[_Name]) -> None:
        self.foundations = frozenset(foundations)
        self._rests_on = {name: frozenset([name]) for name in self.foundations}

    def assume(self, name: _Name) -> None:
        """Take a statement without proof."""
        self._rests_on[name] = frozenset([name])

    def burden(self, cites: Iterable[_Name]) -> frozenset[_Name]:
        """All that these rest on without proof. Rejected if one has not been taken in."""
        try:
            burdens = [self._rests_on[name] for name in cites]
        except KeyError as missing:
            raise Rejected(f"it cites {missing}, which is not established") from None
        # Along a chain one set holds the rest, and is shared.
        largest = max(burdens, key=len, default=frozenset())
        return largest if all(own <= largest for own in burdens) else largest.union(*burdens)

    def prove(self, name: _Name | None, cites: Iterable[_Name]) -> Literal["proved", "conditional"]:
        """The verdict on a proof from `cites`. Later ones may cite it, if it has a name."""
        burden = self.burden(cites)
        if name is not None:
            self._rests_on[name] = burden
        return "proved" if burden <= self.foundations else "conditional"
