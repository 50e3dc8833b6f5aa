"""Prove that no scores have a lower risk than the limit along a ray, for one distribution.

Each curved part of the risk is replaced by its tangent at the ray: first the logarithms of sums,
by Gibbs's inequality, and then the functions of one inner term, by the inequality prover. What is
left is linear, or piecewise linear, or goes to the prover as it is.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from verify.search.calculus.algebra import ONE, ZERO, differentiate
from verify.search.tactics.elementary import log
from verify.search.tactics.language import eq
from verify.search.targets.smooth import numeric, ranges, shapes
from verify.search.targets.smooth.bounds import at_scores
from verify.search.targets.smooth.charts import Chart, total
from verify.search.targets.smooth.links import Softmax
from verify.search.targets.smooth.rays import Ray, exact, finite_limit
from verify.search.targets.smooth.reasoning import (
    attempt,
    either,
    elementary,
    lemma,
    linear,
    polynomial,
    scaled,
)
from verify.search.targets.smooth.shapes import ARGUMENT
from verify.search.targets.steps import cited, dot
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, substitute

_Weighted: TypeAlias = dict[Term, Term]
"""The coefficient of each atom, which may be any constant."""

_ROUNDS = 4


def prove_floor(charts: Sequence[Chart], p: Sequence[Fraction], ray: Ray, floor: Term) -> Theorem:
    """⊢ floor ≤ the risk as typed, assuming the constraints. Or Rejected."""
    risk = dot(p, charts[0].surrogate.losses)
    for whole in (False, True):
        for chart in charts[:: -1 if whole else 1]:
            with suppress(Rejected):
                found = at_scores(
                    chart, _Tangents(chart, ray).above(dot(p, chart.losses), floor, whole)
                )
                return linear(floor <= risk, found, *chart.same)
    raise Rejected("the scores were not proved optimal")


def _weighted(term: Term, factor: Term = ONE) -> _Weighted:
    found: _Weighted = {}
    for atom, weight in shapes.combination(term).items():
        first, last = (atom.args or (atom,))[0], (atom.args or (atom,))[-1]
        if not atom.free:
            parts = {ONE: factor * weight * atom}
        elif atom.op in ("*", "/") and not last.free:
            parts = _weighted(first, factor * weight * (last if atom.op == "*" else 1 / last))
        elif atom.op == "*" and not first.free:
            parts = _weighted(last, factor * weight * first)
        else:
            parts = {atom: factor * weight}
        found |= {part: found.get(part, ZERO) + own for part, own in parts.items()}
    return found


def _sum(parts: _Weighted) -> Term:
    return total([weight if atom == ONE else weight * atom for atom, weight in parts.items()])


class _Tangents:
    def __init__(self, chart: Chart, ray: Ray) -> None:
        self._chart, self._domain = chart, [*map(rules.assume, chart.domain)]
        scores = dict(zip(chart.surrogate.scores, ray.scores, strict=True))
        self._along = {name: substitute(formula, scores) for name, formula in chart.link.items()}
        self._ranges = ranges.Ranges(self._domain)

    def above(self, risk: Term, floor: Term, whole: bool) -> Theorem:
        """⊢ floor ≤ risk. Only if `whole` is a rest that is still curved given to the prover."""
        steps, rest = [], risk
        for _ in range(_ROUNDS):
            found = _weighted(rest)
            parts = {atom: w for atom, weight in found.items() if (w := exact(weight)) != ZERO}
            steps.append(elementary(eq(rest, _sum(parts)), hiding=[*found]))
            rest = _sum(parts)
            if not (bounds := self._log_sums(parts) or self._functions(parts)):
                break
            kept = {
                atom: w for atom, w in parts.items() if not any(atom in used for used, _ in bounds)
            }
            lower = total([_sum(kept), *(bound.formula.args[0] for _, bound in bounds)])
            steps.append(linear(lower <= rest, *(bound for _, bound in bounds)))
            rest = lower
        else:
            raise Rejected("the risk is nested too deeply")
        varying = _sum({atom: w for atom, w in parts.items() if atom != ONE})
        if not whole and not all(map(shapes.is_piecewise_linear, parts)):
            raise Rejected("a part of the risk is not above its tangent")
        least = finite_limit(varying, self._along)
        if (numeric.values(varying - least, self._chart.points) < -1e-9).any():
            raise Rejected("the tangents fall below the risk at the ray")
        steps += [
            self._by_ranges(varying >= least) or either(varying >= least, *self._domain),
            elementary(floor <= least + parts.get(ONE, ZERO)),
        ]
        return linear(floor <= risk, *steps)

    def _by_ranges(self, goal: Term) -> Theorem | None:
        """By algebra, knowing only the range of each function of one variable."""
        found = [
            x for x in shapes.walk(goal) if shapes.is_atom(x) and shapes.core(x).op == "variable"
        ]
        parts = [x for x in found if not any(x != z and x in shapes.walk(z) for z in found)]
        if not any(node.op == "/" and node.args[1].free for node in shapes.walk(goal)):
            return None
        facts = [fact for part in parts for fact in self._ranges.known(part)]
        return attempt(lambda: polynomial(goal, *facts, hiding=parts))

    def _log_sums(self, parts: _Weighted) -> list[tuple[_Weighted, Theorem]]:
        return [
            ({atom: weight}, scaled(elementary(weight >= 0), self._gibbs(atom, terms)))
            for atom, weight in parts.items()
            if (terms := shapes.log_sum(atom))
            and shapes.core(atom) == atom.args[1]
            and numeric.value(weight) > 0
        ]

    def _gibbs(self, atom: Term, terms: shapes.Combination) -> Theorem:
        """⊢ its tangent plane ≤ the logarithm of a sum."""
        whole = atom.args[1]
        powers = {part: ZERO if part == ONE else part.args[1] for part in terms}
        signs = [cited("analysis.exp-positive", t=power) for power in powers.values()]
        plane, facts = [], []
        for part, weight in terms.items():
            term = weight * part
            if (share := finite_limit(term / whole, self._along)) == ZERO:
                facts.append(elementary(as_term(0) <= term / whole, hiding=[*powers.values()]))
            else:
                plane.append(share * powers[part] + share * log(as_term(weight) / share))
                positive = elementary(share > 0)
                facts.append(
                    lemma("targets.log-sum-term", *signs, positive, a=term, b=whole, w=share)
                )
        slack = total([fact.formula.args[1] - fact.formula.args[0] for fact in facts])
        same = elementary(eq(atom - total(plane), slack), hiding=[*powers.values()])
        return linear(total(plane) <= atom, same, *facts)

    def _functions(self, parts: _Weighted) -> list[tuple[_Weighted, Theorem]]:
        groups: dict[Term, _Weighted] = {}
        for atom, weight in parts.items():
            if atom.free and not (_is_plain(atom, weight) and atom.op != "variable"):
                groups.setdefault(shapes.core(atom), {})[atom] = weight
        price, found = self._price(groups), []
        for inner, group in groups.items():
            if list(group) != [inner]:
                shared = inner.op == "variable" and price is not None and inner in self._shares
                with suppress(Rejected):
                    found.append(
                        (group, self._tangent(inner, _sum(group), price if shared else None))
                    )
        return found

    @property
    def _shares(self) -> list[Term]:
        return (
            self._chart.shares
            if isinstance(self._chart, Softmax) and self._chart.variables[1:]
            else []
        )

    def _price(self, groups: dict[Term, _Weighted]) -> Term | None:
        """Shares that add up to 1 have one slope at the optimum: that of the largest."""
        if not self._shares:
            return None
        largest = max(self._shares, key=lambda x: numeric.value(finite_limit(x, self._along)))
        return finite_limit(differentiate(_sum(groups.get(largest, {})), largest), self._along)

    def _tangent(self, inner: Term, term: Term, given: Term | None) -> Theorem:
        """⊢ a line in the inner term ≤ the term, which touches it at the ray."""
        function = shapes.outer(term)
        ends = [None if end is None else float(end.value) for end in self._ranges.ends(inner)]
        points = {ARGUMENT: ranges.grid(ends[0], ends[1], 4)}
        derivative = substitute(differentiate(function, ARGUMENT), {ARGUMENT: inner})
        for candidate in (ZERO, derivative) if given is None else (given,):
            with suppress(Rejected):
                slope = finite_limit(candidate, self._along)
                height = finite_limit(term - slope * inner, self._along)
                if not np.any(numeric.values(function - slope * ARGUMENT - height, points) < -1e-9):
                    goal = slope * inner + height <= term
                    return elementary(goal, *self._ranges.known(inner), hiding=[inner])
        raise Rejected(f"{term} is not above its tangent")


def _is_plain(atom: Term, weight: Term) -> bool:
    """Whether linear arithmetic can take it."""
    return weight.op == "number" and shapes.is_piecewise_linear(atom)
