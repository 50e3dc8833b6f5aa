"""Reading a certificate's JSON into types that cannot hold an invalid shape.

A rule's annotations say what its fields must be, and `call` lets nothing else reach it.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from verify.trusted.errors import MALFORMED, Rejected
from verify.trusted.expr import Expr, from_json

_Value = TypeVar("_Value")
_Reader = Callable[[object], object]


@contextmanager
def reading(subject: str) -> Iterator[None]:
    """Within this block, data of the wrong shape is Rejected."""
    try:
        yield
    except MALFORMED as error:
        raise Rejected(f"malformed {subject}: {error}") from None


def call(rule: Callable[..., _Value], fields: object, *given: object) -> _Value:
    """Apply a function or a class to `given`, and then to the fields named as its parameters."""
    if not isinstance(fields, dict):
        raise Rejected("malformed certificate: fields are needed in place of a value")
    arguments = {}
    for name, reader, optional in _parameters(rule, len(given)):
        if name in fields:
            with reading(f"field `{name}`"):
                arguments[name] = reader(fields[name])
        elif not optional:
            raise Rejected(f"malformed certificate: the field `{name}` is missing")
    return rule(*given, **arguments)


def read(kind: type[_Value], data: object) -> _Value:
    """The data as a value of this type. Anything else raises one of `MALFORMED`, or Rejected."""
    return cast(_Value, _reader(cast(object, kind))(data))


@cache
def _parameters(rule: Callable[..., object], skipped: int) -> list[tuple[str, _Reader, bool]]:
    hints = get_type_hints(rule, include_extras=True)
    own = list(inspect.signature(rule).parameters.values())[skipped:]
    return [(p.name, _reader(hints[p.name]), p.default is not p.empty) for p in own]


@cache
def _reader(kind: object) -> _Reader:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return lambda data: _only(data, any(type(data) is type(p) and data == p for p in parts))
    if origin is Annotated:  # A type, and a test that its values must pass.
        return lambda data: _only(value := _reader(parts[0])(data), parts[1](value))
    if origin in (Union, UnionType):
        return lambda data: _first(list(map(_reader, parts)), data)
    if origin is tuple:
        return lambda data: _tuple(parts, data)
    if kind in (bool, int, str, NoneType) or origin is dict:
        return lambda data: _only(data, type(data) is (origin or kind))
    plain: dict[object, _Reader] = {object: lambda data: data, Expr: from_json, Fraction: _rational}
    return plain.get(kind) or (lambda data: call(cast(type, kind), data))


def _only(value: object, valid: bool) -> object:
    if not valid:
        raise ValueError(f"{value!r:.60} does not belong there")
    return value


def _first(readers: list[_Reader], data: object) -> object:
    for reader in readers:
        with suppress(Rejected, *MALFORMED):
            return reader(data)
    return readers[0](data)


def _tuple(parts: tuple[object, ...], data: object) -> object:
    items = cast(list[object], _only(data, isinstance(data, list | tuple)))
    if parts[-1] is ...:
        return tuple(map(_reader(parts[0]), items))
    return tuple(_reader(part)(item) for part, item in zip(parts, items, strict=True))


def _rational(data: object) -> Fraction:
    _only(data, isinstance(data, str) and bool(re.fullmatch(r"-?[0-9]+(/[0-9]+)?", data)))
    return Fraction(str(data))


Index = Annotated[int, lambda number: number >= 0]
