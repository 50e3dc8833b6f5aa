"""The three binary headline theorems on generated convex losses, with CVXPY and SymPy.

The search evaluates these claims exactly. Here the same infima come from a solver and from
derived closed forms, and all three must agree.
"""

from collections.abc import Iterable
from random import Random
from typing import Any

from flint import fmpq

from theorems.calibration.convex import convex_criterion
from theorems.definitions import H, H_minus, calibrated, excess_risk, phi_risk, psi
from theorems.experiments.meanings.classes import setting
from theorems.experiments.programs import TOLERANCE, ClosedForm, is_solvable, minimise, to_sympy
from theorems.experiments.programs import wrong_scores
from theorems.oracle.selection import ratio
from theorems.psi.bound import excess_risk_bound
from verify.experiments.cases import Case, Question
from verify.experiments.evaluate import call, judge, name_of
from verify.experiments.numbers import ONE, ZERO, Number, rationals
from verify.experiments.operations import Values
from verify.experiments.truth import CERTAIN, metered
from verify.experiments.values import Table, show
from verify.logic import Claim, Evidence

_CASES = 10
_STEPS = 10**6
_RADII = (1, 2, 3)  # of the nested classes {f : |f| ≤ radius}
_SAMPLE = 12
_ROWS = 5


def _convex_cases(claim: Claim, seed: int) -> list[Values]:
    from verify.experiments.search import generated

    cases: list[Case] = generated(claim, seed, 8 * _CASES)
    solvable = [case.values for case in cases if is_solvable(case.values["phi"])]
    return Random(seed).sample(solvable, min(_CASES, len(solvable)))


def _close(pairs: Iterable[tuple[float, Any]]) -> bool:
    return all(
        abs(solved - float(exact)) <= TOLERANCE * (1 + abs(solved)) for solved, exact in pairs
    )


def _verdict(agrees: bool) -> str:
    return "agree" if agrees else "DISAGREE"


def _infima(phi: Any, form: ClosedForm, eta: Number) -> tuple[list[float], list[Any]]:
    """H and H⁻ by CVXPY, and in closed form."""
    wrong = wrong_scores(eta)
    solved = [minimise(phi, [ONE], [eta])[0], minimise(phi, [ONE], [eta], *wrong)[0]]
    return solved, [form.least(eta), form.least(eta, *wrong)]


@convex_criterion.attach
def calibration_by_slopes(seed: int) -> list[Evidence]:
    losses = [values["phi"] for values in _convex_cases(convex_criterion, seed)]
    pairs: list[tuple[float, Any]] = []
    rows, derived = [], True
    for phi in losses:
        form = ClosedForm(phi)
        left, right = form.slopes
        etas = list(rationals("3/5 1"))
        if left < right < 0:  # at a kink, the score 0 is optimal up to this η
            etas.append(fmpq(str(left / (left + right))))
        gaps = []
        with metered(_STEPS):
            for eta in etas:
                solved, exact = _infima(phi, form, eta)
                pairs += zip(solved, exact, strict=True)
                gaps.append(exact[1] - exact[0])
                derived &= exact == [to_sympy(call(notion, phi, eta)) for notion in (H, H_minus)]
            verdict = call(calibrated, phi) > 0
        derived &= verdict == bool(min(gaps) > 0) == bool(left == right and right < 0)
        rows.append((show(phi), str(left), str(right), str(min(gaps)), "yes" if verdict else "no"))
    header = ("φ", "left slope at 0", "right slope", "least H⁻ − H found", "calibrated")
    rows = sorted(dict.fromkeys(rows), key=lambda row: (len(row[0]), row))
    shown = [row for answer in ("yes", "no") for row in [r for r in rows if r[-1] == answer][:3]]
    return [
        Evidence(
            "infimum",
            f"CVXPY's H and H⁻ {_verdict(_close(pairs))} with the closed forms to {TOLERANCE:g},"
            f" in {len(pairs)} problems on {len(losses)} generated convex losses.",
            len(losses),
            _close(pairs),
        ),
        Evidence(
            "derivation",
            "SymPy's slopes at 0 and its closed forms of H and H⁻"
            f" {_verdict(derived)} on which losses are calibrated.",
            len(losses),
            derived,
            table=(header, *shown),
        ),
    ]


@excess_risk_bound.attach
def bound_by_infima(seed: int) -> list[Evidence]:
    cases = _convex_cases(excess_risk_bound, seed)
    pairs, rows, derived, holds = [], [], True, True
    for values in cases:
        phi, law, eta, f = (values[name] for name in ("phi", "P", "eta_X", "f"))
        form = ClosedForm(phi)
        with metered(_STEPS):
            theta, incurred = call(excess_risk, law, eta, f), call(phi_risk, phi, law, eta, f)
            solved, exact = _infima(phi, form, (1 + theta) / 2)
            derived &= exact[1] - exact[0] == to_sympy(call(psi, phi, theta))
        optimum = minimise(phi, law.entries, eta.entries)[0]
        best = _least_risk(form, law, eta)
        pairs += [*zip(solved, exact, strict=True), (optimum, best)]
        holds &= solved[1] - solved[0] <= float(incurred) - optimum + 10 * TOLERANCE
        sides = exact[1] - exact[0], to_sympy(incurred) - best
        derived &= bool(sides[0] <= sides[1])
        rows.append((show(phi), *(f"{float(number):.4f}" for number in (theta, *sides))))
    header = ("φ", "excess risk θ", "ψ(θ)", "excess φ-risk")
    agrees = holds and _close(pairs)
    return [
        Evidence(
            "infimum",
            f"CVXPY's H, H⁻ and optimal φ-risk {_verdict(agrees)} with the bound and the closed"
            f" forms to {TOLERANCE:g}, on {len(cases)} generated convex losses and distributions.",
            len(cases),
            agrees,
        ),
        Evidence(
            "derivation",
            f"SymPy's closed forms of ψ and the optimal φ-risk {_verdict(derived)} with the bound.",
            len(cases),
            derived,
            table=(header, *sorted(set(rows), key=lambda row: (row[2], row))[-_ROWS:]),
        ),
    ]


def _least_risk(form: ClosedForm, law: Table, eta: Table, *bounds: int) -> Any:
    pairs = zip(law.entries, eta.entries, strict=True)
    return sum(to_sympy(mass) * form.least(chance, *bounds) for mass, chance in pairs)


def _sampled(law: Table, eta: Table, random: Random) -> tuple[Table, Table]:
    """The empirical law and posterior of a small sample."""
    points = range(len(law.entries))
    drawn = random.choices(points, list(map(float, law.entries)), k=_SAMPLE)
    counts = [drawn.count(x) for x in points]
    ones = [sum(random.random() < float(eta(x)) for _ in range(counts[x])) for x in points]
    return (
        Table(tuple(fmpq(count, _SAMPLE) for count in counts)),
        Table(tuple(fmpq(one, count or 1) for one, count in zip(ones, counts, strict=True))),
    )


@ratio.attach
def selection_by_infima(seed: int) -> list[Evidence]:
    """The classes hold CVXPY's minimisers of the true and the empirical φ-risk over balls."""
    cases, random = _convex_cases(excess_risk_bound, seed), Random(seed)
    question = Question(ratio.statement)
    pairs, attained, grades = [], [], []
    for values in cases:
        phi, true = values["phi"], (values["P"], values["eta_X"])
        form, distributions = ClosedForm(phi), (true, _sampled(*true, random))
        predictors = []
        with metered(_STEPS):
            for radius in _RADII:
                for law, eta in distributions:
                    least, scores = minimise(phi, law.entries, eta.entries, -radius, radius)
                    exact = _least_risk(form, law, eta, -radius, radius)
                    predictors.append(Table(tuple(fmpq(round(s * 1e9), 10**9) for s in scores)))
                    pairs.append((least, exact))
                    attained.append((float(call(phi_risk, phi, law, eta, predictors[-1])), exact))
            risks = [[call(phi_risk, phi, *pair, f) for f in predictors] for pair in distributions]
            sizes = range(2, len(predictors) + 1, 2)
            chosen = setting(risks[0], risks[1], sizes, [ZERO] * len(sizes))
            case = question.extend({name_of(var): value for var, value in chosen.items()})
            grades.append(min(case.met, judge(question.conclusion, case.values)))
    agrees = _close(attained) and set(grades) == {CERTAIN}
    return [
        Evidence(
            "infimum",
            f"Classes built from CVXPY's minimisers of the true and the empirical φ-risk, over"
            f" {len(_RADII)} nested balls, {_verdict(agrees)} with the claim on {len(cases)}"
            f" generated losses and samples of size {_SAMPLE}.",
            len(cases),
            agrees,
        ),
        Evidence(
            "derivation",
            f"SymPy's closed forms of the {len(pairs)} class minima {_verdict(_close(pairs))} with"
            f" CVXPY's to {TOLERANCE:g}.",
            len(cases),
            _close(pairs),
        ),
    ]
