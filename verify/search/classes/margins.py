"""Arguments for and against the losses of margins: sums, maxima, mixtures with cross-entropy, and
any loss of two classes."""

from collections.abc import Iterator
from itertools import product

from verify.search.classes.family import Family
from verify.search.classes.landmarks import Survey, slopes
from verify.search.classes.odds import ALPHA, BETA, PRICE, RHO, corners
from verify.search.classes.rewriting import X
from verify.search.classes.shapes import Shape
from verify.search.classes.steps import Argument, Step, choose
from verify.search.classes.witnesses import tie
from verify.search.tactics.language import Q, lam
from verify.trusted.kernel.terms import Term


def mixture(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    parts = {"u": shape.u, "h": shape.h, "phi": shape.phi}
    survey.kinks(*parts.values())
    slope = survey.slope(shape.phi, Q(0), 1)
    values = {**parts, "K": family.K, "C": family.C, "omega": shape.omega, "d": slope}
    if step := choose("multiclass.gentle-mixture", survey, values):
        gentle = [_gentle(part, survey) for part in dict.fromkeys(parts.values())]
        if all(gentle):
            reason = "its terms keep the order of the scores, have no kink, and part tied scores"
            yield Argument([*filter(None, gentle), step], reason)


def _gentle(part: Term, survey: Survey) -> Step | None:
    values = {"g": part, "dg": slopes(part)}
    square = slopes(part)(0) ** 2
    # The first keeps a scale of the scores as a plain factor, which the prover removes.
    widths = list(map(survey.simple, (4 * square, square + 1, 10 * square + 10)))
    return choose("multiclass.convex-gentle", survey, values) or choose(
        "multiclass.curved-gentle", survey, values, ({"c": c} for c in widths)
    )


def penalised(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    """Equal scores at a kink of the penalty."""
    K, weight = family.K, shape.omega
    for point in survey.kinks(shape.u, shape.h) or [Q(0)]:
        slacks = [PRICE, -PRICE]
        for side, p in product((1, -1), (ALPHA, BETA, RHO)):
            u, h = (survey.slope(part, point, side) for part in (shape.u, shape.h))
            slacks.append(side * (p * u + (1 - p) * h + weight * (1 / K - p)))
        for (*odds, _), hints in corners(survey, K, slacks):
            values = {"K": K, "u": shape.u, "h": shape.h, "c": weight, "kappa": 1 / K, "w": point}
            values |= dict(zip(("alpha", "beta", "rho"), odds, strict=True))
            if step := choose("multiclass.penalised-tie", survey, values):
                yield tie([step], K, odds, [point] * 3, hints=hints)


def _thresholds(phi: Term, survey: Survey) -> list[Term]:
    """The probabilities above which some lead pays: a small one, one to a kink, or a huge one."""
    ahead, behind = (survey.slope(phi, Q(0), side) for side in (1, -1))
    found, level = [behind / (behind + ahead)], survey.at(phi, Q(0))
    ends = [(survey.at(phi, t), survey.at(phi, -t)) for t in _leads(phi, survey)]
    for gained, lost in [*ends, (survey.limit(phi, 1), survey.limit(phi, -1))]:
        if gained is not None and lost is not None:
            found.append((lost - level) / (lost - gained))
    return list(dict.fromkeys(map(survey.simple, found)))


def _leads(phi: Term, survey: Survey) -> list[Term]:
    kinks = [*survey.kinks(phi), *survey.turns(phi)]
    leads = [t if survey.sample(t) > 0 else survey.simple(-t) for t in kinks if survey.sample(t)]
    survey.sample.mark(leads)
    return list(dict.fromkeys(leads))


def pairwise(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    K, phi, zero, far = family.K, shape.phi, Q(0), "far below"
    parts = {"K": K, "phi": phi}
    for first in (Q(1), *_thresholds(phi, survey)):
        if step := choose("multiclass.pairwise-two-tie", survey, {**parts, "alpha": first}):
            yield tie(
                [step], K, [first, survey.simple(1 - first), zero], [zero, zero, None], rest=far
            )
    for t in survey.kinks(phi):
        a, b = survey.slope(phi, zero, 1), survey.slope(phi, -t, 1)
        left, right = (survey.slope(phi, t, side) for side in (-1, 1))
        # The two conditions of balance fix the probabilities up to a factor.
        first, second = 2 * a + left, 2 * a + right
        third = ((first - second) * a + first * right) / b
        odds = [survey.simple(p / (first + second + third)) for p in (first, second, third)]
        slopes_ = {"a": a, "b": b, "s1": left, "s2": right, "t": t}
        values = {**parts, **slopes_, **dict(zip(("alpha", "beta", "gamma"), odds, strict=True))}
        if step := choose("multiclass.pairwise-kink", survey, values):
            yield tie([step], K, [*odds, zero], [t, t, zero, None], rest=far)


def maximum(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    K, phi = family.K, shape.phi
    parts = {"K": K, "phi": phi}
    leads = _leads(phi, survey)
    if (worst := survey.limit(phi, -1)) is not None:
        # A lead that just pays, if the loss of those behind is at its cap.
        leads += survey.zeros(lam(X, phi(X) + (K - 1) * worst - K * survey.at(phi, Q(0))))
    for lead in [*leads, Q(1)]:
        if step := choose("multiclass.max-lead-pays", survey, {**parts, "t": lead}):
            yield Argument(
                [step], f"a lead of {lead} pays even when all classes are equally likely"
            )
    for first in (Q(1), Q(1, 2), *_thresholds(phi, survey)):
        other = survey.simple((1 - first) / (K - 1))
        odds = {"alpha": first, "beta": other, "rho": other}
        if step := choose("multiclass.max-no-lead", survey, {**parts, **odds}):
            yield tie([step], K, list(odds.values()), [Q(0)] * 3)


def pair(family: Family, shape: Shape, survey: Survey) -> Iterator[Argument]:
    loss, zero = shape.u, Q(0)
    own, other = survey.kinks(lam(X, loss(X, 0))), survey.kinks(lam(X, loss(0, X)))
    for w, r in product([*own, zero], [*other, zero]):
        gain = survey.simple(
            (survey.at(lam(X, loss(X, 0)), zero) - survey.at(lam(X, loss(X, r)), w)) / 2
        )
        values = {"K": family.K, "F": loss, "w": w, "r": r, "c": gain}
        if step := choose("multiclass.two-lead", survey, values):
            yield Argument(
                [step], f"f = ({w}, {r}) is best at even odds, and favours its first label"
            )
