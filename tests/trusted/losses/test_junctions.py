"""A rough piece is believed only to hold what its neighbours' branches account for."""

import pytest

from verify.read.parser import parse_loss, parse_term
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.losses import shape
from verify.trusted.losses.curve import Curve
from verify.trusted.losses.facts import Ledger
from verify.trusted.losses.junctions import junctions


def forged(loss, before, after, left="1 + x"):
    """φ(t) is `before` up to 1/2 and `after` from 2, with a rough piece between."""
    ends = [parse_term("1/2"), parse_term("2"), None]
    branches = [t and (parse_term(t), parse_term(left)) for t in (before, None, after)]
    curve = Curve(
        parse_loss(loss), tuple(zip(ends, branches, strict=True)), Workspace(300).lemmas(30_000)
    )
    assert [piece.smooth for piece in curve.pieces] == [True, False, True]
    return curve


def test_one_crossing_is_one_kink():
    ledger = Ledger(forged("Max(0, 1 - x)", "1 - x", "0"))
    assert shape.breaks(ledger).statement == "φ has kinks at a point between 1/2 and 2 and no jumps"
    assert shape.convex(ledger, None).value


def test_a_kink_among_negative_scores_is_placed_there():
    ends = [parse_term("1/2"), parse_term("2"), None]
    branches = [t and (parse_term("1 + x"), parse_term(t)) for t in ("1 - x", None, "0")]
    layout = tuple(zip(ends, branches, strict=True))
    kink, _ = junctions(Curve(parse_loss("Max(0, 1 + x)"), layout, Workspace(300).lemmas(30_000)))
    assert str(kink.at) == "a point between -2 and -1/2"


@pytest.mark.parametrize(
    ("loss", "before", "after"),
    [
        ("Max(0, 1 - x, 3/4 - x/2)", "1 - x", "0"),  # two kinks
        ("Piecewise((1 - x, x < 3/4), (0, True))", "1 - x", "0"),  # a jump
        ("Piecewise((1, Eq(x, 2)), (Max(0, 1 - x), True))", "1 - x", "0"),  # at an end
        ("Piecewise((1, Eq(x, 1/2)), (Max(0, 1 - x), True))", "1 - x", "0"),
        ("Piecewise((1 + x**2, x < 0), (1, Eq(x, 1)), (1 + x**2, True))", "1 + x**2", "1 + x**2"),
    ],
)
def test_nothing_else_hides_in_a_rough_piece(loss, before, after):
    curve = forged(loss, before, after, left=before.replace("- x", "+ x"))
    with pytest.raises(Rejected):
        junctions(curve)


def test_branches_that_touch_make_no_kink():
    curve = forged("Max(0, 1 - x)**3", "(1 - x)**3", "0", left="(1 + x)**3")
    with pytest.raises(Rejected):
        junctions(curve)


def test_a_concave_kink_is_not_convex():
    curve = forged("Min(x**2, 1 + (x - 1)**2 + Max(0, -4*x))", "x**2", "1 + (x - 1)**2", "x**2")
    assert [joint.convex for joint in junctions(curve)] == [True, False]
    with pytest.raises(Rejected):
        shape.convex(Ledger(curve), None)


def test_a_slope_is_bounded_on_the_rough_piece_too():
    # The branch x² is gentle up to 1/2, and steeper up to its crossing at 1.
    capped = Ledger(forged("Min(1, Max(0, x)**2)", "x**2", "1", left="0"))
    with pytest.raises(Rejected):
        shape.modulus(capped, "lipschitz", (0, 0, -1), parse_term("3/2"))
    assert shape.modulus(capped, "lipschitz", (0, 0, -1), parse_term("4"))
