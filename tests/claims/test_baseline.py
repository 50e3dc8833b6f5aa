import copy
import json

import pytest

from verify.claims import baseline
from verify.claims.baseline import compare
from verify.trusted.errors import InputError
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import BOOL, constant, variable

CLAIM = {
    "id": "a",
    "statement": "0 ≤ f(x)",
    "fingerprint": "1",
    "verdict": "conditional",
    "rests_on": ["mine"],
    "definitions": ["f"],
}
OLD = {
    "schema": 1,
    "claims": [CLAIM],
    "axioms": {"mine": {"statement": "p", "fingerprint": "2"}},
    "definitions": {"f": {"statement": "f(x) = x²", "fingerprint": "3"}},
}


def losses(**changes):
    new = {**OLD, "claims": [{**CLAIM, **changes}]}
    return [regression.kind for regression in baseline.compare(OLD, new)]


def test_each_kind_of_loss():
    assert losses() == []
    assert losses(verdict="proved", rests_on=[]) == []
    assert losses(id="b") == ["gone"]
    assert losses(statement="1 ≤ f(x)") == losses(fingerprint="9") == ["restated"]
    assert losses(rests_on=["mine", "more"]) == ["rests on more"]
    for verdict in ("tested", "cited", "unknown", "blocked", "refuted"):
        assert losses(verdict=verdict) == ["weaker"]


def test_a_refutation_that_becomes_a_proof_is_a_regression():
    old = {**OLD, "claims": [{**CLAIM, "verdict": "refuted"}]}
    new = {**OLD, "claims": [{**CLAIM, "verdict": "proved"}]}
    assert [regression.kind for regression in baseline.compare(old, new)] == ["weaker"]


def test_a_first_proof_may_rest_on_foundations():
    old = {**OLD, "claims": [{**CLAIM, "verdict": "tested", "rests_on": []}]}
    assert baseline.compare(old, OLD) == []


@pytest.mark.parametrize(
    ("section", "name", "kind"),
    [("definitions", "f", "restated"), ("axioms", "mine", "rests on more")],
)
def test_a_change_behind_a_name_is_shown(section, name, kind):
    new = copy.deepcopy(OLD)
    new[section][name] = {"statement": "other", "fingerprint": "9"}
    if section == "definitions":
        new["claims"][0]["fingerprint"] = "9"
    (found,) = baseline.compare(OLD, new)
    assert found.kind == kind
    assert f"- {OLD[section][name]['statement']}\n+ other" in found.detail


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    text = json.dumps(OLD, indent=1, ensure_ascii=False)
    (tmp_path / "claims.json").write_text(text, encoding, newline="\r\n")
    assert baseline.read(tmp_path) == OLD


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"schema": 1, "cla', "damaged"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        ("[]", "no schema"),
        ({"schema": 2}, "newer version"),
        ({"claims": []}, "no claims"),
        ({"claims": [3]}, "no id"),
        ({"claims": [CLAIM, CLAIM]}, "twice"),
        ({"claims": [{**CLAIM, "verdict": ["proved"]}]}, "verdict"),
        ({"claims": [{**CLAIM, "rests_on": None}]}, "rests_on"),
        ({"definitions": {"f": 1}}, "definitions"),
    ],
)
def test_a_damaged_file_names_the_cause(tmp_path, content, cause):
    text = content if isinstance(content, str) else json.dumps({**OLD, **content})
    (tmp_path / "claims.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        baseline.read(tmp_path)


@pytest.mark.parametrize(("in_words", "kinds"), [(True, []), (False, ["restated"])])
def test_only_a_result_cited_in_words_may_gain_a_formula(in_words, kinds):
    statement = constant("It is so.", BOOL) if in_words else variable("x") > 0
    was = {"statement": str(statement), "fingerprint": fingerprint(statement), "verdict": "cited"}
    now = {"statement": "true", "fingerprint": "", "verdict": "proved"}
    old, new = ({"claims": [{"id": "a", "rests_on": [], **fields}]} for fields in (was, now))
    assert [regression.kind for regression in compare(old, new)] == kinds
