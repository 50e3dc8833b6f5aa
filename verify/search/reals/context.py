"""What one search shares among its tactics."""

from collections.abc import Hashable

from verify.search.reals.plans import Plan
from verify.search.reals.points import Point
from verify.search.reals.sampling import sample, signs_on
from verify.search.reals.zeros import Zeros
from verify.search.work import Work
from verify.trusted.reals.forms import Form
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import Goal, Sign
from verify.trusted.reals.signs import Signs

_POINTS = (1, 8, 40, 60)
"""How many points are sampled, by the number of variables."""


def region_key(region: Region) -> Hashable:
    return tuple(region.facts.items())


def goal_key(goal: Goal) -> Hashable:
    if isinstance(goal, Sign):
        return region_key(goal.region), goal.form, goal.wanted
    return region_key(goal.region), frozenset(goal.values.items())


class Context:
    def __init__(self, work: Work) -> None:
        self.work, self.zeros = work, Zeros(work)
        self.tried: set[Hashable] = set()
        """Costly attempts that failed, and would fail again."""
        self.sweeps: dict[Hashable, list[Plan]] = {}
        """Plans that were costly to draw up, and that a later round may want again."""
        self._points: dict[Hashable, list[Point]] = {}

    def points(self, region: Region, form: Form) -> list[Point]:
        """Sample points of the region, at which the form's variables have values too."""
        names = region.variables | form.variables
        key = region_key(region), names
        if key not in self._points:
            self._points[key] = sample(region, names, _POINTS[min(len(names), 3)], self.work)
        return self._points[key]

    def signs(self, region: Region, form: Form) -> Signs:
        """The strict signs that the form takes at the sample points."""
        points = self.points(region, form)
        self.work.spend(len(points) * form.size / 100)
        return signs_on(form, points)
