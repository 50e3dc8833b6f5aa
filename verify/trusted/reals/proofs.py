"""The JSON of a proof.

A proof is `{"version", "forms", "steps"}`. Steps are `[rule, {argument: value}]`, listed depth
first. A form is given by its position in `forms`, where it is a numerator and a denominator,
each a list of `[coefficient, [kind, name or position of the argument, exponent], ...]`.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal, NamedTuple, cast

from flint import fmpq

from verify.trusted.reals.forms import KINDS, Atom, Form
from verify.trusted.reals.polynomials import Polynomial, collect, monomial
from verify.trusted.schema import Index, call, read

VERSION = 1
_Terms = tuple[tuple[object, ...], ...]
_Name = Annotated[str, str.isidentifier]
_PLAIN_ARGUMENTS: dict[str, object] = {
    "name": _Name,
    "side": Literal[-1, 1],
    "strict": bool,
    "bits": Annotated[int, lambda bits: 32 <= bits < 20_000],
    "cuts": tuple[tuple[_Name, Fraction] | None, ...],
}


class _Proof(NamedTuple):
    version: Literal[1]
    forms: tuple[tuple[_Terms, _Terms], ...]
    steps: tuple[tuple[str, dict[str, object]], ...]


def decode(data: object) -> Iterator[tuple[str, dict[str, object]]]:
    """Each rule with its arguments. Malformed JSON raises Rejected, or one of `MALFORMED`."""
    proof = call(_Proof, data)
    table: list[Form] = []

    def form(position: object) -> Form:
        return table[read(Index, position)]

    def power(entry: object) -> tuple[Atom, Fraction]:
        kind, inside, exponent = read(tuple[str, object, Fraction], entry)
        if kind not in KINDS:
            raise ValueError(f"{kind!r} is no kind of atom")
        argument = "" if kind == "pi" else read(_Name, inside) if kind == "var" else form(inside)
        return Atom.of(kind, argument), exponent

    def polynomial(terms: _Terms) -> Polynomial:
        return collect(
            (monomial(map(power, powers)), fmpq(*read(Fraction, coefficient).as_integer_ratio()))
            for coefficient, *powers in terms
        )

    for top, bottom in proof.forms:
        table.append(Form.of(polynomial(top), polynomial(bottom)))
    readers: dict[str, Callable[[object], object]] = {
        **dict.fromkeys(("form", "point", "factor", "part"), form),
        **dict.fromkeys(("low", "high"), lambda end: None if end is None else form(end)),
        **{name: partial(read, cast(type, kind)) for name, kind in _PLAIN_ARGUMENTS.items()},
        "known": lambda known: frozenset(read(tuple[Literal[-1, 0, 1], ...], known)),
    }
    for rule, arguments in proof.steps:
        yield rule, {key: readers[key](value) for key, value in arguments.items()}
