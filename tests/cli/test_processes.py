"""What needs a process of its own: signals, the pytest plugin and spawned workers."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from verify.runner import pool

TRUE_AND_FALSE = """
@claim("my.square", then=x * x >= 0)
def square(proof):
    pass

@claim("my.wrong", then=x >= 0)
def wrong(proof):
    pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_no_worker_and_no_report(claims_file, tmp_path, name):
    path = claims_file("""
        import time

        @claim("my.slow", then=x <= x)
        def slow(proof):
            print("started", flush=True)
            time.sleep(3600)
    """)
    run = subprocess.Popen(
        [sys.executable, "-m", "verify", "all", "--from", path],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert "started\n" in iter(run.stderr.readline, "")
    run.send_signal(signal.Signals[name])
    # The worker holds the same pipe, so this returns only once it has gone too.
    _, errors = run.communicate(timeout=100)
    if name == "SIGINT":
        assert (run.returncode, errors) == (130, "error: interrupted\n")
    assert not (tmp_path / "reports").exists()


def test_spawned_workers_give_the_same_verdicts(command, claims_file, monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    path = claims_file(TRUE_AND_FALSE)
    run = command("check", "my.*", "--from", path, "--proofs-only", "--jobs", 1, "--json")
    assert run.verdicts == {"my.square": "proved", "my.wrong": "unknown"}


def pytest_in(folder: Path, *arguments):
    plugins = ["-p", "verify.pytest_plugin", "-p", "xdist.plugin"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *plugins, *arguments],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("arguments", [[], ["claims.py", "-n", "2"]])
def test_the_plugin_collects_each_claim_once(claims_file, arguments):
    run = pytest_in(claims_file(TRUE_AND_FALSE).parent, *arguments)
    assert "1 failed, 1 passed" in run.stdout
    assert "FAILED claims.py::my.wrong" in run.stdout


def test_the_plugin_loads_nothing_in_a_project_without_claims(tmp_path):
    (tmp_path / "claims.py").write_text("raise SystemExit('insurance claims')")
    (tmp_path / "test_light.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    ours = {name for name in sys.modules if name.startswith(('verify', 'theorems'))}\n"
        "    assert ours == {'verify', 'verify.pytest_plugin'}\n"
    )
    run = pytest_in(tmp_path)
    assert run.returncode == 0, run.stdout
