"""Targets by name, and tables of costs."""

import pytest

from verify import InputError
from verify.read.costs import load_costs
from verify.read.multiclass import read_multiclass
from verify.read.problems import load_problem
from verify.read.targets import multiclass_problem, names_in

CS = "Max(0, 1 + Max(f[j], j != y) - f[y])"
CE = "log(Sum(exp(f[j]), j)) - f[y]"


def problem(formula, target, classes=3):
    return multiclass_problem(read_multiclass(formula, classes, names_in(target)), classes, target)


def texts(rows):
    return [" ".join(map(str, row)) for row in rows]


@pytest.mark.parametrize(
    ("formula", "target", "last_row", "first_condition"),
    [
        (CS, "abstain:0.5", "1/2 1/2 1/2", "f1 - Max(f2, f3) > 1/2"),
        ("Abs(1 - f[y])", "abstain:1/4", "1/4 1/4 1/4", "f1 >= Max(f2, f3) and f1 > 0"),
        (CE, "abstain:1/4", "1/4 1/4 1/4", "exp(f1) > 3/4*(exp(f1) + exp(f2) + exp(f3))"),
        ("Abs(f[y] - f[K+1])", "abstain:1/4", "1/4 1/4 1/4", "f1 >= f3 and f1 >= f4"),
        (CS, "top:2", "1 0 0", "Min(f1, f2) >= f3"),
        (CS, "ordinal", "2 1 0", "f1 >= f2 and f1 >= f3"),
        ("Abs(f[1] - y)", "ordinal", "2 1 0", "f1 < 3/2"),
        ("Sum(exp(f[j]), j < y) + Sum(exp(-f[j]), y <= j < K)", "ordinal", "2 1 0", "f1 >= 0"),
        ("Sum(exp(-f[j]), j < y) + Sum(exp(f[j]), y <= j < K)", "ordinal", "2 1 0", "f1 <= 0"),
        ("exp(-f[y]) + expert*exp(-f[K+1])", "defer:1/4", "1/4 5/4 1/4 5/4 1/4 5/4", "f1 >= f4"),
    ],
)
def test_the_usual_matrix_and_rule(formula, target, last_row, first_condition):
    built = problem(formula, target)
    assert texts(built.target)[-1] == last_row
    assert str(built.rule[0]).endswith(first_condition)


def test_a_label_for_deferral_says_whether_the_expert_is_right():
    built = problem("exp(-f[y]) + expert*exp(-f[K+1])", "defer", 2)
    assert list(map(str, built.surrogate[:2])) == ["exp(-f1) + exp(-f3)", "exp(-f1)"]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("abstain", "is not a target"),
        ("abstain:cheap", "unknown name"),
        ("top:3", "from 1 to 2"),
        ("defer", "needs the score f"),
        ("costs:absent.csv", "cannot read absent.csv"),
        ([[0, 1], [1, 0]], "has 2 costs"),
    ],
)
def test_a_bad_target_names_its_cause(target, cause):
    with pytest.raises(InputError, match=cause):
        problem(CS, target)


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0.5,0\n",
        "\ufeff0;1\r\n0,5;0\r\n;\r\n",
        "0\t1\n50%\t0",
        "0   1\n1/2 0\n",
        '"0","1"\n"0,5","0"\n',
        "sep=;\n0;1\n5e-1;0\n",
        "Costs of 2026,,\n\n,cat,dog\ncat,0,1\ndog,0.5,0\n",
        ",0,1\n0,0,1\n1,0.5,0\n",
        "cat,dog\n0,1\n0.5,0\n",
        ",,,\n,cat,0,1\n,dog,.5,0\n",
    ],
)
def test_costs_as_spreadsheets_save_them(tmp_path, text):
    (file := tmp_path / "costs.csv").write_bytes(text.encode())
    assert texts(load_costs(file, 2)[0]) == ["0 1", "1/2 0"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"0;1,000\n1;0\n", "decimal or thousands"),
        (b"0;1.200\n0,5;0\n", "may be thousands"),
        (b"0,1\n1,\n", "line 2 .* a cell is empty"),
        (b"0,\n1,0\n2,0\n", "line 1 .* a cell is empty"),
        (b"0,n/a\n1,0\n2,0\n", "line 1 .* not a number"),
        (b"0,1,1\n1,0,1\n", "3 costs, for 2 classes"),
        (b"actual,cat,dog\ncat,0,1\ndog,2,0\n", "transpose"),
        (b",cat,dog\ncat,0,1\ndog,2,0\nTotal,2,1\n", "line 4 .* total"),
        ("0,1\n1,0".encode("utf-16"), "not UTF-8"),
        (b"", "no row of costs"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, content, cause):
    (file := tmp_path / "costs.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_costs(file, 2)


def test_json_and_toml_give_one_problem_with_exact_decimals(tmp_path):
    (a := tmp_path / "a.json").write_text(
        '{"surrogate": ["f_1**2", 1], "target": [[0.1, "1"]], "rule": [true]}'
    )
    (b := tmp_path / "b.toml").write_text(
        'surrogate = ["f1^2", "1"]\ntarget = [["0.1", 1]]\nrule = ["True"]'
    )
    assert load_problem(a) == load_problem(b)
    assert texts(load_problem(a).target) == ["1/10 1"]
