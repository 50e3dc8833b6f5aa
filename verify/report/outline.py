"""The lines of a proof's outline as text and as LaTeX."""

from verify.claims.results import OutlineStep, Value
from verify.report import latex
from verify.report.typesetting import WIDTH, one_line, rows
from verify.search.tactics.language import eq
from verify.search.tactics.proof import ProofLine
from verify.trusted.kernel.terms import Term, open_binder, variable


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
        var, body = open_binder(right)
        if any(text == var.name for text, _ in left.free):
            break
        left, right = left(var), body
    return Value(name, str(term), latex.formula(eq(left, right)))


def step(line: ProofLine) -> OutlineStep:
    """A line's LaTeX comes in pieces, one a row, between which a page may wrap."""
    if line.verb == "idea":
        return OutlineStep(line.depth, line.verb, line.words, "", ())
    terms = () if line.verb == "counterexample" else line.terms
    printer = latex.Printer(terms if line.formula is None else [*terms, line.formula])
    texts = [", ".join(map(str, terms))] if terms else []
    pieces = [one_line(r",\; ".join(map(printer.show, terms)))] if terms else []
    if line.formula is not None:
        if terms:
            texts.append("with")
            pieces[0] += r"\text{ with}"
        texts.append(str(line.formula))
        pieces += [text for _, text in rows(printer.show(line.formula), WIDTH - 8)]
    return OutlineStep(line.depth, line.verb, " ".join(texts), "\n".join(pieces), line.cites)
