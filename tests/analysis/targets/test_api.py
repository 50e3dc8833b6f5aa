"""`analyze_problem` on piecewise-linear surrogates."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from verify import InputError, analyze_multiclass, analyze_problem
from verify.search.targets.polyhedral import method, subdivision
from verify.search.targets.polyhedral.ratios import Costs

ROWS = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "data" / "polyhedral.jsonl").read_text().splitlines()
]
HINGE = ["Max(0, 1 - f1)", "Max(0, 1 + f1)"]
ERRORS, SIGN = [[0, 1], [1, 0]], ["f1 > 0", "True"]
CS = "Max(0, 1 + Max(f[j], j != y) - f[y])"


def analyse(*problem, **options):
    return analyze_problem(*problem, **options, timeout=600)


def values(formulas):
    return [formula.value for formula in formulas]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_known_answers(row):
    analysis = analyse({key: row[key] for key in ("surrogate", "where", "target", "rule")})
    assert analysis.calibrated is row["calibrated"]
    assert analysis.rule_calibrated is bool(analysis) is row["rule_calibrated"]
    bound = analysis.regret_bound
    assert (bound and str(bound.c)) == row["constant"]
    assert bound is None or (bound.least and analysis.findings.excess_risk_bound)
    assert (analysis.witness is None) is row["rule_calibrated"]
    assert (analysis.found_rule is not None) is (row["calibrated"] and not row["rule_calibrated"])


def test_the_rule_that_is_printed_is_calibrated_when_it_is_typed_back():
    absolute, costs = (
        ["Abs(f1 - 1)", "Abs(f1 - 2)", "Abs(f1 - 4)"],
        [[0, 1, 2], [1, 0, 1], [2, 1, 0]],
    )
    found = analyse(absolute, costs)
    assert found and found.rule_calibrated is None
    assert found.to_json()["found_rule"] == ["f1 <= 3/2", "f1 <= 3", "True"]
    again = analyse(absolute, costs, found.to_json()["found_rule"])
    assert again.rule_calibrated and again.regret_bound.c == found.regret_bound.c


def test_every_minimiser_decides_rightly_yet_a_sequence_does_not():
    analysis = analyse(HINGE, ERRORS, ["f1 >= 1", "True"])
    witness = analysis.to_json()["witness"]
    assert (analysis.calibrated, analysis.rule_calibrated) == (True, False)
    assert witness["limit"] == "t -> 0+" and witness["decision"] == 2
    assert "t" in witness["scores"]["f1"]


def test_an_infimum_that_is_not_attained():
    assert analyse(HINGE, ERRORS, SIGN, where="-1/2 < f1 < 1/2").regret_bound.c.value == 2
    jump = ["-f1 if f1 < 0 else 5", "f1 if f1 > 0 else 5"]
    assert analyse(jump, ERRORS, ["f1 < 0", "True"]).regret_bound.c.value == Fraction(1, 5)
    both = ["f1 if f1 > 0 else 1", "2*f1 if f1 > 0 else 1"]
    assert analyse(both, ERRORS).calibrated is False


def test_a_rule_that_is_never_wrong_has_the_constant_zero():
    bound = analyse(HINGE, [[0, 0], [1, 1]], ["True", "True"]).regret_bound
    assert bound.c.value == 0 and bound.least


def test_a_witness_holds_the_numbers_that_its_words_give():
    analysis = analyse(HINGE, [*ERRORS, ["1/4", "1/4"]])
    assert values(analysis.witness.scores) in ([1], [-1])
    assert [Fraction(1, 2)] * 2 in map(values, analysis.witness.distributions)
    assert "Under p = (1/2, 1/2) their mean is 1" in analysis.findings.calibrated.reason


def test_the_kernel_refuses_a_search_that_errs(monkeypatch):
    regret = Costs.regret
    monkeypatch.setattr(Costs, "regret", lambda *case: regret(*case) / 2)
    monkeypatch.setattr("verify.search.targets.methods.METHODS", [method.piecewise_linear])
    analysis = analyse(HINGE, ERRORS, SIGN)
    assert (analysis.rule_calibrated, analysis.regret_bound) == (None, None)
    monkeypatch.setattr(Costs, "regret", regret)
    monkeypatch.setattr(method, "worst_case", lambda *_: None)
    assert analyse(HINGE, ERRORS, ["f1 > 1", "True"]).rule_calibrated is None


def test_a_problem_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(InputError, match="more than 20 labels"):
        analyse([f"Abs(f1 - {y})" for y in range(21)], [[0] * 21])
    monkeypatch.setattr(subdivision, "MOST_CORNERS", 2)
    with pytest.raises(InputError, match="more than 2 corners"):
        analyse(HINGE, ERRORS, SIGN)


@pytest.mark.parametrize(
    ("problem", "where", "cause"),
    [
        ((HINGE, [[0, 1, 1], [1, 0, 1]]), (), "row 1 of target has 3 costs"),
        ((HINGE, ERRORS, ["f1 > 0", "f1 < 0"]), (), "takes no decision at f1 = 0"),
        ((HINGE, ERRORS, ["exp(f1) > 1", "f1 < 0"]), (), "takes no decision at f1 = 0"),
        ((HINGE, ERRORS, ["f1 > 0"]), (), "1 conditions, but target has 2"),
        ((["1 - f1", HINGE[1]], ERRORS), (), "unbounded below: the loss for label 1"),
        (
            (["exp(-f1) + f1/2", "-log(1 + f1**2)"], ERRORS),
            (),
            "unbounded below: the loss for label 2",
        ),
        ((HINGE, ERRORS), ["f1 > 1", "f1 < 1"], "no scores meet"),
        ((HINGE, [[0, "c"], [1, 0]]), ["c > 1", "c < 1"], "no values"),
        ((HINGE, [[0, "c"], [1, 0]]), (), "unknown name `c`"),
        ((HINGE, [[0, "f1"], [1, 0]]), (), "depends on the score f1"),
        ((HINGE, [[0, "1/0"], [1, 0]]), (), "undefined"),
        ((["Piecewise((1, f1 > 0))", "0"], ERRORS), (), "no branch of"),
        ((["log(f1)**2", "f1**2"], ERRORS, SIGN), (), "is undefined at"),
        ((["Abs(f0)", "Abs(f1)"], ERRORS), (), "numbered from 1"),
        ((HINGE[:1], [[0]]), (), "at least two labels"),
        ((HINGE, [[0, None], [1, 0]]), (), "cost 2 of row 1 of target"),
        ((HINGE[0], ERRORS), (), "must be a list"),
        (({"surrogate": HINGE, "targets": ERRORS},), (), "did you mean `target`"),
    ],
)
def test_bad_input_names_its_cause(problem, where, cause):
    with pytest.raises(InputError, match=cause):
        analyse(*problem, where=where)


def test_a_threshold_and_a_cost_as_parameters():
    analysis = analyse(
        HINGE, [[0, "a"], [1, 0]], ["f1 > t", "True"], where=["a > 0", "0 <= t <= 2"]
    )
    assert analysis.calibrated is analysis.rule_calibrated is False
    assert analysis.regions.conditions() == {
        "calibrated": "a == 1",
        "not_calibrated": "a != 1",
        "undecided": "False",
    }
    assert analysis.rule_regions.conditions()["calibrated"] == "a == 1 and t < 1"
    assert analyse(HINGE, ERRORS, ["f1 > t", "True"], where="-1 < t < 1")


def test_a_parameter_of_the_surrogate_is_tried_at_a_few_members():
    analysis = analyse([HINGE[0], "a*Max(0, 1 + f1)"], ERRORS, where="a > 1")
    assert analysis.calibrated is False
    assert analysis.regions.conditions()["calibrated"] == "False"


def test_a_multiclass_loss_need_not_be_symmetric_or_nonnegative():
    assert analyze_multiclass(f"[1, 2][y]*{CS}", 2, timeout=600).calibrated is False
    lowered = analyze_multiclass(f"{CS} - 3", 2, timeout=600)
    assert lowered.calibrated and lowered.argmax_calibrated


def generated(random):
    def phi(margin):
        hinge = f"Max(0, {random.choice(['1', '2', '1/2'])} - ({margin}))"
        return random.choice([hinge, hinge, f"Min(1, {hinge})", f"Abs(1 - ({margin}))"])

    pairwise, own, other = phi("f[y] - f[j]"), phi("f[y]"), phi("-f[j]")
    forms = [f"Sum({pairwise}, j != y)", f"Max({pairwise}, j != y)", f"Sum({other}, j != y)"]
    formula = random.choice([*forms, f"{own} + {forms[-1]}"])
    return formula, random.choice([2, 3, 3]), formula == forms[-1] or random.random() < 0.2


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_the_checker_for_symmetric_losses(seed):
    formula, classes, centred = generated(Random(seed))
    old = analyze_multiclass(formula, classes, sum_to_zero=centred, timeout=600)
    new = analyze_multiclass(formula, classes, sum_to_zero=centred, target="zero-one", timeout=600)
    assert old.certificate is not None
    assert (old.calibrated, old.argmax_calibrated) == (new.calibrated, new.problem.rule_calibrated)
