import pytest

from verify.kernel.terms import BOOL, REAL
from verify.report import latex
from verify.report.symbols import name
from verify.tactics.language import (
    Q,
    all_of,
    between,
    exists,
    forall,
    functions,
    if_else,
    implies,
    lam,
    primitive,
    variables,
)

a, b, c = variables("a b c")
p, q, r = variables("p q r", BOOL)
f, g = functions("f g")
norm = primitive("test_norm", [a], REAL, "", tex=r"\lVert #1 \rVert")
root = primitive("test_root", [a], REAL, "", tex=r"#1^{1/2}")
least = primitive("test_least", [f, g], REAL, "", tex=r"\inf_{#{1.var}} #{1.body} #{2.body}")
minus = primitive("test_minus", [a, b], REAL, "", tex=r"#1 - #2")


def plain(printed):
    for noise in (r"\left", r"\right", r"\;", r"\,", " "):
        printed = printed.replace(noise, "")
    return printed


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (a - (b - c), "a-(b-c)"),
        (a - b - c, "a-b-c"),
        (a * -b, r"a\cdot(-b)"),
        (-(a + b), "-(a+b)"),
        ((-a) ** 2, "{(-a)}^{2}"),
        (-(a**2), "-{a}^{2}"),
        ((a**2) ** 3, "{({a}^{2})}^{3}"),
        (Q(-1) ** 2, "{(-1)}^{2}"),
        (Q(2) * 3, r"2\cdot3"),
        (2 * Q(1, 2), r"2\cdot\tfrac{1}{2}"),
        (a * (b + c), r"a\cdot(b+c)"),
        (between(0, a, 1), r"0\lea\le1"),
        ((a <= b) & (c <= a), r"a\leb\landc\lea"),
        (implies(implies(p, q), r), r"(p\impliesq)\impliesr"),
        ((p | q) & r, r"(p\lorq)\landr"),
        (~(a < b), r"\lnot(a\ltb)"),
        (forall(a, a > b) & p, r"(\foralla.a\gtb)\landp"),
        (forall(a, f(a) > 0, where=a > 0), r"\foralla\gt0.f(a)\gt0"),
        (exists(a, a > 0, p), r"\existsa\gt0.p"),
        (forall(a, (a > 0) & p), r"\foralla.a\gt0\landp"),
        (if_else(p, 1, 0), r"\mathbf{1}[p]"),
        (norm(a + b), r"\lVerta+b\rVert"),
        (root(a + b), "{(a+b)}^{1/2}"),
        (minus(a, b + c) * a, "({a}-{(b+c)})a"),
        (least(lam(a, a), lam(b, a + b)) + 1, r"(\inf_{a^{\prime}}{a^{\prime}}{(a+a^{\prime})})+1"),
    ],
)
def test_a_formula_reads_one_way(term, printed):
    assert plain(latex.formula(term)) == printed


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


def test_breaking_lines_loses_nothing():
    total = sum((f(a + n) for n in range(12)), b)
    term = forall(a, implies(all_of(total > 0, p | (total < c)), total >= g(total - 1)))
    rows = latex.rows(term)
    joined = "".join(text for _, text in rows)
    assert len(rows) > 3
    for noise in ("{}", r"\Bigl", r"\Bigr"):
        joined = joined.replace(noise, "")
    assert plain(joined) == plain(latex.formula(term))
