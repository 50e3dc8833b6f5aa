"""Answers that are kept between runs. Whatever goes wrong with them costs only time."""

import functools
import hashlib
import json
import os
import sys
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from verify.folders import THEOREMS, TOOLKIT

_LIBRARIES = "cvc5 cvxpy hypothesis lark matplotlib numpy python-flint scipy sympy z3-solver"


def key_of(*parts: object) -> str:
    """A digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@functools.cache
def toolkit_key() -> str:
    """It changes with any code of the toolkit, with Python, and with the solvers and libraries."""
    return key_of(_folder_key(TOOLKIT), sys.version, [_version(n) for n in _LIBRARIES.split()])


@functools.cache
def release_key() -> str:
    """It also changes with any edit to the built-in theory."""
    return key_of(toolkit_key(), _folder_key(THEOREMS))


def _folder_key(folder: Path) -> str:
    files = sorted(folder.rglob("[!.]*.py"))
    return key_of(
        [(str(f.relative_to(folder)), hashlib.sha256(f.read_bytes()).hexdigest()) for f in files]
    )


def _version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


class Cache:
    """A slot holds one value, under a key that covers all that the value depends on.

    A new value replaces the old, so the cache does not grow with edits. Each file is renamed into
    place, so runs may share a folder. Its checksum covers the key, so a value that is damaged, or
    that was kept for anything else, is not found.
    """

    def __init__(self, *, fresh: bool = False) -> None:
        named = os.environ.get("SURROGATE_VERIFY_CACHE")
        self.folder = None if fresh else Path(named or user_cache_path("surrogate-verify"))

    def get(self, slot: object, key: str) -> Any:
        """The value in the slot if it was put there under this key, and otherwise None."""
        if self.folder is not None:
            with suppress(OSError, ValueError):
                checksum, _, content = (self.folder / _file(slot)).read_bytes().partition(b"\n")
                if checksum == _checksum(key, content):
                    return json.loads(content)
        return None

    def put(self, slot: object, key: str, value: object) -> None:
        if self.folder is None:
            return
        with suppress(OSError, TypeError):  # A user's evidence may hold what JSON cannot.
            content = json.dumps(value).encode()
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as stage:
                Path(stage, "entry").write_bytes(_checksum(key, content) + b"\n" + content)
                Path(stage, "entry").replace(self.folder / _file(slot))


def _file(slot: object) -> str:
    # Each installation has slots of its own, so two of them do not evict each other.
    return f"{key_of(str(TOOLKIT), slot)[:40]}.entry"


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()
