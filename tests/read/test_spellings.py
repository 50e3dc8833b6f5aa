"""Pasted formulas against the same functions in plain notation. The rows are model-labelled."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from verify.read.binary import read_binary
from verify.read.multiclass import expand, read_multiclass
from verify.read.parser import parse_condition
from verify.trusted.errors import InputError
from verify.trusted.expr import var
from verify.trusted.reals.intervals import enclose

ROWS = [
    json.loads(line)
    for name in ("spellings.jsonl", "spellings_more.jsonl")
    for line in (Path(__file__).parents[1] / "data" / name).read_text("utf-8").splitlines()
]


def terms(command, text, probability=False):
    if command == "prove":
        return parse_condition(text).args
    if command == "multiclass":
        return expand(read_multiclass(text, 3, probability=probability), 3).losses
    loss = read_binary(text, probability=probability)
    assert loss.is_margin_loss
    return [loss.formula.substitute({loss.margin: var("x")})]


@pytest.mark.parametrize(
    "row", [row for row in ROWS if "means" in row and not row.get("may_refuse")]
)
def test_a_pasted_formula_is_the_function_that_was_meant(row):
    generator = random.Random(0)
    probability = row.get("probability") or "--probability" in row.get("flags", ())
    read = terms(row["command"], row["typed"], probability)
    span = (1, 9) if row["command"] == "prove" else (-30, 30)
    for one, other in zip(read, terms(row["command"], row["means"]), strict=True):
        assert one.variables == other.variables
        for _ in range(12):
            point = {n: Fraction(generator.randint(*span), 10) for n in sorted(one.variables)}
            low, high = enclose((one - other).substitute(point), {}, 128)
            assert abs(low) < 1e-20 and abs(high) < 1e-20


def test_y_times_a_name_that_need_not_be_a_score_is_refused():
    with pytest.raises(InputError, match="could be a or y"):
        read_binary("exp(-a*y)")


def test_pmin_and_pmax_are_variables_unless_they_are_called():
    assert parse_condition("pmin <= pmax").variables == {"pmin", "pmax"}
    assert parse_condition("pmin(a, b) <= pmax(a, b)") == parse_condition("min(a, b) <= max(a, b)")
