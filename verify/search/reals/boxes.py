"""Bisection, for goals that hold with slack."""

from collections.abc import Iterator
from fractions import Fraction

from verify.search.reals.context import Context, region_key
from verify.search.reals.plans import Counterexample, Plan
from verify.search.reals.points import between, has_sign, lies_in, rational_point
from verify.trusted.reals.intervals import WHOLE_LINE, Box
from verify.trusted.reals.rules import Sign, halves, holds_on_box
from verify.trusted.reals.signs import ANY

_BITS = 192
_DEEPEST = 160

Path = tuple[int, ...]


def by_bisection(context: Context, goal: Sign, most: int) -> Iterator[Plan]:
    """A subdivision into at most `most` boxes, if one is found."""
    attempt = ("bisect", region_key(goal.region), goal.form, goal.wanted, most)
    if attempt in context.tried:
        return
    names = sorted(goal.form.variables | goal.region.variables)
    cuts: dict[Path, tuple[str, Fraction] | None] = {}
    pending: list[tuple[Path, Box]] = [((), goal.region.box)]
    while pending:
        path, box = pending.pop(0)
        context.work.spend(len(names) * (0.5 + goal.form.size / 8))
        cuts[path] = None
        if holds_on_box(goal, box, _BITS):
            continue
        sides = {name: box.get(name, WHOLE_LINE).fractions() for name in names}
        centre = {name: between(*side) for name, side in sides.items()}
        point = rational_point(centre)
        if has_sign(goal.form, point, ANY - goal.wanted) and lies_in(goal.region, point):
            raise Counterexample(point)
        if len(cuts) + len(pending) > most or len(path) > _DEEPEST or _is_far(centre):
            context.tried.add(attempt)
            return
        name = names[len(path) % len(names)]
        cuts[path] = name, centre[name]
        pending += [((*path, i), half) for i, half in enumerate(halves(box, name, centre[name]))]
    yield Plan(
        "bisect", {"cuts": [cuts[path] for path in sorted(cuts)], "bits": _BITS}, is_finished=True
    )


def _is_far(centre: dict[str, Fraction]) -> bool:
    return any(abs(value) > 2**200 for value in centre.values())
