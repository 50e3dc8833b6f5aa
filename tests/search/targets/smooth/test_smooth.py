"""Curved surrogates: each kind of proof and of witness, and what must not be proved."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from verify import InputError, analyze_multiclass, analyze_problem
from verify.analysis.multiclass.api import read_surrogate
from verify.analysis.multiclass.kernel import by_kernel
from verify.search.multiclass.session import MulticlassSearch
from verify.search.tactics.elementary import exp, log
from verify.search.tactics.language import maximum
from verify.search.targets.smooth import shapes
from verify.search.targets.smooth.expansions import Move
from verify.search.targets.smooth.ranges import HIGH, LOW, Ranges
from verify.search.targets.smooth.reasoning import normalised
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.terms import variable

LINES = (Path(__file__).parents[3] / "data" / "smooth.jsonl").read_text("utf-8").splitlines()
ROWS = {row["id"]: row for row in map(json.loads, LINES)}
ERRORS, SIGN = [[0, 1], [1, 0]], ["f1 > 0", "True"]
x, y = variable("x"), variable("y")


def problem(id):
    keys = ("surrogate", "where", "target", "rule")
    return analyze_problem({key: ROWS[id][key] for key in keys}, timeout=600)


def multiclass(id):
    return analyze_multiclass(ROWS[id]["formula"], ROWS[id]["classes"], timeout=600)


@pytest.mark.parametrize(
    ("id", "constant"),
    [
        ("cost-uneven-exponential", "3"),
        ("ordinal-all-threshold-logistic-4", "sqrt(18)"),
        ("ordinal-adjacent-logistic-3-boundary", None),
        ("defer-softmax-2-reweighted", None),
    ],
)
def test_known_answers(id, constant):
    analysis = problem(id)
    assert analysis.calibrated is analysis.rule_calibrated is ROWS[id]["calibrated"]
    assert (analysis.regret_bound and str(analysis.regret_bound.c)) == constant
    assert bool(analysis.findings.excess_risk_bound) is (analysis.witness is None)


def test_a_wrong_threshold_is_refuted_and_the_right_one_is_found():
    analysis = problem("reject-squared-wrong-threshold")
    assert (analysis.calibrated, analysis.rule_calibrated) == (True, False)
    assert list(map(str, analysis.found_rule)) == ["f1 >= 3/5", "f1 <= -3/5", "True"]


def test_a_threshold_that_is_wrong_by_a_hair_is_not_calibrated():
    squared = ["(1 - f1)**2", "(1 + f1)**2"]
    assert not analyze_problem(squared, ERRORS, ["f1 > 1e-30", "True"], timeout=600)


def test_cross_entropy_has_its_known_regret_bound():
    analysis = analyze_multiclass("log(Sum(exp(f[j]), j)) - f[y]", 3, timeout=600)
    assert (str(analysis.regret_bound.c), str(analysis.regret_bound.s)) == ("sqrt(2)", "2")
    assert analysis.to_json()["rests_on"] == {
        "calibrated": "multiclass checker",
        "argmax_calibrated": "multiclass checker",
        "regret_bound": "kernel",
    }


def test_an_exchange_proves_what_is_not_convex():
    analysis = multiclass("nce-plus-rce-3")
    assert (analysis.calibrated, analysis.argmax_calibrated) == (True, True)
    assert analysis.rests_on["calibrated"] == "kernel"
    assert "targets.quotient-expansion" in analysis.theorems


def test_a_failure_next_to_a_tie_says_so():
    analysis = multiclass("soft-capped-cross-entropy-3")
    assert (analysis.calibrated, analysis.argmax_calibrated) == (False, False)
    assert list(map(str, analysis.witness.scores)) == ["n", "n", "-n"]
    assert all(0 < abs(p[0] - p[1]) < 1e-26 for p in analysis.witness.distributions)
    assert "close to a tie" in analysis.reasons["calibrated"]


def test_a_loss_that_is_unbounded_below_is_bad_input():
    with pytest.raises(InputError, match="unbounded below"):
        analyze_problem(["exp(-f1) - f1", "exp(f1)"], ERRORS, SIGN, timeout=600)


def test_a_part_that_is_undefined_somewhere_is_not_cancelled():
    hole = "log((f1 - pi)**2)"
    surrogate = [f"(1 - f1)**2 + {hole} - {hole}", "(1 + f1)**2"]
    with pytest.raises(InputError, match="undefined"):
        analyze_problem(surrogate, ERRORS, SIGN, timeout=600)


def generated(random):
    a, b = (f"{random.randint(1, 4)}/{random.randint(1, 3)}" for _ in range(2))
    sign = random.choice("+-")
    yield f"{a}*(log(Sum(exp({sign}f[j]), j)) - ({sign}f[y]))"
    yield f"(f[y] - {a})**2 + Sum((f[j] + {b})**2, j != y)"
    yield f"{a}*exp(-{b}*f[y])"


@pytest.mark.parametrize("formula", list(generated(Random(0))))
def test_the_kernel_agrees_with_the_multiclass_checker(formula):
    surrogate = read_surrogate(formula, 3, False)
    checked = MulticlassSearch(surrogate, Workspace(600)).findings
    proved = by_kernel(surrogate, Workspace(600), "all")
    assert proved.calibrated is checked.calibrated.holds
    assert proved.rule_calibrated is checked.argmax.holds


def test_normal_forms_ignore_the_order_of_operands():
    first, second = (
        log(exp(x) + 2 * exp(y)) * maximum(x, y),
        maximum(y, x) * log(exp(y) * 2 + exp(x)),
    )
    assert normalised(first).formula.args[1] == normalised(second).formula.args[1]
    assert shapes.normal(first) != shapes.normal(log(exp(y) + 2 * exp(x)) * maximum(x, y))


def test_a_share_of_an_unbounded_sum_is_bounded():
    ranges = Ranges([rules.assume(fact) for fact in (x > 0, 2 * x < 1, y > 0, y < 1)])
    assert ranges.bound(log(y), LOW) is None
    assert ranges.bound(log(y) / (log(x) + log(y)), HIGH).value == 1


def test_a_convex_kink_has_an_expansion_only_away_from_it():
    def move(low):
        return Move({x: Fraction(1, 8)}, Ranges([rules.assume(x >= low), rules.assume(x <= 2)]))

    assert move(1).above(abs(x)).error == 0
    with pytest.raises(Rejected):
        move(-1).above(abs(x))
