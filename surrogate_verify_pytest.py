"""The pytest plugin, which collects claims as tests.

pytest loads it in every project, and some have a `verify` of their own. So it lies outside the
package, and imports nothing of the toolkit until it meets a claim.
"""

import re
import sys
from pathlib import Path

import pytest

_IMPORTS_TOOLKIT = re.compile(
    rb"^(\xef\xbb\xbf)?[ \t]*(from|import) +"
    rb"(verify(\.| +import .*\b)logic|theorems(\.| +import .*\b)(declare|definitions|symbols))\b",
    re.MULTILINE,
)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "verify_claims",
        "glob patterns of the files, besides test modules, that hold claims",
        type="args",
        default=["claims.py", "claims_*.py", "*_claims.py", "claims/*.py", "claims/*/*.py"],
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    if file_path.suffix != ".py" or file_path.name == "conftest.py":
        return None
    if not any(map(file_path.match, parent.config.getini("verify_claims"))):
        return None
    # pytest imports test modules, and files named on the command line, without our help.
    is_test_module = any(map(file_path.match, parent.config.getini("python_files")))
    if is_test_module or parent.session.isinitpath(file_path):
        return None
    # An insurer's claims.py is none of our business.
    if not _IMPORTS_TOOLKIT.search(file_path.read_bytes()):
        return None
    return pytest.Module.from_parent(parent, path=file_path)


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> list[pytest.Item] | None:
    # The attribute in which `verify.claims.registry` keeps what a module declared.
    if name != "__claims__" or not isinstance(obj, list):
        return None
    if "verify.claims.model" not in sys.modules:
        return None
    from verify.runner.pytest_items import items

    return items(collector, obj)
