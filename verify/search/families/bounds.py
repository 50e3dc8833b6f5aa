"""A given lower bound on ψ for a whole family, from a trial score at each θ."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from verify.search.calculus.assumptions import Assumptions, schematic
from verify.search.families.family import Family, Sample, at_least
from verify.search.families.optima import Score, Solution, Trial, psi_by_rival, psi_throughout
from verify.search.families.survey import Survey
from verify.search.families.sweep import Sweep
from verify.search.families.trials import ETAS, ask_domains, best_rival, risk_of, trials
from verify.search.regions import Part, Regions, regions
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import lam
from verify.search.wording import readable
from verify.search.workspace import Workspace
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable
from verify.trusted.reals.elementary import substitute
from verify.trusted.reals.forms import ZERO


def decide_bound(family: Family, bound: Expr, workspace: Workspace) -> Regions:
    """Where ψ is proved to be at least the bound, a formula in `family.theta`. None is refuted."""
    g = lam(variable(family.theta), to_term(bound))
    sweep = Sweep[_ByTrial](family, workspace, partial(_propose, bound, g), [ask_domains])
    workspace.attempt(lambda: sweep.run((), family.range.member))
    parts = [Part(condition, proof, str(argument)) for condition, argument, proof in sweep.found]
    return regions(family.range, family.says("psi_at_least", g), parts)


@dataclass(frozen=True)
class _ByTrial:
    g: Term
    trial: Trial
    rival: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        theta, trial = variable(family.theta), self.trial
        inside = known.assuming(theta > 0, theta < 1)
        at_theta = {family.eta: (1 + expr.var(family.theta)) / 2}
        if isinstance(trial, Score):
            trial = Score(trial.formula.substitute(at_theta))
        elif isinstance(trial, Solution):
            trial = replace(trial, value=trial.value.substitute(at_theta))
        gap = psi_by_rival(family, inside, self.rival, theta)
        psi, (wrong, least) = gap.formula.args[0], gap.formula.args[1].args
        below = trial.bounds(family, inside, (1 + theta) / 2, wrong - self.g(theta))
        above = schematic(psi >= self.g(theta), gap, below, opaque=[psi, least, wrong])
        return psi_throughout(family, known, self.g, above)

    def __str__(self) -> str:
        return (
            f"the score {self.rival} is the best of the wrong sign, and {self.trial} gains enough"
        )


def _propose(bound: Expr, g: Term, survey: Survey, sample: Sample) -> Iterator[_ByTrial]:
    family = survey.family
    if (rival := best_rival(survey, sample)) is None:
        return
    candidates: list[tuple[Trial, Expr]] = [(Score(s), s) for s in (rival, *_newton_step(survey))]
    candidates += [(trial, risk.expr) for trial, risk in trials(survey)]

    def gains_enough(trial: Trial, risk: Expr, eta: float) -> bool:
        own = (
            risk_of(sample, trial.formula, eta)
            if isinstance(trial, Score)
            else sample.of(risk, **{family.eta: eta})
        )
        wanted = sample.of(bound, **{family.theta: 2 * eta - 1})
        return bool(np.all(at_least(risk_of(sample, rival, eta) - own, wanted)))

    for trial, risk in candidates:
        if all(gains_enough(trial, risk, eta) for eta in ETAS):
            yield _ByTrial(g, trial, rival)


def _newton_step(survey: Survey) -> Iterator[Expr]:
    """The score that is best for the parabola that fits the loss at 0."""
    x = survey.family.margin
    if survey.right and survey.right.slope is not None:
        with suppress(Rejected, ZeroDivisionError):
            bend = substitute(
                survey.right.piece.derivative(x).derivative(x), x, ZERO, survey.oracle
            )
            yield readable(-survey.right.slope / bend) * (2 * expr.var(survey.family.eta) - 1)
