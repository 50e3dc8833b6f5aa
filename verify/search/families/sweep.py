"""Prove something of a family wherever an argument can be found.

The range is cut into cells by what the loss does at 0, and an argument is proved on as many cells
at once as it fits. What is left is cut again, more finely.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, Protocol, TypeVar

import numpy as np

from verify.search.calculus.assumptions import Assumptions
from verify.search.cells import Cell, Member, Partition
from verify.search.families.family import Family, Sample
from verify.search.families.survey import Survey
from verify.search.reals.points import Point
from verify.search.tactics.elementary import to_term
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr, all_of, apply, var
from verify.trusted.kernel.rules import Theorem
from verify.trusted.reals.elementary import Oracle


class Provable(Hashable, Protocol):
    def prove(self, family: Family, known: Assumptions) -> Theorem: ...


_Argument = TypeVar("_Argument", bound=Provable)


@dataclass
class Sweep(Generic[_Argument]):
    family: Family
    workspace: Workspace
    propose: Callable[[Survey, Sample], Iterable[_Argument]]
    cuts: Sequence[Callable[[Survey], object]]
    """For each round, what to ask of a survey beyond the loss at 0."""
    effort: float | None = None
    patience: int = 24
    """How many proofs may fail."""
    found: list[tuple[Expr, _Argument, Theorem]] = field(default_factory=list)
    """Each condition, with the argument that works there and what it proves."""
    open: list[Member] = field(default_factory=list)
    """A member of each cell that is left."""
    _tried: set[tuple[_Argument, frozenset[Expr]]] = field(default_factory=set)

    def run(self, conditions: Sequence[Expr], member: Member, depth: int = 0) -> None:
        partition = Partition((*self.family.range.conditions, *conditions), member)
        proposed = {
            cell: self._propose(survey, [*conditions, *partition.conditions_of(cell)], cell)
            for cell, survey in partition.examine(partial(self._survey, depth)).items()
        }
        left = list(proposed)
        for cell, arguments in proposed.items():
            for argument in arguments:
                if cell in left:
                    fitting = [other for other in left if argument in proposed[other]]
                    done = self._prove_on(argument, conditions, partition, fitting)
                    left = [other for other in left if other not in done]
        if depth + 1 == len(self.cuts):
            self.open += [cell.member for cell in left]
        else:
            for literals, cells in partition.cover(left):
                self.run([*conditions, *literals], cells[0].member, depth + 1)

    def run_within(self, condition: Expr) -> None:
        partition = self.family.range.partition()
        partition.divide_by([condition])
        for literals, cells in partition.cover(partition.inside(condition)):
            self.run(literals, cells[0].member)

    def run_on(self, member: Member) -> None:
        """For this member alone."""
        pinned = [apply("eq", var(name), value) for name, value in member.items()]
        self.run(pinned, member, len(self.cuts) - 1)

    def _survey(self, depth: int, point: Point, oracle: Oracle) -> Survey:
        survey = Survey(self.family, point, oracle)
        self.cuts[depth](survey)
        return survey

    def _propose(self, survey: Survey, conditions: Sequence[Expr], cell: Cell) -> list[_Argument]:
        with np.errstate(all="ignore"):
            marks = [mark.expr for mark in survey.marks]
            return list(self.propose(survey, Sample(self.family, conditions, cell.member, marks)))

    def _prove_on(
        self, argument: _Argument, within: Sequence[Expr], partition: Partition, cells: list[Cell]
    ) -> list[Cell]:
        """The cells on which it is proved: all together, or failing that one by one."""
        done = []
        for literals, covered in partition.cover(cells):
            if self._prove(argument, [*within, *literals]):
                done += covered
            else:
                done += [
                    cell
                    for cell in covered
                    if self._prove(argument, [*within, *partition.conditions_of(cell)])
                ]
        return done

    def _prove(self, argument: _Argument, conditions: Sequence[Expr]) -> bool:
        conditions = self._essential(conditions)
        failures = len(self._tried) - len(self.found)
        if (argument, frozenset(conditions)) in self._tried or failures >= self.patience:
            return False
        self._tried.add((argument, frozenset(conditions)))
        known = self.family.assuming(conditions).assuming(effort=self.effort)
        proof = self.workspace.attempt(partial(argument.prove, self.family, known), 1 / 3)
        if proof is not None:
            self.found.append((all_of(*conditions), argument, proof))
        return proof is not None

    def _essential(self, conditions: Sequence[Expr]) -> list[Expr]:
        """Without those that the others plainly imply."""
        kept = list(dict.fromkeys(conditions))
        for condition in kept[:-1]:
            others = [other for other in kept if other != condition]
            if self.family.assuming(others).assuming(effort=30).attempt(to_term(condition)):
                kept = others
        return kept
