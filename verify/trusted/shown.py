"""What a checked certificate shows, in a form in which two results can be compared."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Shown(NamedTuple):
    """A sentence that confines a subject's value to a range. False is 0, and true is 1."""

    text: str
    subject: str = ""
    low: float = -math.inf
    high: float = math.inf


def contradictions(results: Mapping[str, Sequence[Shown]]) -> dict[str, str]:
    """For each file that is at odds with one, or with itself, that file and what it says."""
    by_subject: dict[str, list[tuple[str, Shown]]] = {}
    for file, shown in results.items():
        for result in shown:
            by_subject.setdefault(result.subject, []).append((file, result))
    return {
        file: f"it contradicts {other}, which says: {theirs.text}"
        for subject, group in by_subject.items()
        for file, own in (group if subject else ())
        for other, theirs in group
        if own.low > theirs.high or own.high < theirs.low
    }
