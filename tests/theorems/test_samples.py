"""The experiments can tell the bounds on samples from false ones, and the tactics can say no."""

from fractions import Fraction
from math import comb

import pytest
from flint import fmpq

from theorems import foundations
from theorems.definitions import cost, posterior, y
from theorems.sample import concentration, finite_class, joint, ratio, tails
from theorems.sample.means import drawn, mean, on_average
from theorems.sample.notions import S, T, X, Y, observable, of_sample, redrawn, statistic
from theorems.sample.statistics import regular
from theorems.symbols import P, eta_X, i, n, x
from verify.experiments import search
from verify.experiments.evaluate import evaluate
from verify.experiments.generation import Effort
from verify.logic import Q, StepFailed, conjecture, exp, lam, log, sqrt
from verify.search.tactics.derived import replace
from verify.search.tactics.proof import run

t = concentration.t


def altered(claim, old, new):
    conclusion = replace(claim.conclusion, old, new)
    assert conclusion != claim.conclusion
    return conjecture("mine.altered", given=claim.hypotheses, then=conclusion)


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (foundations.fubini, redrawn(P, eta_X, i, S), S),
        (tails.hoeffding, Q(-2), Q(-20)),
        (tails.bernstein_tail, -n, -20 * n),
        (concentration.mcdiarmid, Q(-2), Q(-20)),
        (finite_class.finite_class, sqrt, lam(t, sqrt(t) / 20)),
        (ratio.ratio_finite, log, lam(t, log(t) / 200)),
        (ratio.ratio_sequence, log, lam(t, log(t) / 200)),
        (joint.joint_error, joint.sign, lam(t, -joint.sign(t))),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_generated_cases_find_a_stronger_statement_false(claim, old, new):
    assert search.counterexample(altered(claim, old, new), effort=Effort(150, 60_000, shrink=False))


@pytest.mark.parametrize("size", [10, 200])
@pytest.mark.parametrize("chance", [Fraction(1, 2), Fraction(1, 50)])
def test_exact_binomial_tails_lie_below_the_stated_bounds(size, chance):
    def exact(value):
        return fmpq(value.numerator, value.denominator)

    tail = Fraction(0)
    for heads in range(size, int(size * chance), -1):
        tail += comb(size, heads) * chance**heads * (1 - chance) ** (size - heads)
        shared = {"n": fmpq(size), "t": exact(Fraction(heads, size) - chance)}
        spread = {"v": exact(chance * (1 - chance)), "b": exact(1 - chance)}
        for claim, values in (
            (tails.hoeffding, {"a": fmpq(0), "b": fmpq(1)}),
            (tails.bernstein_tail, spread),
            (concentration.mcdiarmid, {"c": fmpq(1, size)}),
        ):
            assert evaluate(claim.conclusion.args[1].args[1], shared | values) >= exact(tail)


def proves(given, then, step):
    try:
        run(conjecture("mine.step", given=given, then=then).statement, lambda p: step(p, then))
    except StepFailed:
        return False
    return True


def test_regular_follows_the_shape_of_a_function():
    assert proves(statistic(S), statistic(of_sample(exp(abs(S(X, Y))) / 2)), regular)
    assert proves(observable(cost), observable(lam([x, y], y * cost(x, y) ** 2)), regular)


@pytest.mark.parametrize("value", [Y(0), 1 / S(X, Y), log(S(X, Y)), S(X, Y) + T(X, Y)], ids=str)
def test_regular_refuses_what_need_not_be_bounded_and_measurable(value):
    assert not proves(statistic(S), statistic(of_sample(value)), regular)


def test_on_average_needs_the_relation_at_every_sample_and_all_its_guards():
    square = of_sample(S(X, Y) ** 2)
    given = [statistic(S), statistic(square)]
    true, false = (2 * mean(n, S) <= mean(n, square) + slack for slack in (1, Q(1, 2)))
    assert proves([*drawn, *given], true, on_average)
    assert not proves([*drawn, *given], false, on_average)
    assert not proves([*drawn, given[0]], true, on_average)
    assert not proves([posterior(eta_X), *given], true, on_average)
