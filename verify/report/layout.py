"""Where each claim stands in the reports, what it is called there, and links to it."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from verify.claims.discovery import Library
from verify.claims.graph import topic
from verify.claims.notes import Topic
from verify.claims.results import Result, Results
from verify.files import file_stem
from verify.report import book
from verify.report.chapters import Chapter, headings
from verify.report.markdown import code, escape

FOUNDATIONS = "foundations.md"
DEFINITIONS = "definitions.md"
HYPOTHESES = "hypotheses.md"
BUILT_IN = "built-in.md"
# Topics take their pages' names from ids, which are the user's to choose.
_RESERVED = {"readme", "foundations", "definitions", "hypotheses", "built-in"}
_MOST_LINKS = 40

MARKS = {
    "proved": "🟢",
    "conditional": "🟡",
    "refuted": "🟣",
    "tested": "🟠",
    "cited": "🔵",
    "unknown": "🔴",
    "blocked": "⚪",
}


def badge(verdict: str) -> str:
    return f"{MARKS[verdict]} {verdict}"


def topic_page(name: str, kind: str = "") -> str:
    # A topic has no dot, so no topic's page can be taken for another's lemmas.
    stem = file_stem(name) + (".topic" if name in _RESERVED else "")
    return f"{stem}.{kind}.md" if kind else f"{stem}.md"


def proofs_page(name: str, kind: str = "") -> str:
    return f"proofs/{topic_page(name, kind)}"


def anchor(name: str, kind: str = "") -> str:
    """The key of a claim or, with a `kind`, of something else so named. No stem has a `_`."""
    stem = file_stem(name)
    if stem.endswith((".md", ".svg")):  # It could be taken for a file.
        stem += "_"
    return f"{kind}_{stem}" if kind else stem


def listing(lead: str, links: Iterable[str]) -> str:
    listed = list(links)
    more = f" and {len(listed) - _MOST_LINKS} more" if len(listed) > _MOST_LINKS else ""
    return f"{lead} {', '.join(listed[:_MOST_LINKS])}{more}." if listed else ""


class Layout:
    def __init__(self, library: Library, results: Results) -> None:
        self.results = results
        self.own = set(library.own)
        # Our chapters say nothing of a user's claims, even if they share a topic's name.
        self.in_chapters = library.source is None
        known = [t for t in library.topics.values() if self.in_chapters or type(t) is Topic]
        self.chapters = {t.name: t for t in library.topics.values() if isinstance(t, Chapter)}
        self.headings = headings(self.chapters.values())
        listed = [*self.headings, *(f"{t.name}.{rest}" for t in known for rest in t.order.split())]
        rank = {name: number for number, name in enumerate(listed)}
        self.ordered = sorted(
            (results[name] for name in library.claims if name in results),
            key=lambda r: (
                r.claim.id not in self.own,
                rank.get(r.claim.id, len(rank)),
                r.claim.location,
            ),
        )
        self.position = {result.claim.id: number for number, result in enumerate(self.ordered)}
        present = dict.fromkeys(
            topic(r.claim.id) for r in self.ordered if r.claim.id in self.own and not r.is_axiom
        )
        self.topics = [subject for subject in known if subject.name in present]
        self.topics += [Topic(n, n) for n in present if all(t.name != n for t in known)]
        self.numbers = dict(self._numbers()) if self.in_chapters else {}
        foundations = (r.claim.id for r in self.ordered if r.is_foundation)
        self.numbers |= {name: f"F{n}" for n, name in enumerate(foundations, 1)}

        # The claim under which another is told, as a part or else as a sequel.
        self.parent: dict[str, str] = {}
        self.children: defaultdict[str, list[Result]] = defaultdict(list)
        for child, parent in self._attachments():
            loose = child in results and child not in self.parent and child not in self.numbers
            if loose and (child in self.own) == (parent in self.own) and child != self.root(parent):
                self.parent[child] = parent
                self.children[parent].append(results[child])
        self.roots = {name: self.root(name) for name in self.parent}
        self.on_page: defaultdict[str, list[Result]] = defaultdict(list)
        self.witnesses: defaultdict[str, list[Result]] = defaultdict(list)
        for result in self.ordered:
            if result.claim.id not in self.parent:
                self.on_page[self._page(result)].append(result)
            if result.claim.needed_by and result.claim.id in self.own:
                self.witnesses[result.claim.needed_by[0].id].append(result)

    def _numbers(self) -> Iterator[tuple[str, str]]:
        for major, chapter in enumerate(self.chapters.values(), 1):
            for minor, rest in enumerate(chapter.headings, 1):
                yield f"{chapter.name}.{rest}", f"{major}.{minor}"

    def _attachments(self) -> Iterator[tuple[str, str]]:
        for claim in (result.claim for result in self.ordered):
            yield from ((part.id, claim.id) for part in claim.parts if part.role == "part")
        for claim in (result.claim for result in self.ordered):
            yield from ((c.id, claim.id) for c in claim.consequences if c.role == "result")
        for name, chapter in self.chapters.items():
            for child, parent in chapter.sequels.items():
                if f"{name}.{parent}" in self.results:
                    yield f"{name}.{child}", f"{name}.{parent}"

    def _page(self, result: Result) -> str:
        claim, subject = result.claim, topic(result.claim.id)
        if result.is_axiom:
            return FOUNDATIONS
        if claim.id not in self.own:
            return BUILT_IN
        if claim.role != "result":
            return proofs_page(subject, "lemmas")
        if claim.id in self.numbers:
            return topic_page(subject)
        if claim.needed_by and not claim.corrected_by:
            return HYPOTHESES
        is_chapter = self.in_chapters and subject in self.chapters
        return topic_page(subject, "further" * is_chapter)

    def root(self, name: str) -> str:
        while name in self.parent:
            name = self.parent[name]
        return name

    def family(self, result: Result) -> Iterator[Result]:
        """A claim, and all that are told under it."""
        yield result
        for child in self.children.get(result.claim.id, ()):
            yield from self.family(child)

    def topic_title(self, subject: Topic) -> str:
        if isinstance(subject, Chapter):
            return f"{list(self.chapters).index(subject.name) + 1}. {subject.title}"
        return subject.title

    def title(self, name: str) -> str:
        """As plain text."""
        if name in self.headings:
            return f"{self.numbers.get(name, '')} {self.headings[name]}".strip()
        return name

    def heading(self, name: str) -> str:
        return escape(self.title(name)) if name in self.headings else code(name)

    def link(self, name: str, label: str | None = None) -> str:
        shown = label or self.heading(name)
        return book.link(shown, anchor(name)) if name in self.results else code(name)

    def short_link(self, name: str) -> str:
        return self.link(name, self.numbers.get(name) or code(name))

    def prose(self, text: str) -> str:
        """Plain text as paragraphs. Only `backticks` are markup, and link to a claim so named."""
        paragraphs = re.split(r"\n\s*\n", inspect.cleandoc(text))
        return "\n\n".join(map(self.line, paragraphs))

    def line(self, text: str) -> str:
        pieces = re.split(r"`([^`]+)`", " ".join(text.split()))
        return "".join(
            self.link(piece, code(piece)) if number % 2 else _escape_within(piece)
            for number, piece in enumerate(pieces)
        )


def _escape_within(text: str) -> str:
    """`escape`, keeping the spaces at either end. A final ! would make the next link an image."""
    core = text.strip()
    return text.replace(core, re.sub("!$", r"\\!", escape(core)), 1) if core else text
