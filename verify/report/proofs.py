"""Outlines of proofs, and the lemmas that they cite."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from verify.claims.results import OutlineStep, Result
from verify.report import book, notation, sections
from verify.report.layout import Layout, anchor, listing
from verify.report.markdown import code, math, with_links

_VERBS = {
    "fix": "Fix {}",
    "assume": "Assume {}",
    "have": "{}",
    "show": "This is a contradiction",
    "obtain": "Choose {}",
    "take": "Take {}",
    "let": "Let {}",
    "claim": "To show: {}",
    "case": "Case {}",
    "settled case": "Where {}, it follows",
    "counterexample": "At the counterexample it would give {}",
}
_CLOSED = {"claim": "have", "case": "settled case"}
_MOST_CITED = 3
ABRIDGED = (
    "Each proof is told by the steps that carry it. The kernel checked them all, and "
    "`python -m verify show ID` prints them all."
)


def proof(layout: Layout, result: Result) -> Iterator[str]:
    """The proof of a result that is stated on another page, part by part."""
    name = result.claim.id
    yield f"## {book.anchor(anchor(name, 'proof'))}{layout.link(name)}"
    for label, member in sections.labelled(layout, result):
        if label:
            number = layout.link(member.claim.id, f"({label})")
            yield f"**{number}** {layout.prose(member.claim.description)}"
        yield from _outline(layout, member)


def lemma(layout: Layout, result: Result) -> Iterator[str]:
    """A lemma, with its proof beneath it."""
    claim = result.claim
    yield f"## {book.anchor(anchor(claim.id))}{code(claim.id)}"
    yield layout.prose(claim.description)
    for label, member in sections.labelled(layout, result):
        yield sections.part_heading(layout, member, label) if label else ""
        yield from sections.body(layout, member)
        yield from sections.illustrations(layout, member, figures=True)
        yield from sections.illustrations(layout, member, figures=False)
        yield from _outline(layout, member)
    notes = [
        f"{sections.status(result)}.",
        with_links(claim.source),
        sections.rests_on(layout, result),
        *sections.evidence(layout, result),
        listing("Definitions:", map(notation.link, notation.stated([claim]))),
    ]
    yield f"<sub>{' '.join(filter(None, notes))}</sub>"


def _outline(layout: Layout, result: Result) -> Iterator[str]:
    """Each idea of the proof as a paragraph, with the steps that carry it beneath."""
    if result.claim.parts:
        return
    steps = list(_told(result.finding.outline))
    for is_prose, run in groupby(steps, key=lambda step: step.verb == "idea" and not step.depth):
        if is_prose:
            yield " ".join(layout.line(step.text) for step in run)
            continue
        items = [_step(layout, step) for step in run]
        if book.math_cost(whole := "\n".join(items)) <= book.MATH_BUDGET:
            yield whole
        else:  # Each step is a paragraph, so that the page can turn between them.
            yield from (item.lstrip() for item in items)
    named = {name for step in steps for name in step.cites}
    unnamed = [n for n in result.uses if n not in named and not layout.results[n].is_axiom]
    links = map(layout.short_link, unnamed)
    if steps:
        yield f"<sub>{listing('It also uses', links)}</sub>" * bool(unnamed)
    elif result.finding.outline:
        yield listing("It follows from", links) or "It is checked directly."


def _told(outline: Sequence[OutlineStep]) -> Iterator[OutlineStep]:
    """A block whose steps are all left out is credited with the first few claims that they cite."""
    for number, step in enumerate(outline):
        if step.gist or step.verb == "idea":
            inside = _inside(step, outline[number + 1 :])
            if inside and not any(x.gist or x.verb == "idea" for x in inside):
                cites = dict.fromkeys(name for x in inside for name in x.cites)
                step = replace(step, verb=_CLOSED[step.verb], cites=tuple(cites))
            yield replace(step, cites=step.cites[:_MOST_CITED])


def _inside(step: OutlineStep, later: Sequence[OutlineStep]) -> list[OutlineStep]:
    return list(takewhile(lambda other: other.depth > step.depth, later))


def _step(layout: Layout, step: OutlineStep) -> str:
    if step.verb == "idea":
        return f"{'  ' * step.depth}- {layout.line(step.text)}"
    words = _VERBS[step.verb].format(" ".join(map(math, step.gist.splitlines())))
    reasons = f", by {', '.join(map(layout.short_link, step.cites))}" if step.cites else ""
    return f"{'  ' * step.depth}- {words}{reasons}."
