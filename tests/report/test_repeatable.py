"""Nothing in a report may differ between two runs."""

import re
from pathlib import Path

from verify.experiments.values import show

REPORTS = Path(__file__).parents[2] / "reports"


def test_a_function_is_shown_without_its_address():
    assert show(lambda x: x) == show("text".upper) == "a function"


def test_no_report_holds_an_address():
    pages = [page for page in REPORTS.rglob("*.*") if page.suffix in (".md", ".json")]
    assert pages
    assert not [page.name for page in pages if re.search(" at 0x", page.read_text("utf-8"))]
