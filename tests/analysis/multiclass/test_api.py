from fractions import Fraction

import pytest

import verify
from verify.analysis.multiclass.api import analyze_multiclass, read_surrogate
from verify.search.multiclass.session import MulticlassSearch
from verify.search.multiclass.validity import NegativeLoss
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import num, rational_value
from verify.trusted.reals.constants import sign

WW = "Sum(Max(0, 1 - f[y] + f[j]), j != y)"


def analyse(formula, classes=3, sum_to_zero=False):
    return analyze_multiclass(formula, classes, sum_to_zero=sum_to_zero, timeout=3000)


def test_the_function_is_public():
    assert verify.analyze_multiclass is analyze_multiclass


def test_a_witness_can_be_checked_by_hand():
    witness = analyse(WW).witness
    f = [rational_value(score) for score in witness.scores]
    losses = [sum(max(0, 1 - f[y] + f[j]) for j in range(3) if j != y) for y in range(3)]
    assert witness.losses == tuple(map(num, losses))
    for p in witness.distributions:
        assert sum(a * z for a, z in zip(p, losses, strict=True)) == Fraction(7, 4)
    assert witness.risk == num(Fraction(7, 4))
    likeliest = [{k for k in range(3) if p[k] == max(p)} for p in witness.distributions]
    assert not set.intersection(*likeliest)


def test_a_witness_is_in_the_units_of_the_typed_loss():
    formula = "Sum(Max(0, sqrt(2) - f[y] + f[j]), j != y)/log(2)"
    witness, surrogate = analyse(formula).witness, read_surrogate(formula, 3, False)
    for label, loss in enumerate(witness.losses):
        assert sign(surrogate.typed(label, witness.scores) - loss) == 0


def test_a_failure_at_the_boundary_has_a_sequence():
    analysis = analyse("exp(-f[y])", sum_to_zero=True)
    assert analysis.admissible == {2: False, 3: None}
    assert analysis.to_json()["witness"] == {
        "probabilities": [["3/5", "2/5", "0"], ["2/5", "3/5", "0"]],
        "scores": ["n", "n", "-2*n"],
        "sequence": True,
        "losses": ["0", "0", "inf"],
        "risk": "0",
    }


def test_each_projection_is_reported():
    assert analyse(WW, 5).admissible == {2: True, 3: False, 4: False, 5: False}
    assert analyse("Max(0, 1 - f[y])", sum_to_zero=True).admissible == {2: False, 3: False}


@pytest.mark.parametrize(
    ("formula", "centred"),
    [("log(Sum(exp(-f[j]), j)) + f[y]", False), ("Sum(Max(0, 1 - f[j]), j != y)", True)],
)
def test_the_two_answers_are_kept_apart(formula, centred):
    analysis = analyse(formula, sum_to_zero=centred)
    assert (analysis.calibrated, analysis.argmax_calibrated) == (True, False)
    assert analysis.witness is None
    assert len(analysis.argmax_witness.distributions) == 1


def test_cvxpy_finds_a_tie_off_the_grid():
    analysis = analyse("Sum(Max(0, 2/7 - f[y] + f[j]), j != y) + Sum(f[j]**2, j)/100")
    assert analysis.calibrated is False
    scores = [rational_value(score) for score in analysis.witness.scores]
    assert max(scores) - min(scores) == Fraction(2, 7)


def test_running_out_of_time_is_undecided():
    analysis = analyze_multiclass("Sum(Min(1, Abs(1 - f[y] + f[j])), j != y)", 20, timeout=0.01)
    assert (analysis.calibrated, analysis.argmax_calibrated, analysis.certificate) == (None,) * 3
    assert "time limit" in analysis.reasons["calibrated"]


@pytest.mark.parametrize("formula", ["1e400*exp(-f[y])", "exp(exp(exp(exp(-f[y]))))"])
def test_overflow_is_harmless(formula):
    assert analyse(formula).calibrated is not True


def test_a_notebook_shows_the_loss_and_the_witness():
    shown = analyse(WW)._repr_markdown_()
    assert shown.startswith(r"$$\Psi_y(f) =")
    assert "| loss | `1` | `1` | `4` |" in shown


@pytest.mark.parametrize(
    ("formula", "classes", "cause"),
    [
        (WW, 1, "at least 2 classes"),
        (WW, 3.0, "must be an integer"),
        (WW, True, "must be an integer"),
        (None, 3, "is text"),
        ("f[j]**2", 3, "stray index"),
        ("Sum(f[k]**2, j)", 3, "stray index"),
        ("exp(-x)", 3, "unknown name"),
        ("Sum(1 - f[y] + f[j], j != y)", 3, "is negative at"),
        ("log(Sum(exp(f[j]), j != y)) - f[y]", 3, "is negative at"),
        ("1/(f[y] - 1/3)**2", 3, "is undefined at"),
        ("f[y]/f[y]", 3, "is undefined at"),
        ("Sum(Sum(Sum(Abs(f[j] - f[k] + f[m]), j), k), m)", 20, "100,000 operations"),
    ],
)
def test_bad_input_names_its_cause(formula, classes, cause):
    with pytest.raises(InputError, match=cause):
        analyse(formula, classes)


@pytest.mark.parametrize(
    "formula",
    [
        "Abs(f[y] - 1e9) + Abs(Max(f[j], j != y) + 7) - 1e-9",
        "sqrt(2)*(Abs(f[y] - 1e9) + Abs(Max(f[j], j != y) + 7) - 1e-9)",
        "(f[y] - 1e6)**2 - 1",
    ],
)
def test_a_loss_that_dips_below_zero_is_kept_from_the_symmetric_checker(formula):
    with pytest.raises(NegativeLoss):
        MulticlassSearch(read_surrogate(formula, 3, False), Workspace(60))


def test_a_loss_need_only_be_nonnegative_on_its_scores():
    formula = "Sum(Max(0, 1 + f[j]), j != y) + Sum(f[j], j)"
    assert analyse(formula, sum_to_zero=True).calibrated is True
    with pytest.raises(InputError, match="negative"):
        analyse(formula)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "30", None])
def test_a_bad_time_limit_is_refused(timeout):
    with pytest.raises(InputError, match="timeout"):
        analyze_multiclass(WW, 3, timeout=timeout)


def test_a_number_that_a_search_makes_too_large_is_not_blamed_on_the_loss():
    steep = "Sum(exp(10^7*(f[j] - f[y])) + exp(f[j] - f[y]), j != y)"
    assert analyze_multiclass(steep, 3).calibrated is not False


def test_with_many_classes_a_counterexample_is_sought_before_a_bound(monkeypatch):
    monkeypatch.delattr("verify.search.targets.methods.decide_problem")
    assert analyse("exp(-f[y])", 20, sum_to_zero=True).calibrated is False
