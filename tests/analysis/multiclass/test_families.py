import json
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from verify import InputError, analyze_multiclass
from verify.read.conditions import read_where
from verify.read.multiclass import read_multiclass
from verify.read.symbolic import read_condition
from verify.search.cells import holds_at
from verify.trusted.expr import all_of, num

DATA = Path(__file__).parents[2] / "data" / "multiclass_families.jsonl"
ROWS = {row["id"]: row for row in map(json.loads, DATA.read_text("utf-8").splitlines())}
QUICK = [
    "weston-watkins-margin",
    "reinforced-hinge",
    "z-loss-4",
    "cross-entropy-l1-logits-3",
    "generalised-cross-entropy",
    "one-vs-all-exponential",
    "least-squares",
    "exponential-own-score",
    "one-vs-all-shifted",
    "pairwise-sigmoid",
    "rescaled-squares",
]
VALUES = [Fraction(n, 6) for n in range(-12, 13)]
CE = "log(Sum(exp(f[j]), j)) - f[y]"
PATIENT = {"timeout": 3000}


@cache
def analysed(id):
    row = ROWS[id]
    centred = row["constraint"] == "sum-to-zero"
    return analyze_multiclass(
        row["formula"], row["classes"], sum_to_zero=centred, where=row["where"], **PATIENT
    )


def members(regions, condition, draw, classes):
    within = regions.range
    for _ in range(300):
        member = {n: num(draw(classes if n == "K" else VALUES)) for n in within.parameters}
        if holds_at(all_of(*within.conditions, condition), member):
            yield member


@pytest.mark.parametrize("id", QUICK)
def test_the_regions_are_those_of_the_label(id):
    regions = analysed(id).family.regions
    label = read_condition(ROWS[id]["region"], regions.range.parameters)
    draw = random.Random(id).choice
    for condition, region in ((label, regions.holds), (~label, regions.fails)):
        for member in members(regions, condition, draw, [2, 3, 4, 7, 1000]):
            assert holds_at(region.condition, member), member
    assert analysed(id).regions["undecided"] == "False"


@pytest.mark.parametrize("id", QUICK[:2] + QUICK[4:6])
def test_members_drawn_from_each_region_agree_with_the_concrete_analysis(id):
    row, family = ROWS[id], analysed(id).family
    formula = read_multiclass(row["formula"], None, read_where(row["where"]).parameters)
    draw = random.Random(id).choice
    for verdict, region in ((True, family.regions.holds), (False, family.regions.fails)):
        if region.parts:
            member = next(members(family.regions, region.condition, draw, [2, 3, 4]))
            concrete = analyze_multiclass(
                formula.substitute(member),
                int(member["K"].value),
                sum_to_zero=family.sum_to_zero,
                **PATIENT,
            )
            assert concrete.family is None
            assert concrete.calibrated is verdict, member


def test_a_witness_is_in_the_parameters():
    fields = analysed("weston-watkins-margin").to_json()
    witnesses = {part["where"]: part["witness"] for part in fields["parts"]["not_calibrated"]}
    assert witnesses["K > 2"]["scores"] == ["m", "m", "0"]
    assert witnesses["K > 2"]["probabilities"] == ["1/2", "1/3", "1/6", "0"]
    assert (fields["calibrated"], fields["argmax_calibrated"]) == (False, False)


def test_many_classes_are_an_instance_of_the_theorem():
    entropy = analyze_multiclass(CE, 1000, **PATIENT)
    assert entropy.argmax_calibrated is True
    assert entropy.to_json()["regret_bounds"] == [{"where": "True", "c": "sqrt(2)", "s": "2"}]
    hinge = analyze_multiclass("Max(Max(0, 1 - f[y] + f[j]), j != y)", 21, **PATIENT)
    assert hinge.calibrated is False
    assert not hinge.family


def test_argmax_is_not_claimed_where_argmin_is_the_rule():
    analysis = analyze_multiclass("log(Sum(exp(-f[j]), j)) + f[y]", **PATIENT)
    assert (analysis.calibrated, analysis.argmax_calibrated) == (True, None)


def test_members_that_are_undefined_are_named():
    analysis = analyze_multiclass("(1 - softmax(f)[y])/q", where="0 <= q <= 1", **PATIENT)
    assert analysis.calibrated is None
    assert analysis.regions["calibrated"] == "q > 0"
    assert analysis.to_json()["no_loss"] == "q == 0"


@pytest.mark.parametrize("formula", ["Max(0, 1 - f[y]) + 0*log(f[y])", "1 - f[y]"])
def test_what_is_no_loss_is_never_calibrated(formula):
    try:
        assert analyze_multiclass(formula, **PATIENT).regions["calibrated"] == "False"
    except InputError as error:
        assert "is no loss" in str(error)


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (CE, {"where": ["a > 1", "a < 0"]}, "no values meet"),
        (CE, {"where": "K < 2"}, "no values"),
        (f"a*({CE})", {}, "`a`"),
        ("exp(f[1] - f[y])", {}, "tells classes apart"),
        (CE, {"classes": 1, "where": "a > 0"}, "at least 2"),
        (CE, {"classes": 10**7}, "the limit is"),
    ],
)
def test_bad_input_names_its_cause(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        analyze_multiclass(formula, **options)


def test_what_is_open_at_the_time_limit_is_undecided():
    analysis = analyze_multiclass(CE, timeout=1e-4)
    assert analysis.calibrated is None
    assert "time limit" in repr(analysis)
