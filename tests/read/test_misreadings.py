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
        ("tan x <= x", "x > 0", "the word `tan`"),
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
        ("min(x, np.inf) >= 0", (), "leave the bound out"),
        ("tanhx <= 1", (), r"or tanh\(x\)"),
        ("x logx >= -1", "x > 0", r"or log\(x\)"),
        ("xlnx >= -1", (), r"or x\*ln\(x\)"),
        ("exp2theta > 0", (), r"or exp\(2theta\)"),
        ("x^+ y > 0", (), r"Max\(0, a\)\*b or a\*\*b"),
        ("x^- + x > 0", "x > 0", "negative part"),
        ("x^- x > 0", "x > 0", "negative part"),
        ("x_- >= 0", (), "negative part"),
        ("[x]+ - x == 0", (), "positive part"),
        ("[x]- + x == 0", (), "negative part"),
        ("sign - 1 < 0", (), "needs brackets"),
        ("1{,}000 > 2", (), "1.000 or 1000"),
        (r"\psi^{-1}(x) > 0", (), "unknown function `psi`"),
        ("[x]+-x == 0", (), "positive part"),
        ("(x)+ - x == 0", (), "positive part"),
        ("[x]+ y > 0", (), "positive part"),
        ("[x]+2 >= 0", (), "positive part"),
        ("max(0, 1-0,5*x) >= 0", (), "the number 0.5 or two arguments"),
        ("min(0,5*x,1) <= 0", (), "the number 0.5 or two arguments"),
        ("max(x, 1,000) >= 2", (), "the number 1.000 or two arguments"),
        ("log(x + 1,5) > 0", "x > 0", "the number 1.5 or two arguments"),
        ("(0,5)*x > 0", (), "decimals with a point"),
        ("x_1 - x₁ == 0", (), "one variable or two"),
        ("α - alpha == 0", (), "one variable or two"),
        ("ϵ >= ε", (), "one variable or two"),
        ("ϕ >= φ", (), "one variable or two"),
        (r"\epsilon \ge \varepsilon", (), "one variable or two"),
        ("A >= Α", (), "one variable or two"),
        ("exp(x) >= 1 + x (x > 0)", (), "operator is missing"),
        (r"e^x \ge 1 + x \quad x > 0", (), "missing after `x`"),
        (r"\log x y > 0", (), "could mean"),
        (r"\log x / 2 > 0", (), "could mean"),
        (r"\tanh^{-1}(x) > 0", (), "its inverse"),
        (r"2\frac{1}{2} > 2", (), "operator is missing"),
        ("log 1 + x > 0", (), "reaches only the 1"),
        ("cv.log(x) > 0", (), "unknown prefix"),
        (r"\mathbb{E} x > 0", (), "not understood"),
        ("\frac{1}{2} > 0", (), "raw string"),
        ("pi*x >= 5", "0 < pi < 1", "pi is a constant"),
        ("(1 + e)^2 >= 1 + 4e", "e > 0", "e is a constant"),
    ],
)
def test_a_likely_misreading_is_refused(statement, where, cause):
    with pytest.raises(InputError, match=cause):
        prove(statement, where)


@pytest.mark.parametrize(
    ("statement", "where"),
    [("α > 0", "alpha > 1"), ("x_1 > 0", "x₁ > 1"), (r"\varepsilon > 0", ["ϵ > 1", "eps < 2"])],
)
def test_a_statement_and_its_conditions_share_a_name_however_it_is_spelt(statement, where):
    result = prove(statement, where, timeout=600)
    assert result
    assert len(result.statement.variables | result.conditions[-1].variables) == 1


LONG = " + ".join(["exp(x)"] * 100)


@pytest.mark.parametrize(
    "typed",
    [
        *(LONG, f"log({LONG} - 1) > 0", f"({LONG})/2x > 0", f"({LONG}) and x", f"e^2({LONG}) > 0"),
        *(f"({LONG}, 1) > 0", f"log(2, {LONG}) > 0", f"{'a' * 5000}(x)", f"{'a' * 5000} x > 0"),
        *(f"x \\{'a' * 5000}", f"x + 1 {'2' * 3000}", f"x.{'a' * 5000}", f"tanh{'1' * 3000} > 0"),
    ],
    ids=range(13),
)
def test_a_message_quotes_little_of_a_long_input(typed):
    with pytest.raises(InputError) as refusal:
        prove(typed, timeout=600)
    assert len(str(refusal.value)) < 500


def test_a_constant_may_bound_a_variable():
    assert prove("log(x) > 1", "e < x < pi", timeout=600)
