"""The code for arithmetic, relations and connectives, given the code for their operands."""

import functools
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.experiments import numbers
from verify.experiments.truth import CERTAIN, UNKNOWN, Grade, Undecided, grade_of, meter
from verify.trusted.kernel.terms import BOOL, REAL, Term

Values: TypeAlias = dict[str, Any]  # by the variable's name
Code: TypeAlias = Callable[[Values], Any]

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "/": numbers.divide,
    "abs": abs,
    "max": numbers.greater,
    "min": numbers.lesser,
}
_MOST_BITS = 2**16  # of an exact power


def operation(term: Term, codes: list[Code]) -> Code:
    op, first, last = term.op, codes[0], codes[-1]
    if op == "+":
        return lambda values: first(values) + last(values)
    if op == "-":
        return lambda values: first(values) - last(values)
    if op == "*":
        return lambda values: first(values) * last(values)
    if op in _FUNCTIONS:
        function = _FUNCTIONS[op]
        if len(codes) == 1:
            return lambda values: function(first(values))
        return lambda values: function(first(values), last(values))
    if op == "^":
        exponent = term.exponent
        return lambda values: _raised(first(values), exponent)
    if op == "if":

        def branch(values: Values) -> Any:
            return (codes[1] if _holds(first(values)) else last)(values)

        return unknown_if_undecided(branch) if term.sort == BOOL else branch
    if op in ("not", "neg"):
        return lambda values: -first(values)
    if op == "implies":
        return _connective([lambda values: -first(values), last], 1)
    if op in ("and", "or"):
        return _connective(codes, 1 if op == "or" else -1)
    if term.args[0].sort == BOOL:
        return lambda values: _equivalent(first(values), last(values))
    if term.args[0].sort != REAL:
        return unknown_if_undecided(lambda values: grade_of(first(values) == last(values)))

    def relation(values: Values) -> Grade:
        meter.steps += 1
        try:
            return numbers.compare(op, first(values), last(values))
        except Undecided:
            return UNKNOWN

    return relation


def _raised(base: Any, exponent: int) -> Any:
    if type(base) is fmpq and base.height_bits() * exponent > _MOST_BITS:
        base = arb(base)
    # Arb's power of a ball that holds 0 is not a number.
    return (
        functools.reduce(operator.mul, [base] * exponent) if type(base) is arb else base**exponent
    )


def _holds(condition: Grade) -> bool:
    if not condition:
        raise Undecided
    meter.estimated |= abs(condition) < CERTAIN
    return condition > 0


def _equivalent(left: Grade, right: Grade) -> Grade:
    return min(abs(left), abs(right)) * (1 if left * right > 0 else -1)


def _connective(codes: list[Code], side: int) -> Code:
    """The greatest grade, or for side = −1 the least."""

    def code(values: Values) -> Grade:
        best = -CERTAIN
        for part in codes:
            if (grade := side * part(values)) > best and (best := grade) == CERTAIN:
                break
        return side * best

    return code


def unknown_if_undecided(code: Code) -> Code:
    def guarded(values: Values) -> Any:
        try:
            return code(values)
        except Undecided:
            return UNKNOWN

    return guarded
