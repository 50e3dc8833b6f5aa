"""The meanings of the notions for any target, against their definitions and known verdicts."""

import pytest

import theorems.experiments.meanings  # noqa: F401
from theorems.analysis.sums import K, argmax
from theorems.losses.named import hinge
from theorems.multiclass.definitions import (
    C,
    Psi,
    cs,
    f,
    llw,
    q,
    simplex,
    sum_to_zero,
    unconstrained,
    ww,
)
from theorems.multiclass.risks.distributions import mistake
from theorems.symbols import c, k, s
from theorems.targets import notions
from theorems.targets.abstain import abstain_cost, abstain_rule
from theorems.targets.consistency import consistency, rule_consistent
from theorems.targets.notions import L, N, rule
from theorems.targets.shared_minimiser import shared_minimiser
from theorems.targets.transfer import excess_risk_bounded, regret_transfer, well_posed
from verify.experiments import search
from verify.experiments.evaluate import judge
from verify.experiments.generation import Effort
from verify.experiments.truth import metered
from verify.logic import Q, conjecture, eq, lam

QUICK = Effort(cases=10, steps=20_000, aim=True, shrink=False)
SETTING = K, N, L, C, Psi, rule
ARGMAX = lam([f, k], argmax(3, f, k))


def grade(formula):
    with metered(10**6):
        return judge(formula, {})


@pytest.mark.parametrize(
    ("given", "application"),
    [
        (simplex(K, q), notions.least_target_risk(K, N, L, q)),
        (simplex(K, q), notions.least_surrogate_risk(K, C, Psi, q)),
        ((), notions.bounded_surrogate(K, C, Psi)),
        ((), notions.rule_calibrated(*SETTING)),
        ((), notions.regret_bound(*SETTING, c, s)),
    ],
    ids=["target", "surrogate", "bounded", "calibrated", "bound"],
)
def test_a_meaning_agrees_with_its_definition(given, application):
    head, *arguments = application.args
    same = conjecture("same", given=given, then=eq(application, head.definition(*arguments)))
    assert search.counterexample(same, effort=QUICK) is None
    assert search.generated(same, 0, 1)


@pytest.mark.parametrize(
    ("scores", "method", "calibrated"),
    [(sum_to_zero(3), llw, True), (unconstrained, ww, False), (unconstrained, cs, False)],
    ids=["llw", "ww", "cs"],
)
def test_the_three_hinges_get_their_known_verdicts(scores, method, calibrated):
    problem = 3, 3, mistake, scores, method(3, hinge)
    for formula in (
        notions.target_calibrated(*problem),
        notions.rule_calibrated(*problem, ARGMAX),
        rule_consistent(*problem, ARGMAX),
    ):
        assert grade(formula if calibrated else ~formula) > 0


@pytest.mark.parametrize("notion", [notions.regret_bound, excess_risk_bounded])
def test_the_constant_for_abstaining_cannot_be_lowered(notion):
    bound = notion(3, 4, abstain_cost(3), unconstrained, cs(3, hinge), abstain_rule(3, Q(3, 4)))
    assert grade(bound(2, 1)) > 0
    assert grade(bound(Q(199, 100), 1)) < 0


@pytest.mark.parametrize(
    "false",
    [
        notions.rule_calibrated(*SETTING),
        notions.target_calibrated(K, N, L, C, Psi),
        rule_consistent(*SETTING),
        excess_risk_bounded(*SETTING, 1, 1),
    ],
    ids=["rule", "some rule", "consistent", "bounded"],
)
def test_not_every_generated_problem_is_a_good_one(false):
    assert search.counterexample(conjecture("false", given=well_posed, then=false)) is not None


@pytest.mark.parametrize(
    "claim", [consistency, regret_transfer, shared_minimiser], ids=lambda c: c.id
)
def test_generated_cases_meet_the_hypotheses_and_the_conclusion(claim):
    (evidence,) = search.examine(claim, seed=0).evidence
    assert evidence.cases >= 3
    assert "held" in evidence.summary
    assert "could not be decided" not in evidence.summary
