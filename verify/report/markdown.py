"""Pieces of GitHub-flavoured Markdown in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&~$|]")
_ADDRESS = re.compile(r"(https?://(?:[^\s<>|()\\]|\([^\s<>|()]*\))*(?:[\w/=#]|\([^\s<>|()]*\)))")
_BLOCK_MARKUP = re.compile(r"^(\d*)([#+=-](?=[\s#=-]|$)|(?<=\d)[.)](?=\s|$))")


def escape(text: str) -> str:
    """`text` on one line, with nothing in it that Markdown or HTML would act on."""
    line = _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _BLOCK_MARKUP.sub(r"\1\\\2", line)


def with_links(text: str) -> str:
    """`escape`, except that each web address becomes a link to itself."""
    first, *rest = _ADDRESS.split(" ".join(text.split()))
    line = escape(first) + " " * first.endswith(" ")
    for address, after in zip(rest[::2], rest[1::2], strict=True):
        line += f"<{address}>" + _INLINE_MARKUP.sub(r"\\\g<0>", after)
    return line


def code(text: str) -> str:
    """`text` as a code span on one line."""
    line = " ".join(text.split())
    ticks = _fence(line, 1)
    padding = " " if "`" in line or not line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def block(text: str, language: str = "text") -> str:
    """`text` as a fenced block. The languages `math` and `mermaid` are drawn by GitHub."""
    ticks = _fence(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def math(latex: str) -> str:
    """Inline mathematics, in the form whose backslashes and underscores Markdown leaves alone."""
    return f"$`{' '.join(latex.split())}`$"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are already Markdown, so pass text through `escape` or `code`."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(markdown: str) -> str:
    # A bare bar ends the cell even inside a code span.
    return re.sub(r"(?<!\\)\|", r"\\|", markdown).replace("\n", " ")


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
