"""Scores that may be the best at η, as formulas in η and the parameters. Nothing here is proved."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verify.search.families.family import Sample, at_least
from verify.search.families.optima import Limit, Score, Solution, Trial
from verify.search.families.survey import Survey, attempted
from verify.search.reals.equations import solutions
from verify.search.wording import readable
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.elementary import Evaluation, Oracle, substitute
from verify.trusted.reals.forms import ZERO, Form, by_power, lift, variable

ETAS = (0.501, 0.6, 0.75, 0.9, 0.999)


def seen_signs(survey: Survey, score: Fraction = Fraction(1)) -> Oracle:
    """The signs at the survey's member, for one η > ½ and one score."""
    family = survey.family
    values = {family.eta: lift(Fraction(5, 8)), family.theta: lift(Fraction(1, 4))}
    return partial(survey.sign_at, {**values, family.margin: lift(score)})


def ask_domains(survey: Survey) -> None:
    """A stationary score may exist only for some parameters."""
    for _, score in _stationary(survey):
        for form, _ in score.requirements:
            survey.oracle(form)


def trials(survey: Survey) -> Iterator[tuple[Trial, Form]]:
    """Each with its risk."""
    x, eta, signs = survey.family.margin, variable(survey.family.eta), seen_signs(survey)
    for score in survey.marks:
        right, left = survey.value(score), survey.value(-score)
        if right is not None and left is not None:
            yield Score(readable(score, signs)), eta * right + (1 - eta) * left
    for risk, score in _stationary(survey):
        with suppress(Rejected, ZeroDivisionError):
            link = solutions(risk.derivative(x), survey.family.eta, signs)[0]
            trial = Score(readable(score, signs), readable(link, signs))
            yield trial, substitute(risk, x, score, signs)
    for risk, _ in _risks(survey):
        yield from _solved_for_atom(risk, x, signs)
    low, high = survey.far(1), survey.far(-1)
    if low is not None and high is not None:
        yield Limit(readable(low, signs), readable(high, signs)), eta * low + (1 - eta) * high


def _stationary(survey: Survey) -> Iterator[tuple[Form, Form]]:
    """The risk on each pair of pieces, with each score at which it is stationary."""
    x = survey.family.margin
    for risk, signs in _risks(survey):
        roots = attempted(partial(solutions, risk.derivative(x), x, signs)) or []
        yield from ((risk, root) for root in roots if survey.family.eta in root.variables)


def _risks(survey: Survey) -> Iterator[tuple[Form, Oracle]]:
    family, eta = survey.family, variable(survey.family.eta)
    mirror = family.at(-expr.var(family.margin))
    ends = sorted({Fraction(0), *(abs(p) for m in survey.marks if (p := survey.position(m)))})
    seen = set()
    for low, high in zip(ends, [*ends[1:], ends[-1] + 2], strict=True):
        signs = seen_signs(survey, (low + high) / 2)
        with suppress(Rejected):
            right, left = map(Evaluation(signs).form, (family.loss, mirror))
            if (risk := eta * right + (1 - eta) * left) not in seen:
                seen.add(risk)
                yield risk, signs


def _solved_for_atom(risk: Form, x: str, signs: Oracle) -> Iterator[tuple[Trial, Form]]:
    """A risk that is quadratic in atan or erf of the score, whose inverses have no formula."""
    atoms = [atom for atom in risk.atoms if x in atom.variables]
    if len(atoms) == 1 and atoms[0].kind in ("atan", "erf") and x not in risk.denominator.variables:
        parts = by_power(risk.top, atoms[0])
        if 2 in parts and parts.keys() <= {0, 1, 2}:
            c, b, a = (parts.get(k, ZERO) / risk.denominator for k in range(3))
            yield Solution((atoms[0] ** 1).expr, readable(-b / (2 * a), signs)), c - b * b / (4 * a)


def risk_of(sample: Sample, score: Expr, eta: float) -> Any:
    at = {sample.family.eta: eta}
    return eta * sample.loss_at(score, **at) + (1 - eta) * sample.loss_at(-score, **at)


def best_rival(survey: Survey, sample: Sample) -> Expr | None:
    """A score that seems to be the best of the wrong sign at every η."""
    right, left = sample.loss(sample.scores), sample.loss(-sample.scores)
    for score in (expr.ZERO, *map(readable, survey.marks)):
        own, mirror = sample.loss_at(score), sample.loss_at(-score)
        best = at_least(left, own) & at_least(left + right, own + mirror)
        if np.all(best & (sample.of(score) <= 0)):
            return score
    return None
