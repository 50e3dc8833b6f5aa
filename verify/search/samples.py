"""From a sample size to a bound on the excess error of the empirical minimiser, and back.

Estimates choose the numbers. The answer is then a kernel theorem about just those numbers.
"""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from verify.search.answer import Answer, settled, undecided
from verify.search.calculus.assumptions import Assumptions
from verify.search.losses.forms import find_forms
from verify.search.losses.refine import Finding, Refiner
from verify.search.losses.session import LossSearch
from verify.search.losses.shape import find_convexity
from verify.search.losses.transform import tighten_psi
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import lam
from verify.search.theory import definition, theorem
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import TRUE, ZERO, Expr, num, piecewise, to_json
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, body_at, substitute, variable
from verify.trusted.losses.bridge import analysis
from verify.trusted.losses.forms import THETA, Forms, approaching
from verify.trusted.losses.numbers import at_most, bounds, finite_bounds, fraction, rational

LARGEST_SAMPLE = 10**30
_SMALLEST_ERROR = Fraction(1, 10**15)
_MESH_STEP = Fraction(1, 2**15)  # The checker compares ψ with a bound on intervals this short.
_GRID = 64  # intervals on either side of 0, at whose ends the loss is estimated
_ALLOWANCES = (0, Fraction(1, 100), Fraction(1, 10), 1)  # by which an estimate may be short


@dataclass(frozen=True)
class Setting:
    """What is known of the class, whose scores lie in [−bound, bound]. It has a size or a VC
    dimension."""

    confidence: Fraction
    bound: Fraction
    approximation: Fraction
    class_size: int | None
    vc_dimension: int | None


@dataclass(frozen=True)
class Guarantee:
    """The numbers are None unless the answer is yes."""

    answer: Answer
    samples: int | None = None
    excess_error: Fraction | None = None
    estimation_error: Fraction | None = None


class _OutOfReach(Exception):
    """The theorem gives nothing for these numbers. The message says why."""


def find_guarantee(
    loss: Expr, setting: Setting, samples: int | None, wanted: Fraction | None, workspace: Workspace
) -> Guarantee:
    """The least excess error of three digits for `samples`, or else the samples for `wanted`."""
    try:
        found = workspace.attempt(partial(_find, loss, setting, samples, wanted, workspace))
    except _OutOfReach as reason:
        return Guarantee(undecided(workspace.obstacle(str(reason))))
    return found or Guarantee(undecided(workspace.obstacle("no proof was found")))


def _find(
    loss: Expr, setting: Setting, samples: int | None, wanted: Fraction | None, workspace: Workspace
) -> Guarantee:
    margin = variable(min(loss.variables, default="x"))
    phi = lam(margin, to_term(loss))
    psi, rule = _Psi(to_expr(phi(margin)), workspace), _Rule(phi, setting)
    if samples is None:
        assert wanted is not None
        level = _rounded(psi.below(wanted), 6, math.floor)
        if level <= setting.approximation:
            raise _OutOfReach("ψ of that error is not shown to exceed the approximation error")
        samples = _least(lambda n: rule.needs(n) <= level, 1, LARGEST_SAMPLE + 1)
        if samples > LARGEST_SAMPLE:
            raise _OutOfReach(f"the bound needs more than {LARGEST_SAMPLE:.0e} samples")
    else:
        level = rule.needs(samples)
        wanted = _least_error(lambda error: psi.below(error) >= level)
    proof = rule.prove(samples, wanted, *psi.step(phi, wanted, level))
    estimation = _rounded(rule.needs(samples) - setting.approximation, 3, math.ceil)
    return Guarantee(settled(proof.formula, proof), samples, wanted, estimation)


def _rounded(value: Fraction, digits: int, direction: Callable[[Fraction], int]) -> Fraction:
    """To so many significant digits, up or down."""
    if not value:
        return value
    size = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    unit = Fraction(10) ** (size + 1 - digits)
    return direction(value / unit) * unit


def _least(enough: Callable[[int], bool], low: int, high: int) -> int:
    """The least number from low on that is enough, by bisection. High is taken to be."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle + 1, high)
    return high


def _least_error(enough: Callable[[Fraction], bool]) -> Fraction:
    top = Fraction(1)
    if not enough(Fraction(999, 1000)):
        raise _OutOfReach("no bound below 1 follows from these numbers")
    while top > _SMALLEST_ERROR and enough(top / 10):
        top /= 10
    return top * _least(lambda digits: enough(top * digits / 1000), 100, 1000) / 1000


def _enclosed(number: Term) -> tuple[Fraction, Fraction]:
    low, high = bounds(to_expr(number))
    if low is None or high is None:
        raise _OutOfReach("the loss is too large on the range of the scores")
    return fraction(low), fraction(high)


class _Psi:
    """Lower bounds on ψ at a point, from its closed form or else from the loss checker's mesh."""

    def __init__(self, loss: Expr, workspace: Workspace) -> None:
        self._search = LossSearch(loss, workspace)
        self._search.establish("convex", find_convexity, 1 / 6)
        self._search.establish("forms", find_forms, 1 / 6)
        self._forms: Forms | None = self._search.known("forms")
        if self._forms is None:
            # Without a finding of convexity, the mesh is refined as the checker will need it.
            self._search = LossSearch(loss, workspace)
        if self._search.refiner is None:
            raise _OutOfReach("the loss is not shown to be defined and at least 0")
        self._refiner = self._search.refiner

    def below(self, theta: Fraction) -> Fraction:
        if self._forms is not None:
            piece = next(piece for piece in self._forms.psi if at_most(num(theta), piece.high))
            return fraction(finite_bounds(approaching(piece, THETA, num(theta)))[0])
        if theta <= _MESH_STEP:
            return Fraction(0)
        point, width = rational(theta - _MESH_STEP), self._refiner.scale / 16
        while True:
            low, high = tighten_psi(self._refiner, point, width)
            if (high - low) * 500 <= high or width < self._refiner.scale / 10**12:
                return fraction(low)
            width = min(width, high) / 8

    def step(self, phi: Term, theta: Fraction, level: Fraction) -> tuple[Term, list[Theorem]]:
        """The function that is `level` from θ on, and that φ is a loss whose ψ is above it."""
        name = variable(THETA.name)
        step = lam(name, to_term(piecewise((num(level), num(theta) <= THETA), (ZERO, TRUE))))
        finding = {"rule": "proof", "bound": to_json(to_expr(step(name)))}

        def proofs(refiner: Refiner) -> Iterator[Finding]:
            if self._forms is not None:
                yield {**finding, "trial": "closed"}
            else:
                yield {**finding, "trial": {"speed": "1"}, "mesh": refiner.mesh.to_json()}

        if (fact := self._search.establish("bound", proofs)) is None:
            raise _OutOfReach(f"ψ({theta}) is not shown to reach {float(level):g}")
        certificate = self._search.certificate_of("convex", "forms", "bound")
        shown = definition("loss")(phi) & definition("psi_at_least")(phi, step)
        checked = analysis(shown, json.dumps(certificate, sort_keys=True))
        applied = [rules.cite(id, theorem(id).statement) for id in fact.theorems]
        return step, [rules.decide(part, checked, *applied) for part in shown.args]


class _Rule:
    """The built-in theorem for this kind of class, with proved constants of the loss."""

    def __init__(self, phi: Term, setting: Setting) -> None:
        kind = "vc" if setting.class_size is None else "finite"
        self._claim, self._known = theorem(f"sample.{kind}-guarantee"), Assumptions()
        self._values: dict[str, TermLike] = {
            "phi": phi,
            "delta": 1 - setting.confidence,
            "B": setting.bound,
            "a": setting.approximation,
            "N": setting.class_size or 0,
            "d": setting.vc_dimension or 0,
        }
        self._facts: list[Theorem] = []
        self._general = reduce(body_at, self._claim.variables, self._claim.statement).args[0].args
        points = [setting.bound * place / _GRID for place in range(-_GRID, _GRID + 1)]
        values = [_enclosed(phi(point)) for point in points]
        self._constant("c", max(high for _, high in values), "bounded")
        if kind == "vc":
            self._constant("b", min(low for low, _ in values), "bounded", side=-1)
            short = setting.bound / 10**9
            chords = [*pairwise(points), *((t, t + short) for t in points[:-1])]
            chords.append((points[-1] - short, points[-1]))
            slopes = (_enclosed(abs(phi(t) - phi(s)) / (t - s))[1] for s, t in chords)
            self._constant("L", max(slopes), "Lipschitz")

    def _constant(self, name: str, estimate: Fraction, words: str, side: int = 1) -> None:
        """Keep the first of a few numbers, from the estimate outwards, at which what the theorem
        asks of this constant on the range of the scores is proved."""
        for allowance in _ALLOWANCES:
            value = side * _rounded(estimate * (side + allowance), 4, math.ceil)
            asked = zip(self._general, self._hypotheses(**{name: value}), strict=True)
            with suppress(Rejected):
                self._facts += [
                    self._known.prove(instance)
                    for general, instance in asked
                    if general.op == "forall" and variable(name).free <= general.free
                ]
                self._values[name] = value
                return
        raise _OutOfReach(f"the loss is not shown to be {words} on the range of the scores")

    def _hypotheses(self, **more: TermLike) -> list[Term]:
        values = {**self._values, **more}
        known = {v: as_term(values[v.name]) for v in self._claim.variables if v.name in values}
        return [substitute(hypothesis, known) for hypothesis in self._general]

    def needs(self, samples: int) -> Fraction:
        """What ψ must reach: a little over the approximation error plus the estimation error."""
        total = self._hypotheses(n=samples)[-1].args[0]
        return _rounded(_enclosed(total)[1] * (1 + Fraction(1, 10**9)), 8, math.ceil)

    def prove(self, samples: int, error: Fraction, step: Term, facts: list[Theorem]) -> Theorem:
        more: dict[str, TermLike] = {"n": samples, "e": error, "g": step}
        facts = [*facts, *self._facts, _natural(samples)]
        known = {fact.formula for fact in facts}
        *plain, _ = (part for part in self._hypotheses(**more) if part not in known)
        unit = rules.unfold(definition("unit")(error))
        facts += [rules.decide(part, unit) for part in plain]
        values: dict[str, Any] = {**self._values, **more}
        return self._known.apply(self._claim.id, *facts, **values)


def _natural(number: int) -> Theorem:
    """⊢ it is a natural number: by doubling, and adding 1."""
    known, goal = Assumptions(), definition("natural")(number)
    if number == 0:
        return known.apply("analysis.natural-zero")
    if number % 2:
        found = known.apply("analysis.natural-successor", _natural(number - 1), n=number - 1)
    else:
        half = _natural(number // 2)
        found = known.apply("analysis.natural-sum", half, m=number // 2, n=number // 2)
    return rules.decide(goal, found)
