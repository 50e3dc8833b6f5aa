"""Settle what a grammar cannot: which names are functions, and which bars open or close."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lark import Token

from verify.formulas.functions import CONSTANTS, FUNCTION_NAMES

MAX_NESTING = 50
RANGE_HINT = "write a range as 0 <= x < 1"

_PREFIX = re.compile(r"((np|numpy|math|torch|jnp|tf|sp|sympy|scipy|special|nn|functional|F)\.)+")
_OPERAND_ENDS = {"NUMBER", "NAME", "SCORE", "SUPERSCRIPT", "PLUS_PART", "CLOSE", "BAR_CLOSE"}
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
        return _pair_brackets(_classify_names(list(stream)))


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
        elif name in ("inf", "oo", "infinity", "nan"):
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
    parts = sorted(
        {*others, "e", "pi", "π", "log", "ln", "exp", "sqrt"}, key=lambda n: (-len(n), n)
    )
    pieces = re.findall("|".join(map(re.escape, parts)), name)
    if len(pieces) > 1 and "".join(pieces) == name and others.intersection(pieces):
        reading = re.sub(r"(log|ln|exp|sqrt)\*(\w+)", r"\1(\2)", "*".join(pieces))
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
