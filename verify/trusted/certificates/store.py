"""Certificates as versioned JSON files in a folder that several commands may share."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify.trusted.certificates.manifest import MANIFEST, digest, read_manifest
from verify.trusted.errors import InputError, Rejected

SCHEMA = 1
KINDS = ("claim", "inequality", "loss", "multiclass")
LARGEST = 256 * 2**20


@dataclass(frozen=True)
class Certificate:
    """What a checker needs to confirm one result.

    `name` only chooses the file, and nothing is concluded from it. A certificate replaces an
    earlier one of the same kind and name, so the name should hold the whole question: the
    formula with its conditions, or its number of classes.
    """

    kind: str
    name: str
    body: object


def load(folder: Path) -> Iterator[tuple[str, Certificate | Rejected]]:
    """Each file that is in `folder` or ought to be, with its certificate or its fault."""
    try:
        # macOS leaves a hidden ._ file beside each one that it copies.
        present = {p.name for p in folder.iterdir() if p.suffix.lower() == ".json"}
        present = {name for name in present if not name.startswith("._")}
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    try:
        listed = read_manifest(folder)
        if present and not listed:
            yield MANIFEST, Rejected("it is missing, so a lost certificate would go unnoticed")
    except InputError as error:
        listed = {}
        yield MANIFEST, Rejected(str(error))
    reports = set(filter(_is_report, listed))
    for name in sorted((present | set(listed)) - reports):
        try:
            yield name, _read(folder / name, listed[name].digest if name in listed else None)
        except Rejected as fault:
            yield name, fault


def _is_report(name: str) -> bool:
    """Reports may share the folder. Every other file that the manifest lists must replay."""
    named_as_certificate = name.lower().startswith(tuple(f"{kind}-" for kind in KINDS))
    return name == "claims.json" or (name.endswith((".md", ".svg")) and not named_as_certificate)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A reader of the file might see the first of two values, and the checker the second."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def _read(path: Path, expected_digest: str | None) -> Certificate:
    try:
        if not path.is_file():
            raise Rejected("it is listed in the manifest but missing")
        if path.stat().st_size > LARGEST:
            raise Rejected(f"it is larger than {LARGEST // 2**20} MiB")
        content = path.read_bytes()
        fields = json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is truncated or damaged: {error}") from None
    if not isinstance(fields, dict) or "schema" not in fields:
        raise Rejected("it is not a certificate")
    if type(fields["schema"]) is not int or fields["schema"] != SCHEMA:
        raise Rejected(f"it has schema {fields['schema']!r}, and this version reads {SCHEMA}")
    if expected_digest not in (None, digest(content)):
        raise Rejected("it was edited: its digest is not the one in the manifest")
    kind, name = fields.get("kind"), fields.get("name")
    if kind not in KINDS or not isinstance(name, str) or "body" not in fields:
        raise Rejected("it is not a certificate of a known kind")
    return Certificate(kind, name, fields["body"])
