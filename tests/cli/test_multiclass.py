import pytest

WW = "Sum(Max(0, 1 - f[y] + f[j]), j != y)"
LLW = "Sum(Max(0, 1 + f[j]), j != y)"
PATIENT = ("--timeout", 3000)


def test_exit_codes_and_json(command):
    holds = command("multiclass", LLW, "--classes", 3, "--sum-to-zero", "--json", *PATIENT)
    assert (holds.code, holds.json["schema"], holds.json["calibrated"]) == (0, 1, True)
    assert holds.json["admissible"] == {"2": True, "3": True}
    fails = command("multiclass", WW, "--classes", 3, "--json", *PATIENT)
    assert (fails.code, fails.json["witness"]["losses"]) == (1, ["1", "1", "4"])
    late = command("multiclass", WW, "--classes", 20, "--json", "--timeout", "1e-4")
    assert (late.code, late.json["calibrated"]) == (3, None)


def test_a_formula_may_begin_with_a_minus_sign(command):
    run = command("multiclass", "-f[y] + log(Sum(exp(f[j]), j))", "--classes", 4, *PATIENT)
    assert run.code == 0
    assert "Calibrated for argmax f: yes" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((WW, "--classes", 1), "at least 2 classes"),
        ((WW, "--classes", -3), "at least 2 classes"),
        ((WW, "--classes", 10**9), "the limit is 1,000,000"),
        ((WW, "--classes", "three"), "--classes"),
        (("1 - f[y]", "--classes", 3), "negative at"),
        (("exp(f[j])", "--classes", 3), "stray index"),
    ],
)
def test_bad_input_writes_nothing(command, tmp_path, arguments, cause):
    run = command("multiclass", *arguments, "--out", "report", *PATIENT)
    assert run.code == 2
    assert cause in run.err
    assert not list(tmp_path.glob("report/*"))


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_certificates_replay(command, solver):
    for classes in (2, 3):
        command("multiclass", WW, "--classes", classes, "--certificates", "proofs", *PATIENT)
    run = command("replay", "proofs", "--solver", solver, "--jobs", 1, "--json")
    assert run.code == 0
    assert "with 2 classes: the loss is calibrated" in run.out
    assert "with 3 classes: the loss is not calibrated" in run.out


def test_the_report_has_figures_for_three_classes_alone(command, tmp_path):
    page, figure = (tmp_path / "report" / f"multiclass.{end}" for end in ("md", "svg"))
    command("multiclass", WW, "--classes", 3, "--out", "report", *PATIENT)
    assert "(multiclass.svg)" in page.read_text("utf-8")
    assert b"<svg" in figure.read_bytes()
    command("multiclass", WW, "--classes", 4, "--out", "report", *PATIENT)
    assert "Classes: 4" in page.read_text("utf-8")
    assert not figure.exists()
