import pytest

from verify.analysis.families.figure import region_figure
from verify.read.conditions import read_where
from verify.read.symbolic import read_condition
from verify.search.calculus.assumptions import Assumptions
from verify.search.regions import ParameterRange, Part, regions
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import InputError, Rejected


def within(*where, whole=()):
    return ParameterRange(read_where(where).parameter_range, whole)


def split(where, statement, yes, no, whole=()):
    """The regions of an inequality, from parts that are proved as they are written."""
    whole_range, goal = within(*where, whole=whole), to_term(read_condition(statement))
    parts = []
    for texts, shown in ((yes, goal), (no, ~goal)):
        for condition in map(read_condition, texts):
            known = Assumptions([*whole_range.given, to_term(condition)])
            parts.append(Part(condition, known.prove(shown)))
    return regions(whole_range, goal, parts)


@pytest.mark.parametrize(
    ("where", "statement", "yes", "no", "expected"),
    [
        (["b >= 0"], "exp(b) < 2", ["b == 0", "b > 0 and 2 - exp(b) > 0"], ["exp(b) >= 2"],
         ("b < log(2)", "b >= log(2)", "False")),
        (["-2 <= a <= 2"], "a^2 > 0", ["a*(exp(a) - 1) > 0"], ["a == 0"],
         ("a != 0", "a == 0", "False")),
        (["w >= 0", "m >= 0"], "w*m < 1", ["2*(w*m - 1) < 0"], ["2*(w*m - 1) > 0"],
         ("m*w < 1", "m*w > 1", "m*w == 1")),
        (["g >= 0"], "g > -1", ["g < 1", "g >= 1"], [], ("True", "False", "False")),
        (["g >= 0"], "g > -1", [], [], ("False", "False", "True")),
    ],
)  # fmt: skip
def test_regions_read_as_a_reader_would_write_them(where, statement, yes, no, expected):
    found = split(where, statement, yes, no)
    assert tuple(found.conditions().values()) == expected
    assert found.verdict is (False if no else True if yes else None)
    assert bool(found) is (expected[0] == "True")
    assert region_figure(found).legends


def test_a_condition_is_solved_for_the_parameter_that_is_not_whole():
    found = split(["K >= 2", "s <= 0"], "s*K + 1 >= s", ["s*K + 1 >= s"], ["s*K + 1 < s"], ["K"])
    assert found.conditions()["calibrated"] == "s >= -1/(K - 1)"
    assert found.fails.member["K"].value.denominator == 1
    assert region_figure(found).legends


def test_a_part_that_assumes_more_than_its_condition_is_rejected():
    whole_range, goal = within("a >= 0"), to_term(read_condition("a > 1"))
    proof = Assumptions([to_term(read_condition("a > 2"))]).prove(goal)
    with pytest.raises(Rejected):
        regions(whole_range, goal, [Part(read_condition("a > 0"), proof)])


def test_a_failing_part_outside_the_range_refutes_nothing():
    assert split(["a >= 0"], "a >= 0", [], ["a < 0"]).verdict is None


@pytest.mark.parametrize(
    ("where", "message"),
    [(["a > 1", "a < 0"], "no values meet"), (["log(a) < 1"], "undefined at a = ")],
)
def test_a_range_that_is_empty_or_undefined_is_bad_input(where, message):
    with pytest.raises(InputError, match=message):
        within(*where)


def test_one_condition_guards_another_in_either_order():
    assert str(within("log(a) < 1", "a > 0")) == "a > 0 and log(a) < 1"
