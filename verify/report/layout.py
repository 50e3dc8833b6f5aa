"""Which page of the reports each claim stands on, and links between them."""

import inspect
import re
from collections import defaultdict

from verify.claims.discovery import Library
from verify.claims.graph import topic
from verify.claims.notes import Topic
from verify.claims.results import Result, Results
from verify.report.files import file_stem
from verify.report.markdown import code, escape

INDEX = "README.md"
FOUNDATIONS = "foundations.md"
DEFINITIONS = "definitions.md"
HYPOTHESES = "hypotheses.md"
# Topics take their pages' names from ids, which are the user's to choose.
_RESERVED = {"readme", "foundations", "definitions", "hypotheses"}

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


def topic_page(name: str, lemmas: bool = False) -> str:
    # A topic has no dot, so no topic's page can be taken for another's lemmas.
    stem = file_stem(name) + (".topic" if name in _RESERVED else "")
    return f"{stem}.lemmas.md" if lemmas else f"{stem}.md"


def anchor(name: str) -> str:
    return f'<a id="{file_stem(name)}"></a>'


class Layout:
    """All pages stand side by side in one folder, so a link is the same from each of them."""

    def __init__(self, library: Library, results: Results) -> None:
        self.results = results
        listed = (f"{t.name}.{rest}" for t in library.topics.values() for rest in t.order.split())
        rank = {name: number for number, name in enumerate(listed)}
        self.ordered = sorted(
            (results[name] for name in library.claims if name in results),
            key=lambda r: (rank.get(r.claim.id, len(rank)), r.claim.location),
        )
        self.parent = {
            part.id: result.claim.id
            for result in reversed(self.ordered)
            for part in result.claim.parts
            if part.role == "part" and part.id in results
        }
        self.on_page: defaultdict[str, list[Result]] = defaultdict(list)
        self.witnesses: defaultdict[str, list[tuple[str, Result]]] = defaultdict(list)
        for result in self.ordered:
            if result.claim.id not in self.parent:
                self.on_page[self.page(result.claim.id)].append(result)
            if result.claim.needed_by:
                general, hypothesis = result.claim.needed_by
                self.witnesses[general.id].append((hypothesis, result))
        present = dict.fromkeys(topic(r.claim.id) for r in self.ordered if not r.is_axiom)
        self.topics = [known for name, known in library.topics.items() if name in present]
        self.topics += [Topic(name, name) for name in present if name not in library.topics]

    def page(self, name: str) -> str:
        while name in self.parent:
            name = self.parent[name]
        result = self.results[name]
        if result.is_axiom:
            return FOUNDATIONS
        return topic_page(topic(name), lemmas=result.claim.role != "result")

    def link(self, name: str, label: str | None = None) -> str:
        shown = code(label or name)
        return f"[{shown}]({self.page(name)}#{file_stem(name)})" if name in self.results else shown

    def prose(self, text: str) -> str:
        """Plain text as paragraphs. Only `backticks` are markup, and link to a claim so named."""
        paragraphs = re.split(r"\n\s*\n", inspect.cleandoc(text))
        return "\n\n".join(map(self.line, paragraphs))

    def line(self, text: str) -> str:
        pieces = re.split(r"`([^`]+)`", " ".join(text.split()))
        return "".join(
            self.link(piece) if number % 2 else _escape_within(piece)
            for number, piece in enumerate(pieces)
        )


def _escape_within(text: str) -> str:
    """`escape`, keeping the spaces at either end. A final ! would make the next link an image."""
    core = text.strip()
    return text.replace(core, re.sub("!$", r"\\!", escape(core)), 1) if core else text
