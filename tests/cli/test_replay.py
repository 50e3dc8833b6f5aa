"""Forged certificates are saved with a valid manifest, as a forger would save them."""

import json
import subprocess
import sys

import pytest

from verify.claims import fingerprints
from verify.claims.shipped import shipped
from verify.files import save
from verify.search.tactics.language import FALSE, TRUE, Q
from verify.search.tactics.steps import certificate, dump_theorem
from verify.trusted.certificates.store import Certificate
from verify.trusted.kernel import rules
from verify.trusted.kernel.terms import BOOL, constant, variable

x = variable("x")


def proof_of(name, theorem, unproved=(), refuted=False):
    return certificate(name, refuted, dump_theorem(theorem), unproved)


def replayed(command, tmp_path, *certificates, options=()):
    save(tmp_path / "proofs", certificates)
    return command("replay", "proofs", *options)


def test_the_shipped_fingerprints_are_those_of_the_theorems():
    assert vars(shipped()) == fingerprints.current(), "run python -m verify.claims.fingerprints"


def test_a_real_proof_replays_under_both_solvers_with_the_checkers_alone(
    command, claims_file, tmp_path
):
    path = claims_file("""
        from theorems.analysis.naturals import archimedean

        @claim("my.use", then=archimedean.conclusion)
        def use(proof):
            proof.show(by=archimedean())
    """)
    assert command("all", "--from", path, "--certificates", "proofs").code == 0
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "verify", "replay", "proofs", "--solver=cvc5"],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    assert "proved my.use\n    forall" in run.stdout
    assert "built-in foundations used: reals.completeness" in run.stdout
    imported = [line.rpartition("|")[2].strip() for line in run.stderr.splitlines()]
    assert "verify.trusted.kernel.rules" in imported
    banned = (
        "theorems",
        "sympy",
        "cvxpy",
        "hypothesis",
        "verify.search.tactics",
        "verify.claims.model",
    )
    assert not [name for name in imported if name.startswith(banned)]

    lost = tmp_path / "proofs" / "claim-analysis.archimedean.json"
    lost.unlink()
    run = command("replay", "proofs")
    assert run.code == 1
    assert f"REJECTED {lost.name}: it is listed in the manifest but missing" in run.out
    assert "proved my.use" not in run.out


@pytest.mark.parametrize(
    ("forged", "cause"),
    [
        ([proof_of("a", rules.assume(FALSE))], "still assumes false"),
        ([proof_of("a", rules.decide(x <= x))], "not a closed statement"),
        ([proof_of("a", rules.decide(TRUE), refuted=True)], "refutes nothing"),
        ([proof_of("a", rules.cite("reals.completeness", FALSE))], "cites reals.completeness"),
        ([proof_of("a", rules.cite("a", FALSE))], "circular: a → a"),
        (
            [proof_of("a", rules.cite("b", FALSE)), proof_of("b", rules.cite("a", FALSE), ["a"])],
            "circular",
        ),
        ([proof_of("a", rules.cite("b", FALSE)), proof_of("b", rules.decide(TRUE))], "cites b"),
        (
            [
                proof_of("a", rules.cite("b", FALSE)),
                proof_of("b", rules.decide(~FALSE), refuted=True),
            ],
            "cites b",
        ),
        (
            [
                certificate(
                    "a",
                    False,
                    {"terms": [["false", [], None]], "steps": [["decide", {"term": 0}]]},
                    [],
                )
            ],
            "did not confirm",
        ),
        ([Certificate("claim", "a", [])], "fields are needed"),
    ],
)
def test_nothing_false_replays(command, tmp_path, forged, cause):
    run = replayed(command, tmp_path, *forged)
    (line,) = [line for line in run.out.splitlines() if "claim-a.json" in line]
    assert run.code == 1
    assert line.startswith("REJECTED")
    assert cause in line


@pytest.mark.parametrize("kind", ["inequality", "loss", "multiclass"])
def test_an_empty_body_of_any_kind_is_rejected(command, tmp_path, kind):
    assert replayed(command, tmp_path, Certificate(kind, "a", {})).code == 1


@pytest.mark.parametrize("name", ["mine", "reals.completeness"])
def test_an_axiom_is_flagged_all_the_way_up(command, tmp_path, name):
    chain = [proof_of("a", rules.cite(name, FALSE), [name]), proof_of("b", rules.cite("a", FALSE))]
    run = replayed(command, tmp_path, *chain)
    assert run.code == 3
    assert "conditional b" in run.out
    assert f"FLAGGED {name} is an axiom, not a built-in foundation: false" in run.out
    assert command("replay", "proofs", "--allow", name).code == 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("calibrated", "name of a built-in definition"),
        ("tanh", "name of a built-in definition"),
        ("psi_at_least", "name of a built-in definition"),
        ("cаlibrated", "opaque"),  # with a Cyrillic а
        ("false", "opaque"),
        ("1 = 2\nproved b", "opaque"),
    ],
)
def test_a_misleading_name_is_flagged(command, tmp_path, name, cause):
    named = constant(name, BOOL, TRUE)
    run = replayed(command, tmp_path, proof_of("a", rules.decide(named, rules.unfold(named))))
    assert run.code == 3
    assert cause in run.out
    assert "\nproved b" not in run.out


def test_two_definitions_of_one_name_are_flagged(command, tmp_path):
    one, two = (constant("mine", x.sort, Q(value)) for value in (1, 2))
    theorem = rules.decide(one < two, rules.unfold(one), rules.unfold(two))
    run = replayed(command, tmp_path, proof_of("a", theorem), options=["--json"])
    assert run.json["flags"] == [
        {"name": "mine", "cause": "is the name of two different definitions"}
    ]


@pytest.mark.parametrize(
    ("name", "code"),
    [("х", 3), ("x\ufe00", 3), ("\u3164", 3), ("false", 3), ("lambda", 0), ("η", 0), ("x'", 0)],
)  # The first is Cyrillic, and the next two end in a character that takes no ink.
def test_a_variable_that_could_pass_for_another_is_flagged(command, tmp_path, name, code):
    var = variable(name)
    theorem = rules.generalise(x, rules.generalise(var, rules.decide((x <= var) | (var < x))))
    assert replayed(command, tmp_path, proof_of("a", theorem)).code == code


def test_a_variable_with_no_name_is_not_taken_for_pi(command, tmp_path):
    terms = [["variable", [], ["", "Real"]], ["number", [], ["3", "1"]], [">", [0, 1], None]]
    evident = json.dumps({"version": 1, "forms": [], "steps": [["evident", {}]]})
    steps = [["inequality", {"term": 2}, evident], ["generalise", {"term": 0}, {"step": 0}]]
    run = replayed(command, tmp_path, certificate("a", False, {"terms": terms, "steps": steps}, []))
    assert run.code == 1
    assert "free variables" in run.out
