"""Decide whether a surrogate is calibrated for a target loss, and with what regret bound."""

import os
from collections.abc import Mapping
from pathlib import Path

from verify.analysis.targets.results import ProblemAnalysis
from verify.problem import Problem
from verify.read.problems import load_problem, problem_from
from verify.search.targets.methods import decide_problem
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError


def analyze_problem(
    surrogate: object,
    target: object = None,
    rule: object = None,
    *,
    where: object = (),
    timeout: float = 30.0,
) -> ProblemAnalysis:
    """Prove or refute that the rule is calibrated for the target, and that some rule is.

    `surrogate` has one formula for each label, in the scores f1, f2, …, and `target` the costs by
    [decision][label]. `rule` has one condition for each decision: the first that holds is taken.
    `where` constrains the scores, and gives the range of any parameter. In place of all four, pass
    the path of a JSON or TOML file with these keys, or a dictionary.

    What is still open after `timeout` seconds is undecided. Raises InputError for a problem that
    cannot be read, a rule that can fall through, or a surrogate that is unbounded below.
    """
    workspace = Workspace(timeout)
    return analyse(read_problem(surrogate, target, rule, where), workspace)


def read_problem(surrogate: object, target: object, rule: object, where: object) -> Problem:
    if target is not None or not isinstance(surrogate, str | os.PathLike | Mapping):
        return problem_from(
            {"surrogate": surrogate, "target": target, "rule": rule, "where": where}
        )
    if rule is not None or where:
        raise InputError(
            "a file or a dictionary holds the whole problem: put `rule` and `where` in it"
        )
    return (
        problem_from(surrogate) if isinstance(surrogate, Mapping) else load_problem(Path(surrogate))
    )


def analyse(problem: Problem, workspace: Workspace) -> ProblemAnalysis:
    return ProblemAnalysis(problem, decide_problem(problem, workspace))
