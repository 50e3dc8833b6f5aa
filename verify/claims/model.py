"""What a claim is. A claim declares the verdict it expects; the runner computes the real one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from verify.claims.registry import ATTACHED, record
from verify.search.tactics.hints import Citable
from verify.search.tactics.scope import caller
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import Term, TermLike

if TYPE_CHECKING:
    from verify.search.tactics.proof import Proof

Verdict: TypeAlias = Literal[
    "proved", "conditional", "refuted", "tested", "cited", "unknown", "blocked"
]
Role: TypeAlias = Literal["result", "part", "lemma", "foundation", "axiom"]
EvidenceKind: TypeAlias = Literal[
    "proof", "counterexample", "derivation", "infimum", "search", "simulation", "example", "figure"
]


@dataclass(frozen=True)
class Figure:
    name: str  # unique within its claim
    caption: str
    svg: bytes


@dataclass(frozen=True)
class Evidence:
    """What one experiment found. It never proves, but one that disagrees fails the run."""

    kind: EvidenceKind
    summary: str  # plain text
    cases: int | None = None  # how many met the hypotheses
    agrees: bool = True
    formulas: tuple[str, ...] = ()  # LaTeX, to be displayed
    table: tuple[tuple[str, ...], ...] = ()  # plain text, the first row being the header
    figures: tuple[Figure, ...] = ()


Experiment: TypeAlias = Callable[[int], Evidence | Sequence[Evidence]]  # takes the seed


@dataclass(eq=False, repr=False)
class Claim(Citable):
    """For all `variables`, the `hypotheses` imply the `conclusion`: that is the `statement`."""

    id: str
    statement: Term
    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term
    description: str
    location: tuple[str, int]  # file and line
    role: Role = "result"
    expected: Verdict = "proved"
    source: str = ""
    # Proves the statement or, when `refuted` is expected, its negation.
    proof: Callable[[Proof], None] | None = None
    # Tried if `proof` fails. It shows the reverse, which is then the verdict.
    opposite: Callable[[Proof], None] | None = None
    parts: tuple[Claim, ...] = ()  # the statement is their conjunction
    corrected_by: tuple[Claim, ...] = ()  # of an erratum
    consequences: tuple[Claim, ...] = ()  # of a cited result: what can be checked of it
    # This claim shows that another cannot do without a hypothesis: that claim, and the hypothesis.
    needed_by: tuple[Claim, str] | None = None
    experiments: list[Experiment] = field(default_factory=list)
    # Values of the variables that meet the hypotheses.
    examples: list[Mapping[str, TermLike]] = field(default_factory=list)

    def __post_init__(self) -> None:
        record(self)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.statement)

    def attach(self, experiment: Experiment) -> Experiment:
        """Decorate a function from the seed to evidence, to have it run with this claim.

        Only the file that declares a claim changes it. What another file attaches is kept in that
        file, and runs only where that file is checked.
        """
        if caller()[0] == self.location[0] or not record((self, experiment), ATTACHED):
            self.experiments.append(experiment)
        return experiment

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"
