"""Where a theory says what its notions mean, and how to generate values for its variables."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from verify.search.tactics.hints import Hint
from verify.trusted.kernel.terms import Sort, Term

if TYPE_CHECKING:
    from verify.experiments.construction import ValueBuilder

_Function = TypeVar("_Function", bound=Callable[..., Any])
Generator: TypeAlias = "Callable[[ValueBuilder], Any]"


class Meaning(NamedTuple):
    function: Callable[..., Any]
    arity: int
    costly: bool  # its results are remembered during a search


@dataclass
class Model:
    """One interpretation of the theory's language."""

    meanings: dict[Term, Meaning] = field(default_factory=dict)
    elements: dict[Sort, Sequence[Any]] = field(default_factory=dict)  # of each finite sort
    generators: dict[Sort, list[tuple[int, Generator]]] = field(default_factory=dict)
    scenes: list[Callable[[ValueBuilder], None]] = field(default_factory=list)
    confirmations: dict[Term, Callable[..., Iterable[Hint]]] = field(default_factory=dict)


MODEL = Model()


def meaning(constant: Term, *, costly: bool = False) -> Callable[[_Function], _Function]:
    """Decorate the function that computes a constant from its leading arguments.

    It returns a number, a bool, a Grade or a function of the remaining arguments, and raises
    Unsuitable where the definition should be unfolded instead.
    """

    def register(function: _Function) -> _Function:
        arity = len(inspect.signature(function).parameters)
        MODEL.meanings[constant] = Meaning(function, arity, costly)
        return function

    return register


def generator(sort: Sort, *, priority: int = 0) -> Callable[[Generator], Generator]:
    """Decorate a maker of values of a sort. It returns None to leave a variable to the next."""

    def register(function: Generator) -> Generator:
        known = MODEL.generators.setdefault(sort, [])
        known.append((priority, function))
        known.sort(key=lambda pair: (-pair[0], pair[1].__module__, pair[1].__name__))
        return function

    return register


def scene(function: Callable[[ValueBuilder], None]) -> Callable[[ValueBuilder], None]:
    """Decorate a function that may `assign` several variables together, before all the others."""
    MODEL.scenes.append(function)
    MODEL.scenes.sort(key=lambda known: (known.__module__, known.__name__))
    return function


def confirmation(constant: Term) -> Callable[[_Function], _Function]:
    """Decorate a tactic that takes a Disproof and a constant's arguments, and yields facts."""

    def register(function: _Function) -> _Function:
        MODEL.confirmations[constant] = function
        return function

    return register
