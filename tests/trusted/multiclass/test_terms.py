"""The normal forms keep a term's value, and the solver's facts are true of it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.analysis.multiclass.api import read_surrogate
from verify.read.parser import parse_term
from verify.search.multiclass.numeric import evaluate
from verify.trusted.expr import apply, exp, num, var
from verify.trusted.multiclass.relaxation import impossible
from verify.trusted.multiclass.terms import build, multiplied_out, pivoted, tidy

POINT = {"f1": 0.75, "f2": -1.25}
LEAVES = [var("f1"), var("f2"), exp(var("f1")), exp(-var("f2")), num(2), num(-1), num(6)]


def _grown(parts):
    return st.one_of(
        st.builds(apply, st.sampled_from(["add", "sub", "mul", "div", "max", "min"]), parts, parts),
        st.builds(apply, st.sampled_from(["neg", "abs", "exp", "log", "sqrt", "tanh"]), parts),
        st.builds(pow, parts, st.sampled_from([num(2), num(-1), num(3), num(3) / 2, var("f1")])),
    )


TERMS = st.recursive(st.sampled_from(LEAVES), _grown, max_leaves=6)


def _tame(term):
    values = [evaluate(node, POINT) for node in term.walk()]
    bases = [(node.args[0], node.args[1]) for node in term.walk() if node.op == "pow"]
    return all(math.isfinite(v) and 1e-3 < abs(v) < 1e3 for v in values) and all(
        power.op == "num" or evaluate(base, POINT) > 0 for base, power in bases
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(TERMS.filter(_tame))
def test_values_are_kept(term):
    for form in (tidy(term), pivoted(term), build(multiplied_out(term))):
        assert evaluate(form, POINT) == pytest.approx(evaluate(term, POINT), rel=1e-6, abs=1e-6)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(TERMS.filter(_tame))
def test_the_solver_never_rules_out_a_true_value(term):
    value = round(1000 * evaluate(term, POINT))
    at_point = [apply("eq", 4 * var(name), int(4 * score)) for name, score in POINT.items()]
    near = (1000 * term >= value - 1, 1000 * term <= value + 1)
    assert not impossible(read_surrogate("1", 2, False), *at_point, *near)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("log(exp(a) + exp(b)) - a", "log(1 + exp(b - a))"),
        ("1/(1 + exp(-a))", "exp(a)/(1 + exp(a))"),
        ("Max(a, 1 + b) - a", "Max(0, 1 - a + b)"),
        ("sqrt(1 + (2*b - 2*a)**2)", "sqrt(1 + 4*(a - b)**2)"),
        ("log(6)", "log(2) + log(3)"),
        ("2**a", "exp(a*log(2))"),
    ],
)
def test_spellings_agree(one, other):
    assert pivoted(parse_term(one)) == pivoted(parse_term(other))
