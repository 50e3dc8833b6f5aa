"""Trace a loss, and decide whether its argmax or sign is calibrated and whether it is proper."""

from verify.analysis.code.calibration import decide_rule, fold
from verify.analysis.code.results import CodeAnalysis
from verify.analysis.code.validity import refuse_unbounded
from verify.analysis.proper import properness
from verify.read.code.tracing import read_code
from verify.search.workspace import Workspace


def analyze_code(
    loss: object,
    classes: int | None = None,
    *,
    labels: str | None = None,
    framework: str | None = None,
    timeout: float = 30.0,
) -> CodeAnalysis:
    """Prove or refute that the argmax, or the sign, of the best scores is the best decision.

    `loss` takes a batch of scores and a batch of labels, and returns one loss per example or their
    mean or sum. `labels` is "index", "one-hot", "binary" or "sign", and `framework` is "torch",
    "jax" or "numpy"; each is inferred where that is safe. The result is true only if the rule is
    calibrated. What is still open `timeout` seconds after tracing is undecided.

    Raises InputError, with the cause and the line, for code that has no formula for one example,
    or that is unbounded below.
    """
    Workspace(timeout)  # A bad limit is refused before the user's code runs.
    traced = read_code(loss, classes, labels, framework)
    workspace = Workspace(timeout)
    refuse_unbounded(traced)
    folded = fold(traced)
    proper = properness(traced.problem, workspace)
    return CodeAnalysis(traced, folded, decide_rule(traced, folded, workspace), proper)
