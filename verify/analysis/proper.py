"""Is a loss proper? If not, what does its minimiser equal, and which map recovers p?"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from verify.problem import Problem
from verify.read.code.classification import classification
from verify.search.answer import Answer, undecided
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import apply

if TYPE_CHECKING:
    from verify.read.binary import BinaryLoss
    from verify.search.proper.recovery import Map
    from verify.search.proper.witness import Rival
    from verify.trusted.certificates.store import Certificate
    from verify.trusted.multiclass.surrogate import Surrogate

_Found = TypeVar("_Found")
_MOST_CLASSES, _MOST_CLASSES_FOR_MAPS = 12, 5
_SHARE = 1 / 4


@dataclass(frozen=True)
class Properness:
    """Whether, for each p with no zero entry, minimisers exist and their softmax or sigmoid is p.

    It is true only if the answer is yes. `link` is the softmax or sigmoid of any minimiser, in the
    probabilities, and `recovery` is p in its scores. They are sought if the loss is not proper.
    """

    answer: Answer = field(default_factory=undecided)
    witness: Rival | None = None
    link: Map | None = None
    recovery: Map | None = None
    subject: str = ""
    """What the names of this loss's certificates begin with."""

    def __bool__(self) -> bool:
        return bool(self.answer)

    @property
    def holds(self) -> bool | None:
        return self.answer.holds

    def rows(self) -> list[tuple[str, str]]:
        """What is known besides the answer, with a heading for each."""
        maps = (("At any minimiser", self.link), ("To recover p", self.recovery))
        return [(heading, found.answer.reason) for heading, found in maps if found]

    def answers(self) -> dict[str, Answer]:
        """By the names of their certificates."""
        maps = {"link": self.link, "recovery": self.recovery}
        answers = {"proper": self.answer} | {name: own.answer for name, own in maps.items() if own}
        return {f"{self.subject}.{name}": answer for name, answer in answers.items()}

    def certificates(self) -> list[Certificate]:
        from verify.analysis.certificates import certificates

        return certificates(self.answers())

    def to_json(self) -> dict[str, Any]:
        def texts(values: tuple[object, ...]) -> list[str]:
            return list(map(str, values))

        rival = self.witness
        return {
            "proper": self.holds,
            "properness": {
                "reason": self.answer.reason,
                "theorems": list(self.answer.theorems),
                "witness": rival
                and {"probabilities": texts(rival.probabilities), "scores": texts(rival.scores)},
                "link": self.link and texts(self.link.formulas),
                "recovery": self.recovery and texts(self.recovery.formulas),
            },
        }


def properness(problem: Problem, workspace: Workspace, *, with_maps: bool = True) -> Properness:
    """For the sigmoid of one score, which speaks for the second label, or else for the softmax.

    The scores are free, or sum to zero.
    """
    from verify.search.proper import gibbs, rivals, shapes
    from verify.search.proper.question import Question

    question, text = Question(problem), repr((problem.surrogate, problem.constraints))
    subject = f"loss-{hashlib.sha256(text.encode()).hexdigest()[:10]}"

    def prove() -> Properness | None:
        return None if (answer := gibbs.prove_proper(question)) is None else Properness(answer)

    def refute() -> Properness | None:
        return None if (found := rivals.refute_proper(question)) is None else Properness(*found)

    if problem.labels > _MOST_CLASSES:
        why = f"it is asked for at most {_MOST_CLASSES} classes"
        return Properness(undecided(why), subject=subject)
    # A clip leaves a loss looking proper at the sample that `prove` tries first.
    for search in (refute, prove) if shapes.has_kinks(problem) else (prove, refute):
        if (found := _attempt(workspace, search)) is not None:
            if with_maps and not found and problem.labels <= _MOST_CLASSES_FOR_MAPS:
                found = _with_maps(found, problem, workspace)
            return replace(found, subject=subject)
    why = "it has no shape that is known to be proper, and no better scores were confirmed"
    return Properness(undecided(workspace.obstacle(why)), subject=subject)


def _attempt(workspace: Workspace, search: Callable[[], _Found]) -> _Found | None:
    # The loss has been read by now, so an InputError is about a formula grown too large.
    with suppress(InputError):
        return workspace.attempt(search, _SHARE)
    return None


def _with_maps(found: Properness, problem: Problem, workspace: Workspace) -> Properness:
    from verify.search.proper.maps import Equations
    from verify.search.proper.question import Question
    from verify.search.proper.recovery import Recovery

    if (equations := _attempt(workspace, lambda: Equations.of(problem))) is None:
        return found
    proofs = Recovery(Question(problem), equations)
    recovery = _attempt(workspace, proofs.probabilities)
    link = recovery and _attempt(workspace, proofs.link_of_minimiser)
    return replace(found, link=link, recovery=recovery)


@dataclass(frozen=True)
class Deferred:
    """The question for `loss` and `multiclass`, which is put only if its answer is looked at."""

    problem: Problem | None = None
    seconds: float = field(default=0, compare=False)
    known: Properness | None = field(default=None, compare=False)  # if it was put elsewhere

    @cached_property
    def result(self) -> Properness:
        if self.known is not None:
            return self.known
        if self.problem is None:
            return Properness(undecided("it is not asked with parameters, conditions or a target"))
        if self.seconds <= 0:
            return Properness(undecided("the time limit ran out"))
        # The analysis of a margin loss has a link of its own.
        several = len(self.problem.scores) > 1
        return properness(self.problem, Workspace(self.seconds), with_maps=several)


def binary_properness(loss: BinaryLoss, workspace: Workspace) -> Deferred:
    if loss.conditions.constraints or loss.conditions.parameters:
        return Deferred()
    positive, negative = loss.problem.surrogate
    return Deferred(classification([loss.margin], [negative, positive]), workspace.remaining)


def multiclass_properness(surrogate: Surrogate, workspace: Workspace) -> Deferred:
    first, *others = surrogate.scores
    constraints = [apply("eq", sum(others, first), 0)] * surrogate.sum_to_zero
    losses = list(map(surrogate.typed, range(surrogate.classes)))
    names = [score.name for score in surrogate.scores]
    return Deferred(classification(names, losses, constraints), workspace.remaining)
