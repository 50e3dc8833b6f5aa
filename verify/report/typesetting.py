"""Fitting LaTeX to a page: its width, its line breaks, and its share of GitHub's budget.

The printer marks where a formula may break. Breaking only cuts at those marks and resizes the
brackets that it parts, so it cannot change what the formula says.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

WIDTH = 76  # of a page, in the units of `width`
Row = tuple[int, str]  # an indentation, and LaTeX

_PACKED, _STACKED, _BREAK, _END = "\ue000", "\ue001", "\ue002", "\ue003"
_MARKS = re.compile("[\ue000-\ue003]")
_STRUCTURE = re.compile(r"([\ue000-\ue003]|\\(?:begin|end)\{\w+\}|\\[\\{}]|[{}])")
_SIZED = re.compile(r"\\(left|right)(?![a-zA-Z])")
_TALL = re.compile(r"\\(frac|begin|sum|left)")
_DEEPEST = 4

_LETTER = (
    r"\\(?:var)?(?:alpha|beta|[gG]amma|[dD]elta|epsilon|eta|theta|[lL]ambda|mu|xi|pi|rho|sigma|tau"
    r"|[pP]hi|[pP]si|ell|ast|prime)(?![a-zA-Z])"
)
_SINGLE = rf"\{{([a-zA-Z0-9+-]|{_LETTER})\}}"
_ECONOMIES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<!\\)\\\{", r"\\lbrace "),
        (r"(?<!\\)\\\}", r"\\rbrace "),
        (r"(\\t?frac)\{(\d)\}\{(\d)\}", r"\1\2\3 "),
        (rf"(\\(?:math(?:bb|bf|cal|rm|sf)|hat|bar|tilde|sqrt)){_SINGLE}", r"\1 \2 "),
        (rf"(?<!\\)([_^]){_SINGLE}", r"\1\2 "),
        (r"(?<!\\) +(?=[ _^(),\]}]|$)(?![^{}]*\})", ""),
    )
]
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|.")
_WIDTHS = {
    token: size
    for size, tokens in (
        (0.0, r"^ _ & \left \right \text \mathbb \mathbf \mathcal \mathrm \mathit \hat \tilde"),
        (0.6, r"( ) [ ] . \, \; \lvert \rvert"),
        (2.4, r"= + - \le \lt \ge \gt \leq \geq \ne \neq \in \notin \subseteq"),
        (2.4, r"\land \lor \to \mapsto \quad"),
        (3.3, r"\inf \sup \max \min \lim \log \sum \tanh"),
        (5.5, r"\implies \iff"),
    )
    for token in tokens.split()
} | {" ": 0.0}


def group(pieces: Iterable[str], stacked: bool = False) -> str:
    """Pieces between which a line may break. If `stacked`, it breaks between all or none."""
    return (_STACKED if stacked else _PACKED) + _BREAK.join(pieces) + _END


def unmarked(marked: str) -> str:
    return _MARKS.sub("", marked)


def is_tall(marked: str) -> bool:
    return _TALL.search(marked) is not None


def bracket(marked: str, left: str = "(", right: str = ")") -> str:
    if is_tall(marked):
        return rf"\left{left}{marked}\right{right}"
    return f"{left}{marked}{right}"


@lru_cache(maxsize=4096)
def one_line(marked: str) -> str:
    """The finished LaTeX, without the braces that it can spare: GitHub counts them."""
    latex = unmarked(marked).strip()
    for pattern, replacement in _ECONOMIES:
        latex = pattern.sub(replacement, latex)
    return latex


@lru_cache(maxsize=4096)
def _plain_width(token: str) -> float | None:
    """None for a token that opens, closes or stacks others."""
    if token in ("{", "}", r"\\", r"\frac", r"\tfrac") or token.startswith((r"\begin", r"\end")):
        return None
    return _WIDTHS.get(token, 1.3 if token.isupper() else 1.0)


@lru_cache(maxsize=4096)
def width(latex: str) -> float:
    """Roughly how many letters wide this will be."""
    # For each open brace: its scale, the widest line that it has closed, and its current line.
    levels, previous = [[1.0, 0.0, 0.0]], ""
    numerators: dict[int, float] = {}
    for token in _TOKEN.findall(unmarked(latex)):
        if (size := _plain_width(token)) is not None:
            levels[-1][2] += size
        elif token == "{" or token.startswith(r"\begin"):
            levels.append([0.7 if previous in ("_", "^") else 1.0, 0.0, 0.0])
        elif (token == "}" or token.startswith(r"\end")) and levels[1:]:
            scale, widest, line = levels.pop()
            inner = scale * max(widest, line) + 6 * (token != "}")
            above = numerators.pop(len(levels), None)
            if above == -1:
                numerators[len(levels)] = inner
            else:
                levels[-1][2] += max(inner, above or 0)
        elif token == r"\\":
            levels[-1][1:] = max(levels[-1][1:]), 0.0
        elif token in (r"\frac", r"\tfrac"):
            numerators[len(levels)] = -1
        else:
            levels[-1][2] += 1  # a brace that closes nothing
        previous = token
    return max(levels[0][1:])


@dataclass
class _Group:
    stacked: bool
    pieces: list[list["str | _Group"]] = field(default_factory=lambda: [[]])

    @cached_property
    def _text(self) -> str:
        return "".join(map(_joined, self.pieces))

    def __str__(self) -> str:
        return self._text


def _joined(piece: list[str | _Group]) -> str:
    return "".join(map(str, piece))


def _parse(marked: str) -> _Group:
    """The groups that can be broken: those outside all braces and environments."""
    groups, depth, text = [_Group(False)], 0, ""
    for token in _STRUCTURE.split(marked):
        if not _MARKS.match(token):
            depth += token == "{" or token.startswith(r"\begin{")
            depth -= token == "}" or token.startswith(r"\end{")
            text += token
        elif not depth:
            groups[-1].pieces[-1].append(text)
            text = ""
            if token == _BREAK:
                groups[-1].pieces.append([])
            elif token == _END:
                groups.pop()
            else:
                groups.append(_Group(token == _STACKED))
                groups[-2].pieces[-1].append(groups[-1])
    groups[0].pieces[-1].append(text)
    return groups[0]


def rows(marked: str, room: float = WIDTH) -> list[Row]:
    """A formula on as many lines as it needs, broken at its outermost operators."""
    if len(marked) < room or width(marked) <= room:
        return [(0, one_line(marked))]
    lines: list[Row] = [(0, "")]

    def fits(text: str, slack: int = 0) -> bool:
        return 2.4 * lines[-1][0] + width(lines[-1][1]) + width(text) <= room + slack

    def place(item: str | _Group, indent: int) -> None:
        if isinstance(item, str) or fits(str(item)):
            lines[-1] = lines[-1][0], lines[-1][1] + str(item)
            return
        is_flush = item.stacked and not lines[-1][1].strip()
        indent = min(indent + (not is_flush), _DEEPEST)
        began = len(lines)
        for number, piece in enumerate(item.pieces):
            crowded = item.stacked or len(lines) > began or not fits(_joined(piece))
            if number and crowded and (item.stacked or width(lines[-1][1]) > 8):
                lines.append((indent, "{}" if _joined(piece).startswith((" +", " -")) else ""))
            began = len(lines)
            for part in piece:
                place(part, indent)

    for part in _parse(marked).pieces[0]:
        place(part, 0)
    return [(indent, one_line(_resized(text))) for indent, text in lines]


def _resized(line: str) -> str:
    r"""A \left or \right whose partner is on another line takes a fixed size."""
    parts, unmatched = _SIZED.split(line), []
    for index in range(1, len(parts), 2):
        if parts[index] == "left":
            unmatched.append(index)
        elif unmatched:
            unmatched.pop()
        else:
            parts[index] = "Bigr"
    for index in unmatched:
        parts[index] = "Bigl"
    return "".join("\\" * (index % 2) + part for index, part in enumerate(parts))


def aligned(lines: list[Row]) -> str:
    if len(lines) == 1:
        return lines[0][1]
    body = " \\\\\n".join("& " + r"\quad " * indent + text for indent, text in lines)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
