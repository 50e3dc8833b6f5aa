"""Write a Theorem's steps as JSON, and make the Theorem again from them with the rules alone.

Terms and steps stand in tables, and refer only to earlier rows.
"""

import hashlib
import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

from verify.trusted.errors import MALFORMED, Rejected
from verify.trusted.kernel.rules import RULES, Theorem
from verify.trusted.kernel.terms import BINDERS, Sort, Term, function

_Row = TypeVar("_Row")


def _dump_sort(sort: Sort) -> Any:
    return [_dump_sort(part) for part in sort.parts] if sort.parts else sort.name


def _load_sort(data: Any) -> Sort:
    if isinstance(data, str):
        return Sort(data)
    domain, values = data
    return function(_load_sort(domain), _load_sort(values))


def _row(table: Sequence[_Row], index: Any) -> _Row:
    if type(index) is not int or not 0 <= index < len(table):
        raise Rejected(f"{index!r} does not refer to an earlier row")
    return table[index]


class _TermTable:
    def __init__(self, hints: bool = True) -> None:
        self.rows: list[list[Any]] = []
        self._hints = hints
        self._index: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        if term not in self._index:
            data = term.data
            if term.op == "number":
                data = [str(data.numerator), str(data.denominator)]
            elif term.op in BINDERS:
                data = [term.hint if self._hints else "", _dump_sort(data)]
            elif term.op in ("variable", "bound", "constant"):
                bodies = [self.add(body) for body in data[2:] if body is not None]
                data = [data[0], _dump_sort(data[1]), *bodies]
            row = [term.op, [self.add(arg) for arg in term.args], data]
            self._index[term] = len(self.rows)
            self.rows.append(row)
        return self._index[term]


def _load_terms(rows: Any) -> list[Term]:
    terms: list[Term] = []
    for op, args, data in rows:
        hint = ""
        if op == "number":
            data = Fraction(int(data[0], 10), int(data[1], 10))
        elif op in BINDERS:
            hint, data = str(data[0]), _load_sort(data[1])
        elif op == "bound":
            data = (data[0], _load_sort(data[1]))
        elif op == "variable":
            data = (str(data[0]), _load_sort(data[1]))
        elif op == "constant":
            data = (str(data[0]), _load_sort(data[1]), _row(terms, data[2]) if data[2:] else None)
        terms.append(Term(op, tuple(_row(terms, arg) for arg in args), data, hint))
    return terms


def dump_term(term: Term) -> list[list[Any]]:
    table = _TermTable()
    table.add(term)
    return table.rows


def load_term(rows: Any) -> Term:
    try:
        return _load_terms(rows)[-1]
    except MALFORMED as error:
        raise Rejected(f"malformed term: {error}") from None


def fingerprint(term: Term) -> str:
    """A digest of a term's meaning: it covers its definitions, and no bound variable's name."""
    table = _TermTable(hints=False)
    table.add(term)
    return hashlib.sha256(json.dumps(table.rows).encode()).hexdigest()


def dump_theorem(theorem: Theorem) -> dict[str, Any]:
    table = _TermTable()
    table.add(theorem.formula)  # first, so that it keeps the names of its bound variables
    steps: list[list[Any]] = []
    index: dict[Theorem, int] = {}

    def reference(given: Any) -> Any:
        if isinstance(given, Theorem):
            return {"step": index[given]}
        return {"term": table.add(given)} if isinstance(given, Term) else given

    waiting = [theorem]
    while waiting:
        current = waiting[-1]
        missing = [x for x in current.inputs if isinstance(x, Theorem) and x not in index]
        if missing:
            waiting.extend(missing)
        elif waiting.pop() not in index:
            index[current] = len(steps)
            steps.append([current.rule, *map(reference, current.inputs)])
    return {"terms": table.rows, "steps": steps}


def load_theorem(record: Any) -> Theorem:
    """Run every step again. What the result assumes and cites is for the caller to judge."""
    try:
        terms = _load_terms(record["terms"])
        theorems: list[Theorem] = []

        def resolve(given: Any) -> Any:
            if isinstance(given, str):
                return given
            return _row(terms, given["term"]) if "term" in given else _row(theorems, given["step"])

        for rule, *inputs in record["steps"]:
            theorems.append(RULES[rule](*map(resolve, inputs)))
        return theorems[-1]
    except MALFORMED as error:
        raise Rejected(f"malformed proof: {error!r}") from None
