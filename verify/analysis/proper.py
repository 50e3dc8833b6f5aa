"""Is a loss proper? If not, what does its minimiser equal, and which map recovers p?"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from verify.problem import Problem
from verify.read.code.classification import classification
from verify.search.answer import Answer, undecided
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr, apply, var

if TYPE_CHECKING:
    from verify.search.proper.recovery import Map
    from verify.search.proper.rivals import Rival

_MOST_CLASSES_FOR_MAPS = 6


@dataclass(frozen=True)
class Properness:
    """Whether, for each p with no zero entry, minimisers exist and their softmax or sigmoid is p.

    It is true only if the answer is yes. `link` is the softmax or sigmoid of any minimiser, in the
    probabilities, and `recovery` is p in its scores. They are sought if the loss is not proper.
    """

    answer: Answer
    witness: Rival | None = None
    link: Map | None = None
    recovery: Map | None = None

    def __bool__(self) -> bool:
        return bool(self.answer)

    @property
    def holds(self) -> bool | None:
        return self.answer.holds

    def rows(self) -> list[tuple[str, str]]:
        """What is known besides the answer, with a heading for each."""
        maps = (("At any minimiser", self.link), ("To recover p", self.recovery))
        return [(heading, found.answer.reason) for heading, found in maps if found]

    def answers(self, problem: Problem) -> dict[str, Answer]:
        """By the names of their certificates."""
        maps = {"link": self.link, "recovery": self.recovery}
        answers = {"proper": self.answer} | {name: own.answer for name, own in maps.items() if own}
        return {f"{subject(problem)}.{name}": answer for name, answer in answers.items()}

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


def subject(problem: Problem) -> str:
    """What the names of a loss's certificates begin with."""
    text = repr((problem.surrogate, problem.constraints))
    return f"loss-{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def properness(problem: Problem, workspace: Workspace, *, with_maps: bool = True) -> Properness:
    """For the sigmoid of one score, which speaks for the second label, or else for the softmax."""
    from verify.search.proper import gibbs, rivals, shapes
    from verify.search.proper.question import Question

    question = Question(problem)

    def prove() -> Properness | None:
        return None if (answer := gibbs.prove_proper(question)) is None else Properness(answer)

    def refute() -> Properness | None:
        return None if (found := rivals.refute_proper(question)) is None else Properness(*found)

    # A clip leaves a loss looking proper at the sample that `prove` tries first.
    for search in (refute, prove) if shapes.has_kinks(problem) else (prove, refute):
        if (found := workspace.attempt(search, 1 / 4)) is not None:
            wanted = with_maps and not found and problem.labels <= _MOST_CLASSES_FOR_MAPS
            return _with_maps(found, problem, workspace) if wanted else found
    why = "it has no shape that is known to be proper, and no better scores were confirmed"
    return Properness(undecided(workspace.obstacle(why)))


def _with_maps(found: Properness, problem: Problem, workspace: Workspace) -> Properness:
    from verify.search.proper.maps import Equations
    from verify.search.proper.question import Question
    from verify.search.proper.recovery import Recovery

    if (equations := workspace.attempt(lambda: Equations.of(problem), 1 / 8)) is None:
        return found
    proofs = Recovery(Question(problem), equations)
    recovery = workspace.attempt(proofs.probabilities, 1 / 4)
    link = recovery and workspace.attempt(proofs.link_of_minimiser, 1 / 8)
    return replace(found, link=link, recovery=recovery)


def margin_properness(loss: Expr, margin: str, workspace: Workspace) -> Properness:
    score = var("f")
    sides = tuple(loss.substitute({margin: signed}) for signed in (-score, score))
    return properness(classification([score.name], sides), workspace, with_maps=False)


def multiclass_properness(
    scores: tuple[Expr, ...], losses: tuple[Expr, ...], sum_to_zero: bool, workspace: Workspace
) -> Properness:
    constraints = (apply("eq", sum(scores[1:], scores[0]), 0),) * sum_to_zero
    names = tuple(score.name for score in scores)
    return properness(classification(names, losses, constraints), workspace)
