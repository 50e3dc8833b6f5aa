"""The pages of a run's reports."""

import re
from collections.abc import Iterable, Iterator

from verify.claims import baseline
from verify.claims.discovery import Library
from verify.claims.graph import topic
from verify.claims.model import Claim
from verify.claims.notes import Misprint, Topic
from verify.claims.results import Result, Results, tally_text
from verify.files import INDEX
from verify.report import book, diagrams, notation, proofs, sections, symbols
from verify.report.book import Document
from verify.report.chapters import Chapter
from verify.report.document import declaration, document, encode, identity
from verify.report.index import index
from verify.report.layout import (
    BUILT_IN,
    DEFINITIONS,
    FOUNDATIONS,
    HYPOTHESES,
    Layout,
    badge,
    listing,
    proofs_page,
    topic_page,
)
from verify.report.markdown import block, code, escape, math, table
from verify.report.statements import in_words_only, statement
from verify.trusted.kernel.printing import constants, subterms
from verify.trusted.kernel.terms import Term

_BACK = book.link("Contents", INDEX)


def rehearsal(claims: Iterable[Claim]) -> Iterator[None]:
    """Fills the caches with what the reports say of each claim, whatever its verdict will be."""
    for claim in claims:
        declaration(claim)
        identity(claim)
        if not claim.parts and not in_words_only(claim):
            statement(claim)
        notation.used([claim])
        yield


def report(library: Library, results: Results) -> dict[str, str | bytes]:
    """Every file of the reports, by name."""
    layout = Layout(library, results)
    documents = {
        INDEX: index(layout),
        FOUNDATIONS: _foundations(layout),
        DEFINITIONS: _definitions(layout),
    }
    graph = diagrams.of_claims(
        results, lambda r: diagrams.is_headline(r) and r.claim.id not in layout.parent, layout.roots
    )
    for subject in layout.topics:
        misprints = library.misprints if subject.name == "errata" else []
        documents.update(_topic(layout, subject, graph, misprints))
    if layout.witnesses:
        documents[HYPOTHESES] = _hypotheses(layout)
    if BUILT_IN in layout.on_page:
        documents[BUILT_IN] = _built_in(layout)
    for page in [page for page in documents if page in layout.on_page and "/" not in page]:
        told = (member for r in layout.on_page[page] for member in layout.family(r))
        outlined = [r for r in told if r.claim.role != "part" and sections.has_outline(layout, r)]
        if outlined:
            navigation = f"{_BACK} · {book.link('Statements', page)}"
            outlines = Document(f"Proofs: {documents[page].title}", navigation)
            outlines.add([proofs.ABRIDGED])
            for result in outlined:
                outlines.add(proofs.proof(layout, result))
            documents[f"proofs/{page}"] = outlines
    figures = {
        sections.figure_file(result.claim, figure): figure.svg
        for result in results.values()
        if result.claim.id in layout.own
        for item in result.finding.evidence
        for figure in item.figures
    }
    return {**book.bind(documents, figures), **figures, baseline.FILE: encode(document(results))}


def _topic(
    layout: Layout, subject: Topic, whole: diagrams.Diagram, misprints: list[Misprint]
) -> Iterator[tuple[str, Document]]:
    main, further = topic_page(subject.name), topic_page(subject.name, "further")
    lemmas = proofs_page(subject.name, "lemmas")
    appendix = subject.appendix if isinstance(subject, Chapter) else ("", "")
    labels = {main: "Results", further: escape(appendix[0]), lemmas: "Lemmas"}

    def navigation(page: str) -> str:
        others = (p for p in labels if p != page and p in layout.on_page)
        return " · ".join([_BACK, *(book.link(labels[other], other) for other in others)])

    if members := layout.on_page.get(main):
        text = Document(escape(layout.topic_title(subject)), navigation(main))
        text.navigation += f" · {tally_text(members)}"
        names = (result.claim.id for result in members)
        boxes = {name: layout.title(name).removeprefix(f"{subject.name}.") for name in names}
        graph = diagrams.of_page(whole, boxes, alone=isinstance(subject, Chapter))
        text.add([layout.prose(subject.introduction), *_opening(layout, subject)])
        text.add([diagrams.fenced(graph)])
        _tell(layout, text, members)
        text.add(_misprints(layout, misprints))
        yield main, text
    if members := layout.on_page.get(further):
        text = Document(f"{escape(subject.title)}: {labels[further].lower()}", navigation(further))
        if main not in layout.on_page:
            text.add([layout.prose(subject.introduction), *_opening(layout, subject)])
        text.add([layout.prose(appendix[1])])
        _tell(layout, text, members)
        yield further, text
    if members := layout.on_page.get(lemmas):
        text = Document(f"Lemmas: {escape(subject.title)}", navigation(lemmas))
        text.add([proofs.ABRIDGED])
        for result in members:
            text.add(proofs.lemma(layout, result))
        yield lemmas, text


def _opening(layout: Layout, subject: Topic) -> Iterator[str]:
    """A chapter's main result and its picture, and then how the chapter writes things."""
    if not isinstance(subject, Chapter) or (opening := subject.opening) is None:
        return
    if (result := layout.results.get(f"{subject.name}.{opening.result}")) is not None:
        yield f"**Main result.** {_written(layout, opening.before)}"
        yield block(opening.formula, "math")
        yield _written(layout, opening.after)
        exact = f"The exact statement is {layout.link(result.claim.id)}"
        yield f"<sub>{exact} · {sections.status(result)}</sub>"
    if (drawn := layout.results.get(opening.picture)) is not None:
        figures = [figure for item in drawn.finding.evidence for figure in item.figures]
        yield from sections.picture(layout, drawn.claim, figures[0]) if figures else ()
    yield f"**Notation.** {_written(layout, opening.notation)}" * bool(opening.notation)


def _written(layout: Layout, text: str) -> str:
    """The text of an opening, which has $LaTeX$, and names results by their `ids`."""
    written = ""
    for number, piece in enumerate(re.split(r"\$(.*?)\$|`(.*?)`", text)):
        if piece:
            write = (escape, math, layout.link)[number % 3]
            written += piece.replace(piece.strip(), write(piece.strip()), 1)
    return written


def _tell(layout: Layout, text: Document, members: Iterable[Result]) -> None:
    known: set[Term] = set()
    for result in members:
        text.add(sections.section(layout, result, known))


def _misprints(layout: Layout, misprints: list[Misprint]) -> Iterator[str]:
    if misprints:
        yield "## Typos and ill-formed statements"
        yield "These need no counterexample. The claims use the intended reading."
        rows = (
            [layout.line(text) for text in (m.source, m.printed, m.intended)] for m in misprints
        )
        yield table(["source", "printed", "intended"], rows)


def _hypotheses(layout: Layout) -> Document:
    text = Document("Why these hypotheses are needed", _BACK)
    generals = sorted(layout.witnesses, key=lambda n: layout.position.get(n, len(layout.position)))
    witnesses = [witness for general in generals for witness in layout.witnesses[general]]
    rows = (
        [layout.link(needs[0].id), layout.line(needs[1]), layout.link(w.claim.id, badge(w.verdict))]
        for w in witnesses
        if (needs := w.claim.needed_by)
    )
    introduction = (
        "A text may leave a hypothesis to context. That is no error, and the claims state it. "
        "Each witness below shows what goes wrong without one."
    )
    text.add([introduction, table(["result", "hypothesis", "the statement without it"], rows)])
    here = {result.claim.id for result in layout.on_page.get(HYPOTHESES, ())}
    known: set[Term] = set()
    for witness in witnesses:
        if witness.claim.id in here and (needs := witness.claim.needed_by):
            heading = f"{layout.heading(needs[0].id)}, without “{escape(needs[1])}”"
            text.add(sections.section(layout, witness, known, heading))
    return text


def _built_in(layout: Layout) -> Document:
    text = Document("Built-in claims that the proofs use", _BACK)
    text.add(["They were checked in this run too. `python -m verify show ID` prints a proof."])
    for result in layout.on_page[BUILT_IN]:
        linked_only = set(notation.used(member.claim for member in layout.family(result)))
        text.add(sections.section(layout, result, linked_only))
    return text


def _foundations(layout: Layout) -> Document:
    text = Document("Foundations", _BACK)
    members = layout.on_page.get(FOUNDATIONS, [])
    introduction = (
        "These are taken without proof. Every proof rests on some of them, on the rules of logic "
        "and on the arithmetic of real numbers, and on nothing else that it does not name."
        if members
        else "No claim here rests on more than logic and the arithmetic of real numbers."
    )
    primitives = (c for c in notation.stated(r.claim for r in members) if c.definition is None)
    undefined = listing("They are all that is known of", map(notation.link, primitives))
    text.add([f"{introduction} {undefined}".strip()])
    known: set[Term] = set()
    for result in sorted(members, key=lambda member: member.is_foundation):
        name = result.claim.id
        heading = f"{layout.numbers.get(name, '')} {code(name)}".strip()
        text.add(sections.section(layout, result, known, heading))
    return text


def _definitions(layout: Layout) -> Document:
    text = Document("Definitions", _BACK)
    introduction = (
        "Each is in terms of those above it, and a primitive has no definition. A set is the "
        "property of belonging to it. A sequence or a vector is a function on ℝ, of which only "
        "the values at 0, 1, 2, … matter: (a, b, c, c, …) is a at 0, b at 1 and c everywhere "
        "else. Some notations have a short form, which leaves out an argument where that is the "
        "very letter used here."
    )
    stated = [r.claim for r in layout.ordered if not in_words_only(r.claim)]
    sorts = {var.sort for claim in stated for var in claim.variables}
    names = {name for sort in sorts for name in symbols.sorts_within(sort)}
    rows = [[math(tex), escape(words)] for s, (tex, words) in symbols.SORTS.items() if s in names]
    text.add([introduction, table(["domain", "meaning"], rows) * bool(rows)])
    titles = {subject.name: escape(subject.title) for subject in layout.topics}
    rank = {name: number for number, name in enumerate(titles)}
    stated.sort(key=lambda c: (c.role == "lemma", rank.get(topic(c.id), len(rank))))
    seen: set[Term] = set()
    anchored, last_heading = set(), ""
    for claim in stated:
        is_main = claim.role != "lemma" and topic(claim.id) in titles
        heading = f"## {titles[topic(claim.id)] if is_main else 'Background'}"
        fresh = (c for c in subterms(claim.statement) if c.op == "constant" and c not in seen)
        for constant in (c for each in fresh for c in constants(each) if c not in seen):
            entry = notation.entry(layout, constant, constant.name not in anchored)
            text.add([heading * (heading != last_heading), *entry])
            seen.add(constant)
            anchored.add(constant.name)
            last_heading = heading
    return text
