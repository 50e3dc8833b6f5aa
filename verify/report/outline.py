"""The lines of a proof's outline as text and as LaTeX."""

from collections.abc import Sequence

from verify.claims.model import Claim
from verify.claims.results import OutlineStep, Value
from verify.report import latex
from verify.report.gist import gist
from verify.report.typesetting import WIDTH, one_line, rows
from verify.search.tactics.language import eq
from verify.search.tactics.proof import ProofLine
from verify.trusted.kernel.printing import bound_name
from verify.trusted.kernel.terms import Term, variable


def value(name: str, term: Term) -> Value:
    """One variable of a counterexample. A function is shown at its argument: φ(α) = …"""
    left, right = variable(name, term.sort), term
    if term.op == "choice" and term.args[0].op == "true":
        return Value(name, str(term), rf"\text{{any }} {latex.formula(left)}")
    if term == left:
        return Value(name, str(term), rf"{latex.formula(left)} \text{{ as in the disproof}}")
    head, *args = term.args if term.op == "apply" else [term]
    if term.sort.parts and head.op == "constant" and head.definition is not None:
        right = head.unfolded(*args)  # No statement on the page need have introduced it.
    while right.op == "lambda":
        var = variable(bound_name(right), right.bound_sort)
        if any(text == var.name for text, _ in left.free):
            break
        left, right = left(var), right(var)
    return Value(name, str(term), latex.formula(eq(left, right)))


def steps(lines: Sequence[ProofLine], claim: Claim, typeset: bool) -> tuple[OutlineStep, ...]:
    """Every line as text, and as LaTeX if asked. Those that carry the proof have shorthand too."""
    told = gist(lines, claim)
    return tuple(
        OutlineStep(
            line.depth,
            line.verb,
            _text(line),
            _latex(line, None) if typeset else "",
            line.cites,
            _latex(told[number], claim.statement) if number in told else "",
        )
        for number, line in enumerate(lines)
    )


def _named(line: ProofLine) -> tuple[Term, ...]:
    return () if line.verb == "counterexample" else line.terms


def _text(line: ProofLine) -> str:
    formula = "" if line.formula is None else str(line.formula)
    return " with ".join(filter(None, [", ".join(map(str, _named(line))), formula])) or line.words


def _latex(line: ProofLine, within: Term | None) -> str:
    """It comes in pieces, one a row, between which a page may wrap."""
    terms = _named(line)
    printer = latex.Printer(terms if line.formula is None else [*terms, line.formula], within)
    pieces = [one_line(r",\; ".join(map(printer.show, terms)))] if terms else []
    if line.formula is not None:
        if terms:
            pieces[0] += r"\text{ with}"
        pieces += [text for _, text in rows(printer.show(line.formula), WIDTH - 8)]
    return "\n".join(pieces)
