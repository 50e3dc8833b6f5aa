"""Finding the built-in claims and a user's own."""

import functools
import re
from collections import UserDict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from verify.cache import Cache, release_key
from verify.claims.mentions import mentions
from verify.claims.model import Claim, Experiment, Role
from verify.claims.notes import Misprint, Topic
from verify.claims.registry import ATTACHED
from verify.claims.sources import import_built_in, import_own, place, python_files
from verify.folders import THEOREMS
from verify.search.theory import ATTRIBUTE
from verify.trusted.errors import InputError
from verify.trusted.kernel.terms import Term

_Found = TypeVar("_Found")
_ID = re.compile(r"\w[^\s*?\[\]]{0,199}")
_EXPECTABLE = ("proved", "conditional", "refuted", "tested", "cited")


@dataclass
class Library:
    """Every claim, axiom and foundation that a run can reach, by id."""

    source: Path | None = None
    claims: MutableMapping[str, Claim] = field(default_factory=dict)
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
    modules: dict[str, str] = field(default_factory=dict)  # that declare the built-in claims
    # The experiments that files attached to the claims of other files, by id.
    attached: dict[str, list[Experiment]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        # Proofs are closures, which do not pickle: a spawned worker imports them for itself.
        return discover, (self.source,)

    def add(self, claims: Iterable[Claim]) -> None:
        """Register claims, with all that they mention or link to."""
        waiting = list(claims)
        for claim in waiting:
            _validate(claim)
            if claim.id in self.claims:
                _require_same(self.claims[claim.id], claim)
                continue
            named = mentions(claim)
            self.claims[claim.id] = claim
            self.mentions[claim.id] = sorted({str(other.id) for other in named} - {claim.id})
            waiting += [*named, *claim.consequences, *claim.corrected_by]
            waiting += claim.needed_by[:1] if claim.needed_by else ()

    def read(self, module: ModuleType) -> None:
        """Take in what a module holds beside its claims."""
        self.topics.update({topic.name: topic for topic in _held(module, Topic)})
        for claim, experiment in getattr(module, ATTACHED, ()):
            self.attached.setdefault(claim.id, []).append(experiment)

    def experiments(self, name: str) -> list[Experiment]:
        return [*self.claims[name].experiments, *self.attached.get(name, ())]

    def stated(self, name: str) -> Term | None:
        return self.claims[name].statement if name in self.claims else None

    def is_axiom(self, name: str) -> bool:
        """Whether `name` is taken without proof, as a foundation or as a user's axiom."""
        return self.claims[name].role in ("foundation", "axiom")


class _OnDemand(UserDict[str, Claim]):
    """Claims by id. The module of a built-in one is imported when that is first asked for."""

    def __init__(self, index: Mapping[str, tuple[str, Role, list[str]]]) -> None:
        super().__init__()
        self._index = index

    def __missing__(self, name: str) -> Claim:
        module, role, _ = self._index[name]
        claim: Claim = next(c for c in getattr(import_module(module), ATTRIBUTE) if c.id == name)
        claim.role = role  # which `together` may set from a module that is not imported
        self.data[name] = claim
        return claim

    def __contains__(self, name: object) -> bool:
        return name in self._index or name in self.data

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._index, *self.data]))

    def __len__(self) -> int:
        return len(self._index.keys() | self.data.keys())


def discover(source: Path | None = None, cache: Cache | None = None) -> Library:
    """The built-in claims, and those in the file or folder `source`.

    Given a cache, built-in claims are imported only as they are needed, and without experiments.
    """
    files = [] if source is None else python_files(source)
    library = _theory() if cache is None else _theory_on_demand(cache)
    if source is None:
        return library

    built_in = set(library.claims)
    library.source, library.misprints = source, []
    declared: list[Claim] = []
    for file in files:
        module = import_own(file, source.resolve() if source.is_dir() else file.parent)
        declared += getattr(module, ATTRIBUTE, ())
        declared += (
            claim
            for claim in _held(module, Claim)
            if str(claim.id) not in built_in or claim is not library.claims[claim.id]
        )
        library.read(module)
    library.add(declared)
    library.own = list(dict.fromkeys(claim.id for claim in declared))
    library.on_loan = built_in - set(library.own)
    if all(map(library.is_axiom, library.own)):
        raise InputError(f"{source} declares no claims")
    return library


def _theory() -> Library:
    library = Library()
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
        library.read(module)
        library.misprints += _held(module, Misprint)
        library.modules |= {claim.id: module.__name__ for claim in getattr(module, ATTRIBUTE, ())}
    library.own = list(library.claims)
    library.foundations = {n for n in library.own if library.claims[n].role == "foundation"}
    return library


def _theory_on_demand(cache: Cache) -> Library:
    if (index := cache.get("index", release_key())) is None:
        whole = _theory()
        if not whole.faults:
            index = {
                n: (whole.modules[n], whole.claims[n].role, whole.mentions[n]) for n in whole.own
            }
            cache.put("index", release_key(), index)
        return whole
    import_built_in(THEOREMS / "__init__.py")
    library = Library(claims=_OnDemand(index), own=list(index))
    library.mentions = {name: named for name, (_, _, named) in index.items()}
    library.foundations = {name for name, (_, role, _) in index.items() if role == "foundation"}
    library.read(import_built_in(THEOREMS / "contents.py"))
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
