"""Decide whether a multiclass surrogate is calibrated."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from verify.analysis.multiclass import kernel
from verify.analysis.multiclass.results import MulticlassAnalysis
from verify.analysis.proper import Deferred, multiclass_properness
from verify.analysis.targets.results import ProblemAnalysis
from verify.read.conditions import read_where
from verify.read.multiclass import is_symmetric, read_multiclass
from verify.read.targets import multiclass_problem, names_in
from verify.search.answer import Answer, undecided
from verify.search.multiclass.session import MulticlassSearch
from verify.search.multiclass.validity import NegativeLoss
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr
from verify.trusted.multiclass.surrogate import MOST_CLASSES, Surrogate

_ASIDE = 3.0
"""The seconds that properness may take for a loss that was too hard for the checker."""


def read_surrogate(formula: str | Expr, classes: int, sum_to_zero: bool) -> Surrogate:
    return Surrogate(read_multiclass(formula, classes), classes, sum_to_zero)


def analyze_multiclass(
    formula: str | Expr,
    classes: int | None = None,
    *,
    sum_to_zero: bool = False,
    target: object = None,
    where: object = (),
    constants: Mapping[str, object] | None = None,
    probability: bool = False,
    timeout: float = 30.0,
) -> MulticlassAnalysis:
    """Prove or refute that the loss is calibrated, for some prediction rule and for argmax f.

    `formula` is the loss for the true label y, in f[y], f[j], Sum(..., j != y) and the like. What
    is still open after `timeout` seconds is undecided. Raises InputError for a loss that cannot be
    read, or that is found to be unbounded below or undefined at some scores.

    `constants` gives names a value for each class. With `probability`, p is the softmax of f.
    `target` is a matrix of costs, or a name such as "abstain:1/2" or "top:2"; the result's
    `problem` then has the usual rule's verdict and its regret bound.

    A name that a `where` condition mentions is a parameter, and so is K without `classes`. The
    result's `regions` then say where the loss is calibrated, and its `family` says why.
    """
    workspace, few = Workspace(timeout), type(classes) is int and classes <= MOST_CLASSES
    if target is not None and classes is None:
        raise InputError("a target needs the number of classes")
    if classes is not None and (few or target is not None):
        names = (*names_in(target), *read_where(where).parameters)
        read = read_multiclass(
            formula, classes, names, constants=constants, probability=probability
        )
        if target is not None or not is_symmetric(read, names):
            return _as_problem(read, classes, sum_to_zero, target, where, workspace)
    if classes is None or where or (type(classes) is int and not few):
        reading = {"constants": constants, "probability": probability}
        return _as_family(formula, classes, sum_to_zero, where, reading, workspace)
    formula = read_multiclass(formula, classes, constants=constants, probability=probability)
    surrogate = read_surrogate(formula, classes, sum_to_zero)
    try:
        return _as_symmetric(surrogate, workspace)
    except NegativeLoss:
        with suppress(InputError):
            analysis = _as_problem(formula, classes, sum_to_zero, None, (), workspace)
            if analysis.problem is not None and analysis.problem.findings.bounded is not None:
                return analysis
        raise


def _as_symmetric(surrogate: Surrogate, workspace: Workspace) -> MulticlassAnalysis:
    """By the multiclass checker where it is quick, and by the kernel where that leaves it open."""
    bounded = cache(partial(kernel.by_kernel, surrogate, workspace, "bound"))
    few = surrogate.classes <= kernel.MOST_CLASSES_FOR_A_BOUND
    session = MulticlassSearch(
        surrogate, workspace, lambda: few and bool(bounded().rule_calibrated)
    )
    findings = session.findings
    checked = {
        "calibrated": findings and findings.calibrated,
        "argmax_calibrated": findings and findings.argmax,
    }
    answers = {
        name: Answer(own.holds, own.reason, tuple(own.theorems), "multiclass checker")
        if own
        else undecided(session.obstacle)
        for name, own in checked.items()
    }
    witnesses = {name: own.witness if own else None for name, own in checked.items()}
    general = None
    if not all(checked.values()):
        known = bounded.cache_info().currsize and bounded().rule_calibrated
        general = bounded() if known else kernel.by_kernel(surrogate, workspace, "all")
        found = general.findings
        proved = (found.calibrated, found.witness), (found.rule_calibrated, found.rule_witness)
        for name, (answer, witness) in zip(checked, proved, strict=True):
            if not checked[name] and (answer.holds is not None or workspace.ran_out):
                answers[name], witnesses[name] = (
                    _for_argmax(answer, general),
                    kernel.as_witness(surrogate, witness),
                )
    admissible = findings.admissible if findings else {}
    proper = multiclass_properness(surrogate, workspace)
    later = partial(kernel.for_its_bound, surrogate, workspace.remaining)
    return MulticlassAnalysis(
        loss=surrogate.formula,
        classes=surrogate.classes,
        sum_to_zero=surrogate.sum_to_zero,
        calibrated=answers["calibrated"].holds,
        argmax_calibrated=answers["argmax_calibrated"].holds,
        admissible={size: admissible.get(size) for size in range(2, surrogate.classes + 1)},
        witness=witnesses["calibrated"],
        argmax_witness=witnesses["argmax_calibrated"],
        reasons={name: answer.reason for name, answer in answers.items()},
        theorems=tuple(dict.fromkeys(id for answer in answers.values() for id in answer.theorems)),
        certificate=findings.certificate() if findings and findings.statements() else None,
        deferred=proper
        if general is None
        else replace(proper, seconds=min(proper.seconds, _ASIDE)),
        rests_on={name: answer.rests_on for name, answer in answers.items()},
        by_kernel=cache(later)
        if general is None and answers["argmax_calibrated"]
        else lambda: general,
    )


def _for_argmax(answer: Answer, general: ProblemAnalysis) -> Answer:
    """With a reason that names the rule, which the kernel's answer calls the given or found one."""
    if not answer or answer is not general.findings.calibrated:
        return answer
    if general.found_rule is None:
        return replace(answer, reason="argmax f is")
    tests = (f"class {k} if {test}" for k, test in enumerate(general.found_rule[:-1], 1))
    return replace(answer, reason=f"predict {', else '.join(tests)}, else the last")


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


def _as_problem(
    formula: Expr,
    classes: int,
    sum_to_zero: bool,
    target: object,
    where: object,
    workspace: Workspace,
) -> MulticlassAnalysis:
    """By the methods for any target, which need no symmetry."""
    from verify.analysis.targets.api import analyse

    problem = multiclass_problem(formula, classes, target, sum_to_zero, where)
    analysis = analyse(problem, workspace, any_rule_will_do=True)
    argmax = analysis.findings.rule_calibrated if target is None else undecided()
    plain = target is None and not where and len(problem.scores) == classes
    return MulticlassAnalysis(
        loss=formula,
        classes=classes,
        sum_to_zero=sum_to_zero,
        calibrated=analysis.calibrated,
        argmax_calibrated=argmax.holds,
        admissible={},
        witness=None,
        argmax_witness=None,
        reasons={
            "calibrated": analysis.findings.calibrated.reason,
            "argmax_calibrated": argmax.reason,
        },
        theorems=analysis.theorems,
        certificate=None,
        problem=analysis,
        rests_on={
            "calibrated": analysis.findings.calibrated.rests_on,
            "argmax_calibrated": argmax.rests_on,
        },
        by_kernel=lambda: analysis,
        deferred=Deferred(problem if plain else None, workspace.remaining),
    )
