"""One inequality of each hard kind, with a false twin where the proof could overreach."""

import json
from pathlib import Path

import pytest

from verify import prove

HARD = (Path(__file__).parents[2] / "data" / "inequalities_hard.jsonl").read_text().splitlines()


@pytest.mark.parametrize("row", list(map(json.loads, HARD)), ids=lambda row: row["id"])
def test_the_hard_corpus(row):
    assert prove(row["statement"], row["where"], timeout=600).holds is row["true"]


@pytest.mark.parametrize(
    ("statement", "where", "holds"),
    [
        ("cos(t + m) <= cos(t)", ["0 <= m", "0 <= t", "t + m <= pi"], True),
        ("cos(t + m) <= cos(t)", ["0 <= m", "0 <= t", "t + m <= 3.2"], False),
        ("sin(x + y) > 0", ["0 < x + y", "x + y <= pi"], False),
        ("cos(x - y) > 0", ["-pi/2 < x - y", "x - y < pi/2"], True),
        ("sin(x)^2 + cos(x)^2 == 1", [], True),
        ("x^x + (1 - x)^(1 - x) <= 2", ["0 < x < 1"], True),
        ("(1+x)^20*(1+y)^18 >= (1+x)^12*(1+z)^15", ["0 <= z <= y", "0 <= x"], True),
    ],
)
def test_other_cases(statement, where, holds):
    assert prove(statement, where, timeout=600).holds is holds
