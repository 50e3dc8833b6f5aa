"""Simple points within an interval."""

import math

from hypothesis import given, settings, strategies

from verify.search.reals.points import simplest

ENDS = strategies.fractions(-5, 5, max_denominator=60)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(ENDS, ENDS)
def test_no_rational_of_the_interval_has_a_smaller_denominator(one, other):
    low, high = sorted((one, other))
    found = simplest(low, high)
    assert low <= found <= high
    assert all(math.ceil(low * q) > high * q for q in range(1, found.denominator))
