"""One result in Markdown: its words, its statement, its figures, and its evidence folded away."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from verify.claims.model import Claim, Evidence, Figure
from verify.claims.results import Result
from verify.files import file_stem
from verify.report import book, notation
from verify.report.layout import Layout, anchor, badge, listing
from verify.report.markdown import block, code, escape, math, table, with_links
from verify.report.shorthand import BRIEF
from verify.report.statements import display, in_words_only, statement
from verify.report.typesetting import group
from verify.trusted.kernel.terms import Term

_EVIDENCE = {
    "derivation": "Derivation",
    "infimum": "Numerical infimum",
    "search": "Search",
    "simulation": "Simulation, not a proof",
    "example": "Example",
}


def figure_file(claim: Claim, figure: Figure) -> str:
    return f"figures/{file_stem(f'{claim.id}.{figure.name}')}.svg"


def has_outline(layout: Layout, result: Result) -> bool:
    return result.claim.id in layout.own and any(
        member.finding.outline and not member.claim.parts for member in with_parts(layout, result)
    )


def parts(layout: Layout, result: Result) -> list[Result]:
    return [r for r in layout.children.get(result.claim.id, ()) if r.claim.role == "part"]


def with_parts(layout: Layout, result: Result) -> list[Result]:
    return [result for _, result in labelled(layout, result)]


def labelled(layout: Layout, result: Result, label: str = "") -> Iterator[tuple[str, Result]]:
    """A claim, then its parts under the labels 1, 2, 2.1, …."""
    yield label, result
    for number, part in enumerate(parts(layout, result), 1):
        yield from labelled(layout, part, f"{label}.{number}".lstrip("."))


def section(
    layout: Layout, result: Result, known: set[Term], heading: str = "", level: int = 2
) -> Iterator[str]:
    """A result with its parts and sequels. It introduces, and adds to `known`, any other symbol."""
    claim, members = result.claim, list(labelled(layout, result))
    heading = heading or layout.heading(claim.id)
    yield f"{'#' * level} {book.anchor(anchor(claim.id))}{heading}"
    named = code(claim.id) * (code(claim.id) not in heading)
    above = layout.results.get(layout.parent.get(claim.id, ""))
    source = "" if above and above.claim.source == claim.source else with_links(claim.source)
    yield f"<sub>{_joined(status(result), named, source)}</sub>"
    yield layout.prose(claim.description)
    for label, member in members:
        yield part_heading(layout, member, label) if label else ""
        yield "" if member.claim.parts else notation.glossary(layout, member.claim, known)
        yield from body(layout, member)
        yield from illustrations(layout, member, figures=True)
        yield from () if member.claim.parts else illustrations(layout, member, figures=False)
    for whole in (member for _, member in members if member.claim.parts):
        yield from illustrations(layout, whole, figures=False)
    yield _footer(layout, result)
    yield _folded(layout, members)
    yield _exactly(members)
    sequels = (r for r in layout.children.get(claim.id, ()) if r.claim.role != "part")
    for number, sequel in enumerate(sequels):
        fate = "can be checked" if sequel.claim in claim.consequences else "fails with it"
        yield from section(layout, sequel, known, f"What {'else ' * bool(number)}{fate}", level + 1)


def status(result: Result) -> str:
    if result.is_axiom and result.as_expected:
        return "foundation" if result.is_foundation else "**an axiom, taken without proof**"
    surprise = f", **though {result.claim.expected} was expected**"
    return badge(result.verdict) + surprise * (not result.as_expected)


def part_heading(layout: Layout, part: Result, label: str) -> str:
    claim, whole = part.claim, layout.results[layout.parent[part.claim.id]]
    differs = part.verdict != whole.verdict or not part.as_expected
    note = _joined(code(claim.id), status(part) * differs, with_links(claim.source))
    words = layout.prose(claim.description)
    return f"{book.anchor(anchor(claim.id))}**({label})** {words} <sub>{note}</sub>"


def body(layout: Layout, result: Result) -> Iterator[str]:
    """What a claim states, and all that a reader must see beside it."""
    claim = result.claim
    elsewhere = (part.id for part in claim.parts if layout.parent.get(part.id) != claim.id)
    yield listing("It includes", map(layout.link, elsewhere))
    if not claim.parts and not in_words_only(claim):
        if result.verdict == "refuted":
            yield "**As printed, and false:**" if claim.corrected_by else "**This is false:**"
        yield "\n\n".join(statement(claim))
    if values := result.finding.counterexample:
        yield f"**Counterexample:** {', '.join(math(value.latex) for value in values)}."
    else:
        # The kernel's report is one sentence, and then whatever the proof has noted.
        reports = (i for i in result.finding.evidence if i.kind in ("proof", "counterexample"))
        yield from (layout.line(item.summary.partition(". ")[2]) for item in reports)
    if result.verdict == "conditional":
        unproved = (n for n in sorted(result.rests_on) if not layout.results[n].is_foundation)
        yield listing("**Only if these hold:**", map(layout.link, unproved))
    elif result.cause and not result.as_expected:
        yield block(result.cause)
    yield from _cross_references(layout, claim)


def illustrations(layout: Layout, result: Result, figures: bool) -> Iterator[str]:
    """The plain figures, or else the other evidence that is shown unfolded."""
    for item in result.finding.evidence if result.claim.id in layout.own else ():
        if _is_illustration(item) and (item.kind == "figure") == figures:
            yield from _illustration(layout, result.claim, item)


def rests_on(layout: Layout, result: Result) -> str:
    names = sorted(result.rests_on, key=layout.position.__getitem__)
    alone = "Rests on logic and arithmetic alone." * (result.verdict in ("proved", "refuted"))
    return listing("Rests on", map(layout.short_link, names)) or alone


def evidence(layout: Layout, result: Result) -> list[str]:
    """What the experiments found, but for what is shown with the statement."""
    return [
        _summary(layout, item)
        for item in result.finding.evidence
        if item.kind not in ("proof", "counterexample") and not _is_illustration(item)
    ]


def _joined(*notes: str) -> str:
    return " · ".join(filter(None, notes))


def _cross_references(layout: Layout, claim: Claim) -> Iterator[str]:
    def links(others: Iterable[Claim]) -> Iterator[str]:
        return (layout.link(c.id) for c in others if layout.parent.get(c.id) != claim.id)

    yield listing("**What holds instead:**", links(claim.corrected_by))
    yield listing("**Checked consequences:**", links(claim.consequences))
    if claim.needed_by:
        general, hypothesis = claim.needed_by
        yield f"This shows why {layout.link(general.id)} needs “{layout.line(hypothesis)}”."
    witnesses = (w.claim for w in layout.witnesses.get(claim.id, ()))
    reasons = (layout.link(w.id, f"“{escape(w.needed_by[1])}”") for w in witnesses if w.needed_by)
    yield listing("**Why it needs:**", reasons)


def _is_illustration(item: Evidence) -> bool:
    shows = item.figures or item.formulas or item.table or item.kind == "simulation"
    return bool(shows or not item.agrees)


def _summary(layout: Layout, item: Evidence) -> str:
    label = _EVIDENCE.get(item.kind, "")
    if item.cases is not None and item.kind != "example" and str(item.cases) not in item.summary:
        label += f" ({item.cases} case{'s' * (item.cases != 1)})"
    if not item.agrees:
        label += " (against the claim)"
    return (f"**{label.strip()}.** " if label else "") + layout.line(item.summary)


def _illustration(layout: Layout, claim: Claim, item: Evidence) -> Iterator[str]:
    if item.kind != "figure" or item.summary not in (figure.caption for figure in item.figures):
        yield _summary(layout, item)
    for formula in item.formulas:
        yield display(group(re.split(r"(?<=\\qquad )", formula), stacked=True))
    if item.table:
        header, *rows = ([escape(cell) for cell in row] for row in item.table)
        yield table(header, rows)
    for figure in item.figures:
        yield from picture(layout, claim, figure)


def picture(layout: Layout, claim: Claim, figure: Figure) -> Iterator[str]:
    yield "!" + book.link(escape(figure.name), figure_file(claim, figure))
    yield f"<sub>{layout.line(figure.caption)}</sub>" if figure.caption else ""


def _footer(layout: Layout, result: Result) -> str:
    argument = "Disproof" if result.finding.outcome == "refuted" else "Proof"
    proof = book.link(argument, anchor(result.claim.id, "proof")) + "."
    used = listing("Uses", map(layout.short_link, _results_used(layout, result)))
    notes = [proof * has_outline(layout, result), used, rests_on(layout, result)]
    return " ".join(filter(None, notes))


def _results_used(layout: Layout, result: Result) -> list[str]:
    """The other results that its proof cites, directly or through lemmas."""
    inside = {member.claim.id for member in with_parts(layout, result)}
    found, waiting, seen = set(), list(result.uses), set(result.uses)
    for name in waiting:
        whole = name
        while layout.results[whole].claim.role == "part" and whole in layout.parent:
            whole = layout.parent[whole]
        if name not in inside and layout.results[whole].claim.role == "result":
            found.add(whole)
        else:
            waiting += (need for need in layout.results[name].uses if need not in seen)
            seen.update(layout.results[name].uses)
    return sorted(found, key=layout.position.__getitem__)


def _folded(layout: Layout, members: list[tuple[str, Result]]) -> str:
    # No mathematics goes in here: GitHub does not always render it within <details>.
    items = [
        f"- {f'({label}) ' * bool(label)}{' '.join(found)}"
        for label, member in members
        if (found := evidence(layout, member)) and member.claim.id in layout.own
        if label
        or len(members) == 1
        or any(i.kind != "search" for i in member.finding.evidence[1:])
    ]
    symbols = notation.stated(member.claim for _, member in members if not member.claim.parts)
    leaves = (member for _, member in members if not member.claim.parts)
    cases = sum(i.cases or 0 for r in leaves for i in r.finding.evidence if i.kind == "search")
    title = f"Evidence ({cases} case{'s' * (cases != 1)})" if cases else "Evidence"
    paragraphs = ["\n".join(items), listing("Definitions:", map(notation.link, symbols))]
    if not any(paragraphs):
        return ""
    summary = " and ".join([title] * bool(items) + ["definitions"] * bool(symbols)).capitalize()
    opening = f"<details><summary>{summary}</summary>"
    return "\n\n".join(filter(None, [opening, *paragraphs, "</details>"]))


def _exactly(members: list[tuple[str, Result]]) -> str:
    """The statements as the kernel has them, where the page has used shorthand."""
    leaves = [(label, r.claim) for label, r in members if not r.claim.parts]
    if not any(c.name in BRIEF for c in notation.stated(claim for _, claim in leaves)):
        return ""
    lines = (f"{f'({label}) ' * bool(label)}{claim.statement}" for label, claim in leaves)
    text = "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
    return f"<details><summary>Exact statement</summary>\n\n{block(text)}\n\n</details>"
