import json
import sys
import time

import pytest

from verify.cli import prove


def run(command, *words):
    done = command(*words)
    return done.code, done.out, done.err


def test_a_proof_with_leading_minus_signs(command):
    words = "prove", "-x*log(x) <= 1/e", "--where", "-x < 0", "--timeout", "600"
    assert run(command, *words) == (0, "proved: -x*log(x) <= 1/exp(1), where -x < 0\n", "")


def test_a_refutation_as_json(command):
    code, out, _ = run(command, "prove", "exp(3x - 1) > 3x", "--json", "--timeout", "600")
    answer = json.loads(out)
    assert (code, answer["schema"], answer["verdict"]) == (1, 1, "refuted")
    assert answer["witness"] == {"x": "1/3"}


def test_an_undefined_statement_is_bad_input(command):
    code, out, err = run(command, "prove", "x*log(x) > -1", "--where", "x >= 0", "--timeout", "600")
    assert (code, out) == (2, "")
    assert "`log(x)` is undefined at x = 0" in err


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees the patch")
def test_a_call_that_never_returns_to_python_is_stopped(command, monkeypatch):
    monkeypatch.setattr(prove, "answer", lambda *_: time.sleep(3600))
    code, out, _ = run(command, "prove", "x > 0", "--timeout", "0.1", "--json")
    assert (code, json.loads(out)["verdict"]) == (3, "unknown")
    assert "in 0.1 s" in out


def test_certificates_replay(command, tmp_path):
    for statement in ("x^2 + y^2 >= x*y", "x^2 + y^2 > x*y"):
        run(command, "prove", statement, "--certificates", str(tmp_path), "--timeout", "600")
    code, out, _ = run(command, "replay", str(tmp_path), "--jobs", "1", "--json")
    assert code == 0
    assert "proved: x**2 + y**2 >= x*y" in out and "false at x = 0, y = 0" in out
