"""Mutants of problems and of their certificates."""

import json
from dataclasses import replace
from fractions import Fraction

from verify.stress import problems
from verify.stress.oracle.problems import Truth, truth
from verify.stress.trials import FALSE, Trial

HINGE = {
    "surrogate": ["Max(0, 1 - f1)", "Max(0, 1 + f1)"],
    "target": [["0", "1"], ["1", "0"]],
    "where": [],
    "rule": ["f1 > 0", "True"],
}


def test_the_oracle_knows_the_hinge():
    assert truth(HINGE) == Truth(True, True, Fraction(1))
    assert truth({**HINGE, "rule": ["f1 > 1/2", "True"]}) == Truth(True, True, Fraction(2))
    assert truth({**HINGE, "rule": ["f1 >= 1", "True"]}) == Truth(True, False, None)
    assert truth({**HINGE, "target": [["0", "2"], ["1", "0"]]}) == Truth(False, False, None)


def test_a_few_trials_find_no_fault():
    campaign = problems.Problems(0, problems.KINDS)
    trials = [campaign.run(number) for number in (0, 1, 2, 30, 31)]
    assert {trial.kind for trial in trials} == set(problems.KINDS)
    assert not any(trial.is_fault for trial in trials)


def test_a_planted_fault_is_caught(monkeypatch):
    monkeypatch.setattr(problems, "mutant", lambda _: HINGE)
    monkeypatch.setattr(problems, "truth", lambda p: replace(truth(p), constant=Fraction(2)))
    assert problems.Problems(0, ("problem",)).run(0).outcome == FALSE


def test_an_unchanged_certificate_replays():
    body = problems._certificates(json.dumps(HINGE))[0]
    assert problems.replayed(Trial("certificate", ""), body, body).outcome == problems.SAME
