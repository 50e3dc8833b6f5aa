from dataclasses import replace
from fractions import Fraction

import pytest

from verify.read.code.classification import classification
from verify.read.parser import parse_term
from verify.search.targets import two_labels
from verify.search.targets.bridge import Bridge
from verify.trusted.errors import Rejected


def weighted(*weights):
    texts = (f"{w}*(log(exp(f0) + exp(f1) + exp(f2)) - f{y})" for y, w in enumerate(weights))
    return classification(["f0", "f1", "f2"], list(map(parse_term, texts)))


def test_a_slight_tilt_is_found_near_a_tie():
    answer, witness = two_labels.refute_on_two_labels(weighted(1, 1, 1.05))
    p = [share.value for share in witness.distributions[0]]
    assert (answer.holds, answer.rests_on, witness.decision) == (False, "kernel", 2)
    assert p[2] < max(p) < Fraction(105, 100) * p[2]


def test_equal_weights_are_not_refuted():
    assert two_labels.refute_on_two_labels(weighted(2, 2, 2)) is None


def test_the_kernel_rejects_a_distribution_at_which_the_rule_is_right():
    problem = weighted(1, 1, 3)
    lead = replace(next(two_labels._leads(problem)), share=Fraction(9, 10))
    with pytest.raises(Rejected):
        two_labels._refutation(Bridge(problem), lead)
