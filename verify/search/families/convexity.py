"""For which parameters a margin loss is convex."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from verify.search.calculus.assumptions import Assumptions, schematic
from verify.search.calculus.shapes import convexity
from verify.search.families.family import SIDE_EFFORT, Family, Sample, at_least, exceeds
from verify.search.families.optima import in_unit
from verify.search.families.survey import Survey
from verify.search.families.sweep import Sweep
from verify.search.regions import Part, Regions, regions
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q
from verify.search.wording import readable
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr, num
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem


@dataclass(frozen=True)
class _Convex:
    def prove(self, family: Family, known: Assumptions) -> Theorem:
        return convexity(known, family.phi)


@dataclass(frozen=True)
class _AboveChord:
    low: Expr
    high: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        claim, values = family.says("convex"), [to_term(self.low), to_term(self.high), Q(1, 2)]
        below = derived.at_values(rules.assume(claim), values)
        below = rules.modus_ponens(below, in_unit(known, Q(1, 2)))
        above = known.prove(~below.formula)
        return schematic(
            ~claim, rules.discharge(claim, below), above, opaque=[claim, below.formula]
        )

    def __str__(self) -> str:
        return f"it lies above its chord midway between {self.low} and {self.high}"


@dataclass(frozen=True)
class _Bounded:
    bound: Expr
    a: Expr
    b: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        values = {"c": to_term(self.bound), "a": to_term(self.a), "b": to_term(self.b)}
        return known.apply("calculus.bounded-not-convex", g=family.phi, **values)

    def __str__(self) -> str:
        return f"it is at most {self.bound}, and is not constant"


_Shape = _Convex | _AboveChord | _Bounded


def _shapes(survey: Survey, sample: Sample) -> Iterator[_Shape]:
    if survey.undefined_at is not None:
        return
    line = np.sort(np.hstack([-sample.scores, 0 * sample.scores[:, :1], sample.scores]))
    low, high = line[:, :-2], line[:, 2:]
    chords = (sample.loss(low) + sample.loss(high)) / 2
    if np.all(at_least(chords, sample.loss((low + high) / 2))):
        yield _Convex()
        return
    marks = list(map(readable, survey.marks))
    for bound in (readable(top) for top in (survey.far(-1), survey.far(1)) if top is not None):
        for a, b in combinations([num(0), *marks, *(mark - 1 for mark in marks), num(1)], 2):
            differ = sample.loss_at(a) != sample.loss_at(b)
            if np.all(differ & at_least(sample.of(bound), sample.loss(line))):
                yield _Bounded(bound, a, b)
                return
    pairs = list(combinations([num(end) for end in (0, -1, 1, -2, 2, -4, 4, -16, 16)], 2))
    pairs += [(mark - step, mark + step) for mark in marks for step in (1, mark, mark / 2)]
    pairs += [(mark, mark * factor) for mark in marks for factor in (3, 9)]
    for a, b in pairs:
        if np.all(exceeds(2 * sample.loss_at((a + b) / 2), sample.loss_at(a) + sample.loss_at(b))):
            yield _AboveChord(a, b)
            return


def decide_convexity(family: Family, workspace: Workspace, share: float) -> Regions:
    cuts = [lambda _: None, Survey.compare_bends]
    sweep = Sweep[_Shape](family, workspace, _shapes, cuts, SIDE_EFFORT, patience=2)
    workspace.attempt(lambda: sweep.run((), family.range.member), share)
    parts = [
        Part(condition, proof, "" if isinstance(argument, _Convex) else str(argument))
        for condition, argument, proof in sweep.found
    ]
    return regions(family.range, family.says("convex"), parts)
