import pytest

from verify.logic import eq, functions, variables
from verify.search.tactics import auto
from verify.search.tactics.cores import CoreFinder

x, y, z = variables("x y z")
(f,) = functions("f")
METHODS = [None, auto._COMPLETE, auto._USUAL, auto._NONLINEAR]


def ask(finder, method, goal, facts):
    return finder.quickly(goal, facts) if method is None else finder.by(method, goal, facts)


@pytest.mark.parametrize("method", METHODS)
def test_only_the_facts_that_are_needed_are_named(method):
    facts = [z > 5, eq(x, y), f(z) > 0, f(x) > 1, eq(x, y)]
    assert ask(CoreFinder(), method, f(y) > 0, facts) == ("unsat", [1, 3])


@pytest.mark.parametrize("method", METHODS)
def test_a_step_knows_nothing_of_the_one_before(method):
    finder = CoreFinder()
    assert ask(finder, method, x > 0, [x > 1]).answer == "unsat"
    assert ask(finder, method, x > 0, [y > 1]).answer == "sat"
    assert ask(finder, method, x <= 0, []).answer == "sat"


@pytest.mark.parametrize("method", METHODS)
def test_a_quotient_has_its_law_in_every_step_and_only_off_zero(method):
    finder = CoreFinder()
    assert ask(finder, method, eq(x / y * y, x), []).answer != "unsat"
    assert ask(finder, method, eq(x / y * y, x), [z > 0, y > 0]) == ("unsat", [1])
