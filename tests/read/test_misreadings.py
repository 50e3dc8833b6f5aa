"""Text that a grammar accepts with a meaning that nobody intends."""

import pytest

from verify import InputError, analyze_multiclass, prove
from verify.read.parser import parse_multiclass, parse_term


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Min(exp(-f[y]), K)", "Min(exp(-f[y]), 3)"),
        ("Sum(Max(f[j], K), j)", "Sum(Max(f[j], 3), j)"),
        ("Min(Max(f[j], j), K)", "Min(Max(f[j], j), 3)"),
        ("(1 - f[y])^2_+", "Max(0, 1 - f[y])^2"),
    ],
)
def test_multiclass_spellings_agree(typed, meant):
    assert parse_multiclass(typed, 3) == parse_multiclass(meant, 3)


def test_a_parameter_is_not_taken_for_an_index():
    with pytest.raises(InputError, match="unknown name `c`"):
        parse_multiclass("Min(exp(-f[y]), c)", 3)


def test_a_floor_at_the_number_of_classes_changes_the_verdict():
    """The floor hides every difference between the scores of the 0-1 loss."""
    loss = "Max(1 if Max(f[j], j != y) >= f[y] else 0, K)"
    assert analyze_multiclass(loss, 3, timeout=600).calibrated is False


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("e^x_+", "exp(Max(0, x))"),
        ("2^(1-x)_+", "2^Max(0, 1 - x)"),
        ("(1-x)^p_+", "Max(0, 1 - x)^p"),
        ("2 eta (1 - eta)", "2*eta*(1 - eta)"),
        ("2 pi x", "2*pi*x"),
        ("2margin + lr*x", "2*margin + lr*x"),
        ("x^10/2", "(x^10)/2"),
        ("1 +\n x", "1 + x"),
        ("√(x) y", "sqrt(x)*y"),
        ("log(x, 2)", "log(x)/log(2)"),
    ],
)
def test_spellings_agree(typed, meant):
    assert parse_term(typed) == parse_term(meant)


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        ("exp(x) >= 1 + x for all x", (), "the word `for`"),
        ("sin x <= x", "x > 0", "the word `sin`"),
        ("x > 2 implies -x < 0", (), "the word `implies`"),
        ("x + y < 0", "x > 0 y > 0", "missing after `0`"),
        ("x + y < 0", "x > 1 y > 1", "missing after `1`"),
        ("x + y > 5", "x > 2\ny > 3", "missing after `2`"),
        ("2√η(1-η) <= 1/2", "0 < η < 1", r"or sqrt\(η\*\(1 - η\)\)"),
        ("1 - √1 - θ² <= 0", (), "reaches only the 1"),
        ("x^1/2 <= x", "x > 0", "reaches only the 1"),
        ("ln2 < 1", (), r"write ln\(2\)"),
        ("sqrt2*x >= x", "x > 0", r"write sqrt\(2\)"),
        ("tanhx <= x", "x > 0", r"or tanh\(x\)"),
        ("Log[2, x] <= x", "x > 1", r"or log\(x\)/log\(2\)"),
        ("np.clip(x, 0, None) >= 0", (), "leave the bound out"),
        ("pi*x >= 5", "0 < pi < 1", "pi is a constant"),
        ("(1 + e)^2 >= 1 + 4e", "e > 0", "e is a constant"),
    ],
)
def test_a_likely_misreading_is_refused(statement, where, cause):
    with pytest.raises(InputError, match=cause):
        prove(statement, where)


def test_a_constant_may_bound_a_variable():
    assert prove("log(x) > 1", "e < x < pi", timeout=600)
