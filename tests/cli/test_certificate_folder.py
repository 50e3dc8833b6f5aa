import json

import pytest

from verify.cli.certificate_folder import load
from verify.files import certificate_file, publish, save
from verify.manifest import MANIFEST
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import Rejected

HINGE = Certificate("loss", "Max(0, 1 - x)", {"slope": "-1"})
BOUND = Certificate("inequality", "exp(x) >= 1 + x", [1, 2])


def faults(folder):
    return {name: str(item) for name, item in load(folder) if isinstance(item, Rejected)}


def test_commands_share_a_folder_with_each_other_and_with_reports(tmp_path):
    save(tmp_path, [HINGE])
    save(tmp_path, [BOUND])
    save(tmp_path, [Certificate("claim", "old", {})], owner="all")
    save(tmp_path, [], owner="all")
    publish(tmp_path, {"claims.json": "{}", "README.md": "x"}, "reports")
    assert dict(load(tmp_path)) == {certificate_file(HINGE): HINGE, certificate_file(BOUND): BOUND}


def test_a_certificate_stays_while_another_run_needs_it(tmp_path):
    save(tmp_path, [HINGE], owner="one")
    save(tmp_path, [HINGE], owner="two")
    save(tmp_path, [], owner="one")
    assert dict(load(tmp_path)) == {certificate_file(HINGE): HINGE}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:30]), "truncated"),
        (lambda path: path.write_text(""), "truncated"),
        (lambda path: path.write_text("[" * 100_000), "damaged"),
        (lambda path: path.write_text(path.read_text().replace('"-1"', '"-2"')), "edited"),
        (lambda path: path.write_text(json.dumps({"schema": 2})), "schema 2"),
        (lambda path: path.write_text("[]"), "not a certificate"),
    ],
)
def test_damage_is_reported_by_name(tmp_path, damage, cause):
    save(tmp_path, [HINGE, BOUND])
    damage(tmp_path / certificate_file(HINGE))
    found = faults(tmp_path)
    assert list(found) == [certificate_file(HINGE)]
    assert cause in found[certificate_file(HINGE)]


def test_a_lost_manifest_is_a_fault(tmp_path):
    save(tmp_path, [HINGE])
    (tmp_path / MANIFEST).unlink()
    assert list(faults(tmp_path)) == [MANIFEST]
