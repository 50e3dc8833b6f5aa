import json
import sys
from pathlib import Path

import pytest

from verify import InputError, analyze_code
from verify.read.code.source import load

DATA = Path(__file__).parents[2] / "data"
ROWS = [json.loads(line) for line in (DATA / "code.jsonl").read_text("utf-8").splitlines()]
MORE = map(json.loads, (DATA / "code_more.jsonl").read_text("utf-8").splitlines())
# One cancels to 0 in 80 digits far out, and the other hides its kinks in one logarithm.
ROWS += [row for row in MORE if row["id"] in ("torch-complementary", "torch-softplus-margin")]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_the_verdicts_are_those_of_the_corpus(row, tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    monkeypatch.setattr(sys, "path", list(sys.path))
    for module in (row["framework"], row["id"].partition("-")[0]):
        pytest.importorskip(module)
    file = tmp_path / "mine.py"
    file.write_text(f"{row['setup']}\n\ncriterion = {row['loss']}\n", "utf-8")
    loss = load(f"{file}:criterion")
    options = {"labels": row["labels"], "framework": row["framework"], "timeout": 3000}
    if "refused" in row:
        with pytest.raises(InputError, match=row["refused"]):
            analyze_code(loss, row["classes"], **options)
        return
    result = analyze_code(loss, row["classes"], **options)
    assert (result.rule_calibrated, result.proper) == (row["rule_calibrated"], row["proper"])
    assert bool(result) == row["rule_calibrated"] == (result.witness is None)
    assert json.dumps(result.to_json()) and "real arithmetic" in result._repr_markdown_()
