"""The best score, H, ψ and a risk bound of a calibrated family, as formulas in its parameters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import Assumptions, conjunction, schematic
from verify.search.families.by_score import ByScore, Place
from verify.search.families.family import SIDE_EFFORT, Family, Sample, at_least
from verify.search.families.optima import Score, Trial, psi_by_rival, psi_throughout
from verify.search.families.survey import Survey
from verify.search.families.sweep import Sweep
from verify.search.families.trials import ETAS, ask_domains, best_rival, risk_of, seen_signs, trials
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q, eq, forall, lam
from verify.search.wording import readable
from verify.search.workspace import Workspace
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import variable
from verify.trusted.reals import forms
from verify.trusted.reals.elementary import Evaluation, Oracle, power, substitute
from verify.trusted.reals.forms import ZERO, Form
from verify.trusted.reals.limits import form_limit

_SHORT, _LONGEST = 150, 240
"""Characters in a formula that needs no other form, and in one that is worth proving."""


@dataclass(frozen=True)
class RiskBound:
    """ΔR ≤ c·ΔR_φ^(1/s), since ψ(θ) ≥ (θ/c)^s."""

    c: Expr
    s: int


@dataclass(frozen=True)
class Optimum:
    """A best score and H for ½ < η < 1, and ψ for 0 < θ < 1 if one wrong score gives H⁻."""

    score: Trial
    H: Expr
    rival: Expr = expr.ZERO
    psi: Expr | None = None
    bound: RiskBound | None = None
    by_score: ByScore | None = None

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        eta = variable(family.eta)
        likely = [eta > Q(1, 2), eta < 1]
        inside = known.assuming(*likely)
        steps = [] if self.by_score is None else [self.by_score.in_eta(family, inside)]
        found = self.score.attains(family, inside, eta, to_term(self.H), *steps)
        return known.introducing(forall(eta, found.formula, where=likely), lambda *_: found)


@dataclass(frozen=True)
class Forms:
    """What is proved for the members that meet a condition. `answer` has the whole theorem."""

    condition: Expr
    optimum: Optimum
    answer: Answer


def find_forms(family: Family, region: Expr, workspace: Workspace, share: float) -> list[Forms]:
    """On as much of the region as has them."""
    sweep = Sweep[Optimum](family, workspace, _optima, [ask_domains], SIDE_EFFORT, patience=2)
    workspace.attempt(lambda: sweep.run_within(region), share)
    found = []
    for condition, optimum, h in sweep.found:
        known, proofs = family.assuming([condition]).assuming(effort=SIDE_EFFORT), [h]
        workspace.attempt(lambda: proofs.extend(_about_psi(family, known, optimum, h)), share / 2)  # noqa: B023
        proof = conjunction(proofs)
        statement = family.range.throughout(proof.formula, condition)
        answer = settled(statement, family.range.close(proof, condition))
        unproved = dict.fromkeys(("psi", "bound")[len(proofs) - 1 :])
        found.append(Forms(condition, replace(optimum, **unproved), answer))  # type: ignore[arg-type]
    return found


def _about_psi(
    family: Family, known: Assumptions, optimum: Optimum, h: Theorem
) -> Iterator[Theorem]:
    """ψ has its formula, and then it meets the risk bound."""
    if optimum.psi is None:
        return
    theta, formula = variable(family.theta), to_term(optimum.psi)
    inside = known.assuming(theta > 0, theta < 1)
    there = derived.specialise(h, (1 + theta) / 2)
    there = rules.modus_ponens(there, inside.prove(there.formula.args[0]))
    there = rules.conjunct(there, there.formula.args[1]) if there.formula.op == "and" else there
    gap = psi_by_rival(family, inside, optimum.rival, theta)
    (psi, difference), (_, value) = gap.formula.args, there.formula.args
    wrong, least = difference.args
    if optimum.by_score is None:
        steps, opaque = [inside.prove(eq(wrong - value, formula))], [psi, least]
    else:
        same = optimum.by_score.in_theta(family, inside)
        steps = [same, inside.prove(eq(wrong, formula.args[0]))]
        opaque = [psi, least, *same.formula.args, wrong]
    equal = schematic(eq(psi, formula), gap, there, *steps, opaque=opaque)
    goal = forall(theta, equal.formula, where=[theta > 0, theta < 1])
    yield known.introducing(goal, lambda *_: equal)
    if optimum.bound is not None:
        g = lam(theta, (theta / to_term(optimum.bound.c)) ** optimum.bound.s)
        above = rules.decide(psi >= g(theta), equal, inside.prove(formula >= g(theta)))
        yield psi_throughout(family, known, g, above)


def _optima(survey: Survey, sample: Sample) -> Iterator[Optimum]:
    family, signs = survey.family, seen_signs(survey)
    right, left = sample.loss(sample.scores), sample.loss(-sample.scores)

    def is_best(trial: Trial, risk: Expr, eta: float) -> bool:
        least = sample.of(risk, **{family.eta: eta})
        others = np.fmin(eta * right + (1 - eta) * left, eta * left + (1 - eta) * right)
        own = risk_of(sample, trial.formula, eta) if isinstance(trial, Score) else least
        return bool(
            np.all(at_least(others, least) & at_least(least, own)) and np.isfinite(np.ravel(own)[0])
        )

    for trial, risk in trials(survey):
        if all(is_best(trial, risk.expr, eta) for eta in ETAS):
            with suppress(Rejected, ZeroDivisionError):
                optimum = _optimum(survey, sample, trial, _pinned(sample, risk, signs))
                if len(str(optimum.H)) > _SHORT:
                    optimum = next(_by_score(survey, optimum), optimum)
                if len(str((optimum.by_score or optimum).H)) <= _LONGEST:
                    yield optimum
            return


def _by_score(survey: Survey, optimum: Optimum) -> Iterator[Optimum]:
    family, score, signs = survey.family, optimum.score, seen_signs(survey)
    if not isinstance(score, Score) or score.link is None:
        return
    x, link, evaluate = family.margin, score.link, Evaluation(signs).form
    H = readable(evaluate(link * family.loss + (1 - link) * family.at(-expr.var(x))), signs)
    at_theta = score.formula.substitute({family.eta: (1 + expr.var(family.theta)) / 2})
    scores = score.formula, readable(evaluate(at_theta), signs)
    way, psi = ByScore(H, link, *(Place.of(H, x, at, signs) for at in scores)), None
    if optimum.psi is not None and optimum.rival == expr.ZERO and survey.at_zero is not None:
        psi = readable(survey.at_zero) - way.at_theta.formula(H, x)
    yield Optimum(score, way.at_eta.formula(H, x), psi=psi, by_score=way)


def _optimum(survey: Survey, sample: Sample, trial: Trial, risk: Form) -> Optimum:
    family, signs = survey.family, seen_signs(survey)
    optimum, theta = Optimum(trial, readable(risk, signs)), forms.variable(family.theta)
    if (rival := best_rival(survey, sample)) is None:
        return optimum
    own, mirror = (Evaluation(signs).form(family.at(score)) for score in (rival, -rival))
    least = substitute(risk, family.eta, (1 + theta) / 2, signs)
    psi = _pinned(sample, ((1 + theta) * own + (1 - theta) * mirror) / 2 - least, signs)
    optimum = replace(optimum, rival=rival, psi=readable(psi, signs))
    for s in (1, 2):
        with suppress(Rejected):
            start = form_limit(psi / theta**s, family.theta, ZERO, 1, signs)
            if isinstance(start, Form) and not start.is_zero:
                c = readable(power(1 / start, Fraction(1, s), signs), signs)
                return replace(optimum, bound=RiskBound(c, s))
    return optimum


def _pinned(sample: Sample, form: Form, signs: Oracle) -> Form:
    """With the value of each parameter that the cell fixes."""
    for condition in sample.conditions:
        if condition.op == "eq" and condition.args[0].op == "var":
            value = Evaluation(signs).form(condition.args[1])
            form = substitute(form, condition.args[0].name, value, signs)
    return form
