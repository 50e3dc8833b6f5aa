"""A topic of the built-in theory, as a numbered chapter of the reports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from verify.claims.notes import Topic


@dataclass(frozen=True)
class Opening:
    """A chapter's main result as a textbook would put it. It is prose, and is not checked.

    Its text may hold $LaTeX$, and the `id` of a result.
    """

    result: str  # the claim that says it exactly, without the topic
    before: str
    formula: str  # LaTeX, to be displayed
    after: str
    picture: str  # the whole id of a claim, whose first figure is shown
    notation: str = ""  # what the chapter fixes once


@dataclass(frozen=True)
class Chapter(Topic):
    """Ids are given without the topic and its dot."""

    # The numbered results in reading order, each with its heading.
    headings: Mapping[str, str] = field(default_factory=dict)
    # Results that are told under another one, and that other.
    sequels: Mapping[str, str] = field(default_factory=dict)
    # The title and opening paragraph of a page for any other results.
    appendix: tuple[str, str] = ("Further results", "")
    opening: Opening | None = None


def headings(topics: Iterable[Topic]) -> dict[str, str]:
    """Those of all the chapters, by whole id."""
    chapters = (topic for topic in topics if isinstance(topic, Chapter))
    return {f"{c.name}.{rest}": heading for c in chapters for rest, heading in c.headings.items()}
