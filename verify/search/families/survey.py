"""The landmarks of a loss on one cell of its parameters: its pieces around 0, the scores at which
it breaks or turns, and its limits.

They are found at one member, as formulas in the parameters. Each sign that they depend on is asked
of the oracle, and so becomes a boundary between cells.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise, product
from typing import TypeVar

from verify.search.families.family import Family
from verify.search.reals.equations import solutions
from verify.search.reals.points import Point, between, has_sign, to_rational, value_at
from verify.trusted.errors import Rejected
from verify.trusted.reals.elementary import Evaluation, Oracle, Undefined, substitute
from verify.trusted.reals.forms import ONE, ZERO, Form, lift
from verify.trusted.reals.limits import eventual_signs, form_limit
from verify.trusted.reals.signs import ANY, NULL, Signs, multiply, only

_Found = TypeVar("_Found")
_MOST_MARKS = 8


def attempted(search: Callable[[], _Found]) -> _Found | None:
    with suppress(Rejected, ZeroDivisionError):
        return search()
    return None


@dataclass(frozen=True)
class Side:
    """The loss just to one side of 0. A limit that is infinite, or was not found, is None."""

    piece: Form
    value: Form | None
    slope: Form | None


class Survey:
    def __init__(self, family: Family, point: Point, oracle: Oracle) -> None:
        self.family, self.point, self.oracle = family, point, oracle
        self._x = family.margin
        self.undefined_at: Form | None = None
        self.at_zero = self.value(ZERO)
        self.right, self.left = (attempted(partial(self._side, side)) for side in (1, -1))
        self.smooth = self.falls_faster = False
        if self.at_zero is not None and self.right and self.left:
            self._compare_sides(self.at_zero, self.right, self.left)

    def _compare_sides(self, at_zero: Form, right: Side, left: Side) -> None:
        if right.value is None or left.value is None:
            return
        jumps = [
            self.oracle(side.value - at_zero) for side in (right, left) if side.value is not None
        ]
        self.oracle(right.value + left.value - 2 * at_zero)
        self.oracle(right.value - left.value)
        if right.slope is not None and left.slope is not None:
            falls, bends = self.oracle(right.slope), self.oracle(right.slope - left.slope)
            self.smooth = jumps == [NULL, NULL] and bends == NULL and falls != NULL
            self.falls_faster = falls == only(-1) and 1 not in bends

    def value(self, score: Form) -> Form | None:
        """φ at a score that is a formula in the parameters."""
        try:
            return Evaluation(self.oracle, {self._x: score}).form(self.family.loss)
        except Undefined:
            self.undefined_at = self.undefined_at or score
        except Rejected:
            pass
        return None

    def position(self, score: Form) -> Fraction | None:
        """Roughly where it lies for this member."""
        return (
            Fraction(0)
            if has_sign(score, self.point, NULL)
            else to_rational(value_at(score, self.point, 60))
        )

    def _side(self, side: int) -> Side:
        piece = self._piece_near(ZERO, side)
        value, slope = (
            attempted(partial(self._limit, form, ZERO, side))
            for form in (piece, piece.derivative(self._x))
        )
        return Side(piece, *(v if isinstance(v, Form) else None for v in (value, slope)))

    def _piece_near(self, score: Form | None, side: int) -> Form:
        return Evaluation(partial(self._sign_near, score, side)).form(self.family.loss)

    def _limit(self, form: Form, score: Form | None, side: int) -> Form | float:
        if score is not None:
            with suppress(Rejected, ZeroDivisionError):
                return substitute(form, self._x, score, self.oracle)
        return form_limit(form, self._x, score, side, self.oracle)

    def _sign_near(self, score: Form | None, side: int, form: Form, order: int = 0) -> Signs:
        if self._x not in form.variables:
            return self.oracle(form)
        limit = attempted(partial(self._limit, form, score, side))
        if isinstance(limit, float):
            return only(int(math.copysign(1, limit)))
        if limit is not None and (signs := self.oracle(limit)) != NULL:
            return signs
        if limit is not None and score is not None and order < 3:
            slope = form.derivative(self._x)
            return multiply(only(side), self._sign_near(score, side, slope, order + 1))
        for name, value in self.point.items():
            form = substitute(form, name, value, partial(self._sign_at, Fraction(side), None))
        return eventual_signs(form, self._x, score, side)

    def _sign_at(self, score: Fraction, gaps: dict[Form, None] | None, form: Form) -> Signs:
        if gaps is not None and self._x in form.variables:
            gaps[form] = None
        return self.sign_at({self._x: lift(score)}, form)

    def sign_at(self, values: Point, form: Form) -> Signs:
        """For this member alone, with values for the other variables."""
        point = {**self.point, **values}
        return next((only(s) for s in (1, -1, 0) if has_sign(form, point, only(s))), ANY)

    @cached_property
    def pieces(self) -> dict[Form, Fraction]:
        """The formula of each piece, with a score in it."""
        return self._walk[0]

    @cached_property
    def marks(self) -> list[Form]:
        """Where pieces meet or a piece turns, with the mirror images, nearest to 0 first."""
        pieces, found = self._walk
        marks = dict(found)
        for piece, inside in pieces.items():
            for turn, place in self._roots(piece.derivative(self._x), inside).items():
                if self._piece_at(place, None) == piece:
                    marks.setdefault(turn, place)
        ordered = sorted(marks.items(), key=lambda mark: abs(mark[1]))[:_MOST_MARKS]
        return list(
            dict.fromkeys(m * s * (-1 if p < 0 else 1) for m, p in ordered for s in (1, -1))
        )

    @cached_property
    def _walk(self) -> tuple[dict[Form, Fraction], dict[Form, Fraction]]:
        """Look between the breaks that are known, until no look finds another."""
        pieces: dict[Form, Fraction] = {}
        breaks: dict[Form, Fraction] = {}
        looked: dict[Fraction, Form | None] = {}
        for _ in range(_MOST_MARKS):
            ends = [None, *sorted({Fraction(0), *breaks.values()}), None]
            places = [between(low, high) for low, high in pairwise(ends)]
            if looked.keys() >= set(places):
                break
            for place in (place for place in places if place not in looked):
                gaps: dict[Form, None] = {}
                looked[place] = piece = self._piece_at(place, gaps)
                if piece is not None:
                    pieces.setdefault(piece, place)
                for gap in gaps:
                    breaks |= self._roots(gap, place)
        turns = {
            end
            for end, pair in zip(ends[1:], pairwise(places), strict=False)
            if looked.get(pair[0]) != looked.get(pair[1]) or self._is_isolated(end, looked[pair[0]])
        }
        return pieces, {score: place for score, place in breaks.items() if place in turns}

    def _is_isolated(self, place: Fraction | None, around: Form | None) -> bool:
        return place is not None and self._piece_at(place, None) != around

    def _piece_at(self, place: Fraction, gaps: dict[Form, None] | None) -> Form | None:
        evaluation = Evaluation(partial(self._sign_at, place, gaps))
        return attempted(partial(evaluation.form, self.family.loss))

    def _roots(self, form: Form, near: Fraction) -> dict[Form, Fraction]:
        found = attempted(partial(solutions, form, self._x, partial(self._sign_at, near, None)))
        places = {root: attempted(partial(self.position, root)) for root in found or ()}
        return {root: place for root, place in places.items() if place is not None}

    def far(self, side: int, order: int = 0) -> Form | None:
        """The limit of φ, or of a derivative, at +∞ or −∞, if it is finite."""

        def limit() -> Form | float:
            piece = self._piece_near(None, side)
            return self._limit(piece.derivative(self._x) if order else piece, None, side)

        return found if isinstance(found := attempted(limit), Form) else None

    def compare_bends(self) -> None:
        """Ask which way each piece bends near 0 and far out, and which way each kink turns."""
        for score, side in product((ZERO, None, *self.marks), (1, -1)):
            with suppress(Rejected):
                slope = self._piece_near(score, side).derivative(self._x)
                bend = slope.derivative(self._x)
                for factor, _ in () if bend.is_zero else bend.factors.powers:
                    self._sign_near(score, side, factor)
                if score is not None:
                    other = self._piece_near(score, -side).derivative(self._x)
                    self._sign_near(score, side, slope - other)

    def compare_marks(self) -> None:
        """Ask which landmarks lose least at η = 1 and at η = ½, and whether any is below 0."""
        pairs = [(self.value(score), self.value(-score)) for score in (ZERO, *self.marks)]
        pairs += [(self.far(1), self.far(-1)), (self.far(-1), self.far(1))]
        ones = list(dict.fromkeys(right for right, _ in pairs if right is not None))
        halves = list(dict.fromkeys(a + b for a, b in pairs if a is not None and b is not None))
        for form in (*self.marks, *ones, *(self.far(side, 1) or ONE for side in (1, -1))):
            self.oracle(form)
        for values in (ones, halves):
            ranked = [(place, v) for v in values if (place := self.position(v)) is not None]
            for _, value in ranked:
                self.oracle(value - min(ranked, key=lambda pair: pair[0])[1])
