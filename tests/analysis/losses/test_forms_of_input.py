"""Losses that are not a nonnegative function of the margin, and results outside the toolkit."""

import json
from fractions import Fraction

import pytest
import sympy

from verify import InputError, analyze_loss
from verify.analysis.losses.results import Enclosure
from verify.analysis.losses.shifts import lowered
from verify.cli.main import main

SECONDS = 600


@pytest.fixture(scope="module")
def lowered_hinge():
    return analyze_loss(
        "max(-3, -2 - z)", eta="3/4", theta="1/2", allow_negative=True, timeout=SECONDS
    )


def test_a_negative_loss_is_reported_as_typed(lowered_hinge):
    assert (str(lowered_hinge.loss), lowered_hinge.shift) == ("Max(-3, -2 - z)", 4)
    assert lowered_hinge.calibrated
    assert lowered_hinge.H == {"3/4": (-2.5, -2.5)}
    assert lowered_hinge.psi["1/2"] == (0.5, 0.5)
    assert "no, but ≥ -4" in repr(lowered_hinge)


def test_results_convert_to_sympy(lowered_hinge):
    eta, theta = sympy.symbols("eta theta", real=True)
    assert (
        sympy.sympify(lowered_hinge.psi) == sympy.sympify(lowered_hinge.closed_forms.psi) == theta
    )
    h = sympy.sympify(lowered_hinge.H)
    assert {h.subs(eta, sympy.Rational(k, 4)) for k in (1, 3)} == {sympy.Rational(-5, 2)}
    assert r"\psi(\theta) &= \theta" in lowered_hinge.closed_forms._repr_latex_()


def test_a_lowered_enclosure_is_rounded_outward():
    low, high = lowered(Enclosure(1e-20, 1e-20), 1)
    assert low <= Fraction(1e-20) - 1 <= high


@pytest.mark.parametrize(
    ("loss", "allowed", "cause"),
    [
        ("-tanh(z)", False, "pass --allow-negative"),
        ("1 - z", False, "unbounded below as z → ∞"),
        ("1 + z", True, "unbounded below as z → −∞"),
        ("-1/z^2 if z != 0 else 0", True, "unbounded below"),
    ],
)
def test_a_loss_without_a_floor_is_refused(loss, allowed, cause):
    with pytest.raises(InputError, match=cause):
        analyze_loss(loss, allow_negative=allowed, timeout=SECONDS)


def test_a_loss_in_the_probability(capsys):
    assert main(["loss", "1 - p", "--probability", "--eta", "3/4", "--json", "--timeout=600"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["loss"] == "1/(1 + exp(z))"
    assert answer["H"]["3/4"] == pytest.approx([0.25, 0.25], abs=1e-6)


@pytest.mark.parametrize(
    ("loss", "where", "calibrated"),
    [
        ("1 - z", "-1 <= z <= 1", True),
        ("1 + z", "-1 <= z <= 1", False),
        ("2*max(0, 1 - s) if y == 1 else max(0, 1 + s)", (), False),
    ],
)
def test_the_sign_is_judged_for_a_confined_or_two_sided_loss(loss, where, calibrated):
    assert analyze_loss(loss, where=where, timeout=SECONDS).calibrated is calibrated
