"""For which parameters, and which numbers of classes, a multiclass loss is calibrated.

A member that is still open is tried with each argument that fits a form of the loss. The first
that works is proved under the widest condition that it suggests, and the range is cut there.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import chain

import numpy as np

from verify.search.calculus.assumptions import Assumptions, relieved, rewritten
from verify.search.cells import Cell, find_member, holds_at
from verify.search.classes import margins, separable
from verify.search.classes.family import CLASSES, Family, as_read
from verify.search.classes.guards import guard
from verify.search.classes.landmarks import Survey
from verify.search.classes.members import Values, crowd, value
from verify.search.classes.regret import RegretBound, logarithmic_bound
from verify.search.classes.shapes import Shape, recognisers
from verify.search.classes.steps import Argument
from verify.search.families.arguments import undefined
from verify.search.regions import Part, Regions, regions
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import eq, lam
from verify.search.targets.steps import cited
from verify.search.theory import definition
from verify.search.workspace import Workspace
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

_MOST_MEMBERS = 24
_MOST_FAILURES = 3
"""Of proofs, for one member."""
_SHARE = 1 / 3
"""Of the time limit, for one proof."""


@dataclass(frozen=True)
class Findings:
    calibrated: Regions
    """For some prediction rule."""
    argmax: Regions
    bounds: tuple[RegretBound, ...]


def decide_family(family: Family, workspace: Workspace) -> Findings:
    search = _Search(family, workspace)
    workspace.attempt(search.run, 3 / 4)
    # If the time runs out while the parts are joined, the first that fails still answers no.
    first = sorted(search.parts, key=lambda part: not part.witness)[:1]
    calibrated = workspace.attempt(partial(_joined, family, search.parts))
    argmax = workspace.attempt(
        partial(regions, family.range, family.argmax_calibrated, search.argmax)
    )
    return Findings(
        regions(family.range, family.calibrated, first) if calibrated is None else calibrated,
        regions(family.range, family.argmax_calibrated, []) if argmax is None else argmax,
        tuple(search.bounds),
    )


def _joined(family: Family, parts: Sequence[Part]) -> Regions:
    # A region is written with the boundaries that come first, so the plainest do.
    parts = sorted(
        parts,
        key=lambda part: max(
            len(node.variables) for node in part.condition.walk() if node.op != "and"
        ),
    )
    return regions(family.range, family.calibrated, parts, _undefined(family, parts))


def _undefined(family: Family, parts: Sequence[Part]) -> list[Part]:
    """The members that have no value even where all scores are 0."""
    classes = expr.var("K") if family.classes is None else expr.num(family.classes)

    def at_origin(node: expr.Expr) -> expr.Expr:
        if node.op in ("sum_all", "sum_others"):
            return (classes if node.op == "sum_all" else classes - 1) * node.args[0]
        if node.op in expr.REDUCTIONS:
            return node.args[0]
        return expr.ZERO if node.op == "score" else classes if node == expr.var("K") else node

    gap = undefined(family.formula.rewrite(at_origin))
    others = [~part.condition for part in parts]
    if find_member([*family.range.conditions, *others, gap], family.range.whole) is None:
        return []
    return [Part(gap, rules.assume(to_term(gap)), "it is undefined where all scores are 0")]


_ARGUMENTS = {
    "separable": separable.arguments,
    "mixture": margins.mixture,
    "penalised": margins.penalised,
    "pairwise": margins.pairwise,
    "maximum": margins.maximum,
    "pair": margins.pair,
}


def _recognised(recognise: Callable[[], Shape]) -> Shape | None:
    with suppress(Rejected):
        return recognise()
    return None


class _Search:
    def __init__(self, family: Family, workspace: Workspace) -> None:
        self._family, self._workspace = family, workspace
        self._partition = family.range.partition()
        self._forms = [
            cache(partial(_recognised, recognise))
            for loss in (family, family.mirror)
            for recognise in recognisers(loss)
        ]
        self._reductions: dict[Shape, Theorem | None] = {}
        self._failed: set[object] = set()
        self.parts: list[Part] = []
        self.argmax: list[Part] = []
        self.bounds: list[RegretBound] = []

    def run(self) -> None:
        tried: list[object] = []
        self._partition.divide_by(self._family.range.conditions)
        refinements = iter(self._refinements())
        while len(tried) < _MOST_MEMBERS:
            cells = [cell for cell in self._partition.cells if self._is_open(cell)]
            # A member inside a cell suggests a wider condition than one on its boundary.
            cells.sort(key=lambda cell: cell.signs.count(0))
            candidates = chain(cells, (other for cell in cells for other in self._others(cell)))
            if cell := next((cell for cell in candidates if cell.member not in tried), None):
                tried.append(cell.member)
                self._settle(cell)
            elif cells and (conditions := next(refinements, None)):
                self._partition.divide_by(conditions)
            else:
                break

    def _refinements(self) -> list[list[expr.Expr]]:
        """Where to cut the range, once no member of an open cell is left to try."""
        names = [expr.var(name) for name in self._family.range.parameters if name != "K"]
        return [[name > at for name in names] for at in (0, 1) if names]

    def _crowd(self) -> Values:
        members = [cell.member for cell in self._partition.cells]
        return crowd(self._family.range, members, self._family.Psi)

    def _others(self, cell: Cell) -> Iterator[Cell]:
        """The cell with another member, of middling size, in case its own is a special one."""
        inside = expr.all_of(*self._family.range.conditions, *self._partition.conditions_of(cell))
        members = self._crowd()
        found: list[int] = (
            np.flatnonzero(value(to_term(inside), members)).tolist() if members else []
        )
        for n in sorted(found, key=lambda n: sum(abs(c[n]) for c in members.values()))[
            len(found) // 2 :
        ][:1]:
            member = {
                name.name: expr.num(Fraction(c[n]).limit_denominator(1000))
                for name, c in members.items()
            }
            if holds_at(inside, member):
                yield Cell(cell.signs, member)

    def _is_open(self, cell: Cell) -> bool:
        return not any(holds_at(part.condition, cell.member) for part in self.parts)

    def _surveys(self, cell: Cell) -> Iterator[Survey]:
        """First with all parameters free, then with those pinned that the cell leaves no room."""
        yield Survey(cell.member, {})
        sides = zip(self._partition.boundaries, cell.signs, strict=True)
        names = [
            b.left.name
            for b, sign in sides
            if sign == 0 and b.left.op == "var" and not b.right.variables
        ]
        if pinned := {variable(name): to_term(cell.member[name]) for name in names}:
            yield Survey(cell.member, pinned)

    def _settle(self, cell: Cell) -> None:
        failures = 0
        for survey in self._surveys(cell):
            for shape in filter(None, (form() for form in self._forms)):
                if not all(map(survey.holds, shape.needs)):
                    continue
                with suppress(Rejected):
                    for argument in _ARGUMENTS[shape.kind](shape.rewriter.family, shape, survey):
                        if self._generalise(shape, argument, survey, cell):
                            return
                        if (failures := failures + 1) == _MOST_FAILURES:
                            return

    def _generalise(self, shape: Shape, argument: Argument, survey: Survey, cell: Cell) -> bool:
        family = self._family
        home = next(other for other in self._partition.cells if other.signs == cell.signs)
        hypotheses = [
            *shape.needs,
            *argument.hints,
            *(h for step in argument.steps for h in step.hypotheses),
        ]
        others, own = self._crowd(), list(map(to_term, self._partition.conditions_of(home)))
        tries = [[], own]
        if argument.witness and not any(part.witness for part in self.parts):
            # One member that fails is enough to answer no.
            tries.append([eq(variable(name), to_term(at)) for name, at in cell.member.items()])
        for given in tries:
            conditions = guard(family, survey, others, hypotheses, given)
            if conditions is None:
                continue
            read = list(map(as_read, conditions))
            condition = expr.all_of(*(to_expr(shown) for shown, _ in read))
            key = (shape, *(step.instance.formula for step in argument.steps), condition)
            if key not in self._failed and holds_at(condition, cell.member):
                prove = partial(self._prove, shape, argument, survey, conditions)
                if found := self._workspace.attempt(prove, _SHARE):
                    steps = [step for _, own_steps in read for step in own_steps]
                    self._record(shape, argument, condition, relieved(found, *steps))
                    return True
                self._failed.add(key)
        return False

    def _prove(
        self, shape: Shape, argument: Argument, survey: Survey, conditions: Sequence[Term]
    ) -> Theorem:
        """⊢ the verdict for some rule ∧ that for argmax"""
        family = shape.rewriter.family
        known = self._family.known.assuming(*conditions)
        shown = argument.prove(family, known, survey)
        values = {"K": family.K, "C": family.C, "Psi": family.Psi, "Phi": shape.Phi}
        premises = family.natural, family.equivariant, self._reduction(shape, known), shown
        values |= {"D": shape.rewriter.domain, "q": shown.formula.args[-1].args[-1]}
        id = "multiclass.reduced-tie" if argument.witness else "multiclass.reduced-calibrated"
        if not argument.witness and not family.mirrored and shape.scores == "softmax":
            with suppress(Rejected):
                self._bound(shape, conditions, premises[2], shown)
        return known.apply(id, *premises, **values)

    def _bound(
        self, shape: Shape, conditions: Sequence[Term], reduces: Theorem, shown: Theorem
    ) -> None:
        condition = expr.all_of(*map(to_expr, conditions))
        known = self._family.known.assuming(*conditions)
        nonnegative = rules.conjunct(shown, shown.formula.args[0])
        if bound := logarithmic_bound(shape, condition, known, reduces, nonnegative):
            self.bounds.append(bound)

    def _reduction(self, shape: Shape, known: Assumptions) -> Theorem:
        """Proved once for the whole range, if the form holds throughout."""
        needs = [eq(CLASSES, 2)] if shape.rewriter.two and self._family.classes is None else []
        if shape not in self._reductions:
            self._reductions[shape] = None
            with suppress(Rejected):
                self._reductions[shape] = shape.reduces(self._family.known.assuming(*needs))
        if (theorem := self._reductions[shape]) is None:
            return shape.reduces(known)
        return relieved(theorem, *map(known.prove, needs))

    def _record(
        self, shape: Shape, argument: Argument, condition: expr.Expr, both: Theorem
    ) -> None:
        family = self._family
        some, argmax = (rules.conjunct(both, part) for part in both.formula.args)
        part = Part(condition, some, argument.reason, argument.witness)
        if shape.rewriter.family.mirrored:
            free = definition("unconstrained")
            which = eq(family.C, free) | eq(family.C, definition("sum_to_zero")(family.K))
            values = {"K": family.K, "C": family.C, "Psi": family.Psi}
            same = cited("multiclass.mirror", family.natural, rules.decide(which), **values)
            sets = variable("S·", same.formula.args[0].sort)
            verdict = definition("calibrated_set")(family.K, sets)
            some = rewritten(some, lam(sets, ~verdict if argument.witness else verdict), same)
            part = Part(condition, some, f"for the scores -f, {argument.reason}", argument.witness)
        else:
            self.argmax.append(replace(part, proof=argmax))
        self.parts.append(part)
        self._partition.divide_by([condition])
