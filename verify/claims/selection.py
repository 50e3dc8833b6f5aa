"""The choice of claims by id."""

import difflib
import fnmatch
from collections.abc import Collection, Iterable

from verify.trusted.errors import InputError


def select(patterns: Iterable[str], ids: Collection[str]) -> list[str]:
    """The ids that match the globs. A pattern that matches nothing is an error."""
    chosen: dict[str, None] = {}
    for typed in patterns:
        pattern = typed.strip()
        matches = [name for name in ids if fnmatch.fnmatchcase(name, pattern)]
        if not matches:
            raise InputError(f"no claim matches {pattern!r}; {_advice(pattern, ids)}")
        chosen.update(dict.fromkeys(matches))
    return list(chosen)


def _advice(pattern: str, ids: Collection[str]) -> str:
    word = pattern.lower().replace("_", "-")
    if any(name.startswith(f"{word}.") for name in ids):
        return f"for all that begin so, write '{word}.*'"
    near = difflib.get_close_matches(word, ids, n=3)
    near += [name for name in ids if word.strip("*") in name and name not in near][:3]
    return f"nearest: {', '.join(near)}" if near else "`python -m verify list` shows the ids"
