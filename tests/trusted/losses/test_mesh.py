"""The bounds of a mesh hold for every score, however coarse the mesh is."""

from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.search.losses.shape import find_convexity, samples
from verify.trusted.losses.envelope import Envelope, Line
from verify.trusted.losses.numbers import bounds_on


@pytest.mark.parametrize(
    "loss",
    [
        "log(1 + exp(-x))",
        "1 - tanh(x**3 - x)",
        "log(1 + exp(-x)) - log(1 + exp(-x - 2))",
        "1 - x*exp(-x**2)",
        "sqrt(Max(0, 1 - x))",
        "Min(Max(0, 1 - x), log(1 + exp(-x)))",
        "(1 - x)**2*exp(x)",
    ],
)
def test_no_score_is_below_the_corners_of_its_cell(session, loss):
    started = session(loss)
    started.establish("convex", find_convexity)
    refiner, checked = started.refiner, 0
    for _ in range(3):
        for cell in refiner.mesh.cells:
            low, high = cell.span
            for t in samples(cell.piece, 5):
                if low <= t <= (high or t) and t < 300:
                    right, left = (bounds_on(f, "x", t, t)[1] for f in refiner.curve.terms)
                    for theta in (fmpq(-1), fmpq(1, 3), fmpq(1)):
                        assert cell.lowest(theta) <= ((1 + theta) * right + (1 - theta) * left) / 2
                    checked += 1
        refiner.split(refiner.mesh.cells)
    assert checked > 30


LINES = st.builds(Line, *[st.integers(-4, 4).map(fmpq)] * 2)
# Lines with these coefficients cross at multiples of 1/840 only.
GRID = sorted({fmpq(p, q) for q in range(1, 9) for p in range(1, q + 1)} | {fmpq(1, 840)})


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(LINES, min_size=1, max_size=5), LINES)
def test_an_envelope_agrees_with_brute_force(lines, wrong):
    envelope = Envelope(lines)
    least = [min(line.at(theta) for line in lines) for theta in GRID]
    assert [envelope.at(theta) for theta in GRID] == least
    beaten = all(value < wrong.at(-theta) for theta, value in zip(GRID, least, strict=True))
    assert envelope.beats(wrong) == beaten


def test_a_value_past_the_range_of_floats_is_bounded_outward(session):
    loss = session("exp(-x)").loss
    assert bounds_on(loss, "x", Fraction(10**18), Fraction(10**18))[0] == 0
    assert bounds_on(loss, "x", Fraction(10**18), Fraction(10**18))[1] > 0
    assert bounds_on(loss, "x", Fraction(-(10**18)), Fraction(-(10**18)))[1] is None
