"""The fooled linear predictors, found again by CVXPY, and drawn."""

from theorems.experiments.stated import curve, formula, stated
from theorems.linear.construction import best_weight, linear_error, linear_risk
from theorems.linear.instances import exponential_fooled, fooled_instances, hinge_fooled
from theorems.linear.instances import squared_fooled
from theorems.losses.named import exponential, hinge, mirrored, squared
from theorems.symbols import w
from verify.experiments.solving import optimum
from verify.logic import Evidence, Figure
from verify.report.figures import COLOURS, fixed_figure, render
from verify.trusted.kernel.terms import body_at

_SIZE, _TOLERANCE = 10, 1e-4
_INSTANCES = {
    "hinge": (hinge, hinge_fooled),
    "squared": (squared, squared_fooled),
    "exponential": (exponential, exponential_fooled),
}


def _proved_weight(name: str) -> float:
    named, instance = _INSTANCES[name]
    uniqueness = body_at(instance.conclusion.args[0], w)
    condition = stated(uniqueness, best_weight(mirrored(named), _SIZE, _SIZE, w))
    return float(curve(formula(stated(condition, w)), w)(0))


@fooled_instances.attach
def draw_risks(seed: int) -> Evidence:
    import numpy as np

    figure, (line, risks) = fixed_figure(2, size=(10, 3.2))
    points, weights = np.array([-11.0, 2.0]), np.linspace(-0.2, 0.1, 301)
    line.plot(points, 0.1 * points, "--", color=COLOURS[-1], label="w = 1/10")
    line.scatter([-_SIZE, 1], [0, 0], s=[25, 25 * (_SIZE - 1)], color=COLOURS[-1], zorder=3)
    for at, words in ((-_SIZE, "mass 1/10"), (1, "mass 9/10")):
        line.annotate(words, (at, 0), (0, -26), textcoords="offset points", ha="center")
    # Two of the weights nearly coincide, so the earlier one is drawn wider.
    for (name, (named, _)), colour, width in zip(
        _INSTANCES.items(), COLOURS, (1.5, 3.5, 1.5), strict=False
    ):
        best = _proved_weight(name)
        risk = curve(formula(linear_risk(mirrored(named), _SIZE, _SIZE, w)), w)
        line.plot(points, best * points, color=colour, linewidth=width, label=name)
        risks.plot(weights, risk(weights), color=colour)
        risks.plot(best, risk(best), "o", color=colour, markersize=3 + 2 * width)
    line.set(xlabel="x", title="The score wx; both points have the label +1", xlim=(-11.5, 2.5))
    line.legend(fontsize=8, frameon=False, ncols=2)
    risks.axvspan(0, weights[-1], color="#eeeeee", zorder=0)
    for middle, sign_of_w in ((-0.1, -1), (0.05, 1)):
        error = curve(formula(linear_error(_SIZE, _SIZE, w)), w)(sign_of_w)
        risks.text(middle, 0.974, f"error {error:.0%}", ha="center")
    risks.set(
        xlabel="weight w", title="The surrogate risk J(w)", xlim=(-0.2, 0.1), ylim=(0.97, 1.06)
    )
    caption = (
        "The far point tips every best line below 0 at x = 1, where most of the mass is. Each"
        " surrogate risk is least at a negative weight, outside the shaded range of good ones."
    )
    return Evidence("figure", caption, figures=(Figure("risks", caption, render(figure)),))


@fooled_instances.attach
def solve(seed: int) -> Evidence:
    import cvxpy
    import numpy as np

    weight = cvxpy.Variable()
    margins = weight * np.array([1.0] * (_SIZE - 1) + [-_SIZE])
    losses = {
        "hinge": cvxpy.pos(1 - margins),
        "squared": cvxpy.square(1 - margins),
        "exponential": cvxpy.exp(-margins),
    }
    rows, agrees = [("loss", "proved w", "CVXPY's w")], True
    for name, values in losses.items():
        optimum(cvxpy.Problem(cvxpy.Minimize(cvxpy.sum(values))))
        proved, found = _proved_weight(name), float(weight.value)
        agrees &= abs(found - proved) <= _TOLERANCE
        rows.append((name, f"{proved:.4f}", f"{found:.4f}"))
    outcome = "are all" if agrees else "are not all"
    summary = (
        f"CVXPY fitted each loss to the {_SIZE} examples. Its weights {outcome} within"
        f" {_TOLERANCE:g} of those in the statement."
    )
    return Evidence("infimum", summary, cases=len(losses), agrees=agrees, table=tuple(rows))
