"""The `problem` command, `multiclass --target`, and the one-line claim."""

from pathlib import Path

import pytest

from theorems.declare import is_calibrated_for
from verify.search.tactics.proof import StepFailed
from verify.search.tactics.proof import run as run_proof
from verify.trusted.solver import confirmed_by_cvc5

REJECT = """
surrogate = ["Max(0, 1 - f1, 1 - 3*f1)", "Max(0, 1 + f1, 1 + 3*f1)"]
target = [["0", "1"], ["1", "0"], ["1/4", "1/4"]]
rule = ["f1 > 1/2", "f1 < -1/2", "True"]
"""
CS = "Max(0, 1 + Max(f[j], j != y) - f[y])"
PATIENT = ("--timeout", 600)


def test_a_calibrated_rule_with_proofs_that_cvc5_confirms(command):
    Path("reject.toml").write_text(REJECT)
    with confirmed_by_cvc5():
        run = command("problem", "reject.toml", "--json", *PATIENT)
    assert (run.code, run.json["calibrated"], run.json["witness"]) == (0, True, None)
    assert {"c": "1/2", "s": "1", "best": True}.items() <= run.json["regret_bound"].items()


def test_certificates_replay_alone(command):
    Path("dear.toml").write_text(REJECT.replace("1/4", "1/3"))
    assert command("problem", "dear.toml", "--certificates", "proofs", *PATIENT).code == 1
    run = command("replay", "proofs", "--jobs", 1)
    assert run.code == 0 and "problem-" in run.out


def test_the_exit_code_follows_the_rule_if_there_is_one(command):
    Path("wrong.toml").write_text(REJECT.replace("f1 > 1/2", "f1 > 1"))
    run = command("problem", "wrong.toml", *PATIENT)
    assert run.code == 1
    assert "Some rule is calibrated: yes" in run.out and "A calibrated rule:" in run.out


def test_what_is_open_at_the_time_limit_is_undecided(command):
    Path("reject.toml").write_text(REJECT)
    run = command("problem", "reject.toml", "--timeout", "1e-9")
    assert run.code == 3 and "time limit" in run.out


def test_a_broken_file_is_bad_input(command):
    Path("broken.json").write_text('{"surrogate": [}')
    run = command("problem", "broken.json")
    assert run.code == 2 and "not valid JSON" in run.err


def test_a_named_target_is_echoed_and_drawn(command):
    run = command(
        "multiclass", CS, "--classes", 3, "--target", "abstain:2/5", "--out", "out", *PATIENT
    )
    assert run.code == 1
    assert "abstain: 2/5  2/5  2/5" in run.out and "abstain otherwise" in run.out
    assert "No decision is best" in Path("out/problem.md").read_text("utf-8")
    assert Path("out/problem.svg").read_bytes().startswith(b"<?xml")


def test_one_line_claims():
    hinge, errors, rule = ["Max(0, 1 - f1)", "Max(0, 1 + f1)"], [[0, 1], [1, 0]], ["f1 > t", "True"]
    inside = is_calibrated_for("mine.inside", hinge, errors, rule, where="-1 < t < 1")
    assert run_proof(inside.statement, inside.proof).theorem.formula == inside.statement
    edge = is_calibrated_for(
        "mine.edge", hinge, errors, rule, where="0 < t <= 1", expected="refuted"
    )
    assert run_proof(edge.statement, edge.proof, refute=True).theorem.formula == ~edge.statement
    wrong = is_calibrated_for("mine.wrong", "Max(0, 1 - f[y])", "abstain:1/4", classes=2)
    with pytest.raises(StepFailed, match="gives no"):
        run_proof(wrong.statement, wrong.proof)
