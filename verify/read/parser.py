"""Read a formula as people type it. The text is parsed, and never evaluated."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, v_args
from lark.exceptions import UnexpectedCharacters, UnexpectedToken

from verify.read.functions import BUILDERS, CONSTANTS, clamp, power
from verify.read.names import quoted, refuse_two_spellings
from verify.read.tokens import RANGE_HINT, Disambiguator, Misread
from verify.trusted.errors import InputError
from verify.trusted.expr import (
    REDUCTIONS,
    TRUE,
    Expr,
    all_of,
    apply,
    num,
    piecewise,
    rational_value,
    sqrt,
    var,
)

MAX_LENGTH = 10_000
MAX_DEPTH = 150
MAX_NODES = 20_000
MAX_DIGITS = 4_000

_GRAMMAR = r"""
?start: either | either IF either ELSE start -> conditional
?either: both (OR both)*
?both: negation (AND negation)*
?negation: chain | NOT negation -> negated
?chain: sum (RELATION sum)*
?sum: product | sum SIGN product -> added
?product: signed -> run | product TIMES signed -> multiplied
?signed: side_by_side | SIGN signed -> signed_run
side_by_side: factor+
factor: postfix | postfix POWER exponent
?exponent: factor | SIGN exponent -> signed_exponent
?postfix: atom | postfix SUPERSCRIPT -> superscript | postfix PLUS_PART -> plus_part
?atom: NUMBER -> number
    | NAME -> name
    | SCORE -> score
    | ROOT atom -> root
    | OPEN start CLOSE -> bracketed
    | BAR_OPEN start BAR_CLOSE -> absolute
    | FUNCTION OPEN argument (COMMA argument)* COMMA? CLOSE -> call
?argument: start | OPEN start COMMA start CLOSE -> pair | KEYWORD start -> keyword

IF: "if"
ELSE: "else"
AND.2: /and\b/ | "&&" | "&" | "∧"
OR.2: /or\b/ | "∨"
NOT.2: /not\b/ | "~" | "¬"
RELATION: "<=" | ">=" | "==" | "!=" | /[<>=≤⩽≥⩾≠]/
SIGN: "+" | "-"
POWER.2: "**" | "^"
TIMES: "*" | "/"
ROOT: "√"
OPEN: /[(\[{]/
CLOSE: /[)\]}]/
BAR: "|"
COMMA: ","
PLUS_PART.2: "_+" | "_{+}" | "₊"
SUPERSCRIPT.2: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
KEYWORD.2: /(min|max)\s*=(?!=)/
SCORE.2: /f\s*\[\s*\w+\s*\]/
NUMBER: /([0-9]+(_[0-9]{3})*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /([A-Za-z]+\.(?=[A-Za-z]))*[A-Za-z](_?[A-Za-z0-9])*|[α-ωΑ-Ωϕϵ](_?[0-9]+)?/
%declare FUNCTION BAR_OPEN BAR_CLOSE
%ignore /[\s\u200b\ufeff]+/
"""
_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "=": "eq", "!=": "ne"}
_RELATIONS |= {"≤": "le", "⩽": "le", "≥": "ge", "⩾": "ge", "≠": "ne"}
_LOOKALIKES = str.maketrans("−–·×⋅∗÷", "--****/")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_HINTS = {
    **dict.fromkeys("\\$", ": write plain text, not LaTeX"),
    **dict.fromkeys("'\"“”‘’`", ": leave the quotation marks out"),
    ",": ": join conditions with `and`, and write decimals with a point",
    "∈": f": {RANGE_HINT}",
}


class _Piece(NamedTuple):
    """A parsed stretch of the text, with what is needed to tell whether it is ambiguous."""

    expr: Expr
    first: Token
    shape: str = ""


def _negative(term: Expr) -> Expr:
    return num(-term.value) if term.op == "num" and term.value > 0 else -term


def _quotient(top: Expr, bottom: Expr) -> Expr:
    """Keep `1/2` as one number, but `2/4` and `1/0` as typed."""
    if top.op == bottom.op == "num" and bottom.value > 1:
        value = top.value / bottom.value
        if value.denominator == bottom.value and top.value.denominator == 1:
            return num(value)
    return top / bottom


def _varies(term: Expr) -> bool:
    return any(node.op in ("var", "score") for node in term.walk())


def _product(factors: Sequence[_Piece], start: Expr | None = None) -> Expr:
    result = factors[0].expr if start is None else start * factors[0].expr
    for factor in factors[1:]:
        result = result * factor.expr
    return result


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def number(self, token: Token) -> _Piece:
        digits, _, exponent = token.lower().partition("e")
        if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise Misread(
                f"a number is too large: the limit is {MAX_DIGITS:,} digits", token.start_pos
            )
        return _Piece(num(Fraction(token)), token)

    def name(self, token: Token) -> _Piece:
        return _Piece(CONSTANTS.get(token, var(str(token))), token)

    def score(self, token: Token) -> _Piece:
        return _Piece(Expr("score", name=re.findall(r"\w+", token)[1]), token)

    def root(self, sign: Token, operand: _Piece) -> _Piece:
        return _Piece(sqrt(operand.expr), sign, "" if operand.first.type == "OPEN" else "root")

    def bracketed(self, opener: Token, inner: Expr, _: Token) -> _Piece:
        return _Piece(inner, opener)

    def absolute(self, opener: Token, inner: Expr, _: Token) -> _Piece:
        return _Piece(abs(inner), opener)

    def superscript(self, base: _Piece, digits: Token) -> _Piece:
        exponent = self.number(digits.update(value=digits.translate(_SUPERSCRIPTS))).expr
        return _Piece(power(base.expr, exponent), base.first, "superscript")

    def plus_part(self, base: _Piece, _: Token) -> _Piece:
        if base.shape == "superscript" and base.expr.op == "pow":
            return _Piece(apply("max", 0, base.expr.args[0]) ** base.expr.args[1], base.first)
        return _Piece(apply("max", 0, base.expr), base.first, "plus part")

    def factor(self, base: _Piece, _: Token | None = None, top: _Piece | None = None) -> _Piece:
        if top is None:
            return base
        if top.shape == "plus part" and _varies(base.expr):
            # Typeset, (1-x)^2_+ and (1-x)_+^2 are the same thing.
            return _Piece(apply("max", 0, base.expr) ** top.expr.args[1], base.first)
        # x^2 y is plainly a product, but e^2x and e^-ax may mean e^(2x) and e^(-ax).
        open_ended = top.first.type in ("NUMBER", "NAME") and not base.expr.variables
        return _Piece(power(base.expr, top.expr), base.first, "power" if open_ended else "")

    def signed_exponent(self, sign: Token, operand: _Piece) -> _Piece:
        return _Piece(_negative(operand.expr) if sign == "-" else operand.expr, operand.first)

    def side_by_side(self, *factors: _Piece) -> list[_Piece]:
        for left, right in pairwise(factors):
            a, b, where = left.expr, right.expr, right.first.start_pos
            if right.first.type == "NUMBER":
                raise Misread(f"an operator is missing before `{right.first}`", where)
            loose = not a.variables or right.first.type == "NAME"
            if left.shape == "root" or (left.shape == "power" and loose):
                inside = a.with_args(*a.args[:-1], a.args[-1] * b)
                raise Misread(f"this could mean {a * b} or {inside}: write one of them", where)
        return list(factors)

    def signed_run(self, sign: Token, factors: list[_Piece]) -> list[_Piece]:
        head = factors[0]
        return [head._replace(expr=_negative(head.expr)) if sign == "-" else head, *factors[1:]]

    def run(self, factors: list[_Piece]) -> Expr:
        return _product(factors)

    def multiplied(self, left: Expr, operator: Token, factors: list[_Piece]) -> Expr:
        if operator == "*":
            return _product(factors, left)
        if len(factors) > 1:
            one = _product(factors[1:], _quotient(left, factors[0].expr))
            readings = f"{one} or {left / _product(factors)}"
            raise Misread(f"this could mean {readings}: write one of them", operator.start_pos)
        return _quotient(left, factors[0].expr)

    def added(self, left: Expr, sign: Token, right: Expr) -> Expr:
        return left + right if sign == "+" else left - right

    def chain(self, *parts: Any) -> Expr:
        links = zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True)
        return all_of(*(apply(_RELATIONS[sign], a, b) for a, sign, b in links))

    def negated(self, _: Token, condition: Expr) -> Expr:
        return ~condition

    def both(self, *parts: Any) -> Expr:
        return apply("and", *parts[::2])

    def either(self, *parts: Any) -> Expr:
        return apply("or", *parts[::2])

    def conditional(self, value: Expr, _: Token, test: Expr, __: Token, other: Expr) -> Expr:
        rest = other.branches if other.op == "piecewise" else [(other, TRUE)]
        return piecewise((value, test), *rest)

    def pair(self, *parts: Any) -> tuple[Expr, Expr]:
        return parts[1], parts[3]

    def keyword(self, word: Token, value: Expr) -> dict[str, Expr]:
        return {"low" if word.startswith("min") else "high": value}

    def call(self, function: Token, *parts: Any) -> _Piece:
        arguments = [part for part in parts if not isinstance(part, Token)]
        try:
            return _Piece(_call(function.lower(), arguments), function)
        except TypeError:
            raise Misread(f"wrong arguments for `{function}`", function.start_pos) from None


def _call(name: str, arguments: list[Any]) -> Expr:
    if name == "piecewise":
        if not all(isinstance(argument, tuple) for argument in arguments):
            raise TypeError
        return piecewise(*arguments)
    if name in ("clamp", "clip") and all(isinstance(bound, dict) for bound in arguments[1:]):
        bounds = {side: value for bound in arguments[1:] for side, value in bound.items()}
        if bounds and isinstance(arguments[0], Expr):
            return clamp(arguments[0], **bounds)
    if not all(isinstance(argument, Expr) for argument in arguments):
        raise TypeError
    if name in ("sum", "max", "min") and len(arguments) == 2:
        body, scope = arguments
        indices = [node.name for node in scope.args or [scope] if node.op == "var"]
        others = scope.op == "ne" and len(indices) == 2 and indices.count("y") == 1
        # In Max(f[j], j) the name is an index, but in Max(f[y], K) it is a number.
        used = name == "sum" or any(n.op == "score" and [n.name] == indices for n in body.walk())
        if others or (scope.op == "var" and used and indices != ["y"]):
            index = next(index for index in indices if index != "y")
            op = ("sum" if name == "sum" else "max") + ("_others" if others else "_all")
            reduced = Expr(op, (-body if name == "min" else body,), name=index)
            return -reduced if name == "min" else reduced
    if name == "sum":
        raise InputError("write a sum as Sum(..., j) or Sum(..., j != y)")
    if name == "log" and [_varies(argument) for argument in arguments] == [False, True]:
        a, b = arguments
        readings = f"log({a})/log({b}) or log({b})/log({a})"
        raise InputError(f"log({a}, {b}) could mean {readings}: write one of them")
    return BUILDERS[name](*arguments)


@cache
def _parser() -> Lark:
    return Lark(
        _GRAMMAR,
        parser="lalr",
        lexer="basic",
        postlex=Disambiguator(),
        transformer=_Builder(),
    )


def _plain(character: str) -> str:
    """One character for one, so that columns stay right: 𝑥 and ｘ are x, and ₁ is 1."""
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>")) or (
        "₀" <= character <= "₉"
    ):
        character = unicodedata.normalize("NFKC", character)[0]
    return character.translate(_LOOKALIKES)


def _parse(text: str) -> Expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is too long: the limit is {MAX_LENGTH:,} characters")
    if not text.strip():
        raise InputError("the formula is empty")
    if subscript := re.search(r"(?<![^\W\d])[₀-₉]", text):
        raise _pointed(text, "a subscript must follow a name", subscript.start())
    try:
        tree: Any = _parser().parse("".join(map(_plain, text)))
    except Misread as fault:
        raise _pointed(text, str(fault), fault.position) from None
    except UnexpectedCharacters as fault:
        message = f"unexpected {fault.char!r}{_HINTS.get(fault.char, '')}"
        raise _pointed(text, message, fault.pos_in_stream or 0) from None
    except UnexpectedToken as fault:
        if fault.token.type == "$END":
            raise _pointed(text, "the formula ends too early", len(text.rstrip())) from None
        message = f"unexpected `{fault.token}`{_HINTS.get(fault.token.value, '')}"
        raise _pointed(text, message, fault.token.start_pos) from None
    except RecursionError:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep") from None
    return within_limits(tree)


def _pointed(text: str, message: str, position: int) -> InputError:
    start = max(0, position - 60)
    excerpt = "".join(c if c.isprintable() else " " for c in text[start : position + 30])
    return InputError(
        f"{message} (column {position + 1})\n  {excerpt}\n  {' ' * (position - start)}^"
    )


def within_limits(formula: Expr) -> Expr:
    """The formula itself, unless it is too deep or too large, or computes too large a number."""
    level, count = [formula], 0
    for _ in range(MAX_DEPTH + 1):
        count += len(level)
        if count > MAX_NODES:
            raise InputError(f"the formula expands to more than {MAX_NODES:,} operations")
        level = [argument for node in level for argument in node.args]
    if level:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep")
    for node in formula.walk():
        rational_value(node)
    return formula


def as_term(formula: Expr) -> Expr:
    if formula.is_condition:
        raise InputError(f"`{formula}` is a condition, but a formula with a value is needed")
    return _without_scores(formula)


def as_condition(formula: Expr) -> Expr:
    if not formula.is_condition:
        raise InputError(f"`{formula}` compares nothing: use <, <=, >, >=, == or !=")
    return _without_scores(formula)


def as_loss(formula: Expr, parameters: Collection[str] = ()) -> Expr:
    refuse_two_spellings({*formula.variables, *parameters})
    names = sorted(as_term(formula).variables.difference(parameters))
    if len(names) > 1:
        raise InputError(
            f"a binary loss has one variable, the margin, which could be {' or '.join(names)}:"
            " write y*f(x) as one name, and give each parameter a value"
        )
    return formula


def _without_scores(formula: Expr) -> Expr:
    for node in formula.walk():
        if node.op == "score" or node.op in REDUCTIONS:
            raise InputError(f"`{node}` belongs in a multiclass loss: use the multiclass command")
    return formula


def parse_term(text: str) -> Expr:
    """A real-valued formula in any variables."""
    return as_term(_parse(text))


def parse_loss(text: str, parameters: Collection[str] = ()) -> Expr:
    """A real-valued formula in at most one variable, which keeps the name it was typed with."""
    return as_loss(_parse(text), parameters)


def parse_condition(text: str) -> Expr:
    """A statement or a condition. A chain such as `0 < t < 1` becomes a conjunction."""
    return as_condition(_parse(text))


def parse_number(text: str) -> Fraction:
    """An exact rational, such as `3/4`, `0.1` or `1 - 10**-9`."""
    value = rational_value(_parse(text))
    if value is None:
        raise InputError(f"`{text.strip()}` is not an exact rational number, such as 3/4 or 0.1")
    return value


def parse_multiclass(
    text: str, classes: int | None = None, parameters: Collection[str] = ()
) -> Expr:
    """The loss for the true label y. Given `classes`, the name K stands for that number."""
    return as_multiclass(_parse(re.sub(r"\bf_(\w)\b", r"f[\1]", text)), classes, parameters)


def as_multiclass(formula: Expr, classes: int | None, parameters: Collection[str]) -> Expr:
    if formula.is_condition:
        as_term(formula)
    refuse_two_spellings({*formula.variables, *parameters})
    _check_indices(formula, frozenset("y"), {*parameters, "K"})
    return formula if classes is None else formula.substitute({"K": classes})


def _check_indices(node: Expr, bound: frozenset[str], parameters: Collection[str]) -> None:
    if node.op == "var" and node.name not in bound and node.name not in parameters:
        raise InputError(
            f"unknown name {quoted(node)}: a multiclass loss is written in f[y] and f[j],"
            " and a parameter needs a range"
        )
    if node.op == "score" and node.name not in {*bound, "K"} and not node.name.isdecimal():
        raise InputError(
            f"stray index in `{node}`: an index is y, or is bound by Sum(..., j) or Max(..., j)"
        )
    if node.op in REDUCTIONS:
        if node.name in bound:
            raise InputError(f"the index `{node.name}` is bound twice: rename the inner one")
        bound |= {node.name}
    for argument in node.args:
        _check_indices(argument, bound, parameters)
