"""What users wrote and stored with commit dcfa567 keeps working. The files beside this one were
made with that commit, and are never edited."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(*words):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
@pytest.mark.parametrize("folder", ["certificates", "claim_certificates"])
def test_certificates_replay(folder, solver):
    options = ["--solver", solver, "--allow", "paper.bounded", "--jobs", "1", "--json"]
    replayed = json.loads(run("-m", "verify", "replay", HERE / folder, *options))["certificates"]
    assert [item["file"] for item in replayed] == sorted(
        path.name for path in (HERE / folder).glob("*.json")
    )
    assert {item["status"] for item in replayed} == {"verified"}


def test_stored_claims_show_no_regression():
    options = ["--from", HERE / "user_claims.py", "--out", HERE, "--check", "--jobs", "1"]
    assert "no regression" in run("-m", "verify", "all", *options)


def test_a_program_still_runs():
    assert run(HERE / "program.py") == "done\n"
