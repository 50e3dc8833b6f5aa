import sys
from pathlib import Path

import pytest

LOSSES = """\
import numpy as np

print("loading")


class Losses:
    def squared(f, y):
        return (1 - y * f) ** 2


def kinked(f, y):
    return np.maximum(0, np.maximum(1 - y * f, 1 - 3 * y * f))


def linear(f, y):
    return 1 - y * f
"""
SIGN = ("--labels", "sign", "--timeout", 3000)


@pytest.fixture(autouse=True)
def losses(command):
    Path("mine.py").write_text(LOSSES)


def test_a_calibrated_loss_and_its_certificates(command):
    run = command("code", "mine.py:Losses.squared", *SIGN, "--json", "--certificates", "proofs")
    assert (run.code, run.json["rule_calibrated"], run.json["proper"]) == (0, True, False)
    assert run.json["formula"] == "(1 - z)**2" and run.err == "loading\n"
    assert run.json["properness"]["recovery"][1] == "(1 + f)/2"
    replayed = command("replay", "proofs", "--jobs", 1)
    assert replayed.code == 0 and ".proper" in replayed.out and "is calibrated" in replayed.out


def test_a_failure_names_the_distribution_and_the_prediction(command):
    run = command("code", "mine.py:kinked", *SIGN)
    assert run.code == 1 and "real arithmetic" in run.out
    assert "At P(y = 1) = 3/4 it may predict label -1" in run.out


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("mine.py:linear", "unbounded below"),
        ("mine.py", "expected FILE.py:NAME"),
        ("yours.py:linear", "there is no file yours.py"),
        ("mine.py:lineal", "does not define `lineal`"),
        ("mine.py:Losses", "give an instance"),
    ],
)
def test_bad_input(command, target, message):
    run = command("code", target, *SIGN)
    assert run.code == 2 and message in run.err and "Traceback" not in run.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\n1 / 0", "ZeroDivisionError: division by zero (at broken.py:2: 1 / 0)"),
        ("def loss(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import torch", 'pip install ".[torch]"'),
    ],
)
def test_a_file_that_does_not_run(command, monkeypatch, text, message):
    monkeypatch.setitem(sys.modules, "torch", None)
    Path("broken.py").write_text(text)
    run = command("code", "broken.py:loss", *SIGN)
    assert run.code == 2 and message in run.err


def test_a_missing_framework_gets_the_install_line(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    monkeypatch.delitem(sys.modules, "verify.read.code.jax_tracer", raising=False)
    run = command("code", "mine.py:kinked", *SIGN, "--framework", "jax")
    assert run.code == 2 and 'pip install ".[jax]"' in run.err


def test_the_help_says_that_the_file_is_run(command, capfd):
    with pytest.raises(SystemExit):
        command("code", "--help")
    assert "runs the file" in " ".join(capfd.readouterr().out.split())
