"""Settle what a grammar cannot: which names are functions, and which bars open or close."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from lark import Token

from verify.read.functions import CONSTANTS, FUNCTION_NAMES
from verify.read.names import GREEK, SHORT_FORMS
from verify.trusted.expr import FUNCTIONS

MAX_NESTING = 50
RANGE_HINT = "write a range as 0 <= x < 1"

_PREFIX = re.compile(r"((np|numpy|math|torch|jnp|tf|sp|sympy|scipy|special|nn|functional|F)\.)+")
_OPERAND_ENDS = {"NUMBER", "NAME", "SCORE", "SUPERSCRIPT", "PLUS_PART", "CLOSE", "BAR_CLOSE"}
_OPERAND_STARTS = {"NAME", "SCORE", "FUNCTION", "ROOT", "OPEN", "BAR_OPEN"}
_LETTER_NAMES = {*GREEK.values(), *SHORT_FORMS, "pi"}
_APPLIED = "|".join((*FUNCTIONS, "ln"))
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_NOT_OFFERED = {"sin", "cos", "tan", "asin", "acos", "floor", "ceil", "gamma", "heaviside"}


class Misread(Exception):
    """A fault at one place in the text, which the parser shows with its column."""

    def __init__(self, message: str, position: int | None) -> None:
        super().__init__(message)
        self.position = position or 0


@dataclass
class _Group:
    opener: Token
    holds_relation: bool = False


class Disambiguator:
    """A Lark post-lexer."""

    always_accept = ("BAR",)

    def process(self, stream: Iterable[Token]) -> Iterator[Token]:
        tokens = list(_pair_brackets(_classify_names(list(stream))))
        for left, right in pairwise(tokens):
            if left.type in _OPERAND_ENDS and right.type in _OPERAND_STARTS:
                _refuse_accidental_product(left, right)
        for sign, one, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if one == "1" and (sign == "√" or (sign, after) == ("^", "/")):
                raise Misread(f"`{sign}` reaches only the 1: add brackets", sign.start_pos)
        return iter(tokens)


def _refuse_accidental_product(left: Token, right: Token) -> None:
    """A space multiplies, but not in `sin x`, `1 + x for all x` or `x > 0 y > 0`."""
    if left.end_pos == right.start_pos:
        return
    for word in (left, right):
        spelt = word.type == "NAME" and re.fullmatch("[A-Za-z]{2,}", word)
        if spelt and word.lower() not in _LETTER_NAMES:
            raise Misread(
                f"the word `{word}` is not understood: give conditions separately,"
                " or if it is a variable, write * for the product",
                word.start_pos,
            )
    if left in ("0", "1") or left.end_line != right.line:
        raise Misread(f"an operator, such as * or `and`, is missing after `{left}`", left.start_pos)


def _classify_names(tokens: list[Token]) -> Iterator[Token]:
    tokens = [_without_prefix(token) for token in tokens]
    called = [after.type == "OPEN" for after in tokens[1:]] + [False]
    pairs = list(zip(tokens, called, strict=False))
    variables = {str(token) for token, call in pairs if token.type == "NAME" and not call}
    for token, call in pairs:
        name = token.lower()
        if token.type != "NAME":
            yield token
        elif name in FUNCTION_NAMES:
            if not call:
                raise Misread(f"`{token}` needs brackets: write {token}(x)", token.start_pos)
            yield token.update("FUNCTION")
        elif token == "in":
            raise Misread(f"unexpected `in`: {RANGE_HINT}", token.start_pos)
        elif name in ("inf", "oo", "infinity", "nan", "none"):
            raise Misread(f"`{token}` is not a real number: leave the bound out", token.start_pos)
        elif call and token not in variables and token not in ("pi", "π"):
            raise Misread(_unknown_function(token), token.start_pos)
        else:
            refuse_run_together(token, variables, token.start_pos)
            yield token


def _without_prefix(token: Token) -> Token:
    if token.type != "NAME" or "." not in token:
        return token
    name = _PREFIX.sub("", token, count=1) if _PREFIX.match(token) else token
    if "." in name:
        raise Misread(f"unknown prefix in `{token}`: use np., math. or torch.", token.start_pos)
    if name not in CONSTANTS and name.lower() not in FUNCTION_NAMES:
        raise Misread(_unknown_function(name), token.start_pos)
    return token.update(value=name)


def _unknown_function(name: str) -> str:
    if name.lower() in _NOT_OFFERED:
        return f"the function `{name}` is not supported"
    if len(name) == 1:
        return f"unknown function `{name}`: for a product, write {name}*(...)"
    if name[1:] in FUNCTION_NAMES:
        return f"unknown function `{name}`: did you mean `{name[0]}*{name[1:]}`?"
    near = difflib.get_close_matches(name.lower(), sorted(FUNCTION_NAMES), n=1)
    return f"unknown function `{name}`" + (f": did you mean `{near[0]}`?" if near else "")


def refuse_run_together(name: str, variables: Iterable[str], position: int | None) -> None:
    """Beside x and y, the name `xy` is more likely a product than a third variable."""
    others = set(variables) - {name}
    if applied := re.fullmatch(rf"({_APPLIED})([0-9]+|e|pi)", name):
        raise Misread(f"`{name}` needs brackets: write {applied[1]}({applied[2]})", position)
    parts = sorted({*others, "e", "pi", "π", "ln", *FUNCTIONS}, key=lambda n: (-len(n), n))
    pieces = re.findall("|".join(map(re.escape, parts)), name)
    if len(pieces) > 1 and "".join(pieces) == name and others.intersection(pieces):
        reading = re.sub(rf"({_APPLIED})\*(\w+)", r"\1(\2)", "*".join(pieces))
        raise Misread(f"`{name}` could be one name or {reading}: write one out", position)


def _pair_brackets(tokens: Iterable[Token]) -> Iterator[Token]:
    groups: list[_Group] = []
    after_operand = after_condition = False
    for token in tokens:
        in_bars = bool(groups) and groups[-1].opener.type == "BAR_OPEN"
        if token.type == "BAR":
            closes = in_bars and after_operand
            token = token.update("OR" if after_condition else "BAR_CLOSE" if closes else "BAR_OPEN")
        after_condition = False
        if token.type in ("OPEN", "BAR_OPEN"):
            groups.append(_Group(token))
            if len(groups) > MAX_NESTING:
                raise Misread(f"brackets nest more than {MAX_NESTING} deep", token.start_pos)
        elif token.type in ("CLOSE", "BAR_CLOSE"):
            if not groups or _CLOSERS.get(groups[-1].opener, "|") != token:
                raise Misread(f"`{token}` closes nothing that is open", token.start_pos)
            after_condition = groups.pop().holds_relation
        elif token.type in ("COMMA", "ELSE", "RELATION", "AND", "OR") and groups and not in_bars:
            groups[-1].holds_relation = token.type not in ("COMMA", "ELSE")
        after_operand = token.type in _OPERAND_ENDS
        yield token
    if groups:
        raise Misread(f"`{groups[-1].opener}` is never closed", groups[-1].opener.start_pos)
