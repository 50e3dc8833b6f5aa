"""Arguments for and against a one-versus-all loss: u of the true label's score, plus h of each
other. The scores are free, or add up to 0, or are the probabilities of a softmax.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from verify.search.calculus.algebra import differentiate
from verify.search.classes.family import Family, is_polynomial
from verify.search.classes.landmarks import Survey, slopes
from verify.search.classes.odds import ALPHA, BETA, PRICE, RHO, corners
from verify.search.classes.rewriting import X
from verify.search.classes.shapes import Shape
from verify.search.classes.steps import Argument, Step, choose
from verify.search.classes.witnesses import STEP, tie
from verify.search.tactics.elementary import exp
from verify.search.tactics.language import TRUE, Q, eq, lam, strictly_between
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import Term, TermLike

_WHERE = {
    "free": "one-versus-all",
    "centred": "one-versus-all in scores that add up to 0",
    "softmax": "one-versus-all in the softmax probabilities",
}


def arguments(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    yield from _calibrating(family, shape, survey)
    yield from _Ties(family, shape, survey).arguments()


def _calibrating(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    u, h, K = shape.u, shape.h, family.K
    parts = {"K": K, "u": u, "h": h, "du": slopes(u), "dh": slopes(h)}
    kinks = survey.kinks(u, h)
    marks = [*kinks, *survey.turns(u), *survey.turns(h)]
    steps: list[Callable[[], Step | None]]
    if shape.scores == "softmax":
        survey.sample.mark([survey.simple(1 / K)])
        lowest: list[dict[str, TermLike]] = [{"m": 0}, {"m": 1 / K}]
        steps = [lambda: choose("multiclass.probabilities-differentiable", survey, parts, lowest)]
    elif shape.scores == "free":
        growth = _growth(h, marks, survey, 1, "T", "c"), _growth(u, marks, survey, -1, "L", "d")
        band = _band(u, h, survey, 1, "T", "s", "c"), _band(h, u, survey, -1, "L", "r", "d")
        steps = [
            lambda: choose("multiclass.one-versus-all-differentiable", survey, parts, *growth),
            lambda: choose("multiclass.one-versus-all-banded", survey, parts, *band),
        ]
        # The first needs u′ < h′ far out too, where a weight may turn the order for some members.
        if survey.turns(u) and survey.turns(h) and not kinks:
            steps.reverse()
    else:
        rises, limits = _growth(h, marks, survey, 1, "T", "c"), _limits(family, h, kinks, survey)
        steps = [
            lambda: choose("multiclass.sum-to-zero-differentiable", survey, parts, rises),
            lambda: choose("multiclass.sum-to-zero-kinked", survey, parts, limits),
        ]
    form = "a loss of the margin" if shape.rewriter.two else _WHERE[shape.scores]
    for step in steps:
        if found := step():
            yield Argument([found], f"it is {form}, and its slope parts tied scores")


def _growth(
    part: Term, marks: list[Term], survey: Survey, side: int, start: str, rate: str
) -> Iterator[dict[str, TermLike]]:
    """Points beyond which the part may grow at least linearly, with the rate."""
    steepest = survey.limit(slopes(part), side)
    if steepest is not None and survey.holds(side * steepest > 0):
        offset = survey.limit(lam(X, part(X) - steepest * X), side)
        if offset is not None and not is_polynomial(part(X), "/"):
            yield {start: survey.simple(-offset / steepest), rate: survey.simple(side * steepest)}
    beyond = [survey.simple(mark + side) for mark in marks]
    for point in [Q(0), *sorted(beyond, key=lambda point: -side * survey.sample(point)), Q(side)]:
        rates = [side * survey.slope(part, point, side), survey.at(part, point) / 2]
        # The tangent serves a convex part, but a curved one may lie below it.
        for slope in rates if is_polynomial(part(X), "/") else rates[::-1]:
            yield {start: point, rate: survey.simple(slope)}


def _band(
    part: Term, other: Term, survey: Survey, side: int, *names: str
) -> Iterator[dict[str, TermLike]]:
    """A point just beyond the least of one part, at which it is still less steep than the other."""
    for least in survey.turns(part):
        steep, bend = (survey.slope(g, least, side) for g in (other, slopes(part)))
        if survey.holds((side * steep > 0) & (bend > 0)):
            end = survey.simple(least + steep / (2 * bend))
            # The tangent bounds what a convex part gains on the way.
            gain = survey.simple(steep * steep / (2 * bend))
            yield dict(zip(names, (end, least, gain), strict=True))


def _limits(
    family: Family, h: Term, kinks: list[Term], survey: Survey
) -> Iterator[dict[str, TermLike]]:
    """How high two tied scores may be, and how low a third then is."""
    yield {"T": 0, "L": 0, "s": 0, "c": 0, "d": 0}
    above = [kink for kink in kinks if survey.sample(kink) > 0][:1]
    for high, low in product(above, [kink for kink in kinks if survey.sample(kink) < 0]):
        for step in map(survey.simple, (-low / 4, (2 * high + (family.K - 2) * low) / family.K)):
            top, spent = survey.simple(high - step), survey.at(h, low) - survey.at(h, low - step)
            saved = survey.at(h, top) - survey.at(h, top - step) - spent
            values = {"L": low - step, "c": saved, "d": spent}
            yield {"T": top, "s": step, **{name: survey.simple(x) for name, x in values.items()}}


@dataclass(frozen=True)
class _Place:
    """A score, or a path of scores in `STEP`, with the values of u and h at its end."""

    path: Term
    u: Term
    h: Term
    end: Term | None = None

    def cost(self, odds: Term) -> Term:
        return odds * self.u + (1 - odds) * self.h


class _Ties:
    """Scores at which two labels of different probability may both be at their best."""

    def __init__(self, family: Family, shape: Shape, survey: Survey) -> None:
        self._K, self._shape, self._survey = family.K, shape, survey
        self._sum = Q(shape.scores == "softmax")
        self._centre = survey.simple(self._sum / family.K)
        self._two = survey.holds(eq(family.K, 2))

    def arguments(self) -> Iterator[Argument]:
        shape, survey = self._shape, self._survey
        difference = lam(X, shape.u(X) - shape.h(X))
        survey.sample.mark([self._centre])
        points = [self._centre, *survey.kinks(shape.u, shape.h), *survey.turns(difference)]
        if shape.scores == "free":
            points += survey.turns(shape.u) + survey.turns(shape.h)
        places = [self._place(point) for point in dict.fromkeys(points)]
        if shape.scores == "softmax":
            places.append(self._place(Q(1, 2), Q(1, 2) - STEP / 4))
        else:
            places += [place for side in (1, -1) for place in self._far(side)]
        for tied in places:
            if shape.scores == "free":
                yield from self._free(tied, [place for place in places if place.end is None])
            elif rest := self._rest(tied):
                yield from self._fixed_sum(tied, rest)

    def _place(self, point: Term, path: Term | None = None) -> _Place:
        u, h = (self._survey.at(part, point) for part in (self._shape.u, self._shape.h))
        return _Place(point if path is None else path, u, h, point)

    def _far(self, side: int) -> Iterator[_Place]:
        """Towards infinity, as fast as the exponentials in the loss need."""
        shape, survey = self._shape, self._survey
        u, h = (survey.limit(part, side) for part in (shape.u, shape.h))
        inner = [t.args[1] for t in subterms(shape.u(X) + shape.h(X)) if t.args[:1] == (exp,)]
        rates = [survey.simple(differentiate(exponent, X)) for exponent in inner]
        rates = [
            r if survey.sample(r) > 0 else -r
            for r in rates
            if not X.free <= r.free and survey.sample(r)
        ]
        for rate in dict.fromkeys(map(survey.simple, [*sorted(rates, key=survey.sample), Q(1)])):
            if u is not None and h is not None:
                yield _Place(survey.simple(side / (rate * STEP)), u, h)

    def _supports(self, place: _Place, odds: Term) -> list[Term]:
        """Slacks for the price to lie between the slopes of this label's term, or to be 0."""
        if place.end is None:
            return [PRICE, -PRICE]
        shape, slope = self._shape, partial(self._survey.slope, point=place.end)
        right, left = (
            odds * slope(shape.u, side=s) + (1 - odds) * slope(shape.h, side=s) for s in (1, -1)
        )
        return [right - PRICE, PRICE - left]

    def _values(self, odds: Sequence[Term]) -> dict[str, TermLike]:
        parts = {"K": self._K, "u": self._shape.u, "h": self._shape.h}
        return {**parts, **dict(zip(("alpha", "beta", "rho"), odds, strict=True))}

    def _costs(self, path: Term, *odds: Term) -> Term:
        u, h = self._shape.u(path), self._shape.h(path)
        return sum((p * u + (1 - p) * h for p in odds), Q(0))

    def _rate(self, excess: Term) -> Term:
        """M, for a path whose excess risk is at most Mt."""
        return self._survey.simple(4 * lam(STEP, excess)(1)) if STEP.free <= excess.free else Q(0)

    def _free(self, tied: _Place, far: list[_Place]) -> Iterator[Argument]:
        survey, slacks = self._survey, [PRICE, -PRICE]
        for p in (ALPHA, BETA):
            slacks += self._supports(tied, p) + [other.cost(p) - tied.cost(p) for other in far]
        for (*odds, _), hints in corners(survey, self._K, list(dict.fromkeys(slacks))):
            a, b = (survey.simple(tied.cost(p)) for p in odds[:2])
            rate = self._rate(self._costs(tied.path, *odds[:2]) - a - b)
            path = lam(STEP, tied.path)
            values = {**self._values(odds), "a": a, "b": b, "M": rate, "W": path, "R": path}
            if step := choose("multiclass.one-versus-all-tie", survey, values):
                yield tie([step], self._K, odds, [tied.path, tied.path, None], hints=hints)

    def _fixed_sum(self, tied: _Place, rest: _Place) -> Iterator[Argument]:
        K, survey, softmax = self._K, self._survey, self._shape.scores == "softmax"
        slacks = self._supports(tied, ALPHA) + self._supports(tied, BETA)
        if rest.end is None or (softmax and survey.holds(eq(rest.end, 0))):
            # Only labels of probability 0 can do without a score in the domain.
            slacks += (
                [-RHO, PRICE, -PRICE] if rest.end is None else [-RHO, *self._supports_at_zero()]
            )
            rest = replace(rest, u=Q(0))
        else:
            slacks += self._supports(rest, RHO)
        for (*odds, price), hints in corners(survey, K, list(dict.fromkeys(slacks))):
            a, b, d = (
                survey.simple(place.cost(p) - (0 if place.end is None else price * place.end))
                for place, p in zip((tied, tied, rest), odds, strict=True)
            )
            risk = self._costs(tied.path, *odds[:2]) + (K - 2) * self._costs(rest.path, odds[2])
            values = {
                **self._values(odds),
                **{"a": a, "b": b, "d": d, "mu": price, "sigma": self._sum},
                **{"W": lam(STEP, tied.path), "R": lam(STEP, rest.path)},
                "M": self._rate(risk - (a + b + (K - 2) * d + price * self._sum)),
                "C": self._shape.rewriter.domain,
                "I": lam(X, strictly_between(0, X, 1) if softmax else TRUE),
            }
            if step := choose("multiclass.fixed-sum-tie", survey, values):
                scores = [tied.path, tied.path, rest.path]
                yield tie([step], K, odds, scores, softmax=softmax, hints=hints)

    def _supports_at_zero(self) -> list[Term]:
        return [self._survey.slope(self._shape.h, Q(0), 1) - PRICE]

    def _rest(self, tied: _Place) -> _Place | None:
        """Where the other scores must then be, if they are all alike."""
        survey = self._survey
        if tied.end == self._centre and tied.path == tied.end:
            return tied
        if self._two:
            return None
        path = survey.simple((self._sum - 2 * tied.path) / (self._K - 2))
        if tied.end is None:
            least = survey.limit(
                self._shape.h, -1 if survey.holds(lam(STEP, tied.path)(1) > 0) else 1
            )
            return None if least is None else _Place(path, Q(0), least)
        end = survey.simple((self._sum - 2 * tied.end) / (self._K - 2))
        survey.sample.mark([end])
        inside = self._shape.scores != "softmax" or survey.holds((tied.end > 0) & (end >= 0))
        return self._place(end, path) if inside else None
