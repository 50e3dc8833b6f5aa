"""Cut the text into tokens that know their place in it, and rewrite runs of tokens by pattern."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from lark import Token

MAX_NESTING = 50
OPERAND_ENDS = {"NUMBER", "NAME", "SUPERSCRIPT", "PLUS_PART", "CLOSE", "BAR_CLOSE"}
OPERAND_STARTS = {"NUMBER", "NAME", "FUNCTION", "BIG", "FRACTION", "ROOT", "OPEN", "BAR_OPEN"}

_DEPTHS = {"OPEN": 1, "CLOSE": -1, "SCRIPT_CLOSE": -1}
_LEXEMES = {
    "SPACE": r"[\s\u200b\ufeff\u2061]+",
    "COMMAND": r"\\(?:[A-Za-z]+|[\s\S])|\$",
    "NUMBER": r"(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[¼-¾⅐-⅞]",
    "AND": r"and\b|&&?|∧",
    "OR": r"or\b|∨",
    "NOT": r"not\b|[~¬]",
    "IF": r"if\b",
    "ELSE": r"else\b",
    "NAME": r"(?:[A-Za-zℓŷ](?:_?[A-Za-z0-9])*|[α-ωΑ-Ωϕϵ](?:_?[0-9]+)?)'*",
    "DEFINES": r":=|[≔≜]|->|[↦→]",
    "RELATION": r"<=|>=|==|!=|[<>=≤⩽≥⩾≠]",
    "SIGN": r"[-+]",
    "POWER": r"\*\*|\^",
    "TIMES": r"[*/]",
    "ROOT": "√",
    "OPEN": r"[(\[{⟦]",
    "CLOSE": r"[)\]}⟧]",
    "BAR": r"\|",
    "COMMA": ",",
    "PLUS_PART": "₊",
    "SUPERSCRIPT": "⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|⁻?[ˣᶻᵗ]",
    "SUB": "_",
    "OTHER": r"[\s\S]",
}
_LEXEME = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _LEXEMES.items()))
_LOOKALIKES = str.maketrans("−–‐‑·×⋅∗∙÷∕′⁺ˆµ∣ϑϱ", "----*****//'₊^μ|θρ")


class Misread(Exception):
    """A fault at one place in the text, which the parser shows with its column."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.position = token.start_pos or 0


def _plain(character: str) -> str:
    """One character for one, so that columns stay right: 𝑥 and ｘ are x, and ₁ is 1."""
    styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>"))
    if (styled and character not in "ℓ𝔼") or "₀" <= character <= "₉":
        character = unicodedata.normalize("NFKC", character)[0]
    return character.translate(_LOOKALIKES)


def lex(text: str) -> list[Token]:
    tokens, line = [], 1
    for found in _LEXEME.finditer("".join(map(_plain, text))):
        if found.lastgroup != "SPACE":
            kind = found.lastgroup or ""
            tokens.append(Token(kind, found[0], found.start(), line, end_pos=found.end()))
        line += found[0].count("\n")
    return tokens


def spelt(text: str, first: Token, last: Token | None = None) -> list[Token]:
    """The tokens of a text that stands in for those from `first` to `last`.

    A word such as `BIG:sum` gives a token its type.
    """
    end = (first if last is None else last).end_pos
    tokens = []
    for word in text.split():
        typed = re.fullmatch("([A-Z_]{3,}):(.+)", word)
        kind, value = typed.groups() if typed else (lex(word)[0].type, word)
        tokens.append(Token(kind, value, first.start_pos, first.line, end_pos=end))
    return tokens


def touching(left: Token, right: Token) -> bool:
    return (left.end_pos or 0) >= (right.start_pos or 0)


def kind_at(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].type if 0 <= index < len(tokens) else ""


def group_end(tokens: Sequence[Token], start: int) -> int:
    """The index after the bracket that closes the one at `start`."""
    depth = deepest = 0
    for index in range(start, len(tokens)):
        depth += _DEPTHS.get(tokens[index].type, 0)
        if depth == 0:
            return index + 1
        if (deepest := max(deepest, depth)) > MAX_NESTING:
            raise Misread(f"brackets nest more than {MAX_NESTING} deep", tokens[index])
    raise Misread(f"`{tokens[start]}` is never closed", tokens[start])


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that are in no brackets, with their indices."""
    depth = 0
    for index, token in enumerate(tokens):
        depth += _DEPTHS.get(token.type, 0)
        if depth == 0 and token.type not in _DEPTHS:
            yield index, token


def rewritten(tokens: list[Token], rules: Iterable[tuple[str, str]]) -> list[Token]:
    r"""Apply each rule in turn, everywhere.

    A pattern is a regular expression for whole tokens with one space between them. In its
    replacement, a word such as `\1` stands for the tokens of that group.
    """
    for pattern, replacement in rules:
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        index_at = {start: index for index, start in enumerate(starts)}
        result: list[Token] = []
        done = 0
        for found in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", " ".join(tokens)):
            first, end = index_at[found.start()], index_at[found.end() + 1]
            result += tokens[done:first]
            for word in replacement.split():
                if not re.fullmatch(r"\\[1-9]", word):
                    result += spelt(word, tokens[first], tokens[end - 1])
                elif found[group := int(word[1])]:
                    result += tokens[index_at[found.start(group)] : index_at[found.end(group) + 1]]
            done = end
        tokens = result + tokens[done:]
    return tokens
