"""The experiments on particular losses object to a wrong closed form, and so do the proofs."""

from dataclasses import replace

import pytest

from theorems.definitions import H, minimiser, psi
from theorems.experiments import linear
from theorems.experiments.losses import EXAMPLES, derivation, infimum, solved
from theorems.experiments.stated import curve, formula, stated
from theorems.linear.instances import hinge_fooled
from theorems.losses.exponential import exponential_h
from theorems.losses.named import hinge, modified_huber, squared
from theorems.losses.quadratic import squared_loss
from theorems.rates.constants import exponential_rate, hinge_rate
from theorems.symbols import HALF, alpha, eta, theta
from verify.logic import Q, StepFailed, all_of, eq, forall, iff, sqrt
from verify.search.tactics import derived, proof

SQUARED = next(example for example in EXAMPLES if example.loss == squared)


def squared_stating(best=2 * eta - 1, least=4 * eta * (1 - eta), transform=theta**2):
    return replace(
        SQUARED,
        claim=all_of(
            iff(minimiser(squared, eta, alpha), eq(alpha, best)),
            eq(H(squared, eta), least),
            eq(psi(squared, theta), transform),
        ),
    )


def test_the_right_forms_agree():
    example = squared_stating()
    assert derivation(example).agrees
    assert infimum(example, solved(example)).agrees


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("α*", {"best": eta - HALF}),
        ("H", {"least": 2 * eta * (1 - eta)}),
        ("ψ", {"transform": theta}),
    ],
)
def test_a_wrong_form_is_named(name, wrong):
    example = squared_stating(**wrong)
    for evidence in (derivation(example), infimum(example, solved(example))):
        assert not evidence.agrees
        assert evidence.summary.endswith(f"on {name}.")


def test_the_derivation_sees_an_error_too_small_for_the_solver():
    example = squared_stating(transform=theta**2 + Q(1, 10**30))
    assert infimum(example, solved(example)).agrees
    assert not derivation(example).agrees


def test_cvxpy_objects_to_a_wrong_weight(monkeypatch):
    assert linear.solve(0).agrees
    monkeypatch.setattr(linear, "_proved_weight", lambda name: -0.1)
    assert not linear.solve(0).agrees


def test_forms_are_read_from_the_statement():
    assert stated(squared_loss, psi(squared, theta)) == theta**2
    with pytest.raises(LookupError, match="gives no value"):
        stated(squared_loss, psi(hinge, theta))


def test_a_loss_is_evaluated_from_its_definition():
    values = curve(formula(modified_huber(alpha)), alpha)([-2, -1, 0, 1, 2])
    assert values.tolist() == [8, 4, 1, 0, 0]


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        (exponential_h, 2 * sqrt(eta * (1 - eta)), sqrt(eta * (1 - eta))),
        (exponential_rate, sqrt(2), Q(3, 2)),
        (hinge_rate, hinge, squared),
        (hinge_fooled, Q(-1, 10), Q(-1, 11)),
    ],
    ids=["H", "a constant that is not least", "exponent", "weight"],
)
def test_a_false_variant_is_not_proved(claim, right, wrong):
    conclusion = derived.replace(claim.conclusion, right, wrong)
    assert conclusion != claim.conclusion
    with pytest.raises(StepFailed):
        proof.run(forall(claim.variables, conclusion, where=claim.hypotheses), claim.proof)
