"""Refuse a loss that falls without limit along a line of scores."""

import math
from collections.abc import Iterator
from contextlib import suppress

from verify.read.code.numbers import evaluate
from verify.read.code.simplifying import simplified
from verify.read.code.source import Refusal
from verify.read.code.tracing import TracedLoss
from verify.trusted.errors import Rejected
from verify.trusted.expr import var
from verify.trusted.reals.limits import limit

_N = var("n")


def _directions(size: int, label: int) -> Iterator[list[int]]:
    other = (label + 1) % size
    for own, next_one, rest in ((1, 0, 0), (1, 1, 1), (0, 1, 1), (0, 1, 0), (1, -1, -1), (1, 1, 0)):
        for side in (1, -1):
            yield [side * {other: next_one, label % size: own}.get(k, rest) for k in range(size)]


def refuse_unbounded(traced: TracedLoss) -> None:
    names = traced.problem.scores
    for label, loss in enumerate(traced.losses):
        for direction in _directions(len(names), label):
            near, far, farther = (
                evaluate(loss, {name: n * d for name, d in zip(names, direction, strict=True)})
                for n in (1e3, 1e6, 1e9)
            )
            if not far - farther >= (near - far) / 2 > 0:
                continue
            scores = [simplified(d * _N) for d in direction]
            along = simplified(loss.substitute(dict(zip(names, scores, strict=True))))
            with suppress(Rejected):
                if limit(along, _N.name, None, 1) == -math.inf:
                    raise Refusal(
                        f"the loss is unbounded below: for {traced.problem.label(label)} it is"
                        f" {loss}, which falls without limit at the scores"
                        f" ({', '.join(map(str, scores))}) as n grows. If it takes"
                        " log-probabilities or probabilities, apply that function first",
                        traced.line,
                    )
