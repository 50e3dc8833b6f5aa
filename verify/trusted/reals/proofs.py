"""Proof trees, and their JSON.

A proof is `{"version", "forms", "steps"}`. Steps are `[rule, {argument: value}]`, listed depth
first. A form is given by its position in `forms`, where it is a numerator and a denominator,
each a list of `[coefficient, [kind, name or position of the argument, exponent], ...]`.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from verify.trusted.reals.forms import KINDS, Atom, Form
from verify.trusted.reals.polynomials import Polynomial, collect, monomial, ordered
from verify.trusted.reals.signs import ANY

VERSION = 1
_MOST_BITS = 20_000


class ProofTree(NamedTuple):
    """A rule with its arguments, and a proof of each subgoal that it leaves."""

    rule: str
    arguments: dict[str, Any]
    then: list["ProofTree"]


def encode(proof: ProofTree) -> dict[str, Any]:
    positions: dict[Form, int] = {}
    table: list[Any] = []

    def inside(atom: Atom) -> str | int:
        return atom.name if atom.kind in ("var", "pi") else position(atom.argument)

    def position(form: Form) -> int:
        if form not in positions:
            entry = [
                [
                    [str(c), *([a.kind, inside(a), str(q)] for a, q in key)]
                    for key, c in ordered(part)
                ]
                for part in (form.top, form.bottom)
            ]
            positions[form] = len(table)
            table.append(entry)
        return positions[form]

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [cut and [cut[0], str(cut[1])] for cut in value]
        if isinstance(value, frozenset):
            return sorted(value)
        return position(value) if isinstance(value, Form) else value

    steps, pending = [], [proof]
    while pending:
        step = pending.pop()
        steps.append([step.rule, {key: plain(value) for key, value in step.arguments.items()}])
        pending += reversed(step.then)
    return {"version": VERSION, "forms": table, "steps": steps}


def decode(proof: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each rule with its arguments. Malformed JSON raises one of Python's usual errors."""
    if proof["version"] != VERSION:
        raise ValueError(f"its version is not {VERSION}")
    table: list[Form] = []

    def form(position: Any) -> Form:
        return table[int(_member(position, range(len(table))))]

    def atom(kind: Any, inside: Any) -> Atom:
        if _member(kind, KINDS) == "pi":
            return Atom.of("pi")
        return Atom.of(kind, _name(inside) if kind == "var" else form(inside))

    def polynomial(terms: Any) -> Polynomial:
        return collect(
            (
                monomial((atom(kind, inside), _rational(q)) for kind, inside, q in powers),
                fmpq(*_rational(coefficient).as_integer_ratio()),
            )
            for coefficient, *powers in terms
        )

    for top, bottom in proof["forms"]:
        table.append(Form.of(polynomial(top), polynomial(bottom)))
    readers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("form", "point", "factor", "part"), form),
        **dict.fromkeys(("low", "high"), lambda end: None if end is None else form(end)),
        "name": _name,
        "known": lambda known: frozenset(_member(sign, ANY) for sign in known),
        "side": lambda side: _member(side, (-1, 1)),
        "strict": lambda strict: _member(strict, (False, True)),
        "bits": lambda bits: _member(bits, range(32, _MOST_BITS)),
        "cuts": lambda cuts: [c if c is None else (_name(c[0]), _rational(c[1])) for c in cuts],
    }
    for rule, arguments in proof["steps"]:
        yield rule, {key: readers[key](value) for key, value in arguments.items()}


def _member(value: Any, allowed: Any) -> Any:
    if not isinstance(value, int | str) or value not in allowed:
        raise ValueError(f"unexpected value {value!r}")
    return value


def _name(value: Any) -> str:
    if not (isinstance(value, str) and value.isidentifier()):
        raise ValueError(f"{value!r} is not a name")
    return value


def _rational(text: Any) -> Fraction:
    if not re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text):
        raise ValueError(f"{text!r} is not a rational number")
    return Fraction(text)
