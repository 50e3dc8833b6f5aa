"""The Markdown report on one problem."""

from verify.analysis.targets.results import ProblemAnalysis
from verify.report import markdown

PAGE, FIGURE = "problem.md", "problem.svg"

_NOTATION = (
    "Every answer is a theorem of the kernel, unless it says that it is undecided. The regret of a"
    " decision, or of some scores, is how far its mean loss under a distribution p of the labels"
    " exceeds the least possible. A rule is calibrated if, for every p, the scores at which it"
    " takes a decision with a positive regret have regrets that stay away from 0."
)


def report_files(analysis: ProblemAnalysis) -> dict[str, str | bytes]:
    """The page and, for three labels, its figure, by file name."""
    from verify.analysis.targets.figure import CAPTION, can_draw
    from verify.report.figures import render

    parts = ["# A surrogate and its target"]
    parts += [analysis.to_markdown(markdown.block(analysis.latex, "math")), _NOTATION]
    if analysis.theorems:
        parts.append(f"Theorems applied: {', '.join(map(markdown.code, analysis.theorems))}.")
    files: dict[str, str | bytes] = {}
    if can_draw(analysis.problem):
        files[FIGURE] = render(analysis.plot())
        parts += ["## The simplex", f"![The simplex of three labels]({FIGURE})", CAPTION]
    return {PAGE: "\n\n".join(parts) + "\n", **files}
