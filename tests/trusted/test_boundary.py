"""The trusted folder stays small and alone, and the manual's account of it stays true."""

import ast
import re
import sys
from pathlib import Path

from verify.claims.discovery import built_in
from verify.trusted.kernel.rules import RULES

PACKAGE = Path(__file__).parents[2] / "verify"
TRUSTED = PACKAGE / "trusted"
SOURCES = {file: file.read_text("utf-8") for file in TRUSTED.rglob("*.py")}
PAGE = (PACKAGE.parent / "docs" / "trust.md").read_text("utf-8")


def lines(files):
    return sum(SOURCES[file].count("\n") for file in files)


def test_it_is_within_nine_thousand_lines():
    assert lines(SOURCES) <= 9000


def test_the_manual_counts_each_folder_to_a_twentieth():
    stated = dict(re.findall(r"^\| `([\w*./]+)` \| ([\d,]+) \|", PAGE, re.MULTILINE))
    folders = {f"{file.parent.name}/" for file in SOURCES if file.parent != TRUSTED}
    assert stated.keys() == {"*.py", *folders}
    for pattern, count in stated.items():
        actual = lines(TRUSTED.glob(pattern if pattern == "*.py" else f"{pattern}*.py"))
        assert abs(actual - int(count.replace(",", ""))) <= actual / 20, (pattern, actual)


def test_it_imports_only_itself_the_standard_library_and_the_solvers():
    imported = set()
    for node in (node for source in SOURCES.values() for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            imported |= {n.split(".")[0] for n in names if not n.startswith("verify.trusted")}
    assert imported - sys.stdlib_module_names == {"z3", "cvc5", "flint"}


def test_it_has_no_any_no_digest_and_no_data():
    fault = re.compile(r"\bAny\b|type: ignore|[0-9a-f]{32}|theorems/")
    assert [file.name for file, source in SOURCES.items() if fault.search(source)] == []
    assert {path.suffix for path in TRUSTED.rglob("*.*")} <= {".py", ".pyc"}


def test_every_rule_is_described():
    assert [rule for rule in RULES if f"`{rule}`" not in PAGE] == []


def test_every_theorem_that_the_toolkit_names_is_expected_to_be_proved():
    """`verify all` then holds each to that."""
    claims = built_in()
    topics = "|".join({id.partition(".")[0] for id in claims})
    named = {
        id
        for file in PACKAGE.rglob("*.py")
        for id in re.findall(rf'"((?:{topics})\.[a-z][\w-]*)"', file.read_text("utf-8"))
        if not id.endswith((".md", ".svg", ".json", ".py"))
    }
    assert {"calibration.convex", "multiclass.softmax"} <= named
    usable = {id for id, c in claims.items() if c.expected == "proved" or c.role == "foundation"}
    assert named - usable == set()
