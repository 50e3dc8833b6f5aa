"""The best score, H, ψ and a risk bound of a calibrated family, as formulas in its parameters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import Assumptions, conjunction, schematic
from verify.search.families.calibration import SIDE_EFFORT
from verify.search.families.family import Family, Sample, at_least
from verify.search.families.optima import Limit, Score, Solution, Trial, psi_by_rival
from verify.search.families.survey import Survey, attempted
from verify.search.families.sweep import Sweep
from verify.search.families.wording import readable
from verify.search.reals.equations import solutions
from verify.search.regions import Region
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q, eq, forall
from verify.search.workspace import Workspace
from verify.trusted import expr
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import variable
from verify.trusted.reals import forms
from verify.trusted.reals.elementary import Evaluation, Oracle, substitute
from verify.trusted.reals.forms import ZERO, Form, lift

_ETAS = (0.51, 0.6, 0.75, 0.9, 0.99)
_LARGEST = 40
"""Terms in a formula that is worth showing."""


@dataclass(frozen=True)
class Optimum:
    """A best score and H for ½ < η < 1, and ψ for 0 < θ < 1 if a fixed score gives H⁻."""

    score: Trial
    H: Expr
    rival: Expr | None
    psi: Expr | None

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        eta = variable(family.eta)
        inside = known.assuming(eta > Q(1, 2), eta < 1)
        found = self.score.attains(family, inside, eta, to_term(self.H))
        goal = forall(eta, found.formula, where=[eta > Q(1, 2), eta < 1])
        return known.introducing(goal, lambda *_: found)

    def prove_psi(self, family: Family, known: Assumptions, h: Theorem) -> Theorem:
        if self.rival is None or self.psi is None:
            raise Rejected("no one score is the best of the wrong sign")
        theta = variable(family.theta)
        inside = known.assuming(theta > 0, theta < 1)
        there = derived.specialise(h, (1 + theta) / 2)
        there = rules.modus_ponens(there, inside.prove(there.formula.args[0]))
        there = rules.conjunct(there, there.formula.args[1]) if there.formula.op == "and" else there
        gap = psi_by_rival(family, inside, self.rival, theta)
        (psi, difference), (least, value) = gap.formula.args, there.formula.args
        tidy = inside.prove(eq(difference.args[0] - value, to_term(self.psi)))
        opaque = [psi, least, *sorted({difference.args[0], value, to_term(self.psi)}, key=lambda t: -len(str(t)))]
        found = schematic(eq(psi, to_term(self.psi)), gap, there, tidy, opaque=opaque)
        return known.introducing(forall(theta, found.formula, where=[theta > 0, theta < 1]), lambda *_: found)


@dataclass(frozen=True)
class Forms:
    """What is proved for the members that meet a condition. `answer` has the whole theorem."""

    condition: Expr
    score: Trial
    H: Expr
    psi: Expr | None
    answer: Answer


def find_forms(family: Family, region: Region, workspace: Workspace, share: float) -> list[Forms]:
    """On as much of the region as has them."""
    sweep = Sweep[Optimum](family, workspace, _optima, [_ask_domains], SIDE_EFFORT, patience=2)
    found: list[Forms] = []

    def search() -> None:
        sweep.run_within(region)
        for condition, optimum, proof in sweep.found:
            known, psi = family.assuming([condition]), None
            found.append(_closed(family, condition, optimum, proof, None))
            with suppress(Rejected):
                psi = optimum.prove_psi(family, known.assuming(effort=SIDE_EFFORT), proof)
                found[-1] = _closed(family, condition, optimum, conjunction([proof, psi]), optimum.psi)

    workspace.attempt(search, share)
    return found


def _closed(family: Family, condition: Expr, optimum: Optimum, proof: Theorem, psi: Expr | None) -> Forms:
    statement = family.range.throughout(proof.formula, condition)
    answer = settled(statement, family.range.close(proof, condition))
    return Forms(condition, optimum.score, optimum.H, psi, answer)


def _ask_domains(survey: Survey) -> None:
    """A stationary score may exist only for some parameters."""
    for _, score in _stationary(survey):
        for form, _ in score.requirements:
            if survey.family.eta not in form.variables:
                survey.oracle(form)


def _at_eta(survey: Survey, score: Fraction = Fraction(1)) -> Oracle:
    family = survey.family
    values = {family.eta: lift(Fraction(5, 8)), family.theta: lift(Fraction(1, 4))}
    return partial(survey.sign_at, {**values, family.margin: lift(score)})


def _stationary(survey: Survey) -> Iterator[tuple[Form, Form]]:
    """The risk on each pair of pieces, with each score at which it is stationary."""
    x, eta = survey.family.margin, forms.variable(survey.family.eta)
    for risk, oracle in _risks(survey):
        roots = attempted(partial(solutions, risk.derivative(x), x, oracle)) or []
        yield from ((risk, root) for root in roots if eta.variables <= root.variables)


def _risks(survey: Survey) -> Iterator[tuple[Form, Oracle]]:
    family, eta = survey.family, forms.variable(survey.family.eta)
    ends = sorted({Fraction(0), *(abs(p) for m in survey.marks if (p := survey.position(m)))})
    seen = set()
    for low, high in zip(ends, [*ends[1:], ends[-1] + 2], strict=True):
        oracle = _at_eta(survey, (low + high) / 2)
        with suppress(Rejected):
            mirror = family.at(-expr.var(family.margin))
            right, left = map(Evaluation(oracle).form, (family.loss, mirror))
            if (risk := eta * right + (1 - eta) * left) not in seen:
                seen.add(risk)
                yield risk, oracle


def trials(survey: Survey) -> Iterator[tuple[Trial, Form]]:
    """Scores that may be the best, each with its risk."""
    family, eta, oracle = survey.family, forms.variable(survey.family.eta), _at_eta(survey)
    for score in survey.marks:
        right, left = survey.value(score), survey.value(-score)
        if right is not None and left is not None:
            yield Score(readable(score, oracle)), eta * right + (1 - eta) * left
    for risk, score in _stationary(survey):
        with suppress(Rejected, ZeroDivisionError):
            yield Score(readable(score, oracle)), substitute(risk, family.margin, score, oracle)
    for risk, _ in _risks(survey):
        yield from _solved_for_atom(risk, family.margin, oracle)
    low, high = survey.far(1), survey.far(-1)
    if low is not None and high is not None:
        risk = eta * low + (1 - eta) * high
        yield Limit(readable(risk, oracle)), risk


def _solved_for_atom(risk: Form, x: str, oracle: Oracle) -> Iterator[tuple[Trial, Form]]:
    """A risk that is quadratic in atan or erf of the score, whose inverses have no formula."""
    atoms = [atom for atom in risk.atoms if x in atom.variables]
    if len(atoms) == 1 and atoms[0].kind in ("atan", "erf") and x not in risk.denominator.variables:
        parts = forms.by_power(risk.top, atoms[0])
        if 2 in parts and parts.keys() <= {0, 1, 2}:
            c, b, a = (parts.get(k, ZERO) / risk.denominator for k in range(3))
            yield Solution((atoms[0] ** 1).expr, readable(-b / (2 * a), oracle)), c - b * b / (4 * a)


def _optima(survey: Survey, sample: Sample) -> Iterator[Optimum]:
    family, oracle = survey.family, _at_eta(survey)
    right, left = sample.loss(sample.scores), sample.loss(-sample.scores)
    for trial, risk in trials(survey):
        fits = risk.size <= _LARGEST
        for eta in _ETAS:
            least = sample.of(risk.expr, **{family.eta: eta})
            risks = np.fmin(eta * right + (1 - eta) * left, eta * left + (1 - eta) * right)
            fits &= bool(np.all(at_least(risks, least)) and not np.all(np.isnan(least)))
            if isinstance(trial, Score):
                own, mirror = (sample.loss_at(s, **{family.eta: eta}) for s in (trial.formula, -trial.formula))
                fits &= bool(np.all(at_least(least, eta * own + (1 - eta) * mirror)))
        if fits:
            rival, psi = best_rival(survey, sample), None
            if rival is not None:
                eta_form = (1 + forms.variable(family.theta)) / 2
                with suppress(Rejected):
                    own, mirror = (Evaluation(oracle).form(family.at(s)) for s in (rival, -rival))
                    gap = eta_form * own + (1 - eta_form) * mirror - substitute(risk, family.eta, eta_form, oracle)
                    psi = readable(gap, oracle)
            yield Optimum(trial, readable(risk, oracle), rival, psi)
            return


def best_rival(survey: Survey, sample: Sample) -> Expr | None:
    """A score that is the best of the wrong sign at every η."""
    right, left = sample.loss(sample.scores), sample.loss(-sample.scores)
    for score in (expr.ZERO, *map(readable, survey.marks)):
        own, mirror = sample.loss_at(score), sample.loss_at(-score)
        if np.all((sample.of(score) <= 0) & at_least(left, own) & at_least(left + right, own + mirror)):
            return score
    return None
