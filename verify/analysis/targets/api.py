"""Decide whether a surrogate is calibrated for a target loss, and with what regret bound."""

from verify.analysis.targets.results import ProblemAnalysis
from verify.problem import Problem
from verify.read.problems import read_problem
from verify.search.targets.methods import decide_problem
from verify.search.workspace import Workspace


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


def analyse(
    problem: Problem, workspace: Workspace, any_rule_will_do: bool = False
) -> ProblemAnalysis:
    return ProblemAnalysis(problem, decide_problem(problem, workspace), any_rule_will_do)
