"""The cache saves time and changes nothing. Each run is a process of its own, as a user's is."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cache import Cache
from verify.runner import code_keys

ROOT = Path(__file__).parents[2]
HELPER = """
from verify.logic import define, variables

(x,) = variables("x")
double = define("double", [x], 2 * x)


def finish(proof):
    proof.show(by=double)
"""
# Each proof notes that it ran.
CLAIMS = """
from helper import double, finish, x
from verify.logic import claim


def ran(name):
    with open("ran.txt", "a") as log:
        print(name, file=log)


@claim("mine.first", given=x > 0, then=double(x) > x)
def first(p):
    ran("first")
    finish(p)


@claim("mine.second", given=x > 1, then=double(x) > 1)
def second(p):
    ran("second")
    p.use(first())
"""


class Project:
    def __init__(self, folder):
        self.folder, self.toolkit = folder, ROOT
        (folder / "claims").mkdir()
        (folder / "claims" / "helper.py").write_text(HELPER)
        (folder / "claims" / "mine.py").write_text(CLAIMS)

    def start(self, *words):
        settings = {"SURROGATE_VERIFY_CACHE": "cache", "PYTHONPATH": str(self.toolkit)}
        return subprocess.Popen(
            [sys.executable, "-m", "verify", *words],
            cwd=self.folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, *options, code=0):
        """The proofs that ran."""
        log = self.folder / "ran.txt"
        log.write_text("")
        process = self.start("all", "--from", "claims", "--jobs=1", "--quiet", *options)
        assert (process.communicate()[0], process.returncode)[1] == code
        return log.read_text().split()

    def edit(self, file, old, new):
        text = (self.folder / file).read_text("utf-8")
        assert old in text
        (self.folder / file).write_text(text.replace(old, new, 1), "utf-8")

    def reports(self):
        return {p: p.read_bytes() for p in (self.folder / "reports").rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def warmed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("warm"))
    assert project.run() == ["first", "second"]
    shutil.copytree(project.folder, project.folder.with_name("kept"))
    return project


@pytest.fixture
def project(warmed):
    """The same folder each time, as the first run left it."""
    shutil.rmtree(warmed.folder)
    shutil.copytree(warmed.folder.with_name("kept"), warmed.folder)
    warmed.toolkit = ROOT
    return warmed


def test_a_warm_run_checks_nothing_and_writes_the_same_bytes(project):
    cold = project.reports()
    shutil.rmtree(project.folder / "reports")
    project.edit("claims/mine.py", "def ran(name):", "def ran(name):  # A comment is no edit.")
    assert project.run() == []
    assert project.reports() == cold


def test_fresh_ignores_the_cache(project):
    assert project.run("--fresh") == ["first", "second"]


def test_an_edit_to_a_proof_rechecks_that_proof_alone(project):
    project.edit("claims/mine.py", "    finish(p)", "    p.show(by=double)")
    assert project.run() == ["first"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("2 * x", "x / 2"), ("proof.show(by=double)", "proof.show()")],
    ids=["definition", "helper function"],
)
def test_an_edit_to_what_a_proof_uses_is_seen_and_a_failure_is_not_kept(project, old, new):
    project.edit("claims/helper.py", old, new)
    code = 1 if "/" in new else 3
    assert project.run(code=code) == ["first"]
    if code == 3:
        assert project.run(code=code) == ["first"]


def test_a_damaged_cache_costs_only_time(project):
    for number, entry in enumerate(sorted((project.folder / "cache").iterdir())):
        content = entry.read_bytes()
        if b'"finding"' in content:
            entry.write_bytes(content.replace(b"proved", b"tested") if number % 2 else content[:80])
    assert project.run() == ["first", "second"]


def test_a_cache_that_cannot_be_written_costs_only_time(project):
    shutil.rmtree(project.folder / "cache")
    (project.folder / "cache").write_text("somebody's file")
    assert project.run() == ["first", "second"]
    assert (project.folder / "cache").read_text() == "somebody's file"


def test_two_runs_share_a_cache(project):
    project.edit("claims/helper.py", "2 * x", "3 * x")
    both = [project.start("all", "--from=claims", f"--out=out{n}", "--json") for n in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert first == second
    assert [claim["verdict"] for claim in first["claims"]] == ["proved", "proved"]
    assert project.run() == []


def test_an_edit_to_a_tactic_or_a_checker_rechecks_everything(project):
    project.toolkit = project.folder / "toolkit"
    shutil.copytree(ROOT / "verify", project.toolkit / "verify")
    (project.toolkit / "theorems").mkdir()
    for name in ("__init__.py", "contents.py"):
        (project.toolkit / "theorems" / name).write_text("")
    assert project.run() == ["first", "second"]
    assert project.run() == []
    for file in ("search/tactics/auto.py", "trusted/kernel/rules.py"):
        with (project.toolkit / "verify" / file).open("a") as source:
            source.write("EDITED = 1\n")
        assert project.run() == ["first", "second"]


def test_a_built_in_file_is_keyed_with_its_imports_but_not_their_proofs(tmp_path, monkeypatch):
    theory = tmp_path / "theorems"
    theory.mkdir()
    monkeypatch.setattr(code_keys, "THEOREMS", theory)
    low = "def tactic():\n    return 1\n@lemma('a', then=1)\ndef a(p):\n    p.show()\n"
    (theory / "middle.py").write_text("def use():\n    from theorems.low import a\n")
    (theory / "top.py").write_text("from theorems import middle\n")

    def key(source):
        (theory / "low.py").write_text(source)
        return code_keys.CodeKeys(Cache(fresh=True), None).with_imports(theory / "top.py")

    assert key(low) == key(low.replace("p.show()", "p.show(by=[])"))
    assert (
        len({key(low), key(low.replace("return 1", "return 2")), key(low.replace("=1", "=2"))}) == 3
    )


def test_show_typesets_an_outline_that_was_kept_without_latex(project):
    words = "show", "mine.first", "--from", "claims"
    assert "show" in project.start(*words).communicate()[0]
    outline = json.loads(project.start(*words, "--json").communicate()[0])["outline"]
    assert outline and all(step["latex"] for step in outline)
