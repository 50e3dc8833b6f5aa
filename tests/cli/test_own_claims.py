"""The runner, driven as a user drives it: through `--from`."""

import textwrap
from xml.etree import ElementTree

import pytest

# Nothing is known of `g`, so a proof about it can only come from what it cites.
CHAIN = """
g = primitive("g", [x], REAL, "Some function.")
bound = axiom("my.bound", then=g(x) >= 2)

@claim("my.first", then=g(x) >= 1, expected="conditional")
def first(proof):
    proof.show(by=bound(x=x))

@claim("my.second", then=g(x) >= 0, expected="conditional")
def second(proof):
    proof.show(by=first(x=x))

@claim("my.apart", then=x * x >= 0)
def apart(proof):
    print("noise")
"""


def test_an_axiom_makes_all_above_it_conditional(command, claims_file):
    run = command("all", "--from", claims_file(CHAIN), "--json")
    assert run.code == 0
    assert run.verdicts == {
        "my.first": "conditional",
        "my.second": "conditional",
        "my.apart": "proved",
    }
    second = run.claims["my.second"]
    assert (second["depends_on"], second["rests_on"]) == (["my.first"], ["my.bound"])


def test_a_user_cannot_declare_a_foundation(command, claims_file):
    text = CHAIN.replace(
        'bound = axiom("my.bound",',
        'from verify.claims.declare import foundation\nbound = foundation("my.bound", "",',
    ).replace(', expected="conditional"', "")
    run = command("check", "my.second", "--from", claims_file(text), "--proofs-only", "--json")
    assert (run.code, run.verdicts["my.second"]) == (1, "conditional")


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("pass", "does not go through"),
        ("1 / 0", "claims.py:8: ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import os; os._exit(0)", "exited with code 0"),
        ("import os; os.kill(os.getpid(), 9)", "killed by SIGKILL"),
        ("proof.show(by=axiom('my.new', then=g(x) >= 1)(x=x))", "no file declares"),
        ("proof.show(by=axiom('my.apart', then=g(x) >= 1)(x=x))", "does not state"),
    ],
)
def test_a_failure_blocks_its_dependents_and_nothing_else(command, claims_file, step, cause):
    path = claims_file(CHAIN.replace("proof.show(by=bound(x=x))", step))
    run = command("check", "my.*", "--from", path, "--proofs-only", "--json", "--jobs", 1)
    assert run.code == 3
    assert run.verdicts == {"my.first": "unknown", "my.second": "blocked", "my.apart": "proved"}
    assert cause in run.claims["my.first"]["cause"]


def test_a_hang_is_stopped_and_what_it_blocks_is_never_run(command, claims_file, tmp_path):
    path = claims_file("""
        @claim("my.hang", then=x <= x)
        def hang(proof):
            while True:
                pass

        @claim("my.after", then=y <= y)
        def after(proof):
            open("ran", "w").close()
            proof.show(by=hang(x=y))
    """)
    run = command("all", "--from", path, "--timeout", 0.3, "--json")
    assert run.verdicts == {"my.hang": "unknown", "my.after": "blocked"}
    assert "stopped after 0.3 s" in run.claims["my.hang"]["cause"]
    assert not (tmp_path / "ran").exists()


def test_a_killed_worker_leaves_the_old_reports(command, claims_file, tmp_path):
    command("all", "--from", claims_file(CHAIN))
    before = {file: file.read_bytes() for file in (tmp_path / "reports").rglob("*.*")}
    dying = CHAIN.replace('print("noise")', "import os; os.kill(os.getpid(), 9)")
    run = command("all", "--from", claims_file(dying))
    assert run.code == 3
    assert "killed by SIGKILL" in run.out
    assert "reports is left as it was" in run.err
    assert {file: file.read_bytes() for file in (tmp_path / "reports").rglob("*.*")} == before


def test_a_citation_that_the_code_hides_is_still_followed(command, claims_file):
    text = CHAIN.replace("by=first(x=x)", "by=globals()['fir' + 'st'](x=x)")
    path = claims_file(text.replace("proof.show(by=bound(x=x))", "pass"))
    run = command("check", "my.second", "--from", path, "--proofs-only", "--json")
    assert run.verdicts == {"my.first": "unknown", "my.second": "blocked"}


def test_a_refuted_claim_proves_nothing(command, claims_file):
    path = claims_file("""
        g = primitive("g", [x], REAL, "Some function.")

        @refutation("my.false", then=(x > 0) & (g(x) > 0))
        def false(proof):
            proof.counterexample(x=0)

        @claim("my.abuse", then=g(1) > 0)
        def abuse(proof):
            proof.show(by=false(x=1))
    """)
    run = command("check", "my.*", "--from", path, "--proofs-only", "--json")
    assert run.verdicts == {"my.false": "refuted", "my.abuse": "blocked"}
    assert run.claims["my.false"]["counterexample"] == {"x": "0"}


def test_a_counterexample_that_needs_an_axiom_refutes_nothing(command, claims_file):
    path = claims_file(
        CHAIN
        + textwrap.dedent("""
        @refutation("my.small", then=g(x) < 0)
        def small(proof):
            proof.counterexample(x=0)
            proof.show(by=bound(x=0))
        """)
    )
    run = command("check", "my.small", "--from", path, "--proofs-only", "--json")
    assert run.verdicts == {"my.small": "unknown"}


def test_claims_without_proofs_are_searched_even_if_never_assigned(command, claims_file):
    path = claims_file("""
        conjecture("my.true", then=x * x + 1 >= 2 * x)
        conjecture("my.false", then=x * x >= x)
    """)
    run = command("all", "--from", path, "--json")
    assert (run.code, run.verdicts) == (1, {"my.true": "tested", "my.false": "refuted"})
    assert run.claims["my.true"]["evidence"][0]["cases"] > 0


@pytest.mark.parametrize(
    "evidence", ['Evidence("infimum", "No.", agrees=False)', 'Evidence("search", "", cases=0)']
)
def test_an_experiment_against_a_proof_fails_the_run(command, claims_file, evidence):
    path = claims_file(f"{CHAIN}\napart.attach(lambda seed: {evidence})")
    run = command("check", "my.apart", "--from", path)
    assert run.code == 1
    assert "DISAGREEMENT" in run.out


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("def broken(:", ["claims.py:3: SyntaxError"]),
        ("pass\nundefined_name", ["claims.py:4: NameError"]),
        ("conjecture('a', then=x > 0.5)", ["claims.py:3:", "not exact"]),
        ("import sys; sys.exit(0)", ["claims.py:3: SystemExit"]),
        ("a = conjecture('two words', then=x > 0)", ["claims.py:3:", "cannot be an id"]),
        (
            "a = conjecture('a', then=x > 0)\na = conjecture('a', then=x > 1)",
            ["duplicate id a", "claims.py:3", "claims.py:4"],
        ),
        ("a = conjecture('calibration.convex', then=x > 0)", ["duplicate id calibration.convex"]),
        (
            CHAIN.replace("by=bound(x=x)", "by=second(x=x)").replace("g(x) >= 1", "g(x) >= 0"),
            ["cycle: my.first → my.second → my.first"],
        ),
    ],
)
def test_a_fault_in_the_file_is_bad_input(command, claims_file, tmp_path, text, causes):
    run = command("all", "--from", claims_file(text))
    assert run.code == 2
    assert all(cause in run.err for cause in causes)
    assert not (tmp_path / "reports").exists()


def test_a_folder_whose_files_import_each_other(command, claims_file):
    folder = claims_file("").parent
    (folder / "base_facts.py").write_text((folder / "claims.py").read_text() + CHAIN)
    (folder / "random.py").write_bytes(
        b"\xef\xbb\xbffrom base_facts import *\r\n"
        b"@claim('my.third', then=g(x) > -1, expected='conditional')\r\n"
        b"def third(proof):\r\n    proof.show(by=second(x=x))\r\n"
    )
    (folder / "env").mkdir()
    (folder / "env" / "pyvenv.cfg").touch()
    (folder / "env" / "other.py").write_text("1 / 0")
    run = command("check", "my.third", "--from", folder, "--proofs-only", "--json")
    assert (run.code, list(run.verdicts)) == (0, ["my.first", "my.second", "my.third"])


def test_the_same_bytes_whatever_the_number_of_jobs(command, claims_file, tmp_path):
    path = claims_file(CHAIN)
    written = []
    for jobs in (1, 3):
        out = tmp_path / f"out{jobs}"
        command("all", "--from", path, "--jobs", jobs, "--out", out, "--certificates", out)
        written.append({str(f.relative_to(out)): f.read_bytes() for f in out.rglob("*.*")})
    assert written[0] == written[1]
    assert {"README.md", "my.md", "claims.json", "claim-my.apart.json"} <= set(written[0])


def test_check_sees_through_a_definition_and_writes_only_junit(command, claims_file, tmp_path):
    text = """
        cost = define("cost", [x], x * x)

        @claim("my.cost", then=cost(x) >= 0)
        def positive(proof):
            proof.show(by=cost)
    """
    assert command("all", "--from", claims_file(text)).code == 0
    before = {file: file.read_bytes() for file in (tmp_path / "reports").rglob("*.*")}
    assert command("all", "--check", "--from", claims_file(text), "--junit", "j.xml").code == 0
    edited = claims_file(text.replace("x * x", "x * x + 1"))
    run = command("all", "--check", "--from", edited, "--junit", "j.xml")
    assert run.code == 1
    assert "my.cost: restated\n    the definition cost has changed" in run.out
    assert "+ lambda x. x*x + 1" in run.out
    assert {file: file.read_bytes() for file in (tmp_path / "reports").rglob("*.*")} == before
    failure = ElementTree.parse(tmp_path / "j.xml").find(".//testcase[@name='my.cost']/failure")
    assert failure.get("message") == "my.cost: restated"


def test_a_built_in_claim_that_is_no_longer_needed_is_not_gone(command, claims_file):
    text = """
        from theorems.declare import theorem

        @claim("my.positive", then=exp(0) > 0)
        def positive(proof):
            proof.show(by=theorem("analysis.exp-positive")(t=0))

        @claim("my.other", then=x <= x)
        def other(proof):
            pass
    """
    assert "analysis.exp-positive" in command("all", "--from", claims_file(text), "--json").verdicts
    shorter = text.replace('exp-positive")(t=0)', 'exp-zero")')
    run = command("all", "--check", "--from", claims_file(shorter), "--json")
    assert run.code == 0
    assert "analysis.exp-positive" not in run.verdicts
    run = command("all", "--check", "--from", claims_file(shorter.replace("my.other", "my.new")))
    assert run.code == 1
    assert [line for line in run.out.splitlines() if "gone" in line] == ["my.other: gone"]


@pytest.mark.parametrize(
    ("option", "cause"), [("--junit", "not generated"), ("--out", "is not a folder")]
)
def test_a_users_file_is_never_written_over(command, claims_file, tmp_path, option, cause):
    (tmp_path / "mine").write_text("my notes")
    run = command("all", "--from", claims_file(CHAIN), option, "mine")
    assert run.code == 2
    assert cause in run.err
    assert (tmp_path / "mine").read_text() == "my notes"


def test_a_users_text_stays_text(command, claims_file, tmp_path):
    path = claims_file("""
        @claim('readme.a"<b>/../c', then=x <= x, source="[link](here)")
        def odd(proof):
            "<script>alert(1)</script> costs $1"
    """)
    assert command("all", "--from", path).code == 0
    page = (tmp_path / "reports" / "readme.topic.md").read_text(encoding="utf-8")
    assert r"\<script\>alert(1)\</script\> costs \$1" in page
    assert r"\[link\](here)" in page
    assert 'n0["a#34;#60;b#62;#47;..#47;c"]' in page
