"""Model-labelled losses, many of them treacherous."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from verify.search.losses.transform import find_h, find_psi
from verify.trusted.errors import InputError

ROWS = [
    json.loads(line)
    for name in ("binary.jsonl", "binary_more.jsonl")
    for line in (Path(__file__).parents[2] / "data" / name).read_text("utf-8").splitlines()
]


def rows(valid):
    return [pytest.param(row, id=row["id"]) for row in ROWS if row["valid"] is valid]


@pytest.mark.parametrize("row", rows(valid=False))
def test_an_invalid_loss_is_refused_at_a_point(session, row):
    with pytest.raises(InputError, match=r"is (undefined|negative) at x = "):
        session(row["formula"])


@pytest.mark.parametrize("row", rows(valid=True))
def test_verdicts_and_values(session, row):
    loss = session(row["formula"])
    loss.decide_calibration()
    assert (loss.known("convex"), loss.known("calibrated")) == (row["convex"], row["calibrated"])
    if "H" not in row:
        return
    low, high = loss.establish("H", partial(find_h, eta=Fraction(3, 4))).value
    assert low - 1e-10 <= row["H"]["3/4"] <= high + 1e-10
    assert high - low <= 1e-6
    low, high = loss.establish("psi", partial(find_psi, theta=Fraction(1, 2))).value
    assert low - 2e-6 <= row["psi"]["1/2"] <= high + 2e-6
    assert high - low <= 1e-4
