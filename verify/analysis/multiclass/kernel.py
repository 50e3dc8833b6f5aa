"""What the kernel adds to the multiclass checker: the answers that it leaves open, and a regret
bound. The loss is put to the methods for any target, with the 0-1 target and argmax as the rule."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from verify.analysis.targets.results import ProblemAnalysis
from verify.read.targets import multiclass_problem
from verify.search.answer import undecided
from verify.search.targets.findings import LIMIT
from verify.search.targets.findings import Witness as KernelWitness
from verify.search.workspace import Workspace
from verify.trusted.expr import Expr, var
from verify.trusted.multiclass.surrogate import Surrogate
from verify.trusted.multiclass.terms import total
from verify.trusted.multiclass.witness import Witness
from verify.trusted.reals.constants import simplify
from verify.trusted.reals.limits import limit

if TYPE_CHECKING:
    from verify.search.targets.smooth.method import Depth

MOST_CLASSES_FOR_A_BOUND = 5
"""With more, a regret bound is not looked for unless it is what decides the loss."""
_INDEX = var("n")


def by_kernel(surrogate: Surrogate, workspace: Workspace, depth: "Depth") -> ProblemAnalysis:
    from verify.search.targets.methods import decide_problem
    from verify.search.targets.polyhedral.method import piecewise_linear
    from verify.search.targets.smooth.method import decide_smooth

    problem = multiclass_problem(surrogate.formula, surrogate.classes, None, surrogate.sum_to_zero)
    methods = piecewise_linear, partial(decide_smooth, depth=depth)
    findings = decide_problem(problem, workspace, methods)
    # `multiclass` prints the bound at a point, so its certificates need no measure theory.
    return ProblemAnalysis(problem, replace(findings, excess_risk_bound=undecided()), True)


def for_its_bound(surrogate: Surrogate, seconds: float) -> ProblemAnalysis | None:
    """For a loss that the checker found calibrated: only what is quick to try."""
    if surrogate.classes > MOST_CLASSES_FOR_A_BOUND or seconds <= 0:
        return None
    return by_kernel(surrogate, Workspace(seconds), "descent")


def as_witness(surrogate: Surrogate, found: KernelWitness | None) -> Witness | None:
    """In the form that the checker's witnesses have. Its risk is for the first distribution."""
    if found is None:
        return None
    scores = tuple(score.rewrite(_in_index) for score in found.scores)
    labels = range(surrogate.classes)
    losses = tuple(limit(surrogate.typed(y, scores), _INDEX.name, None, 1) for y in labels)
    ps = tuple(tuple(simplify(x).value for x in p) for p in found.distributions)
    risk = total([w * z for w, z in zip(ps[0], losses, strict=True) if isinstance(z, Expr)])
    return Witness(ps, scores, losses, simplify(risk))


def _in_index(node: Expr) -> Expr:
    return {LIMIT: 1 / _INDEX, 1 / (1 / _INDEX): _INDEX}.get(node, node)
