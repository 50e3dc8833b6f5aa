"""The checker says no to steps and certificates that are wrong."""

import copy
import json
import subprocess
import sys
from functools import cache

import pytest

from verify.analysis.multiclass.api import analyze_multiclass, read_surrogate
from verify.read.parser import parse_condition, parse_multiclass, parse_term
from verify.search.multiclass.steps import LEMMA_EFFORT
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import to_json
from verify.trusted.multiclass.check import Findings, examine, replay
from verify.trusted.solver import confirmed_by_cvc5

WW = "Sum(Max(0, 1 - f[y] + f[j]), j != y)"
LLW = "Sum(Max(0, 1 + f[j]), j != y)"
CE = "log(Sum(exp(f[j]), j)) - f[y]"
SQUARED = "Sum(Max(0, 1 - f[y] + f[j])**2, j != y)"
OVA_HINGE = f"Max(0, 1 - f[y]) + {LLW}"
CS_EXP = "Max(exp(f[j] - f[y]), j != y)"
CASES = [
    (WW, 3, False),
    (LLW, 3, True),
    (CE, 3, False),
    (SQUARED, 3, False),
    ("exp(-f[y])", 3, True),
    ("exp(-f[y])", 2, True),
    (f"{CE} + Max(Max(0, 1 - f[y] + f[j]), j != y)", 3, False),
    (CS_EXP, 3, False),
]


@cache
def _stored(formula, classes, centred):
    analysis = analyze_multiclass(formula, classes, sum_to_zero=centred, timeout=3000)
    return json.dumps(analysis.certificate)


def certificate(formula, classes=3, centred=False):
    return json.loads(_stored(formula, classes, centred))


def accept(formula, classes, centred, step):
    """Check one step with every lemma that the prover can find."""
    findings = Findings(
        read_surrogate(formula, classes, centred), Workspace(3000).lemmas(LEMMA_EFFORT)
    )
    findings.accept(step)
    return findings


def family(name, **fields):
    parts = {k: to_json(parse_term(v)) for k, v in fields.items() if k in ("u", "h", "phi", "rate")}
    window = {"low": None, "high": None, "stride": "1/1000"}
    return {"step": "family", "family": name, "negated": False, **window, **fields, **parts}


def optimum(p, start, direction="0 0 0", method="solver", bounds=()):
    vectors = {"p": p.split(), "start": start.split(), "direction": direction.split()}
    return {"step": "optimum", **vectors, "method": method, "bounds": list(bounds)}


def corners(*points, size=3, rule="argmax", gap="1/1000"):
    rows = [point.split() for point in points]
    return {"step": "corners", "size": size, "rule": rule, "points": rows, "gap": gap}


def tangent(statement, at="f1"):
    return {"statement": to_json(parse_condition(statement)), "at": to_json(parse_term(at))}


def test_replay_prints_what_was_checked():
    assert [line.text.rsplit(": ", 1)[1] for line in replay(certificate(WW))] == [
        "the loss is not calibrated",
        "argmax f is not calibrated",
        "S^(2) is admissible",
        "S^(3) is not admissible",
    ]


@pytest.mark.parametrize("case", CASES)
def test_cvc5_confirms(case):
    body = certificate(*case)
    with confirmed_by_cvc5():
        assert examine(body).calibrated is not None


def test_steps_written_by_hand_are_accepted():
    assert accept(LLW, 3, True, corners("2 -1 -1")).argmax.holds
    assert not accept(WW, 3, False, optimum("2/5 7/20 1/4", "1 1 0")).calibrated.holds
    assert accept(SQUARED, 4, False, family("pairwise", phi="Max(0, 1 - x)**2")).argmax.holds


@pytest.mark.parametrize(
    ("formula", "centred", "step", "cause"),
    [
        (WW, False, optimum("3/5 1/5 1/5", "1 1 0"), "not shown to be at least"),
        (WW, False, optimum("3/5 1/5 1/5", "1 0 0"), "pick a most likely"),
        (WW, False, optimum("2/5 2/5 2/5", "1 1 0"), "not a distribution"),
        (WW, False, optimum("1 1 -1", "1 1 0"), "not a distribution"),
        (LLW, True, optimum("1 0 0", "-1 -1 -1"), "do not sum to zero"),
        ("exp(-f[y])", True, optimum("3/5 2/5 0", "0 0 0", "1 1 1"), "do not sum to zero"),
        ("exp(-f[y])", True, optimum("1/2 1/4 1/4", "0 0 0", "1 1 -2"), "no finite limit"),
        (CE, False, optimum("1/2 1/4 1/4", "0 0 0", bounds=[tangent("x >= 7")]), "no proof"),
        (CE, False, optimum("1 0 0", "0 0 0", bounds=[tangent("x >= x", "1/f1")]), "defined"),
        (CE, False, optimum("1 0 0", "0 0 0", bounds=[tangent("x >= x", "t3")]), "in the scores"),
        (CE, False, optimum("1/2 1/2 0", "0 0 0", method="max-midpoint"), "do not add up"),
        (CS_EXP, False, optimum("3/4 1/4 0", "0 0 0", method="max-midpoint"), "probability 1/2"),
        (CS_EXP, False, optimum("3/4 1/4 0", "0 0 0", method="max-tie"), "no proof"),
        (CS_EXP, False, optimum("1/2 1/2 0", "0 0 1", method="max-tie"), "only that f = 0"),
        (LLW, True, corners("0 0 0"), "least risk"),
        (LLW, True, corners("2 -1 -1", gap="0"), "positive gap"),
        (LLW, True, corners("2 -1 -1", size=2), "valid number"),
        (LLW, True, corners("2 -1 -1", rule="argmin"), "field `rule`"),
        (LLW, False, corners("-1 -1 -1"), "not ruled out"),
        (WW, False, corners("1 0 0", "1 1 0", "1 0 -1", rule="least loss"), "not ruled out"),
        (SQUARED, False, corners("1 0 0"), "piecewise-linear"),
        (WW, False, family("pairwise", phi="Max(0, 1 - x)"), "convex kink"),
        (WW, False, family("pairwise", phi="exp(-x)"), "do not add up"),
        (WW, False, family("mixture", u="0", h="0", phi="Max(0, 1 - x)", weight="0"), "kink"),
        ("1", False, family("mixture", u="0", h="0", phi="0", weight="0"), "no proof"),
        ("Sum(Max(0, f[j] - f[y])**2, j)", False, family("pairwise", phi="Max(0, -x)**2"), "proof"),
        (OVA_HINGE, False, family("one-versus-all", u="Max(0, 1 - x)", h="Max(0, 1 + x)"), "kink"),
        (
            OVA_HINGE,
            False,
            family("one-versus-all", u="Max(0, 1 - x)", h="Max(0, 1 + x)", low="0", high="0"),
            "not shown to be poor",
        ),
        ("exp(-f[y])", False, family("one-versus-all", u="exp(-x)", h="0"), "flattens out"),
        ("exp(-f[y])", True, family("sum-to-zero", u="exp(-x)", h="0"), "flattens out"),
        ("exp(-f[y])", True, family("sum-to-zero", u="exp(-x)", h="0", high="5"), "to be poor"),
        ("exp(-f[y])", True, family("link", u="exp(-x)", h="0"), "free scores"),
        ("exp(-f[y])", False, family("link", u="exp(-x)", h="0"), "every probability"),
        (LLW, False, family("sum-to-zero", u="0", h="Max(0, 1 + x)"), "sum to zero"),
        ("Sum(Max(0, f[j]), j != y)", True, family("sum-to-zero", u="0", h="Max(0, x)"), "kink"),
        ("Sum(sigmoid(f[j] - 1), j != y)", True, family("saturating", h="sigmoid(x - 1)"), "proof"),
        (CE, False, family("softmax", u="-log(x)", h="0", rate="2"), "do not add up"),
        (CE, False, family("softmax", u="-log(x)", h="0", rate="-1"), "positive rate"),
        (
            f"Max(0, {CE} - 1)",
            False,
            family("softmax", u="Max(0, -log(x) - 1)", h="0", rate="1"),
            "kink",
        ),
        (CS_EXP, False, family("max", lead="1"), "costs more"),
    ],
)
def test_a_wrong_step_is_rejected(formula, centred, step, cause):
    with pytest.raises(Rejected, match=cause):
        accept(formula, 3, centred, step)


@pytest.mark.parametrize(
    ("case", "field", "value"),
    [
        ((LLW, 3, True), "sum_to_zero", False),
        ((LLW, 3, True), "classes", 4),
        ((LLW, 3, True), "version", 3),
        ((WW, 3, False), "loss", to_json(parse_multiclass(SQUARED))),
        ((SQUARED, 3, False), "loss", to_json(parse_multiclass(WW))),
        ((SQUARED, 3, False), "lemmas", {}),
        ((CE, 3, False), "loss", to_json(parse_multiclass(f"{CE} + 0/f[y]"))),
        (("exp(-f[y])", 2, True), "classes", 3),
        (("exp(-f[y])", 2, True), "sum_to_zero", False),
        (("exp(-f[y])", 2, True), "loss", to_json(parse_multiclass("f[y]**2"))),
    ],
)
def test_a_certificate_does_not_fit_another_question(case, field, value):
    with pytest.raises(Rejected):
        replay({**certificate(*case), field: value})


def _places(data, path=()):
    yield path
    if isinstance(data, dict | list) and path[:1] != ("lemmas",) and len(path) < 4:
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from _places(data[key], (*path, key))


@pytest.mark.parametrize("case", CASES[1:5:3])
def test_damage_is_rejected_or_changes_nothing(case):
    body = certificate(*case)
    truth, rejected = set(replay(body)), 0
    for *parents, last in list(_places(body))[1:]:
        for junk in (None, "7/3", [], 0.5):
            damaged = copy.deepcopy(body)
            holder = damaged
            for key in parents:
                holder = holder[key]
            holder[last] = junk
            try:
                statements = replay(damaged)
            except Rejected:
                rejected += 1
            else:
                assert (*parents, last)[0] == "loss" or set(statements) <= truth
    assert rejected > 20


def test_the_checker_imports_no_search(tmp_path):
    (tmp_path / "bodies.json").write_text(json.dumps([certificate(*case) for case in CASES]))
    script = (
        "import json, sys; from verify.trusted.multiclass.check import replay\n"
        "assert all(map(replay, json.load(open('bodies.json'))))\n"
        "print([m for m in sys.modules if m in ('sympy', 'cvxpy', 'numpy') or '.search' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"[]", done.stderr
