import pytest

from verify.read.parser import parse_term
from verify.search.degrees import of_low_degree
from verify.trusted.errors import Rejected


@pytest.mark.parametrize(
    "formula",
    ["exp(-10^6*x)", "exp(-(x - 1000)^2)", "tanh(0.1234567*x)", "2^(10^5*x)", "(1 + x)^1000"],
)
def test_a_high_degree_is_kept_from_sympy(formula):
    with pytest.raises(Rejected):
        of_low_degree(parse_term(formula))


@pytest.mark.parametrize("formula", ["exp(-x/10^6)", "10^12*exp(-x - 30)", "(1 + exp(-x))^(-0.7)"])
def test_other_large_numbers_are_not(formula):
    assert of_low_degree(parse_term(formula)).free_symbols
