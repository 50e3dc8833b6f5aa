"""The oracle on cases whose answers are known, each of which it must also be able to deny."""

import math
import subprocess
import sys

import pytest

from verify.stress.oracle import Opinion
from verify.stress.oracle.inequalities import judge_proof, judge_witness
from verify.stress.oracle.losses import LossOracle
from verify.stress.oracle.multiclass import MulticlassOracle

AGREES, UNSURE, DISAGREES = Opinion


def test_it_imports_nothing_else_of_the_toolkit():
    script = (
        "import sys\n"
        "from verify.stress.oracle import inequalities, losses, multiclass\n"
        "print(*(m for m in sys.modules if m.startswith(('verify.', 'flint', 'sympy'))))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert all(name.startswith("verify.stress") for name in loaded)


@pytest.mark.parametrize(
    ("formula", "opinion"),
    [
        ("exp(x) >= 1 + x", AGREES),
        ("tanh(x) < 1", AGREES),
        ("not (x > 0) or (x*log(x) >= -exp(-1))", AGREES),
        ("exp(x) > 1 + x", DISAGREES),
        ("exp(x) >= 1 + (1 + 1e-9)*x", DISAGREES),
        ("not (x > 0) or (x*log(x) >= -exp(-1) + 1e-12)", DISAGREES),
        ("(x - 1/7)/(x - 1/7) == 1", DISAGREES),
        ("x**2 + y**2 >= (2 + 1e-9)*x*y", DISAGREES),
    ],
)
def test_proofs(formula, opinion):
    assert judge_proof(formula)[0] == opinion


def test_witnesses():
    assert judge_witness("x**2 < 2", {"x": "3/2"}) == AGREES
    assert judge_witness("x**2 < 2", {"x": "sqrt(2)"}) == UNSURE
    assert judge_witness("x**2 < 2", {"x": "7/5"}) == DISAGREES
    assert judge_witness("log(x) > 0", {"x": "0"}) == DISAGREES
    assert judge_witness("log(x) > 0", {"x": "0"}, undefined=True) == AGREES


def test_the_exponential_loss():
    loss, h = LossOracle("exp(-x)"), math.sqrt(3) / 2
    forms = "2*sqrt(eta*(1 - eta))", "1 - sqrt(1 - theta**2)", "log(eta/(1 - eta))/2"
    right = [
        *(loss.valid(), loss.convex(True), loss.calibrated(True), loss.closed_forms(*forms)),
        *(loss.h("3/4", h - 1e-15, h + 1e-15), loss.risk_bound("sqrt(2)", "2")),
        *(loss.least_constant(1, math.inf, math.inf), loss.link([("1/(1 + exp(-2*x))", "0", "")])),
    ]
    wrong = [
        *(loss.calibrated(False, "3/4"), loss.symmetric(True), loss.least_constant(1, 1, 1)),
        *(loss.h("3/4", h + 1e-14, 1), loss.h("3/4", 0, h - 1e-8), loss.risk_bound("7/5", "2")),
        *(loss.closed_forms(*forms[:2], "log(eta/(1 - eta))"), loss.breaks(["0"], [])),
        *(loss.link([("1/(1 + exp(-x))", "0", "")]), loss.excess_error("1/10", "1/10")),
    ]
    assert (set(right), set(wrong)) == ({AGREES}, {DISAGREES})


@pytest.mark.parametrize(
    "loss",
    ["Max(0, 1 - x) + 1e-6*Max(0, -x)", "(x + 1e-9)**2", "Piecewise((1, x < 0), (0, True))"],
)
def test_a_barely_uncalibrated_loss(loss):
    assert LossOracle(loss).calibrated(True) == DISAGREES


def test_a_bound_with_an_irrational_constant_and_a_fractional_power():
    assert LossOracle("Max(0, 1 - x)").risk_bound("sqrt(2)", "4/3") == AGREES


def test_a_steep_slope_is_no_kink_and_an_infinite_one_is():
    assert LossOracle("1/(1 + tanh(x))**2").breaks([], []) == AGREES
    assert LossOracle("sqrt(Abs(1 - x))").breaks([], []) == DISAGREES


def test_kinks_with_no_closed_form_must_all_be_enclosed():
    loss = LossOracle("Max(exp(-x), 2 - x)")
    left, right = ("-1.1461932207", "-1.1461932206"), ("1.8414056604", "1.8414056605")
    assert loss.rough_breaks([left, right], []) == AGREES
    assert loss.rough_breaks([left], []) == DISAGREES
    assert loss.rough_breaks([left, right], ["0"]) == DISAGREES


def test_a_steep_link():
    loss = LossOracle("log(1 + exp(-x)) + (1/2 - 1e-6)*Max(0, x + 1)")
    assert loss.link([("(500001*exp(x) - 499999)/(2*(exp(x) + 1))", "0", "")]) == AGREES
    assert loss.link([("(500000*exp(x) - 499999)/(2*(exp(x) + 1))", "0", "")]) == DISAGREES


def test_the_hinge_loss_recovers_no_probabilities():
    assert LossOracle("Max(0, 1 - x)").recovers_probabilities(True) == DISAGREES


def test_multiclass_losses():
    hinge = MulticlassOracle("Sum(Max(0, 1 - f[y] + f[j]), j != y)", 3, False)
    swapped = [["2/5", "7/20", "1/4"], ["7/20", "2/5", "1/4"]]
    assert hinge.calibrated(True, argmax=False) == hinge.calibrated(True, argmax=True) == DISAGREES
    assert hinge.witness(swapped, ["1", "1", "0"], "7/4") == AGREES
    assert hinge.witness(swapped, ["0", "0", "0"], "2") == DISAGREES
    softmax = MulticlassOracle("log(Sum(exp(f[j]), j)) - f[y]", 3, False)
    assert softmax.calibrated(True, argmax=True) == AGREES
