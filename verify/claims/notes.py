"""Prose for the reports that is not a claim. Like claims, these are found at module level."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """The heading and opening paragraph for the claims whose ids begin with `name` and a dot."""

    name: str
    title: str
    introduction: str = ""
    order: str = ""  # The rest of the ids that come first on its page, with spaces between.


@dataclass(frozen=True)
class Misprint:
    """A slip in a source that needs no counterexample, and the reading that the claims use."""

    source: str
    printed: str
    intended: str
