"""Finding the built-in claims and a user's own."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from verify.claims.mentions import mentions
from verify.claims.model import Claim
from verify.claims.notes import Misprint, Topic
from verify.claims.sources import import_built_in, import_own, place, python_files
from verify.search.theory import ATTRIBUTE, THEOREMS
from verify.trusted.errors import InputError
from verify.trusted.kernel.terms import Term

_Found = TypeVar("_Found")
_ID = re.compile(r"\w[^\s*?\[\]]{0,199}")
_EXPECTABLE = ("proved", "conditional", "refuted", "tested", "cited")


@dataclass
class Library:
    """Every claim, axiom and foundation that a run can reach, by id."""

    source: Path | None = None
    claims: dict[str, Claim] = field(default_factory=dict)
    mentions: dict[str, list[str]] = field(default_factory=dict)
    # What `all` checks: everything built in or, given a source, all that the user declared.
    own: list[str] = field(default_factory=list)
    # Given a source, the built-in claims: they are checked only as far as the user's own use them.
    on_loan: set[str] = field(default_factory=set)
    # Built-in foundations. One that a user declares is an axiom like any other.
    foundations: set[str] = field(default_factory=set)
    topics: dict[str, Topic] = field(default_factory=dict)
    misprints: list[Misprint] = field(default_factory=list)
    # Why built-in modules did not import. A run that does not need them can go ahead.
    faults: list[str] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        # Proofs are closures, which do not pickle: a spawned worker imports them for itself.
        return discover, (self.source,)

    def add(self, claims: Iterable[Claim]) -> None:
        """Register claims, with all that they mention or link to."""
        waiting = list(claims)
        for claim in waiting:
            _validate(claim)
            if known := self.claims.get(claim.id):
                _require_same(known, claim)
                continue
            named = mentions(claim)
            self.claims[claim.id] = claim
            self.mentions[claim.id] = sorted({str(other.id) for other in named} - {claim.id})
            waiting += [*named, *claim.consequences, *claim.corrected_by]
            waiting += claim.needed_by[:1] if claim.needed_by else ()

    def stated(self, name: str) -> Term | None:
        return self.claims[name].statement if name in self.claims else None

    def is_axiom(self, name: str) -> bool:
        """Whether `name` is taken without proof, as a foundation or as a user's axiom."""
        return self.claims[name].role in ("foundation", "axiom")


def discover(source: Path | None = None) -> Library:
    """The built-in claims, and those in the file or folder `source`."""
    library = Library(source)
    files = [] if source is None else python_files(source)
    for file in python_files(THEOREMS):
        try:
            module = import_built_in(file)
            library.add(getattr(module, ATTRIBUTE, ()))
        except InputError as error:
            if file == THEOREMS / "__init__.py":
                raise
            library.faults.append(str(error))
            continue
        library.add(_held(module, Claim))
        library.topics.update({topic.name: topic for topic in _held(module, Topic)})
        library.misprints += _held(module, Misprint)
    built_in = dict(library.claims)
    library.foundations = {name for name in built_in if built_in[name].role == "foundation"}
    if source is None:
        library.own = list(built_in)
        return library

    library.misprints = []
    declared: list[Claim] = []
    for file in files:
        module = import_own(file, source.resolve() if source.is_dir() else file.parent)
        declared += getattr(module, ATTRIBUTE, ())
        declared += (c for c in _held(module, Claim) if c is not built_in.get(str(c.id)))
        library.topics.update({topic.name: topic for topic in _held(module, Topic)})
    library.add(declared)
    library.own = list(dict.fromkeys(claim.id for claim in declared))
    library.on_loan = built_in.keys() - set(library.own)
    if all(map(library.is_axiom, library.own)):
        raise InputError(f"{source} declares no claims")
    return library


@functools.cache
def built_in() -> Mapping[str, Claim]:
    """The built-in claims by id."""
    return discover().claims


def _held(module: ModuleType, kind: type[_Found]) -> Iterator[_Found]:
    for value in list(vars(module).values()):
        items = value if isinstance(value, tuple | list) else [value]
        yield from (item for item in items if isinstance(item, kind))


def _validate(claim: Claim) -> None:
    if not (isinstance(claim.id, str) and _ID.fullmatch(claim.id) and claim.id.isprintable()):
        fault = (
            f"{claim.id!r} cannot be an id: write up to 200 characters such as 'topic.my-claim', "
            "with no space and none of * ? [ ]"
        )
    elif claim.expected not in _EXPECTABLE:
        fault = f"{claim.id} expects {claim.expected!r}: choose from {', '.join(_EXPECTABLE)}"
    elif not isinstance(claim.source, str):
        fault = f"the source of {claim.id} is not text"
    else:
        return
    raise InputError(f"{place(*claim.location)}: {fault}")


def _require_same(first: Claim, second: Claim) -> None:
    """One declaration may run twice: in a factory, or in a file imported under two names."""
    fields = ("location", "statement", "expected")
    if any(getattr(first, name) != getattr(second, name) for name in fields):
        raise InputError(
            f"duplicate id {first.id}: declared at {place(*first.location)} "
            f"and again at {place(*second.location)}"
        )
