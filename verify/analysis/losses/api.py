"""Analyse a binary margin loss given as text, a SymPy expression or an `Expr`."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from verify.analysis.losses.results import (
    ClosedForms,
    Enclosure,
    LeastConstant,
    LossAnalysis,
    Values,
)
from verify.analysis.losses.shifts import lowered, lowered_forms, nonnegative
from verify.analysis.proper import binary_properness
from verify.read.binary import BinaryLoss, read_binary
from verify.read.margins import mirrored
from verify.read.names import shortened
from verify.read.symbolic import read_term
from verify.search.answer import Answer
from verify.search.losses.calibration import find_calibration
from verify.search.losses.forms import find_forms
from verify.search.losses.probability import find_link, find_probabilities
from verify.search.losses.rates import find_best_rate, find_rate
from verify.search.losses.session import LossSearch
from verify.search.losses.shape import find_convexity, find_modulus, find_symmetry
from verify.search.losses.transform import find_excess, find_h, find_psi
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import ONE, TRUE, ZERO, Expr, num, piecewise, rational_value, var
from verify.trusted.losses.facts import LossFact
from verify.trusted.losses.forms import ETA, THETA, Forms, joined
from verify.trusted.losses.junctions import Between
from verify.trusted.losses.numbers import bounds, finite_bounds, float_above, float_below
from verify.trusted.losses.rates import RiskBound
from verify.trusted.losses.shape import Constant

Number: TypeAlias = str | Fraction | float
Numbers: TypeAlias = Number | Iterable[Number]

# The share of the time limit for a question that needs a search of its own.
_SIDE_SHARE = 1 / 10
# Each side question ends after this much work, so its answer does not depend on the machine.
_SIDE_WORK = 3_000


def analyze_loss(
    loss: object,
    *,
    eta: Numbers = (),
    theta: Numbers = (),
    excess_risk: Numbers = (),
    mirror: bool = False,
    where: object = (),
    probability: bool = False,
    labels: str | None = None,
    allow_negative: bool = False,
    kernel: bool = False,
    timeout: float = 30.0,
    on_verdict: Callable[[LossAnalysis], object] | None = None,
) -> LossAnalysis:
    """Prove or refute each property of the margin loss φ(y·f(x)).

    `eta` and `theta` ask for enclosures of H and ψ, and `excess_risk` for the excess error that an
    excess φ-risk guarantees. A float stands for its shortest decimal. `mirror` reads the formula
    as a function of −y·f(x). What is open after `timeout` seconds is None in the result.

    With `probability` the variable is sigmoid(margin). `where` confines the score, or gives the
    range of a parameter. `labels` says whether a label y is ±1 ("sign") or 0 and 1 ("binary").
    With parameters, or with `kernel`, each answer is a kernel theorem: see the result's `family`.

    `on_verdict` is given what is known once calibration is decided, before the side questions.

    Raises InputError if the loss is malformed, undefined at some point or unbounded below, or if
    it is negative at some point and `allow_negative` is not given.
    """
    workspace = Workspace(timeout)
    read = read_binary(loss, where, probability, labels=labels, mirror=mirror)
    etas, thetas = _points("eta", eta, 1), _points("theta", theta, 1)
    excesses = _points("the excess risk", excess_risk, None)
    if read.is_margin_loss and (read.conditions.parameters or kernel):
        if etas or thetas or excesses:
            raise InputError(
                "H, ψ and the excess error are enclosed for one loss, by the loss checker: give"
                " each parameter a value, and leave out --kernel"
            )
        return _as_family(read, workspace, allow_negative)
    if not read.is_margin_loss:
        if etas or thetas or excesses:
            raise InputError(
                "H, ψ and the excess error are for one margin loss on the whole line: to confine"
                " the margin z, write clamp(z, -1, 1) in its place"
            )
        return _as_problem(read, workspace)
    session, shift = nonnegative(read.formula, allow_negative, workspace)
    session.decide_calibration()
    if on_verdict and session.fact("calibrated"):
        on_verdict(_first_answers(read, session, shift))
    h = {key: session.establish("H", partial(find_h, eta=v), 1 / 3) for key, v in etas.items()}
    psi = {
        k: session.establish("psi", partial(find_psi, theta=v), 1 / 3) for k, v in thetas.items()
    }
    errors = {
        key: session.establish("excess", partial(find_excess, excess=value), 1 / 3)
        for key, value in excesses.items()
    }
    if session.fact("convex") is None:
        session.establish("convex", find_convexity, 1 / 3)
    _side_questions(session)
    if session.fact("calibrated") is None:
        session.establish("calibrated", find_calibration)
    forms, matched, forms_answer = _closed_forms(session.known("forms")), None, None
    if session.known("calibrated"):
        if forms is None:
            forms, matched, forms_answer = _forms_by_kernel(session)
        _find_rate(session, has_one=matched is not None)
    kinks, jumps = session.known("breaks") or (None, None)
    names = ("convex", "calibrated", "rate", "probabilities", "lipschitz", "smoothness")
    facts = {name: fact for name in (*names, "symmetric") if (fact := session.fact(name))}
    reasons = {name: fact.reason for name, fact in facts.items() if fact.reason}
    theorems = {name: fact.theorems for name, fact in facts.items() if fact.theorems}
    rate = session.known("rate")
    if matched and not (rate and rate.best):
        rate, reasons["rate"] = matched, "the kernel proves it from the formula for ψ"
        theorems["rate"] = ("psi.bound-at-ends", "psi.excess-risk-bound")
    forms = forms and lowered_forms(forms, shift)
    return LossAnalysis(
        loss=read.formula,
        shift=shift,
        variable=session.name,
        valid=True if session.refiner else None,
        convex=session.known("convex"),
        calibrated=session.known("calibrated"),
        failure=session.known("failure"),
        mirror_calibrated=_mirror_calibrated(session),
        H=Values(_enclosures(h, shift), _on_both_sides(forms.H) if forms else None),
        psi=Values(_enclosures(psi, 0), forms.psi if forms else None),
        excess_error={key: None if fact is None else fact.value for key, fact in errors.items()},
        closed_forms=forms,
        forms_answer=forms_answer,
        risk_bound=rate,
        recovers_probabilities=session.known("probabilities"),
        link=_link(session),
        kinks=None if any(isinstance(at, Between) for at in kinks or ()) else kinks,
        kink_enclosures=None if kinks is None else _enclosed(kinks),
        jumps=jumps,
        lipschitz=_least_constant(session.known("lipschitz")),
        smoothness=_least_constant(session.known("smoothness")),
        symmetric=session.known("symmetric"),
        reasons=reasons,
        theorems=theorems,
        certificate=session.certificate(),
        deferred=binary_properness(read, workspace),
    )


def _forms_by_kernel(
    session: LossSearch,
) -> tuple[ClosedForms | None, RiskBound | None, Answer | None]:
    """Closed forms that the loss checker cannot confirm, and the risk bound that matches ψ at 0."""
    from verify.analysis.families.losses import forms_of_one
    from verify.search.families.optima import Score

    loss = session.loss.substitute({session.name: var("x")})
    if (found := forms_of_one(loss, "x", session.workspace, _SIDE_SHARE)) is None:
        return None, None, None
    score, H, psi = found.optimum.score, found.optimum.H, found.optimum.psi or ZERO
    best = score.formula if isinstance(score, Score) else None
    forms = ClosedForms(best, H, psi, ((num(Fraction(1, 2)), ONE, best or str(score)),))
    bound = found.optimum.bound
    rate = None if bound is None else RiskBound(bound.c, Fraction(bound.s), best=False)
    return forms, rate, found.answer


def _first_answers(loss: BinaryLoss, session: LossSearch, shift: int) -> LossAnalysis:
    facts = {name: fact for name in ("convex", "calibrated") if (fact := session.fact(name))}
    return LossAnalysis(
        loss=loss.formula,
        shift=shift,
        variable=session.name,
        valid=True,
        convex=session.known("convex"),
        calibrated=session.known("calibrated"),
        reasons={name: fact.reason for name, fact in facts.items()},
        theorems={name: fact.theorems for name, fact in facts.items()},
    )


def _as_family(loss: BinaryLoss, workspace: Workspace, allow_negative: bool) -> LossAnalysis:
    from verify.analysis.families.losses import analyse_family

    family = analyse_family(loss, workspace, allow_negative)
    convex, calibrated = family.convexity.verdict, family.calibrated
    return LossAnalysis(loss.formula, loss.margin, None, convex, calibrated, family=family)


def _as_problem(loss: BinaryLoss, workspace: Workspace) -> LossAnalysis:
    """Whether the sign of the score is a calibrated rule, with its regret bound."""
    from verify.analysis.targets.api import analyse

    analysis = analyse(loss.problem, workspace)
    return LossAnalysis(
        loss.formula,
        loss.margin,
        calibrated=analysis.rule_calibrated,
        problem=analysis,
        deferred=binary_properness(loss, workspace),
    )


def _points(name: str, given: Numbers, most: int | None) -> dict[Number, Fraction]:
    single = isinstance(given, str) or not isinstance(given, Iterable)
    points = {}
    for point in [given] if single else given:  # type: ignore[union-attr]
        value = rational_value(read_term(str(point)))
        if value is None:
            raise InputError(
                f"{name} must be an exact rational such as 3/4 or 0.1, not {shortened(point)}"
            )
        if value < 0 or (most is not None and value > most):
            allowed = "at least 0" if most is None else "between 0 and 1"
            raise InputError(f"{name} must be {allowed}, not {shortened(point)}")
        points[point] = value
    return points  # type: ignore[return-value]


def _side_questions(session: LossSearch) -> None:
    ask = partial(session.establish, share=1 / 4, work=_SIDE_WORK)
    ask("breaks", lambda _: [{"rule": "joints"}])
    ask("symmetric", find_symmetry)
    ask("forms", find_forms)
    ask("probabilities", find_probabilities)
    if session.known("probabilities"):
        ask("link", find_link)
    ask("lipschitz", partial(find_modulus, order=1))
    ask("smoothness", partial(find_modulus, order=2))


def _find_rate(session: LossSearch, has_one: bool) -> None:
    """A risk bound or, if there is one already, the best."""
    rate = None if has_one else session.establish("rate", find_rate, 1 / 4, _SIDE_WORK)
    if session.known("convex") and not (rate and rate.value.best):
        session.establish("rate", find_best_rate, 1 / 4, _SIDE_WORK / 2)


def _mirror_calibrated(session: LossSearch) -> bool | None:
    """For a loss that is not calibrated and favours wrong signs: is its mirror image calibrated?"""
    if session.known("calibrated") is not False or session.refiner is None:
        return None
    if session.refiner.mesh.above.at(-1) >= session.refiner.mesh.above.at(1):
        return None
    workspace = session.workspace
    if workspace.remaining <= 0:
        return None
    seconds = min(workspace.timeout * _SIDE_SHARE, workspace.remaining)
    other = LossSearch(mirrored(session.loss, session.name), Workspace(seconds))
    other.decide_calibration()
    verdict: bool | None = other.known("calibrated")
    return verdict


def _enclosures(
    facts: Mapping[Number, LossFact[tuple[float, float]] | None], shift: int
) -> dict[Number, Enclosure | None]:
    return {
        key: lowered(Enclosure(*fact.value), shift) if fact else None for key, fact in facts.items()
    }


def _enclosed(points: Iterable[Expr | Between]) -> tuple[Enclosure, ...] | None:
    """None if one of them is too large for a float."""
    spans = [(at.low, at.high) if isinstance(at, Between) else (at, at) for at in points]
    ends = [(finite_bounds(low)[0], finite_bounds(high)[1]) for low, high in spans]
    if any(max(-low, high) > 2**1023 for low, high in ends):
        return None
    return tuple(Enclosure(float_below(low), float_above(high)) for low, high in ends)


def _on_both_sides(h: Expr) -> Expr:
    """H(1 − η) = H(η)."""
    return piecewise((h, Fraction(1, 2) <= ETA), (h.substitute({ETA.name: 1 - ETA}), TRUE))


def _closed_forms(forms: Forms | None) -> ClosedForms | None:
    if forms is None:
        return None
    ranges = tuple((s.low, s.high, m) for s, m in zip(forms.h, forms.minimisers, strict=True))
    return ClosedForms(forms.minimiser, joined(forms.h, ETA), joined(forms.psi, THETA), ranges)


def _by_cases(branches: list[tuple[Expr, Expr]]) -> Expr:
    *first, (last, _) = branches
    return piecewise(*first, (last, TRUE)) if first else last


def _link(session: LossSearch) -> Expr | None:
    segments = session.known("link")
    if not segments:
        return None
    score = var(session.name)
    return _by_cases([(s.formula, TRUE if s.high is None else score <= s.high) for s in segments])


def _least_constant(constant: Constant | None) -> LeastConstant | None:
    if constant is None:
        return None
    if isinstance(constant.low, float) or isinstance(constant.high, float):
        return LeastConstant(Enclosure(math.inf, math.inf), None)
    low, high = bounds(constant.low)[0], bounds(constant.high)[1]
    ends = Enclosure(
        float_below(low), math.inf if high is None or high > 2**1023 else float_above(high)
    )
    return LeastConstant(ends, constant.low if constant.low == constant.high else None)
