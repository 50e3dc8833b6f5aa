"""Decide whether a multiclass surrogate is calibrated."""

from collections.abc import Mapping
from typing import Any

from verify.analysis.multiclass.results import MulticlassAnalysis
from verify.analysis.proper import multiclass_properness
from verify.read.multiclass import read_multiclass
from verify.search.multiclass.session import MulticlassSearch
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr
from verify.trusted.multiclass.surrogate import MOST_CLASSES, Surrogate


def read_surrogate(formula: str | Expr, classes: int, sum_to_zero: bool) -> Surrogate:
    return Surrogate(read_multiclass(formula, classes), classes, sum_to_zero)


def analyze_multiclass(
    formula: str | Expr,
    classes: int | None = None,
    *,
    sum_to_zero: bool = False,
    where: object = (),
    constants: Mapping[str, object] | None = None,
    probability: bool = False,
    timeout: float = 30.0,
) -> MulticlassAnalysis:
    """Prove or refute that the loss is calibrated, for some prediction rule and for argmax f.

    `formula` is the loss for the true label y, in f[y], f[j], Sum(..., j != y) and the like. What
    is still open after `timeout` seconds is undecided. Raises InputError for a loss that cannot be
    read, or that is found to be negative or undefined at some scores.

    `constants` gives names a value for each class. With `probability`, p is the softmax of f.

    A name that a `where` condition mentions is a parameter, and so is K without `classes`. The
    result's `regions` then say where the loss is calibrated, and its `family` says why.
    """
    if classes is None or where or (type(classes) is int and classes > MOST_CLASSES):
        reading = {"constants": constants, "probability": probability}
        return _as_family(formula, classes, sum_to_zero, where, reading, Workspace(timeout))
    formula = read_multiclass(formula, classes, constants=constants, probability=probability)
    surrogate = read_surrogate(formula, classes, sum_to_zero)
    workspace = Workspace(timeout)
    session = MulticlassSearch(surrogate, workspace)
    findings = session.findings
    some, argmax = (findings.calibrated, findings.argmax) if findings else (None, None)
    admissible = findings.admissible if findings else {}
    answers = {"calibrated": some, "argmax_calibrated": argmax}
    return MulticlassAnalysis(
        loss=surrogate.formula,
        classes=classes,
        sum_to_zero=sum_to_zero,
        calibrated=None if some is None else some.holds,
        argmax_calibrated=None if argmax is None else argmax.holds,
        admissible={size: admissible.get(size) for size in range(2, classes + 1)},
        witness=None if some is None else some.witness,
        argmax_witness=None if argmax is None else argmax.witness,
        reasons={name: a.reason if a else session.obstacle for name, a in answers.items()},
        theorems=tuple(dict.fromkeys(id for a in answers.values() if a for id in a.theorems)),
        certificate=findings.certificate() if findings and findings.statements() else None,
        deferred=multiclass_properness(surrogate, workspace),
    )


def _as_family(
    formula: str | Expr,
    classes: int | None,
    sum_to_zero: bool,
    where: object,
    reading: Mapping[str, Any],
    workspace: Workspace,
) -> MulticlassAnalysis:
    """By the theorems that hold for every K."""
    from verify.analysis.multiclass.families import analyse_family, read_family

    family = analyse_family(read_family(formula, classes, sum_to_zero, where, **reading), workspace)
    return MulticlassAnalysis(
        loss=family.loss,
        classes=classes,
        sum_to_zero=sum_to_zero,
        calibrated=family.calibrated,
        argmax_calibrated=family.argmax_calibrated,
        admissible={},
        witness=None,
        argmax_witness=None,
        reasons=family.reasons,
        theorems=family.theorems,
        certificate=None,
        family=family,
    )
