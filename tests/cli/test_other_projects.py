"""The toolkit as a guest: in a project, a process and an environment that are not its own."""

import os
import subprocess
import sys
import threading
from importlib.metadata import entry_points
from pathlib import Path

import cvxpy
import flint
import matplotlib
import pytest

import verify
from theorems.declare import theorem
from verify.experiments.solving import optimum
from verify.files import file_stem
from verify.report.markdown import with_links
from verify.runner.pool import Pool

RELEASED = Path(__file__).parents[1] / "release" / "certificates"


def test_a_project_with_its_own_verify_can_run_pytest(tmp_path):
    (tmp_path / "verify.py").write_text("THEIRS = True\n")
    (tmp_path / "claims.py").write_text("import verify\nraise SystemExit('insurance claims')\n")
    (tmp_path / "test_it.py").write_text(
        "import verify\n\ndef test_it():\n    assert verify.THEIRS\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "surrogate-verify" in done.stdout  # among the plugins
    assert done.returncode == 0, done.stdout


def test_the_console_script_is_not_hidden_by_such_a_project(tmp_path):
    (tmp_path / "verify.py").write_text("")
    (script,) = entry_points(group="console_scripts", name="surrogate-verify")
    program = Path(sys.executable).with_name(script.name)
    done = subprocess.run([program, "--version"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{verify.__version__}\n"


@pytest.mark.parametrize(
    "words",
    [["loss", "max(0, 1 - z)"], ["multiclass", "Max((1 + f[j] - f[y])_+, j != y)", "--classes=3"]],
)
def test_figures_ignore_the_users_style(command, tmp_path, words):
    command(*words, "--out", "plain", "--timeout=900")
    with matplotlib.rc_context({"text.usetex": True, "lines.linewidth": 9, "font.size": 30}):
        command(*words, "--out", "styled", "--timeout=900")
        assert matplotlib.rcParams["text.usetex"]
    (figure,) = (tmp_path / "plain").glob("*.svg")
    assert figure.read_bytes() == (tmp_path / "styled" / figure.name).read_bytes()


def test_threads_leave_the_process_as_it_was():
    before, verdicts = (flint.ctx.prec, sys.unraisablehook), []

    def work(n):
        verdicts.append(verify.prove(f"exp(x) - log(x) > 2.3{n}", "x > 0", timeout=900).verdict)

    threads = [threading.Thread(target=work, args=(n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert verdicts == ["proved"] * 4
    assert (flint.ctx.prec, sys.unraisablehook) == before


def test_attaching_to_a_built_in_claim_leaves_it_alone(command, claims_file):
    path = claims_file("""
        from theorems.declare import theorem

        @theorem("analysis.natural-zero").attach
        def objection(seed):
            return Evidence("example", "I object.", agrees=False)

        conjecture("my.true", then=x <= x)
    """)
    assert "I object" in command("check", "analysis.natural-zero", "--from", path).out
    assert theorem("analysis.natural-zero").experiments == []
    assert command("check", "analysis.natural-zero").code == 0


def test_a_program_without_an_optimum_gives_no_value():
    x = cvxpy.Variable()
    assert optimum(cvxpy.Problem(cvxpy.Minimize(x), [x >= 1])) == pytest.approx(1)
    with pytest.raises(ArithmeticError, match="unbounded"):
        optimum(cvxpy.Problem(cvxpy.Minimize(x)))


def test_a_workers_start_is_not_a_tasks_time():
    with Pool(str.upper, 1, 1.0, prepare=lambda: threading.Event().wait(1.5)) as pool:
        assert list(pool.map(["a"])) == [("a", "A")]


@pytest.mark.parametrize("timeout", [None, "30", True, 0, float("nan")])
@pytest.mark.parametrize(
    ("analyse", "arguments"),
    [("prove", ["x <= x"]), ("analyze_loss", ["x^2"]), ("analyze_multiclass", ["f[y]^2", 3])],
)
def test_a_timeout_is_a_positive_number(analyse, arguments, timeout):
    with pytest.raises(verify.InputError, match="timeout must be a positive number"):
        getattr(verify, analyse)(*arguments, timeout=timeout)


def test_an_unknown_home_folder_is_bad_input(command):
    run = command("loss", "x^2", "--out", "~nosuchuser/x")
    assert (run.code, "~nosuchuser is nobody's home" in run.err) == (2, True)


@pytest.mark.parametrize("closed", ["descriptor", "pipe"])
def test_bad_input_exits_with_2_when_nobody_reads_errors(closed):
    reader, writer = os.pipe()
    os.close(reader)
    how = {"stderr": writer} if closed == "pipe" else {"preexec_fn": lambda: os.close(2)}
    done = subprocess.run(
        [sys.executable, "-m", "verify", "loss", "1/2x"], stdout=subprocess.PIPE, **how
    )
    os.close(writer)
    assert (done.returncode, done.stdout) == (2, b"")


def test_the_files_that_macos_leaves_are_no_certificates(command, tmp_path):
    command("prove", "x <= x", "--certificates", "proofs")
    (tmp_path / "proofs" / "._inequality-x.json").write_bytes(b"\0\5\26\7")
    assert command("replay", "proofs").code == 0


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_claims_file_in_utf_16_is_named_as_such(command, claims_file, encoding):
    path = claims_file('conjecture("my.true", then=x <= x)')
    path.write_text(path.read_text("utf-8"), encoding)
    run = command("all", "--from", path)
    assert (run.code, "UTF-16" in run.err) == (2, True)


@pytest.mark.parametrize(
    "words", [["x" * 8000], ["loss", "x", "--timeout", "9" * 8000], ["show", "y" * 8000]]
)
def test_an_error_is_short_whatever_it_quotes(command, words):
    run = command(*words)
    assert (run.code, len(run.err) < 700) == (2, True)


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("See https://example.org/a_b?c=1&d=2.", "See <https://example.org/a_b?c=1&d=2>."),
        ("*x* (https://example.org/F_(x)) [1]", r"\*x\* (<https://example.org/F_(x)>) \[1\]"),
        ("https://example.org/a><script>", r"<https://example.org/a>\>\<script\>"),
        ("javascript:alert(1)", "javascript:alert(1)"),
    ],
)
def test_an_address_in_a_source_is_a_link(source, printed):
    assert with_links(source) == printed


@pytest.mark.parametrize("name", ["con", "aux", "nul.x", "COM1", "lpt9.a.b"])
def test_no_file_has_a_name_that_windows_keeps(name):
    assert file_stem(name).startswith("x-")
    assert file_stem("console") == "console"
