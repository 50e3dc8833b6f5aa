"""The Markdown report on one multiclass loss."""

from verify.analysis.families.figure import can_draw
from verify.analysis.multiclass.families import MulticlassFamilyAnalysis
from verify.analysis.multiclass.plots import CAPTION
from verify.analysis.multiclass.results import MulticlassAnalysis
from verify.read.printing import to_latex
from verify.report import markdown
from verify.report.figures import render

PAGE, FIGURE = "multiclass.md", "multiclass.svg"

_NOTATION = (
    "Every answer was accepted by the checker, unless it says that it is undecided. S is the convex"
    " hull of the loss vectors (Ψ₁(f), …, Ψ_K(f)), and S^(i) its projection on the first i classes."
    " A set is admissible if, wherever a point of its closure is optimal for class probabilities p,"
    " each class of least loss is most likely. The loss is calibrated exactly when every S^(i) is."
)


def report_files(analysis: MulticlassAnalysis) -> dict[str, str | bytes]:
    """The page and, for three classes, its figure, by file name."""
    if analysis.family is not None:
        return _family_files(analysis.family)
    formula = markdown.block(rf"\Psi_y(f) = {to_latex(analysis.loss)}", "math")
    parts = ["# Analysis of a multiclass loss", analysis.to_markdown(formula)]
    parts.append(markdown.escape(_NOTATION))
    files: dict[str, str | bytes] = {}
    if analysis.classes == 3:
        files[FIGURE] = render(analysis.plot())
        parts += [
            "## Geometry",
            f"![The set S and the simplex]({FIGURE})",
            markdown.escape(CAPTION),
        ]
    return {PAGE: "\n\n".join(parts) + "\n", **files}


def _family_files(family: MulticlassFamilyAnalysis) -> dict[str, str | bytes]:
    page = f"# Analysis of a family of multiclass losses\n\n{family._repr_markdown_()}\n"
    if not can_draw(family.regions):
        return {PAGE: page}
    figure = f"\n![Where the family is calibrated]({FIGURE})\n"
    return {PAGE: page + figure, FIGURE: render(family.plot())}
