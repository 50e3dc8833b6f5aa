"""Fingerprints of the built-in foundations and definitions, so that replay needs no `theorems`.

A certificate carries its own definitions and axioms. It could call any statement a foundation,
or any predicate `calibrated`, and only a comparison with these would tell.
"""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify.trusted.kernel.printing import constants, open_binder, subterms
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import BINDERS, Sort, Term

FILE = Path(__file__).with_name("shipped.json")
_KEYWORDS = {*BINDERS, "true", "false", "not", "and", "or", "if", "then", "else"}
_OPERATORS = {"abs", "max", "min"}


@functools.cache
def table() -> dict[str, Any]:
    """`foundations`: a fingerprint by id. `definitions`: the fingerprints that go by each name."""
    return dict(json.loads(FILE.read_bytes()))


@functools.cache
def is_shipped(constant: Term) -> bool:
    return fingerprint(constant) in table()["definitions"].get(constant.data[0], ())


def misleading_names(statement: Term) -> Iterator[tuple[str, str]]:
    """The names that could make the printed statement say something else, each with the reason."""
    used = constants(statement)
    names = [constant.data[0] for constant in used]
    for constant in used:
        name = constant.data[0]
        if is_shipped(constant):
            continue
        if name in table()["definitions"]:
            yield name, "has the name of a built-in definition, but another meaning"
        elif not _is_plain(name) or name in _OPERATORS:
            yield name, "is one opaque name, however it reads"
        elif names.count(name) > 1:
            yield name, "is the name of two different definitions"
    for term in (
        statement,
        *(c.data[2] for c in used if c.data[2] is not None and not is_shipped(c)),
    ):
        for binder in (part for part in subterms(term) if part.op in BINDERS):
            var = open_binder(binder)[0].data[0]
            # The keyword `lambda` is always followed by a name, and a variable never is.
            if not (_is_plain(var) or var == "lambda") or (var in _OPERATORS and binder.data.parts):
                yield var, "is a variable, however it reads"
            for name in _sort_names(binder.data):
                if not _is_plain(name):
                    yield name, "is the name of a sort, however it reads"


def _is_plain(name: str) -> bool:
    # Outside ASCII there are look-alikes of every letter; Greek is the field's own alphabet.
    letters = all(char.isascii() or char in "αβγδεζηθλμξπστφχψωΓΔΘΛΞΠΣΦΨΩℓ" for char in name)
    return letters and name.rstrip("'").isidentifier() and name not in _KEYWORDS


def _sort_names(sort: Sort) -> list[str]:
    return (
        [name for part in sort.parts for name in _sort_names(part)] if sort.parts else [sort.name]
    )
