"""The multiclass notions mean what they should, and false variants of the theorems are refused."""

from itertools import permutations

import pytest
from flint import fmpq

from theorems.analysis.sums import K
from theorems.experiments import optimal_scores
from theorems.experiments.meanings.polytopes import Polytope
from theorems.experiments.meanings.vectors import Vector
from theorems.losses.named import hinge
from theorems.multiclass import definitions
from theorems.multiclass.definitions import S, admissible, calibrated_set, llw, q, symmetric, ww
from theorems.multiclass.examples.crammer_singer import convex_not_calibrated, hinge_optimum
from theorems.multiclass.examples.lee_lin_wahba import llw_optimum, llw_risk_bound
from theorems.multiclass.examples.weston_watkins import ww_not_calibrated
from theorems.multiclass.geometry.admissibility import bounded_iff
from theorems.multiclass.geometry.exchange import swap_order
from theorems.multiclass.geometry.projections import projections
from theorems.symbols import a, b
from verify.experiments.evaluate import call, evaluate
from verify.experiments.generation import Effort
from verify.experiments.search import counterexample, generated
from verify.experiments.truth import CERTAIN, metered
from verify.logic import StepFailed, conjecture, eq, forall, iff, minimum
from verify.search.tactics.proof import run

THREE = fmpq(3)


def symmetric_hull(*points):
    return Polytope(3, (c for point in points for c in permutations(map(fmpq, point))))


def without(claim, hypothesis):
    assert hypothesis in claim.hypotheses
    return [given for given in claim.hypotheses if given != hypothesis]


def with_two_classes(claim):
    return [*without(claim, K >= 3), K >= 2]


_error, _surrogate = llw_risk_bound.conclusion.args
VARIANTS = {
    "admissibility of S alone": (
        projections,
        projections.hypotheses,
        iff(calibrated_set(K, S), admissible(K, S)),
    ),
    "no symmetry": (projections, without(projections, symmetric(K, S)), projections.conclusion),
    "unbounded sequences": (
        bounded_iff,
        bounded_iff.hypotheses,
        iff(admissible(K, S), calibrated_set(K, S)),
    ),
    "strict order": (swap_order, swap_order.hypotheses, q(a) > q(b)),
    "WW on two classes": (
        ww_not_calibrated,
        with_two_classes(ww_not_calibrated),
        ww_not_calibrated.conclusion,
    ),
    "CS on two classes": (
        convex_not_calibrated,
        with_two_classes(convex_not_calibrated),
        convex_not_calibrated.conclusion,
    ),
    "CS without its cap": (
        hinge_optimum,
        hinge_optimum.hypotheses,
        eq(hinge_optimum.conclusion.args[0], 2 * (1 - q(a))),
    ),
    "three times the LLW bound": (
        llw_risk_bound,
        llw_risk_bound.hypotheses,
        3 * _error <= _surrogate,
    ),
}


@pytest.mark.parametrize(("claim", "given", "then"), VARIANTS.values(), ids=VARIANTS)
def test_a_proof_does_not_give_a_false_variant(claim, given, then):
    assert run(claim.statement, claim.proof).theorem.formula == claim.statement
    with pytest.raises(StepFailed):
        run(forall(claim.variables, then, where=given), claim.proof)


def test_the_search_refutes_a_false_variant():
    _, given, then = VARIANTS["strict order"]
    variant = conjecture("variant", given=given, then=then)
    assert counterexample(variant, effort=Effort(cases=100, steps=200_000, shrink=False))


def test_the_headline_meets_sets_of_both_kinds():
    cases = generated(projections, seed=0, count=25)
    with metered(10**6):
        verdicts = {evaluate(calibrated_set(K, S), case.values) > 0 for case in cases}
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(0, 3, 3)], True),
        ([(0, 2, 2), (1, 1, 1)], False),
        ([(0, 3, 6), (0, 4, 4), (1, 1, 4), (2, 2, 2)], False),
    ],
    ids=["LLW", "CS", "WW"],
)
def test_polytopes_of_the_hinge_methods(points, expected):
    losses = symmetric_hull(*points)
    with metered(10**6):
        for notion in (admissible, calibrated_set):
            assert (call(notion, THREE, losses) > 0) == expected


def test_a_set_that_lacks_a_permutation_is_not_symmetric():
    lopsided = Polytope(3, [(fmpq(0), THREE, THREE), (THREE, fmpq(0), THREE)])
    with metered(10**6):
        assert call(symmetric, THREE, lopsided) == -CERTAIN
        assert call(symmetric, THREE, symmetric_hull((0, 3, 3))) == CERTAIN


@pytest.mark.parametrize(
    ("method", "scores", "expected"),
    [
        (ww, (1, 1, 0), (1, 1, 4)),
        (definitions.cs, (1, 0, -1), (0, 2, 3)),
        (llw, (2, -1, -1), (0, 3, 3)),
    ],
)
def test_losses_of_the_three_methods(method, scores, expected):
    with metered(10**6):
        losses = evaluate(method(3, hinge))(Vector(tuple(map(fmpq, scores))))
        assert tuple(losses(fmpq(true)) for true in range(3)) == expected


def test_cvxpy_confirms_the_stated_optimum_and_no_other():
    proved = llw_optimum.conclusion.args[0].args[1]
    assert optimal_scores.against_formula(optimal_scores.llw_loss, proved, 0).agrees
    capped = minimum(proved, 1)
    assert not optimal_scores.against_formula(optimal_scores.llw_loss, capped, 0).agrees
