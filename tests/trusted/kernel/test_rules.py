import json
import operator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.logic import (
    FALSE,
    Q,
    all_of,
    define,
    eq,
    exists,
    exp,
    forall,
    functions,
    implies,
    lam,
    log,
    ne,
    primitive,
    some,
    sqrt,
    variables,
)
from verify.search.tactics.elementary import certified
from verify.trusted import solver
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BOOL, REAL, Sort, Term, as_term, function

a, b, w, x, y = variables("a b w x y")
f, g = functions("f g")
p, q = variables("p q", BOOL)
(S,) = variables("S", function(function(REAL, REAL), REAL))
u, v = variables("u v", Sort("Point"))
(F,) = variables("F", function(u.sort, REAL))


def test_only_a_rule_makes_a_theorem():
    with pytest.raises(TypeError):
        Theorem()
    with pytest.raises(TypeError):
        type("Forged", (Theorem,), {})
    with pytest.raises(AttributeError):
        rules.assume(FALSE).assumptions = frozenset()
    with pytest.raises(Rejected, match="not a Theorem"):
        rules.decide(FALSE, FALSE)


@pytest.mark.parametrize(
    "formula",
    [
        x * x >= 0,
        implies(eq(a, b), eq(f(a), f(b))),
        implies(eq(u, v), eq(F(u), F(v))),
        implies(ne(x, 0), eq(x / x, 1)),
        implies(eq(a, b), eq(S(lam(x, a * x)), S(lam(x, b * x)))),
        implies(forall(x, f(x) > a + b), forall(y, f(y) > b + a)),
        implies(eq(x, 0), eq(1 / x * x, 0)),
        eq(f(0 - (-a)), f(a)),
    ],
    ids=repr,
)
def test_decide_accepts(formula):
    assert rules.decide(formula).formula == formula


@pytest.mark.parametrize(
    "formula",
    [
        x * x > 0,
        eq(x / x, 1),
        eq(Q(1) / 0, 0),
        ne(Q(1) / 0, 0),
        eq(0 / x, 0),
        eq(x * (1 / x), 1),
        implies(eq(f(a), f(b)), eq(a, b)),
        eq(f(a), g(a)),
        eq(u, v),
        ne(u, v),
        eq(S(lam(x, a * x)), S(lam(x, b * x))),
        eq(S(lam(x, f(x) + a)), S(lam(x, f(a) + x))),
        implies(exists(x, f(x) > 0), forall(x, f(x) > 0)),
        implies(forall(x, exists(y, x < y)), forall(x, exists(y, y < x))),
        eq(some(x, x > a), some(x, x > b)),
        some(x, x * x < 0) ** 2 < 0,
        eq(define("c", [], 1), define("c", [], 2)),
        x * x + Q(1, 10**30) > 2 * x - 1 + Q(1, 10**30),
        eq(exp(0), 0),
    ],
    ids=repr,
)
def test_decide_refuses(formula):
    with pytest.raises(Rejected):
        rules.decide(formula)


def test_a_name_cannot_reach_the_solver():
    (odd,) = variables("x)(assert(false))(")
    with pytest.raises(Rejected):
        rules.decide(odd > 0)
    (flag,) = variables("x", BOOL)
    with pytest.raises(Rejected):
        rules.decide(implies(flag, x > 0))


def test_unknown_is_not_a_proof(monkeypatch):
    true_but_hard = x**4 * y**2 + x**2 * y**4 + 1 >= 3 * x**2 * y**2
    assert rules.decide(true_but_hard)
    for name, value in (("_Z3_UNIT", 1), ("_QUICK_BUDGET", 1), ("_idle", {})):
        monkeypatch.setattr(solver, name, value)
    with pytest.raises(Rejected):
        rules.decide(true_but_hard)


def test_a_solver_error_is_not_a_proof():
    assert not solver.unsatisfiable("(assert (< undeclared 0.0))")
    assert not solver.unsatisfiable('(echo "unsat")')


def test_a_problem_inherits_nothing_from_the_one_before():
    contradiction = "(declare-const a Real) (define-fun d () Bool (< a a)) (assert d)"
    for later in ("(assert d)", "(assert (< a a))", "(declare-const d Bool) (assert d)", ""):
        assert solver.unsatisfiable(contradiction)
        assert not solver.unsatisfiable(later)


@pytest.mark.parametrize("accident", [KeyboardInterrupt, z3.Z3Exception("out of memory")])
def test_a_problem_that_is_cut_short_leaves_nothing_behind(monkeypatch, accident):
    def cut_short(_):
        raise accident

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(solver, "_check", cut_short)
        assert not solver.unsatisfiable("(assert false)")
    assert not solver.unsatisfiable("(assert true)")


def test_a_problem_that_is_read_in_part_leaves_nothing_behind():
    assert not solver.unsatisfiable("(assert false) (assert (< undeclared 0.0))")
    assert not solver.unsatisfiable("(assert true)")


def test_a_deadline_that_has_passed_binds_no_later_problem():
    token = solver.deadline.set(0)
    solver.unsatisfiable("(assert false)")
    solver.deadline.reset(token)
    assert all(solver.unsatisfiable("(declare-const a Real) (assert (< a a))") for _ in range(3))


@pytest.mark.parametrize("seed", range(4))
def test_nothing_that_holds_at_a_point_is_refuted(seed):
    """Each fact is tight or nearly so at the point, where a faulty bound would exclude it."""
    random = Random(seed)
    names = variables("a b c d")

    def polynomial(point, depth):
        if not depth:
            number = Fraction(random.randint(-3, 3), random.randint(1, 2))
            return random.choice([*point.items(), (as_term(number), number)])
        (left, u), (right, v) = (polynomial(point, random.randrange(depth)) for _ in range(2))
        combine = random.choice([operator.add, operator.sub, operator.mul, operator.mul])
        return combine(left, right), combine(u, v)

    for _ in range(60):
        point = {name: Fraction(random.randint(-4, 4), random.randint(1, 3)) for name in names}
        facts = []
        for _ in range(random.randint(2, 5)):
            term, value = polynomial(point, 2)
            near = term < value + Fraction(1, 100), term > value - Fraction(1, 100)
            facts.append(random.choice([eq(term, value), term <= value, term >= value, *near]))
        with pytest.raises(Rejected):
            rules.decide(~all_of(*facts))


def test_threads_get_their_own_answers():
    problems = [f"(declare-const a Real) (assert (< {n % 2}.0 a 1.0))" for n in range(200)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(solver.unsatisfiable, problems)) == [False, True] * 100


def test_the_second_solver_must_agree(monkeypatch):
    monkeypatch.setattr(solver, "_z3_refutes", lambda problem, effort: True)
    with solver.confirmed_by_cvc5():
        assert rules.decide(x * x >= 0)
        with pytest.raises(Rejected):
            rules.decide(x * x > 0)


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_every_premise_hands_on_what_it_assumes_and_cites(order):
    assumed, cited = (x > 0, x > 1), {("a", Q(1) > 0), ("b", Q(2) > 0)}
    premises = [
        *map(rules.assume, assumed),
        *(rules.cite(*pair) for pair in sorted(cited, key=str)),
    ]
    theorem = rules.decide(x > 0, *(premises[n] for n in order))
    assert (theorem.assumptions, theorem.citations) == (set(assumed), cited)


def test_assumptions_and_citations_are_inherited():
    cited = rules.cite("mine", Q(0) > -1)
    result = rules.decide(x > -1, rules.assume(x > 0), cited)
    assert result.assumptions == {x > 0}
    closed = rules.generalise(x, rules.discharge(x > 0, result))
    assert not closed.assumptions
    assert closed.citations == {("mine", cited.formula)}


def test_discharge_removes_only_its_own_assumption():
    assert rules.discharge(p, rules.assume(q)).assumptions == {q}


def test_a_cited_statement_is_closed():
    with pytest.raises(Rejected, match="free variables"):
        rules.cite("mine", x > 0)


@pytest.mark.parametrize(("var", "assumption"), [(x, x > 0), (f, f(0) > 0), (x, exists(y, y < x))])
def test_a_variable_that_is_assumed_about_cannot_be_generalised(var, assumption):
    with pytest.raises(Rejected, match="not arbitrary"):
        rules.generalise(var, rules.assume(assumption))


def test_an_instance_does_not_capture():
    instance = rules.instance(forall(x, exists(y, y > x)), y)
    assert instance.formula.args[1] == exists(a, a > y)


def test_an_instance_takes_a_run_of_like_quantifiers_in_order():
    general = forall([x, y], x < y + 1)
    assert rules.instance(general, y, x).formula == implies(general, y < x + 1)
    assert rules.instance(general, y + 2).formula.args[1] == forall(x, y + 2 < x + 1)
    mixed = forall(x, exists(y, x < y))
    for quantified, values in ((mixed, (x, x)), (general, (x, x, x)), (general, (x, x < y))):
        with pytest.raises(Rejected):
            rules.instance(quantified, *values)
    with pytest.raises(Rejected):
        rules.instance(general, x, Term("bound", (), (0, REAL)))


def test_every_variable_that_is_generalised_must_be_arbitrary():
    known = rules.decide(x + y > x, rules.assume(y > 0))
    for first, second in ((x, y), (y, x), (x, x + 1)):
        with pytest.raises(Rejected):
            rules.generalise(first, known, second)
    closed = rules.discharge(y > 0, known)
    assert rules.generalise(x, closed, y).formula == forall(x, forall(y, closed.formula))
    assert rules.generalise(x, closed, x).formula == forall(x, forall(x, closed.formula))


def test_instances_point_the_right_way():
    assert rules.instance(exists(x, x > 0), Q(1)).formula == implies(Q(1) > 0, exists(x, x > 0))
    assert rules.choice(exists(x, x > 0)).formula == implies(exists(x, x > 0), some(x, x > 0) > 0)
    assert rules.choice(forall(x, x > 0)).formula == implies(
        some(x, ~(x > 0)) > 0, forall(x, x > 0)
    )


def test_a_witness_proves_what_does_not_mention_it():
    existence = rules.assume(exists(x, x * x < a))
    result = rules.obtain(w, existence, rules.decide(a > 0, rules.assume(w * w < a)))
    assert (result.formula, result.assumptions) == (a > 0, {existence.formula})


def test_a_witness_cannot_be_reused():
    positive, negative = rules.assume(exists(x, x > 0)), rules.assume(exists(x, x < 0))
    absurd = rules.decide(FALSE, rules.assume(w > 0), rules.assume(w < 0))
    for existence in (positive, negative):
        with pytest.raises(Rejected, match="not fresh"):
            rules.obtain(w, existence, absurd)


def test_a_witness_cannot_escape():
    with pytest.raises(Rejected, match="not fresh"):
        rules.obtain(w, rules.assume(exists(x, x > 0)), rules.assume(w > 0))
    with pytest.raises(Rejected, match="not fresh"):
        rules.obtain(w, rules.assume(exists(x, x > w)), rules.decide(FALSE, rules.assume(w > w)))


LOOSE = Term("bound", (), (0, REAL))


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: rules.assume(x),
        lambda: rules.assume(LOOSE > 0),
        lambda: rules.instance(forall(x, exists(y, y > x)), LOOSE),
        lambda: rules.instance(lam(x, x > 0), a),
        lambda: rules.instance(forall(x, x > 0), p),
        lambda: rules.choice(p & q),
        lambda: rules.modus_ponens(rules.assume(implies(p, q)), rules.assume(q)),
        lambda: rules.modus_ponens(rules.assume(p | q), rules.assume(p)),
        lambda: rules.conjunct(rules.assume(p | q), p),
        lambda: rules.conjunct(rules.assume(p & q), FALSE),
        lambda: rules.obtain(w, rules.assume(forall(x, x > 0)), rules.assume(p)),
        lambda: rules.obtain(Q(0), rules.assume(exists(x, x > 0)), rules.assume(Q(0) > 0)),
        lambda: rules.generalise(Q(0), rules.decide(Q(0) < 1)),
        lambda: rules.unfold(f(x)),
        lambda: rules.unfold(primitive("unknown", [x], REAL, "")(x)),
        lambda: rules.congruence(f, a, p),
        lambda: rules.extensionality(a, b),
    ],
)
def test_a_misapplied_rule_is_rejected(attempt):
    with pytest.raises(Rejected):
        attempt()


def test_extensionality_takes_a_fresh_point():
    premise = rules.extensionality(lam(y, x), lam(y, y)).formula.args[0]
    assert premise == forall(y, eq(x, y))


def test_a_certificate_proves_only_its_own_inequality():
    theorem = certified(exp(x) >= 1 + x, [])
    statement, certificate = theorem.inputs[1].inputs
    assert rules.inequality(statement, certificate).formula == forall(x, exp(x) >= 1 + x)
    for false in (exp(x) > 1 + x, exp(x) >= 1 + 2 * x, f(x) >= 1 + x):
        with pytest.raises(Rejected):
            rules.inequality(forall(x, false), certificate)
    for damaged in ("", certificate[:-2], json.dumps(None), "[]"):
        with pytest.raises(Rejected):
            rules.inequality(statement, damaged)


@pytest.mark.parametrize(
    ("formula", "conditions"),
    [(sqrt(x) >= 0, []), (eq(exp(log(x)), x), []), (x > 0, [1 / x >= 0]), (x > 0, [log(x) > 0])],
    ids=repr,
)
def test_nothing_is_proved_of_an_undefined_value(formula, conditions):
    with pytest.raises(Rejected):
        certified(formula, conditions)


NUMBERS = st.fractions(-3, 3, max_denominator=4)
OPERATIONS = [
    operator.add,
    operator.sub,
    operator.mul,
    lambda s, t: abs(s) - t,
    lambda s, t: -s * t**2,
]
TREES = st.recursive(NUMBERS, lambda t: st.tuples(st.sampled_from(OPERATIONS), t, t), max_leaves=6)


def fold(tree, leaf):
    return (
        leaf(tree)
        if isinstance(tree, Fraction)
        else tree[0](fold(tree[1], leaf), fold(tree[2], leaf))
    )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(TREES, TREES, st.sampled_from([operator.lt, operator.le, operator.gt, operator.ge]))
def test_decide_agrees_with_exact_arithmetic(left, right, relation):
    formula = relation(*(fold(t, lambda n: Q(n.numerator, n.denominator)) for t in (left, right)))
    holds = relation(fold(left, Fraction), fold(right, Fraction))
    assert rules.decide(formula if holds else ~formula)
    with pytest.raises(Rejected):
        rules.decide(~formula if holds else formula)


def test_bounds_that_close_in_for_ever_are_given_up():
    """Each round of propagation would double their digits, and count as one step."""
    near = (w > Fraction("3.14159265358979")) & (w < Fraction("3.1415926535898"))
    with pytest.raises(Rejected):
        rules.decide(implies(near, x**2 - 2 * w * x + Fraction("9.8696044") > 0))
