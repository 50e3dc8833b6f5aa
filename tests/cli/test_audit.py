import os
import re
from importlib import import_module
from pathlib import Path

import pytest

from verify.analysis.code.libraries import LIBRARIES, Library
from verify.files import publish

HINGE, PERCEPTRON = "np.maximum(0, 1 - y * f)", "np.maximum(0, -y * f)"
SMALL = Library(
    "NumPy",
    "numpy",
    "numpy",
    "import numpy as np",
    {"sign": (HINGE, PERCEPTRON, "np.std(f - y)")},
    {"It is no loss": ("zeros",)},
)


def test_the_page_holds_what_was_found(command, monkeypatch):
    monkeypatch.setattr("verify.cli.audit.LIBRARIES", [SMALL])
    run = command("audit", "--json", "--timeout", 3000)
    verdicts = [entry.get("rule_calibrated", "refused") for entry in run.json["losses"]]
    assert (run.code, verdicts) == (0, [True, False, "refused"])
    publish(Path("reports"), {"README.md": "another command's page"}, "all")
    page = Path("reports/libraries.md").read_text("utf-8")
    assert f"| NumPy | {import_module('numpy').__version__} | 3 | 1 | 1 | 0 | 1 | 0 |" in page
    assert "`Max(0, -z)` | **no** (loss checker)<br>At P(y = 1) = 1 " in page
    assert "**refused**: the loss couples" in page


@pytest.mark.parametrize(
    ("library", "module", "pattern"),
    list(
        zip(
            LIBRARIES,
            ("torch.nn", "optax.losses", "keras.losses"),
            (r"\w+Loss", r"[a-z]\w+", r"(?!Loss$)[A-Z]\w+"),
            strict=True,
        )
    ),
)
def test_every_loss_is_called_or_left_out_with_a_reason(library, module, pattern, monkeypatch):
    monkeypatch.setitem(os.environ, "KERAS_BACKEND", "torch")
    pytest.importorskip(library.framework)
    public = {name for name in dir(pytest.importorskip(module)) if re.fullmatch(pattern, name)}
    called = set(re.findall(r"(\w+)\(", repr(library.calls)))
    left_out = {name for names in library.left_out.values() for name in names}
    assert public - called == left_out
