import json

import pytest

from theorems.declare import multiclass_is_calibrated
from verify.search.tactics.proof import StepFailed, run

HINGE = "Max(Max(0, m - f[y] + f[j]), j != y)"


def test_the_command_gives_regions_a_report_and_certificates_that_replay(command, tmp_path):
    flags = "--out", "report", "--certificates", "proofs", "--json", "--timeout", "3000"
    done = command("multiclass", HINGE, "--where", "m > 0", *flags)
    assert done.code == 1
    regions = {"calibrated": "K == 2", "not_calibrated": "K > 2", "undecided": "False"}
    assert json.loads(done.out)["regions"] == regions
    assert "multiclass.svg" in (tmp_path / "report" / "multiclass.md").read_text("utf-8")
    assert command("replay", "proofs", "--jobs", "1").code == 0


def test_a_claim_holds_for_the_classes_that_it_names_and_no_more():
    two = multiclass_is_calibrated("mine.two", HINGE, 2, where="m > 0")
    assert run(two.statement, two.proof).theorem.formula == two.statement
    every = multiclass_is_calibrated("mine.every", HINGE, where="m > 0")
    with pytest.raises(StepFailed, match="not calibrated where K > 2"):
        run(every.statement, every.proof)
    assert run(every.statement, every.opposite, refute=True).theorem.formula == ~every.statement
