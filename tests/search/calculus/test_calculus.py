import pytest

from theorems.analysis.notions import (
    convex,
    has_derivative,
    limit_at_infinity,
    limit_at_minus_infinity,
    nondecreasing,
    nonincreasing,
)
from verify.logic import (
    Q,
    StepFailed,
    atan,
    calculus,
    cosh,
    derivative,
    eq,
    erf,
    exp,
    forall,
    functions,
    if_else,
    lam,
    log,
    maximum,
    minimum,
    pi,
    power,
    sinh,
    sqrt,
    tanh,
    variables,
)
from verify.search.answer import settled
from verify.search.tactics.proof import run

a, d, t, u, x = variables("a d t u x")
(g,) = functions("g")
logistic = lam(x, log(1 + exp(-a * x)))
huber = lam(x, if_else(abs(x) <= a, x**2 / 2, a * (abs(x) - a / 2)))


def prove(goal, where=(), **options):
    statement = forall([a, d, t, u, x, g], goal, where=where)
    finished = run(statement, lambda p: calculus(p, goal, where, **options))
    return settled(statement, finished.theorem)


TRUE = [
    (has_derivative(logistic, 0, -a / 2), []),
    (
        has_derivative(lam(x, x**3 / (1 + a * x)), t, (3 + 2 * a * t) * t**2 / (1 + a * t) ** 2),
        [a * t > 0],
    ),
    (has_derivative(lam(x, power(x, x)), t, power(t, t) * (log(t) + 1)), [t > 0]),
    (has_derivative(lam(x, power(x, -2)), t, -2 / t**3), [t < 0]),
    (has_derivative(lam(x, sqrt(1 + x) * tanh(x) - atan(x) + erf(x)), 0, 2 / sqrt(pi)), []),
    (has_derivative(lam(x, sinh(x) + cosh(x)), t, exp(t)), []),
    (has_derivative(lam(x, maximum(0, 1 - x) ** 2), t, -2 * maximum(0, 1 - t)), []),
    (has_derivative(huber, t, maximum(-a, minimum(a, t))), [a > 0]),
    (has_derivative(lam(x, if_else(a > 0, x, 2 * x)), t, if_else(a > 0, 1, 2)), []),
    (has_derivative(lam(x, g(2 * x)), t, 2 * d), [has_derivative(g, 2 * t, d)]),
    (nonincreasing(logistic), [a >= 0]),
    (nondecreasing(lam(x, maximum(0, x - a))), []),
    (convex(logistic), []),
    (convex(huber), [a > 0]),
    (convex(lam(x, power(maximum(0, 1 - x), a) + abs(x) / a)), [a >= 1]),
    (convex(lam(x, if_else(x < 0, 1 - a * x, exp(-x)))), [a >= 1]),
    (limit_at_infinity(lam(x, 1 / (1 + exp(-a * x))), 1), [a > 0]),
    (limit_at_minus_infinity(tanh, -1), []),
]
FALSE = [
    (has_derivative(logistic, 0, -a), []),
    (has_derivative(lam(x, abs(x)), 0, 1), []),
    (has_derivative(lam(x, if_else(x < 0, 1, 0)), 0, 0), []),
    (has_derivative(lam(x, if_else(eq(x, 0), 1, 0)), 0, 0), []),
    (has_derivative(log, t, 1 / t), []),
    (has_derivative(lam(x, x / x), 0, 0), []),
    (has_derivative(lam(x, g(2 * x)), t, 2 * d), []),
    (nonincreasing(logistic), []),
    (convex(lam(x, minimum(1, maximum(0, x)))), []),
    (convex(lam(x, a * abs(x))), []),
    (convex(lam(x, power(abs(x), a))), [a >= Q(1, 2)]),
    (limit_at_infinity(lam(x, 1 / (1 + exp(-a * x))), 1), [a >= 0]),
]


@pytest.mark.parametrize(("goal", "where"), TRUE, ids=str)
def test_proves(goal, where):
    assert prove(goal, where).holds is True


@pytest.mark.parametrize(("goal", "where"), FALSE, ids=str)
def test_refuses_what_is_false(goal, where):
    with pytest.raises(StepFailed):
        prove(goal, where)


def test_a_tangent_bound_and_a_minimiser_follow_along_a_variable():
    tangent = log(1 + exp(u)) >= log(1 + exp(t)) + (u - t) / (1 + exp(-t))
    assert "calculus.rising" in prove(tangent, along=u, start=t).theorems
    least = exp(x) - a * x > a - a * log(a)
    assert prove(least, [a > 0, x < log(a)], along=x, start=log(a))
    with pytest.raises(StepFailed):
        prove(least, [a > 0, x <= log(a)], along=x, start=log(a))


def test_the_derivative_is_found_in_a_tidy_form():
    found = []
    run(forall([a, t], eq(t, t)), lambda p: found.append(derivative(p, lam(x, a * x**2 + 3), t)))
    assert found[0].formula.args[-1] == a * (2 * t)


def test_a_condition_must_come_from_the_scope():
    with pytest.raises(StepFailed, match="t > 0"):
        run(forall(t, has_derivative(log, t, 1 / t)), lambda p: calculus(p, p.goal, t > 0))
