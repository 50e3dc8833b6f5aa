import json
import os
import signal
import threading
from pathlib import Path

import pytest

from verify.files import file_stem, publish, require_writable
from verify.manifest import MANIFEST, read_manifest
from verify.trusted.errors import InputError


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_a_new_run_replaces_its_own_files_and_keeps_all_others(tmp_path):
    publish(tmp_path, {"a.md": "one", "old/b.md": "two"}, "all")
    publish(tmp_path, {"loss.md": "φ"}, "loss")
    (tmp_path / "notes.md").write_text("mine")
    publish(tmp_path, {"a.md": "three"}, "all")
    files = snapshot(tmp_path)
    del files[MANIFEST]
    assert files == {"a.md": b"three", "loss.md": "φ".encode(), "notes.md": b"mine"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize(
    ("earlier_owner", "text", "cause"),
    [
        (None, "mine", "not generated"),
        ("all", "generated\nand my notes", "was edited"),
        ("loss", "generated", "output of `loss`"),
    ],
)
def test_a_file_in_the_way_stops_everything(tmp_path, earlier_owner, text, cause):
    if earlier_owner:
        publish(tmp_path, {"README.md": "generated"}, earlier_owner)
    (tmp_path / "README.md").write_text(text)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=cause):
        publish(tmp_path, {"a.md": "new", "README.md": "new"}, "all")
    assert snapshot(tmp_path) == before


def test_an_edited_page_that_is_no_longer_generated_is_kept(tmp_path):
    publish(tmp_path, {"a.md": "one"}, "all")
    (tmp_path / "a.md").write_text("my notes")
    publish(tmp_path, {}, "all")
    assert (tmp_path / "a.md").read_text() == "my notes"


def test_windows_line_ends_and_damaged_json_are_no_obstacle(tmp_path):
    publish(tmp_path, {"a.md": "one\ntwo\n", "claims.json": "{}"}, "all")
    for name in ("a.md", MANIFEST):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "claims.json").write_text("{")
    publish(tmp_path, {"a.md": "three", "claims.json": "[]"}, "all")
    assert snapshot(tmp_path)["a.md"] == b"three"
    assert snapshot(tmp_path)["claims.json"] == b"[]"


@pytest.mark.parametrize("failing_call", range(6))
def test_a_failure_at_any_rename_leaves_the_old_reports(tmp_path, monkeypatch, failing_call):
    publish(tmp_path, {"a.md": "one", "gone.md": "two"}, "all")
    before, calls, replace = snapshot(tmp_path), iter(range(100)), os.replace

    def fail_once(source, target):
        if next(calls) == failing_call:
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail_once)
    with pytest.raises(InputError, match=r"cannot write to .*Permission denied"):
        publish(tmp_path, {"a.md": "new", "b.md": "new"}, "all")
    assert snapshot(tmp_path) == before


def test_a_full_disk_leaves_the_old_reports(tmp_path, monkeypatch):
    publish(tmp_path, {"a.md": "one"}, "all")
    before = snapshot(tmp_path)

    def full(path, content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(InputError, match="No space"):
        publish(tmp_path, {"a.md": "new"}, "all")
    assert snapshot(tmp_path) == before


def test_an_interrupt_waits_until_the_folder_is_whole(tmp_path, monkeypatch):
    replace = os.replace

    def interrupted(source, target):
        signal.raise_signal(signal.SIGINT)
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            publish(tmp_path, {"a.md": "one", "b.md": "two"}, "all")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert set(snapshot(tmp_path)) == {"a.md", "b.md", MANIFEST}


def test_writers_that_share_a_folder_lose_no_entry(tmp_path):
    writers = [
        threading.Thread(target=publish, args=(tmp_path, {f"{n}.md": "x"}, str(n)))
        for n in range(12)
    ]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(read_manifest(tmp_path)) == 12


def test_nothing_outside_the_folder_is_touched(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    elsewhere.mkdir()
    publish(out, {"a.md": "one"}, "all")
    (out / "figures").symlink_to(elsewhere)
    for name in ("figures/a.svg", "../a.md", str(elsewhere / "a.md")):
        with pytest.raises(InputError):
            publish(out, {name: "x"}, "all")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"]["../elsewhere/a.md"] = manifest["files"]["a.md"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    (elsewhere / "a.md").write_text("one")
    with pytest.raises(InputError, match="cannot be read"):
        publish(out, {}, "all")
    assert snapshot(elsewhere) == {"a.md": b"one"}


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").write_text("mine")
    for folder in (tmp_path / "file", tmp_path / "file" / "below"):
        with pytest.raises(InputError, match="is not a folder"):
            require_writable(folder)
    require_writable(tmp_path / "new" / "deep")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_file_stems_are_portable_and_distinct():
    texts = ["psi.pointwise", "Psi.pointwise", "x+1", "x-1", "x*1", "../..", "", "φ", "a" * 500]
    stems = [file_stem(text) for text in texts]
    assert stems[0] == "psi.pointwise"
    assert len(set(stems)) == len(texts)
    assert all(s.isascii() and s[0].isalnum() and "/" not in s and len(s) < 100 for s in stems)
