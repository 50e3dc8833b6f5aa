"""The tactic for sums must refuse what is false, and no proof may give more than it states."""

import pytest

from theorems.analysis.euclidean import dot, squared_distance, squared_norm, termwise, u, v
from theorems.analysis.notions import natural
from theorems.consistency.penalty import ball_to_penalty, radius
from theorems.consistency.quadratic import ratio
from theorems.losses.named import logistic
from theorems.smoothness.conjugate import conjugate_smooth
from theorems.smoothness.constants import logistic_constant
from theorems.smoothness.moreau import envelope_gap
from theorems.smoothness.notions import D, F, L, beta, closed_function, lambda_, smooth
from theorems.symbols import b, d
from verify.logic import StepFailed, eq, forall, iff
from verify.search.tactics.derived import replace
from verify.search.tactics.proof import run

NORMS = squared_norm(d, u) + squared_norm(d, v)
WHOLE = natural(d)


def by_terms(relation, dimension=WHOLE):
    statement = forall([d, u, v], relation, where=dimension)
    return run(statement, lambda p: termwise(p, relation)).theorem.formula == statement


def test_termwise_expands_a_square():
    assert by_terms(eq(squared_distance(d, u, v), NORMS - 2 * dot(d, u, v)))
    assert by_terms(2 * dot(d, u, v) <= NORMS)


@pytest.mark.parametrize(
    "relation",
    [
        eq(squared_distance(d, u, v), NORMS),
        3 * dot(d, u, v) <= NORMS,
        eq(2 * dot(d, u, v), NORMS),
        squared_norm(d + 1, u) <= squared_norm(d, u),
    ],
    ids=["no cross term", "too large a constant", "only one direction", "two dimensions"],
)
def test_termwise_refuses_a_false_relation(relation):
    with pytest.raises(StepFailed):
        by_terms(relation)


def test_termwise_needs_a_whole_dimension():
    with pytest.raises(StepFailed):
        by_terms(squared_norm(d, u) >= 0, dimension=d >= 0)


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (conjugate_smooth, 1 / lambda_, 1 / (2 * lambda_)),
        (envelope_gap, L**2 / (2 * beta), L**2 / (4 * beta)),
        (
            logistic_constant,
            logistic_constant.conclusion,
            iff(smooth(logistic(b), beta), beta >= b**2 / 2),
        ),
        (ratio, ratio.conclusion.args[1].args[1], ratio.conclusion.args[1].args[1] / 2),
    ],
    ids=["conjugate", "Moreau gap", "logistic", "ratio inequality"],
)
def test_a_proof_does_not_give_another_constant(claim, old, new):
    changed = replace(claim.conclusion, old, new)
    assert changed != claim.conclusion
    with pytest.raises(StepFailed):
        run(forall(claim.variables, changed, where=claim.hypotheses), claim.proof)


@pytest.mark.parametrize(
    ("claim", "dropped"),
    [(conjugate_smooth, closed_function(d, D, F)), (ball_to_penalty, radius > 0)],
    ids=["closed", "positive radius"],
)
def test_a_proof_uses_its_side_condition(claim, dropped):
    kept = [hypothesis for hypothesis in claim.hypotheses if hypothesis != dropped]
    assert len(kept) == len(claim.hypotheses) - 1
    with pytest.raises(StepFailed):
        run(forall(claim.variables, claim.conclusion, where=kept), claim.proof)
