"""The list of a folder's generated files, each with its digest and the commands that own it."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from verify.trusted.errors import InputError

MANIFEST = "verify.manifest"
MANIFEST_SCHEMA = 1
_PART = re.compile(r"[^./\\:\0][^/\\:\0]*")


@dataclass(frozen=True)
class Entry:
    """What the manifest records of one file."""

    digest: str
    owners: frozenset[str]


def digest(content: bytes) -> str:
    """A digest that survives what Git and editors do to the ends of lines and of files."""
    lines = content.removeprefix(b"\xef\xbb\xbf").rstrip().splitlines()
    return hashlib.sha256(b"\n".join(line.rstrip() for line in lines)).hexdigest()


def read_manifest(folder: Path) -> dict[str, Entry]:
    """The generated files of `folder` by relative name; empty if it has no manifest."""
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if data["schema"] != MANIFEST_SCHEMA:
            raise ValueError(
                f"it has schema {data['schema']!r}, and this version reads {MANIFEST_SCHEMA}"
            )
        return {
            checked_name(name): Entry(entry["sha256"], frozenset(map(str, entry["owners"])))
            for name, entry in data["files"].items()
        }
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} cannot be read ({error}): restore it, or write to a new folder"
        ) from None


def checked_name(name: str) -> str:
    if name == MANIFEST or not all(_PART.fullmatch(part) for part in name.split("/")):
        raise InputError(f"{name!r} is not the name of a file inside the folder")
    return name
