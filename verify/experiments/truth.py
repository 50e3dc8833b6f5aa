"""Graded truth, and the count of work that bounds an evaluation.

A grade is a whole number from −3 to 3, so that *and* is min, *or* is max and *not* is minus.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from verify.trusted.reals.intervals import precision

Grade: TypeAlias = int
CERTAIN = 3  # by exact or ball arithmetic
SAMPLED = 2  # at the values tried for a quantifier, or by a numerical estimate
TIE = 1  # if two balls that overlap hold the same number
UNKNOWN = 0

_PRECISION = 192


class Undecided(Exception):
    """A value that this case does not settle, such as 1/0. The relation around it is UNKNOWN."""


class Unsupported(Exception):
    """A statement that no case can settle. The message says why."""


class Unsuitable(Exception):
    """A meaning does not cover these arguments, so the definition is unfolded."""


class Exhausted(Exception):
    """The steps allowed have been spent."""


@dataclass
class Meter:
    """The state of one search. Steps are counted, not timed, so a busy machine changes nothing."""

    steps: int = 0
    limit: int = 10**6
    estimated: bool = False  # a number or a branch was guessed, so nothing is CERTAIN
    memo: dict[Any, list[Any]] = field(default_factory=dict)  # a value, and if it was estimated

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.limit:
            raise Exhausted


meter = Meter()


@contextmanager
def metered(limit: int) -> Iterator[None]:
    """Evaluate with a fresh meter, so that nothing depends on what was evaluated before."""
    meter.steps, meter.limit, meter.estimated, meter.memo = 0, limit, False, {}
    try:
        with precision(_PRECISION):
            yield
    finally:
        meter.memo = {}


def at_most(confidence: Grade, grade: Grade) -> Grade:
    return max(-confidence, min(confidence, grade))


def grade_of(holds: bool) -> Grade:
    return CERTAIN if holds else -CERTAIN
