"""The exact binomial excess risk of a majority vote, beside the bounds that are proved of it."""

from fractions import Fraction
from math import comb

from theorems.experiments.learning_curves import log_axes
from theorems.experiments.stated import curve, formula
from theorems.rates.majority import majority_vote, vote_exponential, vote_lower, vote_upper
from theorems.symbols import eta, n
from verify.logic import Evidence, Figure, Q
from verify.report.figures import COLOURS, fixed_figure, render
from verify.trusted.kernel.terms import body_at

_SIZES = (1, 3, 9, 27, 81, 243)
_STEPS = 50  # η runs through the multiples of 1/50
_FIXED = 30


def vote_excess(heads: int, whole: int, size: int) -> Fraction:
    """The expected excess risk at η = heads/whole ≥ ½. A tie goes to −1, the wrong label."""
    ways = (comb(size, k) * heads**k * (whole - heads) ** (size - k) for k in range(size // 2 + 1))
    return Fraction((2 * heads - whole) * sum(ways), whole ** (size + 1))


@majority_vote.attach
def exact_risks(seed: int) -> Evidence:
    upper = curve(formula(vote_upper.conclusion.args[1]), n)(_SIZES)
    lower = curve(formula(body_at(vote_lower.conclusion, eta).args[1].args[1]), n)(_SIZES)
    tail = curve(formula(vote_exponential.conclusion.args[1], {eta: Q(_FIXED, _STEPS)}), n)(_SIZES)
    chances = range(_STEPS // 2, _STEPS + 1)
    worst = [float(max(vote_excess(k, _STEPS, size) for k in chances)) for size in _SIZES]
    fixed = [float(vote_excess(_FIXED, _STEPS, size)) for size in _SIZES]
    figure, panel = fixed_figure(size=(5.6, 3.4))
    panel.fill_between(_SIZES, lower, upper, color=COLOURS[0], alpha=0.12, label="its proved range")
    panel.plot(_SIZES, worst, "o-", color=COLOURS[0], label="the worst η")
    panel.plot(_SIZES, fixed, "o-", color=COLOURS[1], label=f"η = {_FIXED / _STEPS:g}")
    panel.plot(_SIZES, tail, "--", color=COLOURS[1], label="its proved bound")
    log_axes(panel, "number of labels n", _SIZES)
    panel.set(title="The majority vote", ylabel="expected excess risk")
    handles = panel.get_legend_handles_labels()[0]
    panel.legend(handles=[handles[i] for i in (1, 0, 2, 3)], fontsize=8, frameon=False)
    rows = [
        (str(size), f"{high * size**0.5:.4f}", f"{low:.3g}")
        for size, high, low in zip(_SIZES, worst, fixed, strict=True)
    ]
    caption = "The worst case falls as 1/√n. For one fixed η the fall is exponential in the end."
    return Evidence(
        "example",
        f"Exact binomial sums. The worst η is sought among the multiples of 1/{_STEPS}.",
        cases=len(_SIZES) * len(chances),
        agrees=bool(((lower <= worst) & (worst <= upper) & (fixed <= tail)).all()),
        table=(("n", "√n × the worst excess risk", f"at η = {_FIXED / _STEPS:g}"), *rows),
        figures=(Figure("vote", caption, render(figure)),),
    )
