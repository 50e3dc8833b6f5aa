"""Each meaning is computed apart from its definition, so each is a check on the other."""

import pytest

import theorems.experiments.meanings  # noqa: F401
from theorems import definitions, foundations
from theorems.analysis import notions
from theorems.definitions import H, H_minus, loss, posterior
from theorems.experiments import headline
from theorems.probability import notions as probability
from theorems.symbols import P, a, alpha, b, d, eta, eta_X, f, phi, t, theta
from verify.claims.declare import foundation
from verify.claims.discovery import discover
from verify.experiments import search
from verify.experiments.generation import Effort
from verify.logic import TRUE, Claim, conjecture, eq, lam

QUICK = Effort(cases=25, steps=30_000, aim=True, shrink=False)
CONVEX = [loss(phi), notions.convex(phi)]


def as_defined(application):
    head, *arguments = application.args
    return head.unfolded(*arguments)


@pytest.mark.parametrize(
    ("given", "application"),
    [
        ([loss(phi), notions.unit(eta)], H(phi, eta)),
        ([loss(phi), notions.unit(eta)], H_minus(phi, eta)),
        ([loss(phi), notions.unit(eta)], definitions.minimiser(phi, eta, alpha)),
        ([loss(phi), notions.unit(theta)], definitions.psi(phi, theta)),
        (loss(phi), definitions.calibrated(phi)),
        (posterior(eta_X), definitions.risk(P, eta_X, f)),
        (posterior(eta_X), definitions.phi_risk(phi, P, eta_X, f)),
        ((), notions.convex(phi)),
        ((), notions.strictly_convex(phi)),
        ((), notions.nonincreasing(phi)),
        ((), notions.has_derivative(phi, t, d)),
        ((), notions.continuous_on(phi, a, b)),
        ((), notions.limit_at_infinity(phi, a)),
        (CONVEX, notions.right_slope(phi, t)),
        (CONVEX, notions.left_slope(phi, t)),
        (CONVEX, notions.subgradient(phi, t, d)),
        (CONVEX, probability.bottoms_out(phi)),
        (CONVEX, probability.plateau(phi, t)),
        ([*probability.setting, notions.unit(eta)], probability.invertible(phi, eta)),
    ],
    ids=lambda value: value.args[0].name if hasattr(value, "op") else "",
)
def test_a_meaning_agrees_with_its_definition(given, application):
    same = conjecture("same", given=given, then=eq(application, as_defined(application)))
    assert search.counterexample(same, effort=QUICK) is None
    assert search.generated(same, 0, 2)


def test_a_wrong_definition_is_caught():
    # H⁻ with the score 0 left out, which matters only for a loss that jumps there.
    strict = lam(alpha, alpha * (2 * eta - 1) < 0)
    wrong = notions.inf(strict, definitions.conditional_risk(phi, eta))
    same = conjecture(
        "same", given=[loss(phi), notions.unit(eta)], then=eq(H_minus(phi, eta), wrong)
    )
    assert search.counterexample(same) is not None


def test_a_false_foundation_is_caught():
    true = foundations.monotonicity
    false = foundation("unordered", "", given=true.hypotheses[:2], then=true.conclusion)
    assert search.counterexample(false) is not None
    assert search.counterexample(true, effort=QUICK) is None


@pytest.mark.parametrize(
    "claim", [c for c in vars(foundations).values() if isinstance(c, Claim)], ids=lambda c: c.id
)
def test_every_foundation_meets_its_hypotheses_and_never_fails(claim):
    evidence = search.examine(claim, 0).evidence
    assert all(item.agrees for item in evidence)
    assert any(item.cases for item in evidence)


def test_generated_losses_include_the_hard_kinds():
    kinds = [
        ~notions.convex(phi),
        ~notions.continuous_on(phi, -1, 1),
        notions.convex(phi) & probability.kink(phi, 0),
        notions.convex(phi) & ~probability.bottoms_out(phi) & (notions.inf(lam(t, TRUE), phi) < 1),
    ]
    for kind in kinds:
        assert search.counterexample(conjecture("never", given=loss(phi), then=~kind)), kind


EXPERIMENTS = [
    headline.calibration_by_slopes,
    headline.bound_by_infima,
    headline.selection_by_infima,
]


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_the_solver_and_the_closed_forms_agree(experiment, monkeypatch):
    monkeypatch.setattr(headline, "_CASES", 4)
    found = experiment(0)
    assert [item.kind for item in found] == ["infimum", "derivation"]
    assert all(item.agrees and item.cases for item in found)


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_a_wrong_infimum_disagrees(experiment, monkeypatch):
    minimise = headline.minimise

    def off(*arguments):
        least, scores = minimise(*arguments)
        return least + 0.01, scores

    monkeypatch.setattr(headline, "minimise", off)
    monkeypatch.setattr(headline, "_CASES", 2)
    assert not all(item.agrees for item in experiment(0))


def test_no_built_in_result_breaks_the_evaluator(monkeypatch):
    monkeypatch.setattr(search, "_RESULT", Effort(cases=1, steps=300, patience=1))
    results = [
        claim
        for claim in discover().claims.values()
        if claim.role in ("result", "part") and claim.expected == "proved" and not claim.parts
    ]
    summaries = {claim.id: search.examine(claim, 0).evidence[0].summary for claim in results}
    assert [name for name, summary in summaries.items() if "evaluator stopped" in summary] == []
    assert sum("held" in summary for summary in summaries.values()) > len(results) / 2
