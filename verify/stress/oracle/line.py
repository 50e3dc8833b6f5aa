"""Where a function of one float is least, and where it changes sign. NaN stands for no value."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

HALF_GRID = sorted(
    {*(k / 16 for k in range(161)), *(1.25**k for k in range(-62, 63))}  # up to about 10⁶
)
GRID = [*(-t for t in HALF_GRID[:0:-1]), *HALF_GRID]
_GOLDEN = (math.sqrt(5) - 1) / 2
_STEPS = 70
_BASINS = 3


def simplest(place: float) -> Fraction:
    """The short fraction that a float stands for, if there is one, and else the float itself."""
    short = Fraction(place).limit_denominator(10**6)
    return (
        short if abs(short - place) < 1e-13 * abs(place) or abs(place) < 1e-20 else Fraction(place)
    )


def minima(
    function: Callable[[float], float], grid: Sequence[float], values: Sequence[float]
) -> list[float]:
    """The bottoms of the deepest basins, from the function's values on the grid."""
    padded = np.array([math.inf, *values, math.inf])
    padded[np.isnan(padded)] = math.inf
    inner = padded[1:-1]
    dips = np.flatnonzero((inner < padded[:-2]) & (inner <= padded[2:]))
    deepest = dips[np.argsort(inner[dips], kind="stable")[:_BASINS]].tolist()
    return [
        _descend(function, grid[max(i - 1, 0)], grid[min(i + 1, len(grid) - 1)]) for i in deepest
    ]


def _descend(function: Callable[[float], float], low: float, high: float) -> float:
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = function(left), function(right)
    for _ in range(_STEPS):
        if at_left <= at_right or math.isnan(at_right):
            high, right, at_right = right, left, at_left
            at_left = function(left := high - _GOLDEN * (high - low))
        else:
            low, left, at_left = left, right, at_right
            at_right = function(right := low + _GOLDEN * (high - low))
    return left if at_left <= at_right else right


def zeros(
    function: Callable[[float], float], grid: Sequence[float], values: Sequence[float]
) -> Iterator[float]:
    """Each place where the sign changes, to zero or from it too."""
    signs = np.sign(values)
    for index in np.flatnonzero(abs(np.diff(signs)) > 0).tolist():
        low, high = grid[index], grid[index + 1]
        for _ in range(_STEPS):
            middle = (low + high) / 2
            low, high = (
                (middle, high) if np.sign(function(middle)) == signs[index] else (low, middle)
            )
        yield high if signs[index] else low
