"""Turn LaTeX tokens into plain ones. No macro is expanded, and the grammar is the same."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from verify.read.functions import FUNCTION_NAMES, UNSUPPORTED, VERBS, applied_reading
from verify.read.names import LETTER_NAMES
from verify.read.tokens import Misread, group_end, kind_at, outermost, rewritten, spelt
from verify.trusted.names import GREEK

_SYMBOLS = {
    **{"le leq leqslant": "<=", "ge geq geqslant": ">=", "lt": "<", "gt": ">", "ne neq": "!="},
    **{"cdot times ast": "*", "div": "/", "land wedge": "and", "lor vee": "or", "lnot neg": "not"},
    **{"{ lbrace": "{", "} rbrace": "}", "lbrack llbracket": "[", "rbrack rrbracket": "]"},
    **{"vert mid": "|", "lvert": "BAR_OPEN:|", "rvert": "BAR_CLOSE:|", "colon": ":", "_": "_"},
    **{"coloneqq triangleq equiv doteq mapsto to": ":=", "in": "∈", "infty": "inf", "pi": "pi"},
    **{"setminus backslash": "∖", "cup": "∪", "bot perp": "⊥", "top intercal": "T", "ell": "ell"},
    **{"dots ldots cdots": "…", "langle": "⟨", "rangle": "⟩", "prime": "'"},
    **{"| Vert lVert rVert": "‖"},
    **{"varepsilon": "ε", "varphi": "φ", "vartheta": "θ", "varrho": "ρ"},
}
_PLAIN = {f"\\{name}": name for name in (*GREEK.values(), *FUNCTION_NAMES, *UNSUPPORTED, *VERBS)}
_PLAIN |= {f"\\{name}": plain for names, plain in _SYMBOLS.items() for name in names.split()}
del _PLAIN[r"\sqrt"]
_IGNORED = re.compile(
    r"\$|~|\\([\s,;:!>()\[\]]|[bB]igg?[lrm]?|left|right|middle|(no)?limits|(display|text)style"
    r"|nonumber|notag|(thin|en)space|rm|bf|it)"
)
_WORDS = re.compile(r"\\(text(rm|it|bf|sf|tt|sc|normal)?|mbox|operatorname|math(rm|it|sf|tt|op))")
_FONTS = re.compile(r"\\(math(bf|cal|scr)|boldsymbol|bm|vec)")
_ACCENTS = re.compile(r"\\(?:wide)?(hat|tilde|bar)")
_FRACTIONS = re.compile(r"\\([dtc]|nice)?frac")
_LAYOUT = r"\{ (?:equation|align|aligned|gather|split|multline|displaymath|math)(?: \*)? \}"
_COLUMNS = r"\\begin \{ array \} \{ [lcr ]+ \}"
_BEFORE = (
    (rf"\\(?:begin|end) {_LAYOUT}|\\(?:label|tag) \{{ [^{{}}]* \}}", ""),
    (rf"\\left \\\{{ {_COLUMNS}|\\begin \{{ d?cases(?: \*)? \}}", r"OPEN:\begin{cases}"),
    (r"\\end \{ array \} \\right \.|\\end \{ d?cases(?: \*)? \}", r"CLOSE:\end{cases}"),
    (r"\\\\ \[ [0-9.]+ (?:pt|ex|em|mm) \]|\\cr", "\\\\"),
    (r"\\(?:left|right) \.", ""),
    (r"\\(?:left|[bB]igg?l) (?:\||\\vert)", r"\lvert"),
    (r"\\(?:right|[bB]igg?r) (?:\||\\vert)", r"\rvert"),
    (r"\\operatorname \*", r"\operatorname"),
    (r"\\not =", "!="),
    (r"\\math(?:bbm?|ds|bf) (?:\{ [1I] \}|[1I])", "indicator"),
    (r"\[ \\! \[", "["),
    (r"\] \\! \]", "]"),
)
_AFTER = (
    (r"(?<=\S )\^ (?:'|\{ ' \})", "'"),
    (r"& ([-+=<>]=?|:=)", r"\1"),
    (r"(:?=|[<>]=?) &", r"\1"),
)
_KEYWORDS = {"if", "for", "when", "otherwise", "else", "and", "or", "not", "true", "false", "in"}


def is_latex(tokens: list[Token]) -> bool:
    return any(token.type == "COMMAND" for token in tokens)


def from_latex(tokens: list[Token], names: Collection[str]) -> list[Token]:
    """A token's `line` then counts wide gaps, such as `\\quad`, across which nothing multiplies."""
    for token in tokens:
        token.line = 1
    # Wikipedia puts a whole formula in `{\displaystyle ...}`.
    if tokens[:2] == ["{", r"\displaystyle"] and group_end(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    plain = _symbols(rewritten(tokens, _BEFORE))
    return rewritten(_structures(list(_letters(plain, names))), _AFTER)


def _symbols(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    line = 1
    for token in tokens:
        line += token in (r"\quad", r"\qquad", "\\\\")
        token.line = line
        if token in (r"\quad", r"\qquad") or _IGNORED.fullmatch(token):
            if token.startswith((r"\left", r"\big", r"\Big")):
                # `f\left(` is as close as `f(`.
                result.append(token.update("SIZE"))
            continue
        (plain,) = spelt(_PLAIN[token], token) if token in _PLAIN else (token,)
        if result and result[-1].type == "SIZE":
            plain.start_pos = result.pop().start_pos
        result.append(plain)
    return [token for token in result if token.type != "SIZE"]


def _letters(tokens: list[Token], names: Collection[str]) -> Iterator[Token]:
    """In LaTeX `xy` is a product, but `\\mathit{xy}`, `max` and `margin` are words."""
    known = {*FUNCTION_NAMES, *UNSUPPORTED, *VERBS, *LETTER_NAMES, *_KEYWORDS, "inf"}
    words_end = 0
    for index, token in enumerate(tokens):
        if _WORDS.fullmatch(token) and kind_at(tokens, index + 1) == "OPEN":
            words_end = max(words_end, group_end(tokens, index + 1))
        whole = index < words_end or token.lower() in known or token in {*names, *known}
        if token.type != "NAME" or whole or applied_reading(token):
            yield token
            continue
        parts = re.findall(r"(?<=_)[0-9]+|[^\W\d_]{4,}[0-9]*'*|_|\w[0-9]*'*", token)
        yield from spelt(" ".join(parts), token)


def _structures(tokens: list[Token]) -> list[Token]:
    """Commands that take arguments. Reading from the right, each finds its own already plain."""
    tokens = list(tokens)
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if token == r"\begin{cases}":
            end = group_end(tokens, index)
            tokens[index:end] = _cases(token, tokens[index + 1 : end - 1], tokens[end - 1])
        elif token.type == "COMMAND":
            tokens[index:] = _command(token, tokens[index + 1 :])
    return [token for token in tokens if token != "\\\\"]


def _command(token: Token, rest: list[Token]) -> list[Token]:
    """What the command and all the tokens after it become."""

    def bracketed(inner: list[Token]) -> list[Token]:
        return [*spelt("(", token), *inner, *spelt(")", inner[-1] if inner else token)]

    if _FRACTIONS.fullmatch(token):
        top, rest = _argument(token, rest)
        bottom, rest = _argument(token, rest)
        return [token.update("FRACTION"), *bracketed(top), *bracketed(bottom), *rest]
    if token == r"\sqrt":
        end = group_end(rest, 0) if rest[:1] == ["["] else 0
        inner, after = _argument(token, rest[end:])
        if not end:
            return [*spelt("sqrt", token), *bracketed(inner), *after]
        degree = [*spelt(", 1 /", token), *rest[:end]]
        return [*spelt("pow", token), *bracketed([*bracketed(inner), *degree]), *after]
    if _WORDS.fullmatch(token) or _FONTS.fullmatch(token):
        inner, after = _argument(token, rest)
        if len(inner) > 1 and _FONTS.fullmatch(token):
            return [*bracketed(inner), *after]
        if re.fullmatch(r"[A-Za-z]\w*( _ \w+)*", text := " ".join(inner)):
            word = text.replace(" ", "")
            word = word.title() if word in ("true", "false") else word
            inner = spelt(word, token, rest[len(rest) - len(after) - 1])
        return [*inner, *after]
    if accent := _ACCENTS.fullmatch(token):
        inner, after = _argument(token, rest)
        if [part.type for part in inner] == ["NAME"]:
            last = rest[len(rest) - len(after) - 1]
            return [*spelt(f"NAME:{inner[0]}_{accent[1]}", token, last), *after]
    if token == r"\substack":
        inner, rest = _argument(token, rest)
        return [*(part.update("COMMA", ",") if part == "\\\\" else part for part in inner), *rest]
    return [token, *rest]


def _argument(command: Token, rest: list[Token]) -> tuple[list[Token], list[Token]]:
    """A group in braces, or else one character: `\\frac12` is a half."""
    if kind_at(rest, 0) not in ("OPEN", "NAME", "NUMBER") or rest[0] in ("(", "["):
        raise Misread(f"`{command}` lacks an argument in braces", command)
    if rest[0].type == "OPEN":
        end = group_end(rest, 0)
        return rest[1 : end - 1], rest[end:]
    if rest[0].isdecimal():
        return spelt(rest[0][0], rest[0]), [*spelt(rest[0][1:], rest[0]), *rest[1:]]
    return rest[:1], rest[1:]


def _split(tokens: list[Token], separator: str) -> list[list[Token]]:
    cuts = [index for index, token in outermost(tokens) if token == separator]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def _cases(begin: Token, body: list[Token], end: Token) -> list[Token]:
    result = spelt("Piecewise (", begin)
    for row in filter(None, _split(body, "\\\\")):
        cells = [rewritten(cell, [(r"[,;.](?!.)", "")]) for cell in _split(row, "&")]
        if len(cells := list(filter(None, cells))) != 2:
            raise Misread("a row of `cases` is a value, then &, then a condition", row[0])
        test = rewritten(
            cells[1],
            [(r"^(?:[Ii]f|for|when)", ""), (r"^(?:[Oo]therwise|else|elsewhere|o \. w)$", "True")],
        )
        for index, token in list(outermost(test)):
            if token == "," and test[index + 1 : index + 2] not in (["and"], ["or"]):
                test[index] = token.update("AND")
        result += [*spelt("(", row[0]), *cells[0], *spelt(", (", cells[0][-1])]
        result += [*test, *spelt(") ) ,", row[-1])]
    return [*result, *spelt(")", end)]
