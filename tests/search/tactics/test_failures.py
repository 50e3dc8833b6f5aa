"""What a step tries before it fails, and what it then says."""

import pytest

from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import H, loss
from theorems.symbols import a, alpha, b, eta, phi
from verify.logic import (
    Q,
    StepFailed,
    cos,
    cosh,
    eq,
    exists,
    exp,
    forall,
    implies,
    log,
    power,
    sqrt,
    tanh,
)
from verify.search.tactics import values
from verify.search.tactics.proof import run


def prove(formula, script=lambda p: None):
    return run(forall([a, b], formula), script)


@pytest.mark.parametrize(
    "formula",
    [
        eq(exp(-Q(0)), 1),
        eq(exp(a - a) + log(Q(2) - 1), 1),
        implies(eq(a, 0), eq(cosh(2 * a) + tanh(-a), cos(a))),
        eq(sqrt(Q(9, 4)) + sqrt(Q(3) + 1), Q(7, 2)),
        eq(log(exp(a + b)), b + a),
        implies(a > 0, eq(exp(log(a)), a)),
        implies(a > 0, eq(power(a, b - b) + power(a, 1), power(1, b) + a)),
    ],
    ids=str,
)
def test_evident_values_need_no_hint(formula):
    assert prove(formula).theorem.formula == forall([a, b], formula)


@pytest.mark.parametrize(
    "formula",
    [eq(exp(-Q(0)), 0), eq(exp(log(a)), a), eq(power(a, 0), 1), eq(sqrt(2), 1), eq(log(0), 0)],
    ids=str,
)
def test_what_is_false_or_undefined_still_fails(formula):
    with pytest.raises(StepFailed, match="countermodel"):
        prove(formula)


def test_a_countermodel_has_the_evident_values():
    with pytest.raises(StepFailed, match=r"exp\(-0\) = 1\n"):
        prove(a < exp(-Q(0)))


def test_a_step_that_goes_through_looks_for_no_values(monkeypatch):
    monkeypatch.delattr(values, "evident")
    assert not prove(exp(0) < exp(0) + 1).theorem.assumptions


@pytest.mark.parametrize(
    ("given", "missing"), [(loss(phi), r"unit\(eta\)"), (eq(eta, 1), r"loss\(phi\)")]
)
def test_use_names_the_premise_that_is_missing(given, missing):
    statement = forall([phi, eta, alpha], H(phi, eta) >= 0, where=given)
    with pytest.raises(StepFailed, match=f"(?s)Goal:\n  {missing}\n.*is missing: {missing}\n"):
        run(statement, lambda p: p.use(h_lower()))


def test_solve_names_a_quotient():
    def script(p):
        p.solve(eta, (eta > 0) & eq(2 * eta * a, b))
        p.show(witness=[2 * eta])

    goal = exists(alpha, alpha > 0, eq(alpha * a, b))
    assert not prove(implies((a > 0) & (b > 0), goal), script).theorem.assumptions


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (eq(eta * a, 1), "does not go through"),  # a may be 0
        (eq(eta * eta, 1), "with no eta in c or d"),
        (eta * a > 1, "end with an equation"),
    ],
)
def test_solve_says_no(condition, cause):
    with pytest.raises(StepFailed, match=cause):
        prove(eq(a, a), lambda p: p.solve(eta, condition))
