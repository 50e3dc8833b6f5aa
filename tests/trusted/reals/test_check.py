"""Certificates: what replay accepts, and that no change to one makes it accept a falsehood."""

import copy
import json
import random
import subprocess
import sys

import pytest

from verify.analysis.inequalities import prove
from verify.read.parser import parse_condition, parse_term
from verify.trusted.errors import Rejected
from verify.trusted.expr import to_json
from verify.trusted.reals.check import replay, truth_at
from verify.trusted.reals.rules import RULES
from verify.trusted.solver import confirmed_by_cvc5

# A true statement, a false one that is nearly the same, and their conditions.
TWINS = [
    ("exp(x) >= 1 + x", "exp(x) > 1 + x", []),
    ("log(1+x) >= 2*x/(2+x)", "log(1+x) >= 2*x/(2+x) + 1e-30", ["x >= 0"]),
    ("x^2 + y^2 >= x*y", "x^2 + y^2 > x*y", []),
    ("exp(x) - log(x) > 2.33", "exp(x) - log(x) > 2.331", ["x > 0"]),
    ("x*y <= exp(x) + y*log(y) - y", "x*y < exp(x) + y*log(y) - y", ["y > 0"]),
]


def certificate(statement, where=()):
    return json.loads(json.dumps(prove(statement, where, timeout=600).certificate))


def mutated(proof, generator):
    proof = copy.deepcopy(proof)
    steps = proof["steps"]
    place = generator.randrange(len(steps))
    arguments = steps[place][1]
    match generator.randrange(5):
        case 0:
            del steps[place]
        case 1:
            steps[place:] = [["evident", {}]] * generator.randrange(4)
        case 2:
            steps[place][0] = generator.choice(sorted(RULES))
        case 3 if arguments:
            values = [None, True, False, -1, 0, 1, 2, [], [1], [0, 1], [-1, 0, 1], [None], "x"]
            arguments[generator.choice(sorted(arguments))] = generator.choice(values)
        case _:
            terms = [term for form in proof["forms"] for part in form for term in part]
            generator.choice(terms)[0] = generator.choice(["0", "-1", "1", "1/0", "1e3"])
    return proof


@pytest.mark.parametrize(("true", "false", "where"), TWINS)
def test_no_mutant_of_a_proof_proves_the_false_twin(true, false, where):
    body = certificate(true, where)
    assert replay(body)[0].text.startswith("proved: ")
    generator = random.Random(0)
    twin = {**body, "statement": to_json(parse_condition(false))}
    for proof in [body["proof"], *(mutated(body["proof"], generator) for _ in range(60))]:
        with pytest.raises(Rejected):
            replay({**twin, "proof": proof})


def test_a_proof_needs_each_step_and_each_condition():
    body = certificate("log(1+x) >= 2*x/(2+x)", "x >= 0")
    proof, steps = body["proof"], body["proof"]["steps"]
    shorter = [steps[:place] + steps[place + 1 :] for place in range(len(steps))]
    for changed in [*shorter, [*steps, ["evident", {}]]]:
        with pytest.raises(Rejected):
            replay({**body, "proof": {**proof, "steps": changed}})
    for damage in ({"conditions": []}, {"proof": None}, {"proof": {**proof, "version": 2}}):
        with pytest.raises(Rejected):
            replay({**body, **damage})


@pytest.mark.parametrize(
    "witness",
    [{"x": "2"}, {"x": "-1"}, {"x": "1/2"}, {}, {"x": ["var", "x"]}, {"x": ["log", "0"]}, "x"],
)
def test_a_witness_must_be_an_exact_counterexample_in_the_domain(witness):
    body = certificate("log(x) < (x - 1)*(2*x - 1)/(2*x - 1)", "x > 3/4")
    assert replay(body)[0].text.endswith("false at x = 1")
    with pytest.raises(Rejected):
        replay({**body, "witness": witness})


@pytest.mark.parametrize(
    ("condition", "x", "truth"),
    [
        ("(1 + 1/x)^x < e - 1e-20", "10^21", False),
        ("x^2 == 2", "sqrt(2)", True),
        ("x*log(x) > -1/e", "1/e", False),
        ("erfc(x) > 0", "10^9", True),
        ("x/x == 1", "0", None),
        ("0*log(x) < 1", "-1", None),
        ("x^(1/3) < 1", "-8", None),
        ("x^x < 2", "0", None),
        ("x^0 == 1", "0", True),
        ("Piecewise((1, x > 0)) < 2", "0", None),
        ("(1/x if x > 0 else 0) < 2", "0", True),
        ("x > 0 and log(x) > 0", "0", False),
    ],
)
def test_truth_at_a_point(condition, x, truth):
    assert truth_at(parse_condition(condition), {"x": parse_term(x)}) is truth


def test_cvc5_confirms_the_solver_steps():
    pytest.importorskip("cvc5")
    body = certificate("sqrt(x^2 + y^2) < x + y + pi - 3", ["x > 0", "y > 0"])
    assert ["solver", {}] in body["proof"]["steps"]
    with confirmed_by_cvc5():
        assert replay(body)


def test_the_checker_imports_no_search_and_no_sympy():
    code = "import sys, verify.trusted.reals.check; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "verify.trusted.reals.rules" in loaded
    assert not [name for name in loaded if name.startswith(("sympy", "verify.search.reals"))]
