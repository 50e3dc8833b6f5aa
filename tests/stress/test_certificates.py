import json
from random import Random

import pytest

from verify.analysis.inequalities import prove
from verify.analysis.losses.api import analyze_loss
from verify.analysis.multiclass.api import analyze_multiclass
from verify.claims.declare import claim
from verify.claims.discovery import Library
from verify.search.tactics.language import variables
from verify.search.tactics.proof import run
from verify.search.tactics.steps import certificate as claim_certificate
from verify.search.tactics.steps import dump_theorem
from verify.stress import certificates, forgery
from verify.stress.certificates import OTHER, REJECTED, replayed
from verify.stress.edits import edited
from verify.stress.trials import CRASHED, FALSE, Trial
from verify.trusted import solver
from verify.trusted.losses import shape
from verify.trusted.multiclass import check as multiclass
from verify.trusted.reals import check as reals


def rewritten(body, old, new):
    text = json.dumps(body)
    assert old in text
    return json.loads(text.replace(old, new))


def outcome(kind, body, mutant):
    return replayed(Trial(kind, ""), body, mutant).outcome


def mutants(body, count):
    return [edited(body, body, Random(seed))[0] for seed in range(count)]


@pytest.mark.parametrize("kind", certificates.KINDS)
def test_nothing_false_replays(stress, kind):
    code, report = stress("certificates", "--kind", kind, "--count", 20)
    assert (code, report["faults"]) == (0, 0), report["trials"]
    assert report["outcomes"][kind][REJECTED] > 0


def test_edits_reach_the_keys_of_lemmas_and_leave_the_original():
    body = {"version": 1, "lemmas": {'[["ge",["var","x"],"0"]]': {"steps": [["evident", {}]]}}}
    before, edits = json.dumps(body), mutants(body, 200)
    assert json.dumps(body) == before
    assert any('[[\\"gt\\",[\\"var\\",\\"x\\"],\\"0\\"]]' in json.dumps(edit) for edit in edits)


def test_an_inequality_checker_that_reads_no_proof_is_caught(monkeypatch):
    body = prove("exp(x) >= 1 + x").certificate
    assert FALSE not in {outcome("inequality", body, mutant) for mutant in mutants(body, 30)}
    monkeypatch.setattr(reals, "check_proof", lambda *_: None)
    assert FALSE in {outcome("inequality", body, mutant) for mutant in mutants(body, 30)}


def test_a_crash_is_a_fault(monkeypatch):
    monkeypatch.setattr(reals, "replay", lambda body: body["missing"])
    assert outcome("inequality", {}, {}) == CRASHED


def test_a_kernel_with_a_careless_solver_is_caught(monkeypatch):
    (x,) = variables("x")
    square = claim("my.square", then=x * x >= 0)(lambda proof: None)
    monkeypatch.setattr(certificates, "_library", lambda: Library(claims={square.id: square}))
    proof = dump_theorem(run(square.statement, square.proof).theorem)
    body = claim_certificate(square.id, False, proof, []).body
    strict = rewritten(body, '">="', '">"')
    assert outcome("claim", body, strict) == REJECTED
    assert outcome("claim", body, rewritten(body, '["0", "1"]', '["-1", "1"]')) == OTHER
    monkeypatch.setattr(solver, "unsatisfiable", lambda *_: True)
    assert outcome("claim", body, strict) == FALSE


def test_a_loss_checker_that_overlooks_a_bend_is_caught(monkeypatch):
    body = analyze_loss("Max(0, 1 - x)").certificate
    body["findings"] = [{"kind": "convex", "rule": "proof", "parts": None}]
    ramp = {**body, "loss": ["min", "1", body["loss"]]}
    assert outcome("loss", body, ramp) == REJECTED
    assert forgery.patched("loss", ramp)["findings"] == []
    monkeypatch.setattr(shape, "_require_convex", lambda curve: None)
    assert outcome("loss", body, forgery.patched("loss", ramp)) == FALSE


def test_a_multiclass_checker_that_trusts_an_optimum_is_caught(monkeypatch):
    body = analyze_multiclass("Sum(Max(0, 1 - f[y] + f[j]), j != y)", 3).certificate
    body["steps"] = body["steps"][:1]
    squared = {**body, "loss": [*body["loss"][:2], ["pow", body["loss"][2], "2"]]}
    assert outcome("multiclass", body, squared) == REJECTED
    monkeypatch.setattr(multiclass, "impossible", lambda *_: True)
    assert outcome("multiclass", body, squared) == FALSE
