"""A one-line claim about a surrogate for any target loss."""

import functools

from theorems.declare.common import SECONDS, Expected, either_way, explain
from verify.claims.declare import state
from verify.logic import Claim, Fact, Proof
from verify.read.conditions import read_where
from verify.read.multiclass import read_multiclass
from verify.read.problems import read_problem
from verify.read.targets import multiclass_problem, names_in
from verify.search.answer import Answer
from verify.search.targets.statements import Statements
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected

__tracebackhide__ = True  # A claim made here is located where its caller declares it.


def is_calibrated_for(
    id: str,
    surrogate: object,
    target: object = None,
    rule: object = None,
    *,
    classes: int | None = None,
    sum_to_zero: bool = False,
    where: object = (),
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """The rule is calibrated for the target or, if none is given, some rule is.

    The problem is given as to `analyze_problem` or, with `classes`, as to `analyze_multiclass`.
    With parameters, the claim is about all of their range.
    """
    if classes is None:
        if sum_to_zero:
            raise InputError(f"claim {id}: sum_to_zero needs `classes`; or use `where`")
        problem = read_problem(surrogate, target, rule, where)
    elif rule is not None:
        raise InputError(f"claim {id}: with `classes`, the claim is that some rule is calibrated")
    else:
        names = (*names_in(target), *read_where(where).parameters)
        formula = read_multiclass(surrogate, classes, names)
        problem = multiclass_problem(formula, classes, target, sum_to_zero, where)
    about_rule = classes is None and problem.rule is not None
    statements = Statements(problem)
    fact = statements.rule_calibrated if about_rule else statements.calibrated
    whole = statements.throughout(fact)

    @functools.cache
    def decide() -> Answer:
        from verify.search.targets.methods import decide_problem

        findings = decide_problem(problem, Workspace(SECONDS))
        return findings.rule_calibrated if about_rule else findings.calibrated

    def script(wanted: bool, p: Proof) -> None:
        answer = decide()
        if answer.holds is not wanted or answer.proof is None:
            raise Rejected(f"the analysis of the problem gives {answer}")
        if answer.reason:
            explain(p, answer.reason)
        if not wanted:
            p.counterexample()
        p.use(Fact(answer.proof.formula, answer.proof))

    words = f"{'The rule' if about_rule else 'Some rule'} is calibrated for the target."
    return either_way(state(id, (), whole, description or words, source=source), expected, script)
