"""Definitions: in full on their own page, and in brief where a page first needs them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from verify.claims.model import Claim
from verify.report import book
from verify.report.latex import Printer, visible
from verify.report.layout import Layout, anchor
from verify.report.markdown import code, math, table
from verify.report.shorthand import BRIEF
from verify.report.statements import display, in_words_only, inline
from verify.report.typesetting import group, rows, unmarked, width
from verify.search.tactics.derived import is_defined, replace
from verify.search.tactics.language import DEFINITIONS
from verify.trusted.kernel.elementary import FUNCTIONS, PI, POWER
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, Term

_LONGEST_IN_A_TABLE, _COLUMN = 84, 50
_ELEMENTARY = {*FUNCTIONS.values(), POWER, PI}
# The names of definitions that every reader knows, and that no page need introduce.
STANDARD: set[str] = set()


def stated(claims: Iterable[Claim]) -> list[Term]:
    """The constants that these statements show, but for the elementary functions."""
    shown = (visible(claim.statement) for claim in claims if not in_words_only(claim))
    return list(dict.fromkeys(c for each in shown for c in each if c not in _ELEMENTARY))


def used(claims: Iterable[Claim]) -> list[Term]:
    """Those that need introducing, each after any that its brief definition shows."""
    found: dict[Term, None] = {}

    def visit(constants: Iterable[Term]) -> None:
        for constant in constants:
            if not (constant in found or constant in _ELEMENTARY or constant.name in STANDARD):
                visit(visible(constant.definition) if _fits_a_table(constant) else ())
                found[constant] = None

    visit(stated(claims))
    return list(found)


def link(constant: Term) -> str:
    return book.link(code(constant.name), anchor(constant.name, "def"))


def glossary(layout: Layout, claim: Claim, known: set[Term]) -> str:
    """A table of the symbols in a statement that are not yet `known`, which they then become."""
    constants = [c for c in used([claim]) if c not in known]
    known.update(constants)

    def row(constant: Term) -> list[str]:
        head, whole = _printed(constant, brief=True)
        words = f"{layout.line(_description(constant))} <sub>{link(constant)}</sub>"
        lines = rows(whole if _fits_a_table(constant) else head, _COLUMN)
        cell = "<br>".join(math(r"\quad " * indent + text) for indent, text in lines)
        return [cell, words.strip()]

    return table(["notation", "meaning"], map(row, constants)) if constants else ""


def entry(layout: Layout, constant: Term, anchored: bool) -> Iterator[str]:
    name = constant.name
    mark = book.anchor(anchor(name, "def")) * anchored
    kind = " (primitive)" * (constant.definition is None)
    yield f"{mark}**{code(name)}**{kind} {layout.prose(_description(constant))}".strip()
    head, whole = _printed(constant, brief=False)
    yield display(whole)
    if name in BRIEF and (short := _printed(constant, brief=True)[0]) != head:
        yield f"With these very letters it is written {inline(short)}."


def _description(constant: Term) -> str:
    return DEFINITIONS[constant].description if constant in DEFINITIONS else ""


@cache
def _fits_a_table(constant: Term) -> bool:
    whole = _printed(constant, brief=True)[1]
    return constant.definition is not None and width(whole) <= _LONGEST_IN_A_TABLE


@cache
def _printed(constant: Term, brief: bool) -> tuple[str, str]:
    """A constant at its parameters; and that, with what it stands for unless it is primitive."""
    parameters = DEFINITIONS[constant].parameters if constant in DEFINITIONS else ()
    body = None if constant.definition is None else constant.unfolded(*parameters)
    terms = [constant(*parameters)] + ([] if body is None else [body])
    printer = Printer(terms, constant if brief else None)
    head = printer.applied(constant, parameters)[0]
    if body is None:
        return head, head
    if body.sort == BOOL:
        return head, group([rf"{head} \;:\Leftrightarrow\; ", printer.show(body)])
    return head, group([f"{head} := ", _spelt_out(printer, head, body)])


def _spelt_out(printer: Printer, head: str, body: Term) -> str:
    """A value without the notation that it defines, as another notion may be written alike."""
    if _glyphs(head) in _glyphs(printed := printer.show(body)):
        for part in reversed(subterms(body)):
            if not part.loose and is_defined(part) and _glyphs(head) in _glyphs(printer.show(part)):
                opened = part.args[0].unfolded(*part.args[1:]) if part.args else part.unfolded()
                return _spelt_out(printer, head, replace(body, part, opened))
        if body.op == "if":
            return printer.by_cases(body)[0]
    return printed


def _glyphs(latex: str) -> str:
    return re.sub(r"\\left|\\right|\\[,;]|[\s{}]|(?<=\\[ngl]e)q", "", unmarked(latex))
