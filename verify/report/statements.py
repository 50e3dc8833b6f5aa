"""A claim's statement as a textbook sets it: the variables and hypotheses, then a display."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from verify.claims.model import Claim
from verify.report import shorthand
from verify.report.latex import Printer
from verify.report.markdown import block, math
from verify.report.templates import RELATION
from verify.report.typesetting import WIDTH, aligned, rows, unmarked, width
from verify.search.tactics.derived import replace
from verify.search.tactics.language import eq
from verify.trusted.kernel.terms import REAL, Term

_LONGEST_IN_A_SENTENCE = 50


def in_words_only(claim: Claim) -> bool:
    return claim.statement.op == "constant" and not claim.statement.name.isidentifier()


@cache
def statement(claim: Claim) -> tuple[str, ...]:
    return tuple(_paragraphs(claim))


def _paragraphs(claim: Claim) -> Iterator[str]:
    terms = [*claim.hypotheses, claim.conclusion]
    if named := shorthand.lettered(terms):
        terms = [replace(term, named[1], named[0]) for term in terms]
    printer = Printer([*terms, *(named or ())[:1], *claim.variables], claim.statement)
    given = list(_flattened(terms[:-1]))
    ranges: dict[str, list[str]] = {}  # what declares a variable, and all that it declares
    for var in claim.variables:
        symbol, guard = printer.show(var), _guard(printer, var, given)
        declared = printer.declare([var])[0] if guard is None else printer.show(guard)
        ranges.setdefault(unmarked(declared).removeprefix(symbol), []).append(symbol)
        given = [hypothesis for hypothesis in given if hypothesis != guard]
    declarations = [inline(", ".join(symbols) + rest) for rest, symbols in ranges.items()]
    opening = f"For all {_listed(declarations)}" if declarations else ""
    hypotheses = printer.conjuncts(given)
    # One with a quantifier or a connective gets its own line, where its scope is plain.
    short = [
        t for t, binds in hypotheses if binds >= RELATION and width(t) < _LONGEST_IN_A_SENTENCE
    ]
    long = [text for text, _ in hypotheses if text not in short]
    condition = f"{opening}, if" if opening else "If"
    if long:
        yield condition
        items = [", ".join(map(inline, short))] * bool(short) + list(map(inline, long))
        yield "- " + ", and\n- ".join(items) + ","
        yield "then"
    elif short:
        yield f"{condition} {_listed(map(inline, short))}, then"
    elif opening:
        yield f"{opening},"
    yield display(printer.show(terms[-1]))
    if named:
        yield f"where {inline(Printer(named[1:], claim.statement).show(eq(*named)))}."


def _guard(printer: Printer, var: Term, hypotheses: list[Term]) -> Term | None:
    """A hypothesis that can stand for the variable's declaration, such as η ∈ [0, 1] or ε > 0."""
    own = [hypothesis for hypothesis in hypotheses if hypothesis.free == var.free]
    # Of several, two bounds read better as a chain, so only membership of a set is taken.
    guards = (guard for guard in own if not own[1:] or guard.op == "apply")
    return next((g for g in guards if var.sort == REAL and printer.restriction(var, g)), None)


def inline(marked: str) -> str:
    """Mathematics within a paragraph, in pieces between which a line may wrap."""
    return " ".join(math(text) for _, text in rows(marked, WIDTH - 4))


def display(marked: str) -> str:
    return block(aligned(rows(marked)), "math")


def _flattened(formulas: Sequence[Term]) -> Iterator[Term]:
    for formula in formulas:
        yield from _flattened(formula.args) if formula.op == "and" else [formula]


def _listed(items: Iterable[str]) -> str:
    *front, last = items
    return f"{', '.join(front)} and {last}" if front else last
