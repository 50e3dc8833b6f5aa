"""Make a Theorem again from the JSON of its steps, with the rules alone.

Terms and steps stand in tables, and refer only to earlier rows.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from verify.trusted.kernel.rules import RULES, Theorem
from verify.trusted.kernel.terms import BINDERS, Sort, Term, function
from verify.trusted.schema import Index, call, read, reading


class _Record(NamedTuple):
    terms: tuple[tuple[str, tuple[Index, ...], object], ...]
    steps: tuple[tuple[object, ...], ...]


def _dump_sort(sort: Sort) -> object:
    return [_dump_sort(part) for part in sort.parts] if sort.parts else sort.name


def _load_sort(data: object) -> Sort:
    if isinstance(data, str):
        return Sort(data)
    return function(*map(_load_sort, read(tuple[object, object], data)))


class TermTable:
    def __init__(self, hints: bool = True) -> None:
        self.rows: list[object] = []
        self._hints = hints
        self._index: dict[int, int] = {}

    def add(self, term: Term) -> int:
        if term.key not in self._index:
            data = term.data
            if term.op == "number":
                data = [str(term.value.numerator), str(term.value.denominator)]
            elif term.op in BINDERS:
                data = [term.hint if self._hints else "", _dump_sort(term.bound_sort)]
            elif term.op in ("variable", "bound", "constant"):
                bodies = [] if term.definition is None else [self.add(term.definition)]
                label = term.index if term.op == "bound" else term.name
                data = [label, _dump_sort(term.sort), *bodies]
            row = [term.op, list(map(self.add, term.args)), data]
            self._index[term.key] = len(self.rows)
            self.rows.append(row)
        return self._index[term.key]


def fingerprint(term: Term) -> str:
    """A digest of a term's meaning: it covers its definitions, and no bound variable's name."""
    table = TermTable(hints=False)
    table.add(term)
    return hashlib.sha256(json.dumps(table.rows, check_circular=False).encode()).hexdigest()


def _load_term(op: str, args: tuple[int, ...], data: object, terms: list[Term]) -> Term:
    hint = ""
    if op == "number":
        data = Fraction(*(int(digits, 10) for digits in read(tuple[str, str], data)))
    elif op in (*BINDERS, "bound", "variable", "constant"):
        label, sort, *rest = read(tuple[object, ...], data)
        body: list[Term | None] = [terms[read(Index, row)] for row in rest]
        body = body or [None] * (op == "constant")
        hint = read(str, label) if op in BINDERS else ""
        data = _load_sort(sort) if op in BINDERS else (label, _load_sort(sort), *body)
    return Term(op, tuple(terms[arg] for arg in args), data, hint)


def load_theorem(data: object, rules: Mapping[str, Callable[..., Theorem]] = RULES) -> Theorem:
    """Run every step again. What the result assumes and cites is for the caller to judge."""
    terms: list[Term] = []
    theorems: list[Theorem] = []

    def resolve(given: object) -> object:
        if isinstance(given, str):
            return given
        ((table, row),) = read(dict[str, object], given).items()
        return terms[read(Index, row)] if table == "term" else theorems[read(Index, row)]

    with reading("proof"):
        record = call(_Record, data)
        for row in record.terms:
            terms.append(_load_term(*row, terms))
        for rule, *inputs in record.steps:
            theorems.append(rules[read(str, rule)](*map(resolve, inputs)))
        return theorems[-1]
