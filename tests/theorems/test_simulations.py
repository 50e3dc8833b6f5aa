"""The simulated estimators are the ones that the entries describe, and a run can disagree."""

from fractions import Fraction
from itertools import islice, product

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorems.experiments import boosting, halfspaces, majority, sieves
from theorems.experiments.learning_curves import POINTS, LearningTask, simulate, wave
from theorems.losses.exponential import exponential_loss
from theorems.losses.hinge import hinge_loss
from theorems.losses.named import exponential, hinge

STUMPS = np.array([[1 if point >= j else -1 for j in range(POINTS)] for point in range(POINTS)])


def test_excess_risks_of_known_scores():
    problem = LearningTask(np.full(POINTS, 0.75), "η = 3/4", hinge, hinge_loss)
    assert problem.bayes_risk == pytest.approx(0.25)
    assert problem.excesses(np.ones(POINTS)) == pytest.approx((0, 0))
    assert problem.excesses(np.zeros(POINTS)) == pytest.approx((0.5, 0.5))
    assert problem.excesses(-np.ones(POINTS)) == pytest.approx((0.5, 1))


def test_a_simulation_disagrees_with_a_wrong_transform():
    class Overconfident(LearningTask):
        def obeys_psi(self, error, surrogate):
            return super().obeys_psi(error, surrogate / 2)

    def silent(shares, n):
        return np.zeros(POINTS)

    honest = wave(hinge, hinge_loss)
    doubled = Overconfident(honest.posterior, honest.words, hinge, hinge_loss)
    assert simulate(0, honest, silent, "no fit", "", samples=1).agrees
    assert not simulate(0, doubled, silent, "no fit", "", samples=1).agrees


def test_a_simulation_depends_on_its_seed_alone():
    first, other, again = (sieves.vanishing_penalty(seed) for seed in (1, 2, 1))
    assert first == again
    assert first.table != other.table
    assert first.kind == "simulation"
    assert first.agrees
    assert other.agrees


def test_the_hull_is_that_of_the_stumps_and_their_negatives():
    shares = wave(exponential, exponential_loss).draw(np.random.default_rng(0), 200)
    mixture = cp.Variable(2 * POINTS, nonneg=True)
    scores = 1.5 * np.hstack([STUMPS, -STUMPS]) @ mixture
    risk = shares[0] @ cp.exp(-scores) + shares[1] @ cp.exp(scores)
    direct = cp.Problem(cp.Minimize(risk), [cp.sum(mixture) == 1]).solve("CLARABEL")
    assert boosting.hull_minimiser(shares, 1.5)[0] == pytest.approx(direct, abs=1e-6)


def test_a_round_of_adaboost_takes_the_best_stump_and_step():
    problem = wave(exponential, exponential_loss)
    before, after = islice(boosting.adaboost(problem.population), 2)
    reached = problem.phi_risk(problem.population, after)
    tried = [
        problem.phi_risk(problem.population, before + step * stump)
        for stump in STUMPS.T
        for step in np.linspace(-0.6, 0.6, 25)
    ]
    assert reached <= min(tried) < reached + 1e-3


def test_adaboost_stays_finite_when_one_stump_is_always_right():
    shares = np.zeros((2, POINTS))
    shares[0, 3] = shares[1, 20] = 0.5
    scores = list(islice(boosting.adaboost(shares), 3))[-1]
    assert np.isfinite(scores).all()
    assert scores[3] > 0 > scores[20]


@pytest.mark.parametrize("size", [1, 2, 5, 6])
def test_the_vote_against_every_sequence_of_labels(size):
    eta = Fraction(7, 10)
    wrong = sum(
        eta ** labels.count(1) * (1 - eta) ** labels.count(-1)
        for labels in product((1, -1), repeat=size)
        if sum(labels) <= 0
    )
    assert majority.vote_excess(7, 10, size) == (2 * eta - 1) * wrong


EXAMPLES = st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.sampled_from((1, -1)))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(EXAMPLES, min_size=1, max_size=7))
def test_enumeration_finds_the_best_halfspace(sample):
    grid = product(range(-6, 7), repeat=2)
    assert halfspaces.fewest_errors(sample) == min(halfspaces.errors(sample, w) for w in grid)
