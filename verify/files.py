"""Writing a set of generated files: all of them or none, and never over somebody's own.

A manifest in the folder lists each generated file with its digest and the commands that own it.
That is how a later run knows what it may replace, and how `replay` knows what is missing.
"""

import hashlib
import json
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from verify.manifest import (
    MANIFEST,
    MANIFEST_SCHEMA,
    Entry,
    checked_name,
    digest,
    read_manifest,
)
from verify.trusted.certificates.store import KINDS, SCHEMA, Certificate
from verify.trusted.errors import InputError

INDEX = "README.md"
"""The first page of the reports."""
# Windows refuses these names, whatever follows the first dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def file_stem(text: str) -> str:
    """A portable file name for any text. Where it loses something, a digest keeps it unique."""
    stem = re.sub(r"[^a-z0-9.-]+", "-", text.lower())[:80].strip(".-")
    if _DEVICE.match(stem):
        stem = f"x-{stem}"
    if stem == text and stem:
        return stem
    mark = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]
    return f"{stem}-{mark}".lstrip("-")


def publish(
    folder: Path, files: Mapping[str, str | bytes], owner: str, *, shared: bool = False
) -> None:
    """Write `files`, named by relative POSIX paths, and drop those that `owner` wrote before.

    Raises InputError, with the folder as it was, if a file is in the way or a write fails.
    A file of another owner is in the way unless `shared` is set.
    """
    contents = {
        checked_name(name): content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }
    with _writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            _commit(folder, _changes(folder, contents, owner, shared))


def certificate_file(certificate: Certificate) -> str:
    return f"{certificate.kind}-{file_stem(certificate.name)}.json"


def save(folder: Path, certificates: Iterable[Certificate], owner: str | None = None) -> None:
    """Add certificates to `folder`. With an `owner`, its earlier certificates are dropped."""
    files = {certificate_file(certificate): _encode(certificate) for certificate in certificates}
    if owner is None:
        if not files:
            return
        # An owner named after its files has no earlier ones to drop.
        owner = digest(" ".join(sorted(files)).encode())[:12]
    publish(folder, files, owner, shared=True)


def _encode(certificate: Certificate) -> str:
    if certificate.kind not in KINDS:
        raise ValueError(f"no checker replays the kind {certificate.kind!r}")
    fields = {"schema": SCHEMA, **vars(certificate)}
    return json.dumps(fields, separators=(",", ":"), allow_nan=False) + "\n"


def require_writable(folder: Path) -> None:
    """Fail now, before a long run, if nothing could be written to `folder` after it."""
    with _writing_to(folder):
        existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not existing.is_dir():
            raise InputError(f"cannot write to {folder}: {existing} is not a folder")
        os.rmdir(tempfile.mkdtemp(prefix=".verify-", dir=existing))
    read_manifest(folder)


def _changes(
    folder: Path, contents: Mapping[str, bytes], owner: str, shared: bool
) -> dict[str, bytes | None]:
    """The new content of each file that changes (None to remove it), the manifest last."""
    entries = read_manifest(folder)
    changes: dict[str, bytes | None] = {}
    for name, content in contents.items():
        path, entry = folder / name, entries.get(name)
        if _behind_link(folder, name):
            raise InputError(f"{path} is reached through a link, so nothing was written")
        present = path.read_bytes() if path.exists() else None
        others = entry.owners - {owner} if entry and present is not None else frozenset()
        differs = present is not None and digest(present) != digest(content)
        rivals = frozenset() if shared else others
        if differs and (obstacle := _obstacle(name, present or b"", entry, rivals)):
            raise InputError(
                f"{path} {obstacle}, so nothing was written: move it, or choose another folder"
            )
        if present != content:
            changes[name] = content
        entries[name] = Entry(digest(content), others | {owner})
    for name, entry in list(entries.items()):
        if name in contents or owner not in entry.owners:
            continue
        if entry.owners != {owner}:
            entries[name] = Entry(entry.digest, entry.owners - {owner})
            continue
        del entries[name]
        path = folder / name
        ours = path.is_file() and not _behind_link(folder, name)
        if ours and digest(path.read_bytes()) == entry.digest:
            changes[name] = None
    changes[MANIFEST] = _manifest(entries)
    return changes


def _obstacle(name: str, present: bytes, entry: Entry | None, others: frozenset[str]) -> str:
    if entry is None:
        return "was not generated by this toolkit"
    if others:
        return f"belongs to the output of `{min(others)}`"
    # A page may hold somebody's notes by now. Damaged JSON is what a new run is meant to mend.
    if digest(present) != entry.digest and not name.endswith(".json"):
        return "was edited after it was generated"
    return ""


def _behind_link(folder: Path, name: str) -> bool:
    return (folder / name).resolve() != folder.resolve() / name


def _manifest(entries: Mapping[str, Entry]) -> bytes:
    # One line a file, so that two branches' manifests usually merge.
    lines = ",\n".join(
        f"{json.dumps(name)}: {json.dumps({'sha256': e.digest, 'owners': sorted(e.owners)})}"
        for name, e in sorted(entries.items())
    )
    return f'{{"schema": {MANIFEST_SCHEMA}, "files": {{\n{lines}\n}}}}\n'.encode()


def _commit(folder: Path, changes: Mapping[str, bytes | None]) -> None:
    """Write everything aside, then rename it into place; undo the renames if one fails."""
    with _signals_deferred():
        stage = Path(tempfile.mkdtemp(prefix=".verify-", dir=folder))
        renamed: list[tuple[Path, Path]] = []
        try:
            for number, content in enumerate(changes.values()):
                if content is not None:
                    (stage / f"new{number}").write_bytes(content)
            for number, (name, content) in enumerate(changes.items()):
                path = folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                moves = [(path, stage / f"old{number}")] if path.exists() else []
                moves += [(stage / f"new{number}", path)] if content is not None else []
                for source, target in moves:
                    os.replace(source, target)
                    renamed.append((source, target))
        except BaseException:
            for source, target in reversed(renamed):
                os.replace(target, source)
            shutil.rmtree(stage)
            raise
        shutil.rmtree(stage)
        for name, content in changes.items():
            if content is None and "/" in name:
                with suppress(OSError):
                    (folder / name).parent.rmdir()


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise InputError(f"cannot write to {folder}: {error.filename} is not a folder") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror or error}") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Let commands that share a folder take turns with its manifest."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Hold Ctrl-C and termination until the folder is whole again."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
