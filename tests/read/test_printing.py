"""The parser against the printer, and the other ways in which a formula leaves and comes back."""

import json
import pickle

import pytest
import sympy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from verify.read.parser import parse_condition, parse_multiclass, parse_term
from verify.read.printing import to_latex
from verify.read.symbolic import assumptions, from_sympy, read_condition, to_sympy
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import (
    FUNCTIONS,
    PI,
    RELATIONS,
    TRUE,
    apply,
    exp,
    from_json,
    num,
    piecewise,
    rational_value,
    to_json,
    var,
)

numbers = st.fractions(-9, 9, max_denominator=4).map(num)
leaves = numbers | st.sampled_from([*map(var, ["x", "y", "α", "h", "w2", "rate"]), PI, exp(1)])


def relations(terms):
    return st.builds(apply, st.sampled_from(RELATIONS), terms, terms)


def grown(terms):
    return st.one_of(
        st.builds(apply, st.sampled_from([*FUNCTIONS, "neg"]), terms),
        st.builds(apply, st.sampled_from(["add", "sub", "mul", "div", "max", "min"]), terms, terms),
        st.builds(apply, st.just("pow"), terms, leaves),
        st.builds(apply, st.just("pow"), st.just(var("x")), terms),
        st.builds(
            lambda a, test, b: piecewise((a, test), (b, TRUE)), terms, relations(terms), terms
        ),
    )


terms = st.recursive(leaves, grown, max_leaves=8)
conditions = st.recursive(
    relations(terms),
    lambda parts: (
        st.builds(apply, st.sampled_from(["and", "or"]), parts, parts) | parts.map(lambda c: ~c)
    ),
    max_leaves=3,
)
seeded = settings(
    max_examples=120, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)


def canonical(formula):
    """Without the choices that text cannot record, such as -(2) against the number -2."""

    def step(node):
        if node.op == "pow" and node.args[0] == exp(1):
            return exp(node.args[1])
        if node.op in ("neg", "div") and (value := rational_value(node)) is not None:
            return num(value)
        return node

    return formula.rewrite(step)


@seeded
@given(terms)
def test_a_printed_term_is_read_back(term):
    assert canonical(parse_term(str(term))) == canonical(term)


def respelt(formula):
    """LaTeX has one spelling for a Greek letter, and one for a subscript."""
    return canonical(formula.substitute({"α": var("alpha"), "w2": var("w_2")}))


@seeded
@given(terms)
def test_a_term_printed_as_latex_is_read_back(term):
    assert respelt(parse_term(f"${to_latex(term)}$")) == respelt(term)


@settings(seeded, max_examples=60)
@given(conditions)
def test_a_condition_survives_text_json_and_pickling(condition):
    assert canonical(parse_condition(str(condition))) == canonical(condition)
    assert respelt(parse_condition(f"${to_latex(condition)}$")) == respelt(condition)
    assert from_json(json.loads(json.dumps(to_json(condition)))) == condition
    assert pickle.loads(pickle.dumps(condition)) == condition


@pytest.mark.parametrize(
    "data",
    [None, 1.5, [], "1/0", "x", ["add", "1"], ["var", "pi"], ["eval", "1"], ["neg", ["true"]]],
)
def test_malformed_json_is_rejected(data):
    with pytest.raises(Rejected):
        from_json(data)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("(1+x)/2 <= e^-x", r"\frac{1 + x}{2} \le e^{-x}"),
        ("(-x)^2 > α_1", r"\left(-x\right)^{2} \gt \alpha_{1}"),
        ("2*3 != sqrt(|x|)", r"2 \cdot 3 \ne \sqrt{\left\lvert x \right\rvert}"),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse_condition(text)) == latex


@pytest.mark.parametrize(
    "text",
    ["log(1 + exp(-x))/log(2)", "Max(0, 1 - x)**2", "x**(-1/3) - pi*erf(x)", "x if x < 0 else 2x"],
)
def test_sympy_round_trip(text):
    symbolic = to_sympy(parse_term(text))
    assert to_sympy(from_sympy(symbolic)) == symbolic


def test_a_symbol_carries_its_sign():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y", nonpositive=True)
    assert list(map(str, assumptions(x + y + sympy.Symbol("z")))) == ["x > 0", "y <= 0"]
    with pytest.raises(InputError, match="real numbers"):
        assumptions(sympy.Symbol("n", integer=True) ** 2)


@pytest.mark.parametrize("source", [True, sympy.tan(sympy.Symbol("x")) < 2, 3.5, None])
def test_what_is_no_supported_condition_is_refused(source):
    with pytest.raises(InputError):
        read_condition(source)


def test_a_multiclass_loss_converts_to_sympy():
    symbolic = sympy.sympify(parse_multiclass("f[K + 1] + Sum(f[j], j != y)"))
    classes, y = sympy.symbols("K y", real=True)
    f = sympy.IndexedBase("f", real=True)
    assert symbolic.subs({classes: 3, y: 2}).doit() == f[1] + f[3] + f[4]


def test_sine_and_cosine_go_to_latex_and_sympy_and_back():
    term = parse_term("sin(x) + cos(2x)")
    assert to_latex(term) == r"\sin\left(x\right) + \cos\left(2 x\right)"
    assert from_sympy(to_sympy(term)) == term
