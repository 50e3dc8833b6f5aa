import gc
import sys
from contextlib import suppress

import pytest
import sympy

from verify import InputError, prove
from verify.search.deadline import OutOfTime, time_limit

SLOW = "x^y^z + y^z^x + z^x^y + erf(x*y*z) >= atan(x + y + z)/9", ["x > 0", "y > 0", "z > 0"]


def test_only_a_proof_is_truthy():
    assert prove("exp(x) >= 1 + x", timeout=600)
    assert not prove("exp(x) > 1 + x", timeout=600)
    assert not prove(*SLOW, timeout=0.01)


def test_a_refutation_as_text_json_and_markdown():
    result = prove("sqrt(x) <= x", where="x >= 0.9", timeout=600)
    assert repr(result).splitlines()[0] == "refuted: sqrt(x) <= x, where x >= 9/10"
    assert "The left side is larger by about 0.0" in result.note
    assert result.to_json()["witness"] == {"x": str(result.witness["x"])}
    assert result._repr_markdown_().startswith(r"**Refuted:** $\sqrt{x} \le x$")


def test_sympy_input_with_the_assumptions_of_its_symbols():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y")
    result = prove(sympy.log(x) <= x - y, [y <= 1], timeout=600)
    assert result and list(map(str, result.conditions)) == ["y <= 1", "x > 0"]


def test_the_order_of_the_conditions_does_not_matter():
    assert prove("x > 1", ["log(x) > 0", "x > 0"], timeout=600)


def test_conditions_that_nothing_meets_are_pointed_out():
    assert "hold at no point" in prove("x > 2", "1 < x < 0", timeout=600).note
    assert prove("x > 0", "1 < x < 2", timeout=600).note == ""


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        ("x/x == 1", [], "`x/x` is undefined at x = 0"),
        ("x > 0", ["1/x > 0"], "`1/x` is undefined at x = 0"),
        ("log(-1) < 1", [], r"`log\(-1\)` is undefined$"),
        ("x + 1", [], "compares nothing"),
        ("xy >= 0", ["x > 0", "y > 0"], r"one name or x\*y"),
        ("x > 0", None, "not NoneType"),
    ],
)
def test_bad_input(statement, where, cause):
    with pytest.raises(InputError, match=cause):
        prove(statement, where, timeout=600)


def test_an_inner_time_limit_does_not_take_an_outer_one():
    with pytest.raises(OutOfTime), time_limit(0.05):
        try:
            with time_limit(600):
                while True:
                    pass
        except OutOfTime:
            pytest.fail("the inner limit has not run out")


def test_an_interrupted_constructor_leaves_no_trace(monkeypatch):
    class HalfBuilt:
        def __init__(self):
            while True:
                pass

        def __del__(self):
            raise AttributeError("never set")

    reports = []
    monkeypatch.setattr(sys, "unraisablehook", reports.append)
    with suppress(OutOfTime), time_limit(0.05):
        HalfBuilt()
    gc.collect()
    assert reports == []
