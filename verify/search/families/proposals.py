"""The arguments that may work on a cell: built from its landmarks, and screened on a sample."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

import numpy as np

from verify.search.families.arguments import (
    Argument,
    ByPieces,
    ByScore,
    BySlope,
    Gap,
    Level,
    Matched,
    MatchedFar,
    MirrorGains,
    Negative,
    undefined,
)
from verify.search.families.family import Sample, at_least, exceeds
from verify.search.families.survey import Survey
from verify.search.wording import readable
from verify.trusted import expr
from verify.trusted.expr import Expr
from verify.trusted.reals.forms import ONE, ZERO, Form

_MOST = 3
"""Arguments of one kind that are tried on one cell."""


def propose(survey: Survey, sample: Sample) -> list[Argument]:
    proposals = _Proposals(survey, sample)
    if gaps := list(islice(proposals.gaps(), _MOST)):
        return [*gaps]
    kinds = [proposals.negative()] if proposals.dips else [proposals.matched(), proposals.levels()]
    return [argument for kind in kinds for argument in islice(kind, _MOST)]


class _Proposals:
    def __init__(self, survey: Survey, sample: Sample) -> None:
        self._survey, self._sample, self._loss = survey, sample, sample.loss_at
        self._right, self._left = sample.loss(sample.scores), sample.loss(-sample.scores)
        self._marks = list(map(readable, survey.marks))
        self._beyond = [readable(mark + step) for mark in survey.marks for step in (1, -1)]
        self.dips = not np.all(at_least(np.fmin(self._right, self._left), 0))

    def gaps(self) -> Iterator[Gap]:
        survey, fault = self._survey, undefined(self._survey.family.loss)
        for mark in survey.marks:
            survey.value(mark)
        if survey.undefined_at is not None:
            yield Gap(readable(survey.undefined_at))
        for score in (*self._beyond, *self._far_scores()):
            if np.all(self._sample.of(fault, **{survey.family.margin: self._sample.of(score)})):
                yield Gap(score)

    def negative(self) -> Iterator[Negative]:
        for score in (expr.ZERO, *self._marks, *self._beyond, *self._far_scores()):
            if np.all(self._loss(score) < 0):
                yield Negative(score)

    def _far_scores(self) -> list[Expr]:
        """Fixed scores, and scores that run off as a slope at infinity or a boundary nears 0."""
        rates = [
            readable(slope) for side in (1, -1) if (slope := self._survey.far(side, 1)) is not None
        ]
        edges = (*self._sample.conditions, *self._survey.family.range.conditions)
        gaps = [edge.args for edge in edges if edge.op in expr.RELATIONS]
        rates += [a if b == expr.ZERO else a - b for a, b in gaps]
        fixed = [expr.num(side * size) for size in (1, 4, 64) for side in (1, -1)]
        moving = [size / rate for rate, size in product(rates, fixed)]
        moving += [size * (1 + rate**2) / rate for rate, size in product(rates, fixed)]
        return [*fixed, *moving]

    def matched(self) -> Iterator[Matched | MatchedFar]:
        sample, mirrored = self._sample, at_least(self._right, self._left)
        scores = [s for s in (expr.ZERO, *self._marks) if np.all(sample.of(s) <= 0)]
        if np.all(at_least(self._right, self._loss(expr.ZERO))):
            yield Matched(expr.ONE, expr.ZERO, (0,))
        if np.all(mirrored):
            yield Matched(expr.ONE, expr.ZERO, (1,))
        for score in scores:
            form = ZERO if score == expr.ZERO else self._survey.marks[self._marks.index(score)]
            own = self._survey.value(form), self._survey.value(-form)
            for eta in self._ties(*own, kink=score == expr.ZERO):
                weight = sample.of(eta)
                risk = weight * self._loss(score) + (1 - weight) * self._loss(-score)
                beaten = at_least(weight * self._right + (1 - weight) * self._left, risk)
                if np.all(beaten | mirrored):
                    yield Matched(eta, score, (0,) if np.all(beaten) else (0, 1))
        low, high = self._survey.far(-1), self._survey.far(1)
        if low is None:
            return
        for eta in self._ties(low, high):
            risk = readable(low)
            if high is not None and eta != expr.ONE:
                risk = eta * risk + (1 - eta) * readable(high)
            weight = sample.of(eta)
            if np.all(at_least(weight * self._right + (1 - weight) * self._left, sample.of(risk))):
                yield MatchedFar(eta, risk)

    def _ties(self, right: Form | None, left: Form | None, kink: bool = False) -> list[Expr]:
        """1, and each η > ½ at which a score with these two losses ties with a landmark."""
        survey = self._survey
        rivals = [(survey.value(mark), survey.value(-mark)) for mark in survey.marks]
        rivals.append((survey.far(1), survey.far(-1)))
        changes = []
        if survey.right and survey.left:
            rivals.append((survey.right.value, survey.left.value))
            if kink and survey.right.slope is not None and survey.left.slope is not None:
                changes.append((survey.right.slope, -survey.left.slope))
        if right is not None and left is not None:
            changes += [(a - right, b - left) for a, b in rivals if a is not None and b is not None]
        ties = [readable(b / (b - a)) for a, b in changes if not (b - a).is_zero]
        valid = [
            tie
            for tie in dict.fromkeys(ties)
            if np.all(((at := self._sample.of(tie)) > 0.5) & (at <= 1))
        ]
        soonest = [expr.apply("min", *valid)] if valid[1:] else []
        simple = [expr.num(Fraction(top, 2 * top - 2)) for top in (3, 9, 51)]
        return list(dict.fromkeys([expr.ONE, *valid, *soonest, *simple]))

    def levels(self) -> Iterator[Level | MirrorGains]:
        left = self._survey.left
        levels: list[Expr | None] = [None]
        if left and left.value is not None and left.value != self._survey.at_zero:
            levels.append(left.value.expr)
        for level in levels:
            height = self._loss(expr.ZERO) if level is None else self._sample.of(level)
            belows = list(islice(self._belows(level, height), 2))
            for (lead, rival), below in product(islice(self._leads(height), 2), belows):
                yield Level(level, below, lead, rival)
        if self._survey.smooth:
            yield from self._gains()

    def _gains(self) -> Iterator[MirrorGains]:
        """The gain over the mirror image starts as the slope at 0, and may end as a difference."""
        survey, sample = self._survey, self._sample
        high, low = survey.far(-1), survey.far(1)
        rates = [expr.ONE, survey.family.at(expr.num(-1)) - survey.family.at(expr.ONE)]
        rates += [readable(high - low)] if high is not None and low is not None else []
        for rate in (rate / divisor for divisor in (4, 256) for rate in rates[::-1]):
            size = sample.of(rate)
            if np.all(
                (size > 0) & at_least(self._left - self._right, size * np.fmin(1, sample.scores))
            ):
                yield MirrorGains(rate)
                return

    def _belows(
        self, level: Expr | None, height: np.ndarray
    ) -> Iterator[BySlope | ByScore | ByPieces]:
        survey = self._survey
        if survey.smooth and level is None and survey.right and survey.right.slope is not None:
            yield BySlope(readable(survey.right.slope))
        for score in (*self._marks, *self._beyond, *self._far_scores()):
            right, left = self._loss(score), self._loss(-score)
            if np.all(exceeds(height, right) & at_least(2 * height, right + left)):
                yield ByScore(score)
                break
        if survey.falls_faster and not survey.smooth and survey.right and survey.left:
            sizes = [mark for mark in self._marks if np.all(self._sample.of(mark) > 0)]
            reach = expr.apply("min", 1, *sizes) if sizes else expr.ONE
            yield ByPieces(survey.right.piece.expr, survey.left.piece.expr, reach)

    def _leads(self, height: np.ndarray) -> Iterator[tuple[Expr | None, Expr | None]]:
        """By how much the scores ≤ 0 that stay below the level are beaten, and by which rival."""
        survey, at_zero = self._survey, self._loss(expr.ZERO)
        own, mirror = (np.hstack([at_zero, losses]) for losses in (self._left, self._right))
        high = at_least(own, height)
        if np.all(high):
            yield None, None
            return
        values = [survey.value(score) for score in (ZERO, *survey.marks)]
        values += [survey.far(1), survey.far(-1)]
        values += [side.value for side in (survey.right, survey.left) if side]
        known = [value for value in dict.fromkeys(values) if value is not None]
        leads = [ONE / 1024, *(a - b for a, b in product(known, repeat=2) if a != b)]
        for rival in (None, *self._marks):
            gain = own - mirror
            if rival is not None:
                right, left = self._loss(rival), self._loss(-rival)
                gain = np.fmax(gain, np.where(at_least(own + mirror, right + left), own - right, 0))
            for lead in sorted(leads, key=lambda lead: not lead.variables):
                size = self._sample.of(lead.expr)
                if np.all(exceeds(size, 0) & (high | at_least(gain, size))):
                    yield lead.expr, rival
                    break
