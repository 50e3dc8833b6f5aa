"""A topic of the built-in theory, as a numbered chapter of the reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.claims.notes import Topic


@dataclass(frozen=True)
class Chapter(Topic):
    """Ids are given without the topic and its dot."""

    # The numbered results in reading order, each with its heading.
    headings: Mapping[str, str] = field(default_factory=dict)
    # Results that are told under another one, and that other.
    sequels: Mapping[str, str] = field(default_factory=dict)
    # The title and opening paragraph of a page for any other results.
    appendix: tuple[str, str] = ("Further results", "")
