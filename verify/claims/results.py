"""What checking a claim found, and the verdict that follows once its dependencies are known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from verify.claims.model import Claim, Evidence, Verdict
from verify.trusted.certificates.acceptance import Linker

VERDICTS: tuple[Verdict, ...] = (
    *("proved", "conditional", "refuted", "tested", "cited", "unknown", "blocked"),
)


@dataclass(frozen=True)
class OutlineStep:
    """A line of a proof's outline, printed both ways."""

    depth: int
    verb: str
    text: str
    latex: str  # only where it was asked for
    cites: tuple[str, ...]
    gist: str = ""  # LaTeX in shorthand, if it is among the few steps that a report shows


@dataclass(frozen=True)
class Value:
    """What a counterexample puts for one variable."""

    name: str
    text: str
    latex: str  # the whole equation


@dataclass(frozen=True)
class Finding:
    """What a worker established about one claim, taking all that it cites on credit."""

    outcome: Literal["proved", "refuted", "tested", "cited", "unknown"]
    cause: str = ""
    # An experiment contradicts what the kernel accepted, so one of the two is at fault.
    disagreement: bool = False
    killed: bool = False  # Its worker was, so this says nothing about the claim.
    cites: tuple[str, ...] | None = None  # None where there is no Theorem to read them from
    evidence: tuple[Evidence, ...] = ()
    outline: tuple[OutlineStep, ...] = ()
    counterexample: tuple[Value, ...] = ()
    proof: Any = None  # the Theorem's steps as JSON, when certificates are wanted
    seconds: float = 0.0  # of CPU


@dataclass(frozen=True)
class Result:
    """A claim with its verdict."""

    claim: Claim
    finding: Finding
    verdict: Verdict
    cause: str
    uses: tuple[str, ...]  # claims, axioms and foundations, directly
    rests_on: frozenset[str]  # all that is taken without proof, transitively
    is_foundation: bool

    @property
    def is_axiom(self) -> bool:
        return self.claim.role in ("foundation", "axiom")

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.claim.expected

    @property
    def failed(self) -> bool:
        """Whether it is settled otherwise than expected, and not merely left open."""
        left_open = self.verdict in ("unknown", "blocked")
        return self.finding.disagreement or not (self.as_expected or left_open)

    @property
    def can_be_used(self) -> bool:
        return self.verdict in ("proved", "conditional", "tested", "cited")


Results = Mapping[str, Result]


def judge(claim: Claim, finding: Finding, uses: Iterable[Result], linker: Linker[str]) -> Result:
    """The verdict on a claim, from its finding and the results of all that it uses."""
    used = sorted(uses, key=lambda result: result.claim.id)
    names = tuple(result.claim.id for result in used)
    rests_on = linker.burden(result.claim.id for result in used if result.can_be_used)
    verdict: Verdict = finding.outcome
    cause = finding.cause
    if broken := [result for result in used if not result.can_be_used]:
        verdict = "blocked"
        needs = ", ".join(f"{result.claim.id} ({result.verdict})" for result in broken)
        cause = f"needs {needs}" + (f"\nbesides, {cause}" if cause else "")
    elif verdict in ("tested", "cited"):
        linker.assume(claim.id)
    elif verdict != "unknown":
        standing = linker.prove(claim.id if verdict == "proved" else None, finding.cites or ())
        unproved = ", ".join(sorted(rests_on - linker.foundations))
        if standing == "conditional" and verdict == "proved":
            verdict, cause = standing, f"rests on {unproved}, without proof"
        elif standing == "conditional":
            verdict, cause = "unknown", f"its counterexample rests on {unproved}, without proof"
    return Result(claim, finding, verdict, cause, names, rests_on, claim.id in linker.foundations)


def tally(results: Iterable[Result]) -> dict[Verdict, int]:
    """How many have each verdict that occurs."""
    verdicts = [result.verdict for result in results]
    return {verdict: verdicts.count(verdict) for verdict in VERDICTS if verdict in verdicts}


def tally_text(results: Iterable[Result]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally(results).items())
