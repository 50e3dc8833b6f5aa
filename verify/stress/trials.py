"""Running numbered trials in workers, and counting what became of them."""

import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from verify.claims.sources import describe
from verify.runner.pool import Lost, Pool

FALSE, CRASHED, TIMED_OUT = "false verdict", "crashed", "timed out"
# A worker that waits, or that other programs starve, uses no CPU time.
_WALL_PER_CPU_SECOND = 30


@dataclass(frozen=True)
class Trial:
    """One mutant or input, and what became of it."""

    kind: str
    subject: str
    outcome: str = ""
    detail: str = ""
    answers: Counter[str] = field(default_factory=Counter)  # an input has several
    number: int = 0

    @property
    def is_fault(self) -> bool:
        return self.outcome in (FALSE, CRASHED)


class Campaign(Protocol):
    """Trials that depend on a seed and on their number alone."""

    def numbers(self, skip: int, count: int) -> range: ...

    def plan(self, number: int) -> Trial:
        """The kind and subject of a trial, without running it."""

    def run(self, number: int) -> Trial: ...


def run_trials(
    campaign: Campaign, numbers: Iterable[int], jobs: int, cpu_seconds: float
) -> Iterator[Trial]:
    """The trials in the order in which they end."""
    work = partial(_run_one, campaign, cpu_seconds)
    with Pool(work, jobs, cpu_seconds * _WALL_PER_CPU_SECOND) as pool:
        for task, answer in pool.map(map(str, numbers)):
            if isinstance(answer, Lost):
                late = "SIGPROF" in answer.cause or answer.cause.startswith("stopped after")
                outcome, detail = (TIMED_OUT, "") if late else (CRASHED, answer.cause)
                answer = replace(campaign.plan(int(task)), outcome=outcome, detail=detail)
            yield replace(answer, number=int(task))


def _run_one(campaign: Campaign, cpu_seconds: float, task: str) -> Trial:
    if sys.platform != "win32":
        # SIGPROF ends the worker, even inside a solver, and counts no time given to others.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        return campaign.run(int(task))
    except Exception as error:
        return replace(campaign.plan(int(task)), outcome=CRASHED, detail=describe(error))
