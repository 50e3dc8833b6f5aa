"""Certificates that once replayed although they were false, or read as something else."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from verify.files import publish, save
from verify.search.tactics.language import FALSE
from verify.search.tactics.steps import certificate, dump_theorem
from verify.trusted.certificates.store import Certificate
from verify.trusted.kernel import rules
from verify.trusted.kernel.terms import BOOL, constant
from verify.trusted.losses import check as loss_checker
from verify.trusted.shown import Shown

FAULTS = Path(__file__).parents[1] / "data" / "faults"
RELEASED = Path(__file__).parents[1] / "release" / "certificates"


@pytest.mark.parametrize(
    "folder", sorted((FAULTS / "certificates").iterdir()), ids=lambda f: f.name
)
def test_a_false_certificate_is_rejected(command, folder):
    run = command("replay", folder, "--json")
    assert (run.code, [item["status"] for item in run.json["certificates"]]) == (1, ["rejected"])


@pytest.mark.parametrize(
    ("folder", "code", "lines"),
    [
        ("axiom-prints-as-tautology", 3, ["p#2 -> p#1", "p#1 := false", "p#2 := true"]),
        ("cyrillic-in-axiom", 3, [r"p -> '\u0440'", r"FLAGGED '\u0440'"]),
        ("cyrillic-variable", 1, [r"'\u0445' is not a name"]),
        ("definition-shown-is-not-the-one-used", 0, ["goal#1\n    where goal#1 := 1 = 1\n"]),
        ("enclosure-rounded-inward", 0, ["0.909090909090909 ≤ H(6/11) ≤ 0.9090909090909092"]),
    ],
)
def test_what_is_printed_is_what_was_checked(command, folder, code, lines):
    run = command("replay", FAULTS / "misleading" / folder, "--allow", "harmless")
    assert run.code == code
    assert [line for line in lines if line not in run.out] == []


def test_the_decimals_in_json_enclose_the_value(command):
    etas = [Fraction(k, n) for n in (7, 11, 13) for k in range(1, n)]
    run = command(
        "loss", "max(0, 1 - z)", *(f"--eta={eta}" for eta in etas), "--json", "--timeout=900"
    )
    printed = json.loads(run.out, parse_float=Fraction)["H"]
    for eta in etas:
        low, high = printed[str(eta)]
        assert low <= 2 * min(eta, 1 - eta) <= high


def test_two_spellings_of_one_kink_do_not_hide_it(command):
    loss = "max(0, 1 - z, z - 4 - sqrt(2) - sqrt(3), -2*z - 3 - sqrt(5 + 2*sqrt(6)))"
    assert command("loss", loss, "--json", "--timeout=900").json["recovers_probabilities"] is False


@pytest.mark.parametrize(
    "name", ["Inequality-1-0.json", "x.JSON", "sub/x.json", "loss-x.md", "x.txt"]
)
def test_no_listed_file_is_skipped(command, tmp_path, name):
    shutil.copytree(RELEASED, tmp_path / "proofs", ignore=shutil.ignore_patterns("[lm]*.json"))
    (tmp_path / "proofs" / "verify.manifest").unlink()
    false = {"statement": ["lt", "1", "0"], "conditions": [], "proof": None}
    fields = {"schema": 1, "kind": "inequality", "name": "x", "body": false}
    publish(tmp_path / "proofs", {name: json.dumps(fields)}, "forger")
    run = command("replay", "proofs")
    assert run.code == 1
    assert f"REJECTED {name}" in run.out


def test_a_field_that_is_given_twice_is_refused(command, tmp_path):
    text = '{"schema": 1, "kind": "inequality", "name": "x", "body": 1, "body": 2}'
    publish(tmp_path / "proofs", {"inequality-x.json": text}, "forger")
    assert "a field is given twice" in command("replay", "proofs").out


def test_two_claims_that_contradict_each_other_both_fail(command, tmp_path):
    p = constant("p", BOOL)
    sides = {"yes": p, "no": ~p}
    save(
        tmp_path / "proofs",
        [
            certificate(
                name, False, dump_theorem(rules.cite(f"axiom-{name}", side)), [f"axiom-{name}"]
            )
            for name, side in sides.items()
        ],
    )
    run = command("replay", "proofs", "--allow", "axiom-yes", "--allow", "axiom-no")
    assert run.code == 1
    assert "REJECTED claim-yes.json: it contradicts claim-no.json" in run.out
    assert "REJECTED claim-no.json: it contradicts claim-yes.json" in run.out


@pytest.mark.parametrize(("second", "code"), [((0.3, 0.6), 0), ((0.6, 0.7), 1)])
def test_a_checker_that_contradicts_itself_is_caught(command, tmp_path, monkeypatch, second, code):
    monkeypatch.setattr(loss_checker, "replay", lambda ends: [Shown("H", "H(1/2)", *ends)])
    save(
        tmp_path / "proofs",
        [Certificate("loss", "a", (0.1, 0.5)), Certificate("loss", "b", second)],
    )
    assert command("replay", "proofs").code == code


def test_a_refutation_backs_nothing(command, tmp_path):
    refutation = certificate("b", True, dump_theorem(rules.decide(~FALSE)), [])
    save(
        tmp_path / "proofs",
        [refutation, certificate("a", False, dump_theorem(rules.cite("b", FALSE)), [])],
    )
    assert "REJECTED claim-a.json" in command("replay", "proofs").out
