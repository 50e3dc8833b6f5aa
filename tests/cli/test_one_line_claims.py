import json

import pytest

IMPORTS = "from theorems.declare import *\n"


def check(command, claims_file, text):
    return command(
        "check", "my.*", "--from", claims_file(IMPORTS + text), "--proofs-only", "--json"
    )


def test_true_claims_are_proved_and_false_ones_refuted(command, claims_file):
    run = check(
        command,
        claims_file,
        """
is_calibrated("my.convex", "log(1 + exp(-z))")
is_calibrated("my.bounded", "1/(1 + exp(2x))^2")
is_calibrated("my.kinked", "max(0, 1 - x, 1 - 2x)")
psi_is_at_least("my.rate", "exp(-x)", "t^2/2")
psi_is_at_least("my.fast", "exp(-x)", "t^2")
holds("my.log", "log(1 + x) <= x", where="x > -1")
holds("my.tight", "exp(x) >= 1 + x + 1e-30")
holds("my.pair", "x*y >= x + y", where=["x >= 1", "y >= 2"])
""",
    )
    own = {name[3:]: verdict for name, verdict in run.verdicts.items() if name.startswith("my.")}
    assert own == {
        **dict.fromkeys(["convex", "bounded", "rate", "log"], "proved"),
        **dict.fromkeys(["kinked", "fast", "tight", "pair"], "refuted"),
    }
    assert run.code == 1
    assert "calibration.level-criterion" in run.claims["my.convex"]["depends_on"]
    assert "η" in run.claims["my.kinked"]["cause"]


def test_a_refutation_can_be_expected(command, claims_file):
    text = 'is_calibrated("my.no", "x^2", expected="refuted")\n'
    assert check(command, claims_file, text).code == 0
    run = check(command, claims_file, text.replace("x^2", "(1 - x)^2"))
    assert (run.code, run.verdicts["my.no"]) == (1, "proved")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('is_calibrated("my.it", "1 - x")', "negative"),
        ('is_calibrated("my.it", "exp(-x) * x/x")', "undefined"),
        ('holds("my.it", "x/x >= 0")', "undefined"),
        ('holds("my.it", "0 * log(x) <= 0")', "undefined"),
    ],
)
def test_an_ill_defined_formula_is_never_proved(command, claims_file, line, cause):
    run = check(command, claims_file, line)
    assert run.verdicts["my.it"] == "unknown"
    assert "claims.py:4" in run.claims["my.it"]["cause"]
    assert cause in run.claims["my.it"]["cause"]


def test_a_mistyped_formula_names_its_line(command, claims_file):
    run = check(command, claims_file, 'is_calibrated("my.it", "epx(-x)")')
    assert run.code == 2
    assert "claims.py:4" in run.err and "exp" in run.err


def test_a_theorem_builds_on_a_one_line_claim_and_replays(command, claims_file, tmp_path):
    text = """
from theorems.definitions import H, H_minus, calibrated
mine = as_loss("1/(1 + exp(x))")
safe = is_calibrated("my.safe", "1/(1 + exp(x))")

@claim("my.gap", then=H_minus(mine, 1) > H(mine, 1))
def gap(p):
    p.use(safe)
    p.show(by=p.at(calibrated(mine), 1))
"""
    run = command("all", "--from", claims_file(IMPORTS + text), "--certificates", "c", "--json")
    assert (run.code, run.verdicts["my.gap"]) == (0, "proved")
    replayed = command("replay", "c", "--json")
    assert replayed.code == 0 and "my.safe" in json.dumps(replayed.json)


def test_a_mistyped_theorem_gets_the_nearest_ids(command, claims_file):
    run = check(command, claims_file, 'theorem("calibration.convx")')
    assert run.code == 2
    assert "claims.py:4" in run.err and "nearest are calibration.convex" in run.err
