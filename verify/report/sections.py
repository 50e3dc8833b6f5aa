"""One claim in Markdown: its words, its statement, its figures, and the proof folded away."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile

from verify.claims.model import Claim, Evidence, Figure
from verify.claims.results import Result, Step
from verify.kernel.printing import subterms
from verify.report import latex
from verify.report.files import file_stem
from verify.report.layout import DEFINITIONS, Layout, anchor, badge
from verify.report.markdown import block, code, escape, math, table

_VERBS = {
    "fix": "Fix",
    "assume": "Assume",
    "have": "Then",
    "show": "Hence",
    "obtain": "There is",
    "take": "Take",
    "let": "Let",
    "claim": "Claim:",
    "case": "Case",
    "counterexample": "At the counterexample it would give",
}
_EVIDENCE = {
    "derivation": "Derivation",
    "infimum": "Numerical infimum",
    "search": "Search",
    "simulation": "Simulation, not a proof",
    "example": "Example",
}
_MOST_LINKS = 40


def figure_file(claim: Claim, figure: Figure) -> str:
    return f"figures/{file_stem(f'{claim.id}.{figure.name}')}.svg"


def in_words_only(claim: Claim) -> bool:
    return claim.statement.op == "constant" and not claim.statement.data[0].isidentifier()


def statement(claim: Claim) -> str:
    return block(latex.statement(claim.variables, claim.hypotheses, claim.conclusion), "math")


def counterexample(result: Result) -> str:
    return ", ".join(math(value.latex) for value in result.finding.counterexample)


def section(layout: Layout, result: Result, label: str = "") -> Iterator[str]:
    """The paragraphs on one claim, followed by those on its parts, which have a `label`."""
    claim = result.claim
    status = badge(result.verdict)
    if result.is_axiom and result.as_expected:
        status = "foundation" if result.is_foundation else "**an axiom, taken without proof**"
    if not result.as_expected:
        status += f", **though {claim.expected} was expected**"
    source = f" · {escape(claim.source)}" if claim.source.strip() else ""
    if label:
        note = f"<sub>{code(claim.id)} {status}{source}</sub>"
        yield f"{anchor(claim.id)}**({label})** {layout.prose(claim.description)} {note}"
    else:
        yield f"## {anchor(claim.id)}{code(claim.id)}"
        yield status + source
        yield layout.prose(claim.description)
    parts = [part.id for part in claim.parts if layout.parent.get(part.id) == claim.id]
    if elsewhere := [part.id for part in claim.parts if part.id not in parts]:
        yield _links(layout, "It includes", elsewhere)
    if not claim.parts and not in_words_only(claim):
        if result.verdict == "refuted":
            yield "As printed, and false:" if claim.corrected_by else "This statement is false:"
        yield statement(claim)
    if result.finding.counterexample:
        yield f"**Counterexample:** {counterexample(result)}."
    if result.verdict == "conditional":
        unproved = (n for n in sorted(result.rests_on) if not layout.results[n].is_foundation)
        yield _links(layout, "**Only if these hold:**", unproved)
    elif result.cause and not result.as_expected:
        yield block(result.cause)
    yield from _cross_references(layout, claim)
    for item in result.finding.evidence:
        if _is_illustration(item):
            yield from _illustration(layout, claim, item)
    yield from _folded(layout, result)
    for number, name in enumerate(parts, 1):
        yield from section(layout, layout.results[name], f"{label}.{number}".lstrip("."))


def _cross_references(layout: Layout, claim: Claim) -> Iterator[str]:
    yield _links(layout, "**What holds instead:**", (other.id for other in claim.corrected_by))
    yield _links(layout, "**Checked consequences:**", (other.id for other in claim.consequences))
    if claim.needed_by:
        general, hypothesis = claim.needed_by
        yield f"This shows why {layout.link(general.id)} needs “{layout.line(hypothesis)}”."
    for hypothesis, witness in layout.witnesses.get(claim.id, ()):
        yield f"**Why “{layout.line(hypothesis)}” is needed:** {layout.link(witness.claim.id)}."


def _links(layout: Layout, lead: str, names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _MOST_LINKS} more" if len(listed) > _MOST_LINKS else ""
    return f"{lead} {', '.join(map(layout.link, listed[:_MOST_LINKS]))}{more}." if listed else ""


def _is_illustration(item: Evidence) -> bool:
    return bool(item.figures or item.formulas or item.table or not item.agrees)


def _summary(layout: Layout, item: Evidence) -> str:
    label = _EVIDENCE.get(item.kind, "")
    if item.cases is not None and str(item.cases) not in item.summary:
        label += f" ({item.cases} cases)"
    if not item.agrees:
        label += " (against the claim)"
    return (f"**{label.strip()}.** " if label else "") + layout.line(item.summary)


def _illustration(layout: Layout, claim: Claim, item: Evidence) -> Iterator[str]:
    if item.kind != "figure" or item.summary not in (figure.caption for figure in item.figures):
        yield _summary(layout, item)
    yield from (block(formula, "math") for formula in item.formulas)
    if item.table:
        header, *rows = ([escape(cell) for cell in row] for row in item.table)
        yield table(header, rows)
    for figure in item.figures:
        yield f"![{escape(figure.name)}]({figure_file(claim, figure)})"
        yield f"<sub>{layout.line(figure.caption)}</sub>" if figure.caption else ""


def _folded(layout: Layout, result: Result) -> Iterator[str]:
    claim, finding = result.claim, result.finding
    # A proof opens by fixing and assuming what the statement has just shown.
    steps = list(dropwhile(lambda s: s.verb in ("fix", "assume") and not s.depth, finding.outline))
    steps = [] if claim.parts else steps
    named = {name for step in steps for name in step.cites} | {part.id for part in claim.parts}
    unnamed = (n for n in result.uses if n not in named and not layout.results[n].is_axiom)
    evidence = [
        f"- {_summary(layout, item)}"
        for item in finding.evidence
        if item.kind not in ("proof", "counterexample") and not _is_illustration(item)
    ]
    names = dict.fromkeys(t.data[0] for t in subterms(claim.statement) if t.op == "constant")
    notation = ", ".join(f"[{code(name)}]({DEFINITIONS}#{file_stem(name)})" for name in names)
    paragraphs = [
        "\n".join(_step(layout, step) for step in steps),
        _links(layout, "**Also uses**", unnamed),
        _links(layout, "**Rests on**", sorted(result.rests_on))
        or ("**Rests on** logic and arithmetic alone." if steps else ""),
        f"**Notation:** {notation}." if names and not in_words_only(claim) else "",
        "\n".join(evidence),
    ]
    if evidence if claim.parts else any(paragraphs):
        argument = "Disproof" if finding.outcome == "refuted" else "Proof"
        title = (argument + " and evidence" * bool(evidence)) if steps else "Evidence and notation"
        yield f"<details><summary>{title}</summary>"
        yield from paragraphs
        yield "</details>"


def _step(layout: Layout, step: Step) -> str:
    formula = " ".join(map(math, step.latex.splitlines()))
    if step.verb == "show" and step.text == "false":
        words = "This is a contradiction"
    else:
        words = f"{_VERBS.get(step.verb, step.verb)} {formula}"
    reasons = f", by {', '.join(map(layout.link, step.cites))}" if step.cites else ""
    return f"{'  ' * step.depth}- {words}{reasons}."
