"""Tracing is not proof, so the formulas are compared with the callable on generated inputs.

Moderate scores must agree in value, and in gradient where the framework has one. At extreme
scores floats overflow or round, and a difference is only reported.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from verify.read.code.batches import Batch, score_names
from verify.read.code.calling import ONE_SCORE, Floats, Loss, Tracer, encoded
from verify.read.code.numbers import evaluate, precise
from verify.read.code.source import Refusal
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, num
from verify.trusted.reals.check import truth_at

_MODERATE = (0.0, 0.01, 0.5, 1.0, 1.0, 2.0, 3.0)
_EXTREME = (6.0, 12.0, 30.0, 120.0, 1e4)
_LAST_GRADIENT = 30.0
_COPIES = 64
_TOLERANCE = 1e-3
_STEP = precise.mpf(10) ** -30


@dataclass(frozen=True)
class Comparison:
    """How many vectors of scores agreed, and the first extreme difference, in words."""

    agreed: int
    largest_score: float
    difference: str | None

    def __str__(self) -> str:
        text = f"It agrees with the code on {self.agreed} generated examples"
        text += f", with scores up to ±{self.largest_score:g}."
        return f"{text} {self.difference}" if self.difference else text


def _close(ours: Floats, theirs: Floats, size: float) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.all(np.abs(ours - theirs) <= _TOLERANCE * (np.abs(ours) + size / 10)))


def _shown(values: Floats) -> str:
    text = ", ".join(f"{value:.4g}" for value in values.flat)
    return f"({text})" if values.size > 1 else text


class _Comparer:
    def __init__(self, loss: Loss, kind: str, batch: Batch, losses: Sequence[Expr], factor: Expr):
        self.loss, self.kind, self.batch = loss, kind, batch
        self.formulas = [factor * losses[label] for label in batch.labels]
        self.names = score_names(kind, len(losses))
        self.random = np.random.default_rng(1)

    def draw(self, scale: float) -> Floats:
        scores = self.random.uniform(-scale, scale, (len(self.formulas), len(self.names)))
        scores = scores.astype(np.float32).astype(float)
        return scores[:, 0] if self.kind in ONE_SCORE else scores

    def values(self, scores: Floats, move: Floats | float = 0.0) -> list[Any]:
        rows = (np.broadcast_to(x, scores.shape).reshape(len(scores), -1) for x in (scores, move))
        return [
            evaluate(formula, {n: x + _STEP * d for n, x, d in zip(self.names, *row, strict=True)})
            for formula, *row in zip(self.formulas, *rows, strict=True)
        ]

    def returned(self, value: Floats) -> Floats:
        rows = 1 if self.batch.is_reduced else len(self.formulas)
        return np.asarray(value.reshape(rows, -1).sum(axis=1))

    def expected(self, values: list[Any]) -> Floats:
        return np.array([sum(values)] if self.batch.is_reduced else values, dtype=float)

    def can_compare(self, scores: Floats, values: list[Any]) -> bool:
        """False if 80 digits are too few here, as for log(1 - softmax) far out."""
        for formula, row, value in zip(self.formulas, scores, values, strict=True):
            point = {
                name: num(Fraction(score))
                for name, score in zip(self.names, np.ravel(row), strict=True)
            }
            with suppress(Rejected):
                if precise.isnan(value) and truth_at(formula <= formula, point) is None:
                    raise Refusal(
                        f"the loss is undefined at the scores {_shown(np.asarray(row))}. If it"
                        " takes probabilities, apply a softmax or a sigmoid first",
                        self.loss.line,
                    )
        return not any(map(precise.isnan, values))

    def require_gradient(self, scores: Floats, values: list[Any], gradient: Floats) -> None:
        move = self.random.choice([-1.0, 1.0], scores.shape) * self.random.uniform(
            1, 2, scores.shape
        )
        moved = zip(self.values(scores, move), values, strict=True)
        ours = np.array([(after - before) / _STEP for after, before in moved], dtype=float)
        theirs = (gradient * move).reshape(len(scores), -1).sum(axis=1)
        size = max(float(np.abs(gradient).max()), float(np.abs(ours).max()), 1e-2)
        if np.isfinite(theirs).all() and not _close(ours, theirs, size):
            lines = [self.loss.line, *filter(None, self.batch.trace.cuts)]
            raise Refusal(
                "the gradient is not that of the value, so training does not minimise this loss:"
                " a factor that depends on the scores is detached",
                lines[-1],
            )


def compare(
    loss: Loss, tracer: Tracer, kind: str, batch: Batch, losses: Sequence[Expr], factor: Expr
) -> Comparison:
    """Raises Refusal unless the batch returns `factor` times these losses, or their sum."""
    comparer = _Comparer(loss, kind, batch, losses, factor)
    labels = encoded(kind, batch.labels, len(losses))
    run, agreed, largest, difference = tracer.runner(loss, labels), 0, 0.0, None
    for scale in (*_MODERATE, *_EXTREME):
        scores = comparer.draw(scale)
        values = comparer.values(scores)
        if not comparer.can_compare(scores, values):
            continue
        value, gradient = run(scores)
        ours, theirs = comparer.expected(values), comparer.returned(value)
        if _close(ours, theirs, 1e-2 * max(1.0, scale)):
            agreed, largest = agreed + len(scores), largest if difference else scale
            cut = bool(batch.trace.cuts) and scale <= _LAST_GRADIENT
            if gradient is not None and scale > 0 and (scale in _MODERATE or cut):
                comparer.require_gradient(scores, values, gradient)
            continue
        with np.errstate(all="ignore"):
            worst = int(np.argmax(np.nan_to_num(np.abs(ours - theirs), nan=np.inf)))
        exact = precise.nstr(sum(values) if batch.is_reduced else values[worst], 6)
        gap = f"the code gives {theirs[worst]:.6g} where the formula gives {exact}"
        if scale in _MODERATE:
            raise Refusal(f"tracing failed: at scores up to ±{scale:g}, {gap}", loss.line)
        difference = difference or f"At scores up to ±{scale:g}, floating point fails: {gap}."
    _require_large_batch(comparer, tracer, labels)
    return Comparison(agreed, largest, difference)


def _require_large_batch(comparer: _Comparer, tracer: Tracer, labels: Any) -> None:
    """Many copies of the batch must give the same losses, or the same mean, or as many sums."""
    scores = comparer.draw(2.0)
    ours = comparer.expected(comparer.values(scores))
    many = [np.concatenate([part] * _COPIES) for part in (scores, labels)]
    value, _ = tracer.runner(comparer.loss, many[1])(many[0])
    if comparer.batch.is_reduced:
        options = [value.ravel(), value.ravel() / _COPIES]
    else:
        options = [value.reshape(_COPIES, len(scores), -1).sum(axis=2)]
    if not any(_close(ours, theirs, 1e-2) for theirs in options):
        raise Refusal(
            "the loss of an example changes with the size of the batch", comparer.loss.line
        )
