"""The claims that a proof's code names, found without running it.

This only orders the work. What a claim really depends on is read from its Theorem, so a
claim that is missed here, such as one picked out of a list, is still checked.
"""

import dis
import functools
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from types import CodeType, FunctionType, ModuleType

from verify.claims.model import Claim

# How many bits of an instruction's argument lie below the index of its name.
_FLAG_BITS = {"LOAD_GLOBAL": 1, "LOAD_ATTR": int(sys.version_info >= (3, 12)), "LOAD_METHOD": 0}


def mentions(claim: Claim) -> list[Claim]:
    """The parts of `claim`, and the claims named by its proof and by the helpers that it calls."""
    found = dict.fromkeys(claim.parts)
    waiting: list[object] = [claim.proof]
    visited = set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, Claim):
            found[value] = None
        elif isinstance(value, functools.partial):
            waiting += [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, FunctionType) and value not in visited:
            visited.add(value)
            if not (value.__module__ or "").startswith("verify."):
                waiting += _values_named(value)
    return [other for other in found if other is not claim]


def _values_named(function: FunctionType) -> Iterator[object]:
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    scope = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is still empty.
            scope[name] = cell.cell_contents
    for is_global, first, attributes in _dotted_names(function.__code__):
        value = (function.__globals__ if is_global else scope).get(first)
        for attribute in attributes:
            if isinstance(value, Claim | FunctionType):
                break
            if isinstance(value, ModuleType) or hasattr(value, "__dataclass_fields__"):
                value = getattr(value, "__dict__", {}).get(attribute)
        yield value


def loads(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each instruction, with the name that it loads. `dis` would take a third of the discovery."""
    cells = [name for name in code.co_cellvars if name not in code.co_varnames]
    own, high, raw = (*code.co_varnames, *cells, *code.co_freevars), 0, code.co_code
    for op, low in compress(zip(raw[::2], raw[1::2], strict=True), raw[::2]):
        kind, index, high = dis.opname[op], high | low, 0
        if kind == "EXTENDED_ARG":
            high = index << 8
        elif kind in _FLAG_BITS:
            yield kind, code.co_names[index >> _FLAG_BITS[kind]]
        else:
            yield kind, own[index] if kind == "LOAD_DEREF" else ""


@functools.cache
def _dotted_names(code: CodeType) -> list[tuple[bool, str, list[str]]]:
    names: list[tuple[bool, str, list[str]]] = []
    attributes: list[str] = []
    for kind, name in loads(code):
        if kind in ("LOAD_ATTR", "LOAD_METHOD"):
            attributes.append(name)
        else:
            attributes = []
            if name:
                names.append((kind == "LOAD_GLOBAL", name, attributes))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _dotted_names(constant)
    return names
