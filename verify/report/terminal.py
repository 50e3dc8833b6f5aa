"""Results as plain text."""

import textwrap
from collections.abc import Iterator

from verify.claims.results import Result, Results, tally_text
from verify.claims.sources import place

_MOST_BLOCKED_SHOWN = 12


def problem(result: Result) -> str:
    """Why a claim does not have its expected verdict."""
    claim = result.claim
    head = f"{claim.id} is {result.verdict}, expected {claim.expected} ({place(*claim.location)})"
    lines = [head, *result.cause.splitlines()]
    if result.verdict == "conditional":
        lines.append('if that is intended, declare it with expected="conditional"')
    return "\n    ".join(lines)


def summary(results: Results) -> str:
    """Each problem in full, the claims that are merely blocked in brief, then the counts."""
    unexpected = [result for result in results.values() if not result.as_expected]
    blocked = [r.claim.id for r in unexpected if r.verdict == "blocked" and not r.finding.cause]
    brief = set(blocked)
    paragraphs = [problem(result) for result in unexpected if result.claim.id not in brief]
    if blocked:
        more = len(blocked) - _MOST_BLOCKED_SHOWN
        names = ", ".join(blocked[:_MOST_BLOCKED_SHOWN])
        paragraphs.append(f"blocked by these: {names}" + (f" and {more} more" if more > 0 else ""))
    claims = [result for result in results.values() if not result.is_axiom]
    outcome = f"{len(unexpected)} not as expected" if unexpected else "all as expected"
    counts = f"{len(claims)} claim{'s' * (len(claims) != 1)}: {tally_text(claims) or 'none'}"
    return "\n\n".join([*paragraphs, f"{counts}; {outcome}"])


def details(result: Result, results: Results) -> str:
    """One claim: its statement, its proof and what it rests on."""
    return "\n".join(_details(result, results))


def _details(result: Result, results: Results) -> Iterator[str]:
    claim, finding = result.claim, result.finding
    yield f"{claim.id}: {claim.role if result.is_axiom and result.as_expected else result.verdict}"
    sections = {
        "": claim.description.splitlines(),
        "declared at": [place(*claim.location)],
        "source": claim.source.splitlines(),
        "cause": result.cause.splitlines(),
        "for all": [", ".join(map(str, claim.variables))] if claim.variables else [],
        "given": list(map(str, claim.hypotheses)),
        "then" if claim.hypotheses else "statement": [str(claim.conclusion)],
        "disproof" if finding.outcome == "refuted" else "proof": [
            f"{'  ' * step.depth}{step.verb} {step.text}".rstrip()
            + (f"  [by {', '.join(step.cites)}]" if step.cites else "")
            for step in finding.outline
        ],
        "depends on": [name for name in result.uses if not results[name].is_axiom],
        "rests on": [
            name if results[name].is_foundation else f"{name}  (not proved)"
            for name in sorted(result.rests_on)
        ],
        "corrected by": [other.id for other in claim.corrected_by],
        "consequences": [other.id for other in claim.consequences],
        "evidence": [f"{item.kind}: {item.summary}" for item in finding.evidence],
    }
    for title, lines in sections.items():
        if lines:
            yield f"\n{title}:" if title else ""
            yield textwrap.indent("\n".join(lines), "  ")
