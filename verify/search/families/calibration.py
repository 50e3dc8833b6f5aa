"""For which parameters a margin loss is calibrated.

The range is cut into cells by what the loss does at 0, and an argument is proved on as many cells
at once as it fits. What is left is cut again, by which landmark has the least risk.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from verify.search.cells import Cell, Member, Partition
from verify.search.families.arguments import Argument, Gap, Level, Negative
from verify.search.families.family import Family, Sample
from verify.search.families.proposals import Proposals
from verify.search.families.survey import Survey
from verify.search.reals.points import Point
from verify.search.regions import Part, Regions, regions
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr, all_of, apply, var
from verify.trusted.reals.elementary import Oracle

_AT_ZERO, _BY_LANDMARKS, _ONE_MEMBER = range(3)
_SHARE = 1 / 3
"""Of the time limit, for one argument."""


def decide_family(family: Family, workspace: Workspace) -> Regions:
    search = _Search(family, workspace)
    workspace.attempt(partial(search.settle, (), family.range.member, _AT_ZERO), 5 / 6)
    return regions(family.range, family.says("calibrated"), search.parts, search.no_loss)


class _Search:
    def __init__(self, family: Family, workspace: Workspace) -> None:
        self._family, self._workspace = family, workspace
        self._tried: set[tuple[Argument, frozenset[Expr]]] = set()
        self.parts: list[Part] = []
        self.no_loss: list[Part] = []

    def settle(self, conditions: Sequence[Expr], member: Member, stage: int) -> None:
        partition = Partition((*self._family.range.conditions, *conditions), member)
        proposed = {
            cell: self._propose(survey, [*conditions, *partition.conditions_of(cell)], cell, stage)
            for cell, survey in partition.examine(partial(self._survey, stage)).items()
        }
        left = list(proposed)
        for cell, arguments in proposed.items():
            for argument in arguments:
                if cell in left:
                    fitting = [other for other in left if argument in proposed[other]]
                    done = self._prove_on(argument, conditions, partition, fitting)
                    left = [other for other in left if other not in done]
        if stage == _AT_ZERO:
            for literals, cells in partition.cover(left):
                self.settle([*conditions, *literals], cells[0].member, _BY_LANDMARKS)
        elif stage == _BY_LANDMARKS and member:
            # One member that fails is enough to answer no.
            for cell in left:
                if not any(part.witness for part in (*self.parts, *self.no_loss)):
                    pinned = [apply("eq", var(name), value) for name, value in cell.member.items()]
                    self.settle(pinned, cell.member, _ONE_MEMBER)

    def _survey(self, stage: int, point: Point, oracle: Oracle) -> Survey:
        survey = Survey(self._family, point, oracle)
        if stage == _BY_LANDMARKS:
            survey.compare_marks()
        return survey

    def _propose(
        self, survey: Survey, conditions: Sequence[Expr], cell: Cell, stage: int
    ) -> list[Argument]:
        sample = Sample(self._family, conditions, cell.member, [m.expr for m in survey.marks])
        with np.errstate(all="ignore"):
            arguments = Proposals(survey, sample, conditions).all()
        return [a for a in arguments if stage != _ONE_MEMBER or not isinstance(a, Level)]

    def _prove_on(
        self,
        argument: Argument,
        conditions: Sequence[Expr],
        partition: Partition,
        cells: list[Cell],
    ) -> list[Cell]:
        """The cells on which it is proved: all together, or failing that one by one."""
        done = []
        for literals, covered in partition.cover(cells):
            if self._prove(argument, [*conditions, *literals]):
                done += covered
            else:
                done += [
                    cell
                    for cell in covered
                    if self._prove(argument, [*conditions, *partition.conditions_of(cell)])
                ]
        return done

    def _prove(self, argument: Argument, conditions: Sequence[Expr]) -> bool:
        if (argument, frozenset(conditions)) in self._tried:
            return False
        self._tried.add((argument, frozenset(conditions)))
        known = self._family.assuming(conditions)
        proof = self._workspace.attempt(partial(argument.prove, self._family, known), _SHARE)
        if proof is not None:
            found = self.no_loss if isinstance(argument, Negative | Gap) else self.parts
            found.append(Part(all_of(*conditions), proof, str(argument), argument.witness))
        return proof is not None
