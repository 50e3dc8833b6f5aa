import pytest

from verify.claims.declare import claim
from verify.claims.discovery import Library
from verify.experiments.generation import Effort
from verify.search.tactics.auto import StepProver
from verify.search.tactics.language import between, variables
from verify.stress import claims
from verify.stress.claims import KINDS, STILL_PROVED, Claims
from verify.stress.trials import FALSE
from verify.trusted import solver
from verify.trusted.kernel import rules

x, y = variables("x y")


@pytest.fixture
def library(monkeypatch):
    monkeypatch.setattr(claims, "THOROUGH", Effort(cases=10, steps=2_000, aim=True))

    @claim("my.square", given=[between(0, x, 1), y > 5], then=x * x <= x)
    def square(proof):
        pass

    library = Library(own=[square.id])
    library.add([square])
    return library


def outcomes(library):
    campaign = Claims(0, KINDS, library)
    trials = map(campaign.run, campaign.numbers(0, 100))
    return {trial.subject.removeprefix("my.square "): trial.outcome for trial in trials}


def test_false_mutants_fail_and_true_ones_go_through(library):
    found = outcomes(library)
    assert found["without y > 5"] == found["given 0 <= x and x <= 999/1000"] == STILL_PROVED
    for change in ("without x <= 1", "given 0 <= x and x <= 1001/1000", "then x*x < x"):
        assert found[change] == "not proved, refuted"
    assert FALSE not in found.values()


def test_a_solver_that_agrees_to_anything_is_caught(library, monkeypatch):
    monkeypatch.setattr(StepProver, "prove", lambda _, goal, *__: rules.decide(goal))
    assert FALSE not in outcomes(library).values()  # Careless tactics alone do no harm.
    monkeypatch.setattr(solver, "unsatisfiable", lambda *_: True)
    found = outcomes(library)
    assert found["without x <= 1"] == found["then x*x >= x"] == FALSE


def test_the_command_lists_unnecessary_hypotheses(stress, library, monkeypatch):
    monkeypatch.setattr(claims, "discover", lambda: library)
    code, report = stress("claims", "--kind", "hypothesis")
    assert (code, report["unnecessary"]) == (0, ["my.square without y > 5"])


def test_no_false_mutant_of_a_built_in_claim_is_proved(stress):
    code, report = stress("claims", "--count", 8, "--timeout", 2)
    assert (code, report["faults"], len(report["trials"])) == (0, 0, 8)
