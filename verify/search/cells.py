"""A range of parameters cut into cells by the signs of some formulas, and short conditions for a
set of cells. This only proposes: a cell that is missed costs a proof, never its truth."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias, TypeVar

import numpy as np

from verify.search.multiclass.numeric import evaluate
from verify.search.reals import decide
from verify.search.reals.equations import solutions
from verify.search.reals.points import Point, has_sign
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import Rejected
from verify.trusted.expr import FALSE, RELATIONS, Expr, all_of, apply, num, var
from verify.trusted.kernel.obligation import Obligation
from verify.trusted.reals.check import truth_at
from verify.trusted.reals.constants import constant_form
from verify.trusted.reals.elementary import Evaluation, Oracle, constant_signs
from verify.trusted.reals.forms import Form, variable
from verify.trusted.reals.signs import ANY, NONZERO, Signs, only
from verify.trusted.solver import unsatisfiable

Member: TypeAlias = Mapping[str, Expr]
"""An exact value for each parameter."""
_Box: TypeAlias = dict[int, Signs]
"""The signs that are allowed to some of the boundaries, by their number."""
_Found = TypeVar("_Found")

_RELATION = {(-1,): "lt", (-1, 0): "le", (0,): "eq", (0, 1): "ge", (1,): "gt", (-1, 1): "ne"}
_WHOLE_VALUES = (2, 3, 4, 5, 8, 20, 100, 1000)
_SIMPLE = [
    num(Fraction(text))
    for text in [
        "1",
        "0",
        "2",
        "-1",
        "1/2",
        "3",
        "-2",
        "-1/2",
        "1/4",
        "3/4",
        "3/2",
        "-3",
        "10",
        "1/10",
        "-1/10",
        "-10",
    ]
]
_MOST_POINTS = 20_000
_EFFORT = 300
_MOST_CELLS = 150


def any_of(*conditions: Expr) -> Expr:
    return apply("or", *conditions) if conditions[1:] else conditions[0] if conditions else FALSE


def find_member(conditions: Sequence[Expr], whole: Collection[str] = ()) -> Member | None:
    """A simple point that meets the conditions, with whole numbers for the names in `whole`."""
    together = all_of(*conditions)
    if (simple := _on_grid(together, whole)) is not None:
        return simple
    problem = Obligation()
    problem.require(problem.write(to_term(together)))
    if unsatisfiable("\n".join(problem.commands)):
        return None
    names = sorted(set(whole) & together.variables)
    for values in product(_WHOLE_VALUES, repeat=len(names)):
        fixed = dict(zip(names, map(num, values), strict=True))
        found = decide(FALSE, [condition.substitute(fixed) for condition in conditions], _EFFORT)
        if found.verdict == "refuted":
            return {**fixed, **(found.witness or {})}
    return None


def _on_grid(condition: Expr, whole: Collection[str]) -> Member | None:
    """Among small fractions, and the constants that the condition compares with."""
    names = sorted(condition.variables)
    sides = [side for node in condition.walk() if node.op in RELATIONS for side in node.args]
    values = list(dict.fromkeys([*_SIMPLE, *(side for side in sides if not side.variables)]))
    axes = [list(map(num, _WHOLE_VALUES)) if name in whole else values for name in names]
    if math.prod(map(len, axes)) > _MOST_POINTS:
        return None
    floats = [[evaluate(value, {}) for value in axis] for axis in axes]
    grid = dict(zip(names, np.meshgrid(*floats, indexing="ij"), strict=True))
    for places in sorted(np.argwhere(evaluate(condition, grid)).tolist(), key=sum)[:3]:
        member = {name: axis[k] for name, axis, k in zip(names, axes, places, strict=True)}
        if holds_at(condition, member):
            return member
    return None


def holds_at(condition: Expr, member: Member) -> bool:
    """False also where it is undefined, or too close to call."""
    with suppress(Rejected):
        return truth_at(condition, member) is True
    return False


@dataclass(frozen=True)
class Boundary:
    """Two sides to compare, as a reader would write them."""

    left: Expr
    right: Expr

    def where(self, signs: Signs) -> Expr:
        return apply(_RELATION[tuple(sorted(signs))], self.left, self.right)


@dataclass(frozen=True, eq=False)
class Cell:
    signs: tuple[int | None, ...]
    """Of each boundary, with None where that is undefined."""
    member: Member


class Partition:
    """The cells of a range, which grow finer with each formula that it is divided by."""

    def __init__(self, conditions: Sequence[Expr], member: Member, whole: Collection[str] = ()):
        self.conditions, self.whole = tuple(conditions), whole
        self.boundaries: list[Boundary] = []
        self.cells = [Cell((), member)]
        self._seen: set[Form | Boundary] = set()

    def examine(self, question: Callable[[Point, Oracle], _Found]) -> dict[Cell, _Found]:
        """The answer on each cell, after dividing by each form whose sign the question asks."""
        answers: dict[frozenset[tuple[str, Expr]], _Found] = {}
        while waiting := [c for c in self.cells if frozenset(c.member.items()) not in answers]:
            asked: dict[Form, None] = {}
            for cell in waiting:
                point = {name: constant_form(value) for name, value in cell.member.items()}
                found = question(point, partial(_sign, point, asked))
                answers[frozenset(cell.member.items())] = found
            for form in asked:
                self.divide(form)
        return {cell: answers[frozenset(cell.member.items())] for cell in self.cells}

    def divide_by(self, conditions: Iterable[Expr]) -> None:
        """So that each comparison in these conditions has one truth value on a cell."""
        comparisons = [node for node in all_of(*conditions).walk() if node.op in RELATIONS]

        def compare(_: Point, oracle: Oracle) -> None:
            for comparison in comparisons:
                with suppress(Rejected):
                    Evaluation(oracle).truth(comparison)

        self.examine(compare)

    def divide(self, form: Form) -> None:
        """So that the form has one sign on each cell."""
        if form.variables and form not in self._seen:
            self._seen.add(form)
            for boundary in _boundaries(form, self.whole):
                if boundary not in self._seen and len(self.cells) < _MOST_CELLS:
                    self._seen.add(boundary)
                    self._cut(boundary)

    def _cut(self, boundary: Boundary) -> None:
        cells = []
        for cell in self.cells:
            within = [*self.conditions, *self._literals(_box(cell))]
            sides = {sign: boundary.where(only(sign)) for sign in (1, 0, -1)}
            own = next((s for s, side in sides.items() if holds_at(side, cell.member)), None)
            members = {
                sign: cell.member if sign == own else find_member([*within, side], self.whole)
                for sign, side in sides.items()
            }
            found = [Cell((*cell.signs, s), m) for s, m in members.items() if m is not None]
            cells += found or [Cell((*cell.signs, None), cell.member)]
        if len({cell.signs[-1] for cell in cells}) > 1:
            self.boundaries.append(boundary)
            self.cells = cells

    def conditions_of(self, cell: Cell) -> list[Expr]:
        """Those that single out the cell within the range."""
        return self.cover([cell])[0][0]

    def inside(self, condition: Expr) -> list[Cell]:
        return [cell for cell in self.cells if holds_at(condition, cell.member)]

    def cover(
        self, cells: Collection[Cell], spare: Collection[Cell] = ()
    ) -> list[tuple[list[Expr], list[Cell]]]:
        """A few short conjunctions that hold on these cells, each with those that it holds on.

        They hold on no other cell, unless it is `spare`.
        """
        barred = [cell for cell in self.cells if cell not in cells and cell not in spare]
        boxes = [self._widest(cell, barred, cells, step) for cell in cells for step in (-1, 1)]
        chosen, left = [], list(cells)
        while left:
            box = max(boxes, key=lambda box: (len(_within(box, left)), -len(box)))
            chosen.append(box)
            left = [cell for cell in left if not _within(box, [cell])]
        for box in list(chosen):
            others = [other for other in chosen if other is not box]
            if all(any(_within(other, [cell]) for other in others) for cell in cells):
                chosen = others
        return [(self._literals(box), _within(box, cells)) for box in sorted(chosen, key=len)]

    def describe(self, cells: Collection[Cell]) -> Expr:
        """A condition that holds on just these cells of the range."""
        return any_of(*(all_of(*literals) for literals, _ in self.cover(cells)))

    def _widest(self, cell: Cell, barred: list[Cell], wanted: Collection[Cell], step: int) -> _Box:
        box = _box(cell)
        for number in list(box)[::step]:
            if not _within(fewer := {k: v for k, v in box.items() if k != number}, barred):
                box = fewer
        for number, sign in product(list(box), (0, 1, -1)):
            wider = {**box, number: box[number] | {sign}}
            gains = len(_within(wider, wanted)) > len(_within(box, wanted))
            if gains and wider[number] != ANY and not _within(wider, barred):
                box = wider
        return box

    def _literals(self, box: _Box) -> list[Expr]:
        literals = [self.boundaries[number].where(signs) for number, signs in box.items()]
        if all(
            literal.args[0].op == "var" and not literal.args[1].variables for literal in literals
        ):
            literals.sort(key=lambda literal: (literal.args[0].name, literal.op in ("lt", "le")))
        return literals


def _box(cell: Cell) -> _Box:
    return {number: only(sign) for number, sign in enumerate(cell.signs) if sign is not None}


def _within(box: _Box, cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if all(cell.signs[k] in signs for k, signs in box.items())]


def _sign(point: Point, asked: dict[Form, None], form: Form) -> Signs:
    if not form.variables or not form.variables <= point.keys():
        return constant_signs(form)
    asked[form] = None
    return next((only(sign) for sign in (1, -1, 0) if has_sign(form, point, only(sign))), ANY)


def _boundaries(form: Form, whole: Collection[str]) -> Iterable[Boundary]:
    """Where the form's factors vanish, solved for a parameter if that reads better."""
    _, monomial, powers = form.factors
    atoms = [atom**1 for atom, _ in monomial if atom.kind not in ("exp", "root")]
    for factor in filter(lambda f: f.variables, atoms + [base for base, _ in powers]):
        names = sorted(factor.variables, key=lambda name: (name in whole, name))
        free = [name for name in names if name not in whole] or names
        plain = all(atom.kind == "var" for atom in factor.atoms)
        roots = []
        if len(free) == 1 or not plain:
            affine = [name for name in free if factor.affine(name)][:1]
            with suppress(Rejected):
                roots = [
                    (n, r) for n in affine or free for r in solutions(factor, n, constant_signs)
                ]
        for name, root in roots:
            yield from _boundaries(root.denominator, whole) if root.variables else ()
            simple = not root.variables or len(free) == 1 or not _is_polynomial(root.numerator)
            yield Boundary(var(name), root.expr) if simple else _sides(variable(name) - root)
        if not roots and constant_signs(factor) >= NONZERO:
            yield _sides(factor)


def _is_polynomial(form: Form) -> bool:
    return all(atom.kind == "var" for atom in form.atoms)


def _sides(form: Form) -> Boundary:
    """With no minus sign on either side, and the larger side on the left."""
    terms = (form.numerator * math.lcm(*(int(c.q) for c in form.top.values()))).top
    sides = [Form({k: abs(c) for k, c in terms.items() if c * sign > 0}) for sign in (1, -1)]
    left, right = sorted(sides, key=lambda side: (-len(side.variables), str(side.expr)))
    return Boundary(left.expr, right.expr)
