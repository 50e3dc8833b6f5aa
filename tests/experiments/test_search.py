"""What the search says of true, false, vacuous and unevaluable claims."""

import json
import os
import subprocess
import sys

import pytest

from theorems.analysis.notions import convex, expectation, has_derivative, integrable, natural, unit
from theorems.calibration.convex import convex_criterion
from theorems.definitions import (
    H,
    H_minus,
    bayes_risk,
    calibrated,
    excess_phi_risk,
    excess_risk,
    loss,
    minimiser,
    posterior,
    psi,
    risk,
)
from theorems.losses.named import exponential, hinge, squared
from theorems.oracle.selection import ratio, ratio_guarantee
from theorems.psi.bound import excess_risk_bound
from theorems.symbols import P, U, a, b, c, d, eta, eta_X, f, g, n, phi, theta, x
from verify.claims.discovery import discover
from verify.experiments import search
from verify.experiments.cases import Case
from verify.experiments.disproof import disprove
from verify.experiments.numbers import ONE
from verify.logic import (
    REAL,
    Q,
    Sort,
    StepFailed,
    claim,
    conjecture,
    eq,
    exists,
    exp,
    forall,
    iff,
    lam,
    log,
    primitive,
    some,
    sqrt,
    together,
    variables,
)
from verify.runner.examination import Settings, examine
from verify.search.tactics.proof import run

EXCESS, EXCESS_PHI = excess_risk(P, eta_X, f), excess_phi_risk(phi, P, eta_X, f)


def finding_of(stated):
    library = discover()
    library.add([stated])
    return examine(library, Settings(), stated.id)


@pytest.mark.parametrize(
    ("true", "then", "outcome"),
    [
        (ratio, ratio_guarantee(Q(7)), "unknown"),
        (
            convex_criterion,
            iff(calibrated(phi), exists(d, has_derivative(phi, 0, d), d <= 0)),
            "refuted",
        ),
        (excess_risk_bound, 2 * psi(phi, EXCESS) <= EXCESS_PHI, "refuted"),
    ],
    ids=["7 for 9", "a slope of 0", "twice psi"],
)
def test_a_false_variant_fails_to_prove_and_has_a_counterexample(true, then, outcome):
    variant = claim("variant", given=true.hypotheses, then=then)(true.proof)
    with pytest.raises(StepFailed):
        run(variant.statement, variant.proof)
    finding = finding_of(variant)
    assert finding.outcome == outcome
    assert finding.counterexample or any(
        "exact arithmetic it fails" in e.summary for e in finding.evidence
    )
    (evidence,) = search.examine(true, 0).evidence
    assert evidence.agrees and evidence.cases >= 10


@pytest.mark.parametrize(
    ("given", "then"),
    [
        ((), abs(a - Q(12345, 677)) > 0),
        ((), abs(a - Q(1, 77)) + abs(b - Q(3, 101)) > 0),
        (a > 0, log(a) <= a - 1 - Q(1, 10**30)),
        ([a > 0, b > 0], sqrt(a * b) < (a + b) / 2),
        ((), exists(b, exp(b) < a)),
        (natural(n), n * n <= 1000 * n),
        (a > 0, log(a) < 50),
        ((), exp(-10000 * (a - Q(37, 10)) ** 2) < Q(1, 2)),
        ((), calibrated(exp)),
        ((), hinge(a) <= squared(a)),
        (loss(phi), convex(phi)),
        ([loss(phi), unit(eta)], H(phi, eta) < H_minus(phi, eta)),
        ([loss(phi), convex(phi), calibrated(phi)], phi(1) < phi(0)),
        ([loss(phi), unit(eta), minimiser(phi, eta, a)], abs(a) <= 1),
        (posterior(eta_X), risk(P, eta_X, f) <= 2 * bayes_risk(P, eta_X)),
        (unit(theta), psi(exponential, theta) >= theta**2),
    ],
    ids=str,
)
def test_a_false_conjecture_is_refuted_by_the_kernel(given, then):
    false = conjecture("false", given=given, then=then)
    theorem = search.examine(false, 0).refutation.theorem
    assert (theorem.formula, theorem.assumptions) == (~false.statement, frozenset())


@pytest.mark.parametrize(
    ("given", "then"),
    [
        ((), exp(a) > a),
        ((), eq(exp(a) * exp(-a), 1)),
        ((), eq(a / a, 1)),  # nothing can be said at 0
        (eq(a * a, 2), a < 2),
        ([eq(a + b + c, 1), eq(a - b, Q(1, 7)), eq(a + 3 * c, Q(5, 13))], a < 9),
        (unit(eta), H(exponential, eta) <= 2 * sqrt(eta * (1 - eta))),
    ],
    ids=str,
)
def test_rounding_and_narrow_hypotheses_raise_no_alarm(given, then):
    found = search.examine(claim("true", given=given, then=then)(lambda _: None), 0)
    assert found.refutation is None
    assert all(item.agrees and item.cases for item in found.evidence)


def test_a_case_that_does_not_fail_gives_no_disproof():
    assert disprove(conjecture("true", then=a > 0), Case({"a": ONE}, 3)) is None


def test_an_exact_failure_that_the_kernel_cannot_follow_shows_its_values():
    # It takes two points, and the feature space may have only one.
    square = expectation(P, lam(x, U(x) ** 2))
    false = conjecture("false", given=integrable(P, U), then=square <= expectation(P, U) ** 2)
    finding = finding_of(false)
    assert finding.outcome == "unknown"
    assert "fails at P = (" in finding.cause


def test_a_proof_from_a_false_axiom_is_a_disagreement(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from verify.logic import *\nx, = variables('x')\n"
        "wrong = axiom('my.wrong', then=x * x >= x)\n"
        "@claim('my.use', then=2 * x * x >= 2 * x, expected='conditional')\n"
        "def use(p):\n    p.show(by=wrong())\n"
    )
    finding = examine(discover(tmp_path / "mine.py"), Settings(), "my.use")
    assert finding.disagreement
    assert "x = 1/2" in finding.cause


@pytest.mark.parametrize("given", [[a > 1, a < 0], [loss(phi), phi(0) < 0]], ids=str)
def test_vacuous_hypotheses_fail(given):
    finding = finding_of(claim("vacuous", given=given, then=a > 5)(lambda _: None))
    assert finding.disagreement
    assert "met the hypotheses" in finding.cause


def test_an_example_meets_hypotheses_that_no_generator_does():
    narrow = claim("narrow", given=eq(g(17), Q(355, 113)), then=g(17) > 3)(lambda _: None)
    assert search.examine(narrow, 0).evidence[0].cases == 0
    narrow.examples.append({"g": lam(a, Q(355, 113))})
    evidence = search.examine(narrow, 0).evidence
    assert [(item.kind, item.cases, item.agrees) for item in evidence] == [
        ("search", 1, True),
        ("example", 1, True),
    ]


@pytest.mark.parametrize(
    ("example", "words"), [({"a": 0}, "hypotheses fail at a = 0"), ({"b": 1}, "fits no variable")]
)
def test_a_wrong_example_fails(example, words):
    stated = claim("true", given=a > 0, then=a >= 0)(lambda _: None)
    stated.examples.append(example)
    assert any(words in e.summary and not e.agrees for e in search.examine(stated, 0).evidence)


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        (primitive("mystery", [a], REAL, "")(a) > 0, "mystery has no definition"),
        (eq(*variables("p q", Sort("Colour"))), "values of sort Colour"),
        (some(g, forall(a, g(a) > 0))(a) > 0, "chooses a value"),
        (a / 0 > 0, "could not compute"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_claim_that_cannot_be_evaluated_says_why(then, reason):
    finding = finding_of(conjecture("odd", then=then))
    assert (finding.outcome, finding.disagreement) == ("unknown", False)
    assert "cannot be evaluated" in finding.cause
    assert reason in finding.cause


def test_a_conjunction_draws_on_its_parts():
    true, false = conjecture("true", then=a * a >= 0), conjecture("false", then=a > a)
    assert search.examine(together("both", "", [true, ratio]), 0).evidence[0].cases == 4
    assert not search.examine(together("both", "", [true, false]), 0).evidence[0].agrees
    assert search.counterexample(together("both", "", [true, false])) is not None


SCRIPT = """
import json, sys
from theorems.calibration.convex import convex_criterion as first
from theorems.psi.bound import excess_risk_bound as second
from verify.experiments import search
if sys.argv[1] == "-1":
    import numbers_of_mine
claims = [first, second][:: int(sys.argv[1])]
cases = {c.id: [list(map(str, search.generated(c, seed, 25))) for seed in (0, 1)] for c in claims}
print(json.dumps(cases, sort_keys=True))
"""


def test_the_same_cases_whatever_the_process_the_order_and_the_modules_loaded(tmp_path):
    (tmp_path / "numbers_of_mine.py").write_text("SOME = [2, 3, 4, 5, 7, 101, 150]\n")
    outputs = [
        subprocess.run(
            [sys.executable, "-B", "-c", SCRIPT, order],
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": hashing},
            capture_output=True,
            check=True,
        ).stdout
        for order, hashing in (("1", "1"), ("-1", "2"))
    ]
    assert outputs[0] == outputs[1]
    assert all(one != other for one, other in json.loads(outputs[0]).values())
    assert os.listdir(tmp_path) == ["numbers_of_mine.py"]


def test_the_cases_are_the_same_however_they_are_drawn():
    def cases(**how):
        effort = search.Effort(cases=12, steps=10**6, **how)
        return list(map(str, search._search(convex_criterion, 3, effort, []).cases))

    assert len(set(alone := cases())) > 6
    assert alone == cases(together=5) == cases(shrink=False)
