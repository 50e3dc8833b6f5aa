"""The examples in the README and the manual run as they are printed.

A page is followed from the top in an empty folder. A block that opens with `# NAME.py` or
`# NAME.toml` is saved so, and a `diff` block edits a line of it. A `pycon` block is a doctest,
and each `$` line of a `console` block is run.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
RUNNABLE = [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))]


def run_console(block):
    status = None
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.replace("\\\n", " ").partition("\n")
        if command == "echo $?":
            printed = f"{status}\n"
        else:
            program, *arguments = shlex.split(command, comments=True)
            assert program == "python", command
            done = subprocess.run(
                [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
            status, printed = done.returncode, done.stdout.decode()
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), (command, printed)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run_as_printed(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language in ("python", "toml") and (file := re.match(r"# (\S+\.(py|toml))\n", block)):
            Path(file[1]).write_text(block, "utf-8")
        elif language == "diff":
            name, old, new = re.fullmatch(r"--- (.*)\n-(.*)\n\+(.*)\n", block).groups()
            Path(name).write_text(Path(name).read_text("utf-8").replace(old, new), "utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            result = doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False)
            assert result.attempted and not result.failed
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists():
            broken.append(file)
        elif anchor:
            text = target.read_text("utf-8")
            headings = re.findall(r"^#+ (.*)$", text, re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings}
            if anchor not in slugs and f'id="{anchor}"' not in text:
                broken.append(f"{file}#{anchor}")
    assert not broken
