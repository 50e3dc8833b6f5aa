"""Each field of a released certificate is parsed, and each printed name reads back."""

import copy
import json
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

import pytest

from verify.read.symbolic import read_condition
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, from_json, var
from verify.trusted.losses import check as losses
from verify.trusted.multiclass import check as multiclass
from verify.trusted.pieces import ranges
from verify.trusted.reals.constants import Number
from verify.trusted.schema import Index, call

RELEASED = Path(__file__).parents[1] / "release" / "certificates"


class Sample(NamedTuple):
    at: Number
    side: Literal[-1, 1]
    rows: tuple[tuple[Index, Fraction], ...]
    flag: bool = False


GOOD = {"at": ["sqrt", "2"], "side": 1, "rows": [[0, "-1/3"]]}


def test_good_fields_become_values():
    assert call(Sample, GOOD) == Sample(from_json(["sqrt", "2"]), 1, ((0, Fraction(-1, 3)),))


@pytest.mark.parametrize(
    "change",
    [
        {"at": ["var", "x"]},
        {"at": ["log", "0"]},
        {"at": ["score", "y"]},
        {"at": ["lt", "0", "1"]},
        {"at": None},
        {"side": True},
        {"side": 1.0},
        {"side": 0},
        {"rows": "01"},
        {"rows": [[-1, "1"]]},
        {"rows": [[True, "1"]]},
        {"rows": [[0, 0.5]]},
        {"rows": [[0, "1/0"]]},
        {"rows": [[0, "1", "2"]]},
        {"flag": "no"},
    ],
    ids=str,
)
def test_any_other_shape_is_rejected(change):
    with pytest.raises(Rejected):
        call(Sample, GOOD | change)


@pytest.mark.parametrize(
    "ends", [[], ["0"], [None, ["var", "x"], None], ["1", "1"], ["0", None, "1"]]
)
def test_pieces_need_numbers_that_rise(ends):
    with pytest.raises(Rejected):
        ranges([end and from_json(end) for end in ends])


@pytest.mark.parametrize(
    ("pattern", "checker", "field"),
    [("loss-max-0-1---z-f*", losses, "findings"), ("multiclass-max-0*", multiclass, "steps")],
)
def test_no_field_of_a_step_takes_a_stray_variable(pattern, checker, field):
    body = json.loads(next(RELEASED.glob(pattern)).read_bytes())["body"]
    places = [(n, name) for n, step in enumerate(body[field]) for name in step]
    assert len(places) > 5
    for position, name in places:
        mutant = copy.deepcopy(body)
        mutant[field][position][name] = ["var", "stray"]
        with pytest.raises(Rejected):
            checker.replay(mutant)


@pytest.mark.parametrize(
    "names",
    [
        *(
            [name, "x"]
            for name in ("E", "Pi", "e", "π", "exp", "Max", "True", "and", "Ε", "х", "x y", "")
        ),
        *(["α", "alpha"], ["ϵ", "ε"], ["ϕ", "φ"], ["x_1", "x₁"], ["A", "Α"], ["v", "ν"]),
        *(["p", "ρ"], ["x_1", "theta"], ["α", "β2"]),
    ],
    ids=ascii,
)
def test_a_formula_is_rejected_or_reads_back(names):
    try:
        checked = from_json(["lt", *(["var", name] for name in names)])
    except Rejected:
        assert names not in (["p", "ρ"], ["x_1", "theta"], ["α", "β2"])
    else:
        assert read_condition(str(checked)) == checked == Expr("lt", tuple(map(var, names)))
