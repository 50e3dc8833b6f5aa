"""From the trace of a whole batch to the loss of each of its examples.

A batch holds every label, since the weights of a weighted mean cancel in a batch of one. A second
batch holds them in other numbers and another order. Both must give the same losses, but for one
factor, or else no example has a loss of its own.
"""

import pickle
import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.read.code import arrays, scalars
from verify.read.code.arrays import Trace, formulas
from verify.read.code.calling import ONE_SCORE, Loss, Tracer, encoded, example_scores
from verify.read.code.simplifying import normal
from verify.read.code.source import RANDOM, Line, Refusal
from verify.read.code.sums import Sum, common_measure
from verify.trusted.expr import ONE, ZERO, Expr, var

_COUPLED = "the loss couples the examples of a batch, so no example has a loss of its own"


def score_names(kind: str, classes: int) -> tuple[str, ...]:
    return ("f",) if kind in ONE_SCORE else tuple(f"f{k}" for k in range(classes))


@dataclass(frozen=True)
class Batch:
    """The call returns `losses`, or else if `is_reduced` the sum of them and of `offset`."""

    labels: Sequence[int]
    losses: Sequence[Sum]
    offset: Sum
    is_reduced: bool
    trace: Trace


def traced_batch(loss: Loss, tracer: Tracer, kind: str, classes: int, labels: list[int]) -> Batch:
    names, size = score_names(kind, classes), len(labels)
    scores = example_scores(kind, size, classes)
    unknowns = formulas([[var(f"{name}_{i}") for name in names] for i in range(size)])
    given = loss, unknowns.reshape(scores.shape), scores, encoded(kind, labels, classes)
    before = _generators()
    trace, again = tracer.trace(*given), tracer.trace(*given)
    if [*trace.value.flat] != [*again.value.flat] or _generators() != before:
        changed = (line for formula, line in again.origins.items() if formula not in trace.origins)
        raise Refusal(RANDOM, next(changed, loss.line))
    value = arrays.converted(trace.value, "f")
    if value.size > 1 and (value.shape[0] != size or value.size > size * len(names)):
        raise Refusal(
            f"for scores of shape {scores.shape} the loss returns shape {value.shape}: expected"
            " one loss for each example, or their mean or sum",
            loss.line,
        )
    parts = _Separation(trace, size)
    if value.size == 1:
        parts.add(value.item(), ONE, loss.line)
    else:
        for example, row in enumerate(value.reshape(size, -1)):
            parts.add(arrays.total([*row]), ONE, loss.line, example)
    losses = [
        normal(arrays.total(terms).substitute({f"{name}_{i}": var(name) for name in names}))
        for i, terms in enumerate(parts.terms)
    ]
    return Batch(labels, losses, normal(parts.offset), value.size == 1, trace)


def _generators() -> object:
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def _examples(formula: Expr) -> set[int]:
    return {int(name.partition("_")[2]) for name in formula.variables if "_" in name}


class _Separation:
    """Takes a formula apart, as far as it is a linear combination."""

    def __init__(self, trace: Trace, size: int) -> None:
        self.terms: list[list[Expr]] = [[] for _ in range(size)]
        self.offset = ZERO
        self._origins = trace.origins

    def add(self, formula: Expr, factor: Expr, line: Line | None, only: int | None = None) -> None:
        waiting = [(formula, factor, line, False)]
        while waiting:
            node, factor, line, is_simplified = waiting.pop()
            line, examples = self._origins.get(node) or line, _examples(node)
            owners = examples if only is None else examples | {only}
            if not owners:
                self.offset = scalars.add(self.offset, scalars.mul(factor, node))
            elif len(owners) == 1:
                self.terms[owners.pop()].append(scalars.mul(factor, node))
            elif linear := _linear_parts(node, factor):
                waiting += [(part, weight, line, is_simplified) for part, weight in linear]
            elif is_simplified:
                raise Refusal(_COUPLED, line)
            else:
                # A shift by the greatest score of the whole batch cancels.
                try:
                    simple = normal(node).formula
                except Refusal:
                    simple = node
                waiting.append((simple, factor, self._meeting(node) or line, True))

    def _meeting(self, formula: Expr) -> Line | None:
        """The first line at which examples meet in anything but a sum."""
        for node in formula.walk():
            if len(_examples(node)) > 1 and not _linear_parts(node, ONE) and node in self._origins:
                return self._origins[node]
        return None


def _linear_parts(node: Expr, factor: Expr) -> list[tuple[Expr, Expr]]:
    if node.op == "neg":
        return [(node.args[0], scalars.neg(factor))]
    if node.op not in ("add", "sub", "mul", "div"):
        return []
    a, b = node.args
    if node.op in ("add", "sub"):
        return [(a, factor), (b, factor if node.op == "add" else scalars.neg(factor))]
    if not b.variables:
        return [(a, scalars.arithmetic(node.op, factor, b))]
    return [(b, scalars.mul(factor, a))] if node.op == "mul" and not a.variables else []


def _varying(loss: Sum) -> Sum:
    return Sum(
        (key, c) for key, c in loss.terms.items() if any(a.formula.variables for a, _ in key)
    )


def _by_label(batch: Batch, classes: int, line: Line | None) -> list[Sum]:
    losses = [batch.losses[batch.labels.index(label)] for label in range(classes)]
    for label, own in zip(batch.labels, batch.losses, strict=True):
        if _varying(own) != _varying(losses[label]):
            raise Refusal("the loss of an example depends on its place in the batch", line)
    return losses


def losses_by_label(
    first: Batch, second: Batch, classes: int, line: Line | None
) -> tuple[list[Sum], Fraction]:
    """The loss for each label, and the factor that it has in what the first batch returns."""
    ours, theirs = (_by_label(batch, classes, line) for batch in (first, second))
    for loss in ours:
        if strays := {name for name in loss.formula.variables if not name.startswith("f")}:
            raise Refusal(f"the loss is {min(strays)} at some or all scores", line)
    pairs = [(_varying(a), _varying(b)) for a, b in zip(ours, theirs, strict=True)]
    if not any(a.terms for a, _ in pairs):
        raise Refusal("the loss does not depend on the scores", line)
    a, b = next(pair for pair in pairs if pair[0].terms)
    monomial, coefficient = a.ordered[0]
    ratio = b.terms.get(monomial, Fraction(0)) / coefficient
    if ratio <= 0 or any(a.scaled(ratio) != b for a, b in pairs):
        raise Refusal(f"{_COUPLED}: it changes with the other labels", line)
    if not first.is_reduced:
        return ours, Fraction(1)
    size = len(first.labels)
    if ratio == 1:
        factor = Fraction(1)
    elif ratio == Fraction(size, len(second.labels)):
        factor = Fraction(1, size)
    else:
        # A weighted mean: only the ratios of the weights matter.
        factor = common_measure([max(map(abs, a.terms.values())) for a, _ in pairs if a.terms])
    # A constant that no example claims belongs to those whose loss is constant, or else to all.
    takers = [k for k in first.labels if not ours[k].terms] or first.labels
    share = first.offset.scaled(Fraction(1, len(takers)))
    whole = (loss + share if k in takers else loss for k, loss in enumerate(ours))
    return [loss.scaled(1 / factor) for loss in whole], factor
