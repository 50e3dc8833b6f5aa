"""The manual's account of the trusted base stays true."""

import re
import subprocess
import sys
from pathlib import Path

from verify.trusted.kernel.rules import RULES

PACKAGE = Path(__file__).parent.parent / "verify"
PAGE = (PACKAGE.parent / "docs" / "trust.md").read_text("utf-8")
PARTS = re.findall(r"^\| [^|]+ \| (`[^|]+\.py`) \| ([\d,]+) \|", PAGE, re.MULTILINE)
# These run the checkers and read files, and decide nothing.
PLUMBING = {"errors.py", "claims/pool.py", "report/files.py"}


def files(patterns):
    found = set()
    for pattern in re.findall("`(.*?)`", patterns):
        start, choices, end = re.fullmatch(r"([^{]*)\{?([^}]*)\}?(.*)", pattern).groups()
        for choice in choices.split(","):
            found |= set(PACKAGE.glob(start + choice + end))
    return found


def test_the_sizes_are_right_to_a_twentieth():
    assert len(PARTS) == 5
    for patterns, stated in PARTS:
        lines = sum(file.read_bytes().count(b"\n") for file in files(patterns))
        assert abs(lines - int(stated.replace(",", ""))) <= lines / 20, (patterns, lines)


def test_the_checkers_import_nothing_that_is_not_listed():
    checkers = "certificates.replay reals.check losses.check multiclass.check kernel.losses"
    code = (
        f"import sys, {', '.join('verify.' + name for name in checkers.split())}\n"
        "for name, module in sys.modules.items():\n"
        "    if name.partition('.')[0] in ('verify', 'theorems', 'sympy', 'cvxpy'):\n"
        "        print(module.__file__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=PACKAGE.parent, text=True)
    loaded = {Path(line) for line in printed.splitlines() if not line.endswith("__init__.py")}
    listed = files(" ".join(patterns for patterns, _ in PARTS))
    assert loaded - listed == {PACKAGE / name for name in PLUMBING}


def test_every_rule_is_described():
    assert [rule for rule in RULES if f"`{rule}`" not in PAGE] == []
