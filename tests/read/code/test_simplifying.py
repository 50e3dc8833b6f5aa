from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.read.code.constants import constant
from verify.read.code.numbers import evaluate, precise
from verify.read.code.signs import signs
from verify.read.code.simplifying import normal, simplified
from verify.read.parser import parse_term
from verify.trusted.expr import TRUE, apply, num, piecewise, var

SIGMOID = "1/(1 + exp(-x))"


@pytest.mark.parametrize(
    ("traced", "written"),
    [
        ("log(exp(a - max(a, b)) + exp(b - max(a, b))) + max(a, b)", "log(exp(a) + exp(b))"),
        ("max(x, 0) - x + log(1 + exp(-abs(x)))", "log(1 + exp(-x))"),
        ("max(x - 1, 0) + log(1 + exp(-abs(x - 1)))", "log(exp(1) + exp(x)) - 1"),
        (f"-log(1 - {SIGMOID})", "log(1 + exp(x))"),
        (f"where(x >= 0, {SIGMOID}, exp(x)/(1 + exp(x)))", SIGMOID),
        (f"min({SIGMOID}, 1)", SIGMOID),
        (f"max(-100, log(max(1/10, {SIGMOID})))", f"log(Max(1/10, {SIGMOID}))"),
        ("max(0, log(exp(a) + exp(b)) - a)", "log(exp(a) + exp(b)) - a"),
        ("where(x > 1, x - 1, 0)", "Max(0, x - 1)"),
        ("exp(a)/(exp(a) + exp(b)) + 0*b", "exp(a)/(exp(a) + exp(b))"),
        # What only looks idle stays.
        ("max(x, 0) + log(1 + exp(-2*abs(x)))", "log(1 + exp(2*Abs(x))) + Max(0, x) - 2*Abs(x)"),
        (f"min({SIGMOID}, 0.999)", f"Min(999/1000, {SIGMOID})"),
        ("sqrt(x**2)", "sqrt(x**2)"),
    ],
)
def test_it_writes_what_a_person_would(traced, written):
    found = simplified(parse_term(traced))
    assert str(found) == written or found == simplified(parse_term(written))
    assert len(str(found)) <= len(written) + 2


def test_a_value_at_one_point_is_kept():
    spike = simplified(parse_term("where(x > 0, 1, 0) + where(x < 0, 1, 0)"))
    assert [evaluate(spike, {"x": x}) for x in (-1, 0, 1)] == [1, 0, 1]


LEAVES = st.sampled_from([var("a"), var("b"), *map(num, (0, 1, -1, 2, Fraction(1, 2)))])
UNARY = ("exp", "log", "abs", "neg", "sqrt", "tanh")
BINARY = ("add", "sub", "mul", "div", "max", "min")


def grown(parts):
    relations = st.sampled_from(["lt", "ge", "eq"])
    return st.one_of(
        st.builds(apply, st.sampled_from(UNARY), parts),
        st.builds(apply, st.sampled_from(BINARY), parts, parts),
        st.builds(pow, parts, st.sampled_from([2, 3, -1, Fraction(1, 2), Fraction(3, 2)])),
        st.builds(lambda x: 1 + apply("exp", x), parts),
        st.builds(
            lambda op, x, y, z: piecewise((y, apply(op, x, 0)), (z, TRUE)),
            *(relations, LEAVES, parts, parts),
        ),
    )


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.recursive(LEAVES, grown, max_leaves=8))
def test_values_and_signs_are_kept(formula):
    for a, b in ((0.0, 0.0), (0.75, -1.5), (-0.25, 0.5), (1.0, 1.0), (-2.0, -0.125)):
        before = evaluate(formula, {"a": a, "b": b})
        if abs(before) < 1e9:
            assert abs(evaluate(simplified(formula), {"a": a, "b": b}) - before) < 1e-20
            assert abs(before) < 1e-20 or precise.sign(before) in signs(normal(formula))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.float32(0.1), "1/10"),
        (np.float32(1 - 1e-7), "9999999/10000000"),
        (np.float32(1 / 3), "1/3"),
        (1 - 0.7, "3/10"),
        (np.log(0.7), "log(7/10)"),
        (1 - 2**-52, "4999999999999999/5000000000000000"),
        (0.333333, "333333/1000000"),
    ],
)
def test_a_float_is_read_as_it_was_meant(value, text):
    assert str(constant(value)) == text
