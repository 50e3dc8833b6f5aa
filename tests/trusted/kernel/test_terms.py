import pickle
from fractions import Fraction

import pytest

from verify.logic import (
    Q,
    define,
    eq,
    exists,
    forall,
    functions,
    if_else,
    iff,
    implies,
    lam,
    variables,
)
from verify.trusted.errors import Rejected
from verify.trusted.kernel.printing import text
from verify.trusted.kernel.terms import BOOL, REAL, Term, body_at, constant, substitute

a, b, x, y = variables("a b x y")
f, g = functions("f g")
p, q, r = variables("p q r", BOOL)


def test_names_of_bound_variables_do_not_matter():
    assert forall(x, f(x) > a) == forall(y, f(y) > a)
    assert forall(x, f(x) > a) != forall(a, f(a) > a)


def test_substitution_does_not_capture():
    result = substitute(exists(y, y > x), {x: y})
    assert result == exists(a, a > y)
    assert text(result) == "exists y'. y' > y"


def test_a_function_put_under_a_binder_does_not_capture():
    assert substitute(forall(x, f(x) > 0), {f: lam(y, y + x)}) == forall(a, a + x > 0)


def test_nested_functions_reduce_with_the_right_variables():
    (twice,) = variables("twice", lam([f, x], f(f(x))).sort)
    term = forall(y, twice(lam(a, a * y), y + 1) > b)
    assert substitute(term, {twice: lam([f, x], f(f(x)))}) == forall(y, (y + 1) * y * y > b)


def test_a_function_is_its_own_abstraction_only_if_the_variable_is_not_reused():
    assert lam(x, f(x)) == f
    (two,) = variables("two", lam([x, y], x).sort)
    assert lam(x, two(x, x))(a) == two(a, a)


def test_nothing_is_simplified():
    assert x / x != Q(1)
    assert substitute(implies(eq(b, 0), eq(a * b, 0)), {a: 1 / x, b: x}) == implies(
        eq(x, 0), eq(1 / x * x, 0)
    )


@pytest.mark.parametrize(
    "build",
    [
        lambda: f + 1,
        lambda: x & p,
        lambda: f(p),
        lambda: f(x, x),
        lambda: eq(f, x),
        lambda: if_else(p, x, q),
        lambda: forall(x, x + 1),
        lambda: forall(x + 1, p),
        lambda: x**0,
        lambda: x**-1,
        lambda: x ** Fraction(1, 2),
        lambda: substitute(x, {x: p}),
        lambda: body_at(forall(x, x > 0), f),
        lambda: Term("forall", (Term("bound", (), (0, BOOL)),), REAL),
        lambda: Term("bound", (), (-1, REAL)),
        lambda: Term("number", (), 0.5),
        lambda: Term("xor", (p, q)),
    ],
)
def test_ill_formed_terms_are_rejected(build):
    with pytest.raises(Rejected):
        build()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: x + 0.1, "not exact"),
        (lambda: 0 < x < 1, "no truth value"),
        (lambda: implies(x == y, p), "write eq"),
    ],
)
def test_python_habits_are_refused_with_the_remedy(build, message):
    with pytest.raises(TypeError, match=message):
        build()


def test_a_definition_must_be_closed():
    with pytest.raises(Rejected, match=r"not closed.*y"):
        define("shifted", [x], x + y)


def test_a_definition_cannot_mention_itself():
    (liar,) = variables("liar", BOOL)
    with pytest.raises(Rejected, match="not closed"):
        define("liar", [], ~liar)
    earlier = constant("liar", BOOL)
    assert define("liar", [], ~earlier) != earlier


def test_a_redefinition_is_another_constant():
    assert define("c", [], 1) != define("c", [], 2)


def test_terms_are_immutable_and_survive_pickling():
    term = forall(x, define("double", [x], 2 * x)(x) > a)
    with pytest.raises(AttributeError):
        term.op = "true"
    assert pickle.loads(pickle.dumps(term)) == term


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (a - (b - x), "a - (b - x)"),
        (a / (b * x), "a/(b*x)"),
        (a / Q(1, 2), "a/(1/2)"),
        (Q(-1) ** 2, "(-1)^2"),
        ((-a) ** 2, "(-a)^2"),
        (-(a**2), "-a^2"),
        (implies(implies(p, q), r), "(p -> q) -> r"),
        (iff(p & q, p | r), "p and q <-> p or r"),
        (p & (q | r), "p and (q or r)"),
        (forall(x, f(x) > 0) & p, "(forall x. f(x) > 0) and p"),
        (if_else(p, a, b) + 1, "(if p then a else b) + 1"),
    ],
)
def test_printing_keeps_the_brackets_that_matter(term, printed):
    assert text(term) == printed


def test_equal_terms_keep_their_own_names_however_often_they_are_built():
    a, b, c = variables("a b c")
    for name, var in (("b", b), ("c", c), ("b", b)):
        assert text(body_at(forall(a, exists(var, a < var)), a)) == f"exists {name}. a < {name}"


def test_instances_stay_right_when_the_tables_overflow(monkeypatch):
    monkeypatch.setattr("verify.trusted.kernel.terms._MOST_REMEMBERED", 3)
    a, b = variables("a b")
    for n in range(300):
        assert text(body_at(forall(a, a < b + n), b + (n + 1))) == f"b + {n + 1} < b + {n}"
