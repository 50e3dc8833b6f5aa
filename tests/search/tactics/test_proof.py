import inspect

import pytest

from theorems.analysis.notions import convex
from theorems.calibration.optimal_risk import h_lower, h_order
from theorems.definitions import H, loss
from verify.logic import (
    Q,
    StepFailed,
    eq,
    exists,
    exp,
    forall,
    functions,
    implies,
    lam,
    log,
    variables,
)
from verify.search.tactics.proof import run
from verify.trusted.errors import Rejected
from verify.trusted.kernel.terms import REAL, function

a, b, x, y = variables("a b x y")
f, g = functions("f g")
(S,) = variables("S", function(f.sort, REAL))


def nothing(p):
    pass


def test_a_failed_step_shows_goal_facts_countermodel_and_line():
    def script(p):
        p.have(f(a) > 1)

    with pytest.raises(StepFailed) as failure:
        run(forall([f, a], f(a) > 0, where=eq(f(a), 1)), script)
    message = str(failure.value)
    assert f"test_proof.py:{inspect.getsourcelines(script)[1] + 1}:" in message
    assert "Goal:\n  f(a) > 1" in message
    assert "Facts in scope:\n  f(a) = 1" in message
    assert "countermodel" in message
    assert message.count("f(a) = 1") == 2


def test_an_empty_proof_does_not_close_a_false_goal():
    with pytest.raises(StepFailed, match="countermodel"):
        run(forall(x, x * x > 0), nothing)


def test_one_case_is_not_enough():
    def script(p):
        with p.case(x > 0):
            p.show()

    with pytest.raises(StepFailed):
        run(forall(x, x >= 0), script)


def test_a_fact_does_not_outlive_its_block():
    def script(p):
        with p.case(x > 0):
            inside = p.have(x >= 0)
        p.show(by=inside)

    with pytest.raises(StepFailed, match="not in scope"):
        run(forall(x, x >= 0), script)


def test_a_block_cannot_use_its_own_conclusion():
    def script(p):
        with p.proving(x > 0) as itself:
            p.show(by=itself)

    with pytest.raises(StepFailed, match="not in scope"):
        run(forall(x, x > 0), script)


def test_a_swallowed_failure_proves_nothing():
    def script(p):
        with pytest.raises(StepFailed), p.case(x > 0):
            p.have(x > 1)

    with pytest.raises(StepFailed, match="never closed"):
        run(forall(x, x > 0), script)


def test_a_witness_needs_a_new_name():
    def script(p):
        p.obtain(x, x > 0, witness=[1])

    with pytest.raises(StepFailed, match="already in use"):
        run(forall(x, x > 0), script)


def test_a_repeated_name_ends_the_variables_that_are_fixed_unasked():
    statement = forall([x, y], forall(x, x + y >= y + x))
    (other,) = variables("other")
    finished = run(statement, lambda p: p.fix(other))
    assert finished.theorem.formula == statement
    assert finished.outline[0].terms == (x, y, other)
    with pytest.raises(StepFailed, match="no ∀ left for other"):
        run(forall(x, x >= x), lambda p: p.fix(other))


def test_quantifiers_are_not_exchanged():
    each, one = forall(x, exists(y, f(y) > x)), exists(y, forall(x, f(y) > x))

    def forward(p):
        best = p.obtain(a, forall(x, f(a) > x))
        p.fix(b)
        p.show(by=best(b), witness=[a])

    assert run(forall(f, implies(one, each)), forward)
    with pytest.raises(StepFailed):
        run(forall(f, implies(each, one)), forward)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (lambda p: p.have(y > y - 1), "not introduced here: y"),
        (lambda p: p.use(h_lower(etta=1)), "no variable etta.*it has phi, eta, alpha"),
        (lambda p: p.use(h_lower(1, 2, 3, 4, phi=lam(x, x), eta=1, alpha=0)), "go by keyword"),
        (lambda p: p.show(by="h_lower"), "is not a fact"),
        (lambda p: p.show(witness=[1]), "cannot be put into"),
        (lambda p: p.take(1), "no ∃"),
        (lambda p: p.fix(y), "no ∀"),
        (lambda p: p.counterexample(x=0), "only a refutation"),
    ],
)
def test_a_misused_step_names_the_cause(script, message):
    with pytest.raises(StepFailed, match=message):
        run(forall(x, x + 1 > x), script)


def test_the_premises_of_a_claim_must_be_proved():
    with pytest.raises(StepFailed, match="Goal:\n  loss"):
        run(forall(f, H(f, 1) >= 0), lambda p: p.use(h_order(phi=f, eta=1)))


def test_a_theorem_cites_only_what_it_used():
    statement = forall(f, H(f, 1) >= 0, where=loss(f))
    finished = run(statement, lambda p: p.show(by=[h_lower(phi=f, eta=1, alpha=0), h_order]))
    assert finished.theorem.citations == {(h_order.id, h_order.statement)}
    assert [(line.verb, line.cites) for line in finished.outline] == [
        ("fix", ()),
        ("assume", ()),
        ("show", (h_order.id,)),
    ]


def test_definitions_open_at_given_values():
    statement = forall(f, 2 * f(0) <= f(1) + f(-1), where=convex(f))
    assert run(statement, lambda p: p.show(by=p.at(convex(f), 1, -1, Q(1, 2))))


def test_functions_that_agree_everywhere_can_be_exchanged():
    left, right = S(lam(x, f(x) + x)), S(lam(x, x + f(x)))
    assert run(forall([S, f], eq(left, right)), lambda p: p.same(left, right))
    with pytest.raises(StepFailed):
        run(forall([S, f], eq(left, S(f))), lambda p: p.same(left, S(f)))

    def script(p):
        p.rewrite(left, p.have(eq(f, g)))

    assert run(forall([S, f, g], eq(left, S(lam(x, g(x) + x))), where=eq(f, g)), script)


def test_an_inequality_applies_to_any_numbers_that_meet_its_conditions():
    def script(p):
        p.inequality(log(f(a)) <= f(a) - 1, where=f(a) > 0)

    assert run(forall([f, a], log(f(a)) < f(a), where=f(a) > 1), script)
    with pytest.raises(StepFailed):
        run(forall([f, a], log(f(a)) < f(a)), script)
    with pytest.raises(StepFailed, match="found no proof"):
        run(forall(a, exp(a) > 1 + a), lambda p: p.inequality(exp(a) > 1 + a))


def test_a_refutation_needs_a_real_counterexample():
    statement = forall(x, x * x > x, where=x > 0)
    finished = run(statement, lambda p: p.counterexample(x=Q(1, 2)), refute=True)
    assert finished.theorem.formula == ~statement
    assert finished.counterexample == {"x": Q(1, 2)}
    for value in (2, 0):
        with pytest.raises(Rejected):
            run(statement, lambda p, value=value: p.counterexample(x=value), refute=True)
