"""Having Hypothesis look through the cases of a claim for one that fails."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import TypeAlias

from hypothesis import Phase, Verbosity, find, settings, strategies
from hypothesis.errors import FlakyStrategyDefinition, NoSuchExample

from verify.experiments.cases import Case, Question
from verify.experiments.choices import BACKEND, seeded
from verify.experiments.evaluate import judge
from verify.experiments.truth import CERTAIN, UNKNOWN, Exhausted, Grade, Unsupported, meter

_Draw: TypeAlias = Callable[[int], int]  # a whole number below the one given


@dataclass(frozen=True)
class Effort:
    """The bounds of one search. A step is a comparison or a call: some microseconds."""

    cases: int  # that meet the hypotheses
    steps: int
    patience: int = 2  # multiplies the steps while no case has met them
    shrink: bool = True
    aim: bool = False  # sweep the last real for a value that makes the conclusion fail
    solve: bool = False  # then ask a solver for a failure
    # Cases in each of Hypothesis's examples. An example costs more than most cases do, but one
    # that holds several is slower to shrink.
    together: int = 1
    plain: bool = False  # only cases whose values can be written as terms

    @property
    def attempts(self) -> int:
        return 2 * self.cases + 30 * self.patience


@dataclass
class Tally:
    """What a search saw."""

    tried: int = 0
    unclear: int = 0  # the hypotheses neither held nor failed for certain
    agreed: int = 0
    exact: int = 0  # of those that agreed: with no sampled quantifier, estimate or tie
    leads: list[tuple[Grade, Case]] = field(default_factory=list)  # seem to fail, and how surely
    failure: Case | None = None  # fails for certain
    cases: list[Case] = field(default_factory=list)  # that met the hypotheses
    obstacle: str = ""  # why the conclusion cannot be evaluated in any case

    @property
    def met(self) -> int:
        return len(self.cases)

    def add(self, case: Case, conclusion: Grade) -> None:
        self.tried += 1
        self.cases += [case] * (case.met > 0)
        if case.met <= 0:
            self.unclear += case.met > -CERTAIN
        elif conclusion > 0:
            self.agreed += 1
            self.exact += min(case.met, conclusion) == CERTAIN
        elif min(case.met, -conclusion) == CERTAIN:
            self.failure = case
        elif conclusion < 0:
            self.leads.append((min(case.met, -conclusion), case))


class _Enough(BaseException):
    """Ends a search. Hypothesis would take an Exception for a failure, and shrink it."""


@cache
def _below(count: int) -> strategies.SearchStrategy[int]:
    return strategies.integers(0, count - 1)


def conclude(question: Question, case: Case, steps: int, tally: Tally) -> Grade:
    """The grade of the conclusion, if a case that meets the hypotheses gives one in so long."""
    if case.met <= 0:
        return UNKNOWN
    limit, meter.limit = meter.limit, meter.steps + steps
    try:
        return judge(question.conclusion, case.values)
    except Exhausted:
        return UNKNOWN
    except Unsupported as reason:
        tally.obstacle = str(reason)
        return UNKNOWN
    finally:
        meter.limit = limit


def _patience(tally: Tally, effort: Effort) -> int:
    """How many times its usual steps a search may take: more while it has nothing to show."""
    if tally.failure:
        return 2
    if tally.agreed:
        return 1 if 5 * tally.agreed >= effort.cases else 2
    if tally.obstacle:
        return 0
    return 2 if tally.met or tally.unclear else effort.patience


def generate_cases(question: Question, tally: Tally, effort: Effort, seed: str) -> None:
    """Add generated cases to the tally. The meter must be running."""
    start = meter.steps
    seen: set[tuple[int, ...]] = set()
    attempts = 0

    def fails(draw: _Draw) -> bool:
        for _ in range(effort.together):
            choices: list[int] = []
            if (failed := one_case(draw, choices)) or not any(choices):
                break
        return failed

    def one_case(draw: _Draw, choices: list[int]) -> bool:
        nonlocal attempts

        def choose(count: int) -> int:
            meter.steps += 8
            choices.append(draw(count))
            return choices[-1]

        meter.limit = meter.steps + (1 if tally.met else 3) * effort.steps
        try:
            case = question.build(choose, plain=effort.plain)
        except Exhausted:
            tally.unclear += tally.failure is None
            raise _Enough from None
        conclusion = conclude(question, case, (1 if tally.agreed else 2) * effort.steps, tally)
        failed = min(case.met, -conclusion) == CERTAIN
        if tally.failure is None and tuple(choices) not in seen:
            seen.add(tuple(choices))
            tally.add(case, conclusion)
        elif failed:
            tally.failure = case  # Hypothesis runs the simplest one last
        meter.steps += 50
        attempts += 1
        if not choices or meter.steps - start > _patience(tally, effort) * effort.steps:
            raise _Enough
        has_all = tally.met >= effort.cases or attempts >= effort.attempts
        if (not effort.shrink) if tally.failure else has_all:
            raise _Enough
        return failed

    if not effort.shrink:
        # The same choices that Hypothesis would make, without the record that shrinking needs.
        with suppress(_Enough):
            one_case(lambda _: 0, [])
            draw = Random(seed).randrange
            while True:
                one_case(draw, [])
        return
    options = settings(
        settings.get_profile("default"),
        max_examples=effort.attempts,
        backend=BACKEND,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    # Running out of steps in the middle of a case looks to Hypothesis like a flaky strategy.
    with seeded(seed), suppress(NoSuchExample, _Enough, FlakyStrategyDefinition):
        find(_outcomes(fails), bool, settings=options, random=Random(seed))


@strategies.composite
def _outcomes(draw: strategies.DrawFn, fails: Callable[[_Draw], bool]) -> bool:
    return fails(lambda count: draw(_below(count)))
