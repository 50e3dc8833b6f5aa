"""Refuse runs of tokens that the grammar would read, but perhaps not as they were meant."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from lark import Token

from verify.read.names import LETTER_NAMES, either, quoted, shortened
from verify.read.tokens import (
    OPERAND_ENDS,
    OPERAND_STARTS,
    Misread,
    group_end,
    kind_at,
    outermost,
    touching,
)
from verify.trusted.errors import InputError
from verify.trusted.expr import FUNCTIONS

_APPLIED = "|".join((*FUNCTIONS, "ln"))
_PARTS = {"+": "a positive part, Max(0, a),", "-": "a negative part, Max(0, -a),"}


def with_plus_parts(tokens: list[Token]) -> list[Token]:
    """`x^+` is a positive part, and so is `[x]+` where nothing could be added."""
    result = tokens[:1]
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        after = kind_at(tokens, index + 1)
        operand = after in (*OPERAND_STARTS, "BAR")
        attached = before.type in ("CLOSE", "BAR", "NAME") and touching(before, token)
        if (before, token) == ("^", "+") and not operand:
            result[-1] = token.update("PLUS_PART")
        elif (
            token == "+"
            and attached
            and before.type == "CLOSE"
            and not (operand or after == "SIGN")
        ):
            result.append(token.update("PLUS_PART"))
        else:
            if token.type == "SIGN" and after and before.type == "POWER":
                _require_exponent(tokens[index - 2], *tokens[index - 1 : index + 2])
            elif token.type == "SIGN" and after and attached:
                _require_operator(*tokens[index - 1 : index + 2])
            result.append(token)
    return result


def _require_exponent(base: Token, power: Token, sign: Token, after: Token) -> None:
    close = touching(sign, after) and (sign == "-" or after.type == "NUMBER")
    if power == "^" and (after.type == "SIGN" or not (close or base == "e")):
        readings = ("Max(0, a)*b", "a**b") if sign == "+" else (_PARTS["-"], "a**(-b)")
        raise Misread(f"in a^{sign} b, {either(*readings)}", sign)


def _require_operator(before: Token, sign: Token, after: Token) -> None:
    """A pasted subscript comes down to the line: [a]₊ − b arrives as `[a]+ - b`."""
    spaced = not touching(sign, after)
    signed = after.type == "SIGN" and (spaced or before == "]")
    if signed or ((before, sign) == ("]", "+") and (spaced or after == "2")):
        raise Misread(either(_PARTS[sign], f"a {sign} b"), sign)


def refuse_ambiguity(tokens: list[Token], parameters: Collection[str]) -> None:
    for left, right in pairwise(tokens):
        if left.type in OPERAND_ENDS and right.type in OPERAND_STARTS - {"NUMBER"}:
            _refuse_accidental_product(left, right, parameters)
    for index, (sign, one) in enumerate(pairwise(tokens)):
        after = "".join(tokens[index + 2 : index + 3])
        cut = (sign, after) == ("^", "/") or (sign.type == "BARE" and after in ("+", "-"))
        if one == "1" and (sign == "√" or cut):
            raise Misread(f"`{sign}` reaches only the 1: add brackets", sign)
        if sign.type == "FUNCTION" and one.type == "OPEN":
            _refuse_decimal_comma(sign, tokens[index + 2 : group_end(tokens, index + 1) - 1])


def _refuse_accidental_product(left: Token, right: Token, parameters: Collection[str]) -> None:
    """A space multiplies, but not in `tan x`, `1 + x for all x` or `x > 0 y > 0`."""
    if touching(left, right):
        return
    for word in (left, right):
        spelt = word.type == "NAME" and re.fullmatch("[A-Za-z]{2,}", word)
        if spelt and word.lower() not in LETTER_NAMES and word not in parameters:
            raise Misread(
                f"the word {quoted(word)} is not understood: give conditions separately,"
                " or if it is a variable, write * for the product",
                word,
            )
    if left in ("0", "1") or left.line != right.line:
        raise Misread(f"an operator, such as * or `and`, is missing after {quoted(left)}", left)


def _refuse_decimal_comma(function: Token, inside: list[Token]) -> None:
    """Only where the call has enough arguments either way: `max(0,1-x)` has one reading."""
    commas = [index for index, token in outermost(inside) if token == ","]
    name = function.lower()
    if len(commas) < (1 if name in ("log", "ln") else 2) or not re.match("f?m[ai]|l[on]", name):
        return
    tight = [i for i in commas if 0 < i < len(inside) - 1 and touching(inside[i], inside[i + 1])]
    for index in tight:
        whole, comma, part = inside[index - 1 : index + 2]
        # In `max(0,1-x,1-2x)` no comma has a space, and nobody means 0.1 - x.
        hinge = tight == commas and (index, whole, part) == (1, "0", "1")
        if hinge and kind_at(inside, index + 2) == "SIGN":
            continue
        if whole.isdecimal() and part[0].isdecimal() and "." not in part and touching(whole, comma):
            readings = either(f"the number {whole}.{part}", f"two arguments, {whole}, {part}")
            raise Misread(readings, comma)


def refuse_run_together(names: Iterable[str]) -> None:
    """Beside x and y, the name `xy` is more likely a product than a third variable."""
    variables = set(names)
    for name in sorted(name for name in variables if len(name) > 1):
        others = {other for other in variables if other in name} - {name}
        parts = sorted({*others, "e", "pi", "π", "ln", *FUNCTIONS}, key=lambda n: (-len(n), n))
        pieces = re.findall("|".join(map(re.escape, parts)), name) if others else []
        if len(pieces) > 1 and "".join(pieces) == name and others.intersection(pieces):
            reading = re.sub(rf"({_APPLIED})\*(\w+)", r"\1(\2)", "*".join(pieces))
            raise InputError(
                f"{quoted(name)} could be one name or {shortened(reading)}: write one out"
            )
