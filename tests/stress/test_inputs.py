import sys
from dataclasses import replace

import pytest

from verify.analysis.inequalities import read_question
from verify.analysis.losses.api import analyze_loss
from verify.analysis.losses.results import Enclosure
from verify.stress import inputs
from verify.stress.trials import FALSE, Trial
from verify.trusted.expr import num
from verify.trusted.losses.calibration import Failure


@pytest.mark.parametrize(("kind", "count"), [("loss", 3), ("inequality", 25), ("multiclass", 2)])
def test_no_verdict_is_contradicted(stress, kind, count):
    code, report = stress("inputs", "--kind", kind, "--count", count)
    assert (code, report["faults"]) == (0, 0), report["trials"]
    assert any(trial["answers"].get("agreed") for trial in report["trials"])


@pytest.mark.skipif(sys.platform != "linux", reason="the fault reaches the worker by fork")
def test_a_prover_that_proves_everything_fails_the_command(stress, monkeypatch):
    def credulous(statement, conditions, timeout):
        return replace(read_question(statement, conditions), verdict="proved")

    monkeypatch.setattr(inputs, "prove", credulous)
    code, report = stress("inputs", "--kind", "inequality", "--count", 10)
    assert code == 1 and report["outcomes"]["inequality"][FALSE] == report["faults"] > 0


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"calibrated": False, "failure": Failure(num(1), num(0), 0)}, "not calibrated"),
        ({"convex": True}, "convex"),
        ({"H": {"3/4": Enclosure(0.2500001, 0.3)}}, "H(3/4)"),
        ({"psi": {"1/2": Enclosure(0.4, 0.4999999)}}, "psi(1/2)"),
        ({"kinks": ()}, "breaks"),
    ],
)
def test_a_wrong_field_of_an_analysis_is_named(monkeypatch, fault, named):
    def careless(*arguments, **options):
        return replace(analyze_loss(*arguments, **options), **fault)

    monkeypatch.setattr(inputs, "analyze_loss", careless)
    answers = inputs.loss_answers("Min(1, Max(0, 1 - x))", "3/4", "1/2")
    trial = inputs.judged(Trial("loss", "ramp"), answers)
    assert trial.outcome == FALSE and trial.detail.startswith(named)
