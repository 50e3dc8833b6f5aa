"""The lines of a proof's outline as text and as LaTeX."""

from verify.claims.results import Step, Value
from verify.kernel.printing import open_binder
from verify.kernel.terms import Term, variable
from verify.report import latex
from verify.tactics.proof import Line


def value(name: str, term: Term) -> Value:
    """One variable of a counterexample. A function is shown at its argument: φ(α) = …"""
    left, right = variable(name, term.sort), term
    while right.op == "lambda":
        var, right = open_binder(right)
        left = left(var)
    return Value(name, str(term), f"{latex.formula(left)} = {latex.formula(right)}")


def step(line: Line) -> Step:
    """A line's LaTeX comes in pieces, one a row, between which a page may wrap."""
    terms = () if line.verb == "counterexample" else line.terms
    texts = [", ".join(map(str, terms))] if terms else []
    pieces = [r",\; ".join(map(latex.formula, terms))] if terms else []
    if line.formula is not None:
        if terms:
            texts.append("with")
            pieces[0] += r"\text{ with}"
        texts.append(str(line.formula))
        pieces += [text for _, text in latex.rows(line.formula)]
    return Step(line.depth, line.verb, " ".join(texts), "\n".join(pieces), line.cites)
