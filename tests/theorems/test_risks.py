"""The tactics for means must refuse what is false, and so must the proofs about risks."""

from importlib import import_module

import pytest

from theorems.analysis.expectation import averaged, integrability, measurability
from theorems.analysis.notions import everywhere_differentiable, expectation, integrable, measurable
from theorems.definitions import excess_phi_risk, excess_risk, psi
from theorems.experiments.risks import draw_bound, draw_low_noise
from theorems.losses.named import hinge, squared_hinge, zero_one
from theorems.oracle.variance import L, mean_change, mean_squared_change, variance_condition
from theorems.psi.bound import excess_risk_bound
from theorems.psi.tightness import tight_on_two_points
from theorems.separable.bounds import markov
from theorems.symbols import P, U, V, eta_X, f, g, m, phi, x
from verify.experiments.evaluate import judge
from verify.experiments.truth import metered
from verify.logic import StepFailed, eq, exp, forall, if_else, lam, maximum
from verify.search.tactics.proof import run


def attempt(given, then, script):
    statement = forall([P, U, V, g], then, where=given)
    return run(statement, script).theorem.formula == statement


def test_measurability_follows_the_shape():
    shaped = lam(x, if_else(eq(U(x), V(x)), abs(U(x)) / 2, maximum(U(x), -V(x)) ** 2))
    both = [measurable(U), measurable(V)]
    assert attempt(both, measurable(shaped), lambda p: measurability(p, shaped))
    with pytest.raises(StepFailed):
        attempt(both[:1], measurable(shaped), lambda p: measurability(p, shaped))


def test_an_arbitrary_function_of_a_measurable_one_is_not_measurable():
    composed = lam(x, g(U(x)))
    with pytest.raises(StepFailed):
        attempt([measurable(U)], measurable(composed), lambda p: measurability(p, composed))


def test_integrability_needs_its_bound():
    given = [measurable(U), forall(x, abs(U(x)) <= 2)]
    assert attempt(given, integrable(P, U), lambda p: integrability(p, P, U, bound=2))
    with pytest.raises(StepFailed):
        attempt(given, integrable(P, U), lambda p: integrability(p, P, U, bound=1))


@pytest.mark.parametrize("missing", range(3))
def test_averaging_needs_integrability_and_the_pointwise_relation(missing):
    given = [integrable(P, U), integrable(P, V), forall(x, U(x) <= 2 * V(x) + 1)]
    relation = expectation(P, U) <= 2 * expectation(P, V) + 1
    assert attempt(given, relation, lambda p: averaged(p, relation))
    del given[missing]
    with pytest.raises(StepFailed):
        attempt(given, relation, lambda p: averaged(p, relation))


@pytest.mark.parametrize(
    ("claim", "stronger"),
    [
        (
            excess_risk_bound,
            2 * psi(phi, excess_risk(P, eta_X, f)) <= excess_phi_risk(phi, P, eta_X, f),
        ),
        (variance_condition, mean_squared_change <= L**2 / m * mean_change),
    ],
    ids=["twice psi", "a quarter of the variance constant"],
)
def test_a_proof_does_not_give_a_better_constant(claim, stronger):
    assert run(claim.statement, claim.proof).theorem.formula == claim.statement
    with pytest.raises(StepFailed):
        run(forall(claim.variables, stronger, where=claim.hypotheses), claim.proof)


@pytest.mark.parametrize("claim", [excess_risk_bound, tight_on_two_points, markov], ids=repr)
def test_a_proof_uses_every_hypothesis(claim):
    for dropped in claim.hypotheses:
        rest = [hypothesis for hypothesis in claim.hypotheses if hypothesis != dropped]
        with pytest.raises(StepFailed):
            run(forall(claim.variables, claim.conclusion, where=rest), claim.proof)


def test_the_figures_agree_with_the_bounds():
    assert draw_bound(0).agrees
    noise = draw_low_noise(0)
    assert noise.agrees
    for q, promised, observed in noise.table[1:]:
        exponent = pytest.approx((float(q) + 1) / (float(q) + 2), abs=1e-3)
        assert float(promised) == exponent
        assert float(observed) == exponent


@pytest.mark.parametrize(
    ("function", "smooth"), [(squared_hinge, True), (exp, True), (hinge, False), (zero_one, False)]
)
def test_the_meaning_of_differentiable(function, smooth):
    import_module("theorems.experiments.meanings")
    with metered(10**5):
        assert (judge(everywhere_differentiable(function), {}) > 0) == smooth
