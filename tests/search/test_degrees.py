import pytest

from verify.read.parser import parse_term
from verify.read.symbolic import to_sympy
from verify.search.degrees import can_factor


@pytest.mark.parametrize(
    "formula",
    ["exp(-10^6*x)", "exp(-(x - 1000)^2)", "tanh(0.1234567*x)", "2^(10^5*x)", "(1 + x)^20000"],
)
def test_a_high_degree_is_kept_from_sympy(formula):
    assert not can_factor(to_sympy(parse_term(formula)))


@pytest.mark.parametrize("formula", ["exp(-x/10^6)", "10^12*exp(-x - 30)", "(1 + exp(-x))^(-0.7)"])
def test_other_large_numbers_are_not(formula):
    assert can_factor(to_sympy(parse_term(formula)))
