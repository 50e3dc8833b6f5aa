"""Asking whether a loss is proper on a second core, while the first reads and analyses it."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Self

from verify.analysis.proper import Deferred, Properness, binary_properness
from verify.read.binary import BinaryLoss
from verify.read.code.classification import classification
from verify.runner.pool import START_METHOD, Lost, Pool
from verify.search.workspace import Workspace
from verify.trusted.expr import from_json, to_json

if TYPE_CHECKING:
    from verify.analysis.losses.results import LossAnalysis


class Meanwhile:
    """Its worker starts on its imports as the block is entered, and ends with the block."""

    def __init__(self, timeout: float, wanted: bool) -> None:
        # A worker that is not forked would take longer to start than the question does.
        self._timeout, self._wanted = timeout, wanted and START_METHOD == "fork"
        self._pool = Pool(partial(_answer, timeout), 1, timeout, _prepare)

    def __enter__(self) -> Self:
        if self._wanted:
            self._pool.start_one()
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.__exit__()

    def ask(self, loss: BinaryLoss) -> None:
        problem = binary_properness(loss, Workspace(self._timeout)).problem
        if self._wanted and problem is not None:
            self._pool.submit(json.dumps([problem.scores, list(map(to_json, problem.surrogate))]))

    def completed(self, analysis: LossAnalysis) -> LossAnalysis:
        """The analysis with the answer, if there is one. The Theorem stays in the worker."""
        for _, answer in self._pool.map(()):
            if not isinstance(answer, Lost):
                return replace(analysis, deferred=replace(analysis.deferred, known=answer))
        return analysis


def _prepare() -> None:
    for name in ("z3", "verify.search.proper.gibbs", "verify.search.proper.rivals"):
        import_module(name)


def _answer(timeout: float, task: str) -> Properness:
    scores, losses = json.loads(task)
    found = Deferred(classification(scores, list(map(from_json, losses))), timeout).result
    return replace(found, answer=replace(found.answer, proof=None))
