"""The certificates of a folder that several commands may share, and those that it has lost."""

from collections.abc import Iterator
from pathlib import Path

from verify.manifest import MANIFEST, digest, read_manifest
from verify.trusted.certificates.store import KINDS, Certificate, parse
from verify.trusted.errors import InputError, Rejected

LARGEST = 256 * 2**20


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


def _read(path: Path, expected_digest: str | None) -> Certificate:
    try:
        if not path.is_file():
            raise Rejected("it is listed in the manifest but missing")
        if path.stat().st_size > LARGEST:
            raise Rejected(f"it is larger than {LARGEST // 2**20} MiB")
        content = path.read_bytes()
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    certificate = parse(content)
    if expected_digest not in (None, digest(content)):
        raise Rejected("it was edited: its digest is not the one in the manifest")
    return certificate
