"""What a tactic proposes, and the ways in which an attempt can fail."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from verify.search.reals.points import Point
from verify.trusted.reals.forms import Form
from verify.trusted.reals.signs import Signs

AT, BELOW, ABOVE = range(3)
"""The subgoals of `split`."""
LAST = -1
"""The last subgoal of any rule."""


class Stuck(Exception):
    """No proof of this goal was found."""


class Counterexample(Exception):
    """The goal seems false at this point, so no other plan is worth trying."""

    def __init__(self, point: Point) -> None:
        super().__init__()
        self.point = point


@dataclass(frozen=True)
class Plan:
    """A rule to apply, with plans for some of its subgoals. The others are searched afresh.

    A `tentative` plan gets only a share of the work that is left, as others may follow it. One that
    `is_finished` has done the work of a rule without subgoals, which need not be done again.
    """

    rule: str
    arguments: dict[str, Any] = field(default_factory=dict)
    then: Mapping[int, Continuation] = field(default_factory=dict)
    tentative: bool = False
    is_finished: bool = False


Continuation: TypeAlias = Plan | Callable[[Any], Iterable[Plan]] | None
"""For a subgoal: one plan, a tactic to ask for plans, or None for a fresh search."""


def tentative(plan: Plan) -> Plan:
    return replace(plan, tentative=True)


def have(form: Form, known: Signs, then: Continuation = None, by: Continuation = None) -> Plan:
    return Plan("have", {"form": form, "known": known}, {0: by, 1: then})


def cases(form: Form, known: Signs, then: Continuation = None, other: Continuation = None) -> Plan:
    return Plan("cases", {"form": form, "known": known}, {0: then, 1: other})


def split(name: str, point: Form, then: Mapping[int, Continuation] | None = None) -> Plan:
    return Plan("split", {"name": name, "point": point}, then or {})


def forget(form: Form, then: Continuation = None) -> Plan:
    return Plan("forget", {"form": form}, {0: then})


def scale(factor: Form, then: Plan) -> Plan:
    return Plan("scale", {"factor": factor}, {1: then})
