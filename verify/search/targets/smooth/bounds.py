"""Prove that a surrogate is bounded below, and a regret bound with a square root for a rule."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from verify.search.calculus.assumptions import relieved
from verify.search.tactics.elementary import sqrt, to_term
from verify.search.tactics.language import FALSE, all_of, eq
from verify.search.targets.bridge import Bridge
from verify.search.targets.smooth import exchange, numeric
from verify.search.targets.smooth.cells import Cell
from verify.search.targets.smooth.charts import OPTIMUM, Chart, Surrogate
from verify.search.targets.smooth.descent import Descent
from verify.search.targets.smooth.gains import ALLOWANCE, Gain, bounded_advantage, budget
from verify.search.targets.smooth.ranges import HIGH, LOW, Ranges
from verify.search.targets.smooth.reasoning import (
    attempt,
    elementary,
    following,
    instantiated,
    lemma,
    linear,
)
from verify.search.targets.smooth.shapes import walk
from verify.search.targets.smooth.symmetry import symmetries
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import conjoin, for_all, supposing
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, substitute

_MULTIPLES = (1, 2, 3, 4, 6, 8, 16, 64, 1024)


def at_scores(chart: Chart, theorem: Theorem, *facts: Theorem) -> Theorem:
    """A theorem about the chart's variables, at the link."""
    return instantiated(theorem, chart.link, following([*chart.inside, *facts]))


def as_stated(surrogate: Surrogate, theorem: Theorem, goal: Term) -> Theorem:
    """The bridge's `goal`, allowed → …, from a theorem about the scores that assumes as much."""
    names = {name: SCORES(i) for i, name in enumerate(surrogate.scores)}
    allowed = rules.assume(goal.args[0])
    there = instantiated(theorem, names, following([allowed]))
    return rules.discharge(allowed.formula, linear(goal.args[1], there))


def prove_bounded(bridge: Bridge, charts: Sequence[Chart]) -> Theorem:
    """⊢ `bridge.bounded`, or Rejected."""
    found = [_floor(charts, y) for y in range(bridge.problem.labels)]
    floor = math.floor(min(value for value, _ in found))
    proofs = {loss >= floor: fact for loss, (_, fact) in zip(bridge.losses(), found, strict=True)}
    surrogate = charts[0].surrogate
    return bridge.prove_bounded(
        floor, lambda goal: as_stated(surrogate, proofs[goal.args[1]], goal)
    )


def require_defined(charts: Sequence[Chart]) -> None:
    """Rejected unless each logarithm, root and quotient is shown to be defined, as typed.

    The kernel's functions are total, so its theorems alone would not say so.
    """
    surrogate = charts[0].surrogate
    views = [(chart, Ranges([*map(rules.assume, chart.domain)])) for chart in reversed(charts)]
    for y, loss in enumerate(surrogate.losses):
        if not any(all(map(ranges.defines, walk(chart.typed[y]))) for chart, ranges in views):
            elementary(eq(loss, loss), *map(rules.assume, surrogate.constraints))


def _floor(charts: Sequence[Chart], y: int) -> tuple[Fraction, Theorem]:
    surrogate = charts[0].surrogate
    loss = surrogate.losses[y]
    for chart in reversed(charts):
        with suppress(Rejected):
            if low := Ranges([*map(rules.assume, chart.domain)]).bound(chart.losses[y], LOW):
                there = at_scores(chart, low.fact)
                return low.value, linear(loss >= low.value, there, chart.same[y])
    seen = numeric.values(loss, surrogate.points)
    least = seen[abs(seen) < math.inf].min(initial=0)
    floor = Fraction(0 if least >= 0 else 2 * math.floor(least) - 1)
    return floor, elementary(loss >= floor, *map(rules.assume, surrogate.constraints))


def prove_regret_bound(
    bridge: Bridge, bounded: Theorem, charts: Sequence[Chart], exchanges: bool = True
) -> Theorem:
    """⊢ `bridge.regret_bound(c, 2)` for some c, or Rejected. Exchanges are the slower proofs."""
    regions = [to_term(region) for region in bridge.problem.regions]
    cells = [[Cell(chart, region) for region in regions] for chart in charts]
    methods = [
        (own, Descent(own).gain) for own in sorted(cells, key=lambda own: len(own[0].chart.domain))
    ]
    methods += [(own, partial(_by_exchange, own)) for own in reversed(cells) if exchanges]
    for own, method in methods:
        with suppress(Rejected):
            return _Search(own, method).conclude(bridge, bounded)
    raise Rejected("no step was found that gains wherever the rule is wrong")


def _by_exchange(cells: Sequence[Cell], k: int, j: int) -> Gain:
    return exchange.gain(cells[k], k, j)


class _Search:
    """Bounds on the rivals of each decision, by one method in one chart."""

    def __init__(self, cells: Sequence[Cell], method: Callable[[int, int], Gain]) -> None:
        self._cells, self._method = cells, method
        self._chart, self._surrogate = cells[0].chart, cells[0].chart.surrogate
        self._symmetries = list(symmetries(self._chart))
        self._constants: set[Fraction] = set()
        self._multiple = 1
        self._found: dict[int, Theorem] = {}
        self._empty: dict[int, Theorem] = {}
        for k, cell in enumerate(cells):
            if not numeric.count(numeric.satisfying([cell.region], self._surrogate.points)):
                given = map(rules.assume, (cell.region, *self._surrogate.constraints))
                if empty := attempt(partial(linear, FALSE, *given)):
                    self._empty[k] = empty
                    continue
            images = ((s, s.decisions[k]) for s in self._symmetries)
            known = {
                s.decisions[k]: partial(s.carried, self._found[i], cell)
                for s, i in images
                if i in self._found
            }
            self._found[k] = next(filter(None, map(attempt, known.values())), None) or self._rivals(
                k
            )

    def _rivals(self, k: int) -> Theorem:
        """⊢ enough of the rivals have an advantage of at most the allowance to bound them all."""
        cell, found = self._cells[k], dict[int, Theorem]()
        rivals = [j for j in range(len(self._cells)) if max(self._surrogate.saving(k, j)) > 0]
        if len(self._cells) > 3 and not self._symmetries:  # fewer proofs, for a larger constant
            rivals = [j for j in rivals if numeric.count(cell.border(self._cells[j]))] or rivals
        for n, j in enumerate(rivals):
            alike = [
                s for s in self._symmetries if s.decisions[k] == k and s.decisions[j] in rivals[:n]
            ]
            if any(s.decisions[j] not in found for s in alike):
                continue
            carried = (attempt(partial(s.carried, found[s.decisions[j]], cell)) for s in alike)
            if fact := next(filter(None, carried), None) or attempt(partial(self._rival, k, j)):
                found[j] = fact
        whole = conjoin(*found.values(), rules.assume(ALLOWANCE >= 0))
        self._all_rivals(k, whole, _MULTIPLES[-1])
        enough = (m for m in _MULTIPLES if attempt(partial(self._all_rivals, k, whole, m)))
        self._multiple = max(self._multiple, next(enough))
        return whole

    def _rival(self, k: int, j: int) -> Theorem:
        constant, fact = bounded_advantage(self._cells[k], k, j, self._method(k, j))
        self._constants.add(constant)
        return fact

    def _all_rivals(self, k: int, some: Theorem, multiple: int) -> Theorem:
        advantages = (self._surrogate.advantage(k, j) for j in range(len(self._cells)))
        goal = all_of(*(advantage <= multiple * ALLOWANCE for advantage in advantages))
        return linear(goal, some, *map(rules.assume, self._surrogate.distribution))

    def conclude(self, bridge: Bridge, bounded: Theorem) -> Theorem:
        chart, surrogate = self._chart, self._surrogate
        constant = max(self._constants, default=Fraction(1))
        c = _root_above(constant * self._multiple**2)
        names = {name: SCORES(i) for i, name in enumerate(surrogate.scores)}
        names |= {
            **dict(zip(surrogate.weights, bridge.weights(), strict=True)),
            OPTIMUM: bridge.optimum(),
        }
        names[ALLOWANCE] = c * bridge.root(2) / self._multiple

        # The chart's assumptions, and the allowance, in the words of the bridge.
        simplex, allowed = rules.assume(bridge.is_distribution()), rules.assume(bridge.allowed())
        optimality = _optimality(bridge, bounded, surrogate, simplex)
        excess = bridge.risk() - bridge.optimum()
        nonnegative = linear(excess >= 0, bridge.optimum_below(bounded), simplex, allowed)
        square = elementary((c >= 0) & (constant * self._multiple**2 <= c**2))
        values = {"s": excess, "c": c, "a": names[ALLOWANCE]}
        room = lemma(
            "targets.root-of-regret", nonnegative, square, **values, m=self._multiple, b=constant
        )
        own = chart.prove_optimality()
        typed = chart.same_risk.formula.args[0] - OPTIMUM
        budgets = []
        for each in self._constants:
            given = rules.assume(each * typed <= ALLOWANCE**2), chart.same_risk
            goal = substitute(budget(chart, each), chart.link)
            budgets.append(linear(goal, *given, hiding=chart.same_risk.formula.args))
        stated = {}
        for k, cell in enumerate(self._cells):
            if k in self._found:
                bound = self._all_rivals(k, self._found[k], self._multiple)
                facts = *cell.entry.values(), *budgets
                there = relieved(at_scores(chart, bound, *facts), *facts, own)
            where = all_of(simplex.formula, allowed.formula, bridge.region(k))
            parts = [rules.conjunct(rules.assume(where), part) for part in where.args]
            known = following([*parts, optimality, room, nonnegative])
            there = instantiated(self._empty.get(k) or there, names, known)
            stated[k] = where, relieved(there, *parts)

        def pair(k: int, j: int) -> Theorem:
            where, bounds = stated[k]
            own = bounds if k in self._empty else rules.conjunct(bounds, bounds.formula.args[j])
            goal = bridge.advantage(k, j) <= c * bridge.root(2)
            return rules.discharge(where, linear(goal, own, hiding=[goal.args[1]]))

        return bridge.bound_by_pairs(c, 2, pair)


def _optimality(
    bridge: Bridge, bounded: Theorem, surrogate: Surrogate, simplex: Theorem
) -> Theorem:
    below = bridge.optimum_below(bounded, surrogate.scores)
    optimum, risk = below.formula.args[1].args
    found = linear(risk >= optimum, below, simplex, *supposing(*surrogate.constraints))
    return for_all(surrogate.scores, found, [all_of(*surrogate.constraints)])


def _root_above(square: Fraction) -> Term:
    """The square root if it is short to write, and otherwise a round number above it."""
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    if square.numerator * square.denominator < 200:
        return as_term(root) if root**2 == square else sqrt(as_term(square))
    return as_term(
        root
        if root**2 == square and root.denominator < 10
        else numeric.rounded(math.sqrt(square) * 1.0001, HIGH)
    )
