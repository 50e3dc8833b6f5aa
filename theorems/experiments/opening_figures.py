"""The pictures that open those chapters which have no experiment to draw."""

from theorems.declare import theorem
from theorems.experiments.loss_figures import drawn, losses_at, risks_at
from theorems.losses.named import exponential, hinge, logistic, squared, zero_one
from verify.logic import Evidence
from verify.report.figures import COLOURS, fixed_figure

BLUE, RED, GREEN, *_, BLACK = COLOURS
_SIZE = 6.4, 3.2


@theorem("bayes.excess-identity").attach
def draw_disagreement(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    x = np.linspace(0, 1, 201)
    eta = 1 / (1 + np.exp(4 - 10 * x))
    least, error = np.minimum(eta, 1 - eta), np.where(x > 0.65, 1 - eta, eta)
    axes.plot(x, eta, color=BLACK, label="η(x)")
    axes.fill_between(x, least, color=BLUE, alpha=0.3, linewidth=0, label="Bayes risk")
    axes.fill_between(x, least, error, color=RED, alpha=0.4, linewidth=0, label="excess risk of f")
    axes.set(xlabel="x", xticks=[0.4, 0.65], xticklabels=["η = ½", "f = 0"], yticks=[0, 0.5, 1])
    axes.legend(fontsize=9, frameon=False)
    caption = (
        "X is uniform, and f changes sign too late. Where it disagrees with the Bayes rule, it errs"
        " with probability η in place of 1 − η."
    )
    return drawn("disagreement", caption, figure)


@theorem("calibration.convex").attach
def draw_wrong_sign(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    scores = np.linspace(-1, 2.5, 141)
    (risk,) = risks_at(logistic(1), [0.8], scores)
    axes.axvspan(-1, 0, color=RED, alpha=0.1, linewidth=0)
    axes.plot(scores, risk, color=BLUE)
    for name, colour, among in (("H⁻(η)", RED, scores <= 1e-9), ("H(η)", GREEN, scores > 0)):
        best = np.where(among, risk, np.inf).argmin()
        axes.plot(scores[best], risk[best], "o", color=colour)
        axes.annotate(name, (scores[best], risk[best]), (4, 8), textcoords="offset points")
    axes.set(xlabel="score α", ylabel="η φ(α) + (1 − η) φ(−α)", xlim=(-1, 2.5))
    caption = (
        "The conditional risk of the logistic loss at η = 0.8. Its slope at 0 is (2η − 1)·φ′(0),"
        " which is negative. So some positive score beats every score of the wrong sign (shaded)."
    )
    return drawn("wrong-sign", caption, figure)


@theorem("separable.excess-bound").attach
def draw_stretching(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    margins = np.linspace(-0.6, 2, 131)
    axes.step(margins, losses_at(zero_one, margins), color=BLACK, linewidth=2.2, label="0-1")
    for scale in (1, 3, 10):
        axes.plot(margins, losses_at(exponential, scale * margins), label=f"c = {scale}")
    axes.set(xlabel="margin α", ylabel="φ(cα)", ylim=(-0.05, 2))
    axes.legend(fontsize=9, frameon=False)
    caption = (
        "The exponential loss of a score stretched by c. It stays above the 0-1 loss, and falls to"
        " 0 at every positive margin."
    )
    return drawn("stretching", caption, figure)


@theorem("probability.bregman").attach
def draw_divergence(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    chances, estimate, truth = np.linspace(0, 1, 101), 35, 80
    table = risks_at(squared, chances, 2 * chances - 1)  # A column for the best score of each η.
    least, line = table.diagonal(), table[:, estimate]
    axes.plot(chances, least, color=BLUE, label="H")
    axes.plot(chances, line, color=BLACK, linewidth=1, label="risk of the score that is best at η̂")
    axes.vlines(chances[truth], least[truth], line[truth], color=RED, lw=2.5, label="excess")
    axes.set(xticks=chances[[0, estimate, truth, -1]], xticklabels=["0", "η̂", "η", "1"])
    axes.legend(fontsize=9, frameon=False)
    caption = (
        "For the squared loss. The risk of a fixed score is linear in η, and is tangent to H where"
        " the score is best. The gap between the two is the divergence."
    )
    return drawn("divergence", caption, figure)


@theorem("sample.hoeffding").attach
def draw_tails(seed: int) -> Evidence:
    from math import comb, exp

    figure, axes = fixed_figure(size=_SIZE)
    sizes = range(10, 401, 10)
    tails = [sum(comb(n, k) for k in range(6 * n // 10, n + 1)) / 2**n for n in sizes]
    axes.semilogy(sizes, [exp(-2 * n * 0.1**2) for n in sizes], label="Hoeffding's bound")
    axes.semilogy(sizes, tails, label="exact")
    axes.set(xlabel="sample size n", ylabel="probability")
    axes.legend(fontsize=9, frameon=False)
    caption = (
        "The probability that at least 60% of n fair coins show heads. It falls exponentially, so a"
        " bound for N averages at once costs only log N."
    )
    return drawn("tails", caption, figure)


@theorem("targets.abstain").attach
def draw_decisions(seed: int) -> Evidence:
    import numpy as np

    figure, panels = fixed_figure(2, size=_SIZE)
    corners = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
    for axes, title, centre in zip(
        panels, ("0-1 target", "abstaining costs ½"), (1, 0), strict=True
    ):
        for label, colour in enumerate((BLUE, RED, GREEN)):
            own, left, right = np.roll(corners, -label, axis=0)
            region = [own, (own + left) / 2, *[corners.mean(axis=0)] * centre, (own + right) / 2]
            axes.fill(*np.transpose(region), color=colour, alpha=0.35)
            axes.text(*(4 * own + left + right) / 6, str(label), ha="center", va="center")
        axes.set(title=title, aspect="equal")
        axes.axis("off")
    panels[1].text(*corners.mean(axis=0), "abstain", ha="center", va="center")
    caption = (
        "A target divides the probabilities of three labels by the best decision. A calibrated"
        " surrogate must tell the regions apart."
    )
    return drawn("decisions", caption, figure)


@theorem("proper.binary").attach
def draw_links(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    chances, scores = np.linspace(0.02, 0.98, 96), np.linspace(-4, 4, 1601)
    for name, named in (("logistic", logistic(1)), ("exponential", exponential), ("hinge", hinge)):
        best = scores[risks_at(named, chances, scores).argmin(axis=1)]
        axes.plot(chances, 1 / (1 + np.exp(-best)), label=name)
    axes.set(xlabel="probability η", ylabel="sigmoid of the best score")
    axes.legend(fontsize=9, frameon=False)
    caption = "All three losses are calibrated. Only for the logistic loss does the sigmoid give η."
    return drawn("links", caption, figure)


@theorem("errata.psi-convex-definition").attach
def draw_reversed_square(seed: int) -> Evidence:
    import numpy as np

    figure, axes = fixed_figure(size=_SIZE)
    margins = np.linspace(-2, 1, 121)
    axes.step(margins, losses_at(zero_one, margins), color=BLACK, linewidth=2.2, label="0-1")
    axes.plot(margins, losses_at(squared, -margins), color=BLUE, label="(1 + α)²")
    axes.plot(-1, 0, "o", color=RED)
    axes.set(xlabel="margin α", ylabel="loss", ylim=(-0.1, 3))
    axes.legend(fontsize=9, frameon=False)
    return drawn("reversed", "This convex loss is least at a margin of the wrong sign.", figure)
