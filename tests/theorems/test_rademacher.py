"""The definitions behind the Rademacher bounds mean what the textbooks mean by them."""

from importlib import import_module

import pytest
from flint import fmpq, fmpq_mat

from theorems.declare import theorem
from theorems.experiments.meanings.rademacher import KernelSpace
from theorems.oracle.selection import G
from theorems.sample import kernel_ball, sauer, signs
from theorems.sample.finite_class import members
from theorems.sample.notions import X
from theorems.sample.separable import dense, in_class
from theorems.symbols import d, n
from verify.experiments import search
from verify.experiments.cases import Question
from verify.experiments.evaluate import evaluate, judge
from verify.experiments.numbers import rationals
from verify.experiments.truth import metered
from verify.experiments.values import Collection, Lookup, Table
from verify.logic import conjecture

import_module("theorems.experiments.meanings")
STUMPS = ["1 1 1", "-1 1 1", "-1 -1 1", "-1 -1 -1"]


@pytest.fixture(autouse=True)
def steps():
    with metered(10**6):
        yield


def finite(rows):
    return Collection([Table(rationals(row)) for row in rows])


@pytest.mark.parametrize(("rows", "dimension"), [(STUMPS, 1), ([*STUMPS, "1 -1 -1"], 2)])
def test_the_vc_dimension_of_stumps(rows, dimension):
    definition = sauer.vc_class.unfolded(G, d)
    for bound in range(3):
        values = {"G": finite(rows), "d": fmpq(bound)}
        assert (judge(sauer.vc_class(G, d), values) > 0) == (bound >= dimension)
        assert (judge(definition, values) > 0) == (bound >= dimension)


def test_the_rademacher_average_of_the_two_constants_is_the_mean_size_of_a_walk():
    values = {"G": finite(["1 1 1", "-1 -1 -1"]), "X": lambda k: int(k.p) % 3, "n": fmpq(3)}
    vectors = sauer.traces(G, X)
    assert evaluate(signs.rademacher(n, vectors), values) == fmpq(3, 2)
    assert evaluate(signs.rademacher.unfolded(n, vectors), values) == fmpq(3, 2)


@pytest.mark.parametrize(("scale", "reproduces"), [(1, True), (2, False)])
def test_a_gram_matrix_is_a_reproducing_kernel_for_its_own_inner_product_alone(scale, reproduces):
    gram = fmpq_mat([[2, 1, 0], [1, 2, 1], [0, 1, 2]])
    space, other = (KernelSpace(one, finite(STUMPS[1:3]).members) for one in (gram, scale * gram))
    values = {"G": space, "inner": other.inner, "K": space.kernel}
    definition = kernel_ball.reproducing_kernel.unfolded(*kernel_ball.space.args[1:])
    assert (judge(definition, values) > 0) == reproduces
    assert (judge(kernel_ball.space, values) > 0) == reproduces


@pytest.mark.parametrize(("listed", "is_dense"), [(2, True), (1, False)])
def test_a_dense_part_must_come_close_to_every_member(listed, is_dense):
    among = finite(STUMPS[:2])
    sequence = Lookup([(fmpq(0), among.members[listed - 1])], among.members[0])
    values = {"G": among, members.name: sequence, "P": Table(rationals("1/2 1/2 0"))}
    assert (judge(in_class & dense, values) > 0) == is_dense


@pytest.mark.parametrize(
    "id",
    [
        "sample.massart",
        "sample.sauer",
        "sample.contraction-lipschitz",
        "sample.contraction-hull",
        "sample.symmetrisation",
        "sample.vc-hull",
        "sample.kernel-ball",
        "consistency.kernel-balls",
        "consistency.kernel-penalty",
        "consistency.lugosi-vayatis",
    ],
)
def test_the_simplest_generated_case_meets_the_hypotheses(id):
    assert Question(theorem(id).statement).build(lambda _: 0).met > 0


@pytest.mark.parametrize("id", ["sample.massart", "sample.kernel-ball"])
def test_the_cases_would_catch_a_bound_that_is_a_third_as_large(id):
    claim = theorem(id)
    bound = claim.conclusion if claim.conclusion.op == "<=" else claim.conclusion.args[-1]
    average, top = bound.args
    false = conjecture("mine.third", given=list(claim.hypotheses), then=3 * average <= top)
    assert search.counterexample(false) is not None
