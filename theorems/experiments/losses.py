"""The proved closed forms of each loss, beside SymPy's derivations and CVXPY's infima."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from theorems.definitions import H, H_minus, minimiser, psi
from theorems.experiments.stated import curve, formula, right_side, stated
from theorems.losses.exponential import exponential_loss
from theorems.losses.hinge import hinge_loss
from theorems.losses.logistic import logistic_loss
from theorems.losses.named import exponential, gamma, half_squared, hinge, logistic, modified_huber
from theorems.losses.named import ramp, squared, squared_hinge, squared_hinge_to, squared_to
from theorems.losses.quadratic import modified_huber_loss, neural_net, squared_hinge_loss
from theorems.losses.quadratic import squared_loss
from theorems.losses.ramp import ramp_loss
from theorems.symbols import HALF, alpha, b, eta, m, theta
from verify.experiments.solving import optimum
from verify.logic import Claim, Evidence, Figure, Q, Term
from verify.read.printing import to_latex
from verify.read.symbolic import from_sympy, to_sympy
from verify.report.figures import COLOURS, fixed_figure, render
from verify.trusted.expr import Expr, apply

_ETAS = [Fraction(k, 20) for k in range(11, 20)]
# A smooth minimum is flat, so a solver locates it less well than it finds its value.
_TOLERANCES = {"α*": 1e-3, "H": 1e-6, "ψ": 1e-6}


@dataclass(frozen=True)
class Example:
    """A loss that a claim speaks of, with values for its parameters."""

    name: str
    claim: Claim
    loss: Term
    # Takes the cvxpy module and a margin, and gives convex functions whose minimum is the loss.
    convex_parts: Callable[[Any, Any], Sequence[Any]]
    parameters: Mapping[Term, Term] = field(default_factory=dict)

    def at(self, term: Term) -> Expr:
        return formula(term, self.parameters)

    def proved(self) -> dict[str, Expr]:
        """H, ψ and, if the claim states it, α*."""
        best = right_side(self.claim, minimiser(self.loss, eta, alpha))
        forms = {} if best is None else {"α*": stated(best, alpha)}
        forms["H"] = stated(self.claim, H(self.loss, eta))
        forms["ψ"] = stated(self.claim, psi(self.loss, theta))
        return {name: self.at(form) for name, form in forms.items()}


def _derived(loss: Expr) -> dict[str, Expr]:
    """α*, H and ψ = H⁻ − H by SymPy, from the scores that are best at η = 3/4.

    A best score is 0, lies where two branches of the loss meet, or is a stationary point.
    """
    import sympy

    phi, score, chance = (to_sympy(term) for term in (loss, formula(alpha), formula(eta)))
    cases = sympy.piecewise_fold(phi.rewrite(sympy.Piecewise))
    branches = [case.expr for case in cases.args] if cases.is_Piecewise else [phi]
    trial = {chance: sympy.Rational(3, 4)}

    def roots(equation: Any) -> list[Any]:
        if not equation.has(score):  # SymPy would simplify it at length, to no end.
            return []
        found = sympy.solve(equation, score, check=False, simplify=False)
        return [root for root in found if root.xreplace(trial).is_real]

    def risk(right: Any, left: Any) -> Any:
        return chance * right + (1 - chance) * left.xreplace({score: -score})

    def risk_of(best: Any) -> Any:
        """By the branches that hold at the trial."""
        places = [{score: side * best.xreplace(trial)} for side in (1, -1)]
        sides = [min(branches, key=lambda b: abs((b - phi).xreplace(at).n(9))) for at in places]
        return risk(*sides).xreplace({score: best})

    joints = [root for one, other in combinations(branches, 2) for root in roots(one - other)]
    scores = [sympy.S.Zero, *joints, *(-joint for joint in joints)]
    scores += [
        root for pair in product(branches, repeat=2) for root in roots(risk(*pair).diff(score))
    ]
    ranked = sorted(dict.fromkeys(scores), key=lambda one: risk_of(one).xreplace(trial).n(9))
    wrong = next(one for one in ranked if one.xreplace(trial) <= 0)
    gap = (risk_of(wrong) - risk_of(ranked[0])).xreplace(
        {chance: (1 + to_sympy(formula(theta))) / 2}
    )
    forms = {"α*": ranked[0], "H": risk_of(ranked[0]), "ψ": gap}
    return {name: from_sympy(form) for name, form in forms.items()}


def derivation(example: Example) -> Evidence:
    """Derive the closed forms from the loss alone, and compare them exactly."""
    from verify.search.reals import find_proof

    derived, differing = _derived(example.at(example.loss(alpha))), []
    for name, proved in example.proved().items():
        domain = [theta > 0, theta < 1] if name == "ψ" else [eta > HALF, eta < 1]
        if not find_proof(apply("eq", derived[name], proved), list(map(formula, domain))):
            differing.append(name)
    outcome = (
        f"It could not be matched with the statement on {', '.join(differing)}."
        if differing
        else "The inequality checker finds them equal to those in the statement."
    )
    return Evidence(
        "derivation",
        f"From the formula of {example.name} alone, SymPy derives this best score for"
        f" ½ < η < 1, and from it H and ψ. {outcome}",
        agrees=not differing,
        formulas=(rf"\alpha^{{\ast}}(\eta) = {to_latex(derived['α*'])}",),
    )


def solved(example: Example) -> dict[str, Any]:
    """α*, H and H⁻ − H at each of the η, by CVXPY. Each of these losses has ψ = H⁻ − H."""
    import cvxpy
    import numpy as np

    chances = np.tile(np.array(_ETAS, dtype=float), 2)
    scores, half = cvxpy.Variable(len(chances)), len(_ETAS)
    risks, best = [], []
    for plus, minus in product(*(example.convex_parts(cvxpy, side) for side in (scores, -scores))):
        risk = cvxpy.multiply(chances, plus) + cvxpy.multiply(1 - chances, minus)
        # The first half of the scores is free, and the second half has the wrong sign.
        optimum(cvxpy.Problem(cvxpy.Minimize(cvxpy.sum(risk)), [scores[half:] <= 0]))
        risks.append(risk.value)
        best.append(scores.value)
    least = np.min(risks, axis=0)
    chosen = np.choose(np.argmin(risks, axis=0), best)
    return {"α*": chosen[:half], "H": least[:half], "ψ": least[half:] - least[:half]}


def infimum(example: Example, found: Mapping[str, Any]) -> Evidence:
    import numpy as np

    chances, proved = np.array(_ETAS, dtype=float), example.proved()
    differing = []
    for name, form in proved.items():
        exact = curve(form, theta)(2 * chances - 1) if name == "ψ" else curve(form, eta)(chances)
        if not np.allclose(found[name], exact, rtol=0, atol=_TOLERANCES[name]):
            differing.append(name)
    outcome = (
        f"differs from the statement on {', '.join(differing)}"
        if differing
        else "matches the statement: "
        + ", ".join(f"{name} within {_TOLERANCES[name]:g}" for name in proved)
    )
    return Evidence(
        "infimum",
        f"CVXPY minimised the conditional risk of {example.name} at {len(_ETAS)} values of η, over"
        f" all scores and over those of the wrong sign. It {outcome}.",
        cases=len(_ETAS),
        agrees=not differing,
    )


def portrait(example: Example, found: Mapping[str, Any]) -> Evidence:
    import numpy as np

    figure, (risks, least, transform) = fixed_figure(3, size=(10, 3))
    scores, inside = np.linspace(-2.5, 2.5, 201), np.linspace(1e-9, 1 - 1e-9, 201)
    proved, chances = example.proved(), np.array(_ETAS, dtype=float)
    loss, optimal = curve(example.at(example.loss(alpha)), alpha), curve(proved["H"], eta)
    for chance in (0.5, 0.7, 0.9):
        risk = chance * loss(scores) + (1 - chance) * loss(-scores)
        (line,) = risks.plot(scores, risk, label=f"η = {chance}")
        risks.axhline(optimal(chance), color=line.get_color(), linewidth=0.8, linestyle=":")
    risks.set(xlabel="score α", title="Conditional risk", ylim=(0, 2.2 * loss(0)))
    risks.legend(fontsize=8, loc="best", frameon=False)
    wrong = right_side(example.claim, H_minus(example.loss, eta))
    wrong = example.loss(0) if wrong is None else wrong  # as for every calibrated convex loss
    least.plot(inside, optimal(inside), color=COLOURS[0])
    least.plot(inside, curve(example.at(wrong), eta)(inside), "--", color=COLOURS[1])
    least.set(xlabel="η", title="H, and H⁻ dashed")
    transform.plot(inside, curve(proved["ψ"], theta)(inside))
    transform.set(xlabel="θ", title="ψ")
    for axes in figure.axes:
        axes.locator_params(nbins=4)
    for axes, across, name in ((least, chances, "H"), (transform, 2 * chances - 1, "ψ")):
        axes.plot(across, found[name].round(5), "k.", markersize=5)
    caption = (
        f"For {example.name}: the conditional risk with its least value dotted, and the proved H"
        " and ψ. The black points are CVXPY's."
    )
    return Evidence("figure", caption, figures=(Figure("portrait", caption, render(figure)),))


_TARGET = Q(4, 5)
EXAMPLES = (
    Example("the hinge", hinge_loss, hinge, lambda cp, t: [cp.pos(1 - t)]),
    Example("the squared loss", squared_loss, squared, lambda cp, t: [cp.square(1 - t)]),
    Example(
        "half the squared loss", squared_loss, half_squared, lambda cp, t: [cp.square(1 - t) / 2]
    ),
    Example(
        "the squared hinge",
        squared_hinge_loss,
        squared_hinge,
        lambda cp, t: [cp.square(cp.pos(1 - t))],
    ),
    Example(
        "(4/5 − α)²", neural_net, squared_to(m), lambda cp, t: [cp.square(0.8 - t)], {m: _TARGET}
    ),
    Example(
        "max(4/5 − α, 0)²",
        neural_net,
        squared_hinge_to(m),
        lambda cp, t: [cp.square(cp.pos(0.8 - t))],
        {m: _TARGET},
    ),
    Example(
        "the modified Huber loss",
        modified_huber_loss,
        modified_huber,
        lambda cp, t: [cp.huber(cp.pos(1 - t), 2)],
    ),
    Example("the exponential loss", exponential_loss, exponential, lambda cp, t: [cp.exp(-t)]),
    Example(
        "the logistic loss with b = 2",
        logistic_loss,
        logistic(b),
        lambda cp, t: [cp.logistic(-2 * t)],
        {b: Q(2)},
    ),
    Example(
        "the ramp with γ = 1",
        ramp_loss,
        ramp(gamma),
        lambda cp, t: [cp.pos(1 - t), 1 + 0 * t],
        {gamma: Q(1)},
    ),
)


def _attach(example: Example, drawn: bool) -> None:
    @example.claim.attach
    def compare(seed: int) -> list[Evidence]:
        found = solved(example)
        pictures = [portrait(example, found)] if drawn else []
        return [*pictures, derivation(example), infimum(example, found)]


for _example in EXAMPLES:
    _attach(_example, drawn=_example is next(e for e in EXAMPLES if e.claim is _example.claim))
