"""`read_code`: a callable as one formula for each label, checked against the callable."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

from verify.problem import Problem
from verify.read.code.batches import losses_by_label, score_names, traced_batch
from verify.read.code.calling import FRAMEWORKS, LABELS, ONE_SCORE, Loss, find_framework, tracer
from verify.read.code.classification import classification
from verify.read.code.comparing import Comparison, compare
from verify.read.code.source import Line, Refusal
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr, num
from verify.trusted.multiclass.surrogate import require_classes


@dataclass(frozen=True)
class TracedLoss:
    """The loss of one example within a large batch.

    With one score f, label 0 is the negative class. Otherwise the scores are f0, f1, ….
    """

    losses: tuple[Expr, ...]
    labels: str
    framework: str
    comparison: Comparison
    line: Line | None

    @property
    def has_one_score(self) -> bool:
        return self.labels in ONE_SCORE

    @property
    def setting(self) -> str:
        return f"{self.framework}, for {len(self.losses)} classes and {self.labels} labels"

    @cached_property
    def problem(self) -> Problem:
        values = (-1, 1) if self.labels == "sign" else range(len(self.losses))
        names = tuple(f"label {value}" for value in values)
        plain = classification(score_names(self.labels, len(self.losses)), self.losses)
        return replace(plain, label_names=names, decision_names=names)


def read_code(
    function: object, classes: int | None, labels: str | None, framework: str | None
) -> TracedLoss:
    """Raises InputError, with the user's line if there is one, for code that has no formula."""
    for name, value, allowed in (("labels", labels, LABELS), ("framework", framework, FRAMEWORKS)):
        if value is not None and value not in allowed:
            raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
    if classes is None and labels not in ONE_SCORE:
        raise InputError("give the number of classes")
    classes = 2 if classes is None else classes
    require_classes(classes)
    if labels in ONE_SCORE and classes != 2:
        raise InputError(f"{labels} labels are for 2 classes, not {classes}")
    loss = Loss(function)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if labels is None:
                return _with_any_labels(loss, classes, framework)
            return _read(loss, classes, labels, framework or find_framework(loss, labels, classes))
    except RecursionError:
        raise Refusal("the formula of the loss is nested too deeply", loss.line) from None


def _read(loss: Loss, classes: int, kind: str, framework: str) -> TracedLoss:
    own, every = tracer(framework), list(range(classes))
    first = traced_batch(loss, own, kind, classes, [*every, 0, 1])
    second = traced_batch(loss, own, kind, classes, [*every[::-1], *[classes - 1] * 3])
    sums, factor = losses_by_label(first, second, classes, loss.line)
    losses = tuple(part.formula for part in sums)
    comparison = compare(loss, own, kind, first, losses, num(factor))
    return TracedLoss(losses, kind, framework, comparison, loss.line)


def _with_any_labels(loss: Loss, classes: int, framework: str | None) -> TracedLoss:
    """Safe only if all the kinds of label that the loss runs on give the same formulas."""
    runs, errors = {}, []
    for kind in LABELS if classes == 2 else LABELS[:2]:
        try:
            runs[kind] = find_framework(loss, kind, classes, framework)
        except Refusal as refusal:
            errors.append(f"With {kind} labels: {refusal}")
    if not runs:
        raise InputError("\n".join(["the loss runs on no kind of label", *errors]))
    found, refusals = [], []
    for kind, name in runs.items():
        try:
            found.append(_read(loss, classes, kind, name))
        except Refusal as refusal:
            refusals.append(refusal)
    if not found and len({refusal.cause for refusal in refusals}) == 1:
        raise refusals[0]
    if refusals or len({traced.losses for traced in found}) > 1:
        raise InputError(f"say which labels the loss takes: it runs on {' and on '.join(runs)}")
    return found[0]
