"""Settle what a grammar cannot: which names are functions, and which bars open or close."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lark import Token

from verify.read.functions import (
    FUNCTION_NAMES,
    OVER_CLASSES,
    UNSUPPORTED,
    VERBS,
    applied_reading,
)
from verify.read.names import FUNCTION_LETTERS, LETTER_NAMES, quoted, shortened
from verify.read.setting import Setting
from verify.read.tokens import (
    MAX_NESTING,
    OPERAND_ENDS,
    OPERAND_STARTS,
    Misread,
    group_end,
    kind_at,
    outermost,
    spelt,
    touching,
)

RANGE_HINT = "write a range as 0 <= x < 1"

_CLOSERS = {"(": ")", "[": "]", "{": "}", "⟦": "⟧"}
_KEYWORDS = {"min", "max", "a_min", "a_max", "dim", "axis", "keepdim", "keepdims", "num_classes"}
_NOT_NUMBERS = {"inf", "oo", "∞", "infinity", "nan", "none"}


def with_roles(tokens: list[Token], setting: Setting, latex: bool) -> list[Token]:
    tokens = list(_subscripted_functions(tokens))
    tokens = _scripts(list(_classify(tokens, setting, latex)))
    return list(_pair_brackets(tokens))


def _subscripted_functions(tokens: list[Token]) -> Iterator[Token]:
    """Before an operand, `log_2` and `sum_j` are not names."""
    for index, token in enumerate(tokens):
        found = re.fullmatch(r"(log)_([0-9]+)|(sum|max|min)_([a-z])", token)
        if found and kind_at(tokens, index + 1) in (*OPERAND_STARTS, "BAR"):
            yield from spelt(" _ ".join(filter(None, found.groups())), token)
        else:
            yield token


def _holds_comparison(tokens: list[Token], start: int) -> bool:
    if kind_at(tokens, start) != "OPEN":
        return False
    inside = tokens[start + 1 : group_end(tokens, start) - 1]
    kinds = {token.type for _, token in outermost(inside)}
    return "IF" not in kinds and ("RELATION" in kinds or _is_one_comparison(inside))


def _is_one_comparison(tokens: list[Token]) -> bool:
    return _holds_comparison(tokens, 0) and group_end(tokens, 0) == len(tokens)


def _classify(tokens: list[Token], setting: Setting, latex: bool) -> Iterator[Token]:
    called = [kind_at(tokens, index + 1) == "OPEN" for index in range(len(tokens))]
    variables = {t.value for t, call in zip(tokens, called, strict=True) if not call}
    variables |= {*setting.parameters, *setting.constants}
    if setting.kind == "multiclass":
        variables = variables - {"f"} | {"K", "y"}
    index = 0
    while index < len(tokens):
        token, name, index = tokens[index], tokens[index].lower(), index + 1
        before, after = kind_at(tokens, index - 2), kind_at(tokens, index)
        alone = before in ("COMMA", "RELATION")
        if token == "." and after == "NAME":
            yield _method(tokens[index], kind_at(tokens, index + 1) == "OPEN")
            index += 1
        elif token in ("1", "I") and _holds_comparison(tokens, start := index + (after == "SUB")):
            apart = tokens[start] == "(" and not touching(token, tokens[start]) and after != "SUB"
            yield (
                token
                if apart or before in ("POWER", "SUB")
                else token.update("FUNCTION", "indicator")
            )
            index = start
        elif name == "indicator" and after == "SUB":
            yield token.update("FUNCTION")
            index += 1
        elif token in _KEYWORDS and before in ("COMMA", "OPEN") and tokens[index:][:1] == ["="]:
            yield token.update("KEYWORD")
            index += 1
        elif token == "-" and alone and "".join(tokens[index : index + 2]) in ("inf,", "inf)"):
            yield token.update("UNBOUNDED", "-inf")
            index += 1
        elif token in ("None", "inf") and alone and after in ("COMMA", "CLOSE"):
            yield token.update("UNBOUNDED")
        elif name in _NOT_NUMBERS:
            raise Misread(f"`{token}` is not a real number: leave the bound out", token)
        elif token.type != "NAME":
            yield token
        elif name in FUNCTION_NAMES or (name in VERBS and after in ("OPEN", "SUB")):
            yield token.update("FUNCTION")
        elif token in ("σ", "sigma") and after == "OPEN" and token not in variables:
            yield token.update("FUNCTION", "σ")
        else:
            _require_variable(token, setting)
            if latex and after == "POWER" and token not in setting.parameters:
                _refuse_function_power(tokens, index - 1)
            if after == "OPEN" and token not in variables and before not in ("SUB", "POWER"):
                _require_factor(tokens, index - 1, latex)
            yield token


def _method(name: Token, called: bool) -> Token:
    if not called or name.lower() not in FUNCTION_NAMES | VERBS:
        raise Misread(f"unknown prefix or method in {quoted(f'.{name}')}", name)
    return name.update("METHOD")


def _require_factor(tokens: list[Token], index: int, latex: bool) -> None:
    """A name that occurs only before a bracket is a function, which we do not know."""
    name, opener = tokens[index : index + 2]
    inside = tokens[index + 2 : group_end(tokens, index + 1) - 1]
    if name == "f" and opener == "[":
        raise Misread(
            "a score such as f[y] belongs in a multiclass loss, with an index such as y, j, 1,"
            " j - 1 or K + 1",
            name,
        )
    several = any(token.type == "SIGN" for _, token in outermost(inside[1:]))
    typeset = latex and (several or not touching(name, opener))
    if name in ("pi", "π") or (typeset and len(name) < 9 and _is_factor(name)):
        return
    raise Misread(_unknown_function(name), name)


def _refuse_function_power(tokens: list[Token], index: int) -> None:
    """`\\psi^{-1}(x)` is no product, unless the name also occurs elsewhere."""
    name = tokens[index]
    if FUNCTION_LETTERS.fullmatch(name) and kind_at(tokens, index + 2):
        end = group_end(tokens, index + 2)
        applied = tokens[end : end + 1] == ["("] and touching(*tokens[end - 1 : end + 1])
        if applied and tokens.count(name) == 1:
            raise Misread(_unknown_function(name), name)


def _is_factor(name: str) -> bool:
    from_letters = re.fullmatch(r"(\w|[a-z]+)(_\w+)?", name)
    letter = from_letters and (len(from_letters[1]) == 1 or from_letters[1] in LETTER_NAMES)
    return bool(letter) and not FUNCTION_LETTERS.fullmatch(name)


def _require_variable(name: Token, setting: Setting) -> None:
    if name == "in":
        raise Misread(f"unexpected `in`: {RANGE_HINT}", name)
    if "'" in name and setting.kind != "multiclass":
        raise Misread(f"{quoted(name)} ends in a prime: leave primes and quotation marks out", name)
    if "ŷ" in name:
        raise Misread("ŷ is the score in a binary loss that also has the label y", name)
    if reading := applied_reading(name):
        shown = shortened(reading)
        raise Misread(
            f"{quoted(name)} could be one name or {shown}: write {shown}, or rename it", name
        )


def _unknown_function(name: str) -> str:
    if name.lower() in {*UNSUPPORTED, "gamma"}:
        return f"the function `{name}` is not supported"
    if len(name) == 1 or name in LETTER_NAMES:
        return f"unknown function `{name}`: for a product, write {name}*(...)"
    if name[1:] in FUNCTION_NAMES:
        return f"unknown function `{name}`: did you mean `{name[0]}*{name[1:]}`?"
    near = difflib.get_close_matches(name.lower(), sorted(FUNCTION_NAMES | OVER_CLASSES), n=1)
    return f"unknown function {quoted(name)}" + (f": did you mean `{near[0]}`?" if near else "")


def _scripts(tokens: list[Token]) -> list[Token]:
    """Put each subscript in brackets, and mark a function that has none round its argument."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.type == "SUB":
            script, index = _script(tokens, index)
            result += [token, *script]
        elif token.type != "FUNCTION":
            result.append(token)
        else:
            scripts: dict[str, list[Token]] = {"SUB": [], "POWER": []}
            while scripts.get(kind := kind_at(tokens, index)) == []:
                mark = tokens[index].update("LOW" if kind == "SUB" else "HIGH")
                script, index = _script(tokens, index + 1)
                scripts[kind] = [mark, *_scripts(script)]
            big = scripts["SUB"] and token.lower() in ("sum", "max", "min")
            result += [token.update("BIG") if big else token, *scripts["SUB"], *scripts["POWER"]]
            if kind == "SUPERSCRIPT":
                result.append(tokens[index].update("RAISED"))
                index += 1
            if not big and (after := kind_at(tokens, index)) != "OPEN":
                if after not in (*OPERAND_STARTS, "BAR") and (token, after) != ("exp", "SIGN"):
                    raise Misread(f"`{token}` needs brackets: write {token}(x)", token)
                result.append(token.update("BARE"))
    return result


def _script(tokens: list[Token], start: int) -> tuple[list[Token], int]:
    kind = kind_at(tokens, start)
    if kind == "OPEN":
        return tokens[start : (end := group_end(tokens, start))], end
    if kind not in ("NAME", "NUMBER"):
        hint = ": write a negative part as max(0, -x) or min(0, x)" if kind == "SIGN" else ""
        raise Misread(f"unexpected `{tokens[start - 1]}`{hint}", tokens[start - 1])
    return [*spelt("{", tokens[start]), tokens[start], *spelt("}", tokens[start])], start + 1


@dataclass
class _Group:
    opener: Token
    is_script: bool
    holds_relation: bool = False


def _pair_brackets(tokens: Iterable[Token]) -> Iterator[Token]:
    groups: list[_Group] = []
    after_operand = after_condition = after_mark = False
    for token in tokens:
        in_bars = bool(groups) and groups[-1].opener.type == "BAR_OPEN"
        if token.type == "BAR":
            closes = in_bars and after_operand
            token = token.update("OR" if after_condition else "BAR_CLOSE" if closes else "BAR_OPEN")
        after_condition = False
        if token.type in ("OPEN", "BAR_OPEN"):
            groups.append(_Group(token, after_mark))
            if len(groups) > MAX_NESTING:
                raise Misread(f"brackets nest more than {MAX_NESTING} deep", token)
        elif token.type in ("CLOSE", "BAR_CLOSE"):
            if not groups or _CLOSERS.get(groups[-1].opener, "|") != token:
                raise Misread(f"`{token}` closes nothing that is open", token)
            group = groups.pop()
            if group.is_script:
                # The limits of a sum are no operand, so what follows them starts one.
                after_operand = False
                yield token.update("SCRIPT_CLOSE")
                continue
            after_condition = group.holds_relation
        elif token.type in ("COMMA", "ELSE", "RELATION", "AND", "OR") and groups and not in_bars:
            groups[-1].holds_relation = token.type not in ("COMMA", "ELSE")
        after_operand = token.type in OPERAND_ENDS
        after_mark = token.type in ("LOW", "HIGH")
        yield token
    if groups:
        raise Misread(f"`{groups[-1].opener}` is never closed", groups[-1].opener)
