import os
import sys

import pytest

from verify.stress.trials import CRASHED, TIMED_OUT, Trial, run_trials


class Mishaps:
    def plan(self, number):
        return Trial("mishap", str(number))

    def run(self, number):
        while number == 0:
            pass
        if number == 1:
            os._exit(7)
        return Trial("mishap", str(number), f"gave {1 // (number - 2)}")


@pytest.mark.skipif(sys.platform != "linux", reason="the campaign reaches its worker by fork")
def test_a_hang_is_no_fault_and_a_crash_is_one():
    trials = list(run_trials(Mishaps(), range(4), jobs=1, cpu_seconds=1))
    assert [trial.outcome for trial in trials] == [TIMED_OUT, CRASHED, CRASHED, "gave 1"]
    assert [trial.is_fault for trial in trials] == [False, True, True, False]
    assert "ZeroDivisionError" in trials[2].detail


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["inputs", "--kind", "relation"], "choose from loss, inequality, multiclass"),
        (["inputs", "--count", "0"], "leaves no trial"),
        (["inputs", "--count", "-1"], "expected a number"),
        (["proofs"], "invalid choice"),
    ],
)
def test_bad_input_names_its_cause(stress, arguments, cause):
    code, report = stress(*arguments)
    assert code == 2 and cause in report["error"]


def test_a_trial_is_the_same_alone_as_in_a_run(stress):
    _, run = stress("inputs", "--kind", "inequality", "--seed", 3, "--count", 3)
    _, alone = stress("inputs", "--kind", "inequality", "--seed", 3, "--skip", 2, "--count", 1)
    assert alone["trials"] == run["trials"][2:]
