"""The tactics that lead from algebra to the notions, on the squared loss."""

from fractions import Fraction

import pytest

from verify.problem import Problem
from verify.read.parser import parse_condition, parse_term
from verify.search.tactics.language import all_of, implies
from verify.search.targets import refutations
from verify.search.targets.bridge import GAP, WEIGHTS, Bridge
from verify.trusted.errors import Rejected
from verify.trusted.kernel.terms import variable

HALF = Fraction(1, 2)
SQUARED = ["(1 - f1)**2", "(1 + f1)**2"]


def bridge_for(surrogate, rule, parameter_range=()):
    return Bridge(
        Problem(
            scores=("f1", "f2"),
            surrogate=tuple(map(parse_term, surrogate)),
            target=tuple(tuple(map(parse_term, row)) for row in ("01", "10")),
            rule=tuple(map(parse_condition, rule)),
            parameter_range=tuple(map(parse_condition, parameter_range)),
        )
    )


def test_a_margin_for_each_pair_gives_calibration():
    bridge = bridge_for(SQUARED, ["f1 > 0", "True"])
    bounded = bridge.prove_bounded(0, bridge.decide)
    best = WEIGHTS(0) - WEIGHTS(1)
    below = bridge.optimum_below(bounded, [best, 0])

    def margin(k, j):
        beaten = all_of(bridge.is_distribution(), bridge.advantage(k, j) > 0)
        return best**2, bridge.decide(
            implies(beaten, (best**2 > 0) & bridge.apart(k, best**2)), below
        )

    calibrated = bridge.calibrated_by_pairs(margin)
    assert bridge.answer(bridge.rule_calibrated, calibrated).holds is True
    some = bridge.some_rule(bridge.prove_decides(bridge.decide), calibrated)
    assert bridge.answer(bridge.calibrated, some).holds is True


def test_a_bound_for_each_pair_gives_the_regret_bound():
    from verify.search.targets.steps import cited

    bridge = bridge_for(["Max(0, 1 - f1)", "Max(0, 1 + f1)"], ["f1 > 0", "True"])
    bounded = bridge.prove_bounded(0, bridge.decide)
    facts = [bridge.optimum_below(bounded, point) for point in ([1, 0], [-1, 0])]
    excess = bridge.risk() - bridge.optimum()
    facts += [bridge.optimum_below(bounded), cited("analysis.power-one", t=excess)]

    def bound(k, j):
        where = all_of(bridge.is_distribution(), bridge.allowed(), bridge.region(k))
        return bridge.decide(implies(where, bridge.advantage(k, j) <= 1 * bridge.root(1)), *facts)

    proved = bridge.bound_by_pairs(1, 1, bound)
    assert bridge.answer(bridge.regret_bound(1, 1), proved)
    assert bridge.answer(bridge.rule_calibrated, bridge.bound_calibrates(bounded, proved))


def test_a_wrong_threshold_is_refuted_for_all_its_values():
    bridge = bridge_for(SQUARED, ["f1 > t", "True"], ["0 < t", "t < 1"])
    t = variable("t")
    p = [(1 + t) / 2, (1 - t) / 2]
    near = refutations.approach(bridge, [p], [1 - t**2], [t, 0], 1, bridge.decide)
    answer = bridge.answer(bridge.rule_calibrated, refutations.refute_rule(bridge, p, 1, 0, near))
    assert answer.holds is False
    with pytest.raises(Rejected):
        refutations.refute_rule(bridge, p, 1, 1, near)


def test_scores_that_are_not_optimal_refute_nothing():
    bridge = bridge_for(SQUARED, ["f1 > 0", "True"])
    with pytest.raises(Rejected):
        refutations.approach(bridge, [[1, 0]], [1], [0, 0], 1, bridge.decide)


def test_a_shared_minimising_path_refutes_every_rule():
    bridge = bridge_for(["Abs(f1)", "2*Abs(f1)"], ["f1 > 0", "True"])
    ps = [[1, 0], [0, 1]]
    near = refutations.approach(bridge, ps, [0, 0], [GAP / 4, 0], None, bridge.decide)
    refuted = refutations.refute_every_rule(bridge, ps, [(1, 1), (0, 0)], near)
    assert bridge.answer(bridge.calibrated, refuted).holds is False
    with pytest.raises(Rejected):
        refutations.refute_every_rule(bridge, ps, [(0, 1), (0, 0)], near)


def test_one_case_bounds_the_constant_from_below():
    bridge = bridge_for(["Max(0, 1 - f1)", "Max(0, 1 + f1)"], ["f1 > 0", "True"])
    bounded = bridge.prove_bounded(0, bridge.decide)
    near = refutations.approach(bridge, [[1, 0]], [0], [0, 0], 1, bridge.decide, slack=1)
    least = refutations.prove_least(bridge, bounded, 1, [1, 0], 1, 0, near, 1)
    assert bridge.answer(refutations.least_constant(bridge, 1), least)
    with pytest.raises(Rejected):
        refutations.prove_least(bridge, bounded, 1 + HALF, [1, 0], 1, 0, near, 1)
