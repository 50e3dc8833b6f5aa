"""Outlines of proofs, and the lemmas that they cite."""

from collections.abc import Iterator

from verify.claims.results import OutlineStep, Result
from verify.report import book, notation, sections
from verify.report.layout import Layout, anchor, listing
from verify.report.markdown import code, math, with_links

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
    if result.claim.parts:
        return
    # A proof opens by fixing and assuming what the statement has shown.
    steps, variables = list(result.finding.outline), ", ".join(map(str, result.claim.variables))
    if steps and (steps[0].verb, steps[0].text) == ("fix", variables):
        del steps[0]
    if steps and steps[0].verb == "assume" and result.claim.hypotheses:
        del steps[0]
    goal = str(result.claim.conclusion) if steps and steps[-1].verb == "show" else None
    items = [_step(layout, step, goal) for step in steps]
    whole = "\n".join(items)
    if book.math_cost(whole) <= book.MATH_BUDGET:
        yield whole
    else:  # Each step is a paragraph, so that the page can turn between them.
        yield from (item.lstrip() for item in items)
    named = {name for step in steps for name in step.cites}
    unnamed = [n for n in result.uses if n not in named and not layout.results[n].is_axiom]
    yield listing("It also uses" if steps else "It uses", map(layout.short_link, unnamed))


def _step(layout: Layout, step: OutlineStep, goal: str | None) -> str:
    if step.verb == "show" and step.text == "false":
        words = "This is a contradiction"
    elif step.verb == "show" and step.text == goal:
        words = "The conclusion follows"
    else:
        formula = " ".join(map(math, step.latex.splitlines()))
        words = f"{_VERBS.get(step.verb, step.verb)} {formula}"
    reasons = f", by {', '.join(map(layout.short_link, step.cites))}" if step.cites else ""
    return f"{'  ' * step.depth}- {words}{reasons}."
