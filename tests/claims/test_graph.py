import pytest

from verify.claims.graph import in_order
from verify.claims.selection import select
from verify.trusted.errors import InputError

IDS = ["psi.pointwise", "psi.excess-risk-bound", "oracle.ratio"]


def test_needs_come_first_and_the_given_order_breaks_ties():
    assert in_order({"c": ["z"], "z": [], "a": []}) == ["z", "c", "a"]


def test_a_cycle_is_spelled_out_in_the_direction_of_need():
    with pytest.raises(InputError, match="a → b → c → a"):
        in_order({"b": ["c"], "a": ["b"], "c": ["a"], "d": ["a"]})


def test_a_long_cycle_is_abridged():
    with pytest.raises(InputError, match=r"\(1492 more\)"):
        in_order({str(n): [str((n + 1) % 1500)] for n in range(1500)})


def test_globs():
    assert select(["psi.*", "psi.pointwise "], IDS) == IDS[:2]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("oracle.ration", "nearest: oracle.ratio"),
        ("PSI.Excess_Risk_Bound", "nearest: psi.excess-risk-bound"),
        ("ratio", "oracle.ratio"),
        ("psi", r"'psi\.\*'"),
    ],
)
def test_a_mistyped_id_gets_the_nearest(typed, advice):
    with pytest.raises(InputError, match=advice):
        select([typed], IDS)
