"""Certificates as versioned JSON files in a folder that several commands may share."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.files import MANIFEST, digest, file_stem, publish, read_manifest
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
    body: Any

    @property
    def file(self) -> str:
        return f"{self.kind}-{file_stem(self.name)}.json"


def save(folder: Path, certificates: Iterable[Certificate], owner: str | None = None) -> None:
    """Add certificates to `folder`. With an `owner`, its earlier certificates are dropped."""
    files = {certificate.file: _encode(certificate) for certificate in certificates}
    if owner is None:
        if not files:
            return
        # An owner named after its files has no earlier ones to drop.
        owner = digest(" ".join(sorted(files)).encode())[:12]
    publish(folder, files, owner, shared=True)


def load(folder: Path) -> Iterator[tuple[str, Certificate | Rejected]]:
    """Each file that is in `folder` or ought to be, with its certificate or its fault."""
    try:
        present = {path.name for path in folder.iterdir() if path.suffix == ".json"}
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    try:
        listed = read_manifest(folder)
        if present and not listed:
            yield MANIFEST, Rejected("it is missing, so a lost certificate would go unnoticed")
    except InputError as error:
        listed = {}
        yield MANIFEST, Rejected(str(error))
    # Reports may share the folder, and are no concern of a replay.
    reports = {name for name in listed if not name.startswith(tuple(f"{k}-" for k in KINDS))}
    for name in sorted((present | set(listed)) - reports):
        try:
            yield name, _read(folder / name, listed[name].digest if name in listed else None)
        except Rejected as fault:
            yield name, fault


def _encode(certificate: Certificate) -> str:
    if certificate.kind not in KINDS:
        raise ValueError(f"no checker replays the kind {certificate.kind!r}")
    fields = {"schema": SCHEMA, **vars(certificate)}
    return json.dumps(fields, separators=(",", ":"), allow_nan=False) + "\n"


def _read(path: Path, expected_digest: str | None) -> Certificate:
    try:
        if not path.is_file():
            raise Rejected("it is listed in the manifest but missing")
        if path.stat().st_size > LARGEST:
            raise Rejected(f"it is larger than {LARGEST // 2**20} MiB")
        content = path.read_bytes()
        fields = json.loads(content)
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is truncated or damaged: {error}") from None
    if not isinstance(fields, dict) or "schema" not in fields:
        raise Rejected("it is not a certificate")
    if fields["schema"] != SCHEMA:
        raise Rejected(f"it has schema {fields['schema']!r}, and this version reads {SCHEMA}")
    if expected_digest not in (None, digest(content)):
        raise Rejected("it was edited: its digest is not the one in the manifest")
    kind, name = fields.get("kind"), fields.get("name")
    if kind not in KINDS or not isinstance(name, str) or "body" not in fields:
        raise Rejected("it is not a certificate of a known kind")
    return Certificate(kind, name, fields["body"])
