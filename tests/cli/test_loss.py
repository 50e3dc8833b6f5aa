import os
import subprocess
import sys

import pytest

from verify.analysis import proper as analysis
from verify.runner import pool

HINGE, PATIENT = "max(0, 1 - x)", ("--timeout", "3000")


def test_json_is_keyed_by_the_points_as_typed(command):
    run = command("loss", HINGE, "--eta", "0.75", "--theta", "1/2", "--json", *PATIENT)
    assert run.code == 0
    assert run.json.items() >= {"schema": 1, "convex": True, "calibrated": True}.items()
    assert (run.json["H"], run.json["psi"]) == ({"0.75": [0.5, 0.5]}, {"1/2": [0.5, 0.5]})
    assert run.json["theorems"]["calibrated"] == ["calibration.convex"]


def test_a_failure_exits_with_1_and_its_witness(command):
    run = command("loss", "-min(x - 1, 0, 3x - 1)", "--json", *PATIENT)
    assert (run.code, run.json["witness"]) == (1, {"eta": "3/4", "score": "0", "side": 0})


def test_undecided_exits_with_3(command):
    run = command("loss", "log(1 + exp(-x^5))", "--timeout", "1e-6", "--json")
    assert (run.code, run.json["calibrated"]) == (3, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1/(x^2 - 2)^2"], "sqrt(2)"),
        (["1 - x"], "is negative at x = "),
        (["a*x^2"], "a"),
        ([HINGE, "--eta", "2"], "between 0 and 1"),
        ([HINGE, "log(x)"], "the loss log(x) is"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(command, tmp_path, arguments, message):
    run = command("loss", *arguments, "--out", "report", "--certificates", "proofs", *PATIENT)
    assert (run.code, run.out) == (2, "") and message in run.err
    assert not list(tmp_path.rglob("*.*"))


def test_the_mirror_flag(command):
    run = command("loss", "max(0, 1 + z)", *PATIENT)
    assert run.code == 1 and "--mirror" in run.out
    assert command("loss", "max(0, 1 + z)", "--mirror", *PATIENT).code == 0


def test_several_losses_share_one_table_and_one_figure(command, tmp_path):
    run = command("loss", HINGE, "|x|", "--out", "report", *PATIENT)
    assert run.code == 1
    assert ["calibrated", "yes", "no"] in [line.split() for line in run.out.splitlines()]
    page = (tmp_path / "report" / "loss.md").read_text("utf-8")
    assert "| calibrated | yes | no |" in page and "(loss.svg)" in page
    assert b"<svg" in (tmp_path / "report" / "loss.svg").read_bytes()
    losses = command("loss", HINGE, "|x|", "--json", *PATIENT).json["losses"]
    assert [loss["calibrated"] for loss in losses] == [True, False]


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_certificates_replay(command, solver):
    command("loss", "max(0, 1 - x)^2", "max(0, -x)", "--certificates", "proofs", *PATIENT)
    run = command("replay", "proofs", "--solver", solver, "--jobs", "1")
    assert run.code == 0
    assert "**2: φ is calibrated" in run.out and "-x): φ is not calibrated" in run.out


@pytest.mark.parametrize("loss", [HINGE, "log(1 + exp(-x))"])
def test_a_loss_loads_no_heavy_library(loss):
    script = (
        f"import sys; from verify.cli.main import main; main(['loss', {loss!r}]);"
        "print({'sympy', 'cvxpy', 'numpy', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert done.stdout.splitlines()[-1] == b"set()"


def test_calibration_is_printed_before_the_side_questions_are_asked(command, monkeypatch, capfd):
    from verify.analysis.losses import api

    def watched(*arguments, **keywords):
        early.append(capfd.readouterr().out)
        return side_questions(*arguments, **keywords)

    early, side_questions = [], api._side_questions
    monkeypatch.setattr(api, "_side_questions", watched)
    run = command("loss", HINGE, *PATIENT)
    assert early[0].splitlines()[-1].split()[:2] == ["calibrated", "yes:"]
    assert "calibrated  " not in run.out and "Lipschitz constant" in run.out


@pytest.mark.skipif(pool.START_METHOD != "fork", reason="only a forked worker is asked")
@pytest.mark.parametrize("loss", [HINGE, "Piecewise((1, α <= 0), (0, True))", "exp(-y*f(x))"])
def test_properness_is_left_to_the_worker(command, monkeypatch, loss):
    here, ask = os.getpid(), analysis.properness

    def only_elsewhere(*arguments, **options):
        assert os.getpid() != here
        return ask(*arguments, **options)

    monkeypatch.setattr(analysis, "properness", only_elsewhere)
    assert command("loss", loss, "--json", *PATIENT).json["proper"] is False


@pytest.mark.parametrize(("loss", "proper"), [(HINGE, False), ("log(1 + exp(-x))", True)])
def test_properness_is_the_same_from_a_worker_or_without_one(command, monkeypatch, loss, proper):
    apart = command("loss", loss, "--json", *PATIENT).json
    assert apart["proper"] is proper
    assert command("loss", loss, "--json", "--certificates", "proofs", *PATIENT).json == apart
    monkeypatch.setattr("verify.runner.pool._serve", lambda *_: None)
    assert command("loss", loss, "--json", *PATIENT).json == apart
