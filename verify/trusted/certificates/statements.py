"""Printing a certificate's statement so that it reads as the term that was checked.

A certificate carries its own definitions and axioms. It could call any statement a foundation, or
any predicate `calibrated`, and only a comparison with the built-in ones would tell.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from verify.trusted.kernel.printing import constants, text
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import BINDERS, Sort, Term
from verify.trusted.names import is_plain

_KEYWORDS = {*BINDERS, "true", "false", "not", "and", "or", "if", "then", "else"}
_OPERATORS = {"abs", "max", "min"}
_MARK = re.compile("\0([0-9a-f]{64})")


@dataclass(frozen=True)
class BuiltIn:
    """The fingerprint of each foundation by its id, and those of the definitions by their name."""

    foundations: Mapping[str, str]
    definitions: Mapping[str, Sequence[str]]


@dataclass
class Printed:
    """A statement, with the constants that are not built in. Each has its fingerprint attached."""

    text: str = ""
    names: dict[str, str] = field(default_factory=dict)  # by fingerprint
    definitions: dict[str, str] = field(default_factory=dict)
    misleading: dict[str, str] = field(default_factory=dict)  # names, each with the reason


def printed(statement: Term, built_in: BuiltIn) -> Printed:
    result = Printed()
    own = {
        constant: digest
        for constant in constants(statement)
        if (digest := fingerprint(constant)) not in built_in.definitions.get(constant.name, ())
    }

    def word(name: str, fault: str, *reserved: str) -> str:
        if is_plain(name) and name not in reserved:
            return name
        result.misleading[name] = fault
        return ascii(name)

    def write(named: Term | Sort | str) -> str:
        if isinstance(named, str):
            # The keyword `lambda` is always followed by a name, and a variable never is.
            keywords = _KEYWORDS - {"lambda"} | _OPERATORS
            return word(named, "is a variable, however it reads", *keywords)
        if isinstance(named, Sort) and named.parts:
            return f"({' -> '.join(map(write, named.parts))})"
        if isinstance(named, Sort):
            return word(named.name, "is the name of a sort, however it reads", *_KEYWORDS)
        if named not in own:
            return named.name
        if named.name in built_in.definitions:
            result.misleading[named.name] = (
                "has the name of a built-in definition, but another meaning"
            )
        name = word(named.name, "is one opaque name, however it reads", *_KEYWORDS, *_OPERATORS)
        result.names[own[named]] = named.name
        return f"{name}\0{own[named]}"

    result.text = text(statement, write)
    for constant in own:
        if constant.definition is not None:
            result.definitions[write(constant)] = text(constant.definition, write)
    if statement.op == "constant" and statement.definition is None:
        result.misleading.clear()  # A result that is cited in words, and printed within quotes.
    return result


class Suffixes:
    """Tells apart the constants of a folder that share a name, as p#1 and p#2."""

    def __init__(self, names: Mapping[str, str], built_in: BuiltIn) -> None:
        self._suffix: dict[str, str] = {}
        for name in set(names.values()):
            bearers = sorted(digest for digest in names if names[digest] == name)
            if len(bearers) > 1 or name in built_in.definitions:
                self._suffix |= {digest: f"#{n}" for n, digest in enumerate(bearers, 1)}

    def __call__(self, marked: str) -> str:
        return _MARK.sub(lambda mark: self._suffix.get(mark[1], ""), marked)
