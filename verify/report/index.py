"""The first page of the reports: the contents, the graph of topics and the counts."""

from collections.abc import Iterator

from verify.claims.results import Result, tally
from verify.report import book, diagrams
from verify.report.layout import (
    BUILT_IN,
    DEFINITIONS,
    FOUNDATIONS,
    HYPOTHESES,
    MARKS,
    Layout,
    badge,
    listing,
    proofs_page,
    topic_page,
)
from verify.report.markdown import escape, table

_MEANINGS = {
    "proved": "A checker accepted a proof of this very statement, from the foundations alone.",
    "conditional": "Proved, but from an axiom, or from a claim that is only tested or cited.",
    "refuted": "A checker accepted an exact counterexample.",
    "tested": "Not proved. It survived a stated number of generated cases.",
    "cited": "Taken from the literature. What can be checked of it is a claim of its own.",
    "unknown": "The checkers gave no answer, or the check crashed.",
    "blocked": "Something that it depends on failed.",
}


def index(layout: Layout) -> book.Document:
    ours = layout.in_chapters
    document = book.Document(
        "Surrogate losses in classification" if ours else "Claims and their verdicts"
    )
    opening = (
        "A classifier is judged by its errors, but trained on a loss that is easier to minimise. "
        "These pages say when that works, how well, and where it fails. "
    )
    document.add(
        [
            opening * ours + "Each formula is printed from the statement that was checked, and "
            "each verdict is computed from the evidence. A variable is real unless it is declared "
            "otherwise, and a quantifier or ↦ reaches as far to the right as it can."
        ]
    )
    for section in (_surprises, _verdicts, _contents, _background):
        document.add(section(layout))
    return document


def _surprises(layout: Layout) -> Iterator[str]:
    if surprises := [result for result in layout.ordered if not result.as_expected]:
        yield "## Not as expected"
        rows = ([layout.link(r.claim.id), badge(r.verdict), r.claim.expected] for r in surprises)
        yield table(["claim", "verdict", "expected"], rows)


def _kind(layout: Layout, result: Result) -> str:
    claim = result.claim
    if claim.id not in layout.own:
        return "built-in claims used"
    if claim.role != "result":
        return f"{claim.role}s"
    main = claim.id in layout.numbers or not layout.in_chapters
    return "results" if main else "further results"


def _verdicts(layout: Layout) -> Iterator[str]:
    claims = [result for result in layout.ordered if not result.is_axiom]
    kinds = ("results", "further results", "parts", "lemmas", "built-in claims used")
    counts = {kind: tally(r for r in claims if _kind(layout, r) == kind) for kind in kinds}
    columns = [kind for kind in kinds if counts[kind]]
    yield "## Verdicts"
    yield table(
        ["verdict", *columns, "meaning"],
        (
            [
                badge(verdict).replace(" ", "&nbsp;"),
                *(str(counts[kind].get(verdict, 0)) for kind in columns),
                _MEANINGS[verdict],
            ]
            for verdict in tally(claims)
        ),
    )


def _contents(layout: Layout) -> Iterator[str]:
    pages = {t.name: layout.on_page.get(topic_page(t.name)) for t in layout.topics}
    titles = {t.name: layout.topic_title(t) for t in layout.topics}
    listed = {result.claim.id for results in pages.values() for result in results or ()}
    boxes = diagrams.of_claims(layout.results, lambda r: r.claim.id in listed, layout.roots)
    graph = diagrams.of_topics(layout.results, boxes, titles if layout.in_chapters else None)
    yield "## Contents"
    if graph.edges and (drawn := diagrams.fenced(graph)):
        yield drawn
        later = "a later " * layout.in_chapters
        yield f"<sub>An arrow leads from a topic to {later}one that uses it.</sub>"
    for name, results in pages.items():
        if results:
            yield f"### {book.link(escape(titles[name]), topic_page(name))}"
            yield " · ".join(f"{MARKS[r.verdict]}&nbsp;{_entry(layout, r)}" for r in results)


def _entry(layout: Layout, result: Result) -> str:
    name = result.claim.id
    return layout.link(name, layout.heading(name).replace(" ", "&nbsp;"))


def _background(layout: Layout) -> Iterator[str]:
    def pages(kind: str) -> Iterator[str]:
        for subject in layout.topics:
            page = (proofs_page if kind == "lemmas" else topic_page)(subject.name, kind)
            if page in layout.on_page:
                yield book.link(escape(subject.title), page)

    items = [
        f"{book.link('Definitions', DEFINITIONS)}: what each symbol means.",
        f"{book.link('Foundations', FOUNDATIONS)}: all that is taken without proof.",
        f"{book.link('Hypotheses', HYPOTHESES)}: what goes wrong without them."
        * bool(layout.witnesses),
        f"{book.link('Built-in claims', BUILT_IN)} that the proofs use."
        * (BUILT_IN in layout.on_page),
        listing("Further results:", pages("further")),
        listing("Lemmas:", pages("lemmas")),
    ]
    yield "### Background"
    yield "\n".join(f"- {item}" for item in items if item)
