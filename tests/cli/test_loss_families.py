from functools import partial

import pytest

from theorems.declare import is_calibrated, psi_is_at_least
from verify import analyze_loss, prove
from verify.logic import StepFailed
from verify.search.tactics.proof import run as run_proof

SLOW_MACHINE = ("--timeout", 600)


def test_a_family_has_regions_formulas_and_a_figure(command, tmp_path):
    flags = ("--where", "-1 <= m <= 2", "--out", "out", "--json")
    run = command("loss", "max(0, m - x)", *flags, *SLOW_MACHINE)
    assert (run.code, run.json["calibrated"], run.json["convex"]) == (1, False, True)
    assert run.json["rests_on"] == "kernel"
    assert list(run.json["regions"].values()) == ["m > 0", "m <= 0", "False"]
    assert run.json["formulas"] == [
        {
            "where": "m > 0",
            "minimiser": "m",
            "H": "2*m*(1 - eta)",
            "psi": "m*theta",
            "risk_bound": {"c": "1/m", "s": "1"},
        }
    ]
    assert (tmp_path / "out" / "loss.svg").stat().st_size


def test_the_certificates_of_a_family_replay(command):
    flags = ("--where", "m <= 0", "--certificates", "proofs", *SLOW_MACHINE)
    assert command("loss", "min(1, max(0, m - x))", *flags).code == 1
    run = command("replay", "proofs")
    assert run.code == 0
    assert "is not calibrated where m <= 0" in run.out


def test_members_that_are_no_loss_are_named(command):
    run = command("loss", "max(0, 1 - x)/a", "--where", "a < 2", "--json", *SLOW_MACHINE)
    assert (run.code, run.json["no_loss"], run.json["regions"]["calibrated"]) == (
        3,
        "a <= 0",
        "a > 0",
    )
    reasons = " ".join(part["reason"] for part in run.json["parts"]["no_loss"])
    assert "undefined" in reasons
    assert "negative" in reasons


def test_a_negative_family_is_shifted_when_that_is_allowed():
    result = analyze_loss("max(-c, 1 - x)", where="c > 0", allow_negative=True, timeout=600)
    assert result.calibrated is True
    assert result.family.shift.variables == {"c"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["max(0, m - x)", "--where", "m > 1", "--where", "m < 0"], "no values meet"),
        (["max(0, 1 - x) - m", "--where", "m > 0"], "negative"),
        (["(1 - x)^p", "--where", "p > 1"], "undefined"),
        (["max(0, m - x)", "--where", "m > 0", "--eta", "3/4"], "give each parameter a value"),
    ],
)
def test_bad_input_is_named(command, arguments, cause):
    run = command("loss", *arguments, *SLOW_MACHINE)
    assert run.code == 2
    assert cause in run.err


def test_each_answer_says_what_it_rests_on(command):
    for flags, basis in (([], "loss checker"), (["--kernel"], "kernel")):
        run = command("loss", "max(0, 1 - x)", *flags, "--json", *SLOW_MACHINE)
        assert (run.code, run.json["rests_on"]) == (0, basis)


def test_the_tangent_loss_has_its_closed_forms():
    result = analyze_loss("(2*atan(x) - 1)^2", timeout=600)
    assert str(result.closed_forms.psi) == "theta**2"
    assert result.forms_answer.rests_on == "kernel"


def test_the_risk_bound_follows_the_closed_form():
    bound = analyze_loss("(2*atan(x) - 1)^2", timeout=300).risk_bound
    assert (str(bound.c), bound.s) == ("1", 2)


def test_generalised_cross_entropy_has_closed_forms_for_every_exponent():
    result = analyze_loss("(1 - (1/(1 + exp(-x)))^q)/q", where="0 < q < 1", timeout=600)
    (forms,) = result.family.closed_forms
    assert str(forms.optimum.score) == "log(eta/(1 - eta))/(1 - q)"
    # At q = 1/2, H is 2 − 2·sqrt(η² + (1 − η)²).
    H = str(forms.optimum.H).replace("eta", "(3/4)").replace("q", "(1/2)")
    assert prove(f"abs({H} - 2 + sqrt(10)/2) < 1e-20")


@pytest.mark.parametrize(
    ("bound", "where", "true"),
    [
        (None, "m > 0", True),
        (None, "m >= 0", False),
        ("m*t", "m > 0", True),
        ("t", "m > 0", False),
    ],
)
def test_a_family_is_one_line_of_claims(bound, where, true):
    declare = is_calibrated if bound is None else partial(psi_is_at_least, bound=bound)
    claim = declare("my.it", "max(0, m - x)", where=where)
    right, wrong = (claim.proof, claim.opposite) if true else (claim.opposite, claim.proof)
    proved = run_proof(claim.statement, right, refute=not true).theorem
    assert proved.formula == (claim.statement if true else ~claim.statement)
    with pytest.raises(StepFailed):
        run_proof(claim.statement, wrong, refute=true)
