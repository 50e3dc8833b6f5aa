"""What a step gains, and the bound on a rival's advantage that follows from it.

The bound is `advantage ≤ ALLOWANCE`, under the assumption that c·regret ≤ ALLOWANCE². In that
form bounds with different constants c combine linearly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.search.tactics.language import eq
from verify.search.targets.smooth.cells import Cell
from verify.search.targets.smooth.charts import OPTIMUM, Chart, total
from verify.search.targets.smooth.expansions import SHORT, STEP, square
from verify.search.targets.smooth.reasoning import (
    by_cases,
    following,
    instantiated,
    lemma,
    linear,
    polynomial,
)
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

ALLOWANCE = variable("allowance·")
FORWARD = STEP >= 0


@dataclass(frozen=True)
class Gain:
    """`fact` is: advantage·(rate·STEP) ≤ weight·regret + error·STEP², if the advantage is ≥ 0."""

    rate: Fraction
    weight: int
    error: Fraction
    fact: Theorem


def regret(chart: Chart) -> Term:
    return chart.risk - OPTIMUM


def budget(chart: Chart, constant: Fraction) -> Term:
    return constant * regret(chart) <= ALLOWANCE**2


def averaged(
    chart: Chart, goal: Term, each: Sequence[Theorem], error: Fraction, hiding: Sequence[Term]
) -> Theorem:
    """The mean of one bound for each label, all of which have this error, in the goal's words."""
    whole, mean = total(chart.surrogate.weights), chart.surrogate.mean(each)
    one = polynomial(eq(whole * STEP**2, STEP**2), rules.assume(eq(whole, 1)), hiding=[whole])
    slack = total([fact.formula.args[1] - fact.formula.args[0] for fact in mean])
    rest = goal.args[1] - goal.args[0] + error * (whole * STEP**2 - STEP**2)
    return linear(goal, one, polynomial(eq(slack, rest), hiding=hiding), *mean)


def bounded_advantage(cell: Cell, k: int, j: int, gain: Gain) -> tuple[Fraction, Theorem]:
    """The constant c, and ⊢ advantage ≤ `ALLOWANCE`, by a step of the best length."""
    chart, surrogate = cell.chart, cell.chart.surrogate
    advantage, error = surrogate.advantage(k, j), gain.error
    if not error or SHORT in gain.fact.assumptions:
        error = max(error, gain.rate * max(surrogate.saving(k, j)) / 2)
    gained = advantage * (gain.rate * STEP) <= gain.weight * regret(chart) + error * STEP**2
    wider = linear(gained, gain.fact, square(), hiding=[chart.risk])
    step = gain.rate / (2 * error) * advantage
    known = following(map(rules.assume, (*surrogate.distribution, advantage >= 0)))
    constant = 4 * error * gain.weight / gain.rate**2
    room = rules.assume(ALLOWANCE >= 0), rules.assume(budget(chart, constant))
    names = {"d": advantage, "t": step, "s": regret(chart), "a": ALLOWANCE}
    taken = instantiated(wider, {STEP: step}, known)
    found = lemma(
        "targets.best-step", taken, *room, **names,
        k=gain.rate, w=gain.weight, M=error, c=constant,
    )  # fmt: skip
    trivial = linear(found.formula, rules.assume(~(advantage >= 0)), room[0])
    return constant, by_cases(advantage >= 0, found, trivial)
