import math
from fractions import Fraction

import pytest

from verify import InputError, sample_bound
from verify.search import samples
from verify.search.theory import definition

HINGE = "max(0, 1 - z)"
FINITE = {"bound": 1, "class_size": 1000, "timeout": 3000}


def deviation(size):
    return math.sqrt(2 * math.log(2 * 1000 / 0.05) / size)


@pytest.mark.parametrize(
    ("loss", "greatest", "inverse"),
    [
        (HINGE, 2, lambda u: u),
        ("exp(-z)", math.e, lambda u: math.sqrt(1 - (1 - u) ** 2)),
        ("Piecewise((1, z <= 0), (0, True))", 1, lambda u: u),
        ("1 - tanh(z)", 1 + math.tanh(1), lambda u: u),
    ],
)
def test_the_bound_is_the_textbook_one_to_three_digits(loss, greatest, inverse):
    found = sample_bound(loss, samples=10**5, approximation=0.01, **FINITE)
    expected = inverse(0.01 + greatest * deviation(10**5))
    assert found
    assert expected <= found.excess_error <= expected * 1.01


def test_the_theorem_is_about_the_numbers_that_are_reported():
    found = sample_bound(HINGE, samples="1e4", confidence=0.99, approximation="1/8", **FINITE)
    notion, _, *numbers = found.answer.proof.formula.args
    assert notion == definition("finite_class_guarantee")
    given = [10**4, Fraction(1, 100), 1, 1000, Fraction(1, 8), found.excess_error]
    assert [number.value for number in numbers] == given
    assert not found.answer.proof.assumptions


def test_the_sample_for_a_wanted_error_is_about_the_least_that_the_bound_allows():
    found = sample_bound("(1 - z)^2", wanted=0.1, **FINITE)
    assert 4 * deviation(found.samples) < 0.1**2 < 4 * deviation(found.samples - 10)
    assert found.excess_error == Fraction(1, 10)


@pytest.mark.parametrize(
    ("loss", "slope", "width", "power"), [(HINGE, 1, 3, 1), ("(1 - z)^2", 6, 9, 2)]
)
def test_the_hull_of_a_vc_class(loss, slope, width, power):
    size = 10**9
    found = sample_bound(loss, samples=size, bound=2, vc_dimension=3, timeout=3000)
    complexity = 4 * slope * 2 * math.sqrt(2 * 3 * math.log(size + 1) / size)
    expected = (complexity + width * math.sqrt(2 * math.log(2 / 0.05) / size)) ** (1 / power)
    assert expected <= found.excess_error <= expected * 1.01
    assert found.answer.proof.formula.args[0] == definition("vc_hull_guarantee")


def test_a_hull_needs_a_lipschitz_loss():
    step = "Piecewise((1, z <= 1/3), (0, True))"
    found = sample_bound(step, samples=10**9, bound=1, vc_dimension=1, timeout=3000)
    assert not found
    assert "Lipschitz" in found.answer.reason


def test_a_loss_whose_psi_has_no_closed_form(monkeypatch):
    monkeypatch.setattr(samples, "find_forms", lambda _: [])
    found = sample_bound("(1 - z)^2", samples=10**5, **FINITE)
    assert 1 <= found.excess_error / math.sqrt(4 * deviation(10**5)) <= 1.01


@pytest.mark.parametrize(
    ("loss", "question", "reason"),
    [
        (HINGE, {"samples": 10}, "no bound below 1"),
        (HINGE, {"wanted": 0.1, "approximation": 0.1}, "approximation error"),
        (HINGE, {"wanted": "10^-20"}, "more than 1e+30 samples"),
        ("max(0, -z)", {"samples": 10**12}, "no bound below 1"),
    ],
)
def test_where_the_theorem_gives_nothing_there_is_no_bound(loss, question, reason):
    found = sample_bound(loss, **question, **FINITE)
    assert not found
    assert found.answer.holds is None
    assert reason in found.answer.reason
    assert "ΔR ≤" not in str(found)
    assert found.certificates() == []


@pytest.mark.parametrize(
    ("owner", "name", "wrong"),
    [
        (samples._Rule, "needs", lambda *_: Fraction(1, 100)),
        (samples._Psi, "below", lambda _, theta: 2 * theta),
        (samples, "_ALLOWANCES", [Fraction(-1, 10)]),
    ],
)
def test_a_wrong_estimate_proves_nothing(monkeypatch, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    assert not sample_bound(HINGE, samples=10**5, **FINITE)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"samples": None}, "either the number of samples or"),
        ({"wanted": 0.1}, "either the number of samples or"),
        ({"vc_dimension": 3}, "either the size of the class or"),
        ({"samples": 0}, "samples must be a whole number"),
        ({"samples": 2.5}, "samples must be a whole number"),
        ({"samples": "10,000"}, "number of samples cannot be read"),
        ({"samples": 10**31}, "at most 1e"),
        ({"class_size": "2^10001"}, "size of the class"),
        ({"confidence": 95}, "such as 0.95"),
        ({"confidence": 1}, "strictly between 0 and 1"),
        ({"bound": 0}, "must be above 0"),
        ({"bound": math.nan}, "bound on the scores cannot be read"),
        ({"approximation": -1}, "must be at least 0"),
        ({"loss": "1 - z"}, "is negative"),
        ({"loss": "Piecewise((2*exp(-f), y == 1), (exp(f), True))"}, "margin alone"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        sample_bound(**{"loss": HINGE, "samples": 100, **FINITE, **change})
