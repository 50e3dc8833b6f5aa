import random
from contextlib import suppress
from fractions import Fraction

import pytest

from verify.read.parser import (
    parse_condition,
    parse_loss,
    parse_multiclass,
    parse_number,
    parse_term,
)
from verify.trusted.errors import InputError
from verify.trusted.expr import num


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("x^2", "x**2"),
        ("2x", "2*x"),
        ("3(1-x)", "3*(1 - x)"),
        ("x(1-x)", "x*(1 - x)"),
        ("x log(x)", "x*log(x)"),
        ("e^-x", "exp(-x)"),
        ("e^{-x}", "exp(-x)"),
        ("e^-x^2", "exp(-x**2)"),
        ("-2^2", "-2**2"),
        ("x^2^3", "x**(2**3)"),
        ("|x|", "Abs(x)"),
        ("||x|-|y||", "Abs(Abs(x) - Abs(y))"),
        ("|x||y|", "Abs(x)*Abs(y)"),
        ("(1-x)_+", "Max(0, 1 - x)"),
        ("(1-x)_+^2", "Max(0, 1 - x)**2"),
        ("(1-x)^2_+", "Max(0, 1 - x)**2"),
        ("ln(x)", "log(x)"),
        ("log2(x)", "log(x)/log(2)"),
        ("log₂(x)", "log(x)/log(2)"),
        ("log1p(x)", "log(1 + x)"),
        ("arctan(x)", "atan(x)"),
        ("max(x, 0) + min(x, 1, 2)", "Max(x, 0) + Min(x, 1, 2)"),
        ("abs(x)", "Abs(x)"),
        ("np.maximum(0, 1 - x)", "Max(0, 1 - x)"),
        ("torch.relu(1 - x)", "Max(0, 1 - x)"),
        ("torch.clamp(1 - x, min=0)", "Max(1 - x, 0)"),
        ("sigmoid(x)", "1/(1 + exp(-x))"),
        ("softplus(x)", "log(1 + exp(x))"),
        ("math.erf(x) + math.pi", "erf(x) + pi"),
        ("tanh(x)*cosh(x) - sinh(x)", "tanh(x)*cosh(x) - sinh(x)"),
        ("a if x < 0 else b", "Piecewise((a, x < 0), (b, True))"),
        ("1−α·2×π", "1 - α*2*pi"),
        ("x² + x⁻¹", "x**2 + x**(-1)"),
        ("√x", "sqrt(x)"),
        ("\ufeff 𝑥\u00a0＋ １\r\n", "x + 1"),
        ("x₁ + x₂", "x1 + x2"),
        ("0.1", "1/10"),
        ("1e-12", "1/1000000000000"),
        ("x/x", "x/x"),
        ("exp(log(x))", "exp(log(x))"),
    ],
)
def test_a_term_means_what_it_looks_like(typed, understood):
    assert str(parse_term(typed)) == understood
    assert parse_term(understood) == parse_term(typed)


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("0 < t < 1", "0 < t and t < 1"),
        ("0 ≤ t", "0 <= t"),
        ("t ≥ 0 && t ≠ 1", "t >= 0 and t != 1"),
        ("(x > 0) | (y > 0)", "x > 0 or y > 0"),
        ("x + y = 1", "x + y == 1"),
        ("-x <= |x|", "-x <= Abs(x)"),
    ],
)
def test_a_condition_means_what_it_looks_like(typed, understood):
    assert str(parse_condition(typed)) == understood


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1/2x", ["1/2*x", "1/(2*x)"]),
        ("1/2(1-x)", ["1/2*(1 - x)", "1/(2*(1 - x))"]),
        ("e^2x", ["exp(2)*x", "exp(2*x)"]),
        ("√x y", ["sqrt(x)*y", "sqrt(x*y)"]),
        ("xy + x + y", ["one name", "x*y"]),
    ],
)
def test_an_ambiguous_formula_is_refused_with_its_readings(typed, readings):
    with pytest.raises(InputError) as refusal:
        parse_term(typed)
    assert all(reading in str(refusal.value) for reading in readings)


def test_a_loss_with_two_names_is_refused_with_both():
    with pytest.raises(InputError, match="f or y"):
        parse_loss("exp(-y*f)")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("1 + lg(x)", r"did you mean `log`\? \(column 5\)"),
        ("exp(-x", r"never closed \(column 4\)"),
        ("x + ", "ends too early"),
        ("x)", "closes nothing"),
        ("log * x", "needs brackets"),
        ("tan(x)", "not supported"),
        ("max(x)", "wrong arguments"),
        ("2 3", "operator is missing"),
        ("2₁", "subscript"),
        (r"\int x", "not understood"),
        ("'x'", "quotation marks"),
        ("0,5", "decimals with a point"),
        ("x in R", "write a range"),
        ("x ∈ R", "write a range"),
        ("x + oo", "not a real number"),
        ("x > 0", "is a condition"),
        ("os.system(x)", "unknown prefix"),
        ("__import__(os)", "unexpected|unknown"),
        ("f[y]", "multiclass"),
    ],
)
def test_a_fault_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_term(typed)


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        ("10**10**10", "digits"),
        ("1e999999999", "digits"),
        ("9" * 5000, "digits"),
        ("(" * 100_000 + "x" + ")" * 100_000, "characters"),
        ("(" * 1000 + "x" + ")" * 1000, "nest"),
        ("-" * 9000 + "x", "deep"),
        ("x^" * 2000 + "x", "deep"),
        ("x+" * 4000 + "x", "deep"),
        ("asinh(" * 30 + "x" + ")" * 30, "operations"),
    ],
    ids=lambda value: value[:12],
)
def test_a_formula_past_a_limit_is_refused(typed, limit):
    with pytest.raises(InputError, match=limit):
        parse_term(typed)


def test_numbers_are_exact():
    assert parse_term("0.1") == num(Fraction(1, 10))
    assert parse_number("1 - 10**-9") == 1 - Fraction(1, 10**9)
    with pytest.raises(InputError, match="exact rational"):
        parse_number("sqrt(2)")


@pytest.mark.parametrize(
    "text",
    ["log(Sum(exp(f[j]), j)) - f[y]", "Max(Max(0, 1 + f[j] - f[y]), j != y)", "Sum(f[j], j != y)"],
)
def test_a_multiclass_loss_prints_as_typed(text):
    assert str(parse_multiclass(text)) == text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("f[j]", "stray index"), ("x + f[y]", "unknown name")],
)
def test_a_multiclass_fault_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_multiclass(typed)


WORDS = r"""x y f j K 1 0.5 + - * / ^ _ ( ) [ ] { } , . | < = : ' ² ₊ $ & ‖ if else in inf None min=
    log max Sum softmax largest clip mean f[y] f(x) lambda \frac \sqrt \sum \left \right \text \hat
    \mathbb \\ \begin{cases} \end{cases}""".split()  # noqa: SIM905


def test_any_text_is_read_or_refused_as_bad_input():
    generator, read = random.Random(0), 0
    for _ in range(1500):
        text = generator.choice(["", " "]).join(generator.choices(WORDS, k=generator.randint(1, 6)))
        with suppress(InputError):
            generator.choice([parse_term, parse_loss, parse_multiclass])(text)
            read += 1
    assert 0 < read < 300
