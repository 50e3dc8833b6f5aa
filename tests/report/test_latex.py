import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.report import latex, outline
from verify.report.symbols import name
from verify.report.typesetting import rows, width
from verify.search.tactics.language import (
    TRUE,
    Q,
    all_of,
    between,
    eq,
    exists,
    forall,
    functions,
    if_else,
    implies,
    lam,
    primitive,
    some,
    variables,
)
from verify.trusted.kernel.terms import BOOL, REAL, function, make, substitute

a, b, c, e, eps, epsilon = variables("a b c e eps epsilon")
p, q, r = variables("p q r", BOOL)
f, g = functions("f g")
(S,) = variables("S", function(REAL, BOOL))
norm = primitive("test_norm", [a], REAL, "", tex=r"\lVert #1 \rVert")
root = primitive("test_root", [a], REAL, "", tex=r"(#1)^{1/2}")
least = primitive("test_least", [f, g], REAL, "", tex=r"\inf_{#{1.var}} #{1.body} #{2.body}")
minus = primitive("test_minus", [a, b], REAL, "", tex=r"#1 - #2")
grows = primitive("test_grows", [a], REAL, "", tex=r"e^{#1}")
cost = primitive("test_cost", [a, b, c], REAL, "", tex=r"C_{#1}(#2, #3)")
smooth = primitive("test_smooth", [f, a], BOOL, "", tex=r"#1 \text{ is } #2 \text{-smooth}")
both = primitive("test_both", [f], BOOL, "", tex=r"#1 \text{ is closed and convex}")
ball = primitive("test_ball", [a, b], BOOL, "", tex=r"#2 \in #1 \cdot B")
limit = primitive("test_limit", [f, a], BOOL, "", tex=r"\lim_{#{1.var}} #{1.body} = #2")
mostly = primitive("test_mostly", [S], BOOL, "", tex=r"#{1.body} \text{ for most } #{1.var}")
plain_g = primitive("g", [a], REAL, "")


def plain(printed):
    return re.sub(r"\\(left|right|Bigl|Bigr|[;,])|\{\}| ", "", printed)


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (a - (b - c), "a-(b-c)"),
        (a * -b, r"a\cdot(-b)"),
        ((a**2) ** 3, "(a^2)^3"),
        (Q(2) * 3, r"2\cdot3"),
        (2 * Q(1, 2), r"2\cdot\tfrac12"),
        (2 * if_else(p, 1, 0), r"2\cdot\mathbf1[p]"),
        (a * (b + c), r"a\cdot(b+c)"),
        (between(0, a, 1), r"0\lea\le1"),
        (all_of(p, a >= 0, a < b, b <= c), r"p\land0\lea\ltb\lec"),
        ((a <= b) & (c <= a), r"a\leb\landc\lea"),
        (implies(implies(p, q), r), r"(p\impliesq)\impliesr"),
        ((p | q) & r, r"(p\lorq)\landr"),
        (forall(a, a > b) & p, r"(\foralla.a\gtb)\landp"),
        (forall(a, f(a) > 0, where=a > 0), r"\foralla\gt0.f(a)\gt0"),
        (forall(a, p, where=a > f(a)), r"\foralla.a\gtf(a)\impliesp"),
        (exists(a, S(a), p), r"\existsa\inS.p"),
        (variables("E", function(f.sort, g.sort, BOOL))[0](f, g), r"(f,g)\inE"),
        (forall(a, (a > 0) & p), r"\foralla.a\gt0\landp"),
        (
            eq(a, if_else(p, b, c)) & q,
            r"a=.\begin{cases}b&\text{if}p\\c&\text{otherwise}\end{cases}\rbrace\landq",
        ),
        # An argument is bracketed unless the template sets it apart.
        (norm(a + b), r"\lVerta+b\rVert"),
        (root(a), "a^{1/2}"),
        (root(a + b), "(a+b)^{1/2}"),
        (root(a / b + c), r"(\frac{a}{b}+c)^{1/2}"),
        (minus(a, b + c) * a, "(a-(b+c))a"),
        (ball(a + b, a + c), r"a+c\in(a+b)\cdotB"),
        (smooth(f, a + b), r"f\text{is}(a+b)\text{-smooth}"),
        (limit(lam(a, a + b), c), r"\lim_a(a+b)=c"),
        (mostly(lam(a, a > b)) & p, r"(a\gtb\text{formost}a)\landp"),
        (mostly(lam(a, (a > b) & p)), r"(a\gtb\landp)\text{formost}a"),
        (~smooth(f, a), r"f\text{isnot}a\text{-smooth}"),
        (~both(f), r"\lnot(f\text{isclosedandconvex})"),
        # Functions and sets without their argument.
        (cost(a), "C_a"),
        (cost(a, b), r"C_a(b,\cdot)"),
        (minus(b), r"b^\prime\mapstob-b^\prime"),
        (ball(a), r"a\cdotB"),
        (lam(a, a > b), r"\lbracea:a\gtb\rbrace"),
        (lam(a, TRUE), r"\mathbbR"),
        (lam(a, if_else(eq(a, 0), b, if_else(eq(a, 1), c, 0))), r"(b,c,0,0,\dots)"),
        # No symbol has two meanings.
        (least(lam(a, a), lam(b, a + b)) + 1, r"(\inf_{a^\prime}a^\prime(a+a^\prime))+1"),
        (grows(a), "e^a"),
        (grows(e), r"\mathrm{test\_grows}(e)"),
        (forall(e, grows(e) > 0), r"\foralle^\prime.e^{e^\prime}\gt0"),
        (plain_g(a) + g(a), r"\mathrmg(a)+g(a)"),
        (
            exists(a, (a > 0) & (least(lam(a, a), f) < 1)),
            r"\existsa\gt0.\inf_{a^\prime}a^\primef(a^\prime)\lt1",
        ),
        (eps < epsilon, r"\varepsilon\lt\mathtt{epsilon}"),
        (
            forall(eps, eps * 2 < epsilon),
            r"\forall\varepsilon^\prime.\varepsilon^\prime\cdot2\lt\varepsilon",
        ),
        (forall(f, f(a) > g(a)), r"\forallf\colon\mathbbR\to\mathbbR.f(a)\gtg(a)"),
    ],
)
def test_a_formula_reads_one_way(term, printed):
    assert plain(latex.formula(term)) == printed


def test_a_function_whose_later_entries_vary_is_no_list():
    printed = latex.formula(lam(a, if_else(eq(a, 0), b, if_else(eq(a, 1), c, a))))
    assert printed.startswith(r"a \mapsto")


def test_a_renamed_function_does_not_look_like_a_derivative():
    term = substitute(forall(f, f(a) > g(a)), {g: f})
    assert plain(latex.formula(term)).endswith(r"f_1(a)\gtf(a)")


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (lam(a, a + 1), "h(a)=a+1"),
        (lam(a, a > 1), r"a\inh\iffa\gt1"),
        (some(a, TRUE), r"\text{any}h"),
    ],
)
def test_a_value_of_a_counterexample(term, printed):
    assert plain(outline.value("h", term).latex) == printed


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("eta1", r"\eta_{1}"),
        ("f_hat_n", r"\hat{f}_{n}"),
        ("f_star'", r"f^{\ast \prime}"),
        ("rate", r"\mathit{rate}"),
        (r"}$\href{`", r"\mathit{???href??}"),
    ],
)
def test_names(text, printed):
    assert name(text) == printed


NUMBERS = st.recursive(
    st.sampled_from([a, b, c, Q(2), Q(-3), Q(1, 2), Q(-11, 7)]),
    lambda terms: st.one_of(
        st.builds(make, st.sampled_from("+-*/"), terms, terms),
        st.builds(lambda term: -term, terms),
        st.builds(lambda term: term**2, terms),
    ),
    max_leaves=8,
)
SIDES = st.one_of(st.sampled_from([a, b]), NUMBERS)
FORMULAS = st.recursive(
    st.builds(make, st.sampled_from(["<", "<=", ">", ">="]), SIDES, SIDES),
    lambda terms: st.one_of(
        st.builds(lambda some: all_of(*some), st.lists(terms, min_size=2, max_size=3)),
        st.builds(make, st.just("or"), terms, terms),
        st.builds(lambda term: ~term, terms),
    ),
    max_leaves=5,
)


def as_python(printed):
    """Read LaTeX by the usual precedences, which are Python's."""
    text = re.sub(r"\\tfrac(\d)(\d)", r"\\frac{\1}{\2}", printed)
    text = re.sub(r"\\(left|right|;)", "", text)
    text = re.sub(r"\\t?frac\{", "quotient((", text).replace("}{", "),(").replace("}", "))")
    signs = {"^": "**", r"\,": "*", r"\cdot": "*", r"\land": " and ", r"\lor": " or "}
    signs |= {r"\lnot": " not ", r"\lt": "<", r"\le": "<=", r"\gt": ">", r"\ge": ">="}
    for sign, operator in signs.items():
        text = text.replace(sign, operator)
    return text


def value(python, point):
    exact = re.sub(r"\d+", r"F(\g<0>)", python).strip()
    try:
        return eval(exact, {"F": Fraction, "quotient": lambda x, y: x / y, **point})
    except ZeroDivisionError:
        return None


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.one_of(NUMBERS, FORMULAS), st.tuples(*[st.sampled_from([-5, 2, 7])] * 3))
def test_the_printed_formula_has_the_value_of_the_term(term, values):
    point = dict(zip("abc", map(Fraction, values), strict=True))
    expected = value(str(term).replace("^", "**"), point)
    assert expected is None or value(as_python(latex.formula(term)), point) == expected


def test_breaking_lines_loses_nothing_and_leaves_each_line_whole():
    total = sum((f(a + n) / 2 for n in range(22)), b)
    term = forall(a, implies(all_of(total > 0, p | (total < c)), total >= norm(g(total - 1))))
    lines = [text for _, text in rows(latex.Printer([term]).show(term), 60)]
    assert len(lines) > 8
    assert plain("".join(lines)) == plain(latex.formula(term))
    for line in lines:
        assert width(line) <= 64
        assert line.count("{") == line.count("}")
        assert line.count(r"\left") == line.count(r"\right")


def test_a_long_chain_breaks_only_where_it_must():
    long = sum((f(a + n) for n in range(4)), b)
    term = all_of(a >= 0, a <= long, long <= 2 * long)
    lines = [plain(text) for _, text in rows(latex.Printer([term]).show(term))]
    assert [line[:9] for line in lines] == [r"0\lea\leb", r"\le2(b+f("]
