"""Points of a region, at many scales."""

import random
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import cycle, permutations

from verify.search.reals.points import Point, exactly_at, lies_in, simplest, to_rational, value_at
from verify.search.work import Work
from verify.trusted.errors import Rejected
from verify.trusted.reals.forms import Form, lift
from verify.trusted.reals.region import Region
from verify.trusted.reals.signs import NONNEGATIVE, NONPOSITIVE, NULL

_DECADES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)
_SIMPLE = [Fraction(p, q) for q in (1, 2, 3, 4) for p in (0, 1, -1, 3, -3, 2, -2, 10, -10)]
_MOST_PERMUTED = 4
_DIAGONAL_PERIOD = 13  # Symmetric inequalities are tight where the variables are equal.

Ends = tuple[Fraction | None, Fraction | None]


def sample(
    region: Region, names: Iterable[str], count: int, work: Work, fixed: Point | None = None
) -> list[Point]:
    """Up to `count` points that extend `fixed`, the same ones in every run."""
    free = sorted({*names, *region.variables} - set(fixed or ()))
    orders = cycle(permutations(free) if len(free) <= _MOST_PERMUTED else [free, free[::-1]])
    generator = random.Random(0)
    found: list[Point] = []
    for attempt in range(5 * count if free else 1):
        point, order = dict(fixed or {}), next(orders)
        work.spend(0.03 * (1 + len(region.facts)))
        try:
            for place, name in enumerate(order):
                visible = region
                for later in sorted(order[place + 1 :]):
                    visible = visible.without(later)
                pinned = [end for end, known in visible.bounds(name) if known == NULL]
                if pinned:
                    point[name] = exactly_at(pinned[0], point)
                elif place and attempt % _DIAGONAL_PERIOD == _DIAGONAL_PERIOD - 1:
                    point[name] = point[order[0]]
                else:
                    point[name] = _draw(generator, _ends(visible, name, point), attempt)
        except Rejected:
            continue
        if lies_in(region, point):
            found.append(point)
            if len(found) == count:
                break
    return found


def _ends(region: Region, name: str, point: Point) -> Ends:
    lows, highs = [], []
    for end, known in region.bounds(name):
        value = end.rational if end.rational is not None else to_rational(value_at(end, point, 200))
        if value is not None and known <= NONNEGATIVE:
            lows.append(value)
        if value is not None and known <= NONPOSITIVE:
            highs.append(value)
    low, high = max(lows, default=None), min(highs, default=None)
    if low is not None and high is not None and low > high:
        raise Rejected("the bounds cross")
    return low, high


def _draw(generator: random.Random, ends: Ends, attempt: int) -> Form:
    """Moderate values at first, and then more and more that are extreme."""
    reach = generator.choice((0, 0, 1, 1, 2, 4)[: 2 + attempt // 4])
    digits, decade = generator.randint(20, 307), generator.randint(-reach, min(reach, 2))
    return _placed(*ends, digits, decade, generator.random() < 0.5)


@lru_cache(maxsize=4096)
def _placed(
    low: Fraction | None, high: Fraction | None, digits: int, decade: int, flip: bool
) -> Form:
    """The searches of one proof ask for the same few values over and over."""
    size = Fraction(digits, 101) * Fraction(10) ** decade
    if low is None and high is None:
        return lift(-size if flip else size)
    if low is None or high is None:
        start, step = (low, size) if low is not None else (high or Fraction(0), -size)
    else:
        step = (high - low) * size / (1 + size)
        start, step = (high, -step) if flip else (low, step)
    return lift(_step_from(start, step))


def _step_from(start: Fraction, step: Fraction) -> Fraction:
    return simplest(*sorted((start + step, start + step * Fraction(999, 1000))))


def along(region: Region, name: str, others: Point) -> Iterator[Point]:
    """Points that differ from `others` in one variable, from simple to extreme.

    They are within the variable's bounds, but may break the region's other facts.
    """
    try:
        low, high = _ends(region, name, others)
    except Rejected:
        return
    values = list(dict.fromkeys(_SIMPLE))
    width = Fraction(1) if low is None or high is None else high - low
    for decade in _DECADES:
        step = Fraction(1, 10**decade)
        values += [step, -step, 1 / step, -1 / step]
        for end, side in ((low, 1), (high, -1)):
            if end is not None:
                values.append(_step_from(end, side * step * width))
    for value in values:
        if (low is None or low <= value) and (high is None or value <= high):
            yield {**others, name: lift(value)}


def signs_on(form: Form, points: Iterable[Point]) -> frozenset[int]:
    """The strict signs that the form is seen to take."""
    seen: set[int] = set()
    for point in points:
        value = value_at(form, point)
        if value is not None and (value > 0 or value < 0):
            seen.add(1 if value > 0 else -1)
            if len(seen) == 2:
                break
    return frozenset(seen)
