"""An analysis in words: as text, as a Markdown table and as JSON."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import TYPE_CHECKING, Any

from verify.read.printing import to_latex
from verify.report import markdown
from verify.trusted.expr import ONE, ZERO, Expr

if TYPE_CHECKING:
    from verify.analysis.losses.results import Enclosure, LeastConstant, LossAnalysis

UNDECIDED = "undecided"
_NOT_FOUND = "no closed form found"
_VERDICTS = {True: "yes", False: "no", None: UNDECIDED}
# Beyond this many characters a formula is for the JSON, not for a table.
_LONGEST = 210
# A wider cell of a comparison goes below the table.
_WIDEST = 26


@dataclass(frozen=True)
class Row:
    """One property. `value` mixes words and formulas, which each format writes in its own way."""

    label: str
    value: tuple[str | Expr, ...]
    reason: str = ""


def _interval(ends: Enclosure | None) -> str:
    """Nine digits, rounded outward so that the printed ends are still bounds."""
    if ends is None:
        return UNDECIDED
    low, high = (
        _digits(end, rounding)
        for end, rounding in zip(ends, (ROUND_FLOOR, ROUND_CEILING), strict=True)
    )
    return low if low == high else f"[{low}, {high}]"


def _digits(value: float, rounding: str) -> str:
    return f"{float(Context(prec=9, rounding=rounding).plus(Decimal(value))):.9g}"


def _constant(constant: LeastConstant | None) -> str | Expr:
    if constant is None:
        return UNDECIDED
    if constant.enclosure.low == math.inf:
        return "none"
    return _interval(constant.enclosure) if constant.exact is None else constant.exact


def _short(formula: Expr) -> str | Expr:
    return formula if len(str(formula)) <= _LONGEST else "a long closed form: see the JSON"


def _points(points: tuple[Expr, ...] | None) -> tuple[str | Expr, ...]:
    if not points:
        return (UNDECIDED if points is None else "none",)
    return tuple(part for point in points for part in (", ", point))[1:]


def _kinks(analysis: LossAnalysis) -> tuple[str | Expr, ...]:
    if analysis.kinks is None and analysis.kink_enclosures:
        return (", ".join(map(_interval, analysis.kink_enclosures)),)
    return _points(analysis.kinks)


def _minimisers(analysis: LossAnalysis) -> tuple[str | Expr, ...]:
    forms = analysis.closed_forms
    if forms is None:
        return (_NOT_FOUND,)
    if forms.minimiser is not None:
        return (_short(forms.minimiser),)
    if len(forms.minimisers) == 1:
        return (forms.minimisers[0][2],)
    ranges = [("; ", score, " up to η = ", high) for _, high, score in forms.minimisers]
    return tuple(part for parts in ranges for part in parts)[1:]


def _risk_bound(analysis: LossAnalysis) -> tuple[str | Expr, ...]:
    bound = analysis.risk_bound
    if bound is None:
        return ("none" if analysis.calibrated is False else UNDECIDED,)
    factor = () if bound.c == ONE else (bound.c if len(bound.c.args) < 2 else f"({bound.c})", " · ")
    power = "" if bound.s == 1 else f"^({1 / bound.s})"
    return ("ΔR ≤ ", *factor, f"ΔR_φ{power}")


def _link(analysis: LossAnalysis) -> str | Expr:
    if analysis.link is None:
        return "none" if analysis.recovers_probabilities is False else UNDECIDED
    if len(str(analysis.link)) > _LONGEST:
        name = analysis.variable
        return f"φ′(−{name})/(φ′({name}) + φ′(−{name}))"
    return analysis.link


def _validity(analysis: LossAnalysis) -> Row:
    label, shift = "defined and ≥ 0", analysis.shift
    if not (shift and analysis.valid):
        return Row(label, (_VERDICTS[analysis.valid],))
    return Row(label, (f"no, but ≥ -{shift}",), f"the reasons below speak of φ + {shift}")


def rows(analysis: LossAnalysis) -> list[Row]:
    def row(label: str, *value: str | Expr, key: str = "") -> Row:
        reason, theorems = analysis.reasons.get(key, ""), analysis.theorems.get(key, ())
        return Row(label, value, f"{reason} [{', '.join(theorems)}]" if theorems else reason)

    forms, failure = analysis.closed_forms, analysis.failure
    # ψ never falls, and is 0 where calibration fails.
    vanishing = ZERO if failure is not None and failure.eta == ONE else _NOT_FOUND
    return [
        _validity(analysis),
        row("convex", _VERDICTS[analysis.convex], key="convex"),
        row("calibrated", _VERDICTS[analysis.calibrated], key="calibrated"),
        row("α*(η), η > 1/2", *_minimisers(analysis)),
        row("H(η), η > 1/2", _short(forms.H) if forms else _NOT_FOUND),
        row("ψ(θ)", _short(forms.psi) if forms else vanishing),
        *(row(f"H({point})", _interval(ends)) for point, ends in analysis.H.items()),
        *(row(f"ψ({point})", _interval(ends)) for point, ends in analysis.psi.items()),
        row("risk bound", *_risk_bound(analysis), key="rate"),
        *(
            # The bound has four digits, and the float is that number rounded up.
            row(f"if ΔR_φ ≤ {excess}", UNDECIDED if error is None else f"ΔR ≤ {error:.4g}")
            for excess, error in analysis.excess_error.items()
        ),
        row("recovers η", _VERDICTS[analysis.recovers_probabilities], key="probabilities"),
        row("link, score > 0", _link(analysis)),
        Row("proper", (_VERDICTS[analysis.proper],), analysis.properness.answer.reason),
        row("kinks", *_kinks(analysis)),
        row("jumps", *_points(analysis.jumps)),
        row("Lipschitz constant", _constant(analysis.lipschitz), key="lipschitz"),
        row("smoothness constant", _constant(analysis.smoothness), key="smoothness"),
        row("φ(α) + φ(−α) constant", _VERDICTS[analysis.symmetric], key="symmetric"),
        row(
            "rests on",
            f"the {analysis.rests_on}"
            + ", and the kernel for α*, H and ψ" * bool(analysis.forms_answer),
        ),
    ]


def heading(analysis: LossAnalysis) -> str:
    return f"φ({analysis.variable}) = {analysis.loss}"


def mirror_hint(analysis: LossAnalysis) -> str:
    if not analysis.mirror_calibrated:
        return ""
    return (
        f"Its mirror image is calibrated. If {analysis.variable} stands for −y·f(x),"
        " pass --mirror (in Python, mirror=True)."
    )


def as_text(analyses: Sequence[LossAnalysis]) -> str:
    """One loss with its reasons, or several side by side with the reasons for calibration."""
    tables = [rows(analysis) for analysis in analyses]
    width = max(len(row.label) for row in tables[0]) + 2
    columns = [["".join(map(str, row.value)) for row in table] for table in tables]
    if len(analyses) == 1:
        lines = [heading(analyses[0])]
        for row, value in zip(tables[0], columns[0], strict=True):
            lines.append(f"  {row.label:<{width}}{value}{': ' if row.reason else ''}{row.reason}")
        return "\n".join(filter(None, [*lines, mirror_hint(analyses[0])]))
    names = [f"({number})" for number in range(1, len(analyses) + 1)]
    lines = [f"{name} {heading(a)}" for name, a in zip(names, analyses, strict=True)]
    grid = [["", *(row.label for row in tables[0])]]
    notes = []
    for name, analysis, table, column in zip(names, analyses, tables, columns, strict=True):
        grid.append([name, *(cell if len(cell) <= _WIDEST else "see below" for cell in column)])
        reason = analysis.reasons.get("calibrated", "calibration is undecided")
        notes.append(f"{name} {reason}. {mirror_hint(analysis)}".rstrip())
        cells = zip(table, column, strict=True)
        notes += [f"    {row.label}: {cell}" for row, cell in cells if len(cell) > _WIDEST]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in grid]
    lines += ["", *("  ".join(cells).rstrip() for cells in zip(*padded, strict=True)), ""]
    return "\n".join([*lines, *notes])


def as_markdown(analyses: Sequence[LossAnalysis], *, notebook: bool = False) -> str:
    """One table: a column for each loss, or for one loss its values and their reasons."""

    def formula(term: Expr) -> str:
        if notebook:
            return f"${to_latex(term)}$"
        # GitHub draws no line break inside a table cell, so cases are given as code.
        cases = any(node.op == "piecewise" for node in term.walk())
        return markdown.code(str(term)) if cases else markdown.math(to_latex(term))

    def cell(row: Row) -> str:
        # `escape` trims spaces, which here separate words from formulas.
        return "".join(
            formula(part) if isinstance(part, Expr) else markdown.escape(f".{part}.")[1:-1]
            for part in row.value
        )

    tables = [rows(analysis) for analysis in analyses]
    header = ["property", *(markdown.code(str(analysis.loss)) for analysis in analyses)]
    body = [
        [markdown.escape(line[0].label), *map(cell, line)] for line in zip(*tables, strict=True)
    ]
    if len(analyses) == 1:
        header.append("reason")
        for line, row in zip(body, tables[0], strict=True):
            line.append(markdown.escape(row.reason))
    hint = markdown.escape(mirror_hint(analyses[0])) if len(analyses) == 1 else ""
    return "\n\n".join(filter(None, [markdown.table(header, body), hint]))


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _constant_json(constant: LeastConstant | None) -> dict[str, Any] | None:
    if constant is None:
        return None
    ends = [end if end < math.inf else None for end in constant.enclosure]
    exists = constant.enclosure.low < math.inf
    return {"exists": exists, "enclosure": ends if exists else None, "exact": _text(constant.exact)}


def as_json(analysis: LossAnalysis) -> dict[str, Any]:
    failure, forms, bound = analysis.failure, analysis.closed_forms, analysis.risk_bound
    enclosures = analysis.kink_enclosures
    kinks, jumps = (
        None if points is None else list(map(str, points))
        for points in (analysis.kinks, analysis.jumps)
    )
    return {
        "loss": str(analysis.loss),
        "variable": analysis.variable,
        "valid": analysis.valid,
        "shift": analysis.shift,
        "problem": None if analysis.problem is None else analysis.problem.to_json(),
        "convex": analysis.convex,
        "calibrated": analysis.calibrated,
        "witness": failure
        and {
            "eta": str(failure.eta),
            "score": _text(failure.score) or "-inf",
            "side": failure.side,
        },
        "mirror_calibrated": analysis.mirror_calibrated,
        "H": {str(point): ends and list(ends) for point, ends in analysis.H.items()},
        "psi": {str(point): ends and list(ends) for point, ends in analysis.psi.items()},
        "excess_error": {str(excess): error for excess, error in analysis.excess_error.items()},
        "closed_forms": forms
        and {"minimiser": _text(forms.minimiser), "H": str(forms.H), "psi": str(forms.psi)},
        "risk_bound": bound and {"c": str(bound.c), "s": str(bound.s), "best": bound.best},
        "recovers_probabilities": analysis.recovers_probabilities,
        "link": _text(analysis.link),
        **analysis.properness.to_json(),
        "kinks": kinks,
        "kink_enclosures": None if enclosures is None else list(map(list, enclosures)),
        "jumps": jumps,
        "lipschitz": _constant_json(analysis.lipschitz),
        "smoothness": _constant_json(analysis.smoothness),
        "symmetric": analysis.symmetric,
        "rests_on": analysis.rests_on,
        "reasons": dict(analysis.reasons),
        "theorems": {name: list(ids) for name, ids in analysis.theorems.items()},
    }
