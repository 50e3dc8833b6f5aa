import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from verify.read.parser import parse_condition
from verify.search.reals import decide, find_proof
from verify.trusted.reals.check import check_proof, implication, truth_at

CORPUS = Path(__file__).parents[2] / "data" / "inequalities.jsonl"
ROWS = [json.loads(line) for line in CORPUS.read_text("utf-8").splitlines()]


def question(text):
    statement, *conditions = map(parse_condition, text.split(";"))
    return statement, conditions


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_the_corpus(row):
    decision = decide(*question(";".join([row["statement"], *row["where"]])))
    assert decision.verdict == ("proved" if row["true"] else "refuted")


@pytest.mark.parametrize(
    "text",
    [
        "atan(x) + atan(1/x) == pi/2; x > 0",
        "x^s == exp(s*log(x)); x > 0",
        "0^s == 0; s > 0",
        "exp(x) >= x^e; x > 0",
        "(1 + 1/x)^(x + 1/2) > e; x > 0",
        "log(x)/(x - 1) > 0; x > 0; x != 1",
        "max(exp(x), 2 - x) >= 1.557",
        "x*sigmoid(x) >= -0.27846454277",
        "exp(x) + exp(y) >= 2; x + y == 0",
        "log(1 + x*y) <= log(1 + x) + log(1 + y); x >= 0; y >= 0",
        "x^2 + y^2 + exp(-x) + exp(-y) > 1.65",
        "(1 + x)^r >= 1 + r*x; x > -1; r >= 1",
        "-x*log(x) - y*log(y) - (1-x-y)*log(1-x-y) <= log(3); x > 0; y > 0; x + y < 1",
        "sinh(x)*x^2 - atan(log(x)) >= 1/2; x >= 1/2",
        "max(sqrt(sinh(x)), log(y)) >= sqrt(x); 0 <= x <= 2; y > 0",
        "x^2 - sqrt(x) + 1 >= atan(x)^(3/2); x >= 1/2",
        "sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)",
        "log(sqrt(2) + 1) + log(sqrt(2) - 1) == 0",
        "x > 1 or exp(x) <= e",
        "x > 5; exp(x) < x",
    ],
)
def test_each_kind_of_proof(text):
    check_proof(*question(text), find_proof(*question(text)))


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("x*log(x) > -1/e; x > 0", "exp(-1)"),
        ("(x^2 - 2)^2 > 0; x > 0", "sqrt(2)"),
        ("exp(x) > 2*x + 2 - 2*log(2)", "log(2)"),
        ("x != 22/7", "22/7"),
        ("x <= 10^3999", None),
        ("(1 + 1/x)^x < e - 1e-12; x > 0", None),
        ("tanh(x) < 1 - 1e-100", None),
        ("erfc(x) <= (1 - 1e-12)*exp(-x^2)/(x*sqrt(pi)); x > 0", None),
        ("1 + x^2 > 20*exp(-10^20*(x - pi)^2)", None),
        ("x^2 + y^2 + 1 > 100*exp(-10^10*((x - 3)^2 + (y - 7/3)^2))", None),
        ("x*y < exp(x) + y*log(y) - y; y > 0", None),
        ("x/(y+z) + y/(x+z) + z/(x+y) >= 3/2 + 1e-20; x > 0; y > 0; z > 0", None),
        ("(x + y + z + 1)^5000 < 1", None),
    ],
)
def test_each_kind_of_counterexample(text, witness):
    decision = decide(*question(text))
    assert decision.verdict == "refuted"
    assert truth_at(implication(*question(text)), decision.witness) is False
    assert witness in (None, str(decision.witness["x"]))


@pytest.mark.parametrize(
    "text",
    [
        "exp(x) - 1 - x >= {}",
        "x*log(x) + 1/e >= {}; x > 0",
        "exp(-x) >= {}",
        "pi/2*tanh(x) - atan(x) >= {}; x >= 1",
        "exp((1/2 - {})*x^2) >= cosh(x)",
        "log(1 + x) >= (2 + {})*x/(2 + x); x >= 0",
        "exp(x) + y*log(y) - y - x*y >= {}; y > 0",
        "x^2 + y^2 >= (2 + {})*x*y",
        "|sigmoid(x) - 1/2| <= (1/4 - {})*|x|",
    ],
)
def test_a_tight_inequality_made_false_by_a_hair_is_refuted(text):
    assert decide(*question(text.format(0))).verdict == "proved"
    assert decide(*question(text.format("1e-30"))).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x/x == 1", "0"),
        ("1/erf(x - pi)^2 > 0", "pi"),
        ("1/(2 - x)^2 > -y; 0 < y <= 2", "2"),
        ("1/(x^2 - 2)^2 > 0; x > 0", "sqrt(2)"),
        ("x*log(x) > -1; x >= 0", "0"),
    ],
)
def test_a_point_where_the_statement_is_undefined_is_found(text, x):
    decision = decide(*question(text))
    assert (decision.verdict, str(decision.witness["x"])) == ("undefined", x)


def test_too_little_effort_gives_no_verdict():
    assert decide(*question("cosh(x) <= exp(x^2/2)"), effort=5).verdict == "unknown"


def test_proofs_are_the_same_in_every_run_and_need_no_sympy():
    code = (
        "import sys; from verify import prove;"
        "print(prove('log(1 - p + p*exp(h)) - p*h <= h^2/8', '0 <= p <= 1', timeout=600)"
        ".certificate['proof']); assert 'sympy' not in sys.modules"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, **seed})
        for seed in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert first == second
