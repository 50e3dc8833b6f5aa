"""What a step of a proof can be justified by."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import EllipsisType
from typing import TypeAlias

from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term


class Source:
    """Something known. Calling it gives values to its quantified variables."""

    def __call__(self, *values: TermLike, **named: TermLike | EllipsisType) -> Instance:
        terms = {name: None if value is ... else as_term(value) for name, value in named.items()}
        return Instance(self, tuple(map(as_term, values)), terms)


class Citable(Source):
    """A claim or a foundation, as far as a proof needs to know it.

    Keywords give values to its own variables, and one that is left out keeps its name.
    One that is given as `...`, or whose name is not in scope, stays quantified.
    Positional values go to the quantifiers of its conclusion.
    """

    id: str
    statement: Term
    variables: tuple[Term, ...]
    expected: str
    role: str


class Fact(Source):
    """A formula established within a proof. Values go to its quantifiers, outermost first."""

    def __init__(self, formula: Term, theorem: Theorem | None = None) -> None:
        self.formula = formula
        self.theorem = theorem  # None until the block that proves it has ended

    def __repr__(self) -> str:
        return f"<Fact {self.formula}>"


@dataclass(frozen=True)
class Instance(Source):
    source: Source
    values: tuple[Term, ...]
    named: Mapping[str, Term | None]


# A Term is a definition to unfold, or a formula that is in scope or follows at once.
Hint: TypeAlias = Source | Term
