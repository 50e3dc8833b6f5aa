"""How the user's loss is called: its arguments, its labels, and the tracer for its framework."""

import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from verify.read.code.arrays import Formulas, Trace
from verify.read.code.source import Line, Refusal, failure, is_users, line_of, missing
from verify.trusted.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
FRAMEWORKS = ("numpy", "torch", "jax")
LABELS = ("index", "one-hot", "binary", "sign")
ONE_SCORE = ("binary", "sign")
_LABELS_FIRST = ("y_true", "label", "labels", "target", "targets")


class Loss:
    """The callable, taking the scores and then the labels. What it raises is bad input."""

    def __init__(self, function: object) -> None:
        if inspect.isclass(function):
            raise InputError(f"`{function.__name__}` is a class: give an instance of it")
        if not callable(function):
            raise InputError(f"a loss is a function or a module, not {type(function).__name__}")
        self.function = function
        self._body = inspect.unwrap(getattr(function, "forward", function))
        self.labels_first = False
        """Whether its first parameter is named for the labels, as Keras's y_true is."""
        with suppress(TypeError, ValueError):
            names = inspect.signature(self._body).parameters
            self.labels_first = next(iter(names), "") in _LABELS_FIRST

    @property
    def line(self) -> Line | None:
        code = getattr(self._body, "__code__", None)
        known = code is not None and is_users(code.co_filename)
        return Line(code.co_filename, code.co_firstlineno) if code and known else None

    def __call__(self, scores: Any, labels: Any) -> Any:
        try:
            value = self.function(*((labels, scores) if self.labels_first else (scores, labels)))
        except Refusal as refusal:
            raise refusal.at(line_of(refusal)) from None
        except (Exception, SystemExit) as error:
            if isinstance(error.__cause__, Refusal):  # NumPy wraps what a conversion raises.
                raise error.__cause__.at(line_of(error)) from None
            shapes = (
                f"scores of shape {tuple(scores.shape)} and labels of shape {tuple(labels.shape)}"
            )
            raise failure(f"on {shapes}, the loss", error) from error
        if value is None or isinstance(value, tuple | dict | str):
            raise Refusal(f"the loss returns {type(value).__name__}, not an array", self.line)
        return value


class Tracer(Protocol):
    """What the module of each framework offers."""

    def trace(self, loss: Loss, unknowns: Formulas, scores: Floats, labels: Any) -> Trace:
        """The result at the `unknowns`, of which `scores` is an example."""

    def runner(self, loss: Loss, labels: Any) -> Callable[[Floats], tuple[Floats, Floats | None]]:
        """From scores to the result, and to the gradient of its sum if the framework has one."""

    def owns(self, loss: Loss, scores: Floats, labels: Any) -> bool:
        """Whether the loss, given this framework's arrays, computes with this framework."""


def tracer(framework: str) -> Tracer:
    try:
        return cast(Tracer, importlib.import_module(f"verify.read.code.{framework}_tracer"))
    except ModuleNotFoundError as error:
        if error.name == framework:
            raise missing(framework) from None
        raise


def encoded(kind: str, labels: Sequence[int], classes: int) -> NDArray[Any]:
    """Labels from 0 as the loss takes them. With one score, label 1 is the positive class."""
    array = np.array(labels)
    if kind in ONE_SCORE:
        return np.where(array == 1, 1.0, 0.0 if kind == "binary" else -1.0)
    return array if kind == "index" else np.asarray(np.eye(classes)[array])


def example_scores(kind: str, size: int, classes: int) -> Floats:
    return np.random.default_rng(0).normal(size=size if kind in ONE_SCORE else (size, classes))


def find_framework(loss: Loss, kind: str, classes: int, only: str | None = None) -> str:
    """The first framework, of those imported, that the loss runs on and answers in."""
    labels = [*range(classes), 0]
    given = example_scores(kind, len(labels), classes), encoded(kind, labels, classes)
    errors = []
    for framework in [only] if only else [name for name in FRAMEWORKS if name in sys.modules]:
        try:
            if tracer(framework).owns(loss, *given) or only:
                return framework
        except Refusal as refusal:
            errors.append(f"with {framework}, {refusal}")
    raise Refusal("; ".join(errors) or "the framework cannot be told: give --framework")
