"""Model-labelled surrogates: each verdict is right, and its certificate replays."""

import json
from pathlib import Path

import pytest

from verify.analysis.multiclass.api import analyze_multiclass
from verify.trusted.multiclass.check import examine

DATA = Path(__file__).parents[2] / "data"
ROWS = [
    json.loads(line)
    for name in ("multiclass.jsonl", "multiclass_fresh.jsonl")
    for line in (DATA / name).read_text("utf-8").splitlines()
]
# Calibrated losses that belong to no family of the multiclass checker, and one that stays open.
BY_KERNEL = {
    "label-smoothing-reversed-3",
    "cross-entropy-with-reference-3",
    "cross-entropy-and-z-loss-3",
}
OPEN = {"euclidean-distance-3"}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_verdict(row):
    centred = row["constraint"] == "sum-to-zero"
    analysis = analyze_multiclass(row["formula"], row["classes"], sum_to_zero=centred, timeout=3000)
    if row["id"] in OPEN:
        assert analysis.calibrated in (None, row["calibrated"])
        assert analysis.argmax_calibrated in (None, row["argmax"])
        return
    assert analysis.calibrated is row["calibrated"]
    assert analysis.argmax_calibrated is row.get("argmax", analysis.argmax_calibrated)
    if row["id"] in BY_KERNEL:
        assert analysis.rests_on["calibrated"] == "kernel"
        return
    assert (analysis.witness is None) is row["calibrated"]
    assert (False in analysis.admissible.values()) is not row["calibrated"]
    replayed = examine(json.loads(json.dumps(analysis.certificate)))
    assert replayed.calibrated.holds is row["calibrated"]
    assert replayed.argmax.holds is analysis.argmax_calibrated


def test_a_linear_problem_with_hundreds_of_unknowns_is_decided():
    loss = "Sum(Max(0, 1 - f[y] + f[j]), j != y)"
    assert analyze_multiclass(loss, 20, timeout=300).calibrated is False
