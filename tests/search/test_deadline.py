import importlib
import sys

import pytest

from verify.search.deadline import OutOfTime, time_limit


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Write a module that can be imported, and return its name."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(text):
        (tmp_path / "slow_module.py").write_text(text)
        return "slow_module"

    yield write
    sys.modules.pop("slow_module", None)


def test_an_import_is_never_left_half_done(module):
    name = module("import time\nfor _ in range(30):\n    time.sleep(0.01)\nwhole = True\n")
    with pytest.raises(OutOfTime), time_limit(0.1):
        importlib.import_module(name)
        while True:
            pass
    assert sys.modules[name].whole


def test_a_limit_that_is_set_during_an_import_still_fires(module):
    name = module(
        "from verify.search.deadline import time_limit\nwith time_limit(0.01):\n    while 1: pass\n"
    )
    with pytest.raises(OutOfTime):
        importlib.import_module(name)
