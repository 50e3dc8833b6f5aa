"""An immutable expression tree that never rewrites itself, so a formula is judged as typed.

A *term* denotes a partial real function of its variables, and a *condition* a partial truth
value. A node is undefined wherever an argument is, and also:

- `a / b` where b = 0, `log(a)` where a <= 0, and `sqrt(a)` where a < 0.
- `a ** n`, when the exponent is rational arithmetic with an integer value, where a = 0 and n < 0
  (so `0 ** 0` is 1). With any other exponent, `a ** b` is defined where a > 0, and where a = 0
  and b > 0, with value 0.

Three nodes are lazy, and read their arguments from the left. `piecewise` takes the value of the
first branch whose condition holds, needs only that value and the conditions up to it, and is
undefined if none holds. `and` stops at the first false argument, and `or` at the first true one.

| `op` | `args` | |
|---|---|---|
| `num`, `var`, `pi` | none | `value` is a Fraction, `name` the variable's name; e is `exp(1)` |
| `add sub mul div pow` | two terms | |
| `neg abs exp log sqrt tanh cosh sinh atan erf sin cos` | one term | |
| `max min` | two or more terms | |
| `piecewise` | value, condition, value, condition, ... | see `branches` |
| `lt le gt ge eq ne` | two terms | conditions |
| `and or`, `not`, `true false` | two or more conditions, one, none | conditions |
| `score` | none | `f[name]`, where `name` is `y` or a bound index |
| `sum_all sum_others max_all max_others` | one term | over index `name`; `others` omits `y` |
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, TypeAlias

from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr_text import to_text
from verify.trusted.names import confusion

FUNCTIONS = ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "atan", "erf", "sin", "cos", "abs")
RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
CONNECTIVES = ("and", "or", "not", "true", "false")
REDUCTIONS = ("sum_all", "sum_others", "max_all", "max_others")
MAX_BITS = 14_000
"""The largest numerator or denominator that rational arithmetic may reach: over 4,000 digits."""

_ARITY = {
    **dict.fromkeys(("num", "var", "pi", "true", "false", "score"), 0),
    **dict.fromkeys((*FUNCTIONS, *REDUCTIONS, "neg", "not"), 1),
    **dict.fromkeys((*RELATIONS, "add", "sub", "mul", "div", "pow"), 2),
}
_VARIADIC = ("max", "min", "and", "or", "piecewise")
_RESERVED = {
    *(*FUNCTIONS, *CONNECTIVES, "pi", "π", "Pi", "e", "E", "True", "False", "if", "else"),
    *("Abs", "Max", "Min", "Sum", "Piecewise"),
}
_CONDITIONS = frozenset(RELATIONS + CONNECTIVES)
_NAMED = ("var", "score", *REDUCTIONS)

Like: TypeAlias = "Expr | int | Fraction"


@dataclass(frozen=True, slots=True, repr=False)
class Expr:
    """A term or a condition. `==` compares trees; `<`, `<=`, `>` and `>=` build conditions."""

    # What a notebook shows and what SymPy is given. No verdict needs them, so others supply them.
    views: ClassVar[dict[str, Callable[[Expr], object]]] = {}

    op: str
    args: tuple[Expr, ...] = ()
    value: Fraction = Fraction(0)
    name: str = ""
    variables: frozenset[str] = field(init=False, compare=False)
    _hash: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        op, count = self.op, len(self.args)
        if (count < 2 if op in _VARIADIC else count != _ARITY.get(op)) or (
            op == "piecewise" and count % 2
        ):
            raise InputError(f"`{op}` cannot take {count} arguments")
        if op in _NAMED and not self.name:
            raise InputError(f"`{op}` needs a name")
        names = frozenset([self.name] if op == "var" else ())
        for position, argument in enumerate(self.args):
            wanted = op in CONNECTIVES or (op == "piecewise" and position % 2 == 1)
            if (argument.op in _CONDITIONS) != wanted:
                kinds = ("a number", "a condition")
                raise InputError(f"`{argument}` is {kinds[not wanted]}, not {kinds[wanted]}")
            names = names | argument.variables if names else argument.variables
        number = op == "num" and self.value.as_integer_ratio()
        object.__setattr__(self, "variables", names)
        object.__setattr__(self, "_hash", hash((op, self.args, number, self.name)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        # The cached hash differs between processes, so a copy must compute its own.
        return Expr, (self.op, self.args, self.value, self.name)

    def __bool__(self) -> bool:
        if self.is_condition:
            raise TypeError("a condition has no truth value: join conditions with & and |")
        return True

    def __repr__(self) -> str:
        return to_text(self)

    def _repr_latex_(self) -> object:
        return self.views["latex"](self)

    def _sympy_(self) -> object:
        return self.views["sympy"](self)

    @property
    def is_condition(self) -> bool:
        return self.op in _CONDITIONS

    @property
    def branches(self) -> list[tuple[Expr, Expr]]:
        """The (value, condition) pairs of a `piecewise`."""
        return list(zip(self.args[::2], self.args[1::2], strict=True))

    def with_args(self, *args: Expr) -> Expr:
        return Expr(self.op, args, self.value, self.name)

    def walk(self) -> Iterator[Expr]:
        """Every distinct subtree once, each after its arguments."""
        seen: set[Expr] = set()

        def visit(node: Expr) -> Iterator[Expr]:
            if node not in seen:
                seen.add(node)
                for argument in node.args:
                    yield from visit(argument)
                yield node

        return visit(self)

    def rewrite(self, step: Callable[[Expr], Expr]) -> Expr:
        """Apply `step` to every node, from the leaves up."""
        done: dict[Expr, Expr] = {}
        for node in self.walk():
            args = tuple(done[argument] for argument in node.args)
            done[node] = step(node if args == node.args else node.with_args(*args))
        return done[self]

    def substitute(self, values: Mapping[str, Like]) -> Expr:
        """Replace variables by terms, all at once, and simplify nothing."""
        return self.rewrite(
            lambda node: lift(values.get(node.name, node)) if node.op == "var" else node
        )

    def __add__(self, other: Like) -> Expr:
        return apply("add", self, other)

    def __radd__(self, other: Like) -> Expr:
        return apply("add", other, self)

    def __sub__(self, other: Like) -> Expr:
        return apply("sub", self, other)

    def __rsub__(self, other: Like) -> Expr:
        return apply("sub", other, self)

    def __mul__(self, other: Like) -> Expr:
        return apply("mul", self, other)

    def __rmul__(self, other: Like) -> Expr:
        return apply("mul", other, self)

    def __truediv__(self, other: Like) -> Expr:
        return apply("div", self, other)

    def __rtruediv__(self, other: Like) -> Expr:
        return apply("div", other, self)

    def __pow__(self, other: Like) -> Expr:
        return apply("pow", self, other)

    def __rpow__(self, other: Like) -> Expr:
        return apply("pow", other, self)

    def __neg__(self) -> Expr:
        return apply("neg", self)

    def __abs__(self) -> Expr:
        return apply("abs", self)

    def __lt__(self, other: Like) -> Expr:
        return apply("lt", self, other)

    def __le__(self, other: Like) -> Expr:
        return apply("le", self, other)

    def __gt__(self, other: Like) -> Expr:
        return apply("gt", self, other)

    def __ge__(self, other: Like) -> Expr:
        return apply("ge", self, other)

    def __and__(self, other: Expr) -> Expr:
        return apply("and", self, other)

    def __or__(self, other: Expr) -> Expr:
        return apply("or", self, other)

    def __invert__(self) -> Expr:
        return apply("not", self)


def num(value: int | Fraction) -> Expr:
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise InputError(f"{value!r} is not exact: use an int or a Fraction")
    return Expr("num", value=Fraction(value))


def var(name: str) -> Expr:
    return Expr("var", name=name)


def lift(value: Like) -> Expr:
    return value if isinstance(value, Expr) else num(value)


def apply(op: str, *args: Like) -> Expr:
    """The node `op` on these arguments, such as `apply("tanh", x)` or `apply("eq", a, b)`."""
    return Expr(op, tuple(lift(argument) for argument in args))


def exp(argument: Like) -> Expr:
    return apply("exp", argument)


def log(argument: Like) -> Expr:
    return apply("log", argument)


def sqrt(argument: Like) -> Expr:
    return apply("sqrt", argument)


def piecewise(*branches: tuple[Like, Expr]) -> Expr:
    return apply("piecewise", *(part for branch in branches for part in branch))


def all_of(*conditions: Expr) -> Expr:
    """The conjunction of any number of conditions."""
    if len(conditions) > 1:
        return Expr("and", conditions)
    return conditions[0] if conditions else TRUE


PI, TRUE, FALSE = Expr("pi"), Expr("true"), Expr("false")
ZERO, ONE = num(0), num(1)


def rational_value(term: Expr) -> Fraction | None:
    """The value of a term made of numbers, + - * / and integer powers, if it is defined."""
    if term.op == "num":
        _refuse_above(_bits(term.value))
        return term.value
    if term.variables or term.op not in ("add", "sub", "mul", "div", "pow", "neg"):
        return None
    values = [value for argument in term.args if (value := rational_value(argument)) is not None]
    if len(values) < len(term.args):
        return None
    a, b = values[0], values[-1]
    if term.op == "pow":
        if b.denominator != 1 or (a == 0 and b < 0):
            return None
        _refuse_above(abs(b) * (_bits(a) - 1))
        result = a ** int(b)
    elif term.op == "div":
        if b == 0:
            return None
        result = a / b
    else:
        result = {"add": a + b, "sub": a - b, "mul": a * b, "neg": -a}[term.op]
    _refuse_above(_bits(result))
    return result


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _refuse_above(bits: int | Fraction) -> None:
    if bits > MAX_BITS:
        raise InputError("a number is too large: the limit is about 4,000 digits")


def to_json(node: Expr) -> object:
    """Plain JSON: `"1/3"`, `["var", "x"]`, `["add", a, b]`, `["sum_all", "j", body]`."""
    if node.op == "num":
        return str(node.value)
    name = [node.name] if node.op in _NAMED else []
    return [node.op, *name, *(to_json(argument) for argument in node.args)]


def from_json(data: object) -> Expr:
    """The inverse of `to_json`. Anything else is rejected, as it may come from a certificate."""
    try:
        return legible(_from_json(data))
    except (ValueError, TypeError, LookupError, ZeroDivisionError, RecursionError) as error:
        raise Rejected(f"malformed formula: {error}") from None


def legible(*formulas: Expr) -> Expr:
    """The first formula, if no name in any of them would be misread when they are printed."""
    names = {node.name for formula in formulas for node in formula.walk() if node.name}
    if fault := confusion(names, _RESERVED):
        raise Rejected(fault)
    return formulas[0]


def _from_json(data: object) -> Expr:
    if isinstance(data, str) and re.fullmatch(r"-?[0-9]+(/[0-9]+)?", data):
        return num(Fraction(data))
    if not isinstance(data, list) or data[0] == "num":
        raise ValueError("expected a number or a list")
    op, *rest = data
    name = rest.pop(0) if op in _NAMED else ""
    if not isinstance(name, str):
        raise ValueError("expected a name")
    return Expr(op, tuple(_from_json(argument) for argument in rest), name=name)
