"""The Markdown report on one loss, or on several compared."""

from collections.abc import Sequence

from verify.analysis.families.figure import can_draw
from verify.analysis.losses.plots import overview
from verify.analysis.losses.results import LossAnalysis
from verify.analysis.losses.summary import as_markdown, heading
from verify.read.printing import to_latex
from verify.report import markdown
from verify.report.figures import render
from verify.trusted.expr import var

PAGE, FIGURE = "loss.md", "loss.svg"

_PREAMBLE = (
    "Every entry was accepted by the checker, unless it says that it is undecided or was not found."
    " Intervals are rounded outward."
)
_NOTATION = (
    "η is P(Y = 1 | X). H(η) is the least conditional risk, α\\*(η) a score that reaches it, and"
    " H⁻(η) the least risk of a score of the wrong sign. ψ is the convex closure of ψ̃(θ) = H⁻ − H"
    " at η = (1 + θ)/2. It bounds the excess error ΔR by the excess φ-risk: ψ(ΔR) ≤ ΔR\\_φ."
)


def report_files(analyses: Sequence[LossAnalysis]) -> dict[str, str | bytes]:
    """The page and its figure, by file name."""
    if (family := analyses[0].family) is not None:
        page = ["# Analysis of a family of losses", _display(analyses[0]), family._repr_markdown_()]
        if not can_draw(family.regions):
            return {PAGE: "\n\n".join([*page, _NOTATION]) + "\n"}
        page += [_NOTATION, f"![Where the family is calibrated]({FIGURE})"]
        return {PAGE: "\n\n".join(page) + "\n", FIGURE: render(family.plot())}
    if (problem := analyses[0].problem) is not None:
        losses = map(to_latex, problem.problem.surrogate)
        lines = (rf"\varphi_{{{sign}}} = {loss}" for sign, loss in zip("+-", losses, strict=True))
        body = problem.to_markdown(markdown.block(r", \qquad ".join(lines), "math"))
        return {PAGE: f"# Analysis of a binary loss\n\n{body}\n"}
    single = len(analyses) == 1
    parts = ["# Analysis of a margin loss" if single else "# Comparison of margin losses"]
    if single:
        parts.append(_display(analyses[0]))
    parts += [_PREAMBLE, as_markdown(analyses), _NOTATION]
    files: dict[str, str | bytes] = {}
    if drawn := {str(a.shifted): a.shifted for a in analyses if a.valid}:
        files[FIGURE] = render(overview(drawn))
        parts += ["## Plots", f"![φ, H and H⁻, α* and ψ]({FIGURE})", "The plots are sampled."]
    for analysis in () if single else analyses:
        parts += [f"## {markdown.code(heading(analysis))}", as_markdown([analysis])]
    return {PAGE: "\n\n".join(parts) + "\n", **files}


def _display(analysis: LossAnalysis) -> str:
    name = to_latex(var(analysis.variable))
    return markdown.block(rf"\varphi({name}) = {to_latex(analysis.loss)}", "math")
