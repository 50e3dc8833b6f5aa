"""The evaluator: exact where it says so, and never certain of what is false."""

from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings, strategies

import theorems.experiments.meanings  # noqa: F401
from theorems.analysis.notions import convex, has_derivative, inf, natural, tends_to, unit
from theorems.definitions import H, H_minus, calibrated, psi
from theorems.losses.named import exponential, hinge, ramp, squared, zero_one
from verify.experiments.evaluate import evaluate, judge
from verify.experiments.piecewise import tabulate
from verify.experiments.sweep import sweep
from verify.experiments.truth import CERTAIN, SAMPLED, TIE, UNKNOWN, Exhausted, Undecided, metered
from verify.experiments.values import key_of
from verify.logic import (
    TRUE,
    Q,
    eq,
    exists,
    exp,
    forall,
    if_else,
    lam,
    log,
    maximum,
    minimum,
    sqrt,
    variables,
)

s, t = variables("s t")
TINY = Q(1, 10**30)


@pytest.fixture(autouse=True)
def meter():
    with metered(10**6):
        yield


@pytest.mark.parametrize(
    ("formula", "grade"),
    [
        (Q(1, 3) + TINY > Q(1, 3), CERTAIN),
        (exp(TINY) > 1, CERTAIN),
        (eq(sqrt(Q(9, 4)), Q(3, 2)), CERTAIN),
        (eq(exp(1) * exp(-1), 1), TIE),
        (exp(1) * exp(-1) < 1, -TIE),
        (eq(Q(1) / 0, 0), UNKNOWN),
        (log(-1) > 0, UNKNOWN),
        ((log(-1) > 0) | (Q(1) > 0), CERTAIN),
        (forall(t, (t - Q(22, 7)) ** 2 >= 0), CERTAIN),
        (forall(t, (t - Q(22, 7)) ** 2 >= TINY), -CERTAIN),
        (forall(t, eq(t / t, 1)), UNKNOWN),
        (exists(t, eq(t * t, 2)), -SAMPLED),  # true, though at no rational
        (exists(t, eq(t * t, -2)), -CERTAIN),
        (forall(t, exp(t) > 0), SAMPLED),
        (forall(s, exists(t, t > s)), SAMPLED),
        (exists(s, forall(t, t * t >= s)), CERTAIN),
        (forall(t, t * t >= t, where=natural(t)), CERTAIN),
        (forall(t, t < 10**9, where=natural(t)), -CERTAIN),
        (eq(lam(t, abs(t)), lam(t, maximum(t, -t))), CERTAIN),
        (tends_to(lam(t, (2 * t + 1) / (t + 5)), 2), CERTAIN),
        (exists(t, has_derivative(hinge, 1, t)), -CERTAIN),
        (convex(ramp(1)), -CERTAIN),
        (convex(zero_one), -CERTAIN),
        (calibrated(ramp(1)), CERTAIN),
        (calibrated(lam(t, maximum(1 - t, 1 - (1 + TINY) * t, 0))), -CERTAIN),
        (forall(t, eq(psi(squared, t), t**2), where=unit(t)), CERTAIN),
        (eq(H(exponential, Q(1, 5)), Q(4, 5)), TIE),
        (H(exponential, Q(1, 5)) > 1, -SAMPLED),
    ],
    ids=str,
)
def test_grades(formula, grade):
    assert judge(formula, {}) == grade


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (inf(lam(t, t > 0), lam(t, 1 / t)), "0"),
        (inf(lam(t, TRUE), lam(t, if_else(t > 1, t, 5))), "1"),
        (inf(lam(t, t > 0), lam(t, t + 4 / t)), "4"),
        (H(zero_one, Q(3, 4)), "1/4"),
        (H_minus(zero_one, Q(3, 4)), "3/4"),
        (psi(hinge, Q(1, 3)), "1/3"),
    ],
    ids=str,
)
def test_infima_are_exact_even_if_not_attained(term, value):
    assert evaluate(term) == fmpq(value)


@pytest.mark.parametrize("domain", [t < 0, t * t < 0], ids=["unbounded", "empty"])
def test_an_infimum_that_does_not_exist_has_no_value(domain):
    with pytest.raises(Undecided):
        evaluate(inf(lam(t, domain), lam(t, t)))


def test_work_is_bounded_by_a_count():
    with metered(5), pytest.raises(Exhausted):
        judge(calibrated(ramp(1)), {})


FORMULAS = strategies.recursive(
    strategies.sampled_from([t, t, Q(1), Q(-2), Q(1, 3)]),
    lambda inner: strategies.builds(
        lambda join, a, b: join(a, b),
        strategies.sampled_from(
            [
                lambda a, b: a - b,
                lambda a, b: a * b,
                lambda a, b: a / (1 + abs(b)),
                lambda a, b: if_else(a <= 1, b, -a),
                maximum,
                minimum,
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(FORMULAS, strategies.fractions(-4, 4, max_denominator=6))
def test_a_sweep_agrees_with_evaluation_at_a_point(formula, point: Fraction):
    function, at = evaluate(lam(t, formula)), fmpq(point.numerator, point.denominator)
    spans = list(sweep(function))
    assert [span.high for span in spans[:-1]] == [span.low for span in spans[1:]]
    if not any(span.skipped for span in spans):
        table = tabulate(function)
        assert table(at) == function(at) == evaluate(table.term())(at)
        assert all(table(point) == function(point) for point in table.breaks)


def test_a_key_tells_apart_all_values_that_differ():
    near = fmpq(1, 3) + fmpq(1, 10**400)
    values = [fmpq(0), fmpq(1, 3), near, fmpq(-1, 3), fmpq(3), fmpq(10**400)]
    keys = {key_of([a, b]): (a, b) for a in values for b in values}
    assert len(keys) == len(values) ** 2
    assert keys[key_of([fmpq(2, 6), fmpq(6, 2)])] == (fmpq(1, 3), fmpq(3))
