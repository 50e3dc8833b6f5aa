import json

import pytest

from theorems.analysis.convexity import slope_is_derivative
from verify.logic import define, exp, forall, ne, variables
from verify.search.tactics.proof import run
from verify.search.tactics.steps import dump_theorem
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.steps import fingerprint, load_theorem

x, y = variables("x y")


@pytest.fixture(scope="module")
def theorem():
    return run(slope_is_derivative.statement, slope_is_derivative.proof).theorem


def test_a_theorem_is_made_again_from_its_steps(theorem):
    again = load_theorem(json.loads(json.dumps(dump_theorem(theorem))))
    assert (again.formula, again.citations) == (theorem.formula, theorem.citations)
    assert not again.assumptions
    assert repr(again.formula) == repr(theorem.formula)


def test_a_step_without_its_premises_is_rejected(theorem):
    record = dump_theorem(theorem)
    record["steps"] = [step[:2] if step[0] == "decide" else step for step in record["steps"]]
    with pytest.raises(Rejected):
        load_theorem(record)


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [["admit", {"term": 0}]],
        [["_conclude", {"term": 0}, "assume"]],
        [["decide", {"term": 0}]],
        [["decide", {"term": 0}, {"step": 0}]],
        [["decide", {"term": 0}, {"term": 0}]],
        [["assume", {"term": -1}]],
        [["assume", 0]],
        None,
    ],
)
def test_malformed_steps_are_rejected(steps):
    with pytest.raises(Rejected):
        load_theorem({"terms": [["false", [], None]], "steps": steps})


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [["constant", [], ["liar", "Bool", 1]], ["not", [0], None]],
        [["variable", [], ["x", "Real"]], ["constant", [], ["c", "Real", 0]]],
        [["number", [], ["1", "0"]]],
        [["number", [], [0.1, 1]]],
    ],
)
def test_malformed_terms_are_rejected(rows):
    with pytest.raises(Rejected, match=r"malformed|not closed"):
        load_theorem({"terms": rows, "steps": [["decide", {"term": 0}]]})


def test_a_fingerprint_covers_definitions_but_not_bound_names():
    one, two = (define("step", [x], x + n) for n in (1, 2))
    assert fingerprint(forall(x, one(x) > x)) == fingerprint(forall(y, one(y) > y))
    assert fingerprint(forall(x, one(x) > x)) != fingerprint(forall(x, two(x) > x))
    assert load_theorem(dump_theorem(rules.assume(one(y) > 0))).formula == (one(y) > 0)


def test_an_inequality_replays_whatever_its_variables_are_called():
    (t,) = variables("t")
    statement = forall(t, exp(t) > 1 + t, where=ne(t, 0))
    proved = run(statement, lambda p: p.inequality(exp(t) > 1 + t, where=ne(t, 0))).theorem
    assert load_theorem(dump_theorem(proved)).formula == statement
