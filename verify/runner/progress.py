"""Progress on standard error: one live line on a terminal, and a line for each claim in a log."""

import os
import shutil
import sys
from typing import Self

from verify.claims.results import Result

_ERASE = "\r\x1b[K"


class Progress:
    def __init__(self, quiet: bool) -> None:
        self._live = not quiet and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._log = not quiet and not self._live

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._write(_ERASE)

    def settled(self, result: Result) -> None:
        line = f"{result.verdict:<12}{result.claim.id}\n"
        if self._live and not result.as_expected:
            self._write(_ERASE + line)
        elif self._log and not (result.is_axiom and result.as_expected):
            self._write(line)

    def waiting(self, done: int, total: int, running: list[str]) -> None:
        if self._live:
            line = f"[{done}/{total}] {', '.join(running)}"
            self._write(_ERASE + line[: shutil.get_terminal_size().columns - 1])

    def _write(self, text: str) -> None:
        print(text, end="", file=sys.stderr, flush=True)
