"""Values other than numbers, and how any value is shown or turned into a term."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from verify.experiments.numbers import rationals, to_fraction
from verify.experiments.sweep import Germ, Opaque
from verify.experiments.truth import CERTAIN, Grade, Undecided, grade_of
from verify.search.tactics.language import FALSE, TRUE, lam
from verify.trusted.kernel.terms import BOOL, REAL, Sort, Term, as_term, variable


class Collection:
    """A set that lists its members. A quantifier that it guards runs through them.

    Given `contains`, the members are only a sample, unless `complete` says otherwise.
    """

    def __init__(
        self,
        members: Sequence[Any],
        contains: Callable[[Any], Grade] | None = None,
        *,
        complete: bool | None = None,
    ) -> None:
        self.members, self._contains = tuple(members), contains
        self.complete = contains is None if complete is None else complete

    def __call__(self, value: Any) -> Grade:
        if self._contains is not None:
            return self._contains(value)
        if type(value) is arb:
            raise Undecided
        return grade_of(value in self.members)

    def __str__(self) -> str:
        return "{" + ", ".join(map(show, self.members)) + ("}" if self.complete else ", …}")


class ParametricSet(Collection):
    """The values of `path` where `allowed` holds. An infimum over them is one over the reals."""

    def __init__(
        self,
        path: Callable[[Any], Any],
        allowed: Callable[[Any], Grade],
        contains: Callable[[Any], Grade],
        words: str,
    ) -> None:
        positions = rationals("1 0 1/2 2 -1 1/4")
        super().__init__([path(t) for t in positions if allowed(t) > 0], contains)
        self.path, self.allowed, self._words = path, allowed, words

    def __str__(self) -> str:
        return self._words


class Naturals(Collection):
    """0, 1, 2, … A quantifier over them is exact where its body can be swept."""

    def __init__(self) -> None:
        super().__init__(rationals("0 1 2 3 4 5 9"), self._has)

    @staticmethod
    def _has(value: Any) -> Grade:
        return grade_of(rational(value) >= 0 and value.q == 1)


@dataclass(frozen=True)
class Table:
    """A function on the elements 0, 1, … of a finite sort."""

    entries: tuple[Any, ...]

    def __call__(self, element: int) -> Any:
        return self.entries[element]

    def __hash__(self) -> int:
        return hash(key_of(self.entries))

    def __str__(self) -> str:
        return f"({', '.join(map(show, self.entries))})"


class Lookup:
    """A function with listed values at a few arguments, and one value at all others."""

    def __init__(self, pairs: Sequence[tuple[Any, Any]], otherwise: Any) -> None:
        self.pairs, self.otherwise = tuple(pairs), otherwise

    def __call__(self, argument: Any) -> Any:
        if type(argument) is arb:
            raise Undecided
        for key, value in self.pairs:
            if argument == key:
                return value
        return self.otherwise

    def __str__(self) -> str:
        listed = "".join(f"{show(key)} ↦ {show(value)}, " for key, value in self.pairs)
        return f"[{listed}else {show(self.otherwise)}]"


def key_of(entries: Iterable[Any]) -> tuple[Any, ...]:
    """Stands for some values in a dictionary. FLINT hashes a rational by way of a Fraction, which
    takes several times as long as this."""
    return tuple([(entry.p, entry.q) if type(entry) is fmpq else entry for entry in entries])


def rational(value: Any) -> Any:
    """A number that must be a plain rational, such as an index. A sweep gives way to samples."""
    if type(value) is Germ:
        raise Opaque(value.cell)
    if type(value) is not fmpq:
        raise Undecided
    return value


def to_term(value: Any, sort: Sort) -> Term | None:
    """A closed term with this value, if there is a plain one."""
    if sort == REAL:
        return as_term(to_fraction(value)) if type(value) is fmpq else None
    if sort == BOOL:
        return {CERTAIN: TRUE, -CERTAIN: FALSE}.get(value)
    if isinstance(value, Table) and all(entry == value.entries[0] for entry in value.entries):
        entry = to_term(value.entries[0], sort.parts[1])
        return None if entry is None else lam(variable("x", sort.parts[0]), entry)
    term: Term | None = value.term() if hasattr(value, "term") else None
    return term


def show(value: Any) -> str:
    if type(value) is arb:
        return str(value.str(12, radius=False))
    return as_text(value.term() if hasattr(value, "term") and not _has_own_text(value) else value)


def as_text(value: object) -> str:
    """Never with an address in memory, which would make the reports differ from run to run."""
    return "a function" if inspect.isroutine(value) else str(value)


def _has_own_text(value: object) -> bool:
    return type(value).__str__ is not object.__str__
