"""Asking whether a loss is proper on a second core, while the first analyses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from verify.analysis.losses.results import LossAnalysis
from verify.analysis.proper import Properness, binary_properness
from verify.read.binary import BinaryLoss
from verify.runner.pool import START_METHOD, Lost, Pool
from verify.search.workspace import Workspace


@contextmanager
def meanwhile(
    loss: BinaryLoss, timeout: float, wanted: bool
) -> Iterator[Callable[[LossAnalysis], LossAnalysis]]:
    """Gives a function that adds the answer to the analysis. The Theorem stays in the worker."""
    question = binary_properness(loss, Workspace(timeout))

    def work(_: str) -> Properness:
        return replace(question.result, answer=replace(question.result.answer, proof=None))

    def completed(analysis: LossAnalysis) -> LossAnalysis:
        for _, answer in pool.map(()):
            if not isinstance(answer, Lost):
                return replace(analysis, deferred=replace(analysis.deferred, known=answer))
        return analysis

    with Pool(work, 1, timeout) as pool:
        # A worker that is not forked would take longer to start than the question does.
        if wanted and question.problem is not None and START_METHOD == "fork":
            pool.submit("properness")
        yield completed
