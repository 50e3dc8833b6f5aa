"""The one way to answer yes, no or undecided."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from verify.search import theory
from verify.trusted.certificates.acceptance import citations
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term

Basis = Literal["kernel", "inequality checker", "loss checker", "multiclass checker"]
WORDS = {True: "yes", False: "no", None: "undecided"}


@dataclass(frozen=True)
class Answer:
    """What became of one question. It is true only if the answer is yes."""

    holds: bool | None
    reason: str = ""
    theorems: tuple[str, ...] = ()
    """The ids of the built-in claims that it applies."""
    rests_on: Basis | None = None
    """The checker that accepted it."""
    proof: Theorem | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.holds is True

    def __str__(self) -> str:
        return WORDS[self.holds] + (f": {self.reason}" if self.reason else "")


def undecided(reason: str = "") -> Answer:
    return Answer(None, reason)


def settled(statement: Term, proof: Theorem, reason: str = "") -> Answer:
    """Yes if this proves the statement from proved claims, no if its negation; else Rejected."""
    holds = proof.formula == statement
    used = citations(proof, statement if holds else ~statement, _proved)
    alone = len(used) == len({name for name, _ in proof.citations})
    return Answer(holds, reason, tuple(used), "kernel" if alone else "loss checker", proof)


def _proved(id: str) -> Term | None:
    try:
        claim = theory.theorem(id)
    except KeyError:
        return None
    return claim.statement if claim.expected == "proved" or claim.role == "foundation" else None
