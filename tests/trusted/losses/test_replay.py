import copy
import json
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from verify.analysis.losses.api import analyze_loss
from verify.read.parser import parse_loss
from verify.read.symbolic import read_loss
from verify.search.losses.decisions import decide_calibration
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import to_json
from verify.trusted.losses.check import examine, replay

NEAR_MISS = "Piecewise((2/3 + 1e-12, x < -4), (exp(-x), x <= 4), (3/2, True))"


@pytest.fixture(scope="module")
def body():
    analysis = analyze_loss(
        "Min(1, Max(0, 1 - x))", eta="3/4", theta="1/2", excess_risk="1/10", timeout=3000
    )
    return json.loads(json.dumps(analysis.certificate))


def test_replay_prints_what_was_checked(body):
    statements = [shown.text for shown in replay(body)]
    assert all(s.startswith("for φ(x) = Min(1, Max(0, 1 - x)): ") for s in statements)
    for ending in ("φ is not convex", "φ is calibrated", "0.25 ≤ H(3/4) ≤ 0.25", "ΔR ≤ ΔR_φ"):
        assert any(statement.endswith(ending) for statement in statements)


@pytest.mark.parametrize(
    "change",
    [{"version": 2}, {"lemmas": {}}, {"pieces": []}, {"loss": "-1"}, {"findings": [{}]}],
)
def test_a_damaged_certificate_is_rejected(body, change):
    with pytest.raises(Rejected):
        replay(body | change)


def test_the_proof_of_a_near_miss_does_not_serve_the_loss_that_fails():
    proof = decide_calibration(read_loss(NEAR_MISS), Workspace(3000)).certificate
    assert examine(proof)[1][-1][1].value is True
    with pytest.raises(Rejected):
        replay(proof | {"loss": to_json(parse_loss(NEAR_MISS.replace(" + 1e-12", "")))})


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def test_no_mutation_changes_a_fact_or_crashes_the_checker(body):
    generator = random.Random(0)
    values = [None, True, False, 0, 1, -1, "0", "1", "-1", "1/3", "7", "proof", [], {}, ["pi"]]
    truths = {"convex": False, "calibrated": True, "symmetric": False, "probabilities": False}
    rejected = 0
    for _ in range(80):
        mutant = copy.deepcopy(body)
        container, key = generator.choice([*places(mutant["findings"]), *places(mutant["pieces"])])
        container[key] = generator.choice(values)
        try:
            found = examine(mutant)[1]
        except Rejected:
            rejected += 1
            continue
        for (kind, fact), finding in zip(found, mutant["findings"], strict=True):
            assert fact.value == truths.get(kind, fact.value)
            if kind == "H":
                eta = Fraction(finding["eta"])
                assert fact.value[0] <= min(eta, 1 - eta) <= fact.value[1]
            if kind == "psi":
                assert fact.value[0] <= Fraction(finding["theta"]) <= fact.value[1]
    assert rejected > 50


def test_the_checker_imports_no_search_and_no_sympy(body, tmp_path):
    (tmp_path / "body.json").write_text(json.dumps(body))
    script = (
        "import json, sys; from verify.trusted.losses.check import replay;"
        "replay(json.load(open('body.json')));"
        "print([m for m in sys.modules if m == 'sympy' or '.search' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"[]", b"")
