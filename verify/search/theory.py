"""The built-in theory by name, for tactics. Only the modules that hold a name are imported."""

import functools
import importlib
import re
from collections.abc import Iterator
from itertools import chain
from types import ModuleType

from verify.folders import THEOREMS
from verify.search.tactics.hints import Citable
from verify.search.tactics.language import DEFINITIONS
from verify.trusted.kernel.terms import Term

ATTRIBUTE = "__claims__"
"""Where a module keeps the claims that it declared."""


@functools.cache
def theorem(id: str) -> Citable:
    """The built-in claim or foundation with this id. Raises KeyError if there is none."""
    for module in _modules("", id):
        claims: list[Citable] = getattr(module, ATTRIBUTE, [])
        if found := [claim for claim in claims if claim.id == id]:
            return found[0]
    raise KeyError(id)


@functools.cache
def definition(name: str) -> Term:
    """The built-in notion with this name. Raises KeyError if there is none."""
    for module in _modules("(define|primitive)", name):
        for value in vars(module).values():
            if isinstance(value, Term) and value in DEFINITIONS and value.name == name:
                return value
    raise KeyError(name)


def _modules(declarer: str, name: str) -> Iterator[ModuleType]:
    """Those whose text declares the name, and then all, since a name may be computed."""
    declares = re.compile(rf'{declarer}\(\s*"{re.escape(name)}",')
    likely = (
        module
        for module, text in _sources().items()
        if f'"{name}"' in text and declares.search(text)
    )
    yield from map(importlib.import_module, chain(likely, _sources()))


@functools.cache
def _sources() -> dict[str, str]:
    return {
        ".".join(file.relative_to(THEOREMS.parent).with_suffix("").parts): file.read_text("utf-8")
        for file in sorted(THEOREMS.rglob("[!_.]*.py"))
        if "experiments" not in file.relative_to(THEOREMS).parts
    }
